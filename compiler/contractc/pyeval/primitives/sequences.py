"""Lists, tuples and sets."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import encode, pack
from contractc.pyeval.loops import distinct, iterate, without_repeats
from contractc.pyeval.machine import UNORDERED, Machine
from contractc.pyeval.memory import cases, class_of, constant_of, constant_slice, contents, held_by, lift, new
from contractc.pyeval.methods import function, method
from contractc.pyeval.mutation import update
from contractc.pyeval.primitives.comparisons import contains, equal, is_subset
from contractc.pyeval.primitives.containers import append, decode_items, gather, require_hashable, search, with_repeats
from contractc.pyeval.primitives.scalars import as_index, number, scalar
from contractc.pyeval.signals import Crash, PathEnded, Unsupported
from contractc.pyeval.values import (
    NONE,
    Constant,
    Error,
    Items,
    Stream,
    Symbolic,
    Value,
    boolean,
    is_none,
    is_opaque,
    narrow,
    tuple_of,
)
from contractc.pyeval.widening import fold
from contractc.rules import const, negate
from contractc.rules.logic import TRUE, ZERO, either, fresh, loop, make
from contractc.rules.passes.characters import LEAST_IN_A_CLASS
from contractc.rules.passes.jumps import exits
from contractc.rules.sorts import INTEGER

EMPTY = tuple_of()


def collect(m: Machine, items: Value, cls: type) -> Value:
    """The contents of a new list, tuple or set of some items."""

    def one(held: Value) -> Value:
        held = lift(held)
        is_set, was_set = cls in types.SETS, class_of(held) in types.SETS
        if is_set and m.catches(TypeError) and not isinstance(held, Stream):
            iterate(m, held, partial(require_hashable, m))
        if is_set or was_set:
            held = decode_items(m, held)
        if isinstance(held, Symbolic) and isinstance(held.type, types.Sequence):
            expr = distinct(m, held) if was_set and not is_set else held.expr
            return Symbolic(expr, types.Sequence(cls, held.type.item, is_set or (held.type.is_ordered and not was_set)))
        if isinstance(held, Items) and not is_set and not was_set:
            return Items(cls, held.entries)
        return held_by(m, gather(m, held, cls))

    return contents(m, items, one)


def as_sequence(m: Machine, held: Value) -> tuple[ir.Expr, types.Sequence]:
    """One case of the contents of a list or tuple, as one expression."""
    whole = pack(m, Items(list, held.entries)) if isinstance(held, Items) else held
    if isinstance(whole, Symbolic) and isinstance(whole.type, types.Hidden):
        whole = m.unknown(whole.type.reason, whole.type.type)
    if not (isinstance(whole, Symbolic) and isinstance(whole.type, types.Sequence)):
        raise Unsupported
    return whole.expr, whole.type


def with_list(m: Machine, items: Value, use: Callable[[ir.Expr, types.Sequence], Value]) -> Value:
    return cases(m, collect(m, items, list), lambda held: use(*as_sequence(m, held)))


for _cls in (list, tuple, set, frozenset):
    function(_cls)(lambda m, items=EMPTY, /, *, _cls=_cls: new(m, collect(m, items, _cls)))


def _result_class(held: Value) -> type:
    """Joining or slicing a NamedTuple gives a plain tuple."""
    cls = class_of(held) or list
    return tuple if issubclass(cls, tuple) else cls


def concat(m: Machine, a: Value, b: Value) -> Value:
    """The contents of one list, tuple or set, and then another's."""
    cls = _result_class(a)
    if isinstance(a, Items) and isinstance(b, Items):
        return Items(cls, (*a.entries, *b.entries))
    if isinstance(b, Items) and b.values is not None:
        for item in b.values:
            a = append(m, a, item)
        return a
    (left, ours), (right, theirs) = as_sequence(m, a), as_sequence(m, b)
    both = types.Sequence(cls, types.join(ours.item, theirs.item), ours.is_ordered and theirs.is_ordered)
    parts = (encode(m, Symbolic(expr, replace(own, cls=cls)), both) for expr, own in ((left, ours), (right, theirs)))
    return Symbolic(ir.Call("concat", tuple(parts), types.sort_of(both)), both)


