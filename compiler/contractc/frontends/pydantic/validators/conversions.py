"""Turning values into expressions: constants, collections, truth and choices."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from itertools import takewhile
from numbers import Real
from typing import Any, Literal
from uuid import UUID

from pydantic import SecretStr

from contractc import ir
from contractc.frontends.pydantic.validators.characters import any_character, at_least, occurrences, parts
from contractc.frontends.pydantic.validators.logic import FALSE, NULL, TRUE, are_positions, either, fresh, is_null
from contractc.frontends.pydantic.validators.values import (
    Data,
    Items,
    Keyed,
    Known,
    Reader,
    Tally,
    Truthy,
    Unreadable,
    Untranslatable,
    Value,
    refuse,
)
from contractc.rules import SortError, call, conjoin, const, disjoin, each, negate, substitute
from contractc.rules.formats import READERS, write_duration

NUMBERS = (int, float, Real, Decimal)
"""`Real` stands for an int or a float."""
SCALARS = (*NUMBERS, bool, str, date, datetime, time, timedelta, UUID)
SETS = (set, frozenset)
COLLECTIONS = (list, tuple, *SETS)


def is_plain(value: object) -> bool:
    """Whether it is data that can be computed with now, without running any of the author's code."""
    if type(value) in COLLECTIONS:
        return all(map(is_plain, value))  # type: ignore[call-overload]
    if type(value) is dict:
        return is_plain(list(value.items()))
    return value is None or type(value) in (*SCALARS, range, timezone) or isinstance(value, Enum | re.Pattern)


def in_order(collection: Any) -> list[Any]:
    """The items of a constant, in the same order whatever the hash seed."""
    if not isinstance(collection, SETS):
        return list(collection)
    return sorted(collection, key=lambda item: (0, item) if type(item) in (int, float) else (1, repr(item)))


def boolean(test: ir.Expr) -> Value:
    return Known(test == TRUE) if test in (TRUE, FALSE) else Data(test, bool)


def present_if(test: ir.Expr) -> Data:
    """An object such as a regex match, which is None unless a test holds."""
    return Data(either(test, TRUE, NULL), Truthy)


def like(sample: Data) -> Reader:
    return lambda expr: replace(sample, expr=expr)


def lift(value: Value, beside: Value | None = None) -> Data:
    """A value as an expression. A constant number is made to suit the value that it will meet."""
    if isinstance(value, Data):
        return value
    if isinstance(value, Known):
        return _constant(value.value, isinstance(beside, Data) and beside.cls is Decimal)
    if isinstance(value, Tally) and value.number:
        return Data(value.number, int)
    if not isinstance(value, Items):
        raise refuse(value)
    values = members(value)
    sample = next((item for item in values if isinstance(item, Data)), beside)
    items = [whole(lift(item, sample)) for item in values]
    classes = {item.cls for item in items if item.expr != NULL}
    if not all(cls in SCALARS or is_enum(cls) for cls in classes):
        raise Untranslatable
    cls = classes.pop() if len(classes) == 1 else Real if classes <= {int, float, Real} else None
    expr: ir.Expr = call("list", *(item.expr for item in items))
    if all(isinstance(item.expr, ir.Const) for item in items):
        expr = const([item.expr.value.value for item in items if isinstance(item.expr, ir.Const)], expr.sort)
    return Data(expr, value.cls, like(Data(expr, cls)), ordered=value.cls not in SETS)


def _constant(value: Any, as_decimal: bool) -> Data:
    cls = type(value)
    if value is None:
        return Data(NULL, None)
    if isinstance(value, Enum) and type(value.value) in (str, int):
        return Data(const(value.value), cls)
    if cls in COLLECTIONS:
        return lift(as_items(Known(value)), Data(NULL, Decimal) if as_decimal else None)
    if cls is dict and all(type(key) is str for key in value):
        values = lift(Known(list(value.values())))
        assert isinstance(values.expr, ir.Const)
        entries = dict(zip(value, values.expr.value.value, strict=True))
        return Data(const(entries, ir.Sort("map", values.expr.sort.item)), dict, values.item)
    if cls is Decimal or (as_decimal and cls in (int, float)):
        text, kind, cls = str(Decimal(value)), "decimal", Decimal
    elif cls in (bool, int, float, str):
        if cls is int and abs(value) > 2**53:
            raise Untranslatable("JavaScript cannot hold the number exactly")
        return Data(const(value), cls)
    elif cls in (date, datetime, time):
        text, kind = value.isoformat(), cls.__name__
    elif cls is timedelta:
        text, kind = write_duration(value), "duration"
    elif cls is UUID:
        return Data(const(str(value)), cls)
    else:
        raise Untranslatable
    try:
        READERS[kind](text)
    except ValueError:
        raise Untranslatable from None
    return Data(const(text, ir.Sort(kind)), cls)  # type: ignore[arg-type]


