"""One table from the kinds of core schema node to the functions that lower them."""

from collections.abc import Callable

from contractc import ir
from contractc.frontends.pydantic import compat, containers, functions, records, scalars
from contractc.frontends.pydantic.offered import with_own_schema
from contractc.frontends.pydantic.schemas import class_node
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.serializers import serialized
from contractc.frontends.pydantic.unread import report_unread


def lower_node(node: Node, scope: Scope) -> ir.Type:
    """Lower a node in place, even one that has a name."""
    lower = _LOWERINGS.get(node["type"], _unknown)
    outer, scope.node = scope.node, node
    scope.fingerprints |= dict.fromkeys(scope.fingerprinter.of_node(node, scope))
    report_unread(node, scope)
    known_gaps = len(scope.gaps)
    type_ = serialized(node, scope, lambda: lower(node, scope)) if "serialization" in node else lower(node, scope)
    if "metadata" in node and compat.json_schema_hooks(node) and not class_node(node):
        type_ = with_own_schema(node, type_, scope, known_gaps)
    scope.node = outer
    return type_


def _through(key: str) -> Callable[[Node, Scope], ir.Type]:
    return lambda node, scope: scope.lower(node[key], scope)


def _default(node: Node, scope: Scope) -> ir.Type:
    forgiving = node.get("on_error", "raise") != "raise" and scope.view == "input"
    return ir.Unknown() if forgiving else scope.lower(node["schema"], scope)


def _definitions(node: Node, scope: Scope) -> ir.Type:
    scope.shared = {**scope.shared, **{shared["ref"]: shared for shared in node["definitions"]}}
    return scope.lower(node["schema"], scope)


def _embedded_json(node: Node, scope: Scope) -> ir.Type:
    scope.respelled = True
    if scope.view == "output":
        return scope.lower(node["schema"], scope) if "schema" in node else ir.Unknown()
    scope.lose("format", "The JSON inside this string is not checked. Send the value itself, rather than `Json[...]`.")
    return ir.String()


def _not_json(node: Node, scope: Scope) -> ir.Type:
    cls = node.get("cls")
    name = "Callable" if cls is None else f"type[{cls.__name__}]" if node["type"] == "is-subclass" else cls.__name__
    way_out = "Use a type that has one" + ", or map it in the `types` setting" * (node["type"] == "is-instance")
    scope.lose("type", f"`{name}` has no JSON form, so anything is accepted. {way_out}.")
    return ir.Opaque(name)


def _unknown(node: Node, scope: Scope) -> ir.Type:
    message = f"Pydantic's `{node['type']}` schema is not understood, so anything is accepted. Use a plainer type."
    scope.lose("type", message)
    return ir.Opaque(node["type"])


_LOWERINGS: dict[str, Callable[[Node, Scope], ir.Type]] = {
    "any": lambda node, scope: ir.Unknown(),
    "none": lambda node, scope: ir.Null(),
    "bool": lambda node, scope: ir.Boolean(),
    "int": scalars.integer,
    "float": scalars.number,
    "decimal": scalars.decimal,
    "fraction": scalars.fraction,
    "complex": scalars.complex_number,
    "str": scalars.string,
    "bytes": scalars.binary,
    "uuid": scalars.uuid,
    **dict.fromkeys(("url", "multi-host-url"), scalars.url),
    **dict.fromkeys(("date", "time", "datetime", "timedelta"), scalars.temporal),
    "literal": scalars.literal,
    "enum": functions.enumeration,
    **dict.fromkeys(("list", "deque", "generator", "set", "frozenset"), containers.array),
    "tuple": containers.tuple_,
    **dict.fromkeys(("dict", "frozendict", "ordered-dict", "counter"), containers.mapping),
    "nullable": lambda node, scope: ir.union(scope.lower(node["schema"], scope), ir.Null()),
    "union": containers.union,
    "tagged-union": containers.tagged_union,
    **dict.fromkeys(("model", "dataclass", "typed-dict"), records.record),
    **dict.fromkeys(("named-tuple", "call"), records.named_tuple),
    "function-after": functions.after,
    **dict.fromkeys(("function-before", "function-wrap"), functions.around),
    "function-plain": functions.plain,
    "chain": functions.chain,
    "default": _default,
    "definitions": _definitions,
    "json": _embedded_json,
    "json-or-python": _through("json_schema"),
    "lax-or-strict": _through("strict_schema"),
    "custom-error": _through("schema"),
    "missing-sentinel": lambda node, scope: scope.lower(node["schema"], scope) if "schema" in node else ir.Never(),
    **dict.fromkeys(("is-instance", "is-subclass", "callable"), _not_json),
}
