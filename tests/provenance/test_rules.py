"""A rule holds a value only when its source shows that it is a constant."""

from pathlib import Path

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


def test_a_lambda_in_a_postponed_annotation_is_read_like_any_other(written, project):
    source = """
        from __future__ import annotations
        from typing import Annotated
        from pydantic import AfterValidator, BaseModel, BeforeValidator
        from config import KEY, WORD
        def exactly(given, word):
            assert given == word
            return given
        class Model(BaseModel):
            plain: Annotated[str, AfterValidator(lambda v: exactly(v, WORD))]
            split: Annotated[list[str], BeforeValidator(lambda v: [each.strip() for each in v.split(",")])]
            secret: Annotated[str, AfterValidator(lambda v: exactly(v, KEY))]
            twin: Annotated[str, AfterValidator(lambda v, word=WORD: exactly(v, word))]
            other_twin: Annotated[str, AfterValidator(lambda v, word=KEY: exactly(v, word))]
    """
    project.write("postponed.py", source)
    result, output = written("import postponed\nclass Holder(BaseModel):\n    model: postponed.Model")
    assert "hunter2" not in output
    assert "harmless" in output
    found = [
        (each.subject, Path(each.span.file).name, each.span.line) for each in result.diagnostics if not each.target
    ]
    lost = enumerate(["secret", "twin", "other_twin"], 11)
    assert found == [(f"Model.{name}", "postponed.py", line) for line, name in lost]
