"""The built-in functions that take or give iterables."""

import functools
import itertools
import sys
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from numbers import Real

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.loops import iterate, require_iterable, require_method
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, constant_of, contents, held_by, new
from contractc.pyeval.methods import function, member, method, special_method
from contractc.pyeval.mutation import update
from contractc.pyeval.primitives.comparisons import order, truth
from contractc.pyeval.primitives.containers import decode, gather, search
from contractc.pyeval.primitives.operators import binary
from contractc.pyeval.primitives.scalars import integer, scalar
from contractc.pyeval.primitives.sequences import (
    as_sequence,
    collect,
    concat,
    filter_items,
    item_at,
    length,
    may_raise_midway,
    positions,
    slice_of,
)
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    NONE,
    Constant,
    Entries,
    Error,
    Items,
    Stream,
    Symbolic,
    Value,
    Visit,
    boolean,
    has_type,
    is_none,
    is_opaque,
    narrow,
    tuple_of,
)
from contractc.pyeval.widening import fold
from contractc.rules import conjoin, const, disjoin, negate
from contractc.rules.logic import TRUE, ZERO, fresh, loop, make
from contractc.rules.sorts import item_sort

SUM_IS_COMPENSATED = sys.version_info >= (3, 12)
"""The sources are compiled by the Python that runs them."""
_SUMMED = (int, float, Real, Decimal)
_NO, _BACKWARDS = Constant(False), (NONE, NONE, Constant(-1))


def once(m: Machine, each: Callable[[Visit], object], *over: Value) -> Stream:
    require_iterable(m, *over)
    return Stream(each, next(m.ids))


@function(len)
def _len(m: Machine, value: Value) -> Value:
    def one(held: Value) -> Value:
        if own := special_method(m, held, "__len__"):
            return m.call(own)
        if isinstance(held, Constant) and hasattr(type(held.value), "__len__"):
            return Constant(len(held.value))
        if is_opaque(held):
            return m.unknown(m.reason_of(held), types.INT)
        is_text = has_type(held, types.Scalar) and getattr(held.type, "base", None) in (str, bytes)
        if isinstance(held, Symbolic) and (is_text or isinstance(held.type, types.Mapping)):
            return Symbolic(make("len", held.expr), types.INT)
        if isinstance(held, Entries | Stream):
            return contents(m, gather(m, held, list), one)
        if not hasattr(class_of(held), "__len__"):
            raise Crash
        size = length(m, held)
        return Constant(size.value.value) if isinstance(size, ir.Const) else Symbolic(size, types.INT)

    return contents(m, value, one)


function(bool)(lambda m, value: boolean(truth(m, value)))
function(any)(lambda m, items: boolean(search(m, items, lambda item: truth(m, item))))
function(all)(lambda m, items: boolean(negate(search(m, items, lambda item: negate(truth(m, item))))))


@function(iter)
def _iter(m: Machine, items: Value) -> Value:
    def one(held: Value) -> None:
        if is_opaque(held):  # It is often called only to see whether it raises.
            raise Unsupported

    contents(m, items, one)
    return once(m, lambda visit: iterate(m, items, visit), items)


@function(next)
def _next(m: Machine, items: Value, default: Value | None = None) -> Value:
    require_method(m, items, "__next__")
    found = m.label("found")

    def look() -> Value:
        iterate(m, items, lambda item: m.jump(found, item))
        return default or m.throw(Error(StopIteration))

    return m.with_label(found, look)


@function(map)
def _map(m: Machine, change: Value, items: Value) -> Value:
    return once(m, lambda visit: iterate(m, items, lambda item: visit(m.call(change, [item]))), items)


@function(filter)
def _filter(m: Machine, test: Value, items: Value) -> Value:
    kept = filter_items(m, items, lambda item: truth(m, item if is_none(test) else m.call(test, [item])))
    return once(m, kept.each, items)


@function(itertools.chain)
def _chain(m: Machine, *parts: Value) -> Value:
    return _flatten(m, tuple_of(*parts))


