"""A node's rules as a list of the runtime's `Rule`s, which both the quick check and the shape use."""

from contractc.api import describe, ir, layout, patterns
from contractc_emitters.python.expressions import Expressions
from contractc_emitters.python.scope import Scope
from contractc_emitters.python.syntax import Code, Doc, call, literal, place, string


def rules_constant(scope: Scope, node: ir.Checked) -> str | None:
    """The constant's name; None when no rule can be carried."""
    rules = [rule for rule in node.rules if _is_carried(scope, rule)]
    if not rules:
        return None
    return scope.constant(node, "_RULES", lambda: layout.bracketed("[", [_rule(scope, rule) for rule in rules], "]"))


def _nodes(*roots: ir.Expr) -> list[ir.Expr]:
    nodes = list(roots)
    for node in nodes:
        nodes.extend(ir.operands(node))
    return nodes


def _is_carried(scope: Scope, rule: ir.Rule) -> bool:
    try:
        for node in _nodes(rule.test, *(part for part in rule.message if not isinstance(part, str))):
            if isinstance(node, ir.Matches):
                patterns.to_python(node.pattern, constants=True)
    except patterns.Untranslatable as reason:
        scope.lose(
            "rule",
            f"The rule `{describe(rule.test)}` is not checked, because Python cannot run its pattern ({reason}). "
            "Rewrite the pattern without that.",
        )
        return False
    return True


def _rule(scope: Scope, rule: ir.Rule) -> Doc:
    expressions = Expressions(scope, {"value": "value"})
    parts = [string(part) if isinstance(part, str) else _lambda(expressions.shown(part)) for part in rule.message]
    is_text = len(parts) == 1 and isinstance(rule.message[0], str)
    return call(
        scope.helper("Rule"),
        _lambda(expressions.value(rule.test)),
        code=string(rule.code),
        message=parts[0] if is_text else layout.bracketed("[", parts, "]"),
        at=literal(rule.at) if rule.at else None,
        reads=_reads(rule.test),
    )


def _lambda(body: Code) -> Doc:
    return ["lambda value: ", body._replace(hugged=None).statement]


def _reads(test: ir.Expr) -> Doc | None:
    """Every place where an issue would concern a field that the test reads."""
    keys = ir.keys_read(test)
    if keys is None:
        return None
    paths: list[ir.Path] = [(key,) for key in keys]
    for node in _nodes(test):
        if isinstance(node, ir.Get) and isinstance(node.target, ir.Var) and node.target.name == "value":
            paths += node.lookup
    return layout.bracketed("[", map(place, dict.fromkeys(paths)), "]")
