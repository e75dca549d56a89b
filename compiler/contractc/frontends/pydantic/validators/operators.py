"""Python's operators on translated values."""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any

from pydantic import SecretStr

from contractc import ir
from contractc.frontends.pydantic.validators.characters import at_least
from contractc.frontends.pydantic.validators.conversions import (
    COLLECTIONS,
    NUMBERS,
    SCALARS,
    SETS,
    as_items,
    choose,
    collected,
    has_fixed_length,
    is_comparable,
    is_enum,
    is_plain,
    lift,
    loop,
    members,
    select,
    truth,
    unwrapped,
    whole,
)
from contractc.frontends.pydantic.validators.logic import FALSE, NULL, either, is_null, item_at
from contractc.frontends.pydantic.validators.values import (
    CodePoint,
    Data,
    Items,
    Keyed,
    Known,
    Parts,
    Record,
    Shifted,
    Tally,
    Untranslatable,
    Value,
    refuse,
)
from contractc.rules import call, conjoin, const, disjoin, negate

_ORDERINGS: Mapping[type, ir.Op] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_MIRRORED: Mapping[ir.Op, ir.Op] = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_ARITHMETIC: Mapping[type, ir.Op] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.FloorDiv: "floordiv", ast.Mod: "mod",
}  # fmt: skip
_LARGEST_TABLE = 64
_IN_PYTHON: Mapping[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift,
    ast.BitOr: operator.or_, ast.BitAnd: operator.and_, ast.BitXor: operator.xor,
}  # fmt: skip


def computed(function: Callable[..., Any], *args: Any, **keywords: Any) -> Known:
    """Run a pure function on constants now."""
    if not all(map(is_plain, (*args, *keywords.values()))):
        raise Untranslatable
    try:
        return Known(function(*args, **keywords))
    except Exception:
        raise Untranslatable("it fails") from None


def compare(op: ast.cmpop, a: Value, b: Value) -> ir.Expr:
    if isinstance(a, CodePoint) or isinstance(b, CodePoint):
        a, b = _as_character(a), _as_character(b)
    if isinstance(a, Tally) and isinstance(op, ast.In | ast.NotIn) and has_fixed_length(b):
        found = disjoin(*(compare(ast.Eq(), a, option) for option in members(b)))
        return found if isinstance(op, ast.In) else negate(found)
    if type(op) in _ORDERINGS:
        return order(_ORDERINGS[type(op)], a, b)
    if isinstance(op, ast.In | ast.NotIn):
        test = contains(b, a)
    else:
        test = equal(a, b) if isinstance(op, ast.Eq | ast.NotEq) else identical(a, b)
    return negate(test) if isinstance(op, ast.NotIn | ast.NotEq | ast.IsNot) else test


def _as_character(value: Value) -> Value:
    match value:
        case CodePoint():
            return value.character
        case Known(int(code)) if 0 <= code < 0xD800 or 0xDFFF < code <= 0x10FFFF:
            return Known(chr(code))
        case Known() if type(value.value) in COLLECTIONS:
            return collected([(test, _as_character(item)) for test, item in as_items(value).entries], list)
    raise Untranslatable


def is_none(value: Value) -> ir.Expr:
    if isinstance(value, Known):
        return const(value.value is None)
    if isinstance(value, Items | Record | Keyed | Tally | Parts):
        return FALSE
    return is_null(lift(value).expr)


def identical(a: Value, b: Value) -> ir.Expr:
    if isinstance(a, Known) and not isinstance(b, Known):
        a, b = b, a
    if isinstance(b, Known) and b.value is None:
        return is_none(a)
    if isinstance(b, Known) and isinstance(b.value, bool | Enum | type):
        if isinstance(a, Known):
            return const(a.value is b.value)
        if isinstance(a, Data) and is_enum(a.cls):
            return select(a, lambda member: member is b.value)
    x, y = lift(a), lift(b)
    if x.cls is y.cls and (x.cls is bool or is_enum(x.cls)):
        return equal(a, b)
    raise Untranslatable


