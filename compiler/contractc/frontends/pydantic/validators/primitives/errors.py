"""Pydantic's exceptions."""

import pydantic_core
from pydantic import ValidationError

from contractc import ir
from contractc.pyeval import subscripts
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, constant_of, held_by, lift
from contractc.pyeval.methods import function, member
from contractc.pyeval.primitives.formatting import message_parts
from contractc.pyeval.values import (
    NONE,
    Constant,
    Entries,
    Error,
    Value,
)


@member("classmethod", pydantic_core.PydanticCustomError, "__class_call__")
def _custom_error(
    m: Machine, cls: Constant, error_type: Value, message_template: Value, context: Value = NONE
) -> Value:
    code, held = constant_of(m, error_type), lift(held_by(m, context))
    parts = list(message_parts(m, message_template))
    for name, value in held.entries.items() if isinstance(held, Entries) else ():
        pieces: list[str | ir.Expr] = []
        for part in parts:
            first, *rest = part.split(f"{{{name}}}") if isinstance(part, str) else [part]
            pieces += (first, *(each for after in rest for each in (*message_parts(m, value), after)))
        parts = pieces
    return Error(cls.value, tuple(parts), str(code.value) if code else None)


@member("classmethod", pydantic_core.PydanticKnownError, "__class_call__")
def _known_error(m: Machine, cls: Constant, *args: Value) -> Value:
    given = [constant_of(m, arg) for arg in args]
    try:
        error = cls.value(*(each.value for each in given if each))
    except Exception:
        return Error(cls.value)
    return Error(cls.value, (error.message(),), error.type)


@member("classmethod", (pydantic_core.PydanticOmit, pydantic_core.PydanticUseDefault), "__class_call__")
def _signal(m: Machine, cls: Constant) -> Value:
    """Raising one of these accepts the value."""
    return Error(cls.value, is_signal=True)


@function(pydantic_core.InitErrorDetails)
def _error_details(m: Machine, *, type: Value, ctx: Value = NONE, **rest: Value) -> Value:
    if isinstance(type, Error):
        return type
    held = held_by(m, ctx)
    error = held.entries.get("error") if isinstance(held, Entries) else None
    return Error(ValueError, message_parts(m, error) if error else ())


@member("classmethod", ValidationError, "from_exception_data")
def _from_details(m: Machine, cls: Constant, title: Value, line_errors: Value, **rest: Value) -> Value:
    """It stands for the first of its errors."""

    def one(first: Value) -> Value:
        held = held_by(m, first)
        error = (
            _error_details(m, **{str(key): value for key, value in held.entries.items()})
            if isinstance(held, Entries)
            else held
        )
        return Error(cls.value, error.message, error.code) if isinstance(error, Error) else Error(cls.value)

    return cases(m, subscripts.subscript(m, line_errors, Constant(0)), one)
