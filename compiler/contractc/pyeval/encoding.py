"""Any value as one expression, as it must be to go into a list or round a loop. `memory.expand` is the way back."""

from dataclasses import replace
from enum import Enum

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import as_symbolic
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import address, class_of, contents, expand, is_altered, lift
from contractc.pyeval.merging import flatten, prune, selector
from contractc.pyeval.methods import MEMBERS, is_builtin
from contractc.pyeval.mutation import assigned_names
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.state import InputSlot
from contractc.pyeval.values import (
    ABSENT,
    UNDEFINED,
    Choice,
    Constant,
    Entries,
    Error,
    Instance,
    Items,
    Ref,
    Symbolic,
    Value,
    has_type,
    is_mark,
    is_object,
    leaves,
    narrow,
)
from contractc.rules import cast, const, negate
from contractc.rules.logic import FALSE, NULL, TRUE, either, fresh, is_null, loop, make
from contractc.rules.passes import ELIDED
from contractc.rules.sorts import ANY, item_sort

_MOST_NESTED = 12


def type_of(m: Machine, value: Value, depth: int = 0) -> types.Type:
    def of(part: Value) -> types.Type:
        return type_of(m, part, depth + 1)

    if depth > _MOST_NESTED:
        return types.Hidden(types.OPAQUE, m.reason("it holds itself"))
    if isinstance(value, Choice):
        joined = types.join(*(type_of(m, leaf, depth) for leaf in leaves(value)))
        why = m.why_unknown(*_tests(value))
        return types.Hidden(joined, why) if why else joined
    match value := lift(value) if isinstance(value, Constant) and not isinstance(value.value, Enum) else value:
        case Constant():
            found = as_symbolic(value)
            return types.NEVER if is_mark(value) else found.type if found else types.singleton(value.value)
        case Symbolic():
            if why := m.why_unknown(value.expr):
                return types.Hidden(value.type, why)
            may_differ = m.has_changes and types.is_mutable(value.type)
            held = m.state.slots.get(InputSlot(address(value.expr))) if may_differ else None
            if held and depth < _MOST_NESTED - 1:
                return types.join(value.type, *(_own_type(m, leaf, depth + 1) for leaf in leaves(held)))
            return value.type
        case Ref():
            return of(m.state.slots.get(value, UNDEFINED))
        case Instance(base=Symbolic() as base):
            return base.type
        case Error():
            return types.Raised(value.cls or Exception)
    return _own_type(m, value, depth)


def _own_type(m: Machine, value: Value, depth: int) -> types.Type:
    match value:
        case Items():
            parts = [type_of(m, item, depth + 1) for _, item in value.entries]
            if issubclass(value.cls, tuple) and value.values is not None:
                return types.Row(tuple(parts), value.cls)
            whole = types.Sequence(value.cls, types.join(*parts))
            why = m.why_unknown(*(test for test, _ in value.entries))
            return types.Hidden(whole, why) if why else whole
        case Entries():
            base = value.base.type if value.base else types.Mapping(types.NEVER, types.NEVER)
            assert isinstance(base, types.Mapping)
            key = types.join(base.key, *(type_of(m, Constant(key)) for key in value.entries))
            item = types.join(base.value, *(type_of(m, item, depth + 1) for item in value.entries.values()))
            tests = [test for item in value.entries.values() for test in _tests(item)]
            why = m.why_unknown(*tests, *([value.base.expr] if value.base else []))
            if (key == types.NEVER or is_key(key)) and not why:
                return types.Mapping(key, item, value.cls)
            return types.Hidden(types.Opaque(value.cls), why or m.reason("its keys are not strings or integers"))
        case Symbolic():
            return types.Hidden(value.type, why) if (why := m.why_unknown(value.expr)) else value.type
        case Constant():
            return type_of(m, value, depth)
    cls = value.cls if isinstance(value, Instance) else None
    return types.Hidden(types.Opaque(cls), m.reason("a rule cannot keep such an object"))


def _tests(value: Value) -> list[ir.Expr]:
    return [value.test, *_tests(value.then), *_tests(value.otherwise)] if isinstance(value, Choice) else []


def is_key(type_: types.Type) -> bool:
    return isinstance(type_, types.Scalar) and type_.sort.kind in ("string", "integer")


def key_text(key: ir.Expr) -> ir.Expr:
    return make("text", key) if key.sort.kind == "integer" else key


def pack(m: Machine, value: Value) -> Symbolic:
    type_ = type_of(m, value)
    return Symbolic(encode(m, value, type_), type_)


