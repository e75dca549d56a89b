"""What the translator knows of a Python value while it reads a function."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from contractc import ir

FIELDS_SET = "model_fields_set"


class Untranslatable(Exception):
    """The rule language cannot say this exactly. The innermost piece of syntax that it passes is blamed."""

    def __init__(self, why: str = "") -> None:
        self.why = why
        self.construct = ""
        self.span: ir.Span | None = None
        self.rest: list[ast.stmt] | None = None
        """The statements of the outermost function that were not read to their end."""


class Truthy:
    """In place of a class, for a value of which only this is known: unless it is None, it is true."""


@dataclass(frozen=True, eq=False)
class Known:
    """An object that is the same on every run."""

    value: Any


@dataclass(frozen=True)
class Data:
    """A value that depends on the input."""

    expr: ir.Expr
    cls: type | None
    """Its exact class, unless it is None. Without one, only whether it is None can be told."""
    item: "Reader | None" = None
    """For the items of a collection, or the values of a dict with plain string keys."""
    fields: "Mapping[str, Reader] | None" = field(default=None, hash=False)
    """For a model, dataclass or TypedDict, or a fixed tuple by position. Each reader takes the whole object."""
    ordered: bool = True
    """Whether `expr` has the items in Python's order. That of a set may also hold repeats."""
    rough: bool = False
    """Whether it comes from `sum` on floats, whose last digits depend on the version of Python."""
    key: type = str
    """The class of a dict's keys: `str`, or an enum that derives from it."""
    is_row: bool = False
    """Whether `fields` are a NamedTuple's. In a union of them, those that a shorter member lacks read as None."""


@dataclass(frozen=True)
class Items:
    """A collection with a fixed list of candidates, each with the test for its being there."""

    entries: "tuple[tuple[ir.Expr, Value], ...]"
    cls: type


@dataclass(frozen=True)
class Record:
    """A namespace or dict with fixed keys: a `ValidationInfo`, its `data`, or a dict that is written out."""

    members: "Mapping[str, Callable[[], Value]]" = field(hash=False)
    is_dict: bool = False


@dataclass(frozen=True)
class Shifted:
    """A date or datetime plus a duration, which can only be compared."""

    moment: Data
    by: "Value"


@dataclass(frozen=True)
class CodePoint:
    """`ord` of a character, which can only be compared with a constant."""

    character: Data


@dataclass(frozen=True)
class Keyed:
    """A dict that was built from a list."""

    keys: Data
    """As a set."""
    value_at: "Callable[[Value], Value] | None" = None


@dataclass(frozen=True)
class Without:
    """A string with some characters taken out, which can only be asked `isalnum` and the like."""

    text: Data
    characters: str


@dataclass(frozen=True)
class Text:
    """A string that only a message can show, with the evaluator in which it was written."""

    node: ast.expr
    frame: Any = field(compare=False)


@dataclass(frozen=True)
class Unreadable:
    """A value that stops the translation only if it is used."""

    why: str
    truth: ir.Expr | None = None
    """Where that much can be told."""
    cases: "tuple[ir.Expr, Value, Value] | None" = None
    """For one of two values that no expression can be both of: a test, and the value if it holds and if not."""


@dataclass(frozen=True)
class Tally:
    """How many times something occurs in a string, which a pattern can compare with a constant."""

    text: ir.Expr
    step: str
    """A Rust pattern that goes to the end of the next occurrence, in just one way."""
    extra: int = 0
    number: ir.Expr | None = None
    """For any other use, where a rule can count them."""


@dataclass(frozen=True)
class Parts(Unreadable):
    """Some parts or characters of a string, which can only be counted."""

    size: Tally | None = None
    total: Tally | None = None
    """What `sum` gives."""
    are_characters: bool = False


Value: TypeAlias = Known | Data | Items | Record | Shifted | CodePoint | Tally | Keyed | Without | Text | Unreadable

Reader: TypeAlias = Callable[[ir.Expr], Value]
"""From an expression for a value as it travels, to what Python holds once the model has read it."""


def refuse(*values: Value) -> Untranslatable:
    """The error for an operation that these operands do not support."""
    return Untranslatable(next((value.why for value in values if isinstance(value, Unreadable)), ""))
