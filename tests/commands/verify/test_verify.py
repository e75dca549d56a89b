import json
import subprocess
import sys

import pytest

from tests.support.runtimes import NODE_MODULES, ROOT

SHOP = """
from typing import Literal
from pydantic import BaseModel, Field, computed_field, field_validator, model_validator

def is_known(text):
    return hash(len(text)) != 7

class Line(BaseModel):
    count: int = Field(ge=1, le=77)

class Order(BaseModel):
    title: str = Field(max_length=33)
    code: str = Field(max_length=44)
    state: Literal["open", "paid", "void"] = "open"
    low: int = 0
    high: int = 0
    lines: list[Line] = []

    @field_validator("code")
    def known(cls, value):
        print("checking")
        if not globals()["is_known"](value):
            raise ValueError("unknown")
        return value

    @model_validator(mode="after")
    def audited(self):
        if not globals()["is_known"](self.title):
            raise ValueError("not audited")
        return self

    @model_validator(mode="after")
    def near(self):
        if self.high - self.low > 555:
            raise ValueError("too far apart")
        return self

class Receipt(BaseModel):
    net: int

    @computed_field
    def label(self) -> str:
        return "sum"
"""
TARGETS = ("zod", "python", "jsonschema")


@pytest.fixture(autouse=True)
def node_path(monkeypatch):
    monkeypatch.setenv("NODE_PATH", str(NODE_MODULES))


def generate(project, *targets, source=SHOP, flags=()):
    """Compile, and return a function that verifies with the same arguments."""
    project.write("shop.py", source)
    arguments = ["shop.py", *(f"--emit={target}=out/{target}" for target in targets), *flags]
    assert project.run("compile", *arguments).status == 0
    return lambda *more: project.run("verify", *arguments, "--examples=2", "--diagnostics=json", *more)


def plant(project, target, old, new):
    files = [path for path in (project.root / "out" / target).rglob("*.*") if old in path.read_text("utf-8")]
    assert files, f"no file has {old}"
    for path in files:
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def coded(run, code):
    return [found for found in run.diagnostics if found["code"] == f"verify/{code}"]


def value_in(found):
    return json.loads(found["message"][found["message"].index(": {") + 2 :])


def test_honest_files_pass_and_each_loss_is_shown_at_work(project):
    run = generate(project, *TARGETS)()
    assert (run.status, run.stdout, coded(run, "mismatch")) == (0, "", [])
    explained = [(found["target"], found["subject"]) for found in coded(run, "explained")]
    assert {(target, subject) for target in TARGETS for subject in ("Order", "Order.code")} <= set(explained)


@pytest.mark.parametrize("target", TARGETS)
def test_planted_faults_are_caught_once_each_even_beside_losses(project, target):
    verify = generate(project, target)
    plant(project, target, "77", "76")  # Refuses more, inside another type.
    plant(project, target, "33", "34")  # Accepts more, in a model with an untranslated validator.
    plant(project, target, "44", "45")  # Accepts more, in a field with one.
    plant(project, target, '"void"', '"paid"')
    run = verify()
    found = {each["subject"]: value_in(each) for each in coded(run, "mismatch")}
    assert run.status == 1
    assert found.keys() == {"Line.count", "Order.title", "Order.code", "Order.state"}
    assert found["Line.count"] == {"count": 77}
    assert {key: len(text) for key, text in found["Order.title"].items()} == {"title": 34, "code": 0}
    assert {key: len(text) for key, text in found["Order.code"].items()} == {"title": 0, "code": 45}
    assert verify().stderr == run.stderr


@pytest.mark.parametrize("target", ["zod", "python"])
@pytest.mark.parametrize("limit", ["554", "556"])
def test_a_rule_that_is_off_by_one_is_caught(project, target, limit):
    verify = generate(project, target)
    plant(project, target, "555", limit)
    value = value_in(coded(verify(), "mismatch")[0])
    assert value.get("high", 0) - value.get("low", 0) == max(int(limit), 555)


@pytest.mark.parametrize("view", ["both", "output"])
@pytest.mark.parametrize(
    ("new", "complaint"),
    [("", "drops or changes `label`"), ("label: z.int(),", "refuses a dump"), ("label: z.any(),", "accepts an output")],
)
def test_the_output_view_is_held_to_real_dumps(project, view, new, complaint):
    verify = generate(project, "zod", flags=["--view", view])
    plant(project, "zod", "label: z.string(),", new)
    assert any(complaint in found["message"] for found in coded(verify(), "mismatch"))


