"""Looking at values: splitting them into cases, and reading and changing what lists, dicts and objects hold."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import in_order
from contractc.pyeval.machine import Change, Machine, Memo, Sent, narrowed, test_of
from contractc.pyeval.merging import choose, grouped
from contractc.pyeval.signals import Crash, Impossible, Reason, Unsupported
from contractc.pyeval.values import (
    KEPT,
    NONE,
    UNDEFINED,
    Bound,
    Choice,
    Closure,
    Constant,
    Entries,
    Error,
    Instance,
    Items,
    Ref,
    Symbolic,
    Value,
    boolean,
    has_type,
    is_object,
    leaves,
    tuple_of,
)
from contractc.rules import cast, const, disjoin
from contractc.rules.logic import FALSE, TRUE, is_null, is_path, make, uncast
from contractc.rules.sorts import ANY, INTEGER

CHANGED = "earlier code may have changed it"
EVERY = "*"
"""In place of an attribute's name."""

_JSON_CASES: tuple[tuple[str, types.Type], ...] = (
    ("is_string", types.STR), ("is_map", types.JSON_DICT), ("is_list", types.JSON_LIST),
    ("is_boolean", types.BOOL), ("is_number", types.REAL),
)  # fmt: skip
_LAZY = types.Union | types.Json | types.Decoded | types.Fixed | types.Hidden | types.Row | types.Raised
_MOST_LISTED = 10_000


def cases(m: Machine, value: Value, use: Callable[[Value], Value | None]) -> Value:
    """Use a value once for each class that it may have."""
    if isinstance(value, Choice):
        return m.branch(value.test, lambda: cases(m, value.then, use), lambda: cases(m, value.otherwise, use))
    if has_type(value, _LAZY):
        return cases(m, expanded(m, value), use)
    if value is UNDEFINED:
        raise Crash(UnboundLocalError)
    return use(value) or NONE


def contents(m: Machine, value: Value, use: Callable[[Value], Value | None]) -> Value:
    """As `cases`, with what a list, dict or set now holds in place of its identity."""

    def held(one: Value) -> Value:
        found = _held(m, one)
        return use(one) or NONE if found is one else cases(m, found, use)

    return cases(m, value, held)


def tested(m: Machine, value: Value, test: Callable[[Value], ir.Expr]) -> ir.Expr:
    return test_of(contents(m, value, lambda one: boolean(test(one))))


def held_by(m: Machine, value: Value) -> Value:
    """The contents of a list, dict or set that the code has built; any other value as it is."""
    return m.state.slots.get(value, UNDEFINED) if isinstance(value, Ref) else value


def _held(m: Machine, value: Value) -> Value:
    if isinstance(value, Ref):
        return m.state.slots.get(value, UNDEFINED)
    if has_type(value, types.Sequence | types.Mapping):
        found = m.state.slots.get(Sent(address(value.expr))) if m.has_changes else None
        return grouped(_with_kept(found, lambda: value), contents=True) if found else value
    return value


def _with_kept(value: Value, original: Callable[[], Value]) -> Value:
    if isinstance(value, Choice):
        return choose(value.test, _with_kept(value.then, original), _with_kept(value.otherwise, original))
    return original() if value is KEPT else value


def expanded(m: Machine, value: Symbolic) -> Value:
    """One step from a value whose type is a union, or needs decoding, towards its cases."""
    expr, type_ = value.expr, value.type
    result: Value
    match type_:
        case types.Json():
            result = NONE
            for test, member in reversed(_JSON_CASES):
                result = choose(make(test, expr), narrowed(expr, member), result)
            result = choose(is_null(expr), NONE, _without_last(result))
        case types.Union():
            result = _member(expr, type_)
        case types.Decoded():
            result = _decoded(m, value, type_)
        case types.Fixed():
            result = UNDEFINED if type_.value is UNDEFINED.value else Constant(type_.value)
        case types.Hidden():
            result = m.unknown(type_.reason, type_.type)
        case types.Raised():
            result = Error(type_.cls, (expr,))
        case types.Row():
            items = (narrowed(make("index", expr, const(at)), item) for at, item in enumerate(type_.items))
            result = tuple_of(*(replace(item, origin=(value, None)) for item in items), cls=type_.cls)
        case _:
            return value
    return _from(m, result, value)


def _without_last(choice: Value) -> Value:
    if not isinstance(choice, Choice):
        return choice
    return choice.then if choice.otherwise is NONE else replace(choice, otherwise=_without_last(choice.otherwise))


