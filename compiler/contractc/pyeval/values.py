"""What the interpreter knows of a Python value."""

import ast
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from types import UnionType
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.signals import OutOfFuel
from contractc.rules import cast
from contractc.rules.logic import FALSE, TRUE

if TYPE_CHECKING:
    from contractc.pyeval.frames import Frame

_MOST_CHOICES = 1000
_BY_VALUE = (str, int, float, bytes, Decimal, date, time, timedelta)


@dataclass(frozen=True, slots=True, eq=False)
class Constant:
    """An object that is the same on every run. It is not hashable, as the object need not be."""

    value: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Constant):
            return False
        a, b = self.value, other.value
        return a is b or (type(a) is type(b) and type(a) in _BY_VALUE and repr(a) == repr(b))


@dataclass(frozen=True, slots=True)
class Symbolic:
    """A value that depends on the input. A list, dict or model of the input is also that object's identity."""

    expr: ir.Expr
    type: types.Type
    origin: "tuple[Value, Value | None] | None" = field(default=None, compare=False)
    """The object that it was read from, with the key or field's name if that is known."""
    shown: "tuple[str | ir.Expr, ...] | None" = field(default=None, compare=False)
    """For a string, how a message may show it. That is close enough even where `expr` is not known."""


@dataclass(frozen=True, slots=True)
class Choice:
    test: ir.Expr
    then: "Value"
    otherwise: "Value"
    count: int = field(init=False, compare=False, repr=False)
    """Of the values that it is among."""

    def __post_init__(self) -> None:
        count = sum(arm.count if isinstance(arm, Choice) else 1 for arm in (self.then, self.otherwise))
        if count > _MOST_CHOICES:
            raise OutOfFuel
        object.__setattr__(self, "count", count)


@dataclass(frozen=True, slots=True)
class Ref:
    """A list, dict or set that the code has built. The state holds its contents."""

    id: int


@dataclass(frozen=True, slots=True)
class Instance:
    """An object that the code has built or copied. The state holds the attributes that were assigned."""

    id: int
    cls: type
    base: Symbolic | None = None
    """The model whose fields it otherwise has."""


@dataclass(frozen=True, slots=True)
class Items:
    """A tuple, or the contents of a list or set, as a fixed list of items, each with its guard."""

    cls: type
    entries: "tuple[tuple[ir.Expr, Value], ...]" = ()

    @property
    def values(self) -> "list[Value] | None":
        """The items, if all are surely there."""
        return [item for _, item in self.entries] if all(test == TRUE for test, _ in self.entries) else None


@dataclass(frozen=True, slots=True)
class Entries:
    """The contents of a dict with constant keys. A value may be `ABSENT`, or `KEPT` as it is in the base."""

    entries: "Mapping[Hashable, Value]"
    base: Symbolic | None = None
    """A dict that has all other keys."""
    cls: type = dict


@dataclass(frozen=True, slots=True, eq=False)
class Stream:
    """An iterator or view. `each` calls its argument for every item, inside whatever loop that takes."""

    each: "Callable[[Visit], object]"
    id: int | None = None
    """For one that can be gone through only once."""
    view_of: "Value | None" = None
    """The dict, for a view of its keys."""


@dataclass(frozen=True, slots=True, eq=False)
class Closure:
    node: ast.FunctionDef | ast.Lambda
    frame: "Frame"
    defaults: "Mapping[str, Value]"


@dataclass(frozen=True, slots=True)
class Bound:
    """A function with its first arguments. It is a value, or a primitive."""

    function: "Value | Callable[..., Value]"
    args: "tuple[Value, ...]" = ()
    keywords: "Mapping[str, Value]" = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Error:
    """An exception. Only its class affects a verdict."""

    cls: type[BaseException] | None
    """None for one that unknown code has raised."""
    message: tuple[str | ir.Expr, ...] = ()
    code: str | None = None
    is_signal: bool = False
    """Whether it tells the framework to go on without the value, rather than to refuse it."""


Value: TypeAlias = Constant | Symbolic | Choice | Ref | Instance | Items | Entries | Stream | Closure | Bound | Error
Visit: TypeAlias = Callable[[Value], object]
"""The body of a loop, which is given an item."""


class _Mark(Enum):
    UNDEFINED = "a variable that was not assigned"
    ABSENT = "a key that is not there"
    KEPT = "a key, attribute or object that is as it was sent"


UNDEFINED, ABSENT, KEPT = map(Constant, _Mark)
NONE = Constant(None)
NO_CONTEXT = Constant(None)
"""The None that stands for a context which the backend may yet supply. Using it is a loss, and not a crash."""


def boolean(test: ir.Expr) -> Value:
    return Constant(test == TRUE) if test in (TRUE, FALSE) else Symbolic(test, types.BOOL)


def tuple_of(*items: Value, cls: type = tuple) -> Items:
    return Items(cls, tuple((TRUE, item) for item in items))


def leaves(value: Value) -> Iterator[Value]:
    """The values that a choice is among."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, Choice):
            pending += (value.otherwise, value.then)
        else:
            yield value


def is_none(value: Value) -> bool:
    return isinstance(value, Constant) and value.value is None


def is_mark(value: Value) -> bool:
    return isinstance(value, Constant) and isinstance(value.value, _Mark)


def has_type(value: Value, kind: type | UnionType) -> TypeGuard[Symbolic]:
    """Whether it is symbolic, with a static type of some kind such as `types.Record`."""
    return isinstance(value, Symbolic) and isinstance(value.type, kind)


def is_opaque(value: Value) -> TypeGuard[Symbolic]:
    return has_type(value, types.Opaque)


def is_object(value: Value) -> TypeGuard[Instance | Symbolic]:
    """Whether it has attributes that the code may assign."""
    return isinstance(value, Instance) or has_type(value, types.Record)


def fixed_items(value: Value) -> list[Value] | None:
    """The items of a tuple, list or set whose length is known."""
    return value.values if isinstance(value, Items) else None


def narrow(expr: ir.Expr, type_: types.Type) -> Symbolic:
    """A value that is known to be of a type, with the sort that goes with that."""
    sort = types.sort_of(type_)
    is_same = (expr.sort.kind, expr.sort.item) == (sort.kind, sort.item) or sort.kind == "null"
    return Symbolic(expr if is_same else cast(expr, sort), type_)