def test_dumps_follow_the_settings(project):
    source = """
        from pydantic import BaseModel, Field
        class User(BaseModel):
            full_name: str = Field(alias="fullName")
            nick: str | None
    """
    assert generate(project, "jsonschema", source=source, flags=["--by-name", "--exclude-none"])().status == 0
    for flags in (["--by-name"], ["--exclude-none"]):
        run = generate(project, "jsonschema", source=source, flags=["--view=output"])(*flags)
        assert "refuses a dump" in run.stderr


def test_types_without_a_valid_value_are_named_and_a_pass_is_never_empty(project):
    source = """
        from pydantic import BaseModel, field_validator
        class Locked(BaseModel):
            key: str

            @field_validator("key")
            def opens(cls, value):
                assert value.encode().hex() == "736573616d65"
                return value
    """
    run = generate(project, "python", source=source + "\n        class Open(BaseModel): ...")()
    assert (run.status, [found["subject"] for found in coded(run, "no-sample")]) == (0, ["Locked"])
    assert generate(project, "python", source=source)().status == 1
    helped = source.replace("key: str", "key: str = Field(examples=['sesame'])").replace("import", "import Field,")
    assert coded(generate(project, "python", source=helped)(), "no-sample") == []


@pytest.mark.parametrize(
    "options",
    [
        ["zod.layout=single", "jsonschema.bundle=true"],
        ["zod.layout=type", "zod.import_extension=js", "jsonschema.inline=true"],
        ["zod.import_extension=ts"],
    ],
)
def test_any_layout_is_run(project, options):
    verify = generate(project, "zod", "jsonschema", flags=[f"--set={option}" for option in options])
    for target in ("zod", "jsonschema"):
        plant(project, target, "77", "78")
    found = [(each["target"], each["subject"]) for each in coded(verify(), "mismatch")]
    assert found == [("zod", "Line.count"), ("jsonschema", "Line.count")]


@pytest.mark.parametrize(
    ("target", "file", "text", "complaint"),
    [
        ("zod", "index.ts", None, "have no `index.ts`"),
        ("zod", "index.ts", "export {};", "have no schema for `Line`"),
        ("zod", "shop.ts", None, "`shop.ts` is missing"),
        ("zod", "shop.ts", "export const = ;", "do not load: in `shop.ts`"),
        ("zod", "index.ts", "process.exit(3);", "made Node stop"),
        ("python", "shop.py", "def (", "do not import: SyntaxError"),
        ("python", "__init__.py", "", "export no `is_` function for `Line`"),
        ("jsonschema", "Line.json", None, "have no `Line.json`"),
        ("jsonschema", "Line.json", "{", "broken JSON in `Line.json`"),
        ("jsonschema", "Line.json", '{"$ref": "#/nowhere"}', "bad schema in `Line.json`"),
    ],
)
def test_broken_files_are_a_clear_failure(project, target, file, text, complaint):
    verify = generate(project, target)
    path = project.root / "out" / target / file
    path.unlink() if text is None else path.write_text(text, "utf-8")
    run = verify()
    assert run.status == 1
    assert [complaint in found["message"] for found in coded(run, "files")] == [True]


@pytest.mark.parametrize(
    ("packages", "status", "complaint"),
    [
        ([], 2, "npm install zod"),
        (["zod", "esbuild"], 1, "`Line` accepts"),
        (["zod", "typescript"], 1, "`Line` accepts"),
    ],
)
def test_the_projects_own_packages_are_used(project, monkeypatch, packages, status, complaint):
    monkeypatch.delenv("NODE_PATH")
    (project.root / "node_modules").mkdir()
    for name in packages:
        (project.root / "node_modules" / name).symlink_to(NODE_MODULES / name, target_is_directory=True)
    verify = generate(project, "zod")
    plant(project, "zod", "77", "78")
    run = verify()
    assert (run.status, complaint in run.stderr) == (status, True)


@pytest.mark.parametrize(
    ("declared", "installed", "complaint"),
    [
        ("^4.6.0", "zod-4.1", "for zod ^4.5, but zod 4.1.13 is installed"),
        ("latest", "zod-3.25", "for zod ^4.0, but zod 3.25.76 is installed"),
        ("^3.23.8", "zod-4.1", "for zod ^3.22, but zod 4.1.13 is installed"),
        ("^3.25 || ^4", "zod-3.22", "for zod >=3.25.76, but zod 3.22.4 is installed"),
        ("^3.25 || ^4", "zod-3.25", None),
        ("^3.22.4", "zod-3.22", None),
    ],
)
def test_a_zod_that_does_not_fit_is_named(project, declared, installed, complaint):
    project.write("package.json", json.dumps({"dependencies": {"zod": declared}}))
    (project.root / "node_modules").mkdir()
    (project.root / "node_modules" / "zod").symlink_to(NODE_MODULES / installed, target_is_directory=True)
    run = generate(project, "zod")()
    assert run.status == (2 if complaint else 0)
    assert [complaint in found["message"] for found in coded(run, "tool")] == [True] * bool(complaint)


