"""The type annotations that recursive schemas need, since TypeScript cannot infer a type from itself."""

from contractc.api import ir
from contractc_emitters.zod import syntax
from contractc_emitters.zod.classes import any_class, class_of
from contractc_emitters.zod.plan import mentions
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.types import both_types, has_finite_keys

_CLASSES = {"string": "String", "number": "Number", "boolean": "Boolean", "unknown": "Unknown"}


def spelled_out(scope: Scope, node: ir.Type) -> Doc:
    """The type of any schema that takes and gives what a node's does."""
    return any_class(scope, *both_types(scope, node))


def schema_type(scope: Scope, node: ir.Type, cycle: frozenset[str]) -> Doc:
    """The type of a node's schema, which TypeScript can take in without looking inside the cycle."""

    def inner(part: ir.Type) -> Doc:
        return schema_type(scope, part, cycle)

    if isinstance(node, ir.Ref):
        return f"typeof {scope.schema(node.id)}"
    if isinstance(node, ir.Union) and (rest := ir.without_null(node)):
        return class_of(scope, "Nullable", inner(rest))
    if not mentions(node, cycle):
        is_plain = node.kind in _CLASSES and not (isinstance(node, ir.String) and node.format)
        if is_plain or isinstance(node, ir.Integer):
            kind = _CLASSES.get(node.kind, "Number")
            takes_input = scope.plan.dialect.is_mini and kind != "Unknown"
            return class_of(scope, kind, kind.lower()) if takes_input else class_of(scope, kind)
        return spelled_out(scope, node)
    match node:
        case ir.Array(item=item) | ir.Tuple(items=(), rest=item) if item:
            return class_of(scope, "Array", inner(item))
        case ir.Map():
            is_numbered = isinstance(scope.plan.contract.resolve(node.key), ir.Integer)
            key = spelled_out(scope, ir.String()) if is_numbered else inner(node.key)
            some = " & z.core.$partial" if has_finite_keys(scope.plan.contract, node) else ""
            return class_of(scope, "Record", [key, some], inner(node.value))
        case ir.Tuple():
            required = len(node.items) - node.optional
            items = [inner(item) for item in node.items]
            items[required:] = [class_of(scope, "Optional", item) for item in items[required:]]
            return class_of(scope, "Tuple", syntax.array(items), inner(node.rest) if node.rest else "null")
    return class_of(scope, "Union", ["readonly ", syntax.array(map(inner, ir.children(node)))])


def is_inferred(node: ir.Type) -> bool:
    """Whether a getter's type can be inferred: nothing in it takes an argument that depends on the type."""
    if isinstance(node, ir.Array):
        return not node.is_set and is_inferred(node.item)
    return isinstance(node, ir.Ref) or ((rest := ir.without_null(node)) is not None and is_inferred(rest))
