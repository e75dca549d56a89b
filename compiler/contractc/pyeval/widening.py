"""A loop of the residual program: its loop-carried variables, and the widening of their types to a fixed point."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import encode, type_of
from contractc.pyeval.machine import UNORDERED, Machine
from contractc.pyeval.memory import is_held_as, new
from contractc.pyeval.merging import merge
from contractc.pyeval.mutation import held_in
from contractc.pyeval.signals import Crash, Impossible, PathEnded, Unsupported
from contractc.pyeval.state import InputSlot, Loop, Memo, State
from contractc.pyeval.values import (
    KEPT,
    NONE,
    UNDEFINED,
    Choice,
    Entries,
    Error,
    Ref,
    Symbolic,
    Value,
    has_type,
    leaves,
)
from contractc.rules import const
from contractc.rules.logic import fresh, names_in, uncast
from contractc.rules.sorts import item_sort

_MOST_WIDENINGS = 5
_FORGOTTEN = types.Hidden(types.OPAQUE, "it reads a variable that is first assigned in a loop")


def fold(m: Machine, over: ir.Expr, visit: Callable[[ir.Expr], object], name: str, *, is_ordered: bool = True) -> None:
    """Follow a loop's body until the types of what it carries from one item to the next no longer widen."""
    over, carried = m.let(over, "_items"), dict[Hashable, types.Type]()
    shared: dict[Hashable, list[Value]] = {}
    with m.checkpoint() as undo:
        for attempt in range(2 * _MOST_WIDENINGS):
            count = len(shared)
            wider = _run_body(m, over, visit, name, Loop(m.state.facts, is_ordered), carried, shared)
            if wider == carried and len(shared) == count:
                return
            if attempt >= _MOST_WIDENINGS:  # As when a list is put inside itself.
                lost = types.Hidden(types.OPAQUE, m.reason("a loop nests it ever deeper"))
                wider |= {key: lost for key in carried if wider[key] != carried[key]}
            carried = wider
            undo()
    raise Unsupported("the types of its variables keep changing")


def _run_body(
    m: Machine,
    over: ir.Expr,
    visit: Callable[[ir.Expr], object],
    name: str,
    entry: Loop,
    carried: dict[Hashable, types.Type],
    shared: dict[Hashable, list[Value]],
) -> dict[Hashable, types.Type]:
    """`shared` gathers the variables whose objects have other names too, each with any that are the input's."""
    homes = {key: fresh(m.name_of(key), types.sort_of(type_)) for key, type_ in carried.items()}
    firsts, newest = {key: _current(m, key) for key in carried}, next(m.ids)
    for key, home in homes.items():
        first = encode(m, firsts[key], carried[key])
        homes[key] = home = replace(home, sort=replace(home.sort, nullable=home.sort.nullable or first.sort.nullable))
        m.block.append(ir.Assign(home, first))
    for key, home in homes.items():
        held: Value = Symbolic(home, carried[key])
        is_object = isinstance(key, tuple) and isinstance(carried[key], types.Sequence | types.Mapping)
        m.state.slots[key] = held = new(m, held) if is_object else held
        if isinstance(held, Ref) and key in shared:
            m.captured.add(held.id)
            m.aliases[held.id] = shared[key]
    head, outer = m.state, m.block
    item, copy = fresh(name, item_sort(over.sort)), fresh(name, item_sort(over.sort))
    m.definitions[copy.name] = ir.Call("item", (m.definition(over),), copy.sort)
    if why := m.why_unknown(over):
        m.unknowns[copy.name] = why
    # A jump out of the loop may still read the item, which `For` does not allow, so the body has a copy.
    m.state, m.block, wider = head.assuming(), [ir.Assign(copy, item)], dict(carried)
    m.stack.append(entry)
    try:
        try:
            visit(copy)
        except Crash as crash:
            if m.catches(crash.cls):
                m.throw(Error(crash.cls))
            raise Impossible from None
        wider = _widen(m, head, carried, newest)
        wider = wider if entry.is_ordered else {key: _in_any_order(m, type_) for key, type_ in wider.items()}
        for key in wider:
            for state in (head, m.state):
                _note_sharing(state, key, shared)
        if wider == carried:
            _carry(m, {home: encode(m, _current(m, key), carried[key]) for key, home in homes.items()})
    except PathEnded:
        pass
    finally:
        m.stack.pop()
        body, m.block = m.block, outer
    m.name(item, m.names.get(copy.name, "_"))
    m.block += [*(ir.Assign(flag, const(False)) for flag in entry.flags), ir.For(item, over, tuple(body))]
    m.state = head
    return wider


