"""Calling a value: a primitive, a class, a function whose source is read, or something that is not known."""

import ast
import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, Flag
from types import FunctionType, GenericAlias, MethodDescriptorType, MethodType, ModuleType, WrapperDescriptorType
from typing import Any, TypeAlias, get_origin

from contractc.pyeval import objects, types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, constant_of, contents, new
from contractc.pyeval.methods import FUNCTIONS, MEMBERS, Primitive, is_builtin, member, special_method
from contractc.pyeval.mutation import havoc
from contractc.pyeval.primitives import mappings
from contractc.pyeval.primitives.comparisons import contains
from contractc.pyeval.primitives.folding import is_pure, on_constants, probe_result
from contractc.pyeval.primitives.formatting import message_parts
from contractc.pyeval.primitives.scalars import scalar
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import (
    NONE,
    Bound,
    Closure,
    Constant,
    Entries,
    Error,
    Instance,
    Symbolic,
    Value,
    is_none,
    is_opaque,
    tuple_of,
)
from contractc.rules.logic import FALSE

Keywords: TypeAlias = Mapping[str, Value]
Run: TypeAlias = Callable[[FunctionType | Closure, Sequence[Value], Keywords], Value]

_FOREIGN_UNKNOWN = 400
"""The fuel for an unknown call in another package's code, of which little is worth following after a few."""
REST = "**"
"""The keyword under which a dict that was spread into a call is passed, when its keys are not constants.

A primitive is given it only if it takes `**data`."""


def call(m: Machine, callee: Value, args: Sequence[Value], keywords: Keywords, run: Run) -> Value:
    def one(target: Value) -> Value:
        with m.checkpoint() as undo:
            try:
                return _call(m, target, args, keywords, run)
            except Unsupported as cause:
                undo()
                return unknown_call(m, cause.why, target, *args, *keywords.values())

    return cases(m, callee, one)


def unknown_call(m: Machine, why: str, *values: Value) -> Value:
    """It may raise, and may change whatever it is given."""
    if m.syntax and m.syntax[0].is_foreign:
        m.spend(_FOREIGN_UNKNOWN)
    m.unknown_calls += 1
    inherited = None if why else m.reason_of(*filter(is_opaque, values))
    reason = inherited or m.reason(why)
    for value in values:
        havoc(m, value, reason)
    m.may_raise(reason)
    return m.unknown(reason)


def _call(m: Machine, target: Value, args: Sequence[Value], keywords: Keywords, run: Run) -> Value:
    match target:
        case Bound(function):
            args, keywords = (*target.args, *args), {**target.keywords, **keywords}
            return _primitive(m, function, args, keywords) if callable(function) else m.call(function, args, keywords)
        case Closure():
            return run(target, args, keywords)
        case Constant():
            return _constant(m, target.value, args, keywords, run)
    if own := special_method(m, target, "__call__"):
        return m.call(own, args, keywords)
    raise Unsupported


@functools.cache
def _signature(primitive: Primitive) -> inspect.Signature:
    return inspect.signature(primitive)


def _primitive(m: Machine, primitive: Primitive, args: Sequence[Value], keywords: Keywords) -> Value:
    signature = (inspect.signature if primitive.__closure__ else _signature)(primitive)
    if REST in keywords and "data" not in signature.parameters:
        raise Unsupported("the names of its keyword arguments are not constants")
    try:
        signature.bind(m, *args, **keywords)
    except TypeError:
        raise Unsupported from None
    return primitive(m, *args, **keywords)


