"""Expressions as one line of text, in the manner of a contract file."""

import json
from collections.abc import Mapping
from typing import Any

from contractc import ir

_CHOICE, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _ATOM = range(9)

_INFIX: Mapping[str, tuple[str, int]] = {
    "or": ("or", _OR),
    "and": ("and", _AND),
    "eq": ("==", _COMPARISON),
    "ne": ("!=", _COMPARISON),
    "lt": ("<", _COMPARISON),
    "le": ("<=", _COMPARISON),
    "gt": (">", _COMPARISON),
    "ge": (">=", _COMPARISON),
    "add": ("+", _SUM),
    "sub": ("-", _SUM),
    "mul": ("*", _PRODUCT),
    "div": ("/", _PRODUCT),
    "mod": ("%", _PRODUCT),
}
_OTHER_SPELLINGS: Mapping[str, str] = {"contains": "in", "neg": "-", "index": "[]", "list": "[]"}
_MATCHERS = {"none": "matches", "start": "matches_start", "both": "matches_whole"}
_RESERVED = frozenset({"value", "args", "result", "context", "null", "true", "false"})
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def spelling(op: str) -> str:
    return _INFIX[op][0] if op in _INFIX else _OTHER_SPELLINGS.get(op, op)


def describe(expr: ir.Expr) -> str:
    """For people to read. The fields of `value` and `args` appear bare, by their JSON keys."""
    return _show(expr, _RESERVED)


def _show(expr: ir.Expr, taken: frozenset[str], level: int = _CHOICE) -> str:
    text, binding = _render(expr, taken)
    return text if binding >= level else f"({text})"


def _render(expr: ir.Expr, taken: frozenset[str]) -> tuple[str, int]:
    match expr:
        case ir.Const():
            text = _constant(expr.value.value, expr.sort)
            return text, _SIGN if text.startswith("-") else _ATOM
        case ir.Var():
            return expr.name, _ATOM
        case ir.Get():
            return _field(expr, taken), _ATOM
        case ir.Has():
            return f"has({_field(expr.field, taken)})", _ATOM
        case ir.Matches():
            return f"{_MATCHERS[expr.pattern.anchor]}({_show(expr.text, taken)}, {_pattern(expr.pattern)})", _ATOM
        case ir.Predicate():
            return f"{expr.name}({', '.join(_show(arg, taken) for arg in expr.args)})", _ATOM
        case ir.Regex():
            return _pattern(expr.pattern), _ATOM
        case ir.Fits():
            name = expr.type.id if isinstance(expr.type, ir.Ref) else expr.type.kind
            return f"fits({_show(expr.value, taken)}, {name})", _ATOM
        case ir.Apply():
            return f"{expr.function.name}({', '.join(_show(arg, taken) for arg in expr.args)})", _ATOM
        case ir.Call(op="cast"):
            return _render(expr.args[0], taken)
        case ir.Each():
            return f"[{_loop(expr, taken)}]" if expr.op == "map" else f"{expr.op}({_loop(expr, taken)})", _ATOM
        case ir.Call():
            return _operation(expr, taken)


def _operation(expr: ir.Call, taken: frozenset[str]) -> tuple[str, int]:
    def show(operand: ir.Expr, level: int = _CHOICE) -> str:
        return _show(operand, taken, level)

    match expr.op, expr.args:
        case "not", (ir.Call(op="contains", args=(whole, part)),):
            return f"{show(part, _SUM)} not in {show(whole, _SUM)}", _COMPARISON
        case "contains", (whole, part):
            return f"{show(part, _SUM)} in {show(whole, _SUM)}", _COMPARISON
        case "not", (test,):
            return f"not {show(test, _SUM)}", _NOT
        case "neg", (number,):
            return f"-{show(number, _ATOM)}", _SIGN
        case "if", (test, then, otherwise):
            return f"{show(then, _OR)} if {show(test, _OR)} else {show(otherwise)}", _CHOICE
        case "index", (target, key):
            return f"{show(target, _ATOM)}[{show(key)}]", _ATOM
        case "list", items:
            return f"[{', '.join(map(show, items))}]", _ATOM
        case op, (first, *rest) if op in _INFIX:
            symbol, level = _INFIX[op]
            # Brackets that precedence would not need keep `and` apart from `or`, and comparisons from chaining.
            right = _NOT if level < _NOT else level + 1
            left = level if level > _COMPARISON else right
            return f" {symbol} ".join([show(first, left), *(show(arg, right) for arg in rest)]), level
        case op, (ir.Each(op="map") as loop,) if op != "len":
            return f"{op}({_loop(loop, taken)})", _ATOM
    return f"{expr.op}({', '.join(map(show, expr.args))})", _ATOM


def _loop(expr: ir.Each, taken: frozenset[str]) -> str:
    inside = taken | {expr.var}
    where = f" if {_show(expr.where, inside, _OR)}" if expr.where else ""
    return f"{_show(expr.body, inside)} for {expr.var} in {_show(expr.over, taken, _OR)}{where}"


def _field(expr: ir.Get, taken: frozenset[str]) -> str:
    if not expr.key.isidentifier():
        return f"{_show(expr.target, taken, _ATOM)}[{_quote(expr.key)}]"
    if isinstance(expr.target, ir.Var) and expr.target.name in ("value", "args") and expr.key not in taken:
        return expr.key
    return f"{_show(expr.target, taken, _ATOM)}.{expr.key}"


def _constant(value: Any, sort: ir.Sort) -> str:
    if isinstance(value, list) and sort.item:
        return f"[{', '.join(_constant(item, sort.item) for item in value)}]"
    if value is not None and sort.kind in ("decimal", "date", "time", "datetime", "duration"):
        return f"{sort.kind}({_quote(value)})"
    return _quote(value)


def _pattern(pattern: ir.Pattern) -> str:
    source = f"(?{pattern.flags}){pattern.source}" if pattern.flags else pattern.source
    return f"`{source}`" if source.isprintable() and "`" not in source else _quote(source)


def _quote(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