def length(m: Machine, held: Value) -> ir.Expr:
    """Of one case of the contents of a list, tuple or set."""
    if isinstance(held, Items) and not _may_have_repeats(held):
        held = without_repeats(held)
        total: ir.Expr = const(sum(test == TRUE for test, _ in held.entries))
        for test in (test for test, _ in held.entries if test != TRUE):
            total = make("add", total, either(test, const(1), ZERO))
        return total
    expr, type_ = as_sequence(m, decode_items(m, held))
    return make("len", distinct(m, Symbolic(expr, type_)) if class_of(held) in types.SETS else expr)


def _may_have_repeats(items: Items) -> bool:
    return items.cls in types.SETS and not all(isinstance(item, Constant) for _, item in items.entries)


def item_at(m: Machine, whole: Value, held: Value, key: Value) -> Value:
    position = as_index(m, key)
    if isinstance(held, Items) and (items := held.values) is not None and isinstance(key, Constant):
        if not (isinstance(key.value, int) and -len(items) <= key.value < len(items)):
            raise Crash(IndexError if isinstance(key.value, int) else TypeError)
        return items[key.value]
    if class_of(held) in types.SETS or not position:
        raise Unsupported if is_opaque(key) else Crash
    expr, type_ = as_sequence(m, held)
    if not type_.is_ordered:
        return m.unknown(UNORDERED, type_.item)
    if type_.item == types.NEVER:
        raise Crash(IndexError)
    found = narrow(m.apply("index", m.let(expr), position, error=IndexError), type_.item)
    return replace(found, origin=(whole, None))


def slice_of(m: Machine, held: Value, start: Value, stop: Value, step: Value) -> Value:
    """Of one case of a string, list or tuple."""
    cls = _result_class(held)
    if cls in types.SETS:
        raise Crash
    if isinstance(held, Items) and held.values is not None and (fixed := constant_slice(m, start, stop, step)):
        return new(m, Items(cls, held.entries[fixed]))
    if (text := scalar(held)) and text[1].base in (str, bytes):
        return Symbolic(_slice(m, text[0], start, stop, step), types.STR if text[1].base is str else types.BYTES)
    expr, type_ = as_sequence(m, held)
    type_ = replace(type_, cls=cls) if isinstance(held, Items) else type_
    if not type_.is_ordered:
        return new(m, m.unknown(UNORDERED, type_))
    return new(m, Symbolic(_slice(m, expr, start, stop, step), type_))


def _slice(m: Machine, whole: ir.Expr, start: Value, stop: Value, step: Value) -> ir.Expr:
    whole, is_all = m.let(whole), is_none(start) and is_none(stop)
    stride = (found.value or 1) if (found := constant_of(m, step)) else None
    if isinstance(stride, int) and stride < 0:
        return _slice(m, make("reverse", whole), _mirrored(start), _mirrored(stop), Constant(-stride))
    low = ZERO if is_none(start) else number(start)
    high = make("len", whole) if is_none(stop) else number(stop)
    if not (isinstance(stride, int) and stride > 0 and low and high):
        raise Unsupported
    part = whole if is_all else make("slice", whole, low, high)
    return _every(m, m.let(part), stride) if stride > 1 else part


def _mirrored(bound: Value) -> Value:
    """Where a position is once its sequence is reversed."""
    if is_none(bound):
        return bound
    if not (at := number(bound)) or at.sort.kind != "integer":
        raise Unsupported
    return Symbolic(make("sub", const(-1), at), types.INT)


def _every(m: Machine, whole: ir.Expr, stride: int) -> ir.Expr:
    is_text, at = whole.sort.kind == "string", fresh("at", INTEGER)
    items = m.let(make("characters", whole), "_characters") if is_text else whole
    in_step = make("eq", make("mod", at, const(stride)), ZERO)
    kept = loop("map", at, make("indices", items), make("index", items, at), in_step)
    return make("join", kept, const("")) if is_text else kept


def unpack(m: Machine, value: Value, count: int, starred: int | None, use: Callable[[list[Value]], None]) -> None:
    """Give `count` values to `use`. That at `starred` is a list of those that the others leave."""

    def part(held: Value, at: int) -> Value:
        if at == starred:
            return slice_of(m, held, Constant(at), Constant(at + 1 - count or None), NONE)
        return item_at(m, value, held, Constant(at if starred is None or at < starred else at - count))

    def one(held: Value) -> None:
        if is_opaque(held):
            m.may_raise(why := m.reason_of(held))
            return use([m.unknown(why) for _ in range(count)])
        size, least = length(m, held), count - (starred is not None)
        m.fail_if(make("lt", size, const(least)), ValueError, f"not enough values to unpack (expected {least})")
        if starred is None:
            m.fail_if(make("gt", size, const(count)), ValueError, f"too many values to unpack (expected {count})")
        return use([part(held, at) for at in range(count)])

    def as_list(held: Value) -> Value:
        return held if is_opaque(held) else m.bind(collect(m, held, list), "_parts")

    contents(m, value, lambda held: cases(m, as_list(held), one))


