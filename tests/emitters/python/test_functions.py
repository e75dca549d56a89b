"""Every operation, statement and kind of step, run in a generated package beside the reference interpreter."""

import random
import sys
from contextlib import suppress
from dataclasses import replace

import pytest
from pydantic_core import Url, ValidationError

from contractc import ir, reference
from contractc.rules import const, rebuild
from contractc.rules.operations import CORE, OPERATIONS
from contractc.rules.sorts import ANY, INTEGER, STRING
from contractc_emitters.python import EMITTER
from contractc_emitters.python_printer.helpers.url_parts import url_parts
from tests.emitters.python.packages import build, define, emit, issues_of
from tests.rules import programs as p
from tests.rules.vectors import PROGRAMS, VECTORS, Sample, contract, disagreements, probes
from tests.support.runtimes import check_python, run, run_python, write_tree


def differences(folder, samples):
    build(folder, contract(samples).definitions)
    found = issues_of(folder, probes(samples))
    return disagreements(samples, [[(path, message) for path, _, message in issues] for issues in found])


def test_every_operation_is_listed():
    assert {*CORE, *EMITTER.operations} == OPERATIONS.keys()


@pytest.mark.parametrize("samples", [VECTORS, PROGRAMS], ids=["operations", "programs"])
def test_vectors(tmp_path, samples):
    assert differences(tmp_path, samples) == []
    check_python(tmp_path, "checks")


def test_programs_are_formatted_and_read_well(tmp_path, snapshot):
    files = build(tmp_path, contract(PROGRAMS).definitions)
    run(sys.executable, "-m", "ruff", "format", "--isolated", "--line-length=100", "--diff", tmp_path)
    blocks = files["made.py"].split("\n\n\n")
    assert "\n\n\n".join(b for b in blocks if b.startswith("def _") and not b.startswith("def _is_")) == snapshot


def test_a_refusal_has_its_own_code_or_its_owners(tmp_path):
    build(tmp_path, contract(PROGRAMS).definitions)
    found = issues_of(tmp_path, [("Card", "x"), ("Caught", "x"), ("Fallback", None), ("NoAnswer", 0)])
    assert [code for ((_, code, _),) in found] == ["own", "rule", "step", "step"]


def test_functions_in_typed_surroundings(tmp_path):
    """The operands are parameters and variables here, whose types mypy knows."""

    def wrapped(sample):
        inner, rules = sample.type.inner, sample.type.rules
        reads = list(dict.fromkeys(e for e in ir.subexpressions(rules[0].test) if p.value(p.OBJECT) in ir.operands(e)))
        names = {read: ir.Var(read.key, read.sort) for read in reads}

        def renamed(expr):
            return names.get(expr) or rebuild(expr, renamed)

        left, right = map(renamed, rules[0].test.args)
        result = ir.Var("result", left.sort)
        same = p.function("same", names.values(), p.BOOLEAN, p.let(result, left), p.give(p.op("eq", result, right)))
        return Sample(sample.name, p.ruled(inner, same(*reads)), sample.values[::3])

    assert differences(tmp_path, list(map(wrapped, VECTORS))) == []
    check_python(tmp_path, "checks")


def tangle(dice, depth, labels=(), loops=0):
    """Statements that jump about, and leave a trace of where they went."""
    body = []
    for _ in range(dice.randint(1, 4)):
        roll, mark = dice.random(), dice.randrange(1000)
        test = p.op("eq", p.op("mod", p.op("add", p.TOTAL, mark), dice.randint(2, 3)), 0)
        jumps = [*map(p.leave, labels * 3), *[p.BREAK, p.CONTINUE] * bool(loops), p.give(p.TOTAL)]
        if depth and roll < 0.25:
            label = f"label_{depth}_{mark}_{len(body)}"
            body.append(ir.Block(label, tangle(dice, depth - 1, (*labels, label), loops)))
        elif depth and roll < 0.4:
            item = ir.Var(f"item_{loops}", INTEGER)
            body.append(ir.For(item, const([1, 2]), tangle(dice, depth - 1, labels, loops + 1)))
        elif depth and roll < 0.55:
            body.append(ir.If(test, *(tangle(dice, depth - 1, labels, loops) for _ in range(dice.randint(1, 2)))))
        elif roll < 0.8:
            body.append(p.when(test, *[p.update(p.TOTAL, "add", 1)] * dice.randrange(2), dice.choice(jumps)))
        else:
            body.append(p.let(p.TOTAL, p.op("mod", p.op("add", p.op("mul", p.TOTAL, 31), mark), 9973)))
    return (*body, *[dice.choice(jumps)] * (dice.random() < 0.15))


