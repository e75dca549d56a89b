"""Dumps under `exclude_unset`, from which any field of a model that has a default may be missing."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from contractc import ir
from contractc.frontends.pydantic.defaults import has_default
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.ir.drafts import Draft
from contractc.ir.graph import reachable
from contractc.ir.types import unchecked


def may_be_unset(schema: Node, scope: Scope) -> bool:
    """Only a model knows which of its fields were set."""
    is_model = scope.record is not None and scope.record["type"] == "model"
    return (scope.dumping.exclude_defaults or (scope.dumping.exclude_unset and is_model)) and has_default(schema)


def without_reliance(drafts: tuple[Draft, ...], ids: Collection[str]) -> tuple[Draft, ...]:
    """Some output views, by id, without the tags and rules that count on such a field."""
    if not ids:
        return drafts
    outputs = ir.Contract(tuple(draft.definition for draft in drafts if "output" in draft.definition.views))
    unions = (node for d in outputs.definitions for node in ir.walk(d.type) if isinstance(node, ir.Union))
    rivals = (objects for union in unions if len(objects := list(_objects(union, outputs))) > 1)
    members = {id(record) for objects in rivals for record in objects}

    def fields_under(type_: ir.Type) -> Iterator[ir.Field]:
        ids = reachable(ir.references(type_), lambda id_: ir.references(outputs.by_id[id_].type))
        for part in (type_, *(outputs.by_id[id_].type for id_ in ids)):
            yield from record.fields if (record := ir.object_of(part)) else ()

    def relaxed(node: ir.Type) -> ir.Type:
        if isinstance(node, ir.Union) and node.tag:
            tags = (f for record in _objects(node, outputs) for f in record.fields if f.key in node.tag.keys)
            return node if all(tag.required for tag in tags) else ir.union(*node.members)
        if isinstance(node, ir.Checked):
            unknown = {f.key for f in fields_under(node.inner) if not f.required and f.default is None}
            return ir.checked(
                node.inner, tuple(rule for rule in node.rules if unknown.isdisjoint(_keys(rule))), node.steps
            )
        return node

    def changed(definition: ir.Definition) -> ir.Definition:
        record, rules = unchecked(ir.transform(definition.type, relaxed))
        if isinstance(record, ir.Object) and id(ir.object_of(definition.type)) in members:
            # Without its tag a dump may pass for another member, whose own tag must then not be filled in.
            fields = (
                replace(f, default=None) if isinstance(outputs.resolve(f.type), ir.Literal) else f
                for f in record.fields
            )
            record = replace(record, fields=tuple(fields))
        return replace(definition, type=ir.checked(record, rules, ir.steps_of(definition.type)))

    return tuple(d._replace(definition=changed(d.definition)) if d.definition.id in ids else d for d in drafts)


def _objects(union: ir.Union, contract: ir.Contract) -> Iterator[ir.Object]:
    def alternatives(type_: ir.Type) -> tuple[ir.Type, ...]:
        return node.members if isinstance(node := contract.resolve(type_), ir.Union) else ()

    nodes = map(contract.resolve, reachable(union.members, alternatives))
    return (node for node in nodes if isinstance(node, ir.Object))


def _keys(rule: ir.Rule) -> Iterator[str]:
    return (part.key for part in ir.subexpressions(rule.test) if isinstance(part, ir.Get))
