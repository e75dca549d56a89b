import json
import re
from typing import Annotated

import pytest
from pydantic import TypeAdapter, ValidationError

import contractc
from contractc import ir, semantic
from tests.support.runtimes import ROOT, run_python, run_typescript, write_tree

# Each type's good values, and its bad ones. The long ones would not finish if a pattern backtracked badly.
LONG = 200_000
SAMPLES = {
    "LtreePath": (["a", "A.b_1.c-d"], ["", "a.", ".a", "a..b", "a b", "é", "a\n", 1, "a." * LONG]),
    "ResourceId": (["7", "urn:a/b.c_d-e"], ["", "-a", "a b", "a\n", "a" * LONG + " "]),
    "ModuleRef": (["_a", "a.b:C.d"], ["", "a.", "1a", "a:", "a:b:c", "a-b", "a." * LONG]),
    "Uuid": (["00000000-0000-0000-0000-00000000000A"], ["0" * 32, "g0000000-0000-0000-0000-000000000000"]),
    "Semver": (
        ["0.0.0", "1.2.3-0.a-1.0b+001.x"],
        ["1.2", "v1.2.3", "01.2.3", "1.2.3-01", "1.2.3-", "1.2.3+", "١.2.3", "1.2.3-" + "1a.11." * LONG],
    ),
    "FilePath": (["a", "/x y/é", "C:\\a\\..\\b"], ["", "a\0", "a\n", "a" * LONG + "\t"]),
    "JsonObject": ([{}, {"a": [None]}], [[], None, "{}"]),
    "Unknown": ([None, 1, [{}]], []),
}
PROBES = [(name, value) for name, (good, bad) in SAMPLES.items() for value in good + bad]
VERDICTS = [verdict for good, bad in SAMPLES.values() for verdict in [True] * len(good) + [False] * len(bad)]


def validates(name, value):
    try:
        TypeAdapter(getattr(semantic, name)).validate_json(json.dumps(value))
    except ValidationError:
        return False
    return True


def semantic_types(result):
    return {definition.name: definition for definition in result.contract.definitions if definition.semantic}


def test_pydantic_and_each_target_agree(project, tmp_path):
    project.write("main.contract", "".join(f"type My{name} = {name}\n" for name in SAMPLES))
    result = contractc.compile("main.contract", emit=["zod", "python", "jsonschema"])
    assert result.diagnostics == ()
    assert [validates(*probe) for probe in PROBES] == VERDICTS
    script = 'import * as all from "./index";\n'
    script += (
        "console.log(JSON.stringify(input.map(([name, value]) => all[name + 'Schema'].safeParse(value).success)));"
    )
    assert run_typescript(write_tree(tmp_path / "zod", result.files["zod"]), script, PROBES) == VERDICTS
    write_tree(tmp_path / "checks", result.files["python"])
    snake = [(re.sub("(?<=.)([A-Z])", r"_\1", name).lower(), value) for name, value in PROBES]
    script = "import checks\nprint(json.dumps([getattr(checks, 'is_' + name)(value) for name, value in INPUT]))"
    assert run_python(tmp_path, script, snake) == VERDICTS


def test_the_manual_lists_each_with_a_valid_example():
    manual = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"^\| `([A-Z]\w+)` \|.*\| `(.*)` \|$", manual, re.M))
    assert examples.keys() == SAMPLES.keys() == set(semantic.__all__) - {"Semantic"}
    assert all(validates(name, json.loads(text)) for name, text in examples.items())


def test_python_and_a_contract_file_share_one_definition(project):
    fields = "".join(f"    f{name}: list[{name}] | None\n    g{name}: {name}\n" for name in SAMPLES)
    source = f"from pydantic import BaseModel\nfrom contractc.semantic import *\nclass M(BaseModel):\n{fields}"
    from_python = semantic_types(project.compile(source))
    project.write("main.contract", "".join(f"type My{name} = {name}\n" for name in SAMPLES))
    assert from_python.keys() == SAMPLES.keys()
    assert from_python == semantic_types(contractc.compile("main.contract"))
    assert from_python == semantic_types(contractc.compile(["main.contract", "models.py"]))


def test_a_users_semantic_types(project):
    result = project.compile("""
        from typing import Annotated
        from pydantic import BaseModel, ConfigDict, Field
        from contractc.semantic import LtreePath, Semantic

        Port = Annotated[int, Field(ge=1), Semantic("Port")]
        "A TCP port."

        class Point(BaseModel):
            x: int

        Origin = Annotated[Point, Semantic("Origin")]
        Root = Annotated[LtreePath, Field(max_length=9), Semantic("Root")]

        class M(BaseModel):
            model_config = ConfigDict(regex_engine="python-re")
            port: Port = Field(80, description="Where.")
            ports: dict[LtreePath, Port]
            low: Port = Field(le=9)
            origin: Origin
            point: Point
            root: Root
            short: LtreePath = Field(max_length=3)
    """)
    types = semantic_types(result)
    assert types.keys() == {"Port", "Origin", "Root", "LtreePath"}
    assert (types["Port"].type, types["Port"].notes.description) == (ir.Integer(ir.Bound(1)), "A TCP port.")
    assert (types["Origin"].type, types["Root"].type.max_length) == (ir.Ref("models:Point"), 9)
    assert [field.type for field in result.contract.by_id["models:M"].type.fields] == [
        ir.Ref("models:Port"),
        ir.Map(ir.Ref("contractc.semantic:LtreePath"), ir.Ref("models:Port")),
        ir.Integer(ir.Bound(1), ir.Bound(9)),
        ir.Ref("models:Origin"),
        ir.Ref("models:Point"),
        ir.Ref("models:Root"),
        ir.String(None, 3, types["LtreePath"].type.patterns),
    ]
    assert len(result.contract.definitions) == 6


def test_the_mark_leaves_pydantics_json_schema_alone():
    assert TypeAdapter(Annotated[int, semantic.Semantic("Count")]).json_schema() == {"type": "integer"}
    with pytest.raises(ValueError, match="identifier"):
        semantic.Semantic("two words")
