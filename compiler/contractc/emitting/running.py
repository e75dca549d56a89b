"""How an emitter's files are run, for `contractc verify` and `contractc.testing`."""

import importlib.util
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from contractc import ir
from contractc.diagnostics import CompileError, error

__all__ = ["ACCEPTED", "Answer", "BrokenFiles", "Runner", "importing", "missing", "python_package"]


class Answer(NamedTuple):
    outcome: Literal["accepted", "refused", "dropped", "altered", "failed"]
    """`dropped` is accepted, but with a part missing or changed after parsing. `failed` is no verdict at all.

    No runner says `altered`, which is for a parsed value that has another meaning to the backend."""
    path: ir.Path = ()
    reason: str = ""
    parsed: str | None = None
    """The JSON that parsing gave, where that is not what was sent."""


ACCEPTED = Answer("accepted")


class BrokenFiles(Exception):
    """The generated files are missing or do not load. The message completes "The files in FOLDER"."""


def missing(advice: str) -> CompileError:
    """What to raise when a runtime or a library is not installed. Say how to get it."""
    return error("verify/tool", advice)


class Runner(ABC):
    """Generated files, loaded in their real runtime."""

    registries: tuple[Literal["tools", "routes"], ...] = ()
    """Those whose parts it finds by such names as `kg.search.args` and `listNotes.query`. A tool also has `result`,
    `interrupt` and `resume`. Otherwise a part is tested only if it is a definition, under that one's name."""
    input_defaults: Literal["fill", "omit"] | None = None
    """For validators that return a parsed value rather than the one that they were given: whether it has defaults."""
    copies_types: bool = False
    """Whether each validator has its own copy of the types that it uses, any of which could be wrong."""

    @abstractmethod
    def judge(self, name: str, texts: Sequence[str]) -> list[Answer]:
        """An answer for each JSON text, from the validator of the definition with this name."""


@contextmanager
def python_package(folder: Path) -> Iterator[dict[str, Any]]:
    """What a generated package lists in `__all__`. It is imported under a name of its own, and forgotten afterwards."""
    if not (folder / "__init__.py").is_file():
        raise BrokenFiles("have no `__init__.py`")
    name = f"_contractc_verified_{id(folder)}"
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        with importing():
            spec.loader.exec_module(package)
            exports = {export: getattr(package, export) for export in getattr(package, "__all__", ())}
        yield exports
    finally:
        for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
            del sys.modules[loaded]


@contextmanager
def importing() -> Iterator[None]:
    """Around whatever may import generated Python: it leaves no bytecode, and a failure is `BrokenFiles`."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    importlib.invalidate_caches()
    try:
        yield
    except (Exception, SystemExit) as cause:
        raise BrokenFiles(f"do not import: {type(cause).__name__}: {cause}") from cause
    finally:
        sys.dont_write_bytecode = before
