"""The settings in brackets after a built-in type, such as `int(min: 0)`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, time
from typing import Any, get_args, get_type_hints

from contractc import ir, patterns
from contractc.language import syntax, values
from contractc.language.problems import hint, problem, quoted
from contractc.rules.formats import READERS

_BOUNDS = ("min", "max", "gt", "lt")
_LENGTHS = ("min_length", "max_length")
OFFERED: Mapping[str, tuple[str, ...]] = {
    "integer": (*_BOUNDS, "multiple_of"),
    "number": (*_BOUNDS, "multiple_of"),
    "decimal": (*_BOUNDS, "multiple_of", "max_digits", "decimal_places", "numbers"),
    "string": (*_LENGTHS, "pattern", "format"),
    "url": ("schemes", "max_length", "host_required", "multi_host"),
    "bytes": (*_LENGTHS, "encoding"),
    "date": (*_BOUNDS, "when"),
    "time": (*_BOUNDS, "zone"),
    "datetime": (*_BOUNDS, "zone", "when"),
    "duration": _BOUNDS,
    "array": _LENGTHS,
    "map": _LENGTHS,
}
CHOICES: Mapping[str, tuple[str, ...]] = {
    "format": get_args(ir.Format),
    "encoding": get_args(get_type_hints(ir.Bytes)["encoding"]),
    "zone": get_args(get_type_hints(ir.Temporal)["zone"]),
    "when": ("past", "future"),
}
_ELSEWHERE = {"ge": "min", "gte": "min", "le": "max", "lte": "max", "regex": "pattern", "min": "min_length",
              "max": "max_length", "min_items": "min_length", "max_items": "max_length",
              "exclusive_min": "gt", "exclusive_max": "lt"}  # fmt: skip


def kind_of(base: ir.Type) -> str:
    return base.unit if isinstance(base, ir.Temporal) else base.kind


def constrained(base: Any, node: syntax.Named) -> ir.Type:
    kind = kind_of(base)
    offered = OFFERED.get(kind, ())
    settings = values.by_key(node.constraints)
    changes: dict[str, Any] = {}
    for key, setting in settings.items():
        if key not in offered:
            advice = f" Did you mean `{_ELSEWHERE[key]}`?" if _ELSEWHERE.get(key) in offered else hint(key, offered)
            raise problem("constraint", f"`{node.name}` has no constraint `{key}`.{advice}", setting.key.span)
        name, value = _read(key, setting.value, kind)
        if name in changes:
            message = f"Give `{name}` or `{'gt' if name == 'min' else 'lt'}`, not both."
            raise problem("constraint", message, setting.key.span)
        changes[name] = value
    if clash := _contradiction(changes, kind):
        keys = [key for key in settings if key in clash]
        raise problem("constraint", f"No value can satisfy {quoted(keys, 'and')}.", settings[keys[-1]].key.span)
    result: ir.Type = replace(base, **changes)
    return result


def pattern(node: syntax.Value | syntax.Expression, anchor: Any = "none") -> ir.Pattern:
    if not isinstance(node, syntax.Text):
        raise problem("pattern", "A pattern is a regular expression in backticks.", node.span)
    found = ir.Pattern(node.text, anchor=anchor)
    if reason := patterns.check(found):
        raise problem("pattern", f"This pattern is not valid: {reason.rstrip('.')}.", node.span)
    return found


def _read(key: str, node: syntax.Value, kind: str) -> tuple[str, Any]:
    """The attribute of the IR node, and its value."""

    def wanted(what: str, fits: Callable[[Any], object]) -> Any:
        value = None if isinstance(node, syntax.Name) and node.text not in values.WORDS else values.plain(node)
        if not fits(value):
            raise problem("constraint", f"`{key}` takes {what}.", node.span)
        return value

    if key in _BOUNDS or key == "multiple_of":
        if kind in READERS:
            value = values.spelled(node, kind)
        elif kind == "integer":
            value = wanted("a whole number", lambda v: type(v) is int)
        else:
            value = wanted("a number", lambda v: type(v) in (int, float))
        if key != "multiple_of":
            return "min" if key in ("min", "gt") else "max", ir.Bound(value, key in ("min", "max"))
        if float(value) <= 0:
            raise problem("constraint", "`multiple_of` takes a number above 0.", node.span)
        return key, value
    if key in CHOICES:
        word = node.text if isinstance(node, syntax.Name | syntax.Text) else ""
        if word not in CHOICES[key]:
            raise problem("constraint", f"`{key}` takes {quoted(CHOICES[key])}.", node.span)
        return key, word
    if key == "pattern":
        return "patterns", (pattern(node),)
    if key == "schemes":
        schemes = wanted('a list of schemes, such as `["https"]`', _are_schemes)
        return key, tuple(dict.fromkeys(scheme.lower() for scheme in schemes))
    if key in ("numbers", "host_required", "multi_host"):
        return key, wanted("`true` or `false`", lambda v: type(v) is bool)
    least = int(key == "max_digits" or kind == "url")
    return key, wanted(f"a whole number from {least} to 2^53", lambda v: type(v) is int and least <= v <= 2**53)


def _are_schemes(value: Any) -> bool:
    return (
        type(value) is list and bool(value) and all(type(v) is str and v[:1].isalpha() and ":" not in v for v in value)
    )


def _contradiction(changes: Mapping[str, Any], kind: str) -> tuple[str, ...]:
    for low, high in (_LENGTHS, ("decimal_places", "max_digits")):
        if low in changes and high in changes and changes[low] > changes[high]:
            return low, high
    if "min" not in changes or "max" not in changes:
        return ()
    lower, upper = changes["min"], changes["max"]
    if kind == "integer":
        step = changes.get("multiple_of", 1)
        first, last = lower.value + (not lower.inclusive), upper.value - (not upper.inclusive)
        return (*_BOUNDS, "multiple_of") if last // step * step < first else ()
    least, most = (READERS[kind](bound.value) if kind in READERS else bound.value for bound in (lower, upper))
    if isinstance(least, datetime | time) and None in (least.tzinfo, most.tzinfo):
        least, most = least.replace(tzinfo=None), most.replace(tzinfo=None)
    return _BOUNDS if least > most or (least == most and not (lower.inclusive and upper.inclusive)) else ()