def is_enum(cls: type | None) -> bool:
    return cls is not None and issubclass(cls, Enum)


def unwrapped(value: Value) -> Value:
    """A member of a `str` or `int` enum as the plain value that it also is."""
    if isinstance(value, Known) and isinstance(value.value, Enum) and isinstance(value.value, str | int):
        return Known(value.value.value)
    if isinstance(value, Data) and value.cls and is_enum(value.cls) and issubclass(value.cls, str | int):
        return Data(value.expr, str if issubclass(value.cls, str) else int)
    return value


def select(member: Data, test: Callable[[Any], object]) -> ir.Expr:
    """Test an enum's value by trying every member, which leaves Python to say what equals what."""
    options = [*member.cls, *[None] * member.expr.sort.nullable]  # type: ignore[misc]
    chosen = [None if option is None else option.value for option in options if test(option)]
    if len(chosen) in (0, len(options)):
        return const(bool(chosen))
    if len(chosen) == 1:
        return call("eq", member.expr, const(chosen[0]))
    if len(chosen) == len(options) - 1 and not (member.expr.sort.nullable and None in chosen):
        return negate(select(member, lambda option: not test(option)))
    return call("contains", const(chosen), member.expr)


def has_fixed_length(value: Value) -> bool:
    """Whether its items can be gone through now, one by one."""
    if isinstance(value, Known):
        return type(value.value) in (*COLLECTIONS, dict, str, range) or _is_enum_class(value)
    if isinstance(value, Items):
        return value.cls not in SETS or all(isinstance(item, Known) for _, item in value.entries)
    if not isinstance(value, Data) or value.fields is None:
        return False
    return value.cls is tuple or (value.is_row and value.cls is not Truthy)


def as_items(value: Value) -> Items:
    if isinstance(value, Items):
        return value
    if isinstance(value, Data) and has_fixed_length(value):
        return Items(tuple((TRUE, read(value.expr)) for read in (value.fields or {}).values()), tuple)
    if isinstance(value, Known) and has_fixed_length(value):
        if len(value.value) > 1000:
            raise Untranslatable("the constant is too large")
        cls = type(value.value)
        return Items(tuple((TRUE, Known(item)) for item in in_order(value.value)), cls)
    raise refuse(value)


def _is_enum_class(value: Known) -> bool:
    return isinstance(value.value, type) and is_enum(value.value)


def members(value: Value) -> list[Value]:
    """The items of a collection whose length is fixed."""
    entries = as_items(value).entries
    if any(test != TRUE for test, _ in entries):
        raise Untranslatable
    return [item for _, item in entries]


def collected(entries: list[tuple[ir.Expr, Value]], cls: type) -> Value:
    kept = tuple(entry for entry in entries if entry[0] != FALSE)
    constants = [item.value for test, item in kept if test == TRUE and isinstance(item, Known)]
    return Known(cls(constants)) if len(constants) == len(kept) else Items(kept, cls)


