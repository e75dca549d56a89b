"""What can be decided only when every definition is there: tags' keys, whether defaults fit, and aliases' uses."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace

from contractc import ir
from contractc.frontends.pydantic.constraints import loosened
from contractc.frontends.pydantic.scope import Findings
from contractc.frontends.python.exports import Export
from contractc.ir.drafts import Draft
from contractc.ir.trees import expressions
from contractc.ir.types import unchecked
from contractc.reference import accepts, prepared

Definitions = dict[str, ir.Definition]


def settle(drafts: list[Draft], plain_aliases: Mapping[str, Export], findings: Findings) -> tuple[Draft, ...]:
    definitions = {draft.definition.id: draft.definition for draft in drafts}
    graph, checked = {}, list[ir.Checked]()
    for id_, definition in list(definitions.items()):
        nodes = list(ir.walk(definition.type))
        graph[id_] = ir.references(definition.type)
        checked += [node for node in nodes if type(node) is ir.Checked]
        if [node for node in nodes if type(node) is ir.Union and node.tag]:
            definitions[id_] = _with_tag_keys(definition, definitions)
    unfilled = _asked_about(checked, findings)
    # A default may hold another model's, so that one goes first.
    for group in ir.components(graph):
        for id_ in group:
            definitions[id_] = _with_fitting_defaults(definitions[id_], definitions, unfilled, findings)
    aliases = [(plain_aliases[d.family], definitions[d.definition.id]) for d in drafts if d.family in plain_aliases]
    _reuse_aliases(definitions, aliases)
    return tuple(Draft(definitions[draft.definition.id], draft.family, draft.user) for draft in drafts)


def _with_tag_keys(definition: ir.Definition, definitions: Definitions) -> ir.Definition:
    gaps = list(definition.gaps)

    def keyed(node: ir.Type) -> ir.Type:
        if not (isinstance(node, ir.Union) and node.tag):
            return node
        fields = list(_tag_fields(node, node.tag.keys[0], definitions, set()))
        places = [path for field in fields if field for path in field.places]
        direct = all(isinstance(member, ir.Ref | ir.Union) for member in node.members)
        if direct and all(fields) and all(len(path) == 1 for path in places):
            # A union looks for its tag under the field's name first, even where the member reads only the alias.
            by_name = node.tag.keys[:1] if "input" in definition.views else ()
            keys = tuple(dict.fromkeys((*by_name, *(str(path[0]) for path in places))))
            if len(keys) == 1 or "input" in definition.views:
                return replace(node, tag=ir.Tag(keys, node.tag.values))
        if "input" in definition.views and not all(field and field.required for field in fields):
            message = f"A union's tag `{node.tag.keys[0]}` is not required, because its members are not plain objects. "
            gaps.append(ir.Gap("loss/discriminator", message + "Give the tag no default.", span=definition.span))
        return ir.union(replace(node, tag=None))

    type_ = ir.transform(definition.type, keyed)
    return replace(definition, type=type_, gaps=tuple(dict.fromkeys(gaps)))


def _tag_fields(type_: ir.Type, name: str, definitions: Definitions, seen: set[str]) -> Iterator[ir.Field | None]:
    """The tag field of each object that a member can be; None where there is no such field, or it is not a literal."""
    match type_:
        case ir.Ref() if type_.id not in seen:
            yield from _tag_fields(definitions[type_.id].type, name, definitions, seen | {type_.id})
        case ir.Checked() | ir.Union():
            for member in ir.children(type_):
                yield from _tag_fields(member, name, definitions, seen)
        case ir.Object():
            yield next((f for f in type_.fields if f.name == name and _is_literal(f.type, definitions)), None)
        case _:
            yield None


def _is_literal(type_: ir.Type, definitions: Definitions) -> bool:
    if isinstance(type_, ir.Ref):
        return _is_literal(definitions[type_.id].type, definitions)
    return isinstance(type_, ir.Literal | ir.Null) or (
        isinstance(type_, ir.Union | ir.Checked) and all(_is_literal(part, definitions) for part in ir.children(type_))
    )


def _asked_about(checked: list[ir.Checked], findings: Findings) -> set[tuple[str, str]]:
    """The fields, by their class's name and their own, of which some rule asks whether they were sent."""
    keys = {expr.field.key for node in checked for expr in expressions(node) if isinstance(expr, ir.Has)}
    return {(getattr(cls, "__name__", ""), name) for key in keys for cls, name in findings.asked.get(key, ())}


def _is_surely_refused(field: ir.Field, definitions: Definitions) -> bool:
    """Whether a default that does not fit would not after a coercion either, as `"1"` would for an integer."""
    value = field.default and field.default.value
    return value is None or accepts(loosened(field.type), value, definitions)


