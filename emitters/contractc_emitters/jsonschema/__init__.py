"""The `jsonschema` target: draft 2020-12 schemas that accept all that the contract does, and say where more."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

from contractc import api
from contractc.api import Feature
from contractc_emitters.jsonschema.documents import Options, emit, schema_for


@contextmanager
def _runner(folder: Path, options: Options) -> Iterator[api.running.Runner]:
    from contractc_emitters.jsonschema.runner import Schemas  # Here, because its validator is an extra.

    yield Schemas(folder, options.bundle)


# It is given every rule whole, because it has keywords for parts of some, and words for all.
EMITTER = api.Emitter(
    api_version=2,
    summary="JSON Schema, draft 2020-12",
    options=Options,
    emit=emit,
    supports=get_args(Feature),
    operations="all",
    runner=_runner,
)

__all__ = ["EMITTER", "Options", "schema_for"]
