import sqlite3
from typing import Annotated

import httpx
import pytest
from langchain_core.tools import InjectedToolArg, StructuredTool
from pydantic import BaseModel, ConfigDict, Field, ValidationError

import contractc
from tests.cases import tools_field


class SortArgs(BaseModel):
    by: str


class Table:
    def filter(self, column: str, limit: Annotated[int, Field(gt=0)] = 5, schema: str = "main") -> str:
        """Keep some rows.

        Args:
            column: What to look at.
        """
        return f"{schema}.{column}:{limit}"

    @contractc.tool(args=SortArgs)
    def sort(self, by): ...

    @contractc.tool(hidden=["user"])
    def join_all(self, others: list[sqlite3.Cursor] | None, user: str, call: Annotated[str, InjectedToolArg]): ...


@pytest.mark.parametrize("name", tools_field.EXPECT)
def test_models_agree_with_the_field_cases(name):
    model, expected = contractc.model_from_function(getattr(tools_field, name)), tools_field.EXPECT[name]
    properties = model.model_json_schema()["properties"]
    assert list(properties) == expected["params"]
    assert all(phrase in properties[key]["description"] for key, phrase in expected["descriptions"].items())
    for arguments in expected["valid"]:
        assert model.model_validate(arguments).model_dump(mode="json", exclude_unset=True) == arguments
    for arguments in expected["invalid"]:
        with pytest.raises(ValidationError):
            model.model_validate(arguments)


@pytest.mark.filterwarnings("ignore:Field name")
def test_a_model_works_as_a_langchain_args_schema():
    model = contractc.model_from_function(Table.filter)
    tool = StructuredTool.from_function(Table().filter, args_schema=model)
    assert (model.__name__, model.__doc__) == ("FilterSchema", "Keep some rows.")
    assert tool.args["column"]["description"] == "What to look at."
    assert tool.invoke({"column": "a", "schema": "x"}) == "x.a:5"
    with pytest.raises(ValidationError):
        tool.invoke({"column": "a", "limit": 0})


def test_a_class_gives_hand_written_models_first():
    class Strict(BaseModel):
        model_config = ConfigDict(extra="forbid")

    models = contractc.models_from_class(Table, base=Strict, overrides={"filter": Strict}, types={sqlite3.Cursor: int})
    assert (models["filter"], models["sort"], models["join_all"].__name__) == (Strict, SortArgs, "JoinAllSchema")
    assert models["join_all"](others=[1]).model_dump() == {"others": [1]}
    for arguments in ({"others": ["a"]}, {"others": None, "user": "ann"}):
        with pytest.raises(ValidationError):
            models["join_all"](**arguments)
    with pytest.raises(ValueError, match="Did you mean `sort`"):
        contractc.models_from_class(Table, overrides={"srot": Strict})
    with pytest.raises(TypeError):
        contractc.model_from_function(Table)


@pytest.mark.filterwarnings("ignore:Default value")
def test_a_class_that_nobody_wrote_for_it():
    models = contractc.models_from_class(httpx.Client)
    assert models["get"](url="/").url == "/"
    assert models["request"].model_json_schema()["required"] == ["method", "url"]
