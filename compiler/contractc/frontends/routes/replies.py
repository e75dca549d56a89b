"""What a route sends: its own reply, those that it declares, and FastAPI's errors."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from contractc import ir
from contractc.frontends.routes.endpoints import Output
from contractc.frontends.routes.holders import Held
from contractc.frontends.routes.parts import Parts
from contractc.ir.drafts import Draft
from contractc.ir.tools import pascal_case

_EVERY = "__all__"


def reply(sent: Output, one: Held, parts: Parts) -> ir.Content:
    if sent.loss:
        parts.lose("route", sent.loss)
    parts.gaps += (replace(gap, span=parts.span) if gap.span == one.field.span else gap for gap in one.gaps)
    type_ = _filtered(one.field.type, _as_tree(sent.include), _as_tree(sent.exclude), "Reply", parts)
    return ir.Content(sent.encoding, type_, sent.media_type)


def _as_tree(given: Any) -> Mapping[Any, Any] | None:
    """Pydantic's `include` or `exclude`: for each key, the tree below it, or None for all of that."""
    if given is None or given is True or given is ...:
        return None
    if isinstance(given, Mapping):
        return {key: _as_tree(inner) for key, inner in given.items() if inner is not False}
    return dict.fromkeys(given)


def _filtered(type_: ir.Type, include: Any, exclude: Any, suffix: str, parts: Parts) -> ir.Type:
    if include is None and not exclude:
        return type_
    node = parts.resolve(type_)
    exclude = exclude or {}
    if isinstance(node, ir.Union):
        members = [(m, parts.definitions[m.id].name if isinstance(m, ir.Ref) else "") for m in node.members]
        is_one = sum(bool(name) for _, name in members) == 1
        return ir.union(*(_filtered(m, include, exclude, suffix + ("" if is_one else n), parts) for m, n in members))
    if isinstance(node, ir.Object):
        fields = tuple(_fields(node, include, exclude, suffix, parts))
        if fields == node.fields:
            return type_
        same = {field.key for field in fields if field in node.fields}
        whole = parts.opened(type_)
        rules = whole.rules if isinstance(whole, ir.Checked) else ()
        kept = tuple(rule for rule in rules if (keys := ir.keys_read(rule.test)) and same.issuperset(keys))
        return parts.add(suffix, ir.checked(replace(node, fields=fields), kept), "output")
    if not isinstance(node, ir.Array | ir.Map | ir.Tuple):
        return type_
    trees = {**(include or {}), **exclude}
    if isinstance(node, ir.Tuple) or any(key != _EVERY and inner is not None for key, inner in trees.items()):
        message = "`response_model_include` or `_exclude` picks inside single items, so those are not checked. "
        parts.lose("route", message + "Return a model with only the fields to send.")
        return ir.Map(ir.String(), ir.Unknown()) if isinstance(node, ir.Map) else ir.Array(ir.Unknown())
    *key, item = ir.children(node)
    item = _filtered(item, (include or {}).get(_EVERY), exclude.get(_EVERY), suffix + "Item", parts)
    return ir.with_children(replace(node, min_length=None), (*key, item))


def _fields(node: ir.Object, include: Any, exclude: Any, suffix: str, parts: Parts) -> Iterator[ir.Field]:
    for field in node.fields:
        wanted, unwanted = (field.name if field.name in tree else _EVERY for tree in (include or {}, exclude))
        if (include is None or wanted in include) and exclude.get(unwanted, {}) is not None:
            inner = (include or {}).get(wanted), exclude.get(unwanted)
            type_ = _filtered(field.type, *inner, suffix + pascal_case(field.name), parts)
            yield field if type_ is field.type else replace(field, type=type_, default=None)


def _error(name: str, description: str, *fields: ir.Field) -> Draft:
    origin = f"fastapi:{name}"
    definition = ir.Definition(
        origin, origin, name, name, "fastapi", ir.Object(fields), ("output",), notes=ir.Notes(description)
    )
    return Draft(definition, origin)


ERRORS = (
    _error("HTTPError", "What FastAPI sends for an `HTTPException`.", ir.Field("detail", "detail", ir.Unknown())),
    _error(
        "HTTPValidationIssue",
        "One thing that is wrong with a request.",
        ir.Field("type", "type", ir.String()),
        ir.Field("loc", "loc", ir.Array(ir.union(ir.String(), ir.Integer()))),
        ir.Field("msg", "msg", ir.String()),
        ir.Field("input", "input", ir.Unknown(), required=False),
        ir.Field("ctx", "ctx", ir.Map(ir.String(), ir.Unknown()), required=False),
    ),
    _error(
        "HTTPValidationError",
        "What FastAPI sends for a request that does not fit its route.",
        ir.Field("detail", "detail", ir.Array(ir.Ref("fastapi:HTTPValidationIssue"))),
    ),
)
ERROR_REPLIES = {
    "422": ir.Reply("422", ir.Content("json", ir.Ref("fastapi:HTTPValidationError"))),
    "default": ir.Reply("default", ir.Content("json", ir.Ref("fastapi:HTTPError"))),
}
