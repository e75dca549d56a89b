import random
import re
from pathlib import Path

import pytest

import contractc
from contractc.language.tokens import build_grammar
from tests.support.agreement import CASES
from tests.support.runtimes import ROOT

pytestmark = pytest.mark.slow

GRAPH = (CASES / "graph.contract").read_text(encoding="utf-8")
MANUAL = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
SAMPLES = re.findall(r"^```(\w+)\n(.*?)^```$", MANUAL, re.M | re.S)
FILES = {found[1]: text for _, text in SAMPLES if (found := re.match(r"(?:#|//) (\S+)\n", text))}
CONTRACTS = [text for kind, text in SAMPLES if kind == "contract" and text not in FILES.values()]


@pytest.fixture
def manual(project):
    for name, text in FILES.items():
        project.write(name, text)


def test_the_grammar_has_no_conflicts():
    assert build_grammar(strict=True).parse("type A {}", start="file").children


@pytest.mark.parametrize("text", CONTRACTS, ids=range(len(CONTRACTS)))
def test_the_manuals_contracts_compile(manual, contract, text):
    result = contract(text, emit=["zod", "python"])
    assert result.contract.definitions
    assert result.diagnostics == ()


def test_the_manuals_config_compiles(manual, project):
    run = project.run("ir")
    assert (run.status, run.stderr) == (0, "")
    assert "LOST_STOCK" in run.stdout
    assert "FORBIDDEN" in run.stdout


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("  ", "\t").encode(),
        lambda text: text.replace(": ", ":\xa0").encode(),
        lambda text: text.replace("\n", " \t\n\n").strip().encode(),
        lambda text: text.replace("{\n", "{ // naïve 注釈 🙂\u2028type\n").encode(),
        lambda text: re.sub(
            r"(oldest|Tag(?= })|100|at: end|MiB|graph\.read|<Hit|: float|TOO_MANY)", r"\1,", text
        ).encode(),
    ],
)
def test_how_a_file_was_saved_changes_nothing(project, contract, saved):
    expected = contract(GRAPH).contract
    Path("main.contract").write_bytes(saved(GRAPH))
    assert contractc.compile("main.contract").contract == expected


def chain(line, count, first):
    return "\n".join([first, *(line.replace("#", str(n)).replace("~", str(n - 1)) for n in range(1, count))])


TOO_MUCH = {
    "size": ("limit/size", "// " + "x" * 2_000_000),
    "types": ("limit/nesting", "type T = " + "list<" * 9999),
    "values": ("limit/nesting", "type T { a: any = " + "[" * 9999),
    "brackets": ("limit/nesting", "type T { check " + "(" * 9999),
    "negations": ("limit/nesting", "type T { check " + "not " * 5000 + "true }"),
    "sums": ("limit/nesting", "type T { check " + "1 + " * 5000 + "1 > 0 }"),
    "digits": ("limit/number", "type T = " + "9" * 9999),
    "exponent": ("limit/number", "type T = decimal(min: 1e-999999999)"),
    "comparisons": ("limit/expansion", "type T { b: bool check " + "b == (" * 40 + "b" + ") == b" * 40 + " }"),
    "doubling": (
        "limit/expansion",
        chain("type A# = tuple<A~, A~>", 60, "type A0 = int type T { a: A59 check a == a }"),
    ),
    "depth": ("limit/nesting", chain("type A# = list<A~>", 900, "type A0 = int type T { a: A899 check a == a }")),
    "inheritance": (
        "limit/expansion",
        chain("type A# extends A0 {}", 501, "type A0 {" + "".join(f" f{n}: int" for n in range(1001)) + "}"),
    ),
    "errors": ("limit/errors", chain("type A# = Missing", 500, "")),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_past_a_limit_there_is_a_refusal(contract, case):
    code, text = TOO_MUCH[case]
    with pytest.raises(contractc.CompileError) as caught:
        contract(text)
    assert caught.value.diagnostics[-1].code == code


LARGE = {
    "aliases": chain("type A# = A~", 1500, "type A0 = int type T { a: A1499 = 1 check a > 0 }"),
    "records": chain("type A# { next?: A~ }", 1500, "type A0 { last?: A1499 }"),
    "bases": chain("type A# extends A~ {}", 1500, "type A0 { a: int }"),
    "members": chain(
        "type A# { kind: #, n: int }",
        1500,
        f"union U by kind {{ {', '.join(f'A{n}' for n in range(1, 1500))} }} type T {{ u: U check u.n > 0 }}",
    ),
}


@pytest.mark.parametrize("case", LARGE)
def test_long_chains_and_wide_unions_compile(contract, case):
    assert len(contract(LARGE[case], view="input").contract.definitions) >= 1500


def mutated(text, words, chance):
    tokens = re.findall(r'\w+|"[^"\n]*"|\s+|.', re.sub(r"//.*", "", text))
    for _ in range(chance.choice((1, 1, 2, 3))):
        at = chance.choice([n for n, token in enumerate(tokens) if token.strip()])
        # A token of the same kind mostly gets past the parser, and on to the checker.
        alike = [
            word
            for word in words
            if (word[0].isalpha(), word[0] == '"') == (tokens[at][0].isalpha(), tokens[at][0] == '"')
        ]
        tokens[at : at + 1] = chance.choice(
            [[], [tokens[at]] * 2, [chance.choice(words), " ", tokens[at]], [chr(chance.randrange(1, 0x2100))]]
            + [[chance.choice(alike)]] * 8
        )
    return "".join(tokens)


def test_a_mutated_file_compiles_or_is_refused_with_a_place(manual, contract):
    chance = random.Random(5)
    compiled = 0
    for text in [GRAPH, *CONTRACTS] * 75:
        words = re.findall(r'\w+|"[^"\n]*"|\S', re.sub(r"//.*", "", text))
        try:
            compiled += contract(mutated(text, words, chance)).ok
        except contractc.CompileError as cause:
            assert all(diagnostic.span for diagnostic in cause.diagnostics)
    assert 5 < compiled < 250
