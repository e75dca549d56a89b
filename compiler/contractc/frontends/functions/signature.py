"""The one reading of a callable that tools, run-time models and the linter share."""

import collections.abc
import functools
import inspect
import linecache
import re
import sys
import typing
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from types import FunctionType
from typing import TYPE_CHECKING, Annotated, Any

import typing_extensions
from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined

from contractc import ir
from contractc.diagnostics import error
from contractc.frontends.functions.hints import Hints
from contractc.frontends.functions.injection import is_injected
from contractc.frontends.pydantic.limits import check_size
from contractc.frontends.python.deferred import annotations_of, signature_of
from contractc.lazy import LazyModule

if TYPE_CHECKING:
    from contractc.frontends.functions import docstrings
else:
    docstrings = LazyModule("contractc.frontends.functions.docstrings")

EMPTY: Any = inspect.Parameter.empty

_DEF = re.compile(r"[ \t]*(?=(?:async\s+)?def\s)")
_NAME = re.compile(r"(?:^|[(,])[ \t]*\*{0,2}(\w+)(?=\s*(?:[:=,)#]|$))")
_TEXT = re.compile(r""" "[^"]*" | '[^']*' | \#.* """, re.X)
_LINKS = ("__wrapped__", "__partialmethod__", "_partialmethod")
_UNKNOWN = inspect.signature(lambda **arguments: None)


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    annotation: Any = EMPTY
    default: Any = EMPTY
    field: FieldInfo | None = None
    """Pydantic's reading, where there is an `Annotated` or a `Field`. Its default is the one that counts."""
    description: str = ""
    span: ir.Span | None = None
    injected: bool = False
    """Whether a framework fills it in."""
    required: bool = True
    """False for a key of `**kwargs: Unpack[...]` that may be left out, though it has no default."""
    origin: tuple[object, str] = (None, "")
    """The function or class that declares it, and its name there."""


@dataclass(frozen=True, slots=True)
class Signature:
    module: str
    description: str
    parameters: tuple[Parameter, ...]
    """Those that a caller can give by name, and positional-only ones. `self` and a partial's own are left out."""
    var_positional: Parameter | None
    var_keyword: Parameter | None
    result: Parameter
    deprecated: str | None
    span: ir.Span | None


def layers(function: Any) -> Iterator[Any]:
    """A callable and whatever it wraps, from the outside in."""
    for _ in range(100):  # A mock has every attribute.
        yield function
        if type(function) is FunctionType and not vars(function):
            return
        if isinstance(function, functools.partial | functools.partialmethod):
            function = function.func
        elif inspect.ismethod(function) or isinstance(function, staticmethod | classmethod):
            function = function.__func__
        elif (function := next(filter(None, (getattr(function, link, None) for link in _LINKS)), None)) is None:
            return


