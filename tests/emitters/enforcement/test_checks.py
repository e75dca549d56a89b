"""Which of a type's checks are reported, in the reference interpreter, Node and Python."""

import contractc
from contractc import ir, reference
from tests.support.runtimes import check_typescript, run_python, run_typescript, write_tree

CONTRACT = """
type Range {
  low: int
  high: int
  check low >= 0 else NEGATIVE
  check low <= high else BACKWARDS("too low", at: high)
  check high % 2 == 0 else ODD
}
type Plan {
  range: Range
  name: string
  check range.high < 0 else NESTED
  check len(name) > 1 else SHORT
}
"""
CASES = [
    ("Range", {"low": -1, "high": -3}, ["NEGATIVE", "BACKWARDS", "ODD"]),
    ("Range", {"low": -1, "high": "x"}, ["NEGATIVE"]),
    ("Plan", {"range": {"low": -1, "high": 2}, "name": ""}, ["NEGATIVE", "SHORT"]),
]


def test_every_failed_check_is_reported_once_its_fields_are_valid(project):
    result = contractc.compile(project.write("plan.contract", CONTRACT), emit=["zod", "python"])
    expected = [codes for _, _, codes in CASES]
    ids = {definition.name: definition.id for definition in result.contract.definitions}
    judged = [reference.issues(ir.Ref(ids[name]), value, result.contract.by_id) for name, value, _ in CASES]
    assert [[issue.code for issue in issues if issue.code.isupper()] for issues in judged] == expected

    script = """import * as all from "./index";
    const codes = ([name, value]) =>
      all[name + "Schema"].safeParse(value).error.issues.flatMap((i) => i.params?.code ?? []);
    console.log(JSON.stringify(input.map(codes)));"""
    assert run_typescript(write_tree(project.root / "ts", result.files["zod"]), script, CASES) == expected
    check_typescript(project.root / "ts")

    write_tree(project.root / "checks", result.files["python"])
    script = """import checks
def codes(name, value, _):
    try:
        getattr(checks, "validate_" + name.lower())(value)
    except checks.ValidationError as error:
        return [issue.code for issue in error.issues if issue.code.isupper()]
print(json.dumps([codes(*case) for case in INPUT]))"""
    assert run_python(project.root, script, CASES) == expected
