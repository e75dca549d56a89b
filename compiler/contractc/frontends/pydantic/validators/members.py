"""The attributes and methods of strings, collections, numbers and times that translate."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from enum import Enum
from functools import partial
from itertools import starmap
from numbers import Real
from typing import cast

from pydantic import SecretStr

from contractc import ir
from contractc.frontends.pydantic.validators.characters import CLASSES, method_pattern, parts, words
from contractc.frontends.pydantic.validators.conversions import (
    SETS,
    as_items,
    boolean,
    choose,
    collected,
    has_fixed_length,
    is_enum,
    lift,
    like,
    listed,
    loop,
    members,
    present_if,
    truth,
    unwrapped,
)
from contractc.frontends.pydantic.validators.library import ANCHORS, call_now, count, invoke, length, searched
from contractc.frontends.pydantic.validators.logic import FALSE, NULL, TRUE
from contractc.frontends.pydantic.validators.operators import (
    binary,
    computed,
    equal,
    filtered,
    looked_up,
    subset,
    tabled,
)
from contractc.frontends.pydantic.validators.sequences import grouped, partitioned, split
from contractc.frontends.pydantic.validators.source import MUTATORS
from contractc.frontends.pydantic.validators.values import (
    Data,
    Keyed,
    Known,
    Parts,
    Record,
    Tally,
    Untranslatable,
    Value,
    Without,
    refuse,
)
from contractc.rules import call, const, disjoin, matches, negate
from contractc.rules.formats import WHITE_SPACE

_ATTRIBUTES: Mapping[str, tuple[ir.Op, tuple[type, ...]]] = {
    "year": ("year", (date, datetime)),
    "month": ("month", (date, datetime)),
    "day": ("day", (date, datetime)),
    "hour": ("hour", (time, datetime)),
    "minute": ("minute", (time, datetime)),
    "days": ("days", (timedelta,)),
}


def builtin_attribute(data: Data, name: str) -> Value:
    if name in _ATTRIBUTES and data.cls in _ATTRIBUTES[name][1]:
        return Data(call(_ATTRIBUTES[name][0], data.expr), int)
    if name == "tzinfo" and data.cls in (datetime, time):
        return present_if(call("has_zone", data.expr))
    if name == "value" and is_enum(data.cls):
        return Data(data.expr, str if data.expr.sort.kind == "string" else int)
    if name == "name" and is_enum(data.cls):
        *others, last = cast(type[Enum], data.cls)
        return tabled({member: member.name for member in others}, data, Known(last.name))
    raise Untranslatable


def call_method(receiver: Value, name: str, args: list[Value], keywords: Mapping[str, Value]) -> Value:
    cls: type | None
    if isinstance(receiver, Known):
        cls = type(receiver.value)
        if cls is dict and name in ("keys", "values", "items") and not args:
            return computed(lambda entries: list(getattr(entries, name)()), receiver.value)
        is_fixed = all(isinstance(value, Known) for value in (*args, *keywords.values()))
        if is_fixed and cls in (str, dict, timedelta, *SETS) and name not in MUTATORS and hasattr(cls, name):
            computed(bool, receiver.value)
            return call_now(getattr(receiver.value, name), args, keywords)
    elif isinstance(receiver, Record):
        cls = dict if receiver.is_dict else None
    else:
        receiver = unwrapped(receiver)
        cls = type(receiver) if isinstance(receiver, Without | Keyed) else getattr(receiver, "cls", None)
    if cls is None or name not in _METHODS.get(cls, ()):
        raise refuse(receiver)
    return invoke(_METHODS[cls][name], [receiver, *args], keywords)


def _string(value: Value) -> ir.Expr:
    data = lift(unwrapped(value))
    if data.cls is not str:
        raise Untranslatable
    return data.expr


def _plain(op: ir.Op, cls: type, value: Value, /) -> Value:
    return Data(call(op, lift(value).expr), cls)


def _stripped(text: Value, characters: Value | None = None, /) -> Value:
    match characters:
        case None:
            return _plain("strip", str, text)
        case Known(str(listed)) if set(listed) == set(WHITE_SPACE):
            return _plain("trim", str, text)
    raise Untranslatable


def _has_affix(op: ir.Op, text: Value, affix: Value, /) -> Value:
    is_tuple = isinstance(affix, Known) and isinstance(affix.value, tuple)
    return boolean(
        disjoin(*(call(op, _string(text), _string(one)) for one in (members(affix) if is_tuple else [affix])))
    )


def _is_made_of(method: str, text: Value, /) -> Value:
    if isinstance(text, Without):
        return boolean(matches(text.text.expr, method_pattern(method, text.characters)))
    return boolean(matches(_string(text), method_pattern(method)))


def _without(text: Value, old: Value, new: Value, /) -> Value:
    match old, new:
        case Known(str(character)), Known("") if len(character) == 1:
            if isinstance(text, Without):
                return Without(text.text, text.characters + character)
            return Without(lift(text), character)
    raise Untranslatable


def _occurrences(text: Value, wanted: Value, /) -> Value:
    pieces = split(_string(text), wanted, None, from_right=False)
    number = call("sub", call("len", pieces.expr), const(1))
    size = length(pieces)
    return replace(size, extra=0, number=number) if isinstance(size, Tally) else Data(number, int)


def _split(from_right: bool, text: Value, /, sep: Value | None = None, maxsplit: Value | None = None) -> Value:
    if sep is None and maxsplit is None:
        return parts(words(_string(text)))
    return split(_string(text), sep or Known(None), maxsplit, from_right=from_right)


def _joined(separator: Value, pieces: Value, /) -> Value:
    if isinstance(pieces, Parts) and pieces.are_characters and isinstance(separator, Known) and separator.value == "":
        return pieces
    if not has_fixed_length(pieces):
        raise Untranslatable
    text: ir.Expr | None = None
    started: ir.Expr = FALSE
    for test, part in as_items(pieces).entries:
        piece = choose(started, binary(ast.Add(), separator, part), part)
        added = _string(choose(test, piece, Known("")))
        text, started = added if text is None else call("add", text, added), disjoin(started, test)
    if as_items(pieces).cls in SETS:
        return Data(text or const(""), None)  # Its order is unknown, but a message may show it.
    return Data(text or const(""), str)


def _entries(part: str, value: Value, /) -> Value:
    if isinstance(value, Record):
        entries = {Known(name): read() for name, read in value.members.items()}
        found = starmap(grouped, entries.items()) if part == "items" else getattr(entries, part)()
        return collected([(TRUE, entry) for entry in found], set if part == "keys" else list)
    if isinstance(value, Keyed):
        return _keyed_entries(part, value)
    data = lift(value)
    if (item := data.item) is None:
        raise Untranslatable
    if part == "keys":
        return Data(call("keys", data.expr), set, like(Data(NULL, data.key)), ordered=False)
    if part == "values":
        return Data(call("values", data.expr), list, item, ordered=False)
    return replace(listed(data), item=lambda key: grouped(Data(key, data.key), item(call("index", data.expr, key))))


def _keyed_entries(part: str, entries: Keyed) -> Value:
    if part == "keys":
        return entries.keys
    keys, value_at = listed(entries.keys), entries.value_at
    if value_at is None or (key := keys.item) is None:
        raise Untranslatable
    if part == "values":
        each_key = loop(keys)
        return each_key.collect(value_at(each_key.item))
    return replace(keys, item=lambda expr: grouped(key(expr), value_at(key(expr))))


_TESTS = {method: partial(_is_made_of, method) for method in CLASSES}
_ENTRIES = {part: partial(_entries, part) for part in ("keys", "values", "items")}
_WEEKDAYS: Mapping[str, Callable[..., Value]] = {
    "weekday": partial(_plain, "weekday", int),
    "isoweekday": lambda day, /: binary(ast.Add(), _plain("weekday", int, day), Known(1)),
}
_SET_METHODS: Mapping[str, Callable[..., Value]] = {
    "issubset": lambda a, b, /: boolean(subset(a, b)),
    "issuperset": lambda a, b, /: boolean(subset(b, a)),
    "isdisjoint": lambda a, b, /: boolean(negate(truth(filtered(a, b, inside=True)))),
    "intersection": lambda a, b, /: filtered(a, b, inside=True),
    "difference": lambda a, b, /: filtered(a, b, inside=False),
}
_METHODS: Mapping[type, Mapping[str, Callable[..., Value]]] = {
    str: {
        "strip": _stripped,
        "lower": partial(_plain, "lower", str),
        "upper": partial(_plain, "upper", str),
        "startswith": partial(_has_affix, "starts_with"),
        "endswith": partial(_has_affix, "ends_with"),
        "replace": _without,
        "join": _joined,
        "count": _occurrences,
        "split": partial(_split, False),
        "rsplit": partial(_split, True),
        "partition": lambda text, separator, /: partitioned(_string(text), separator, from_right=False),
        "rpartition": lambda text, separator, /: partitioned(_string(text), separator, from_right=True),
        **_TESTS,
    },
    Without: {"replace": _without, **_TESTS},
    SecretStr: {"get_secret_value": lambda secret, /: Data(lift(secret).expr, str)},
    re.Pattern: {name: partial(lambda how, p, text, /: searched(how, p, text), how) for name, how in ANCHORS.items()},
    **{
        cls: {"is_integer": lambda x, /: boolean(equal(binary(ast.Mod(), x, Known(1)), Known(0)))}
        for cls in (float, Real)
    },
    list: {"count": count},
    tuple: {"count": count},
    Keyed: _ENTRIES,
    set: _SET_METHODS,
    frozenset: _SET_METHODS,
    dict: {
        "get": lambda entries, key, default=None, /: looked_up(entries, key, default or Known(None)),
        **_ENTRIES,
    },
    date: _WEEKDAYS,
    datetime: {
        **_WEEKDAYS,
        "utcoffset": lambda moment, /: replace(lift(builtin_attribute(moment, "tzinfo")), cls=None),
    },
    timedelta: {"total_seconds": partial(_plain, "seconds", Real)},
}
