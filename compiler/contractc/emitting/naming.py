"""Spelling names, and choosing a file for each source module."""

import re
from collections import Counter
from collections.abc import Collection

from contractc import ir

__all__ = ["module_stems", "pascal_case", "snake_case"]

_BOUNDARY = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def _words(name: str) -> list[str]:
    """Split a name at punctuation and changes of case: `HTTPError` is `HTTP` and `Error`."""
    return [word for word in _BOUNDARY.split(name) if word]


def snake_case(name: str) -> str:
    return "_".join(_words(name)).lower()


def pascal_case(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in _words(name))


def module_stems(contract: ir.Contract, reserved: Collection[str] = ()) -> dict[str, str]:
    """A distinct lower-case identifier for each source module: as much of the end of its path as tells it apart."""
    parts = {d.module: [snake_case(part) or "module" for part in d.module.split(".")] for d in contract.definitions}
    stems: dict[str, str] = {}
    taken = set(reserved)
    length = 0
    while pending := sorted(parts.keys() - stems.keys()):
        length += 1
        wanted = {module: _stem(parts[module], length) for module in pending}
        counts = Counter(wanted.values())
        for module, stem in wanted.items():
            if stem not in taken and (counts[stem] == 1 or length >= len(parts[module])):
                stems[module] = stem
                taken.add(stem)
    return stems


def _stem(parts: list[str], length: int) -> str:
    stem = "_".join(parts[-length:]) + "_types" * max(0, length - len(parts))
    return stem if stem.isidentifier() else f"_{stem}"
