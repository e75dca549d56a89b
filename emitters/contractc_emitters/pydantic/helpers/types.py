"""Annotations for what Pydantic's own do not say."""

import re
from enum import Enum
from functools import partial
from typing import Annotated, Any, TypeAlias, get_args

from pydantic import AfterValidator, BeforeValidator, GetCoreSchemaHandler, TypeAdapter
from pydantic_core import PydanticCustomError, core_schema

from .models import T

DAY = r"\d{4}-\d\d-\d\d"
CLOCK = r"\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?"
AMOUNT = r"\d+(\.\d+(?=.$))?"
SPELLINGS = {
    "date": DAY,
    "time": CLOCK,
    "datetime": f"{DAY}T{CLOCK}",
    "timedelta": "[+-]?P(?!$)(#Y)?(#M)?(#W)?(#D)?(T(?!$)(#H)?(#M)?(#S)?)?".replace("#", AMOUNT),
    "decimal": r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?",
    "int": r"-?\d+",
    "uuid": r"\w{8}-\w{4}-\w{4}-\w{4}-\w{12}",
    "address": r"(?u:[^\s<>]+)",
}


def spelled(kind: str, value: object) -> object:
    if isinstance(value, str):
        fits = re.fullmatch(SPELLINGS[kind], value, re.ASCII) is not None
    elif type(value) in (int, float):
        fits = kind in ("decimal", "int")
    else:
        fits = not isinstance(value, bool | list | dict)
    if not fits:
        raise PydanticCustomError("format", f"Input should be a valid {kind}, in its standard form")
    return value


def among(choices: list[object], value: object) -> object:
    if not any(
        value == one and isinstance(value, bool) == isinstance(one, bool) for one in choices
    ):
        raise PydanticCustomError("literal_error", f"Input should be one of {choices}")
    return value


def no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise PydanticCustomError("literal_error", "Input should not be a boolean")
    return value


def no_number(value: object) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        raise PydanticCustomError("literal_error", "Input should not be a number")
    return value


def only_number(value: object) -> object:
    if isinstance(value, bool | str):
        raise PydanticCustomError("int_type", "Input should be a valid integer")
    return value


class NoCoercion:
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema, before = handler(source), core_schema.no_info_before_validator_function
        # A union tries the strict form first, in lax mode. So that form must not coerce either.
        strict: Any
        if isinstance(source, type) and issubclass(source, Enum):
            guard = partial(among, [member.value for member in source])
            strict = before(only_number, schema)
        elif schema["type"] == "literal":
            guard = partial(among, schema["expected"])
            has_boolean = any(isinstance(one, bool) for one in schema["expected"])
            strict = before(no_number if has_boolean else no_boolean, schema)
        else:
            guard = partial(spelled, schema["type"] if schema["type"] in SPELLINGS else "address")
            takes_numbers = schema["type"] in ("decimal", "int")
            strict = schema if takes_numbers else before(no_number, schema)
        return core_schema.lax_or_strict_schema(before(guard, schema), strict)


# Takes its Python type or its standard JSON form: no timestamp for a date, no "1" or true for 1.
# Strict mode would also refuse the JSON form once it has been parsed, which is how FastAPI has it.
Exact: TypeAlias = Annotated[T, NoCoercion()]


def not_a_number(value: object) -> object:
    if isinstance(value, int | float):
        raise PydanticCustomError("string_type", "Input should be a decimal in a string")
    return value


Quoted: TypeAlias = Annotated[T, BeforeValidator(not_a_number)]


def valid_as(annotation: Any) -> AfterValidator:
    """Checks text as another type would, but keeps it as it was sent."""
    adapter = TypeAdapter(annotation)

    def check_format(text: str) -> str:
        adapter.validate_python(text)
        return text

    return AfterValidator(check_format)


def with_tag(*keys: str) -> BeforeValidator:
    """A union's tag must be sent, even where a member has a default for it."""

    def check_tag(value: object) -> object:
        if isinstance(value, dict) and value.keys().isdisjoint(keys):
            raise PydanticCustomError("union_tag_not_found", f"Input should have the tag {keys[0]}")
        return value

    return BeforeValidator(check_tag)


class Variadic:
    """For `tuple[A, *tuple[B, ...]]`, which Pydantic does not read."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        *first, rest = get_args(source)
        repeated = get_args(rest) if len(get_args(rest)) == 2 else get_args(get_args(rest)[0])
        items = [handler.generate_schema(item) for item in (*first, repeated[0])]
        return core_schema.tuple_schema(items, variadic_item_index=len(first))
