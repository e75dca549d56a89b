"""What authors are given, used as they would use it."""

from contextlib import contextmanager

import pytest

from contractc.api import formats, ir, patterns, rules, running
from contractc.testing.corpus.operations import vectors
from contractc.testing.corpus.types import entries
from contractc_emitters import python_printer, typescript_printer
from tests.rules import programs as p
from tests.support.runtimes import check_typescript, run_typescript, write_tree
from tests.support.zod import define

ODD = p.function(
    "odd", [p.N], p.BOOLEAN,
    p.when(p.op("lt", p.N, 0), p.refuse(p.N, " is negative", at=("sign",))),
    p.when(ir.Fits(p.N, ir.Integer(ir.Bound(100))), p.give(True)),
    p.give(p.op("eq", p.op("mod", p.op("floordiv", 9, p.N), 2), 1)),
)  # fmt: skip
RULE = p.rule(ODD(p.value(p.INTEGER)), "not ", p.value(p.INTEGER), at=("n",))
ISSUES = {1: None, 100: None, 2: ["not 2", ["n"]], 0: ["not 0", ["n"]], -1: ["-1 is negative", ["n", "sign"]]}


def test_a_formats_pattern_gives_the_corpuss_verdicts():
    tried = set()
    for entry in entries():
        node = entry.type
        limits = (
            getattr(node, name, None) for name in ("min", "max", "when", "max_length", "max_digits", "multiple_of")
        )
        if not any(limits) and (pattern := formats.pattern(node)):
            tried.add(entry.name)
            texts = [value for value in entry.valid + entry.invalid if isinstance(value, str)]
            assert [text for text in texts if patterns.search(pattern, text)] == [t for t in texts if t in entry.valid]
    assert {"Id", "Uuid7", "Ipv4", "Price", "Day", "Clock", "Zoned", "Local", "Digest", "Base64"} <= tried


@contextmanager
def loaded(folder, lines, printer):
    module = "\n\n".join([*printer.declarations(), *lines])
    with running.python_package(
        write_tree(folder, {"__init__.py": module, "runtime.py": printer.runtime()})
    ) as exports:
        yield exports


def test_a_rule_in_python_has_its_words_and_place(tmp_path):
    printer = python_printer.Printer(lambda node: f"(lambda n: n >= {node.min.value})", taken=["RULE"])
    word = rules.matches(p.value(p.STRING), ir.Pattern(r"^\w+$"))
    lines = [f"RULE = {printer.rule(RULE)}", f"IS_WORD = {printer.function(word)}", '__all__ = ["RULE", "IS_WORD"]']
    with loaded(tmp_path, lines, printer) as exports:
        issues = [None if exports["RULE"].holds(n) else exports["RULE"].issue(n) for n in ISSUES]
        assert [issue and [issue.message, list(issue.path)] for issue in issues] == list(ISSUES.values())
        assert list(map(exports["IS_WORD"], ["é1", "a b"])) == [True, False]


@pytest.mark.slow
def test_the_python_printer_alone_gives_every_operations_verdicts(tmp_path):
    printer, made = python_printer.Printer(str), [vector.entry() for vector in vectors()]
    lines = [f"{entry.name} = {printer.rule(entry.type.rules[0])}" for entry in made]
    with loaded(tmp_path, [*lines, f"__all__ = {[entry.name for entry in made]}"], printer) as exports:
        for entry in made:
            assert list(filter(exports[entry.name].holds, entry.valid + entry.invalid)) == entry.valid, entry.name


def test_a_rule_in_typescript_has_its_words_and_place_whatever_types_are_called(tmp_path):
    contract = ir.Contract(tuple(define(name, ir.Null()) for name in ("Data", "Refusal", "Check", "Failure")))
    printer = typescript_printer.Printer(contract, lambda node: f"(n) => Number(n) >= {node.min.value}", taken=["odd"])
    lines = [
        f"export const odd = {printer.rule(RULE)};",
        *(f"export type {d.name} = null;" for d in contract.definitions),
    ]
    write_tree(tmp_path, {"index.ts": "\n".join([*printer.declarations(), *lines]), "runtime.ts": printer.runtime()})
    script = 'import { odd } from "./index"; console.log(JSON.stringify(input.map((n) => odd(n) ?? null)));'
    found = run_typescript(tmp_path, script, list(ISSUES))
    assert [issue and [issue["message"], issue["path"]] for issue in found] == list(ISSUES.values())
    check_typescript(tmp_path)
