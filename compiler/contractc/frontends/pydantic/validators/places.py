"""What Python holds, once a core schema has read a value, in terms of the value as it travels."""

from collections.abc import Mapping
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
from contractc.frontends.pydantic.validators.conversions import collected, is_enum, lift
from contractc.frontends.pydantic.validators.effects import WHOLE, Effect, effect_of, writes_info
from contractc.frontends.pydantic.validators.expressions import call_any
from contractc.frontends.pydantic.validators.layers import (
    earlier_steps,
    hooks,
    innermost,
    is_mutable,
    last_text_step,
    rewritten,
    validators_with_info,
)
from contractc.frontends.pydantic.validators.logic import TRUE
from contractc.frontends.pydantic.validators.reading import (
    CHANGED,
    Reading,
    any_row,
    choice_of,
    fits,
    keeps,
    or_null,
    plainly,
    row,
    shared_fields,
    shared_item,
    unreadable,
    without_fields,
)
from contractc.frontends.pydantic.validators.refusals import Trace
from contractc.frontends.pydantic.validators.statements import run
from contractc.frontends.pydantic.validators.values import (
    Data,
    Known,
    Record,
    Truthy,
    Unreadable,
    Untranslatable,
    Value,
)
from contractc.rules import SortError, call, const
from contractc.rules.sorts import ANY, STRING, join_all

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
_TUPLE_BEHAVIOUR = {
    f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge", "bool", "len", "iter", "getitem", "contains")
}
_THROUGH = {"json-or-python": "json_schema", "lax-or-strict": "strict_schema", "custom-error": "schema"}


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
    inside: tuple[int, ...] = ()
    """The validators around it, by `id`, which a recursive model meets again."""

    @property
    def is_input(self) -> bool:
        return self.scope.view == "input"

    def setting(self, node: Node, key: str, prefix: str = "") -> Any:
        return node[key] if key in node else self.config.get(prefix + key)

    def reading(self, node: Node) -> Reading:
        kind = node["type"]
        if not self.is_input and self._is_respelled(node):
            return unreadable("it is sent in another form")
        if kind == "decimal" and self.setting(node, "allow_inf_nan"):
            return unreadable("it may be infinite")
        if kind in _PLAIN:
            return plainly(ir.Sort(_PLAIN[kind][0]), _PLAIN[kind][1])
        if kind in _THROUGH:
            return self.reading(node[_THROUGH[kind]])
        match kind:
            case "definition-ref":
                if node["schema_ref"] in self.aliases or node["schema_ref"] not in self.scope.shared:
                    return unreadable("its type is recursive")
                deeper = replace(self, aliases=(*self.aliases, node["schema_ref"]))
                return deeper.reading(self.scope.shared[node["schema_ref"]])
            case "str":
                return self._text(node, plainly(STRING, str))
            case "uuid":
                return Reading(STRING, lambda expr: Data(call("lower", expr), UUID))
            case "literal" | "enum":
                return choice_of(node)
            case "nullable":
                return or_null(self.reading(node["schema"]))
            case "default":
                return self.reading(node["schema"]) if node.get("on_error", "raise") == "raise" else unreadable()
            case "list" | "set" | "frozenset" | "tuple":
                return self._collection(node)
            case "dict":
                return self._mapping(node)
            case "union":
                return self._union(node)
            case "tagged-union":
                return shared_fields([self.reading(choice) for choice in node["choices"].values()])
            case "model" | "dataclass" | "typed-dict":
                return self._record(node)
            case "named-tuple" | "call":
                return self._row(node)
            case "function-after":
                return self._after(node)
            case "function-before" | "function-wrap":
                inner = self.reading(node["schema"])
                return unreadable(sort=inner.sort) if rewritten(node) and (self.is_input or "wrap" in kind) else inner
            case "chain" if (step := last_text_step(node)) is not None:
                return self._text(step, self.reading(earlier_steps(node)))
            case "chain" if "function" in (last := node["steps"][-1]) and known.is_transparent(function_of(last)):
                return replace(plainly(ANY, None), changed=self.reading(earlier_steps(node)).changed)
            case "chain" | "function-plain" | "json" | "missing-sentinel":
                return unreadable()
        return plainly(ANY, None)

    def _is_respelled(self, node: Node) -> bool:
        if serializer := node.get("serialization"):
            name = known.library_name(serializer["function"]) if "function" in serializer else serializer["type"]
            if not name or "secret" in name or name in ("format", "to-string"):
                return True
        if node["type"] == "float":
            meant = self.config.get("ser_json_inf_nan") or self.scope.dumping.non_finite_floats
            return bool(self.setting(node, "allow_inf_nan") or meant)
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
                    else Unreadable(CHANGED)
                )
            return text

        return Reading(inner.sort, read if self.is_input else inner.read, inner.changed or bool(steps))

    def _collection(self, node: Node) -> Reading:
        schemas = node["items_schema"] if node["type"] == "tuple" else [node.get("items_schema", {"type": "any"})]
        if any(schema.get("on_error") == "omit" for schema in schemas):
            return unreadable()
        items = [self.reading(schema) for schema in schemas]
        sort, changed = ir.Sort("list", join_all(item.sort for item in items)), any(item.changed for item in items)
        if node["type"] != "tuple" or (len(items) == 1 and "variadic_item_index" in node):
            cls = _CONTAINERS.get(node["type"], tuple)
            return Reading(sort, lambda expr: Data(expr, cls, items[0].read, ordered=cls in (list, tuple)), changed)
        if "variadic_item_index" in node:
            return replace(plainly(sort, None), changed=changed)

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
        cls = str if keys_schema["type"] == "any" else getattr(key.sample(), "cls", None) or object
        read = partial(Data, cls=dict, item=item.read if issubclass(cls, str) and not key.changed else None, key=cls)
        return Reading(ir.Sort("map", item.sort), read, key.changed or item.changed)

    def _union(self, node: Node) -> Reading:
        members = [self.reading(choice[0] if isinstance(choice, tuple) else choice) for choice in node["choices"]]
        sort = join_all(member.sort for member in members)
        if any(member.changed for member in members):
            return unreadable(sort=sort)
        classes = {getattr(member.sample(), "cls", None) for member in members}
        if classes in ({list}, {tuple}) and (item := shared_item(members)):
            return Reading(sort, partial(Data, cls=classes.pop(), item=item))
        if all(getattr(member.sample(), "is_row", False) for member in members):
            return any_row(members)
        if classes == {int, float}:
            return plainly(sort, Real)
        return plainly(sort, classes.pop() if classes in ({str}, {int}) else None)

    def _row(self, node: Node) -> Reading:
        """A NamedTuple that is built and compared as any other, and whose every item must be sent."""
        cls: Any = node.get("cls") or node["function"]
        fields = node["fields"] if "fields" in node else node["arguments_schema"].get("arguments_schema")
        is_ordinary = getattr(cls, "__bases__", ())[:1] == (tuple,) and not vars(cls).keys() & _TUPLE_BEHAVIOUR
        if not (fields and is_ordinary) or any(
            field.get("validation_alias") or field.get("alias") or defaults.has_default(field["schema"])
            for field in fields
        ):
            return plainly(ANY, None)
        return row(cls, {field["name"]: self.reading(field["schema"]) for field in fields})

    def _after(self, node: Node) -> Reading:
        function, inner = function_of(node), replace(self, inside=(*self.inside, id(node))).reading(node["schema"])
        name = known.library_name(function)
        if known.constraint_of(function) or name in ("forbid_inf_nan_check", "sequence_validator"):
            return inner
        if name == "attrgetter":  # As `use_enum_values` adds.
            cls = str if inner.sort.kind == "string" else int if inner.sort.kind == "integer" else None
            return (
                inner
                if inner.changed
                else plainly(inner.sort, cls if is_enum(getattr(inner.sample(), "cls", None)) else None)
            )
        if function is SecretStr and getattr(inner.sample(), "cls", None) is str:
            return replace(inner, read=lambda expr: Data(lift(inner.read(expr)).expr, SecretStr))
        if known.format_of(function) or name in ("path_validator", "wrap_val"):
            return plainly(inner.sort, Truthy)
        if known.is_transparent(function):
            return replace(plainly(inner.sort, None), changed=inner.changed)
        effect = self.effect(node)
        if not effect.replaces and not effect.alters:
            return inner
        if id(node) in self.inside:
            return Reading(inner.sort, lambda expr: Unreadable(CHANGED), changed=True)

        def read(expr: ir.Expr) -> Value:
            given = inner.read(expr)
            try:
                result = self.run(node, given, Trace(self.scope.outlines.provenance))
            except Untranslatable:
                return Unreadable(CHANGED) if effect.replaces else without_fields(given, effect.alters)
            if isinstance(result, Unreadable):  # The little that is known of it would not hold of null or a default.
                return Unreadable(result.why)
            if self.is_input or result == given:
                return result
            is_same_type = isinstance(result, Data) and isinstance(given, Data) and result.cls is given.cls
            return given if is_same_type and not is_mutable(node, self.scope.shared) else Unreadable(CHANGED)

        return Reading(inner.sort, read, changed=True)

    def effect(self, node: Node) -> Effect:
        """What a validator may do to its value."""
        shared, function = self.scope.shared, function_of(node)
        inner = innermost(node, shared)
        if inner["type"] in ("model", "dataclass") and not inner.get("root_model"):
            mutable = {name: is_mutable(field["schema"], shared) for name, field in fields_of(inner).items()}
            return effect_of(function, inner["cls"], mutable)
        effect = effect_of(function)
        return effect if is_mutable(inner, shared) else Effect(effect.replaces, frozenset())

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
        readers |= dict.fromkeys(altered & readers.keys(), unreadable().read)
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
        field = defaults.field_of(record, name, self.scope)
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

    def fields_set(self, record: Node, model: Data, owner: ir.Expr) -> Value:
        """`model_fields_set`, for a model's own validator."""
        entries: list[tuple[ir.Expr, Value]] = []
        for name in fields_of(record):
            if self.is_rewritten(record, name) or (model.fields or {})[name](owner) == Unreadable(CHANGED):
                return Unreadable(CHANGED)
            get = self.get(record, name, owner, self.reading(fields_of(record)[name]["schema"]).sort)
            entries.append((TRUE if get.required else ir.Has(replace(get, default=None)), Known(name)))
        return collected(entries, set)

    def field(self, record: Node, name: str, owner: ir.Expr) -> Value:
        field = defaults.field_of(record, name, self.scope)
        schema = field["schema"]
        unsent = field.get("serialization_exclude") or "serialization_exclude_if" in field or field.get("init_only")
        if field.get("init") is False or defaults.is_missing(schema) or (unsent and not self.is_input):
            return Unreadable("it is not sent")
        if self.is_rewritten(record, name) or any(map(writes_info, validators_with_info(record))):
            return Unreadable(CHANGED)
        reading = replace(self, record=record, member=name, owner=owner).reading(schema)
        get = self.get(record, name, owner, reading.sort)
        has_default = defaults.has_default(schema)
        if get.required and not has_default:
            return reading.read(get)
        default = defaults.python_default(schema) if has_default else None
        if default is defaults.UNKNOWN or (default is not None and get.default is None):
            return Unreadable("its default is not a constant")
        is_validated = has_default and self.setting(schema, "validate_default")
        if default is None and not is_validated and not reading.sort.nullable:
            return or_null(reading).read(get)
        value = reading.read(get)
        if not isinstance(value, Unreadable) and not fits(default, value):
            return Unreadable("its default is not of its type")
        if (
            self.is_input
            and reading.changed
            and not is_validated
            and not keeps(reading, get.default or ir.Json("null"))
        ):
            return Unreadable(getattr(value, "why", "its default is not normalised as its values are"))
        return value