def read_signature(function: Any, hints: Hints, owner: type | None = None, *, unbound: bool = False) -> Signature:
    """`owner` is the class that a method was found in, and `unbound` says that it still takes its instance."""
    function = _under_bare_wrappers(function)
    chain = list(layers(function))
    if not inspect.isroutine(chain[-1]) and not isinstance(chain[-1], type) and callable(chain[-1]):
        chain += layers(chain[-1].__call__)
    core = chain[-1]
    try:
        written = signature_of(function)
    except (TypeError, ValueError):  # Some built-in functions have none.
        written, unbound = _UNKNOWN, False
    module = getattr(core, "__module__", None) or (owner or type(core)).__module__
    names = getattr(core, "__globals__", None) or getattr(sys.modules.get(module), "__dict__", {})
    local = _local_names(core, owner)
    docs = docstrings.read_docstring(_docstring(chain, owner))
    span, spans = places(core)

    def read(name: str, annotation: Any, default: Any, text: str) -> Parameter:
        called, place = "result" if name == "->" else name, spans.get(name, span)
        if not isinstance(annotation, type):
            check_size(annotation, called, place)
        annotation = annotation if annotation is EMPTY else hints.resolve(annotation, names, local)
        annotation = _awaited(annotation) if name == "->" else annotation
        annotation = owner if owner and annotation is typing.Self else annotation
        return parameter(called, annotation, default, text, place, (core, name))

    fixed = {name for layer in chain for name in getattr(layer, "keywords", ()) if hasattr(layer, "func")}
    parameters: list[Parameter] = []
    variadic: dict[object, Parameter] = {}
    for index, each in enumerate(written.parameters.values()):
        if each.name in fixed or (unbound and index == 0 and each.kind < each.VAR_POSITIONAL):
            continue
        found = read(each.name, each.annotation, each.default, docs.parameters.get(each.name, ""))
        if each.kind is each.VAR_KEYWORD and (keys := _unpacked(found.annotation)):
            keys_module = getattr(sys.modules.get(keys.__module__), "__dict__", names)
            parameters += _keys(keys, found.span, docs.parameters, lambda a, m=keys_module: hints.resolve(a, m, {}))  # type: ignore[misc]
        elif each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            variadic[each.kind] = found
        else:
            parameters.append(found)
    deprecated = getattr(function, "__deprecated__", None)
    return Signature(
        module=owner.__module__ if owner else module,
        description=docs.description,
        parameters=tuple(parameters),
        var_positional=variadic.get(inspect.Parameter.VAR_POSITIONAL),
        var_keyword=variadic.get(inspect.Parameter.VAR_KEYWORD),
        result=read("->", written.return_annotation, EMPTY, docs.result),
        deprecated=deprecated if isinstance(deprecated, str) else None,
        span=span,
    )


def parameter(
    name: str,
    annotation: Any,
    default: Any = EMPTY,
    description: str = "",
    span: ir.Span | None = None,
    origin: tuple[object, str] = (None, ""),
) -> Parameter:
    """What is written on the parameter itself wins over `description`."""
    injected = is_injected(annotation, default)
    is_annotated = not isinstance(annotation, type) and typing.get_origin(annotation) is Annotated
    if not is_annotated and (inner := _annotated_or_none(annotation)):
        description = parameter(name, inner, EMPTY, description, span).description
    if injected or not (is_annotated or isinstance(default, FieldInfo)):
        return Parameter(name, annotation, default, None, description, span, injected, origin=origin)
    declared = Any if annotation is EMPTY else annotation
    try:
        field = FieldInfo.from_annotated_attribute(declared, PydanticUndefined if default is EMPTY else default)
    except Exception as cause:
        message = f"Pydantic cannot read the parameter `{name}`: {str(cause).partition(chr(10))[0]}"
        raise error("source/schema", message, span=span) from cause
    texts = (getattr(extra, "documentation", extra) for extra in field.metadata)
    description = field.description or next((text for text in texts if isinstance(text, str)), description)
    return Parameter(name, annotation, default, field, inspect.cleandoc(description), span, origin=origin)


def _under_bare_wrappers(function: Any) -> Any:
    """A decorator that omits `functools.wraps` leaves a bare `(*args, **kwargs)`, whose closure holds the function."""
    passes_all = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    for _ in range(100):  # Closures can hold each other.
        if type(function) is not FunctionType or not function.__closure__ or hasattr(function, "__wrapped__"):
            break
        code = function.__code__
        if code.co_flags & passes_all != passes_all or code.co_argcount or code.co_kwonlyargcount:
            break
        held = [value for value in _closed_over(function) if type(value) is FunctionType and value is not function]
        if len(held) != 1 or hasattr(function, "__signature__"):
            break
        function = held[0]
    return function


