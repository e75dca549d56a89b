"""Evaluating expressions and rules over parsed JSON."""

import json
from collections.abc import Callable, Coroutine, Mapping
from datetime import timedelta
from decimal import Decimal
from types import MappingProxyType
from typing import Any, TypeAlias

from contractc import ir
from contractc.reference.operations import NoAnswer, apply, needed
from contractc.reference.spellings import write_duration

Variables: TypeAlias = Mapping[str, Any]
Predicates: TypeAlias = Mapping[str, Callable[..., object]]

ABSENT: Any = object()
_NO_PREDICATES: Predicates = MappingProxyType({})


def passes(rule: ir.Rule, variables: Variables, predicates: Predicates = _NO_PREDICATES) -> bool:
    try:
        return evaluate(rule.test, variables, predicates) is True
    except NoAnswer:
        return False


def message(rule: ir.Rule, variables: Variables) -> str:
    return "".join(part if isinstance(part, str) else _shown(part, variables) for part in rule.message)


def evaluate(expr: ir.Expr, variables: Variables, predicates: Predicates = _NO_PREDICATES) -> Any:
    """The value as JSON would hold it, except that a computed decimal or duration is a `Decimal` or `timedelta`."""

    def of(operand: ir.Expr) -> Any:
        return evaluate(operand, variables, predicates)

    match expr:
        case ir.Const():
            return expr.value.value
        case ir.Var():
            if expr.name not in variables:
                raise NoAnswer(f"no {expr.name} was supplied")
            return variables[expr.name]
        case ir.Get():
            return _read(expr, of(expr.target))
        case ir.Has():
            return find(needed(of(expr.field.target)), expr.field)[1] is not ABSENT
        case ir.Matches():
            from contractc import patterns

            return bool(patterns.search(expr.pattern, needed(of(expr.text))))
        case ir.Predicate():
            given = (needed(of(arg)) if at in expr.needs else of(arg) for at, arg in enumerate(expr.args))
            return _ask(predicates, expr.name, list(map(_spelled, given)))
        case ir.Each():
            scopes = ({**variables, expr.var: item} for item in needed(of(expr.over)))
            kept = (scope for scope in scopes if not expr.where or needed(evaluate(expr.where, scope, predicates)))
            results = (evaluate(expr.body, scope, predicates) for scope in kept)
            return list(results) if expr.op == "map" else (all if expr.op == "all" else any)(map(needed, results))
        case ir.Call(op="and" | "or"):
            return (all if expr.op == "and" else any)(needed(of(arg)) for arg in expr.args)
        case ir.Call(op="if"):
            return of(expr.args[1] if needed(of(expr.args[0])) else expr.args[2])
        case ir.Call():
            return apply(expr.op, [of(arg) for arg in expr.args], [arg.sort for arg in expr.args])


def find(entries: Any, field: ir.Field | ir.Get) -> tuple[ir.Path, Any]:
    """Where an object holds a field, and its value there; `ABSENT` if it has none."""
    for path in field.places:
        value = entries
        for step in path:
            if isinstance(step, str):
                value = value.get(step, ABSENT) if isinstance(value, dict) else ABSENT
            else:
                value = value[step] if isinstance(value, list) and -len(value) <= step < len(value) else ABSENT
        if value is not ABSENT:
            return path, value
    return (), ABSENT


def _read(field: ir.Get, entries: Any) -> Any:
    _, value = find(needed(entries), field)
    if value is not ABSENT:
        return value
    return None if field.default is None else field.default.value


def _ask(predicates: Predicates, name: str, arguments: list[Any]) -> bool:
    try:
        answer = predicates[name](*arguments)
    except Exception as error:
        raise NoAnswer(f"the predicate {name} is missing or failed") from error
    if isinstance(answer, Coroutine):
        answer.close()
    if not isinstance(answer, bool):
        raise NoAnswer(f"the predicate {name} did not return a boolean")
    return answer


def _spelled(value: Any) -> Any:
    """A computed decimal or duration as JSON holds it."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return write_duration(value) if isinstance(value, timedelta) else value


def _shown(expr: ir.Expr, variables: Variables) -> str:
    try:
        value = _spelled(evaluate(expr, variables))
    except NoAnswer:
        return "?"
    match value:
        case str():
            return value
        case float() if value.is_integer() and abs(value) < 1e21:
            return str(int(value))  # JavaScript cannot tell 5.0 from 5.
    return json.dumps(value, ensure_ascii=False)