def encode(m: Machine, value: Value, type_: types.Type) -> ir.Expr:
    """The JSON that holds a value, as a type that includes the value's own would hold it."""
    sort = types.sort_of(type_)
    if isinstance(type_, types.Fixed | types.Hidden) or is_mark(value):
        return NULL
    if isinstance(value, Choice):
        arms = (lambda arm=arm: Symbolic(encode(m, arm, type_), type_) for arm in (value.then, value.otherwise))
        is_nullable = sort.nullable or any(map(is_mark, leaves(value)))
        return flatten(m.branch(value.test, *arms), replace(sort, nullable=is_nullable))
    if isinstance(value, Ref | Instance):
        m.captured.add(value.id)
    if is_object(value):
        for name in assigned_names(m, value):
            m.state.slots[InputSlot(class_of(value), name)] = Constant(True)
    if isinstance(value, Instance) and value.base:
        value = value.base
    is_changed = isinstance(value, Symbolic) and is_altered(m, value)
    is_intact = not is_changed and not m.reason_of(value)
    if isinstance(value, Symbolic) and is_intact and is_held_alike(value.type, type_):
        return coerce(value.expr, sort)
    own = type_of(m, value)
    if isinstance(type_, types.Union) and not isinstance(own, types.Union):
        at, member = next(((at, one) for at, one in enumerate(type_.members) if types.join(one, own) == one), (0, None))
        if member:
            return _as_member(encode(m, value, member), at, type_)
    if has_type(value, types.Union | types.Row | types.Json) and not is_changed:
        return encode(m, expand(m, value), type_)
    if isinstance(value, Ref) or is_changed:
        return flatten(contents(m, value, lambda held: Symbolic(_encode_contents(m, held, type_), type_)), sort)
    return _encode_contents(m, value, type_)


def _encode_contents(m: Machine, value: Value, type_: types.Type) -> ir.Expr:
    sort = types.sort_of(type_)
    if isinstance(value, Symbolic) and is_held_alike(value.type, type_):
        return coerce(value.expr, sort)
    if isinstance(type_, types.Union):
        own = _own_type(m, value, 0)
        for at, member in enumerate(type_.members):
            if types.join(member, own) == member:
                is_held = not isinstance(member, types.Fixed | types.Hidden)
                return _as_member(_encode_contents(m, value, member) if is_held else NULL, at, type_)
    if isinstance(value, Constant) and (found := as_symbolic(value)):
        return coerce(found.expr, sort)
    value = lift(value)
    if type_ == types.JSON:
        if isinstance(value, Constant):
            return NULL
        is_dict = isinstance(value, Entries) or has_type(value, types.Mapping)
        return cast(_encode_contents(m, value, types.JSON_DICT if is_dict else types.JSON_LIST), ANY)
    match value, type_:
        case Items(), types.Row():
            parts = (encode(m, item, wanted) for (_, item), wanted in zip(value.entries, type_.items, strict=True))
            return list_of([coerce(part, item_sort(sort)) for part in parts], sort)
        case Items(), types.Sequence():
            return guarded_list(
                [(test, _encode_under(m, test, item, type_.item)) for test, item in value.entries], sort
            )
        case Entries(), types.Mapping():
            return _encode_entries(m, value, type_)
        case Symbolic(type=types.Sequence(item=old)), types.Sequence(item=wanted):
            if old == types.NEVER:
                return const([], sort)
            item = fresh("item", item_sort(value.expr.sort))
            return loop("map", item, value.expr, _encode_purely(m, narrow(item, old), wanted))
        case Symbolic(type=types.Mapping(value=old)), types.Mapping() if old == types.NEVER:
            return const({}, sort)
        case Error(), types.Raised():
            return message_text(m, value.message)
    raise Unsupported("its values differ too much in type")


def _as_member(held: ir.Expr, at: int, union: types.Union) -> ir.Expr:
    sort = types.sort_of(union)
    return list_of([const(at), coerce(held, ANY)], sort) if types.is_tagged(union) else coerce(held, sort)


def _encode_under(m: Machine, test: ir.Expr, value: Value, type_: types.Type) -> ir.Expr:
    """The JSON for a value that exists only when a test holds."""
    both = m.branch(test, lambda: Symbolic(encode(m, value, type_), type_), lambda: ABSENT)
    kept = prune(both, lambda leaf: leaf is not ABSENT)
    return flatten(kept, types.sort_of(type_)) if kept else NULL


def _encode_purely(m: Machine, value: Value, type_: types.Type) -> ir.Expr:
    count = len(m.block)
    expr = encode(m, value, type_)
    if len(m.block) > count:
        raise Unsupported("its items differ too much in type")
    return expr