@member("classmethod", itertools.chain, "from_iterable")
def _from_iterable(m: Machine, cls: Value, parts: Value) -> Value:
    return _flatten(m, parts)


def _flatten(m: Machine, parts: Value) -> Value:
    return once(m, lambda visit: iterate(m, parts, lambda part: iterate(m, part, visit)), parts)


@function(enumerate)
def _enumerate(m: Machine, iterable: Value, start: Value = Constant(0)) -> Value:
    def each(visit: Visit) -> None:
        positions(m, iterable, lambda at, item: visit(tuple_of(binary(m, "add", at, start), item)))

    return once(m, each, iterable)


@function(reversed)
def _reversed(m: Machine, items: Value) -> Value:
    backwards = cases(m, collect(m, items, list), lambda held: slice_of(m, held, *_BACKWARDS))
    return once(m, partial(iterate, m, backwards))


@function(zip)
def _zip(m: Machine, *parts: Value, strict: Value = _NO) -> Value:
    if strict == _NO and (lazy := [at for at, part in enumerate(parts) if may_raise_midway(m, part)]):
        if len(lazy) > 1:
            raise Unsupported("more than one of its iterators may raise")
        return once(m, lambda visit: _zip_lazily(m, parts, lazy[0], visit), *parts)

    def with_lists(visit: Visit, lists: list[Value]) -> None:
        if len(lists) < len(parts):
            cases(m, m.bind(collect(m, parts[len(lists)], list)), lambda held: with_lists(visit, [*lists, held]))
            return
        sizes = [length(m, held) for held in lists]
        fixed = [held.values for held in lists if isinstance(held, Items) and held.values is not None]
        if fixed:
            for at in range(min(map(len, fixed))):
                row(visit, lists, Constant(at), conjoin(*(make("gt", size, const(at)) for size in sizes)))
        elif lists:

            def at_position(at: ir.Expr) -> None:
                row(visit, lists, Symbolic(at, types.INT), conjoin(*(make("lt", at, size) for size in sizes[:-1])))

            fold(m, make("indices", as_sequence(m, lists[-1])[0]), at_position, "_at")
        uneven = disjoin(*(make("ne", size, sizes[0]) for size in sizes[1:]))
        m.fail_if(conjoin(truth(m, strict), uneven), ValueError, "the lists differ in length")

    def row(visit: Visit, lists: list[Value], at: Value, has_one: ir.Expr) -> None:
        items = (item_at(m, whole, held, at) for whole, held in zip(parts, lists, strict=True))
        m.when(has_one, lambda: visit(tuple_of(*items)))

    return once(m, lambda visit: with_lists(visit, []), *parts)


def _zip_lazily(m: Machine, parts: tuple[Value, ...], lazy: int, visit: Visit) -> None:
    """Take no more items than Python does from one of the parts."""
    lists = {at: m.bind(collect(m, part, list)) for at, part in enumerate(parts) if at != lazy}
    earlier, end = [held for at, held in lists.items() if at < lazy], m.label("zip")

    def stop_after(count: Value, others: Iterable[Value]) -> None:
        for held in others:
            m.when(order(m, "ge", count, _len(m, held)), lambda: m.jump(end))

    def row(position: Value, item: Value) -> None:
        stop_after(position, (held for at, held in lists.items() if at > lazy))
        found = {at: cases(m, held, partial(item_at, m, parts[at], key=position)) for at, held in lists.items()}
        visit(tuple_of(*(found.get(at, item) for at in range(len(parts)))))
        stop_after(binary(m, "add", position, Constant(1)), earlier)

    def whole() -> None:
        stop_after(Constant(0), earlier)
        positions(m, parts[lazy], row)

    m.with_label(end, whole)


@function(itertools.pairwise)
def _pairwise(m: Machine, items: Value) -> Value:
    whole = new(m, collect(m, items, list))
    return _zip(m, whole, contents(m, whole, lambda held: slice_of(m, held, Constant(1), NONE, NONE)))


