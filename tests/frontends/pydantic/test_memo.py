"""Plain nodes are lowered once, and only those that are truly alike share a type."""

from contractc import ir

HEAD = "from typing import *\nfrom pydantic import *\n"


def field_types(result):
    objects = (d for d in result.contract.definitions if isinstance(d.type, ir.Object))
    return {f"{d.name}.{field.name}": field.type for d in objects for field in d.type.fields}


def compiled(project, *lines):
    return project.compile(HEAD + "\n".join(lines))


def test_equal_nodes_share_one_type(project):
    result = compiled(project, "class A(BaseModel): x: list[int] | None", "class B(BaseModel): x: list[int] | None")
    types = field_types(result)
    assert types["A.x"] is types["B.x"]


def test_values_that_python_holds_equal_stay_apart(project):
    result = compiled(project, "class A(BaseModel): one: Literal[1]; yes: Literal[True]; real: Literal[1.0]")
    assert [type_.values[0].text for type_ in field_types(result).values()] == ["1", "true", "1.0"]


def test_the_config_and_the_view_count(project):
    result = compiled(
        project,
        "class A(BaseModel): s: str; f: float",
        "class B(BaseModel, str_max_length=3, allow_inf_nan=True): s: str; f: float",
    )
    types = field_types(result)
    assert (types["A.s"], types["B.s"]) == (ir.String(), ir.String(max_length=3))
    assert (types["BInput.f"], types["B.f"]) == (ir.Number(), ir.union(ir.Number(), ir.Null()))


def test_a_loss_is_reported_at_every_use(project):
    field = "x: dict[Annotated[float, Field(gt=0)], int]"
    result = compiled(project, f"class A(BaseModel): {field}", f"class B(BaseModel): {field}")
    assert [(found.code, found.subject) for found in result.diagnostics] == [("loss/key", "A.x"), ("loss/key", "B.x")]