def _encode_entries(m: Machine, value: Entries, type_: types.Mapping) -> ir.Expr:
    sort = types.sort_of(type_)
    if not value.base and all(isinstance(item, Constant) and not is_mark(item) for item in value.entries.values()):
        parts = [(key_text(pack(m, Constant(k)).expr), encode(m, v, type_.value)) for k, v in value.entries.items()]
        if parts:  # In one go, as a table may be long.
            return ir.Call("record", tuple(part for pair in parts for part in pair), sort)
    whole: ir.Expr = _encode_contents(m, value.base, type_) if value.base else const({}, sort)
    for key, item in value.entries.items():
        name = key_text(pack(m, Constant(key)).expr)
        is_set, is_absent = selector(item, lambda leaf: not is_mark(leaf)), selector(item, lambda leaf: leaf is ABSENT)
        kept = prune(item, lambda leaf: not is_mark(leaf))
        held = _encode_under(m, is_set, kept, type_.value) if kept else None
        whole = with_entry(m, whole, name, held, is_set, is_absent if value.base else FALSE)
    return whole


def with_entry(
    m: Machine, whole: ir.Expr, key: ir.Expr, item: ir.Expr | None, is_set: ir.Expr, is_absent: ir.Expr
) -> ir.Expr:
    """A map in which a key has a value when one test holds, and is gone when another does."""
    is_set, is_absent, sort = m.simplify(is_set), m.simplify(is_absent), whole.sort
    if is_set == TRUE and item:
        if whole == const({}, sort) or (isinstance(whole, ir.Call) and whole.op == "record"):
            return ir.Call("record", (*ir.operands(whole), key, item), sort)
        return ir.Call("put", (whole, key, item), sort)
    if is_absent == TRUE:
        return ir.Call("remove", (whole, key), sort)
    whole = m.let(whole, "_entries")
    rest = either(is_absent, ir.Call("remove", (whole, key), sort), whole, sort)
    return either(is_set, ir.Call("put", (whole, key, item), sort), rest, sort) if item else rest


def list_of(items: list[ir.Expr], sort: ir.Sort) -> ir.Expr:
    if all(isinstance(item, ir.Const) for item in items):
        return const([item.value.value for item in items if isinstance(item, ir.Const)], sort)
    return ir.Call("list", tuple(items), sort)


def guarded_list(entries: list[tuple[ir.Expr, ir.Expr]], sort: ir.Sort) -> ir.Expr:
    """A list of the items whose tests hold."""
    if all(test == TRUE for test, _ in entries):
        return list_of([item for _, item in entries], sort)
    if item_sort(sort).nullable:
        whole: ir.Expr = const([], sort)
        for test, item in entries:
            part = either(test, list_of([item], sort), const([], sort), sort)
            whole = part if whole == const([], sort) else ir.Call("concat", (whole, part), sort)
        return whole
    maybe = fresh("item", replace(item_sort(sort), nullable=True))
    options = tuple(either(test, item, NULL, maybe.sort) for test, item in entries)
    candidates = ir.Call("list", options, ir.Sort("list", maybe.sort))
    return ir.Each("map", maybe.name, candidates, cast(maybe, item_sort(sort)), sort, negate(is_null(maybe)))


def coerce(expr: ir.Expr, sort: ir.Sort) -> ir.Expr:
    """An expression as one of a sort that includes its own."""
    own = expr.sort
    is_same = own.kind == "null" or (own.kind, own.item) == (sort.kind, sort.item)
    return expr if is_same or (own.kind, sort.kind) == ("integer", "number") else cast(expr, sort)


def is_held_alike(own: types.Type, wider: types.Type) -> bool:
    """Whether a type's values have the same JSON in a wider type."""
    match own, wider:
        case _ if own in (wider, types.NEVER):
            return True
        case _, types.Json():
            return types.is_json(own)
        case types.Union(), _:
            return not types.is_tagged(own) and all(is_held_alike(member, wider) for member in own.members)
        case _, types.Union():
            return not types.is_tagged(wider) and any(is_held_alike(own, member) for member in wider.members)
        case types.Sequence(), types.Sequence():
            return own.cls is wider.cls and is_held_alike(own.item, wider.item)
        case types.Mapping(), types.Mapping():
            return is_held_alike(own.value, wider.value)
        case (types.Scalar(), types.Scalar()) | (types.Raised(), types.Raised()):
            return types.join(own, wider) == wider
    return False


def message_text(m: Machine, message: tuple[str | ir.Expr, ...]) -> ir.Expr:
    """A message as one string."""
    whole: ir.Expr = const("")
    for part in message:
        whole = make("add", whole, _part_text(m, part))
    return whole


def _part_text(m: Machine, part: str | ir.Expr) -> ir.Expr:
    if isinstance(part, str):
        return const(part)
    if m.why_unknown(part) or part.sort.kind not in ("string", "integer", "number"):
        return const(ELIDED)
    return part if part.sort.kind == "string" else make("text", part)


def compares_as_json(type_: types.Type) -> bool:
    """Whether two values of a type are equal just when `eq` says that their JSON is."""
    match type_:
        case types.Scalar():
            return not any(_has_own_equality(base) for base in type_.cls.__mro__)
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
