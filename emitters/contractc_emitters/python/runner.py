"""The generated package, in the Python that runs contractc."""

import json
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from contractc.api import running


@contextmanager
def runner(folder: Path, options: object) -> Iterator[running.Runner]:
    with running.python_package(folder) as exports:
        yield _Package(exports)


class _Package(running.Runner):
    registries = ("tools",)

    def __init__(self, exports: dict[str, Any]) -> None:
        self._refusal: Any = exports.get("ValidationError", ())
        self._tools = exports.get("TOOLS", {})
        self._functions = {_folded(key): item for key, item in exports.items() if key.startswith(("is_", "validate_"))}

    def judge(self, name: str, texts: Sequence[str]) -> list[running.Answer]:
        check, validate = self._part(name) if "." in name else (self._function(v, name) for v in ("is", "validate"))
        return [self._answer(check, validate, text) for text in texts]

    def _part(self, name: str) -> tuple[Any, Any]:
        tool, _, part = name.rpartition(".")
        with running.importing():  # A tool is loaded on first use.
            found = getattr(self._tools.get(tool), "interrupt_args" if part == "interrupt" else part, None)
        if found is None:
            raise running.BrokenFiles(f"have no `{name}` in `TOOLS`")
        return found.is_valid, found.validate

    def _function(self, verb: str, name: str) -> Any:
        if function := self._functions.get(_folded(verb + name)):
            return function
        raise running.BrokenFiles(f"export no `{verb}_` function for `{name}`")

    def _answer(self, check: Callable[[Any], bool], validate: Callable[[Any], Any], text: str) -> running.Answer:
        value = json.loads(text)
        try:
            quick = check(value)
            try:
                answer = (
                    running.ACCEPTED
                    if validate(value) is value
                    else running.Answer("failed", (), "it returns another value")
                )
            except self._refusal as refusal:
                answer = running.Answer("refused", tuple(refusal.issues[0].path), refusal.issues[0].message)
        except Exception as cause:
            return running.Answer("failed", (), f"it raises {cause!r}")
        if value != json.loads(text):
            return running.Answer("failed", (), "it changes its argument")
        if answer.outcome == ("refused" if quick else "accepted"):
            return running.Answer(
                "failed", answer.path, f"its `is_` function returns {quick}, but `validate_` disagrees"
            )
        return answer


def _folded(name: str) -> str:
    """Exported names differ even without their underscores and letter case."""
    return unicodedata.normalize("NFKC", name).replace("_", "").casefold()
