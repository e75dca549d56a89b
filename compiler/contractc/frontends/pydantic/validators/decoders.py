"""What Python holds once a core schema has read a value, as a type that decodes the value's JSON."""

import enum
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import AnyUrl

from contractc import ir
from contractc.frontends.pydantic import defaults, known
from contractc.frontends.pydantic.schemas import function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.user_code import wrappers
from contractc.frontends.pydantic.validators import fields, function_decoders, unions
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.decoded import (
    NO_FORM,
    SOMETHING,
    Changed,
    by_operation,
    is_changed,
    opaque,
    unknown,
)
from contractc.frontends.pydantic.validators.kinds import THROUGH
from contractc.pyeval import types
from contractc.pyeval.constants import UUID_TYPE
from contractc.pyeval.loops import iterate
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED, expand, new
from contractc.pyeval.primitives import mappings
from contractc.pyeval.values import NONE, Entries, Symbolic, Value, narrow, tuple_of
from contractc.rules.logic import is_null, make
from contractc.rules.sorts import ANY, STRING

_SCALARS: Mapping[str, types.Type] = {
    "any": types.JSON, "none": types.NONE, "bool": types.BOOL, "int": types.INT, "float": types.FLOAT,
    "decimal": types.DECIMAL, "date": types.DATE, "time": types.TIME, "datetime": types.DATETIME,
    "timedelta": types.TIMEDELTA, "url": types.Scalar(AnyUrl, STRING),
}  # fmt: skip
_SEQUENCES: Mapping[str, type] = {"list": list, "set": set, "frozenset": frozenset, "tuple": tuple}
_UUID = by_operation("lower", UUID_TYPE)
_BYTES = by_operation("encode_utf8", types.BYTES)


def decoder(node: Node, context: Context, *, prepared: bool) -> types.Type:
    kind = node["type"]
    if context.view == "output" and _is_respelled(node, context):
        return unknown("it is sent in another form", types.OPAQUE, ANY)
    if kind == "decimal" and context.setting(node, "allow_inf_nan"):
        return opaque("it may be infinite")
    if kind == "datetime" and node.get("tz_constraint") == "aware":
        return types.AWARE_DATETIME
    if kind in _SCALARS:
        return _SCALARS[kind]
    if kind == "default" and node.get("on_error", "raise") != "raise":
        return unknown(CHANGED, context.decoder(node["schema"]), ANY)
    if kind in THROUGH and kind != "function-after":
        return context.decoder(node[THROUGH[kind]], prepared=prepared)
    if kind in _DECODERS_WITH_STEPS:
        return _DECODERS_WITH_STEPS[kind](node, context, prepared)
    if kind in _DECODERS:
        return _DECODERS[kind](node, context)
    return opaque(NO_FORM, cls=node.get("cls", object) if kind == "is-instance" else object)


def _is_respelled(node: Node, context: Context) -> bool:
    if serializer := node.get("serialization"):
        name = known.library_name(serializer["function"]) if "function" in serializer else serializer["type"]
        if not name or "secret" in name or name in ("format", "to-string"):
            return True
    if node["type"] == "function-plain":
        return not known.format_of(function_of(node))
    if node["type"] == "float":
        meant = context.config.get("ser_json_inf_nan") or context.scope.dumping.non_finite_floats
        return bool(context.setting(node, "allow_inf_nan") or meant)
    mode = context.config.get("ser_json_timedelta") if node["type"] == "timedelta" else None
    is_temporal = node["type"] in ("date", "time", "datetime", "timedelta")
    return is_temporal and (context.config.get("ser_json_temporal") or mode or "iso8601") != "iso8601"


def _reference(node: Node, context: Context) -> types.Type:
    target = context.shared.get(node["schema_ref"])
    return context.decoder(target) if target else opaque("its type is not known")


def _text(node: Node, context: Context) -> types.Type:
    settings = (("strip_whitespace", "trim"), ("to_lower", "lower"), ("to_upper", "upper"))
    ops = [op for key, op in settings if context.setting(node, key, "str_")]
    ops = ops[:-1] if {"lower", "upper"} <= set(ops) else ops

    def read(m: Machine, expr: ir.Expr) -> Value:
        for op in ops if context.view == "input" else ():
            expr = make(op, expr)
        return Symbolic(expr, types.STR)

    return Changed(STRING, read, (types.STR,)) if ops else types.STR


