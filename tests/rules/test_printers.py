"""Seeded random rules over every operation, run by Node and by Python beside the reference interpreter."""

import random
import typing
from contextlib import suppress
from decimal import Decimal, InvalidOperation

import pytest

from contractc import ir
from contractc.reference import NoAnswer, evaluate, issues
from contractc.rules import SortError, call, const, describe, each, get, item_of, matches, negate, sort_of
from contractc.rules.operations import CORE, OPERATIONS
from contractc_emitters import python, zod
from tests.support.runtimes import check_python, check_typescript, run_python, run_typescript, write_tree

SIGNATURES = {op: row.signature for op, row in OPERATIONS.items() if op in CORE}
SEEDS = (1, 4)
SAMPLES = 30
MOMENTS = ["2024-01-01T00:30+02:00", "2023-12-31T22:30:00Z", "2024-01-01T00:30", "2024-03-01T00:00:00.0000019Z"]
SCALARS = {
    "flag": (ir.Boolean(), [True, False]),
    "count": (ir.Integer(), [-7, -2, -1, 0, 1, 2, 3]),
    "ratio": (ir.Number(), [-2.5, -0.5, 0, 0.1, 0.3, 1, 1.5, 2.5]),
    "price": (ir.Decimal(), ["0", "-1.50", "0.1", 0.2, "0.30000000000000000001", "1e2", 3]),
    "text": (ir.String(), ["", "a", "Ab", " a\x1c", "\x85a\ufeff", "ｚ", "😀", "a😀", "ß", "ΑΣ", "constructor"]),
    "day": (ir.Temporal("date"), ["0099-01-01", "2023-12-31", "2024-02-29", "2024-03-01"]),
    "clock": (ir.Temporal("time"), ["09:00", "09:00:00.000001", "10:00+01:00", "09:00Z", "00:30+02:00"]),
    "moment": (ir.Temporal("datetime"), MOMENTS),
    "span": (ir.Temporal("duration"), ["PT0S", "-PT0.5S", "P1D", "PT24H", "P1Y1W", "-P1DT1S"]),
}
PATTERNS = [ir.Pattern(r"^\w+$"), ir.Pattern("a|b", "python", "i", "start"), ir.Pattern(".", "python", "", "both")]
VALUE = ir.Var("value", ir.Sort("object"))
PART = ir.Object((ir.Field("size", "size", ir.Integer(), False, ir.Json("2")),))


def fields():
    """Each field, with a function that picks its value."""
    for name, (type_, values) in SCALARS.items():

        def one(chance, values=values):
            return chance.choice(values)

        def some(chance, values=values):
            return chance.choices(values, k=chance.randrange(4))

        def keyed(chance, values=values):
            return {key: chance.choice(values) for key in chance.sample(["", "a", "Ab", "😀"], chance.randrange(3))}

        def maybe(chance, values=values):
            return chance.choice([None, *values])

        yield ir.Field(name, name, type_), one
        yield ir.Field(f"{name}s", f"{name}s", ir.Array(type_)), some
        yield ir.Field(f"{name}_map", f"{name}-map", ir.Map(ir.String(), type_)), keyed
        yield ir.Field(f"{name}_or_null", f"{name}_or_null", ir.union(type_, ir.Null()), False), maybe
        yield ir.Field(f"{name}_or_default", f"{name}_or_default", type_, False, ir.Json.of(values[1])), one
    yield ir.Field("parts", "parts", ir.Array(ir.Ref("Part"))), lambda chance: chance.choices([{}, {"size": 0}], k=2)
    yield ir.Field("anything", "anything", ir.Unknown()), lambda chance: chance.choice([None, 1, True, "a", [1], {}])


def named(name, type_):
    return ir.Definition(name, f"made:{name}", name, name, "made", type_, ("input", "output"))


FIELDS = list(fields())
DEFINITIONS = {"Part": named("Part", PART)}


def sample(chance):
    return {field.key: pick(chance) for field, pick in FIELDS if field.required or chance.random() < 0.7}


