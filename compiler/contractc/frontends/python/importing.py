"""Importing the user's modules, which runs them, and saying plainly what went wrong."""

import importlib
import importlib.util
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from types import ModuleType

from contractc import ir
from contractc.diagnostics import CompileError, error
from contractc.settings import Settings
from contractc.settings.tables import locate_key

_SHORTEST_SECRET = 6


@contextmanager
def importable(*folders: Path) -> Iterator[None]:
    """Put folders on the import path, and leave no bytecode in them."""
    path, dont_write = sys.path[:], sys.dont_write_bytecode
    sys.path[:0] = [str(folder) for folder in folders]
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, dont_write


@contextmanager
def in_project(settings: Settings) -> Iterator[None]:
    """Where the user's code runs. An app may find its `.env` or its static files from the current folder."""
    with ExitStack() as stack:
        stack.enter_context(importable(settings.root, Path.cwd()))
        if settings.working_dir is not None:
            if not os.path.isdir(home := settings.root / settings.working_dir):  # noqa: PTH112
                message = f"`working_dir` is `{settings.working_dir}`, but there is no such folder."
                raise error("config/value", message, span=locate_key(settings.file, "working_dir"))
            stack.enter_context(importable(home.resolve()))
            stack.enter_context(chdir(home))
        for name, value in settings.env.items():
            if not name or "=" in name or "\0" in name + value:
                message = f"In `env`, {name!r} or its value cannot be in the environment."
                raise error("config/value", message, span=locate_key(settings.file, "env"))
            stack.callback(_set_variable, name, os.environ.get(name))
            _set_variable(name, value)
        yield


def _set_variable(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def import_module(name: str) -> ModuleType:
    with running(name):
        return importlib.import_module(name)


def import_file(file: Path) -> ModuleType:
    """Import a file under the name that its own package gives it. Call it inside `importable`."""
    parts = [] if file.stem == "__init__" else [file.stem]
    root = file.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        parts.insert(0, root.name)
        root = root.parent
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    with running(file.name):
        if _leads_into(parts[0], root):
            return importlib.import_module(".".join(parts))
        # The name is taken, as by `types.py` or a second `models.py`, so the folders tell this one apart.
        parts[0] = parts[0].replace(".", "_")
        for folder in (root, *root.parents):
            parts[0] = f"{folder.name}_{parts[0]}"
            known = sys.modules.get(name := "_".join(parts))
            if known is None:
                return _execute(name, file)
            if known.__file__ == str(file):
                return known
        raise ImportError(f"another module is called {name}")


def _leads_into(name: str, root: Path) -> bool:
    if "." in name:
        return False
    if name in sys.modules:
        origin = getattr(sys.modules[name], "__file__", None)
    else:
        origin = getattr(importlib.util.find_spec(name), "origin", None)
    return origin is not None and Path(origin).resolve() in (root / f"{name}.py", root / name / "__init__.py")


def _execute(name: str, file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


@contextmanager
def running(source: str, doing: str = "Importing") -> Iterator[None]:
    """Turn whatever the user's code raises into an error that names the cause and the place."""
    try:
        yield
    except (CompileError, KeyboardInterrupt):
        raise
    except SyntaxError as cause:
        span = ir.Span(cause.filename, cause.lineno or 1, cause.offset or 1) if cause.filename else _blame(cause)
        broken = Path(cause.filename).name if cause.filename else source  # It may be a module that the source imports.
        raise error("source/syntax", f"`{broken}` is not valid Python: {cause.msg}", span=span) from cause
    except SystemExit as cause:
        message = f"`{source}` called sys.exit({_without_environment(repr(cause.code))}) while it was imported. "
        message += 'Put what runs it under `if __name__ == "__main__":`.'
        raise error("source/exit", message, span=_blame(cause)) from cause
    except BaseException as cause:
        if isinstance(cause, ModuleNotFoundError) and f"{source}.".startswith(f"{cause.name}."):
            message = f"There is no file, folder or module `{source}`. Is it installed beside contractc?"
            raise error("source/missing", message) from cause
        message = f"{doing} `{source}` raised {_described(cause)}"
        raise error("source/import", message, span=_blame(cause)) from cause


def _described(cause: BaseException) -> str:
    text = ""
    with suppress(Exception):  # Its `__str__` is the user's code too.
        text = _without_environment(str(cause).strip())
    return f"{type(cause).__name__}: {text}" if text else f"{type(cause).__name__}."


def _without_environment(text: str) -> str:
    """An error may quote what was read, as that of a settings class does. Short values and paths are no secrets."""
    text = re.sub(r", input_value=.*, input_type=\w+", "", text)
    for name, value in sorted(os.environ.items(), key=lambda item: (-len(item[1]), item[0])):
        if len(value) >= _SHORTEST_SECRET and value in text and not os.path.lexists(value):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", lambda _, name=name: f"${name}", text)  # type: ignore[misc]
    return text


def _blame(cause: BaseException) -> ir.Span | None:
    """The last line that ran in the user's own code, or else in a library."""
    ours = (str(Path(__file__).parents[2]), str(Path(importlib.__file__).parent), "<")
    frames = [frame for frame in traceback.extract_tb(cause.__traceback__) if not frame.filename.startswith(ours)]
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    frames = [frame for frame in frames if not frame.filename.startswith(libraries)] or frames
    return ir.Span(frames[-1].filename, frames[-1].lineno or 1, (frames[-1].colno or 0) + 1) if frames else None
