"""The rule language: typed expressions over JSON values, and functions for what one expression cannot say.

An expression reads the value as it travels. Whatever a model does to a value before its validator sees it, such as
stripping it, is spelled out in the expression. `contractc.reference` defines what each node means.

Values never change, loops go over finite lists, and no function calls itself, so every rule terminates.

An operation with no answer (an index out of range, a division by zero, null where a value is needed, ordering a
zoned time against an unzoned one) makes its whole rule fail. Nothing throws.
"""

import typing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from contractc.ir.values import Json, Path, Pattern, Span

if TYPE_CHECKING:
    from contractc.ir.types import Type

SortKind: TypeAlias = typing.Literal[
    "any", "null", "boolean", "integer", "number", "decimal", "string",
    "date", "time", "datetime", "duration", "list", "map", "object", "set", "pattern",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Sort:
    """The static type of an expression. Decimals and temporal values are read from their JSON spellings."""

    kind: SortKind
    item: "Sort | None" = None
    """Of a list's or set's items, or a map's values. A map's keys are strings. A set is only for looking items up."""
    nullable: bool = False


# The core operations, which every emitter of rules prints. `contractc.rules.operations` has the table of them all.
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
    """A JSON value. A decimal or a time is in its JSON spelling."""

    value: Json
    sort: Sort
    kind: typing.Literal["const"] = "const"


@dataclass(frozen=True, slots=True)
class Var:
    """`value` in a type's rule; `args`, `result` or `context` in a tool's; or a variable of an `Each` or function."""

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


class _Hashed:
    __slots__ = ("_hash",)
    _hash: int


@dataclass(frozen=True, slots=True)
class Call(_Hashed):
    """An operation on its operands."""

    op: str
    """An `Op`, or another operation that the emitter has listed."""
    args: tuple["Expr", ...]
    sort: Sort
    kind: typing.Literal["call"] = "call"

    def __hash__(self) -> int:
        """Kept, because the simplifier looks up every part of a test."""
        if not hasattr(self, "_hash"):
            object.__setattr__(self, "_hash", hash((self.op, self.args)))
        return self._hash


@dataclass(frozen=True, slots=True)
class Each:
    """`body` for each item of a list that passes `where`: all true, any true (both stop early), or collected.

    `sort_by` gives the items themselves in the order of `body`, by `lt`, with equal ones kept in their order.
    """

    op: typing.Literal["all", "any", "map", "sort_by"]
    var: str
    """An identifier of the author's, unlike any variable in scope. It may be a keyword in a target."""
    over: "Expr"
    body: "Expr"
    sort: Sort
    where: "Expr | None" = None
    kind: typing.Literal["each"] = "each"


@dataclass(frozen=True, slots=True)
class Matches:
    """Whether a pattern is found in a string."""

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


@dataclass(frozen=True, slots=True)
class Regex:
    """A pattern as an operand, for the operations that use what it matched. It is in Python's syntax."""

    pattern: Pattern
    sort: Sort = Sort("pattern")
    kind: typing.Literal["regex"] = "regex"


@dataclass(frozen=True, slots=True)
class Fits:
    """Whether a type accepts a value."""

    value: "Expr"
    type: "Type"
    sort: Sort = Sort("boolean")
    kind: typing.Literal["fits"] = "fits"


@dataclass(frozen=True, slots=True)
class Apply:
    """What a function returns for some arguments."""

    function: "Function"
    args: tuple["Expr", ...]
    sort: Sort
    kind: typing.Literal["apply"] = "apply"


Expr: TypeAlias = Const | Var | Get | Has | Call | Each | Matches | Predicate | Regex | Fits | Apply
Message: TypeAlias = tuple[str | Expr, ...]
"""Text, and scalar expressions to show in it. One with no answer shows as `?`."""


@dataclass(frozen=True, slots=True)
class Assign:
    """Binds a variable, or gives it a new value. Every assignment to one variable has the same `target`."""

    target: Var
    value: Expr
    kind: typing.Literal["assign"] = "assign"


@dataclass(frozen=True, slots=True)
class If:
    """Runs one of two bodies."""

    test: Expr
    then: tuple["Statement", ...]
    otherwise: tuple["Statement", ...] = ()
    kind: typing.Literal["if"] = "if"


@dataclass(frozen=True, slots=True)
class For:
    """A fold: `body` for each item of a list, with its state in the variables that it assigns."""

    item: Var
    """It is not assigned to, and is not read after the loop."""
    over: Expr
    body: tuple["Statement", ...]
    kind: typing.Literal["for"] = "for"


@dataclass(frozen=True, slots=True)
class Block:
    """Statements that a `Jump` can leave early. A failure that the source catches is a jump to its handler."""

    label: str
    """An identifier, unlike any other label or variable of its function."""
    body: tuple["Statement", ...]
    kind: typing.Literal["block"] = "block"


@dataclass(frozen=True, slots=True)
class Jump:
    """Out of the innermost loop, to that loop's next item, or out of the enclosing block with this label."""

    how: typing.Literal["break", "continue", "leave"]
    label: str = ""
    kind: typing.Literal["jump"] = "jump"


@dataclass(frozen=True, slots=True)
class Return:
    """Ends the function with its result."""

    value: Expr
    kind: typing.Literal["return"] = "return"


@dataclass(frozen=True, slots=True)
class Refuse:
    """Fails the rule or step that is running, with this message in place of its own."""

    message: Message
    code: str | None = None
    """In place of the rule's or step's."""
    at: Path = ()
    """Where the issue is reported, below the rule's own place."""
    kind: typing.Literal["refuse"] = "refuse"


Statement: TypeAlias = Assign | If | For | Block | Jump | Return | Refuse


@dataclass(frozen=True, slots=True)
class Function:
    """It sees only its parameters, and every way through it ends in a `Return` or a `Refuse`.

    A variable belongs to the whole function. It is assigned before it is read, though perhaps in an earlier branch
    whose test is repeated, which a type checker cannot follow.
    """

    name: str
    """The author's, as an identifier. Different functions may share one."""
    parameters: tuple[Var, ...]
    body: tuple[Statement, ...]
    sort: Sort


@dataclass(frozen=True, slots=True)
class Rule:
    """A test that a value must pass, and what to say when it does not."""

    test: Expr
    code: str
    message: Message
    at: Path = ()
    """Where the issue is reported, below the checked value."""
    span: Span | None = field(default=None, compare=False)
    continues: bool = False
    """Whether the later rules of the same `Checked` still run when this one fails."""

    @property
    def holes(self) -> tuple[Expr, ...]:
        """The expressions in the message."""
        return tuple(part for part in self.message if not isinstance(part, str))


@dataclass(frozen=True, slots=True)
class Step:
    """What runs before a type: it makes the value that the type sees, or fails."""

    result: Expr
    """Of `value`, which may be any JSON. It is JSON too, with decimals and times spelled out."""
    code: str
    at: Path = ()
    """Where a refusal is reported, below the value."""
    span: Span | None = field(default=None, compare=False)
    keeps_input: bool = False
    """Whether a parser may only add to the value that it was given, as the source could read another differently."""
