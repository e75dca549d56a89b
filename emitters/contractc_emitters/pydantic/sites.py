"""Which declared types an expression's values come from, and which of those must be held as they were sent.

A rule reads JSON, but a model holds Python values. Most mean the same. A `UUID` has lost its letter case, a URL has
been normalised and a `set` has lost its repeats, so where a rule could tell, the model keeps the text or the list.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from contractc.api import ir


@dataclass(frozen=True, slots=True)
class Site:
    """A type, in a definition and perhaps under one of its keys."""

    owner: str
    key: str | None
    node: ir.Type


@dataclass(frozen=True, slots=True)
class Computed:
    """A list that a rule makes."""

    items: "Sources"


Sources: TypeAlias = tuple[Site | Computed, ...]


def choices(contract: ir.Contract, site: Site) -> tuple[Site, ...]:
    """What is under any references, rules and unions."""
    found: dict[Site, None] = {}
    pending, seen = [site], {site}
    for each in pending:
        match each.node:
            case ir.Ref(id=id_):
                inner = [Site(id_, None, contract.by_id[id_].type)]
            case ir.Checked() | ir.Union():
                inner = [replace(each, node=child) for child in ir.children(each.node)]
            case _:
                found[each], inner = None, []
        pending += [one for one in inner if one not in seen]
        seen.update(inner)
    return tuple(found)


def items(contract: ir.Contract, sources: Sources) -> Sources:
    """Of lists, and the values of maps."""
    found: list[Site | Computed] = []
    for source in sources:
        if isinstance(source, Computed):
            found += source.items
        elif not isinstance(node := source.node, ir.Object):
            for child in (node.value,) if isinstance(node, ir.Map) else ir.children(node):
                found += choices(contract, replace(source, node=child))
    return tuple(dict.fromkeys(found))


def within(contract: ir.Contract, sources: Sources) -> list[Site]:
    """These and their items, at any depth."""
    found = dict.fromkeys(sources)
    while sources := tuple(item for item in items(contract, sources) if item not in found):
        found.update(dict.fromkeys(sources))
    return [source for source in found if isinstance(source, Site)]


def is_null(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Const) and expr.value.text == "null"


class Provenance:
    """One rule, traced from the value that it checks."""

    def __init__(self, contract: ir.Contract, rule: ir.Rule, variable: str, value: Site) -> None:
        self.contract = contract
        self.rule = rule
        # By identity, because two loops may call unlike items by one name.
        self._sources: dict[int, Sources] = {}
        for expr in (rule.test, *rule.holes):
            self._trace(expr, {variable: choices(contract, value)})

    def sources(self, expr: ir.Expr) -> Sources:
        return self._sources.get(id(expr), ())

    def sites(self, expr: ir.Expr) -> list[Site]:
        """Other than null."""
        return [site for site in self.sources(expr) if isinstance(site, Site) and not isinstance(site.node, ir.Null)]

    def fields(self, get: ir.Get) -> list[tuple[Site, ir.Field]]:
        records = [(site, site.node) for site in self.sites(get.target) if isinstance(site.node, ir.Object)]
        return [(site, field) for site, record in records for field in record.fields if field.key == get.key]

    def _trace(self, expr: ir.Expr, variables: Mapping[str, Sources]) -> Sources:
        if isinstance(expr, ir.Each):
            inner = {**variables, expr.var: items(self.contract, self._trace(expr.over, variables))}
            operands = [self._trace(operand, inner) for operand in ir.operands(expr)[1:]]
        else:
            operands = [self._trace(operand, variables) for operand in ir.operands(expr)]
        found = variables.get(expr.name, ()) if isinstance(expr, ir.Var) else self._result(expr, operands)
        self._sources[id(expr)] = tuple(dict.fromkeys((*self.sources(expr), *found)))
        return found

    def _result(self, expr: ir.Expr, operands: list[Sources]) -> Sources:
        match expr:
            case ir.Get():
                declared = (Site(site.owner, field.key, field.type) for site, field in self.fields(expr))
                return tuple(choice for site in declared for choice in choices(self.contract, site))
            case ir.Each(op="map"):
                return (Computed(operands[-1]),)
            case ir.Call(op="if"):
                return operands[1] + operands[2]
            case ir.Call(op="list"):
                return (Computed(tuple(source for sources in operands for source in sources)),)
            case ir.Call(op="values" | "sorted" | "distinct" | "slice") if expr.sort.kind == "list":
                return (Computed(items(self.contract, operands[0])),)
            case ir.Call(op="index" | "min" | "max"):
                return items(self.contract, operands[0])
        return ()

    def inspected(self, is_total: Callable[[ir.Expr], bool]) -> Iterator[Site]:
        """The sites of which the rule could tell the Python value from what was sent."""
        for expr in self.rule.holes:
            yield from within(self.contract, self.sources(expr))
        for expr in ir.subexpressions(self.rule.test, *self.rule.holes):
            match expr:
                case ir.Call(op="eq" | "ne") if any(map(is_null, expr.args)):
                    pass
                case ir.Call(op="if" | "list") | ir.Get() | ir.Has():
                    pass
                case ir.Each() if expr.op != "map" and is_total(expr):
                    pass
                case ir.Each():
                    yield from self.sites(expr.over)
                case ir.Call(op="len" | "index" | "slice" | "indices" | "values" | "keys"):
                    yield from (site for arg in expr.args for site in self.sites(arg))
                case ir.Call(op="contains", args=(whole, part)) if whole.sort.kind == "list":
                    yield from within(self.contract, items(self.contract, self.sources(whole)) + self.sources(part))
                case ir.Call(op="contains", args=(whole, part)):
                    yield from self.sites(whole) + self.sites(part)
                case _:
                    yield from (site for arg in ir.operands(expr) for site in within(self.contract, self.sources(arg)))
