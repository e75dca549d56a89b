"""Primitives for Pydantic's own classes."""

from dataclasses import replace
from typing import Any

import pydantic_core
from pydantic import AnyUrl, BaseModel, SecretStr, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from contractc import ir
from contractc.frontends.pydantic import compat, keys
from contractc.frontends.pydantic.schemas import fields_of, schema_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import fields
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.wire import Unvalidated, Wire
from contractc.pyeval import objects, types
from contractc.pyeval.calls import REST
from contractc.pyeval.encoding import type_of
from contractc.pyeval.machine import Machine, narrowed, test_of
from contractc.pyeval.memory import (
    assign_attribute,
    assigned_attribute,
    assigned_names,
    cases,
    class_of,
    constant_of,
    contents,
    held_by,
    listed,
    new,
)
from contractc.pyeval.merging import choose
from contractc.pyeval.methods import attribute, function, member, method
from contractc.pyeval.primitives import mappings
from contractc.pyeval.primitives.comparisons import equal, gather, identical, scalar, truth
from contractc.pyeval.primitives.texts import shown
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    ABSENT,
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
    tuple_of,
)
from contractc.rules import cast, conjoin, const, disjoin, negate
from contractc.rules.logic import FALSE, TRUE, make
from contractc.rules.sorts import ANY

_NO = Constant(False)
_OPTIONAL_TEXT = types.join(types.STR, types.NONE)


def _context(m: Machine) -> Context:
    context: Context = m.host
    return context


def _source(model: Value) -> tuple[ir.Expr, types.Record]:
    """A model's JSON, and its type."""
    whole = model.base if isinstance(model, Instance) else model
    if not (isinstance(whole, Symbolic) and isinstance(whole.type, types.Record)):
        raise Unsupported
    return whole.expr, whole.type


def _allows_extras(cls: Any) -> bool:
    return bool(cls.model_config.get("extra") == "allow")


def _extras(m: Machine, model: Value) -> Symbolic:
    expr, record = _source(model)
    context = fields.inside(record.node, _context(m))
    whole = cast(expr, ir.Sort("map", ANY))
    for name in record.fields:
        for path in fields.place_of(record.node, name, context, expr, ANY).places:
            whole = ir.Call("remove", (whole, const(path[0])), whole.sort)
    return Symbolic(whole, types.JSON_DICT)


# Building


def validated(m: Machine, schema: tuple[Node, dict[str, Node]], value: Value, name: str) -> Value:
    node, shared = schema
    context = replace(
        _context(m).as_input, shared={**_context(m).shared, **shared}, config={}, record=None, member=None
    )
    sent = m.let(Wire(m, context).json(value, node), "_sent")
    m.branch(
        negate(ir.Fits(sent, context.lowered(node))), lambda: m.throw(Error(ValidationError, (f"not a valid {name}",)))
    )
    return narrowed(sent, context.decoder(node))


def _schema(cls: Any) -> tuple[Node, dict[str, Node]]:
    try:
        return schema_of(cls, cls.__name__, cls.__module__, None)
    except Exception:
        raise Unsupported("its model cannot be built") from None


@member("classmethod", BaseModel, "__class_call__")
def _construct(m: Machine, cls: Constant, /, *root: Value, **data: Value) -> Value:
    if cls.value.__pydantic_root_model__ and (root or "root" in data):
        return _validate(m, cls, root[0] if root else data["root"])
    return _validate(m, cls, m.call(Constant(dict), [data.pop(REST)] if REST in data else [], data))


@member("classmethod", BaseModel, "model_validate")
def _validate(m: Machine, cls: Constant, obj: Value, *, context: Value = NONE) -> Value:
    if not is_none(context):
        raise Unsupported("it passes a context")
    return validated(m, _schema(cls.value), obj, cls.value.__name__)


member("classmethod", BaseModel, "model_construct")(
    lambda m, cls, /, *args, **values: Instance(next(m.ids), Unvalidated)
)


@method(TypeAdapter, "validate_python")
def _validate_python(m: Machine, adapter: Value, value: Value) -> Value:
    if not isinstance(adapter, Constant) or not isinstance(schema := adapter.value.core_schema, dict):
        raise Unsupported
    shared = {node["ref"]: node for node in schema.get("definitions", ())}
    return validated(m, (schema["schema"] if shared else schema, shared), value, "value")


