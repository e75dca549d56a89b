"""Parts and positions: slices, `split`, unpacking, `range`, `enumerate` and `zip`.

A rule can count only as far as a list goes, so every loop over positions is one over some list's `indices`.
"""

import ast
from collections.abc import Sequence
from dataclasses import replace

from contractc import ir
from contractc.frontends.pydantic.validators.conversions import (
    as_items,
    choose,
    collected,
    has_fixed_length,
    lift,
    like,
    members,
    unwrapped,
)
from contractc.frontends.pydantic.validators.logic import NULL, TRUE, either, is_natural, is_null
from contractc.frontends.pydantic.validators.operators import binary, computed
from contractc.frontends.pydantic.validators.values import (
    Data,
    Items,
    Known,
    Unreadable,
    Untranslatable,
    Value,
    refuse,
)
from contractc.rules import call, conjoin, const

OPEN = Known(None)
"""A bound that is left out."""

_ZERO = const(0)
_TEXTS, _INTEGERS = like(Data(NULL, str)), like(Data(NULL, int))


def grouped(*values: Value) -> Items:
    return Items(tuple((TRUE, value) for value in values), tuple)


def sliced(value: Value, start: Value, stop: Value, step: Value = OPEN) -> Value:
    value = unwrapped(value)
    if isinstance(start, Known) and isinstance(stop, Known) and isinstance(step, Known):
        bounds = start.value, stop.value, step.value
        if isinstance(value, Known):
            return computed(lambda whole, *given: whole[slice(*given)], value.value, *bounds)
        if has_fixed_length(value) and as_items(value).cls in (list, tuple):
            return collected([(TRUE, item) for item in members(value)[slice(*bounds)]], as_items(value).cls)
    if not (isinstance(step, Known) and step.value in (None, 1)):
        raise Untranslatable("a rule's slice has no step")
    is_text = isinstance(value.value, str) if isinstance(value, Known) else getattr(value, "cls", None) is str
    data = lift(value) if is_text else _sequence(value)
    return replace(data, expr=_slice(data.expr, _bound(start, _ZERO), _bound(stop, call("len", data.expr))))


def _sequence(value: Value) -> Data:
    data = lift(as_items(value) if has_fixed_length(value) else value)
    if data.cls not in (list, tuple, range) or data.item is None or not data.ordered:
        raise Untranslatable
    return data


def _integer(value: Value) -> ir.Expr:
    data = lift(unwrapped(value))
    if data.cls is not int:
        raise Untranslatable
    return data.expr


def _bound(value: Value, default: ir.Expr) -> ir.Expr:
    if isinstance(value, Known) and value.value is None:
        return default
    return either(is_null(bound := _integer(value)), default, bound)


def _slice(whole: ir.Expr, start: ir.Expr, stop: ir.Expr | None = None) -> ir.Expr:
    end = call("len", whole)
    return whole if start == _ZERO and stop in (None, end) else call("slice", whole, start, stop or end)


# Strings


def _separator(value: Value) -> str:
    """An empty one is a `ValueError` even if the parts are never looked at."""
    if not (isinstance(value, Known) and type(value.value) is str and value.value):
        raise Untranslatable("the separator is not a constant")
    return value.value


def split(text: ir.Expr, separator: Value, most: Value | None, *, from_right: bool) -> Data:
    if most is None and not from_right:
        return Data(call("split", text, const(_separator(separator))), list, _TEXTS)
    if not (isinstance(most, Known) and most.value == 1):
        raise Untranslatable
    found, head, tail = _cut(text, _separator(separator), from_right)
    alone = call("list", tail if from_right else head)
    return Data(call("if", found, call("list", head, tail), alone), list, _TEXTS)


def partitioned(text: ir.Expr, separator: Value, *, from_right: bool) -> Value:
    found, head, tail = _cut(text, _separator(separator), from_right)
    return grouped(Data(head, str), choose(found, separator, Known("")), Data(tail, str))


