"""What Python holds, once a core schema has read a value, in terms of the value as it travels."""

import enum
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any
from uuid import UUID

from pydantic import SecretStr

from contractc import ir
from contractc.frontends.pydantic import defaults, keys, known
from contractc.frontends.pydantic.schemas import WRAPPERS, fields_of, function_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.validators.conversions import SCALARS, choose, is_enum, lift, unwrapped, whole
from contractc.frontends.pydantic.validators.effects import WHOLE, Effect, effect_of, writes_info
from contractc.frontends.pydantic.validators.expressions import call_any
from contractc.frontends.pydantic.validators.logic import is_null
from contractc.frontends.pydantic.validators.refusals import Trace
from contractc.frontends.pydantic.validators.statements import run
from contractc.frontends.pydantic.validators.values import (
    Data,
    Known,
    Reader,
    Record,
    Truthy,
    Unreadable,
    Untranslatable,
    Value,
)
from contractc.reference import NoAnswer, evaluate
from contractc.rules import SortError, call, const
from contractc.rules.sorts import ANY, STRING, join_all, sort_of_value

_PLAIN: Mapping[str, tuple[ir.SortKind, type]] = {
    "bool": ("boolean", bool),
    "int": ("integer", int),
    "float": ("number", float),
    "decimal": ("decimal", Decimal),
    "date": ("date", date),
    "time": ("time", time),
    "datetime": ("datetime", datetime),
    "timedelta": ("duration", timedelta),
    "url": ("string", Truthy),
    "multi-host-url": ("string", Truthy),
}
_CONTAINERS: Mapping[str, type] = {"list": list, "set": set, "frozenset": frozenset}
_THROUGH = {"json-or-python": "json_schema", "lax-or-strict": "strict_schema", "custom-error": "schema"}
_CHANGED = "earlier code may have changed it"


@dataclass(frozen=True, slots=True)
class Reading:
    sort: ir.Sort
    read: Reader
    changed: bool = False
    """Whether the value may differ from what was sent, beyond becoming its Python type."""

    def sample(self) -> Value:
        return self.read(ir.Var("value", self.sort))


def _as(sort: ir.Sort, cls: type | None) -> Reading:
    return Reading(sort, lambda expr: Data(expr, cls))


def _unreadable(why: str = _CHANGED, sort: ir.Sort = ANY) -> Reading:
    return Reading(sort, lambda expr: Unreadable(why), changed=True)


def is_mutable(value: Value) -> bool:
    return not (isinstance(value, Data) and (value.cls in (*SCALARS, Truthy, SecretStr) or is_enum(value.cls)))


def effect_on(value: Value, function: Any) -> Effect:
    """What a function may do to this value."""
    if not isinstance(value, Data) or value.fields is None:
        effect = effect_of(function)
        return effect if is_mutable(value) else Effect(effect.replaces, frozenset())
    mutable = {name: is_mutable(read(value.expr)) for name, read in value.fields.items()}
    return effect_of(function, value.cls, mutable if value.cls is not dict else None)


def without_fields(value: Value, names: frozenset[str]) -> Value:
    """A value after code has altered some of its fields."""
    if not names:
        return value
    if WHOLE in names or not isinstance(value, Data) or value.fields is None:
        return Unreadable(_CHANGED)
    return replace(value, fields={**value.fields, **dict.fromkeys(names & value.fields.keys(), _unreadable().read)})


def hooks(record: Node) -> Iterator[Any]:
    """The user's methods that run as soon as the fields are set."""
    name = "__post_init__" if record["type"] == "dataclass" else "model_post_init"
    for base in record["cls"].__mro__ if record.get("post_init") else ():
        if name in vars(base) and not known.library_name(method := inspect.unwrap(vars(base)[name])):
            yield method


def _validators_with_info(record: Node) -> Iterator[Any]:
    for field in fields_of(record).values():
        node = field["schema"]
        while node["type"] in (*WRAPPERS, "default", "nullable"):
            if node["type"] in WRAPPERS and node["function"]["type"] == "with-info":
                yield function_of(node)
            node = node["schema"]


