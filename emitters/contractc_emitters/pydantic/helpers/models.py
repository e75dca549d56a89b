"""The base of every model, and fields that may be absent."""

from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, model_serializer
from pydantic.fields import FieldInfo
from pydantic_core import core_schema

T = TypeVar("T")

# Pydantic 2.12 added it.
HAS_EXCLUDE_IF = "exclude_if" in FieldInfo.__slots__


class NotNull:
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        inner = schema["schema"] if schema["type"] == "nullable" else schema
        if HAS_EXCLUDE_IF:
            return inner
        # None is dumped before `without_absent` drops it.
        or_none = core_schema.wrap_serializer_function_ser_schema(
            lambda value, dump: None if value is None else dump(value), schema=inner
        )
        return core_schema.lax_or_strict_schema(inner, inner, serialization=or_none)


def omitting() -> Any:
    settings: dict[str, Any] = {"json_schema_extra": lambda schema: schema.pop("default", None)}
    if HAS_EXCLUDE_IF:
        settings["exclude_if"] = lambda value: value is None
    return Field(**settings)


# May be left out, but may not be null. It then reads as None, and is left out of dumps.
Omittable: TypeAlias = Annotated[T | None, NotNull(), omitting()]


# A return type would take the place of the model's fields in its JSON Schema.
def without_absent(self: BaseModel, dump: Any, info: Any):  # type: ignore[no-untyped-def]
    dumped = dump(self)
    for name, field in type(self).model_fields.items():
        is_nullable = not any(isinstance(mark, NotNull) for mark in field.metadata)
        if vars(self).get(name) is None and not (is_nullable and name in self.model_fields_set):
            dumped.pop(name if info.by_alias is False else field.serialization_alias or name, None)
    return dumped


class Model(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, serialize_by_alias=True)

    if not HAS_EXCLUDE_IF:
        _dump = model_serializer(mode="wrap")(without_absent)


class SparseModel(Model):
    """Its dumps keep an absent field apart from a null one, because a rule does."""

    _dump = model_serializer(mode="wrap")(without_absent)
