"""Reading and rebuilding type trees."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from operator import is_not
from typing import Any

from contractc.ir import graph
from contractc.ir.contract import Contract, Definition, Reply, Route, Tool
from contractc.ir.expressions import reachable, rewrite
from contractc.ir.rules import Expr, Fits
from contractc.ir.types import Array, Checked, Field, File, Map, Object, Ref, Tuple, Type, Union
from contractc.ir.values import View

_PARENTS = frozenset({Array, Checked, Map, Object, Tuple, Union})
"""The nodes that have children. Most do not, and looking here is quicker than asking."""
_LINKING = _PARENTS | {Ref}


def children(node: Type) -> tuple[Type, ...]:
    match node:
        case Union():
            return node.members
        case Array():
            return (node.item,)
        case Object():
            types = tuple([field.type for field in node.fields])
            return types if node.extra_type is None else (*types, node.extra_type)
        case Map():
            return (node.key, node.value)
        case Tuple():
            return node.items if node.rest is None else (*node.items, node.rest)
        case Checked():
            return (node.inner,)
        case _:
            return ()


def with_children(node: Type, new: tuple[Type, ...]) -> Type:
    """The node with other children, in the order of `children`."""
    match node:
        case Array():
            return replace(node, item=new[0])
        case Union():
            return Union(new, node.tag, hidden=node.hidden)
        case Object():
            fields = [f if f.type is t else _retyped(f, t) for f, t in zip(node.fields, new, strict=False)]
            return Object(tuple(fields), node.extra, node.extra_type and new[-1])
        case Map():
            return replace(node, key=new[0], value=new[1])
        case Tuple():
            return Tuple(new[: len(node.items)], node.optional, node.rest and new[-1])
        case Checked():
            return replace(node, inner=new[0])
        case _:
            return node


def _retyped(field: Field, type_: Type) -> Field:
    """As `replace`, which is slow."""
    return Field(field.name, field.key, type_, field.required, field.default, field.lookup, field.notes, field.span)


def walk(root: Type) -> Iterator[Type]:
    """Every node of a tree, parents first. References are not followed."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if type(node) in _PARENTS:
            pending += reversed(children(node))


def expressions(node: Checked) -> Iterator[Expr]:
    """All that a node's steps and rules evaluate, with what is in their functions."""
    tests = (part for rule in node.rules for part in (rule.test, *rule.holes))
    return reachable(*(step.result for step in node.steps), *tests)


def tested_types(node: Type) -> list[Type]:
    """The types that a node's steps and rules ask values to fit."""
    return [expr.type for expr in expressions(node) if isinstance(expr, Fits)] if isinstance(node, Checked) else []


def references(root: Type) -> list[str]:
    """The ids that a tree refers to, its steps and rules too, in order of first use."""
    ids: dict[str, None] = {}
    _add_references((root,), ids)
    return list(ids)


def _add_references(nodes: Iterable[Type], ids: dict[str, None]) -> None:
    for node in nodes:
        if type(node) is Ref:
            ids[node.id] = None
        elif type(node) in _PARENTS:
            _add_references((*tested_types(node), node.inner) if type(node) is Checked else children(node), ids)


def has_steps(root: Type, definitions: Mapping[str, Definition]) -> bool:
    """Whether a step runs anywhere in a type, so that what is sent may be of another kind than what is declared."""
    seen, pending = set(), [root]
    while pending:
        for node in walk(pending.pop()):
            if type(node) is Checked and node.steps:
                return True
            if type(node) is Ref and node.id not in seen:
                seen.add(node.id)
                pending.append(definitions[node.id].type)
    return False


def transform(node: Type, change: Callable[[Type], Type]) -> Type:
    """Rebuild a tree from its leaves up, sharing whatever stays the same."""
    if type(node) in _PARENTS:
        old = children(node)
        new = tuple([transform(child, change) if type(child) in _PARENTS else change(child) for child in old])
        if any(map(is_not, old, new)):
            node = with_children(node, new)
    return change(node)


