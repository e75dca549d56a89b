"""A schema for each kind of type."""

from dataclasses import replace
from typing import assert_never

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema import addresses, hiding, numbers, paths, strings
from contractc_emitters.jsonschema.context import ELSEWHERE, Context, Translation, in_words
from contractc_emitters.jsonschema.extras import with_extras
from contractc_emitters.jsonschema.keywords import (
    ANY,
    NEVER,
    NULL,
    Schema,
    all_of,
    among,
    any_of,
    choose,
    ordered,
    sizes,
)
from contractc_emitters.jsonschema.rules import as_keywords
from contractc_emitters.jsonschema.temporal import temporal

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


def translate(node: ir.Type, context: Context) -> Schema:
    match node:
        case ir.String():
            return strings.string(node, context)
        case ir.Ref():
            return context.refer(node)
        case ir.Integer():
            return numbers.integer(node)
        case ir.Union():
            node = hiding.shown_members(node, context) if node.hidden else node
            return (
                _tagged(node, node.tag, context) if node.tag else any_of([translate(m, context) for m in node.members])
            )
        case ir.Null():
            return NULL
        case ir.Boolean():
            return {"type": "boolean"}
        case ir.Number():
            return numbers.number(node, context)
        case ir.Literal():
            return _literal(node)
        case ir.Array():
            return _array(node, context)
        case ir.Object():
            return _object(hiding.shown_fields(node, context), context)
        case ir.Temporal():
            return temporal(node, context)
        case ir.Map():
            return _map(node, context)
        case ir.Tuple():
            return _tuple(node, context)
        case ir.Checked():
            return _checked(node, context)
        case ir.Decimal():
            return numbers.decimal(node, context)
        case ir.Url():
            return addresses.url(node, context)
        case ir.Bytes():
            return strings.bytes_(node, context)
        case ir.Unknown():
            return ANY
        case ir.Opaque():
            return {"x-opaque": node.name}
        case ir.Never():
            return NEVER
        case ir.File():
            return {"type": "string", "contentMediaType": "application/octet-stream"}
        case _:
            assert_never(node)


def annotations(notes: ir.Notes) -> Schema:
    description = notes.description
    if notes.deprecated:
        description = "\n\n".join(filter(None, [description, f"Deprecated: {notes.deprecated}"]))
    schema: Schema = {"title": notes.title} if notes.title else {}
    if description:
        schema["description"] = description
    if notes.deprecated is not None:
        schema["deprecated"] = True
    if notes.examples:
        schema["examples"] = [example.value for example in notes.examples]
    return schema


def rule_in_words(rule: ir.Rule) -> dict[str, str]:
    """A function's name says little, so its refusals stand for its rule's message."""
    bodies = (node.function.body for node in ir.reachable(rule.test) if isinstance(node, ir.Apply))
    messages = [one.message for body in bodies for one in ir.statements(body) if isinstance(one, ir.Refuse)]
    texts = (
        "".join(part if isinstance(part, str) else f"{{{api.describe(part)}}}" for part in message)
        for message in messages or [rule.message]
    )
    return {"code": rule.code, "message": "; ".join(dict.fromkeys(texts)), "rule": api.describe(rule.test)}


def _literal(node: ir.Literal) -> Schema:
    values = [value.value for value in node.values]
    kinds = {_JSON_TYPES.get(type(value)) for value in values}
    schema = {"type": next(iter(kinds)), **among(values)} if len(kinds) == 1 and None not in kinds else among(values)
    # Numbers say nothing without their names.
    return schema | {"x-enum-varnames": list(node.names)} if node.names and kinds != {"string"} else schema


def _array(node: ir.Array, context: Context) -> Schema:
    schema: Schema = {"type": "array"}
    if item := translate(node.item, context):
        schema["items"] = item
    least, most = node.min_length or 0, node.max_length
    if not node.is_set or (least <= 1 and not most):
        return schema | sizes("Items", least, most)
    size = f"{strings.count_in_words(least, most)} distinct items"
    context.lose("set-size", f"that a set has {size} when an item is repeated")
    short = any_of([{"maxItems": most}, {"not": {"uniqueItems": True}}]) if most is not None else ANY
    return all_of(schema, sizes("Items", least, None), short, in_words(size))


