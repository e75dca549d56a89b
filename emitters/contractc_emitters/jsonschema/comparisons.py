"""Keywords for a single test of one place against constants. None means that there are no exact ones."""

import math
from dataclasses import replace
from decimal import Decimal
from typing import Any

from contractc.api import ir, patterns
from contractc_emitters.jsonschema import regexes
from contractc_emitters.jsonschema.keywords import ANY, NEVER, Schema, all_of, among, bound, negate, sizes
from contractc_emitters.jsonschema.numbers import sign_bound

JSON_TYPES: dict[str, str | list[str]] = {
    "boolean": "boolean", "integer": "integer", "number": "number", "decimal": ["string", "number"],
    "string": "string", "date": "string", "list": "array", "map": "object", "object": "object",
}  # fmt: skip
KIND_TESTS = ("is_boolean", "is_integer", "is_number", "is_string", "is_list", "is_map")

_SIZE_UNITS = {"string": "Length", "list": "Items", "map": "Properties"}
_SPACES = {"strip": regexes.PYTHON_SPACE, "trim": regexes.WHITE_SPACE}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


def is_place(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Var) or (isinstance(expr, ir.Get) and is_place(expr.target))


def may_be_null(place: ir.Expr) -> bool:
    return place.sort.nullable or (isinstance(place, ir.Get) and not place.required and place.default is None)


def compare(test: ir.Expr, verdict: bool) -> Schema | None:
    kinds: list[Schema] = []
    schema = _compare(_without_casts(test, kinds), verdict)
    return None if schema is None else all_of(*kinds, schema)


def _without_casts(expr: ir.Expr, kinds: list[Schema]) -> ir.Expr:
    """A place that is cast has the cast's sort, provided that it has the `type` that is added to `kinds`."""
    match expr:
        case ir.Call("cast", (ir.Var() | ir.Get() as place,), sort) if is_place(place):
            if f"is_{sort.kind}" in KIND_TESTS and not sort.nullable:
                kinds.append({"type": JSON_TYPES[sort.kind]})
                return replace(place, sort=sort)
        case ir.Call(op, args) if op not in ("and", "or", "if"):
            return replace(expr, args=tuple(_without_casts(arg, kinds) for arg in args))
        case ir.Matches():
            return replace(expr, text=_without_casts(expr.text, kinds))
    return expr


def _compare(test: ir.Expr, verdict: bool) -> Schema | None:
    match test:
        case ir.Call(op, (place,)) if op in KIND_TESTS and is_place(place):
            schema: Schema = {"type": JSON_TYPES[op.removeprefix("is_")]}
            return schema if verdict else negate(schema)
        case ir.Call("truthy", (place,)) if is_place(place):
            empty = among([None, False, 0, "", [], {}])
            return negate(empty) if verdict else empty
        case ir.Call(op, (ir.Const() as left, right)) if op in _MIRRORED and not isinstance(right, ir.Const):
            return _relation(_MIRRORED[op] if verdict else _OPPOSITE[_MIRRORED[op]], right, left)
        case ir.Call(op, (left, right)) if op in _MIRRORED:
            return _relation(op if verdict else _OPPOSITE[op], left, right)
        case ir.Call("contains", (ir.Const(options, ir.Sort("list") as sort), item)) if _is_plain(sort):
            return _one_of(item, options.value, verdict)
        case ir.Call("contains", (ir.Call("list", options), item)):
            values = [o.value.value for o in options if isinstance(o, ir.Const) and _is_plain(o.sort)]
            return _one_of(item, values, verdict) if len(values) == len(options) else None
        case ir.Call("contains", (ir.Const(table, ir.Sort("map")), item)) if is_place(item):
            return _about(item, among(list(table.value)), verdict) if item.sort.kind == "string" else None
        case ir.Call("contains", (place, ir.Const(item, sort))) if place.sort.kind == "list":
            plain = _is_plain(place.sort) and _is_plain(sort)
            return _about(place, {"contains": among([item.value])}, verdict) if plain else None
        case ir.Call("contains", (place, ir.Const(key, ir.Sort("string")))) if place.sort.kind == "map":
            return _about(place, {"required": [key.value]}, verdict)
        case ir.Call("contains" | "starts_with" | "ends_with" as op, (place, ir.Const(text, ir.Sort("string")))):
            pattern = "^" * (op == "starts_with") + regexes.escape(text.value) + regexes.END * (op == "ends_with")
            return _about(place, {"pattern": pattern}, verdict) if place.sort.kind == "string" else None
        case ir.Matches(place, source) if place.sort.kind == "string":
            try:
                return _about(place, {"pattern": patterns.to_portable(source)}, verdict)
            except patterns.Untranslatable:
                return None
    return {"const": verdict} if is_place(test) else None


def _about(place: ir.Expr, schema: Schema, verdict: bool = True) -> Schema | None:
    """Keywords for an operation that has no answer on null."""
    if not is_place(place) or place.sort.kind not in JSON_TYPES:
        return None
    typed = {"type": JSON_TYPES[place.sort.kind]} if may_be_null(place) else ANY
    return all_of(typed, schema if verdict else negate(schema))