def transform_all(root: Type, change: Callable[[Type], Type]) -> Type:
    """As `transform`, with the types that steps and rules test for."""

    def in_test(expr: Expr) -> Expr:
        return Fits(expr.value, transform_all(expr.type, change)) if isinstance(expr, Fits) else expr

    def visit(node: Type) -> Type:
        if type(node) is Checked and tested_types(node):
            rules = tuple(replace(rule, test=rewrite(rule.test, in_test)) for rule in node.rules)
            steps = tuple(replace(step, result=rewrite(step.result, in_test)) for step in node.steps)
            node = replace(node, rules=rules, steps=steps)
        return change(node)

    return transform(root, visit)


def relinked(node: Type, new_id: Callable[[str], str]) -> Type:
    """With another id in each reference, those in steps and rules too."""
    if type(node) is Ref:
        return Ref(new_id(node.id))
    if type(node) is Checked:
        return transform_all(node, lambda part: Ref(new_id(part.id)) if type(part) is Ref else part)
    old = children(node)
    new = tuple([relinked(child, new_id) if type(child) in _LINKING else child for child in old])
    return with_children(node, new) if any(map(is_not, old, new)) else node


def tool_types(tool: Tool) -> dict[str, Type]:
    """The types that a tool has, by attribute name."""
    parts = ("args", "result", "interrupt_args", "resume", "context")
    return {part: type_ for part in parts if (type_ := getattr(tool, part)) is not None}


def tool_references(tool: Tool) -> list[str]:
    """The ids that a tool's types and its predicates' parameters refer to."""
    types = [*tool_types(tool).values(), *(field.type for one in tool.predicates for field in one.parameters)]
    return list({id_: None for type_ in types for id_ in references(type_)})


def with_tool_types(tool: Tool, change: Callable[[Type], Type]) -> Tool:
    """The tool with `change` applied to each of its types, and to those of its predicates' parameters."""
    parts: dict[str, Any] = {part: change(type_) for part, type_ in tool_types(tool).items()}
    predicates = (
        replace(one, parameters=tuple(replace(field, type=change(field.type)) for field in one.parameters))
        for one in tool.predicates
    )
    return replace(tool, **parts, predicates=tuple(predicates))


PARAMETER_GROUPS = ("path_params", "query", "headers", "cookies")


def route_types(route: Route) -> dict[str, Type]:
    """The types that a route has: by attribute name, and those of its other replies by status."""
    types: dict[str, Type] = {group: ref for group in PARAMETER_GROUPS if (ref := getattr(route, group))}
    types |= {"body": route.body.type} if route.body else {}
    return types | {"reply": route.reply.content.type} | {reply.status: reply.content.type for reply in route.others}


def route_parts(route: Route) -> dict[str, tuple[View, Type]]:
    """The same types with their views, by the names that users know them by."""
    return {
        part.removesuffix("_params"): ("input" if part in (*PARAMETER_GROUPS, "body") else "output", type_)
        for part, type_ in route_types(route).items()
    }


def holding_files(contract: Contract) -> set[str]:
    """The ids of the definitions that have an upload in them, at any depth."""
    if not contract.routes:
        return set()
    users: dict[str, list[str]] = {}
    for definition in contract.definitions:
        for id_ in references(definition.type):
            users.setdefault(id_, []).append(definition.id)
    own = [each.id for each in contract.definitions if any(isinstance(node, File) for node in walk(each.type))]
    return set(graph.reachable(own, lambda id_: users.get(id_, ())))


def route_references(route: Route) -> list[str]:
    return list({id_: None for type_ in route_types(route).values() for id_ in references(type_)})


def with_route_types(route: Route, change: Callable[[Type], Type]) -> Route:
    def changed(reply: Reply) -> Reply:
        return replace(reply, content=replace(reply.content, type=change(reply.content.type)))

    groups: dict[str, Any] = {group: change(ref) for group in PARAMETER_GROUPS if (ref := getattr(route, group))}
    body = route.body and replace(route.body, type=change(route.body.type))
    return replace(route, **groups, body=body, reply=changed(route.reply), others=tuple(map(changed, route.others)))
