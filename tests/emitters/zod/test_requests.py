"""A parsed request sets the fields that the original did."""

import json
import re

import pytest

import contractc
from tests.support.agreement import CASES, probes_of, samples_of
from tests.support.runtimes import check_typescript, run_python, run_typescript, write_tree
from tests.support.zod import STRICTEST, parse

SHOP = """
from typing import Annotated, Literal
from pydantic import BaseModel, Field, model_validator
from contractc import tool

class Address(BaseModel):
    street: str
    country: str = "NL"

class Cat(BaseModel):
    kind: Literal["cat"] = "cat"
    lives: int = 9

class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
    name: str
    tricks: list[str] = []

class Patch(BaseModel):
    title: str | None = None
    description: str | None = None
    home: Address | None = None
    others: list[Address] = []
    named: dict[str, Address] = {}
    pet: Annotated[Cat | Dog, Field(discriminator="kind")] | None = None
    then: "Patch | None" = None

class Order(BaseModel):
    id: int
    rush: bool = False
    home: Address | None = None
    patches: list[Patch] = []

class Range(BaseModel):
    low: int = 1
    high: int = 5

    @model_validator(mode="after")
    def ordered(self):
        if self.low > self.high:
            raise ValueError("reversed")
        return self

@tool
def search(limit: int = 10, patch: Patch | None = None, home: Address | None = None) -> Patch: ...

@tool(args=Range)
def count(low: int, high: int) -> int: ...
"""
STREET = {"street": "Dam"}
FILLED = {"street": "Dam", "country": "NL"}
PATCHES = [
    {},
    {"title": "new"},
    {"description": None},
    {"home": STREET, "others": [STREET], "named": {"work": STREET}},
    {"pet": {"kind": "dog", "name": "Rex"}, "then": {"then": {"pet": {"kind": "cat"}}}},
]


def generated(project, source=SHOP, view="both", **options):
    result = project.compile(source, emit="zod", view=view, options={"zod": options})
    return write_tree(project.root / "zod", result.files["zod"])


def parsed(folder, name, *values):
    return [answer.get("data") for answer in parse(folder, [(name, value) for value in values])]


@pytest.mark.parametrize("layout", ["module", "single", "type"])
def test_nothing_is_filled_into_a_patch_at_any_depth(project, layout):
    folder = generated(project, layout=layout)
    assert parsed(folder, "PatchInput", *PATCHES) == PATCHES
    check_typescript(folder, **STRICTEST)


def test_other_inputs_and_all_outputs_are_still_filled(project):
    folder = generated(project)
    order = {"id": 1, "home": STREET, "patches": PATCHES}
    assert parsed(folder, "OrderInput", order) == [order | {"rush": False, "home": FILLED}]
    assert parsed(folder, "AddressInput", STREET) == [FILLED]
    assert parsed(folder, "Range", {}) == [{"low": 1, "high": 5}]


def test_a_rule_sees_the_default_that_was_not_filled_in(project):
    assert parsed(generated(project), "RangeInput", {"low": 5}, {"low": 6}, {"high": 0}) == [{"low": 5}, None, None]


@pytest.mark.parametrize(("policy", "home"), [("fill", FILLED), ("omit", STREET)])
@pytest.mark.parametrize("view", ["both", "input", "output"])
def test_a_tool_gets_its_own_defaults(project, policy, home, view):
    folder = generated(project, view=view, input_defaults=policy)
    script = """
    import { tools } from "./index";
    const { search, count } = tools;
    console.log(JSON.stringify([search.args.parse(input), count.args.parse({}), search.result.parse({}).title]));
    """
    sent = {"patch": {"home": STREET}, "home": STREET}
    assert run_typescript(folder, script, sent) == [sent | {"limit": 10, "home": home}, {"low": 1, "high": 5}, None]
    assert parsed(folder, "Patch" if view == "input" else "PatchInput", {}) == [{}]
    check_typescript(folder, **STRICTEST)


def test_an_input_type_is_what_a_caller_writes(project):
    folder = generated(project, input_defaults="omit")
    use = """
    import type * as z from "zod";
    import { type Order, type OrderInput, OrderInputSchema, type PatchInput } from "./index";
    export const patch: PatchInput = { title: "new", home: { street: "Dam" } };
    export const order: OrderInput = { id: 1 };
    // As a form's resolver needs: one type before parsing and after it.
    export const schema: z.ZodType<OrderInput, OrderInput> = OrderInputSchema;
    export const rush = (sent: Order): boolean => sent.rush;
    // @ts-expect-error
    export const lacking: OrderInput = { rush: true };
    """
    check_typescript(write_tree(folder, {"use.ts": use}), **STRICTEST)


ASKING = """
import functools
from typing import Annotated
from pydantic import AfterValidator, BaseModel, field_validator, model_validator
import helpers

class Part(BaseModel):
    id: int
    size: int = 1

def touched(model):
    return helpers.given(model)

def logged(function):
    def wrapper(self):
        return function(self)
    return wrapper

class Edit(BaseModel):
    id: int
    note: str = ""
    part: {part}

    @property
    def changes(self):
        return self.model_dump(exclude_unset=True)

{body}
"""
AFTER = "    @model_validator(mode='after')\n    def check(self):\n        print({})\n        return self"