def rewritten(node: Node) -> frozenset[str]:
    """The keys that a `before` or `wrap` validator may change in what was sent."""
    if node["type"] not in ("function-before", "function-wrap") or known.is_transparent(function_of(node)):
        return frozenset()
    effect = effect_of(function_of(node))
    return frozenset({WHOLE}) if effect.replaces or node["type"] == "function-wrap" else effect.alters


@dataclass(frozen=True, slots=True)
class Place:
    """Where a node stands: in which view, under which config, and in which field of which object."""

    scope: Scope
    config: Mapping[str, Any]
    record: Node | None = None
    member: str | None = None
    owner: ir.Expr | None = None
    """That object."""
    aliases: tuple[str, ...] = ()
    """The references being followed."""

    @property
    def is_input(self) -> bool:
        return self.scope.view == "input"

    def setting(self, node: Node, key: str, prefix: str = "") -> Any:
        return node[key] if key in node else self.config.get(prefix + key)

    def reading(self, node: Node) -> Reading:
        kind = node["type"]
        if not self.is_input and self._is_respelled(node):
            return _unreadable("it is sent in another form")
        if kind in _PLAIN:
            return _as(ir.Sort(_PLAIN[kind][0]), _PLAIN[kind][1])
        if kind in _THROUGH:
            return self.reading(node[_THROUGH[kind]])
        match kind:
            case "definition-ref":
                if node["schema_ref"] in self.aliases or node["schema_ref"] not in self.scope.shared:
                    return _unreadable("its type is recursive")
                deeper = replace(self, aliases=(*self.aliases, node["schema_ref"]))
                return deeper.reading(self.scope.shared[node["schema_ref"]])
            case "str":
                return self._text(node, _as(STRING, str))
            case "uuid":
                return Reading(STRING, lambda expr: Data(call("lower", expr), UUID))
            case "literal" | "enum":
                return _choice(node)
            case "nullable":
                return _or_null(self.reading(node["schema"]))
            case "default":
                return self.reading(node["schema"]) if node.get("on_error", "raise") == "raise" else _unreadable()
            case "list" | "set" | "frozenset" | "tuple":
                return self._collection(node)
            case "dict":
                return self._mapping(node)
            case "union":
                return self._union(node)
            case "model" | "dataclass" | "typed-dict":
                return self._record(node)
            case "function-after":
                return self._after(node)
            case "function-before" | "function-wrap":
                inner = self.reading(node["schema"])
                return _unreadable(sort=inner.sort) if rewritten(node) and (self.is_input or "wrap" in kind) else inner
            case "chain" if (step := last_text_step(node)) is not None:
                return self._text(step, self.reading(earlier_steps(node)))
            case "chain" | "function-plain" | "json" | "missing-sentinel":
                return _unreadable()
        return _as(ANY, None)

    def _is_respelled(self, node: Node) -> bool:
        if serializer := node.get("serialization"):
            name = known.library_name(serializer["function"]) if "function" in serializer else serializer["type"]
            if not name or "secret" in name or name in ("format", "to-string"):
                return True
        if node["type"] in ("float", "decimal"):
            meant = self.config.get("ser_json_inf_nan") or self.scope.dumping.non_finite_floats
            return bool(self.setting(node, "allow_inf_nan") or (meant and node["type"] == "float"))
        mode = self.config.get("ser_json_timedelta") if node["type"] == "timedelta" else None
        is_temporal = node["type"] in ("date", "time", "datetime", "timedelta")
        return is_temporal and (self.config.get("ser_json_temporal") or mode or "iso8601") != "iso8601"

    def _text(self, node: Node, inner: Reading) -> Reading:
        settings: tuple[tuple[str, ir.Op], ...] = (
            ("strip_whitespace", "trim"),
            ("to_lower", "lower"),
            ("to_upper", "upper"),
        )
        steps = [op for key, op in settings if self.setting(node, key, "str_")]
        if "lower" in steps and "upper" in steps:
            steps.remove("upper")

        def read(expr: ir.Expr) -> Value:
            text = inner.read(expr)
            for op in steps:
                text = (
                    Data(call(op, text.expr), str)
                    if isinstance(text, Data) and text.cls is str
                    else Unreadable(_CHANGED)
                )
            return text

        return Reading(inner.sort, read if self.is_input else inner.read, inner.changed or bool(steps))

    def _collection(self, node: Node) -> Reading:
        schemas = node["items_schema"] if node["type"] == "tuple" else [node.get("items_schema", {"type": "any"})]
        if any(schema.get("on_error") == "omit" for schema in schemas):
            return _unreadable()
        items = [self.reading(schema) for schema in schemas]
        sort, changed = ir.Sort("list", join_all(item.sort for item in items)), any(item.changed for item in items)
        if node["type"] != "tuple" or (len(items) == 1 and "variadic_item_index" in node):
            cls = _CONTAINERS.get(node["type"], tuple)
            return Reading(sort, lambda expr: Data(expr, cls, items[0].read, ordered=cls in (list, tuple)), changed)
        if "variadic_item_index" in node:
            return replace(_as(sort, None), changed=changed)

        def at(index: int, item: Reading, expr: ir.Expr) -> Value:
            is_uniform = item.sort == sort.item
            return (
                item.read(call("index", expr, const(index))) if is_uniform else Unreadable("its items differ in type")
            )

        fields = {str(index): partial(at, index, item) for index, item in enumerate(items)}
        return Reading(sort, lambda expr: Data(expr, tuple, fields=fields), changed)

    def _mapping(self, node: Node) -> Reading:
        keys_schema = node.get("keys_schema", {"type": "any"})
        key, item = self.reading(keys_schema), self.reading(node.get("values_schema", {"type": "any"}))
        # Keys of another type, or that are changed, may turn out to be the same.
        is_plain = keys_schema["type"] == "any" or (not key.changed and getattr(key.sample(), "cls", None) is str)
        read = item.read if is_plain else None
        return Reading(ir.Sort("map", item.sort), lambda expr: Data(expr, dict, read), key.changed or item.changed)

    def _union(self, node: Node) -> Reading:
        members = [self.reading(choice[0] if isinstance(choice, tuple) else choice) for choice in node["choices"]]
        sort = join_all(member.sort for member in members)
        if any(member.changed for member in members):
            return _unreadable(sort=sort)
        classes = {getattr(member.sample(), "cls", None) for member in members}
        if classes == {int, float}:
            return _as(sort, Real)
        return _as(sort, classes.pop() if classes in ({str}, {int}) else None)

    def _after(self, node: Node) -> Reading:
        function, inner = function_of(node), self.reading(node["schema"])
        name = known.library_name(function)
        if known.constraint_of(function) or name in ("forbid_inf_nan_check", "sequence_validator"):
            return inner
        if name == "attrgetter":  # As `use_enum_values` adds.
            cls = str if inner.sort.kind == "string" else int if inner.sort.kind == "integer" else None
            return (
                inner
                if inner.changed
                else _as(inner.sort, cls if is_enum(getattr(inner.sample(), "cls", None)) else None)
            )
        if function is SecretStr and getattr(inner.sample(), "cls", None) is str:
            return replace(inner, read=lambda expr: Data(lift(inner.read(expr)).expr, SecretStr))
        if known.format_of(function) or name in ("path_validator", "wrap_val"):
            return _as(inner.sort, Truthy)
        if known.is_transparent(function):
            return replace(_as(inner.sort, None), changed=inner.changed)
        effect = effect_on(inner.sample(), function)
        if not effect.replaces and not effect.alters:
            return inner

        def read(expr: ir.Expr) -> Value:
            given = inner.read(expr)
            try:
                result = self.run(node, given, Trace())
            except Untranslatable:
                return Unreadable(_CHANGED) if effect.replaces else without_fields(given, effect.alters)
            if self.is_input or result == given:
                return result
            is_same_type = isinstance(result, Data) and isinstance(given, Data) and result.cls is given.cls
            return given if is_same_type and not is_mutable(given) else Unreadable(_CHANGED)

        return Reading(inner.sort, read, changed=True)

    def run(self, node: Node, value: Value, trace: Trace) -> Value:
        """Translate the call of a validator."""
        args = [value, self._info()] if node["function"]["type"] == "with-info" else [value]
        try:
            return call_any(function_of(node), args, {}, trace, run)
        except SortError:
            raise Untranslatable from None

    def _info(self) -> Record:
        if self.record is None or self.member is None or self.owner is None:
            return Record({})
        fields = fields_of(self.record)
        earlier = list(fields)[: list(fields).index(self.member)] if self.member in fields else None
        members: dict[str, Any] = {"field_name": partial(Known, self.member)}
        if earlier is not None and all(fields[name].get("required", True) for name in earlier):
            data = {name: partial(self.field, self.record, name, self.owner) for name in earlier}
            members["data"] = partial(Record, data, is_dict=True)
        return Record(members)

    def _record(self, node: Node) -> Reading:
        # Fields are read on demand, so a record may hold itself.
        inside = replace(self, config=node.get("config", {}), aliases=())
        if node.get("root_model"):
            root = replace(inside, aliases=self.aliases, record=None).reading(node["schema"])
            readers, sort = {"root": root.read}, root.sort
        else:
            readers, sort = {name: partial(inside.field, node, name) for name in fields_of(node)}, ir.Sort("object")
        cls = dict if node["type"] == "typed-dict" else node["cls"]
        altered = frozenset(name for hook in hooks(node) for name in effect_of(hook, cls).alters)
        if WHOLE in altered:
            altered = frozenset(readers)
        readers |= dict.fromkeys(altered & readers.keys(), _unreadable().read)
        return Reading(sort, lambda expr: Data(expr, cls, fields=readers))

    def is_rewritten(self, record: Node, name: str) -> bool:
        """Whether code may change a field before it is validated."""
        changed: set[str] = {WHOLE} if record.get("custom_init") else set()
        node = record.get("schema", record)
        while node["type"] in WRAPPERS:
            changed |= rewritten(node)
            node = node["schema"]
        key, lookup = keys.input_place(name, fields_of(record)[name], self.config)
        return self.is_input and not changed.isdisjoint({WHOLE, name, key, *(path[0] for path in lookup)})

    def get(self, record: Node, name: str, owner: ir.Expr, sort: ir.Sort) -> ir.Get:
        """A field as it travels, described as its `ir.Field` is."""
        field = fields_of(record)[name]
        schema = field["schema"]
        default = defaults.default_of(schema, replace(self.scope, config=self.config, respelled=False))
        required = field.get("required", True) and not defaults.has_default(schema)
        lookup: tuple[ir.Path, ...] = ()
        if self.is_input:
            key, lookup = keys.input_place(name, field, self.config)
        else:
            key = keys.output_key(name, field, by_alias=self.scope.dumping.by_alias)
            required = required or (default is None and defaults.has_default(schema))
            if self.scope.dumping.exclude_none and sort.nullable:
                required, default = False, default if default == ir.Json("null") else None
        if default == ir.Json("null") or (default is None and not required):
            sort = replace(sort, nullable=True)
        return ir.Get(owner, key, sort, lookup, required, default)

    def field(self, record: Node, name: str, owner: ir.Expr) -> Value:
        field = fields_of(record)[name]
        schema = field["schema"]
        unsent = field.get("serialization_exclude") or "serialization_exclude_if" in field or field.get("init_only")
        if field.get("init") is False or defaults.is_missing(schema) or (unsent and not self.is_input):
            return Unreadable("it is not sent")
        if self.is_rewritten(record, name) or any(map(writes_info, _validators_with_info(record))):
            return Unreadable(_CHANGED)
        reading = replace(self, record=record, member=name, owner=owner).reading(schema)
        get = self.get(record, name, owner, reading.sort)
        if not defaults.has_default(schema):
            return (_or_null(reading) if get.sort.nullable and not reading.sort.nullable else reading).read(get)
        default = defaults.python_default(schema)
        if default is defaults.UNKNOWN or (get.default is None and not get.sort.nullable):
            return Unreadable("its default is not a constant")
        is_validated = self.setting(schema, "validate_default")
        if default is None and not is_validated:
            return _or_null(reading).read(get)
        value = reading.read(get)
        if (get.default is None and self.is_input) or not _fits(default, value):
            return value if isinstance(value, Unreadable) else Unreadable("its default is not of its type")
        if self.is_input and reading.changed and not is_validated and not _keeps(reading, get):
            return Unreadable("its default is not normalised as a value that is sent would be")
        return value


