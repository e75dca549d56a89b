"""Short validator bodies against Pydantic itself, in the reference interpreter and in each target."""

import itertools
import json
import re
import sys
import textwrap

import pytest

import contractc
from tests.frontends.pydantic.test_validators import CASES, compare, definition, trials
from tests.support.agreement import TARGETS, Probe, disagreements
from tests.support.runtimes import check_python, check_typescript

MODULE = """
import itertools, math, re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from enum import StrEnum
from types import MappingProxyType, SimpleNamespace
from typing import Annotated, Literal, NamedTuple, get_args
from pydantic import AfterValidator, BaseModel, Discriminator, model_validator

class Plan(StrEnum):
    FREE, PRO, TEAM = "free", "pro", "team"

class Part(BaseModel):
    name: str = "a"
    count: int = 1

class Cat(BaseModel):
    kind: Literal["cat"]

class Dog(BaseModel):
    kind: Literal["dog"]

class Flat(NamedTuple):
    x: float
    y: float

class Solid(NamedTuple):
    x: float
    y: float
    z: float

class Turned(NamedTuple):
    y: float
    x: float
    z: float

@dataclass(frozen=True)
class _Limits:
    most: int = 2

class _Span(NamedTuple):
    low: int

def upright(point):
    assert point.y > 0
    return point

Kind = Literal["free", "pro", "team"]
LIMITS, SPAN, LOOSE, FROZEN = _Limits(), _Span(0), SimpleNamespace(most=2), MappingProxyType({"free": 1, "pro": 2})
NEXT = {Plan.FREE: {Plan.PRO}, Plan.PRO: {Plan.FREE, Plan.TEAM}, Plan.TEAM: set()}
SEATS, NAMES = {Plan.FREE: 1, Plan.PRO: None, Plan.TEAM: 2}, {1: "a", 2: "ab"}
TERMS = {kind: {"seats": seats, "label": kind} for seats, kind in enumerate(get_args(Kind))}
RANGES = {"free": (0, 1), "pro": (2, 7), "team": (0, 9)}
NEEDS = {"free": (), "pro": ("note",), "team": ("note", "cap")}
SOURCES = {"free": "^a", "pro": "[0-9]"}
COMPILED = {kind: re.compile(source) for kind, source in SOURCES.items()}
"""
PLANS, PARTS = ["free", "pro", "team"], [{}, {"count": 0}, {"name": "b", "count": 5}]
MOMENTS = ["2024-01-01T10:00:00Z", "2024-01-01T13:00:00+02:00"]
POINTS = [[0, 1], [1, 0], {"y": 1.0, "x": 0}, [0, 1, 0], {"x": 0, "y": 1, "z": 0}, [0, 1, 2]]
TEXTS = ["", " ", "a", "ab", "c", "a1", "12", "a\n", "é", "free", "a.b", "a..b", " a b ", "A1b2", "a\x1cb", "😀.😀"]
FIELDS = {
    "n": ("int", [-3, 0, 1, 2, 7]),
    "cap": ("int | None = None", [None, 0, 5]),
    "size": ("float", [-1.5, -0.5, 0, 0.25, 1, 2.5]),
    "text": ("str", TEXTS),
    "note": ("str | None = None", [None, "", "a"]),
    "kind": ("Kind", PLANS),
    "plan": ("Plan = Plan.FREE", PLANS),
    "after": ("Plan | None = None", [None, *PLANS]),
    "numbers": ("list[int] = []", [[], [0], [1], [1, 2], [2, 1], [1, 1], [1, 2, 3]]),
    "maybe": ("list[int] | None = None", [None, [], [1, 2]]),
    "pair": ("tuple[int, int] | None = None", [None, [0, 0], [0, 1], [2, 1]]),
    "shares": ("dict[Plan, int] = {}", [{}, {"free": 1}, {"free": 2}, {"pro": 0, "free": 1}]),
    "part": ("Part", PARTS),
    "spare": ("Part | None = None", [None, *PARTS]),
    "parts": ("list[Part] = []", [[], PARTS[:1], PARTS[:2], PARTS[1:], PARTS[::-1], [{"name": "c"}]]),
    "start": ("datetime", MOMENTS),
    "end": ("datetime", MOMENTS),
    "kinds": ("list[Kind] = []", [[], ["free"], ["pro", "team"]]),
    "pets": ("list[Annotated[Cat | Dog, Discriminator('kind')]] = []", [[], [{"kind": "cat"}], [{"kind": "dog"}]]),
    "spot": ("Flat", POINTS),
    "goal": ("Flat | None = None", [None, *POINTS]),
    "ring": ("list[Flat | Solid]", [list(two) for two in itertools.product(POINTS, repeat=2)]),
    "mixed": ("list[Flat | Turned]", [list(two) for two in itertools.product(POINTS, repeat=2)]),
    "corner": ("Annotated[Flat, AfterValidator(upright)]", POINTS),
    "clock": ("time", ["00:00", "09:30:59", "17:45+02:00"]),
    "address": ("str", ["", "@", "a", "a@b", "a@", "@b.c", "a@b@c.d", "😀@😀.c", "a::b", "a:::b", "a=1,b=2", "a=1,b"]),
    "names": ("list[str] = []", [[], ["a"], ["a", "b"], ["b", "a", "a"]]),
    "row": ("tuple[int, ...] = ()", [[], [1], [1, 2], [2, 1, 1]]),
    "length": ("timedelta", ["PT0S", "PT1H", "PT1H1S", "-PT1H"]),
}


