"""Attributes, subscripts and classes."""

import inspect
import logging
import operator
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, EnumType
from functools import cached_property, partial
from numbers import Real
from types import FunctionType, GenericAlias, ModuleType, UnionType
from typing import Union, get_args, get_origin

from contractc import ir
from contractc.provenance import Doubt
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.loops import character_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import (
    assign_attribute,
    assigned_attribute,
    cases,
    class_of,
    constant_of,
    contents,
    each_constant,
    is_held_as,
    listed,
    update,
)
from contractc.pyeval.methods import MEMBERS, Primitive, function, is_builtin, member, special_method
from contractc.pyeval.primitives import mappings, sequences, standins
from contractc.pyeval.primitives.comparisons import folded, number, scalar, undecided
from contractc.pyeval.primitives.folding import guessed, is_pure, is_pure_method, on_constants
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    NO_CONTEXT,
    NONE,
    Bound,
    Choice,
    Constant,
    Entries,
    Error,
    Instance,
    Items,
    Ref,
    Stream,
    Symbolic,
    Value,
    boolean,
    has_type,
    is_object,
    is_opaque,
)
from contractc.rules import conjoin, const, disjoin
from contractc.rules.logic import FALSE, make

NEEDS_CONTEXT = "validation has no context unless the config gives one"
_ENUM_TABLES = ("__members__", "_value2member_map_", "_member_names_", "_member_map_")
_LOGGING = frozenset({"debug", "info", "warning", "warn", "error", "exception", "critical", "log", "trace", "success"})


def checked(m: Machine, value: object, doubt: Callable[[], Doubt | None]) -> Value:
    """An object that the code has named, unless it may be another when the validator runs, or is a secret."""
    if is_logger(value) or not (found := doubt()):
        return Constant(value)
    return m.unknown(f"it {found.reason}")


def is_logger(value: object) -> bool:
    package = type(value).__module__.partition(".")[0]
    return isinstance(value, logging.Logger | logging.LoggerAdapter) or package in ("structlog", "loguru")


def attribute(m: Machine, owner: Value, name: str) -> Value:
    return cases(m, owner, lambda one: _attribute(m, one, name))


def _attribute(m: Machine, owner: Value, name: str) -> Value:
    if owner is NO_CONTEXT:
        m.may_raise(NEEDS_CONTEXT)
        return m.unknown(NEEDS_CONTEXT)
    if isinstance(owner, Constant):
        return _of_constant(m, owner, name)
    if isinstance(owner, Ref):
        return contents(m, owner, partial(_of_container, m, owner, name))
    if isinstance(owner, Stream):
        return inherited(m, owner, frozenset, name)
    if is_opaque(owner):
        return _of_opaque(m, owner)
    cls = class_of(owner) or object
    if isinstance(owner, Items) and name in (fields := getattr(cls, "_fields", ())):
        return owner.entries[fields.index(name)][1]
    if is_object(owner):
        return assigned_attribute(m, owner, name, partial(_field, m, owner, name))
    return inherited(m, owner, cls, name)


def _of_container(m: Machine, owner: Ref, name: str, held: Value) -> Value:
    if is_opaque(held) and class_of(held) not in (list, set, dict):
        return _of_opaque(m, held)
    return inherited(m, owner, class_of(held) or object, name)


def _of_opaque(m: Machine, owner: Value) -> Value:
    why = m.reason_of(owner)
    m.may_raise(why)  # It may be a property.
    return m.unknown(why)


def _field(m: Machine, owner: Instance | Symbolic, name: str) -> Value:
    record = owner.base if isinstance(owner, Instance) else owner
    if not (record and isinstance(record.type, types.Record) and name in record.type.fields):
        return inherited(m, owner, class_of(owner) or object, name)
    if record is not owner:
        return _owned(assigned_attribute(m, record, name, lambda: _field(m, record, name)), owner, name)
    return _owned(record.type.fields[name](m, record.expr), owner, name)


def _owned(value: Value, owner: Value, name: str) -> Value:
    if isinstance(value, Choice):
        return Choice(value.test, _owned(value.then, owner, name), _owned(value.otherwise, owner, name))
    return replace(value, origin=(owner, Constant(name))) if isinstance(value, Symbolic) else value