def _constant(m: Machine, function: Any, args: Sequence[Value], keywords: Keywords, run: Run) -> Value:
    if isinstance(function, GenericAlias) or (get_origin(function) and not isinstance(function, type)):
        function = get_origin(function)
    is_foldable = callable(function) and is_pure(function) and REST not in keywords
    if is_foldable and (result := on_constants(m, function, args, keywords)):
        return result
    if primitive := FUNCTIONS.get(id(function)):
        return _primitive(m, primitive, args, keywords)
    match function:
        case type():
            return construct(m, function, args, keywords)
        case FunctionType() if not is_builtin(function):
            return run(function, args, keywords)
        case MethodType(__self__=type() as cls):
            return m.call(Constant(function.__func__), (Constant(cls), *args), keywords)
        case MethodType(__self__=receiver):
            first = objects.constant_or_unknown(m, receiver, lambda: m.provenance.of_object(receiver))
            return m.call(Constant(function.__func__), (first, *args), keywords)
        case functools.partial():
            return m.call(_partial(m, function), args, keywords)
        case MethodDescriptorType() | WrapperDescriptorType() if args:
            return m.call(
                objects.class_attribute(m, args[0], function.__objclass__, function.__name__), args[1:], keywords
            )
        case _ if hasattr(function, "cache_info") and hasattr(function, "__wrapped__"):
            return m.call(Constant(function.__wrapped__), args, keywords)
        case _ if hasattr(function, "__supertype__") and len(args) == 1:  # A `NewType`.
            return args[0]
    if own := special_method(m, Constant(function), "__call__"):
        return m.call(own, args, keywords)
    owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
    if isinstance(owner, type) and (owner, name) in MEMBERS:
        return m.call(m.attribute(Constant(owner), name), args, keywords)
    if (
        callable(function)
        and (is_builtin(function) or (_is_compiled(function) and not args))
        and _are_constants(m, args, keywords)
    ):
        return _apart_from_input(m, [*args, *keywords.values()], types.OPAQUE)
    if callable(function) and is_pure(function):
        return probe_result(m, function, name, args, keywords)
    raise Unsupported


def callee_of(m: Machine, function: object) -> Value:
    """A callable that no name in the code leads to. An object may hold a secret."""
    return objects.constant_or_unknown(m, function, lambda: m.provenance.of_callable(function))


def _partial(m: Machine, function: functools.partial[object]) -> Bound:
    def argument(key: int | str, value: object) -> Value:
        return objects.constant_or_unknown(m, value, lambda: m.provenance.of_partial(function, key))

    args = tuple(argument(at, value) for at, value in enumerate(function.args))
    return Bound(
        callee_of(m, function.func), args, {key: argument(key, value) for key, value in function.keywords.items()}
    )


def _is_compiled(function: object) -> bool:
    return inspect.isbuiltin(function) and isinstance(function.__self__, ModuleType | None)


def _are_constants(m: Machine, args: Sequence[Value], keywords: Keywords) -> bool:
    return all(constant_of(m, each) for each in (*args, *keywords.values()))


def _apart_from_input(m: Machine, constants: Sequence[Value], result: types.Type) -> Value:
    """Whatever `uuid4()` and the like do, it does not depend on the input. But `heappush(heap, 1)` alters its list."""
    for value in constants:
        havoc(m, value, m.reason(""))
    return m.unknown("", result)


def construct(m: Machine, cls: type, args: Sequence[Value], keywords: Keywords) -> Value:
    for base in cls.__mro__:
        if known := MEMBERS.get((base, "__class_call__")):
            return _primitive(m, known.primitive, (Constant(cls), *args), keywords)
    if is_builtin(cls):
        if _are_constants(m, args, keywords):
            return _apart_from_input(m, [*args, *keywords.values()], types.Opaque(cls))
        raise Unsupported
    if hasattr(cls, "_fields") and issubclass(cls, tuple):
        return _named_tuple(cls, args, keywords)
    if hasattr(cls, "__required_keys__"):
        return m.call(Constant(dict), args, keywords)
    if special_method(m, Constant(cls), "__call__"):
        raise Unsupported("its metaclass builds it")
    made = m.call(m.attribute(Constant(cls), "__new__"), (Constant(cls), *args), keywords)
    return cases(m, made, lambda one: _initialise(m, one, cls, args, keywords))


def _named_tuple(cls: Any, args: Sequence[Value], keywords: Keywords) -> Value:
    defaults = {name: Constant(value) for name, value in cls._field_defaults.items()}
    given = {**defaults, **dict(zip(cls._fields, args, strict=False)), **keywords}
    if given.keys() != set(cls._fields):
        raise Unsupported
    return tuple_of(*(given[name] for name in cls._fields), cls=cls)


def _initialise(m: Machine, made: Value, cls: type, args: Sequence[Value], keywords: Keywords) -> Value:
    if not issubclass(class_of(made) or object, cls):
        return made
    if own := special_method(m, made, "__init__"):
        m.call(own, args, keywords)
    elif dataclasses.is_dataclass(cls):
        fields = dataclasses.fields(cls)
        given = {**dict(zip((field.name for field in fields), args, strict=False)), **keywords}
        if REST in given or hasattr(cls, "__pydantic_validator__"):
            raise Unsupported
        for field in fields:
            default = NONE if field.default is None else m.unknown("its default is not followed")
            objects.set_plainly(m, made, Constant(field.name), given.get(field.name, default))
        if hook := special_method(m, made, "__post_init__"):
            m.call(hook)
    return made


