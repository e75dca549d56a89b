"""Every use of Pydantic's private API, apart from the names of its functions in `known`.

Where a private name has moved, each function here falls back on the public API, or does without.
"""

import importlib
import inspect
import sys
import typing
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, cast

import pydantic
import pydantic_core
from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo
from pydantic.json_schema import SkipJsonSchema

from contractc.diagnostics import Diagnostic

NEWEST_TESTED = (2, 14)


def version_warnings() -> list[Diagnostic]:
    """A patch release is taken to keep its schemas as they were."""
    if tuple(map(int, pydantic.VERSION.split(".")[:2])) <= NEWEST_TESTED:
        return []
    tested = ".".join(map(str, NEWEST_TESTED))
    message = f"Pydantic {pydantic.VERSION} is newer than {tested}, the newest that this contractc was tested with. "
    return [Diagnostic("source/pydantic-version", message + "Check the output with `contractc verify`.")]


def model_schema(model: type[BaseModel]) -> Mapping[str, Any]:
    """Builds the model if it was not built."""
    if not isinstance(vars(model).get("__pydantic_core_schema__"), dict):
        # Depth 0 keeps this function's local names out of the model's forward references.
        model.model_rebuild(**_supported(BaseModel.model_rebuild, _parent_namespace_depth=0))
    return getattr(model, "__pydantic_core_schema__", None) or TypeAdapter(model).core_schema


def rebuild(adapter: TypeAdapter[Any], names: Mapping[str, Any]) -> None:
    """Build an adapter, with `names` for its forward references."""
    adapter.rebuild(**_supported(TypeAdapter.rebuild, _types_namespace=names))


def field_infos(cls: object, *, computed: bool = False) -> Mapping[str, Any]:
    """Of a model or a Pydantic dataclass; empty for any other class."""
    stem = "computed_fields" if computed else "fields"
    return getattr(cls, f"__pydantic_{stem}__", None) or getattr(cls, f"model_{stem}", {})


def config_of(cls: type) -> Mapping[str, Any]:
    return getattr(cls, "model_config", None) or getattr(cls, "__pydantic_config__", {})


def generic_parts(value: object) -> tuple[type | None, tuple[Any, ...]]:
    """`Page` and `(Hit,)` for the model `Page[Hit]`."""
    generic = getattr(value, "__pydantic_generic_metadata__", {})
    return generic.get("origin"), generic.get("args", ())


def json_schema_keywords(node: Mapping[str, Any]) -> tuple[Mapping[str, Any], Any]:
    """Those that a field's settings give, and its `json_schema_extra` or None."""
    metadata = node.get("metadata")
    return (metadata.get("pydantic_js_updates", {}), metadata.get("pydantic_js_extra")) if metadata else ({}, None)


def with_json_schema_keywords(node: Mapping[str, Any], written: Mapping[str, Any], extra: Any) -> dict[str, Any]:
    return {**node, "metadata": {**node["metadata"], "pydantic_js_updates": written, "pydantic_js_extra": extra}}


def examples_of(cls: type, name: str) -> Any:
    """A field's examples as they were written, or None."""
    if info := field_infos(cls).get(name) or field_infos(cls, computed=True).get(name):
        return info.examples
    try:
        annotation = typing.get_type_hints(cls, include_extras=True)[name]
    except Exception:  # A forward reference that only Pydantic could resolve.
        annotation = inspect.get_annotations(cls).get(name)
    parts = [getattr(getattr(cls, "__dataclass_fields__", {}).get(name), "default", None), annotation]
    for part in parts:
        if isinstance(part, FieldInfo) and part.examples:
            return part.examples
        parts += reversed(typing.get_args(part))
    return None


def is_missing(value: object) -> bool:
    """Whether it is the `MISSING` of Pydantic 2.12 and later."""
    return value is getattr(pydantic_core, "MISSING", ...)


def json_schema_hooks(node: Mapping[str, Any]) -> list[Any]:
    """Each `__get_pydantic_json_schema__` of a node's class and annotations, such as that of `WithJsonSchema`."""
    metadata = node.get("metadata") or {}
    return [*metadata.get("pydantic_js_functions", ()), *metadata.get("pydantic_js_annotation_functions", ())]


def skips_json_schema(node: Mapping[str, Any]) -> bool:
    hooks = node["metadata"].get("pydantic_js_annotation_functions", ()) if "metadata" in node else ()
    return bool(hooks) and any(isinstance(getattr(h, "__self__", None), cast(type, SkipJsonSchema)) for h in hooks)


def any_typed_dict() -> AbstractContextManager[None]:
    """On Python 3.11 Pydantic refuses `typing.TypedDict`, which a function is free to use and which it can read."""
    return _replaced(_generator_module(), "_SUPPORTS_TYPEDDICT", lambda _: True)


def watching(see: Callable[[Any], None]) -> AbstractContextManager[None]:
    """Call `see` with each annotation that Pydantic is about to expand."""

    def watched(generate: Callable[..., Any]) -> Callable[..., Any]:
        def generate_schema(self: object, annotation: Any, *args: Any, **kwargs: Any) -> Any:
            see(annotation)
            return generate(self, annotation, *args, **kwargs)

        return generate_schema

    return _replaced(getattr(_generator_module(), "GenerateSchema", None), "generate_schema", watched)


def _generator_module() -> object:
    try:
        return importlib.import_module("pydantic._internal._generate_schema")
    except ImportError:
        return None


def _replaced(holder: object, name: str, change: Callable[[Any], Any]) -> AbstractContextManager[None]:
    @contextmanager
    def replaced(before: Any) -> Iterator[None]:
        setattr(holder, name, change(before))
        try:
            yield
        finally:
            setattr(holder, name, before)

    return replaced(getattr(holder, name)) if hasattr(holder, name) else nullcontext()


def _supported(function: Callable[..., Any], **keywords: Any) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    return {name: value for name, value in keywords.items() if name in parameters}


def private_initialisers() -> list[object]:
    """The function that Pydantic adds to a model to set its private attributes."""
    module = sys.modules.get("pydantic._internal._model_construction")
    return list(filter(None, [getattr(module, "init_private_attributes", None)]))