def _literal(node: Node, context: Context) -> types.Type:
    members = [types.NONE if value is None else types.scalar_of(value) for value in node["expected"]]
    joined = types.join(*filter(None, members))
    is_plain = all(members) and not (isinstance(joined, types.Union) and types.is_tagged(joined))
    return joined if is_plain else opaque("its values differ in type", ANY)


def _enum(node: Node, context: Context, prepared: bool) -> types.Type:
    cls = node["cls"]
    type_ = None if issubclass(cls, enum.Flag) else types.scalar(cls)
    if not type_:
        return opaque("a rule cannot hold its enum's values", ANY, cls)
    if cls._missing_.__module__ == "enum":
        return type_
    if context.view == "output":
        return unknown("its enum may take other values", type_, ANY)
    return function_decoders.after_step(missing_of(node, context), type_, context, prepared)


def missing_of(node: Node, context: Context) -> Node:
    """A node for the step that an enum's `_missing_` is."""
    values = tuple(filter(None, (defaults.plain_json(member.value) for member in node["members"])))
    return context.scope.findings.once(
        ("missing", node["cls"]), node, lambda: {"type": "enum", "cls": node["cls"], "listed": ir.literal(*values)}
    )


def _nullable(node: Node, context: Context) -> types.Type:
    inner = context.decoder(node["schema"])
    if context.view == "output" and _is_respelled(node["schema"], context):
        return inner  # A serializer may send null, too.
    if "null" not in types.json_kinds(inner) or inner == types.JSON or types.NONE in types.members_of(inner):
        return types.join(inner, types.NONE)

    def read(m: Machine, expr: ir.Expr) -> Value:
        return m.branch(is_null(expr), lambda: NONE, lambda: narrow(expr, inner))

    return types.Decoded(types.sort_of(inner), read, (inner, types.NONE))


def _sequence(node: Node, context: Context) -> types.Type:
    schemas = node["items_schema"] if node["type"] == "tuple" else [node.get("items_schema", {"type": "any"})]
    items = tuple(map(context.decoder, schemas))
    if node["type"] == "tuple" and "variadic_item_index" not in node:
        return types.Row(items)
    if len(items) > 1 or schemas[0].get("on_error") == "omit":
        return unknown(CHANGED, types.Opaque(_SEQUENCES[node["type"]]))
    return types.Sequence(_SEQUENCES[node["type"]], items[0])


def _mapping(node: Node, context: Context) -> types.Type:
    keys = node.get("keys_schema", {"type": "any"})
    key = types.STR if keys["type"] == "any" else context.decoder(keys)
    item = context.decoder(node.get("values_schema", {"type": "any"}))
    sent = types.Mapping(types.STR, item)
    if isinstance(key, types.Scalar) and key.sort.kind == "string" and (key.base or issubclass(key.cls, enum.Enum)):
        return types.Mapping(key, item)

    def read(m: Machine, expr: ir.Expr) -> Value:
        """Keys that are spelled differently may turn out to be the same."""
        result, whole = new(m, Entries({})), Symbolic(expr, sent)

        def add(name: Value) -> None:
            assert isinstance(name, Symbolic)
            spelling = name.expr
            if types.sort_of(key).kind == "integer":
                spelling = make("parse_integer", spelling, ir.Const(ir.Json("10"), ir.Sort("integer")))
            own = narrow(spelling, key)
            mappings.set_item(m, result, own, mappings.find(m, whole, whole, name, None))

        iterate(m, whole, add, "key")
        return result

    if types.sort_of(key).kind not in ("string", "integer"):
        if is_changed(key):
            return unknown(CHANGED, types.Opaque(dict))
        return types.Mapping(types.Scalar(object, STRING), item)
    return (Changed if is_changed(key) else types.Decoded)(types.sort_of(sent), read, (sent,))


