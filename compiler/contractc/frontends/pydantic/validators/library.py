"""The builtins and standard functions that translate. They are known by identity, never by name."""

import ast
import inspect
import itertools
import math
import re
import typing
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial, reduce
from numbers import Real
from typing import Any, Literal
from uuid import UUID

from pydantic import SecretStr

from contractc import ir, patterns
from contractc.frontends.pydantic.scalars import pattern as pattern_of
from contractc.frontends.pydantic.validators.characters import left_after_removing, occurrences_of, parts
from contractc.frontends.pydantic.validators.conversions import (
    COLLECTIONS,
    NUMBERS,
    SETS,
    as_items,
    boolean,
    choose,
    collected,
    has_fixed_length,
    in_order,
    is_comparable,
    is_enum,
    lift,
    like,
    listed,
    loop,
    present_if,
    truth,
    unwrapped,
    whole,
)
from contractc.frontends.pydantic.validators.logic import FALSE, TRUE, either, is_null
from contractc.frontends.pydantic.validators.operators import binary, computed, counted, equal, order, signed
from contractc.frontends.pydantic.validators.sequences import counted_to, enumerated, neighbours, zipped
from contractc.frontends.pydantic.validators.values import (
    CodePoint,
    Data,
    Items,
    Keyed,
    Known,
    Parts,
    Truthy,
    Untranslatable,
    Value,
    Without,
)
from contractc.rules import call, conjoin, const, disjoin, matches, negate

_PURE = (
    abs, all, any, bool, dict, float, frozenset, int, len, list, max, min, ord, range, round, set, sorted, str, tuple,
    Decimal, date, datetime, time, timedelta, UUID, re.compile, re.escape,
)  # fmt: skip


def call_library(function: Any, args: list[Value], keywords: Mapping[str, Value]) -> Value:
    if any(function is pure for pure in _PURE) and all(isinstance(v, Known) for v in (*args, *keywords.values())):
        return call_now(function, args, keywords)
    translate = next((translate for known, translate in _FUNCTIONS.items() if known is function), None)
    if translate is None:
        raise Untranslatable
    return invoke(translate, args, keywords)


def call_now(function: Callable[..., Any], args: list[Value], keywords: Mapping[str, Value]) -> Value:
    def plain(value: Value) -> Any:
        assert isinstance(value, Known)
        is_unordered = isinstance(value.value, SETS) or (isinstance(value.value, type) and is_enum(value.value))
        return in_order(value.value) if is_unordered else value.value

    return computed(function, *map(plain, args), **{name: plain(value) for name, value in keywords.items()})


def invoke(translate: Callable[..., Value], args: list[Value], keywords: Mapping[str, Value]) -> Value:
    """Its signature says which arguments translate."""
    try:
        inspect.signature(translate).bind(*args, **keywords)
    except TypeError:
        raise Untranslatable from None
    return translate(*args, **keywords)


def length(value: Value, /) -> Value:
    if isinstance(value, Parts) and value.size:
        return value.size
    if isinstance(value, Without):
        return occurrences_of(value.text.expr, value.characters, negated=True)
    value = value.keys if isinstance(value, Keyed) else value
    if has_fixed_length(value) and as_items(value).cls not in SETS:
        return _total(Items(tuple((test, Known(1)) for test, _ in as_items(value).entries), list))
    data = lift(unwrapped(value))
    if data.cls in SETS:
        data = listed(data)
    elif data.cls not in (str, SecretStr, list, tuple) and not (data.cls is dict and data.item):
        raise Untranslatable
    expr = data.expr
    while isinstance(expr, ir.Each) and expr.where is None:
        expr = expr.over
    match expr:
        case ir.Call("split", (text, ir.Const(separator))) if len(separator.value) == 1:
            return replace(occurrences_of(text, separator.value), extra=1, number=call("len", expr))
    return Data(call("len", expr), int)


def _quantified(op: Literal["all", "any"], value: Value, /) -> Value:
    if not has_fixed_length(value):
        each_item = loop(value)
        return boolean(each_item.test(op, truth(each_item.item)))
    entries = as_items(value).entries
    if op == "any":
        return boolean(disjoin(*(conjoin(test, truth(item)) for test, item in entries)))
    return boolean(conjoin(*(disjoin(negate(test), truth(item)) for test, item in entries)))


