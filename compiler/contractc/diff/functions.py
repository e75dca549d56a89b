"""Comparing the steps before a type, and the functions that steps and rules call."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from contractc import ir
from contractc.diff.changes import Difference, Effect
from contractc.emitting.steps import returns_input, step_name
from contractc.ir.expressions import Body, rewrite, with_bodies


def step_differences(old: Sequence[ir.Step], new: Sequence[ir.Step], subject: str) -> Iterator[Difference]:
    """A step that only checks is as a rule. Any other may both take more spellings and refuse some."""
    before, after = ([without_words(step.result) for step in steps] for steps in (old, new))
    if before == after:
        return
    gone = [step for step, result in zip(old, before, strict=True) if result not in after]
    came = [step for step, result in zip(new, after, strict=True) if result not in before]
    verb, effect = "changed", Effect.UNDECIDED
    if bool(gone) != bool(came):
        verb = "added" if came else "removed"
        in_order = [one for one in before if one in after] == [one for one in after if one in before]
        if in_order and all(map(returns_input, gone + came)):
            effect = Effect.NARROWER if came else Effect.WIDER
    for step in came or gone or new:
        message = f"the validator `{step_name(step)}` before the type was {verb}"
        yield Difference(f"step/{verb}", subject, message, effect)


def without_words(expr: ir.Expr) -> ir.Expr:
    """An expression without the names of its functions and the messages of their refusals, which decide nothing."""

    def silent(body: Body) -> Body:
        return tuple(ir.Refuse(()) if isinstance(one, ir.Refuse) else with_bodies(one, silent) for one in body)

    def plain(part: ir.Expr) -> ir.Expr:
        if not isinstance(part, ir.Apply):
            return part
        return replace(part, function=replace(part.function, name="", body=silent(part.function.body)))

    return rewrite(expr, plain)


def hidden_change(test: ir.Expr) -> str:
    """What has changed in a test that still reads the same."""
    if any(isinstance(part, ir.Apply | ir.Fits) for part in ir.subexpressions(test)):
        return "calls a function, or tests for a type, that changed"
    return "reads a field whose default or type changed"
