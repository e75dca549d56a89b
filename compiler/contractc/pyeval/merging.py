"""Merging the values of two paths. The result repeats the test that parted them, so neither need assign anything."""

from collections.abc import Callable
from dataclasses import replace

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import as_symbolic
from contractc.pyeval.values import ABSENT, KEPT, Choice, Constant, Entries, Items, Symbolic, Value, leaves
from contractc.rules.logic import FALSE, TRUE, either
from contractc.rules.rewrite import conjoin, negate
from contractc.rules.sorts import BOOLEAN


def merge(test: ir.Expr, a: Value, b: Value) -> Value:
    if test == TRUE or a is b or (type(a) is type(b) and a == b):
        return a
    if test == FALSE:
        return b
    if isinstance(a, Items) and isinstance(b, Items) and a.cls is b.cls:
        return _merge_items(test, a, b)
    left, right = _as_entries(a, b), _as_entries(b, a)
    if left and right and (left.base, left.cls) == (right.base, right.cls):
        missing = KEPT if left.base else ABSENT
        keys = {**left.entries, **right.entries}
        both = {key: merge(test, left.entries.get(key, missing), right.entries.get(key, missing)) for key in keys}
        return replace(left, entries=both)
    return Choice(test, a, b)


def _as_entries(value: Value, other: Value) -> Entries | None:
    if isinstance(other, Entries) and value == other.base:
        return Entries({}, other.base, other.cls)
    return value if isinstance(value, Entries) else None


def _merge_items(test: ir.Expr, a: Items, b: Items) -> Value:
    if a.cls not in (list, *types.SETS):
        if len(a.entries) != len(b.entries) or a.values is None or b.values is None:
            return Choice(test, a, b)
        return Items(a.cls, tuple((TRUE, merge(test, x, y)) for x, y in zip(a.values, b.values, strict=True)))
    pairs = zip(a.entries, b.entries, strict=False)
    shared = next((at for at, (x, y) in enumerate(pairs) if x is not y and x != y), min(len(a.entries), len(b.entries)))
    sides = ((test, a), (negate(test), b))
    own = ((conjoin(when, there), item) for when, side in sides for there, item in side.entries[shared:])
    return Items(a.cls, (*a.entries[:shared], *own))


def selector(value: Value, wanted: Callable[[Value], bool]) -> ir.Expr:
    """When a choice comes to one of some values."""
    if isinstance(value, Choice):
        return either(value.test, selector(value.then, wanted), selector(value.otherwise, wanted))
    return TRUE if wanted(value) else FALSE


def prune(value: Value, wanted: Callable[[Value], bool]) -> Value | None:
    """A choice, given that it comes to one of some values."""
    if not isinstance(value, Choice):
        return value if wanted(value) else None
    then, otherwise = prune(value.then, wanted), prune(value.otherwise, wanted)
    return merge(value.test, then, otherwise) if then and otherwise else then or otherwise


def flatten(value: Value, sort: ir.Sort) -> ir.Expr:
    """The expression for a choice among values of one type."""
    if isinstance(value, Choice):
        return either(value.test, flatten(value.then, sort), flatten(value.otherwise, sort), sort)
    found = as_symbolic(value)
    assert found, value
    return found.expr


def group_by_type(value: Value, *, contents: bool) -> Value:
    """A choice with one arm for each type, so that what is done to it is not done again for every way to get it.

    Objects of the input keep their own arms, which are their identities, unless only their `contents` matter.
    """
    found = [_kind(leaf, contents) for leaf in leaves(value)]
    try:
        kinds = list(dict.fromkeys(found))
    except TypeError:  # A constant need not be hashable.
        kinds = [kind for at, kind in enumerate(found) if kind not in found[:at]]
    if len(kinds) == len(found):
        return value
    arms = []
    rest: Value | None = value
    for kind in kinds:

        def is_own(leaf: Value, kind: object = kind) -> bool:
            return _kind(leaf, contents) == kind

        # Arms that come to be side by side are merged, which may leave none of a kind.
        if rest and (own := prune(rest, is_own)):
            if isinstance(own, Choice) and isinstance(kind, types.Type):
                own = Symbolic(flatten(own, types.sort_of(kind)), kind)
            arms.append((selector(rest, is_own), own))
            rest = prune(rest, lambda leaf: not is_own(leaf))
    result = arms.pop()[1]
    for test, arm in reversed(arms):
        result = merge(test, arm, result)
    return result


def _kind(value: Value, contents: bool) -> object:
    """What is equal for the values that can share an arm."""
    match value:
        case Symbolic() if contents or not types.is_mutable(value.type):
            return value.type
        case Constant() if found := as_symbolic(value):
            return found.type
        case Entries():
            return Entries, value.base, value.cls
        case Items():
            return Items, value.cls, value.cls in (list, *types.SETS) or len(value.entries)
    return value


def test_of(value: Value) -> ir.Expr:
    """The expression for a boolean, or a choice of them."""
    return flatten(value, BOOLEAN)
