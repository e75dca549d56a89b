"""The base of every model, and fields that may be absent."""

from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, model_serializer
from pydantic.fields import FieldInfo

T = TypeVar("T")

# Pydantic 2.12 added it.
HAS_EXCLUDE_IF = "exclude_if" in FieldInfo.__slots__


class NotNull:
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        return schema["schema"] if schema["type"] == "nullable" else schema


def omitting() -> Any:
    settings: dict[str, Any] = {"json_schema_extra": lambda schema: schema.pop("default", None)}
    if HAS_EXCLUDE_IF:
        settings["exclude_if"] = lambda value: value is None
    return Field(**settings)


# May be left out, but may not be null. It then reads as None, and is left out of dumps.
Omittable: TypeAlias = Annotated[T | None, NotNull(), omitting()]


# A return type would take the place of the model's fields in its JSON Schema.
def without_absent(model: BaseModel, dump: Any, info: Any):  # type: ignore[no-untyped-def]
    dumped = dump(model)
    for name, field in type(model).model_fields.items():
        is_nullable = not any(isinstance(mark, NotNull) for mark in field.metadata)
        if vars(model).get(name) is None and not (is_nullable and name in model.model_fields_set):
            dumped.pop(name if info.by_alias is False else field.serialization_alias or name, None)
    return dumped


class Model(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, serialize_by_alias=True)

    if not HAS_EXCLUDE_IF:
        _dump = model_serializer(mode="wrap")(without_absent)


class SparseModel(Model):
    """Its dumps keep an absent field apart from a null one, because a rule does."""

    _dump = model_serializer(mode="wrap")(without_absent)