def _member(expr: ir.Expr, union: types.Union) -> Value:
    if not union.members:
        raise Impossible
    if types.is_tagged(union):
        tag, held = cast(make("index", expr, const(0)), INTEGER), make("index", expr, const(1))
        arms = [(make("eq", tag, const(at)), narrowed(held, member)) for at, member in enumerate(union.members)]
    else:
        members = sorted(union.members, key=lambda member: "null" not in types.json_kinds(member))
        arms = [(is_held_as(expr, types.json_kinds(member)), narrowed(expr, member)) for member in members]
    result: Value = arms.pop()[1]
    for test, arm in reversed(arms):
        result = choose(test, arm, result)
    return result


def is_held_as(expr: ir.Expr, kinds: Iterable[str]) -> ir.Expr:
    return disjoin(*(is_null(expr) if kind == "null" else make(f"is_{kind}", expr) for kind in sorted(kinds)))


def _decoded(m: Machine, value: Symbolic, type_: types.Decoded) -> Value:
    key = Memo((type_, value.expr))
    if key not in m.state.slots:
        if types.is_mutable(type_) and _has_inner_change(m, value):
            return m.unknown(CHANGED)
        m.state.slots[key] = found = m.bind(type_.read(m, value.expr))
        return found
    return m.state.slots[key]


def _has_inner_change(m: Machine, value: Symbolic) -> bool:
    """Whether the code may have changed a part of the input, other than by assigning to its own attributes."""
    if not (path := _path(m, value)):
        return False
    inside = (change.path for change in m.changes if change.path[: len(path)] == path)
    return any(other[-1] is None or len(other) > len(path) + 1 for other in inside)


def _from(m: Machine, value: Value, source: Symbolic) -> Value:
    """A value that stands for a part of the input, so that a change to it counts as one."""
    match value:
        case Choice():
            return Choice(value.test, _from(m, value.then, source), _from(m, value.otherwise, source))
        case Symbolic() if source.origin and types.is_mutable(value.type):
            return replace(value, origin=source.origin)
        case Ref() | Instance():
            m.sources.setdefault(value.id, source)
    return value


def listed(value: Value) -> Value:
    """A constant collection as its items or entries; any other value as it is."""
    held = value.value if isinstance(value, Constant) else None
    if isinstance(held, dict | MappingProxyType):
        return Entries({key: Constant(item) for key, item in held.items()})
    if isinstance(held, (list, tuple, range, *types.SETS)):
        if len(held) > _MOST_LISTED:
            raise Unsupported("it has too many items")
        return tuple_of(*map(Constant, in_order(held)), cls=tuple if isinstance(held, range) else type(held))
    return value


def new(m: Machine, held: Value) -> Value:
    """A list, dict or set with these contents. A tuple needs no identity."""
    if isinstance(held, Choice):
        held = grouped(held, contents=True)
    if all(class_of(leaf) in (tuple, frozenset) for leaf in leaves(held)):
        return held
    ref = Ref(next(m.ids))
    m.state.slots[ref] = m.bind(held, "_items", contents=True)
    return ref


def class_of(value: Value) -> type | None:
    """Of one case of a value, with contents in place of a `Ref`; None if it is not known."""
    match value:
        case Constant():
            return type(value.value)
        case Symbolic():
            cls: type | None = getattr(value.type, "cls", None)
            return cls
        case Items() | Entries() | Instance() | Error():
            return value.cls
        case Closure() | Bound():
            return type(class_of)
    return None


def constant_of(m: Machine, value: Value) -> Constant | None:
    """A value as one object, if nothing in it depends on the input."""
    held = held_by(m, value)
    if isinstance(held, Items) and (items := held.values) is not None and held.cls in (list, tuple, *types.SETS):
        parts = [constant_of(m, item) for item in items]
        return Constant(held.cls(part.value for part in parts if part)) if all(parts) else None
    if isinstance(held, Entries) and held.base is None and held.cls is dict:
        entries = {key: constant_of(m, item) for key, item in held.entries.items()}
        return Constant({key: item.value for key, item in entries.items() if item}) if all(entries.values()) else None
    return held if isinstance(held, Constant) and type(held.value) is not type(KEPT.value) else None


def constant_slice(m: Machine, *bounds: Value) -> slice | None:
    """A start, stop and step as Python's own slice, if all are constants."""
    found = [constant_of(m, bound) for bound in bounds]
    return slice(*[bound.value for bound in found if bound]) if all(found) else None


