"""Lists, maps and sets. An operation that adds or removes gives a new value."""

import operator
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from contractc import ir
from contractc.rules.operations.row import (
    Failure,
    Meaning,
    Operation,
    Signature,
    as_sent,
    constant,
    identity,
    meaning,
    non_null,
    of,
    takes,
    to_json,
)
from contractc.rules.sorts import ANY, BOOLEAN, INTEGER, STRING, alike, arithmetic, equatable, item_sort, orderable


def _whole(sort: ir.Sort, *_: ir.Sort) -> ir.Sort:
    return replace(sort, nullable=False)


def _index(target: ir.Sort, key: ir.Sort) -> ir.Sort | None:
    if (target.kind, key.kind) in (("list", "integer"), ("map", "string")):
        return item_sort(target)
    return STRING if (target.kind, key.kind) == ("string", "integer") else None


def _is_absent(call: Callable[..., ir.Expr], target: ir.Expr, key: ir.Expr) -> ir.Expr:
    if target.sort.kind == "map":
        return call("not", call("contains", target, key))
    size = call("len", target)
    if isinstance(key, ir.Const):
        return call("le", size, constant(max(key.value.value, ~key.value.value), "integer"))
    return call("or", call("ge", key, size), call("lt", key, call("neg", size)))


def _search(result: ir.Sort, keyed: str) -> Callable[[ir.Sort, ir.Sort], ir.Sort | None]:
    def gives(whole: ir.Sort, part: ir.Sort) -> ir.Sort | None:
        if whole.kind in ("list", "set"):
            return result if equatable(item_sort(whole), part) else None
        return result if whole.kind in ("string", keyed) and part.kind == "string" else None

    return gives


def _identities(call: ir.Call, items: Any) -> list[Hashable]:
    return [identity(item, item_sort(call.args[0].sort)) for item in non_null(items)]


def _contains(call: ir.Call, values: Sequence[Any]) -> bool:
    whole, part = values
    if call.args[0].sort.kind in ("string", "map"):
        return non_null(part) in non_null(whole)
    among = whole if isinstance(whole, frozenset) else _identities(call, whole)
    return identity(part, call.args[1].sort) in among


def _position(call: ir.Call, values: Sequence[Any]) -> int:
    whole, part = values
    if isinstance(whole, str):
        return whole.find(non_null(part))
    among, wanted = _identities(call, whole), identity(part, call.args[1].sort)
    return among.index(wanted) if wanted in among else -1


def _distinct(call: ir.Call, values: Sequence[Any]) -> list[Any]:
    firsts: dict[Hashable, Any] = {}
    for key, item in zip(_identities(call, values[0]), values[0], strict=True):
        firsts.setdefault(key, item)
    return list(firsts.values())


def _by_meaning(choose: Callable[..., Any]) -> Meaning:
    return lambda call, values: choose(
        non_null(values[0]), key=lambda item: meaning(item, item_sort(call.args[0].sort))
    )


def _sum(call: ir.Call, values: Sequence[Any]) -> Any:
    # The builtin compensates for rounding from Python 3.12 on.
    return to_json(
        reduce(operator.add, (meaning(item, item_sort(call.args[0].sort)) for item in non_null(values[0])), 0)
    )


def _of_list(words: str, gives: Callable[[ir.Sort], ir.Sort | None]) -> Signature:
    """`gives` sees the sort of the items."""
    return Signature(1, words, lambda sort: gives(item_sort(sort)) if sort.kind == "list" else None)


def _holding(kind: ir.SortKind, *items: ir.Sort) -> ir.Sort | None:
    item = alike(*items) if items else ANY
    return item and ir.Sort(kind, item)


def _with(whole: ir.Sort, *others: ir.Sort) -> ir.Sort:
    """Of a collection with a further item, which comes last."""
    return ir.Sort(whole.kind, alike(item_sort(whole), others[-1]) or ANY)


def _concatenation(a: ir.Sort, b: ir.Sort) -> ir.Sort:
    return _with(a, item_sort(b))


def _record(*sorts: ir.Sort) -> ir.Sort | None:
    has_keys = len(sorts) % 2 == 0 and all(key.kind == "string" for key in sorts[::2])
    return _holding("map", *sorts[1::2]) if has_keys else None


def _extreme(item: ir.Sort) -> ir.Sort | None:
    return replace(item, nullable=False) if orderable(item, item) else None


_ORDERED = "a list of numbers, strings or times"
_COMPARABLE = "a list of values other than objects"
_EMPTY = Failure(ValueError, lambda call, items: call("eq", call("len", items), constant(0, "integer")))

