"""Build contracts by hand, and run the packages that they give."""

from contractc import ir, reference
from contractc.api import naming
from contractc_emitters.python import EMITTER, Options
from tests.support.runtimes import run_python, write_tree

ISSUES = """
import copy, checks

def issues(name, value):
    before = copy.deepcopy(value)
    try:
        assert getattr(checks, "validate_" + name)(value) is value
        found = []
    except checks.ValidationError as error:
        found = error.issues
        assert found and str(error)
    assert getattr(checks, "is_" + name)(value) is (not found), (name, value)
    assert value == before
    return found

print(json.dumps([issues(name, value) for name, value in INPUT]))
"""


def define(name, type_, module="models", **details):
    return ir.Definition(name, f"{module}:{name}", name, name, module, type_, ("input", "output"), **details)


def field(key, type_, **details):
    return ir.Field(key, key, type_, **details)


def record(**types):
    return ir.Object(tuple(field(key, type_) for key, type_ in types.items()))


def one_of(*values):
    return ir.Literal(tuple(map(ir.Json.of, values)))


def emit(definitions, **options):
    return EMITTER.emit(ir.Contract(tuple(definitions)), Options(**options))


def build(folder, definitions, **options):
    """Write the package `checks`, which must have lost nothing."""
    output = emit(definitions, **options)
    assert not output.diagnostics
    write_tree(folder / "checks", output.files)
    return output.files


def issues_of(folder, probes):
    """For each type's name and value, the path, code and message of every issue."""
    found = run_python(folder, ISSUES, [(naming.snake_case(name), value) for name, value in probes])
    return [[(tuple(path), code, message) for path, code, message in issues] for issues in found]


def reference_issues(definitions, probes):
    by_id = {definition.id: definition for definition in definitions}
    return [reference.issues(ir.Ref(name), value, by_id) for name, value in probes]
