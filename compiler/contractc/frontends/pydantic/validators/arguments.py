"""What Pydantic passes to a validator or a serializer beside the value."""

from dataclasses import replace

from contractc import ir
from contractc.frontends.pydantic.schemas import fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.fields import field_readers, is_always_set, writes_data
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED, expand, new
from contractc.pyeval.methods import attribute
from contractc.pyeval.mutation import assign_attribute
from contractc.pyeval.values import NO_CONTEXT, Constant, Entries, Instance, Ref, Symbolic, Value

NESTED_DATA = "it reads `info.data` from inside a container, a union or an `AliasPath`"
_SHARED = "it depends on where the type is used"


class Info:
    """Stands for a `ValidationInfo` or a `SerializationInfo`."""

    def mode_is_json(self) -> bool:
        return True


attribute(Info, "mode")(lambda m, info: m.unknown("it differs between callers", types.STR))
attribute(Info, "config")(lambda m, info: m.unknown())


def arguments(m: Machine, node: Node, context: Context, owner: ir.Expr | None, *first: Value) -> list[Value]:
    """What Pydantic passes to a validator. `owner` is the JSON of the object whose field it validates."""
    if node["function"]["type"] != "with-info":
        return list(first)
    if not (context.record and context.member in (names := list(fields_of(context.record)))):
        data: Value = m.unknown(_SHARED)
    elif owner:
        data = _earlier_fields(m, context.record, context, owner, names[: names.index(context.member)])
    else:
        data = m.unknown(NESTED_DATA, types.JSON_DICT)
    return [*first, info(m, context, data=data)]


def context_value(context: Context) -> Value:
    given = context.scope.findings.validation_context
    return NO_CONTEXT if given is None else Constant(given)


def info(m: Machine, context: Context, **attributes: Value) -> Value:
    result = Instance(next(m.ids), Info)
    field_name = Constant(context.member) if context.member else m.unknown(_SHARED)
    attributes |= {"field_name": field_name, "context": context_value(context)}
    for name, value in attributes.items():
        assign_attribute(m, result, name, value, types.OPAQUE)
    return result


def _earlier_fields(m: Machine, record: Node, context: Context, owner: ir.Expr, names: list[str]) -> Value:
    if writes_data(record, names, context):
        return m.unknown(CHANGED, types.JSON_DICT)
    readers = field_readers(record, replace(context, live=None))
    whole = Symbolic(owner, types.Record(record.get("cls", object), readers))

    def lazily(name: str) -> Value:
        if not is_always_set(record, name):
            value = readers[name](m, owner)
            return expand(m, value) if isinstance(value, Symbolic) else value
        type_ = context.memoize(("data", name), readers, lambda: types.Decoded(owner.sort, readers[name]))
        return Symbolic(owner, type_, (whole, Constant(name)))

    data = new(m, Entries({name: lazily(name) for name in names}))
    assert isinstance(data, Ref)
    m.sources[data.id] = whole
    return data
