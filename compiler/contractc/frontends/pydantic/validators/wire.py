"""A Python value as JSON that a type takes just when Pydantic would take the value."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from functools import partial
from numbers import Real
from uuid import UUID

from contractc import ir
from contractc.frontends.pydantic import keys
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.schemas import WRAPPERS, body_of, fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.kinds import LISTS, alternatives, kinds_of
from contractc.pyeval import types
from contractc.pyeval.encoding import coerce, guarded_list, key_text, pack, with_entry
from contractc.pyeval.loops import iterate
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import class_of, contents, is_altered, is_sure, lift, new
from contractc.pyeval.merging import flatten, prune, selector
from contractc.pyeval.mutation import assigned_names
from contractc.pyeval.primitives import mappings
from contractc.pyeval.primitives.containers import gather
from contractc.pyeval.primitives.scalars import scalar
from contractc.pyeval.primitives.sequences import collect
from contractc.pyeval.signals import Reason
from contractc.pyeval.values import (
    ABSENT,
    Choice,
    Constant,
    Entries,
    Instance,
    Items,
    Symbolic,
    Value,
    is_mark,
    is_none,
    narrow,
)
from contractc.rules import const
from contractc.rules.logic import FALSE, NULL, either, is_null, make
from contractc.rules.sorts import ANY

_ANYTHING: Node = {"type": "any"}
_LIST, _MAP = ir.Sort("list", ANY), ir.Sort("map", ANY)
_OWN_NODES = {Decimal: "decimal", date: "date", datetime: "datetime", timedelta: "timedelta", UUID: "uuid"}
_COERCED = (("is_number", types.REAL, "number"), ("is_string", types.STR, "string"))
_WORDS = {True: ["1", "on", "t", "true", "y", "yes"], False: ["0", "off", "f", "false", "n", "no"]}


class Dump(types.Decoded):
    """A plain dump of a valid value. Its JSON can be validated again as it is."""

    __slots__ = ()


class Unvalidated:
    """The class of what `model_construct` gives."""


@dataclass
class Wire:
    m: Machine
    context: Context
    is_lenient: bool = False
    """Whether an object keeps the value that was sent for a key whose new one is not known."""
    is_lax: bool = False
    """Whether the code itself validates the value, so that it may rely on coercions of what was sent."""
    doubtful: dict[str, Reason] = field(default_factory=dict)
    """Those keys, each with its reason."""
    unchecked: list[types.Type] = field(default_factory=list)
    """The types of any results that Pydantic would take without a look."""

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
        return flatten(
            contents(self.m, value, lambda held: Symbolic(coerce(self._held(held, target), ANY), types.JSON)), ANY
        )

    def _as_sent(self, sent: ir.Expr, target: Node) -> ir.Expr:
        kinds, result = kinds_of(target, self.context) - {"null"}, sent
        if self.is_lax and kinds == {"number"}:
            count = either(make("truthy", sent), const(1), const(0))
            result = either(self.m.simplify(make("is_boolean", sent)), coerce(count, ANY), result, ANY)
        for test, type_, kind in _COERCED if self.is_lax and kinds <= {"number", "string", "boolean"} else ():
            if kind not in kinds:
                held, wanted = narrow(sent, type_).expr, list(alternatives(target, self.context))
                read = partial(self._coerced, held, type_, wanted)
                result = flatten(self.m.branch(make(test, sent), read, partial(Symbolic, result, types.JSON)), ANY)
        return result

    def _coerced(self, expr: ir.Expr, type_: types.Scalar, wanted: list[Node]) -> Value:
        return Symbolic(coerce(self._scalar(expr, type_, wanted), ANY), types.JSON)

    def _unknown(self, why: str = "a rule cannot make such a value") -> ir.Expr:
        return self.m.unknown(why, types.JSON).expr

    def _held(self, value: Value, target: Node) -> ir.Expr:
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
            case Symbolic(expr, types.Record()) | Instance(base=Symbolic(expr)):
                return self._unknown("it alters a model that it hands on") if assigned_names(self.m, value) else expr
            case Instance() if value.cls is Unvalidated:
                self.unchecked.append(types.Opaque(Unvalidated))
                return self._unknown("`model_construct` takes anything")
            case Symbolic(expr, types.Sequence(item=item)):
                if inner._is_as_it_is(item, _item(wanted, 0)):
                    return expr
                return self._plain(
                    gather(self.m, value, list, lambda each: Symbolic(inner.json(each, _item(wanted, 0)), types.JSON))
                )
            case Symbolic(expr, types.Mapping(value=item)):
                return expr if inner._is_as_it_is(item, _ANYTHING) else inner._rebuilt(value, wanted)
            case Symbolic(expr) if why := self.m.why_unknown(expr):
                return self.m.unknown(why, types.JSON).expr
            case Constant() if hasattr(type(value.value), "__pydantic_fields__") and (
                spelled := plain_json(value.value)
            ):
                return ir.Const(spelled, ANY)
        return self._unknown()

    def _is_as_it_is(self, type_: types.Type, target: Node) -> bool:
        return types.is_json(type_) and (type_ != types.STR or "string" in kinds_of(target, self.context))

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
            is_set, is_absent = (
                selector(item, lambda leaf: not is_mark(leaf)),
                selector(item, lambda leaf: leaf is ABSENT),
            )
            kept = prune(item, lambda leaf: not is_mark(leaf))
            held = inner._under(is_set, kept, self._field(wanted, str(getattr(key, "value", key)))) if kept else None
            if self.is_lenient and value.base and (why := self.m.why_unknown(is_set, is_absent, held or NULL)):
                self.doubtful[str(key)] = why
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
            return node.get("values_schema", _ANYTHING)  # type: ignore[no-any-return]
        if node["type"] in ("model-fields", "dataclass-args"):
            node = {"type": "model", "schema": node, "config": self.context.config}
        if (
            node["type"] not in ("model", "dataclass", "typed-dict")
            or node.get("root_model")
            or "fields" not in body_of(node)
        ):
            return _ANYTHING
        for name, each in fields_of(node).items():
            own, lookup = keys.input_place(name, each, node.get("config", {}))
            if (key,) in (lookup or ((own,),)):
                return each["schema"]  # type: ignore[no-any-return]
        return _ANYTHING

    def _scalar(self, expr: ir.Expr, type_: types.Scalar, wanted: list[Node]) -> ir.Expr:
        """With the coercions that the code may rely on, as from the strings that it has split off to numbers."""
        names = {node["type"] for node in wanted}
        kinds = frozenset().union(*(kinds_of(node, self.context) for node in wanted))
        is_lax = not any(self.context.setting(node, "strict") for node in wanted)
        base, is_open = type_.base, bool(names & {"any", "function-before", "function-wrap", "function-plain"})
        if issubclass(type_.cls, Enum) or (is_open and base in (str, int, float, Real, bool)):
            return expr
        if base is str:
            return _from_text(self.m, expr, names) if is_lax and "string" not in kinds else expr
        if base is bool:
            is_number = is_lax and "boolean" not in kinds and names & {"int", "float"}
            return either(expr, const(1), const(0)) if is_number else expr
        if base in (int, float, Real):
            return _from_number(self.m, expr, names) if is_lax and "number" not in kinds else expr
        if (
            base is bytes
            and "bytes" in names
            and not any(node.keys() & {"min_length", "max_length"} for node in wanted)
        ):
            return expr
        if base is bytes and "str" in names and is_lax:
            return self.m.unwrap(make("decode_utf8", expr), "not UTF-8 text")
        if _OWN_NODES.get(base or type_.cls, getattr(base, "__name__", "")) in names or (
            base is None and "string" in kinds
        ):
            return expr
        if base is date and "datetime" in names and is_lax:
            return make("combine", expr, const("00:00:00", ir.Sort("time")))
        return (
            make("to_number", expr)
            if base is Decimal and names & {"float"} and is_lax
            else self._unknown("Pydantic would convert its result")
        )


def _item(wanted: list[Node], at: int) -> Node:
    lists = [node for node in wanted if node["type"] in LISTS]
    items = lists[0].get("items_schema", _ANYTHING) if len(lists) == 1 else _ANYTHING
    return (items[min(at, len(items) - 1)] if items else _ANYTHING) if isinstance(items, list) else items


def _from_text(m: Machine, text: ir.Expr, names: set[str]) -> ir.Expr:
    text = m.let(text, "_text")
    if names & {"int", "float"}:
        number = m.let(
            make("parse_number", text) if "float" in names else make("parse_integer", text, const(10)), "_number"
        )
        return either(is_null(number), coerce(text, ANY), coerce(number, ANY), ANY)
    result = coerce(text, ANY)
    for meaning, words in _WORDS.items() if "bool" in names else ():
        result = either(make("contains", const(words), make("lower", text)), coerce(const(meaning), ANY), result, ANY)
    return result


def _from_number(m: Machine, number: ir.Expr, names: set[str]) -> ir.Expr:
    if "timedelta" in names:
        return make("make_duration", number)
    number = m.let(number, "_number")
    if "datetime" not in names and "bool" in names:
        is_bit = make("contains", const([0, 1]), number)
        return either(is_bit, coerce(make("eq", number, const(1)), ANY), coerce(number, ANY), ANY)
    if "datetime" not in names:
        return number
    seconds = either(make("gt", make("abs", number), const(2 * 10**10)), make("div", number, const(1000)), number)
    return make("shift", const("1970-01-01T00:00:00Z", ir.Sort("datetime")), make("make_duration", seconds))
