"""Building, reading and assigning to a model."""

from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

import pydantic_core
from pydantic import BaseModel, PrivateAttr, RootModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from contractc import ir
from contractc.frontends.pydantic import compat
from contractc.frontends.pydantic.schemas import class_node, fields_of, followed, schema_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.user_code import own_methods
from contractc.frontends.pydantic.validators import fields
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.decoded import Changed
from contractc.frontends.pydantic.validators.instances import Built
from contractc.frontends.pydantic.validators.wire import Unvalidated, Wire
from contractc.pyeval import objects, types
from contractc.pyeval.calls import REST
from contractc.pyeval.encoding import type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, held_by, lift, new
from contractc.pyeval.merging import selector, test_of
from contractc.pyeval.methods import attribute, function, member, method
from contractc.pyeval.mutation import assign_attribute, assigned_attribute, assigned_names
from contractc.pyeval.primitives import mappings
from contractc.pyeval.primitives.comparisons import equal
from contractc.pyeval.primitives.folding import result_of
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    NONE,
    Bound,
    Constant,
    Entries,
    Error,
    Instance,
    Items,
    Symbolic,
    Value,
    boolean,
    is_none,
    narrow,
)
from contractc.rules import cast, const, disjoin, negate
from contractc.rules.logic import FALSE, TRUE
from contractc.rules.sorts import ANY

_NO = Constant(False)


def context_in(m: Machine) -> Context:
    context: Context = m.host
    return context


def source_of(model: Value) -> tuple[ir.Expr, types.Record]:
    """A model's JSON, and its type."""
    whole = model.base if isinstance(model, Instance) else model
    if not (isinstance(whole, Symbolic) and isinstance(whole.type, types.Record)):
        raise Unsupported
    return whole.expr, whole.type


def allows_extras(cls: Any) -> bool:
    return bool(cls.model_config.get("extra") == "allow")


def extras_of(m: Machine, model: Value) -> Symbolic:
    expr, record = source_of(model)
    context = fields.inside(record.node, context_in(m))
    whole = cast(expr, ir.Sort("map", ANY))
    for name in record.fields:
        for path in fields.place_of(record.node, name, context, expr, ANY).places:
            whole = ir.Call("remove", (whole, const(path[0])), whole.sort)
    return Symbolic(whole, types.JSON_DICT)


# Building


def validate(m: Machine, schema: tuple[Node, dict[str, Node]], value: Value, name: str) -> Value:
    node, shared = schema
    context = replace(
        context_in(m).as_input, shared={**context_in(m).shared, **shared}, config={}, record=None, member=None
    )
    sent = m.let(Wire(m, context, is_lax=True).validated(value, node, is_python=True), "_sent")
    m.branch(
        negate(ir.Fits(sent, context.lower(node))), lambda: m.throw(Error(ValidationError, (f"not a valid {name}",)))
    )
    type_ = found = context.decoder(node)
    if isinstance(found, Changed) and class_node(followed(node, context.shared)):
        type_ = context.memoize("built", node, partial(Built, found.sort, found.read, found.members))
    return narrow(sent, type_)


def _schema(cls: Any) -> tuple[Node, dict[str, Node]]:
    if any(base.__module__ == "pydantic_settings.main" for base in cls.__mro__):
        raise Unsupported("it reads settings from the environment")
    try:
        return schema_of(cls, cls.__name__, cls.__module__, None)
    except Exception:
        raise Unsupported("its model cannot be built") from None


@member("classmethod", BaseModel, "__class_call__")
def _construct(m: Machine, cls: Constant, /, *root: Value, **data: Value) -> Value:
    is_root = issubclass(cls.value, RootModel)
    if (root or is_root) and own_methods(cls.value, "__init__"):
        raise Unsupported("its `__init__` takes other arguments than its fields")
    if root and not is_root:
        raise Crash(TypeError)
    if is_root and (root or "root" in data):
        return _validate(m, cls, root[0] if root else data["root"])
    rest = data.pop(REST, None)

    def build(*spread: Value) -> Value:
        if spread and class_of(spread[0]) in (list, str):  # Which `dict` would go through.
            raise Crash(TypeError)
        return m.call(Constant(dict), spread, data)

    return _validate(m, cls, cases(m, rest, build) if rest else build())


@member("classmethod", BaseModel, "model_validate")
def _validate(m: Machine, cls: Constant, obj: Value, *, context: Value = NONE) -> Value:
    if not is_none(context):
        raise Unsupported("it passes a context")
    return validate(m, _schema(cls.value), obj, cls.value.__name__)


member("classmethod", BaseModel, "model_construct")(lambda m, cls, /, *args, **data: Instance(next(m.ids), Unvalidated))


@method(TypeAdapter, "validate_python")
def _validate_python(m: Machine, adapter: Value, value: Value) -> Value:
    if not isinstance(adapter, Constant) or not isinstance(schema := adapter.value.core_schema, dict):
        raise Unsupported
    shared = {node["ref"]: node for node in schema.get("definitions", ())}
    return validate(m, (schema["schema"] if shared else schema, shared), value, "value")


@method(BaseModel, "__init__")
def _init(m: Machine, model: Value, /, **data: Value) -> Value:
    if not (handler := m.hooks.get("__init__")):
        raise Unsupported
    handler(m, model, **data)
    return NONE


method(BaseModel, "model_post_init")(lambda m, model, context, /: NONE)
function(*compat.private_initialisers())(lambda m, *args: NONE)


# Reading


@method(type(PrivateAttr()), "get_default")
def _private_default(m: Machine, private: Value) -> Value:
    if not isinstance(private, Constant) or private.value.default_factory:
        raise Unsupported
    return result_of(m, private.value.default)


