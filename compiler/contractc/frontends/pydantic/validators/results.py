"""What untranslated code plainly gives besides its declared type. Pydantic does not check it, and sends it as it is.

Only evidence counts: an expression that shows nothing is taken to keep the declared type.
"""

import ast
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from contractc import ir
from contractc.frontends.pydantic.validators.effects import resolved, unbound
from contractc.frontends.pydantic.validators.source import Source, source_of
from contractc.frontends.pydantic.validators.values import Untranslatable
from contractc.frontends.python.outline import is_standard

_TEXT, _LIST, _MAP = ir.String(), ir.Array(ir.Unknown()), ir.Map(ir.String(), ir.Unknown())
_MADE_BY: Mapping[Any, ir.Type] = {
    type(None): ir.Null(), bool: ir.Boolean(), int: ir.Integer(), len: ir.Integer(), float: ir.Number(), str: _TEXT,
    **dict.fromkeys((list, tuple, set, frozenset, sorted), _LIST), dict: _MAP, json.dumps: _TEXT,
    json.loads: ir.Unknown(),
}  # fmt: skip
_METHODS: Mapping[str, ir.Type] = {
    **dict.fromkeys(("split", "rsplit", "splitlines", "partition", "rpartition", "findall"), _LIST),
    **dict.fromkeys(("join", "format", "strftime", "isoformat"), _TEXT),
    **dict.fromkeys(("timestamp", "total_seconds"), ir.Number()),
}
_SORTS: Mapping[ir.Type, tuple[str, ...]] = {
    ir.Boolean(): ("boolean",), ir.Integer(): ("integer", "number"), ir.Number(): ("number",), _TEXT: ("string",),
    _LIST: ("list",), _MAP: ("map", "object"),
}  # fmt: skip
_DEEPEST_CALL = 4


def other_results(function: Any, declared: ir.Sort) -> ir.Type:
    """What a validator may return that is not of the sort that it is given."""
    found = _returned(function, 0)
    if declared.kind == "any":  # There is no telling what is new.
        return ir.union(*(type_ for type_ in found if type_ == ir.Null()))
    return ir.union(*(type_ for type_ in found if declared.kind not in _SORTS.get(type_, ())))


def lets_null_through(function: Any) -> bool:
    """Whether a `wrap` validator, which sees what was sent whatever the declared type, hands a null straight back."""
    body = _body_of(function, 0)
    return body is not None and any(
        isinstance(node, ast.If | ast.IfExp)
        and ast.unparse(node.test) in (f"{body.parameter} is None", f"not {body.parameter}")
        and ast.unparse(node.body[-1] if isinstance(node, ast.If) else ast.Return(node.body))
        in ("return", "return None", f"return {body.parameter}")
        for node in ast.walk(body.source.tree)
    )


def fields_cleared(method: Any) -> frozenset[str]:
    """The fields that a model validator or hook may set to None."""
    body = _body_of(method, 0)
    return frozenset(
        target.attr
        for node in (ast.walk(body.source.tree) if body else ())
        if body and isinstance(node, ast.Assign) and ir.Null() in body.types(node.value)
        for target in node.targets
        if isinstance(target, ast.Attribute) and ast.unparse(target.value) == body.parameter
    )


def _returned(function: Any, depth: int) -> list[ir.Type]:
    if body := _body_of(function, depth):
        return list(body.returns(body.source.body, ends=True))
    return [type_ for maker, type_ in _MADE_BY.items() if maker is function]


def _body_of(function: Any, depth: int) -> "_Body | None":
    function, position, _ = unbound(function)
    if not isinstance(function, FunctionType) or is_standard(function) or depth > _DEEPEST_CALL:
        return None
    try:
        source = source_of(function)
    except Untranslatable:
        return None
    names = source.positional_names
    return _Body(source, "".join(names[position : position + 1]), depth)


@dataclass(frozen=True, slots=True)
class _Body:
    source: Source
    parameter: str
    depth: int

    def returns(self, block: list[ast.stmt], *, ends: bool) -> Iterator[ir.Type]:
        """`ends` says that the function returns None if these statements finish."""
        for statement in block:
            last = ends and statement is block[-1]
            match statement:
                case ast.Return():
                    yield from self.types(statement.value or ast.Constant(None))
                    return
                case ast.Raise():
                    return
                case ast.If():
                    blocks = self._branches(statement.test, statement.body, statement.orelse)
                case ast.Try():
                    blocks = [statement.body + statement.orelse, *(handler.body for handler in statement.handlers)]
                case ast.Match():
                    blocks = [case.body for case in statement.cases]
                case ast.With():
                    blocks = [statement.body]
                case ast.For() | ast.While():
                    yield from self.returns(statement.body, ends=False)
                    blocks = [statement.orelse]
                case _:
                    continue
            for inner in blocks:
                yield from self.returns(inner, ends=last)
            if last:
                return
        if ends:
            yield ir.Null()

    def _branches(self, test: ast.expr, then: Any, otherwise: Any) -> list[Any]:
        """Without one that runs only if the argument is None, which the declared type then allows."""
        spared = {f"{self.parameter} is None": [otherwise], f"{self.parameter} is not None": [then]}
        return spared.get(ast.unparse(test), [then, otherwise])

    def types(self, node: ast.expr) -> list[ir.Type]:
        match node:
            case ast.Constant():
                return _returned(type(node.value), self.depth)
            case ast.JoinedStr():
                return [_TEXT]
            case ast.List() | ast.Tuple() | ast.Set() | ast.ListComp() | ast.SetComp():
                return [_LIST]
            case ast.Dict() | ast.DictComp():
                return [_MAP]
            case ast.Compare() | ast.UnaryOp(op=ast.Not()):
                return [ir.Boolean()]
            case ast.IfExp():
                return [t for part in self._branches(node.test, node.body, node.orelse) for t in self.types(part)]
            case ast.BoolOp(op, [*earlier, last]):
                found = [type_ for part in earlier for type_ in self.types(part)]
                return [t for t in found if t != ir.Null() or isinstance(op, ast.And)] + self.types(last)
            case ast.Name():
                return self._held(node)
            case ast.Call(ast.Attribute(attr="get"), [_], []):
                return [ir.Null()]
            case ast.Call() if function := resolved(node.func, self.source, {}):
                if found := _returned(function, self.depth + 1):
                    return found
        is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        return [_METHODS[node.func.attr]] if is_method and node.func.attr in _METHODS else []  # type: ignore[attr-defined]

    def _held(self, name: ast.Name) -> list[ir.Type]:
        """What was last assigned to a name above this use. A test of it since then is taken to rule out None."""
        above = [
            node for node in ast.walk(self.source.tree) if isinstance(node, ast.stmt) and node.lineno < name.lineno
        ]
        assignments = [
            node
            for node in above
            if isinstance(node, ast.Assign)
            and ast.unparse(node.targets[0]) == name.id
            and (node.end_lineno or 0) < name.lineno
        ]
        if not assignments:
            return []
        last = max(assignments, key=lambda node: node.lineno)
        tests = [node.test for node in above if isinstance(node, ast.If | ast.Assert) and node.lineno > last.lineno]
        is_tested = any(getattr(part, "id", "") == name.id for test in tests for part in ast.walk(test))
        return [type_ for type_ in self.types(last.value) if not (is_tested and type_ == ir.Null())]
