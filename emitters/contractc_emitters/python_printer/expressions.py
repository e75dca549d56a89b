"""The core of the rule language as Python expressions over JSON values. One that has no answer raises.

A value stays as it was written until an operation needs its meaning. Nothing here knows about validators: the
generated code needs only the runtime's helpers and compiled patterns, which a `Host` provides.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from contractc.api import ir, layout
from contractc_emitters.python_printer.syntax import (
    Binding,
    Code,
    Doc,
    all_of,
    any_of,
    call,
    comparison,
    comprehension,
    literal,
    place,
    string,
    unused,
)

READERS = {kind: f"to_{kind}" for kind in ("decimal", "date", "time", "datetime", "duration")}
"""The helper that reads each kind of value from its JSON spelling."""

_ORDERS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "div": "/", "floordiv": "//", "mod": "%"}
_DECIMAL_ARITHMETIC = {"add": "add", "sub": "subtract", "mul": "multiply", "neg": "minus", "abs": "abs"}
_FUNCTIONS = {"round": "round", "abs": "abs", "len": "len", "keys": "list"}
_METHODS = {
    "starts_with": "startswith",
    "ends_with": "endswith",
    "strip": "strip",
    "lower": "lower",
    "upper": "upper",
    "seconds": "total_seconds",
    "weekday": "weekday",
}
_ATTRIBUTES = {"days", "year", "month", "day", "hour", "minute"}
_ANY = ir.Sort("any", nullable=True)


class Host(Protocol):
    """The module that the expressions go into."""

    def helper(self, name: str) -> str:
        """How to spell one of the runtime's names."""

    def pattern(self, pattern: ir.Pattern) -> str:
        """An expression for the compiled pattern."""

    def is_taken(self, name: str) -> bool:
        """Whether a variable of this name would hide something."""


