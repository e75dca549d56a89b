"""What Pydantic makes of the Python objects that a `before` or `wrap` validator hands on, which are not its JSON."""

import json
import sys
import warnings

import pytest

import contractc
from tests.pyeval.comparison import HEADER, check_types, compare
from tests.support.runtimes import run_typescript, write_tree

CLASSES = """
from datetime import time
from enum import IntEnum
from uuid import UUID
from pydantic import ConfigDict, Discriminator, Strict, Tag

class Level(IntEnum):
    LOW, HIGH = 1, 2

class Cat(BaseModel):
    kind: Literal["cat"] = "cat"
    name: str

class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
    name: str

class Box(BaseModel, extra="forbid"):
    n: int

class Crate(Box):
    depth: int = 1

class Sack(Box):
    n: str

class Bag(BaseModel):
    n: int

class Marked(BaseModel):
    name: str = Field(max_length=3)

    @model_validator(mode="before")
    @classmethod
    def mark(cls, data):
        return {"name": "#" + data["name"]}

class Day(BaseModel, strict=True):
    on: date | None = None
    n: int = 0

def fallback(value):
    def run(v, handler):
        try:
            return handler(v)
        except ValidationError:
            return value
    return WrapValidator(run)

def shout(v):
    return v.upper()

def listed(v):
    if hash(v) != hash("a"):
        raise ValueError("not listed")
    return v

def unless_none(v):
    return v if v is None else listed(v)
"""
ID = "12345678-1234-4234-8234-123456789012"
TEXTS = [
    "", "a", "auto", "1", " 2 ", "+1", "-1", "1.0", "1.", "1.5", "1e2", "1_0", "1__0", "01", "٣", "True", "no", "86400",
    "2024-05-01", "2024-02-30", "2024-05-01T00:00:00", "2024-05-01 10:00", "2024-05-01t10:00:00z", "20240501T10",
    "2024-05-01T10:00:00+0200", "10:00", "10:00:30.5", "10:61", "P1D", ID, ID.replace("-", ""), f"{{{ID}}}", ID[:-1],
]  # fmt: skip
NUMBERS = ["0", "1", "2", "1.0", "1.5", "0.07", "-3", "86400", "1714521600000", "999999999999999"]
MOMENTS = ["2024-05-01T00:00:00", "2024-05-01T10:00:00Z"]
TARGETS = [
    "int", "float", "Decimal", "bool", "str", "date", "datetime", "timedelta", "Annotated[int, Strict()]",
    "int | Literal['auto']", "Annotated[int, Field(gt=1)] | bool | None",
]  # fmt: skip
SOURCES = {
    "v.removesuffix('x')": (TEXTS, [*TARGETS, "time", "UUID", "Level"]),
    "float(v)": (NUMBERS, [*TARGETS, "Level", "Any"]),
    "Decimal(str(v))": (NUMBERS, [*TARGETS, "Any"]),
    "int(float(v))": (NUMBERS, [*TARGETS, "Annotated[str, Field(coerce_numbers_to_str=True)]"]),
    "v == '1'": (["0", "1"], TARGETS),
    "datetime.fromisoformat(v)": (MOMENTS, ["date", "datetime", "str", "int"]),
}


def before(type_, code):
    return f"Annotated[{type_}, BeforeValidator(lambda v: {code})]"


def model(field, values, more="", config=""):
    return f"(BaseModel{config}):\n    a: {field}\n{more}", [{} if v is ... else {"a": v} for v in values]


def opening(code):
    return (
        f"    @model_validator(mode='before')\n    @classmethod\n    def opening(cls, data):\n        return {code}\n"
    )


def check(cases, folder, lossy=()):
    """The names of the models that refuse every value."""
    models = {name: (f"class {name}{source}", values) for name, (source, values) in cases.items()}
    first = next(iter(models))
    models[first] = (CLASSES + models[first][0], models[first][1])
    found = compare(models, folder)
    wrong = {name: found.faults.get(name) or (name not in lossy and found.losses.get(name)) for name in cases}
    if report := "\n".join(f"{name}{cases[name][0]}{faults[:4]}" for name, faults in wrong.items() if faults):
        pytest.fail(report)
    assert set(lossy) <= found.losses.keys()
    return {name for name, verdicts in found.verdicts.items() if not any(verdicts)}


