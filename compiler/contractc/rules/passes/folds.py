"""Turning plain loops back into `any`, `all`, `sum` and comprehensions."""

from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, rebuild, with_bodies, with_expressions
from contractc.rules.build import cast
from contractc.rules.logic import FALSE, TRUE, ZERO, LoopOp, fresh, loop, make, names_in
from contractc.rules.passes.jumps import BREAK, CONTINUE, ends, exits
from contractc.rules.passes.variables import assignment_counts, read
from contractc.rules.rewrite import conjoin, disjoin, negate, substitute
from contractc.rules.sorts import item_sort


def without_plain_folds(body: Body) -> Body:
    done: list[ir.Statement] = []
    for statement in body:
        statement = with_bodies(statement, without_plain_folds)
        if isinstance(statement, ir.For):
            statement = _by_item(statement)
            done += _search(statement) or _totals(statement)
        else:
            done.append(statement)
    return _forward_initial_values(done)


def first(item: ir.Var, over: ir.Expr, test: ir.Expr, wanted: ir.Expr) -> ir.Expr:
    """`wanted` for the first item that passes a test."""
    return make("index", loop("map", item, over, wanted, test), ZERO) if item.name in names_in(wanted) else wanted


def _by_item(fold: ir.For) -> ir.For:
    """A loop over positions that only looks up their items, as one over the items."""
    if not (isinstance(fold.over, ir.Call) and fold.over.op == "indices"):
        return fold
    (items,) = fold.over.args
    item, lookup = fresh("item", item_sort(items.sort)), make("index", items, fold.item)

    def direct(expr: ir.Expr) -> ir.Expr:
        return item if expr == lookup else rebuild(expr, direct)

    body = with_expressions(fold.body, direct)
    if fold.item.name in read(*body) or names_in(items) & assignment_counts(fold).keys():
        return fold
    return ir.For(item, items, body)


def _search(fold: ir.For) -> Body | None:
    """A loop that does nothing until it finds an item, and then stops."""
    match fold.body:
        case (ir.If(test, then, ()),):
            pass
        case _:
            test, then = TRUE, fold.body
    found = then[:-1] if then[-1:] == (BREAK,) else then
    if not ends(then) or {BREAK, CONTINUE} & {each for each in exits(*found) if isinstance(each, ir.Jump)}:
        return None
    if fold.item.name in read(*found):
        return None
    has_one = make("gt", make("len", fold.over), ZERO) if test == TRUE else loop("any", fold.item, fold.over, test)
    return (ir.If(has_one, found),)


def _totals(fold: ir.For) -> Body:
    """Take out each variable that only gathers something from every item, apart from all else in the loop."""
    counts = assignment_counts(fold)
    if any(exits(*fold.body)) or names_in(fold.over) & counts.keys():
        return (fold,)
    kept, taken = list(fold.body), []
    for statement in fold.body:
        match statement:
            case ir.If(where, (change,), ()):
                pass
            case _:
                where, change = TRUE, statement
        if isinstance(change, ir.Assign) and counts[change.target.name] == 1:
            others = [each for each in kept if each is not statement]
            total = _closed_form(fold, change.target, change.value, where, set(counts))
            if total and change.target.name not in read(*others):
                kept = others
                taken.append(ir.Assign(change.target, total))
    return (*([replace(fold, body=tuple(kept))] if kept else []), *taken)


def _closed_form(fold: ir.For, total: ir.Var, step: ir.Expr, where: ir.Expr, changing: set[str]) -> ir.Expr | None:
    """What a variable comes to, if each item that passes `where` gives it the value `step`."""

    def is_total(expr: ir.Expr) -> bool:
        return isinstance(expr, ir.Var) and expr.name == total.name

    def each(op: LoopOp, body: ir.Expr) -> ir.Expr | None:
        return None if names_in(body, where) & changing else loop(op, fold.item, fold.over, body, where)

    match step:
        case ir.Call("if", (test, then, otherwise)) if is_total(otherwise) or is_total(then):
            test, then = (test, then) if is_total(otherwise) else (negate(test), otherwise)
            return _closed_form(fold, total, then, conjoin(where, test), changing)
        case ir.Call("append", (start, item)) if is_total(start):
            items = each("map", item)
            if items and items.sort.item != step.sort.item:  # The list's sort may say more than the item's.
                items = replace(items, sort=step.sort) if isinstance(items, ir.Each) else cast(items, step.sort)
            return items and ir.Call("concat", (total, items), step.sort)
        case ir.Call("add", (start, part)) if is_total(start) and step.sort.kind in ("integer", "decimal"):
            return (terms := each("map", part)) and make("add", total, make("sum", terms))
        case ir.Call("or" | "and", parts) if any(map(is_total, parts)):
            connect = disjoin if step.op == "or" else conjoin
            rest = each("any" if step.op == "or" else "all", connect(*(part for part in parts if not is_total(part))))
            return rest and connect(total, rest)
        case ir.Const() if step in (TRUE, FALSE) and not names_in(where) & changing:
            found = loop("any", fold.item, fold.over, where)
            return disjoin(total, found) if step == TRUE else conjoin(total, negate(found))
    return None


def _forward_initial_values(body: list[ir.Statement]) -> Body:
    """With a variable's constant first value put into its second, as is left once a loop has gone."""
    starts: dict[str, int] = {}
    dropped = set()
    for at, statement in enumerate(body):
        match statement:
            case ir.If(test, (ir.Assign(target, value),), ()) if target.name in starts:
                if target.sort == TRUE.sort and value == TRUE:
                    statement = ir.Assign(target, disjoin(target, test))
        if isinstance(statement, ir.Assign) and statement.target.name in starts:
            earlier = starts[statement.target.name]
            start = {statement.target.name: ir.evaluated(body[earlier])[0]}
            statement = body[at] = replace(statement, value=substitute(statement.value, start))
            dropped.add(earlier)
        if starts:
            is_left = any(exits(statement))
            touched = read(statement) | assignment_counts(statement).keys()
            starts = {name: place for name, place in starts.items() if not (is_left or name in touched)}
        if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Const):
            starts[statement.target.name] = at
    return tuple(statement for at, statement in enumerate(body) if at not in dropped)
