"""Runs the rows that are named, or all of them."""

import compileall
import importlib.util
import platform
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks import compiling, signatures, validators, zod

ROWS = {
    "compile": compiling.thousand,
    "rerun": compiling.rerun,
    "translate": compiling.translating,
    "scale": compiling.scale,
    "signatures": signatures.to_ir,
    "validators": validators.checking,
    "import": validators.importing,
    "zod-compile": zod.compiling,
    "zod-bundle": zod.bundling,
    "zod-parse": zod.parsing,
    "help": compiling.help_,
}


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in ROWS]:
        sys.exit(f"There is no row `{unknown[0]}`. There are {', '.join(ROWS)}.")
    for package in ("contractc", "contractc_emitters"):  # An installed package has its bytecode.
        for folder in importlib.util.find_spec(package).submodule_search_locations:
            compileall.compile_dir(folder, quiet=1)
    node = subprocess.check_output(["node", "--version"], encoding="utf-8").strip()
    print(f"Python {platform.python_version()}, Pydantic {version('pydantic')}, Node {node}. Times are CPU time.")
    for name in names or ROWS:
        print(f"\n{name}: {ROWS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            ROWS[name](Path(folder))


main(sys.argv[1:])
