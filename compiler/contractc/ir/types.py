"""The closed set of type nodes. Each describes a set of JSON values, and none changes a value.

Invariants:
- Nodes form trees. Sharing and recursion go through `Ref`, and no cycle of references skips a container.
- An `Object` stands only at the top of a definition, at most inside a `Checked`.
- An untagged `Union` has two or more members, none of them an untagged `Union`. Build one with `union`.
"""

import typing
from dataclasses import dataclass, field
from typing import Generic, TypeAlias, TypeVar

from contractc.ir.rules import Rule, Step
from contractc.ir.values import NO_NOTES, Json, Notes, Path, Pattern, Span

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Bound(Generic[T]):
    """A least or a greatest value."""

    value: T
    inclusive: bool = True


@dataclass(frozen=True, slots=True)
class Unknown:
    """Any JSON value, because the source says so."""

    kind: typing.Literal["unknown"] = "unknown"


@dataclass(frozen=True, slots=True)
class Opaque:
    """Any JSON value, because the source's type could not be translated. Its owner has a `Gap` that says so."""

    name: str
    """What the source calls it, such as `DataFrame`."""
    kind: typing.Literal["opaque"] = "opaque"


@dataclass(frozen=True, slots=True)
class Never:
    """No value at all."""

    kind: typing.Literal["never"] = "never"


@dataclass(frozen=True, slots=True)
class Null:
    """Only null."""

    kind: typing.Literal["null"] = "null"


@dataclass(frozen=True, slots=True)
class Boolean:
    """True or false."""

    kind: typing.Literal["boolean"] = "boolean"


@dataclass(frozen=True, slots=True)
class Integer:
    """A whole number of any size."""

    min: Bound[int] | None = None
    max: Bound[int] | None = None
    multiple_of: int | None = None
    kind: typing.Literal["integer"] = "integer"
    floats: bool = False
    """Whether `1.0` counts, as it does in JSON Schema. Only some languages can tell it from `1`."""


@dataclass(frozen=True, slots=True)
class Number:
    """Any number, whole or not."""

    min: Bound[int | float] | None = None
    max: Bound[int | float] | None = None
    multiple_of: int | float | None = None
    """Holds within an absolute tolerance of 1e-9."""
    kind: typing.Literal["number"] = "number"


@dataclass(frozen=True, slots=True)
class Decimal:
    """A finite decimal in a string, exponent allowed. Bounds are exact, and trailing zeros are not digits."""

    min: Bound[str] | None = None
    max: Bound[str] | None = None
    multiple_of: str | None = None
    max_digits: int | None = None
    decimal_places: int | None = None
    numbers: bool = True
    """Whether a JSON number is accepted too."""
    kind: typing.Literal["decimal"] = "decimal"