@dataclass(frozen=True)
class Loop:
    """A pass over a list, or over the characters of a string, in which `item` stands for each in turn."""

    var: ir.Var
    over: ir.Expr
    item: Value
    where: ir.Expr = TRUE
    ordered: bool = True
    repeats: bool = False
    """Whether it may meet an item more often than Python does."""

    def test(self, op: Literal["all", "any"], body: ir.Expr) -> ir.Expr:
        if op == "all":
            return negate(self.test("any", negate(body)))
        if body == FALSE:
            return FALSE
        if self.over.sort.kind == "string":
            return any_character(self.over, self.var, conjoin(self.where, body))
        if body == TRUE and self.where != TRUE:
            return each("any", self.var.name, self.over, self.where)
        return each("any", self.var.name, self.over, body, None if self.where == TRUE else self.where)

    def collect(self, value: Value, cls: type = list) -> Data:
        if self.repeats and cls not in SETS:
            raise Untranslatable("a set's items cannot be told apart")
        item = lift(value)
        expr = self.over
        if item.expr != self.var or self.where != TRUE:
            expr = each("map", self.var.name, self.over, item.expr, None if self.where == TRUE else self.where)
        elif expr.sort.kind == "string" and cls not in SETS:
            raise Untranslatable
        return Data(expr, cls, like(item), ordered=self.ordered and cls not in SETS)

    def gather(self, value: Value, cls: type) -> Value:
        """As `collect`, but also for the characters of a string."""
        if self.over.sort.kind != "string" or cls in SETS or not self.ordered:
            return self.collect(value, cls)
        tests = [self.where]
        if isinstance(value, Data) and value.cls is bool:
            tests.append(value.expr)
        is_summable = len(tests) > 1 or (isinstance(value, Known) and type(value.value) is int and value.value == 1)
        total = occurrences(self.over, self.var, conjoin(*tests)) if is_summable else None
        return replace(parts(occurrences(self.over, self.var, self.where), total), are_characters=value == self.item)

    def copy(self) -> "Loop":
        """The same pass with a variable of its own, to nest inside this one."""
        var = fresh("other", self.over)
        item = lift(self.item)
        item = replace(item, expr=substitute(item.expr, {self.var.name: var}))
        return replace(self, var=var, item=item, where=substitute(self.where, {self.var.name: var}))

    def only(self, test: ir.Expr) -> "Loop":
        return replace(self, where=conjoin(self.where, test))


def loop(value: Value, name: str = "") -> Loop:
    """Without a name, the variable keeps that of the comprehension that made the list."""
    data = lift(value.keys if isinstance(value, Keyed) else value)
    if data.expr.sort.kind == "string" and data.cls in (str, *SETS):
        var = fresh(name or "character", data.expr)
        return Loop(var, data.expr, Data(var, str), ordered=data.ordered)
    if data.item is None:
        raise Untranslatable
    if data.cls is dict:
        return loop(Data(call("keys", data.expr), list, like(Data(NULL, data.key)), ordered=False), name)
    over, repeats = data.expr, data.cls in SETS
    if isinstance(over, ir.Each):
        var = fresh(name or over.var.partition("#")[0], over.over)
        body, where = (substitute(part, {over.var: var}) for part in (over.body, over.where or TRUE))
        return Loop(var, over.over, data.item(body), where, data.ordered, repeats)
    usual = "i" if are_positions(over) else "key" if getattr(over, "op", "") == "keys" else "item"
    var = fresh(name or usual, over)
    return Loop(var, over, data.item(var), TRUE, data.ordered, repeats)


def whole(data: Data) -> Data:
    """A collection with whatever the model does to its items spelled out, so that it can be used as one."""
    if data.cls not in COLLECTIONS or data.item is None:
        return data
    each_item = loop(data)
    items = each_item.collect(whole(lift(each_item.item)), data.cls)
    return items if items.expr == data.expr else replace(items, expr=either(is_null(data.expr), NULL, items.expr))


def item_class(data: Data) -> type | None:
    return lift(loop(data).item).cls


def is_comparable(data: Data) -> bool:
    """Whether the rule language's `eq` tells its values apart just as Python does."""
    if data.cls in (list, tuple) and data.item and data.ordered:
        item = lift(loop(data).item)
        # `lift` has checked the items of a display, which may differ from each other.
        display = isinstance(data.expr, ir.Call) and data.expr.op == "list"
        return display or is_comparable(item)
    return data.cls in SCALARS or is_enum(data.cls)


def listed(value: Value) -> Data:
    """The list of what a `for` would meet."""
    data = lift(value.keys if isinstance(value, Keyed) else value)
    if data.cls not in SETS:
        each_item = loop(data)
        return each_item.collect(each_item.item)
    if not is_comparable(lift(loop(data).item)):
        raise Untranslatable("a set's items cannot be told apart")
    data = whole(data)
    return replace(data, expr=call("distinct", data.expr), cls=list)


