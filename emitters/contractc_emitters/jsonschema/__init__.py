"""The `jsonschema` target: draft 2020-12 schemas that accept all that the contract does, and say where more."""

from contractc import api
from contractc_emitters.jsonschema.documents import Options, emit, schema_for

EMITTER = api.Emitter(api_version=1, summary="JSON Schema, draft 2020-12", options=Options, emit=emit, supports="all")

__all__ = ["EMITTER", "Options", "schema_for"]
