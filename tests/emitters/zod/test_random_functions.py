"""Seeded random functions and one-line rules over values of several kinds. They mostly try TypeScript's narrowing."""

import os
import random
from dataclasses import replace

import pytest

from contractc import ir, reference
from contractc.rules import SortError, call, cast, const, each
from contractc.rules.sorts import ANY, BOOLEAN, INTEGER, STRING
from tests.emitters.zod.test_programs import disagreements
from tests.rules.programs import ENTRIES, INTEGERS, STRINGS, Sample, function, op, record, rule, value
from tests.support.runtimes import check_typescript
from tests.support.zod import STRICTEST

pytestmark = pytest.mark.slow

SEEDS = [int(seed) for seed in os.environ.get("FUNCTION_SEEDS", "1").split()]
ITEMS = ir.Sort("list", ANY)
CONSTANTS = {
    BOOLEAN: [True, False],
    INTEGER: [0, 1, -2, 97],
    STRING: ["", "a", "1", "k"],
    replace(STRING, nullable=True): [None, "a"],
    replace(INTEGER, nullable=True): [None, 1],
    STRINGS: [[], ["a", "k"]],
    INTEGERS: [[], [1, 2]],
    ITEMS: [[]],
    ENTRIES: [{}],
    ANY: [None, "a", 1],
}
KINDS = {"is_string": STRING, "is_integer": INTEGER, "is_list": ITEMS, "is_map": ENTRIES, "is_boolean": BOOLEAN}
OPERATIONS = """not and or if eq eq ne lt add sub mod len index contains truthy lower strip split join append concat
get put remove merge record keys values list reverse characters parse_integer text sum position"""
DATA = [None, True, 0, 7, "", "a", " 1,k", [], [1, 2], ["a", None], {}, {"k": "a", "a": [1]}, {"k": 1, "1": None}]
TYPES = [
    ir.Unknown(),
    ir.union(ir.Integer(), ir.String(), ir.Array(ir.Integer())),
    ir.union(ir.Literal((ir.Json('"a"'), ir.Json("7"))), ir.Boolean(), ir.Null()),
    ir.union(ir.String(), ir.Map(ir.String(), ir.Unknown()), ir.Array(ir.Unknown()), ir.Array(ir.Integer())),
]