def inherited(m: Machine, owner: Value, cls: type, name: str, after: type | None = None) -> Value:
    """An attribute that an object has from its class; with `after`, as through `super()`."""
    if name == "__class__":
        return Constant(cls)
    start = cls.__mro__.index(after) + 1 if after else 0
    for base in (int, float) if cls is Real else cls.__mro__[start:]:
        if known := MEMBERS.get((base, name)):
            if known.kind == "attribute":
                return known.primitive(m, owner)
            return Bound(known.primitive, (Constant(cls) if known.kind == "classmethod" else owner,))
        if name in vars(base):
            return _from_class(m, owner, cls, base, name)
    if fallback := special_method(m, owner, "__getattr__"):
        return m.call(fallback, [Constant(name)])
    is_scalar = has_type(owner, types.Scalar) and not issubclass(cls, Enum)
    if isinstance(owner, Error) or (is_scalar and not is_builtin(cls)):
        return m.unknown("its attributes are not followed")
    is_partly_known = is_scalar and (found := scalar(owner)) and found[1].base is None
    if is_partly_known or cls.__module__ == standins.__name__:
        raise Unsupported
    raise Crash(AttributeError)


def _from_class(m: Machine, owner: Value, cls: type, base: type, name: str) -> Value:
    found = vars(base)[name]
    if is_builtin(base) and not isinstance(found, Enum):
        if has_type(owner, types.Scalar) and callable(found):
            return Bound(lambda m, *args, **keywords: guessed(m, found, name, args, keywords), (owner,))
        if name == "__init__" and isinstance(owner, Instance | Symbolic | Error):
            return Bound(lambda m, *args, **keywords: NONE)
        if callable(found) or isinstance(found, classmethod):
            return Bound(m.unknown(), (owner,))
        return m.unknown()
    match found:
        case property(fget=getter) | cached_property(func=getter):
            return m.call(Constant(getter), [owner])
        case classmethod():
            return Bound(Constant(found.__func__), (Constant(cls),))
        case staticmethod():
            return Constant(found.__func__)
        case _ if isinstance(found, FunctionType) or hasattr(found, "cache_info"):
            return Bound(Constant(found), (owner,))
    if hasattr(type(found), "__get__") and not isinstance(found, type | Enum):
        raise Unsupported
    return checked(m, found, lambda: m.provenance.of_attribute(cls, name))


def _of_constant(m: Machine, owner: Constant, name: str) -> Value:
    value = owner.value
    if is_logger(value):
        return Bound(lambda m, *args, **keywords: NONE) if name in _LOGGING else m.unknown()
    if isinstance(value, GenericAlias):
        return _of_constant(m, Constant(get_origin(value)), name)
    if isinstance(value, type):
        return _of_class(m, value, name)
    if isinstance(value, ModuleType):
        if not hasattr(value, name):
            raise Unsupported("it is not defined")
        return checked(m, getattr(value, name), lambda: m.provenance.of_attribute(value, name))
    if isinstance(value, Enum) and name in ("name", "value"):
        return Constant(getattr(value, name))
    static = inspect.getattr_static(type(value), name, None)
    if name in getattr(value, "__dict__", ()) or _is_slot(static):
        return Constant(getattr(value, name))
    if isinstance(static, property) and is_builtin(static.fget) and is_pure_method(value, name):
        return Constant(folded(m, getattr, value, name))
    if callable(static) and is_builtin(static) and is_pure_method(value, name):
        return _folding(getattr(value, name), lambda: inherited(m, owner, type(value), name))
    return inherited(m, owner, type(value), name)


def _is_slot(descriptor: object) -> bool:
    """Whether a class's attribute reads an instance's state without running any Python."""
    if callable(descriptor) or isinstance(descriptor, property):
        return False
    return is_builtin(type(descriptor)) and inspect.isdatadescriptor(descriptor)


