"""Emit schemas, and judge values by them in jsonschema-rs, Python's jsonschema and Ajv."""

import json

import jsonschema
import jsonschema_rs

from contractc import ir
from contractc_emitters.jsonschema import EMITTER, Options
from tests.support.runtimes import NODE_MODULES, run

AJV = """
const Ajv = require("ajv/dist/2020"), addFormats = require("ajv-formats");
const ajv = addFormats(new Ajv({ strict: false, ownProperties: true, code: { optimize: false } }));
const jobs = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(jobs.map(([schema, values]) => {
  const validate = ajv.compile(schema);
  return values.map((value) => validate(value));
})));
"""


def define(name, type_, **details):
    return ir.Definition(name, f"shop:{name}", name, name, "shop", type_, ("input", "output"), **details)


def field(key, type_, **details):
    return ir.Field(key, key, type_, **details)


def optional(key, type_, default):
    return field(key, type_, required=False, default=ir.Json.of(default))


def one_of(*values):
    return ir.literal(*map(ir.Json.of, values))


def emit(*definitions, tools=(), **options):
    return EMITTER.emit(ir.Contract(definitions, tools), Options(**options))


def verdicts(jobs):
    """For each (schema, values), the verdicts on which all three validators agree."""
    in_ajv = json.loads(run("node", "--input-type=commonjs", "-e", AJV, cwd=NODE_MODULES, stdin=json.dumps(jobs)))
    draft = jsonschema.Draft202012Validator
    for (schema, values), expected in zip(jobs, in_ajv, strict=True):
        jsonschema_rs.meta.validate(schema)
        for validator in (
            jsonschema_rs.validator_for(schema, validate_formats=True),
            draft(schema, format_checker=draft.FORMAT_CHECKER),
        ):
            differing = [v for v, verdict in zip(values, expected, strict=True) if validator.is_valid(v) != verdict]
            assert not differing, f"{type(validator).__module__} and Ajv differ on {differing[:3]!r:.300}: {schema}"
    return in_ajv
