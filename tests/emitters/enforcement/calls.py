"""Check calls with the reference interpreter, Node and generated Python. A call with a result checks `ensures`."""

from contractc import reference
from tests.emitters.enforcement import hosts
from tests.support.runtimes import run_python, run_typescript

_TYPESCRIPT = """
import { tools } from "./generated";
console.log(JSON.stringify(input.map(([name, context, args, ...result]) => {
  const tool = tools[name];
  const found = result.length
    ? tool.checkEnsures(tool.args.parse(args), tool.result.parse(result[0]), hosted(context))
    : tool.checkRequires(tool.args.parse(args), hosted(context));
  return found.map(({ code, message }) => [code, message]);
})));
"""

_PYTHON = """
import copy, warnings
from checks import TOOLS, Violation

def check(name, context, args, *result):
    tool = TOOLS[name]
    assert tool.args.is_valid(args) and all(map(tool.result.is_valid, result))
    found = (tool.check_ensures if result else tool.check_requires)(args, *result, hosted(context))
    assert all(type(violation) is Violation for violation in found)
    return [(violation.code, violation.message) for violation in found]

before = copy.deepcopy(INPUT)
with warnings.catch_warnings(record=True) as caught:
    print(json.dumps([check(*call) for call in INPUT]))
assert INPUT == before and not caught
"""


def agreed_violations(contract, folder, calls):
    """The codes and messages for each call, which all three must give."""
    tools = {tool.full_name: tool for tool in contract.tools}
    expected = []
    for name, context, *values in calls:
        check = reference.check_ensures if values[1:] else reference.check_requires
        expected.append([[v.code, v.message] for v in check(contract, tools[name], *values, hosts.hosted(context))])
    assert run_typescript(folder, hosts.TYPESCRIPT + _TYPESCRIPT, calls) == expected
    assert run_python(folder, hosts.PYTHON + _PYTHON, calls) == expected
    return expected
