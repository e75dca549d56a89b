"""The registries as their users see them: members, static types, parsing for a UI, and the manual's samples."""

import re
import sys

import contractc
from tests.support.runtimes import (
    NODE_MODULES,
    ROOT,
    check_python,
    check_typescript,
    run,
    run_python,
    run_typescript,
    write_tree,
)
from tests.support.zod import STRICTEST

TYPED_TYPESCRIPT = """
import { type File, type Hit, isInterruptName, parseToolInterrupt, parseToolResult, tools } from "./generated";

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
const same = <A, B>(verdict: Same<A, B>) => verdict;
same<tools.Result<"kg.search">, Hit[]>(true);
same<tools.InterruptName, "confirm" | "kg.reindex">(true);
same<tools.Interrupt<"confirm">, { text: string }>(true);
same<tools.Interrupt<"kg.reindex">, { root: string }>(true);
same<tools.Resume<"confirm">, "yes" | "no">(true);
same<Parameters<tools.Context<"shelve">["fits"]>, [File[], "yes" | "no", string, number | null]>(true);
same<tools.Args<string>, unknown>(true);

const parsed = parseToolResult("kg.search", []);
if (parsed.success) same<typeof parsed.data, Hit[]>(true);

const others = { buy: null, confirm: null, "files.copy": null, "kg.reindex": null, shelve: null };
export const whole: tools.Renderers<number> = { ...others, "kg.search": (p) => p.args.limit - p.result.length };
// @ts-expect-error A visible tool has no component.
export const partial: tools.Renderers<number> = others;
// @ts-expect-error Undefined does not hide a tool.
export const unset: tools.Renderers<number> = { ...others, "kg.search": undefined };
// @ts-expect-error The component is for another result.
export const mixed: tools.Renderers<number> = { ...others, "kg.search": (p: { result: boolean }) => +p.result };
// @ts-expect-error There is no such tool.
export const stale: tools.Renderers<number> = { ...whole, gone: null };

const forms: tools.InterruptRenderers<void> = {
  confirm: ({ payload, resume }) => resume(payload.text ? "yes" : "no"),
  "kg.reindex": null,
};
// @ts-expect-error That is no answer.
forms.confirm = ({ resume }) => resume("maybe");
// @ts-expect-error A tool that waits has no component.
export const formless: tools.InterruptRenderers<void> = { confirm: null };

function form<N extends tools.InterruptName>(name: N, value: unknown) {
  const payload = parseToolInterrupt(name, value);
  if (payload.success) forms[name]?.({ payload: payload.data, resume: () => {} });
}
export const show = (name: string) => isInterruptName(name) && form(name, {});

const copy = tools["files.copy"];
const args = copy.args.parse({});
copy.checkRequires(args, { user: "", exists: (path) => path.length > 0, owns: (_, file) => file.size > 0 });
// @ts-expect-error A predicate is missing.
copy.checkRequires(args, { user: "", exists: () => true });
// @ts-expect-error A predicate cannot be async.
copy.checkRequires(args, { user: "", exists: async () => true, owns: () => true });
export const now: { size: number }[] = copy.guard(({ target }) => [{ path: target }])({});
export const later: Promise<{ size: number }[]> = copy.guard(async ({ source }) => [source])({});
// @ts-expect-error The handler returns something else.
copy.guard(() => 1);
"""

TYPED_PYTHON = """
from collections.abc import Callable
from typing import assert_type

from checks import TOOLS, Answer, File, FilesCopyArgs, Hit, KgSearchArgs, Violation
from checks.tools.shelve import Context

copy = TOOLS["files.copy"]
args = assert_type(copy.args.validate({}), FilesCopyArgs)
assert_type(TOOLS["confirm"].resume.validate(""), Answer)
assert_type(copy.resume, None)
assert_type(copy.check_requires(args), list[Violation])
assert_type([TOOLS[name].description for name in TOOLS], list[str])
copy.check_requires(args, {"user": "", "exists": lambda path: path.isascii(), "owns": lambda user, file: True})
copy.check_requires(args, {"user": "", "exists": lambda path: True})  # type: ignore[arg-type]
copy.check_ensures(args, [1])  # type: ignore[list-item]

def host(context: Context) -> None:
    assert_type(context["fits"], Callable[[list[File], Answer, str, int | None], bool])

def now(args: FilesCopyArgs) -> list[File]:
    return []

async def later(args: KgSearchArgs) -> list[Hit]:
    return []

async def main(value: object) -> None:
    assert_type(copy.guard(now)({}), list[File])
    assert_type(await TOOLS["kg.search"].guard(later)({}), list[Hit])
    copy.guard(later)  # type: ignore[arg-type]
    if copy.result.is_valid(value):
        assert_type(value, list[File])
"""


def test_static_types(enforced):
    folder = write_tree(enforced[1], {"typed.ts": TYPED_TYPESCRIPT, "typed.py": TYPED_PYTHON})
    check_typescript(folder, **STRICTEST, erasableSyntaxOnly=True, declaration=True, noImplicitOverride=True)
    check_python(folder, "checks", "typed.py")


