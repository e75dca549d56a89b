"""What a target's files answer, and choosing how to run them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from contractc import ir


class Answer(NamedTuple):
    outcome: Literal["accepted", "refused", "dropped", "altered", "failed"]
    """`dropped` is accepted, but with a part missing or changed after parsing, and `altered` with another meaning to
    the backend. `failed` is no verdict at all."""
    path: ir.Path = ()
    reason: str = ""
    parsed: str | None = None
    """The JSON that parsing gave, where that is not what was sent."""


ACCEPTED = Answer("accepted")


class BrokenFiles(Exception):
    """The generated files are missing or do not load. The message completes "The files in FOLDER"."""


class Runner(Protocol):
    def judge(self, name: str, texts: Sequence[str]) -> list[Answer]:
        """An answer for each JSON text, from the validator of the type with this exported name.

        A name with a dot is a tool's, and then `.args`, `.result`, `.interrupt` or `.resume`.
        """


def open_runner(emitter: str, folder: Path, options: object) -> AbstractContextManager[Runner] | None:
    """None for an emitter whose files we cannot run."""
    if emitter == "zod":
        from contractc.commands.verify.targets.zod import zod_runner

        return zod_runner(folder)
    if emitter == "python":
        from contractc.commands.verify.targets.python import python_runner

        return python_runner(folder)
    if emitter == "jsonschema":
        from contractc.commands.verify.targets.jsonschema import jsonschema_runner

        return jsonschema_runner(folder, bundled=getattr(options, "bundle", False))
    return None
