"""The way from lowering to the translator, whose modules are loaded when one is first used.

They are a fifth of the compiler, and most models have no code to translate. `user_code` tells which do.
"""

from typing import TYPE_CHECKING

from contractc.lazy import LazyModule

__all__ = [
    "checks", "decoders", "dumps", "effects", "fields", "filling", "mutation", "plain_validators", "results", "running",
    "signals", "validators",
]  # fmt: skip

if TYPE_CHECKING:
    from contractc.frontends.pydantic import effects, validators
    from contractc.frontends.pydantic.validators import (
        checks,
        decoders,
        dumps,
        fields,
        filling,
        plain_validators,
        results,
        running,
    )
    from contractc.pyeval import mutation, signals
else:
    checks = LazyModule(f"{__package__}.validators.checks")
    decoders = LazyModule(f"{__package__}.validators.decoders")
    dumps = LazyModule(f"{__package__}.validators.dumps")
    effects = LazyModule(f"{__package__}.effects")
    fields = LazyModule(f"{__package__}.validators.fields")
    filling = LazyModule(f"{__package__}.validators.filling")
    mutation = LazyModule("contractc.pyeval.mutation")
    plain_validators = LazyModule(f"{__package__}.validators.plain_validators")
    results = LazyModule(f"{__package__}.validators.results")
    running = LazyModule(f"{__package__}.validators.running")
    signals = LazyModule("contractc.pyeval.signals")
    validators = LazyModule(f"{__package__}.validators")