ROWS = {
    "len": Operation(
        "The code points of a string, the items of a list, or the keys of a map.",
        takes("string|list|map", INTEGER, "a string, list or map"),
        of(len),
    ),
    "index": Operation(
        "An item or character, counted from the end if negative; or a map's value.",
        Signature(2, "a list or string and an integer, or a map and a string", _index),
        of(operator.getitem),
        Failure(LookupError, _is_absent),
    ),
    "slice": Operation(
        "From a start to a stop. A negative bound counts from the end, and one out of range is clamped.",
        takes("list|string, integer, integer", _whole, "a list or string and two integers"),
        of(lambda whole, start, stop: whole[start:stop]),
    ),
    "indices": Operation(
        "0, 1 and so on, one for each item.",
        takes("list", ir.Sort("list", INTEGER), "a list"),
        of(lambda items: list(range(len(items)))),
    ),
    "contains": Operation(
        "Whether a list or set has an item, by `eq`; a string has a substring; or a map has a key.",
        Signature(2, "a list and an item, a string and a substring, or a map and a key", _search(BOOLEAN, "map")),
        _contains,
    ),
    "list": Operation(
        "A list of its operands.",
        Signature(None, "values of one kind", lambda *sorts: _holding("list", *sorts)),
        as_sent(lambda *items: list(items)),
    ),
    "keys": Operation("The keys of a map.", takes("map", ir.Sort("list", STRING), "a map"), of(list)),
    "values": Operation(
        "The values of a map.",
        takes("map", lambda sort: ir.Sort("list", item_sort(sort)), "a map"),
        of(lambda entries: list(entries.values())),
    ),
    "distinct": Operation(
        "A list without its repeats, by `eq`. First occurrences are kept.",
        _of_list(_COMPARABLE, lambda item: ir.Sort("list", item) if equatable(item, item) else None),
        _distinct,
    ),
    "sorted": Operation(
        "A list in the order of `lt`.",
        _of_list(_ORDERED, lambda item: _extreme(item) and ir.Sort("list", _extreme(item))),
        _by_meaning(sorted),
    ),
    "sum": Operation("The total, from left to right; 0 when empty.", _of_list("a list of numbers", arithmetic), _sum),
    "min": Operation("The first of the least items.", _of_list(_ORDERED, _extreme), _by_meaning(min), _EMPTY),
    "max": Operation("The first of the greatest items.", _of_list(_ORDERED, _extreme), _by_meaning(max), _EMPTY),
    "position": Operation(
        "Where an item or substring first occurs; -1 if it does not.",
        Signature(2, "a list and an item, or two strings", _search(INTEGER, "string")),
        _position,
    ),
    "concat": Operation("One list after another.", takes("list, list", _concatenation), of(operator.add)),
    "append": Operation(
        "A list with an item at its end.", takes("list, *", _with), as_sent(lambda items, item: [*items, item])
    ),
    "reverse": Operation("A list or string backwards.", takes("list|string", _whole), of(lambda whole: whole[::-1])),
    "tally": Operation(
        "A map from each string in a list to how often it occurs.",
        _of_list("a list of strings", lambda item: ir.Sort("map", INTEGER) if item.kind == "string" else None),
        of(lambda items: dict(Counter(map(non_null, items)))),
    ),
    "record": Operation(
        "A map of its operands, which are keys and values in turn. Of two equal keys the later counts.",
        Signature(None, "strings and values in turn", _record),
        as_sent(lambda *parts: dict(zip(map(non_null, parts[::2]), parts[1::2], strict=True))),
    ),
    "get": Operation(
        "A map's value for a key, or else a fallback.",
        takes("map, string, *", lambda *sorts: item_sort(_with(*sorts))),
        as_sent(lambda entries, key, fallback: non_null(entries).get(non_null(key), fallback)),
        expansion=lambda call, entries, key, fallback: call(
            "if", call("contains", entries, key), call("index", entries, key), fallback
        ),
    ),
    "put": Operation(
        "A map with a value under a key.",
        takes("map, string, *", _with),
        as_sent(lambda entries, key, item: {**entries, non_null(key): item}),
    ),
    "remove": Operation(
        "A map without a key, which it need not have.",
        takes("map, string", _whole),
        of(lambda entries, key: {other: item for other, item in entries.items() if other != key}),
    ),
    "merge": Operation("One map updated by another.", takes("map, map", _concatenation), of(operator.or_)),
    "to_set": Operation(
        "A list's items as a set, in which `contains` takes constant time.",
        _of_list(_COMPARABLE, lambda item: ir.Sort("set", item) if equatable(item, item) else None),
        lambda call, values: frozenset(_identities(call, values[0])),
    ),
    "insert": Operation(
        "A set with an item.",
        takes("set, *", _with),
        lambda call, values: values[0] | {identity(values[1], call.args[1].sort)},
    ),
}
