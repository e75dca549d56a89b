"""The cost of a translated validator, by counts of characters and of steps."""

import textwrap

import pytest

from contractc import ir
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

REPEATED = {
    "early returns": (100, "if v.startswith('a{0}'):\n    return v\nassert not v.endswith('b{0}'), 'no {0}'"),
    "checks": (600, "if v == 'a{0}':\n    raise ValueError('no {0}')"),
    "conditional trims": (40, "if v.startswith('a{0}'):\n    v = v[1:].strip()"),
    "doublings": (40, "v = v + v if len(v) < {0} else v"),
}
LINEAR = {
    "a set that grows": "seen = set()\nfor node in self.nodes:\n    assert node.id not in seen\n    seen.add(node.id)",
    "a set made first": "ids = {node.id for node in self.nodes}\nfor link in self.links:\n    assert link in ids",
    "a counter": "assert not any(count > 1 for count in Counter(self.links).values())",
    "a total": "total = sum(self.links)\nassert not any(link * 2 > total for link in self.links)",
    "a list that grows": "kept = []\nfor link in self.links:\n    kept.append(link)\n    assert len(kept) > link",
}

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


@pytest.mark.parametrize("name", REPEATED)
def test_output_grows_with_the_validator(project, name):
    def lengths(count):
        body = "\n".join(map(lines.format, range(count))) + "\nassert v != 'z'\nreturn v"
        files = generated(project, ON_TEXT, body).files
        return len(files["zod"]["models.ts"]), len(files["python"]["models.py"])

    most, lines = REPEATED[name]
    for half, whole in zip(lengths(most // 2), lengths(most), strict=True):
        assert half < whole < 2.2 * half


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