class Maker:
    def __init__(self, chance):
        self.chance, self.count = chance, 0

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def leaf(self, pool):
        sort = self.chance.choice(list(CONSTANTS))
        one = self.chance.choice(pool)
        if one.sort == ANY and self.chance.random() < 0.2:
            return cast(one, self.chance.choice(list(KINDS.values())))
        return one if self.chance.random() < 0.7 else const(self.chance.choice(CONSTANTS[sort]), sort)

    def expr(self, pool, depth, sort=None):
        for _ in range(300):
            made = self.attempt(pool, depth)
            if made and (made.sort == sort or (sort in (None, ANY) and made.sort in CONSTANTS)):
                return made
        return const(self.chance.choice(CONSTANTS[sort or ANY]), sort or ANY)

    def attempt(self, pool, depth):
        roll = self.chance.random()
        if not depth or roll < 0.1:
            return self.leaf(pool)
        if roll < 0.13:
            test, narrowed = self.guard(pool)
            return op("and", test, self.expr(narrowed, depth - 1, BOOLEAN))
        if roll < 0.2 and (over := self.leaf(pool)).sort.kind == "list":
            item = ir.Var(self.name(), over.sort.item)
            return each("any", item.name, over, self.expr([*pool, item, item], depth - 1, BOOLEAN))
        count = self.chance.choice([1, 2, 2, 3])
        args = [self.chance.choice([self.leaf(pool), self.attempt(pool, depth - 1)]) for _ in range(count)]
        try:
            is_open = None not in args and not all(isinstance(arg, ir.Const) for arg in args)
            return call(self.chance.choice(OPERATIONS.split()), *args) if is_open else None
        except SortError:
            return None

    def guard(self, pool):
        """A test, and what may be read where it holds."""
        one = self.chance.choice(pool)
        if one.sort == ENTRIES:
            return op("contains", one, "k"), [*pool, *[op("index", one, "k")] * 3]
        if one.sort == ANY:
            name = self.chance.choice(list(KINDS))
            return op(name, one), [*pool, *[cast(one, KINDS[name])] * 3]
        return op("ne", one, None) if one.sort.nullable else self.expr(pool, 1, BOOLEAN), [*pool, one]

    def body(self, pool, depth, jumps):
        made, pool = [], list(pool)
        for _ in range(self.chance.randint(1, 4)):
            roll = self.chance.random()
            own = [one for one in pool if isinstance(one, ir.Var) and not one.name.startswith("item")]
            if roll < 0.25:
                given = self.expr(pool, 2)
                pool.append(ir.Var(self.name(), given.sort))
                made.append(ir.Assign(pool[-1], given))
            elif roll < 0.45 or not depth:
                target = self.chance.choice(own)
                made.append(ir.Assign(target, self.expr([*pool, target, target], 1, target.sort)))
            elif roll < 0.6:
                test, narrowed = self.guard(pool)
                ends = [*jumps, ir.Return(self.expr(pool, 1)), ir.Refuse(("no ", self.expr(pool, 1, STRING)))]
                made.append(ir.If(op("not", test), (self.chance.choice(ends),)))
                pool = narrowed
            elif roll < 0.8:
                test, narrowed = self.guard(pool)
                otherwise = self.body(pool, depth - 1, jumps) if self.chance.random() < 0.5 else ()
                made.append(ir.If(test, self.body(narrowed, depth - 1, jumps), otherwise))
            elif roll < 0.93:
                over = self.expr(pool, 1, self.chance.choice([STRINGS, INTEGERS, ITEMS]))
                item = ir.Var(f"item_{self.name()}", over.sort.item)
                inner = [*jumps, ir.Jump("break"), ir.Jump("continue")]
                made.append(ir.For(item, over, self.body([*pool, item, item], depth - 1, inner)))
            else:
                label = self.name()
                made.append(ir.Block(label, self.body(pool, depth - 1, [*jumps, ir.Jump("leave", label)])))
        return tuple(made)

    def function(self):
        data = ir.Var("data", ANY)
        own = [ir.Var(self.name(), sort) for sort in self.chance.sample(list(CONSTANTS), 3)]
        start = [ir.Assign(one, const(self.chance.choice(CONSTANTS[one.sort]), one.sort)) for one in own]
        body = self.body([data, data, *own], 3, [])
        return function("made", [data], ANY, *start, *body, ir.Return(op("list", data, *own)))


def samples(chance):
    maker = Maker(chance)
    sent, expected = (ir.Get(value(ir.Sort("object")), key, ANY) for key in ("sent", "expected"))
    for number in range(80):
        result = maker.function()(sent)
        values = [{"sent": one, "expected": answer(result, one)} for one in DATA]
        type_ = ir.Checked(record(sent=ir.Unknown(), expected=ir.Unknown()), (rule(op("eq", result, expected)),))
        yield Sample(f"Function{number}", type_, values)
    for number in range(80):
        type_ = chance.choice(TYPES)
        test, narrowed = maker.guard([value(ANY)])
        test = op("if", test, maker.expr(narrowed, 2, BOOLEAN), maker.expr([value(ANY)], 2, BOOLEAN))
        fitting = [one for one in DATA if reference.accepts(type_, one, {})]
        yield Sample(f"Line{number}", ir.Checked(type_, (rule(test),)), fitting)


def answer(result, sent):
    try:
        return reference.evaluate(result, {"value": {"sent": sent}})
    except reference.NoAnswer:
        return None


@pytest.mark.parametrize("seed", SEEDS)
def test_they_agree_with_the_reference_and_pass_tsc(tmp_path, seed):
    assert disagreements(tmp_path, list(samples(random.Random(seed)))) == []
    check_typescript(tmp_path, **STRICTEST)
