"""The generated Python package, imported under a name of our own."""

import importlib.util
import json
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from contractc.commands.verify.targets.runner import ACCEPTED, Answer, BrokenFiles, Runner
from contractc.frontends.python.importing import importable


@contextmanager
def python_runner(folder: Path) -> Iterator[Runner]:
    if not (folder / "__init__.py").is_file():
        raise BrokenFiles("have no `__init__.py`")
    name = f"_contractc_verified_{id(folder)}"
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        with _importing():
            spec.loader.exec_module(package)
            # The package loads its modules on first use.
            exports = {name: getattr(package, name) for name in getattr(package, "__all__", ())}
        yield _Package(exports)
    finally:
        for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
            del sys.modules[loaded]


@contextmanager
def _importing() -> Iterator[None]:
    try:
        with importable():
            yield
    except (Exception, SystemExit) as cause:
        raise BrokenFiles(f"do not import: {type(cause).__name__}: {cause}") from cause


class _Package:
    def __init__(self, exports: dict[str, Any]) -> None:
        self._refusal: Any = exports.get("ValidationError", ())
        self._tools = exports.get("TOOLS", {})
        self._functions = {_folded(key): item for key, item in exports.items() if key.startswith(("is_", "validate_"))}

    def judge(self, name: str, texts: Sequence[str]) -> list[Answer]:
        check, validate = self._part(name) if "." in name else (self._function(v, name) for v in ("is", "validate"))
        return [self._answer(check, validate, text) for text in texts]

    def _part(self, name: str) -> tuple[Any, Any]:
        tool, _, part = name.rpartition(".")
        with _importing():  # A tool is loaded on first use.
            found = getattr(self._tools.get(tool), "interrupt_args" if part == "interrupt" else part, None)
        if found is None:
            raise BrokenFiles(f"have no `{name}` in `TOOLS`")
        return found.is_valid, found.validate

    def _function(self, verb: str, name: str) -> Any:
        if function := self._functions.get(_folded(verb + name)):
            return function
        raise BrokenFiles(f"export no `{verb}_` function for `{name}`")

    def _answer(self, check: Callable[[Any], bool], validate: Callable[[Any], Any], text: str) -> Answer:
        value = json.loads(text)
        try:
            quick = check(value)
            try:
                answer = ACCEPTED if validate(value) is value else Answer("failed", (), "it returns another value")
            except self._refusal as refusal:
                answer = Answer("refused", tuple(refusal.issues[0].path), refusal.issues[0].message)
        except Exception as cause:
            return Answer("failed", (), f"it raises {cause!r}")
        if value != json.loads(text):
            return Answer("failed", (), "it changes its argument")
        if answer.outcome == ("refused" if quick else "accepted"):
            return Answer("failed", answer.path, f"its `is_` function returns {quick}, but `validate_` disagrees")
        return answer


def _folded(name: str) -> str:
    """Exported names differ even without their underscores and letter case."""
    return unicodedata.normalize("NFKC", name).replace("_", "").casefold()
