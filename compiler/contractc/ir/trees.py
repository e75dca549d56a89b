"""Reading and rebuilding type trees."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import is_not
from typing import Any

from contractc.ir.contract import Tool
from contractc.ir.types import Array, Checked, Map, Object, Ref, Tuple, Type, Union

_PARENTS = frozenset({Array, Checked, Map, Object, Tuple, Union})
"""The nodes that have children. Most do not, and looking here is quicker than asking."""


def children(node: Type) -> tuple[Type, ...]:
    match node:
        case Array():
            return (node.item,)
        case Union():
            return node.members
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
            fields = [f if f.type is t else replace(f, type=t) for f, t in zip(node.fields, new, strict=False)]
            return Object(tuple(fields), node.extra, node.extra_type and new[-1])
        case Map():
            return replace(node, key=new[0], value=new[1])
        case Tuple():
            return Tuple(new[: len(node.items)], node.optional, node.rest and new[-1])
        case Checked():
            return Checked(new[0], node.rules)
        case _:
            return node


def walk(root: Type) -> Iterator[Type]:
    """Every node of a tree, parents first. References are not followed."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if type(node) in _PARENTS:
            pending += reversed(children(node))


def references(root: Type) -> list[str]:
    """The ids that a tree refers to, in order of first use."""
    return list({node.id: None for node in walk(root) if isinstance(node, Ref)})


def transform(node: Type, change: Callable[[Type], Type]) -> Type:
    """Rebuild a tree from its leaves up, sharing whatever stays the same."""
    if type(node) in _PARENTS:
        old = children(node)
        new = tuple([transform(child, change) for child in old])
        if any(map(is_not, old, new)):
            node = with_children(node, new)
    return change(node)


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
