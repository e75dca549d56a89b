import pytest

import contractc
from contractc import ir, reference
from contractc.ir import Bound, Json
from tests.support.agreement import CASES


def named(result):
    return {definition.name: definition for definition in result.contract.definitions}


def faults(result, name, value):
    found = reference.issues(named(result)[name].type, value, result.contract.by_id)
    return [(issue.path, issue.code) for issue in found]


TYPES = {
    "int(gt: -1, max: 1_000, multiple_of: 5)": ir.Integer(Bound(-1, False), Bound(1000), 5),
    "float(min: 0, lt: 1e3)": ir.Number(Bound(0), Bound(1000.0, False)),
    'decimal(min: 0.10, max: "9.99", decimal_places: 2, max_digits: 3, numbers: false)': ir.Decimal(
        Bound("0.10"), Bound("9.99"), None, 3, 2, False
    ),
    r"string(min_length: 1, pattern: `^\d$`)": ir.String(1, None, (ir.Pattern(r"^\d$"),)),
    'string(format: "ipv4-network")': ir.String(format="ipv4-network"),
    "email(max_length: 99)": ir.String(max_length=99, format="email"),
    'url(schemes: ["HTTPS"], host_required: true)': ir.Url(("https",), host_required=True),
    "bytes(encoding: hex, max_length: 4)": ir.Bytes("hex", max_length=4),
    'date(min: "2020-01-01", when: past)': ir.Temporal("date", min=Bound("2020-01-01"), when="past"),
    "time(zone: forbidden)": ir.Temporal("time", "forbidden"),
    "datetime(zone: required)": ir.Temporal("datetime", "required"),
    "duration(gt: 0s, max: 1.5h)": ir.Temporal("duration", min=Bound("PT0S", False), max=Bound("PT1H30M")),
    "list<set<bool>>(max_length: 2)": ir.Array(ir.Array(ir.Boolean(), is_set=True), max_length=2),
    "map<int, any>": ir.Map(ir.Integer(), ir.Unknown()),
    "tuple<int, null?, ...string>": ir.Tuple((ir.Integer(), ir.Null()), 1, ir.String()),
    "never": ir.Never(),
    '| null | "a" | int | -1 | (true | 1.5) | "a"': ir.Union(
        (ir.Literal(tuple(map(Json.of, ("a", -1, True, 1.5)))), ir.Integer(), ir.Null())
    ),
}


@pytest.mark.parametrize("text", TYPES)
def test_a_type_is_lowered(contract, text):
    assert named(contract(f"type T = {text}"))["T"].type == TYPES[text]


def test_the_first_contract_file():
    result = contractc.compile(CASES / "graph.contract")
    both = {name for name, definition in named(result).items() if definition.views == ("input", "output")}
    assert both == {"TicketKey", "Order", "Span", "Tag", "Filter", "Hit", "LtreePath"}
    assert named(result).keys() - both == {"KgReindexArgs", "KgReindexContext", "KgSearchArgs"}
    assert named(result)["KgReindexContext"].tool == "kg.reindex"
    assert faults(result, "Filter", {"kind": "span", "start": 2, "end": 1}) == [(("end",), "BAD_SPAN")]
    assert faults(result, "Filter", {"kind": "span", "start": 2}) == []
    reindex, search = result.contract.tools
    assert (reindex.is_interrupt, reindex.capabilities) == (True, ("graph.write",))
    assert (search.needs_data_proxy, search.depends) == (True, ("kg.reindex",))
    assert search.limits == ir.Limits(5000, 64 * 2**20)
    assert result.diagnostics == ()


def test_keywords_are_names(contract):
    words = ["type", "from", "check", "in", "else", "not", "and", "if", "tool", "context", "null", "python", "f", "as"]
    fields = "".join(f"{word}: int = 1 check value.{word} > 0\n" for word in words)
    result = contract(f"""
        enum enum {{ {", ".join(words)}, "odd one" }}
        type type {{ {fields} "a-b"?: enum = from check from <= type and check in [1] and value["a-b"] != "odd one" }}
        tool tool(requires: type, limits?: list<int>= []) -> type {{ capabilities context.read, limits.set, }}
    """)
    record = named(result)["type"].type
    assert [field.key for field in record.inner.fields] == [*words, "a-b"]
    assert record.inner.fields[-1].default == Json('"from"')
    assert faults(result, "type", {}) == []
    assert faults(result, "type", {"else": 0}) == [((), "CHECK_FAILED")]
    assert result.contract.tools[0].capabilities == ("context.read", "limits.set")


