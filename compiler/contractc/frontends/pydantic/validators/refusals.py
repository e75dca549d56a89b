"""The places where a function raises, and the rules that they become."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import TypeAlias

from contractc import ir
from contractc.frontends.pydantic.validators.conversions import Loop
from contractc.frontends.pydantic.validators.logic import FALSE, TRUE, simplify
from contractc.provenance import Provenance
from contractc.rules import call, conjoin, const, each, negate

Guard: TypeAlias = ir.Expr | Loop
Parts: TypeAlias = Sequence[str | ir.Expr]

ELIDED = "…"
"""In a message, in place of what a rule cannot show."""


@dataclass
class Trace:
    """What the translation of one validator has passed through, and found."""

    provenance: Provenance
    guards: list[Guard] = field(default_factory=list)
    """The tests and loops around the current statement. Earlier raises leave none, as their rules come first."""
    calls: list[FunctionType] = field(default_factory=list)
    refusals: list[ir.Rule] = field(default_factory=list)
    undecided: list[ir.Expr] = field(default_factory=list)
    """The tests on which the type of some value has depended."""
    may_assign: bool = False
    """Whether the validator is given a model on which an assignment runs no checks."""
    has_assigned: bool = False

    def rules_out(self, test: ir.Expr) -> bool:
        """Whether the way to the current statement plainly contradicts a test."""
        tests = [guard for guard in reversed(self.guards) if not isinstance(guard, Loop)]
        tests += [rule.test for rule in self.refusals]
        return any(simplify(conjoin(*parts), {}) == FALSE for parts in ([test, *tests], [*tests, test]))

    @contextmanager
    def given(self, guard: Guard) -> Iterator[None]:
        self.guards.append(guard)
        try:
            yield
        finally:
            self.guards.pop()

    def refuse(self, message: Parts, code: str | None, span: ir.Span | None) -> None:
        """Record a raise at the current statement."""
        failing: ir.Expr = TRUE
        for guard in reversed(self.guards):
            if isinstance(guard, Loop):
                message = [of_first(part, guard.only(failing)) for part in message]
                failing = guard.test("any", failing)
            else:
                failing = conjoin(guard, failing)
        if simplify(failing, {}) != FALSE:
            named = (function.__name__ for function in self.calls if function.__name__.isidentifier())
            self.refusals.append(
                ir.Rule(negate(failing), code or next(named, "value_error"), _merged(message), (), span)
            )


def of_first(part: str | ir.Expr, offenders: Loop) -> str | ir.Expr:
    """Part of a message from inside a loop, for the first item that raises."""
    if isinstance(part, str) or offenders.var not in ir.subexpressions(part):
        return part
    if offenders.over.sort.kind != "list":
        return ELIDED
    where = None if offenders.where == TRUE else offenders.where
    return call("index", each("map", offenders.var.name, offenders.over, part, where), const(0))


def _merged(message: Parts) -> tuple[str | ir.Expr, ...]:
    merged: list[str | ir.Expr] = []
    for part in filter(None, message):
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part
        else:
            merged.append(part)
    return tuple(merged)