@method((list, set), "append add")
def _append(m: Machine, name: str, target: Value, item: Value) -> Value:
    update(m, target, lambda held: append(m, lift(held), item))
    return NONE


@method((list, set), "extend update")
def extend(m: Machine, name: str, target: Value, *others: Value) -> Value:
    def add(more: Value, held: Value) -> Value:
        return held if is_opaque(held) else cases(m, more, partial(concat, m, held))

    for other in others:
        update(m, target, partial(add, m.bind(collect(m, other, set if name == "update" else list))))
    return NONE


@method((list, set, dict), "copy")
def copy(m: Machine, whole: Value) -> Value:
    def one(held: Value) -> Value:
        return replace(held, origin=None) if isinstance(held, Symbolic) else lift(held)

    return new(m, contents(m, whole, one))


@method((list, set), "clear")
def _clear(m: Machine, target: Value) -> Value:
    update(m, target, lambda held: Items(class_of(held) or list))
    return NONE


@method(list, "insert")
def _insert(m: Machine, target: Value, at: Value, item: Value) -> Value:
    def insert(held: Value) -> Value:
        head, tail = held_by(m, slice_of(m, held, NONE, at, NONE)), held_by(m, slice_of(m, held, at, NONE, NONE))
        return concat(m, append(m, head, item), tail)

    update(m, target, insert)
    return NONE


@method(list, "pop")
def _pop(m: Machine, target: Value, at: Value = Constant(-1), *more: Value) -> Value:
    if more or class_of(at) is str:  # As when code that expects a dict is sent a list.
        raise Crash
    item = m.bind(contents(m, target, lambda held: cases(m, at, partial(item_at, m, target, held))))

    def part(held: Value, start: Value, stop: Value) -> Value:
        return held_by(m, slice_of(m, held, start, stop, NONE))

    def without(held: Value, at: Value) -> Value:
        if at in (Constant(0), Constant(-1)):
            return part(held, Constant(1), NONE) if at == Constant(0) else part(held, NONE, at)
        if isinstance(at, Symbolic) and (position := as_index(m, at)):
            at = Symbolic(position, types.INT)
        return concat(m, part(held, NONE, at), part(part(held, at, NONE), Constant(1), NONE))

    update(m, target, lambda held: cases(m, at, partial(without, held)))
    return item


@method(list, "reverse")
def _reverse(m: Machine, target: Value) -> Value:
    update(m, target, lambda held: held_by(m, slice_of(m, held, NONE, NONE, Constant(-1))))
    return NONE


def filter_items(m: Machine, items: Value, test: Callable[[Value], ir.Expr]) -> Stream:
    return Stream(lambda visit: iterate(m, items, lambda item: m.when(test(item), partial(visit, item))))


@method((list, tuple), "count")
def _count(m: Machine, whole: Value, wanted: Value) -> Value:
    found = gather(m, filter_items(m, whole, lambda item: equal(m, item, wanted)), list)
    return contents(m, found, lambda held: Symbolic(length(m, held), types.INT))


@method((list, tuple), "index")
def _index(m: Machine, whole: Value, wanted: Value) -> Value:
    found = m.label("found")

    def look() -> Value:
        positions(m, whole, lambda at, item: m.branch(equal(m, item, wanted), lambda: m.jump(found, at)))
        return m.throw(Error(ValueError, ("not in the list",)))

    return m.bind(m.with_label(found, look), "_position")


def may_raise_midway(m: Machine, items: Value) -> bool:
    """Whether an iterator may raise, so that it matters how many items are taken from it."""
    if not isinstance(items, Stream):
        return False
    with m.checkpoint() as undo:
        start = len(m.block)
        try:
            iterate(m, items, lambda item: None)
            done = m.block[start:]
            return any(exits(*done)) or any(isinstance(each, ir.Refuse) for each in ir.statements(done))
        except PathEnded:
            return True
        finally:
            undo()


