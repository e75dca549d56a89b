"""`isinstance`, `type` and `callable`, and the attributes of an enum's members."""

from enum import Enum
from functools import partial
from numbers import Real
from types import UnionType
from typing import Union, get_args, get_origin

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import by_class, class_of, condition_of, contents, each_constant, is_held_as
from contractc.pyeval.methods import function, member
from contractc.pyeval.primitives import mappings, standins
from contractc.pyeval.primitives.scalars import unknown_test
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import NONE, Constant, Entries, Stream, Symbolic, Value, boolean, is_opaque
from contractc.rules import conjoin, const, disjoin
from contractc.rules.logic import FALSE, make


def _classes(wanted: object) -> tuple[type, ...]:
    if isinstance(wanted, tuple) or get_origin(wanted) in (Union, UnionType):
        parts = wanted if isinstance(wanted, tuple) else get_args(wanted)
        return tuple(cls for part in parts for cls in _classes(part))
    cls = get_origin(wanted) or wanted
    if not isinstance(cls, type):
        raise Unsupported
    return (cls,)


@function(isinstance)
def is_instance(m: Machine, value: Value, wanted: Value) -> Value:
    def of_classes(classes: tuple[type, ...]) -> Value:
        if isinstance(value, Symbolic) and _is_plain_union(value.type):
            return boolean(_is_member_instance(m, value, classes))

        def test(case: Value) -> ir.Expr:
            return condition_of(m, case, lambda one: _is_instance(m, one, classes))

        return boolean(by_class(m, value, partial(_is_subclass, classes=classes), test))

    return each_constant(m, wanted, lambda held: of_classes(_classes(held)))


def _is_plain_union(type_: types.Type) -> bool:
    """Whether the kind of a value's JSON tells its class."""
    if not isinstance(type_, types.Union) or types.is_tagged(type_):
        return False
    plain = types.Scalar | types.Sequence | types.Mapping
    return all(isinstance(each, plain) or each == types.NONE for each in type_.members)


def _is_member_instance(m: Machine, value: Symbolic, classes: tuple[type, ...]) -> ir.Expr:
    """A test of each member's own kind reads better than one that rules out all the others."""
    tests = []
    for each in types.members_of(value.type):
        test = _is_instance(m, NONE if each == types.NONE else Symbolic(value.expr, each), classes)
        if test != FALSE:
            tests.append(conjoin(is_held_as(value.expr, types.json_kinds(each)), test))
    return disjoin(*tests)


def _is_subclass(cls: type, classes: tuple[type, ...]) -> bool:
    try:
        return issubclass(cls, classes)
    except TypeError:
        raise Unsupported from None


def _is_instance(m: Machine, value: Value, classes: tuple[type, ...]) -> ir.Expr:
    cls = frozenset if isinstance(value, Stream) else class_of(value)
    if isinstance(value, Constant):
        return const(isinstance(value.value, classes))
    if cls is Real and isinstance(value, Symbolic):
        is_int, is_float = issubclass(int, classes), issubclass(float, classes)
        if is_int == is_float:
            return const(is_int)
        is_whole = make("is_integer", value.expr)
        return is_whole if is_int else make("not", is_whole)
    if cls is None or cls.__module__ == standins.__name__ or isinstance(value, Stream):
        return unknown_test(m, value)
    is_sure = _is_subclass(cls, classes)
    may_be_subclass = is_opaque(value) and any(issubclass(one, cls) for one in classes)
    return unknown_test(m, value) if may_be_subclass and not is_sure else const(is_sure)


@function(type)
def _type(m: Machine, value: Value) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) is Real and isinstance(held, Symbolic):
            return m.branch(make("is_integer", held.expr), lambda: Constant(int), lambda: Constant(float))
        return m.unknown() if is_opaque(held) or not class_of(held) else Constant(class_of(held))

    return contents(m, value, one)


@function(callable)
def _callable(m: Machine, value: Value) -> Value:
    def one(held: Value) -> Value:
        if is_opaque(held):
            return boolean(unknown_test(m, held))
        return Constant(callable(held.value) if isinstance(held, Constant) else "__call__" in dir(class_of(held)))

    return contents(m, value, one)


@member("attribute", Enum, "value _value_")
def _enum_value(m: Machine, name: str, chosen: Symbolic) -> Value:
    return Symbolic(chosen.expr, {"string": types.STR, "integer": types.INT}.get(chosen.expr.sort.kind, types.REAL))


@member("attribute", Enum, "name")
def _enum_name(m: Machine, chosen: Symbolic) -> Value:
    enum = class_of(chosen)
    assert enum and issubclass(enum, Enum)
    names = {each.value: Constant(each.name) for each in enum}
    return mappings.find(m, NONE, Entries(names), _enum_value(m, "value", chosen), None)
