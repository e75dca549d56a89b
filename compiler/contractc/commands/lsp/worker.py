"""One check with the user's Python, in a process of its own: its modules are fresh, and cannot harm the server."""

import asyncio
import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from contractc import ir
from contractc.commands.lsp.checking import check, placed
from contractc.diagnostics import CompileError, Diagnostic
from contractc.driver.config import find_config, read_config
from contractc.frontends.contract.files import Files
from contractc.frontends.python.importing import in_project
from contractc.settings import Settings


async def check_with_python(file: Path, texts: Mapping[Path, str], root: Path) -> list[Diagnostic]:
    """`root` is the project's folder, unless a config says otherwise. Cancelling it ends the process."""
    command = [sys.executable, "-X", "utf8", "-P", "-m", __name__]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, cwd=root)
    try:
        request = [str(file), {str(path): text for path, text in texts.items()}]
        answer, _ = await process.communicate(json.dumps(request).encode())
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    if not answer:
        message = f"Importing this file's Python ended the process, with status {process.returncode}."
        return [Diagnostic("source/exit", message, "error", span=ir.Span(str(file), 1))]
    return [Diagnostic(code, text, level, span=ir.Span(*span)) for code, text, level, span in json.loads(answer)]


def _main() -> None:
    name, texts = json.load(sys.stdin)
    file = Path(name)
    with os.fdopen(os.dup(1), "w") as answer:
        os.dup2(2, 1)
        try:
            config = find_config(file.parent)
            settings = replace(read_config(config) if config else Settings(root=Path.cwd()), partial=True)
            with in_project(settings):
                found = check(file, {Path(path): text for path, text in texts.items()}, settings)[1]
        except CompileError as cause:
            found = list(placed(file, Files(), cause.diagnostics))
        json.dump([[each.code, each.message, each.severity, astuple(each.span)] for each in found if each.span], answer)
    os._exit(0)  # The user's threads and exit handlers are not waited for.


if __name__ == "__main__":
    _main()