@function(range)
def _range(m: Machine, first: Value, stop: Value | None = None, step: Value = Constant(1)) -> Value:
    """Only up to the length of a list or string, since a rule may count no further than its data goes."""
    start, end = (integer(m, first), integer(m, stop)) if stop else (ZERO, integer(m, first))
    whole, short = _counted_to(m, end)
    if short < 0:
        return _shifted(m, start, end, step, -short)
    if not (isinstance(step, Constant) and step.value > 0 and _is_natural(m, start)):
        raise Unsupported("its range may not be within a list")
    numbers = make("indices", make("characters", whole) if whole.sort.kind == "string" else whole)
    if short or start != ZERO:
        numbers = make("slice", numbers, start, const(-short) if short else make("len", numbers))
    held = Symbolic(numbers, types.Sequence(tuple, types.INT))
    return slice_of(m, held, NONE, NONE, step) if step.value > 1 else held


def _shifted(m: Machine, start: ir.Expr, end: ir.Expr, step: Value, shift: int) -> Value:
    """A range that ends beyond a length and starts as far beyond zero, as `range(1, len(items) + 1)` does."""
    if not (isinstance(start, ir.Const) and start.value.value >= shift):
        raise Unsupported("its range may not be within a list")
    stop = Symbolic(ir.Call("sub", (end, const(shift)), end.sort), types.INT)
    within = _range(m, Constant(start.value.value - shift), stop, step)
    return held_by(m, gather(m, within, tuple, lambda at: binary(m, "add", at, Constant(shift))))


def _counted_to(m: Machine, end: ir.Expr) -> tuple[ir.Expr, int]:
    """A list or string, and by how much a number is less than its length."""
    match m.definition(end):
        case ir.Call("len", (whole,)) if whole.sort.kind != "map":
            return whole, 0
        case ir.Call("sub", (size, ir.Const(less))) if less.value >= 0:
            whole, short = _counted_to(m, size)
            return whole, short + less.value
        case ir.Call("add", (size, ir.Const(more))) if more.value >= 0:
            whole, short = _counted_to(m, size)
            return whole, short - more.value
    raise Unsupported("its range may not be within a list")


def _is_natural(m: Machine, expr: ir.Expr) -> bool:
    match m.definition(expr):
        case ir.Const(value):
            return bool(value.value >= 0)
        case ir.Call("add", parts):
            return all(_is_natural(m, part) for part in parts)
        case ir.Call("item", (over,)):
            return any(getattr(part, "op", "") == "indices" for part in (over, *ir.operands(over)[:1]))
    return False


@function(functools.reduce)
def _reduce(m: Machine, combine: Value, items: Value, initial: Value) -> Value:
    return fold_left(m, items, initial, lambda total, item: m.call(combine, [total, item]))


def fold_left(m: Machine, items: Value, start: Value, combine: Callable[[Value, Value], Value]) -> Value:
    slot = (next(m.ids), "_total")
    m.state.slots[slot] = start

    def add(item: Value) -> None:
        m.state.slots[slot] = m.bind(combine(m.state.slots[slot], item), "_total")

    iterate(m, items, add)
    return m.state.slots.pop(slot)


@function(sum)
def _sum(m: Machine, items: Value, start: Value = Constant(0)) -> Value:
    def one(held: Value) -> Value:
        if SUM_IS_COMPENSATED and _item_class(m, held) in (float, Real) and not constant_of(m, held):
            terms, type_ = as_sequence(
                m, held if start == Constant(0) else concat(m, Items(list, ((TRUE, start),)), held)
            )
            return Symbolic(make("compensated_sum", terms), type_.item)
        match held:
            case Symbolic(type=types.Sequence(item=types.Scalar() as item)) if item.base in _SUMMED:
                if start == Constant(0) or item.base not in (float, Real):  # Floats must be added in Python's order.
                    total = Symbolic(make("sum", held.expr), types.scalar(item.base or int) or item)
                    return binary(m, "add", start, total)
        return fold_left(m, held, start, lambda total, item: binary(m, "add", total, item))

    def bool_to_int(item: Value) -> Value:
        return cases(m, item, lambda case: binary(m, "add", Constant(0), case) if class_of(case) is bool else case)

    return contents(m, gather(m, items, list, bool_to_int), one)