def _folding(real: Callable[..., object], otherwise: Callable[[], Value]) -> Value:
    """A function that is Python's own when its arguments are constants."""

    def run(m: Machine, *args: Value, **keywords: Value) -> Value:
        return on_constants(m, real, args, keywords) or m.call(otherwise(), args, keywords)

    return Bound(run)


def _class_method(cls: type, name: str, primitive: Primitive) -> Value:
    real, bound = getattr(cls, name, None), Bound(primitive, (Constant(cls),))
    return _folding(real, lambda: bound) if real and is_pure(real) else bound


def _of_class(m: Machine, cls: type, name: str) -> Value:
    if name in ("__name__", "__qualname__") or (isinstance(cls, EnumType) and name in _ENUM_TABLES):
        return Constant(getattr(cls, name))
    for base in cls.__mro__:
        if (known := MEMBERS.get((base, name))) and known.kind != "attribute":
            return Bound(known.primitive) if known.kind == "method" else _class_method(cls, name, known.primitive)
        if name in vars(base):
            break
    for base in type(cls).__mro__:
        if known := MEMBERS.get((base, name)):
            return known.primitive(m, Constant(cls))
    found = inspect.getattr_static(cls, name, None)
    if isinstance(found, classmethod) and isinstance(found.__func__, FunctionType):
        return Bound(Constant(found.__func__), (Constant(cls),))
    if not hasattr(cls, name):
        if fallback := special_method(m, Constant(cls), "__getattr__"):
            return m.call(fallback, [Constant(name)])
        raise Crash(AttributeError)
    return checked(m, getattr(cls, name), lambda: m.provenance.of_attribute(cls, name))


def set_attribute(m: Machine, owner: Value, name: str, value: Value) -> None:
    def one(case: Value) -> None:
        setter = getattr(inspect.getattr_static(class_of(case), name, None), "fset", None)
        if own := special_method(m, case, "__setattr__"):
            m.call(own, [Constant(name), value])
        elif isinstance(setter, FunctionType):
            m.call(Constant(setter), [case, value])
        else:
            set_plainly(m, case, Constant(name), value)

    cases(m, owner, one)


@member("method", object, "__setattr__")
def set_plainly(m: Machine, owner: Value, name: Value, value: Value) -> Value:
    def one(case: Value, key: str) -> None:
        if is_object(case):
            assign_attribute(m, case, key, value, type_of(m, value))
        elif is_opaque(case) or case is NO_CONTEXT:
            _of_opaque(m, case)
        elif not (isinstance(case, Error) or (scalar(case) and not is_builtin(class_of(case)))):
            raise Unsupported

    return cases(m, owner, lambda case: each_constant(m, name, lambda key: one(case, key)))


@function(setattr)
def _setattr(m: Machine, owner: Value, name: Value, value: Value) -> Value:
    return each_constant(m, name, lambda key: set_attribute(m, owner, key, value))


@function(getattr)
def _getattr(m: Machine, owner: Value, name: Value, default: Value | None = None) -> Value:
    def one(case: Value, key: str) -> Value:
        if default is None:
            return _attribute(m, case, key)
        if is_opaque(case):
            return m.unknown(m.reason_of(case))
        read = partial(_attribute, m, NONE if case is NO_CONTEXT else case, key)
        return m.handling(read, [((AttributeError,), lambda _: default)])

    return cases(m, owner, lambda case: each_constant(m, name, lambda key: one(case, key)))


@function(hasattr)
def _hasattr(m: Machine, owner: Value, name: Value) -> Value:
    def one(case: Value) -> Value:
        if is_opaque(case):
            return boolean(undecided(m, case))
        read = partial(_getattr, m, case, name)
        return m.handling(read, [((AttributeError,), lambda _: Constant(False))], lambda _: Constant(True))

    return cases(m, owner, one)


# Classes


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
        return contents(m, value, lambda one: boolean(_is_instance(m, one, classes)))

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
        return undecided(m, value)
    try:
        is_sure = issubclass(cls, classes)
    except TypeError:
        raise Unsupported from None
    may_be_subclass = is_opaque(value) and any(issubclass(one, cls) for one in classes)
    return undecided(m, value) if may_be_subclass and not is_sure else const(is_sure)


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
            return boolean(undecided(m, held))
        return Constant(callable(held.value) if isinstance(held, Constant) else "__call__" in dir(class_of(held)))

    return contents(m, value, one)


