"""What Python holds once a core schema has read a value, as a type that decodes the value's JSON."""

import enum
import ipaddress
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import AnyUrl, SecretStr

from contractc import ir
from contractc.frontends.pydantic import defaults, known
from contractc.frontends.pydantic.schemas import function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.user_code import wrappers
from contractc.frontends.pydantic.validators import checks, fields, unions
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.kinds import THROUGH
from contractc.pyeval import types
from contractc.pyeval.constants import UUID_TYPE
from contractc.pyeval.loops import iterate
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED, expand, new
from contractc.pyeval.primitives import mappings, standins
from contractc.pyeval.primitives.addresses import ADDRESSES
from contractc.pyeval.primitives.scalars import text
from contractc.pyeval.state import Change
from contractc.pyeval.values import NONE, Constant, Entries, Symbolic, Value, narrow, tuple_of
from contractc.rules import substitute
from contractc.rules.logic import is_null, make
from contractc.rules.sorts import ANY, STRING

_SCALARS: Mapping[str, types.Type] = {
    "any": types.JSON, "none": types.NONE, "bool": types.BOOL, "int": types.INT, "float": types.FLOAT,
    "decimal": types.DECIMAL, "date": types.DATE, "time": types.TIME, "datetime": types.DATETIME,
    "timedelta": types.TIMEDELTA, "url": types.Scalar(AnyUrl, STRING),
}  # fmt: skip
_SEQUENCES: Mapping[str, type] = {"list": list, "set": set, "frozenset": frozenset, "tuple": tuple}
_ADDRESSES = {
    f"ipv{cls.__name__[3]}{'-network' * ('Network' in cls.__name__)}": type_ for cls, type_ in ADDRESSES.items()
}
_PARSERS = {"ip": ipaddress.ip_address, "ip-network": ipaddress.ip_network}
_SOMETHING = ir.Sort("any")
NO_FORM = "its type has no form in a rule"


class Changed(types.Decoded):
    """A value that may differ from what was sent, beyond becoming its Python type."""

    __slots__ = ()


def is_changed(type_: types.Type) -> bool:
    match type_:
        case types.Sequence():
            return is_changed(type_.item)
        case types.Mapping():
            return is_changed(type_.value)
        case types.Row():
            return any(map(is_changed, type_.items))
        case types.Union() | types.Decoded():
            return isinstance(type_, Changed) or any(map(is_changed, type_.members))
    return False


def unknown(why: str, type_: types.Type, sort: ir.Sort = _SOMETHING) -> Changed:
    return Changed(sort, lambda m, expr: m.unknown(why, type_))


def opaque(why: str, sort: ir.Sort = _SOMETHING, cls: type = object) -> types.Decoded:
    return types.Decoded(sort, lambda m, expr: m.unknown(why, types.Opaque(cls)))


def decoder(node: Node, context: Context, *, prepared: bool) -> types.Type:
    kind = node["type"]
    if context.view == "output" and _is_respelled(node, context):
        return unknown("it is sent in another form", types.OPAQUE, ANY)
    if kind == "decimal" and context.setting(node, "allow_inf_nan"):
        return opaque("it may be infinite")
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


def _through(op: str, type_: types.Scalar, cls: type[types.Decoded] = types.Decoded) -> types.Decoded:
    return cls(STRING, lambda m, expr: Symbolic(make(op, expr), type_), (type_,))


_UUID, _EMAIL, _BYTES = (
    _through("lower", UUID_TYPE),
    _through("normalize_email", types.STR),
    _through("encode_utf8", types.BYTES),
)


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
    return _after_step(missing_of(node, context), type_, context, prepared)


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

    return types.Decoded(_SOMETHING, read, (types.Row(tuple(items.values()), cls),))


def _record(node: Node, context: Context, prepared: bool) -> types.Type:
    context = fields.inside(node, context)
    hook = fields.hook_of(node, context)
    type_ = context.decoder(hook or fields.bare(node, context))
    if init := fields.init_of(node, context):
        type_ = _after_check(init, type_, context)
    if context.view == "output" or node.get("root_model"):
        return type_
    return type_ if prepared else _with_steps(fields.steps_of(node, context), type_)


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


def _with_steps(steps: tuple[ir.Step, ...], inner: types.Type) -> types.Type:
    def read(m: Machine, expr: ir.Expr) -> Value:
        for step in steps:
            expr = m.let(substitute(step.result, {"value": m.let(expr)}), f"_{step.code}")
        return narrow(expr, inner)

    return Changed(ANY, read, (inner,)) if steps else inner


def _after_step(node: Node, inner: types.Type, context: Context, prepared: bool) -> types.Type:
    """The type for what is sent, given that for what a step makes of it."""
    found = context.as_input.preparation(node)
    if found.doubtful is None or (found.doubtful and not isinstance(inner, types.Record)):
        return unknown(CHANGED, inner, types.sort_of(inner) if prepared else ANY)
    if fields.is_moved(node, context):
        return inner
    if found.reads_record:
        return unknown(CHANGED, inner, ANY)
    return _with_steps((found.step,), inner) if found.step and not prepared else inner