def test_predicates_keep_their_names_and_descriptions(enforced):
    typescript = (enforced[1] / "generated/tools/shelve.ts").read_text()
    assert "/** Whether the shelf has room. */" in typescript
    assert "fits: (files: File[], answer: Answer, label: string, class_: number | null) => boolean;" in typescript
    python = (enforced[1] / "checks/tools/shelve.py").read_text()
    assert "`fits(files, answer, label, class)`: Whether the shelf has room." in python


def test_members(enforced):
    typescript = """
    import { tools } from "./generated";
    const { name, cluster, isInterrupt, needsDataProxy, depends, capabilities, limits, resume } = tools["kg.search"];
    const three = [limits.timeoutMs, limits.memoryBytes, limits.resultBytes];
    console.log(JSON.stringify([
      [name, cluster, isInterrupt, needsDataProxy, depends, capabilities, three, resume],
      Object.keys(tools), tools.buy.cluster, tools["files.copy"].description, tools.confirm.resume.parse("no"),
    ]));
    """
    python = """
from checks import TOOLS
t = TOOLS["kg.search"]
assert "kg.reindex" in TOOLS and TOOLS.get("keys") is None
assert [name for name in sys.modules if name.startswith("checks.tools.")] == ["checks.tools.kg_search"]
assert "asyncio" not in sys.modules
print(json.dumps([
    [t.name, t.cluster, t.is_interrupt, t.needs_data_proxy, t.depends, t.capabilities, t.limits, t.resume],
    list(TOOLS), TOOLS["buy"].cluster, TOOLS["files.copy"].description, TOOLS["confirm"].resume.validate("no"),
]))
"""
    expected = [
        ["kg.search", "kg", False, True, ["kg.reindex"], ["graph.read"], [5000, 64 * 2**20, None], None],
        ["buy", "confirm", "files.copy", "kg.reindex", "kg.search", "shelve"],
        None,
        "Copy a file.\n\nThe copy belongs to the caller.",
        "no",
    ]
    assert run_typescript(enforced[1], typescript) == run_python(enforced[1], python) == expected


def test_parsing_by_name(enforced):
    script = """
    import * as ui from "./generated";
    const unreadable = { get root() { throw new Error("no"); } };
    const calls = [...input, ["Args", "kg.search", unreadable]];
    console.log(JSON.stringify(calls.map(([part, ...rest]) => ui["parseTool" + part](...rest))));
    """
    unknown = ["constructor", "__proto__", "toString", "", "kg", "x\n" * 500]
    calls = [
        ("Args", "kg.search", {"root": "a"}),
        ("Interrupt", "confirm", {"text": "Sure?"}),
        ("Interrupt", "kg.reindex", {"root": "a"}),
        ("Args", "kg.search", {"root": "a", "filter": {"kind": "span", "start": 2, "end": 1}}),
        ("Result", "kg.search", [{"path": "a"}] * 5),
        *((part, name, {}) for name in unknown for part in ("Args", "Interrupt", "Result")),
    ]
    args, payload, fallback, rule, drifted, *strangers, unreadable = run_typescript(enforced[1], script, calls)
    assert args == {"success": True, "data": {"root": "a", "order": "newest", "limit": 20}}
    assert (payload["data"], fallback["data"]) == ({"text": "Sure?"}, {"root": "a"})
    assert rule == {
        "success": False,
        "summary": "filter.end: end is before start",
        "issues": [{"path": ["filter", "end"], "code": "BAD_SPAN", "message": "end is before start"}],
    }
    assert re.fullmatch(r"(\[[012]\]\.score: [^;]+; ){3}and 2 more", drifted["summary"])
    assert strangers[0]["summary"] == "Unknown tool: constructor"
    for outcome in strangers:
        assert outcome["issues"][0]["code"] == "unknown_tool"
        assert re.fullmatch(".{1,120}", outcome["summary"])
    assert unreadable["summary"] == "Cannot be read"


def test_the_samples_in_the_manual_print_what_they_say(tmp_path):
    manual = (ROOT / "docs" / "enforcement.md").read_text(encoding="utf-8")
    names = {"contract": "files.contract", "ts": "use.ts", "python": "use.py"}
    samples = {name: "".join(re.findall(f"```{kind}\n(.*?)```", manual, re.S)) for kind, name in names.items()}
    files = contractc.compile(write_tree(tmp_path, samples) / "files.contract", emit=["zod", "python"]).files
    write_tree(tmp_path / "generated", files["zod"])
    write_tree(tmp_path / "checks", files["python"])
    check_typescript(tmp_path)
    run(NODE_MODULES / ".bin" / "esbuild", "use.ts", "--bundle", "--format=esm", "--outfile=use.mjs", cwd=tmp_path)
    printed = run("node", "use.mjs", cwd=tmp_path).splitlines()
    assert printed == re.findall(r"console\.log.* // (.*)", samples["use.ts"])
    printed = run(sys.executable, "-B", "use.py", cwd=tmp_path).splitlines()
    assert printed == re.findall(r"print.* # (.*)", samples["use.py"])