@pytest.mark.slow
def test_a_scalar_that_a_step_has_made_is_coerced_as_by_pydantic(tmp_path):
    pairs = [(code, type_, values) for code, (values, types) in SOURCES.items() for type_ in types]
    cases = {f"Pair{at}": model(before(type_, code), values) for at, (code, type_, values) in enumerate(pairs)}
    assert len(check(cases, tmp_path)) < len(cases) / 3
    check_types(tmp_path)


def test_what_a_step_has_made_is_coerced_wherever_it_ends_up(tmp_path):
    lists, checked = ["1,2", "1,x", "1.0", "1.5,2"], "BeforeValidator(lambda v: None if v == '' else v)"
    cases = {
        "Cents": model(before("int", "float(v) * 100"), ["1.5", "1.1", 2, 0.25, "x"]),
        "Amount": model(before("Decimal", "Decimal(v)"), ["1.5", 1.1, 2, "nan"]),
        "Prices": model(before("list[int]", "[float(p) * 2 for p in v.split(',')]"), lists),
        "Amounts": model(before("list[Decimal]", "[Decimal(p) for p in v.split(',')]"), ["1,2.50"]),
        "Rates": model(before("dict[str, float]", "{p: float(p) for p in v.split(',')}"), lists),
        "Counts": model(before("dict[str, int]", "{p: p for p in v.split(',')}"), lists),
        "Rows": model(before("list[list[int]]", "[p.split(',') for p in v.split(';')]"), [*lists, "1;2,3"]),
        "Pair": model(before("tuple[str, int]", "v.split(',')"), [*lists, "x,1"]),
        "Days": model(before("list[datetime]", "v.split(',')"), ["2024-05-01,2024-05-02 10:00", "x"]),
        "Chain": model(f"Annotated[int | None, {checked}, BeforeValidator(str.strip)]", [" 1", " ", "x"]),
        "Opened": model(f"Annotated[int | None, {checked}]", [" 1", " ", "x"], opening("{'a': data['a'].strip()}")),
    }
    assert check(cases, tmp_path) == set()


def test_a_strict_type_behind_a_step_takes_only_pythons_own_objects(tmp_path):
    day, days = "Annotated[date, Strict()]", ["2024-05-01", "x", None]
    pair, pairs = "Annotated[tuple[int, int], Strict()]", [[1, 2], [1], None]
    inner = [{}, {"n": 1}, {"on": None}, {"on": "2024-05-01"}]
    cases = {
        "Text": model(before(day, "v.strip() if isinstance(v, str) else v"), days),
        "Parsed": model(before(day, "date.fromisoformat(v) if isinstance(v, str) else v"), days),
        "Idle": model(before(f"{day} | None", "v"), days),
        "Wrapped": model(f"Annotated[{day} | None, WrapValidator(lambda v, handler: handler(v))]", days),
        "Fallback": model(f"Annotated[{day} | None, fallback(None), AfterValidator(lambda v: 1 / (v is None))]", days),
        "Either": model(before(f"{day} | Literal['x']", "v"), days),
        "Listed": model(before(pair, "v"), pairs),
        "Tupled": model(before(pair, "tuple(v) if isinstance(v, list) else v"), pairs),
        "Identifier": model(before("Annotated[UUID, Strict()]", "v"), [ID, "x"]),
        "Amount": model(before("Annotated[Decimal, Strict()] | None", "v"), ["1.5", 1, None]),
        "Items": model(before(f"list[{day}]", "v"), [[], days[:1]]),
        "Keys": model(before("dict[int, int]", "v"), [{}, {"1": 1}], config=", strict=True"),
        "Nested": model(before("Day", "v"), inner),
        "Opened": model("date | None = None", [..., *days], opening("data"), ", strict=True"),
        "Building": model(before("Day", "Day(**v)"), inner),
    }
    assert check(cases, tmp_path) == {"Text", "Listed"}
    check_types(tmp_path)