def each_constant(m: Machine, value: Value, use: Callable[[Any], Value | None]) -> Value:
    """Use each of the few constants that a value may be. Raises Unsupported if it may be anything else."""

    def unfolded(expr: ir.Expr, cls: Any) -> Value:
        match expr := m.definition(expr):
            case ir.Call("if", (test, then, otherwise)):
                return m.branch(test, lambda: unfolded(then, cls), lambda: unfolded(otherwise, cls))
            case ir.Const(held) if expr.sort.kind in ("string", "integer", "boolean"):
                return use(cls(held.value)) or NONE
        raise Unsupported("it needs a constant")

    def one(case: Value) -> Value | None:
        if isinstance(case, Symbolic) and isinstance(case.type, types.Scalar):
            return unfolded(case.expr, case.type.cls)
        if found := constant_of(m, case):
            return use(found.value)
        raise Unsupported("it needs a constant")

    return cases(m, value, one)


# Changes


def address(expr: ir.Expr) -> Hashable:
    """What is equal for the ways to spell one place in the input."""
    match expr := uncast(expr):
        case ir.Get():
            return address(expr.target), expr.key
        case ir.Call("get" | "index", (whole, key, *_)):
            return address(whole), key
    return expr


def _path(m: Machine, value: Value) -> tuple[str | None, ...] | None:
    """Where an object is in the input; None for one that the code has built."""
    if isinstance(value, Ref | Instance):
        return _path(m, m.sources[value.id]) if value.id in m.sources else None
    if not isinstance(value, Symbolic):
        return None
    if value.origin is None:
        root = uncast(value.expr)
        if isinstance(root, ir.Var) and "#" not in root.name:
            return (root.name,)
        return None if m.doubt(root) else ("value", None)
    parent, key = value.origin
    field = key.value if is_object(parent) and isinstance(key, Constant) else None
    return (*(_path(m, parent) or ("value",)), field)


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
    if path := _path(m, target):
        m.changes.append(Change((*path, None), None, types.OPAQUE))
    if isinstance(target, Ref):
        m.state.slots[target] = m.bind(held, m.name_of(target), contents=True)
    elif isinstance(target, Symbolic) and not m.doubt(target.expr):
        slot, m.has_changes = Sent(address(target.expr)), True
        _detach_copies(m, target)
        m.originals[slot] = choose(is_held_as(uncast(target.expr), types.json_kinds(target.type)), target, UNDEFINED)
        # Code that has run before may be followed more than once, but made its change only once.
        m.state.slots[slot] = m.unknown(CHANGED, target.type) if m.assumes_success else m.bind(held, contents=True)
        if target.origin:
            _store_in_parent(m, target, *target.origin)


def _detach_copies(m: Machine, target: Symbolic) -> None:
    """A copy of a part of the input has the same expression, and so would seem to change with it."""

    def detached(value: Value, *, is_contents: bool) -> Value:
        if isinstance(value, Choice):
            then, otherwise = (detached(arm, is_contents=is_contents) for arm in (value.then, value.otherwise))
            return value if then is value.then and otherwise is value.otherwise else Choice(value.test, then, otherwise)
        if not (has_type(value, types.Sequence | types.Mapping) and address(value.expr) == address(target.expr)):
            return value
        is_copy = is_contents or class_of(value) is not class_of(target)
        return replace(value, expr=m.define(value.expr, "_copy", is_there)) if is_copy else value

    is_there = is_held_as(uncast(target.expr), types.json_kinds(target.type))
    for key, value in m.state.slots.items():
        if not isinstance(key, Sent | Memo):
            m.state.slots[key] = detached(value, is_contents=isinstance(key, Ref))


def _store_in_parent(m: Machine, child: Symbolic, parent: Value, key: Value | None) -> None:
    def with_child(held: Value) -> Value:
        base = held.base if isinstance(held, Entries) else held
        if isinstance(key, Constant) and isinstance(base, Symbolic) and isinstance(base.type, types.Mapping):
            entries = held.entries if isinstance(held, Entries) else {}
            return Entries({key.value: child, **entries}, base, base.type.cls)
        return m.unknown(CHANGED, held.type) if isinstance(held, Symbolic) else held

    def one(case: Value) -> None:
        if isinstance(case, Symbolic) and isinstance(case.type, types.Record):
            if not is_path(case.expr) or None in (_path(m, case) or ()):
                m.state.slots[Sent(case.type.cls, key.value if isinstance(key, Constant) else EVERY)] = Constant(True)
        elif isinstance(case, Ref | Symbolic):
            _store(m, case, contents(m, case, with_child))

    cases(m, parent, one)


