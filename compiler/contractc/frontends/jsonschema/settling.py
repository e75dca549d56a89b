"""What can be decided only when every definition is there: unions' tags, defaults, and the views that are needed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from contractc import ir
from contractc.ir.drafts import Draft
from contractc.ir.graph import reachable
from contractc.ir.trees import transform_all
from contractc.reference import accepts


def settled(definitions: Mapping[str, ir.Definition], others: Sequence[ir.Type] = ()) -> dict[str, ir.Definition]:
    """`others` are the types that refer to them from outside."""
    contract = ir.Contract(tuple(definitions.values()))
    types = (*others, *(definition.type for definition in definitions.values()))
    # A rule sees a value after its defaults are filled in, and a schema must not.
    ruled = [node for type_ in types for node in ir.walk(type_) if isinstance(node, ir.Checked)]
    watched = {
        *reachable(
            (id_ for node in ruled for id_ in ir.references(node)), lambda id_: ir.references(definitions[id_].type)
        )
    }

    def settle(definition: ir.Definition) -> ir.Definition:
        may_fill = definition.id not in watched and isinstance(definition.type, ir.Object)

        def fitted(field: ir.Field) -> ir.Field:
            if field.default is None or (may_fill and accepts(field.type, field.default.value, definitions)):
                return field
            keywords = {**(field.notes.keywords.value if field.notes.keywords else {}), "default": field.default.value}
            return replace(field, default=None, notes=replace(field.notes, keywords=ir.Json.of(keywords)))

        def change(node: ir.Type) -> ir.Type:
            return (
                replace(node, fields=tuple(map(fitted, node.fields)))
                if isinstance(node, ir.Object)
                else tagged(node, contract)
            )

        return replace(definition, type=ir.transform(definition.type, change))

    return {id_: settle(definition) for id_, definition in definitions.items()}


def tagged(node: ir.Type, contract: ir.Contract) -> ir.Type:
    """A union with a tag, if its members are objects that each require values of their own under one key."""
    if not isinstance(node, ir.Union) or node.tag:
        return node
    members = [member for member in node.members if member != ir.Null()]
    records = [ir.object_of(contract.by_id[m.id].type) if isinstance(m, ir.Ref) else None for m in members]
    if len(members) < 2 or not all(records):
        return node
    tags = [
        {
            f.key: tag.values
            for f in record.fields
            if f.required and isinstance(tag := contract.resolve(f.type), ir.Literal)
        }
        for record in records
        if record
    ]
    for key in tags[0]:
        values = tuple(each.get(key, ()) for each in tags)
        if all(values) and len({value for each in values for value in each}) == sum(map(len, values)):
            return ir.union(ir.Union(tuple(members), ir.Tag((key,), values)), *node.members[len(members) :])
    return node


def in_view(type_: ir.Type, prefix: str, view: ir.View) -> ir.Type:
    return transform_all(type_, lambda node: ir.Ref(f"{prefix}{node.id}@{view}") if isinstance(node, ir.Ref) else node)


def drafts_of(
    definitions: Mapping[str, ir.Definition],
    wanted: Iterable[tuple[str, ir.View]],
    prefix: str,
    views: Sequence[ir.View],
) -> list[Draft]:
    """Some views of some definitions, and of all that they refer to. Each gets the other `views` too."""

    def following(pair: tuple[str, ir.View]) -> list[tuple[str, ir.View]]:
        definition, view = definitions[pair[0]], pair[1]
        siblings = views if view in views and not definition.is_part else ()
        return [*((id_, view) for id_ in ir.references(definition.type)), *((pair[0], each) for each in siblings)]

    drafts = []
    for id_, view in reachable(wanted, following):
        type_ = in_view(definitions[id_].type, prefix, view)
        drafts.append(
            Draft(replace(definitions[id_], id=f"{prefix}{id_}@{view}", type=type_, views=(view,)), prefix + id_)
        )
    return drafts
