"""Comparing rules, and the steps that run before a type."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from contractc import ir
from contractc.commands.diff.changes import Difference, Effect
from contractc.emitting.steps import returns_input, step_name
from contractc.rules import describe

_UNDECISIVE: dict[type, str] = {ir.Get: "required", ir.Function: "name", ir.Refuse: "message"}


def rule_differences(old: Sequence[ir.Rule], new: Sequence[ir.Rule], subject: str, area: str) -> Iterator[Difference]:
    before, after = ({meaning(rule.test): rule for rule in rules} for rules in (old, new))
    gone: dict[str, deque[ir.Rule]] = defaultdict(deque)
    for test, rule in before.items():
        if test not in after:
            gone[rule.code].append(rule)
    for rule in (rule for test, rule in after.items() if test not in before):
        if gone[rule.code]:
            message = f"`{rule.code}` {_how(gone[rule.code].popleft().test, rule.test)}"
            yield Difference(f"{area}/changed", subject, message, Effect.UNDECIDED)
        else:
            message = f"`{rule.code}` was added: `{describe(rule.test)}`"
            yield Difference(f"{area}/added", subject, message, Effect.NARROWER)
    for code in (code for code, rules in gone.items() if rules):
        yield Difference(f"{area}/removed", subject, f"`{code}` was removed", Effect.WIDER)


def step_differences(old: Sequence[ir.Step], new: Sequence[ir.Step], subject: str) -> Iterator[Difference]:
    """A step that only checks is as a rule. Any other may both take more spellings and refuse some."""
    before, after = ([meaning(step.result) for step in steps] for steps in (old, new))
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


def _how(old: ir.Expr, new: ir.Expr) -> str:
    was, now = describe(old), describe(new)
    if was != now:
        return f"changed from `{was}` to `{now}`"
    if any(isinstance(part, ir.Apply | ir.Fits) for part in ir.subexpressions(new)):
        return "calls a function, or tests for a type, that changed"
    return "reads a field whose default or type changed"


def meaning(part: Any) -> Hashable:
    """An expression without the names, messages and facts that cannot change its answer for a value that fits both."""
    if isinstance(part, ir.Sort):
        return "number" if part.kind == "integer" else part.kind, meaning(part.item)
    if isinstance(part, tuple):
        return tuple(map(meaning, part))
    if not is_dataclass(part):
        return part  # type: ignore[no-any-return]
    ignored = _UNDECISIVE.get(type(part))
    return tuple(meaning(getattr(part, f.name)) for f in fields(part) if f.compare and f.name != ignored)