def _row(node: Node, context: Context) -> types.Type:
    """A NamedTuple, which may be sent as an array or as an object."""
    cls: Any = node.get("cls") or node["function"]
    parts = node["fields"] if "fields" in node else node["arguments_schema"].get("arguments_schema")
    has_aliases = any(part.get("validation_alias") or part.get("alias") for part in parts or ())
    if has_aliases or not (parts and unions.row_of(node, context)):
        return opaque("a rule cannot read its items", cls=cls if isinstance(cls, type) else object)
    items = {part["name"]: context.decoder(part["schema"]) for part in parts}

    def item(m: Machine, whole: ir.Expr, at: int, name: str) -> Value:
        sort = types.sort_of(items[name])
        if sort.kind in ("any", "list", "map", "object"):
            return m.unknown("rules read only the scalars in a NamedTuple", items[name])
        return Symbolic(ir.Get(whole, name, sort, ((at,), (name,))), items[name])

    def read(m: Machine, expr: ir.Expr) -> Value:
        return tuple_of(*(item(m, expr, at, name) for at, name in enumerate(items)), cls=cls)

    return types.Decoded(SOMETHING, read, (types.Row(tuple(items.values()), cls),))


def _record(node: Node, context: Context, prepared: bool) -> types.Type:
    context = fields.inside(node, context)
    hook = fields.hook_of(node, context)
    type_ = context.decoder(hook or fields.bare(node, context))
    if init := fields.init_of(node, context):
        type_ = function_decoders.after_check(init, type_, context)
    if context.view == "output" or node.get("root_model"):
        return type_
    return type_ if prepared else function_decoders.with_steps(fields.steps_of(node, context), type_)


def _bare_record(node: Node, context: Context, prepared: bool) -> types.Type:
    record = node["record"]
    context = fields.inside(record, context)
    if record.get("root_model"):
        root = context.decoder(record["schema"], prepared=prepared)
        return types.Record(
            record["cls"], {"root": lambda m, expr: Symbolic(expr, root)}, types.sort_of(root), node=record
        )
    readers = fields.field_readers(record, context)
    if record["type"] != "typed-dict":
        is_altered = any(each["type"] == "function-after" for each in wrappers(record["schema"]))
        is_altered = is_altered or fields.writes_data(record, readers, context)
        type_ = types.Record(record["cls"], readers, node=record)
        return unknown(CHANGED, type_, type_.sort) if is_altered else type_

    def entry(m: Machine, expr: ir.Expr, name: str) -> Value:
        value = readers[name](m, expr)
        if isinstance(value, Symbolic) and not fields.is_always_set(record, name):
            value = expand(m, value)
        return m.bind(value)

    def read(m: Machine, expr: ir.Expr) -> Value:
        if record.get("extra_behavior") == "allow":
            return m.unknown("it may have other keys", types.Opaque(dict))
        return new(m, Entries({name: entry(m, expr, name) for name in readers}))

    return types.Decoded(ir.Sort("object"), read, (types.Opaque(dict),))


def _bytes(node: Node, context: Context) -> types.Type:
    if context.config.get("val_json_bytes", "utf8") == "utf8":
        return _BYTES
    return opaque("its bytes are encoded", STRING, bytes)


_DECODERS: Mapping[str, Callable[[Node, Context], types.Type]] = {
    "definition-ref": _reference,
    "str": _text,
    "uuid": lambda node, context: _UUID,
    "bytes": _bytes,
    "literal": _literal,
    "nullable": _nullable,
    **dict.fromkeys(_SEQUENCES, _sequence),
    "dict": _mapping,
    **dict.fromkeys(("union", "tagged-union"), unions.union),
    **dict.fromkeys(("named-tuple", "call"), _row),
    "function-plain": function_decoders.plain,
    "missing-sentinel": lambda node, context: context.decoder(node["schema"]) if "schema" in node else types.NEVER,
}
_DECODERS_WITH_STEPS: Mapping[str, Callable[[Node, Context, bool], types.Type]] = {
    "enum": _enum,
    **dict.fromkeys(("model", "dataclass", "typed-dict"), _record),
    "bare-record": _bare_record,
    **dict.fromkeys(("function-before", "function-wrap"), function_decoders.before),
    "function-after": function_decoders.after,
    "chain": function_decoders.chain,
}
