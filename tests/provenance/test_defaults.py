"""A default or an example is written only when its source shows that it is a constant."""

import ast
import json
import os
import subprocess
import sys

import pytest

from contractc import CompileError
from tests.cases.provenance import CONSTANT, DEFAULTS, NOTES, SECRET, SETS
from tests.provenance.conftest import HEAD
from tests.test_docs import follow

MODEL = "class Model(BaseModel):\n    code: str = VALUE"


def field(result, name="Model"):
    found = [each for each in result.contract.definitions if each.source_name == name and "input" in each.views]
    return result.contract.resolve(found[0].type).fields[0]


@pytest.mark.parametrize("kind", SECRET)
def test_a_secret_default_is_optional_with_no_value(written, kind):
    result, output = written(SECRET[kind], MODEL)
    assert "hunter2" not in output
    assert (field(result).required, field(result).default, result.diagnostics) == (False, None, ())


@pytest.mark.parametrize("kind", CONSTANT)
def test_a_constant_default_is_written(written, kind):
    assert field(written(CONSTANT[kind], MODEL)[0]).default.value == "harmless"


@pytest.mark.filterwarnings("ignore:Field name")
@pytest.mark.parametrize("source", [*DEFAULTS.values(), *NOTES.values()], ids=[*DEFAULTS, *NOTES])
def test_wherever_a_value_stands_only_a_constant_is_written(written, source):
    assert "hunter2" not in written(SECRET["re-exported"], source, functions="def tool" in source)[1]
    assert "harmless" in written(CONSTANT["re-exported"], source, functions="def tool" in source)[1]


def test_a_settings_object_is_withheld_though_its_class_is_written(written):
    result, output = written("""
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings):
            key: str = "harmless"
        settings = Settings()
        class Model(BaseModel):
            given: Settings = settings
            made: Settings = Field(default_factory=Settings)
    """)
    assert "hunter2" not in output
    assert field(result, "Settings").default.value == "harmless"


def test_a_default_that_is_patched_in_is_withheld(written):
    patch = 'Model.model_fields["code"].default = os.environ["KEY"]\nModel.model_rebuild(force=True)'
    for declared in ("code: str", 'code: str = "none"'):
        assert "hunter2" not in written(f"class Model(BaseModel):\n    {declared}", patch)[1]


def test_the_output_is_the_same_whether_or_not_a_variable_is_set(written, monkeypatch):
    source = 'class Model(BaseModel):\n    code: str | None = os.getenv("KEY")\n    on: bool = "KEY" in os.environ'
    before = written(source)[0].files
    monkeypatch.setenv("KEY", "")
    assert written(source)[0].files == before


@pytest.mark.parametrize("entry", ["config.base:KEY", "config:TOKEN", "models:VALUE", "models:Model.code"])
def test_the_config_allows_a_value_by_any_of_its_names(written, entry):
    result, _ = written(SECRET["re-exported"], MODEL, public_values=[entry])
    assert field(result).default.value == "hunter2"


def test_the_config_allows_one_attribute_of_a_settings_object(written):
    source = """
        from pydantic_settings import BaseSettings
        class _Settings(BaseSettings):
            key: str
            number: int
        settings = _Settings()
        class Model(BaseModel):
            size: int = Field(settings.number, le=settings.number)
            key: str = settings.key
    """
    result, output = written(source, public_values=["models:settings.number"])
    assert (field(result).default.value, field(result).type.max.value, result.diagnostics) == (73519, 73519, ())
    assert "hunter2" not in output


@pytest.mark.parametrize(
    ("entry", "message"),
    [("VALUE", "needs `module:name`"), ("modles:VALUE", "do not import `modles`"), ("models:VALEU", "`VALUE`")],
)
def test_a_wrong_public_value_is_an_error(written, entry, message):
    with pytest.raises(CompileError, match=message):
        written(SECRET["environ"], MODEL, public_values=[entry])


@pytest.mark.parametrize(
    "source",
    [
        'int(os.environ["KEY"])',
        'raise SystemExit(os.environ["KEY"])',
        'from pydantic_settings import BaseSettings\nclass S(BaseSettings, env_file="other.env"):\n'
        "    token: str\n    absent: str\nS()",
    ],
)
def test_an_error_on_import_quotes_no_secret(written, project, source):
    project.write("other.env", "TOKEN=hunter2b")
    with pytest.raises(CompileError) as raised:
        written(source)
    assert "hunter2" not in str(raised.value.diagnostics)


def test_sets_give_the_same_bytes_under_any_hash_seed(project):
    project.write("models.py", HEAD + SETS)
    line = [sys.executable, "-m", "contractc", "ir", "models.py", "--functions"]
    runs = (
        subprocess.run(line, capture_output=True, env=os.environ | {"PYTHONHASHSEED": s}, check=True) for s in "1234"
    )
    [output] = {run.stdout for run in runs}
    [model] = [each for each in json.loads(output)["definitions"] if each["name"] == "Example"]
    assert '["blue","green","red"]' in json.dumps(model, separators=(",", ":")).replace("\\", "").replace(" ", "")


def test_the_manual_shows_what_is_written(project):
    follow("docs/secrets.md", project)
    output = (project.root / "web/search.ts").read_text("utf-8")
    assert [text in output for text in ("200", "25", "local-token")] == [True, True, False]


@pytest.mark.parametrize("change", ['config.LATER = os.environ["KEY"]', 'WORDS.append(os.environ["KEY"])'])
def test_a_change_made_by_a_third_module_counts(written, project, change):
    project.write("words.py", 'LATER = str()\nWORDS = list("a")')
    project.write("startup.py", f"import os, words as config\nfrom words import WORDS\n{change}")
    source = "import startup, words\nVALUE = words.LATER + words.WORDS[-1]"
    assert "hunter2" not in written(source, MODEL)[1]


def test_each_file_is_parsed_once_and_only_if_it_matters(written, project, monkeypatch):
    project.write("bystander.py", "VALUE = WORD = 1")
    parsed, parse = [], ast.parse
    monkeypatch.setattr(
        ast, "parse", lambda source, *rest, **more: parsed.append(source) or parse(source, *rest, **more)
    )
    written("import bystander", CONSTANT["re-exported"], MODEL)
    files = ("models.py", "config/__init__.py", "config/base.py", "bystander.py")
    assert [parsed.count((project.root / name).read_bytes()) for name in files] == [1, 1, 1, 0]
