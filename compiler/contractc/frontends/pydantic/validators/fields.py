"""Reading the fields of a model, dataclass or TypedDict from its JSON, and the code that runs around them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import defaults, keys
from contractc.frontends.pydantic.schemas import fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.user_code import own_methods, wrappers
from contractc.frontends.pydantic.validators.context import RECORD, Context
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED, class_of, condition_of
from contractc.pyeval.primitives.comparisons import equal
from contractc.pyeval.primitives.folding import result_of
from contractc.pyeval.signals import Crash, PathEnded, Unsupported
from contractc.pyeval.state import Change
from contractc.pyeval.values import ABSENT, Constant, Symbolic, Value, narrow
from contractc.rules import cast, const, substitute
from contractc.rules.logic import FALSE, TRUE, either, make
from contractc.rules.sorts import ANY

_NULL = ir.Json("null")


def inside(record: Node, context: Context) -> Context:
    config = record.get("config", {})
    return replace(context, config=config, record=None if record.get("root_model") else record, member=None)


def field_node(record: Node, name: str, context: Context) -> Node:
    return defaults.field_of(record, name, context.scope)


def is_always_set(record: Node, name: str) -> bool:
    field = fields_of(record)[name]
    return bool(field.get("required", True)) or defaults.has_default(field["schema"])


def field_readers(record: Node, context: Context) -> Mapping[str, types.Reader]:
    """Each reads from the object's JSON once its steps have run."""
    context = inside(record, context)

    def reader(name: str) -> types.Reader:
        lazy = types.Decoded(ir.Sort("object"), partial(_read, record, name, replace(context, member=name)))

        def read(m: Machine, owner: ir.Expr) -> Value:
            simple = _simple(record, name, replace(context, member=name), m)
            if simple and isinstance(simple.expr, ir.Get):
                return Symbolic(replace(simple.expr, target=owner), simple.type)
            return Symbolic(owner, lazy)

        return read

    return context.memoize("fields", record, lambda: {name: reader(name) for name in fields_of(record)})


def place_of(record: Node, name: str, context: Context, owner: ir.Expr, sort: ir.Sort) -> ir.Get:
    """A field as it travels, described as its `ir.Field` is."""
    field = field_node(record, name, context)
    schema, scope = field["schema"], context.scope
    default = defaults.default_of(
        schema, replace(scope, view=context.view, config=context.config, shared=context.shared, respelled=False)
    )
    required = field.get("required", True) and not defaults.has_default(schema)
    lookup: tuple[ir.Path, ...] = ()
    if context.view == "input":
        key, lookup = keys.input_place(name, field, context.config)
    else:
        key = keys.output_key(name, field, by_alias=scope.dumping.by_alias)
        if default is None and defaults.has_default(schema) and not defaults.is_missing(schema):
            required = required or not scope.dumping.exclude_unset
        if scope.dumping.exclude_none and sort.nullable:
            required, default = False, default if default == _NULL else None
    if default == _NULL or (default is None and not required):
        sort = replace(sort, nullable=True)
    return ir.Get(owner, key, sort, lookup, required, default)


def was_sent(record: Node, name: str, context: Context, owner: ir.Expr) -> ir.Expr:
    get = place_of(record, name, context, owner, ANY)
    if get.required:
        return TRUE
    test = ir.Has(replace(get, default=None))
    context.scope.findings.asked.setdefault(get.key, set()).add((record.get("cls"), name))
    return test


def _why_unknown(record: Node, name: str, context: Context) -> str | None:
    field = field_node(record, name, context)
    is_unsent = field.get("serialization_exclude") or "serialization_exclude_if" in field or field.get("init_only")
    if field.get("init") is False or (is_unsent and context.view == "output"):
        return "it is not sent"
    return CHANGED if context.view == "input" and is_rewritten(record, name, context) else None


def _simple(record: Node, name: str, context: Context, m: Machine) -> Symbolic | None:
    """A field whose value is just what its JSON decodes to, even when that is its default."""

    def work() -> tuple[Symbolic | None]:
        if _why_unknown(record, name, context):
            return (None,)
        schema = field_node(record, name, context)["schema"]
        type_ = _decoder(record, name, context)
        get = place_of(record, name, context, RECORD, types.sort_of(type_))
        default = defaults.python_default(schema)
        is_validated = context.view == "input" and context.setting(schema, "validate_default")
        if not defaults.has_default(schema):
            return (Symbolic(get, type_) if is_always_set(record, name) else None,)
        if get.default and (is_validated or (not context.live and decodes_to(m, get.default, type_, default))):
            return (Symbolic(get, type_),)
        if default is None and "null" not in types.json_kinds(type_) and not is_validated:
            return (Symbolic(get, types.join(type_, types.NONE)),)
        return (None,)

    meanwhile: tuple[Symbolic | None] = (None,)
    return context.memoize(("simple", name), record, work, meanwhile)[0]