def _closed_over(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # A variable that was never assigned.
            yield cell.cell_contents


def _annotated_or_none(annotation: Any) -> Any:
    """The first member of `Annotated[...] | None`, whose words are meant for the whole parameter."""
    members = typing.get_args(annotation) if getattr(annotation, "__origin__", None) is typing.Union else ()
    given = [member for member in members if member is not type(None)]
    return given[0] if len(given) == 1 and typing.get_origin(given[0]) is Annotated else None


def _docstring(chain: list[Any], owner: type | None) -> str | None:
    """The outermost that is the author's, or else that of the method which this one overrides."""
    overridden = (vars(base).get(getattr(chain[-1], "__name__", "")) for base in owner.__mro__[:-1]) if owner else ()
    for layer in (*chain, *overridden):
        text = getattr(layer, "__doc__", None) if layer is not None else None
        is_library = type(layer).__module__ in ("functools", "builtins") and text == type(layer).__doc__
        if isinstance(text, str) and text.strip() and not is_library:
            return text
    return None


def _local_names(function: Any, owner: type | None) -> dict[str, Any]:
    names = {variable.__name__: variable for variable in getattr(function, "__type_params__", ())}
    return {**_class_names(owner), **names} if owner else names


@functools.lru_cache(maxsize=64)
def _class_names(owner: type) -> dict[str, Any]:
    """Only types: a method called `list` must not hide the built-in."""
    members = {name: value for base in reversed(owner.__mro__[:-1]) for name, value in vars(base).items()}
    types = {name: value for name, value in members.items() if isinstance(value, type) or typing.get_origin(value)}
    return {**types, owner.__name__: owner, "Self": owner}


def _awaited(annotation: Any) -> Any:
    if typing.get_origin(annotation) in (collections.abc.Awaitable, collections.abc.Coroutine):
        return (Any, *typing.get_args(annotation))[-1]
    return annotation


def _unpacked(annotation: Any) -> Any:
    """The TypedDict of `**kwargs: Unpack[...]`."""
    is_unpack = typing.get_origin(annotation) in (typing.Unpack, typing_extensions.Unpack)
    inner = typing.get_args(annotation)[0] if is_unpack else None
    return inner if typing_extensions.is_typeddict(inner) else None


def _keys(
    keys: Any, span: ir.Span | None, texts: typing.Mapping[str, str], resolve: typing.Callable[[Any], Any]
) -> Iterator[Parameter]:
    for name, written in annotations_of(keys).items():
        annotation, required = resolve(written), name in keys.__required_keys__
        # In a string, a TypedDict cannot see its own qualifiers.
        while (origin := typing.get_origin(annotation)) in (
            typing.Required,
            typing.NotRequired,
            typing_extensions.ReadOnly,
        ):
            required = required if origin is typing_extensions.ReadOnly else origin is typing.Required
            annotation = typing.get_args(annotation)[0]
        yield replace(parameter(name, annotation, EMPTY, texts.get(name, ""), span, (keys, name)), required=required)


def places(function: Any) -> tuple[ir.Span | None, dict[str, ir.Span]]:
    """Of the `def`, each parameter and the `->`. Searching those lines is far quicker than parsing the file."""
    code = getattr(function, "__code__", None)
    if not inspect.iscode(code):
        return None, {}
    linecache.checkcache(code.co_filename)
    file, lines = code.co_filename, linecache.getlines(code.co_filename)
    spans: dict[str, ir.Span] = {}
    span, depth = None, 0
    for number in range(code.co_firstlineno, len(lines) + 1) if code.co_name != "<lambda>" else ():
        line = lines[number - 1].rstrip()
        if span is None and (start := _DEF.match(line)):
            span = ir.Span(file, number, start.end() + 1)
        if span is not None:
            bare = _TEXT.sub(lambda text: " " * len(text[0]), line)
            for name in _NAME.finditer(bare):
                spans.setdefault(name[1], ir.Span(file, number, name.start(1) + 1))
            depth += bare.count("(") - bare.count(")")
            if depth <= 0:
                spans["->"] = ir.Span(file, number, bare.rfind("->") + 1) if "->" in bare else span
                break
    return span or ir.Span(file, code.co_firstlineno), spans
