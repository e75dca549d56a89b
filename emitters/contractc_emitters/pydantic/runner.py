"""The generated models, in the Pydantic that runs contractc."""

import json
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from contractc.api import running


@contextmanager
def runner(folder: Path, options: object) -> Iterator[running.Runner]:
    with running.python_package(folder) as exports:
        yield _Models(exports)


class _Models(running.Runner):
    def __init__(self, exports: dict[str, Any]) -> None:
        self._types = {_folded(name): type_ for name, type_ in exports.items()}
        self._adapters: dict[str, TypeAdapter[Any]] = {}

    def judge(self, name: str, texts: Sequence[str]) -> list[running.Answer]:
        if _folded(name) not in self._types:
            raise running.BrokenFiles(f"export no `{name}`")
        type_ = self._types[_folded(name)]
        if isinstance(type_, type) and issubclass(type_, Enum):
            # Coercion is kept off where an enum is used, which the class cannot do for itself.
            members = {json.dumps(member.value) for member in type_}
            refused = running.Answer("refused", (), "it is no member")
            return [running.ACCEPTED if json.dumps(json.loads(text)) in members else refused for text in texts]
        if name not in self._adapters:
            with running.importing():  # Pydantic may import what a type needs only now.
                self._adapters[name] = TypeAdapter(type_)
        return [_both_ways(self._adapters[name], text) for text in texts]


def _both_ways(adapter: TypeAdapter[Any], text: str) -> running.Answer:
    """As text, and as FastAPI hands it over."""
    direct, parsed = _answer(adapter.validate_json, text), _answer(adapter.validate_python, json.loads(text))
    if direct.outcome == parsed.outcome:
        return direct
    return running.Answer("failed", (), f"the JSON text is {direct.outcome}, but once parsed it is {parsed.outcome}")


def _answer(validate: Callable[[Any], object], value: Any) -> running.Answer:
    try:
        validate(value)
    except ValidationError as refusal:
        first = refusal.errors()[0]
        return running.Answer("refused", first["loc"], first["msg"])
    except Exception as cause:
        return running.Answer("failed", (), f"it raises {cause!r}")
    return running.ACCEPTED


def _folded(name: str) -> str:
    """An export may have gained or lost underscores."""
    return unicodedata.normalize("NFKC", name).replace("_", "")
