"""Finding the integers that must not be rounded, and giving them the kind `WHOLE`.

One is so if it may pass 2^53, and feeds something that rounding would change: a remainder, a quotient, text, or a
difference or comparison of two large numbers. Any other stays a plain number.
"""

from dataclasses import replace

from contractc.api import ir
from contractc_emitters.zod.bounds import EXACT, Bounds, holds_integers
from contractc_emitters.zod.sorts import WHOLE

ROUNDED = "rounded"
"""The operation from a sort with `WHOLE` in it back to the ordinary one."""

_ARITHMETIC = frozenset({"add", "sub", "mul", "neg", "abs", "sum"})
_COMPARISONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
_CARRIERS = frozenset({"list", "append", "concat", "reverse", "slice", "index", "if", "cast", "sorted", "min", "max"})
_SOURCES = frozenset({"add", "sub", "mul", "sum", "parse_integer"})


def is_wide(sort: ir.Sort) -> bool:
    return is_wide(sort.item) if sort.item else sort.kind == WHOLE


def _wide(sort: ir.Sort) -> ir.Sort:
    return replace(sort, item=_wide(sort.item)) if sort.item else replace(sort, kind=WHOLE)


def exact(expr: ir.Expr, limits: dict[str | None, int]) -> ir.Expr:
    """`limits` bounds `value`, under None, or its fields, by key."""
    if not any(isinstance(part, ir.Call) and part.op in _SOURCES for part in ir.reachable(expr)):
        return expr
    bounds = Bounds(limits)
    bounds.of(expr, {"value": limits[None]} if None in limits else {})
    widening = _Widening(bounds, {})
    while True:
        known = len(widening.wide)
        made = widening.visit(expr)
        if len(widening.wide) == known:
            return made


class _Widening:
    """Within one function. It is run again until no further variable turns out to be wide."""

    def __init__(self, bounds: Bounds, functions: dict[tuple[int, bool], ir.Function]) -> None:
        self.bounds, self.functions = bounds, functions
        self.wide: set[str] = set()

    def visit(self, expr: ir.Expr, exactly: bool = False) -> ir.Expr:
        exactly = exactly and self._is_large(expr)
        made = self._natural(expr, exactly)
        return ir.Call(ROUNDED, (made,), expr.sort) if is_wide(made.sort) and not exactly else made

    def _is_large(self, expr: ir.Expr) -> bool:
        return holds_integers(expr.sort) and self.bounds.largest(expr) > EXACT

    def _variable(self, var: ir.Var) -> ir.Var:
        return ir.Var(var.name, _wide(var.sort)) if var.name in self.wide and holds_integers(var.sort) else var

    def _natural(self, expr: ir.Expr, exactly: bool = False) -> ir.Expr:
        """It may be wide even if that was not asked for."""
        match expr:
            case ir.Const() if exactly and expr.sort.kind == "integer":
                return replace(expr, sort=_wide(expr.sort))
            case ir.Var():
                if exactly:
                    self.wide.add(expr.name)
                return self._variable(expr)
            case ir.Call():
                return self._call(expr, exactly)
            case ir.Each():
                body = self.visit(expr.body, exactly and expr.op == "map")
                where = expr.where and self.visit(expr.where)
                over = self.visit(expr.over, expr.var in self.wide and expr.op != "sort_by")
                sort = _wide(expr.sort) if is_wide(body.sort) else expr.sort
                return replace(expr, over=over, body=body, where=where, sort=sort)
            case ir.Apply():
                function = self._function(expr.function, exactly)
                pairs = zip(expr.args, function.parameters, strict=True)
                args = tuple(self.visit(arg, is_wide(parameter.sort)) for arg, parameter in pairs)
                return ir.Apply(function, args, function.sort if exactly else expr.sort)
        return ir.rebuild(expr, self.visit)

    def _call(self, expr: ir.Call, exactly: bool) -> ir.Expr:
        op, is_integer = expr.op, expr.sort.kind == "integer"
        if op == "parse_integer":
            return ir.Call(op, tuple(map(self.visit, expr.args)), _wide(expr.sort) if exactly else expr.sort)
        if op == "len" or (op in ("eq", "ne") and any(arg.sort.kind == "null" for arg in expr.args)):
            return ir.rebuild(expr, self._natural)
        if op in _ARITHMETIC and is_integer and (exactly or self._cancels(expr)):
            return ir.Call(op, tuple(self.visit(arg, True) for arg in expr.args), _wide(expr.sort))
        divides = op in ("mod", "floordiv") and is_integer
        if op in _CARRIERS and exactly:
            last = 1 if op in ("slice", "index") else len(expr.args)
            args = tuple(self.visit(arg, at < last) for at, arg in enumerate(expr.args))
        elif divides or op == "text" or (op in _COMPARISONS and all(map(self._is_large, expr.args))):
            args = tuple(self.visit(arg, True) for arg in expr.args)
        else:
            return ir.rebuild(expr, self.visit)
        carries = (divides or op in _CARRIERS) and any(is_wide(arg.sort) for arg in args)
        return ir.Call(op, args, _wide(expr.sort) if carries else expr.sort)

    def _cancels(self, expr: ir.Call) -> bool:
        """Whether a rounded operand may lose its leading digits, which would lay the rounding bare."""
        subtracts = expr.op == "sub" or any(isinstance(arg, ir.Call) and arg.op == "neg" for arg in expr.args)
        sizes = [self.bounds.largest(arg) for arg in expr.args]
        return subtracts and expr.op in ("add", "sub") and max(sizes) > EXACT and min(sizes) > EXACT // 2

    def _function(self, function: ir.Function, exactly: bool) -> ir.Function:
        key = id(function), exactly
        if key not in self.functions:
            inner, known = _Widening(self.bounds, self.functions), -1
            while len(inner.wide) != known:
                known = len(inner.wide)
                body = inner._body(function.body, exactly)
            parameters = tuple(map(inner._variable, function.parameters))
            sort = _wide(function.sort) if exactly else function.sort
            self.functions[key] = ir.Function(function.name, parameters, body, sort)
        return self.functions[key]

    def _body(self, body: tuple[ir.Statement, ...], exactly: bool) -> tuple[ir.Statement, ...]:
        return tuple(self._statement(statement, exactly) for statement in body)

    def _statement(self, statement: ir.Statement, exactly: bool) -> ir.Statement:
        match statement:
            case ir.Assign(target, value):
                is_exact = target.name in self.wide
                made = self._natural(value, self._is_large(value)) if is_exact else self.visit(value)
                return ir.Assign(self._variable(target), made)
            case ir.Return(value):
                return ir.Return(self.visit(value, exactly))
            case ir.If(test, then, otherwise):
                return ir.If(self.visit(test), self._body(then, exactly), self._body(otherwise, exactly))
            case ir.For(item, over, body):
                body = self._body(body, exactly)
                return ir.For(self._variable(item), self.visit(over, item.name in self.wide), body)
            case ir.Block(label, body):
                return ir.Block(label, self._body(body, exactly))
            case ir.Refuse(message):
                return replace(statement, message=tuple(p if isinstance(p, str) else self._natural(p) for p in message))
        return statement
