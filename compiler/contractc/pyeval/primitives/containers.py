"""Searching and building the contents of lists, tuples and sets."""

from collections.abc import Callable
from functools import partial
from numbers import Real

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import encode, type_of
from contractc.pyeval.loops import iterate
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, contents, held_by
from contractc.pyeval.merging import test_of
from contractc.pyeval.signals import Crash
from contractc.pyeval.values import Constant, Items, Ref, Symbolic, Value
from contractc.rules.logic import TRUE


def search(m: Machine, items: Value, test: Callable[[Value], ir.Expr]) -> ir.Expr:
    """Whether any item passes a test. The rest are not looked at."""
    found = m.label("found")

    def look() -> Value:
        iterate(m, items, lambda item: m.branch(test(item), lambda: m.jump(found, Constant(True))))
        return Constant(False)

    return test_of(m.with_label(found, look))


def decode_items(m: Machine, value: Value) -> Value:
    """A list whose items need no decoding, so that its JSON can be compared."""
    if not (isinstance(value, Symbolic) and isinstance(value.type, types.Sequence) and needs_decoding(value.type.item)):
        return value
    return held_by(m, gather(m, recast(value, list), value.type.cls, lambda item: decode(m, item)))


def needs_decoding(type_: types.Type) -> bool:
    match type_:
        case types.Row(items=parts) | types.Union(members=parts):
            return any(map(needs_decoding, parts))
    return isinstance(type_, types.Decoded)


def decode(m: Machine, value: Value) -> Value:
    if isinstance(value, Items):
        return Items(value.cls, tuple((test, decode(m, item)) for test, item in value.entries))
    if needs_decoding(type_of(m, value)):
        return cases(m, value, lambda one: decode(m, one) if isinstance(one, Items) else one)
    return value


def gather(m: Machine, items: Value, cls: type, change: Callable[[Value], Value] = lambda item: item) -> Ref:
    """A new collection of some items."""
    result = Ref(next(m.ids))
    m.state.slots[result] = Items(list if cls is tuple else cls)

    def add(item: Value) -> None:
        longer = contents(m, result, partial(append, m, item=change(item)))
        m.state.slots[result] = m.bind(longer, "_items", contents=True)

    iterate(m, items, add)
    if cls is tuple:
        m.state.slots[result] = contents(m, result, lambda held: recast(held, tuple))
    return result


def recast(held: Value, cls: type) -> Value:
    """The contents of a list as those of a tuple, or the other way round."""
    if isinstance(held, Symbolic) and isinstance(held.type, types.Sequence):
        return Symbolic(held.expr, types.Sequence(cls, held.type.item, held.type.is_ordered))
    return Items(cls, held.entries) if isinstance(held, Items) else held


def append(m: Machine, held: Value, item: Value) -> Value:
    """The contents of a list or set with one more item."""
    if class_of(held) in types.SETS or isinstance(item, Items):
        item = decode(m, item)
    if class_of(held) in types.SETS:
        require_hashable(m, item)
    if isinstance(held, Items):
        is_repeat = held.cls in types.SETS and (TRUE, item) in held.entries
        return held if is_repeat else Items(held.cls, (*held.entries, (TRUE, m.bind(item, "_item"))))
    if not (isinstance(held, Symbolic) and isinstance(held.type, types.Sequence)):
        return held
    wider = types.Sequence(held.type.cls, types.join(held.type.item, type_of(m, item)), held.type.is_ordered)
    parts = encode(m, Symbolic(m.let(held.expr), held.type), wider), encode(m, item, wider.item)
    return Symbolic(ir.Call("append", parts, types.sort_of(wider)), wider)


def with_repeats(m: Machine, items: Value) -> Value:
    """For a loop to which repeats make no difference."""
    return contents(m, items, lambda held: recast(held, list) if class_of(held) in types.SETS else held)


def require_hashable(m: Machine, value: Value) -> None:
    """Python raises for a list, a dict or a mutable model as a key, or as an item of a set."""

    def one(held: Value) -> None:
        if (cls := class_of(held)) and cls.__hash__ is None and cls is not Real:  # That stands for an int or a float.
            raise Crash

    if m.catches(TypeError):
        contents(m, value, one)