def equal(a: Value, b: Value) -> ir.Expr:
    if isinstance(a, Known) and isinstance(b, Known):
        return const(computed(operator.eq, a.value, b.value).value)
    if isinstance(a, Known):
        a, b = b, a
    if isinstance(b, Known) and b.value is None:
        return is_none(a)
    if isinstance(a, Tally) and isinstance(b, Known):
        return conjoin(order("ge", a, b), order("le", a, b))
    if isinstance(a, Data) and is_enum(a.cls) and isinstance(b, Known) and is_plain(b.value):
        return select(a, lambda member: member == b.value)
    if aligned := _aligned(a, b):
        (left, right), nulls = aligned, (is_none(a), is_none(b))
        same = conjoin(*map(negate, nulls), *map(equal, left, right)) if len(left) == len(right) else FALSE
        return disjoin(conjoin(*nulls) if FALSE not in nulls else FALSE, same)
    if isinstance(a, Data) and a.cls is dict and isinstance(b, Known) and b.value == {}:
        return conjoin(negate(is_none(a)), negate(truth(a)))
    if _is_set(a) and _is_set(b):
        return conjoin(subset(a, b), subset(b, a))
    x, y = _pair(a, b)
    if x.cls is y.cls is SecretStr or _alike(x, y):
        return call("eq", whole(x).expr, whole(y).expr)
    raise Untranslatable


def _aligned(a: Value, b: Value) -> tuple[list[Value], list[Value]] | None:
    """The items of two sequences that can be compared one by one."""
    if has_fixed_length(a) and has_fixed_length(b) and as_items(a).cls is as_items(b).cls not in SETS:
        return members(a), members(b)
    if isinstance(a, Data) and isinstance(b, Data) and a.is_row and b.is_row:
        left, right = ([read(row.expr) for read in (row.fields or {}).values()] for row in (a, b))
        if a.cls is b.cls and len(left) == len(right):
            return left, right
    return None


def _pair(a: Value, b: Value) -> tuple[Data, Data]:
    if not (isinstance(a, Data) and isinstance(b, Data) and a.cls is b.cls):
        a, b = unwrapped(a), unwrapped(b)
    return lift(a, b), lift(b, a)


def _alike(a: Data, b: Data) -> bool:
    """Whether `eq` compares them as Python does."""
    if a.cls in NUMBERS and b.cls in NUMBERS:
        return True
    if a.cls is not b.cls or not a.ordered or not b.ordered:
        return False
    if a.cls in (list, tuple):
        empty = const([]) in (a.expr, b.expr)
        return empty or _alike(lift(loop(a).item), lift(loop(b).item))
    return is_comparable(a)


def order(op: ir.Op, a: Value, b: Value) -> ir.Expr:
    if isinstance(a, Known) and isinstance(b, Known):
        return const(computed(getattr(operator, op), a.value, b.value).value)
    if isinstance(a, Known) and isinstance(b, Tally):
        return order(_MIRRORED[op], b, a)
    if isinstance(a, Tally) and isinstance(b, Known) and type(b.value) is int:
        reached = at_least(a, b.value + (op in ("gt", "le")))
        return reached if op in ("gt", "ge") else negate(reached)
    if isinstance(a, Shifted) and not isinstance(b, Shifted):
        return order(_MIRRORED[op], b, a)
    if isinstance(b, Shifted):
        return order(op, binary(ast.Sub(), a, b.moment), b.by)
    if _is_set(a) and _is_set(b):
        part, container = (a, b) if op in ("lt", "le") else (b, a)
        return conjoin(subset(part, container), *[negate(subset(container, part))] * (op in ("lt", "gt")))
    if all(has_fixed_length(side) and as_items(side).cls is tuple for side in (a, b)):
        return _in_sequence(op, members(a), members(b))
    x, y = _pair(unwrapped(a), unwrapped(b))
    if not _alike(x, y) or is_enum(x.cls):
        raise Untranslatable
    return call(op, x.expr, y.expr)


