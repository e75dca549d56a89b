"""The cost of a translated validator, by counts of characters, of calls and of steps."""

import cProfile
import pstats
import textwrap

import pytest

from contractc import ir
from contractc.frontends.pydantic.reader import Reader
from contractc.pyeval import builder, machine
from contractc.reference import accepts
from tests.support.runtimes import run_python, run_typescript, write_tree

MODEL = """
from collections import Counter
from pydantic import BaseModel, field_validator, model_validator

class Node(BaseModel):
    id: int

class Model(BaseModel):
"""
ON_TEXT = "text: str\n@field_validator('text')\n@classmethod\ndef check(cls, v):\n"
ON_NODES = "nodes: list[Node]\nlinks: list[int]\n@model_validator(mode='after')\ndef check(self):\n"

ON_FIELDS = "@model_validator(mode='after')\ndef check(self):\n"
ON_DATA = "@model_validator(mode='before')\n@classmethod\ndef check(cls, data):\n"


def lines(count, line):
    return "".join(line.format(n) + "\n" for n in range(count))


def repeated(line):
    return lambda count: (ON_TEXT, lines(count, line) + "assert v != 'z'\nreturn v")


def over_fields(head, body):
    return lambda count: (lines(count, "f{0}: str | None = None") + head, body)


def over_table(head, body):
    return lambda count: (head, f"table = { {f'k{n}': f'v{n}' for n in range(count)} }\n{body}")


GROWING = {
    "early returns": (100, repeated("if v.startswith('a{0}'):\n    return v\nassert not v.endswith('b{0}'), 'no {0}'")),
    "checks": (600, repeated("if v == 'a{0}':\n    raise ValueError('no {0}')")),
    "conditional trims": (40, repeated("if v.startswith('a{0}'):\n    v = v[1:].strip()")),
    "doublings": (40, repeated("v = v + v if len(v) < {0} else v")),
    "checks on a record": (
        600,
        lambda count: (lines(count, "f{0}: int") + ON_FIELDS, lines(count, "assert self.f{0} > 0") + "return self"),
    ),
    "returns of a helper": (
        100,
        lambda count: (
            ON_TEXT,
            "def kind():\n" + lines(count, "    if v.startswith('a{0}x'):\n        return {0}") + "    return -1\n"
            "assert kind() > len(v), 'no'\nreturn v",
        ),
    ),
    "fields that are set": (
        40,
        over_fields(
            ON_FIELDS,
            "for name in type(self).model_fields:\n    if isinstance(v := getattr(self, name), str):\n"
            "        setattr(self, name, v.strip() or None)\n"
            "assert any(getattr(self, name) for name in type(self).model_fields), 'empty'\nreturn self",
        ),
    ),
    "keys that are set": (
        40,
        over_fields(
            ON_DATA,
            "for name in cls.model_fields:\n    if data.get(name) == '':\n        data[name] = None\nreturn data",
        ),
    ),
    "a table that is searched": (
        250,
        over_table(ON_TEXT, "for k, end in table.items():\n    if v.startswith(k):\n        assert v.endswith(end)"),
    ),
    "a table of keys": (
        40,
        over_table(
            "v0: str\n" + ON_DATA,
            "for old, new in table.items():\n    if old in data:\n        data[new] = data.pop(old)\nreturn data",
        ),
    ),
}
LINEAR = {
    "a set that grows": "seen = set()\nfor node in self.nodes:\n    assert node.id not in seen\n    seen.add(node.id)",
    "a set made first": "ids = {node.id for node in self.nodes}\nfor link in self.links:\n    assert link in ids",
    "a counter": "assert not any(count > 1 for count in Counter(self.links).values())",
    "a total": "total = sum(self.links)\nassert not any(link * 2 > total for link in self.links)",
    "a copy that grows": "kept = list(self.links)\nfor link in self.links:\n    kept.append(link)\nassert kept[-1]",
    "a list that grows": "kept = []\nfor link in self.links:\n    kept.append(link)\n    assert len(kept) > link",
}

WALK = """
from pydantic import BaseModel, model_validator

def walk(part):
    assert part != 0
    if isinstance(part, BaseModel):
        for name in type(part).model_fields:
            walk(getattr(part, name))

class Inner(BaseModel):
{inner}
class Model(BaseModel):
{outer}
    @model_validator(mode="after")
    def check(self):
        walk(self)
        return self
"""
UNION = """
from typing import Annotated, Literal, Union
from pydantic import BaseModel, Field, model_validator
{members}
class Model(BaseModel):
    part: Annotated[Union[{names}], Field(discriminator="kind")]

    @model_validator(mode="after")
    def check(self):
        assert self.part and self.part is not None and not isinstance(self.part, Part1)
        return self
"""

COUNT_IN_ZOD = """
import { ModelSchema } from "./index";
let steps = 0;
const names = "every some map filter includes indexOf reduce slice concat find keys entries".split(" ");
for (const name of [...names, Symbol.iterator]) {
  const original = Array.prototype[name];
  Array.prototype[name] = function () {
    steps += this.length;
    return original.apply(this, arguments);
  };
}
ModelSchema.parse(input[0]); // Zod prepares a schema on first use.
console.log(JSON.stringify(input.map((value) => ((steps = 0), ModelSchema.parse(value), steps))));
"""
COUNT_IN_PYTHON = """
import builtins, checks
steps = 0
def count(*_):
    global steps
    steps += 1
    return count
builtins.sum = lambda items, *start, original=sum: original((count() and item for item in items), *start)
def cost(value):
    start = steps
    sys.settrace(count)
    checks.validate_model(value)
    sys.settrace(None)
    return steps - start
print(json.dumps(list(map(cost, INPUT))))
"""


