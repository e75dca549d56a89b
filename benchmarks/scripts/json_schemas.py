"""Writes each model's JSON Schema. References are inlined, because json-schema-to-zod does not follow them."""

import json
import sys
from pathlib import Path

from benchmodels import MODELS
from pydantic.json_schema import models_json_schema

definitions = models_json_schema([(model, "validation") for model in MODELS])[1]["$defs"]


def inlined(value, trail):
    if isinstance(value, list):
        return [inlined(item, trail) for item in value]
    if not isinstance(value, dict):
        return value
    rest = {key: inlined(item, trail) for key, item in value.items() if key != "$ref"}
    name = value.get("$ref", "").rpartition("/")[2]
    return inlined(definitions[name], (*trail, name)) | rest if name and name not in trail else rest


schemas = {name: inlined(schema, (name,)) for name, schema in definitions.items()}
Path(sys.argv[1]).write_text(json.dumps(schemas), encoding="utf-8")