def bodies(text):
    return [block.strip() for block in text.split("\n\n") if block.strip() and not block.startswith("#")]


EXACT, LOSSY = map(bodies, (CASES / "forms.txt").read_text(encoding="utf-8").split("## Losses"))
NAMES = {body: f"Form{chr(65 + n // 26)}{chr(97 + n % 26)}" for n, body in enumerate([*EXACT, *LOSSY])}


def pools(body):
    return {name: FIELDS[name][1] for name in re.findall(r"self\.(\w+)", body) if name in FIELDS}


def source(body):
    statements = body if "\n" in body else f"if {body}: NO"
    check = textwrap.indent(re.sub(r"\bNO\b", "raise ValueError('no')", statements) + "\nreturn self", "    ")
    lines = [f"{name}: {FIELDS[name][0]}" for name in pools(body)]
    lines += ["@model_validator(mode='after')", "def check(self):", check]
    return f"class {NAMES[body]}(BaseModel):\n" + textwrap.indent("\n".join(lines), "    ") + "\n"


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    root = tmp_path_factory.mktemp("forms")
    (root / "validator_forms.py").write_text(MODULE + "".join(map(source, NAMES)), encoding="utf-8")
    result = contractc.compile("validator_forms.py", root=root, emit=TARGETS)
    module = sys.modules.pop("validator_forms")
    return result, {body: getattr(module, name) for body, name in NAMES.items()}


@pytest.mark.parametrize("body", EXACT)
def test_what_translates(compiled, body):
    result, models = compiled
    assert definition(result.contract, NAMES[body]).gaps == ()
    assert compare(result.contract, models[body], pools(body)) == ([], [])


@pytest.mark.parametrize("body", LOSSY)
def test_what_does_not_refuses_nothing_valid(compiled, body):
    result, models = compiled
    assert [gap.code for gap in definition(result.contract, NAMES[body]).gaps] == ["loss/validator"]
    assert compare(result.contract, models[body], pools(body))[0] == []


@pytest.mark.parametrize("target", TARGETS)
def test_each_target_agrees_where_it_reports_no_loss(compiled, target, tmp_path):
    result, models = compiled
    lossy = {loss.subject.partition(".")[0] for loss in result.diagnostics if loss.target in (None, target)}
    probes = []
    for body, name in NAMES.items():
        for sample, dump in trials(models[body], pools(body)):
            probes += [Probe(name, "input", json.dumps(sample), dump is not None)] * (bool(dump) or name not in lossy)
            probes += [Probe(name, "output", json.dumps(dump), True)] * (dump is not None)
    assert disagreements(result, target, probes, tmp_path) == []
    if target == "zod":
        check_typescript(tmp_path)
    elif target == "python":
        check_python(tmp_path, "checks")


def test_generated_models_report_what_they_cannot_read_of_a_named_tuple(project):
    source = """
        from typing import NamedTuple
        from pydantic import BaseModel, model_validator
        class Span(NamedTuple):
            low: int
        class Model(BaseModel):
            span: Span
            @model_validator(mode="after")
            def check(self):
                assert self.span.low > 0
                return self
    """
    (loss,) = project.compile(source, emit=["pydantic"], view="input").diagnostics
    assert "it reads `low` of a value that may be a tuple or a model" in loss.message


def test_a_loss_in_one_of_pydantics_methods_points_at_the_call(project):
    result = project.compile("""
        from pydantic import BaseModel, model_validator, root_validator
        class Patch(BaseModel):
            @model_validator(mode="after")
            def some(self):
                assert self.model_json_schema()
                return self

            @root_validator(skip_on_failure=True)
            def older(cls, values):
                assert cls.model_json_schema()
                return values
    """)
    losses = [each for each in result.diagnostics if each.is_loss]
    assert {loss.span.file for loss in losses} == {str(project.root / "models.py")}
    assert sorted(re.search(r"validator `(\w+)`", loss.message)[1] for loss in losses) == ["older", "some"]


def test_a_validator_in_pydantic_1s_style_is_the_users_own(project):
    result = project.compile("""
        from pydantic import BaseModel, validator
        class Range(BaseModel):
            low: int
            high: int

            @validator("low")
            def positive(cls, v):
                assert v > 0
                return v

            @validator("high")
            def ordered(cls, v, values):
                assert v >= values["low"]
                return v
    """)
    assert [each for each in result.diagnostics if each.is_loss] == []
    pools = {"low": [0, 1, 2], "high": [0, 1, 2]}
    assert compare(result.contract, sys.modules["models"].Range, pools) == ([], [])
