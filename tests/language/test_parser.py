import random
from dataclasses import astuple

import pytest

import contractc
from contractc.language.formatter import formatted
from contractc.language.parser import parse_file
from tests.language.generating import TOKEN, Writer
from tests.support.agreement import CASES

GRAPH = (CASES / "graph.contract").read_text(encoding="utf-8")


def test_spans_have_ends_which_a_saved_ir_leaves_out(project):
    text = "type Hit {\n  score: float\n  check score > 0\n    else LOW\n}\n"
    (record,) = parse_file(text, "a").items
    assert astuple(record.fields[0].type.span) == ("a", 2, 10, (2, 15))
    assert astuple(record.checks[0].span) == ("a", 3, 9, (4, 13))
    printed = project.run("ir", project.write("a.contract", text)).stdout
    assert '"line": 2' in printed and '"end"' not in printed


def test_what_stands_around_a_mistake_is_still_read():
    file = parse_file("type A {\n  a: int\n  b int\n  c: int\n\ntype B = int\nenum C { x }\n", "a")
    assert [each.span.line for each in file.errors] == [3, 6]
    assert [item.head.name for item in file.items] == ["A", "B", "C"]
    assert [field.head.name for field in file.items[0].fields] == ["a", "c"]


def slipped(text, token, chance):
    word = chance.choice([chance.choice(TOKEN.findall(text)), *"(){}[]<>;#\"',:=@&"])
    word = "x" if word.startswith("//") else word
    return text[: token.start()] + chance.choice(["", word, f"{word} {token[0]}"]) + text[token.end() :]


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.slow)], ids=str)
def test_one_slip_is_one_error(seeds):
    counts = []
    for chance in map(random.Random, seeds):
        for text in (GRAPH, formatted(Writer(chance).file(), "a")):
            tokens = [token for token in TOKEN.finditer(text) if not token[0].startswith("//")]
            counts += (len(parse_file(slipped(text, each, chance), "a").errors) for each in chance.sample(tokens, 2))
    assert max(counts) == 1
    assert sum(counts) > 0.7 * len(counts)


def test_a_slip_on_every_line_of_a_body_is_found():
    lines = GRAPH.split("\n")
    members = [n for n, line in enumerate(lines, start=1) if line.startswith("  ") and "///" not in line]
    text = "\n".join(line + " $" * (n in members) for n, line in enumerate(lines, start=1))
    assert [each.span.line for each in parse_file(text, "a").errors] == members


def test_errors_stop_at_the_limit():
    errors = parse_file("type A = ?\n" * 500, "a").errors
    assert [each.code for each in errors] == ["contract/syntax"] * 50 + ["limit/errors"]


@pytest.mark.parametrize(
    ("opening", "description"),
    [
        ("/// The file.\n\n", ""),
        ("/// The file.\n\n/// The type.\n", "The type."),
        ("// A licence.\n/// The type.\n// A remark.\n", "The type."),
        ("type First {}\n/// The type.\n\n", "The type."),
    ],
)
def test_what_opens_a_file_is_about_the_file(contract, opening, description):
    found = {each.name: each for each in contract(opening + "type Hit {}").contract.definitions}
    assert found["Hit"].notes.description == description


def test_an_enums_members_are_described_by_the_values_that_are_sent(contract):
    text = (
        '/// How to sort.\nenum Order {\n/// Latest first,\n/// by date.\nnewest, plain,\n/// By rank.\nbest = "top" }'
    )
    result = contract(text, emit="zod")
    (order,) = result.contract.definitions
    assert order.notes.description == "How to sort.\n\n- `newest`: Latest first,\n  by date.\n- `top`: By rank."
    assert "By rank." in "".join(result.files["zod"].values())


@pytest.mark.parametrize("source", ["api/MAIN.CONTRACT", "api", "api/MAIN.CONTRACT:Hit"])
def test_the_extension_may_be_in_any_letter_case(project, source):
    project.write("api/MAIN.CONTRACT", 'from "../ids.Contract" import Id\ntype Hit { id: Id }')
    project.write("ids.Contract", "type Id = int")
    assert {each.name for each in contractc.compile(source).contract.definitions} == {"Hit", "Id"}


def test_lint_asks_for_the_kind_of_comment_that_the_file_has(project):
    project.write("a.contract", "from python b import pong\ntool ping(host: string) -> bool\ntool pong = pong")
    project.write("b.py", "def pong() -> bool: ...")
    printed = project.run("lint", "a.contract").stdout
    assert (printed.count("Write a `///` comment above it."), printed.count("docstring")) == (2, 1)
