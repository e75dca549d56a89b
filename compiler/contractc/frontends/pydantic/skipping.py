"""What `SkipJsonSchema` hides."""

from collections.abc import Mapping

from contractc.frontends.pydantic import compat
from contractc.frontends.pydantic.schemas import choices_of, class_node
from contractc.frontends.pydantic.scope import Node, Scope

_PARTS = ("schema", "items_schema", "keys_schema", "values_schema", "json_schema", "strict_schema", "steps")


def is_skipped(node: Node, shared: Mapping[str, Node], opened: tuple[str, ...] = ()) -> bool:
    """As in Pydantic, a skipped part takes all that holds it along, as far as a union or a field."""
    if compat.skips_json_schema(node):
        return True
    if node["type"] == "definition-ref":
        ref = node["schema_ref"]
        return ref not in opened and ref in shared and is_skipped(shared[ref], shared, (*opened, ref))
    if "choices" in node:
        return all(is_skipped(choice, shared, opened) for choice in choices_of(node))
    if "ref" in node and class_node(node):
        return False
    if node.keys().isdisjoint(_PARTS):
        return False
    parts = (node[key] for key in _PARTS if key in node)
    return any(is_skipped(each, shared, opened) for part in parts for each in (part if type(part) is list else [part]))


def hidden_choices(union: Node, scope: Scope) -> dict[int, Node]:
    """By `id`. None is hidden in a dump, which has to fit its schema, or where the whole union is."""
    choices = choices_of(union) if scope.view == "input" else []
    hidden = [choice for choice in choices if is_skipped(choice, scope.shared)]
    return {id(choice): choice for choice in hidden} if len(hidden) < len(choices) else {}