def _total(value: Value, /, start: Value | None = None) -> Value:
    if isinstance(value, Parts) and value.total and start is None:
        return value.total
    if has_fixed_length(value) and as_items(value).cls not in SETS:
        terms = [choose(test, item, Known(0)) for test, item in as_items(value).entries] or [Known(0)]
        terms = [counted(term) if isinstance(term, Data) else term for term in terms]
        total = reduce(partial(binary, ast.Add()), terms)
        added = len(terms)
    else:
        total, added = summed(value), 3
    if start is not None and not (isinstance(start, Known) and start.value == 0):
        total, added = binary(ast.Add(), start, total), added + 1
    return replace(total, rough=True) if isinstance(total, Data) and total.cls in (float, Real) and added > 2 else total


def summed(value: Value) -> Data:
    """Add up a list from left to right."""
    each_item = loop(listed(value))
    item = lift(unwrapped(each_item.item))
    if item.cls is bool:
        return lift(length(each_item.only(item.expr).collect(Data(each_item.var, None))))
    if item.cls not in NUMBERS:
        raise Untranslatable
    return Data(call("sum", each_item.collect(item).expr), Real if item.cls is float else item.cls)


def count(items: Value, wanted: Value, /) -> Value:
    if has_fixed_length(items):
        entries = as_items(items).entries
        return length(collected([(conjoin(test, equal(item, wanted)), item) for test, item in entries], list))
    each_item = loop(items)
    return length(each_item.only(equal(each_item.item, wanted)).collect(each_item.item))


def _counter(value: Value, /) -> Value:
    items = listed(value)
    if getattr(value, "cls", None) not in COLLECTIONS:  # A dict would give the counts themselves.
        raise Untranslatable
    return Keyed(lift(_converted(set, items)), partial(count, items))


def _sortable(value: Value) -> tuple[Data, Data]:
    """A list that `lt` can order, and its item."""
    items = listed(value)
    item = lift(loop(items).item)
    if not is_comparable(item) or is_enum(item.cls):
        raise Untranslatable
    return items, item


def _extreme(op: ir.Op, first: Value, /, *others: Value, default: Value | None = None) -> Value:
    items, item = _sortable(Items(tuple((TRUE, v) for v in (first, *others)), list) if others else first)
    found = replace(item, expr=call(op, items.expr))
    return choose(truth(items), found, default) if default else found


def _sorted(value: Value, /) -> Value:
    items, item = _sortable(value)
    return Data(call("sorted", items.expr), list, like(item))


def _converted(cls: type, value: Value, /) -> Value:
    """`list`, `tuple`, `set` or `frozenset`."""
    if has_fixed_length(value) and (cls in SETS or as_items(value).cls not in SETS):
        return collected(list(as_items(value).entries), cls)
    if cls not in SETS:
        return replace(listed(value), cls=cls)
    each_item = loop(value)
    return each_item.collect(each_item.item, cls)


def without_repeats(value: Value) -> Value:
    """`list(dict.fromkeys(value))`."""
    items = listed(value)
    item = lift(loop(items).item)
    if not is_comparable(item):
        raise Untranslatable
    return Data(call("distinct", whole(items).expr), list, like(item), ordered=items.ordered)


def _is_instance(value: Value, classes: Value, /) -> Value:
    if not isinstance(classes, Known):
        raise Untranslatable
    try:
        if isinstance(value, Known):
            return Known(isinstance(value.value, classes.value))
        data = lift(value)
        options = (int, float) if data.cls is Real else (data.cls,)
        answers = {cls not in (None, Truthy) and issubclass(cls, classes.value) for cls in options if cls}
        takes_none = isinstance(None, classes.value)
    except TypeError:
        raise Untranslatable from None
    if len(answers) != 1 or data.cls is Truthy:
        raise Untranslatable("rules cannot test a type")
    if answers == {takes_none}:
        return Known(takes_none)
    return boolean(is_null(data.expr) if takes_none else negate(is_null(data.expr)))


def _same(cls: type, accepted: tuple[type, ...], value: Value, /) -> Value:
    """A conversion that changes nothing."""
    data = lift(value)
    data = counted(data) if cls is int else data
    if data.cls not in accepted or (cls is str and data.expr.sort.nullable):
        raise Untranslatable
    return replace(data, cls=cls)


def _rounded(value: Value, /) -> Value:
    return Data(call("round", _number(value).expr), int)


def _floor(value: Value, /) -> Value:
    return Data(call("round", lift(binary(ast.FloorDiv(), _number(value), Known(1))).expr), int)


def _ceiling(value: Value, /) -> Value:
    return signed("neg", _floor(signed("neg", value)))


def _integer(value: Value, /) -> Value:
    if lift(value).cls in (float, Real):
        return choose(order("lt", value, Known(0)), _ceiling(value), _floor(value))
    return _same(int, (int,), value)


