"""Python syntax as a flat list that is the same under every layout, comment, local name and version of Python."""

import ast
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, TypeVar

from contractc.provenance.scopes import Comprehension, Function, Import, Scope, dotted

T = TypeVar("T")

_IGNORED = frozenset({"ctx", "kind", "type_comment", "type_params", "returns", "simple", "str"})
_NOTES = frozenset({"description", "title", "examples", "deprecated", "json_schema_extra"})
_FIELDS = frozenset({"Field", "field", "Query", "Body"})


def flattened(
    root: ast.AST, scope: Scope, outer: Callable[[Scope, tuple[str, ...], bool], T | None], *, decorated: bool = True
) -> Iterator[str | T]:
    """`outer` gives what stands for a dotted name, told whose it is and whether that scope is inside the root.

    Where it gives None, the name is a local one. `super().x` comes to it as `super.x`.
    """
    inside: set[Scope] = set()
    numbers: dict[str, int] = {}

    def local(name: str, owner: Scope) -> str:
        return name if owner.is_class else f"${numbers.setdefault(name, len(numbers))}"

    pending: list[tuple[Any, Scope]] = [(root, scope)]
    while pending:
        node, at = pending.pop()
        if not isinstance(node, ast.AST):
            yield node
        elif isinstance(node, ast.Constant):
            yield spelled(node.value)
        elif names := _names(node):
            owner = at.owner(names[0], getattr(node, "lineno", 0))
            if (found := outer(owner, names, owner in inside)) is not None:
                yield found
            else:
                yield ".".join((local(names[0], owner), *names[1:]))
        else:
            inner = at
            if isinstance(node, Function | ast.ClassDef | Comprehension):
                inside.add(inner := at.child(node))
            parts: list[tuple[Any, Scope]] = [(f"({type(node).__name__}", at)]
            for field, value in _fields(node, at):
                if field in ("name", "arg") and not isinstance(node, ast.keyword):
                    value = None if node is root else local(value, at)
                if value is None or (field == "decorator_list" and node is root and not decorated):
                    continue
                where = at if field in ("decorator_list", "bases", "keywords", "args") else inner
                items = value if isinstance(value, list) else [value]
                parts += [(field, at)] if items else []
                parts += ((item if isinstance(item, ast.AST) else str(item), where) for item in items)
            pending += reversed([*parts, (")", at)])


def spelled(value: object) -> str:
    """A constant. `repr` follows the Unicode version, and refuses a long integer."""
    return hex(value) if type(value) is int else ascii(value)


def default_parts(value: ast.AST) -> list[ast.AST]:
    """What gives a field its default, of the expression after its `=`."""
    if isinstance(value, ast.Call) and is_field(value):
        return [*value.args[:1], *(k.value for k in value.keywords if k.arg in ("default", "default_factory", None))]
    return [value]


def is_field(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and not _FIELDS.isdisjoint(dotted(node.func)[-1:])


def imports(scope: Scope, name: str) -> bool:
    return any(isinstance(each.value, Import) for each in scope.bindings.get(name, ()))


def _names(node: ast.AST) -> tuple[str, ...]:
    match node:
        case ast.Attribute(ast.Call(ast.Name("super")), name):
            return "super", name
    return dotted(node)


def _fields(node: ast.AST, scope: Scope) -> Iterator[tuple[str, Any]]:
    """Those that can change what the code accepts or gives. What an error says cannot."""
    match node:
        case ast.Raise(exc=ast.Call(func=cls)) if not isinstance(scope.live(cls), FunctionType):
            yield "exc", cls
        case ast.Assert():
            yield "test", node.test
        case ast.arg():
            yield "arg", node.arg
        case ast.AnnAssign() if not scope.is_class:
            yield from (("target", node.target), ("value", node.value))
        case ast.Set() if all(isinstance(each, ast.Constant) for each in node.elts):
            yield "elts", sorted(spelled(vars(each)["value"]) for each in node.elts)
        case ast.JoinedStr():  # Python 3.12 leaves empty texts in some.
            yield "values", [each for each in node.values if getattr(each, "value", None) != ""]
        case ast.Call() if is_field(node):
            yield from (("args", node.args), ("keywords", [k for k in node.keywords if k.arg not in _NOTES]))
        case _:
            for field, value in sorted(ast.iter_fields(node), key=lambda each: each[0]):
                if isinstance(value, list):
                    value = [each for each in value if not _does_nothing(each)]
                if field not in _IGNORED and value is not None:
                    yield field, value


def _does_nothing(node: object) -> bool:
    """An import counts where its names are used."""
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass | ast.Import | ast.ImportFrom)
