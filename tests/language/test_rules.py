from typing import get_args

import pytest

import contractc
from contractc import ir, reference, rules
from tests.support.runtimes import check_typescript, run_python, run_typescript, write_tree

RECORD = """
enum Order { newest, oldest = "old" }
type Span { kind: "span", size: int, end?: int }
type Tag { kind: "tag" | "label", size: int = 7, names: list<string> }
union Filter by kind { Span, Tag }
type T {
  n: int, x: float, s: string, price: decimal, xs: list<int>, m: map<string, int>, order: Order
  day: date, at: datetime, wait: duration, filters: list<Filter>, "odd-key": int, gone?: int, usual: int = 4
  spare?: int
  CHECKS
}
"""
VALUE = {
    "n": 7, "x": 2.5, "s": " Ab ", "price": "0.30", "xs": [3, 1, 3], "m": {"a": 1}, "order": "old",
    "day": "2030-01-31", "at": "2030-01-31T00:00:00Z", "wait": "PT36H", "odd-key": 1,
    "filters": [{"kind": "span", "size": 1, "end": 2}, {"kind": "label", "names": ["a"], "end": 9}],
}  # fmt: skip
TRUE = [
    "1 + 2 * 3 == n and (1 + 2) * 3 != n and n - 3 - 2 == 2",
    "floordiv(-n, 2) == -4 and n % 4 == 3 and n / 2 == 3.5 and round(x) == 2 and abs(-x) >= x",
    "0 < n <= 7 < 8",
    "not n > 7 or n > 99",
    "(n if n > 9 else 1 if n > 8 else 2) == 2",
    "n > 9 implies n > 10 implies n > 11",
    "n in [7, 8] and n not in xs and [n, 1][0] == n",
    '"A" in s and "a" in m and m["a"] == 1 and xs[-1] == 3 and keys(m) == ["a"] and values(m) == [1]',
    "sorted(distinct(xs)) == [1, 3] and sum(xs) == n and min(xs) == 1 and max(n, 9) == 9 and len(xs) == 3",
    "all(v > 1 for v in xs if v != 1) and any([v == 1 for v in xs]) and sum(v * 2 for v in xs) == 14",
    "all(any(value == n for n in xs) for value in xs) and all(all(v > 0 for v in [v]) for v in xs)",
    'starts_with(strip(s), "A") and ends_with(trim(s), "b") and lower(s) + upper(s) == " ab  AB "',
    r"matches(s, `b`) and not matches_start(s, `A`) and matches_whole(s, `\s.*`)",
    'price == 0.3 and 0.1 + price == decimal("0.4") and price in [0.3, 5] and (price if n > 9 else 0) == 0',
    'day > "2030-01-30" and day - date("2030-01-30") == 1d and wait > 90m and days(wait) == 1 and seconds(wait) > 0',
    "year(day) == 2030 and month(at) == 1 and day(day) == 31 and weekday(day) == 3 and has_zone(at)",
    'slice(xs, -2, 9) == [1, 3] and slice(s, 1, -1) == "Ab" and indices(xs) == [0, 1, 2] and split(s, "A")[1] == "b "',
    "hour(at) == 0 and minute(at) == 0 and [f.size for f in slice(filters, 1, 2)] == [7]",
    'order == oldest and newest != order and order in [oldest] and order == "old"',
    'gone == null and not has(gone) and usual == 4 and value["odd-key"] == 1',
    "[f.size for f in filters] == [1, 7] and [f.end for f in filters] == [2, null]",
    'all(f.kind != "span" implies len(f.names) == 1 for f in filters)',
]
FALSE = ["n == 8", "1 < n < 3", "n > 1 implies n > 9", "gone > 0", "not gone > 0", "xs[3] == 0", "order == newest"]


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    def compile_(tests, **settings):
        file = tmp_path_factory.mktemp("rules") / "main.contract"
        checks = "\n".join(f"check {test} else RULE_{number}(at: spare)" for number, test in enumerate(tests))
        file.write_text(RECORD.replace("CHECKS", checks), encoding="utf-8")
        result = contractc.compile(file, **settings)
        return result, result.contract.definitions[-1].type

    return compile_


def test_rules_mean_what_they_look_like_in_every_runtime(compiled, tmp_path):
    result, type_ = compiled(TRUE + FALSE, emit=["zod", "python"])
    failing = [f"RULE_{len(TRUE) + number}" for number in range(len(FALSE))]
    assert [issue.code for issue in reference.issues(type_, VALUE, result.contract.by_id)] == failing
    write_tree(tmp_path / "checks", result.files["python"])
    script = "import checks\ntry: checks.validate_t(INPUT)\n"
    script += "except checks.ValidationError as e: print(json.dumps([issue.code for issue in e.issues]))"
    assert run_python(tmp_path, script, VALUE) == failing
    folder = write_tree(tmp_path / "zod", result.files["zod"])
    script = 'import { TSchema } from "./index";\n'
    script += "console.log(JSON.stringify(TSchema.safeParse(input).error.issues.map((issue) => issue.params?.code)));"
    assert run_typescript(folder, script, VALUE) == failing
    check_typescript(folder)


def test_every_operation_can_be_written(compiled):
    nodes = [node for rule in compiled(TRUE)[1].rules for node in ir.subexpressions(rule.test)]
    assert {node.op for node in nodes if isinstance(node, ir.Call)} == set(get_args(ir.Op))


def test_a_description_can_be_pasted_back(compiled):
    described = [rules.describe(rule.test) for rule in compiled([t for t in TRUE if "filters" not in t])[1].rules]
    assert [rules.describe(rule.test) for rule in compiled(described)[1].rules] == described


def test_messages_and_places(contract):
    result = contract(r"""
        type T {
          value: int
          xs: list<int>
          ys: list<int> = []
          check xs[0] > 0 else FIRST(f"{xs[0] + 1} is not {{ok}}\n", at: xs[0])
          check len(ys) > 1 else SHORT("{xs} \"stays\" ${text}", at: ys)
          check value > 0
        }
    """)
    assert reference.issues(result.contract.definitions[0].type, {"value": 0, "xs": [-3]}, {}) == [
        reference.Issue(("xs", 0), "FIRST", "-2 is not {ok}\n"),
        reference.Issue(("ys",), "SHORT", '{xs} "stays" ${text}'),
        reference.Issue((), "CHECK_FAILED", "expected value.value > 0"),
    ]


def test_a_comment_may_follow_a_rule(contract):
    result = contract("type T {\n n: int = 1 // 2\n check n > 0 // positive\n check n < 9 else BIG // 9 is enough\n}")
    assert len(result.contract.definitions[0].type.rules) == 2