def _item_class(m: Machine, held: Value) -> type | None:
    return getattr(getattr(type_of(m, held), "item", None), "cls", None)


def _is_ordered(m: Machine, type_: types.Type) -> bool:
    """Whether Python orders the values of a type as `lt` does."""
    probe = Symbolic(ZERO, type_)
    is_own = any(special_method(m, probe, f"__{op}__") for op in ("lt", "gt"))
    return isinstance(type_, types.Scalar) and type_.base not in (None, bool) and not is_own


def _extreme(m: Machine, op: str, *args: Value, key: Value = NONE, default: Value | None = None) -> Value:
    def better(best: Value, item: Value) -> Value:
        a, b = (one if is_none(key) else m.call(key, [one]) for one in (item, best))
        return m.branch(order(m, "lt" if op == "min" else "gt", a, b), lambda: item, lambda: best)

    def of_some(held: Value) -> Value:
        if isinstance(held, Items) and (items := held.values):
            if len(items) == 1 and not is_none(key):
                m.call(key, items)  # It may raise.
            return fold_left(m, tuple_of(*items[1:]), items[0], better)
        expr, type_ = as_sequence(m, held)
        if is_none(key) and _is_ordered(m, type_.item):
            return Symbolic(make(op, expr), type_.item)
        return fold_left(m, held, narrow(make("index", expr, ZERO), type_.item), better)

    def one(held: Value) -> Value:
        empty = Error(ValueError, (f"{op}() needs at least one item",))
        return m.branch(truth(m, held), lambda: of_some(held), lambda: default or m.throw(empty))

    items = args[0] if len(args) == 1 else tuple_of(*args)
    return contents(m, gather(m, items, list, lambda item: decode(m, item) if is_none(key) else item), one)


function(min)(lambda m, *args, key=NONE, default=None: _extreme(m, "min", *args, key=key, default=default))
function(max)(lambda m, *args, key=NONE, default=None: _extreme(m, "max", *args, key=key, default=default))


@function(sorted)
def _sorted(m: Machine, items: Value, /, *, key: Value = NONE, reverse: Value = _NO) -> Value:
    if not isinstance(reverse, Constant):
        raise Unsupported

    def one(held: Value) -> Value:
        expr, type_ = as_sequence(m, held)
        if type_.item == types.NEVER:
            return Items(list)
        # Equal items keep their order even in reverse.
        expr = make("reverse", expr) if reverse.value and not is_none(key) else expr
        if is_none(key) and _is_ordered(m, type_.item):
            expr = make("sorted", expr)
        else:
            item = fresh("_item", item_sort(expr.sort))
            for part in reversed(_sort_keys(m, narrow(item, type_.item), key)):
                expr = loop("sort_by", item, expr, part)
        return Symbolic(make("reverse", expr) if reverse.value else expr, types.Sequence(list, type_.item))

    return new(m, contents(m, gather(m, items, list, lambda item: decode(m, item) if is_none(key) else item), one))


def _sort_keys(m: Machine, item: Value, key: Value) -> list[ir.Expr]:
    """The expressions that order an item, the weightiest first."""

    def parts(value: Value) -> list[ir.Expr]:
        value = m.bind(cases(m, value, lambda one: one))
        if isinstance(value, Items) and value.values is not None:
            return [part for each in value.values for part in parts(each)]
        found = scalar(value)
        if not (found and _is_ordered(m, found[1])):
            raise Unsupported("a rule cannot sort by such values")
        return [found[0]]

    return m.as_expressions(lambda: parts(item if is_none(key) else m.call(key, [item])))


@method(list, "sort")
def _sort(m: Machine, target: Value, *, key: Value = NONE, reverse: Value = _NO) -> Value:
    result = _sorted(m, target, key=key, reverse=reverse)
    update(m, target, lambda held: held_by(m, result))
    return NONE
