"""Iterators and unpacking, whose meaning depends on the syntax around them, and which may raise `ValueError`."""

import ast
import itertools
from collections.abc import Mapping
from typing import Any

from contractc import ir
from contractc.frontends.pydantic.validators.conversions import has_fixed_length, members
from contractc.frontends.pydantic.validators.effects import resolved
from contractc.frontends.pydantic.validators.library import call_library, length
from contractc.frontends.pydantic.validators.logic import FALSE
from contractc.frontends.pydantic.validators.operators import equal, order, subscript
from contractc.frontends.pydantic.validators.refusals import Trace
from contractc.frontends.pydantic.validators.sequences import OPEN, equally_long, sliced
from contractc.frontends.pydantic.validators.source import Source
from contractc.frontends.pydantic.validators.values import Data, Known, Untranslatable, Value
from contractc.rules import negate

_ITERATORS = (enumerate, zip, itertools.pairwise)
_COLLECTORS = (list, tuple, set, frozenset, dict, sorted)


def is_iterator(function: Any) -> bool:
    return any(function is maker for maker in _ITERATORS)


def iterated(
    node: ast.Call, source: Source, trace: Trace, function: Any, args: list[Value], keywords: Mapping[str, Value]
) -> Value:
    """A call that makes an iterator. It is read as a list, which is right only if it is gone through once."""
    reader = _reader(node, source)
    if reader is None:
        raise Untranslatable("an iterator must go straight to a loop")
    keywords = dict(keywords)
    strict = keywords.pop("strict", Known(False)) if function is zip else Known(False)
    if not (isinstance(strict, Known) and type(strict.value) is bool):
        raise Untranslatable
    items = call_library(function, args, keywords)
    if strict.value and (uneven := negate(equally_long(args))) != FALSE and not trace.rules_out(uneven):
        if not _reads_all(reader, source):
            raise Untranslatable("the loop may stop before the lengths are compared")
        with trace.given(uneven):
            trace.refuse(["must have equally many items"], None, source.span(node))
    return items


def _reader(node: ast.expr, source: Source) -> ast.AST | None:
    """The loop, comprehension or builtin that an expression goes straight to."""

    def is_it(other: ast.expr) -> bool:  # An idiom may have copied it.
        return type(other) is type(node) and _extent(other) == _extent(node)

    for parent in ast.walk(source.tree):
        match parent:
            case ast.For(iter=items) if is_it(items):
                return parent
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                if any(is_it(clause.iter) for clause in parent.generators):
                    return parent
            case ast.Call(function, args) if any(map(is_it, args)):
                return parent if resolved(function, source, {}) in (*_ITERATORS, *_COLLECTORS) else None
    return None


def _extent(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _reads_all(reader: ast.AST | None, source: Source) -> bool:
    """Whether it goes on to the end, unless it raises."""
    match reader:
        case ast.For():
            return not any(isinstance(inner, ast.Break | ast.Return) for inner in ast.walk(reader))
        case ast.Call(function) if resolved(function, source, {}) is enumerate:
            return _reads_all(_reader(reader, source), source)
        case ast.Call(function):
            return resolved(function, source, {}) in _COLLECTORS
    return isinstance(reader, ast.ListComp | ast.SetComp | ast.DictComp)


def unpacked(value: Value, target: ast.Tuple | ast.List, source: Source, trace: Trace) -> list[tuple[ast.expr, Value]]:
    """Each part of a target, with what it is given."""
    parts = [part.value if isinstance(part, ast.Starred) else part for part in target.elts]
    star = next((at for at, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
    if star is None and (has_fixed_length(value) or not all(isinstance(part, ast.Name) for part in parts)):
        if len(members(value)) != len(parts):
            raise Untranslatable
        return list(zip(parts, members(value), strict=True))
    if not any(isinstance(node, ast.Assign) and target in node.targets for node in ast.walk(source.tree)):
        raise Untranslatable
    size, before = len(parts) - (star is not None), len(parts) if star is None else star
    items = [subscript(value, Known(at if at < before else at - size)) for at in range(size)]
    if star is None:
        fits, wanted = equal(length(value), Known(size)), f"{size}"
    else:
        rest = sliced(value, Known(star), Known(star - size) if star < size else OPEN)
        items.insert(star, call_library(list, [rest], {}))
        fits, wanted = order("ge", length(value), Known(size)), f"at least {size}"
    # Any other length is a `ValueError`, and so a refusal.
    with trace.given(negate(fits)):
        trace.refuse([f"must have {wanted} {_noun(value)}"], None, source.span(target))
    return list(zip(parts, items, strict=True))


def _noun(value: Value) -> str:
    for expr in ir.subexpressions(value.expr) if isinstance(value, Data) else ():
        match expr:
            case ir.Call("split", (_, ir.Const(separator))):
                return f"parts, separated by {separator.text}"
    return "items"
