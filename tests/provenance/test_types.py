"""A constraint, a literal or an alias from outside the source is left to the backend, and reported."""

import pytest

from contractc import ir
from tests.cases.provenance import TYPES

SECRETS = 'VALUE = os.environ["KEY"]\nNUMBER = int(os.environ["NUMBER"])'
CONSTANTS = 'VALUE = "harm" + "less"\nNUMBER = 4000 + 217'


def withheld(result):
    return {each.subject for each in result.diagnostics if each.code == "loss/withheld"}


@pytest.mark.parametrize("kind", TYPES)
def test_a_type_holds_only_constants(written, kind):
    functions = "def tool" in TYPES[kind]
    result, output = written(SECRETS, TYPES[kind], functions=functions)
    assert "hunter2" not in output.lower()
    assert "73519" not in output
    assert withheld(result)
    result, output = written(CONSTANTS, TYPES[kind], functions=functions)
    assert "harmless" in output or "4217" in output
    assert not withheld(result)


def test_only_the_part_that_is_no_constant_is_lost(written):
    source = """
        import uuid
        def _text(**more): return Field(min_length=2, **more)
        class Model(BaseModel):
            a: str = Field("abc", min_length=2, max_length=NUMBER)
            b: str = _text(default_factory=lambda: uuid.uuid4().hex, description=VALUE)
            c: Annotated[str, Field(min_length=2), AfterValidator(lambda v: os.getenv(v) and v)]
            d: Literal[VALUE, "other"]
    """
    result, _ = written(SECRETS, source, view="input")
    [model] = result.contract.definitions
    assert [each.type for each in model.type.fields] == [*[ir.String(min_length=2)] * 3, ir.String()]
    assert model.type.fields[0].default.value == "abc"
    assert withheld(result) == {"Model.a", "Model.d"}
    assert "`max_length` depends on `os.environ`" in result.diagnostics[0].message


def test_a_type_from_a_registry_that_the_source_fills_is_kept(written):
    source = """
        KINDS = []
        def kind(name): KINDS.append(name)
        kind("harmless")
        class Model(BaseModel):
            kind: Literal[*KINDS]
    """
    result, output = written(source)
    assert "harmless" in output
    assert not result.diagnostics


@pytest.mark.parametrize("name", ["limits.most", "MOST"])
def test_a_loss_says_what_to_list_and_listing_that_ends_it(written, project, name):
    limits = """
        import os, pydantic_settings
        class Limits(pydantic_settings.BaseSettings):
            most: int = 40
        limits = Limits()
        MOST = int(os.getenv("MOST", "40"))
    """
    project.write("limiting.py", limits)
    source = f"from limiting import MOST, limits\nclass Model(BaseModel):\n    a: int = Field(le={name})"
    [loss] = written(source)[0].diagnostics
    assert f"list `limiting:{name}` in `public_values`" in loss.message
    project.forget_modules()
    assert not written(source, public_values=[f"limiting:{name}"])[0].diagnostics
