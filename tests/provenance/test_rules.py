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
