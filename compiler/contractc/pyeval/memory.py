"""Loads: splitting a value into its cases, and reading what a list, dict or set now holds."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import in_order
from contractc.pyeval.machine import Machine
from contractc.pyeval.merging import group_by_type, merge, selector, test_of
from contractc.pyeval.signals import Crash, Impossible, Unsupported
from contractc.pyeval.state import InputSlot, Memo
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
    narrow,
    tuple_of,
)
from contractc.rules import cast, const, disjoin
from contractc.rules.logic import FALSE, TRUE, is_null, make, uncast
from contractc.rules.sorts import INTEGER

CHANGED = "earlier code may have changed it"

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
        return cases(m, expand(m, value), use)
    if value is UNDEFINED:
        raise Crash(UnboundLocalError)
    return use(value) or NONE


def contents(m: Machine, value: Value, use: Callable[[Value], Value | None]) -> Value:
    """As `cases`, with what a list, dict or set now holds in place of its identity."""

    def held(one: Value) -> Value:
        found = _held(m, one)
        return use(one) or NONE if found is one else cases(m, found, use)

    return cases(m, value, held)


def condition_of(m: Machine, value: Value, test: Callable[[Value], ir.Expr]) -> ir.Expr:
    return test_of(contents(m, value, lambda one: boolean(test(one))))


def by_class(
    m: Machine, value: Value, answer: Callable[[type], bool | None], test: Callable[[Value], ir.Expr]
) -> ir.Expr:
    """A test that a model's class may settle, so that no path is followed for each member of a large union.

    `test` is for any other value, and for a class to which `answer` gives None.
    """

    def settled(one: Value) -> bool | None:
        answers = set(map(answer, types.models_of(one.type))) if isinstance(one, Symbolic) else set()
        return answers.pop() if len(answers) == 1 else None

    if all(settled(leaf) is not None for leaf in leaves(value)):
        return m.simplify(selector(value, lambda leaf: bool(settled(leaf))))
    if isinstance(value, Choice):
        return m.test(value.test, *(partial(by_class, m, arm, answer, test) for arm in (value.then, value.otherwise)))
    if has_type(value, types.Union | types.Decoded):
        return by_class(m, expand(m, value), answer, test)
    return test(value)


def held_by(m: Machine, value: Value) -> Value:
    """The contents of a list, dict or set that the code has built; any other value as it is."""
    return m.state.slots.get(value, UNDEFINED) if isinstance(value, Ref) else value


def _held(m: Machine, value: Value) -> Value:
    if isinstance(value, Ref):
        return m.state.slots.get(value, UNDEFINED)
    if has_type(value, types.Sequence | types.Mapping):
        found = m.state.slots.get(InputSlot(address(value.expr))) if m.has_changes else None
        if found:
            return group_by_type(_with_kept(found, value), contents=True)
    return value


def _with_kept(value: Value, original: Symbolic) -> Value:
    """Where the input may be a list or a dict, its slot has what has become of it in either case."""
    if isinstance(value, Choice):
        return merge(value.test, _with_kept(value.then, original), _with_kept(value.otherwise, original))
    other = list if isinstance(original.type, types.Mapping) else dict
    return original if value is KEPT or class_of(value) is other else value


def expand(m: Machine, value: Symbolic) -> Value:
    """One step from a value whose type is a union, or needs decoding, towards its cases."""
    expr, type_ = value.expr, value.type
    result: Value
    match type_:
        case types.Json():
            result = NONE
            for test, member in reversed(_JSON_CASES):
                result = merge(make(test, expr), narrow(expr, member), result)
            result = merge(is_null(expr), NONE, _without_last(result))
        case types.Union():
            result = _member(expr, type_)
        case types.Decoded():
            result = _decode(m, value, type_)
        case types.Fixed():
            result = UNDEFINED if type_.value is UNDEFINED.value else Constant(type_.value)
        case types.Hidden():
            result = m.unknown(type_.reason, type_.type)
        case types.Raised():
            result = Error(type_.cls, (expr,))
        case types.Row():
            items = (narrow(make("index", expr, const(at)), item) for at, item in enumerate(type_.items))
            result = tuple_of(*(replace(item, origin=(value, None)) for item in items), cls=type_.cls)
        case _:
            return value
    return _with_origin(m, result, value)


def _without_last(choice: Value) -> Value:
    if not isinstance(choice, Choice):
        return choice
    return choice.then if choice.otherwise is NONE else replace(choice, otherwise=_without_last(choice.otherwise))


def _member(expr: ir.Expr, union: types.Union) -> Value:
    if not union.members:
        raise Impossible
    if types.is_tagged(union):
        tag, held = cast(make("index", expr, const(0)), INTEGER), make("index", expr, const(1))
        arms = [(make("eq", tag, const(at)), narrow(held, member)) for at, member in enumerate(union.members)]
    else:
        members = sorted(union.members, key=lambda member: "null" not in types.json_kinds(member))
        arms = [(is_held_as(expr, types.json_kinds(member)), narrow(expr, member)) for member in members]
    result: Value = arms.pop()[1]
    for test, arm in reversed(arms):
        result = merge(test, arm, result)
    return result


def is_held_as(expr: ir.Expr, kinds: Iterable[str]) -> ir.Expr:
    return disjoin(*(is_null(expr) if kind == "null" else make(f"is_{kind}", expr) for kind in sorted(kinds)))


def _decode(m: Machine, value: Symbolic, type_: types.Decoded) -> Value:
    key = Memo((type_, value.expr))
    if key not in m.state.slots:
        if types.is_mutable(type_) and _has_inner_change(m, value):
            return m.unknown(CHANGED)
        m.state.slots[key] = found = m.bind(type_.read(m, value.expr))
        return found
    return m.state.slots[key]


def _has_inner_change(m: Machine, value: Symbolic) -> bool:
    """Whether the code may have changed a part of the input, other than by assigning to its own attributes."""
    if not (path := input_path(m, value)):
        return False
    inside = (change.path for change in m.changes if change.path[: len(path)] == path)
    return any(other[-1] is None or len(other) > len(path) + 1 for other in inside)


def _with_origin(m: Machine, value: Value, source: Symbolic) -> Value:
    """A value that stands for a part of the input, so that a change to it counts as one."""
    match value:
        case Choice():
            return Choice(value.test, _with_origin(m, value.then, source), _with_origin(m, value.otherwise, source))
        case Symbolic() if source.origin and types.is_mutable(value.type):
            return replace(value, origin=source.origin)
        case Ref() | Instance():
            m.sources.setdefault(value.id, source)
    return value


def lift(value: Value) -> Value:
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
        held = group_by_type(held, contents=True)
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

    def unfold(expr: ir.Expr, cls: Any) -> Value:
        match expr := m.definition(expr):
            case ir.Call("if", (test, then, otherwise)):
                return m.branch(test, lambda: unfold(then, cls), lambda: unfold(otherwise, cls))
            case ir.Const(held) if expr.sort.kind in ("string", "integer", "boolean"):
                return use(cls(held.value)) or NONE
        raise Unsupported("it needs a constant")

    def one(case: Value) -> Value | None:
        if isinstance(case, Symbolic) and isinstance(case.type, types.Scalar):
            return unfold(case.expr, case.type.cls)
        if found := constant_of(m, case):
            return use(found.value)
        raise Unsupported("it needs a constant")

    return cases(m, value, one)


def address(expr: ir.Expr) -> Hashable:
    """What is equal for the ways to spell one place in the input."""
    match expr := uncast(expr):
        case ir.Get():
            return address(expr.target), expr.key
        case ir.Call("get" | "index", (whole, key, *_)):
            return address(whole), key
    return expr


def input_path(m: Machine, value: Value) -> tuple[str | None, ...] | None:
    """Where an object is in the input; None for one that the code has built."""
    if isinstance(value, Ref | Instance):
        return input_path(m, m.sources[value.id]) if value.id in m.sources else None
    if not isinstance(value, Symbolic):
        return None
    if value.origin is None:
        root = uncast(value.expr)
        if isinstance(root, ir.Var) and "#" not in root.name:
            return (root.name,)
        return None if m.why_unknown(root) else ("value", None)
    parent, key = value.origin
    field = key.value if is_object(parent) and isinstance(key, Constant) else None
    return (*(input_path(m, parent) or ("value",)), field)


def is_altered(m: Machine, value: Symbolic) -> bool:
    """Whether a list or dict of the input may no longer be as it was sent."""
    held = m.state.slots.get(InputSlot(address(value.expr))) if m.has_changes else None
    if isinstance(held, Entries) and value.type == types.JSON:
        return is_possible(m, make("is_map", value.expr))
    return held is not None


def is_as_sent(m: Machine, value: Symbolic) -> bool:
    """Whether neither it nor anything inside it can have been altered. A change to the whole input spares its parts."""
    if not m.has_changes:
        return True
    places = {slot.address for slot in m.state.slots if isinstance(slot, InputSlot)}
    return address(value.expr) not in places and all(
        isinstance(each, ir.Var) and each.name == "value" for each in places
    )


def is_possible(m: Machine, test: ir.Expr) -> bool:
    return m.simplify(test) != FALSE


def is_sure(m: Machine, test: ir.Expr) -> bool:
    return m.simplify(test) == TRUE
