"""Names and text that fight back, in every layout, and a large class that nobody wrote for us."""

from dataclasses import replace

import pytest

import contractc
from contractc import ir, patterns, rules
from contractc.output.names import fault, folded
from contractc_emitters import python, zod
from tests.emitters.enforcement.calls import agreed_violations
from tests.support.runtimes import check_python, check_typescript, run_python, run_typescript, write_tree
from tests.support.zod import STRICTEST, define, field, shape

pytestmark = pytest.mark.slow

TEXT = "*/ \"\"\" ''' `${x}` {y} \\ z. \u2028 \0 \r\n# noqa\nexport const x\n@internal 😀 \\"
NAMES = [
    *((None, name) for name in ("search", "Search", "index", "tools", "runtime", "__proto__", "constructor", "class")),
    *(
        (None, name)
        for name in ("rt", "str", "typing", "define", "con", "1", "..", "a/b", "a b", "a_b", "搜索", "x" * 300, TEXT)
    ),
    *((cluster, "search") for cluster in ("tools", "models", "kg", "KG", "index.ts", "../..", "node_modules", TEXT)),
    ("models", "index"),
    ("kg", "x.d"),
    ("kg", "größe"),
]
MODELS = ["Tool", "Tools", "ToolName", "ToolResult", "Context", "Promise", "Pick", "Set", "Error", "Name", "Args"]
MODELS += ["Stage", "Predicates", "Parameters", "searchTool", "defineTool", "KgSearchResult"]
MODELS += ["Map", "ReturnType", "JsonShape", "PartialValue", "JsonSchema", "Schemas", "toolShapes", "toolSpellings"]
PREDICATES = ["hasOwnProperty", "constructor", "role", TEXT]
STRING = ir.Sort("string")


def awkward_contract():
    definitions = [define(name, shape(field("x", ir.String())), "models") for name in MODELS]
    facts = shape(field("role", ir.String()), field("toString", ir.String(), "kept"))
    # Made for one tool, but used by all.
    definitions.append(define("Facts", facts, "models", tool="search"))
    context = ir.Var("context", ir.Sort("object"))
    role, inherited = (rules.get(context, one, STRING) for one in facts.fields)
    requires = (
        *(ir.Rule(rules.call("not", ir.Predicate(name, (role,))), name, (TEXT, role)) for name in PREDICATES),
        ir.Rule(rules.matches(inherited, ir.Pattern(r"^\w+$")), "INHERITED", (inherited,)),
        ir.Rule(rules.call("or", rules.const(True), ir.Predicate("nullary", ())), "NEVER", ()),
    )
    predicates = [ir.HostPredicate(name, (field(name, ir.String()),), ir.Notes(TEXT)) for name in PREDICATES]
    host = {"context": ir.Ref("Facts"), "predicates": (*predicates, ir.HostPredicate("nullary", ()))}
    tools = []
    for number, (cluster, name) in enumerate(NAMES):
        tool = ir.Tool(name, cluster, "models", ir.Ref(f"Args{number}"), ir.Array(ir.Ref(MODELS[number % len(MODELS)])))
        args = shape(*(field(model, ir.Ref(model), required=False) for model in MODELS[: 99 if number == 0 else 1]))
        definitions.append(define(f"Args{number}", args, "models", tool=tool.full_name))
        texts = {"notes": ir.Notes(TEXT), "metadata": ir.Json.of({"__proto__": TEXT}), "capabilities": (TEXT,)}
        tools.append(replace(tool, **texts, **host, requires=requires))
    # A tool with nothing of its own.
    tools.append(ir.Tool("bare", None, "models", ir.Ref("Tool"), ir.Ref("Tool"), notes=ir.Notes(TEXT)))
    return ir.Contract(tuple(definitions), tuple(sorted(tools, key=lambda tool: tool.full_name)))


def emit(target, contract, **options):
    output = target.EMITTER.emit(contract, target.EMITTER.options(**options))
    assert not output.diagnostics
    assert not any(map(fault, output.files))
    assert len(set(map(folded, output.files))) == len(output.files)
    return output.files


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    contract, folder = awkward_contract(), tmp_path_factory.mktemp("awkward")
    write_tree(folder / "checks", emit(python, contract))
    write_tree(folder / "generated", emit(zod, contract))
    write_tree(folder / "single", emit(zod, contract, layout="single"))
    write_tree(folder / "type", emit(zod, contract, layout="type", import_extension="js"))
    return contract, folder


def test_each_tool_has_a_file_of_its_own(awkward):
    files = emit(zod, awkward[0])
    assert sum("/" in name for name in files) == len(awkward[0].tools)
    assert {"models.ts", "models/search.ts", "models/index_.ts", "tools/Search.ts", "tools_/search.ts"} < set(files)
    assert "export const FactsSchema" in files["models.ts"]
    assert "tools/kg_grosse.py" in emit(python, awkward[0])


