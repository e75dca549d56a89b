"""Stores to lists, dicts and attributes, and what unknown code may do to them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED, address, cases, class_of, contents, input_path, is_held_as
from contractc.pyeval.merging import merge
from contractc.pyeval.signals import Reason, Unsupported
from contractc.pyeval.state import Change, InputSlot, Memo
from contractc.pyeval.values import (
    KEPT,
    NONE,
    UNDEFINED,
    Bound,
    Choice,
    Closure,
    Constant,
    Entries,
    Instance,
    Items,
    Ref,
    Symbolic,
    Value,
    has_type,
    leaves,
)
from contractc.rules.logic import is_path, uncast
from contractc.rules.sorts import ANY

EVERY = "*"
"""In place of an attribute's name."""


def update(m: Machine, target: Value, change: Callable[[Value], Value]) -> None:
    """Give a list, dict or set new contents."""

    def one(case: Value) -> None:
        if isinstance(case, Constant):
            raise Unsupported("it alters a global")
        if isinstance(case, Ref) and case.id in m.captured:
            raise Unsupported("another list or dict holds the one that it alters")
        _store(m, case, contents(m, case, change))

    cases(m, target, one)


def _store(m: Machine, target: Value, held: Value) -> None:
    if path := input_path(m, target):
        m.changes.append(Change((*path, None), None, types.OPAQUE))
    if isinstance(target, Ref):
        m.stores[target] += 1
        m.state.slots[target] = m.bind(held, m.name_of(target), contents=True)
    elif isinstance(target, Symbolic) and not m.why_unknown(target.expr):
        slot, m.has_changes = InputSlot(address(target.expr)), True
        m.stores[slot] += 1
        _detach_copies(m, target)
        m.originals[slot] = merge(is_held_as(uncast(target.expr), types.json_kinds(target.type)), target, UNDEFINED)
        # Code that has run before may be followed more than once, but made its change only once.
        m.state.slots[slot] = m.unknown(CHANGED, target.type) if m.assumes_success else m.bind(held, contents=True)
        if target.origin:
            _store_in_parent(m, target, *target.origin)


def _detach_copies(m: Machine, target: Symbolic) -> None:
    """A copy of a part of the input has the same expression, and so would seem to change with it."""

    def detach(value: Value, *, is_contents: bool) -> Value:
        if isinstance(value, Choice):
            then, otherwise = (detach(arm, is_contents=is_contents) for arm in (value.then, value.otherwise))
            return value if then is value.then and otherwise is value.otherwise else Choice(value.test, then, otherwise)
        if not (has_type(value, type(target.type)) and address(value.expr) == address(target.expr)):
            return value
        is_copy = is_contents or class_of(value) is not class_of(target)
        return replace(value, expr=m.define(value.expr, "_copy", is_there)) if is_copy else value

    is_there = is_held_as(uncast(target.expr), types.json_kinds(target.type))
    for key, value in m.state.slots.items():
        if not isinstance(key, InputSlot | Memo):
            m.state.slots[key] = detach(value, is_contents=isinstance(key, Ref))


def _store_in_parent(m: Machine, child: Symbolic, parent: Value, key: Value | None) -> None:
    def with_child(held: Value) -> Value:
        base = held.base if isinstance(held, Entries) else held
        if isinstance(key, Constant) and isinstance(base, Symbolic) and isinstance(base.type, types.Mapping):
            entries = held.entries if isinstance(held, Entries) else {}
            return Entries({key.value: child, **entries}, base, base.type.cls)
        return m.unknown(CHANGED, held.type) if isinstance(held, Symbolic) else held

    def one(case: Value) -> None:
        if isinstance(case, Symbolic) and isinstance(case.type, types.Record):
            if not is_path(case.expr) or None in (input_path(m, case) or ()):
                m.state.slots[InputSlot(case.type.cls, key.value if isinstance(key, Constant) else EVERY)] = Constant(
                    True
                )
        elif isinstance(case, Ref | Symbolic):
            _store(m, case, contents(m, case, with_child))

    cases(m, parent, one)


def _attribute_slot(owner: Instance | Symbolic, name: str) -> InputSlot:
    return InputSlot(owner.id if isinstance(owner, Instance) else address(owner.expr), name)


