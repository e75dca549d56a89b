"""The static types of Python values. Each also says how its values are held as JSON while a rule runs."""

from collections.abc import Callable
from collections.abc import Mapping as Table
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

from contractc import ir
from contractc.rules.sorts import ANY, NULL, STRING, join_all, sort_of_value

if TYPE_CHECKING:
    from contractc.pyeval.machine import Machine
    from contractc.pyeval.values import Value

Reader: TypeAlias = Callable[["Machine", ir.Expr], "Value"]
"""From an expression for a value's JSON to the value."""

_KINDS: Table[type, ir.SortKind] = {
    bool: "boolean", int: "integer", float: "number", Real: "number", Decimal: "decimal", str: "string",
    bytes: "string", datetime: "datetime", date: "date", time: "time", timedelta: "duration",
}  # fmt: skip
SETS = (set, frozenset)


@dataclass(frozen=True, slots=True)
class Scalar:
    """An instance of exactly this class. `Real` stands for an int or a float, and an enum is held as its value."""

    cls: type
    sort: ir.Sort
    has_zone: bool = False
    """Whether a datetime surely has one."""

    @property
    def base(self) -> type | None:
        """The built-in class whose behaviour it has."""
        return next((base for base in self.cls.__mro__ if base in _KINDS), None)


@dataclass(frozen=True, slots=True)
class Sequence:
    """A list, tuple or set. The JSON of a set may hold repeats."""

    cls: type
    item: "Type"
    is_ordered: bool = True
    """Whether the JSON has the items in Python's order."""


@dataclass(frozen=True, slots=True)
class Row:
    """A tuple with a type for each position."""

    items: tuple["Type", ...]
    cls: type = tuple


@dataclass(frozen=True, slots=True)
class Mapping:
    """A dict whose keys are strings or integers, or enums of them."""

    key: "Type"
    value: "Type"
    cls: type = dict


@dataclass(frozen=True, slots=True)
class Record:
    """A model or dataclass."""

    cls: type
    fields: Table[str, Reader] = field(compare=False)
    """Each reads from the JSON of the whole."""
    sort: ir.Sort = ir.Sort("object")
    node: Any = field(default=None, compare=False)
    """The front-end's own description."""


@dataclass(frozen=True, slots=True)
class Union:
    """Members of different JSON kinds are held as they are, and any others as `[position, value]`."""

    members: tuple["Type", ...]


@dataclass(frozen=True, slots=True)
class Json:
    """Whatever `json.loads` may give."""


@dataclass(frozen=True, slots=True, eq=False)
class Decoded:
    """A value that takes some work to get from its JSON, which is done when it is first looked at."""

    sort: ir.Sort
    read: Reader
    members: tuple["Type", ...] = ()
    """The types that it is made from, or comes to."""
    models: frozenset[type] = frozenset()
    """If it surely comes to a model, the classes that this may have."""


@dataclass(frozen=True, slots=True)
class Fixed:
    """One object, so nothing need be held."""

    value: Any = field(compare=False)
    identity: int | str


@dataclass(frozen=True, slots=True)
class Raised:
    """An exception, held as its message."""

    cls: type[BaseException]


@dataclass(frozen=True, slots=True)
class Opaque:
    """Something of which no more than its class, if that, is known."""

    cls: type | None = None


@dataclass(frozen=True, slots=True)
class Hidden:
    """A value of a known type that is not held, because it is not known."""

    type: "Type"
    reason: Any = field(compare=False)

    def __post_init__(self) -> None:
        """Hiding a value twice says no more, and a loop must see that."""
        shown = (each.type if isinstance(each, Hidden) else each for each in members_of(self.type))
        object.__setattr__(self, "type", join(*shown))


Type: TypeAlias = Scalar | Sequence | Row | Mapping | Record | Union | Json | Decoded | Fixed | Raised | Opaque | Hidden


def singleton(value: object) -> Fixed:
    # Each operation on a NaN makes a new one, and a loop must see that it is the same.
    return Fixed(value, repr(value) if isinstance(value, float | Decimal) else id(value))


@cache
def scalar(cls: type) -> Scalar | None:
    """The type of a built-in scalar, a subclass of one, or an enum of strings or integers."""
    if issubclass(cls, Enum):
        kinds = {type(member.value) for member in cls}
        is_plain = kinds and kinds <= {str, int, float} and (len(kinds) == 1 or str not in kinds)
        return Scalar(cls, join_all(sort_of_value(member.value) for member in cls)) if is_plain else None
    return next((Scalar(cls, ir.Sort(_KINDS[base])) for base in cls.__mro__ if base in _KINDS), None)


def scalar_of(value: object) -> Scalar | None:
    cls: type = type(value)
    return scalar(cls)


BOOL, INT, FLOAT, REAL, DECIMAL, STR, BYTES, DATETIME, DATE, TIME, TIMEDELTA = (
    Scalar(cls, ir.Sort(kind)) for cls, kind in _KINDS.items()
)
AWARE_DATETIME = replace(DATETIME, has_zone=True)
NONE, NEVER, JSON, OPAQUE = singleton(None), Union(()), Json(), Opaque()
JSON_LIST, JSON_DICT = Sequence(list, JSON), Mapping(STR, JSON)


