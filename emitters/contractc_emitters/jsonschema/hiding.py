"""Leaving out what `SkipJsonSchema` hides."""

from dataclasses import replace

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context

_WAY_OUT = "Check it with the `zod` or `python` target, or list it under `accept`."


def shown_fields(node: ir.Object, context: Context) -> ir.Object:
    hidden = [field for field in node.fields if field.notes.hidden]
    if not hidden:
        return node
    # A hidden key is still sent and accepted, so it has to pass as an extra.
    is_closed = node.extra == "forbid" or node.extra_type is not None
    for context.member in hidden:
        if is_closed or context.member.required or not isinstance(context.member.type, ir.Unknown | ir.Opaque):
            context.lose("hidden", "a field that `SkipJsonSchema` hides" + ", or extra keys" * is_closed, _WAY_OUT)
    context.member = None
    fields = tuple(field for field in node.fields if not field.notes.hidden)
    return ir.Object(fields, "allow" if node.extra == "allow" else "ignore")


def shown_members(node: ir.Union, context: Context) -> ir.Union:
    context.tell("overridden", "`SkipJsonSchema` hides a member of a union, which the backend accepts.", "note")
    shown = [position for position in range(len(node.members)) if position not in node.hidden]
    tag = node.tag and replace(node.tag, values=tuple(node.tag.values[position] for position in shown))
    return ir.Union(tuple(node.members[position] for position in shown), tag)


def shown_rules(node: ir.Checked, context: Context) -> list[ir.Rule]:
    """Both the keywords and the words of a rule would name the hidden field that it reads."""
    kept = []
    for rule in node.rules:
        reads = [part.key for part in ir.subexpressions(rule.test, *rule.holes) if isinstance(part, ir.Get)]
        if _hidden_keys(node.inner, context.contract, len(reads)).isdisjoint(reads):
            kept.append(rule)
        else:
            context.lose("hidden", "a rule that reads a field which `SkipJsonSchema` hides", _WAY_OUT, rule)
    return kept


def _hidden_keys(type_: ir.Type, contract: ir.Contract, depth: int) -> set[str]:
    """Of the objects that so many reads of a field can reach."""
    keys: set[str] = set()
    level, seen = [(type_, depth)] if depth else [], set()
    for part, left in level:
        if record := ir.object_of(part):
            keys.update(field.key for field in record.fields if field.notes.hidden)
            left -= 1
        for id_ in ir.references(part) if left else ():
            if (id_, left) not in seen:
                seen.add((id_, left))
                level.append((contract.by_id[id_].type, left))
    return keys
