"""The corpus's types, each with values on both sides of its edges."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from contractc import ir
from contractc.ir import codec
from contractc.testing.corpus import document


@dataclass(frozen=True)
class Entry:
    name: str
    type: ir.Type
    valid: list[Any]
    invalid: list[Any]
    sample: int | None = None
    """For a type that the sample contract has too, the first API version with all of its nodes."""


@cache
def entries(file: str = "types") -> list[Entry]:
    written = document(file)
    types = codec.read(list[ir.Type], [entry["type"] for entry in written.values()])
    return [
        Entry(name, **{**entry, "type": type_}) for (name, entry), type_ in zip(written.items(), types, strict=True)
    ]