def _attribute_slot(owner: Instance | Symbolic, name: str) -> Sent:
    return Sent(owner.id if isinstance(owner, Instance) else address(owner.expr), name)


def assigned_attribute(m: Machine, owner: Instance | Symbolic, name: str, original: Callable[[], Value]) -> Value:
    """What the code has put in an attribute, or else the original."""
    slots, cls = m.state.slots, class_of(owner)

    def kept() -> Value:
        doubts = [_attribute_slot(owner, EVERY), Sent(cls, name), Sent(cls, EVERY)]
        if isinstance(owner, Instance) and owner.base:
            doubts.append(_attribute_slot(owner.base, EVERY))
        return m.unknown(CHANGED) if any(slot in slots for slot in doubts) else original()

    def resolved(held: Value) -> Value:
        if isinstance(held, Choice):
            return m.branch(held.test, lambda: resolved(held.then), lambda: resolved(held.otherwise))
        return kept() if held is KEPT else held

    return resolved(slots.get(_attribute_slot(owner, name), KEPT))


def assigned_names(m: Machine, owner: Instance | Symbolic) -> list[str]:
    place = _attribute_slot(owner, EVERY).address
    return [key.attribute for key in m.state.slots if isinstance(key, Sent) and key.attribute and key.address == place]


def assign_attribute(m: Machine, owner: Instance | Symbolic, name: str, value: Value, type_: types.Type) -> None:
    cls, path = class_of(owner), _path(m, owner)
    if path:
        m.changes.append(Change((*path, name), cls, type_))
    if isinstance(owner, Symbolic) and (m.assumes_success or None in (path or ()) or not is_path(owner.expr)):
        # Another expression may stand for the same object, so this attribute is in doubt in all of its class.
        m.state.slots[Sent(cls, name)] = Constant(True)
    if name == EVERY:
        for other in assigned_names(m, owner):
            del m.state.slots[_attribute_slot(owner, other)]
    if isinstance(owner, Instance) and owner.id in m.captured:
        m.state.slots[Sent(cls, name)] = Constant(True)
    m.state.slots[slot := _attribute_slot(owner, name)] = m.bind(value, name)
    m.originals[slot] = Symbolic(ir.Const(ir.Json("null"), ANY), types.Hidden(types.OPAQUE, m.reason(CHANGED)))


def spoil(m: Machine, value: Value, why: Reason, seen: set[int] | None = None) -> None:
    """Unknown code has been given a value, and may have changed whatever in it can change."""
    seen = set() if seen is None else seen
    for leaf in leaves(value):
        match leaf:
            case Ref() if leaf.id not in seen:
                seen.add(leaf.id)
                spoil(m, held := m.state.slots.get(leaf, NONE), why, seen)
                kinds = {class_of(each) for each in leaves(held)} - {type(KEPT.value)}
                _store(m, leaf, m.unknown(why, types.Opaque(kinds.pop() if len(kinds) == 1 else None)))
                for other in _sharers(m, leaf):
                    spoil(m, other, why, seen)
            case Instance():
                assign_attribute(m, leaf, EVERY, Constant(True), types.OPAQUE)
            case Symbolic() if types.is_mutable(leaf.type):
                _spoil_input(m, leaf, why)
            case Items() | Entries() | Bound():
                for part in _parts(leaf):
                    spoil(m, part, why, seen)
            case Closure():
                for key, held in list(m.state.slots.items()):
                    if isinstance(key, tuple) and key[0] is leaf.frame and not isinstance(held, Closure):
                        spoil(m, held, why, seen)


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


def _spoil_input(m: Machine, value: Symbolic, why: Reason) -> None:
    def one(case: Value) -> None:
        if not isinstance(case, Symbolic):
            spoil(m, case, why)
        elif isinstance(case.type, types.Record):
            assign_attribute(m, case, EVERY, Constant(True), types.OPAQUE)
        elif types.is_mutable(case.type):
            _store(m, case, m.unknown(why, case.type))

    if value.type != types.NEVER and not m.doubt(value.expr):
        cases(m, value, one)


def is_altered(m: Machine, value: Symbolic) -> bool:
    """Whether a list or dict of the input may no longer be as it was sent."""
    return m.has_changes and Sent(address(value.expr)) in m.state.slots


def is_possible(m: Machine, test: ir.Expr) -> bool:
    return m.decided(test) != FALSE


def is_sure(m: Machine, test: ir.Expr) -> bool:
    return m.decided(test) == TRUE
