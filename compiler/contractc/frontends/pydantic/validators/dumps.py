"""Reading serializers: the type of what one returns, and the options that a `model_dump_json` passes on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, cast

from pydantic import BaseModel

from contractc import ir
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.arguments import info
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.results import sent_type
from contractc.frontends.pydantic.validators.running import ACCEPT, interpret, invoke
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, constant_of, contents, lift, new
from contractc.pyeval.methods import method
from contractc.pyeval.signals import PathEnded
from contractc.pyeval.values import (
    ABSENT,
    NONE,
    Bound,
    Choice,
    Constant,
    Entries,
    Instance,
    Symbolic,
    Value,
    is_none,
    leaves,
)
from contractc.rules.logic import fresh, is_null
from contractc.rules.sorts import ANY

_UNKNOWN = ir.Opaque("")


def _handler_result(type_: ir.Type) -> types.Decoded:
    """Of a value that the serializer's handler has made, of which only its being None can be told."""
    is_nullable = isinstance(type_, ir.Unknown | ir.Opaque | ir.Null) or ir.without_null(type_)

    def read(m: Machine, expr: ir.Expr) -> Value:
        something = m.unknown("", types.Opaque(object))
        return m.branch(is_null(expr), lambda: NONE, lambda: something) if is_nullable else something

    return types.Decoded(ANY, read)


def sent_by(
    node: Node, serializer: Node, context: Context, record: ir.Object | None, declared: Callable[[], ir.Type]
) -> ir.Type | None:
    """None if it is not known. `record` is what the handler of a model's `wrap` serializer gives."""
    scope, is_wrap = context.scope, serializer["type"] == "function-wrap"
    given = context.as_input.decoder(
        context.scope.findings.once(
            ("unserialized", id(node)), node, lambda: {k: v for k, v in node.items() if k != "serialization"}
        )
    )
    whole = _handler_result(ir.Unknown())
    parts = {field.key: _handler_result(field.type) for field in record.fields} if record else {}
    meanings: dict[types.Decoded, Callable[[], ir.Type]] = {whole: declared}
    meanings |= {parts[field.key]: partial(getattr, field, "type") for field in (record.fields if record else ())}
    found: list[ir.Type] = []
    entries: list[dict[str, tuple[ir.Type, bool]]] = []

    def of(m: Machine, value: Value) -> ir.Type:
        def leaf_type(leaf: Value) -> ir.Type:
            if isinstance(leaf, Symbolic) and isinstance(leaf.type, types.Decoded) and leaf.type in meanings:
                return meanings[leaf.type]()
            return ir.Never() if leaf is ABSENT else sent_type(type_of(m, leaf), scope, _UNKNOWN)

        return ir.union(*map(leaf_type, leaves(value)))

    def path(m: Machine) -> None:
        value = Symbolic(ir.Var("value", types.sort_of(given)), given)

        def handler(m: Machine, handed: Value, *index: Value) -> Value:
            if not record:
                is_own = isinstance(handed, Symbolic) and handed.expr == value.expr
                return Symbolic(fresh("dumped", ANY), whole) if is_own else handed
            return new(m, Entries({key: Symbolic(fresh("dumped", ANY), type_) for key, type_ in parts.items()}))

        def entry_types(held: Value) -> None:
            held = lift(held)
            if (
                record
                and isinstance(held, Entries)
                and not held.base
                and all(isinstance(key, str) for key in held.entries)
            ):
                entries.append(
                    {str(key): (of(m, item), ABSENT not in leaves(item)) for key, item in held.entries.items()}
                )
            else:
                found.append(_UNKNOWN if record else of(m, held))

        def finish(result: Value) -> None:
            if isinstance(result, Choice):
                m.branch(result.test, lambda: finish(result.then), lambda: finish(result.otherwise))
            if isinstance(result, Symbolic) and result.type is whole:
                found.append(declared())
            else:
                contents(m, result, entry_types)
            raise PathEnded

        def with_value(case: Value) -> None:
            if not (is_none(case) and "unless-none" in serializer.get("when_used", "")):
                first = [m.unknown("", types.Opaque(object))] * bool(serializer.get("is_field_serializer"))
                unknown = {
                    name: m.unknown() for name in ("by_alias", "exclude", "include", "exclude_none", "exclude_unset")
                }
                last = [info(m, context, mode=Constant("json"), **unknown)] * bool(serializer.get("info_arg"))
                invoke(m, serializer["function"], [*first, case, *[Bound(handler)] * is_wrap, *last], finish)

        cases(m, value, with_value)

    program, _ = interpret(context.as_input, path, ACCEPT)
    if program.has_failed or not (found or entries) or any(_UNKNOWN in ir.walk(each) for each in found):
        return None
    if record:
        return None if found else _object(record, entries)
    return ir.union(*found)


def _object(record: ir.Object, dumps: list[dict[str, tuple[ir.Type, bool]]]) -> ir.Type | None:
    own = {field.key: field for field in record.fields}
    fields = []
    for key in dict.fromkeys(key for dump in dumps for key in dump):
        type_ = ir.union(*(dump[key][0] for dump in dumps if key in dump))
        is_always = all(key in dump and dump[key][1] for dump in dumps)
        if _UNKNOWN in ir.walk(type_):
            return None
        field = own.get(key) or ir.Field(key, key, type_)
        keeps_default = type_ == field.type and (is_always or field.default == ir.Json("null"))
        required = is_always and field.required
        fields.append(replace(field, type=type_, required=required, default=field.default if keeps_default else None))
    return replace(record, fields=tuple(fields))


@method(BaseModel, "model_dump_json")
def _model_dump_json(m: Machine, model: Value, /, **options: Value) -> Value:
    if not (hook := m.hooks.get("model_dump_json")):
        return m.unknown("", types.STR)
    return cast(Value, hook(options))


def options_of(override: Any, record: Node, context: Context) -> dict[str, Any] | None:
    """What a `model_dump_json` that is called with no options gives its base's; None if it does more than that."""
    calls: list[dict[str, Any] | None] = []

    def path(m: Machine) -> None:
        text = Symbolic(fresh("text", types.STR.sort), types.STR)

        def base(options: dict[str, Value]) -> Value:
            given = {name: constant_of(m, value) for name, value in options.items()}
            values = {name: each.value for name, each in given.items() if each and each.value is not None}
            in_force = {name: value for name, value in values.items() if value or name == "by_alias"}
            calls.append(in_force if all(given.values()) else None)
            return text

        def finish(result: Value) -> None:
            if result != text:
                calls.append(None)
            raise PathEnded

        m.hooks["model_dump_json"] = base
        invoke(m, override, [Instance(next(m.ids), record["cls"])], finish)

    interpret(context.as_input, path, ACCEPT)
    return calls[0] if len(calls) == 1 else None
