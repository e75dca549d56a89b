"""How one value is read: its sort as it travels, and what Python then holds."""

import enum
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any

from pydantic import BaseModel

from contractc import ir
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.conversions import NUMBERS, SCALARS, as_items, choose, lift, loop, whole
from contractc.frontends.pydantic.validators.effects import WHOLE
from contractc.frontends.pydantic.validators.logic import is_null
from contractc.frontends.pydantic.validators.values import (
    Data,
    Known,
    Reader,
    Truthy,
    Unreadable,
    Untranslatable,
    Value,
)
from contractc.reference import NoAnswer, evaluate
from contractc.rules import SortError
from contractc.rules.sorts import ANY, join_all, sort_of_value

CHANGED = "earlier code may have changed it"
_ROW = ir.Sort("any")


@dataclass(frozen=True, slots=True)
class Reading:
    sort: ir.Sort
    read: Reader
    changed: bool = False
    """Whether the value may differ from what was sent, beyond becoming its Python type."""

    def sample(self) -> Value:
        return self.read(ir.Var("value", self.sort))


def plainly(sort: ir.Sort, cls: type | None) -> Reading:
    return Reading(sort, lambda expr: Data(expr, cls))


def unreadable(why: str = CHANGED, sort: ir.Sort = ANY) -> Reading:
    return Reading(sort, lambda expr: Unreadable(why), changed=True)


def or_null(inner: Reading) -> Reading:
    def read(expr: ir.Expr) -> Value:
        value = inner.read(expr)
        if isinstance(value, Unreadable) or (isinstance(value, Data) and value.expr == expr):
            return value
        return choose(is_null(expr), Known(None), value)

    return Reading(replace(inner.sort, nullable=True), read, inner.changed)


def choice_of(node: Node) -> Reading:
    options = node["expected"] if node["type"] == "literal" else node["members"]
    values = [option.value if isinstance(option, enum.Enum) else option for option in options]
    if not all(type(value) in (str, int, bool, type(None)) for value in values):
        return plainly(ANY, None)
    classes = {type(option) for option in options if option is not None}
    cls, sort = classes.pop() if len(classes) == 1 else None, join_all(map(sort_of_value, values))
    if cls and issubclass(cls, enum.Enum):
        if cls._missing_.__module__ != "enum" or (None in values and node["type"] == "enum"):
            return unreadable("its enum may take other values", sort)
        if issubclass(cls, enum.Flag) or sort.kind not in ("string", "integer"):
            cls = None
    return plainly(sort, cls)


def shared_fields(members: list[Reading]) -> Reading:
    """A union of models. Asking a member for a field that it lacks throws, so only those that have it count."""
    samples = [member.sample() for member in members]
    models = [one for one in samples if isinstance(one, Data) and one.fields is not None and _is_closed(one.cls)]
    if len(models) < len(members) or any(member.changed for member in members):
        return plainly(ANY, None)

    def read(name: str, expr: ir.Expr) -> Value:
        first, *others = [model.fields[name](expr) for model in models if model.fields and name in model.fields]
        is_member = any(hasattr(model.cls, name) for model in models)
        is_same = not is_member and all(other == first for other in others)
        return first if is_same else Unreadable("the members of its union differ in it")

    fields = {name: partial(read, name) for model in models for name in model.fields or ()}
    return Reading(ir.Sort("object"), lambda expr: Data(expr, Truthy, fields=fields))


def shared_item(members: list[Reading]) -> Reader | None:
    """For a union of sequences, if all their items are scalars of one class."""
    items: list[Value] = []
    for sequence in (lift(member.sample()) for member in members):
        if sequence.item is None and sequence.fields is None:
            return None
        items += [loop(sequence).item] if sequence.item else [item for _, item in as_items(sequence).entries]
    kinds = {(item.cls, item.expr.sort) if isinstance(item, Data) else (None, ANY) for item in items}
    cls = kinds.pop()[0] if len(kinds) == 1 else None
    return (lambda expr: Data(expr, cls)) if cls in (*NUMBERS, str, bool) else None


