"""Comparing rules, and the steps that run before a type."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from contractc import ir
from contractc.diff.changes import Difference, Effect
from contractc.rules import describe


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


def step_of(type_: ir.Type) -> ir.Expr | None:
    """What runs on a value before the node's one child sees it."""
    return getattr(type_, "step", None)


def step_differences(old: ir.Expr | None, new: ir.Expr | None, subject: str) -> Iterator[Difference]:
    if meaning(old) != meaning(new):
        how = _how(old, new) if old and new else "was added" if new else "was removed"
        yield Difference("step/changed", subject, f"the step before its type {how}", Effect.UNDECIDED)


def _how(old: ir.Expr, new: ir.Expr) -> str:
    was, now = describe(old), describe(new)
    return f"changed from `{was}` to `{now}`" if was != now else "reads a field whose default or type changed"


def meaning(part: Any) -> Hashable:
    """An expression without those facts about its fields that cannot change its answer for a value that fits both."""
    if isinstance(part, ir.Sort):
        return "number" if part.kind == "integer" else part.kind, meaning(part.item)
    if isinstance(part, tuple):
        return tuple(map(meaning, part))
    if not is_dataclass(part):
        return part  # type: ignore[no-any-return]
    ignored = "required" if isinstance(part, ir.Get) else None
    return tuple(meaning(getattr(part, f.name)) for f in fields(part) if f.compare and f.name != ignored)
