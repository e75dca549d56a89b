"""A node's rules as a list of the runtime's `Rule`s, which both the quick check and the shape use."""

from collections.abc import Iterable, Mapping

from contractc.api import describe, ir, layout, patterns
from contractc_emitters.python.expressions import Expressions
from contractc_emitters.python.scope import Scope
from contractc_emitters.python.syntax import Binding, Code, Doc, all_of, call, literal, place, string


def rules_constant(scope: Scope, node: ir.Checked) -> str | None:
    """The constant's name; None when no rule can be carried."""
    rules = [rule for rule in node.rules if _is_carried(scope, rule)]
    if not rules:
        return None
    return scope.constant(node, "_RULES", lambda: layout.bracketed("[", [_rule(scope, rule) for rule in rules], "]"))


def clauses(scope: Scope, rules: Iterable[ir.Rule], predicates: Mapping[str, str]) -> Doc | None:
    """A tool's rules, whose value is the whole call; None when there are none to carry."""
    expressions = Expressions(scope, {name: f"call.{name}" for name in ("args", "result", "context")}, predicates)
    docs = []
    for rule in (rule for rule in rules if _is_carried(scope, rule)):
        test = expressions.value(rule.test)
        if ir.keys_read(rule.test, "context") is None:
            test = all_of([Code("not call.context.spoilt", Binding.NOT), test])
        docs.append(_printed(scope, rule, test, expressions, "call"))
    return layout.bracketed("[", docs, "]") if docs else None


def _is_carried(scope: Scope, rule: ir.Rule) -> bool:
    try:
        for node in ir.subexpressions(rule.test, *rule.holes):
            if isinstance(node, ir.Matches):
                patterns.to_python(node.pattern, constants=True)
    except patterns.Untranslatable as reason:
        scope.lose(
            "rule",
            f"The rule `{describe(rule.test)}` is not checked, because Python cannot run its pattern ({reason}). "
            "Rewrite the pattern without that.",
            rule,
        )
        return False
    return True


def _rule(scope: Scope, rule: ir.Rule) -> Doc:
    expressions = Expressions(scope, {"value": "value"})
    more = {
        "at": literal(rule.at) if rule.at else None,
        "reads": _reads(rule.test),
        "continues": "True" if rule.continues else None,
    }
    return _printed(scope, rule, expressions.value(rule.test), expressions, "value", **more)


def _printed(scope: Scope, rule: ir.Rule, test: Code, expressions: Expressions, name: str, **more: Doc | None) -> Doc:
    parts = [string(part) if isinstance(part, str) else _lambda(name, expressions.shown(part)) for part in rule.message]
    is_text = len(parts) == 1 and isinstance(rule.message[0], str)
    return call(
        scope.helper("Rule"),
        _lambda(name, test),
        code=string(rule.code),
        message=parts[0] if is_text else layout.bracketed("[", parts, "]"),
        **more,
    )


def _lambda(name: str, body: Code) -> Doc:
    return [f"lambda {name}: ", body._replace(hugged=None).statement]


def _reads(test: ir.Expr) -> Doc | None:
    """Every place where an issue would concern a field that the test reads."""
    keys = ir.keys_read(test)
    if keys is None:
        return None
    paths: list[ir.Path] = [(key,) for key in keys]
    for node in ir.subexpressions(test):
        if isinstance(node, ir.Get) and isinstance(node.target, ir.Var) and node.target.name == "value":
            paths += node.lookup
    return layout.bracketed("[", map(place, dict.fromkeys(paths)), "]")