def _in_sequence(op: ir.Op, a: list[Value], b: list[Value]) -> ir.Expr:
    """Tuples are ordered by the first items that differ."""
    if not (a and b):
        return order(op, Known(len(a)), Known(len(b)))
    if len(a) == len(b) == 1:
        return order(op, a[0], b[0])
    return either(equal(a[0], b[0]), _in_sequence(op, a[1:], b[1:]), order(op, a[0], b[0]))


def _is_set(value: Value) -> bool:
    return (type(value.value) if isinstance(value, Known) else getattr(value, "cls", None)) in SETS


def subset(part: Value, container: Value) -> ir.Expr:
    if has_fixed_length(part):
        return conjoin(*(disjoin(negate(test), contains(container, item)) for test, item in as_items(part).entries))
    each_item = loop(part)
    return each_item.test("all", contains(container, each_item.item))


def contains(container: Value, item: Value) -> ir.Expr:
    if isinstance(container, Keyed):
        return contains(container.keys, item)
    if isinstance(container, Record) and container.is_dict and isinstance(item, Known):
        return const(item.value in container.members)
    if isinstance(container, Known) and isinstance(item, Known):
        return const(computed(operator.contains, container.value, item.value).value)
    if isinstance(container, Known) and is_plain(container.value):
        if isinstance(item, Data) and is_enum(item.cls) and not isinstance(container.value, str):
            return select(item, lambda member: member in container.value)
        if not isinstance(container.value, str):
            return _among(container.value, item)
    if has_fixed_length(container) and not isinstance(container, Known):
        return disjoin(*(conjoin(test, equal(item, entry)) for test, entry in as_items(container).entries))
    data = lift(unwrapped(container))
    if data.cls is str or (data.cls is dict and data.item):
        part = lift(unwrapped(item))
        if part.cls is not str:
            raise Untranslatable
        found = call("contains", data.expr, part.expr)
        return found if data.cls is str else conjoin(negate(is_null(part.expr)), found)
    if data.cls not in (*COLLECTIONS, range):
        raise Untranslatable
    each_item = loop(data)
    test = equal(each_item.item, item)
    match test:
        case ir.Call("eq", (left, right)) if left == each_item.var and each_item.over == data.expr:
            return call("contains", data.expr, right) if data.expr.sort.kind == "list" else each_item.test("any", test)
    return each_item.test("any", test)


def _among(options: Any, item: Value) -> ir.Expr:
    data = lift(item)
    if isinstance(options, range) and options.step == 1 and data.cls is int:
        bounds = order("ge", data, Known(options.start)), order("lt", data, Known(options.stop))
        return conjoin(negate(is_null(data.expr)), *bounds)
    tests = [equal(item, option) for option in members(Known(options))]
    others = [t.args[1] for t in tests if isinstance(t, ir.Call) and t.op == "eq" and t.args[0] == data.expr]
    constants = [other for other in others if isinstance(other, ir.Const)]
    if len(constants) < max(2, len(tests)):
        return disjoin(*tests)
    sort = call("list", *constants).sort
    return call("contains", const([constant.value.value for constant in constants], sort), data.expr)


def binary(op: ast.operator, a: Value, b: Value) -> Value:
    if isinstance(a, Known) and isinstance(b, Known):
        if isinstance(a.value, type) and isinstance(b.value, type | tuple) and isinstance(op, ast.BitOr):
            return Known((a.value, b.value))  # For isinstance.
        if type(op) in _IN_PYTHON:
            return computed(_IN_PYTHON[type(op)], a.value, b.value)
    if _is_set(a) and _is_set(b) and isinstance(op, ast.BitAnd | ast.Sub):
        return filtered(a, b, inside=isinstance(op, ast.BitAnd))
    if isinstance(a, Data) and a.cls in (date, datetime) and isinstance(b, Known) and type(b.value) is timedelta:
        by = b.value if a.cls is datetime else timedelta(b.value.days)
        if isinstance(op, ast.Add | ast.Sub):
            return Shifted(a, Known(by if isinstance(op, ast.Add) else -by))
    if isinstance(op, ast.Add) and (getattr(a, "cls", None), getattr(b, "cls", None)) == (datetime, timedelta):
        return Shifted(lift(a), b)
    x, y = _pair(unwrapped(a), unwrapped(b))
    if x.cls is y.cls is bool and isinstance(op, ast.BitXor):
        return Data(call("ne", x.expr, y.expr), bool)
    x, y = counted(x), counted(y)
    if type(op) not in _ARITHMETIC or not _alike(x, y) or x.cls not in (*NUMBERS, str, date, datetime):
        raise Untranslatable
    expr = call(_ARITHMETIC[type(op)], x.expr, y.expr)
    classes = {"integer": int, "number": Real, "decimal": Decimal, "string": str, "duration": timedelta}
    return Data(expr, classes[expr.sort.kind], rough=x.rough or y.rough)


