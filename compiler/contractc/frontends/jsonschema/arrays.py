"""Arrays and tuples."""

from collections.abc import Iterator

from contractc import ir
from contractc.frontends.jsonschema.conjunctions import Conjunction, limits, said
from contractc.frontends.jsonschema.graph import Schema
from contractc.frontends.jsonschema.logic import FALSE, TRUE, VALUE, Tester, rule
from contractc.rules import call, cast, conjoin, const, disjoin, each
from contractc.rules.sorts import ANY, INTEGER

_ITEMS = cast(VALUE, ir.Sort("list", ANY))
_LENGTH = call("len", _ITEMS)
_ITEM, _INDEX = ir.Var("item", ANY), ir.Var("index", INTEGER)


def lower(parts: Conjunction, tester: Tester) -> ir.Type:
    lowering, name = tester.lowering, f"{tester.name}Item"
    prefixes: list[list[Schema]] = said(parts, "prefixItems")
    rests = [(len(part.words.get("prefixItems", ())), part.words["items"]) for part in parts if "items" in part.words]
    rules = []
    for part in parts:
        words = part.words
        if "unevaluatedItems" in words and "items" not in words and tester.is_exact(part, "unevaluatedItems", part):
            start, taken = _evaluated(part, tester)
            if not taken:
                rests.append((start, words["unevaluatedItems"]))
            elif TRUE not in taken:
                fits = Tester(lowering, name, call("index", _ITEMS, _INDEX)).test(words["unevaluatedItems"])
                is_early = call("lt", _INDEX, const(start)) if start else FALSE
                test = each("all", _INDEX.name, call("indices", _ITEMS), disjoin(is_early, *taken, fits))
                rules.append(rule(test, "items", "Has an item that is not allowed"))
        rules += _contains(part, tester)
    if any(said(parts, "uniqueItems")):
        distinct = call("len", call("distinct", _ITEMS))
        rules.append(rule(call("eq", distinct, _LENGTH), "unique", "Items must not repeat"))
    least, most = limits(parts, "Items")
    size = max(map(len, prefixes), default=0)
    has_rest = most is None or most > size or not size
    rest = lowering.type([schema for _, schema in rests], name) if has_rest else ir.Never()
    if not size:
        return ir.checked(ir.Array(rest, least, most), tuple(rules))

    def at(index: int) -> ir.Type:
        schemas = [prefix[index] for prefix in prefixes if index < len(prefix)]
        return lowering.type(schemas + [schema for start, schema in rests if start <= index], f"{name}{index + 1}")

    items = tuple(map(at, range(size if most is None else min(size, most))))
    if least and least > len(items):
        rules.append(rule(call("ge", _LENGTH, const(least)), "too_short", f"Needs at least {least} items"))
    if most is not None and rest != ir.Never():
        rules.append(rule(call("le", _LENGTH, const(most)), "too_long", f"May have at most {most} items"))
    return ir.checked(
        ir.Tuple(items, max(0, len(items) - (least or 0)), None if rest == ir.Never() else rest), tuple(rules)
    )


def _evaluated(part: Schema, tester: Tester) -> tuple[int, list[ir.Expr]]:
    """How many of the first items other keywords always deal with, and tests of an index for any others."""
    start, taken = 0, []
    for schema, when in tester.applied(part):
        size = len(schema.words.get("prefixItems", ()))
        if schema is not part and schema.words.keys() & {"items", "unevaluatedItems"}:
            taken.append(when)
        elif when == TRUE:
            start = max(start, size)
        elif size:
            taken.append(conjoin(call("lt", _INDEX, const(size)), when))
        if "contains" in schema.words:
            item = Tester(tester.lowering, f"{tester.name}Match", call("index", _ITEMS, _INDEX))
            taken.append(conjoin(item.test(schema.words["contains"]), when))
    return start, taken


def _contains(part: Schema, tester: Tester) -> Iterator[ir.Rule]:
    if "contains" not in part.words:
        return
    wanted = part.words["contains"]
    fits = Tester(tester.lowering, f"{tester.name}Match", _ITEM).test(wanted)
    count = call("len", each("map", _ITEM.name, _ITEMS, _ITEM, fits))
    least, most = part.words.get("minContains", 1), part.words.get("maxContains")
    if least == 1:
        yield rule(each("any", _ITEM.name, _ITEMS, fits), "contains", "Needs an item that matches")
    elif least:
        yield rule(call("ge", count, const(least)), "contains", f"Needs at least {least} items that match")
    if most is not None and tester.is_exact(part, "maxContains", wanted):
        yield rule(call("le", count, const(most)), "contains", f"May have at most {most} items that match")
