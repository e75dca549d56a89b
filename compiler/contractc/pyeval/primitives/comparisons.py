"""Truth, equality, order and membership."""

import operator
from datetime import timedelta
from decimal import Decimal
from enum import Enum, EnumType
from functools import partial
from numbers import Real

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import is_finite
from contractc.pyeval.encoding import compares_as_json, encode, key_text, pack, type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import by_class, cases, class_of, condition_of, constant_of, lift
from contractc.pyeval.merging import selector, test_of
from contractc.pyeval.methods import special_method
from contractc.pyeval.primitives.containers import decode, decode_items, recast, require_hashable, search, with_repeats
from contractc.pyeval.primitives.folding import constant_fold
from contractc.pyeval.primitives.scalars import NUMBERS, family, number, scalar, unknown_test
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    ABSENT,
    KEPT,
    Constant,
    Entries,
    Instance,
    Items,
    Ref,
    Stream,
    Symbolic,
    Value,
    boolean,
    fixed_items,
    is_none,
    is_opaque,
)
from contractc.rules import SortError, conjoin, const, disjoin, negate
from contractc.rules.logic import FALSE, TRUE, ZERO, is_null, make

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def truth(m: Machine, value: Value) -> ir.Expr:
    if isinstance(value, Symbolic) and value.type == types.JSON and not m.has_changes:
        return make("truthy", value.expr)
    return by_class(
        m, value, lambda cls: None if _may_be_false(cls) else True, lambda one: condition_of(m, one, partial(_truth, m))
    )


def _truth(m: Machine, value: Value) -> ir.Expr:
    if method := special_method(m, value, "__bool__") or special_method(m, value, "__len__"):
        return truth(m, m.call(method))
    match value:
        case Constant():
            return const(bool(value.value))
        case Items():
            return disjoin(*(test for test, _ in value.entries))
        case Entries() if value.base:
            return make("gt", make("len", pack(m, value).expr), ZERO)
        case Entries():
            return disjoin(*(selector(item, lambda leaf: leaf is not ABSENT) for item in value.entries.values()))
        case Symbolic(expr, types.Sequence() | types.Mapping()):
            return make("gt", make("len", expr), ZERO)
        case Symbolic(expr, types.Scalar(base=base)) if base in (*NUMBERS, str, bytes):
            return expr if base is bool else make("ne", expr, const("") if base in (str, bytes) else ZERO)
        case Symbolic(expr, types.Scalar(base=base)) if base is timedelta:
            return make("ne", expr, const("PT0S", ir.Sort("duration")))
        case Symbolic(_, types.Opaque(cls)) if _may_be_false(cls):
            return unknown_test(m, value)
        case Stream(id=None):
            return search(m, value, lambda item: TRUE)
    return TRUE


def _may_be_false(cls: type | None) -> bool:
    return cls in (None, object) or hasattr(cls, "__bool__") or hasattr(cls, "__len__")


def identical(m: Machine, a: Value, b: Value) -> ir.Expr:
    if is_none(b) and isinstance(a, Symbolic) and a.type == types.JSON:
        return is_null(a.expr)

    def compare(ours: Value) -> ir.Expr:
        return test_of(cases(m, ours, lambda x: cases(m, b, lambda y: boolean(_identical(m, x, y)))))

    return by_class(m, a, lambda cls: False, compare) if is_none(b) else compare(a)


def _identical(m: Machine, a: Value, b: Value) -> ir.Expr:
    ours, theirs = class_of(a), class_of(b)
    if isinstance(a, Constant) and isinstance(b, Constant):
        return const(a.value is b.value)
    if a == b:
        return TRUE
    if is_opaque(a) or is_opaque(b):
        return FALSE if ours and theirs and (is_none(a) or is_none(b)) else unknown_test(m, a, b)
    classes_differ = ours and theirs and ours is not theirs and Real not in (ours, theirs)
    if classes_differ or isinstance(a, Ref | Instance) or isinstance(b, Ref | Instance):
        return FALSE
    if ours and ours is theirs and (ours is bool or issubclass(ours, Enum)) and (x := scalar(a)) and (y := scalar(b)):
        return make("eq", x[0], y[0])
    return FALSE if Real in (ours, theirs) and not {ours, theirs} <= {int, float, Real, None} else unknown_test(m, a, b)


