"""A Python value as JSON that a type takes just when Pydantic would take the value."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum
from functools import partial

from pydantic import ValidationError

from contractc import ir
from contractc.frontends.pydantic import keys
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.schemas import RECORDS, WRAPPERS, body_of, fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import coercion, instances
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.kinds import LISTS, alternatives, kinds_of
from contractc.frontends.pydantic.validators.strictness import Strictness
from contractc.pyeval import types
from contractc.pyeval.encoding import coerce, guarded_list, key_text, list_of, pack, with_entry
from contractc.pyeval.loops import iterate
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import class_of, contents, is_altered, is_sure, lift, new
from contractc.pyeval.merging import flatten, prune, selector
from contractc.pyeval.mutation import assigned_names
from contractc.pyeval.primitives import mappings
from contractc.pyeval.primitives.containers import gather
from contractc.pyeval.primitives.scalars import scalar
from contractc.pyeval.primitives.sequences import collect
from contractc.pyeval.signals import Reason, Unsupported
from contractc.pyeval.values import (
    ABSENT,
    Choice,
    Constant,
    Entries,
    Error,
    Instance,
    Items,
    Symbolic,
    Value,
    is_mark,
    is_none,
    narrow,
)
from contractc.rules import const, negate
from contractc.rules.logic import FALSE, NULL, is_call, is_path, make, names_in, uncast
from contractc.rules.sorts import ANY

_ANYTHING: Node = {"type": "any"}
_LIST, _MAP = ir.Sort("list", ANY), ir.Sort("map", ANY)
_SPELLED = ("date", "time", "datetime", "timedelta", "uuid")
_SCALARS = (("is_boolean", types.BOOL), ("is_number", types.REAL), ("is_string", types.STR))


class Dump(types.Decoded):
    """A plain dump of a valid value. Its JSON can be validated again as it is."""

    __slots__ = ()


class Unvalidated:
    """The class of what `model_construct` gives."""


@dataclass
class Notes:
    """What the JSON for a value leaves unsaid."""

    doubtful: dict[str, Reason] = field(default_factory=dict)
    """The keys that keep the value that was sent, each with the reason why its new one is not known."""
    unchecked: list[types.Type] = field(default_factory=list)
    """The types of any results that Pydantic would take without a look."""
    has_subclass: bool = False
    is_ambiguous: bool = False
    """Whether Pydantic would read that JSON as something other than the value."""
    leaves_coercion: bool = False
    """Whether it hands a scalar on to another step, which must then coerce it."""


@dataclass
class Wire:
    m: Machine
    context: Context
    is_lenient: bool = False
    """Whether an object keeps the value that was sent for a key whose new one is not known."""
    is_lax: bool = False
    """Whether the code relies on the coercion of what was sent, as it does when it acts on a failure to validate."""
    is_checked: bool = True
    """Whether Pydantic validates the value, as it does not the result of a `wrap` validator."""
    notes: Notes = field(default_factory=Notes)

    def validated(self, value: Value, target: Node, *, is_python: bool = False) -> ir.Expr:
        """As `json`, once the value has passed what only Python's objects can."""
        if self.is_checked:
            Strictness(self.m, is_python).check(value, target, self.context)
        return self.json(value, target)

    def json(self, value: Value, target: Node) -> ir.Expr:
        if isinstance(value, Choice):
            arms = (
                lambda arm=arm: Symbolic(self.json(arm, target), types.JSON) for arm in (value.then, value.otherwise)
            )
            return flatten(self.m.branch(value.test, *arms), ANY)
        if is_mark(value):
            return NULL
        is_raw = isinstance(value, Symbolic) and value.type == types.JSON and not is_altered(self.m, value)
        if is_raw and isinstance(value, Symbolic) and not is_sure(self.m, make("is_string", value.expr)):
            return self._as_sent(value.expr, target)
        if isinstance(value, Symbolic) and isinstance(value.type, Dump):
            return coerce(value.expr, ANY)
        given = value.expr if isinstance(value, Symbolic) and isinstance(value.type, instances.Built) else None

        def spelled(held: Value) -> Value:
            return Symbolic(coerce(self._held(held, target, given), ANY), types.JSON)

        return flatten(contents(self.m, value, spelled), ANY)

    def _as_sent(self, sent: ir.Expr, target: Node) -> ir.Expr:
        wanted, result = list(alternatives(target, self.context)), sent
        for test, type_ in _SCALARS if self.is_lax else ():
            # No client sends a time of day as a number.
            nodes = [node for node in wanted if type_ != types.REAL or node["type"] != "time"]
            if type_ == types.REAL and "number" in kinds_of(target, self.context):
                continue
            if any(coercion.conversion(type_, node, self.context) for node in nodes) or self._has_step(nodes):
                read = partial(self._coerce_scalar, narrow(sent, type_).expr, type_, nodes)
                result = flatten(self.m.branch(make(test, sent), read, partial(Symbolic, result, types.JSON)), ANY)
        return result

    def _has_step(self, wanted: list[Node]) -> bool:
        return any(node["type"] in ("function-before", "function-wrap") for node in wanted)

    def _coerce_scalar(self, expr: ir.Expr, type_: types.Scalar, wanted: list[Node]) -> Value:
        return Symbolic(coerce(self._scalar(expr, type_, wanted), ANY), types.JSON)

    def _unknown(self, why: str = "a rule cannot make such a value") -> ir.Expr:
        return self.m.unknown(why, types.JSON).expr

    def _held(self, value: Value, target: Node, given: ir.Expr | None = None) -> ir.Expr:
        wanted = list(alternatives(target, self.context))
        if is_none(value):
            return NULL
        if found := scalar(value):
            return self._scalar(*found, wanted)
        inner = replace(self, is_lenient=False)
        if class_of(value) in types.SETS and not all(node["type"] in ("set", "frozenset") for node in wanted):
            return self.json(new(self.m, collect(self.m, value, list)), target)  # Without the repeats in its JSON.
        match value := lift(value):
            case Items():
                return guarded_list(
                    [
                        (test, inner._under(test, item, _item(wanted, at)))
                        for at, (test, item) in enumerate(value.entries)
                    ],
                    _LIST,
                )
            case Entries():
                return self._entries(value, wanted)
            case Symbolic(expr, types.Record() as record) | Instance(base=Symbolic(expr, types.Record() as record)):
                if assigned_names(self.m, value):
                    return self._unknown("it alters a model that it hands on")
                return self._instance(record, expr, given, wanted) if self.is_checked else expr
            case Instance() if value.cls is Unvalidated:
                self.notes.unchecked.append(types.Opaque(Unvalidated))
                return self._unknown("`model_construct` takes anything")
            case Symbolic(expr, types.Sequence(item=item)) if len(row := _row(wanted)) > 1:
                return inner._as_row(value, item, row)
            case Symbolic(expr, types.Sequence(item=item)):
                if inner._is_as_it_is(item, _item(wanted, 0)):
                    return expr
                return self._plain(
                    gather(self.m, value, list, lambda each: Symbolic(inner.json(each, _item(wanted, 0)), types.JSON))
                )
            case Symbolic(expr, types.Mapping(value=item)):
                return expr if inner._is_as_it_is(item, self._field(wanted, None)) else inner._rebuilt(value, wanted)
            case Symbolic(expr) if why := self.m.why_unknown(expr):
                return self.m.unknown(why, types.JSON).expr
            case Constant(float() | Decimal()) if self.is_checked and not any(n["type"] == "any" for n in wanted):
                floats = (node for node in wanted if node["type"] == "float")
                is_taken = any(self.context.setting(node, "allow_inf_nan") is not False for node in floats)
                if is_taken and not self.m.has_read_number:
                    return self._unknown("JSON has no NaN or infinity")
                self.m.throw(Error(ValidationError, ("must be finite",)))  # As JSON's numbers are.
            case Constant() if hasattr(type(value.value), "__pydantic_fields__") and (
                spelled := plain_json(value.value)
            ):
                return ir.Const(spelled, ANY)
        return self._unknown()

    def _as_row(self, value: Symbolic, item: types.Type, row: list[Node]) -> ir.Expr:
        """A list of unknown length, for a tuple that has a type for each position."""
        if all(self._is_as_it_is(item, node) for node in row):
            return value.expr
        whole = self.m.let(value.expr, "_items")

        def spelled() -> Value:
            items = [self.json(narrow(make("index", whole, const(at)), item), node) for at, node in enumerate(row)]
            return Symbolic(coerce(list_of(items, _LIST), ANY), types.JSON)

        fits = make("eq", make("len", whole), const(len(row)))
        return flatten(self.m.branch(fits, spelled, lambda: Symbolic(coerce(whole, ANY), types.JSON)), ANY)

    def _instance(self, record: types.Record, held: ir.Expr, given: ir.Expr | None, wanted: list[Node]) -> ir.Expr:
        try:
            found = instances.spelling(self.m, record, held, given, wanted, self.context)
        except Unsupported as cause:
            return self._unknown(str(cause))
        self.notes.has_subclass |= found.is_subclass
        self.notes.is_ambiguous |= found.is_subclass or found.is_ambiguous
        return found.json

    def _is_as_it_is(self, type_: types.Type, target: Node) -> bool:
        """Whether the values of a type are JSON already, and none of them is a scalar for the target to convert."""
        wanted = list(alternatives(target, self.context))
        match type_:
            case types.Union():
                return types.is_json(type_) and all(self._is_as_it_is(each, target) for each in type_.members)
            case types.Sequence():
                return types.is_json(type_) and self._is_as_it_is(type_.item, _item(wanted, 0))
            case types.Mapping():
                return types.is_json(type_) and self._is_as_it_is(type_.value, self._field(wanted, None))
            case types.Scalar():
                self.notes.leaves_coercion |= self._has_step(wanted)
                return types.is_json(type_) and not coercion.converts(type_, wanted, self.context)
        return types.is_json(type_)

    def _under(self, test: ir.Expr, value: Value, target: Node) -> ir.Expr:
        both = self.m.branch(test, lambda: Symbolic(self.json(value, target), types.JSON), lambda: ABSENT)
        kept = prune(both, lambda leaf: leaf is not ABSENT)
        return flatten(kept, ANY) if kept else NULL

    def _entries(self, value: Entries, wanted: list[Node]) -> ir.Expr:
        inner = replace(self, is_lenient=False)
        whole = coerce(inner._held(value.base, _ANYTHING), _MAP) if value.base else const({}, _MAP)
        for key, item in value.entries.items():
            found = scalar(Constant(key))
            if not found or found[0].sort.kind not in ("string", "integer"):
                return self._unknown()
            is_set = selector(item, lambda leaf: not is_mark(leaf))
            is_absent = selector(item, lambda leaf: leaf is ABSENT)
            kept = prune(item, lambda leaf: not is_mark(leaf))
            held = inner._under(is_set, kept, self._field(wanted, str(getattr(key, "value", key)))) if kept else None
            if self.is_lenient and value.base and (why := self.m.why_unknown(is_set, is_absent, held or NULL)):
                self.notes.doubtful[str(key)] = why
            else:
                whole = with_entry(self.m, whole, key_text(found[0]), held, is_set, is_absent if value.base else FALSE)
        return whole

    def _rebuilt(self, value: Symbolic, wanted: list[Node]) -> ir.Expr:
        """A dict whose values are not all JSON as they are."""
        result, target = new(self.m, Entries({})), self._field(wanted, None)

        def add(key: Value) -> None:
            item = Symbolic(self.json(mappings.find(self.m, value, value, key, None), target), types.JSON)
            mappings.set_item(self.m, result, key, item)

        iterate(self.m, value, add, "key")
        return flatten(contents(self.m, result, lambda held: Symbolic(coerce(self._plain(held), ANY), types.JSON)), ANY)

    def _plain(self, held: Value) -> ir.Expr:
        whole = pack(self.m, held)
        match whole.type:
            case types.Mapping(value=item) | types.Sequence(item=item) if types.is_json(item):
                return whole.expr
            case types.Mapping(value=item) | types.Sequence(item=item) | (types.Hidden() as item):
                for each in types.members_of(item):
                    if isinstance(each, types.Hidden):
                        return self.m.unknown(each.reason, types.JSON).expr
        return self._unknown()

    def _field(self, wanted: list[Node], key: str | None) -> Node:
        """The node that reads what is under a key."""
        objects = [node for node in wanted if "map" in kinds_of(node, self.context)]
        node = objects[0] if len(objects) == 1 else _ANYTHING
        while node["type"] in WRAPPERS:
            node = node["schema"]
        if node["type"] == "dict":
            values: Node = node.get("values_schema", _ANYTHING)
            return values
        if node["type"] in ("model-fields", "dataclass-args"):
            node = {"type": "model", "schema": node, "config": self.context.config}
        if node["type"] not in RECORDS or node.get("root_model") or "fields" not in body_of(node):
            return _ANYTHING
        for name, each in fields_of(node).items():
            own, lookup = keys.input_place(name, each, node.get("config", {}))
            if (key,) in (lookup or ((own,),)):
                schema: Node = each["schema"]
                return schema
        return _ANYTHING

    def _scalar(self, expr: ir.Expr, type_: types.Scalar, wanted: list[Node]) -> ir.Expr:
        m, context, cls = self.m, self.context, coercion.class_in(type_)
        is_json, is_open = cls in coercion.JSON_CLASSES, any(node["type"] in coercion.OPEN for node in wanted)
        self.notes.leaves_coercion |= self._has_step(wanted)
        if issubclass(type_.cls, Enum) or (is_open and is_json):
            return expr
        is_own = any(coercion.is_own(type_, node, context) for node in wanted)
        if cls is str and not self.is_lax and _is_as_sent(m, expr):
            # The looser spellings of a date or a UUID are refused without a step, too.
            wanted = [node for node in wanted if node["type"] not in _SPELLED]
        arms = coercion.coerced(m, expr, type_, wanted, context)
        # The type refuses other JSON in its own words, but it could mistake a whole float for an integer.
        is_misread = cls is float and any(node["type"] == "int" and context.setting(node, "strict") for node in wanted)
        if is_own or (is_json and not (is_misread and self.is_checked)):
            return coercion.first_of(arms, expr)
        if is_open or not self.is_checked or cls not in coercion.NODES or (cls is bytes and not arms):
            return coercion.first_of(arms, self._unknown("Pydantic would convert its result"))
        error = Error(ValidationError, (f"must not be such a {cls.__name__}",))
        m.branch(negate(coercion.is_converted(arms)), lambda: m.throw(error))
        return coercion.first_of(arms[:-1], arms[-1][1])


def _is_as_sent(m: Machine, text: ir.Expr) -> bool:
    """Whether a string is a part of the input, at most without its padding."""
    text = uncast(m.definition(text))
    if is_call(text, "strip"):
        return _is_as_sent(m, ir.operands(text)[0])
    return is_path(text) and names_in(text) == {"value"}


def _row(wanted: list[Node]) -> list[Node]:
    """What reads the items of the one list among some nodes: a node for each position of a tuple, or one for all."""
    lists = [node for node in wanted if node["type"] in LISTS]
    items: Node | list[Node] = lists[0].get("items_schema", _ANYTHING) if len(lists) == 1 else _ANYTHING
    return (items or [_ANYTHING]) if isinstance(items, list) else [items]


def _item(wanted: list[Node], at: int) -> Node:
    row = _row(wanted)
    return row[min(at, len(row) - 1)]
