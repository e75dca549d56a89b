# ruff: noqa: E501
import importlib
import inspect

import pytest

import contractc
from contractc import ir
from tests.cases.tools_field import EXPECT
from tests.support.tools import Tools, compile_tools


@pytest.fixture(scope="module")
def shop():
    return Tools(contractc.compile("tests.cases.tools_field", functions=True, emit="jsonschema"))


@pytest.mark.parametrize("name", EXPECT)
def test_field_cases(shop, name):
    schema, expected = shop.schema(name), EXPECT[name]
    assert list(schema["properties"]) == expected["params"]
    assert schema["required"] == expected["required"]
    for parameter, phrase in expected["descriptions"].items():
        assert phrase in schema["properties"][parameter]["description"]
    assert all(shop.accepts(name, arguments) for arguments in expected["valid"])
    assert not any(shop.accepts(name, arguments) for arguments in expected["invalid"])


PRELUDE = """
from __future__ import annotations
import collections.abc, dataclasses, enum, functools, typing
from datetime import date
from typing import *
from pydantic import *
from typing_extensions import Doc
if TYPE_CHECKING:
    from decimal import Decimal
    import uuid as ids
    from nowhere import Missing
    Pair = tuple[Decimal, int]
class Cat(BaseModel):
    kind: Literal["cat"] = Field(alias="type")
class Dog(BaseModel):
    kind: Literal["dog"] = Field(alias="type")
class Options(typing.TypedDict):
    depth: int
    tag: NotRequired[str]
def wrapped(function):
    @functools.wraps(function)
    def call(*args, **kwargs): ...
    return call
def _send(to: str, text: str, urgent: bool = False): ...
"""

