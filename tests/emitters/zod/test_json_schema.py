"""What `z.toJSONSchema` makes of the schemas, which is what a model or an MCP client is shown."""

import jsonschema_rs
import pytest

import contractc
from contractc import ir
from tests.support.agreement import CASES, probes_of, samples_of
from tests.support.runtimes import check_typescript, run_typescript, write_tree
from tests.support.zod import EMITTER, STRICTEST, ZODS, define, emit, field, parse, shape

SOURCE = '''
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from ipaddress import IPv6Address
from typing import Annotated, Literal
from pydantic import AliasChoices, AliasPath, BaseModel, EmailStr, Field, HttpUrl, model_validator
import contractc

class Card(BaseModel):
    """Paid by card."""
    kind: Literal["card"] = "card"

class Cash(BaseModel):
    kind: Literal["cash"] = "cash"

class Corner(Enum):
    NEAR = [0, 0]
    FAR = [9, 9]

class Stay(BaseModel):
    """Nights in a row."""
    first: date = Field(description="The day of arrival.")
    last: date
    @model_validator(mode="after")
    def ordered(self):
        if self.last < self.first:
            raise ValueError("It ends before it starts")
        return self

class Branch(BaseModel):
    tip: "Twig" = Field(description="Where it ends.")

class Twig(BaseModel):
    fork: Branch | None = Field(None, description="What grows from it.")

class Unused(BaseModel):
    """No tool has this."""
    size: int = Field(ge=1, description="Nor this.")

class Odds(BaseModel):
    seats: Annotated[int, Field(ge=2, multiple_of=2)]
    stars: Annotated[float, Field(multiple_of=0.5)]
    rate: Annotated[float, Field(multiple_of=0.01)]
    price: Annotated[Decimal, Field(gt=0, le=100)]
    how: Annotated[Card | Cash, Field(discriminator="kind")]
    corner: Corner
    by_floor: Annotated[dict[int, str], Field(max_length=1)]
    at: datetime
    span: timedelta
    mail: EmailStr
    site: HttpUrl
    host: IPv6Address
    size: Annotated[str, Field(pattern="(?i)^(s|m)$")]

@contractc.tool
def book(
    guests: Annotated[int, Field(validation_alias=AliasChoices("guests", "people"), description='Say "2".')],
    stay: Annotated[Stay, Field(description="When they come.")],
    tips: list[Annotated[Decimal, Field(le=5)]],
    city: Annotated[str, Field(validation_alias=AliasPath("place", 0), description="Its name.")],
    odds: Odds | None = None,
    tree: Branch | None = None,
) -> int:
    """Book a room.

    Returns:
        The room's number.
    """
'''

CONVERT = """
import Ajv from "ajv/dist/2020";
import addFormats from "ajv-formats";
import * as z from "zod";
import * as all from "./index";
const convert = (schema, io = "input") => z.toJSONSchema(schema, { io });
// An unknown format is an error.
const ajv = addFormats(new Ajv({ strictTypes: false, strictTuples: false })).addKeyword("semanticType");
"""

ODDS = {
    "seats": 2**60, "stars": 1.5, "rate": 19.99, "price": 100, "how": {"kind": "cash"}, "corner": [9, 9],
    "by_floor": {"-1": "a"}, "at": "2024-05-01T09:30", "span": "-PT1.5S", "mail": "josé@example.com",
    "site": "https://example.com/é", "host": "fe80::1%eth0", "size": "M",
}  # fmt: skip
WRONG = [
    ("seats", 2.5), ("seats", 3), ("seats", 0), ("stars", 1.2), ("price", 0), ("price", 101), ("price", "x"),
    ("how", {}), ("corner", [1]), ("by_floor", {"x": "a"}), ("by_floor", {"1": "a", "2": "b"}), ("at", "2024"),
    ("span", "1s"), ("mail", "a"), ("site", "a"),
]  # fmt: skip


@pytest.fixture
def contract(project):
    return project.compile(SOURCE).contract


def emitted(contract, folder, version="newest", **more):
    zod, options = ZODS[version]
    return write_tree(folder / "web", EMITTER.emit(contract, EMITTER.options(**options, **more)).files), zod


