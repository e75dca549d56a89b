"""Rules for a target that has no functions."""

from contractc import ir


def as_rules(rule: ir.Rule) -> tuple[ir.Rule, ...] | None:
    """A rule that calls a function as rules that call none, however long or slow; None if there are no such rules."""
    from contractc.rules import passes  # Here, because few compiles need them.

    return passes.as_rules(rule)
