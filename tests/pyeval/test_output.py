"""What translated validators say, and how briefly."""

import json
import re

import pytest
from pydantic import ValidationError

from contractc import ir
from contractc.pyeval.primitives import iterables
from contractc.reference import accepts
from tests.support.runtimes import run_python, run_typescript, write_tree

MODEL = """
import ipaddress
import string
from datetime import datetime
from decimal import Decimal
from pydantic import BaseModel, field_validator

class Model(BaseModel):
    x: {type}

    @field_validator("x")
    @classmethod
    def check(cls, v, info):
        {line}
        return v
"""
MESSAGES = {
    "float": (
        'f"{v:.2f} {v:.0%} {v:,.1f} {v:+09.2f} {v:>12.3f} {v:f} " + "%.1f" % v + " {:.0f}".format(v)',
        [0.125, 2.5, -1234567.891, 3],
    ),
    "int": ('f"{v:,} {v:03d} {v:+d} {v:5} {v:.1f} " + "%04d" % v', [0, 7, -7, 1234567]),
    "Decimal": ('f"{v:,.2f}"', ["1234.5", "-0.126"]),
    "datetime": ('f"{v:%d/%m/%Y at %H:%M:%S}"', ["2024-03-09T07:05:01+02:00"]),
    "str": ('f"{v:.3}"', ["ab", "a😀cde"]),
}
IN_ZOD = """
import { ModelSchema } from "./index";
console.log(JSON.stringify(input.map((value) => ModelSchema.safeParse(value).error?.issues[0].message)));
"""
IN_PYTHON = """
import checks
def message(value):
    try:
        checks.validate_model(value)
    except ValueError as error:
        return error.issues[0].message
print(json.dumps(list(map(message, INPUT))))
"""


def compiled(project, type_, line):
    return project.compile(MODEL.format(type=type_, line=line), emit=["zod", "python"], view="input")


@pytest.mark.slow
@pytest.mark.parametrize("type_", MESSAGES)
def test_a_message_follows_its_format_specs(project, type_):
    message, samples = MESSAGES[type_]
    line, values, names = f"raise ValueError({message})", [{"x": sample} for sample in samples], {}
    exec(MODEL.format(type=type_, line=line), names)
    expected = []
    for value in values:
        with pytest.raises(ValidationError) as caught:
            names["Model"].model_validate_json(json.dumps(value))
        expected.append(str(caught.value.errors()[0]["ctx"]["error"]))
    files = compiled(project, type_, line).files
    write_tree(project.root / "checks", files["python"])
    assert run_python(project.root, IN_PYTHON, values) == expected
    assert run_typescript(write_tree(project.root / "zod", files["zod"]), IN_ZOD, values) == expected


@pytest.mark.parametrize(
    "test",
    [
        "set(v) & set(string.digits)",
        "set(string.digits).intersection(v)",
        "not set(v).isdisjoint(string.digits)",
        "any(digit in v for digit in string.digits)",
    ],
)
def test_a_search_for_some_characters_is_one_pattern(project, test):
    assert "(value) => /[0-9]/.test(value)," in compiled(project, "str", f"assert {test}").files["zod"]["models.ts"]


@pytest.mark.parametrize(("is_compensated", "verdicts"), [(True, [True, True, False]), (False, [False, True, False])])
def test_floats_are_added_as_the_backends_python_adds_them(project, monkeypatch, is_compensated, verdicts):
    monkeypatch.setattr(iterables, "SUM_IS_COMPENSATED", is_compensated)
    contract = compiled(project, "list[float]", "assert sum(v) == 0.6").contract
    lists = [[0.1, 0.2, 0.3], [0.3, 0.2, 0.1], [0.1, 0.2]]
    assert [accepts(ir.Ref("models:Model"), {"x": each}, contract.by_id) for each in lists] == verdicts