@method(BaseModel, "__init__")
def _init(m: Machine, model: Value, /, **data: Value) -> Value:
    if not (handler := m.hooks.get("__init__")):
        raise Unsupported
    handler(m, model, **data)
    return NONE


method(BaseModel, "model_post_init")(lambda m, model, context, /: NONE)
function(*compat.private_initialisers())(lambda m, *args: NONE)


# Reading


@method(BaseModel, "__getattr__")
def _getattr(m: Machine, model: Value, name: Constant) -> Value:
    cls: Any = class_of(model)
    if private := cls.__private_attributes__.get(name.value):
        if private.default_factory or private.default is pydantic_core.PydanticUndefined:
            return m.unknown("its default is not a constant")
        return objects.checked(m, private.default, lambda: m.provenance.of_attribute(cls, name.value))
    if (
        name.value in cls.model_fields
        or not isinstance(model, Symbolic | Instance)
        or (isinstance(model, Instance) and not model.base)
    ):
        raise Unsupported
    if not _allows_extras(cls):
        raise Crash(AttributeError)
    extras = Symbolic(cast(_source(model)[0], ir.Sort("map", ANY)), types.JSON_DICT)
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
        record = _source(model)[1].node
        if cls.__pydantic_decorators__.model_validators:
            m.may_raise("it validates the whole model again")
        context = replace(fields.inside(record, _context(m).as_input), member=name.value)
        value = validated(m, (fields_of(record)[name.value]["schema"], dict(context.shared)), value, name.value)
    elif isinstance(setter := getattr(getattr(cls, name.value, None), "fset", None), type(_no_attribute)):
        return m.call(Constant(setter), [model, value])
    return objects.set_plainly(m, model, name, value)


@attribute(BaseModel, "model_fields_set __pydantic_fields_set__")
def _fields_set(m: Machine, _: str, model: Value) -> Value:
    expr, record = _source(model)
    context = fields.inside(record.node, _context(m))
    assert isinstance(model, Symbolic | Instance)
    if context.view == "output" or _allows_extras(record.cls) or record.node.get("root_model"):
        return m.unknown("which fields were sent is not known", types.Sequence(set, types.STR))

    def is_set(name: str) -> ir.Expr:
        if fields.is_rewritten(record.node, name, context):
            return m.unknown_test("earlier code may have changed it")
        was_sent = boolean(fields.was_sent(record.node, name, context, expr))
        marker = Constant(Ellipsis)
        held = assigned_attribute(m, model, name, lambda: marker)
        return disjoin(test_of(was_sent), negate(_is_marker(held, marker)))

    return new(m, Items(set, tuple((is_set(name), Constant(name)) for name in record.fields)))


def _is_marker(value: Value, marker: Value) -> ir.Expr:
    from contractc.pyeval.merging import selector

    return selector(value, lambda leaf: leaf is marker)


@attribute(BaseModel, "model_extra __pydantic_extra__")
def _model_extra(m: Machine, _: str, model: Value) -> Value:
    return new(m, _extras(m, model)) if _allows_extras(class_of(model)) else NONE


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
    return Entries({name: m.bind(m.attribute(model, name)) for name in _source(model)[1].fields})


@method(BaseModel, "__iter__")
def _iter(m: Machine, model: Value) -> Value:
    if _allows_extras(class_of(model)):
        raise Unsupported
    return mappings.view(m, "items", _dict(m, model))


@method(BaseModel, "__eq__")
def _eq(m: Machine, model: Value, other: Value) -> Value:
    def one(held: Value) -> Value:
        cls: Any = class_of(model)
        if class_of(held) not in (cls, None, object):
            return _NO
        if cls.__private_attributes__ or _allows_extras(cls) or class_of(held) is not cls:
            raise Unsupported
        test = TRUE
        for name in cls.model_fields:
            m.spend()
            test = m.test(test, lambda: equal(m, m.attribute(model, name), m.attribute(held, name)), lambda: FALSE)  # noqa: B023
        return boolean(test)

    return cases(m, other, one)