def _tuple(node: ir.Tuple, context: Context) -> Schema:
    schema: Schema = {"type": "array"}
    if node.items:
        schema["prefixItems"] = [translate(item, context) for item in node.items]
    if node.rest and (rest := translate(node.rest, context)):
        schema["items"] = rest
    return schema | sizes("Items", len(node.items) - node.optional, None if node.rest else len(node.items))


def _map(node: ir.Map, context: Context) -> Schema:
    schema: Schema = {"type": "object"}
    if (key := _key(node.key, context)) not in (ANY, {"type": "string"}):
        schema["propertyNames"] = key
    if value := translate(node.value, context):
        schema["additionalProperties"] = value
    return schema | sizes("Properties", node.min_length, node.max_length)


def _key(node: ir.Type, context: Context) -> Schema:
    integer = context.contract.resolve(node)
    if not isinstance(integer, ir.Integer):
        return translate(node, context)
    rules: list[ir.Rule] = []
    while isinstance(node, ir.Ref | ir.Checked):
        if isinstance(node, ir.Checked):
            _lose_steps(node, context)
            rules += api.steps.rules_without_steps(node)
        node = node.inner if isinstance(node, ir.Checked) else context.contract.by_id[node.id].type
    return all_of(numbers.integer_key(integer, context), *(_lost_rule(rule, context) for rule in rules))


def _object(node: ir.Object, context: Context) -> Schema:
    if context.style != "exact":
        # A reader is offered one name for each field.
        node = replace(node, fields=tuple(replace(f, lookup=()) if (f.key,) in f.lookup else f for f in node.fields))
    table: dict[str, Schema] = {}
    required: dict[str, None] = {}
    conditions = []
    for field in node.fields:
        context.member = field
        value = _of_field(field.type, context)
        notes = annotations(field.notes)
        if field.default is not None:
            notes["default"] = field.default.value
        described = with_extras(ordered(value | notes) if notes else value, field.notes, context)
        places = field.places
        key = str(places[0][0])
        if len(places[0]) > 1:
            conditions.append(paths.first_present(places, described, required=field.required))
        else:
            table[key] = all_of(table[key], described) if key in table else described
            if len(places) > 1:
                others = paths.first_present(places[1:], value, required=field.required)
                conditions.append(choose({"required": [key]}, ANY, others))
            elif field.required:
                required[key] = None
        if field.lookup and any(map(paths.from_end, places)):
            context.lose("alias", "a value that is found by counting from the end of a list")
    context.member = None

    extra = NEVER if node.extra == "forbid" else translate(node.extra_type, context) if node.extra_type else ANY
    if extra and (spare := _spare_keys(node, table)):
        # Such a key is an extra whenever it supplies no field.
        for key, fields in spare.items():
            table[key] = {"description": f"A place for {' and '.join(f'`{field.key}`' for field in fields)}."}
        uses = {key: any_of([*_uses(key, fields), paths.present((key,), extra)]) for key, fields in spare.items()}
        conditions += [{"dependentSchemas": needed}] if (needed := {k: use for k, use in uses.items() if use}) else []

    schema: Schema = {"type": "object", **paths.properties(table)}
    if required:
        schema["required"] = list(required)
    if node.extra != "ignore":
        schema["additionalProperties"] = False if extra == NEVER else extra or True
    conditions = [condition for condition in conditions if condition]
    return schema | {"allOf": conditions} if conditions else schema


def _of_field(node: ir.Type, context: Context) -> Schema:
    # By identity, since equal bounds may be written as `1` and as `1.0`.
    if (known := context.known.get(id(node))) is None:
        inner = Context(context.contract, context.owner, context.style, context.known, context.member)
        known = Translation(node, translate(node, inner), inner.definitions, inner.formats)
        context.losses += inner.losses
        if not inner.losses:
            context.known[id(node)] = known
    context.definitions |= known.definitions
    context.formats |= known.formats
    return known.schema


