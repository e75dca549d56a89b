"""Types that were not written for text, in the places where values travel as text."""

from typing import Any

from contractc import ir, reference
from contractc.frontends.routes.parts import Parts
from contractc.rules.sorts import ANY


def spelled_out(field: ir.Field, type_: ir.Type, parts: Parts) -> ir.Type | None:
    """For a type that holds objects: the text from which a `before` validator may make one, as by `json.loads`."""
    if not _holds_object(type_, parts):
        return None
    text = ir.Array(ir.String()) if isinstance(parts.resolve(type_), ir.Array) else ir.String()
    if ir.has_steps(type_, parts.definitions):
        return ir.checked(text, (ir.Rule(ir.Fits(ir.Var("value", ANY), type_), "value_error", ("Invalid input",)),))
    message = "An object cannot be sent in a parameter or a form, so any text is accepted. "
    parts.lose(
        "route", message + "Move it to a JSON body, or parse it in a `before` validator.", field.name, field.span
    )
    return text


def _holds_object(type_: ir.Type, parts: Parts, depth: int = 3) -> bool:
    node = parts.resolve(type_)
    inner = ir.children(node) if depth else ()
    return isinstance(node, ir.Object | ir.Map) or any(_holds_object(each, parts, depth - 1) for each in inner)


def with_steps_on_text(field: ir.Field, type_: ir.Type, parts: Parts) -> ir.Type:
    """The server's step gets `"1"` where the client's gets 1. If it needs text, 1 need only fit the type behind it."""

    def widened(node: ir.Type) -> ir.Type:
        whole = parts.opened(node)
        if not (isinstance(whole, ir.Checked) and whole.steps and _needs_text(whole, parts)):
            return node
        message = "Its `before` validator reads text, so a number or a boolean is checked only against the type. "
        parts.lose("validator", message + "Let it pass on what is not a `str`.", field.name, field.span)
        return ir.union(node, ir.checked(whole.inner, whole.rules))

    return ir.transform(type_, widened)


def _needs_text(node: ir.Checked, parts: Parts) -> bool:
    def refusal(value: Any) -> str | None:
        try:
            reference.prepared(node, value, parts.definitions)
        except reference.NoAnswer as cause:
            return repr(cause)
        return None

    return any(refusal(value) not in (None, refusal(text)) for value, text in _spellings(node.inner, parts))


def _spellings(type_: ir.Type, parts: Parts, depth: int = 3) -> list[tuple[Any, Any]]:
    """A value of each kind that is not text, and what the server gets for it."""
    match node := parts.resolve(type_):
        case ir.Boolean():
            return [(True, "true")]
        case ir.Integer() | ir.Number() | ir.Decimal():
            return [(1, "1")]
        case ir.Literal():
            return [(each.value, each.text) for each in node.values if isinstance(each.value, int | float)]
        case ir.Union() | ir.Array() | ir.Tuple() if depth:
            inner = [pair for child in ir.children(node) for pair in _spellings(child, parts, depth - 1)]
            return inner if isinstance(node, ir.Union) else [([value], [text]) for value, text in inner]
    return []
