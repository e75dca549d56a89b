"""The generated Python package, imported under a name of our own."""

import importlib.util
import json
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from contractc.frontends.python.importing import importable
from contractc.verify.targets.runner import ACCEPTED, Answer, BrokenFiles, Runner


@contextmanager
def python_runner(folder: Path) -> Iterator[Runner]:
    if not (folder / "__init__.py").is_file():
        raise BrokenFiles("have no `__init__.py`")
    name = f"_contractc_verified_{id(folder)}"
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        try:
            with importable():
                spec.loader.exec_module(package)
        except Exception as cause:
            raise BrokenFiles(f"do not import: {type(cause).__name__}: {cause}") from cause
        yield _Package(package)
    finally:
        for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
            del sys.modules[loaded]


class _Package:
    def __init__(self, package: ModuleType) -> None:
        self._package = package
        names = getattr(package, "__all__", ())
        self._functions = {_folded(name): name for name in names if name.startswith(("is_", "validate_"))}

    def judge(self, name: str, texts: Sequence[str]) -> list[Answer]:
        check, validate = self._function("is", name), self._function("validate", name)
        return [self._answer(check, validate, text) for text in texts]

    def _function(self, verb: str, name: str) -> Any:
        if function := getattr(self._package, self._functions.get(_folded(verb + name), ""), None):
            return function
        raise BrokenFiles(f"export no `{verb}_` function for `{name}`")

    def _answer(self, check: Callable[[Any], bool], validate: Callable[[Any], Any], text: str) -> Answer:
        value = json.loads(text)
        try:
            quick = check(value)
            try:
                answer = ACCEPTED if validate(value) is value else Answer("failed", (), "it returns another value")
            except self._package.ValidationError as refusal:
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
