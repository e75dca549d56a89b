"""Dicts."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import MappingProxyType

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import encode, is_held_alike, is_key, key_text, pack, type_of
from contractc.pyeval.loops import distinct, iterate
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, constant_of, contents, held_by, lift, new
from contractc.pyeval.methods import function, member, method
from contractc.pyeval.mutation import update
from contractc.pyeval.primitives.comparisons import contains, equal, key_in
from contractc.pyeval.primitives.containers import decode, gather, require_hashable
from contractc.pyeval.primitives.scalars import scalar
from contractc.pyeval.primitives.sequences import collect, unpack, with_list
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.state import Memo
from contractc.pyeval.values import (
    ABSENT,
    KEPT,
    NONE,
    Choice,
    Constant,
    Entries,
    Items,
    Stream,
    Symbolic,
    Value,
    Visit,
    is_mark,
    is_none,
    is_opaque,
    narrow,
    tuple_of,
)
from contractc.rules.logic import fresh, loop, make
from contractc.rules.sorts import item_sort

DICTS = (dict, MappingProxyType)
_MOST_CHAINED = 6


def find(m: Machine, whole: Value, held: Value, key: Value, missing: Callable[[], Value] | None) -> Value:
    """What one case of a dict's contents has for a key. Without `missing`, a key that is not there raises."""
    require_hashable(m, key)
    return cases(m, key, lambda one: _find(m, whole, lift(held), one, missing))


def _find(m: Machine, whole: Value, held: Value, key: Value, missing: Callable[[], Value] | None) -> Value:
    def absent() -> Value:
        if missing is None:
            raise Crash(KeyError)
        return missing()

    def resolve(item: Value) -> Value:
        if isinstance(item, Choice):
            return m.branch(item.test, lambda: resolve(item.then), lambda: resolve(item.otherwise))
        if item is KEPT and isinstance(held, Entries) and held.base:
            return _find(m, whole, held.base, key, missing)
        return absent() if is_mark(item) else item

    if is_opaque(held):
        return m.unknown(m.reason_of(held))
    if isinstance(held, Entries):
        if found := constant_of(m, key):
            return resolve(held.entries.get(found.value, KEPT))
        m.spend(len(held.entries))
        if not held.base and not _is_table(m, held):
            return _lookup_chain(m, key, list(held.entries.items()), resolve, absent)
        held = pack(m, held)
        return cases(m, held, lambda one: _find(m, whole, one, key, missing))
    assert isinstance(held, Symbolic)
    assert isinstance(held.type, types.Mapping)
    if held.type.value == types.NEVER or not (text := key_in(m, held.type, key)):
        return absent()
    entries, type_ = m.let(held.expr), held.type.value
    if missing is None:
        return replace(narrow(m.apply("index", entries, text, error=KeyError), type_), origin=(whole, key))
    item = replace(narrow(make("index", entries, text), type_), origin=(whole, key))
    with m.checkpoint() as undo:
        result = m.branch(make("contains", entries, text), lambda: item, missing)
        if isinstance(result, Choice) and isinstance(fallback := result.otherwise, Constant) and not is_mark(fallback):
            both = types.join(type_, type_of(m, fallback))
            if is_held_alike(type_, both) and not isinstance(fallback.value, list | dict | set | tuple):
                undo()
                got = ir.Call("get", (entries, text, encode(m, fallback, both)), types.sort_of(both))
                return Symbolic(got, both, (whole, key))
    return result


def _is_table(m: Machine, held: Entries) -> bool:
    """Whether a dict is long, and holds only scalars of one type."""
    if len(held.entries) <= _MOST_CHAINED:
        return False
    type_ = type_of(m, held)
    return isinstance(type_, types.Mapping) and isinstance(type_.value, types.Scalar)


def _lookup_chain(
    m: Machine,
    key: Value,
    entries: list[tuple[object, Value]],
    found: Callable[[Value], Value],
    absent: Callable[[], Value],
) -> Value:
    label = m.label("found")

    def leave(item: Value) -> Value:
        return m.jump(label, found(item))

    def look() -> Value:
        for option, item in entries:
            m.spend()
            m.branch(equal(m, key, Constant(option)), partial(leave, item))
        return absent()

    return m.with_label(label, look)