def _spare_keys(node: ir.Object, table: dict[str, Schema]) -> dict[str, list[ir.Field]]:
    """The keys that supply a field only sometimes."""
    spare: dict[str, list[ir.Field]] = {}
    for field in node.fields:
        for key in dict.fromkeys(str(path[0]) for path in field.lookup):
            if key not in table:
                spare.setdefault(key, []).append(field)
    return spare


def _uses(key: str, fields: list[ir.Field]) -> list[Schema]:
    return [paths.supplies(f.lookup, index) for f in fields for index, path in enumerate(f.lookup) if path[0] == key]


def _tagged(node: ir.Union, tag: ir.Tag, context: Context) -> Schema:
    members = []
    for member, values in zip(node.members, tag.values, strict=True):
        schema = translate(member, context)
        if len(tag.keys) > 1 or not _states_tag(member, tag.keys[0], values, context.contract):
            picked = among([value.value for value in values])
            schema = all_of(schema, paths.first_present([(key,) for key in tag.keys], picked, required=True))
        members.append(schema)
    required = {"required": list(tag.keys)} if len(tag.keys) == 1 else {}
    return {"type": "object", **required, "anyOf": members}


def _states_tag(member: ir.Type, key: str, values: tuple[ir.Json, ...], contract: ir.Contract) -> bool:
    """Whether a member's own schema already refuses every other tag."""
    pending = [member]
    while pending:
        node = contract.resolve(pending.pop())
        if isinstance(node, ir.Union):
            pending += node.members
            continue
        fields = node.fields if isinstance(node, ir.Object) else ()
        tags = [contract.resolve(f.type) for f in fields if f.places[0] == (key,)]
        if not any(isinstance(tag, ir.Literal) and set(tag.values) <= set(values) for tag in tags):
            return False
    return True


def _checked(node: ir.Checked, context: Context) -> Schema:
    named = context.contract.by_id[node.inner.id].type if node.steps and isinstance(node.inner, ir.Ref) else None
    if isinstance(named, ir.Checked) and not ir.object_of(named):
        joined = ir.Checked(named.inner, named.rules + node.rules, steps=node.steps + named.steps)
        if named.rules and not api.steps.rules_without_steps(joined):
            node = joined  # An alias's own rules, too, are about what the steps make.
    parts = [translate(node.inner, context)]
    fields = {field.key: field for field in node.inner.fields} if isinstance(node.inner, ir.Object) else {}
    member = context.member
    _lose_steps(node, context)
    holding = api.steps.rules_without_steps(node)
    for whole, rule in [(each, part) for each in hiding.shown_rules(node, context) for part in _simpler(each)]:
        if not holding:
            parts.append({"x-rules": [rule_in_words(rule)]})
            continue
        keywords, exact = as_keywords(rule.test)
        parts.append(keywords)
        if not exact:
            context.member = fields.get(str(rule.at[0]), member) if rule.at else member
            parts.append(_lost_rule(rule, context, whole))
        elif context.style != "exact":
            parts.append({"x-rules": [rule_in_words(rule)]})
    context.member = member
    return all_of(*parts)


def _simpler(rule: ir.Rule) -> tuple[ir.Rule, ...]:
    parts = api.as_rules(rule) if isinstance(rule.test, ir.Apply) else None
    return (rule,) if parts is None else parts


def _lose_steps(node: ir.Checked, context: Context) -> None:
    if node.steps:
        context.report(
            "validator", f"JSON Schema cannot run {api.steps.lost_steps(node)}. {ELSEWHERE}", node.steps[0].span
        )


def _lost_rule(rule: ir.Rule, context: Context, whole: ir.Rule | None = None) -> Schema:
    words = rule_in_words(rule)
    place = "listed under `x-rules`" if context.style == "exact" else "given in words"
    context.lose("rule", f"the rule `{words['rule']}`, so it is {place}", rule=whole or rule)
    return {"x-rules": [words]}