def equal(m: Machine, a: Value, b: Value) -> ir.Expr:
    if isinstance(a, Symbolic) and isinstance(b, Symbolic) and a.type == b.type and not m.has_changes:
        members = types.members_of(a.type)
        if a.type == types.JSON or (len(members) == 2 and types.NONE in members and _is_plain(a.type)):
            return make("eq", a.expr, b.expr)
    return condition_of(m, a, lambda x: condition_of(m, b, lambda y: _equal(m, x, y)))


def _is_plain(type_: types.Type) -> bool:
    return all(isinstance(m, types.Scalar | types.Fixed) for m in types.members_of(type_)) and compares_as_json(type_)


def _equal(m: Machine, a: Value, b: Value) -> ir.Expr:
    for one, other in ((a, b), (b, a)):
        if method := special_method(m, one, "__eq__"):
            answer = m.call(method, [other])
            return condition_of(m, answer, lambda held: FALSE if held == Constant(NotImplemented) else _truth(m, held))
    if (x := constant_of(m, a)) and (y := constant_of(m, b)):
        return const(bool(x.value == y.value))
    if is_opaque(a) or is_opaque(b):
        return FALSE if (is_none(a) or is_none(b)) and class_of(a) and class_of(b) else unknown_test(m, a, b)
    if (left := scalar(a)) and (right := scalar(b)):
        if family(left[1]) != family(right[1]):
            return FALSE
        if left[1].base is right[1].base is bool:
            return make("eq", left[0], right[0])
        return _compare_scalars(m, "eq", a, b)
    a, b = lift(a), lift(b)
    if _container_kind(a) or _container_kind(b):
        return _equal_containers(m, a, b)
    classes_differ = class_of(a) is not class_of(b) and not (scalar(a) or scalar(b))
    return FALSE if classes_differ or _is_foreign(a, b) else unknown_test(m, a, b)


def _equal_containers(m: Machine, a: Value, b: Value) -> ir.Expr:
    kind = _container_kind(a)
    if kind is not _container_kind(b):
        return FALSE
    if kind is set:
        return conjoin(is_subset(m, a, b), is_subset(m, b, a))
    ours, theirs = fixed_items(a), fixed_items(b)
    if ours is not None and theirs is not None:
        return conjoin(*map(partial(equal, m), ours, theirs)) if len(ours) == len(theirs) else FALSE
    if any(isinstance(one, Items | Entries) and not one.entries and not getattr(one, "base", None) for one in (a, b)):
        return conjoin(negate(_truth(m, a)), negate(_truth(m, b)))
    a, b = decode_items(m, a), decode_items(m, b)
    both = types.join(type_of(m, a), type_of(m, b))
    if isinstance(both, types.Union) or not compares_as_json(both) or _has_equal_members(both):
        return m.unknown_test(getattr(both, "reason", "a rule cannot compare such values"))
    return make("eq", encode(m, a, both), encode(m, b, both))


def _is_foreign(a: Value, b: Value) -> bool:
    """Whether a scalar meets what no scalar equals: None, a class, NaN or infinity."""
    others = [one for one in (a, b) if not scalar(one)]
    if len(others) != 1:
        return False
    other = others[0]
    return not (isinstance(other, Constant) and types.scalar_of(other.value) and is_finite(other.value))


def _has_equal_members(type_: types.Type) -> bool:
    """Whether values that are held differently may be equal, as a string and a member of a `str` enum may."""
    match type_:
        case types.Sequence(item=part) | types.Mapping(value=part):
            return _has_equal_members(part)
        case types.Row():
            return any(map(_has_equal_members, type_.items))
    families = [family(member) for member in types.members_of(type_)]
    return any(families.count(one) > 1 for one in families)


def _container_kind(value: Value) -> type | None:
    if isinstance(value, Stream):
        return set
    cls = class_of(value) or object
    if issubclass(cls, types.SETS):
        return set
    return next((kind for kind in (list, tuple, dict) if issubclass(cls, kind)), None)


def _compare_scalars(m: Machine, op: str, a: Value, b: Value) -> ir.Expr:
    """Two scalars of one family."""
    has_decimal = Decimal in (class_of(a), class_of(b))

    def operand(value: Value) -> ir.Expr:
        if has_decimal and isinstance(value, Constant) and type(value.value) is float:
            value = Constant(Decimal(value.value))
        found = scalar(value)
        assert found
        return number(value) or found[0]

    try:
        return m.apply(op, operand(a), operand(b))
    except SortError:
        return m.unknown_test("a rule cannot compare a decimal with a float")