@method(BaseModel, "model_copy")
def _model_copy(m: Machine, model: Value, *, update: Value = NONE, deep: Value = _NO) -> Value:
    expr, record = _source(model)
    assert isinstance(model, Symbolic | Instance)
    copy = Instance(next(m.ids), record.cls, Symbolic(expr, record))
    changes = (
        {name: m.attribute(model, name) for name in assigned_names(m, model) if name != "*"}
        if isinstance(model, Instance)
        else {}
    )
    if not is_none(update):
        held = listed(held_by(m, update))
        if not isinstance(held, Entries) or held.base:
            raise Unsupported
        changes |= {str(name): value for name, value in held.entries.items()}
    for name, value in changes.items():
        assign_attribute(m, copy, name, value, type_of(m, value))
    return copy


@method(BaseModel, "model_dump")
def _model_dump(m: Machine, model: Value, **options: Value) -> Value:
    given = {name: constant_of(m, value) for name, value in options.items()}
    known = {"exclude_none", "exclude_unset", "by_alias", "exclude", "include", "mode"}
    if not (all(given.values()) and given.keys() <= known):
        raise Unsupported
    settings = {name: value.value for name, value in given.items() if value}
    if isinstance(settings.get("exclude") or settings.get("include"), dict):
        raise Unsupported
    return _dumped_model(m, model, settings)


def _dumped_model(m: Machine, model: Value, settings: dict[str, Any]) -> Value:
    expr, record = _source(model)
    nested = {name: value for name, value in settings.items() if name not in ("exclude", "include")}
    if "serialization" in record.node or not issubclass(record.cls, BaseModel):
        return m.unknown("it has a serializer of its own")
    if record.node.get("root_model"):
        return _dumped(m, m.attribute(model, "root"), nested)
    entries: dict[Any, Value] = {}
    was_set = _fields_set(m, "", model) if settings.get("exclude_unset") else None
    for name, field in fields_of(record.node).items():
        if (
            field.get("serialization_exclude")
            or name in (settings.get("exclude") or ())
            or name not in (settings.get("include") or [name])
        ):
            continue
        value = m.bind(m.attribute(model, name))
        is_kept = negate(identical(m, value, NONE)) if settings.get("exclude_none") else TRUE
        if was_set:
            is_kept = conjoin(truth(m, m.call(m.attribute(was_set, "issuperset"), [tuple_of(Constant(name))])), is_kept)
        has_serializer = "serialization" in field["schema"] or "serialization" in field["schema"].get("schema", ())
        sent = m.unknown("it has a serializer of its own") if has_serializer else _dumped(m, value, nested)
        by_alias = settings.get("by_alias", record.cls.model_config.get("serialize_by_alias"))
        entries[keys.output_key(name, field, by_alias=bool(by_alias))] = choose(m.let(is_kept), sent, ABSENT)
    for name in record.cls.model_computed_fields:
        entries[name] = m.bind(m.attribute(model, name))
    return new(m, Entries(entries, _extras(m, model) if _allows_extras(record.cls) else None))


def _dumped(m: Machine, value: Value, settings: dict[str, Any]) -> Value:
    """A field's value in a dump. What is inside it is worked out only if it is looked at."""
    if isinstance(value, Symbolic) and (
        types.is_json(value.type) or (not types.is_mutable(value.type) and settings.get("mode") != "json")
    ):
        return value

    def one(held: Value) -> Value:
        if isinstance(held, Instance) or isinstance(getattr(held, "type", None), types.Record):
            return _dumped_model(m, held, settings)
        if issubclass(class_of(held) or object, list | tuple):
            return gather(m, held, class_of(held) or list, lambda item: _dumped(m, item, settings))
        is_same = is_none(held) or (
            class_of(held) in (str, int, float, bool) if settings.get("mode") == "json" else scalar(held)
        )
        return (
            held
            if is_same or isinstance(held, Constant) or types.is_json(type_of(m, held))
            else m.unknown("", types.Opaque(class_of(held) if settings.get("mode") != "json" else object))
        )

    if not isinstance(value, Symbolic):
        return contents(m, value, one)
    source = value

    def read(m: Machine, expr: ir.Expr) -> Value:
        return contents(m, replace(source, expr=expr, origin=None), one)

    read.is_validated = not settings and not isinstance(value.type, types.Decoded)  # type: ignore[attr-defined]
    return Symbolic(
        value.expr,
        _context(m).remembered(
            ("dump", *settings.items()), value.type, lambda: types.Decoded(types.sort_of(source.type), read)
        ),
    )  # type: ignore[arg-type]


