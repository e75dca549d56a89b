"""Evaluating expressions, functions and rules over parsed JSON."""

import decimal
import json
from collections.abc import Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, TypeAlias

from contractc import ir, patterns
from contractc.rules.operations import OPERATIONS, NoAnswer
from contractc.rules.operations.row import meaning, non_null

Variables: TypeAlias = Mapping[str, Any]
Predicates: TypeAlias = Mapping[str, Callable[..., object]]

ABSENT: Any = object()
_NO_PREDICATES: Predicates = MappingProxyType({})
# A result that would need more digits than this has no answer, rather than a rounded one.
_EXACT = decimal.Context(prec=10_000, traps=[decimal.Inexact, decimal.InvalidOperation, decimal.Overflow])


class Refusal(NoAnswer):
    """A function has refused its value."""

    def __init__(self, message: str, code: str | None, at: ir.Path) -> None:
        super().__init__(message)
        self.message, self.code, self.at = message, code, at


def passes(rule: ir.Rule, variables: Variables, predicates: Predicates = _NO_PREDICATES) -> bool:
    return Interpreter(predicates).refusal(rule, variables) is None


def message(rule: ir.Rule, variables: Variables) -> str:
    return Interpreter().text(rule.message, variables)


def evaluate(expr: ir.Expr, variables: Variables, predicates: Predicates = _NO_PREDICATES) -> Any:
    """The value as JSON holds it. Raises NoAnswer."""
    return Interpreter(predicates).value(expr, variables)


def _has_no_types(type_: ir.Type, value: Any) -> bool:
    raise NoAnswer("no definitions were supplied")


@dataclass(frozen=True)
class Interpreter:
    predicates: Predicates | None = None
    fits: Callable[[ir.Type, Any], bool] = _has_no_types

    def refusal(self, rule: ir.Rule, variables: Variables) -> Refusal | None:
        """Why a rule fails; None if it passes."""
        try:
            if self.value(rule.test, variables) is True:
                return None
        except Refusal as own:
            return Refusal(own.message, own.code or rule.code, (*rule.at, *own.at))
        except NoAnswer:
            pass
        return Refusal(self.text(rule.message, variables), rule.code, rule.at)

    def text(self, parts: Iterable[str | ir.Expr], variables: Variables) -> str:
        return "".join(part if isinstance(part, str) else self._shown(part, variables) for part in parts)

    def value(self, expr: ir.Expr, variables: Variables) -> Any:
        def of(operand: ir.Expr) -> Any:
            return self.value(operand, variables)

        match expr:
            case ir.Const():
                return expr.value.value
            case ir.Regex():
                return expr.pattern
            case ir.Var():
                if expr.name not in variables:
                    raise NoAnswer(f"no {expr.name} was supplied")
                return variables[expr.name]
            case ir.Get():
                return _read(expr, of(expr.target))
            case ir.Has():
                return find(non_null(of(expr.field.target)), expr.field)[1] is not ABSENT
            case ir.Matches():
                if not isinstance(text := of(expr.text), str):
                    raise NoAnswer("a pattern needs a string")
                return patterns.search(expr.pattern, text)
            case ir.Fits():
                return self.fits(expr.type, of(expr.value))
            case ir.Predicate():
                given = [non_null(of(arg)) if at in expr.needs else of(arg) for at, arg in enumerate(expr.args)]
                return _ask(self.predicates or {}, expr.name, given)
            case ir.Apply():
                own = {var.name: of(arg) for var, arg in zip(expr.function.parameters, expr.args, strict=True)}
                last = self._run(expr.function.body, own)
                assert isinstance(last, ir.Return), expr.function.name
                return self.value(last.value, own)
            case ir.Each():
                return self._each(expr, variables)
            case ir.Call(op="and" | "or"):
                return (all if expr.op == "and" else any)(non_null(of(arg)) for arg in expr.args)
            case ir.Call(op="if"):
                return of(expr.args[1] if non_null(of(expr.args[0])) else expr.args[2])
            case ir.Call():
                return _attempt(OPERATIONS[expr.op].meaning, expr, [of(arg) for arg in expr.args])

    def _each(self, expr: ir.Each, variables: Variables) -> Any:
        scopes = ({**variables, expr.var: item} for item in _items(self.value(expr.over, variables)))
        kept = (scope for scope in scopes if not expr.where or non_null(self.value(expr.where, scope)))
        if expr.op == "sort_by":
            order = _attempt(sorted, kept, key=lambda scope: meaning(self.value(expr.body, scope), expr.body.sort))
            return [scope[expr.var] for scope in order]
        results = (self.value(expr.body, scope) for scope in kept)
        return list(results) if expr.op == "map" else (all if expr.op == "all" else any)(map(non_null, results))

    def _run(self, body: Iterable[ir.Statement], variables: dict[str, Any]) -> ir.Jump | ir.Return | None:
        """The statement that ended the body early, if any did."""
        for statement in body:
            left: ir.Jump | ir.Return | None = None
            match statement:
                case ir.Assign():
                    variables[statement.target.name] = self.value(statement.value, variables)
                case ir.If():
                    holds = non_null(self.value(statement.test, variables))
                    left = self._run(statement.then if holds else statement.otherwise, variables)
                case ir.For():
                    left = self._fold(statement, variables)
                case ir.Block():
                    left = self._run(statement.body, variables)
                    left = None if left == ir.Jump("leave", statement.label) else left
                case ir.Refuse():
                    raise Refusal(self.text(statement.message, variables), statement.code, statement.at)
                case _:
                    left = statement
            if left:
                return left
        return None

    def _fold(self, loop: ir.For, variables: dict[str, Any]) -> ir.Jump | ir.Return | None:
        for item in _items(self.value(loop.over, variables)):
            variables[loop.item.name] = item
            left = self._run(loop.body, variables)
            if left and left != ir.Jump("continue"):
                return None if left == ir.Jump("break") else left
        return None

    def _shown(self, expr: ir.Expr, variables: Variables) -> str:
        try:
            value = self.value(expr, variables)
        except NoAnswer:
            return "?"
        match value:
            case str():
                return value
            case float() if value.is_integer() and abs(value) < 1e21:
                return str(int(value))  # JavaScript cannot tell 5.0 from 5.
        return json.dumps(value, ensure_ascii=False)


def _attempt(function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    try:
        with decimal.localcontext(_EXACT):
            return function(*args, **keywords)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise NoAnswer(str(error)) from None


def _items(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise NoAnswer("a loop needs a list")
    return value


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
    _, value = find(non_null(entries), field)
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
