"""The table of primitives: the functions, methods and attributes that the interpreter knows without reading them."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Literal, TypeAlias, TypeVar

from contractc.provenance.scopes import is_evaluated
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import class_of
from contractc.pyeval.values import Bound, Constant, Instance, Items, Symbolic, Value

Primitive: TypeAlias = Callable[..., Value]
"""It takes the machine, and then values for what Python's takes. It may raise `Unsupported`."""
MemberKind: TypeAlias = Literal["method", "classmethod", "attribute"]
P = TypeVar("P", bound=Primitive)

LIBRARIES = frozenset({"pydantic", "pydantic_core", "typing_extensions", "annotated_types"})
"""Beside the standard library, the packages whose source is not read."""


@dataclass(frozen=True, slots=True)
class Member:
    kind: MemberKind
    primitive: Primitive


FUNCTIONS: dict[int, Primitive] = {}
"""By the `id` of the function or class that each stands for."""
MEMBERS: dict[tuple[type, str], Member] = {}


def function(*originals: object) -> Callable[[P], P]:
    def register(primitive: P) -> P:
        FUNCTIONS.update(dict.fromkeys(map(id, originals), primitive))
        return primitive

    return register


def member(kind: MemberKind, classes: type | tuple[type, ...], names: str) -> Callable[[P], P]:
    """`names` are separated by spaces. Where there are several, the primitive is given the name first."""

    def register(primitive: P) -> P:
        for cls in classes if isinstance(classes, tuple) else (classes,):
            for name in names.split():
                MEMBERS[cls, name] = Member(kind, _with_name(primitive, name) if " " in names else primitive)
        return primitive

    return register


def method(classes: type | tuple[type, ...], names: str) -> Callable[[P], P]:
    return member("method", classes, names)


def attribute(classes: type | tuple[type, ...], names: str) -> Callable[[P], P]:
    return member("attribute", classes, names)


def _with_name(primitive: Primitive, name: str) -> Primitive:
    def wrapper(m: Machine, *args: Value, **keywords: Value) -> Value:
        return primitive(m, name, *args, **keywords)

    signature = inspect.signature(primitive)
    first, _, *rest = signature.parameters.values()
    vars(wrapper)["__signature__"] = signature.replace(parameters=[first, *rest])
    return wrapper


def is_builtin(thing: object) -> bool:
    """Whether a class or function is one whose source is not read."""
    module = str(getattr(thing, "__module__", None) or "builtins")
    if module.endswith("_decorators_v1"):  # It only passes arguments on to a validator in Pydantic 1's style.
        return False
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names or package in LIBRARIES


def special_method(m: Machine, value: Value, name: str) -> Value | None:
    """A method such as `__len__`, bound, if a value's class has one of the user's own or a primitive for it."""
    cls = class_of(value) if isinstance(value, Symbolic | Instance | Constant | Items) else None
    if cls is None or cls.__module__ == "builtins":
        return None
    for base in cls.__mro__:
        if found := MEMBERS.get((base, name)):
            return Bound(found.primitive, (value,))
        if name in vars(base):
            own = vars(base)[name]
            return Bound(Constant(own), (value,)) if _has_source(own) else None
    return None


def _has_source(function: object) -> bool:
    """Whether it is the user's own, and not one that a decorator such as `dataclass` has generated."""
    if not isinstance(function, FunctionType) or is_builtin(function):
        return False
    return not is_evaluated(function.__code__)