def with_item(m: Machine, held: Value, key: Value, item: Value) -> Value:
    """One case of a dict's contents, with a value for a key, or without the key for `ABSENT`."""
    held = lift(held)
    if is_opaque(held):
        return held
    cls = class_of(held) or dict
    fixed = constant_of(m, key)
    if fixed and isinstance(held, Entries):
        entries = {**held.entries, fixed.value: item}
        if item is ABSENT and not held.base:
            del entries[fixed.value]
        return replace(held, entries=entries)
    if fixed and isinstance(held, Symbolic) and "#" not in getattr(held.expr, "name", ""):
        return Entries({fixed.value: item}, replace(held, origin=None), cls)
    old, key = type_of(m, held), decode(m, key)
    keys = types.join(getattr(old, "key", types.OPAQUE), type_of(m, key))
    if not (isinstance(old, types.Mapping) and is_key(keys)):
        return cases(m, key, lambda one: _with_one_key(m, held, old, one, item))
    return _put(m, held, types.Mapping(keys, types.join(old.value, type_of(m, item)), cls), key, item)


def _with_one_key(m: Machine, held: Value, old: types.Type, key: Value, item: Value) -> Value:
    found = scalar(key)
    if isinstance(old, types.Mapping) and found and is_key(found[1]) and not m.why_unknown(found[0]):
        are_strings = found[1].base is str and getattr(old.key, "base", None) is str
        if old.key == types.NEVER or are_strings:
            keys = found[1] if old.key in (types.NEVER, found[1]) else types.STR
            return _put(m, held, types.Mapping(keys, types.join(old.value, type_of(m, item)), old.cls), key, item)
    why = getattr(old, "reason", None) or getattr(type_of(m, key), "reason", "its keys are not strings or integers")
    return m.unknown(why, types.Opaque(class_of(held)))


def _put(m: Machine, held: Value, wider: types.Mapping, key: Value, item: Value) -> Value:
    whole = encode(m, Symbolic(m.let(held.expr), held.type) if isinstance(held, Symbolic) else held, wider)
    text, sort = key_text(pack(m, key).expr), types.sort_of(wider)
    if item is ABSENT:
        return Symbolic(ir.Call("remove", (whole, text), sort), wider)
    return Symbolic(ir.Call("put", (whole, text, encode(m, item, wider.value)), sort), wider)


def _may_be_dict(held: Value) -> bool:
    return not isinstance(held, Stream) and issubclass(class_of(held) or dict, DICTS)


def merge_dicts(m: Machine, a: Value, b: Value) -> Value:
    """One case of a dict's contents, updated by one of another's."""
    a, b = lift(a), lift(b)
    if not _may_be_dict(b):
        raise Crash if scalar(b) or b == NONE or isinstance(b, Items) or class_of(b) is list else Unsupported
    if is_opaque(a) or is_opaque(b):
        return m.unknown(m.reason_of(a, b), types.Opaque(dict))
    if isinstance(a, Entries) and not a.entries and not a.base:
        return replace(b, origin=None) if isinstance(b, Symbolic) else b
    if isinstance(b, Entries) and not b.base:
        for key, item in b.entries.items():
            a = m.bind(cases(m, a, partial(_unless_absent, m, key=Constant(key), item=item)), contents=True)
        return a
    both = types.join(type_of(m, a), type_of(m, b))
    if not isinstance(both, types.Mapping):
        raise Unsupported
    return Symbolic(ir.Call("merge", (encode(m, a, both), encode(m, b, both)), types.sort_of(both)), both)


def _unless_absent(m: Machine, held: Value, key: Value, item: Value) -> Value:
    if isinstance(item, Choice):
        arms = (partial(_unless_absent, m, held, key, arm) for arm in (item.then, item.otherwise))
        return m.branch(item.test, *arms)
    return held if item is ABSENT else with_item(m, held, key, item)


def set_item(m: Machine, target: Value, key: Value, item: Value) -> None:
    item = m.bind(item)
    require_hashable(m, key)
    update(m, target, lambda held: with_item(m, held, key, item))


@method(DICTS, "get")
def get(m: Machine, whole: Value, key: Value, default: Value = NONE) -> Value:
    return contents(m, whole, lambda held: find(m, whole, held, key, lambda: default))


