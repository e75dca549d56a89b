"""A node's rules and steps as lists for the runtime, which both the quick check and the shape use."""

from collections.abc import Iterable, Mapping

from contractc.api import describe, ir, layout, patterns
from contractc_emitters.python.scope import Scope
from contractc_emitters.python_printer.functions import define, expressions
from contractc_emitters.python_printer.operations import Operations
from contractc_emitters.python_printer.syntax import Binding, Code, Doc, all_of, call, literal, place, string


def rules_constant(scope: Scope, node: ir.Checked) -> str | None:
    """The constant's name; None when no rule can be carried."""
    rules = [rule for rule in node.rules if _is_carried(scope, rule)]
    if not rules or _obstacle(*(step.result for step in node.steps)):
        return None
    return scope.constant(node, "_RULES", lambda: layout.bracketed("[", [_rule(scope, rule) for rule in rules], "]"))


def steps_constant(scope: Scope, node: ir.Checked) -> str | None:
    """The constant's name; None when there are no steps, or they cannot be carried."""
    if reason := _obstacle(*(step.result for step in node.steps)):
        scope.lose(
            "validator",
            "The validators here are not run, so other spellings of the value may be refused, because Python cannot "
            f"run a pattern of theirs ({reason}). Rewrite the pattern without that.",
        )
    if reason or not node.steps:
        return None
    return scope.constant(
        node.steps, "_STEPS", lambda: layout.bracketed("[", [_step(scope, s) for s in node.steps], "]")
    )


def clauses(scope: Scope, rules: Iterable[ir.Rule], predicates: Mapping[str, str]) -> Doc | None:
    """A tool's rules, whose value is the whole call; None when there are none to carry."""
    names = expressions(scope, {name: f"call.{name}" for name in ("args", "result", "context")}, predicates)
    docs = []
    for rule in (rule for rule in rules if _is_carried(scope, rule)):
        test = names.value(rule.test)
        if ir.keys_read(rule.test, "context") is None:
            test = all_of([Code("not call.context.spoilt", Binding.NOT), test])
        docs.append(_printed(scope, rule, _lambda("call", test), names, "call"))
    return layout.bracketed("[", docs, "]") if docs else None


def _obstacle(*roots: ir.Expr) -> str | None:
    """Why Python cannot run a pattern in some expressions."""
    try:
        for node in ir.reachable(*roots):
            if isinstance(node, ir.Matches | ir.Regex):
                patterns.to_python(node.pattern, constants=True)
    except patterns.Untranslatable as reason:
        return str(reason)
    return None


def _is_carried(scope: Scope, rule: ir.Rule) -> bool:
    if reason := _obstacle(rule.test, *rule.holes):
        scope.lose(
            "rule",
            f"The rule `{describe(rule.test)}` is not checked, because Python cannot run its pattern ({reason}). "
            "Rewrite the pattern without that.",
            rule,
        )
        return False
    return True


def _rule(scope: Scope, rule: ir.Rule) -> Doc:
    names = expressions(scope, {"value": "value"})
    more = {
        "at": literal(rule.at) if rule.at else None,
        "reads": _reads(rule.test),
        "continues": "True" if rule.continues else None,
    }
    return _printed(scope, rule, _of_value(scope, rule.test), names, "value", **more)


def _step(scope: Scope, step: ir.Step) -> Doc:
    at = literal(step.at) if step.at else None
    return call(scope.helper("Step"), _of_value(scope, step.result), code=string(step.code), at=at)


def _of_value(scope: Scope, expr: ir.Expr) -> Doc:
    """A function from `value` to an expression's result."""
    match expr:
        case ir.Apply(function, [ir.Var(name="value")]):
            return define(scope, function)
    return _lambda("value", expressions(scope, {"value": "value"}).value(expr))


def _printed(scope: Scope, rule: ir.Rule, test: Doc, names: Operations, name: str, **more: Doc | None) -> Doc:
    parts = [string(part) if isinstance(part, str) else _lambda(name, names.hole(part)) for part in rule.message]
    is_text = len(parts) == 1 and isinstance(rule.message[0], str)
    bodies = (node.function.body for node in ir.reachable(rule.test) if isinstance(node, ir.Apply))
    may_refuse = any(isinstance(statement, ir.Refuse) for body in bodies for statement in ir.statements(body))
    return call(
        scope.helper("RefusingRule" if may_refuse else "Rule"),
        test,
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