def order(m: Machine, op: str, a: Value, b: Value) -> ir.Expr:
    return condition_of(m, a, lambda x: condition_of(m, b, lambda y: _order(m, op, x, y)))


def _order(m: Machine, op: str, a: Value, b: Value) -> ir.Expr:
    for one, other, name in ((a, b, op), (b, a, _MIRRORED[op])):
        if method := special_method(m, one, f"__{name}__"):
            return truth(m, m.call(method, [other]))
    if is_opaque(a) or is_opaque(b):
        return unknown_test(m, a, b)
    if any(special_method(m, one, f"__{name}__") for one in (a, b) for name in _MIRRORED):
        raise Unsupported("its class has an order of its own")
    if (x := constant_of(m, a)) and (y := constant_of(m, b)):
        return const(constant_fold(m, getattr(operator, op), x.value, y.value))
    for one, other, name in ((a, b, op), (b, a, _MIRRORED[op])):
        if isinstance(other, Constant) and not is_finite(other.value) and number(one):
            return const(constant_fold(m, getattr(operator, name), 0, other.value))
    left, right = scalar(a), scalar(b)
    if left and right and family(left[1]) == family(right[1]) and left[1].base:
        return _compare_scalars(m, op, a, b)
    a, b = lift(a), lift(b)
    if _container_kind(a) is _container_kind(b) is set:
        small, large = (a, b) if op in ("lt", "le") else (b, a)
        within = is_subset(m, small, large)
        return within if op in ("le", "ge") else conjoin(within, negate(is_subset(m, large, small)))
    if (ours := fixed_items(a)) is not None and (theirs := fixed_items(b)) is not None:
        return _lexicographic(m, op, ours, theirs)
    families_differ = left and right and left[1].base
    has_one_container = bool(_container_kind(a)) != bool(_container_kind(b))
    raise Crash if is_none(a) or is_none(b) or families_differ or has_one_container else Unsupported


def _lexicographic(m: Machine, op: str, ours: list[Value], theirs: list[Value]) -> ir.Expr:
    if not (ours and theirs):
        return const(getattr(operator, op)(len(ours), len(theirs)))
    if len(ours) == len(theirs) == 1:
        return order(m, op, ours[0], theirs[0])
    return m.test(
        equal(m, ours[0], theirs[0]),
        lambda: _lexicographic(m, op, ours[1:], theirs[1:]),
        lambda: order(m, op, ours[0], theirs[0]),
    )


def is_subset(m: Machine, small: Value, large: Value) -> ir.Expr:
    large = m.bind(large)
    return negate(search(m, with_repeats(m, small), lambda item: negate(contains(m, large, item))))


def contains(m: Machine, whole: Value, part: Value) -> ir.Expr:
    return condition_of(m, whole, lambda held: _contains(m, held, part))


def _contains(m: Machine, whole: Value, part: Value) -> ir.Expr:
    if method := special_method(m, whole, "__contains__"):
        return truth(m, m.call(method, [part]))
    if (x := constant_of(m, whole)) and (y := constant_of(m, part)) and not isinstance(x.value, EnumType):
        return const(constant_fold(m, operator.contains, x.value, y.value))
    if is_opaque(whole):
        return unknown_test(m, whole)
    if _container_kind(whole) in (set, dict) and not isinstance(whole, Stream):
        require_hashable(m, part)
    if isinstance(whole, Stream) and whole.view_of:
        return contains(m, whole.view_of, part)
    if (text := scalar(whole)) and text[1].base in (str, bytes):
        return condition_of(m, part, lambda one: _substring(m, text, one))
    if isinstance(whole, Constant) and isinstance(whole.value, range) and whole.value.step > 0:
        return condition_of(m, part, partial(_in_range, whole.value))
    if isinstance(whole, Constant) and isinstance(whole.value, EnumType):
        members: list[Enum] = list(whole.value)
        whole = Constant([each for member in members for each in (member, member.value)])
    whole = lift(whole)
    if isinstance(whole, Entries):
        return _has_key(m, whole, part)
    if isinstance(whole, Items) and len(whole.entries) > 1 and (options := constant_of(m, Items(list, whole.entries))):
        return condition_of(m, part, lambda one: _among(m, options.value, one))
    if isinstance(whole, Symbolic) and isinstance(whole.type, types.Mapping):
        return condition_of(m, part, partial(_in_mapping, m, whole.expr, whole.type))
    whole = decode_items(m, whole)
    if isinstance(whole, Symbolic) and isinstance(whole.type, types.Sequence) and compares_as_json(whole.type.item):
        return _in_list(m, whole, whole.type.item, decode(m, part))
    return search(m, with_repeats(m, whole), lambda item: equal(m, item, part))


