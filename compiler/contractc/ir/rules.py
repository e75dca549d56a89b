"""The rule language: small typed expressions over JSON values.

An expression reads the value as it travels. Whatever a model does to a value before its validator sees it, such as
stripping it, is spelled out in the expression. `contractc.reference` defines what each node means.

An operation with no answer (an index out of range, a division by zero, null where a value is needed, ordering a
zoned time against an unzoned one) makes its whole rule fail. Nothing throws.
"""

import typing
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from contractc.ir.values import Json, Path, Pattern, Span

SortKind: TypeAlias = typing.Literal[
    "any", "null", "boolean", "integer", "number", "decimal", "string",
    "date", "time", "datetime", "duration", "list", "map", "object",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Sort:
    """The static type of an expression. Decimals and temporal values are read from their JSON spellings."""

    kind: SortKind
    item: "Sort | None" = None
    """Of a list's items or a map's values. A map's keys are strings."""
    nullable: bool = False


# "Numeric" is integer, number or decimal. A decimal meets only decimals and integers, and its arithmetic is exact.
Op: TypeAlias = typing.Literal[
    "not",
    "and",  # two or more booleans, left to right, stopping early
    "or",
    "if",  # (test, then, otherwise); only the chosen branch is evaluated
    "eq",  # by value: 1 equals 1.0 but not true, zoned times by instant, lists item by item; null equals only null
    "ne",
    "lt",  # two numerics, two strings (by code point) or two temporal values of one kind (to the microsecond)
    "le",
    "gt",
    "ge",
    "add",  # numerics, or two strings
    "sub",  # numerics; two dates or two datetimes give a duration
    "mul",
    "div",  # integers and numbers only, as are floordiv, mod and round; gives a number
    "floordiv",  # rounds towards minus infinity
    "mod",  # takes the sign of the divisor
    "round",  # to an integer, halves to even
    "neg",
    "abs",
    "len",  # code points of a string, items of a list, keys of a map
    "index",  # (list or string, integer), negative from the end; or (map, string)
    "slice",  # (list or string, start, stop): a negative bound counts from the end, and one out of range is clamped
    "indices",  # of a list: 0, 1 and so on, one for each item
    "contains",  # (list, item) by `eq`; (string, substring); (map, key)
    "list",  # a list of its arguments
    "keys",
    "values",
    "distinct",  # a list without its repeats, by `eq`, first occurrences kept
    "sorted",  # by `lt`
    "sum",  # of a list of numerics, left to right; 0 when empty
    "min",  # of a list, by `lt`; no answer when empty
    "max",
    "starts_with",
    "ends_with",
    "split",  # (text, separator), from the left; no answer for an empty separator
    "strip",  # as Python's str.strip()
    "trim",  # Unicode White_Space only, as Pydantic's strip_whitespace
    "lower",
    "upper",
    "days",  # whole days of a duration, rounded towards minus infinity
    "seconds",  # a duration in seconds, as a number
    "year",  # of a date or datetime, as written
    "month",
    "day",
    "weekday",  # Monday is 0
    "hour",  # of a time or datetime, as written
    "minute",
    "has_zone",  # of a time or datetime
]


@dataclass(frozen=True, slots=True)
class Const:
    value: Json
    sort: Sort
    kind: typing.Literal["const"] = "const"


@dataclass(frozen=True, slots=True)
class Var:
    """`value` in a type's rule; `args`, `result` or `context` in a tool's; or the variable of an enclosing `Each`."""

    name: str
    sort: Sort
    kind: typing.Literal["var"] = "var"


@dataclass(frozen=True, slots=True)
class Get:
    """A field of an object. An absent one reads as `default`, or as null when there is none."""

    target: "Expr"
    key: str
    sort: Sort
    lookup: tuple[Path, ...] = ()
    """As `Field.lookup`; or `((index,), (key,))` for an item of a NamedTuple, which may be an array or an object."""
    required: bool = True
    default: Json | None = None
    kind: typing.Literal["get"] = "get"

    @property
    def places(self) -> tuple[Path, ...]:
        """As `Field.places`."""
        return self.lookup or ((self.key,),)

    @property
    def is_positional(self) -> bool:
        """Whether it is an item of a NamedTuple."""
        return any(isinstance(path[0], int) for path in self.lookup)


@dataclass(frozen=True, slots=True)
class Has:
    """Whether a field was sent. Such a field has no `Field.default`, so no parser fills it in."""

    field: Get
    sort: Sort = Sort("boolean")
    kind: typing.Literal["has"] = "has"


@dataclass(frozen=True, slots=True)
class Call:
    op: Op
    args: tuple["Expr", ...]
    sort: Sort
    kind: typing.Literal["call"] = "call"


@dataclass(frozen=True, slots=True)
class Each:
    """`body` for each item of a list that passes `where`: all true, any true (both stop early), or collected."""

    op: typing.Literal["all", "any", "map"]
    var: str
    """An identifier of the author's, unlike any variable in scope. It may be a keyword in a target."""
    over: "Expr"
    body: "Expr"
    sort: Sort
    where: "Expr | None" = None
    kind: typing.Literal["each"] = "each"


@dataclass(frozen=True, slots=True)
class Matches:
    text: "Expr"
    pattern: Pattern
    sort: Sort = Sort("boolean")
    kind: typing.Literal["matches"] = "matches"


@dataclass(frozen=True, slots=True)
class Predicate:
    """A test that the host implements, in a tool's clauses only. It has no answer unless it returns a boolean."""

    name: str
    args: tuple["Expr", ...]
    sort: Sort = Sort("boolean")
    kind: typing.Literal["predicate"] = "predicate"
    needs: tuple[int, ...] = ()
    """The positions of the arguments that may be null, but must not: the host is then not asked."""


Expr: TypeAlias = Const | Var | Get | Has | Call | Each | Matches | Predicate


@dataclass(frozen=True, slots=True)
class Rule:
    """A test that a value must pass, and what to say when it does not."""

    test: Expr
    code: str
    message: tuple[str | Expr, ...]
    """Text, and scalar expressions to show in it. One with no answer shows as `?`."""
    at: Path = ()
    """Where the issue is reported, below the checked value."""
    span: Span | None = field(default=None, compare=False)
    continues: bool = False
    """Whether the later rules of the same `Checked` still run when this one fails."""

    @property
    def holes(self) -> tuple[Expr, ...]:
        """The expressions in the message."""
        return tuple(part for part in self.message if not isinstance(part, str))


def operands(expr: Expr) -> tuple[Expr, ...]:
    """The expressions directly inside one."""
    match expr:
        case Call() | Predicate():
            return expr.args
        case Get():
            return (expr.target,)
        case Has():
            return (expr.field,)
        case Matches():
            return (expr.text,)
        case Each():
            return (expr.over, expr.body) if expr.where is None else (expr.over, expr.where, expr.body)
        case _:
            return ()


def subexpressions(*roots: Expr) -> Iterator[Expr]:
    """The expressions and everything in them, level by level."""
    found = list(roots)
    for expr in found:
        yield expr
        found += operands(expr)


def keys_read(expr: Expr, var: str = "value") -> tuple[str, ...] | None:
    """The fields of `var` that an expression reads, in order of first use; None if it uses `var` as a whole."""
    keys: dict[str, None] = {}
    pending = [expr]
    while pending:
        node = pending.pop()
        if (
            isinstance(node, Get)
            and isinstance(node.target, Var)
            and node.target.name == var
            and not node.is_positional
        ):
            keys[node.key] = None
        elif isinstance(node, Var) and node.name == var:
            return None
        else:
            pending.extend(reversed(operands(node)))
    return tuple(keys)
