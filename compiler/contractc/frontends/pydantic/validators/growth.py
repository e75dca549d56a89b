"""What a list, a total or a flag holds once a loop has gone over it."""

import ast
from contextlib import suppress
from numbers import Real
from typing import TypeAlias

from contractc.frontends.pydantic.validators.conversions import (
    Loop,
    as_items,
    choose,
    collected,
    has_fixed_length,
    lift,
    truth,
)
from contractc.frontends.pydantic.validators.library import summed
from contractc.frontends.pydantic.validators.logic import TRUE
from contractc.frontends.pydantic.validators.operators import binary
from contractc.frontends.pydantic.validators.values import Data, Items, Known, Unreadable, Untranslatable, Value
from contractc.rules import SortError, disjoin

Step: TypeAlias = tuple[Loop, Value]
"""The items for which a statement runs, and what it adds or assigns."""

IN_LOOP = Unreadable("a loop changes it")


def flagged(start: Value, steps: list[Step]) -> Value:
    for each_item, value in steps:
        start = choose(each_item.test("any", TRUE), value, start)
    return start


def appended(items: Value, item: Value) -> Value:
    """Of a list that cannot be told item by item, it is still known that it is not empty."""
    if has_fixed_length(items) or isinstance(items, Items):
        return collected([*as_items(items).entries, (TRUE, item)], as_items(items).cls)
    return Unreadable(IN_LOOP.why, TRUE) if _is_collection(items) else IN_LOOP


def grown(start: Value, steps: list[Step]) -> Value:
    with suppress(Untranslatable, SortError):
        if not steps:
            return start
        if _is_collection(start):
            return _collection(start, steps)
        if len(steps) == 1:
            return _total(start, *steps[0])
    return IN_LOOP


def _is_collection(value: Value) -> bool:
    if isinstance(value, Unreadable):
        return value.why == IN_LOOP.why and value.truth is not None
    return (value.cls if isinstance(value, Data | Items) else type(getattr(value, "value", None))) in (list, set)


def _collection(start: Value, steps: list[Step]) -> Value:
    if isinstance(start, Known) and not start.value and len(steps) == 1:
        with suppress(Untranslatable, SortError):
            return steps[0][0].collect(steps[0][1], type(start.value))
    return Unreadable(IN_LOOP.why, disjoin(truth(start), *(each_item.test("any", TRUE) for each_item, _ in steps)))


def _total(start: Value, each_item: Loop, added: Value) -> Value:
    total = summed(each_item.collect(added))
    if isinstance(start, Known) and start.value == 0:
        return total
    # Floats added in another order may round differently.
    return IN_LOOP if total.cls is Real or lift(start).cls is not total.cls else binary(ast.Add(), start, total)
