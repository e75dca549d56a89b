"""A name that cannot be read is skipped with a warning, unless it was named or is needed."""

import sys

import pytest

import contractc
from contractc import ir

HEAD = """
import enum, pydantic.v1, typing
from typing import *
from pydantic import *
class Good(BaseModel):
    litres: int
"""
PROXY = """
class _Lazy:
    def __getattribute__(self, name): raise RuntimeError("password=hunter2")
Odd = _Lazy()
"""
UNRESOLVED = "class Odd(BaseModel):\n    x: 'Gone'\n"
OLD = "class Odd(pydantic.v1.BaseModel):\n    x: int\n"
ODD = {
    "base model": "from pydantic import BaseModel as Odd\n__all__ = ['Odd', 'Good']",
    "old base model": "from pydantic.v1 import BaseModel as Odd\n__all__ = ['Odd', 'Good']",
    "unresolved": UNRESOLVED,
    "pydantic 1": OLD,
    "bare generic": "F = TypeVar('F', bound='Gone')\nclass Odd(BaseModel, Generic[F]):\n    x: F",
    "deferred build": "class _Raw: ...\nclass Odd(BaseModel, defer_build=True):\n    x: _Raw",
    "alias of a broken model": "class _Bad(BaseModel):\n    x: 'Gone'\nOdd = list[_Bad]",
    "lazy import": "__all__ = ['Odd', 'Good']\ndef __getattr__(name):\n"
    "    if name == 'Odd': import no_such_library\n    raise AttributeError(name)",
    "lazy exit": "__all__ = ['Odd']\ndef __getattr__(name):\n"
    "    raise (SystemExit if name == 'Odd' else AttributeError)",
    "proxy": PROXY,
}


def outcome(result):
    names = [definition.name for definition in result.contract.definitions]
    return names, [(each.code, each.severity, each.subject) for each in result.diagnostics]


@pytest.mark.parametrize("code", ODD.values(), ids=ODD)
def test_the_rest_of_the_module_compiles(project, code):
    result = project.compile(HEAD + code, functions=True)
    assert outcome(result) == (["Good"], [("source/skipped", "warning", "Odd")])
    assert "hunter2" not in result.diagnostics[0].message
    with pytest.raises(contractc.CompileError):
        contractc.compile("models.py:Odd")


@pytest.mark.parametrize(
    "code",
    [
        "__all__ = ['Good', 'Gone', 3, None, 'not a name']",
        "__all__ = None",
        "class _Meta(type):\n    def __eq__(cls, other): return cls is other\nclass Odd(metaclass=_Meta): ...",
        "from unittest.mock import MagicMock\nodd = MagicMock()",
    ],
)
def test_what_is_no_type_needs_no_warning(project, code):
    assert outcome(project.compile(HEAD + code)) == (["Good"], [])


@pytest.mark.filterwarnings("ignore:Mixing")
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (UNRESOLVED + "def order(x: Odd): ...", "source/unresolved"),
        (OLD + "def order(x: Odd): ...", "source/pydantic-1"),
        (OLD + "class Holder(BaseModel):\n    x: Odd", "source/pydantic-1"),
    ],
)
def test_one_that_is_needed_is_an_error(project, code, expected):
    with pytest.raises(contractc.CompileError) as refusal:
        project.compile(HEAD + code, functions=True)
    assert refusal.value.diagnostics[-1].code == expected


def test_the_uses_of_an_unbuilt_generic_compile(project):
    result = project.compile(HEAD + ODD["bare generic"] + "\nclass Van(BaseModel):\n    load: Odd[Good]")
    assert sorted(outcome(result)[0]) == ["Good", "OddOfGood", "Van"]


def test_a_name_that_a_package_exports_again_is_reported_once(project):
    project.write("shop/__init__.py", "from shop.stock import Good, Odd")
    project.write("shop/stock.py", HEAD + UNRESOLVED)
    assert outcome(contractc.compile("shop")) == (["Good"], [("source/skipped", "warning", "Odd")])


def test_any_model_will_do_as_a_parameter(project):
    result = project.compile(HEAD + "def save(record: BaseModel) -> None: ...", functions=True)
    assert [tool.name for tool in result.contract.tools] == ["save"] and not result.diagnostics


def test_annotations_that_only_a_type_checker_can_read(project):
    source = """
        from typing import TYPE_CHECKING, Unpack
        from pydantic import BaseModel, field_validator, model_validator
        from typing_extensions import TypedDict
        if TYPE_CHECKING:
            from datetime import date
            from typing import Self
            from no_such_library import Cart, Error, Info

        def _too_many(count: int) -> Error:
            return ValueError("too many")
        def _is_small(count: Cart) -> bool:
            return count <= 2

        class Order(BaseModel):
            count: int
            @field_validator("count")
            @classmethod
            def small(cls, count: int, info: Info) -> int:
                if not _is_small(count):
                    raise ValueError("too many")
                return count
            @model_validator(mode="after")
            def whole(self) -> Self:
                if self.count == 1:
                    raise _too_many(self.count)
                return self

        class _Keys(TypedDict):
            until: date

        def book(day: date | None, days: list[date], cart: Cart, **keys: Unpack[_Keys]) -> date: ...
    """
    project.write("now.py", source)
    project.write("quoted.py", "from __future__ import annotations\n" + (project.root / "now.py").read_text("utf-8"))
    # They are deferred without that import from Python 3.14.
    for file in ["quoted.py"] + ["now.py"] * (sys.version_info >= (3, 14)):
        result = contractc.compile(file, functions=True)
        assert [each.subject for each in result.diagnostics if "Order" not in each.subject] == ["book.cart"]
        assert "Order.count" not in [each.subject for each in result.diagnostics]
        ((book,), day) = result.contract.tools, ir.Temporal("date")
        types = [field.type for field in result.contract.resolve(book.args).fields]
        assert [*types, book.result] == [ir.union(day, ir.Null()), ir.Array(day), ir.Opaque("Cart"), day, day]


def test_a_model_that_is_built_only_inside_another(project):
    project.write("pets.py", "from pydantic import BaseModel\nclass Pet(BaseModel):\n    toy: 'Good'")
    project.write("homes.py", HEAD + "from pets import Pet\nclass Home(BaseModel):\n    pet: Pet\nHome.model_rebuild()")
    result = contractc.compile("homes.py")
    assert (sorted(outcome(result)[0]), result.diagnostics) == (["Good", "Home", "Pet"], ())
    for command in ("compile", "verify"):
        run = project.run(command, "homes.py", "--emit", "python=checks")
        assert run.status == 0, run.stderr
    assert '"litres"' in project.run("show", "Pet", "homes.py", "--example").stdout