@pytest.mark.parametrize("version", ["4.0", "4.1", "newest", "mini-4.0", "mini"])
def test_a_tool_converts_truthfully(contract, version, tmp_path):
    folder, zod = emitted(contract, tmp_path, version)
    script = """
    const { args, result } = all.tools.book;
    const fits = ajv.compile(convert(all.OddsInputSchema));
    const verdicts = input.map((odds) => [fits(odds), all.OddsInputSchema.safeParse(odds).success]);
    console.log(JSON.stringify([verdicts, convert(args), convert(result, "output"), convert(all.UnusedSchema)]));
    """
    samples = [ODDS, *(ODDS | {key: value} for key, value in WRONG)]
    verdicts, args, result, unused = run_typescript(folder, CONVERT + script, samples, zod)
    assert verdicts == [[True, True]] + [[False, False]] * len(WRONG)

    guests, stay, tips, odds, tree, _ = args["properties"].values()
    assert guests == {"type": "integer", "description": 'Say "2".'}
    assert args["description"] == "`place[0]` (string, required): Its name."
    rule = "Rule: `last >= first` (otherwise: It ends before it starts)."
    assert stay["description"] == f"When they come. Nights in a row. {rule}"
    assert stay["properties"]["first"]["description"] == "The day of arrival."
    assert "At most 5." in tips["items"]["description"]
    assert all(words in str(odds) for words in ("A multiple of 0.01.", "Paid by card.", "http or https", "(?i)^(s|m)$"))
    assert all(words in str([tree, args["$defs"]]) for words in ("Where it ends.", "What grows from it."))
    assert "(?=" not in str(args) and "(?!" not in str(args)
    assert (result["type"], result["description"]) == ("integer", "The room's number.")
    assert unused["properties"] == {"size": {"type": "integer", "minimum": 1}}
    assert "description" not in unused


@pytest.mark.parametrize(("descriptions", "wanted"), [("none", []), ("tools", ["Stay"]), ("all", ["Stay", "Unused"])])
def test_which_schemas_are_described(contract, descriptions, wanted, tmp_path):
    folder, _ = emitted(contract, tmp_path, descriptions=descriptions)
    script = "console.log(JSON.stringify(input.filter((name) => convert(all[`${name}Schema`]).description)));"
    assert run_typescript(folder, CONVERT + script, ["Stay", "Unused"]) == wanted


@pytest.mark.parametrize("version", ["3.22", "4.0", "newest", "mini"])
def test_a_description_keeps_the_limit_on_depth(contract, version, tmp_path):
    def tree(branches):
        return {"tip": {"fork": tree(branches - 1)} if branches > 1 else {}}

    folder, zod = emitted(contract, tmp_path, version)
    shallow, deep = parse(folder, [("Branch", tree(140)), ("Branch", tree(160))], zod)
    assert ("data" in shallow, "Too deeply nested" in str(deep)) == (True, True)
    check_typescript(folder, zod, **STRICTEST)


@pytest.mark.slow
@pytest.mark.parametrize("version", ["newest", "mini"])
@pytest.mark.parametrize("case", sorted(path.stem for path in CASES.glob("case_*.py")))
def test_no_converted_schema_refuses_a_parsed_value(case, version, tmp_path):
    contract = contractc.compile(CASES / f"{case}.py").contract
    folder, zod = emitted(contract, tmp_path, version, descriptions="all")
    # A value that has yet to go through its steps need not be of the declared type.
    plain = (d for d in reversed(contract.definitions) if not ir.has_steps(d.type, contract.by_id))
    names = {(d.source_name, view): d.name for d in plain for view in d.views}
    probes = [probe for probe in probes_of(samples_of(case)) if probe.valid and (probe.model, probe.view) in names]
    script = """
    console.log(JSON.stringify(input.map(([name, view, text]) => {
      const schema = all[`${name}Schema`];
      return [convert(schema, view), schema.parse(JSON.parse(text))];
    })));
    """
    rows = [(names[probe.model, probe.view], probe.view, probe.text) for probe in probes]
    found = zip(rows, run_typescript(folder, CONVERT + script, rows, zod), strict=True)
    assert rows
    assert [row for row, pair in found if not jsonschema_rs.is_valid(*pair, validate_formats=True)] == []
    check_typescript(folder, zod, **STRICTEST)


def test_an_alias_path_may_lead_to_its_own_type():
    notes = ir.Notes("The next one.")
    link = field("next", ir.Ref("Link"), required=False, lookup=(("chain", 0),), notes=notes)
    files = emit([define("Link", shape(link))], descriptions="all").files
    assert '"`chain[0]` (object, optional): The next one."' in files["models.ts"]
