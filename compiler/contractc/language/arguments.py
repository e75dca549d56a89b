"""Whether a predicate can be given a value, so that the host gets the type that its signature promises."""

from dataclasses import replace

from contractc import ir, rules
from contractc.language.definitions import DefinitionTable
from contractc.language.fields import Typed
from contractc.rules.sorts import join


def misfit(given: Typed, wanted: Typed, parameter: str, table: DefinitionTable, span: ir.Span) -> str | None:
    """Why it cannot, as the rest of a sentence about the predicate. Constraints are not compared."""
    sort = wanted.expr.sort
    if not _fits(given.expr.sort, sort):
        return f"takes {rules.sort_name(sort)} for `{parameter}`, but was given {rules.sort_name(given.expr.sort)}"
    offered, taken = given.type, wanted.type
    if isinstance(given.expr, ir.Const) and not sort.item:
        offered = ir.Literal((given.expr.value,))
    while sort.item:
        offered, taken, sort = table.item(offered), table.item(taken), sort.item
    choices = [node for node in table.choices(offered) if not isinstance(node, ir.Null | ir.Unknown | ir.Opaque)]
    values = table.constants(taken)
    if values and not all(isinstance(node, ir.Literal) and set(node.values) <= set(values) for node in choices):
        return f"takes only {', '.join(value.text for value in values)} for `{parameter}`, but this may be another"
    records = [node for node in table.choices(taken) if isinstance(node, ir.Object)]
    for node in choices if records and sort.kind == "object" else ():
        lacks = [_lacking(node, record, table, span) for record in records]
        if all(lacks):
            return f"takes a record with {lacks[0]} for `{parameter}`, but this has none. To take it, declare `any`"
    return None


def _lacking(given: ir.Type, wanted: ir.Object, table: DefinitionTable, span: ir.Span) -> str | None:
    """The first field that is needed, but is not there or is of another sort. The host sees JSON keys."""
    sent = {field.key: field for field in given.fields} if isinstance(given, ir.Object) else {}
    for field in wanted.fields:
        found = sent.get(field.key)
        sort = table.sort(field.type, span)
        fits = _fits(table.sort(found.type, span), sort) if found else not (field.required or field.default)
        if not fits:
            return f"{rules.sort_name(sort)} `{field.key}`"
    return None


def _fits(given: ir.Sort, wanted: ir.Sort) -> bool:
    if wanted.kind == "any" or (given.kind == "null" and wanted.nullable):
        return True
    if given.item and wanted.item:
        return given.kind == wanted.kind and (given.item.kind == "any" or _fits(given.item, wanted.item))
    return join(replace(given, nullable=wanted.nullable), wanted) == wanted and given.kind != "null"