@member("method", object, "__new__")
def _new_object(m: Machine, cls: Value, /, *args: Value, **data: Value) -> Value:
    if not isinstance(cls, Constant):
        raise Unsupported
    return Instance(next(m.ids), cls.value)


@member("method", (str, int, float), "__new__")
def _new_scalar(m: Machine, cls: Value, value: Value, /) -> Value:
    type_ = types.scalar(cls.value) if isinstance(cls, Constant) else None
    if not type_ or issubclass(type_.cls, Enum):  # It would be a member that the enum does not list.
        raise Unsupported

    def retype(plain: Value) -> Value:
        found = scalar(plain)
        return Symbolic(found[0], type_) if found else plain

    return cases(m, m.call(Constant(type_.base), [value]), retype)


@member("classmethod", Enum, "__class_call__")
def _enum_member(m: Machine, cls: Constant, value: Value) -> Value:
    def missing(held: Value) -> Value:
        made = m.call(m.attribute(cls, "_missing_"), [held]) if not is_builtin(cls.value._missing_) else NONE
        error = Error(ValueError, (*message_parts(m, held), f" is not a valid {cls.value.__name__}"))
        return cases(m, made, lambda one: m.throw(error) if is_none(one) else one)

    def one(held: Value) -> Value:
        type_, found = types.scalar(cls.value), scalar(held)
        if class_of(held) is cls.value:
            return held
        if is_opaque(held) or not type_ or issubclass(cls.value, Flag):
            raise Unsupported
        if found and isinstance(held, Constant) and held.value in cls.value._value2member_map_:
            return Constant(cls.value._value2member_map_[held.value])
        is_member = contains(m, Constant([each.value for each in cls.value]), held)
        if not found or is_member == FALSE or found[1].base is bool:
            return m.branch(is_member, lambda: m.unknown("", type_), lambda: missing(held))
        return m.branch(is_member, lambda: Symbolic(found[0], type_), lambda: missing(held))

    return contents(m, value, one)


@member("classmethod", BaseException, "__class_call__")
def _exception(m: Machine, cls: Constant, /, *args: Value, **keywords: Value) -> Value:
    """An exception with a constructor of its own is not followed: its message is the argument that looks like one."""
    is_ordinary = all(is_builtin(base) or not {"__init__", "__str__"} & vars(base).keys() for base in cls.value.__mro__)
    named = [keywords[key] for key in ("detail", "message", "msg") if key in keywords]
    texts = list(args[:1]) if is_ordinary else [arg for arg in args if class_of(arg) is str][:1]
    return Error(cls.value, message_parts(m, (named + texts)[0]) if named or texts else ())


def bound_arguments(
    m: Machine,
    parameters: ast.arguments,
    args: Sequence[Value],
    keywords: Keywords,
    default: Callable[[str], Value | None],
) -> dict[str, Value]:
    """The value of each parameter. Raises Unsupported for a call that does not fit."""
    positional = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
    named = [each.arg for each in (*parameters.args, *parameters.kwonlyargs)]
    given, extra = dict(zip(positional, args, strict=False)), dict(keywords)
    rest = extra.pop(REST, None)
    rest = rest and new(m, contents(m, rest, lambda held: mappings.merge_dicts(m, Entries({}), held)))
    for name in (*positional, *(each.arg for each in parameters.kwonlyargs)):
        if name not in given:
            value = extra.pop(name) if name in extra and name in named else default(name)
            if rest and name in named and name not in keywords:
                value = mappings.pop(m, rest, Constant(name), value)
            if value is None:
                raise Unsupported("its arguments do not fit")
            given[name] = value
    if parameters.vararg:
        given[parameters.vararg.arg] = tuple_of(*args[len(positional) :])
    if parameters.kwarg:
        given[parameters.kwarg.arg] = rest or new(m, Entries({}))
        for name, value in extra.items():
            mappings.set_item(m, given[parameters.kwarg.arg], Constant(name), value)
    # Any key that is left in `rest` raises TypeError, which matters only if that is caught.
    has_more = extra or (rest and m.catches(TypeError))
    if (len(args) > len(positional) and not parameters.vararg) or (has_more and not parameters.kwarg):
        raise Unsupported("its arguments do not fit")
    return given