def _substring(m: Machine, text: tuple[ir.Expr, types.Scalar], part: Value) -> ir.Expr:
    if is_opaque(part):
        return unknown_test(m, part)
    if not (found := scalar(part)) or found[1].base is not text[1].base:
        raise Crash
    return make("contains", text[0], found[0])


def _in_range(numbers: range, part: Value) -> ir.Expr:
    if is_opaque(part) or class_of(part) is Decimal:
        raise Unsupported
    if not (found := number(part)):
        return FALSE
    in_step: ir.Expr = TRUE
    if found.sort.kind != "integer" or numbers.step != 1:
        in_step = make("eq", make("mod", found, const(numbers.step)), const(numbers.start % numbers.step))
    return conjoin(make("ge", found, const(numbers.start)), make("lt", found, const(numbers.stop)), in_step)


def _among(m: Machine, options: list[object], part: Value) -> ir.Expr:
    found = scalar(part)
    if isinstance(part, Symbolic) and found and compares_as_json(found[1]) and found[1].base not in (bool, Decimal):
        kin = [each for option in options if (each := scalar(Constant(option))) and family(each[1]) == family(found[1])]
        if all(each[1].base not in (bool, Decimal) for each in kin):
            values = list(dict.fromkeys(expr.value.value for expr, _ in kin if isinstance(expr, ir.Const)))
            item = const(values).sort.item if family(found[1]) is Real else found[1].sort
            return make("contains", const(values, ir.Sort("list", item)), found[0]) if values else FALSE
    return disjoin(*(equal(m, part, Constant(option)) for option in options))


def _in_list(m: Machine, whole: Symbolic, item: types.Type, part: Value) -> ir.Expr:
    wanted = type_of(m, part)
    if item == types.NEVER:
        return FALSE
    if isinstance(item, types.Scalar) and isinstance(wanted, types.Scalar) and item.sort == wanted.sort:
        return make("contains", whole.expr, pack(m, part).expr) if family(item) == family(wanted) else FALSE
    may_equal_boolean = item == types.JSON and family(wanted) is Real
    if types.join(item, wanted) == item and not _has_equal_members(item) and not may_equal_boolean:
        return make("contains", whole.expr, encode(m, part, item))
    if isinstance(wanted, types.Union):
        return test_of(cases(m, part, lambda one: boolean(_in_list(m, whole, item, one))))
    if item == types.JSON and family(wanted) is str:
        return make("contains", whole.expr, pack(m, part).expr)
    return search(m, recast(whole, list), lambda other: equal(m, other, part))


def _in_mapping(m: Machine, whole: ir.Expr, type_: types.Mapping, part: Value) -> ir.Expr:
    key = key_in(m, type_, part)
    return make("contains", whole, key) if key else FALSE


def key_in(m: Machine, mapping: types.Mapping, key: Value) -> ir.Expr | None:
    """The string under which a dict would hold a key; None if it can have no such key."""
    found = scalar(key)
    if is_opaque(key):
        return m.unknown(m.reason_of(key), types.STR).expr
    if not found or family(found[1]) != family(mapping.key):
        return None
    if found[0].sort.kind not in ("string", "integer"):
        raise Unsupported("its key is not a string or an integer")
    return key_text(found[0])


def _has_key(m: Machine, whole: Entries, part: Value) -> ir.Expr:
    def has(item: Value) -> ir.Expr:
        is_kept = selector(item, lambda leaf: leaf is KEPT)
        return m.test(is_kept, in_base, lambda: selector(item, lambda leaf: leaf is not ABSENT))

    def in_base() -> ir.Expr:
        return _contains(m, whole.base, part) if whole.base else FALSE

    if key := constant_of(m, part):
        return has(whole.entries.get(key.value, KEPT))
    if whole.base:
        return _contains(m, pack(m, whole), part)
    return _contains(m, Items(list, tuple((has(item), Constant(key)) for key, item in whole.entries.items())), part)
