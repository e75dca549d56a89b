"""A rule as a Zod check."""

from collections.abc import Iterator

from contractc.api import ir, layout
from contractc_emitters.zod import syntax
from contractc_emitters.zod.expressions import Expressions
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc


def check(scope: Scope, rule: ir.Rule, type_: ir.Type) -> Doc:
    """The argument of `.check` for a rule on a type."""
    expressions = Expressions(scope, {"value": type_})
    entries: list[tuple[str, Doc]] = [("code", syntax.string(rule.code))]
    keys = ir.keys_read(rule.test)
    if keys is not None and isinstance(scope.plan.contract.resolve(type_), ir.Object):
        entries.append(("reads", syntax.value(keys)))
    entries.append(("test", syntax.arrow(_parameter(rule.test), expressions.test(rule.test).doc)))
    text = expressions.message(rule.message)
    entries.append(("message", syntax.arrow(_parameter(*rule.holes), text) if rule.holes else text))
    if rule.at:
        entries.append(("path", syntax.value(rule.at)))
    if rule.continues:
        entries.append(("continues", "true"))
    return syntax.hugging_call(scope.helper("rule"), syntax.record(entries, edge=layout.HARD_LINE))


def patterns_in(rule: ir.Rule) -> Iterator[ir.Pattern]:
    return (node.pattern for node in ir.subexpressions(rule.test, *rule.holes) if isinstance(node, ir.Matches))


def _parameter(*expressions: ir.Expr) -> str:
    is_used = any(isinstance(node, ir.Var) and node.name == "value" for node in ir.subexpressions(*expressions))
    return "value" if is_used else ""
