"""Taking out whatever depends on a value that is not known, so that what is left refuses no more than the source."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

from contractc import ir
from contractc.ir.expressions import Body, bodies, with_bodies
from contractc.rules.logic import FALSE, TRUE
from contractc.rules.passes.jumps import ends, exits, lands_at
from contractc.rules.rewrite import conjoin, disjoin, negate

ELIDED = "…"
"""In a message, in place of what cannot be shown."""

Reason = TypeVar("Reason")


def without_unknowns(
    body: Body, unknown: Mapping[str, Reason], accept: ir.Return
) -> tuple[Body, list[Reason], list[Reason]]:
    """`unknown` says why each of some variables is not known, and `accept` is what to do on giving up.

    Beside the body come the reasons for which a refusal was lost, and those for which the result was.
    """
    remover = _Remover(dict(unknown), accept)
    while remover.spread(body, None, ()):
        pass
    return remover.remove(body, refuses_later=False, surely_refuses=False), remover.refusals, remover.results


class _Remover(Generic[Reason]):
    def __init__(self, unknown: dict[str, Reason], accept: ir.Return) -> None:
        self.unknown, self.accept = unknown, accept
        self.refusals: list[Reason] = []
        self.results: list[Reason] = []
        self._left: dict[int, Reason] = {}
        """The loops and blocks, by `id`, that are left when something unknown holds."""

    def reason(self, *roots: ir.Expr) -> Reason | None:
        names = (each.name for each in ir.subexpressions(*roots) if isinstance(each, ir.Var))
        return next((self.unknown[name] for name in names if name in self.unknown), None)

    def control(self, statement: ir.Statement) -> Reason | None:
        """Why it is not known which of the statements inside this one run."""
        tested = self.reason(*ir.evaluated(statement)) if isinstance(statement, ir.If | ir.For) else None
        return tested or self._left.get(id(statement))

    def spread(self, body: Body, control: Reason | None, around: tuple[ir.Statement, ...]) -> bool:
        """Returns whether anything more turned out to be unknown."""
        count = len(self.unknown) + len(self._left)
        for statement in body:
            if isinstance(statement, ir.Assign) and (why := self.reason(statement.value) or control):
                self.unknown.setdefault(statement.target.name, why)
            elif isinstance(statement, ir.Jump) and control:
                self._left.setdefault(id(next(s for s in reversed(around) if lands_at(statement, s))), control)
            for inner in bodies(statement):
                self.spread(inner, control or self.control(statement), (*around, statement))
        return len(self.unknown) + len(self._left) > count

    def remove(self, body: Body, *, refuses_later: bool, surely_refuses: bool) -> Body:
        done: list[ir.Statement] = []
        for statement in reversed(body):
            refuses = any(isinstance(each, ir.Refuse) for each in ir.statements([statement]))
            leaves = any(exits(statement))
            if why := self.control(statement):
                is_moot = not leaves and (surely_refuses or ends((statement,)))
                if not is_moot and (refuses or (leaves and refuses_later)):
                    self.refusals.insert(0, why)
                if leaves:
                    self.results.insert(0, why)
                done += self._instead(statement, leaves)
            elif isinstance(statement, ir.Refuse):
                parts = (ELIDED if not isinstance(p, str) and self.reason(p) else p for p in statement.message)
                done.append(replace(statement, message=tuple(parts)))
            elif isinstance(statement, ir.Return) and (why := self.reason(statement.value)):
                self.results.insert(0, why)
                done.append(self.accept)
            elif not (isinstance(statement, ir.Assign) and statement.target.name in self.unknown):
                later = refuses_later or (refuses and isinstance(statement, ir.For))
                sure = surely_refuses and not leaves
                done.append(with_bodies(statement, partial(self.remove, refuses_later=later, surely_refuses=sure)))
            refuses_later |= refuses
            surely_refuses = not leaves and (surely_refuses or ends((statement,)))
        return tuple(reversed(done))

    def _instead(self, statement: ir.Statement, leaves: bool) -> Body:
        """What is still known of a statement whose course is not."""
        match statement:
            case ir.If(test, (ir.Refuse(),) as then, ()) if (surely := self._bound(test, FALSE)) != FALSE:
                return (ir.If(surely, self.remove(then, refuses_later=False, surely_refuses=False)),)
            case ir.If(test, _, ()) if leaves:
                return (ir.If(self._bound(test, TRUE), (self.accept,)),)
        if leaves:
            return (self.accept,)
        return (ir.Refuse((ELIDED,)),) if ends((statement,)) else ()

    def _bound(self, test: ir.Expr, guess: ir.Expr) -> ir.Expr:
        """With `FALSE`, a test that holds only if this one does. With `TRUE`, one that holds whenever this one does."""
        if not self.reason(test):
            return test
        if isinstance(test, ir.Call) and test.op == "not":
            return negate(self._bound(test.args[0], negate(guess)))
        if not (isinstance(test, ir.Call) and test.op in ("and", "or")):
            return guess
        # What follows an unknown operand may have an answer only because of it.
        parts = []
        for arg in test.args:
            parts.append(self._bound(arg, guess))
            if self.reason(arg) and (test.op == "and") == (guess == TRUE):
                break
        return (conjoin if test.op == "and" else disjoin)(*parts)