def _cut(text: ir.Expr, separator: str, from_right: bool) -> tuple[ir.Expr, ir.Expr, ir.Expr]:
    """Whether a separator is there, and what `partition` or `rpartition` puts before and after it."""
    if from_right and len(separator) > 1:  # It might overlap itself, and so be found elsewhere from the left.
        raise Untranslatable
    found = call("contains", text, const(separator))
    end = call("index", call("split", text, const(separator)), const(-1 if from_right else 0))
    taken = call("add", call("len", end), const(len(separator)))
    return (found, _slice(text, _ZERO, call("neg", taken)), end) if from_right else (found, end, _slice(text, taken))


# Positions


def counted_to(first: Value, second: Value | None = None, /) -> Value:
    """`range`, up to the length of a list or a little short of it."""
    start, stop = (_integer(first), _integer(second)) if second else (_ZERO, _integer(first))
    short = 0
    match stop:
        case ir.Call("sub", (size, ir.Const(amount))) if amount.value >= 0:
            stop, short = size, amount.value
    match stop:
        case ir.Call("len", (items,)) if items.sort.kind == "list" and is_natural(start):
            return Data(_slice(call("indices", items), start, const(-short) if short else None), range, _INTEGERS)
    raise Untranslatable("rules count only through the positions of a list")


def _is_fixed(value: Value) -> bool:
    return has_fixed_length(value) and as_items(value).cls in (list, tuple, str, range, dict)


def enumerated(value: Value, /, start: Value | None = None) -> Value:
    def numbered(position: Value, item: Value) -> Value:
        return grouped(binary(ast.Add(), position, start) if start else position, item)

    if has_fixed_length(value) and as_items(value).cls not in (set, frozenset):
        return collected([(TRUE, numbered(Known(n), item)) for n, item in enumerate(members(value))], list)
    data = lift(value)
    if data.cls not in (list, tuple, range) or (item := data.item) is None:
        raise refuse(value)
    if not data.ordered:
        return replace(data, cls=list, item=lambda expr: grouped(Unreadable("its order is not known"), item(expr)))
    return Data(call("indices", data.expr), list, lambda at: numbered(Data(at, int), _item_at(data, at)))


def zipped(*values: Value) -> Value:
    if all(map(_is_fixed, values)):
        return collected([(TRUE, grouped(*row)) for row in zip(*map(members, values), strict=False)], list)
    lists = list(map(_sequence, values))
    shortest = {_window(data.expr)[0]: data.expr for data in sorted(lists, key=_left_out)}
    first, *others = shortest.values()
    positions: ir.Expr = call("indices", first)
    for other in others:
        positions = _slice(positions, _ZERO, call("len", other))
    return Data(positions, list, lambda at: grouped(*(_item_at(data, at) for data in lists)))


def neighbours(value: Value, /) -> Value:
    """`itertools.pairwise`."""
    return zipped(value, sliced(value, Known(1), OPEN))


def equally_long(values: Sequence[Value]) -> ir.Expr:
    """What `zip` demands when it is strict."""
    if all(map(_is_fixed, values)):
        return const(len({len(members(value)) for value in values}) < 2)
    lists = {(_window(data.expr)[0], _left_out(data)): data.expr for data in map(_sequence, values)}
    first, *others = (call("len", expr) for expr in lists.values())
    return conjoin(*(call("eq", first, other) for other in others))


def _window(items: ir.Expr) -> tuple[ir.Expr, int, int]:
    """A list as another without so many of its first and last items."""
    match items:
        case ir.Call("slice", (whole, ir.Const(start), stop)) if start.value >= 0:
            if stop == call("len", whole):
                return whole, start.value, 0
            if isinstance(stop, ir.Const) and stop.value.value < 0:
                return whole, start.value, -stop.value.value
    return items, 0, 0


def _left_out(data: Data) -> int:
    return sum(_window(data.expr)[1:])


def _item_at(data: Data, position: ir.Expr) -> Value:
    """The position is in range, so it can be looked up without making a slice each time."""
    assert data.item
    whole, skipped, _ = _window(data.expr)
    return data.item(call("index", whole, call("add", position, const(skipped)) if skipped else position))