def test_it_all_type_checks(awkward):
    names = ", ".join(f"type {name}" for name in MODELS)
    uses = {
        f"use_{tree}.ts": f'export {{ {names}, tools }} from "./{tree}";' for tree in ("generated", "single", "type")
    }
    check_typescript(write_tree(awkward[1], uses), **STRICTEST)
    check_python(awkward[1], "checks")


def test_text_stays_text(awkward):
    contract, folder = awkward
    script = """
    import * as a from "./generated";
    import * as b from "./single";
    import * as c from "./type";
    console.log(JSON.stringify([a, b, c].map(({ tools, parseToolArgs }) => input.map((name) => {
      const t = tools[name];
      return [t.name, t.cluster, t.description, t.metadata, t.capabilities, parseToolArgs(name, {}).success];
    }))));
    """
    python_script = """
from checks import TOOLS
tools = map(TOOLS.get, INPUT)
print(json.dumps([[t.name, t.cluster, t.description, t.metadata, t.capabilities, t.args.is_valid({})] for t in tools]))
"""
    names = [tool.full_name for tool in contract.tools]
    expected = [
        [t.full_name, t.cluster, TEXT, t.metadata.value, list(t.capabilities), t.name != "bare"] for t in contract.tools
    ]
    assert run_typescript(folder, script, names) == [expected] * 3
    assert run_python(folder, python_script, names) == expected


def test_what_every_object_inherits_is_not_supplied(awkward):
    supplied = {"role": "admin", "role_": "@no", "hasOwnProperty": "@no", TEXT: "@no"}
    calls = [("__proto__", context, {}) for context in ({"role": "admin"}, supplied, {"toString": "a b"})]
    unsupplied, some, roleless = agreed_violations(*awkward, calls)
    assert unsupplied == [[name, TEXT + "admin"] for name in PREDICATES]
    assert some == [["constructor", TEXT + "admin"]]
    assert roleless == [*([name, TEXT + "?"] for name in PREDICATES), ["INHERITED", "a b"]]


def test_a_model_cannot_take_the_name_of_a_registry(project):
    source = "from pydantic import BaseModel\nclass tools(BaseModel): ...\nclass parseToolArgs(BaseModel): ..."
    assert {d.name for d in project.compile(source).contract.definitions} == {"Modelstools", "ModelsparseToolArgs"}
    assert (
        project.compile("from pydantic import BaseModel\nclass Tools(BaseModel): ...").contract.definitions[0].name
        == "Tools"
    )


def test_the_methods_of_a_data_frame_load(tmp_path):
    compiled = contractc.compile("pandas:DataFrame", emit=["zod", "python"])
    write_tree(tmp_path / "generated", compiled.files["zod"])
    write_tree(tmp_path / "checks", compiled.files["python"])
    script = """
    import { parseToolArgs, tools } from "./generated";
    console.log(JSON.stringify(Object.keys(tools).map((name) => [name, parseToolArgs(name, {}).success])));
    """
    python_script = (
        "from checks import TOOLS\nprint(json.dumps([[t.name, t.args.is_valid({})] for t in TOOLS.values()]))"
    )
    verdicts = run_typescript(tmp_path, script)
    assert verdicts == run_python(tmp_path, python_script)
    assert len(verdicts) == len(compiled.contract.tools) > 150
    assert {verdict for _, verdict in verdicts} == {True, False}
    check_typescript(tmp_path, declaration=True)
    check_python(tmp_path, "checks")


@pytest.mark.parametrize(("target", "printer"), [(zod, "to_javascript"), (python, "to_python")])
def test_a_clause_that_cannot_be_carried_is_a_loss(target, printer, monkeypatch):
    def refuse(*arguments, **options):
        raise patterns.Untranslatable("too odd")

    monkeypatch.setattr(patterns, printer, refuse)
    clauses = (
        ir.Rule(rules.matches(ir.Var("result", STRING), ir.Pattern("a")), "DROPPED", ()),
        ir.Rule(rules.const(False), "KEPT", ()),
    )
    tool = ir.Tool("find", "kg", "models", ir.Ref("Args"), ir.String(), ensures=clauses)
    output = target.EMITTER.emit(ir.Contract((define("Args", shape()),), (tool,)), target.EMITTER.options())
    assert [(loss.code[:5], loss.subject) for loss in output.diagnostics] == [("loss/", "kg.find")]
    assert [code in "".join(output.files.values()) for code in ("DROPPED", "KEPT")] == [False, True]