class Maker:
    """Finds well-typed expressions by offering operands to the typed constructors."""

    def __init__(self, chance):
        self.chance = chance
        reads = [get(VALUE, field, sort_of(field.type, DEFINITIONS)) for field, _ in FIELDS]
        constants = [const(chance.choice(values), sort_of(type_, {})) for type_, values in SCALARS.values()]
        self.pool = [*reads, *constants, const(None), const([1, 2]), const(["a", "Ab"])]
        self.pool += [ir.Has(read) for read in reads if not read.required and read.default is None][:2]

    def operation(self, op, pool, *, holding=None):
        for _ in range(2000):
            args = self.chance.choices(pool, k=SIGNATURES[op].arity or self.chance.randint(2, 3))
            if holding:
                args[self.chance.randrange(len(args))] = holding
            if const(None) in args and any(getattr(arg, "op", "") == "list" for arg in args):
                continue  # tsc refuses `[a, b] === null`, as it can never hold.
            with suppress(SortError):
                if not all(isinstance(arg, ir.Const) for arg in args):
                    return call(op, *args)
        return None

    def loop(self, op, name):
        over = self.chance.choice([expr for expr in self.pool if expr.sort.kind == "list"])
        item = item_of(name, over)
        if item.sort.kind == "object":
            item = get(item, PART.fields[0], ir.Sort("integer"))
        tests = [self.operation(self.chance.choice(["eq", "ne", "lt"]), self.pool, holding=item) for _ in range(2)]
        body = item if op == "map" else tests[0]
        return body and each(op, name, over, body, self.chance.choice([None, tests[1]]))

    def grow(self, name):
        made = [self.operation(op, self.pool) for op in SIGNATURES for _ in range(2)]
        made += [self.loop(op, name) for op in ("all", "any", "map") for _ in range(3)]
        made += [matches(self.chance.choice([e for e in self.pool if e.sort.kind == "string"]), p) for p in PATTERNS]
        self.pool += filter(None, made)
        return list(filter(None, made))

    def tests_of(self, expr, samples):
        """Tests that tell its values apart, and tell false from no answer."""
        test = expr
        if expr.sort.kind != "boolean":
            test = self.operation("eq", self.pool, holding=expr)
            with suppress(NoAnswer, SortError):
                test = call("eq", expr, const(evaluate(expr, {"value": self.chance.choice(samples)}), expr.sort))
        return [test, negate(test)] if test else []


def trial(seed):
    chance = random.Random(seed)
    maker, samples = Maker(chance), [sample(chance) for _ in range(SAMPLES)]
    rules = []
    for expr in [expr for name in ("item", "class") for expr in maker.grow(name)]:
        shown = (expr,) if expr.sort.kind not in ("list", "map", "any") else ()
        for test in maker.tests_of(expr, samples):
            # Each is reported in a place of its own, so that it holds no other back.
            rules.append(ir.Rule(test, f"r{len(rules)}", ("got ", *shown), (f"r{len(rules)}",)))
    type_ = ir.Checked(ir.Object(tuple(field for field, _ in FIELDS)), tuple(rules))
    return ir.Contract((DEFINITIONS["Part"], named("Subject", type_))), samples


@pytest.fixture(scope="module", params=SEEDS)
def made(request):
    return trial(request.param)


def said(rule, messages):
    """How many trailing zeros a decimal shows is left to the target."""
    text = messages.get(rule.code)
    with suppress(InvalidOperation):
        if text and len(rule.message) > 1 and rule.message[1].sort.kind == "decimal":
            return Decimal(text.removeprefix("got "))
    return text


def differences(contract, samples, answers):
    type_ = contract.by_id["Subject"].type
    found = {}
    for value, answer in zip(samples, answers, strict=True):
        expected = {issue.code: issue.message for issue in issues(type_, value, contract.by_id)}
        assert answer.keys() <= {rule.code for rule in type_.rules}
        for rule in (rule for rule in type_.rules if said(rule, expected) != said(rule, answer)):
            read = {key: value.get(key) for key in ir.keys_read(rule.test)}
            found[describe(rule.test)] = f"on {read}: {answer.get(rule.code)!r}, not {expected.get(rule.code)!r}"
    return found


def test_the_rules_use_every_operation_and_both_pass_and_fail(made):
    contract, samples = made
    type_ = contract.by_id["Subject"].type
    used = {
        node.op for rule in type_.rules for node in ir.subexpressions(rule.test) if isinstance(node, ir.Call | ir.Each)
    }
    assert used == {*typing.get_args(ir.Op), "all", "any", "map"}
    failures = sum(len(issues(type_, value, contract.by_id)) for value in samples)
    assert 0.5 <= failures / len(samples) / len(type_.rules) < 0.7


def test_typescript(made, tmp_path):
    contract, samples = made
    output = zod.EMITTER.emit(contract, zod.EMITTER.options())
    script = """
    import { SubjectSchema } from "./index";
    console.log(JSON.stringify(input.map((value) => Object.fromEntries(
      (SubjectSchema.safeParse(value).error?.issues ?? []).map((issue) => [issue.path[0], issue.message]),
    ))));
    """
    assert not output.diagnostics
    assert differences(contract, samples, run_typescript(write_tree(tmp_path, output.files), script, samples)) == {}
    check_typescript(tmp_path, target="es2020")


def test_python(made, tmp_path):
    contract, samples = made
    output = python.EMITTER.emit(contract, python.EMITTER.options())
    script = """
import checks
def found(value):
    try:
        checks.validate_subject(value)
    except checks.ValidationError as error:
        return {issue.code: issue.message for issue in error.issues}
    return {}
print(json.dumps(list(map(found, INPUT))))
"""
    write_tree(tmp_path / "checks", output.files)
    assert not output.diagnostics
    assert differences(contract, samples, run_python(tmp_path, script, samples)) == {}
    check_python(tmp_path, "checks")