def counted(value: Data) -> Data:
    """A boolean as the number that it also is."""
    return lift(choose(value.expr, Known(1), Known(0))) if value.cls is bool else value


def filtered(items: Value, others: Value, *, inside: bool) -> Value:
    """The set of the items that are, or are not, among some others."""
    if inside and has_fixed_length(items):
        items, others = others, items

    def wanted(item: Value) -> ir.Expr:
        return contains(others, item) if inside else negate(contains(others, item))

    if has_fixed_length(items):
        return Items(tuple((conjoin(test, wanted(item)), item) for test, item in as_items(items).entries), set)
    each_item = loop(items)
    return each_item.only(wanted(each_item.item)).collect(each_item.item, set)


def subscript(container: Value, key: Value) -> Value:
    if isinstance(container, Keyed) and container.value_at:
        return container.value_at(key)
    if isinstance(key, Known):
        if isinstance(container, Known):
            return computed(operator.getitem, container.value, key.value)
        if isinstance(container, Record) and container.is_dict and key.value in container.members:
            return container.members[key.value]()
        if isinstance(container, Data) and container.cls is dict and key.value in (container.fields or ()):
            return (container.fields or {})[key.value](container.expr)
        if has_fixed_length(container) and as_items(container).cls not in SETS:
            items = members(container)
            return items[int(computed(operator.getitem, range(len(items)), key.value).value)]
    if table := _table(container, key):
        *others, (_, last) = table.items()  # For a key that is not there, Python gives no verdict.
        return tabled(dict(others), key, Known(last))
    data, index = lift(container), lift(unwrapped(key))
    if index.cls is not (str if data.cls is dict else int) or not data.ordered:
        raise Untranslatable
    if data.cls is str:
        return Data(call("index", data.expr, index.expr), str)
    if data.item is None:
        raise Untranslatable
    return data.item(item_at(data.expr, index.expr))


def looked_up(container: Value, key: Value, default: Value) -> Value:
    """`dict.get`."""
    if table := _table(container, key):
        return tabled(table, key, default)
    if isinstance(container, Data) and container.fields is not None:
        if not (isinstance(default, Known) and default.value is None):
            raise Untranslatable
        return subscript(container, key)
    present = contains(container, key)
    return default if present == FALSE else choose(present, subscript(container, key), default)


def _table(container: Value, key: Value) -> Mapping[Any, Any] | None:
    """A constant dict, unless a rule can hold it as a map from strings to scalars of one class."""
    if not (isinstance(container, Known) and type(container.value) is dict and isinstance(key, Data)):
        return None
    classes = {type(entry) for entry in container.value.values()} - {type(None)}
    is_uniform = classes <= {int, float} or (len(classes) == 1 and classes <= set(SCALARS))
    is_large = len(container.value) > _LARGEST_TABLE
    return None if key.cls is str and (is_uniform or is_large) else container.value


def tabled(table: Mapping[Any, Any], key: Value, default: Value) -> Value:
    """Look a key up by trying each entry in turn."""
    if len(table) > _LARGEST_TABLE:
        raise Untranslatable("it has too many items")
    for option, entry in reversed(list(table.items())):
        default = choose(equal(key, Known(option)), Known(entry), default)
    return default


def signed(op: ir.Op, value: Value) -> Value:
    data = lift(value)
    if data.cls not in NUMBERS or data.expr == NULL:
        raise refuse(value)
    return replace(data, expr=call(op, data.expr))