def _is_plain(sort: ir.Sort) -> bool:
    """Whether equal values are equal as JSON. A decimal or a time has many spellings, and an object has defaults."""
    if sort.kind in ("list", "map"):
        return sort.item is None or _is_plain(sort.item)
    return sort.kind in ("any", "null", "boolean", "integer", "number", "string", "date")


def _relation(op: str, left: ir.Expr, right: ir.Expr) -> Schema | None:
    if not isinstance(right, ir.Const):
        return _distinctness(op, left, right) or _distinctness(_MIRRORED[op], right, left)
    value, kind = right.value.value, right.sort.kind
    match left:
        case ir.Call("len", (measured,)) if kind in ("integer", "number") and value is not None:
            return _length(measured, op, value)
        case ir.Call("mod", (place, ir.Const(step, ir.Sort("integer")))) if op in ("eq", "ne"):
            known = step.value and kind == "integer" and (value == 0 or (step.value, value) == (2, 1))
            if known and place.sort.kind == "integer":
                return _about(place, {"multipleOf": abs(step.value)}, (op == "eq") == (value == 0))
            return None
    if op in ("eq", "ne"):
        return _one_of(left, [value], op == "eq") if value is None or _is_plain(right.sort) else None
    if value is None:
        return None
    lower, inclusive = op in ("gt", "ge"), op in ("ge", "le")
    match left.sort.kind:
        case "integer" | "number" if kind in ("integer", "number"):
            return _about(left, bound(lower, value, inclusive))
        case "decimal" if Decimal(str(value)) == 0:
            return _about(left, sign_bound(lower=lower, inclusive=inclusive))
        case "date":
            return _about(left, {"pattern": "^" + regexes.moment_bound(value, lower=lower, inclusive=inclusive)})
    return None


def _one_of(expr: ir.Expr, values: list[Any], verdict: bool) -> Schema | None:
    if is_place(expr):
        if not _is_plain(expr.sort) and values != [None]:
            return None
        return among(values) if verdict else negate(among(values))
    place, space, lowered = _cleaned(expr)
    if place.sort.kind != "string" or not all(isinstance(v, str) and (v.isascii() or not lowered) for v in values):
        return None
    if space and values == [""]:
        return _about(place, {"pattern": f"[^{space}]"}, not verdict)
    if space and any(not value or value != value.strip() for value in values):
        return None
    # The Kelvin sign is the one other letter whose lower case is ASCII.
    texts = [
        regexes.any_case(value).replace("[kK]", r"[kK\u212a]") if lowered else regexes.escape(value)
        for value in values
        if not lowered or value == value.lower()
    ]
    start, end = (f"^[{space}]*", f"[{space}]*$") if space else ("^", regexes.END)
    return _about(place, {"pattern": start + regexes.either(texts) + end} if texts else NEVER, verdict)


def _cleaned(expr: ir.Expr) -> tuple[ir.Expr, str, bool]:
    """What is under any stripping and lowering, the white space that is stripped, and whether it is lowered."""
    space, lowered = "", False
    while isinstance(expr, ir.Call) and expr.op in ("strip", "trim", "lower"):
        space = max(space, _SPACES.get(expr.op, ""), key=len)
        lowered |= expr.op == "lower"
        expr = expr.args[0]
    return expr, space, lowered


def _length(measured: ir.Expr, op: str, limit: float) -> Schema | None:
    above, below = math.floor(limit) + 1, math.ceil(limit) - 1
    least = max({"gt": above, "lt": 0, "le": 0}.get(op, below + 1), 0)
    most = {"lt": below, "gt": None, "ge": None}.get(op, above - 1)
    verdict = op != "ne"
    if not verdict and most == 0 == least:
        least, most, verdict = 1, None, True

    place, space, lowered = _cleaned(measured)
    match place:
        case ir.Call("distinct", (items,)):
            place, resized = items, True
        case _:
            resized = lowered
    # Lowering and merging repeats change a length, but not whether it is zero.
    if place.sort.kind not in _SIZE_UNITS or (resized and (least > 1 or most)):
        return None
    if most is not None and most < least:
        return _about(place, NEVER, verdict)
    if not space:
        return _about(place, sizes(_SIZE_UNITS[place.sort.kind], least, most), verdict)
    pattern = regexes.trimmed_length(space, least, most)
    return None if pattern is None else _about(place, {"pattern": pattern} if pattern else ANY, verdict)


def _distinctness(op: str, left: ir.Expr, right: ir.Expr) -> Schema | None:
    match left, right:
        case ir.Call("len", (ir.Call("distinct", (place,)),)), ir.Call("len", (same,)):
            if place == same and _is_plain(place.sort) and op in ("eq", "ge", "ne", "lt"):
                return _about(place, {"uniqueItems": True}, op in ("eq", "ge"))
    return None
