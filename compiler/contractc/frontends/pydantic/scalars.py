"""Numbers, text, bytes, times, literals and enums."""

import enum
import re
from typing import Any, Literal, cast

from contractc import ir
from contractc.frontends.pydantic import withholding
from contractc.frontends.pydantic.constraints import constrained
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.provenance import Declared

_NON_FINITE = ir.Literal(tuple(map(ir.Json.of, ("Infinity", "-Infinity", "NaN"))))
_FLAGS = {"a": re.ASCII, "i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}
_MOST_LISTED_FLAGS = 8
_MAKING_MEMBERS = frozenset({"__new__", "_new_member_", "extend_enum"})


def integer(node: Node, scope: Scope) -> ir.Type:
    return constrained(ir.Integer(), node)


def number(node: Node, scope: Scope) -> ir.Type:
    finite = constrained(ir.Number(), node)
    allowed, spelling = scope.setting(node, "allow_inf_nan"), scope.config.get("ser_json_inf_nan")
    meant = allowed or spelling or scope.dumping.non_finite_floats
    if scope.view == "input" or allowed is False or not meant:
        return finite
    if spelling == "constants":
        message = "A bare Infinity or NaN is not JSON, and no parser here reads it. Use `ser_json_inf_nan='strings'`."
        scope.lose("non-finite", message, respells=True)
        return finite
    return ir.union(finite, _NON_FINITE if spelling == "strings" else ir.Null())


def decimal(node: Node, scope: Scope) -> ir.Type:
    finite = constrained(ir.Decimal(numbers=scope.view == "input"), node)
    return ir.union(finite, _NON_FINITE) if scope.setting(node, "allow_inf_nan") else finite


def fraction(node: Node, scope: Scope) -> ir.Type:
    if scope.view == "output":
        return ir.String(patterns=(ir.Pattern("^-?[0-9]+(/[0-9]+)?$"),))
    if node.keys() & {"gt", "ge", "lt", "le"}:
        scope.lose("constraint", "Bounds on a Fraction are not checked. Use a Decimal.")
    spellings = r"^[+-]?([0-9]+/0*[1-9][0-9]*|([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?)$"
    return ir.union(ir.String(patterns=(ir.Pattern(spellings),)), ir.Number())


def complex_number(node: Node, scope: Scope) -> ir.Type:
    if scope.view == "output":
        return ir.String()
    scope.lose("format", "The spelling of a complex number is not checked. Send its two parts as floats.")
    return ir.union(ir.String(), ir.Number())


def string(node: Node, scope: Scope) -> ir.Type:
    return constrained(ir.String(), string_constraints(node, scope))


def string_constraints(node: Node, scope: Scope) -> dict[str, Any]:
    if len(node) == 1 and not scope.config:
        return {}
    found = {key: scope.setting(node, key, f"str_{key}") for key in ("min_length", "max_length", "strip_whitespace")}
    patterns = [pattern(node["pattern"], scope.setting(node, "regex_engine"))] if "pattern" in node else []
    found["patterns"] = patterns + [ir.Pattern(r"^[\x00-\x7f]*$")] * bool(node.get("ascii_only"))
    recased = scope.setting(node, "to_lower", "str_to_lower") or scope.setting(node, "to_upper", "str_to_upper")
    # The case changes after the checks, and can lengthen the text: ß becomes SS.
    return {"min_length": found["min_length"]} if recased and scope.view == "output" else found


def pattern(source: str | re.Pattern[str], engine: str | None) -> ir.Pattern:
    if isinstance(source, str):
        return ir.Pattern(source, "python" if engine == "python-re" else "rust")
    return ir.Pattern(source.pattern, "python", "".join(name for name, bit in _FLAGS.items() if source.flags & bit))


def binary(node: Node, scope: Scope) -> ir.Type:
    encoding = scope.config.get("val_json_bytes" if scope.view == "input" else "ser_json_bytes", "utf8")
    return constrained(ir.Bytes(encoding), node)


def uuid(node: Node, scope: Scope) -> ir.Type:
    return ir.String(format=cast(ir.Format, f"uuid{node.get('version', '')}"))


def url(node: Node, scope: Scope) -> ir.Type:
    return ir.Url(
        schemes=tuple(sorted(node.get("allowed_schemes") or ())),
        # The limit is on the text received; normalising can lengthen it.
        max_length=node.get("max_length") if scope.view == "input" else None,
        host_required=bool(node.get("host_required") and not node.get("default_host")),
        multi_host=node["type"] == "multi-host-url",
    )


def temporal(node: Node, scope: Scope) -> ir.Type:
    unit: Any = "duration" if node["type"] == "timedelta" else node["type"]
    when = node.get("now_op")
    if scope.view == "output":
        fallback = scope.config.get("ser_json_timedelta", "iso8601") if unit == "duration" else "iso8601"
        if scope.config.get("ser_json_temporal", fallback) != "iso8601":
            return ir.Number()
        when = None  # The reader's clock is not the sender's, and what was future when validated may have passed.
    offset = node.get("tz_constraint")
    if isinstance(offset, int) and scope.view == "input":
        scope.lose("constraint", "The fixed UTC offset is not checked; any zone is accepted. Use `AwareDatetime`.")
    zone: Literal["optional", "required", "forbidden"]
    zone = "optional" if offset is None else "forbidden" if offset == "naive" else "required"
    return constrained(ir.Temporal(unit, zone, when=when), node)


def literal(node: Node, scope: Scope) -> ir.Type:
    values = [plain_json(value) for value in node["expected"]]
    if None in values:
        scope.lose("type", "A value of this Literal has no JSON form, so anything is accepted. Use JSON values.")
        return ir.Opaque("Literal")
    unread = (v for v in node["expected"] if isinstance(v, enum.Enum) and v != v.value)
    if scope.view == "input" and (member := next(unread, None)):
        message = f"Pydantic reads no JSON as `{type(member).__name__}.{member.name}` in a Literal, but its value is "
        scope.lose("type", message + "accepted here. Derive the enum from `str` or `int`.")
    _report_unread([value for value in node["expected"] if not isinstance(value, enum.Enum)], scope)
    return ir.literal(*filter(None, values))


def _report_unread(values: list[Any], scope: Scope) -> None:
    """Pydantic compares what it receives with each value as it is, so one that is not JSON is never found."""
    for value in values if scope.view == "input" else ():
        if (sent := plain_json(value)) and sent.value != value:
            message = (
                f"Pydantic sends a {type(value).__name__} among these values but reads no JSON as one, while it is "
            )
            scope.lose("type", message + "accepted here. Use strings or numbers.")


def enumeration(node: Node, scope: Scope) -> ir.Type:
    cls = node["cls"]
    if (doubt := scope.outlines.provenance.of_enum(cls)) and doubt.is_outside:
        return scope.lower(withholding.public_type(node, Declared({"members": doubt}), scope), scope)
    if issubclass(cls, enum.Flag):
        return _flags(cls)
    members = {plain_json(member.value): member.name for member in node["members"]}
    if None in members:
        scope.lose("type", "A value of this enum has no JSON form, so anything is accepted. Use JSON values.")
        return ir.Opaque(cls.__name__)
    values = tuple(filter(None, members))
    listed = ir.literal(*values) if ir.Json("null") in values else ir.Literal(values, tuple(members.values()))
    if cls._missing_.__module__ == "enum":
        _report_unread([member.value for member in node["members"]], scope)
        return listed
    if scope.view == "output" and not _makes_members(cls._missing_):
        return listed
    kinds = {type(value.value) for value in values}
    return ir.String() if kinds == {str} else ir.Integer() if kinds == {int} else ir.Opaque(cls.__name__)


def _makes_members(function: Any, depth: int = 0) -> bool:
    """Whether `_missing_`, or a function that it names, makes a member for an unknown value, which is then sent."""
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    if not _MAKING_MEMBERS.isdisjoint(names):
        return True
    owner, globals_ = getattr(function, "__self__", None), getattr(function, "__globals__", {})
    named = (globals_.get(name) or getattr(owner, name, None) for name in names)
    return depth < 2 and any(_makes_members(other, depth + 1) for other in named)


def _flags(cls: type[enum.Flag]) -> ir.Type:
    """Any combination of the members."""
    if getattr(cls, "_boundary_", None) is not enum.STRICT:
        return ir.Integer()
    mask = 0
    for member in cls.__members__.values():
        mask |= member.value
    if mask & (mask + 1) and mask.bit_count() <= _MOST_LISTED_FLAGS:
        combinations = [0]
        for bit in (1 << place for place in range(mask.bit_length()) if mask >> place & 1):
            combinations += [combination | bit for combination in combinations]
        return ir.Literal(tuple(map(ir.Json.of, combinations)))
    holes = [_bit_is_clear(1 << place) for place in range(mask.bit_length()) if not mask >> place & 1]
    rules = tuple(ir.Rule(hole, "flag", (f"not a combination of {cls.__name__} flags",)) for hole in holes)
    return ir.checked(ir.Integer(ir.Bound(0), ir.Bound(mask)), rules)


def _bit_is_clear(bit: int) -> ir.Expr:
    whole = ir.Sort("integer")
    below = ir.Call("mod", (ir.Var("value", whole), ir.Const(ir.Json.of(2 * bit), whole)), whole)
    return ir.Call("lt", (below, ir.Const(ir.Json.of(bit), whole)), ir.Sort("boolean"))
