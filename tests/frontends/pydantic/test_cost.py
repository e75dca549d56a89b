"""What a compile costs, in modules loaded and in calls."""

import subprocess
import sys

import pytest

import contractc
from contractc.provenance import scopes, values

PLAIN = """
from typing import Annotated
from pydantic import BaseModel, Field
from typing_extensions import TypeAliasType

Name = TypeAliasType("Name", Annotated[str, Field(max_length=9)])

class Pet(BaseModel):
    name: Name
    age: int = Field(0, ge=0)
    friends: "list[Pet] | None" = None
    _seen: int = 0
"""
VALIDATED = """
from pydantic import AfterValidator

def even(value):
    if value % 2:
        raise ValueError("Odd")
    return value

class Pair(BaseModel):
    legs: Annotated[int, AfterValidator(even)]
"""
SCRIPT = """
import sys, contractc
result = contractc.compile(["models.py"], emit=["zod", "python", "jsonschema"])
assert result.contract.definitions
print(*sys.modules)
"""
TRANSLATOR = {
    "contractc_emitters.zod.rules",
    "contractc.pyeval",
    "contractc.frontends.pydantic.validators",
    "contractc.rules.passes",
}


def loaded(folder, source):
    (folder / "models.py").write_text(source)
    done = subprocess.run([sys.executable, "-P", "-c", SCRIPT], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def test_plain_models_do_not_load_the_translator(tmp_path):
    assert not loaded(tmp_path, PLAIN) & TRANSLATOR


def test_the_project_cannot_shadow_what_the_translator_imports(tmp_path):
    (tmp_path / "logging.py").write_text("raise SystemExit('shadowed')")
    assert loaded(tmp_path, PLAIN + VALIDATED) >= TRANSLATOR


def test_the_source_of_an_imported_alias_is_not_read(project, monkeypatch):
    read, tree = [], scopes.python_tree
    monkeypatch.setattr(scopes, "python_tree", lambda source: read.append(source.name) or tree(source))
    project.compile("from typing import List\nfrom pydantic import PositiveInt\n" + PLAIN)
    assert read == ["models.py"]


FACTORY = """
from typing import Annotated
from pydantic import AfterValidator, BaseModel

def below(limit):
    def check(value):
        if value >= limit:
            raise ValueError("Too large")
        return value
    return AfterValidator(check)
"""


@pytest.mark.parametrize("argument", ["{}", "{} + 1"])
def test_each_call_of_a_factory_is_read_once(tmp_path, monkeypatch, argument):
    count, read, literal = 30, [], values.literal
    models = (f"class M{n}(BaseModel):\n    x: Annotated[int, below({argument.format(n)})]\n" for n in range(count))
    name = f"factory_{len(argument)}.py"
    (tmp_path / name).write_text(FACTORY + "".join(models))
    monkeypatch.setattr(values, "literal", lambda node: read.append(node) or literal(node))
    assert not contractc.compile([name], emit=["zod"], root=tmp_path).diagnostics
    assert len(read) == count