def test_a_missing_node_is_named(project, monkeypatch):
    verify = generate(project, "zod")
    monkeypatch.setenv("PATH", str(project.root))
    run = verify()
    assert (run.status, "Install Node" in run.stderr) == (2, True)


def test_it_writes_nothing_and_ends_with_a_summary(project):
    generate(project, *TARGETS)
    before = sorted(project.root.rglob("*"))
    run = project.run("verify", "shop.py", *(f"--emit={target}=out/{target}" for target in TARGETS), "--seed=5")
    assert sorted(project.root.rglob("*")) == before
    assert "of 3 types on zod, python, jsonschema (seed 5): no unexplained" in run.stderr.splitlines()[-1]
    assert "Verifying" not in run.stderr
    assert "checking" not in run.stderr + run.stdout


def test_addresses_agree_where_a_rule_leads_to_odd_spellings(project):
    source = """
        from pydantic import BaseModel, EmailStr, HttpUrl, model_validator
        class Contact(BaseModel):
            email: EmailStr | None = None
            site: HttpUrl | None = None

            @model_validator(mode="after")
            def reachable(self):
                assert self.email is not None or self.site is not None
                return self
    """
    run = generate(project, *TARGETS, source=source)()
    assert (run.status, coded(run, "mismatch")) == (0, [])


def test_a_fault_in_one_schemas_copy_of_an_inner_type_is_caught(project):
    verify = generate(project, "jsonschema")
    path = project.root / "out" / "jsonschema" / "Order.json"
    path.write_text(path.read_text("utf-8").replace("77", "78"), "utf-8")
    assert [value_in(found)["lines"] for found in coded(verify("--examples=20"), "mismatch")] == [[{"count": 78}]]


def test_a_limit_that_a_rule_would_hide_is_reached(project):
    source = """
        from pydantic import BaseModel, Field, model_validator
        class Signup(BaseModel):
            password: str = Field(max_length=66)
            again: str

            @model_validator(mode="after")
            def same(self):
                assert self.password == self.again
                return self
    """
    verify = generate(project, "jsonschema", source=source)
    plant(project, "jsonschema", "66", "65")
    assert len(value_in(coded(verify(), "mismatch")[0])["again"]) == 66


def test_targets_that_cannot_be_run_are_named(project):
    run = generate(project, "python", "tools")()
    assert (run.status, [found["target"] for found in coded(run, "skipped")]) == (0, ["tools"])
    assert generate(project, "tools")().status == 2


def verified(tmp_path, *sources, cwd=ROOT):
    arguments = [*sources, *(f"--emit={target}={tmp_path / target}" for target in TARGETS), "--diagnostics=json"]
    for command in (["compile"], ["verify", "--examples=2"]):
        done = subprocess.run(
            [sys.executable, "-B", "-m", "contractc", *command, *arguments], cwd=cwd, capture_output=True, text=True
        )
    found = [json.loads(line) for line in done.stderr.splitlines()]
    assert [each for each in found if each["severity"] == "error" or each["code"] == "verify/no-sample"] == []
    assert done.returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("case", ["case_edges", "case_rules", "case_unions"])
def test_nothing_is_unexplained_in_hard_cases(tmp_path, case):
    verified(tmp_path, ROOT / "tests" / "cases" / f"{case}.py")


@pytest.mark.slow
def test_nothing_is_unexplained_in_the_example(tmp_path):
    verified(tmp_path, cwd=ROOT / "examples" / "workbench")


TOOLS = """
from typing import Annotated, Literal
from pydantic import Field
import contractc

@contractc.tool(cluster="stock", hidden=["user"], resume=Annotated[str, Field(max_length=44)])
def search(user: str, limit: Annotated[int, Field(le=77)] = 5) -> list[Literal["mug", "jug"]]: ...
"""


@pytest.mark.parametrize("target", TARGETS)
def test_each_part_of_a_tool_is_tested(project, target):
    verify = generate(project, target, source=TOOLS)
    assert verify().status == 0
    for old, new in (("77", "78"), ("44", "43"), ("jug", "cup")):
        plant(project, target, old, new)
    run = verify()
    said = sorted(found["message"] for found in coded(run, "mismatch"))
    assert run.status == 1
    assert said[0].startswith("`stock.search.args` accepts an input that Pydantic refuses")
    assert said[0].endswith('{"limit": 78}')
    assert {message.split("`")[1] for message in said[1:]} == {"stock.search.result", "stock.search.resume"}


