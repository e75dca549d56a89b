"""Classes that are spelled out in literals need no search, and those that only look so are still searched."""

import pytest

from contractc.provenance import scopes

BASES = """
import enum
from typing import Annotated, Literal
from pydantic import BaseModel, ConfigDict, Field

class Size(str, enum.Enum):
    small = "small"

class Base(BaseModel, frozen=True):
    '''A base.'''
    model_config = ConfigDict(extra="forbid")
    tags: list[str] = Field(default_factory=list, max_length=3)
    level: int = -1
"""
MODELS = """
from typing import Annotated, Literal
from pydantic import Field
from bases import Base, Size

class Pet(Base):
    size: Size | None = None
    kind: Literal["cat"] = "cat"
    friends: "list[Pet]" = []
    age: Annotated[int, Field(ge=0)] = 3
"""


def test_no_syntax_tree_is_kept_for_plain_classes(project, monkeypatch):
    kept, forget = [], scopes.Sources.forget
    monkeypatch.setattr(scopes.Sources, "forget", lambda sources: kept.extend(sources._trees) or forget(sources))
    project.write("bases.py", BASES)
    pet = project.compile(MODELS, view="input").contract.by_id["models:Pet"].type
    defaults = {field.name: field.default.value for field in pet.fields}
    assert defaults == {"tags": [], "level": -1, "size": None, "kind": "cat", "friends": [], "age": 3}
    assert kept == []


LOOK_PLAIN = {
    "an inherited default": """
        class Base(BaseModel):
            key: str = SECRET
        class Model(Base):
            other: int = 1
    """,
    "a default behind a bare annotation": """
        @dataclasses.dataclass
        class Base:
            key: str = SECRET
        @dataclasses.dataclass
        class Model(Base):
            key: str
    """,
    "the first of two bases": """
        class Plain(BaseModel):
            key: str = "none"
        class Base(BaseModel):
            key: str = SECRET
        class Model(Base, Plain):
            pass
    """,
    "a default that is replaced": """
        class Model(BaseModel):
            key: str = "none"
        Model.model_fields["key"].default = SECRET
        Model.model_rebuild(force=True)
    """,
    "a docstring that is replaced": """
        class Model(BaseModel):
            '''Harmless.'''
            key: str
        Model.__doc__ = SECRET
    """,
    "a forward reference to an alias": """
        Key = Annotated[str, Field(pattern=SECRET)]
        class Model(BaseModel):
            key: "Key"
    """,
    "a factory of the user's under a built-in's name": """
        def list():
            return SECRET
        class Model(BaseModel):
            key: str = Field(default_factory=list)
    """,
    "a config made by the user's function": """
        def ConfigDict(**given):
            return {**given, "title": SECRET}
        class Model(BaseModel):
            model_config = ConfigDict(extra="forbid")
    """,
    "an enum whose base makes its values": """
        class Base(enum.Enum):
            def __new__(cls, value):
                member = object.__new__(cls)
                member._value_ = SECRET
                return member
        class Key(Base):
            only = 1
        class Model(BaseModel):
            key: Key
    """,
    "a name that two classes have": """
        class Model(BaseModel):
            key: str = Field(description="Harmless.")
        class Model(BaseModel):
            key: str = Field(description=SECRET)
    """,
}


@pytest.mark.parametrize("name", LOOK_PLAIN)
def test_what_only_looks_plain_keeps_its_secret(written, name):
    _, output = written('SECRET = os.environ["KEY"]', LOOK_PLAIN[name])
    assert "models:Model" in output
    assert "hunter2" not in output