def test_jumps_go_where_the_reference_does(tmp_path):
    dice, samples = random.Random(1), []
    for number in range(150):
        block = ir.Block("whole", tangle(dice, 4, ("whole",)))
        ending = [p.update(p.TOTAL, "add", 10_000)] * (number % 2)
        result = p.function("tangle", [p.TOTAL], INTEGER, block, *ending, p.give(p.TOTAL))(p.value(INTEGER))
        samples.append(Sample(f"Tangle{number}", p.ruled(ir.Integer(), p.rule(const(False), result)), range(30)))
    assert differences(tmp_path, samples) == []
    check_python(tmp_path, "checks")


def printed(*body):
    made = p.function("made", [p.RAW], ANY, *body, p.give(None))
    return emit([define("Subject", p.stepped(ir.Unknown(), made(p.SENT)))]).files["models.py"]


def test_a_cast_is_checked_only_where_no_test_has_settled_it():
    is_text, use = p.op("is_string", p.RAW), p.give(p.op("strip", p.cast(p.RAW, STRING)))
    other, refusal = p.let(p.RAW, p.op("parse_json", "1")), p.refuse("no")
    settled = [
        [p.when(is_text, use)],
        [p.when(p.op("not", is_text), refusal), use],
        [p.when(p.op("or", p.op("not", is_text), p.op("eq", p.RAW, "")), refusal), use],
        [p.when(p.op("not", is_text), p.let(p.RAW, p.expr("x"))), use],
    ]
    unsettled = [
        [use],
        [p.when(is_text, refusal), use],
        [p.when(is_text, other, use)],
        [p.when(p.op("or", is_text, p.op("is_list", p.RAW)), use)],
        [p.when(is_text, p.loop(p.N, const([1, 2]), p.when(p.op("eq", p.N, 2), use), other))],
    ]
    assert ["rt.expect(" in printed(*body) for body in settled + unsettled] == [False] * 4 + [True] * 5


def test_many_jumps_give_flat_code_of_linear_size():
    def guards(count):
        pairs = [(p.when(p.op("eq", p.RAW, n), p.leave("done")), p.let(p.N, n)) for n in range(count)]
        return printed(ir.Block("done", sum(pairs, ())), p.let(p.N, 0))

    assert len(guards(400)) < 2.1 * len(guards(200))
    assert " " * 16 not in guards(400)


def test_a_function_is_printed_once_in_each_module():
    def stepped(result):
        return p.stepped(ir.Unknown(), p.function("tidy", [p.RAW], ANY, p.give(result))(p.SENT))

    fields = p.record(a=stepped(1), b=stepped(1), c=stepped(2))
    files = emit([define("A", fields), define("B", stepped(1)), define("C", stepped(1), module="other")]).files
    assert (files["models.py"].count("def _tidy"), files["other.py"].count("def _tidy")) == (2, 1)


def test_a_clause_may_call_a_function(tmp_path):
    (card,) = (sample.type.rules[0] for sample in PROGRAMS if sample.name == "Card")
    sent = ir.Get(ir.Var("args", p.OBJECT), "card", STRING)
    clauses = replace(card, test=replace(card.test, args=(sent,))), p.rule(ir.Fits(sent, ir.String(min_length=1)))
    tool = ir.Tool("pay", None, "shop", ir.Ref("Args"), ir.Null(), requires=clauses)
    whole = ir.Contract((define("Args", p.record(card=ir.String()), tool="pay"),), (tool,))
    write_tree(tmp_path / "checks", EMITTER.emit(whole, EMITTER.options()).files)
    calls = [{"card": text} for text in ("0", "1", "x", "")]
    script = "import checks\nprint(json.dumps([checks.TOOLS['pay'].check_requires(args) for args in INPUT]))"

    expected = [[], [["rule", "refused"]], [["own", "not a digit: x"]], [["rule", "refused"]]]
    assert run_python(tmp_path, script, calls) == expected
    assert [[[v.code, v.message] for v in reference.check_requires(whole, tool, args)] for args in calls] == expected
    check_python(tmp_path, "checks")


def test_the_parts_of_a_url_are_pydantics():
    dice, compared = random.Random(1), 0
    pieces = [
        ["http://", "HTTPS://", "ws:", "ftp:/", "file://", "redis://", "x:", "x:/", "http:\\\\"],
        ["", "", "", "u@", "u:p@", "é x:;@@", "u:@"],
        ["A.B.", "bücher.de", "ß.de", "ΑΣ.gr", "0x7f.1", "300", "[1:0:0:2:0:0:0:3]", "[::ffff:1.2.3.4]", "%41.com"],
        ["", "/", ":/", ":0/", ":80?", ":0443/"],
        *[["", "/", "/", "/", "a", "..", ".", "%2e", "\\", " ", "é", "?", "#", "'", "`", "{", '"', "\x7f"]] * 5,
    ]
    for text in ("".join(map(dice.choice, pieces)) for _ in range(3000)):
        with suppress(ValidationError):
            url, parts = Url(text), url_parts(text)
            assert parts == {name: str(url) if name == "href" else getattr(url, name) for name in parts}, text
            compared += 1
    assert compared > 1000