@pytest.mark.parametrize(
    ("part", "body", "asks"),
    [
        ("Part", AFTER.format("self.model_fields_set"), True),
        ("Part", AFTER.format("[self.part.__pydantic_fields_set__ for _ in 'a']"), True),
        ("Part", AFTER.format("getattr(self, 'model_fields_set')"), True),
        ("Part", AFTER.format("self.changes"), True),
        ("Part", AFTER.format("touched(self)"), True),
        ("Part", AFTER.format("touched(self)").replace("    def", "    @logged\n    def"), True),
        ("Part", "    def model_post_init(self, context):\n        touched(self)", True),
        ("Part", "    @field_validator('part')\n    def check(cls, v):\n        return touched(v) and v", True),
        ("Annotated[Part, AfterValidator(functools.partial(touched))]", "", True),
        ("Annotated[Part, AfterValidator(helpers.Asker())]", "", True),
        ("Part", AFTER.format("self.note"), False),
    ],
)
def test_nothing_is_filled_where_a_validator_asks_what_was_set(project, part, body, asks):
    project.write(
        "helpers.py",
        """
        def given(model):
            return model.model_fields_set
        class Asker:
            def __call__(self, model):
                return given(model) and model
        """,
    )
    sent = {"id": 1, "part": {"id": 2}}
    full = {"id": 1, "note": "", "part": {"id": 2, "size": 1}}
    answers = parse(
        generated(project, ASKING.format(part=part, body=body)), [("EditInput", sent), ("PartInput", {"id": 2})]
    )
    assert answers == [{"data": sent if asks else full}, {"data": full["part"]}]


def test_a_name_that_is_taken_is_not_used_for_a_copy(project):
    folder = generated(project, SHOP + "class AddressUnfilled(BaseModel):\n    other: int\n", layout="type")
    assert parsed(folder, "PatchInput", *PATCHES) == PATCHES
    assert parsed(folder, "AddressUnfilled", {"other": 1}) == [{"other": 1}]


def test_python_validators_return_the_request_as_it_came(project):
    write_tree(project.root / "checks", project.compile(SHOP, emit="python").files["python"])
    script = "import checks\nprint(json.dumps([checks.validate_patch_input(value) for value in INPUT]))"
    assert run_python(project.root, script, PATCHES) == PATCHES


def test_under_omit_every_hard_case_keeps_its_verdicts_and_its_meaning(tmp_path):
    for case in sorted(path.stem for path in CASES.glob("case_*.py")):
        result = contractc.compile(CASES / f"{case}.py", emit="zod", options={"zod": {"input_defaults": "omit"}})
        names = {
            d.source_name: (*d.aliases, d.name)[0] for d in reversed(result.contract.definitions) if "input" in d.views
        }
        models = {model.__name__: model for model in samples_of(case)}
        probes = [probe for probe in probes_of(samples_of(case)) if probe.view == "input"]
        folder = write_tree(tmp_path / case, result.files["zod"])
        answers = parse(folder, [(names[probe.model], json.loads(probe.text)) for probe in probes])
        for probe, answer in zip(probes, answers, strict=True):
            assert ("data" in answer) == probe.valid, probe
            if probe.valid and not re.search(r"\d{16}", probe.text):  # JavaScript rounds such an integer.
                texts = (probe.text, json.dumps(answer["data"]))
                before, after = (models[probe.model].model_validate_json(text).model_fields_set for text in texts)
                assert before == after, probe
    check_typescript(tmp_path, **STRICTEST)


def test_rules_on_fields_that_are_not_filled_in_pass_tsc(project):
    source = """
    from typing import Literal
    from pydantic import BaseModel, model_validator

    class Seat(BaseModel):
        role: Literal["admin", "user"] = "user"

    class Team(BaseModel):
        role: Literal["admin", "user"] = "user"
        maybe: Literal["admin", "user"] | None = "user"
        roles: list[Literal["admin", "user"]] = []
        seats: list[Seat] = []
        lead: Seat = Seat()
        pair: tuple[int, int] = (1, 2)

        @model_validator(mode="after")
        def check(self):
            assert self.role != "guest" and self.maybe != "guest" and self.lead.role != "guest"
            assert "guest" not in self.roles and all(seat.role != "guest" for seat in self.seats)
            assert self.role == "user" or self.role == "admin"
            assert self.pair[0] < self.pair[1] and self.lead.role == "user"
            return self
    """
    folder = generated(project, source)
    check_typescript(folder, **STRICTEST)
    values = [{}, {"lead": {}, "seats": [{}]}, {"lead": {"role": "admin"}}, {"pair": [2, 1]}]
    assert parsed(folder, "TeamInput", *values) == [*values[:2], None, None]


def test_an_optional_tag_is_not_filled_in_where_another_member_could_be_meant(project):
    source = """
    from typing import Literal
    from pydantic import BaseModel

    class Disk(BaseModel):
        kind: Literal["disk"] = "disk"
        region: str

    class Gateway(BaseModel):
        kind: Literal["gateway"] = "gateway"
        region: str

    class Order(BaseModel):
        item: Disk | Gateway
    """
    request = {"item": {"region": "north"}}
    assert parsed(generated(project, source), "OrderInput", request) == [request]


def test_unknown_keys_inside_a_field_do_not_cost_a_union_that_field(project):
    source = """
    from pydantic import BaseModel

    class Empty(BaseModel):
        note: str | None = None

    class Question(BaseModel):
        text: str

    class Asking(BaseModel):
        question: Question

    Reply = Empty | Asking
    """
    sent = {"question": {"text": "Why?", "new": 1, "newer": 2}}
    folder = generated(project, source, input_defaults="omit")
    assert parsed(folder, "ReplyInput", sent) == [{"question": {"text": "Why?"}}]