Format: TypeAlias = typing.Literal[
    "email",
    "uuid", "uuid1", "uuid3", "uuid4", "uuid5", "uuid6", "uuid7", "uuid8",
    "ip", "ipv4", "ipv6",
    "ip-network", "ipv4-network", "ipv6-network",
    "ip-interface", "ipv4-interface", "ipv6-interface",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class String:
    """Text. Lengths count code points, and every pattern must match."""

    min_length: int | None = None
    max_length: int | None = None
    patterns: tuple[Pattern, ...] = ()
    format: Format | None = None
    trimmed: bool = False
    """Whether lengths and patterns apply to the text without its outer Unicode White_Space."""
    kind: typing.Literal["string"] = "string"


@dataclass(frozen=True, slots=True)
class Url:
    """An absolute URL by the WHATWG standard."""

    schemes: tuple[str, ...] = ()
    """Empty for any scheme."""
    max_length: int | None = None
    host_required: bool = False
    multi_host: bool = False
    """Whether the authority may list several hosts with commas, as database URLs do."""
    kind: typing.Literal["url"] = "url"


@dataclass(frozen=True, slots=True)
class Bytes:
    """Bytes in a string. Lengths count the decoded bytes.

    `base64` takes either alphabet, unmixed, with optional padding and spare bits zero. The padded encodings need
    their padding and ignore spare bits; the URL one takes both alphabets.
    """

    encoding: typing.Literal["utf8", "hex", "base64", "base64-padded", "base64url-padded"] = "utf8"
    min_length: int | None = None
    max_length: int | None = None
    kind: typing.Literal["bytes"] = "bytes"


@dataclass(frozen=True, slots=True)
class File:
    """An upload, as in a multipart form. No JSON value is one."""

    kind: typing.Literal["file"] = "file"


@dataclass(frozen=True, slots=True)
class Temporal:
    """An ISO 8601 string, as are its bounds. They compare instants, or wall clocks when either side has no zone."""

    unit: typing.Literal["date", "time", "datetime", "duration"]
    zone: typing.Literal["optional", "required", "forbidden"] = "optional"
    min: Bound[str] | None = None
    max: Bound[str] | None = None
    when: typing.Literal["past", "future"] | None = None
    """Relative to the validating machine's clock."""
    kind: typing.Literal["temporal"] = "temporal"


@dataclass(frozen=True, slots=True)
class Literal:
    """One of some distinct values. They are scalars, except in an enum with list or object values."""

    values: tuple[Json, ...]
    names: tuple[str, ...] = ()
    """An enum's member names, one for each value; otherwise empty."""
    kind: typing.Literal["literal"] = "literal"


@dataclass(frozen=True, slots=True)
class Array:
    """A list of items of one type."""

    item: "Type"
    min_length: int | None = None
    max_length: int | None = None
    is_set: bool = False
    """Repeats are accepted, and lengths count the items that are distinct by value."""
    kind: typing.Literal["array"] = "array"


@dataclass(frozen=True, slots=True)
class Tuple:
    """A list with a type for each position."""

    items: tuple["Type", ...]
    optional: int = 0
    """How many of the last items may be left off."""
    rest: "Type | None" = None
    """The type of any further items."""
    kind: typing.Literal["tuple"] = "tuple"


@dataclass(frozen=True, slots=True)
class Map:
    """An object used as a dictionary. No key is required."""

    key: "Type"
    """A type whose values are all strings; or an `Integer`, for keys written as ASCII integers."""
    value: "Type"
    min_length: int | None = None
    max_length: int | None = None
    kind: typing.Literal["map"] = "map"


@dataclass(frozen=True, slots=True)
class Field:
    """One of an object's fields."""

    name: str
    """In the source."""
    key: str
    """In JSON. With a `lookup`, the first path that is a single key, or else the name."""
    type: "Type"
    required: bool = True
    default: Json | None = None
    """What an absent field means, where that is known. It fits the type."""
    lookup: tuple[Path, ...] = ()
    """Empty when `key` is the only place. Otherwise every place, in order: the first one present is the value,
    even if invalid, and any key that did not supply a field counts as an extra."""
    notes: Notes = NO_NOTES
    span: Span | None = field(default=None, compare=False)

    @property
    def places(self) -> tuple[Path, ...]:
        """Everywhere that the value is looked for, in order."""
        return self.lookup or ((self.key,),)


@dataclass(frozen=True, slots=True)
class Object:
    """An object with declared fields."""

    fields: tuple[Field, ...]
    extra: typing.Literal["ignore", "forbid", "allow"] = "ignore"
    """Undeclared keys may be dropped, are refused, or must be kept."""
    extra_type: "Type | None" = None
    """Of the values under undeclared keys, with `allow`; None for anything."""
    kind: typing.Literal["object"] = "object"


@dataclass(frozen=True, slots=True)
class Tag:
    """How a union picks its member. The tag must be sent, even where the member has a default for it."""

    keys: tuple[str, ...]
    """Where the tag is; the first key present counts. Nearly always one."""
    values: tuple[tuple[Json, ...], ...]
    """For each member, the tags that pick it."""


@dataclass(frozen=True, slots=True)
class Union:
    """Whatever a member accepts. With a tag, each member is a `Ref` or a further `Union` that leads to objects."""

    members: tuple["Type", ...]
    tag: Tag | None = None
    kind: typing.Literal["union"] = "union"
    hidden: tuple[int, ...] = ()
    """The positions of members that are accepted, but kept out of the schemas that people and language models read."""


@dataclass(frozen=True, slots=True)
class Ref:
    """The type of the definition with this id."""

    id: str
    kind: typing.Literal["ref"] = "ref"


@dataclass(frozen=True, slots=True)
class Checked:
    """A type with steps before it, rules after it, or both. The rules run in order and see the value as `value`.

    A rule is skipped once there is an issue on the value itself or under a field that it reads (`keys_read`); one
    that uses the value as a whole is skipped after any issue. That of an earlier rule which `continues` does not count.
    """

    inner: "Type"
    rules: tuple[Rule, ...]
    kind: typing.Literal["checked"] = "checked"
    steps: tuple[Step, ...] = ()
    """They run first, each on the last one's result, which is then what `inner` and the rules see. Rules further out
    see the value as it was sent, and the static type stays that of `inner`."""


Type: TypeAlias = (
    Unknown | Opaque | Never | Null | Boolean | Integer | Number | Decimal | String | Url | Bytes | Temporal
    | Literal | Array | Tuple | Map | Object | Union | Ref | Checked | File
)  # fmt: skip


def union(*members: Type) -> Type:
    """The simplest untagged type that accepts what any member does. Null goes last."""
    flat: dict[Type, bool] = {}  # Whether each is hidden.
    for member in members:
        parts = member if isinstance(member, Union) and not member.tag else Union((member,))
        for position, part in enumerate(parts.members):
            flat[part] = position in parts.hidden and flat.get(part, True)
    for member in flat:
        if isinstance(member, Unknown | Opaque):
            return member
    kept = sorted((member for member in flat if not isinstance(member, Never)), key=lambda m: isinstance(m, Null))
    if len(kept) < 2:
        return kept[0] if kept else Never()
    return Union(
        tuple(kept), hidden=tuple(at for at, member in enumerate(kept) if flat[member]) if any(flat.values()) else ()
    )


def literal(*values: Json) -> Type:
    """The type of exactly these values, with null as a `Null` member."""
    others = tuple(value for value in dict.fromkeys(values) if value.text != "null")
    some = Literal(others) if others else Never()
    return union(some, Null()) if Json("null") in values else some


def checked(inner: Type, rules: tuple[Rule, ...], steps: tuple[Step, ...] = ()) -> Type:
    """A type with further rules after any that it has, and further steps before any that it has."""
    if isinstance(inner, Checked):
        return Checked(inner.inner, inner.rules + rules, steps=steps + inner.steps)
    return Checked(inner, rules, steps=steps) if rules or steps else inner


def unchecked(type_: Type) -> tuple[Type, tuple[Rule, ...]]:
    """A type apart from its rules. Any steps are left behind."""
    return (type_.inner, type_.rules) if isinstance(type_, Checked) else (type_, ())


def steps_of(type_: Type) -> tuple[Step, ...]:
    """The steps before a type. References are not followed."""
    return type_.steps if isinstance(type_, Checked) else ()


def object_of(type_: Type) -> Object | None:
    """The object that a type is, under any rules; None for any other type. References are not followed."""
    node = type_.inner if isinstance(type_, Checked) else type_
    return node if isinstance(node, Object) else None


def without_null(type_: Type) -> Type | None:
    """The rest of a union that has a `Null` member; None for any other type."""
    if isinstance(type_, Union) and isinstance(type_.members[-1], Null):
        rest = type_.members[:-1]
        return rest[0] if len(rest) == 1 else Union(rest)
    return None