# The code that makes `f`, arguments that it takes, and arguments that it does not.
CASES = {
    "no parameters": ("def f(): ...", [{}], [{"a": 1}, []]),
    "async": ("async def f(a: int): ...", [{"a": 1}], [{}, {"a": 1, "b": 2}]),
    "unannotated": ("def f(a, b=1): ...", [{"a": [None]}, {"a": 1, "b": "x"}], [{"b": 1}]),
    "positional only": ("def f(a: int, /, *, b: str): ...", [{"a": 1, "b": ""}], [{"b": ""}]),
    "typed kwargs": ("def f(a: int, **more: str): ...", [{"a": 1, "x": "y"}], [{"a": 1, "x": 2}]),
    "untyped kwargs": ("def f(**more): ...", [{"x": [1]}], [1]),
    "unpack": ("def f(**o: Unpack[Options]): ...", [{"depth": 1}, {"depth": 1, "tag": ""}], [{}, {"depth": 1, "o": 1}]),
    "typed dict": ("def f(o: list[Options]): ...", [{"o": [{"depth": 1}]}], [{"o": [{"depth": "x"}]}]),
    "guarded import": ("def f(a: Pair, b: ids.UUID | None = None): ...", [{"a": ["1.5", 2]}], [{"a": ["x", 2]}, {"a": ["1", 2], "b": "x"}]),
    "missing name": ("def f(a: list[Missing[int]], b: int): ...", [{"a": [{}], "b": 1}], [{"a": 1, "b": 1}, {"a": [], "b": ""}]),
    "not a type": ("def f(a: 'some words', b: int): ...", [{"a": 1, "b": 1}], [{"a": 1, "b": ""}]),
    "inner quotes": ("def f(a: Optional['date']): ...", [{"a": "2024-05-01"}, {"a": None}], [{"a": "May"}]),
    "wrapped": ("@wrapped\n@functools.cache\ndef f(a: date): ...", [{"a": "2024-05-01"}], [{"a": 1.5}, {}]),
    "validate_call": ("@validate_call\ndef f(a: PositiveInt): ...", [{"a": 1}], [{"a": 0}]),
    "partial": ("f = functools.partial(_send, 'ann', urgent=True)", [{"text": ""}], [{"text": "", "to": ""}, {"text": "", "urgent": False}]),
    "lambda": ("f = lambda a, b=2: a", [{"a": 1}], [{"b": 1}]),
    "callable object": ("class _F:\n def __call__(self, a: date): ...\nf = _F()", [{"a": "2024-05-01"}], [{"a": "May"}]),
    "awkward names": ("def f(self: int, cls: int, model_dump: int, __x: int): ...", [{"self": 1, "cls": 1, "model_dump": 1, "__x": 1}], [{"cls": 1, "model_dump": 1, "__x": 1}]),
    "aliases": ("def f(a: int = Field(validation_alias=AliasChoices('x', 'y'))): ...", [{"x": 1}, {"y": 1}], [{"a": 1}]),
    "factory": ("def f(a: list[int] = Field(default_factory=list, max_length=1)): ...", [{}, {"a": [1]}], [{"a": [1, 2]}]),
    "ellipsis": ("def f(a: int = Field(..., gt=0), b=Field(1)): ...", [{"a": 1}], [{}, {"a": 0}]),
    "both fields": ("def f(a: Annotated[int, Field(gt=0)] = Field(5, lt=9)): ...", [{}, {"a": 8}], [{"a": 0}, {"a": 9}]),
    "optional bound": ("def f(a: int | None = Field(None, ge=1)): ...", [{"a": None}, {"a": 1}], [{"a": 0}]),
    "tagged": ("def f(a: Cat | Dog = Field(discriminator='kind')): ...", [{"a": {"type": "dog"}}], [{"a": {"kind": "dog"}}]),
    "implicit optional": ("def f(a: int = None): ...", [{}, {"a": 1}], [{"a": None}]),
    "sentinel": ("def f(a: int = object()): ...", [{}, {"a": 1}], [{"a": "x"}]),
    "protocol": ("class P(Protocol):\n def m(self): ...\ndef f(a: dict[str, P | None]): ...", [{"a": {"x": 1}}], [{"a": []}]),
    "hashable": ("def f(a: collections.abc.Hashable): ...", [{"a": "x"}, {"a": 1.5}, {"a": None}], [{"a": []}]),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_arguments(project, case):
    code, valid, invalid = CASES[case]
    tools = compile_tools(project, PRELUDE + code, "shop.py:f")
    assert [tools.accepts("f", each) for each in valid + invalid] == [True] * len(valid) + [False] * len(invalid)
    assert list(tools.losses) == (["f.a"] if case in ("missing name", "not a type", "protocol") else [])


def test_what_is_written_on_a_parameter_wins_over_the_docstring(project):
    code = '''
def f(a: Annotated[int, "Plain."], b: Annotated[int, Doc("Doc.")], c: int = Field(description="Field."),
      d: int = Field(1, title="Dee", examples=[2], deprecated="Use c.")):
    """Args:
        a: No.
        b: No.
        c: No.
        d: Docstring.
    """
'''
    fields = compile_tools(project, PRELUDE + code, "shop.py:f").fields("f")
    assert [field.notes.description for field in fields.values()] == ["Plain.", "Doc.", "Field.", "Docstring."]
    assert fields["d"].notes == ir.Notes("Docstring.", "Dee", (ir.Json("2"),), "Use c.")


def test_a_default_is_kept_only_where_its_json_gives_it_back(project):
    code = "items = iter([1])\ndef f(a=date.min, b: date = date.min, c: Iterable[int] = items, d=(1, 2)): ..."
    fields = compile_tools(project, PRELUDE + code, "shop.py:f").fields("f")
    assert [field.default and field.default.value for field in fields.values()] == [None, "0001-01-01", None, [1, 2]]


def test_a_field_that_pydantic_refuses_is_an_error_at_its_parameter(project):
    with pytest.raises(contractc.CompileError, match="parameter `a`: cannot specify both"):
        code = "def f(a: Annotated[int, Field(default_factory=int)] = Field(3)): ..."
        compile_tools(project, PRELUDE + code, "shop.py:f")


def test_equal_annotations_keep_their_own_order(project):
    tools = compile_tools(project, PRELUDE + "def f(a: Literal[1, 2], b: Literal[2, 1]): ...", "shop.py:f")
    assert [each["enum"] for each in tools.schema("f")["properties"].values()] == [[1, 2], [2, 1]]


@pytest.mark.parametrize("view", ["both", "input", "output"])
def test_results_are_output_views_and_arguments_input_views(project, view):
    code = """
class Row(BaseModel):
    n: int = Field(validation_alias="in", serialization_alias="out")
def f(row: Row) -> Awaitable[list[Row]]: ...
def pet() -> Annotated[Cat | Dog, Field(discriminator="kind")]: ...
def hope() -> PositiveInt: ...
"""
    tools = compile_tools(project, PRELUDE + code, ["shop.py:f", "shop.py:pet", "shop.py:hope"], view=view)
    assert tools.accepts("f", {"row": {"in": 1}})
    assert tools.accepts("f", [{"out": 1}], "result")
    assert not tools.accepts("f", [{"in": 1}], "result")
    assert tools.by_name["pet"].result.tag.keys == ("type",)
    assert tools.accepts("hope", 0, "result")
    made = {each.name: each.tool for each in tools.result.contract.definitions if each.tool}
    assert made == {"FArgs": "f", "PetArgs": "pet", "HopeArgs": "hope"}


def test_losses_name_the_parameter_and_its_line(project):
    source = """
        import sqlite3, typing, pydantic
        def f(
            a: int,  # not (b
            db: sqlite3.Connection,
            *rest: int,
            b: typing.Annotated[int, pydantic.BeforeValidator(int)],
            **more: sqlite3.Row,
        ) -> sqlite3.Cursor: ...
        def g() -> sqlite3.Cursor: ...
    """
    losses = compile_tools(project, source, functions=True).losses
    lines = {subject: loss.span.line for subject, loss in losses.items()}
    assert lines == {"f.db": 4, "f.rest": 5, "f.b": 6, "f.more": 7, "f.result": 8, "g.result": 9}


CLASS = '''
    from __future__ import annotations
    import functools
    class Base:
        def find(self, text: str) -> list[str]:
            """Look for text."""
        def old(self, a: int): ...
    class Store(Base):
        Size = int
        old = None
        def __init__(self, url): ...
        def find(self, text: str, limit: Size = 1) -> list[str]: ...
        def list(this) -> list[int]: ...
        @staticmethod
        def parse(text: str): ...
        @classmethod
        async def open(cls, url: str): ...
        first = functools.partialmethod(find, limit=1)
        @functools.cache
        def cached(self, a: int): ...
        @property
        def size(self): raise RuntimeError
        @functools.cached_property
        def lazy(self): raise RuntimeError
        def _private(self): ...
    store = Store("")
    def ping(host: str): ...
    LIST = [store.find, ping]
    DICT = {"look": store.find, "seek": store.find, "grab": Store.list}
'''


@pytest.mark.parametrize("source", ["Store", "store"])
def test_a_class_or_an_instance_gives_its_public_methods(project, source):
    tools = compile_tools(project, CLASS, f"shop.py:{source}")
    assert {name: list(tools.fields(name)) for name in tools.by_name} == {
        "cached": ["a"],
        "find": ["text", "limit"],
        "first": ["text"],
        "list": [],
        "open": ["url"],
        "parse": ["text"],
    }
    assert tools.by_name["find"].notes.description == "Look for text."
    assert tools.by_name["list"].result == ir.Array(ir.Integer())
    assert not tools.losses


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (":LIST", {"find": ["text", "limit"], "ping": ["host"]}),
        (":DICT", {"grab": [], "look": ["text", "limit"], "seek": ["text", "limit"]}),
        (":Store.find", {"find": ["text", "limit"]}),
        (":store.parse", {"parse": ["text"]}),
        ("", {"ping": ["host"]}),
    ],
)
def test_other_sources(project, source, expected):
    tools = compile_tools(project, CLASS, f"shop.py{source}", functions=True)
    assert {name: list(tools.fields(name)) for name in tools.by_name} == expected


