"""The `jsonschema` target: draft 2020-12 schemas that accept all that the contract does, and say where more."""

from contractc import api
from contractc_emitters.jsonschema.documents import Options, emit, schema_for

# It is given every rule whole, because it has keywords for parts of some, and words for all.
EMITTER = api.Emitter(
    api_version=2,
    summary="JSON Schema, draft 2020-12",
    options=Options,
    emit=emit,
    supports="all",
    operations="all",
)

__all__ = ["EMITTER", "Options", "schema_for"]