def _before(node: Node, context: Context, prepared: bool) -> types.Type:
    function = function_of(node)
    if known.is_transparent(function):
        inner = context.decoder(node["schema"], prepared=prepared)
        classes = [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
        url = next((cls for cls in classes if isinstance(cls, type) and issubclass(cls, AnyUrl)), None)
        return types.Scalar(url, STRING) if url and node["schema"]["type"] == "url" else inner
    is_declared = "json_schema_input_schema" in node
    inner = context.decoder(node["schema"], prepared=prepared and not is_declared and "ref" not in node["schema"])
    if node["type"] == "function-wrap":
        found = context.as_input.preparation(node)
        if found.own_results != types.NEVER and not (found.is_whole and _are_like(found.own_results, inner)):
            return unknown(CHANGED, types.OPAQUE, ANY)
        inner = inner if found.is_whole else _after_check(node, inner, context)
    return inner if context.view == "output" else _after_step(node, inner, context, prepared and not is_declared)


def _are_like(results: types.Type, inner: types.Type) -> bool:
    """Whether some constants are what a type would make of their JSON."""
    members = types.members_of(inner)
    return all(
        isinstance(each, types.Fixed) and (each in members or types.scalar_of(each.value) in members)
        for each in types.members_of(results)
    )


def _after(node: Node, context: Context, prepared: bool) -> types.Type:
    function = function_of(node)
    inner = context.decoder(node["schema"], prepared=prepared and "ref" not in node["schema"])
    name, format_ = known.library_name(function), known.format_of(function)
    if "limits" in node:
        return _after_check(node, inner, context)
    if known.constraint_of(function) or name in ("forbid_inf_nan_check", "sequence_validator", "dict"):
        return inner
    if name == "attrgetter":  # As `use_enum_values` adds.
        if isinstance(inner, types.Scalar):
            return {"string": types.STR, "integer": types.INT}.get(inner.sort.kind, types.REAL)
        return types.Decoded(types.sort_of(inner), lambda m, expr: m.attribute(narrow(expr, inner), "value"), (inner,))
    if isinstance(function, type) and issubclass(function, SecretStr):
        secret = types.Scalar(function, STRING)
        stripped = types.Decoded(STRING, lambda m, expr: Symbolic(text(m, Symbolic(expr, inner)), secret), (inner,))
        return secret if inner == types.STR else stripped
    if format_:
        return _of_format(format_)
    if name == "path_validator":
        return types.Decoded(
            STRING, lambda m, expr: m.call(Constant(standins.PosixPath), [Symbolic(expr, types.STR)]), (types.STR,)
        )
    if name:
        return types.Decoded(types.sort_of(inner), lambda m, expr: m.unknown(NO_FORM, types.Opaque(object)), (inner,))
    return _after_check(node, inner, context)


def _of_format(format_: str) -> types.Type:
    def parse(m: Machine, expr: ir.Expr) -> Value:
        return checks.assuming_success(m, lambda: m.call(Constant(_PARSERS[format_]), [Symbolic(expr, types.STR)]))

    if format_ in _PARSERS:
        return types.Decoded(STRING, parse, (types.STR,))
    return _EMAIL if format_ == "email" else _ADDRESSES.get(format_) or opaque(NO_FORM, STRING)


def _plain(node: Node, context: Context) -> types.Type:
    if format_ := known.format_of(function_of(node)):
        return _of_format(format_)
    if known.library_name(function_of(node)) or context.view == "output":
        return opaque(NO_FORM, ANY)
    return _after_check(node, types.JSON, context)


def _chain(node: Node, context: Context, prepared: bool) -> types.Type:
    linked = checks.chain_as_after(node, context)
    return context.decoder(linked, prepared=prepared) if linked else unknown(CHANGED, types.OPAQUE, ANY)


def _after_check(node: Node, inner: types.Type, context: Context) -> types.Type:
    """The type once a validator has run."""
    found = context.as_input.check(node)
    if not (found.changes_value or node is context.live):
        return inner
    if types.OPAQUE in types.members_of(found.result) and node is not context.live:
        return unknown(CHANGED, types.OPAQUE, types.sort_of(inner) if context.view == "input" else ANY)
    if context.view == "input" or node is context.live:
        return Changed(
            types.sort_of(inner), lambda m, expr: checks.replay(m, node, context, narrow(expr, inner)), (inner,)
        )
    # A dump holds the result, which reads as the validator's own input does if it is of the same class.
    own = [member for each in types.members_of(inner) for member in (each, *getattr(each, "members", ()))]
    keeps_class = all(member in own for member in types.members_of(found.result))
    if keeps_class and all(change.owner is None for change in found.changes):
        return inner
    if found.result != types.NEVER:
        return unknown(CHANGED, types.OPAQUE, ANY)
    return _with_unknown_fields(inner, found.changes)


def _with_unknown_fields(inner: types.Type, changes: tuple[Change, ...]) -> types.Type:
    names = {change.path[1] for change in changes}
    public = {name for name in names if not str(name).startswith("_")}
    if not (isinstance(inner, types.Record) and public <= inner.fields.keys()):
        return unknown(CHANGED, inner, types.sort_of(inner))
    read = unknown(CHANGED, types.OPAQUE).read
    return replace(inner, fields={name: read if name in names else own for name, own in inner.fields.items()})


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
    "function-plain": _plain,
    "missing-sentinel": lambda node, context: context.decoder(node["schema"]) if "schema" in node else types.NEVER,
}
_DECODERS_WITH_STEPS: Mapping[str, Callable[[Node, Context, bool], types.Type]] = {
    "enum": _enum,
    **dict.fromkeys(("model", "dataclass", "typed-dict"), _record),
    "bare-record": _bare_record,
    **dict.fromkeys(("function-before", "function-wrap"), _before),
    "function-after": _after,
    "chain": _chain,
}
