"""Each call is made in both languages, through every kind of handler."""

import pytest

from tests.emitters.enforcement import hosts
from tests.support.runtimes import run_python, run_typescript

TYPESCRIPT = """
import { ContractError, tools } from "./generated";
async function outcome(kind, { tool, args, result, context, capabilities, does }) {
  let calls = 0, returned = false, ending;
  const work = (given) => {
    calls += 1;
    if (does === "raise") throw new RangeError("own");
    if (does === "tamper") given.limit = 100;
    return result;
  };
  const slow = async (given) => {
    if (does === "hang") await new Promise(() => {});
    return work(given);
  };
  const guarded = tools[tool].guard({ sync: work, async: slow, deferred: (given) => slow(given) }[kind]);
  try {
    const output = guarded(args, { context: hosted(context), capabilities });
    returned = true;
    if (output instanceof Promise !== (kind !== "sync")) throw new Error("the wrong kind of result");
    ending = ["ok", await output];
  } catch (error) {
    const listed = error.violations?.map(({ code, message }) => [code, message]);
    ending = error instanceof ContractError ? [error.stage, listed, error.tool, error.message] : [error.message];
  }
  return { ending, calls, returned };
}
Promise.all(input.map((call) => outcome(...call))).then((all) => console.log(JSON.stringify(all)));
"""

PYTHON = """
import asyncio, inspect, pickle
from checks import TOOLS, ContractError

async def outcome(kind, call):
    calls, returned, does = [], False, call.get("does")
    def work(given):
        calls.append(given)
        if does == "raise":
            raise TimeoutError("own")
        if does == "tamper":
            given["limit"] = 100
        return call["result"]
    async def slow(given):
        if does == "hang":
            await asyncio.Event().wait()
        return work(given)
    guarded = TOOLS[call["tool"]].guard({"sync": work, "async": slow, "deferred": lambda given: slow(given)}[kind])
    assert inspect.iscoroutinefunction(guarded) is (kind == "async")
    try:
        output = guarded(call["args"], context=hosted(call["context"]), capabilities=call["capabilities"])
        returned = True
        ending = ["ok", output if kind == "sync" else await output]
    except ContractError as raised:
        error = pickle.loads(pickle.dumps(raised))
        ending = [error.stage, error.violations, error.tool, str(error)]
    except TimeoutError as error:
        ending = [str(error)]
    return {"ending": ending, "calls": len(calls), "returned": returned}

print(json.dumps([asyncio.run(outcome(*call)) for call in INPUT]))
"""


def file(path):
    return [{"path": path, "size": 1}]


GOOD = {
    "tool": "files.copy",
    "args": {"source": {"path": "old"}, "target": "new"},
    "result": file("old"),
    "context": {"user": "ann", "exists": "@old"},
    "capabilities": ["files.write", "files.read", "more"],
}
SEARCH = {"tool": "kg.search", "args": {"root": "a", "limit": 1}, "capabilities": ["graph.read"]}
LARGEST = "old" + "é" * 17 + "x"  # With its wrapping, 60 bytes.
CASES = {
    "good": ({}, "ok", None),
    "largest": ({"result": file(LARGEST)}, "ok", None),
    "no capabilities": ({"capabilities": [], "args": None}, "capabilities", ["MISSING_CAPABILITY"] * 2),
    "one capability": ({"capabilities": ["files.read"]}, "capabilities", ["MISSING_CAPABILITY"]),
    "bad arguments": ({"args": {"source": 1}, "context": None}, "args", ["INVALID_ARGS"] * 2),
    "no context": ({"context": None}, "requires", ["NOT_FOUND", "TAKEN"]),
    "own error": ({"does": "raise"}, "own", None),
    "timeout": ({"does": "hang"}, "call", ["TIMEOUT"]),
    "bad result": ({"result": [{}]}, "result", ["INVALID_RESULT"]),
    "too large": ({"result": file(LARGEST + "x")}, "result", ["RESULT_TOO_LARGE"]),
    "broken promise": ({"result": file("new")}, "ensures", ["LOST"]),
    "tampering": (SEARCH | {"result": [{"path": "a", "score": 1}] * 2, "does": "tamper"}, "ensures", ["TOO_MANY"]),
}
RUNS = [(kind, case) for kind in ("sync", "async", "deferred") for case in CASES if (kind, case) != ("sync", "timeout")]


@pytest.fixture(scope="module")
def outcomes(enforced):
    calls = [(kind, GOOD | CASES[case][0]) for kind, case in RUNS]
    typescript = run_typescript(enforced[1], hosts.TYPESCRIPT + TYPESCRIPT, calls)
    python = run_python(enforced[1], hosts.PYTHON + PYTHON, calls)
    return dict(zip(RUNS, zip(typescript, python, strict=True), strict=True))


@pytest.mark.parametrize(("kind", "case"), RUNS)
def test_a_call_stops_at_the_first_stage_that_fails(outcomes, kind, case):
    change, stage, codes = CASES[case]
    is_early = stage in ("capabilities", "args", "requires")
    for outcome in outcomes[kind, case]:
        assert outcome["ending"][0] == stage
        assert outcome["calls"] == (not is_early and stage != "call")
        assert outcome["returned"] == {"sync": stage == "ok", "async": True, "deferred": not is_early}[kind]
        if stage == "ok":
            assert outcome["ending"][1] == (GOOD | change)["result"]
        if codes:
            assert [code for code, _ in outcome["ending"][1]] == codes
    if not (codes and codes[0].startswith("INVALID")):
        assert outcomes[kind, case][0] == outcomes[kind, case][1]


def test_an_error_says_what_went_wrong(outcomes):
    typescript, python = outcomes["async", "timeout"]
    assert python["ending"][2:] == ["files.copy", "files.copy failed at call: TIMEOUT: no result within 50 ms"]
    typescript, python = outcomes["sync", "bad result"]
    assert typescript["ending"][1][0][1].startswith("[0].path: ")
    assert python["ending"][1][0][1].startswith("[0].path: ")


def test_a_handler_that_outlasts_its_cancellation_still_times_out(enforced):
    script = """
import asyncio
from checks import TOOLS, ContractError

class Stubborn:
    async def __call__(self, args):
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            return []

guarded = TOOLS["files.copy"].guard(Stubborn())
try:
    asyncio.run(guarded(INPUT["args"], context=hosted(INPUT["context"]), capabilities=INPUT["capabilities"]))
except ContractError as error:
    print(json.dumps(error.stage))
"""
    assert run_python(enforced[1], hosts.PYTHON + script, GOOD) == "call"