def generated(project, head, body):
    source = MODEL + textwrap.indent(head + textwrap.indent(body, "    "), "    ")
    result = project.compile(source, emit=["zod", "python"], view="input")
    assert result.diagnostics == ()
    return result


@pytest.mark.slow
@pytest.mark.parametrize("name", GROWING)
def test_work_and_output_grow_with_the_validator(project, name):
    def costs(count):
        with cProfile.Profile() as profile:
            files = generated(project, *source(count)).files
        return pstats.Stats(profile).total_calls, len(files["zod"]["models.ts"]), len(files["python"]["models.py"])

    most, source = GROWING[name]
    costs(2)  # The first compile imports the translator.
    for half, whole in zip(costs(most // 2), costs(most), strict=True):
        assert half < whole < 2.3 * half


@pytest.mark.parametrize("name", LINEAR)
def test_a_rule_is_as_cheap_as_its_python(project, name):
    result = generated(project, ON_NODES, LINEAR[name] + "\nreturn self")
    files, rules = result.files, result.contract.by_id["models:Model"].type.rules
    # A search of a list runs no line of Python, so it would not be counted.
    searches = (part for part in ir.reachable(*(rule.test for rule in rules)) if getattr(part, "op", "") == "contains")
    assert {search.args[0].sort.kind for search in searches} <= {"set", "map"}
    values = [{"nodes": [{"id": n} for n in range(size)], "links": list(range(size))} for size in (200, 400)]
    write_tree(project.root / "checks", files["python"])
    in_zod = run_typescript(write_tree(project.root / "zod", files["zod"]), COUNT_IN_ZOD, values)
    for half, whole in (in_zod, run_python(project.root, COUNT_IN_PYTHON, values)):
        assert half < whole < 2.2 * half


def test_a_loop_copies_the_dict_that_it_alters_once(project):
    head = "counts: dict[str, int]\n" + ON_FIELDS
    body = "for key in list(self.counts):\n    del self.counts[key]\nassert not self.counts\nreturn self"
    files = generated(project, head, body).files
    assert "delete items[key];" in files["zod"]["models.ts"]
    assert "items.pop(key, None)" in files["python"]["models.py"]


def counted(project, source):
    """The losses of a compile, and the calls that it makes."""
    with cProfile.Profile() as profile:
        losses = project.compile(source, emit=["zod"], view="input").diagnostics
    return [loss.message for loss in losses], pstats.Stats(profile).total_calls


@pytest.mark.slow
def test_a_walk_that_goes_too_deep_is_given_up_early(project):
    sources = (WALK.format(inner=lines(n, "    f{0}: int"), outer=lines(n, "    f{0}: Inner")) for n in (2, 15, 30))
    _, (_, half), ((loss,), whole) = (counted(project, source) for source in sources)
    assert "it calls itself" in loss
    assert whole < 2 * half


@pytest.mark.slow
def test_a_test_of_a_large_union_costs_little_for_each_member(project):
    member = "class Part{0}(BaseModel):\n    kind: Literal[{0}]"
    sources = (UNION.format(members=lines(n, member), names=lines(n, "Part{0},")) for n in (2, 40, 80))
    _, (_, half), (losses, whole) = (counted(project, source) for source in sources)
    assert not losses
    assert whole < 2.3 * half


def test_too_many_unknown_values_are_a_loss(project, monkeypatch):
    monkeypatch.setattr(builder, "MOST_UNKNOWNS", 5)
    body = "import os\n" + lines(9, "assert os.getpid() != {0}") + "return v"
    (loss,), _ = counted(project, MODEL + textwrap.indent(ON_TEXT + textwrap.indent(body, "    "), "    "))
    assert "it is too long to follow" in loss


def test_too_many_branches_are_a_loss(project, monkeypatch):
    monkeypatch.setattr(machine, "MOST_BRANCHES", 5)
    source = UNION.format(
        members=lines(9, "class Part{0}(BaseModel):\n    kind: Literal[{0}]"), names=lines(9, "Part{0},")
    )
    (loss,), _ = counted(project, source)
    assert "it is too long to follow" in loss


ALTERS_ITS_PARTS = """
from pydantic import BaseModel, Field, model_validator

class Options(BaseModel):
    level: int = Field(1, ge=1)

class Build(BaseModel):
    options: Options
    draft: "Build | None" = None

    @model_validator(mode="after")
    def reset(self):
        self.options.level = 0
        return self
"""


def test_a_recursive_model_that_alters_its_parts_is_read_a_few_times(project, monkeypatch):
    read, draft = [], Reader._draft

    def counting(reader, family, view):
        read.append(family)
        assert len(read) < 20
        return draft(reader, family, view)

    monkeypatch.setattr(Reader, "_draft", counting)
    definitions = project.compile(ALTERS_ITS_PARTS).contract.by_id
    sent = {"options": {"level": 0}, "draft": {"options": {"level": 0}, "draft": None}}
    assert accepts(ir.Ref("models:Build"), sent, definitions)


BUSY_HELPER = """
import os
from pydantic import BaseModel, field_validator

def step(number):
    return os.getpid() + number

def fetch(text):
{steps}
def load(text):
    fetch(text)

class Model(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def check(cls, v):
        load(v)
        assert v != "z"
        return v
"""


def test_a_helper_that_works_in_the_backend_is_given_up_and_the_rest_is_kept(project):
    result = project.compile(BUSY_HELPER.format(steps=lines(1500, "    open(text + str(step({0})))")), emit="zod")
    assert "`fetch(text)`" in result.diagnostics[0].message
    assert 'value !== "z"' in result.files["zod"]["models.ts"]
