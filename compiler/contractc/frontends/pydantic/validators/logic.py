"""Building tests that read as a person would write them.

Where Python would throw, the model gives no verdict, so these may drop an operand that has no answer.
"""

import itertools
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from contractc import ir
from contractc.reference import NoAnswer, evaluate
from contractc.rules import call, conjoin, const, disjoin, negate, rebuild

TRUE, FALSE, NULL = const(True), const(False), const(None)

_RESERVED = frozenset({"value", "args", "result", "context"})
_POSITION = "@"
"""Ends the name of a variable that goes over positions."""
_serial = itertools.count()


def fresh(name: str, over: ir.Expr) -> ir.Var:
    """A variable for a loop over a list or string, unlike any other until `finish` gives it back its name."""
    sort = ir.Sort("string") if over.sort.kind == "string" else over.sort.item or NULL.sort
    return ir.Var(f"{name}#{next(_serial)}{_POSITION * are_positions(over)}", sort)


def are_positions(items: ir.Expr) -> bool:
    """Whether a list is another's indices, or some of them."""
    if isinstance(items, ir.Call) and items.op == "slice":
        return are_positions(items.args[0])
    return isinstance(items, ir.Call) and items.op == "indices"


def is_natural(number: ir.Expr) -> bool:
    """Whether an integer is plainly never negative."""
    match number:
        case ir.Const(value):
            return value.value is not None and value.value >= 0
        case ir.Var(name):
            return name.endswith(_POSITION)
    return isinstance(number, ir.Call) and number.op == "add" and all(map(is_natural, number.args))


def either(test: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    if test == TRUE or then == otherwise:
        return then
    if test == FALSE:
        return otherwise
    if then.sort == otherwise.sort == TRUE.sort:
        if then in (TRUE, FALSE):
            return disjoin(test, otherwise) if then == TRUE else conjoin(negate(test), otherwise)
        if otherwise in (TRUE, FALSE):
            return disjoin(negate(test), then) if otherwise == TRUE else conjoin(test, then)
    return call("if", test, then, otherwise)


def is_null(expr: ir.Expr) -> ir.Expr:
    if expr == NULL or not expr.sort.nullable:
        return const(expr == NULL)
    if isinstance(expr, ir.Call) and expr.op == "if":
        test, then, otherwise = expr.args
        return either(test, is_null(simplify(then, {test: TRUE})), is_null(simplify(otherwise, {test: FALSE})))
    return call("eq", expr, NULL)


def _learn(facts: Mapping[ir.Expr, ir.Expr], test: ir.Expr) -> Mapping[ir.Expr, ir.Expr]:
    parts = test.args if isinstance(test, ir.Call) and test.op == "and" else (test,)
    return {**facts, **dict.fromkeys(parts, TRUE), **dict.fromkeys(map(negate, parts), FALSE)}


def simplify(expr: ir.Expr, facts: Mapping[ir.Expr, ir.Expr]) -> ir.Expr:
    """Leave out what the tests on the way to each part have already settled."""
    if expr in facts:
        return facts[expr]
    match expr:
        case ir.Call(op="and" | "or"):
            parts = []
            for arg in expr.args:
                parts.append(simplify(arg, facts))
                facts = _learn(facts, parts[-1] if expr.op == "and" else negate(parts[-1]))
            decisive = const(expr.op == "or")
            return decisive if decisive in parts else (conjoin if expr.op == "and" else disjoin)(*parts)
        case ir.Call(op="if", args=(test, then, otherwise)):
            test = simplify(test, facts)
            return either(test, simplify(then, _learn(facts, test)), simplify(otherwise, _learn(facts, negate(test))))
        case ir.Call(op="not", args=(test,)):
            return negate(simplify(test, facts))
        case ir.Call(op="le", args=(ir.Call(op="len") as size, ir.Const(ir.Json("0")) as zero)):
            return call("eq", simplify(size, facts), zero)
        case ir.Call(op="eq" | "ne" | "lt" | "le" | "gt" | "ge", args=(left, ir.Const() as right)):
            return _compared(expr, simplify(left, facts), right, facts)
        case ir.Call(op="len", args=(ir.Call(op="if", args=(test, *branches)),)) if all(map(_is_display, branches)):
            return simplify(either(test, *(const(len(ir.operands(branch))) for branch in branches)), facts)
    return rebuild(expr, lambda operand: simplify(operand, facts))


def _is_display(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Call) and expr.op == "list"


def item_at(items: ir.Expr, index: ir.Expr) -> ir.Expr:
    """`items[index]`, taken straight from either of two lists that are written out."""
    match items, index:
        case ir.Call("if", (test, *branches)), ir.Const(at) if all(map(_is_display, branches)) and at.value is not None:
            found = [each[at.value] for each in map(ir.operands, branches) if -len(each) <= at.value < len(each)]
            if found:
                return either(test, found[0], found[-1])
    return call("index", items, index)


def _compared(test: ir.Call, left: ir.Expr, right: ir.Const, facts: Mapping[ir.Expr, ir.Expr]) -> ir.Expr:
    """A comparison with a constant, worked out where the other side is one too, or a choice of them."""
    if isinstance(left, ir.Const):
        with suppress(NoAnswer):
            return const(evaluate(replace(test, args=(left, right)), {}))
    elif isinstance(left, ir.Call) and left.op == "if" and _is_tabled(left):
        condition, *branches = left.args
        return simplify(either(condition, *(_compared(test, branch, right, facts) for branch in branches)), facts)
    return replace(test, args=(left, right))


def _is_tabled(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Call) and expr.op == "if":
        return all(map(_is_tabled, expr.args[1:]))
    return isinstance(expr, ir.Const) and expr != NULL


def finish(expr: ir.Expr) -> ir.Expr:
    """An expression as it goes into the IR."""
    return _named(_by_item(simplify(expr, {})), {})


def _by_item(expr: ir.Expr) -> ir.Expr:
    """A loop over positions that only looks up their items, as one over the items."""
    expr = rebuild(expr, _by_item)
    if not (isinstance(expr, ir.Each) and isinstance(expr.over, ir.Call) and expr.over.op == "indices"):
        return expr
    (items,), position = expr.over.args, ir.Var(expr.var, ir.Sort("integer"))
    item, lookup = fresh("item", items), call("index", items, position)

    def direct(part: ir.Expr) -> ir.Expr:
        return item if part == lookup else rebuild(part, direct)

    changed = replace(expr, var=item.name, over=items, body=direct(expr.body), where=expr.where and direct(expr.where))
    return expr if position in ir.subexpressions(changed) else changed


def _named(expr: ir.Expr, names: Mapping[str, str], taken: frozenset[str] = _RESERVED) -> ir.Expr:
    if isinstance(expr, ir.Var):
        return replace(expr, name=names.get(expr.name, expr.name))
    if not isinstance(expr, ir.Each):
        return rebuild(expr, lambda operand: _named(operand, names, taken))
    wanted = expr.var.partition("#")[0]
    options = itertools.chain((wanted, "item", "other"), (f"item{n}" for n in itertools.count(2)))
    name = next(option for option in options if option not in taken)
    inside = {**names, expr.var: name}, taken | {name}
    over, where = _named(expr.over, names, taken), expr.where and _named(expr.where, *inside)
    return ir.Each(expr.op, name, over, _named(expr.body, *inside), expr.sort, where)