def _in_any_order(m: Machine, type_: types.Type) -> types.Type:
    """What can be known of something that is built from items whose order is not."""
    if isinstance(type_, types.Sequence) and type_.cls not in types.SETS:
        return replace(type_, is_ordered=False)
    return types.Hidden(type_, m.reason(UNORDERED)) if type_ == types.STR else type_


def _note_sharing(state: State, key: Hashable, shared: dict[Hashable, list[Value]]) -> None:
    """A variable goes round a loop as a copy of its object, which is wrong if either is then altered."""
    for leaf in leaves(state.slots.get(key, NONE)) if isinstance(key, tuple) else ():
        if has_type(leaf, types.Sequence | types.Mapping) and types.is_mutable(leaf.type):
            whole: Value = leaf
            while isinstance(whole, Symbolic) and whole.origin:
                whole = whole.origin[0]
            shared.setdefault(key, []).append(whole)
        elif isinstance(leaf, Ref) and any(leaf in held_in(v) for other, v in state.slots.items() if other != key):
            shared.setdefault(key, [])


def _is_doubt(key: Hashable) -> bool:
    """Whether a slot only says that some attributes are no longer known."""
    return isinstance(key, InputSlot) and (isinstance(key.address, type) or key.attribute == "*")


def _current(m: Machine, key: Hashable) -> Value:
    def fill(value: Value) -> Value:
        if isinstance(value, Choice):
            return Choice(value.test, fill(value.then), fill(value.otherwise))
        if value is KEPT and isinstance(original, Symbolic):
            return replace(original, expr=m.let(ir.Call("cast", (original.expr,), original.expr.sort)))
        if isinstance(value, Entries) and value.base and original is not UNDEFINED:
            # It says what has changed if the input is a dict at all.
            return merge(is_held_as(uncast(value.base.expr), ["map"]), value, UNDEFINED)
        return original if value is KEPT else value

    original = m.originals.get(key, UNDEFINED)
    return fill(m.state.slots.get(key, KEPT if isinstance(key, InputSlot) else UNDEFINED))


def _widen(m: Machine, head: State, carried: dict[Hashable, types.Type], newest: int) -> dict[Hashable, types.Type]:
    """The type of each slot that the body has changed. Objects whose `id` is above `newest` are the body's own."""
    wider = dict(carried)
    for key, value in list(m.state.slots.items()):
        before = head.slots.get(key)
        if _is_doubt(key):
            wider[key] = _FORGOTTEN
        elif key in carried:
            if carried[key] != _FORGOTTEN:
                wider[key] = types.join(carried[key], type_of(m, _current(m, key)))
        elif isinstance(key, Memo) or (isinstance(key, Ref) and key.id > newest) or before is value or before == value:
            continue
        elif isinstance(key, Ref) and before is None:
            raise Unsupported("it takes items from one iterator again and again")
        elif isinstance(key, tuple) and (before is None or getattr(before, "type", None) is _FORGOTTEN):
            if not _is_per_item(getattr(key[0], "id", key[0]), newest):
                wider[key] = _FORGOTTEN
        elif before or (isinstance(key, InputSlot) and not _is_per_item(key.address, newest)):
            wider[key] = types.join(type_of(m, before or m.originals[key]), type_of(m, _current(m, key)))
    return wider


def _is_per_item(place: Hashable, newest: int) -> bool:
    while isinstance(place, tuple):
        place = place[0]
    return place > newest if isinstance(place, int) else not isinstance(place, ir.Var) or "#" in place.name


def _carry(m: Machine, values: dict[ir.Var, ir.Expr]) -> None:
    """Assign to all the variables at once."""
    later = []
    for at, (home, value) in enumerate(values.items()):
        if any(home.name in names_in(other) for other in list(values.values())[at + 1 :]):
            spare = fresh("_next", home.sort)
            m.block.append(ir.Assign(spare, value))
            later.append(ir.Assign(home, spare))
        else:
            m.block.append(ir.Assign(home, value))
    m.block += later
