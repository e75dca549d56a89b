"""What several frameworks' files need."""

import inspect
import types
import typing
from collections.abc import Coroutine, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typing_extensions import is_typeddict

from contractc.frontends.python.ownership import package_of

if TYPE_CHECKING:
    from contractc.frontends.functions.signature import Parameter

_JSON_CLASSES = (str, int, float, list, tuple, dict, type(None))
_NO_CLASSES = (Any, inspect.Parameter.empty, Annotated, types.UnionType, object)


def awaited(call: Coroutine[Any, Any, Any]) -> Any:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:  # This one may be running an event loop.
        return thread.submit(asyncio.run, call).result()


def overrides(value: object, package: str, *methods: str) -> bool:
    """Whether a class from outside a package defines one of an object's methods."""
    own = (cls for cls in type(value).__mro__ if package_of(cls.__module__) != package)
    return any(name in vars(cls) for cls in own for name in methods)


def mentions(function: Any, name: str) -> bool:
    """Whether a function's own body uses a global or an attribute of that name."""
    return name in getattr(getattr(inspect.unwrap(function), "__code__", None), "co_names", ())


def as_list(many: "Parameter") -> "Parameter":
    """A `*` parameter, as a key that takes all its values."""
    item = Any if many.annotation is inspect.Parameter.empty else many.annotation
    return replace(many, annotation=types.GenericAlias(list, item), field=None)


def refused_by_dumps(annotation: Any, seen: tuple[type, ...] = ()) -> type | None:
    """A class anywhere in the annotation that `json.dumps` refuses."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    parts: Iterable[Any] = arguments[:1] if origin is Annotated else arguments
    if origin is typing.Literal:
        parts = map(type, arguments)
    elif type(annotation).__name__ == "TypeAliasType" and annotation not in seen:
        parts, seen = [annotation.__value__], (*seen, annotation)
    elif is_typeddict(annotation) and annotation not in seen:
        parts, seen = _hints(annotation), (*seen, annotation)
    elif isinstance(cls := origin or annotation, type) and cls not in _NO_CLASSES:
        is_abstract = cls.__module__ == "collections.abc"  # It may well be a list or a dict.
        if not (is_abstract or issubclass(cls, _JSON_CLASSES)):
            return cls
    return next(filter(None, (refused_by_dumps(part, seen) for part in parts)), None)


def _hints(keys: type) -> Iterable[Any]:
    try:
        return typing.get_type_hints(keys).values()
    except NameError:  # The reader reports it.
        return ()