@member("attribute", Enum, "value _value_")
def _value(m: Machine, name: str, chosen: Symbolic) -> Value:
    return Symbolic(chosen.expr, {"string": types.STR, "integer": types.INT}.get(chosen.expr.sort.kind, types.REAL))


@member("attribute", Enum, "name")
def _name(m: Machine, chosen: Symbolic) -> Value:
    enum = class_of(chosen)
    assert enum and issubclass(enum, Enum)
    names = {each.value: Constant(each.name) for each in enum}
    return mappings.find(m, NONE, Entries(names), _value(m, "value", chosen), None)


# Subscripts


def subscript(m: Machine, whole: Value, key: Value) -> Value:
    return cases(m, whole, lambda case: contents(m, case, lambda held: _subscript(m, case, held, key)))


def _subscript(m: Machine, whole: Value, held: Value, key: Value) -> Value:
    if held is NO_CONTEXT:
        return _attribute(m, held, "__getitem__")
    if own := special_method(m, held, "__getitem__"):
        return m.call(own, [key])
    if isinstance(held, Constant) and isinstance(held.value, EnumType):
        held = Constant(held.value.__members__)
    if isinstance(held, Constant) and _has_plain_subscripts(held.value) and (fixed := constant_of(m, key)):
        return Constant(folded(m, operator.getitem, held.value, fixed.value))
    if is_opaque(held):
        return m.unknown(m.reason_of(held))
    cls, text = class_of(held) or object, scalar(held)
    if issubclass(cls, mappings.DICTS):
        is_counter = cls.__name__ == "Counter"
        if hasattr(cls, "__missing__") and not is_counter:
            raise Unsupported
        return mappings.find(m, whole, held, key, (lambda: Constant(0)) if is_counter else None)
    if text and text[1].base in (str, bytes):
        return cases(m, key, lambda at: _character(m, text, at))
    if issubclass(cls, list | tuple | range):
        return cases(m, key, lambda at: sequences.item_at(m, whole, listed(held), at))
    raise Unsupported if hasattr(cls, "__getitem__") or cls is type else Crash


def _has_plain_subscripts(value: object) -> bool:
    return (isinstance(value, type) or is_builtin(type(value))) and not hasattr(value, "__missing__")


def _character(m: Machine, text: tuple[ir.Expr, types.Scalar], at: Value) -> Value:
    if not (position := number(at)) or position.sort.kind != "integer":
        raise Unsupported if is_opaque(at) else Crash
    return character_of(m.apply("index", m.let(text[0]), position, error=IndexError), text[1].base)


def set_item(m: Machine, whole: Value, key: Value, item: Value) -> None:
    def one(case: Value, held: Value) -> None:
        cls = class_of(held) or dict
        if own := special_method(m, held, "__setitem__"):
            m.call(own, [key, item])
        elif held is NO_CONTEXT:
            _attribute(m, held, "__setitem__")
        elif issubclass(cls, dict):
            mappings.set_item(m, case, key, item)
        elif cls is list and (changed := _with_item_at(m, held, key, item)):
            update(m, case, lambda _: changed)
        else:
            raise Unsupported if hasattr(cls, "__setitem__") and class_of(key) is not str else Crash

    cases(m, whole, lambda case: contents(m, case, lambda held: one(case, held)))


def _with_item_at(m: Machine, held: Value, key: Value, item: Value) -> Value | None:
    """The contents of a list with one item replaced; None if the key is no position."""
    match held, key:
        case Items(), Constant(int(at)) if held.values is not None:
            entries = list(held.entries)
            folded(m, entries.__setitem__, at, (const(True), m.bind(item)))
            return Items(list, tuple(entries))
        case Symbolic(type=types.Sequence(item=old)), _ if class_of(key) is int:
            return m.unknown("", types.Sequence(list, types.join(old, type_of(m, item))))
    return None