def truth(value: Value) -> ir.Expr:
    if isinstance(value, Known) and is_plain(value.value):
        return const(bool(value.value))
    if isinstance(value, Items):
        return disjoin(*(test for test, _ in value.entries))
    if isinstance(value, Tally):
        return at_least(value, 1)
    if isinstance(value, Keyed):
        return truth(value.keys)
    if isinstance(value, Unreadable) and value.truth:
        return value.truth
    if isinstance(value, Data) and value.expr == NULL:
        return FALSE
    if not isinstance(value, Data) or value.cls is None:
        raise refuse(value)
    if is_enum(value.cls):
        return select(value, bool)
    expr, cls = value.expr, value.cls
    if cls is bool:
        return call("eq", expr, TRUE) if expr.sort.nullable else expr
    filled: ir.Expr
    cls = str if cls is SecretStr else cls
    if cls is str or cls in NUMBERS or cls is timedelta:
        filled = call("ne", expr, lift(Known("" if cls is str else timedelta() if cls is timedelta else 0)).expr)
    elif isinstance(expr, ir.Each) and expr.where:
        filled = loop(value).test("any", TRUE)
    elif has_fixed_length(value) and value.fields:
        filled = TRUE
    elif cls in COLLECTIONS or (cls is dict and value.fields is None):
        filled = call("gt", call("len", expr), const(0))
    elif hasattr(cls, "__bool__") or hasattr(cls, "__len__"):
        raise Untranslatable
    else:
        filled = TRUE
    return conjoin(negate(is_null(expr)), filled)


def choose(test: ir.Expr, then: Value, otherwise: Value) -> Value:
    """One value or the other. If no expression can be both, that matters only when it is used."""
    if test == FALSE:
        return otherwise
    if test == TRUE or then == otherwise:
        return then
    if all(_is_display(value) for value in (then, otherwise)) and as_items(then).cls is as_items(otherwise).cls:
        return _spliced(test, as_items(then), as_items(otherwise))
    match then, otherwise:
        case Data(fields=dict(ours)), Data(fields=dict(theirs)) if (then.expr, then.cls) == (
            otherwise.expr,
            otherwise.cls,
        ):
            # One model, after an assignment to it.
            return replace(then, fields={name: _either(test, read, theirs[name]) for name, read in ours.items()})
    try:
        if all(isinstance(value, Known) and type(value.value) is tuple for value in (then, otherwise)):
            raise Untranslatable  # Their items are of more use as constants.
        a, b = lift(then, otherwise), lift(otherwise, then)
        # `if value is None: return None`
        for none, kept, when in ((a, b, test), (b, a, negate(test))):
            if none.expr == NULL and when == is_null(kept.expr):
                return kept
        if not any(_is_empty(data) for data in (a, b)) and a.item != b.item:
            a, b = whole(a), whole(b)
        sample = b if a.expr == NULL or _is_empty(a) else a
        other = a if sample is b else b
        if _is_empty(other) and other.cls is sample.cls:
            other = replace(sample, expr=replace(other.expr, sort=replace(sample.expr.sort, nullable=False)))
            a, b = (other, b) if sample is b else (a, other)
        elif {a.cls, b.cls} <= {int, float, Real} and a.cls is not b.cls:
            sample = replace(sample, cls=Real)
        elif other.expr != NULL and not _same_shape(a, b):
            raise Untranslatable
        return replace(sample, expr=either(test, a.expr, b.expr), ordered=a.ordered and b.ordered)
    except (Untranslatable, SortError):
        why = next((value.why for value in (then, otherwise) if isinstance(value, Unreadable)), "its type varies")
    try:
        return Unreadable(why, either(test, truth(then), truth(otherwise)), (test, then, otherwise))
    except (Untranslatable, SortError):
        return Unreadable(why, None, (test, then, otherwise))


def _either(test: ir.Expr, then: Reader, otherwise: Reader) -> Reader:
    return then if then is otherwise else lambda expr: choose(test, then(expr), otherwise(expr))


def _is_display(value: Value) -> bool:
    return (value.cls if isinstance(value, Items) else isinstance(value, Known) and type(value.value)) in (list, set)


def _spliced(test: ir.Expr, a: Items, b: Items) -> Items:
    """Two lists as one, each with its own items after those that they share."""

    def is_shared(x: tuple[ir.Expr, Value], y: tuple[ir.Expr, Value]) -> bool:
        return x == y or (x[0] == y[0] and isinstance(x[1], Known) and getattr(y[1], "value", y) is x[1].value)

    shared = sum(1 for _ in takewhile(bool, map(is_shared, a.entries, b.entries)))
    own = [
        (conjoin(when, there), item)
        for when, side in ((test, a), (negate(test), b))
        for there, item in side.entries[shared:]
    ]
    return Items((*a.entries[:shared], *own), a.cls)


def _is_empty(data: Data) -> bool:
    return isinstance(data.expr, ir.Const) and data.expr.value.text in ("[]", "{}")


def _same_shape(a: Data, b: Data) -> bool:
    if a.cls is not b.cls or a.fields is not b.fields or a.key is not b.key:
        return False
    return a.item == b.item or (a.cls is not dict and item_class(a) is item_class(b) and item_class(a) in SCALARS)
