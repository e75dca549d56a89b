"""Hold generated validators to Pydantic. No verdict is written down: the models give them."""

import importlib
import json
import sys
import warnings
from dataclasses import dataclass

import jsonschema_rs
from pydantic import ValidationError

from contractc.api import naming
from tests.support.runtimes import ROOT, run_python, run_typescript, write_tree

CASES = ROOT / "tests" / "cases"
TARGETS = ("zod", "jsonschema", "python")

ZOD_SCRIPT = """
import * as schemas from "./index";
const holds = (parsed, sent) =>
  typeof sent === "object" && sent !== null
    ? typeof parsed === "object" && parsed !== null &&
      Object.entries(sent).every(([key, item]) => Object.hasOwn(parsed, key) && holds(parsed[key], item))
    : parsed === sent;
console.log(JSON.stringify(input.map(([name, text, isDump]) => {
  const result = schemas[`${name}Schema`].safeParse(JSON.parse(text));
  return result.success && isDump && !holds(result.data, JSON.parse(text)) ? "data lost" : result.success;
})));
"""

PYTHON_SCRIPT = """
import checks
def verdict(name, text):
    value = json.loads(text)
    try:
        full = getattr(checks, "validate_" + name)(value) is value
    except checks.ValidationError as error:
        full = not error.issues and "no issues"
    consistent = getattr(checks, "is_" + name)(value) is full and value == json.loads(text)
    return full if consistent else "inconsistent"
print(json.dumps([verdict(*probe) for probe in INPUT]))
"""


@dataclass(frozen=True)
class Probe:
    model: str
    view: str
    text: str
    valid: bool


def samples_of(case):
    """The SAMPLES table of a file in tests/cases."""
    sys.path.insert(0, str(CASES))
    try:
        return importlib.import_module(case).SAMPLES
    finally:
        sys.path.remove(str(CASES))


def probes_of(samples, **dumping):
    """Each sample that has a clear verdict, the dumps of the valid ones, and a dump of the wrong kind."""
    probes = []
    with warnings.catch_warnings(action="ignore"):
        for model, values in samples.items():
            for value in values:
                probes += _judged(model, json.dumps(value), {"by_alias": True, **dumping})
    return probes


def _judged(model, text, dumping):
    try:
        instance = model.model_validate_json(text)
    except ValidationError:
        return [Probe(model.__name__, "input", text, False)]
    sent = Probe(model.__name__, "output", instance.model_dump_json(**dumping), True)
    try:
        model.model_validate_json(text, strict=True)
    except ValidationError:
        return [sent]  # It passes only by coercion, which is not reproduced.
    return [Probe(model.__name__, "input", text, True), sent]


def disagreements(result, target, probes, folder, zod="zod"):
    """The probes on which a target's files, run for real, differ from Pydantic, with what they said."""
    names = {
        (definition.source_name, view): definition.name
        for definition in reversed(result.contract.definitions)
        for view in definition.views
    }
    asked = [(names[probe.model, probe.view], probe) for probe in probes]
    files = result.files[target]
    if target == "zod":
        rows = [(name, probe.text, probe.view == "output") for name, probe in asked]
        answers = run_typescript(write_tree(folder / "zod", files), ZOD_SCRIPT, rows, zod)
    elif target == "python":
        write_tree(folder / "checks", files)
        answers = run_python(folder, PYTHON_SCRIPT, [(naming.snake_case(name), probe.text) for name, probe in asked])
    else:
        schemas = {name: json.loads(files[f"{name}.json"]) for name in {name for name, _ in asked}}
        validators = {name: jsonschema_rs.validator_for(s, validate_formats=True) for name, s in schemas.items()}
        answers = [validators[name].is_valid(json.loads(probe.text)) for name, probe in asked]
    return [(probe, answer) for probe, answer in zip(probes, answers, strict=True) if answer is not probe.valid]