def assigned_attribute(m: Machine, owner: Instance | Symbolic, name: str, original: Callable[[], Value]) -> Value:
    """What the code has put in an attribute, or else the original."""
    slots, cls = m.state.slots, class_of(owner)

    def kept() -> Value:
        doubts = [_attribute_slot(owner, EVERY), InputSlot(cls, name), InputSlot(cls, EVERY)]
        if isinstance(owner, Instance) and owner.base:
            doubts.append(_attribute_slot(owner.base, EVERY))
        return m.unknown(CHANGED) if any(slot in slots for slot in doubts) else original()

    def resolve(held: Value) -> Value:
        if isinstance(held, Choice):
            return m.branch(held.test, lambda: resolve(held.then), lambda: resolve(held.otherwise))
        return kept() if held is KEPT else held

    return resolve(slots.get(_attribute_slot(owner, name), KEPT))


def assigned_names(m: Machine, owner: Instance | Symbolic) -> list[str]:
    place = _attribute_slot(owner, EVERY).address
    return [
        key.attribute for key in m.state.slots if isinstance(key, InputSlot) and key.attribute and key.address == place
    ]


def assign_attribute(m: Machine, owner: Instance | Symbolic, name: str, value: Value, type_: types.Type) -> None:
    cls, path = class_of(owner), input_path(m, owner)
    if path:
        m.changes.append(Change((*path, name), cls, type_))
    if isinstance(owner, Symbolic) and (m.assumes_success or None in (path or ()) or not is_path(owner.expr)):
        # Another expression may stand for the same object, so this attribute is in doubt in all of its class.
        m.state.slots[InputSlot(cls, name)] = Constant(True)
    if name == EVERY:
        for other in assigned_names(m, owner):
            del m.state.slots[_attribute_slot(owner, other)]
    if isinstance(owner, Instance) and owner.id in m.captured:
        m.state.slots[InputSlot(cls, name)] = Constant(True)
    m.state.slots[slot := _attribute_slot(owner, name)] = m.bind(value, name)
    m.originals[slot] = Symbolic(ir.Const(ir.Json("null"), ANY), types.Hidden(types.OPAQUE, m.reason(CHANGED)))


def havoc(m: Machine, value: Value, why: Reason, seen: set[int] | None = None) -> None:
    """Unknown code has been given a value, and may have changed whatever in it can change."""
    seen = set() if seen is None else seen
    for leaf in leaves(value):
        match leaf:
            case Ref() if leaf.id not in seen:
                seen.add(leaf.id)
                havoc(m, held := m.state.slots.get(leaf, NONE), why, seen)
                kinds = {class_of(each) for each in leaves(held)} - {type(KEPT.value)}
                _store(m, leaf, m.unknown(why, types.Opaque(kinds.pop() if len(kinds) == 1 else None)))
                for other in _sharers(m, leaf):
                    havoc(m, other, why, seen)
            case Instance():
                assign_attribute(m, leaf, EVERY, Constant(True), types.OPAQUE)
            case Symbolic() if types.is_mutable(leaf.type):
                _havoc_input(m, leaf, why)
            case Items() | Entries() | Bound():
                for part in _parts(leaf):
                    havoc(m, part, why, seen)
            case Closure():
                for key, held in list(m.state.slots.items()):
                    if isinstance(key, tuple) and key[0] is leaf.frame and not isinstance(held, Closure):
                        havoc(m, held, why, seen)


def _sharers(m: Machine, ref: Ref) -> list[Value]:
    """The objects that may be, or may hold, another copy of one."""
    if ref.id not in m.captured:
        return []

    def holds_copies(held: Value) -> bool:
        kinds = (leaf.type for leaf in leaves(held) if isinstance(leaf, Symbolic))
        return any(types.is_mutable(getattr(kind, "item", getattr(kind, "value", types.NEVER))) for kind in kinds)

    built = ((key, held) for key, held in m.state.slots.items() if isinstance(key, Ref))
    return [*m.aliases.get(ref.id, ()), *(key for key, held in built if key.id in m.captured or holds_copies(held))]


def held_in(value: Value) -> Iterator[Ref]:
    """The objects that a value is, or that its own items are."""
    for leaf in leaves(value):
        if isinstance(leaf, Ref):
            yield leaf
        elif isinstance(leaf, Items | Entries | Bound):
            for part in _parts(leaf):
                yield from held_in(part)


def _parts(value: Items | Entries | Bound) -> Iterable[Value]:
    if isinstance(value, Items):
        return [item for _, item in value.entries]
    return value.args if isinstance(value, Bound) else value.entries.values()


def _havoc_input(m: Machine, value: Symbolic, why: Reason) -> None:
    def one(case: Value) -> None:
        if not isinstance(case, Symbolic):
            havoc(m, case, why)
        elif isinstance(case.type, types.Record):
            assign_attribute(m, case, EVERY, Constant(True), types.OPAQUE)
        elif types.is_mutable(case.type):
            _store(m, case, m.unknown(why, case.type))

    if value.type != types.NEVER and not m.why_unknown(value.expr):
        cases(m, value, one)