def _fits(default: Any, value: Value) -> bool:
    """Whether an unvalidated default behaves as a validated value with its JSON would."""
    if not isinstance(value, Data):
        return False
    if default is None or value.cls is None:
        return True
    if value.cls in (float, Real, Decimal) and type(default) in (int, float):
        return type(default) is int or value.cls is not Decimal
    if value.cls is Truthy:
        return bool(default)
    if type(default) is not value.cls:
        # A member of a `str` enum stands for its value, and the other way round, wherever `==` is concerned.
        return (
            value.cls in (str, int)
            and isinstance(default, enum.Enum)
            and type(unwrapped(Known(default)).value) is value.cls
        )  # type: ignore[union-attr]
    if value.cls is dict and value.fields is not None:
        return False
    items = default.values() if isinstance(default, dict) else default if value.item else ()
    item = value.item and value.item(ir.Var("item", value.expr.sort.item or ANY))
    return item is None or all(_fits(each, item) for each in items)


def _keeps(reading: Reading, get: ir.Get) -> bool:
    """Whether reading the default changes nothing, as Pydantic does not."""
    assert get.default
    try:
        value = whole(lift(reading.read(ir.Const(get.default, get.sort))))
        return bool(evaluate(value.expr, {}) == get.default.value) and (value.cls is not dict or not get.default.value)
    except (Untranslatable, SortError, NoAnswer):
        return False