@method(BaseModel, "__getattr__")
def _getattr(m: Machine, model: Value, name: Constant) -> Value:
    cls: Any = class_of(model)
    if private := cls.__private_attributes__.get(name.value):
        if private.default_factory or private.default is pydantic_core.PydanticUndefined:
            return m.unknown("its default is not a constant")
        return objects.constant_or_unknown(m, private.default, lambda: m.provenance.of_attribute(cls, name.value))
    if (
        name.value in cls.model_fields
        or not isinstance(model, Symbolic | Instance)
        or (isinstance(model, Instance) and not model.base)
    ):
        raise Unsupported
    if not allows_extras(cls):
        raise Crash(AttributeError)
    extras = Symbolic(cast(source_of(model)[0], ir.Sort("map", ANY)), types.JSON_DICT)
    return mappings.find(m, NONE, extras, name, _no_attribute)


def _no_attribute() -> Value:
    raise Crash(AttributeError)


@method(BaseModel, "__setattr__")
def _setattr(m: Machine, model: Value, name: Constant, value: Value) -> Value:
    cls: Any = class_of(model)
    field = cls.model_fields.get(name.value)
    if field and (field.frozen or cls.model_config.get("frozen")):
        m.throw(Error(ValidationError, (f"{name.value} is frozen",)))
    if field and cls.model_config.get("validate_assignment"):
        record = source_of(model)[1].node
        if cls.__pydantic_decorators__.model_validators:
            m.may_raise("it validates the whole model again")
        context = replace(fields.inside(record, context_in(m).as_input), member=name.value)
        value = validate(m, (fields_of(record)[name.value]["schema"], dict(context.shared)), value, name.value)
    elif isinstance(setter := getattr(getattr(cls, name.value, None), "fset", None), FunctionType):
        return m.call(Constant(setter), [model, value])
    return objects.set_plainly(m, model, name, value)


@attribute(BaseModel, "model_fields_set __pydantic_fields_set__")
def fields_set(m: Machine, _: str, model: Value) -> Value:
    expr, record = source_of(model)
    context = fields.inside(record.node, context_in(m))
    assert isinstance(model, Symbolic | Instance)
    if context.view == "output" or allows_extras(record.cls) or record.node.get("root_model"):
        return m.unknown("which fields were sent is not known", types.Sequence(set, types.STR))

    def is_set(name: str) -> ir.Expr:
        if fields.is_rewritten(record.node, name, context):
            return m.unknown_test("earlier code may have changed it")
        was_sent = boolean(fields.was_sent(record.node, name, context, expr))
        marker = Constant(Ellipsis)
        held = assigned_attribute(m, model, name, lambda: marker)
        return disjoin(test_of(was_sent), selector(held, lambda leaf: leaf is not marker))

    return new(m, Items(set, tuple((is_set(name), Constant(name)) for name in record.fields)))


@attribute(BaseModel, "model_extra __pydantic_extra__")
def _model_extra(m: Machine, _: str, model: Value) -> Value:
    return new(m, extras_of(m, model)) if allows_extras(class_of(model)) else NONE


@attribute((BaseModel, type(BaseModel)), "model_fields __pydantic_fields__")
def _model_fields(m: Machine, _: str, owner: Value) -> Value:
    cls: Any = owner.value if isinstance(owner, Constant) and isinstance(owner.value, type) else class_of(owner)

    def described(field: FieldInfo) -> Value:
        info = Instance(next(m.ids), FieldInfo)  # Without its default, which may be a secret.
        for name, value in (("alias", field.alias), ("annotation", field.annotation)):
            assign_attribute(m, info, name, Constant(value), types.OPAQUE)
        assign_attribute(m, info, "is_required", Bound(lambda m: Constant(field.is_required())), types.OPAQUE)
        return info

    return Entries({name: described(field) for name, field in cls.model_fields.items()})


@attribute(BaseModel, "__dict__")
def _dict(m: Machine, model: Value) -> Value:
    return Entries({name: m.bind(m.attribute(model, name)) for name in source_of(model)[1].fields})


@method(BaseModel, "__iter__")
def _iter(m: Machine, model: Value) -> Value:
    if allows_extras(class_of(model)):
        raise Unsupported
    return mappings.view(m, "items", _dict(m, model))


@method(BaseModel, "__eq__")
def _eq(m: Machine, model: Value, other: Value) -> Value:
    def are_equal(name: str, held: Value) -> ir.Expr:
        return equal(m, m.attribute(model, name), m.attribute(held, name))

    def one(held: Value) -> Value:
        cls: Any = class_of(model)
        if class_of(held) not in (cls, None, object):
            return _NO
        if cls.__private_attributes__ or allows_extras(cls) or class_of(held) is not cls:
            raise Unsupported
        test: ir.Expr = TRUE
        for name in compat.field_infos(cls):
            m.spend()
            test = m.test(test, partial(are_equal, name, held), lambda: FALSE)
        return boolean(test)

    return cases(m, other, one)


@method(BaseModel, "model_copy")
def _model_copy(m: Machine, model: Value, *, update: Value = NONE, deep: Value = _NO) -> Value:
    expr, record = source_of(model)
    assert isinstance(model, Symbolic | Instance)
    copy = Instance(next(m.ids), record.cls, Symbolic(expr, record))
    changes = (
        {name: m.attribute(model, name) for name in assigned_names(m, model) if name != "*"}
        if isinstance(model, Instance)
        else {}
    )
    if not is_none(update):
        held = lift(held_by(m, update))
        if not isinstance(held, Entries) or held.base:
            raise Unsupported
        changes |= {str(name): value for name, value in held.entries.items()}
    for name, value in changes.items():
        assign_attribute(m, copy, name, value, type_of(m, value))
    return copy
