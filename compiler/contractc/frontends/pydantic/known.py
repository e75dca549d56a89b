"""Recognising the functions that Pydantic itself puts in a schema, and describing the rest."""

import functools
import inspect
import operator
from typing import Any, cast

from contractc import ir

# They convert between Python types and accept whatever their inner schema does.
_TRANSPARENT = frozenset({
    "wrap_val", "path_validator", "defaultdict_validator", "deque_validator", "sequence_validator",
    "forbid_inf_nan_check", "_apply_constraint_with_incompatibility_info", "attrgetter",
    "SecretStr", "SecretBytes", "Secret.<lambda>", "GenerateSchema.<lambda>",
    "dict", "deque", "OrderedDict", "Counter", "defaultdict", "framework",
})  # fmt: skip

_FORMATS = {
    "EmailStr._validate": "email",
    "IPvAnyAddress._validate": "ip",
    "IPvAnyNetwork._validate": "ip-network",
    "IPvAnyInterface._validate": "ip-interface",
    **{
        f"IPv{version}{kind}": f"ipv{version}{suffix}"
        for version in (4, 6)
        for kind, suffix in (("Address", ""), ("Network", "-network"), ("Interface", "-interface"))
    },
}

_CONSTRAINTS = frozenset({
    "greater_than_validator", "greater_than_or_equal_validator", "less_than_validator", "less_than_or_equal_validator",
    "multiple_of_validator", "min_length_validator", "max_length_validator",
    "max_digits_validator", "decimal_places_validator",
})  # fmt: skip

# What frameworks run around their own base classes and ids. On JSON, none of it changes a verdict.
_FRAMEWORK_CODE = frozenset({
    "sqlmodel.main:SQLModel.__init__", "pydantic_settings.main:BaseSettings.__init__",
    "ninja.schema:Schema._run_root_validator", "beanie.odm.fields:PydanticObjectId._validate",
})  # fmt: skip

_LIBRARIES = ("pydantic", "pydantic_core", "ipaddress", "collections")


def library_name(function: Any) -> str | None:
    """A short name for a function that Pydantic supplies; None for the user's own."""
    function = authored(function.func if isinstance(function, functools.partial) else function)
    if isinstance(function, operator.attrgetter):
        return (
            "attrgetter"
            if repr(function) in ("operator.attrgetter('value')", "operator.attrgetter('pattern')")
            else None
        )
    if f"{getattr(function, '__module__', '')}:{getattr(function, '__qualname__', '')}" in _FRAMEWORK_CODE:
        return "framework"
    if function is dict:
        return "dict"
    if isinstance(function, type):  # A subclass of SecretStr is as good as SecretStr.
        function = next((base for base in function.__mro__ if base.__name__ in ("SecretStr", "SecretBytes")), function)
    if str(getattr(function, "__module__", "")).partition(".")[0] not in _LIBRARIES:
        return None
    *outer, name = getattr(function, "__qualname__", "").split(".")
    return name if not outer or ("<locals>" in outer and name != "<lambda>") else f"{outer[0]}.{name}"


def is_transparent(function: Any) -> bool:
    return library_name(function) in _TRANSPARENT


def is_upload(function: Any) -> bool:
    """Whether it validates FastAPI's `UploadFile`."""
    return getattr(function, "__module__", "") == "fastapi.datastructures"


def format_of(function: Any) -> ir.Format | None:
    return cast(ir.Format | None, _FORMATS.get(library_name(function) or ""))


def constraint_of(function: Any) -> dict[str, Any] | None:
    """The constraint that stands as a function, because it follows a validator or is on a union."""
    return dict(function.keywords) if library_name(function) in _CONSTRAINTS else None


def encoding_of(function: Any) -> str | None:
    """The `ir.Bytes` encoding of `Base64Bytes` and its kin."""
    if library_name(function) not in ("EncodedBytes.decode", "EncodedStr.decode_str"):
        return None
    encoder = function.__self__.encoder
    names = {"Base64Encoder": "base64-padded", "Base64UrlEncoder": "base64url-padded"}
    return names.get(encoder.__name__) if encoder.__module__ == "pydantic.types" else None


def authored(function: Any) -> Any:
    """The user's own function, where Pydantic has wrapped it to keep the signature of its first version."""
    if getattr(function, "__module__", None) != "pydantic._internal._decorators_v1":
        return function
    return next(filter(callable, inspect.getclosurevars(function).nonlocals.values()), function)


def describe_function(function: Any) -> str:
    function = function.func if isinstance(function, functools.partial) else function
    name = library_name(function) or getattr(function, "__name__", type(function).__name__)
    return "`lambda`" if name == "<lambda>" else f"`{name}`"
