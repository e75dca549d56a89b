"""Reading and assigning attributes."""

import inspect
import logging
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, EnumType
from functools import cached_property, partial
from numbers import Real
from types import FunctionType, GenericAlias, ModuleType
from typing import get_origin

from contractc.provenance import Doubt
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, contents, each_constant
from contractc.pyeval.methods import MEMBERS, Primitive, function, is_builtin, member, special_method
from contractc.pyeval.mutation import assign_attribute, assigned_attribute
from contractc.pyeval.primitives import standins
from contractc.pyeval.primitives.folding import constant_fold, is_pure, is_pure_method, on_constants, probe_result
from contractc.pyeval.primitives.scalars import scalar, unknown_test
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    NO_CONTEXT,
    NONE,
    Bound,
    Choice,
    Constant,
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

NEEDS_CONTEXT = "validation has no context unless the config gives one"
_ENUM_TABLES = ("__members__", "_value2member_map_", "_member_names_", "_member_map_")
_LOGGING = frozenset({"debug", "info", "warning", "warn", "error", "exception", "critical", "log", "trace", "success"})


def constant_or_unknown(m: Machine, value: object, doubt: Callable[[], Doubt | None]) -> Value:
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
        return class_attribute(m, owner, frozenset, name)
    if is_opaque(owner):
        return _of_opaque(m, owner)
    cls = class_of(owner) or object
    if isinstance(owner, Items) and name in (fields := getattr(cls, "_fields", ())):
        return owner.entries[fields.index(name)][1]
    if is_object(owner):
        return assigned_attribute(m, owner, name, partial(_field, m, owner, name))
    return class_attribute(m, owner, cls, name)


def _of_container(m: Machine, owner: Ref, name: str, held: Value) -> Value:
    if is_opaque(held) and class_of(held) not in (list, set, dict):
        return _of_opaque(m, held)
    return class_attribute(m, owner, class_of(held) or object, name)


def _of_opaque(m: Machine, owner: Value) -> Value:
    why = m.reason_of(owner)
    m.may_raise(why)  # It may be a property.
    return m.unknown(why)


def _field(m: Machine, owner: Instance | Symbolic, name: str) -> Value:
    record = owner.base if isinstance(owner, Instance) else owner
    if not (record and isinstance(record.type, types.Record) and name in record.type.fields):
        return class_attribute(m, owner, class_of(owner) or object, name)
    if record is not owner:
        return _with_owner(assigned_attribute(m, record, name, lambda: _field(m, record, name)), owner, name)
    return _with_owner(record.type.fields[name](m, record.expr), owner, name)


def _with_owner(value: Value, owner: Value, name: str) -> Value:
    if isinstance(value, Choice):
        return Choice(value.test, _with_owner(value.then, owner, name), _with_owner(value.otherwise, owner, name))
    return replace(value, origin=(owner, Constant(name))) if isinstance(value, Symbolic) else value


def class_attribute(m: Machine, owner: Value, cls: type, name: str, after: type | None = None) -> Value:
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
    is_proxy = hasattr(cls, "__getattr__") and not hasattr(cls, "model_fields")  # A library's, which is not followed.
    if is_partly_known or is_proxy or cls.__module__ == standins.__name__:
        raise Unsupported
    raise Crash(AttributeError)


def _from_class(m: Machine, owner: Value, cls: type, base: type, name: str) -> Value:
    found = vars(base)[name]
    if is_builtin(base) and not isinstance(found, Enum):
        if has_type(owner, types.Scalar) and callable(found):
            return Bound(lambda m, *args, **keywords: probe_result(m, found, name, args, keywords), (owner,))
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
    return constant_or_unknown(m, found, lambda: m.provenance.of_attribute(cls, name))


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
        return constant_or_unknown(m, getattr(value, name), lambda: m.provenance.of_attribute(value, name))
    if isinstance(value, Enum) and name in ("name", "value"):
        return Constant(getattr(value, name))
    static = inspect.getattr_static(type(value), name, None)
    if name in getattr(value, "__dict__", ()) or _is_slot(static):
        if not hasattr(value, name):
            raise Unsupported("it is not set")
        return Constant(getattr(value, name))
    if isinstance(static, property) and is_builtin(static.fget) and is_pure_method(value, name):
        return Constant(constant_fold(m, getattr, value, name))
    if callable(static) and is_builtin(static) and is_pure_method(value, name):
        return _folding(getattr(value, name), lambda: class_attribute(m, owner, type(value), name))
    return class_attribute(m, owner, type(value), name)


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
    return constant_or_unknown(m, getattr(cls, name), lambda: m.provenance.of_attribute(cls, name))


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
        return m.try_except(read, [((AttributeError,), lambda _: default)])

    return cases(m, owner, lambda case: each_constant(m, name, lambda key: one(case, key)))


@function(hasattr)
def _hasattr(m: Machine, owner: Value, name: Value) -> Value:
    def one(case: Value) -> Value:
        if is_opaque(case):
            return boolean(unknown_test(m, case))
        read = partial(_getattr, m, case, name)
        return m.try_except(read, [((AttributeError,), lambda _: Constant(False))], lambda _: Constant(True))

    return cases(m, owner, one)