def _or_null(inner: Reading) -> Reading:
    def read(expr: ir.Expr) -> Value:
        value = inner.read(expr)
        if isinstance(value, Unreadable) or (isinstance(value, Data) and value.expr == expr):
            return value
        return choose(is_null(expr), Known(None), value)

    return Reading(replace(inner.sort, nullable=True), read, inner.changed)


def _choice(node: Node) -> Reading:
    options = node["expected"] if node["type"] == "literal" else node["members"]
    values = [option.value if isinstance(option, enum.Enum) else option for option in options]
    if not all(type(value) in (str, int, bool, type(None)) for value in values):
        return _as(ANY, None)
    classes = {type(option) for option in options if option is not None}
    cls, sort = classes.pop() if len(classes) == 1 else None, join_all(map(sort_of_value, values))
    if cls and issubclass(cls, enum.Enum):
        if cls._missing_.__module__ != "enum" or (None in values and node["type"] == "enum"):
            return _unreadable("its enum may take other values", sort)
        if issubclass(cls, enum.Flag) or sort.kind not in ("string", "integer"):
            cls = None
    return _as(sort, cls)


def last_text_step(chain: Node) -> Node | None:
    """The `str` schema with which Pydantic adds a pattern or stripping after a validator."""
    last = chain["steps"][-1]
    step: Node = last["schema"] if last["type"] == "function-wrap" and known.is_transparent(function_of(last)) else last
    return step if step["type"] == "str" and len(chain["steps"]) > 1 else None


def earlier_steps(chain: Node) -> Node:
    *earlier, _ = chain["steps"]
    before: Node = {"type": "chain", "steps": earlier} if len(earlier) > 1 else earlier[0]
    return before
