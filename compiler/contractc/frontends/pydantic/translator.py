"""The way from lowering to the translator, whose modules are loaded when one is first used.

They are a fifth of the compiler, and most models have no code to translate. `user_code` tells which do.
"""

import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

__all__ = [
    "checks", "decoders", "dumps", "effects", "fields", "mutation", "plain_validators", "results", "running", "signals",
    "validators",
]  # fmt: skip

_AT_START = sys.path[:], sys.dont_write_bytecode


@cache
def _imported(name: str) -> ModuleType:
    """By now the project's folders lead the import path and no bytecode is written, which is meant only for sources."""
    now = sys.path[:], sys.dont_write_bytecode
    sys.path[:], sys.dont_write_bytecode = _AT_START
    try:
        return import_module(name, __package__)
    finally:
        sys.path[:], sys.dont_write_bytecode = now


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(_imported(self._name), attribute)


if TYPE_CHECKING:
    from contractc.frontends.pydantic import effects, validators
    from contractc.frontends.pydantic.validators import (
        checks,
        decoders,
        dumps,
        fields,
        plain_validators,
        results,
        running,
    )
    from contractc.pyeval import mutation, signals
else:
    checks = _Module(".validators.checks")
    decoders = _Module(".validators.decoders")
    dumps = _Module(".validators.dumps")
    effects = _Module(".effects")
    fields = _Module(".validators.fields")
    mutation = _Module("contractc.pyeval.mutation")
    plain_validators = _Module(".validators.plain_validators")
    results = _Module(".validators.results")
    running = _Module(".validators.running")
    signals = _Module("contractc.pyeval.signals")
    validators = _Module(".validators")
