"""Going through the items of a value. A fixed list is unrolled, unless it is a long table; any other becomes a loop."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from enum import EnumType
from functools import partial

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import compares_as_json, pack, type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import address, cases, class_of, constant_of, contents, expand, lift
from contractc.pyeval.merging import selector
from contractc.pyeval.methods import special_method
from contractc.pyeval.mutation import held_in
from contractc.pyeval.signals import Crash, PathEnded, Unsupported
from contractc.pyeval.state import InputSlot, Memo
from contractc.pyeval.values import (
    ABSENT,
    NONE,
    Constant,
    Entries,
    Items,
    Ref,
    Stream,
    Symbolic,
    Value,
    Visit,
    leaves,
    narrow,
    tuple_of,
)
from contractc.pyeval.widening import fold
from contractc.rules import SortError, const, disjoin
from contractc.rules.logic import FALSE, make
from contractc.rules.passes.variables import assignment_counts, read

_LEAST_IN_A_TABLE = 13
_MOST_UNROLLED = 1000
_ITERATING = ("__iter__", "__getitem__")


def iterate(m: Machine, value: Value, visit: Visit, name: str = "_item") -> None:
    def one(case: Value) -> None:
        contents(m, case, lambda held: _iterate(m, case, held, _unless_altered(m, case, held, visit), name))

    cases(m, value, one)


def require_iterable(m: Machine, *values: Value) -> None:
    """Python raises when it makes an iterator, and not when it first asks for an item."""
    for value in values:
        require_method(m, value, *_ITERATING)


def require_method(m: Machine, value: Value, *names: str) -> None:
    """Python raises for a value whose class has none of these."""

    def one(held: Value) -> None:
        if _lacks(held, *names):
            raise Crash

    contents(m, value, one)


def _lacks(held: Value, *names: str) -> bool:
    own = class_of(held)
    return own not in (None, object) and not any(hasattr(own, name) for name in names)


def _unless_altered(m: Machine, whole: Value, held: Value, visit: Visit) -> Visit:
    """Python's loop over a list sees the items that its body adds or removes, and a rule's does not."""
    if class_of(held) is not list or not isinstance(whole, Ref | Symbolic):
        return visit
    slot = whole if isinstance(whole, Ref) else InputSlot(address(whole.expr))

    def visit_and_check(item: Value) -> None:
        before, count = m.state.slots.get(slot), m.stores[slot]
        visit(item)
        after = m.state.slots.get(slot)
        if m.stores[slot] > count and after and after != before and not m.reason_of(*leaves(after)):
            raise Unsupported("it alters the list that it goes through")

    return visit_and_check


def _iterate(m: Machine, whole: Value, held: Value, visit: Visit, name: str) -> None:
    if method := special_method(m, held, "__iter__"):
        return iterate(m, m.call(method), visit, name)
    if isinstance(held, Constant) and isinstance(held.value, str | bytes | EnumType):
        held = tuple_of(*map(Constant, held.value))
    held = lift(held)
    is_fixed = bool(constant_of(m, held))
    if isinstance(held, Entries) and not held.base:
        there = ((selector(item, lambda leaf: leaf is not ABSENT), key) for key, item in held.entries.items())
        held = Items(list, tuple((test, Constant(key)) for test, key in there))
    if isinstance(held, Items) and is_fixed and (table := _as_table(m, held)):
        as_loop = partial(_iterate, m, whole, table, visit, name)
        if len(held.entries) > _MOST_UNROLLED or _is_as_good(m, as_loop):
            return as_loop()
    if isinstance(held, Entries) and held.base:
        held = pack(m, held)
    match held:
        case Stream():
            if held.id is not None and Ref(held.id) in m.state.slots:
                raise Unsupported("its iterator was used before")
            if held.id is not None:
                m.state.slots[Ref(held.id)] = NONE
            held.each(visit)
        case Items() if held.cls not in types.SETS or all(isinstance(item, Constant) for _, item in held.entries):
            for test, item in without_repeats(held).entries:
                m.spend()
                m.when(test, partial(visit, item))
        case Items():
            _iterate(m, whole, pack(m, held), visit, name)
        case Symbolic(expr, types.Sequence(cls, types.Decoded() as encoded)) if cls in types.SETS:
            members = Stream(lambda add: fold(m, expr, lambda each: add(narrow(each, encoded)), name))
            iterate(m, m.call(Constant(set), [members]), visit, name)
        case Symbolic(expr, types.Sequence(cls, item_type, is_ordered)):
            if item_type != types.NEVER:
                over = distinct(m, held) if cls in types.SETS else expr
                # Python's order for a set of strings changes from run to run, so the rule's is as good as any.
                is_ordered = (cls not in types.SETS and is_ordered) or types.sort_of(item_type).kind == "string"

                def visit_item(each: ir.Expr) -> None:
                    visit(replace(narrow(each, item_type), origin=(whole, None)))

                fold(m, over, visit_item, name, is_ordered=is_ordered)
        case Symbolic(expr, types.Mapping()) if keys := m.state.slots.get(Memo(("keys", expr))):
            iterate(m, keys, visit, name)
        case Symbolic(expr, types.Mapping(key_type)):
            if key_type != types.NEVER:
                is_ordered = types.sort_of(key_type).kind != "integer"  # JavaScript sorts such keys.
                fold(m, make("keys", expr), lambda each: visit(key_of(each, key_type)), name, is_ordered=is_ordered)
        case Symbolic(expr, types.Scalar(base=base)) if base in (str, bytes):
            fold(m, make("characters", expr), lambda each: visit(character_of(each, base)), name)
        case Symbolic(expr, types.Hidden()):
            _iterate(m, whole, expand(m, held), visit, name)
        case Symbolic(expr, types.Opaque()):
            why = m.why_unknown(expr) or m.reason()
            fold(m, m.unknown(why, types.JSON_LIST).expr, lambda each: visit(m.unknown(why)), name)
        case _:
            raise Crash if _lacks(held, *_ITERATING) else Unsupported
    return None


def _as_table(m: Machine, items: Items) -> Symbolic | None:
    """Many constants as one list, if they are plain data."""
    if len(items.entries) < _LEAST_IN_A_TABLE or any(held_in(items)):
        return None
    rows = Items(list, without_repeats(items).entries)
    return pack(m, rows) if _is_plain(type_of(m, rows)) else None


def _is_plain(type_: types.Type) -> bool:
    match type_:
        case types.Sequence(item=part) | types.Mapping(value=part):
            return _is_plain(part)
        case types.Row(items=parts) | types.Union(members=parts):
            return all(map(_is_plain, parts))
    return type_ == types.NONE or (isinstance(type_, types.Scalar) and type_ != types.REAL)


def _is_as_good(m: Machine, as_loop: Callable[[], None]) -> bool:
    """Whether a loop of the rule's keeps all that unrolling would: names of fields, keys, patterns, folded results."""
    start, before = len(m.block), m.state.slots.copy()
    with m.rehearsal() as results:
        with suppress(PathEnded):
            try:
                as_loop()
            except (Unsupported, Crash, SortError):
                return False
        done = list(ir.statements(m.block[start:]))
        changed = {key: value for key, value in m.state.slots.items() if before.get(key) is not value}
        tests = (expr for each in done if isinstance(each, ir.If | ir.For) for expr in ir.evaluated(each))
        kept = (type_of(m, value) for key, value in changed.items() if key in before and not isinstance(key, Memo))
        outcomes = [part for type_ in (*kept, *(type_of(m, each) for each in results())) for part in _parts(type_)]
        if m.why_unknown(*tests) or any(isinstance(each, types.Hidden | types.Mapping) for each in outcomes):
            return False
        own = {each.item.name for each in done if isinstance(each, ir.For)} | assignment_counts(*done).keys()
        return bool(read(*m.block[start:]) - own) and not any(isinstance(key, InputSlot) for key in changed)