def decodes_to(m: Machine, spelled: ir.Json, type_: types.Type, default: Any) -> bool:
    """Whether a default, which Pydantic does not validate, is what validating its JSON would give."""
    if default is None:
        return types.NONE in types.members_of(type_) or type_ == types.JSON
    if type_ == types.AWARE_DATETIME and not getattr(default, "tzinfo", None):
        return False
    if isinstance(type_, types.Scalar):
        is_member = isinstance(default, Enum) and type_.cls in (str, int) and isinstance(default, type_.cls)
        is_numeric = type_.base not in (bool, str, None) and type_.sort.kind in ("number", "decimal")
        return type(default) is type_.cls or is_member or (type(default) is int and is_numeric)
    if isinstance(type_, types.Sequence | types.Mapping) and not default:
        return type(default) is type_.cls
    kind = {str: "string", bool: "boolean", list: "list", dict: "map"}.get(type(spelled.value), "number")
    if kind not in types.json_kinds(type_):
        return False

    def is_default(one: Value) -> ir.Expr:
        return equal(m, one, Constant(default)) if class_of(one) is type(default) else FALSE

    with m.checkpoint() as undo:
        try:
            value = Symbolic(ir.Const(spelled, replace(types.sort_of(type_), nullable=False)), type_)
            return condition_of(m, value, is_default) == TRUE
        except (PathEnded, Crash, Unsupported):
            return False
        finally:
            undo()


def _read(record: Node, name: str, context: Context, m: Machine, owner: ir.Expr) -> Value:
    if why := _why_unknown(record, name, context):
        return m.unknown(why, _decoder(record, name, context) if why == CHANGED else types.OPAQUE)
    schema, type_ = field_node(record, name, context)["schema"], _decoder(record, name, context)
    get = place_of(record, name, context, owner, types.sort_of(type_))
    default = defaults.python_default(schema)

    def absent() -> Value:
        if not defaults.has_default(schema):
            return ABSENT
        if default is defaults.UNKNOWN or (context.view == "input" and context.setting(schema, "validate_default")):
            return m.unknown("its default is not a constant", type_ if not context.live else types.OPAQUE)
        return result_of(m, default)

    if context.view == "input" or not get.default:
        is_there = was_sent(record, name, context, owner)
        if context.view == "output" and defaults.has_default(schema) and get.required:
            return m.unknown("its default is not a constant", type_)
        sent = replace(get, default=None, sort=replace(get.sort, nullable=get.sort.nullable or not get.required))
        return m.branch(is_there, lambda: narrow(sent, type_), absent)
    return m.branch(
        make("eq", cast(get, ANY), ir.Const(get.default, ANY if get.default != _NULL else const(None).sort)),
        absent,
        lambda: narrow(get, type_),
    )


def _decoder(record: Node, name: str, context: Context) -> types.Type:
    return context.decoder(field_node(record, name, context)["schema"])


# The code around the fields


def moved_steps(record: Node, name: str, context: Context) -> list[Node]:
    """A field's validators that run as steps of its object, because they or one after them read `info.data`."""
    _, lookup = keys.input_place(name, fields_of(record)[name], context.config)
    if context.view == "output" or any(len(path) > 1 for path in lookup):
        return []
    own = replace(context.as_input, member=name)
    steps = [node for node in wrappers(field_node(record, name, context)["schema"]) if node["type"] != "function-after"]
    readers = [
        at
        for at, node in enumerate(steps)
        if node["function"]["type"] == "with-info" and own.preparation(node).reads_record
    ]
    return steps[: readers[-1] + 1] if readers else []


def is_moved(node: Node, context: Context) -> bool:
    """Whether a validator of the current field is one of its `moved_steps`."""
    record, name = context.record, context.member
    if not (record and name is not None and name in fields_of(record)):
        return False
    return any(node is other for other in moved_steps(record, name, context))


