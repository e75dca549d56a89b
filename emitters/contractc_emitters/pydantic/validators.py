"""Rules as validators, in the Python that contractc translates back."""

import re
from collections.abc import Iterable, Iterator

from contractc.api import describe, ir, layout, patterns
from contractc_emitters.pydantic.expressions import OnModels, Unsupported
from contractc_emitters.pydantic.logic import FALSE, negate
from contractc_emitters.pydantic.preconditions import Preconditions
from contractc_emitters.pydantic.scope import Scope, ascii_name
from contractc_emitters.pydantic.sites import Provenance
from contractc_emitters.python_printer.syntax import INDENT, Doc, call, fit, parenthesised_if_broken, place, string

_ARITHMETIC = ("add", "sub", "mul", "div", "floordiv", "mod", "neg", "abs", "sum")
# What an f-string can hold in every Python.
_EMBEDDABLE = re.compile(r"[\w.()\[\] +*/%,-]+")


def methods(scope: Scope, rules: Iterable[tuple[str, ir.Rule]]) -> Iterator[str]:
    """A model validator for each rule, which comes with its name for the model."""
    names: set[str] = set()
    for variable, rule in rules:
        if body := _body(scope, rule, scope.definition.type, (variable, "self"), 2):
            name = stem = f"_check_{ascii_name(rule.code)}"
            while name in names or scope.is_taken(name):
                name = f"{stem}_{len(names) + 1}" if name == stem else f"{name}_"
            names.add(name)
            head = [f'@{scope.helper("model_validator")}(mode="after")', f"def {name}(self) -> {scope.helper('Self')}:"]
            yield "\n".join([*(INDENT + line for line in head), *body])


def functions(scope: Scope, node: ir.Checked, static: Doc) -> Iterator[str]:
    """The name of a function for each rule. `static` is the type of their value."""
    for rule in node.rules:
        if body := _body(scope, rule, node.inner, ("value", "value"), 1):
            suffix = f"_{ascii_name(rule.code)}" if len(node.rules) > 1 else ""

            def block(name: str, body: list[str] = body) -> str:
                returned = parenthesised_if_broken(layout.group(static))
                head: Doc = [
                    layout.bracketed(f"def {name}(", [["value: ", layout.group(static)]], ")"),
                    " -> ",
                    returned,
                    ":",
                ]
                return "\n".join([fit(head, scope.width), *body])

            yield scope.hoist("_check_{site}" + suffix, block)


def _body(scope: Scope, rule: ir.Rule, node: ir.Type, variable: tuple[str, str], level: int) -> list[str]:
    """Empty where the rule cannot be carried. `variable` is the value's name in the rule, and in Python."""
    provenance = Provenance(scope.plan.contract, rule, variable[0], scope.site(node))
    printer = OnModels(scope, dict([variable]), scope=scope, provenance=provenance)
    holds, contexts = Preconditions(provenance).holds(rule.test), list(_contexts(scope, rule.test))
    try:
        condition = printer.value(holds if contexts else negate(holds))
        error = _error(printer, rule)
    except (Unsupported, patterns.Untranslatable) as reason:
        why = reason if isinstance(reason, Unsupported) else f"Python cannot run its pattern ({reason})"
        message = f"The rule `{describe(rule.test)}` is not checked, because {why}. Rewrite it without that."
        scope.lose("rule", message, rule)
        return []

    test: Doc = ["if ", condition.statement, ":"]
    refuse: Doc = ["raise ", error]
    accept = f"return {variable[1]}"
    lines: list[tuple[int, Doc]] = [(0, test), (1, refuse), (0, accept)]
    if holds == FALSE:
        lines = [(0, refuse)]
    elif contexts:
        lines = [(0, f"with {', '.join(contexts)}:"), (1, test), (2, accept), (0, refuse)]
    return [fit(doc, scope.width, level + depth) for depth, doc in lines]


def _contexts(scope: Scope, test: ir.Expr) -> Iterator[str]:
    """For arithmetic that can go beyond a float, or beyond the 28 digits that Python keeps of a decimal."""
    calls = [expr for expr in ir.subexpressions(test) if isinstance(expr, ir.Call)]
    has_decimals = any(expr.op in _ARITHMETIC and expr.sort.kind == "decimal" for expr in calls)
    errors = ["OverflowError"] * any(map(_may_overflow, calls)) + ([scope.helper("Inexact")] if has_decimals else [])
    if errors:
        yield f"{scope.helper('suppress')}({', '.join(errors)})"
    if has_decimals:
        yield f"{scope.helper('localcontext')}({scope.helper('UNROUNDED')})"


def _may_overflow(expr: ir.Call) -> bool:
    if expr.op == "round":
        return isinstance(expr.args[0], ir.Call) and expr.args[0].sort.kind == "number"
    is_float = expr.op in _ARITHMETIC and expr.sort.kind == "number"
    return is_float and any(arg.sort.kind == "integer" and not _is_small(arg) for arg in expr.args)


def _is_small(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Const):
        return len(expr.value.text) < 300
    return isinstance(expr, ir.Call) and expr.op in ("len", "days", "year", "month", "day", "weekday", "hour", "minute")


def _error(printer: OnModels, rule: ir.Rule) -> Doc:
    scope, code, message = printer.scope, string(rule.code), _message(printer, rule)
    if rule.at:
        return call(scope.helper("violation"), code, message, at=place(rule.at))
    return call(scope.helper("PydanticCustomError"), code, message)


def _message(printer: OnModels, rule: ir.Rule) -> Doc:
    if not rule.holes:
        return string("".join(map(str, rule.message)))
    slots = [_doubled(part) if isinstance(part, str) else _slot(printer, part) for part in rule.message]
    if None not in slots:
        return "f" + string("".join(filter(None, slots)))
    docs = [string(part) if isinstance(part, str) else _shown(printer, part) for part in rule.message]
    return layout.group(layout.join([layout.LINE, "+ "], docs))


def _doubled(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _slot(printer: OnModels, expr: ir.Expr) -> str | None:
    """None for a value that an f-string cannot hold."""
    is_plain = expr.sort.kind in ("string", "integer", "date") and not expr.sort.nullable and _is_safe(printer, expr)
    text = layout.flat(printer.value(expr).doc if is_plain else _shown(printer, expr)) or ""
    return f"{{{text}}}" if _EMBEDDABLE.fullmatch(text) else None


def _shown(printer: OnModels, expr: ir.Expr) -> Doc:
    code = printer.value(expr)
    if _is_safe(printer, expr):
        return call(printer.scope.helper("shown"), code.alone)
    return call(printer.scope.helper("attempted"), ["lambda: ", code.statement])


def _is_safe(printer: OnModels, expr: ir.Expr) -> bool:
    calls = [inner for inner in ir.subexpressions(expr) if isinstance(inner, ir.Call)]
    is_risky = any(_may_overflow(inner) or inner.sort.kind == "decimal" for inner in calls)
    return not is_risky and Preconditions(printer.provenance).is_total(expr)
