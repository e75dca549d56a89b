"""JSON constants as the Python values that a model holds."""

import datetime as dt
from dataclasses import replace
from typing import Any

from contractc.api import formats, ir, layout
from contractc_emitters.pydantic.desugar import has_text_keys, is_python_set, is_python_text
from contractc_emitters.pydantic.names import members
from contractc_emitters.pydantic.scope import Scope
from contractc_emitters.pydantic.sites import Site, choices
from contractc_emitters.python_printer.syntax import Doc, call, literal, string

_TIMES = ("date", "time", "datetime", "duration")
_PLAIN = (ir.Unknown, ir.Opaque, ir.Null, ir.Boolean, ir.Integer, ir.Number)


class NeedsParsing(Exception):
    """The value has no plain spelling in Python."""


def constant(scope: Scope, value: Any, sort: ir.Sort) -> Doc:
    if value is None:
        return "None"
    if isinstance(value, list) and sort.item:
        return layout.bracketed("[", [constant(scope, item, sort.item) for item in value], "]")
    if sort.kind == "decimal":
        return call(scope.helper("Decimal"), string(str(value)))
    return _temporal(scope, formats.read(sort.kind, value)) if sort.kind in _TIMES else literal(value)


def _temporal(scope: Scope, value: dt.date | dt.time | dt.timedelta) -> Doc:
    module = scope.helper("dt")
    if isinstance(value, dt.timedelta):
        size = abs(value)
        parts = {"days": size.days, "hours": size.seconds // 3600, "minutes": size.seconds // 60 % 60}
        parts |= {"seconds": size.seconds % 60, "microseconds": size.microseconds}
        sign = -1 if value.days < 0 else 1
        return call(f"{module}.timedelta", **{unit: str(sign * count) for unit, count in parts.items() if count})
    numbers = [value.year, value.month, value.day] if isinstance(value, dt.date) else []
    zone: Doc | None = None
    if isinstance(value, dt.datetime | dt.time):
        numbers += [value.hour, value.minute]
        numbers += [value.second, value.microsecond] if value.microsecond else [value.second] * bool(value.second)
        if (offset := value.utcoffset()) is not None:
            zone = call(f"{module}.timezone", _temporal(scope, offset)) if offset else f"{module}.UTC"
    return call(f"{module}.{type(value).__name__}", *map(str, numbers), tzinfo=zone)


def member(scope: Scope, site: Site, value: object) -> Doc | None:
    """The member that a value is, where the site is an enum class."""
    enum = scope.plan.enum(site.owner)
    if enum is None or ir.Json.of(value) not in enum.values:
        return None
    return f"{scope.refer(site.owner)}.{members(enum)[enum.values.index(ir.Json.of(value))]}"


def default(scope: Scope, site: Site, value: Any) -> Doc:
    """Raises NeedsParsing."""
    if value is None:
        return "None"
    options = [one for one in choices(scope.plan.contract, site) if not isinstance(one.node, ir.Null)]
    if all(_is_plain(scope, option) for option in options):
        return literal(value)
    if len(options) > 1:
        raise NeedsParsing
    site = options[0]

    def inner(node: ir.Type | None, item: object) -> Doc:
        assert node
        return default(scope, replace(site, node=node), item)

    match node := site.node:
        case ir.Literal() if found := member(scope, site, value):
            return found
        case ir.Decimal():
            return constant(scope, value, ir.Sort("decimal"))
        case ir.Temporal():
            return constant(scope, value, ir.Sort(node.unit))
        case ir.Array() if not is_python_set(scope.plan, site):
            return layout.bracketed("[", [inner(node.item, item) for item in value], "]")
        case ir.Array():
            return layout.bracketed("{", [inner(node.item, item) for item in value], "}") if value else "set()"
        case ir.Tuple():
            docs = [inner(node.items[n] if n < len(node.items) else node.rest, item) for n, item in enumerate(value)]
            return ["(", docs[0], ",)"] if len(docs) == 1 else layout.bracketed("(", docs, ")")
        case ir.Object() if site.owner not in scope.plan.recursive:
            return call(f"{scope.refer(site.owner)}.model_validate", literal(value))
        case ir.Map() if not value or has_text_keys(scope.plan, site):
            entries: list[Doc] = [[inner(node.key, key), ": ", inner(node.value, item)] for key, item in value.items()]
            return layout.bracketed("{", entries, "}")
    raise NeedsParsing


def _is_plain(scope: Scope, site: Site) -> bool:
    if isinstance(site.node, ir.Literal):
        return scope.plan.enum(site.owner) is None
    return isinstance(site.node, _PLAIN) or is_python_text(scope.plan, site)
