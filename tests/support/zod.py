"""Build contracts by hand, and parse values with their Zod schemas."""

from contractc import ir
from contractc_emitters.zod import EMITTER
from tests.support.runtimes import run_typescript

STRICTEST = {"noUncheckedIndexedAccess": True, "exactOptionalPropertyTypes": True, "noUnusedParameters": True}

# A package of tests/package.json, and the options for it.
ZODS = {
    "3.22": ("zod-3.22", {"dialect": "v3"}),
    "3.25": ("zod-3.25", {"dialect": "v3"}),
    "3-in-4": ("zod", {"dialect": "v3", "oldest_zod": "4.6"}),
    "4-in-3": ("zod-3.25", {"oldest_zod": "3.25"}),
    "4.0": ("zod-4.0", {}),
    "4.1": ("zod-4.1", {}),
    "4.5": ("zod-4.5", {"oldest_zod": "4.5"}),
    "newest": ("zod", {}),
    "mini-4.0": ("zod-4.0", {"dialect": "mini"}),
    "mini": ("zod", {"dialect": "mini", "oldest_zod": "4.6"}),
}

_PARSE = """
import * as schemas from "./index";
console.log(JSON.stringify(input.map(([name, value]) => {
  const { success, data, error } = schemas[name + "Schema"].safeParse(value);
  return success ? { data } : { issues: error.issues.map((i) => [i.path, i.params?.code ?? i.code, i.message]) };
})));
"""


def define(name, type_, module="app.models", **more):
    return ir.Definition(name, f"{module}:{name}", name, name, module, type_, ("input", "output"), **more)


def field(key, type_, *default, **more):
    if default:
        more |= {"required": False, "default": ir.Json.of(default[0])}
    return ir.Field(key, key, type_, **more)


def shape(*fields, **more):
    return ir.Object(fields, **more)


def constant(*values):
    return ir.literal(*map(ir.Json.of, values))


def tagged(keys, **members):
    """Each member is a definition's name, given with its tags."""
    tags = tuple(tuple(map(ir.Json.of, own)) for own in members.values())
    return ir.Union(tuple(map(ir.Ref, members)), ir.Tag(tuple(keys), tags))


def emit(definitions, **options):
    return EMITTER.emit(ir.Contract(tuple(definitions)), EMITTER.options(**options))


def parse(folder, samples, zod="zod"):
    """For each name and value, `data` or `issues` (a path, a code and a message each)."""
    return run_typescript(folder, _PARSE, samples, zod)