@method(dict, "pop")
def pop(m: Machine, whole: Value, key: Value, default: Value | None = None) -> Value:
    missing = (lambda: default) if default else None
    item = m.bind(contents(m, whole, lambda held: find(m, NONE, held, key, missing)))
    set_item(m, whole, key, ABSENT)
    return item


@method(dict, "setdefault")
def setdefault(m: Machine, whole: Value, key: Value, default: Value = NONE) -> Value:
    m.branch(contains(m, whole, key), lambda: None, lambda: set_item(m, whole, key, default))
    return contents(m, whole, lambda held: find(m, whole, held, key, None))


@method(dict, "update")
def _update(m: Machine, whole: Value, other: Value | None = None, /, **more: Value) -> Value:
    def from_one(held: Value) -> None:
        if _may_be_dict(held):
            update(m, whole, lambda ours: merge_dicts(m, ours, held))
        else:
            iterate(m, held, lambda pair: unpack(m, pair, 2, None, lambda parts: set_item(m, whole, *parts)))

    if other:
        contents(m, other, from_one)
    from_one(Entries(dict(more.items())))
    return NONE


@function(dict, OrderedDict)
def _dict(m: Machine, other: Value | None = None, /, **more: Value) -> Value:
    result = new(m, Entries({}))
    _update(m, result, other, **more)
    return result


class Totals(defaultdict[object, int]):
    """Stands for a `defaultdict(int)`."""


@function(defaultdict)
def _defaultdict(m: Machine, factory: Value) -> Value:
    if factory != Constant(int):
        raise Unsupported("its factory is not `int`")
    return new(m, Entries({}, cls=Totals))


@member("classmethod", dict, "fromkeys")
def _fromkeys(m: Machine, cls: Value, keys: Value, item: Value = NONE) -> Value:
    result, keys = new(m, Entries({})), m.bind(collect(m, keys, list))
    iterate(m, keys, lambda key: set_item(m, result, key, item))
    match keys, held_by(m, result):
        # This is how a list loses its repeats, and a list keeps its order where a JavaScript object may not.
        case Symbolic(type=types.Sequence(item=key)) as given, Symbolic(whole) if is_key(key) and not m.why_unknown(
            whole
        ):
            m.state.slots[Memo(("keys", whole))] = Symbolic(distinct(m, given), given.type)
    return result


@method(DICTS, "keys values items")
def view(m: Machine, name: str, whole: Value) -> Value:
    def each(held: Value, visit: Visit) -> None:
        def entry(key: Value) -> Value:
            if name == "keys":
                return key
            item = find(m, whole, held, key, None)
            return item if name == "values" else tuple_of(key, item)

        if isinstance(held, Symbolic) and isinstance(held.type, types.Mapping) and name == "values":
            iterate(m, Symbolic(make("values", held.expr), types.Sequence(list, held.type.value), (whole, None)), visit)
        elif isinstance(fixed := lift(held), Entries) and constant_of(m, fixed):
            rows = (entry(Constant(key)) for key in fixed.entries)
            iterate(m, tuple_of(*rows), visit, {"keys": "_key", "values": "_item", "items": "_entry"}[name])
        else:
            iterate(m, held, lambda key: visit(entry(key)), "_key")

    view_of = whole if name == "keys" else None
    return Stream(lambda visit: contents(m, whole, partial(each, visit=visit)), view_of=view_of)


@function(Counter)
def _counter(m: Machine, items: Value) -> Value:
    def tally(expr: ir.Expr, type_: types.Sequence) -> Value:
        if not is_key(type_.item):
            raise Unsupported("it counts values that are not strings or integers")
        item = fresh("item", item_sort(expr.sort))
        counts = make("tally", loop("map", item, expr, key_text(item)))
        return Symbolic(counts, types.Mapping(type_.item, types.INT, Counter))

    def one(held: Value) -> Value:
        if _may_be_dict(held):
            raise Unsupported
        if is_none(held):
            return Entries({}, cls=Counter)
        return with_list(m, gather(m, held, list, lambda item: decode(m, item)), tally)

    return new(m, contents(m, items, one))