@pytest.mark.parametrize(
    ("test", "pattern"),
    [
        ("v.isdigit()", "onlyDigits"),
        ("any(map(str.isdigit, v))", "anyDigit"),
        ("all(map(str.isdigit, v))", "anyNonDigit"),
    ],
)
def test_the_long_pattern_of_digits_goes_by_a_name(project, test, pattern):
    assert f"{pattern}.test(value)" in compiled(project, "str", f"assert {test}").files["zod"]["models.ts"]


def test_each_private_network_is_written_once(project):
    code = compiled(project, "str", "assert not ipaddress.ip_address(v).is_private, 'no'").files["zod"]["models.ts"]
    networks = re.findall(r'"([0-9a-f:.]+/\d+)"', code)
    assert {"10.0.0.0/8", "fc00::/7"} <= set(networks)
    assert len(networks) == len(set(networks))


@pytest.mark.parametrize(
    ("type_", "test", "reason"),
    [
        ("str", "info.mode == v", "`info.mode` is not translated, as it differs between callers"),
        ("str", "info.config", "`info.config` is not translated"),
        ("int", "datetime.fromtimestamp(v).hour", "without a zone it gives the backend's local time"),
    ],
)
def test_a_loss_names_its_construct(project, type_, test, reason):
    (loss,) = compiled(project, type_, f"assert {test}").diagnostics
    assert reason in loss.message
    assert loss.span.line == 13


NO_VERDICT = """
import os

class Ids:
    def __init__(self):
        self.prefix = os.getenv("PREFIX", "")
    def next(self):
        return self.prefix + os.urandom(4).hex()

new_id = Ids().next
if not os.getenv("WITHOUT_ARRAYS"):
    from builtins import memoryview as Array
"""


@pytest.mark.parametrize(
    ("line", "is_lost"),
    [
        ("self.id = self.id or ids.new_id()", False),
        ("ids.new_id()", True),
        ("assert not isinstance(self.id, ids.Array)", False),
    ],
)
def test_what_the_input_has_no_part_in_is_no_loss(project, line, is_lost):
    project.write("ids.py", NO_VERDICT)
    model = "class Model(BaseModel):\n    id: str = ''\n    def model_post_init(self, context):\n"
    result = project.compile(f"import ids\nfrom pydantic import BaseModel\n{model}        {line}\n")
    assert bool(result.diagnostics) == is_lost


def test_a_librarys_proxy_may_have_any_attribute(project):
    head = "from pydantic import TypeAdapter\nLATER = TypeAdapter(int, config={'defer_build': True})\n"
    result = project.compile(head + MODEL.format(type="int", line="LATER.serializer.to_json(v)"), view="input")
    assert [each.code for each in result.diagnostics] == ["loss/validator"]
    assert accepts(ir.Ref("models:Model"), {"x": 1}, result.contract.by_id)


POSITIONAL = """
class Part(BaseModel):
    size: int
    def __init__(self, size):
        super().__init__(size=size)
"""


@pytest.mark.parametrize(
    ("type_", "line", "sent"),
    [("int", "Part(v)", 1), ("float", "v = float('inf') if v is None else v", 0)],
)
def test_what_json_cannot_hand_to_a_model_is_a_loss_and_no_refusal(project, type_, line, sent):
    source = MODEL.format(type=type_, line=line).replace('("x")', '("x", mode="before")') + POSITIONAL
    result = project.compile(source, view="input")
    assert [each.subject for each in result.diagnostics] == ["Model.x"]
    assert accepts(ir.Ref("models:Model"), {"x": sent}, result.contract.by_id)


@pytest.mark.parametrize("test", ["v > info.data['low']", "info.field_name != 'high' or v > 0"])
def test_a_shared_type_that_asks_where_it_is_used_is_a_loss(project, test):
    source = f"""
from typing import Annotated
from pydantic import AfterValidator, BaseModel
from typing_extensions import TypeAliasType

def check(v, info):
    assert {test}
    return v

Bound = TypeAliasType("Bound", Annotated[int, AfterValidator(check)])

class Model(BaseModel):
    low: int
    high: Bound
    higher: Bound
"""
    (loss,) = project.compile(source, view="input").diagnostics
    assert "it depends on where the type is used" in loss.message