def test_defaults_are_read_by_their_types(contract):
    result = contract("""
        enum Level { low = 1, high = 2 }
        type Inner { level: Level, price: decimal }
        type T {
          a: decimal = 0.10
          b: duration = 90s
          c: tuple<Level, decimal> = [high, 1]
          d: map<string, list<Inner>> = { "x y": [{ level: low, price: -2.50 }] }
          e: Level | null = null
        }
    """)
    assert [field.default.text for field in named(result)["T"].type.fields] == [
        '"0.10"', '"PT1M30S"', '[2,"1"]', '{"x y":[{"level":1,"price":"-2.50"}]}', "null",
    ]  # fmt: skip


def test_documentation(contract):
    result = contract("""
        //// A ruler.
        /// First.
        ///
        ///     indented
        @deprecated("Old.")
        /// Last.
        type T {
          a: int /// A remark.
          b: int
          // Not this.
          /// About c.
          @deprecated c: int
        }
    """)
    definition = named(result)["T"]
    assert definition.notes == ir.Notes("First.\n\n    indented\nLast.", deprecated="Old.")
    assert [f.notes for f in definition.type.fields] == [ir.NO_NOTES, ir.NO_NOTES, ir.Notes("About c.", deprecated="")]


def test_extends(contract):
    result = contract("""
        @extra(forbid)
        type Base { low: int = 0, high: int = 5 check low <= high else ORDER }
        type Left extends Base { left?: int }
        type Even = Base { check low % 2 == 0 else ODD }
        type Both extends Left, Even { high: int(max: 9) = 1 }
        @extra(string)
        type Open extends Base {}
    """)
    assert [field.name for field in named(result)["Both"].type.inner.fields] == ["low", "high", "left"]
    assert faults(result, "Left", {"low": 3}) == []
    assert faults(result, "Both", {"low": 3, "x": 1}) == [(("x",), "extra"), ((), "ORDER"), ((), "ODD")]
    assert faults(result, "Both", {"low": 1}) == [((), "ODD")]
    assert faults(result, "Open", {"x": "a", "y": 1}) == [(("y",), "type")]


def test_tags_come_from_literals_enums_and_inner_unions(contract):
    result = contract("""
        enum Small { zero = 0, one = 1 }
        type A { n: Small }
        type B { n: 2 | 3 }
        type C { n: 4 = 4 }
        union Inner by n { A, B }
        union Outer by n { Inner, C }
    """)
    tag = named(result)["Outer"].type.tag
    assert [[value.value for value in values] for values in tag.values] == [[0, 1, 2, 3], [4]]


def test_files_may_import_each_other_and_only_what_is_used_is_compiled(project, contract):
    project.write("a/ids.contract", 'from "../main.contract" import T\ntype Id { t?: T }\ntype Unused = int')
    project.write("b/ids.contract", "type Id = int")
    result = contract('from "a/ids.contract" import Id\nfrom "b/ids.contract" import Id as N\ntype T { a: Id, b: N }')
    assert len(named(result)) == 3
    assert faults(result, "T", {"a": {"t": {"a": {}, "b": "x"}}, "b": 1}) == [(("a", "t", "b"), "type")]


def test_one_name_of_a_file(project):
    result = contractc.compile(f"{CASES / 'graph.contract'}:Filter", view="input")
    assert (set(named(result)), result.contract.tools) == ({"Filter", "Span", "Tag"}, ())
    tools = contractc.compile(f"{CASES / 'graph.contract'}:kg.search").contract.tools
    assert [tool.full_name for tool in tools] == ["kg.reindex", "kg.search"]
    with pytest.raises(contractc.CompileError, match="Did you mean `Filter`"):
        contractc.compile(f"{CASES / 'graph.contract'}:Filtre")


def test_a_python_model_with_two_views(project, contract):
    project.write(
        "models.py",
        """
        import os, unicodedata
        from pydantic import BaseModel, Field, field_validator

        class User(BaseModel):
            user_name: str = Field(validation_alias="in", serialization_alias="out")

            @field_validator("user_name", mode="before")
            @classmethod
            def tidy(cls, value):
                return unicodedata.normalize(os.environ["FORM"], value)
        """,
    )
    result = contract(
        """
        from python models import User
        type Team { lead: User check lead.user_name != "root" else ROOT(at: lead.user_name) }
        type Admin extends User { level: int }
        """,
        "models.py",
    )
    assert set(named(result)) == {"User", "UserInput", "Team", "TeamInput", "Admin", "AdminInput"}
    assert faults(result, "TeamInput", {"lead": {"in": "root"}}) == [(("lead", "in"), "ROOT")]
    assert faults(result, "Team", {"lead": {"out": "root"}}) == [(("lead", "out"), "ROOT")]
    assert faults(result, "AdminInput", {"level": 1}) == [(("in",), "missing")]
    assert {loss.subject for loss in result.diagnostics} == {"User.user_name", "Admin.user_name"}