def test_an_instance_that_a_step_has_built_counts_by_its_class(tmp_path):
    pets, names = (
        "Annotated[Cat | Dog, Discriminator('kind')]",
        ["Tom", "", {"kind": "dog", "name": "Rex"}, {"name": "a"}],
    )
    boxes = [1, "x", {"n": 1}, {"n": 1, "depth": 2}]
    cases = {
        "Tagged": model(before(pets, "Cat(name=v) if isinstance(v, str) else v"), names),
        "Spread": model(before(pets, "Dog(**v) if isinstance(v, dict) else v"), names),
        "Several": model(before(f"list[{pets}]", "[Cat(name=n) for n in v.split(',')]"), ["a,b"]),
        "Subclass": model(before("Box", "v if isinstance(v, dict) else Crate(n=v, depth=2)"), boxes),
        "Overriding": model(before("Box", "Sack(n=v) if isinstance(v, str) else v"), boxes),
        "Unrelated": model(before("Box", "v if isinstance(v, dict) else Bag(n=v)"), boxes),
        "NoDict": model(before("dict[str, int]", "v if isinstance(v, dict) else Bag(n=v)"), boxes),
        "Once": model(before("Marked", "Marked(name=v)"), ["a", "ab", "abc"]),
    }
    assert check(cases, tmp_path, lossy=["Overriding"]) == set()
    check_types(tmp_path)


PARSE = """
import * as schemas from "./index";
console.log(JSON.stringify(input.map(([name, value]) => schemas[`${name}Schema`].parse(value))));
"""


def test_a_parsed_request_means_what_the_original_did(tmp_path):
    members = "Annotated[Box, Tag('box')] | Annotated[Bag, Tag('bag')]"
    picked = f"Annotated[{members}, Discriminator(lambda v: 'bag' if 'soft' in v else 'box')]"
    cases = {
        "Size": ("Annotated[int, fallback(0)]", ["25", "x", 3, True], [25, 0, 3, 1]),
        "Moment": ("Annotated[datetime | None, fallback(None)]", ["2024-05-01", "x"], ["2024-05-01T00:00:00", None]),
        "Sizes": ("Annotated[list[int], fallback([])]", [["25"], [1]], [["25"], [1]]),
        "Inner": ("Annotated[Part | None, fallback(None)]", [{"n": "2"}], [{"n": "2"}]),
        "Subclass": (before("Box", "Crate(n=v) if isinstance(v, int) else v"), [1], [1]),
        "Untagged": (before("Box | Bag", "Bag(n=v) if isinstance(v, int) else v"), [1], [1]),
        "Pet": (before("Cat | Dog", "Dog(name=v) if v == 'a' else v"), ["a"], [{"kind": "dog", "name": "a"}]),
        "Picked": (picked, [{"n": 1, "soft": True}, {"n": 1}], [{"n": 1, "soft": True}, {"n": 1}]),
        "Shouted": ("Annotated[str, AfterValidator(shout)] = 'a'", [...], [...]),
        "Loud": ("Annotated[str, AfterValidator(shout)] = 'A'", [...], ["A"]),
        "Validated": ("Annotated[str, AfterValidator(shout)] = Field('a', validate_default=True)", [...], ["a"]),
        "Each": ("list[Annotated[str, AfterValidator(shout)]] = ['a']", [...], [...]),
        "Empty": ("list[Annotated[str, AfterValidator(listed)]] = []", [...], [[]]),
        "Unlisted": ("Annotated[str, AfterValidator(listed)] = 'b'", [...], [...]),
        "Spared": ("Annotated[str | None, AfterValidator(unless_none)] = None", [...], [None]),
        "Replaced": ("Annotated[str | None, AfterValidator(lambda v: v or 'x')] = None", [...], [...]),
    }
    cases = {f"Takes{name}": case for name, case in cases.items()}
    source = "".join(f"class {name}(BaseModel):\n    id: int\n    a: {case[0]}\n" for name, case in cases.items())
    (tmp_path / "requests_.py").write_text(HEADER + CLASSES + source, "utf-8")
    with warnings.catch_warnings(action="ignore"):
        result = contractc.compile("requests_.py", root=tmp_path, emit=["zod"], view="input")
    classes = vars(sys.modules.pop("requests_"))

    def requests(column):
        return [(name, {"id": 1} | ({} if v is ... else {"a": v})) for name, c in cases.items() for v in c[column]]

    parsed = run_typescript(write_tree(tmp_path / "zod", result.files["zod"]), PARSE, requests(1))
    assert [(name, value) for (name, _), value in zip(requests(1), parsed, strict=True)] == requests(2)
    for (name, sent), value in zip(requests(1), parsed, strict=True):
        first, second = (classes[name].model_validate_json(json.dumps(each)) for each in (sent, value))
        assert first.a == second.a
