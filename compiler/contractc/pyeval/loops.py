"""Going through the items of a value. A fixed list is unrolled, and any other becomes a loop of the rule's."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from enum import EnumType
from functools import partial

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import encode, pack, type_of
from contractc.pyeval.machine import UNORDERED, Machine
from contractc.pyeval.memory import address, cases, class_of, contents, expand, lift, new
from contractc.pyeval.merging import selector
from contractc.pyeval.methods import MEMBERS, is_builtin, special_method
from contractc.pyeval.mutation import held_in
from contractc.pyeval.signals import Crash, Impossible, PathEnded, Unsupported
from contractc.pyeval.state import InputSlot, Loop, Memo, State
from contractc.pyeval.values import (
    ABSENT,
    KEPT,
    NONE,
    UNDEFINED,
    Choice,
    Constant,
    Entries,
    Error,
    Items,
    Ref,
    Stream,
    Symbolic,
    Value,
    Visit,
    has_type,
    leaves,
    narrow,
    tuple_of,
)
from contractc.rules import const, disjoin
from contractc.rules.logic import FALSE, fresh, make, names_in
from contractc.rules.sorts import item_sort

_MOST_UNROLLED = 64
_MOST_WIDENINGS = 5
_FORGOTTEN = types.Hidden(types.OPAQUE, "it reads a variable that is first assigned in a loop")


def iterate(m: Machine, value: Value, visit: Visit, name: str = "item") -> None:
    def one(case: Value) -> None:
        contents(m, case, lambda held: _iterate(m, case, held, _unless_altered(m, case, held, visit), name))

    cases(m, value, one)


def _unless_altered(m: Machine, whole: Value, held: Value, visit: Visit) -> Visit:
    """Python's loop over a list sees the items that its body adds or removes, and a rule's does not."""
    if class_of(held) is not list or not isinstance(whole, Ref | Symbolic):
        return visit
    slot = whole if isinstance(whole, Ref) else InputSlot(address(whole.expr))

    def checked(item: Value) -> None:
        before = m.state.slots.get(slot)
        visit(item)
        if (after := m.state.slots.get(slot)) and after != before and not m.reason_of(*leaves(after)):
            raise Unsupported("it alters the list that it goes through")

    return checked


def _iterate(m: Machine, whole: Value, held: Value, visit: Visit, name: str) -> None:
    if method := special_method(m, held, "__iter__"):
        return iterate(m, m.call(method), visit, name)
    if isinstance(held, Constant) and isinstance(held.value, str | bytes | EnumType):
        held = tuple_of(*map(Constant, held.value))
    held = lift(held)
    if isinstance(held, Items) and _is_long_table(m, held):
        held = pack(m, Items(list, held.entries))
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
        case Entries():
            for key, item in held.entries.items():
                m.when(selector(item, lambda leaf: leaf is not ABSENT), partial(visit, Constant(key)))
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
            own = class_of(held)
            raise Unsupported if not own or hasattr(own, "__iter__") or hasattr(own, "__getitem__") else Crash
    return None


def _is_long_table(m: Machine, items: Items) -> bool:
    """Whether there are too many items to unroll, and they can be held in a list."""
    return len(items.entries) > _MOST_UNROLLED and isinstance(type_of(m, items.entries[0][1]), types.Scalar)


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


def compares_as_json(type_: types.Type) -> bool:
    """Whether two values of a type are equal just when `eq` says that their JSON is."""
    match type_:
        case types.Scalar():
            return not type_.is_rough and not any(_has_own_equality(base) for base in type_.cls.__mro__)
        case types.Row():
            return all(compares_as_json(item) and _is_told_apart(item, type_) for item in type_.items)
        case types.Sequence():
            return type_.cls not in types.SETS and type_.is_ordered and compares_as_json(type_.item)
        case types.Mapping():
            return compares_as_json(type_.value)
        case types.Union():
            if types.BOOL in type_.members and {"number", "integer"} & {types.sort_of(t).kind for t in type_.members}:
                return False  # Python takes True for 1.
            return all(compares_as_json(member) and _is_told_apart(member, type_) for member in type_.members)
    return isinstance(type_, types.Json | types.Fixed)


def _is_told_apart(part: types.Type, whole: types.Type) -> bool:
    """Among values of other kinds, a decimal or a time is compared by its spelling."""
    sort = types.sort_of(whole)
    is_mixed = (sort.item or sort).kind == "any"
    return not is_mixed or types.sort_of(part).kind not in ("decimal", "time", "datetime", "duration")


def _has_own_equality(cls: type) -> bool:
    return (cls, "__eq__") in MEMBERS or cls.__name__ == "Match" or ("__eq__" in vars(cls) and not is_builtin(cls))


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
        if value is KEPT and isinstance(original := m.originals.get(key, UNDEFINED), Symbolic):
            return replace(original, expr=m.let(ir.Call("cast", (original.expr,), original.expr.sort)))
        return m.originals.get(key, UNDEFINED) if value is KEPT else value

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
