"""Putting expressions in the terms that an emitter supports, with the same answers and the same lack of one."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeAlias

from contractc import ir
from contractc.emitting.emitter import Feature
from contractc.ir.expressions import with_bodies, with_evaluated
from contractc.ir.rules import Message
from contractc.rules import SortError, call, const, rebuild
from contractc.rules.operations import CORE, OPERATIONS
from contractc.rules.sorts import is_plain

Present: TypeAlias = frozenset[ir.Expr]
"""What the tests on the way have shown not to be null."""

_TAKING_NULL = frozenset({"eq", "ne", "if", "list", "contains"})
"""The core operations that have an answer for null in some operand."""


class Unsupported(Exception):
    """An expression cannot be given to the emitter."""


class Expressions:
    def __init__(
        self,
        features: Collection[Feature],
        operations: Collection[str],
        exactly: Callable[[ir.Type], ir.Type],
    ) -> None:
        """`exactly` lowers a type that a value is asked to fit, and raises Unsupported if that loses anything."""
        self._features = features
        self._operations = {*CORE, *operations}
        self._exactly = exactly
        self._functions: dict[int, tuple[ir.Function, ir.Function]] = {}
        """By identity, each with its lowered form."""

    def rule(self, rule: ir.Rule) -> ir.Rule:
        self._need("rules")
        return replace(rule, test=self.of(rule.test), message=self._message(rule.message))

    def step(self, step: ir.Step) -> ir.Step:
        self._need("steps")
        return replace(step, result=self.of(step.result))

    def of(self, expr: ir.Expr, present: Present = frozenset()) -> ir.Expr:
        match expr:
            case ir.Call():
                return self._call(expr, present)
            case ir.Matches() | ir.Regex():
                self._need("patterns")
            case ir.Get() if expr.lookup:
                self._need("lookups")
            case ir.Has() if expr.field.lookup:
                self._need("lookups")
            case ir.Each(op="sort_by"):
                self._need("functions")
            case ir.Apply():
                self._need("functions")
                expr = replace(expr, function=self._function(expr.function))
            case ir.Fits():
                self._need("fits")
                expr = replace(expr, type=self._exactly(expr.type))
        if expr.sort.kind == "set" and "to_set" not in self._operations:
            raise Unsupported
        needed = ir.operands(expr)[:1] if isinstance(expr, ir.Get | ir.Matches | ir.Each) else ()
        needed = (expr.field.target,) if isinstance(expr, ir.Has) else needed
        return rebuild(expr, lambda part: self._operand(part, present, is_needed=any(part is one for one in needed)))

    def _need(self, feature: Feature) -> None:
        if feature not in self._features:
            raise Unsupported

    def _operand(self, expr: ir.Expr, present: Present, *, is_needed: bool) -> ir.Expr:
        """Where null has no answer anyway, nothing else has to refuse it."""
        if is_needed and isinstance(expr, ir.Call) and expr.op == "cast":
            present |= {expr.args[0]}
        return self.of(expr, present)

    def _call(self, expr: ir.Call, present: Present) -> ir.Expr:
        match expr.op, expr.args:
            case "cast", [operand] if "cast" not in self._operations:
                may_be_null = operand.sort.nullable and operand not in present
                if not _holds(expr.sort, operand.sort) or (may_be_null and not expr.sort.nullable):
                    raise Unsupported
                return self.of(operand, present)
            case "contains", [ir.Call(op="to_set", args=[items]), item] if "to_set" not in self._operations:
                expr = replace(expr, args=(items, item))
        args = []
        for at, arg in enumerate(expr.args):
            known = present
            if expr.op == "if" and at:
                known |= _shown(expr.args[0], holds=at == 1)
            elif expr.op in ("and", "or"):
                present |= _shown(arg, holds=expr.op == "and")
            args.append(self._operand(arg, known, is_needed=expr.op in CORE and expr.op not in _TAKING_NULL))
        try:
            if expr.op in self._operations:
                is_same = expr.op == "cast" or all(a.sort == b.sort for a, b in zip(args, expr.args, strict=True))
                return replace(expr, args=tuple(args)) if is_same else call(expr.op, *args)
            if expansion := OPERATIONS[expr.op].expansion:
                return self.of(expansion(call, *args), present)
        except SortError:
            pass  # Its operands fitted only as values of any sort.
        raise Unsupported

    def _message(self, message: Message) -> Message:
        def shown(hole: ir.Expr) -> str | ir.Expr:
            try:
                return self.of(hole)
            except Unsupported:
                return "…"

        return tuple(part if isinstance(part, str) else shown(part) for part in message)

    def _function(self, function: ir.Function) -> ir.Function:
        def lowered(statement: ir.Statement) -> ir.Statement:
            if isinstance(statement, ir.Refuse):
                return replace(statement, message=self._message(statement.message))
            return with_bodies(with_evaluated(statement, self.of), lambda body: tuple(map(lowered, body)))

        if id(function) not in self._functions:
            self._functions[id(function)] = function, replace(function, body=tuple(map(lowered, function.body)))
        return self._functions[id(function)][1]


def _holds(wide: ir.Sort, narrow: ir.Sort) -> bool:
    """Whether every value of one sort, null apart, is one of another and means the same there."""
    if wide.kind == "any":
        return narrow.kind == "any" or (is_plain(narrow) and narrow.kind != "set")
    if (wide.kind, narrow.kind) == ("number", "integer"):
        return True
    return wide.kind == narrow.kind and (not (wide.item and narrow.item) or _holds(wide.item, narrow.item))


def _shown(test: ir.Expr, *, holds: bool) -> Present:
    """What is not null once a test has had this outcome."""
    match test:
        case ir.Call(op="not", args=[inner]):
            return _shown(inner, holds=not holds)
        case ir.Call(op="and" | "or") if holds == (test.op == "and"):
            return frozenset().union(*(_shown(part, holds=holds) for part in test.args))
        case ir.Call(op="eq" | "ne", args=[subject, other]) if other == const(None) and holds == (test.op == "ne"):
            return frozenset({subject})
    return frozenset()