def _parts(type_: types.Type) -> Iterator[types.Type]:
    yield type_
    match type_:
        case types.Sequence(item=part):
            yield from _parts(part)
        case types.Row(items=parts) | types.Union(members=parts):
            for part in parts:
                yield from _parts(part)


def without_repeats(items: Items) -> Items:
    """A set of constants with one candidate for each; any other items as they are."""
    if items.cls not in types.SETS:
        return items
    tests: dict[Hashable, ir.Expr] = {}
    for test, item in items.entries:
        assert isinstance(item, Constant)
        tests[item.value] = disjoin(tests.get(item.value, FALSE), test)
    return Items(items.cls, tuple((test, Constant(item)) for item, test in tests.items()))


def character_of(character: ir.Expr, base: type | None) -> Symbolic:
    """An item of a `str`, or of `bytes`."""
    return Symbolic(character, types.STR) if base is str else Symbolic(make("code_point", character), types.INT)


def key_of(text: ir.Expr, key: types.Type) -> Symbolic:
    """A dict's key, from the string that holds it."""
    return Symbolic(make("parse_integer", text, const(10)) if types.sort_of(key).kind == "integer" else text, key)


def distinct(m: Machine, items: Symbolic) -> ir.Expr:
    """The JSON of a set without its repeats."""
    assert isinstance(items.type, types.Sequence)
    if not compares_as_json(items.type.item):
        return m.unknown(getattr(items.type.item, "reason", "a rule cannot compare such items"), items.type).expr
    return make("distinct", items.expr)
