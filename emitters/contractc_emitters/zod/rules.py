"""A rule as an argument of `withRules`, and steps as what runs before a schema."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from contractc.api import ir, layout
from contractc_emitters.zod import bounds, functions, integers, syntax
from contractc_emitters.zod.expressions import Expressions
from contractc_emitters.zod.plan import has_own_key
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.sorts import ANY, type_of, variable
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.terms import or_null

SchemaOf = Callable[[ir.Type], Doc]
"""Prints a type that a rule tests for."""

_DEFAULT_MESSAGE = ("Invalid input",)


def check(scope: Scope, rule: ir.Rule, type_: ir.Type, schema_of: SchemaOf) -> Doc:
    is_raw = needs_input(scope, rule, type_)
    rule = declared(scope, rule, schema_of, {} if is_raw else bounds.limits_of(scope.plan.contract, type_, rule))
    expressions = on_data(scope) if is_raw else Expressions(scope, {"value": type_})
    entries: list[tuple[str, Doc]] = [("code", syntax.string(rule.code))]
    if (keys := _fields_read(scope, type_, rule.test)) is not None:
        entries.append(("reads", syntax.value(keys)))
    test = expressions.test(rule.test).doc
    arrow = syntax.arrow(parameter(rule.test), test, "boolean" * _names_schema(rule.test))
    name = scope.names[rule.test.function] if isinstance(rule.test, ir.Apply) else None
    entries.append(("test", name if name and layout.flat(test) == f"{name}(value)" else arrow))
    shown_keys = (ir.keys_read(hole) for hole in rule.holes)
    is_checked = keys is None or all(some is not None and set(some) <= set(keys) for some in shown_keys)
    text = expressions.message(rule.message, is_checked=is_checked)
    shown = syntax.arrow(parameter(*rule.holes), text, "string" * _names_schema(*rule.holes))
    if rule.message != _DEFAULT_MESSAGE:
        entries.append(("message", shown if rule.holes else text))
    if rule.at:
        entries.append(("path", syntax.value(rule.at)))
    elif scope.plan.options.rule_errors == "field" and (last := _last_field(scope, type_, rule.test)) is not None:
        entries.append(("showAt", syntax.string(last)))
    if rule.continues:
        entries.append(("continues", "true"))
    record = syntax.record(entries, edge=layout.HARD_LINE)
    return syntax.hugging_call(scope.helper("inputRule"), record) if is_raw else record


def needs_input(scope: Scope, rule: ir.Rule, type_: ir.Type) -> bool:
    """Whether a rule reads something that has steps, which it must see as it was sent."""
    if not scope.plan.holds_steps(type_):
        return False
    node = ir.object_of(type_)
    keys = [ir.keys_read(expr) for expr in (rule.test, *rule.holes)]
    if node is None or None in keys:
        return True
    return any(scope.plan.holds_steps(field.type) for field in node.fields if any(field.key in (k or ()) for k in keys))


def declared(scope: Scope, rule: ir.Rule, schema_of: SchemaOf, limits: dict[str | None, int]) -> ir.Rule:
    """The rule as it is to be printed, once the file has all that it uses."""
    message = tuple(part if isinstance(part, str) else integers.exact(part, limits) for part in rule.message)
    rule = replace(rule, test=integers.exact(rule.test, limits), message=message)
    functions.declare(scope, (rule.test, *rule.holes), schema_of)
    return rule


def preparations(scope: Scope, steps: Sequence[ir.Step], schema_of: SchemaOf) -> Doc:
    """The first argument of `prepared`."""
    docs = []
    for step in steps:
        result = integers.exact(step.result, {})
        functions.declare(scope, (result,), schema_of)
        match result:
            case ir.Apply(function, (ir.Var(),)):
                run: Doc = scope.names[function]
            case _:
                returns = type_of(scope, ANY) if _names_schema(result) else ""
                run = syntax.arrow(parameter(result), or_null(on_data(scope).value(result)).doc, returns)
        place = [("path", syntax.value(step.at))] if step.at else []
        keeps = [("keepsInput", "true")] if step.keeps_input else []
        docs.append(syntax.record([("code", syntax.string(step.code)), ("step", run), *place, *keeps]))
    return docs[0] if len(docs) == 1 else syntax.array(docs)


def patterns_in(roots: Iterable[ir.Expr]) -> Iterator[ir.Pattern | ir.Regex]:
    """Those that are only searched for, and those whose groups count. With them come those of tested types."""
    for expr in ir.reachable(*roots):
        if isinstance(expr, ir.Matches):
            yield expr.pattern
        elif isinstance(expr, ir.Call) and len(expr.args) > 1 and isinstance(regex := expr.args[1], ir.Regex):
            yield regex if expr.op == "groups" else ir.Regex(replace(regex.pattern, anchor="none"))
        elif isinstance(expr, ir.Fits):
            yield from (one for node in ir.walk(expr.type) if isinstance(node, ir.String) for one in node.patterns)


def on_data(scope: Scope) -> Expressions:
    return Expressions(scope, {}).within({"value": variable("value", ANY)})


def _fields_read(scope: Scope, type_: ir.Type, test: ir.Expr) -> tuple[str, ...] | None:
    return ir.keys_read(test) if isinstance(scope.plan.contract.resolve(type_), ir.Object) else None


def _last_field(scope: Scope, type_: ir.Type, test: ir.Expr) -> str | None:
    """Of the fields that a test reads, the one that is declared last, and so filled in last."""
    node, keys = scope.plan.contract.resolve(type_), ir.keys_read(test) or ()
    fields = node.fields if isinstance(node, ir.Object) else ()
    return next((field.key for field in reversed(fields) if field.key in keys and has_own_key(field)), None)


def _names_schema(*expressions: ir.Expr) -> bool:
    """If so, a function needs its result type written, or the schema's own type might depend on it."""
    return any(isinstance(node, ir.Fits) for node in ir.subexpressions(*expressions))


def parameter(*expressions: ir.Expr) -> str:
    is_used = any(isinstance(node, ir.Var) and node.name == "value" for node in ir.subexpressions(*expressions))
    return "value" if is_used else ""
