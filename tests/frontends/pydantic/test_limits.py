import pytest

import contractc

PRELUDE = """
from typing import Generic, TypeVar
from pydantic import BaseModel
from typing_extensions import TypeAliasType, TypedDict
T = TypeVar("T")
"""
GROWING = """
Tree = TypeAliasType("Tree", "T | list[Tree[tuple[T, T]]]", type_params=(T,))
"""


def repeated(count, annotation):
    return f"_X = int\nfor _ in range({count}): _X = {annotation}\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (repeated(40, "tuple[_X, _X]") + "Pairs = _X", "limit/expansion"),
        (repeated(40, "tuple[_X, _X]") + "def f(x: _X): ...", "limit/expansion"),
        (GROWING + "Numbers = Tree[int]", "limit/expansion"),
        (GROWING + "def f(x: Tree[int]): ...", "limit/expansion"),
        (repeated(3000, "list[_X]") + "Lists = _X", "limit/nesting"),
        (repeated(3000, "list[_X]") + "def f() -> _X: ...", "limit/nesting"),
    ],
    ids=lambda text: text.splitlines()[-1],
)
def test_too_large_a_type_is_refused_with_its_place(project, code, expected):
    with pytest.raises(contractc.CompileError) as refusal:
        project.compile(PRELUDE + code, functions=True)
    [problem] = refusal.value.diagnostics
    assert (problem.code, problem.span.file) == (expected, str(project.root / "models.py"))


def test_fifty_levels_compile(project):
    code = repeated(25, "dict[str, _X] | int | None") + "class Deep(BaseModel):\n    x: _X\ndef f(x: _X): ..."
    result = project.compile(PRELUDE + code, functions=True, emit=["zod", "python", "jsonschema"])
    assert result.diagnostics == ()


def test_a_source_with_only_skipped_types_says_why(project):
    code = 'class Chain(TypedDict, Generic[T]):\n    next: "Chain[list[T]]"'
    with pytest.raises(contractc.CompileError) as refusal:
        project.compile(PRELUDE + code)
    assert [each.code for each in refusal.value.diagnostics] == ["source/skipped", "source/empty"]