def test_pydantic_and_not_the_contract_judges_an_argument(project):
    source = """
        from typing import Annotated
        from pydantic import AfterValidator
        def short(text):
            assert hash(len(text)) < 3
            return text
        def find(code: Annotated[str, AfterValidator(short)]): ...
    """
    run = generate(project, "python", source=source, flags=["--functions"])()
    assert (run.status, [found["subject"] for found in coded(run, "explained")]) == (0, ["find.code"])


def test_coercion_behind_an_init_is_no_verdict(project):
    source = """
        from pydantic import BaseModel

        class Span(BaseModel):
            low: int
            high: int

            def __init__(self, **data):
                super().__init__(**{"high": data.get("low"), **data})
    """
    assert generate(project, "python", source=source)().status == 0


def test_text_that_a_validator_reads_as_infinite_has_no_verdict(project):
    source = """
from typing import Annotated
from pydantic import BaseModel, Field, PlainSerializer, PlainValidator

class Quota(BaseModel):
    size: Annotated[float, PlainValidator(lambda v: float(v)), PlainSerializer(float, float)] = Field(examples=["inf"])

"""
    assert coded(generate(project, "python", source=source)(), "mismatch") == []


PLUGIN = """
import json
from contextlib import nullcontext
from dataclasses import dataclass

from contractc.api import Emitter, Output, running

@dataclass
class Options:
    pass

def emit(contract, options):
    kinds = {d.name: {f.key: f.type.kind for f in d.type.fields} for d in contract.definitions}
    return Output({"kinds.json": json.dumps(kinds)})

class Kinds(running.Runner):
    def __init__(self, folder):
        self.kinds = json.loads((folder / "kinds.json").read_text())

    def fits(self, name, value):
        types = {"integer": [int], "number": [int, float], "string": [str]}
        return type(value) is dict and all(type(value.get(k)) in types[kind] for k, kind in self.kinds[name].items())

    def judge(self, name, texts):
        return [running.Answer("accepted" if self.fits(name, json.loads(text)) else "refused") for text in texts]

EMITTER = Emitter(api_version=1, summary="", options=Options, emit=emit, runner=lambda out, _: nullcontext(Kinds(out)))
"""
STOCK = """
from datetime import date
from pydantic import BaseModel, Field

class Stock(BaseModel):
    count: int = Field(le=99)
    day: date
"""


def plugged(project, plugin=PLUGIN, module="kinds_plugin"):
    project.write(f"{module}.py", plugin)
    project.write("stock.py", STOCK)
    project.write(
        "contractc.toml", f'sources = ["stock.py"]\n[emit.kinds]\nemitter = "{module}:EMITTER"\nout = "out/kinds"'
    )
    assert project.run("compile").status == 0
    return lambda: project.run("verify", "--examples=2", "--diagnostics=json")


def test_a_plugin_is_run_and_what_was_lowered_for_it_is_explained(project):
    verify = plugged(project)
    run = verify()
    assert (run.status, len(coded(run, "explained"))) == (0, 2)
    plant(project, "kinds", "integer", "number")
    assert isinstance(value_in(coded(verify(), "mismatch")[0])["count"], float)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("for text in texts]", "for text in texts][1:]", "plugin/output"),
        ("nullcontext(Kinds(out))", "nullcontext(None)", "plugin/output"),
        ("self.kinds[name]", "self.kinds[name * 2]", "plugin/failed"),
        ('folder / "kinds.json"', 'folder / "other.json"', "plugin/failed"),
    ],
)
def test_a_faulty_runner_is_named(project, old, new, code):
    run = plugged(project, PLUGIN.replace(old, new), f"faulty_{len(new)}")()
    assert (run.status, run.diagnostics[-1]["code"]) == (2, code)


def test_pydantic_models_are_run_with_their_tools_arguments(project):
    source = SHOP + "\nimport contractc\n@contractc.tool\ndef find(limit: int = Field(le=777)) -> list[int]: ..."
    verify = generate(project, "pydantic", source=source)
    assert verify().status == 0
    plant(project, "pydantic", "555", "556")
    plant(project, "pydantic", "777", "776")
    assert {found["subject"].partition(".")[0] for found in coded(verify(), "mismatch")} == {"Order", "find"}


def test_a_url_that_needs_mending_is_not_held_against_a_target(project):
    link = {"type": "string", "format": "uri", "examples": [" https://example.com"]}
    project.write("link.json", json.dumps({"type": "object", "properties": {"to": link}}))
    project.write("contractc.toml", 'sources = ["link.json"]\n[emit.jsonschema]\nout = "schemas"')
    project.run("compile")
    run = project.run("verify")
    assert run.status == 0, run.stderr
