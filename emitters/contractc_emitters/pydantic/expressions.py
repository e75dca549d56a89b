"""The rule language over the values that a model holds: attributes, dates, decimals and enum members.

`preconditions` has made sure that nothing here throws. What is left is to convince a type checker of that.
"""

from dataclasses import dataclass, replace

from contractc.api import ir, layout
from contractc_emitters.pydantic import values
from contractc_emitters.pydantic.logic import Facts, learn, negate, present
from contractc_emitters.pydantic.scope import Scope
from contractc_emitters.pydantic.sites import Provenance, is_null, items, within
from contractc_emitters.python_printer import Expressions
from contractc_emitters.python_printer.syntax import (
    Binding,
    Code,
    Doc,
    all_of,
    any_of,
    call,
    comprehension,
    string,
    unused,
)

_ANY = ir.Sort("any", nullable=True)
# A comparison this short stays on one line.
_SHORT = 40


class Unsupported(Exception):
    """The message finishes "The rule is not checked, because ..."."""


@dataclass(frozen=True, kw_only=True)
class OnModels(Expressions):
    scope: Scope
    provenance: Provenance
    facts: Facts = frozenset()

    def given(self, true: ir.Expr) -> "OnModels":
        return replace(self, facts=learn(self.facts, true))

    def test(self, expr: ir.Expr) -> Code:
        return self.value(expr)

    def value(self, expr: ir.Expr) -> Code:
        match expr:
            case ir.Const() if expr.sort.kind not in ("integer", "number"):
                return Code(values.constant(self.scope, expr.value.value, expr.sort))
            case ir.Has():
                return self._has(expr.field, negated=False)
            case ir.Matches():
                return self._matches(expr, "is not None")
        return super().value(expr)

    def _untyped(self, code: Code) -> Code:
        return Code(self.helper_call("cast", self.scope.helper("Any"), code.alone))

    def meaning(self, expr: ir.Expr) -> Code:
        """A value that is not null."""
        is_narrowed = present(expr) in self.facts and _is_narrowable(expr)
        return self._untyped(self.value(expr)) if expr.sort.nullable and not is_narrowed else self.value(expr)

    def non_null(self, expr: ir.Expr) -> Code:
        return self.meaning(expr)

    def operand(self, expr: ir.Expr) -> Code:
        return self.meaning(expr)

    def _matches(self, expr: ir.Matches, outcome: str) -> Code:
        search = call(f"{self.scope.pattern(expr.pattern)}.search", self.meaning(expr.text).alone)
        return Code([search, f" {outcome}"], Binding.COMPARISON)

    def _attribute(self, get: ir.Get) -> str:
        names = {self.scope.plan.attributes[site.owner][get.key] for site, _ in self.provenance.fields(get)}
        if len(names) != 1:
            raise Unsupported(f"the members of a union give `{get.key}` different names in Python")
        return names.pop()

    def read(self, get: ir.Get) -> Doc:
        if get.is_positional:
            raise Unsupported(f"it reads `{get.key}` of a value that may be a tuple or a model")
        is_everywhere = len(self.provenance.fields(get)) == len(self.provenance.sites(get.target))
        target = self.atom(get.target) if is_everywhere else self._untyped(self.value(get.target)).doc
        return [target, f".{self._attribute(get)}"]

    def _has(self, get: ir.Get, *, negated: bool) -> Code:
        if all(self.scope.plan.is_omittable(site.owner, field) for site, field in self.provenance.fields(get)):
            return self.equality(get, ir.Const(ir.Json("null"), _ANY), negated=not negated)
        sent = Code([self.atom(get.target), ".model_fields_set"])
        return _infix(Code(string(self._attribute(get))), "not in" if negated else "in", sent)

    def each(self, each: ir.Each) -> Code:
        name = unused(each.var.lstrip("#_") or "item")
        while not name.isidentifier() or self.scope.is_taken(name) or name in self.variables.values():
            name = f"{name}_" if name.isidentifier() else "item"
        inner = replace(self, variables={**self.variables, each.var: name})
        where = inner.value(each.where) if each.where else None
        body = (inner.given(each.where) if each.where else inner).value(each.body)
        opening, closing = ("[", "]") if each.op == "map" else (f"{each.op}(", ")")
        return comprehension(opening, body, name, self.looped(each.over), closing, where)

    def logic(self, expr: ir.Call) -> Code | None:
        match expr.op, expr.args:
            case "and" | "or", args:
                parts, inner = [], self
                for arg in args:
                    parts.append(inner.value(arg))
                    inner = inner.given(arg if expr.op == "and" else negate(arg))
                return (all_of if expr.op == "and" else any_of)(parts)
            case "not", [ir.Has(field=get)]:
                return self._has(get, negated=True)
            case "not", [ir.Matches() as matches]:
                return self._matches(matches, "is None")
            case "not", [ir.Call(op="has_zone", args=[moment])]:
                return Code([self.atom(moment), ".tzinfo is None"], Binding.COMPARISON)
            case "if", [test, then, otherwise]:
                chosen, condition = self.given(test).value(then).within(Binding.OR), self.value(test).within(Binding.OR)
                rest = self.given(negate(test)).value(otherwise).doc
                return Code([chosen, layout.LINE, "if ", condition, layout.LINE, "else ", rest], Binding.CONDITIONAL)
        return super().logic(expr)

    def _nodes(self, *exprs: ir.Expr) -> list[ir.Type]:
        sources = tuple(source for expr in exprs for source in self.provenance.sources(expr))
        return [site.node for site in within(self.provenance.contract, sources)]

    def _is_native(self, a: ir.Sort, b: ir.Sort, *exprs: ir.Expr) -> bool:
        """Whether `==` does, which takes True for 1."""
        if a.item and b.item:
            return self._is_native(a.item, b.item, *exprs)
        if "any" not in (a.kind, b.kind):
            return True
        if any(isinstance(node, ir.Object | ir.Decimal | ir.Temporal) for node in self._nodes(*exprs)):
            raise Unsupported("it compares a value that may be a model, a decimal or a time, or else of another kind")
        return "string" in (a.kind, b.kind)

    def _holds_tuples(self, expr: ir.Expr) -> bool:
        """Whether any of its items, at any depth, is a tuple."""
        contract = self.provenance.contract
        inside = within(contract, items(contract, self.provenance.sources(expr)))
        return any(isinstance(site.node, ir.Tuple) for site in inside)

    def _is_tuple(self, expr: ir.Expr) -> bool:
        return any(isinstance(site.node, ir.Tuple) for site in self.provenance.sites(expr))

    def _beside(self, expr: ir.Expr, other: ir.Expr) -> Code:
        """A constant as a member of the enum that it is compared with."""
        sites = self.provenance.sites(other)
        if isinstance(expr, ir.Const) and len(sites) == 1:
            listed = expr.value.value if isinstance(expr.value.value, list) else [expr.value.value]
            members = [found for value in listed if (found := values.member(self.scope, sites[0], value))]
            if members and len(members) == len(listed):
                return Code(layout.bracketed("[", members, "]") if expr.sort.kind == "list" else members[0])
        return self.value(expr)

    def equality(self, left: ir.Expr, right: ir.Expr, *, negated: bool) -> Code:
        if is_null(left) or is_null(right):
            other = self.value(right if is_null(left) else left)
            return _infix(other, "is not" if negated else "is", Code("None"))
        sides, operator = (left, right), "!=" if negated else "=="
        codes = [self._beside(left, right), self._beside(right, left)]
        is_odd = any(self._holds_tuples(side) or (self._is_tuple(side) and side.sort.nullable) for side in sides)
        if not self._is_native(left.sort, right.sort, *sides) or is_odd:
            codes = [Code(self.helper_call("identity", code.alone)) for code in codes]
        else:
            codes = [Code(call("list", c.alone)) if self._is_tuple(s) else c for s, c in zip(sides, codes, strict=True)]
        return _infix(codes[0], operator, codes[1])

    def contains(self, whole: ir.Expr, part: ir.Expr, *, negated: bool) -> Code:
        word = "not in" if negated else "in"
        if whole.sort.kind != "list":
            return _infix(self.meaning(part), word, self.meaning(whole))
        container = self._beside(whole, part) if isinstance(whole, ir.Const) else self.meaning(whole)
        is_odd = self._holds_tuples(whole) or self._holds_tuples(part) or self._is_tuple(part)
        if self._is_native(whole.sort.item or _ANY, part.sort, whole, part) and not is_odd:
            return _infix(self.value(part), word, container)
        identities = call("map", self.scope.helper("identity"), container.alone)
        return _infix(Code(self.helper_call("identity", self.value(part).alone)), word, Code(identities))

    def collection(self, expr: ir.Call) -> Code | None:
        match expr.op, expr.args:
            case "len", [ir.Call(op="distinct", args=[whole])] if self._is_hashable(whole):
                return Code(call("len", call("set", self.meaning(whole).alone)))
            case "distinct", [whole] if self._is_hashable(whole):
                return Code(call("list", call("dict.fromkeys", self.meaning(whole).alone)))
            case "distinct", [whole]:
                return Code(self.helper_call("distinct", self.meaning(whole).alone))
            case "index", [whole, key]:
                target = self._untyped(self.value(whole)).doc if self._has_listed_keys(whole) else self.atom(whole)
                return Code([target, "[", self.meaning(key).alone, "]"])
            case "sum" | "sorted" | "min" | "max", [whole]:
                item = whole.sort.item or _ANY
                function = self.scope.helper("add_up") if (expr.op, item.kind) == ("sum", "number") else expr.op
                listed = self._untyped(self.value(whole)) if item.nullable else self.meaning(whole)
                return Code(call(function, listed.alone))
            case "slice", [whole, _, _] if self._is_tuple(whole):
                return Code([call("list", self.meaning(whole).alone), self.bounds(expr)])
            case "list" | "values" | "slice" | "indices" | "split", _:
                return super().collection(expr)
        return None

    def _has_listed_keys(self, whole: ir.Expr) -> bool:
        maps = [site.node for site in self.provenance.sites(whole) if isinstance(site.node, ir.Map)]
        return any(isinstance(self.provenance.contract.resolve(node.key), ir.Literal | ir.Union) for node in maps)

    def _is_hashable(self, whole: ir.Expr) -> bool:
        item = whole.sort.item or _ANY
        return self._is_native(item, item, whole) and item.item is None

    def scalar(self, expr: ir.Call) -> Code:
        # Decimals take the ordinary operators, in a context that does not round.
        return super().scalar(replace(expr, sort=ir.Sort("number")) if expr.sort.kind == "decimal" else expr)


def _infix(left: Code, operator: str, right: Code) -> Code:
    doc: Doc = [left.within(Binding.SUM), layout.LINE, f"{operator} ", right.within(Binding.SUM)]
    text = layout.flat(doc) or ""
    return Code(text if len(text) <= _SHORT else doc, Binding.COMPARISON)


def _is_narrowable(expr: ir.Expr) -> bool:
    """Whether a type checker remembers that it is not None."""
    if isinstance(expr, ir.Call) and expr.op == "index":
        return isinstance(expr.args[1], ir.Const) and _is_narrowable(expr.args[0])
    return isinstance(expr, ir.Var) or (isinstance(expr, ir.Get) and _is_narrowable(expr.target))
