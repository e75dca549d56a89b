"""A rule holds a value only when its source shows that it is a constant."""

import pytest

from tests.cases.provenance import CONSTANT, HOLDERS, SECRET

CHECKED = """
    class Model(BaseModel):
        code: Annotated[str, AfterValidator(check)]
"""
GLOBAL = """
    def check(v):
        if v != VALUE:
            raise ValueError("wrong")
        return v
"""


def losses(result):
    return [(each.code, each.subject) for each in result.diagnostics if each.target is None]


@pytest.mark.parametrize("kind", SECRET)
def test_a_rule_on_a_secret_is_a_loss(written, kind):
    result, output = written(SECRET[kind], GLOBAL, CHECKED)
    assert "hunter2" not in output
    assert losses(result) == [("loss/validator", "Model.code")]


@pytest.mark.parametrize("kind", CONSTANT)
def test_a_rule_on_a_constant_is_carried(written, kind):
    result, output = written(CONSTANT[kind], GLOBAL, CHECKED)
    assert not losses(result)
    assert "harmless" in output


@pytest.mark.parametrize("kind", HOLDERS)
def test_however_a_validator_holds_a_value_only_a_constant_is_written(written, kind):
    assert "hunter2" not in written(SECRET["environ"], HOLDERS[kind], CHECKED)[1]
    result, output = written(CONSTANT["imported"], HOLDERS[kind], CHECKED)
    assert not losses(result)
    assert "harmless" in output


def test_one_secret_closure_does_not_spoil_the_others(written):
    result, output = written(
        SECRET["environ"],
        HOLDERS["closure"],
        """
        WORD = "harmless"
        class Model(BaseModel):
            a: Annotated[str, AfterValidator(check)]
            b: Annotated[str, AfterValidator(make("plain"))]
            c: Annotated[str, AfterValidator(make(WORD))]
        """,
    )
    assert losses(result) == [("loss/validator", "Model.a")]
    assert [word in output for word in ("hunter2", "plain", "harmless")] == [False, True, True]


def test_the_loss_says_where_the_value_comes_from(written):
    result, _ = written(SECRET["re-exported"], GLOBAL, CHECKED)
    assert "depends on `os.environ`" in result.diagnostics[0].message


@pytest.mark.parametrize("check", ["VALUE.join", "{'a': VALUE}.get", "operator.methodcaller('__add__', VALUE)"])
def test_a_built_in_that_holds_a_secret_does_not_give_it_away(written, check):
    later = "class Model(BaseModel):\n    code: Annotated[str, AfterValidator(check), Field(max_length=9)]"
    assert "hunter2" not in written(SECRET["environ"], f"import operator\ncheck = {check}", later)[1]


def test_settings_that_a_validator_builds_are_not_their_defaults(written):
    settings = "from pydantic_settings import BaseSettings\nclass _Settings(BaseSettings):\n    key: str = 'dev'"
    result, _ = written(settings, "def check(v): assert v == _Settings().key; return v", CHECKED)
    assert losses(result) == [("loss/validator", "Model.code")]