def _code_point(character: Value, /) -> Value:
    data = lift(character)
    if data.cls is not str:
        raise Untranslatable
    return CodePoint(data)


def _type_arguments(annotation: Value, /) -> Value:
    if not isinstance(annotation, Known):
        raise Untranslatable
    return Known(typing.get_args(annotation.value))


def _number(value: Value) -> Data:
    data = lift(value)
    if data.cls not in NUMBERS:
        raise Untranslatable
    return replace(data, rough=False)


def _is_close(a: Value, b: Value, /, *, rel_tol: Value | None = None, abs_tol: Value | None = None) -> Value:
    x, y = _number(a), _number(b)
    largest = _extreme("max", *(call_library(abs, [v if isinstance(v, Known) else n], {}) for v, n in ((a, x), (b, y))))
    allowed = binary(ast.Mult(), rel_tol or Known(1e-9), largest)
    gap = signed("abs", binary(ast.Sub(), x, y))
    return boolean(disjoin(order("le", gap, allowed), *([order("le", gap, abs_tol)] if abs_tol else [])))


def _is_finite(answer: bool, value: Value, /) -> Value:
    """JSON holds only finite numbers."""
    _number(value)
    return Known(answer)


def searched(
    anchor: Literal["none", "start", "both"], pattern: Value, string: Value, flags: Value | None = None
) -> Value:
    if isinstance(pattern, Data) and pattern.cls is str:

        def search(source: str) -> ir.Expr:
            return truth(searched(anchor, Known(source), string, flags))

        return present_if(_for_each_text(pattern.expr, search))
    options = [pattern, flags or Known(0)]
    if not all(isinstance(option, Known) for option in options):
        raise Untranslatable("the pattern is not a constant")
    compiled, text = call_now(re.compile, options, {}), lift(unwrapped(string))
    assert isinstance(compiled, Known)
    if text.cls is not str or not isinstance(compiled.value.pattern, str):
        raise Untranslatable
    source = options[0].value if isinstance(options[0], Known) else None
    found = pattern_of(compiled.value, None)
    if isinstance(source, str) and flags is None:
        found = replace(found, flags="")  # They are in the source.
    found = replace(found, anchor=anchor)
    if problem := patterns.check(found):
        raise Untranslatable(problem)
    return present_if(matches(text.expr, found))


def _substituted(pattern: Value, replacement: Value, text: Value, /) -> Value:
    match pattern, replacement, text:
        case Known(str(source)), Known(""), Data(expr, cls) if cls is str:
            return parts(left_after_removing(expr, source))
    raise Untranslatable


def _for_each_text(pattern: ir.Expr, test: Callable[[str], ir.Expr]) -> ir.Expr:
    """A test with whichever of some constants an expression picks. Python gives no verdict on None."""
    match pattern:
        case ir.Const(value):
            return FALSE if value.value is None else test(value.value)
        case ir.Call("if", (condition, then, otherwise)):
            return either(condition, _for_each_text(then, test), _for_each_text(otherwise, test))
        case ir.Call("index", (ir.Const(table, ir.Sort("map")), key)):
            entries = table.value.items()
            return disjoin(
                *(conjoin(call("eq", key, const(name)), test(text)) for name, text in entries if text is not None)
            )
    raise Untranslatable("the pattern is not a constant")


ANCHORS: Mapping[str, Literal["none", "start", "both"]] = {"search": "none", "match": "start", "fullmatch": "both"}

_FUNCTIONS: Mapping[Any, Callable[..., Value]] = {
    len: length,
    all: partial(_quantified, "all"),
    any: partial(_quantified, "any"),
    sum: _total,
    min: partial(_extreme, "min"),
    max: partial(_extreme, "max"),
    sorted: _sorted,
    **{cls: partial(_converted, cls) for cls in COLLECTIONS},
    enumerate: enumerated,
    range: counted_to,
    zip: zipped,
    itertools.pairwise: neighbours,
    isinstance: _is_instance,
    bool: lambda value, /: boolean(truth(value)),
    str: partial(_same, str, (str,)),
    int: _integer,
    ord: _code_point,
    re.sub: _substituted,
    Counter: _counter,
    typing.get_args: _type_arguments,
    math.floor: _floor,
    math.ceil: _ceiling,
    float: partial(_same, float, (int, float, Real)),
    abs: lambda value, /: signed("abs", _number(value)),
    round: _rounded,
    math.isclose: _is_close,
    math.isfinite: partial(_is_finite, True),
    math.isinf: partial(_is_finite, False),
    math.isnan: partial(_is_finite, False),
    **{getattr(re, name): partial(searched, anchor) for name, anchor in ANCHORS.items()},
}
