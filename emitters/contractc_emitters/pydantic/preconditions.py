"""A rule as a test that cannot throw.

An operation with no answer fails its rule, where Python would raise. So each one gets the check that a person would
put before it, such as `x is not None`, unless the rule has made that check already. Overflow is left to `validators`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from contractc.api import formats, ir
from contractc_emitters.pydantic.logic import (
    BOOLEAN,
    INTEGER,
    STRING,
    TRUE,
    Facts,
    conjoin,
    disjoin,
    integer,
    learn,
    length,
    negate,
    present,
    test,
)
from contractc_emitters.pydantic.sites import Provenance, Site, Sources, items

_ZONED = ("time", "datetime")
_NEARBY = 4


@dataclass(frozen=True)
class Preconditions:
    provenance: Provenance
    facts: Facts = frozenset()

    def given(self, true: ir.Expr) -> "Preconditions":
        return replace(self, facts=learn(self.facts, true))

    def is_total(self, expr: ir.Expr) -> bool:
        return self.answered(expr) == TRUE

    def holds(self, expr: ir.Expr) -> ir.Expr:
        """Whether it has an answer, and that is true."""
        match expr:
            case ir.Call(op="and"):
                parts: list[ir.Expr] = []
                for arg in expr.args:
                    parts.append(self.given(conjoin(*parts)).holds(arg))
                return conjoin(*parts)
            case ir.Call(op="or", args=(first, *rest)):
                guard = self.needed(first)
                return conjoin(guard, disjoin(first, self.given(guard).given(negate(first)).holds(disjoin(*rest))))
            case ir.Each(op="all") if expr.where is None or self.needed(expr.where) == TRUE:
                guard = self.needed(expr.over)
                inner = self.given(guard).given(_of_position(expr)).given(expr.where or TRUE)
                return conjoin(guard, replace(expr, body=inner.holds(expr.body)))
        return conjoin(self.needed(expr), expr)

    def needed(self, expr: ir.Expr) -> ir.Expr:
        """Whether it has an answer other than null."""
        return conjoin(self.answered(expr), self._unless_known(present(expr)) if expr.sort.nullable else TRUE)

    def answered(self, expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Call(op="and" | "or", args=(first, *rest)):
                guard, goes_on = self.needed(first), first if expr.op == "and" else negate(first)
                later = self.given(guard).given(goes_on).needed(test(expr.op, *rest) if len(rest) > 1 else rest[0])
                return conjoin(guard, _implies(goes_on, later))
            case ir.Call(op="if", args=(condition, then, otherwise)):
                guard = self.needed(condition)
                branches = ((condition, then), (negate(condition), otherwise))
                inner = self.given(guard)
                return conjoin(guard, *(_implies(when, inner.given(when).answered(it)) for when, it in branches))
            case ir.Each():
                guard = self.needed(expr.over)
                return conjoin(guard, self.given(guard).given(_of_position(expr))._loop(expr))
            case ir.Call(op="eq" | "ne" | "list") | ir.Has():
                return conjoin(*map(self.answered, ir.operands(expr)))
            case ir.Call(op="contains", args=(whole, part)) if whole.sort.kind == "list":
                return conjoin(self.needed(whole), self.answered(part))
        own = self._conditions(expr) if isinstance(expr, ir.Call) else ()
        return conjoin(*map(self.needed, ir.operands(expr)), *map(self._unless_known, own))

    def _unless_known(self, condition: ir.Expr) -> ir.Expr:
        enough = {condition}
        if isinstance(condition, ir.Call) and condition.op == "ne" and condition.args[1] == integer(0):
            enough |= {test("gt", *condition.args), test("ge", condition.args[0], integer(1))}
        return condition if self.facts.isdisjoint(enough) else TRUE

    def _loop(self, each: ir.Each) -> ir.Expr:
        kept = each.where or TRUE
        guard = self.needed(kept)
        inner = self.given(guard).given(kept)
        step = conjoin(guard, _implies(kept, (inner.answered if each.op == "map" else inner.needed)(each.body)))
        if step == TRUE:
            return TRUE
        if each.op == "map":
            return ir.Each("all", each.var, each.over, step, BOOLEAN)
        # The loop stops at the first item that decides it or has no answer.
        stops = disjoin(negate(step), conjoin(kept, each.body if each.op == "any" else negate(each.body)))
        ends = ir.Each("map", each.var, each.over, step, ir.Sort("list", BOOLEAN), stops)
        return disjoin(test("eq", length(ends), integer(0)), ir.Call("index", (ends, integer(0)), BOOLEAN))

    def _conditions(self, expr: ir.Call) -> Iterator[ir.Expr]:
        """What an operation asks of its operands, beyond their not being null."""
        match expr.op, expr.args:
            case "div" | "floordiv" | "mod", (_, divisor) if not (
                isinstance(divisor, ir.Const) and divisor.value.value
            ):
                yield test("ne", divisor, integer(0))
            case "index", (whole, key) if whole.sort.kind == "map":
                yield test("contains", whole, key)
            case "index", (whole, ir.Const(value=position)):
                least = position.value + 1 if position.value >= 0 else -position.value
                if self._fewest(whole) < least:
                    yield test("ge" if least > 1 else "ne", length(whole), integer(least if least > 1 else 0))
            case "index", (whole, index):
                yield from _in_range(whole, index)
            case "split", (_, separator) if not (isinstance(separator, ir.Const) and separator.value.value):
                yield test("ne", separator, ir.Const(ir.Json.of(""), STRING))
            case "lt" | "le" | "gt" | "ge" | "sub", (a, b) if a.sort.kind in _ZONED:
                yield self._same_zoning(a, b)
            case "sum" | "sorted" | "min" | "max", (whole,):
                yield from self._of_items(expr.op, whole)

    def _of_items(self, op: str, whole: ir.Expr) -> Iterator[ir.Expr]:
        item = ir.Var("#item", whole.sort.item or INTEGER)
        if op in ("min", "max") and not self._fewest(whole):
            yield test("ne", length(whole), integer(0))
        if item.sort.nullable:
            yield ir.Each("all", item.name, whole, present(item), BOOLEAN)
        declared = self.provenance.sources(whole) if isinstance(whole, ir.Get | ir.Var) else ()
        if item.sort.kind in _ZONED and _zoning(items(self.provenance.contract, declared)) is None:
            every, some = (ir.Each(op, item.name, whole, test("has_zone", item), BOOLEAN) for op in ("all", "any"))
            yield disjoin(every, negate(some))

    def _fewest(self, whole: ir.Expr) -> int:
        if isinstance(whole, ir.Call) and whole.op == "list":
            return len(whole.args)
        if isinstance(whole, ir.Call) and whole.op == "split":
            return 1
        if isinstance(whole, ir.Const):
            return len(whole.value.value or ())
        if not isinstance(whole, ir.Get | ir.Var):
            return 0
        nodes = [site.node for site in self.provenance.sites(whole)]
        sizes = [len(n.items) - n.optional if isinstance(n, ir.Tuple) else getattr(n, "min_length", 0) for n in nodes]
        return min((size or 0 for size in sizes), default=0)

    def _same_zoning(self, a: ir.Expr, b: ir.Expr) -> ir.Expr:
        first, second = self._zoned(a), self._zoned(b)
        if first is None and second is None:
            return test("eq", test("has_zone", a), test("has_zone", b))
        if first == second:
            return TRUE
        other, wanted = (a, second) if first is None else (b, first)
        return test("has_zone", other) if wanted else negate(test("has_zone", other))

    def _zoned(self, expr: ir.Expr) -> bool | None:
        if isinstance(expr, ir.Const) and expr.value.value:
            return formats.read(expr.sort.kind, expr.value.value).tzinfo is not None
        return _zoning(self.provenance.sources(expr)) if isinstance(expr, ir.Get | ir.Var) else None


def _in_range(whole: ir.Expr, index: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    return test("le", ir.Call("neg", (length(whole),), INTEGER), index), test("lt", index, length(whole))


def _of_position(each: ir.Each) -> ir.Expr:
    """Which lookups are in range, in a loop over the indices of a list."""
    indices, _, cut = _window(each.over)
    if not (isinstance(indices, ir.Call) and indices.op == "indices"):
        return TRUE
    (listed,), position = indices.args, ir.Var(each.var, INTEGER)
    whole, skipped, dropped = _window(listed)
    nearby: list[ir.Expr] = [position, ir.Call("sub", (position, integer(1)), INTEGER)]
    ahead = [ir.Call("add", (position, integer(n + 1)), INTEGER) for n in range(min(cut + skipped + dropped, _NEARBY))]
    lookups = [*((listed, at) for at in nearby), *((whole, at) for at in nearby + ahead)]
    return conjoin(*(known for lookup in lookups for known in _in_range(*lookup)))


def _window(items: ir.Expr) -> tuple[ir.Expr, int, int]:
    """The list that another is a slice of, and how many of its first and last items are sure to be left out."""
    if not (isinstance(items, ir.Call) and items.op == "slice"):
        return items, 0, 0
    start, stop = (bound.value.value or 0 if isinstance(bound, ir.Const) else 0 for bound in items.args[1:])
    return items.args[0], max(start, 0), max(-stop, 0)


def _zoning(sources: Sources) -> bool | None:
    """Whether all of them have a zone, or none has; None if that is not known."""
    zones = {site.node.zone for site in sources if isinstance(site, Site) and isinstance(site.node, ir.Temporal)}
    return True if zones == {"required"} else False if zones == {"forbidden"} else None


def _implies(condition: ir.Expr, result: ir.Expr) -> ir.Expr:
    return TRUE if result == TRUE else disjoin(negate(condition), result)