def positions(m: Machine, items: Value, visit: Callable[[Value, Value], object]) -> None:
    """Go through some items, each with its position."""

    def one(held: Value) -> None:
        if isinstance(held, Items) and held.values is not None:
            for at, item in enumerate(held.values):
                visit(Constant(at), item)
            return
        expr, type_ = as_sequence(m, held)
        expr = m.let(expr, "_items")

        def at_position(at: ir.Expr) -> None:
            item = replace(narrow(make("index", expr, at), type_.item), origin=(items, None))
            visit(Symbolic(at, types.INT) if type_.is_ordered else m.unknown(UNORDERED, types.INT), item)

        if type_.item != types.NEVER:
            fold(m, make("indices", expr), at_position, "_at")

    def counted(item: Value) -> None:
        at = m.state.slots[slot]
        following = number(at)
        assert following
        m.state.slots[slot] = m.bind(Symbolic(make("add", following, const(1)), types.INT), "_count")
        visit(at, item)

    if may_raise_midway(m, items):
        slot = (next(m.ids), "_count")
        m.state.slots[slot] = Constant(0)
        iterate(m, items, counted)
    else:
        cases(m, collect(m, items, list), one)


# Sets


def _subset(m: Machine, a: Value, b: Value, *, is_in: bool) -> Value:
    b = m.bind(b)
    kept = filter_items(
        m, with_repeats(m, a), lambda item: contains(m, b, item) if is_in else negate(contains(m, b, item))
    )
    return gather(m, kept, set)


def _intersection(m: Machine, a: Value, b: Value) -> Value:
    return _subset(m, *_in_loop_order(m, a, b), is_in=True)


def _in_loop_order(m: Machine, a: Value, b: Value) -> tuple[Value, Value]:
    """Which of two sets to go through. A loop over a constant is unrolled, but one over a string may be a pattern."""
    ours, theirs = constant_of(m, a), constant_of(m, b)
    if bool(ours) == bool(theirs):
        return a, b
    fixed, other, held = (a, b, ours) if ours else (b, a, theirs)
    items = held.value if held and isinstance(held.value, (str, list, tuple, *types.SETS)) else ()
    is_alphabet = len(items) >= LEAST_IN_A_CLASS and all(type(item) is str and len(item) == 1 for item in items)
    return (other, fixed) if is_alphabet else (fixed, other)


def _union(m: Machine, a: Value, b: Value) -> Value:
    result = new(m, collect(m, a, set))
    extend(m, "update", result, b)
    return result


SET_OPERATORS: dict[str, Callable[[Machine, Value, Value], Value]] = {
    "and_": _intersection,
    "sub": lambda m, a, b: _subset(m, a, b, is_in=False),
    "or_": _union,
    "xor": lambda m, a, b: _union(m, _subset(m, a, b, is_in=False), _subset(m, b, a, is_in=False)),
}
_SET_METHODS = {"intersection": "and_", "difference": "sub", "union": "or_", "symmetric_difference": "xor"}


def combine_sets(m: Machine, name: str, a: Value, b: Value) -> Value:
    """One of `SET_OPERATORS`. The result is frozen if the left operand is."""
    result = SET_OPERATORS[name](m, a, b)
    return collect(m, result, frozenset) if class_of(a) is frozenset else result


@method(types.SETS, " ".join(_SET_METHODS))
def _set_operation(m: Machine, name: str, whole: Value, *others: Value) -> Value:
    for other in others:
        whole = combine_sets(m, _SET_METHODS[name], whole, new(m, collect(m, other, set)))
    return whole


@method(types.SETS, "issubset issuperset isdisjoint")
def _set_relation(m: Machine, name: str, whole: Value, other: Value) -> Value:
    if name == "issuperset":
        return boolean(is_subset(m, other, whole))
    if name == "isdisjoint":
        if (fixed := constant_of(m, other)) and isinstance(fixed.value, (str, list, tuple, *types.SETS)):
            other, whole = _in_loop_order(m, Constant(frozenset(fixed.value)), whole)
        return boolean(negate(search(m, with_repeats(m, other), lambda item: contains(m, whole, item))))
    return boolean(is_subset(m, whole, new(m, collect(m, other, set))))


@method(set, "discard remove")
def _discard(m: Machine, name: str, target: Value, item: Value) -> Value:
    if name == "remove":
        m.fail_if(negate(contains(m, target, item)), KeyError)
    rest = gather(m, filter_items(m, with_repeats(m, target), lambda other: negate(equal(m, other, item))), set)
    update(m, target, lambda held: m.state.slots[rest])
    return NONE