def _is_left_alone(type_: ir.Type, value: object, definitions: Definitions) -> bool:
    """Whether the steps before a type make nothing else of a value, as they never get to of a default."""
    while isinstance(type_, ir.Ref):
        type_ = definitions[type_.id].type
    return bool(prepared(type_, value, definitions) == value)


def _with_fitting_defaults(
    definition: ir.Definition, definitions: Definitions, unfilled: set[tuple[str, str]], findings: Findings
) -> ir.Definition:
    """Pydantic does not validate defaults: one that does not fit is sent as it is, but may not be sent back."""
    # Many fields share a type and a default. The type is kept, so that its `id` stays its own.
    fitting: dict[tuple[int, str], ir.Type] = findings.once("fitting defaults", None, dict)
    is_input = "input" in definition.views

    def fitted(field: ir.Field) -> ir.Field:
        assert field.default
        is_validated = (definition.module, definition.name, field.name) in findings.validated_defaults
        if is_input and (definition.source_name, field.name) in unfilled:
            fits = not is_validated or accepts(field.type, field.default.value, definitions)
            return replace(field, default=None, required=not fits)
        if field.default.text == "null" and ir.without_null(field.type):
            return field
        if (id(field.type), field.default.text) in fitting:
            return field
        value = field.default.value
        if accepts(field.type, value, definitions):
            if not ir.references(field.type) and not ir.has_steps(field.type, definitions):
                fitting[id(field.type), field.default.text] = field.type
            is_kept = not is_input or is_validated or _is_left_alone(field.type, value, definitions)
            return field if is_kept else replace(field, default=None)
        if is_input:
            return replace(field, default=None, required=is_validated and _is_surely_refused(field, definitions))
        if not isinstance(value, list | dict):
            return replace(field, type=ir.union(field.type, ir.literal(field.default)))
        shape = loosened(field.type)
        anything = ir.Array(ir.Unknown()) if isinstance(value, list) else ir.Map(ir.String(), ir.Unknown())
        return replace(field, type=shape if accepts(shape, value, definitions) else ir.union(field.type, anything))

    record, rules = unchecked(definition.type)
    if not isinstance(record, ir.Object):
        return definition
    fields = tuple([fitted(field) if field.default else field for field in record.fields])
    if fields == record.fields:
        return definition
    return replace(definition, type=ir.checked(replace(record, fields=fields), rules, ir.steps_of(definition.type)))


def _reuse_aliases(definitions: Definitions, aliases: list[tuple[Export, ir.Definition]]) -> None:
    """Python forgets where a plain alias was used. A distinctive type that equals one in scope gets its name back."""
    choices = [(found, alias) for found, alias in aliases if _is_distinctive(alias.type)]
    in_scope: dict[tuple[str, ir.View], list[ir.Definition]] = {}
    for id_, definition in list(definitions.items()) if choices else ():
        key = (definition.module, definition.views[0])
        if key not in in_scope:
            names = getattr(sys.modules.get(definition.module), "__dict__", {})
            seen = [a for found, a in choices if a.views[0] == key[1] and names.get(found.name) is found.value]
            # Of two aliases of one type, such as `int | str`, there is no telling which was meant.
            unique = [alias for alias in seen if sum(other.type == alias.type for other in seen) == 1]
            in_scope[key] = sorted(unique, key=lambda alias: -len(_alternatives(alias.type)))
        if usable := [alias for alias in in_scope[key] if alias.type != definition.type]:
            definitions[id_] = replace(definition, type=_named(definition.type, usable))


def _is_distinctive(type_: ir.Type) -> bool:
    """Bounds are not: `Field(ge=0)` on a count does not make it an `Age`."""
    has_pattern = isinstance(type_, ir.String) and bool(type_.patterns)
    return has_pattern or isinstance(type_, ir.Checked) or len(_alternatives(type_)) > 1


def _alternatives(type_: ir.Type) -> tuple[object, ...]:
    return type_.members if isinstance(type_, ir.Union) else type_.values if isinstance(type_, ir.Literal) else ()


def _named(type_: ir.Type, aliases: list[ir.Definition]) -> ir.Type:
    for alias in aliases if _is_distinctive(type_) or isinstance(type_, ir.Union) else ():
        if alias.type == type_:
            return ir.Ref(alias.id)
        # Python flattens `Alias | Other`. Only a union of named types is distinctive enough to be found in there.
        part = alias.type.members if isinstance(alias.type, ir.Union) and not alias.type.tag else ()
        if (
            part
            and isinstance(type_, ir.Union)
            and not (type_.tag or type_.hidden)
            and all(isinstance(m, ir.Ref) for m in part)
        ):
            for start in range(len(type_.members)):
                if type_.members[start : start + len(part)] == part:
                    members = (*type_.members[:start], ir.Ref(alias.id), *type_.members[start + len(part) :])
                    return _named(ir.Union(members), aliases)
    return ir.with_children(type_, tuple(_named(child, aliases) for child in ir.children(type_)))