def row(cls: type, items: Mapping[str, Reading]) -> Reading:
    """A NamedTuple, which may be sent as an array or as an object."""

    def read(at: int, name: str, expr: ir.Expr) -> Value:
        if items[name].sort.kind in ("any", "list", "map", "object"):
            return Unreadable("rules read only the scalars in a NamedTuple")
        return items[name].read(ir.Get(expr, name, items[name].sort, ((at,), (name,))))

    fields = {name: partial(read, at, name) for at, name in enumerate(items)}
    return Reading(_ROW, partial(Data, cls=cls, fields=fields, is_row=True), any(i.changed for i in items.values()))


def any_row(members: list[Reading]) -> Reading:
    """A union of NamedTuples of scalars, each of which is the start of the longest, as 2D and 3D points are."""
    samples = [lift(member.sample()) for member in members]
    rows = [[read(ir.Var("value", _ROW)) for read in (sample.fields or {}).values()] for sample in samples]
    longest, fewest = max(rows, key=len), min(map(len, rows))
    items = [(item, item.expr) for item in longest if isinstance(item, Data) and isinstance(item.expr, ir.Get)]
    is_plain = len(items) == len(longest) and all(item.cls in SCALARS and not get.sort.nullable for item, get in items)
    are_single = all(member.sort == _ROW for member in members) and all(one.cls is not Truthy for one in samples)
    if not (is_plain and are_single) or any(each != longest[: len(each)] for each in rows):
        return plainly(ANY, None)

    def read(item: Data, get: ir.Get, is_shared: bool, expr: ir.Expr) -> Value:
        sort = replace(get.sort, nullable=not is_shared)
        return replace(item, expr=replace(get, target=expr, sort=sort, required=is_shared))

    fields = {get.key: partial(read, item, get, at < fewest) for at, (item, get) in enumerate(items)}
    return Reading(_ROW, partial(Data, cls=Truthy, fields=fields, is_row=True))


def _is_closed(cls: Any) -> bool:
    """Whether it is a model that is always true, and has no attributes beyond its class's and its fields."""
    if not (isinstance(cls, type) and issubclass(cls, BaseModel)) or cls.__pydantic_root_model__:
        return False
    is_plain = not hasattr(cls, "__bool__") and not hasattr(cls, "__len__") and not cls.__private_attributes__
    has_own_lookup = inspect.getattr_static(cls, "__getattr__") is not vars(BaseModel)["__getattr__"]
    return is_plain and not has_own_lookup and cls.model_config.get("extra") != "allow"


def without_fields(value: Value, names: frozenset[str]) -> Value:
    """A value after code has altered some of its fields."""
    if not names:
        return value
    if WHOLE in names or not isinstance(value, Data) or value.fields is None:
        return Unreadable(CHANGED)
    return replace(value, fields={**value.fields, **dict.fromkeys(names & value.fields.keys(), unreadable().read)})


def fits(default: Any, value: Value) -> bool:
    """Whether an unvalidated default behaves as a validated value with its JSON would."""
    if default is None or not isinstance(value, Data) or value.cls is None:
        return default is None or isinstance(value, Data)
    if value.cls in (float, Real, Decimal) and type(default) in (int, float):
        return type(default) is int or value.cls is not Decimal
    if value.cls is Truthy:
        return bool(default) and (hasattr(default, "_fields") or not value.is_row)
    if type(default) is not value.cls:
        # As `use_enum_values` leaves it. A member of a `str` enum equals its value.
        return isinstance(default, enum.Enum) and value.cls in (str, int) and isinstance(default, value.cls)
    if value.item is None:
        return value.cls is not dict or value.fields is None
    item = value.item(ir.Var("item", value.expr.sort.item or ANY))
    items: Any = default.values() if isinstance(default, dict) else default
    return all(fits(each, item) for each in items)


def keeps(reading: Reading, default: ir.Json) -> bool:
    """Whether reading a default would leave it as it is, which is how Pydantic leaves it."""
    try:
        value = whole(lift(reading.read(ir.Const(default, reading.sort))))
        return bool(evaluate(value.expr, {}) == default.value) and (value.cls is not dict or not default.value)
    except (Untranslatable, SortError, NoAnswer):
        return False