@pytest.mark.parametrize("source", ["pandas:DataFrame", "httpx:Client"])
def test_every_public_method_of_a_large_class_gets_a_contract(source):
    module, name = source.split(":")
    cls = getattr(importlib.import_module(module), name)
    result = contractc.compile(source)
    public = {name for name, _ in inspect.getmembers(cls, inspect.isroutine) if not name.startswith("_")}
    assert {tool.name for tool in result.contract.tools} == public
    assert " at 0x" not in repr(result)


def test_words_on_the_one_member_of_an_optional_describe_the_parameter(project):
    source = """
        from typing import Annotated
        from pydantic import Field
        def f(a: Annotated[int, Field(description="One.")] | None, b: Annotated[int, "Half."] | str): ...
    """
    contract = project.compile(source, functions=True).contract
    assert [field.notes.description for field in contract.resolve(contract.tools[0].args).fields] == ["One.", ""]


def test_a_default_from_the_clock_or_the_environment_is_left_out(project, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "secret")
    source = """
        import datetime as dt, os
        from pydantic import Field
        KEY = os.environ["SHOP_KEY"]
        HEADER = f"Bearer {KEY}"
        LIMIT = 5
        def other():
            LIMIT = os.getenv("LIMIT")
        def book(
            day: dt.date = dt.date.today(), at: dt.time = dt.time(9, 30), header: str = HEADER, /, limit: int = LIMIT,
            *, key: str = Field(os.getenv("SHOP_KEY")), note: str = "now()",
        ) -> None: ...
    """
    contract = project.compile(source, functions=True).contract
    fields = contract.resolve(contract.tools[0].args).fields
    assert not any(field.required for field in fields)
    known = {field.name: field.default.value for field in fields if field.default}
    assert known == {"at": "09:30:00", "limit": 5, "note": "now()"}


def test_a_decorator_without_wraps_is_seen_through(project):
    project.write(
        "timing.py",
        """
        def timed(function):
            def wrapper(*args, **kwargs):
                return function(*args, **kwargs)
            return wrapper
        def with_user(function):
            def wrapper(token: str, *args, **kwargs):
                return function(token.upper(), *args, **kwargs)
            return wrapper
        """,
    )
    source = """
        from timing import timed, with_user
        @timed
        @timed
        def find(phrase: str) -> int: "Find it."
        @with_user
        def leave(user: str) -> int: ...
    """
    contract = project.compile(source, functions=True).contract
    found = [(t.name, t.notes.description, [f.name for f in contract.resolve(t.args).fields]) for t in contract.tools]
    assert found == [("find", "Find it.", ["phrase"]), ("leave", "", ["token"])]