# Errors


@member("classmethod", pydantic_core.PydanticCustomError, "__class_call__")
def _custom_error(
    m: Machine, cls: Constant, error_type: Value, message_template: Value, context: Value = NONE
) -> Value:
    code, held = constant_of(m, error_type), listed(held_by(m, context))
    parts = list(shown(m, message_template))
    for name, value in held.entries.items() if isinstance(held, Entries) else ():
        pieces: list[str | ir.Expr] = []
        for part in parts:
            first, *rest = part.split(f"{{{name}}}") if isinstance(part, str) else [part]
            pieces += (first, *(each for after in rest for each in (*shown(m, value), after)))
        parts = pieces
    return Error(cls.value, tuple(parts), code and str(code.value))


@member("classmethod", pydantic_core.PydanticKnownError, "__class_call__")
def _known_error(m: Machine, cls: Constant, *args: Value) -> Value:
    given = [constant_of(m, arg) for arg in args]
    try:
        error = cls.value(*(each.value for each in given if each))
    except Exception:
        return Error(cls.value)
    return Error(cls.value, (error.message(),), error.type)


@member("classmethod", (pydantic_core.PydanticOmit, pydantic_core.PydanticUseDefault), "__class_call__")
def _signal(m: Machine, cls: Constant) -> Value:
    """Raising one of these accepts the value."""
    return Error(cls.value, is_signal=True)


@function(pydantic_core.InitErrorDetails)
def _error_details(m: Machine, *, type: Value, ctx: Value = NONE, **rest: Value) -> Value:
    if isinstance(type, Error):
        return type
    held = held_by(m, ctx)
    error = held.entries.get("error") if isinstance(held, Entries) else None
    return Error(ValueError, shown(m, error) if error else ())


@member("classmethod", ValidationError, "from_exception_data")
def _from_details(m: Machine, cls: Constant, title: Value, line_errors: Value, **rest: Value) -> Value:
    """It stands for the first of its errors."""

    def one(first: Value) -> Value:
        held = held_by(m, first)
        error = (
            _error_details(m, **{str(key): value for key, value in held.entries.items()})
            if isinstance(held, Entries)
            else held
        )
        return Error(cls.value, error.message, error.code) if isinstance(error, Error) else Error(cls.value)

    return cases(m, objects.subscript(m, line_errors, Constant(0)), one)


# Secrets and URLs


method(SecretStr, "get_secret_value")(lambda m, secret: Symbolic(secret.expr, types.STR))
method(SecretStr, "__len__")(lambda m, secret: Symbolic(make("len", secret.expr), types.INT))
method(SecretStr, "__str__")(
    lambda m, secret: m.branch(make("eq", secret.expr, const("")), lambda: Constant(""), lambda: Constant("*" * 10))
)
attribute(AnyUrl, "scheme")(lambda m, url: Symbolic(make("url_part", url.expr, const("scheme")), types.STR))
attribute(AnyUrl, "username password host path query fragment")(
    lambda m, name, url: Symbolic(make("url_part", url.expr, const(name)), _OPTIONAL_TEXT)
)
attribute(AnyUrl, "port")(lambda m, url: Symbolic(make("url_port", url.expr), types.join(types.INT, types.NONE)))
method(AnyUrl, "__bool__")(lambda m, url: Constant(True))


@method(AnyUrl, "__str__")
def _href(m: Machine, url: Value) -> Value:
    return (
        Symbolic(make("url_part", url.expr, const("href")), types.STR)
        if isinstance(url, Symbolic)
        else Constant(str(url.value))
    )  # type: ignore[union-attr]


@method(AnyUrl, "__eq__")
def _same_url(m: Machine, url: Value, other: Value) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) in (None, object):
            raise Unsupported
        return boolean(equal(m, _href(m, url), _href(m, held))) if class_of(held) is class_of(url) else _NO

    return cases(m, other, one)
