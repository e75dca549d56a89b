"""The command line. A command imports the compiler when it runs, so that `--help` loads next to nothing."""

import click

from contractc.cli.check import check_command
from contractc.cli.compile import compile_command
from contractc.cli.ir import ir_command


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  contractc compile app.models --emit zod=web/src/contracts",
)
@click.version_option(package_name="contractc")
def main() -> None:
    """Compile Pydantic models, function signatures and contract files to Zod, JSON Schema and Python.

    Compiling imports your Python sources, and so runs them.
    """


for command in (compile_command, check_command, ir_command):
    main.add_command(command)