@dataclass(frozen=True)
class Expressions:
    """Free variables keep their names, unless `variables` spells them otherwise.

    For values that are not plain JSON, such as models, override how they are reached (`read`, `meaning`, `operand`,
    `non_null`) and the groups of operations that differ (`logic`, `equality`, `contains`, `collection`, `scalar`).
    """

    host: Host
    variables: Mapping[str, str] = field(default_factory=dict)
    predicates: Mapping[str, str] = field(default_factory=dict)
    """In a tool's clause, each predicate's key in the context. They are asked through the variable `call`."""

    def test(self, expr: ir.Expr) -> Code:
        """A boolean. Null has no answer, though Python would take it for false."""
        return self.non_null(expr)

    def shown(self, expr: ir.Expr) -> Code:
        """A value for a message or a predicate, as JSON would hold it."""
        if expr.sort.kind in ("decimal", "duration") and isinstance(expr, ir.Call):
            return Code(self.helper_call(f"show_{expr.sort.kind}", self.value(expr).alone))
        return self.value(expr)

    def value(self, expr: ir.Expr) -> Code:
        match expr:
            case ir.Const():
                return Code(literal(expr.value.value), Binding.SIGN if expr.value.text[0] == "-" else Binding.ATOM)
            case ir.Var():
                return Code(self.variables.get(expr.name, expr.name))
            case ir.Get():
                return Code(self.read(expr))
            case ir.Has(field=get) if get.lookup:
                found = self.helper_call("find", self.atom(get.target), *map(place, get.lookup))
                return comparison(found, " is not ", self.host.helper("ABSENT"))
            case ir.Has():
                return comparison(string(expr.field.key), " in ", self.atom(expr.field.target))
            case ir.Matches():
                search = call(f"{self.host.pattern(expr.pattern)}.search", self.operand(expr.text).alone)
                return comparison(search, " is not None")
            case ir.Predicate():
                arguments = [self.shown(arg).alone for arg in expr.args]
                for at in expr.needs:
                    arguments[at] = self.helper_call("not_null", arguments[at])
                return Code(call("call.ask", string(self.predicates[expr.name]), *arguments))
            case ir.Each():
                return self.each(expr)
            case ir.Call():
                return self.logic(expr) or self.collection(expr) or self.scalar(expr)
        raise AssertionError(f"{expr.kind} is not among the core expressions")

    def helper_call(self, helper: str, *arguments: Doc, **keywords: Doc | None) -> Doc:
        return call(self.host.helper(helper), *arguments, **keywords)

    def atom(self, expr: ir.Expr) -> Doc:
        return self.operand(expr).within(Binding.ATOM)

    def operand(self, expr: ir.Expr) -> Code:
        """Using None raises anyway, but a type checker objects where it can see one."""
        return (
            Code(self.helper_call("not_null", self.value(expr).alone)) if self._shows_null(expr) else self.value(expr)
        )

    def _shows_null(self, expr: ir.Expr) -> bool:
        if isinstance(expr, ir.Call) and expr.op == "if":
            return any(map(self._shows_null, expr.args[1:]))
        return isinstance(expr, ir.Const) and expr.value.text == "null"

    def non_null(self, expr: ir.Expr) -> Code:
        """A value in a place where Python gives None a meaning, such as the bound of a slice."""
        return Code(self.helper_call("not_null", self.value(expr).alone)) if expr.sort.nullable else self.value(expr)

    def looped(self, expr: ir.Expr) -> Doc:
        """A list that is only gone through, for which a `range` will do."""
        return self._iterable(expr).within(Binding.OR)

    def _iterable(self, expr: ir.Expr) -> Code:
        match expr:
            case ir.Call(op="indices", args=[items]):
                return Code(call("range", call("len", self.operand(items).alone)))
            case ir.Call(op="slice", args=[ir.Call(op="indices", args=[items]) as whole, ir.Const(start), _]):
                if _is_open(expr) and start.value is not None and start.value >= 0:
                    return Code(call("range", start.text, call("len", self.operand(items).alone)))
                return Code([self.looped(whole), self.bounds(expr)])
        return self.meaning(expr)

    def bounds(self, expr: ir.Call) -> Doc:
        _, start, stop = expr.args
        first = "" if isinstance(start, ir.Const) and start.value.text == "0" else self.non_null(start).alone
        return ["[", first, ":", "" if _is_open(expr) else self.non_null(stop).alone, "]"]

    def _reader(self, *sorts: ir.Sort) -> str | None:
        """The helper that reads the scalars in values of these sorts, if they need one."""
        for sort in sorts:
            while sort.item:
                sort = sort.item
            if sort.kind in READERS:
                return self.host.helper(READERS[sort.kind])
        return None

    def meaning(self, expr: ir.Expr) -> Code:
        is_computed = isinstance(expr, ir.Call) and expr.op in (*_DECIMAL_ARITHMETIC, "sum")
        if expr.sort.kind in READERS and not is_computed:
            return Code(self.helper_call(READERS[expr.sort.kind], self.value(expr).alone))
        return self.operand(expr)

    def read(self, get: ir.Get) -> Doc:
        target = self.atom(get.target)
        default = literal(get.default and get.default.value)
        if get.lookup:
            places = map(place, get.lookup)
            if get.required:
                return self.helper_call("pick", target, *places)
            return self.helper_call("find", target, *places, default=default)
        if get.required:
            return [target, f"[{string(get.key)}]"]
        return [target, call(".get", string(get.key), *([] if default == "None" else [default]))]

    def each(self, each: ir.Each) -> Code:
        name = unused(each.var)
        while self.host.is_taken(name) or name in (text.partition(".")[0] for text in self.variables.values()):
            name += "_"
        inner = replace(self, variables={**self.variables, each.var: name})
        over = self.looped(each.over)
        where = inner.test(each.where) if each.where else None
        if each.op == "map":
            return comprehension("[", inner.value(each.body), name, over, "]", where)
        return comprehension(f"{each.op}(", inner.test(each.body), name, over, ")", where)

    def logic(self, expr: ir.Call) -> Code | None:
        match expr.op, expr.args:
            case "and" | "or", args:
                return (all_of if expr.op == "and" else any_of)(map(self.test, args))
            case "not", [ir.Call(op="contains", args=[whole, part])]:
                return self.contains(whole, part, negated=True)
            case "not", [operand]:
                return Code(["not ", self.test(operand).within(Binding.SUM)], Binding.NOT)
            case "if", [test, then, otherwise]:
                chosen, condition = self.value(then).within(Binding.OR), self.test(test).within(Binding.OR)
                rest = self.value(otherwise).doc
                return Code([chosen, layout.LINE, "if ", condition, layout.LINE, "else ", rest], Binding.CONDITIONAL)
            case "eq" | "ne", [left, right]:
                return self.equality(left, right, negated=expr.op == "ne")
            case "contains", [whole, part]:
                return self.contains(whole, part, negated=False)
        return None

    def equality(self, left: ir.Expr, right: ir.Expr, *, negated: bool) -> Code:
        for constant, other in ((right, left), (left, right)):
            if isinstance(constant, ir.Const) and constant.value.text == "null" and not isinstance(other, ir.Const):
                return comparison(self.value(other).within(Binding.SUM), " is not None" if negated else " is None")
        if _compares_natively(left.sort, right.sort):
            a, b = (self.meaning(side) if side.sort.kind in READERS else self.value(side) for side in (left, right))
            return infix(a, "!=" if negated else "==", b)
        read = self._reader(left.sort, right.sort)
        return _unless(negated, self.helper_call("equal", self.value(left).alone, self.value(right).alone, read=read))

    def contains(self, whole: ir.Expr, part: ir.Expr, *, negated: bool) -> Code:
        word = "not in" if negated else "in"
        if whole.sort.kind != "list":
            return infix(self.test(part) if whole.sort.kind == "map" else self.operand(part), word, self.operand(whole))
        item = whole.sort.item or _ANY
        read = self._reader(item, part.sort)
        if not read and _compares_natively(item, part.sort):
            return infix(self.value(part), word, self.operand(whole))
        return _unless(
            negated, self.helper_call("has_item", self.value(whole).alone, self.value(part).alone, read=read)
        )

    def collection(self, expr: ir.Call) -> Code | None:
        if expr.op == "list":
            return Code(layout.bracketed("[", [self.value(arg).alone for arg in expr.args], "]"))
        first = expr.args[0]
        item = first.sort.item or _ANY
        match expr.op:
            case "index":
                return Code([self.atom(first), "[", self.value(expr.args[1]).alone, "]"])
            case "slice":
                return Code([self.atom(first), self.bounds(expr)])
            case "indices":
                return Code(call("list", self.looped(expr)))
            case "split":
                return Code([self.atom(first), call(".split", self.non_null(expr.args[1]).alone)])
            case "values":
                return Code(call("list", [self.atom(first), ".values()"]))
            case "distinct":
                return Code(self.helper_call("distinct", self.value(first).alone, read=self._reader(item)))
            case "sorted" | "min" | "max":
                items = self.value(first).alone
                items = call("map", self.host.helper("not_null"), items) if item.nullable else items
                return Code(call(expr.op, items, key=self._reader(item)))
            case "sum" if item.kind == "decimal":
                items = call("map", self.host.helper("to_decimal"), self.value(first).alone)
                return Code(self.helper_call("add_up", items, f"{self.host.helper('EXACT')}.add"))
            case "sum":
                return Code(call("sum" if item.kind == "integer" else self.host.helper("add_up"), self.atom(first)))
        return None

    def scalar(self, expr: ir.Call) -> Code:
        op, (first, *rest) = expr.op, [self.meaning(arg) for arg in expr.args]
        if expr.sort.kind == "decimal":
            function = f"{self.host.helper('EXACT')}.{_DECIMAL_ARITHMETIC[op]}"
            return Code(call(function, first.alone, *(code.alone for code in rest)))
        if op in _ORDERS:
            return infix(first, _ORDERS[op], rest[0])
        if op in _ARITHMETIC:
            binding = Binding.SUM if op in ("add", "sub") else Binding.PRODUCT
            left = first.doc if first.binding == binding else first.within(binding)
            return Code([left, layout.LINE, f"{_ARITHMETIC[op]} ", rest[0].within(Binding(binding + 1))], binding)
        if op in _FUNCTIONS:
            return Code(call(_FUNCTIONS[op], first.alone))
        target = first.within(Binding.ATOM)
        if op in _METHODS:
            return Code([target, call(f".{_METHODS[op]}", *(code.alone for code in rest))])
        if op in _ATTRIBUTES:
            return Code([target, f".{op}"])
        if op == "trim":
            return Code([target, f".strip({self.host.helper('WHITE_SPACE')})"])
        if op == "has_zone":
            return comparison(target, ".tzinfo is not None")
        assert op == "neg", op
        return Code(["-", target], Binding.SIGN)


def _is_open(part: ir.Call) -> bool:
    """Whether a slice goes to the end."""
    whole, _, stop = part.args
    return isinstance(stop, ir.Call) and (stop.op, stop.args) == ("len", (whole,))


def infix(left: Code, operator: str, right: Code) -> Code:
    return comparison(left.within(Binding.SUM), layout.LINE, f"{operator} ", right.within(Binding.SUM))


def _unless(negated: bool, doc: Doc) -> Code:
    return Code(["not ", doc], Binding.NOT) if negated else Code(doc)


def _compares_natively(a: ir.Sort, b: ir.Sort) -> bool:
    """Python's `==` takes True for 1, and cannot see inside the decimals and times of a list."""
    kinds = {a.kind, b.kind}
    if kinds in ({"list"}, {"map"}):
        items = a.item or _ANY, b.item or _ANY
        return not any(item.kind in READERS for item in items) and _compares_natively(*items)
    return "any" not in kinds or "string" in kinds
