"""The command line. A command imports the compiler when it runs, so that `--help` loads next to nothing."""

import click

from contractc.cli.check import check_command
from contractc.cli.compile import compile_command
from contractc.cli.diff import diff_command
from contractc.cli.emitters import emitters_command
from contractc.cli.fmt import fmt_command
from contractc.cli.graph import graph_command
from contractc.cli.init import init_command
from contractc.cli.ir import ir_command
from contractc.cli.lint import lint_command
from contractc.cli.lsp import lsp_command
from contractc.cli.process import Program
from contractc.cli.serve import serve_command
from contractc.cli.show import show_command
from contractc.cli.verify import verify_command


@click.group(
    cls=Program,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  contractc compile app.models --emit zod=web/src/contracts",
)
@click.version_option(package_name="contractc")
def main() -> None:
    """Compile Pydantic models, function signatures and contract files to Zod, JSON Schema and Python.

    Compiling imports your Python sources, and so runs them.
    """


for command in (
    compile_command,
    check_command,
    verify_command,
    diff_command,
    lint_command,
    fmt_command,
    lsp_command,
    show_command,
    serve_command,
    emitters_command,
    graph_command,
    init_command,
    ir_command,
):
    main.add_command(command)