def sort_of(type_: Type) -> ir.Sort:
    match type_:
        case Scalar() | Record() | Decoded():
            return type_.sort
        case Sequence():
            return ir.Sort("list", sort_of(type_.item))
        case Row():
            return ir.Sort("list", _common_sort(type_.items))
        case Mapping():
            return ir.Sort("map", sort_of(type_.value))
        case Union():
            return ir.Sort("list", ANY) if is_tagged(type_) else _common_sort(type_.members)
        case Fixed() | Hidden():
            return NULL
        case Raised():
            return STRING
    return ANY


def _common_sort(types: tuple[Type, ...]) -> ir.Sort:
    sorts = [sort_of(type_) for type_ in types]
    kinds = {(sort.kind, sort.item) for sort in sorts if sort.kind != "null"}
    return join_all(sorts) if len(kinds) <= 1 else ANY


def json_kinds(type_: Type) -> frozenset[str]:
    """The kinds of JSON value that hold a type's values."""
    if isinstance(type_, Union) and not is_tagged(type_):
        return frozenset().union(*map(json_kinds, type_.members))
    sort = sort_of(type_)
    kinds = {
        "any": ("boolean", "number", "string", "list", "map"),
        "integer": ("number",),
        "decimal": ("number", "string"),
        "object": ("map",),
        **dict.fromkeys(("date", "time", "datetime", "duration"), ("string",)),
    }.get(sort.kind, (sort.kind,))
    return frozenset(kinds) | ({"null"} if sort.nullable else set())


def is_tagged(type_: Union) -> bool:
    kinds = [kind for member in type_.members for kind in json_kinds(member)]
    return len(kinds) > len(set(kinds))


def is_json(type_: Type) -> bool:
    """Whether its values are just what `json.loads` makes of the JSON that holds them."""
    match type_:
        case Scalar():
            return type_.cls in (bool, int, Real, str)
        case Sequence():
            return type_.cls is list and is_json(type_.item)
        case Mapping():
            return type_.cls is dict and type_.key in (STR, NEVER) and is_json(type_.value)
        case Union():
            return not is_tagged(type_) and all(map(is_json, type_.members))
    return type_ in (JSON, NONE)


def is_mutable(type_: Type) -> bool:
    match type_:
        case Sequence():
            return type_.cls not in (tuple, frozenset) or is_mutable(type_.item)
        case Row():
            return any(map(is_mutable, type_.items))
        case Union():
            return any(map(is_mutable, type_.members))
        case Decoded():
            return type_.sort.kind in ("any", "list", "map", "object")
    return isinstance(type_, Mapping | Record | Json)


def models_of(*types: Type) -> frozenset[type]:
    """The classes of some types' values, if all are surely models; or else none."""
    found = [
        {each.cls} if isinstance(each, Record) else each.models if isinstance(each, Decoded) else None
        for type_ in types
        for each in members_of(type_)
    ]
    return frozenset(cls for classes in found for cls in classes or ()) if all(found) else frozenset()


def members_of(type_: Type) -> tuple[Type, ...]:
    return type_.members if isinstance(type_, Union) else (type_,)


def join(*types: Type) -> Type:
    """The type that holds the values of them all."""
    if len(types) > 2 and all(isinstance(each, Record | Decoded) for each in types):  # None of these is unified.
        members = tuple(dict.fromkeys(types))
        return members[0] if len(members) == 1 else Union(members)
    result: Type = NEVER
    for type_ in types:
        result = _join(result, type_)
    return result


def _join(a: Type, b: Type) -> Type:
    members = list(members_of(a))
    for new in members_of(b):
        for at, old in enumerate(members):
            if (both := _unify(old, new)) is not None:
                members[at] = both
                break
        else:
            members.append(new)
    if JSON in members:
        members = [member for member in members if member == JSON or not is_json(member)]
    return members[0] if len(members) == 1 else Union(tuple(members))


def _unify(a: Type, b: Type) -> Type | None:
    match a, b:
        case _ if a == b:
            return a
        case Hidden(), Hidden():
            both = _unify(a.type, b.type)
            return Hidden(both or OPAQUE, a.reason)
        case (Hidden() as hidden, other) | (other, Hidden() as hidden):
            both = _unify(hidden.type, other)
            return both and Hidden(both, hidden.reason)
        case Scalar(), Scalar() if {a.cls, b.cls} <= {int, float, Real}:
            return a if a.cls is b.cls else REAL
        case Scalar(), Scalar() if a.cls is b.cls is datetime:
            return DATETIME
        case Sequence(), Sequence() if a.cls is b.cls:
            return Sequence(a.cls, _join(a.item, b.item), a.is_ordered and b.is_ordered)
        case Row(), Row() if a.cls is b.cls and len(a.items) == len(b.items):
            return Row(tuple(map(_join, a.items, b.items)), a.cls)
        case (Row() | Sequence(), Row() | Sequence()) if a.cls is b.cls is tuple:
            parts = (part for each in (a, b) for part in (each.items if isinstance(each, Row) else (each.item,)))
            return Sequence(tuple, join(*parts))
        case Mapping(), Mapping() if a.cls is b.cls and isinstance(key := _join(a.key, b.key), Scalar):
            return Mapping(key, _join(a.value, b.value), a.cls)
        case Raised(), Raised():
            return Raised(next(base for base in a.cls.__mro__ if issubclass(b.cls, base)))
    return None