def writes_data(record: Node, names: Iterable[str], context: Context) -> bool:
    """Whether a validator of one of some fields alters others through `info.data`."""
    context = inside(record, context.as_input)

    def changes(node: Node, own: Context) -> tuple[Change, ...]:
        return own.check(node).changes if node["type"] == "function-after" else own.preparation(node).changes

    return any(
        change.path[0] == RECORD.name
        for name in names
        for node in wrappers(field_node(record, name, context)["schema"])
        if node["function"]["type"] == "with-info"
        for change in changes(node, replace(context, member=name))
    )


def hook_of(record: Node, context: Context) -> Node | None:
    """`model_post_init` or `__post_init__`, as a validator of the record."""
    name = "__post_init__" if record["type"] == "dataclass" else "model_post_init"
    if not (methods := own_methods(record["cls"], name) if record.get("post_init") else []):
        return None

    def node() -> Node:
        function = {"type": "no-info", "function": methods[0]}
        return {"type": "function-after", "function": function, "schema": bare(record, context), "is_hook": name}

    return context.scope.findings.once(("hook", id(record)), record, node)


def bare(record: Node, context: Context) -> Node:
    """A node for a record's fields alone, once its steps have run and before its hook has."""
    return context.scope.findings.once(("bare", id(record)), record, lambda: {"type": "bare-record", "record": record})


def init_of(record: Node, context: Context) -> Node | None:
    """An `__init__` of the user's own, as a `wrap` validator of the record."""
    if not (methods := own_methods(record["cls"], "__init__") if record.get("custom_init") else []):
        return None

    def node() -> Node:
        inner = {**record, "custom_init": False}
        inner.pop("ref", None)
        return {
            "type": "function-wrap",
            "function": {"type": "no-info", "function": methods[0]},
            "schema": inner,
            "is_init": True,
            "cls": record["cls"],
        }

    return context.scope.findings.once(("init", id(record)), record, node)


def opening_steps(record: Node, context: Context) -> list[Node]:
    """The validators that see a record's JSON before its fields do, in order."""
    around = () if record.get("root_model") else wrappers(record.get("schema", {"type": ""}))
    own = [node for node in around if node["type"] != "function-after"]
    return [*filter(None, [init_of(record, context)]), *own]


def is_rewritten(record: Node, name: str, context: Context) -> bool:
    """Whether untranslated code may change a field before it is validated."""
    context = inside(record, context.as_input)
    doubts = [context.preparation(node).doubtful for node in opening_steps(record, context)]
    return any(is_doubtful(each, record, name, context) for each in doubts)


def is_doubtful(doubtful: frozenset[str] | None, record: Node, name: str, context: Context) -> bool:
    key, lookup = keys.input_place(name, fields_of(record)[name], context.config)
    return doubtful is None or not doubtful.isdisjoint({name, key, *(path[0] for path in lookup)})


def steps_of(record: Node, context: Context) -> tuple[ir.Step, ...]:
    """All that run before a record's fields are read."""
    context = inside(record, context.as_input)
    steps = [context.preparation(node).step for node in opening_steps(record, context)]
    return (*filter(None, steps), *field_steps(record, context))


def field_steps(record: Node, context: Context) -> tuple[ir.Step, ...]:
    """Those of its fields' that are the record's, because of `info.data`."""
    context, steps = inside(record, context), list[ir.Step]()
    for name in fields_of(record) if context.record else ():
        own = replace(context, member=name)
        steps += (
            _on_field(step, record, name, own)
            for node in moved_steps(record, name, context)
            if (step := own.preparation(node).step)
        )
    return tuple(steps)


def _on_field(step: ir.Step, record: Node, name: str, context: Context) -> ir.Step:
    """A field's step as one of its object."""
    whole, place = ir.Var("value", ANY), place_of(record, name, context, RECORD, ANY)
    entries = cast(whole, ir.Sort("map", ANY))

    def run_step(value: ir.Expr) -> ir.Expr:
        return substitute(step.result, {"value": value, RECORD.name: cast(whole, RECORD.sort)})

    result: ir.Expr = whole
    if place.default and context.setting(field_node(record, name, context)["schema"], "validate_default"):
        default = ir.Const(place.default, ANY)
        keeps_default = make("eq", run_step(default), default)
        filled = make("put", entries, const(place.key), run_step(default))
        result = either(keeps_default, whole, cast(filled, ANY), ANY)
    for key in reversed([const(path[0]) for path in place.places]):
        changed = make("put", entries, key, run_step(make("index", entries, key)))
        result = either(make("contains", entries, key), cast(changed, ANY), result, ANY)
    return replace(step, result=either(make("is_map", whole), result, whole, ANY), at=(place.key,))
