"""For the frameworks that pass a result to `json.dumps`, and send its `str()` if that fails."""

import types
import typing
from collections.abc import Iterable
from inspect import Parameter
from typing import Annotated, Any

from typing_extensions import is_typeddict

_JSON_CLASSES = (str, int, float, list, tuple, dict, type(None))
_NO_CLASSES = (Any, Parameter.empty, Annotated, types.UnionType, object)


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
