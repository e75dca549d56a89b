"""A tidy body as a function of the IR: with statements for its branches, few variables, and the author's names."""

from collections.abc import Collection
from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, rebuild, with_bodies, with_evaluated, with_expressions
from contractc.rules.logic import Facts, either, fresh, is_call, is_null, names_in, simplify, size
from contractc.rules.operations import UPDATES
from contractc.rules.passes.characters import with_patterns
from contractc.rules.passes.coalescing import coalesce
from contractc.rules.passes.jumps import branch, ends, restructure
from contractc.rules.passes.lookups import with_copies, with_sets
from contractc.rules.passes.names import restore_function_names, restore_names
from contractc.rules.passes.phrasing import rephrase
from contractc.rules.passes.variables import assignment_counts, inline, read, without_dead_code
from contractc.rules.rewrite import disjoin, negate

_MOST_IN_A_LINE = 14


def to_expression(body: Body, name: str, inputs: dict[ir.Var, str], sort: ir.Sort) -> ir.Expr:
    """What a body returns: its one short expression, or else the call of a function."""
    value = _returned(body, sort)
    if value and size(value := rephrase(with_patterns(value))) <= _MOST_IN_A_LINE:
        return restore_names(value)
    return to_function(body, name, inputs, sort)


def _returned(body: Body, sort: ir.Sort) -> ir.Expr | None:
    match body:
        case (ir.Return(value),):
            return value
        case (ir.If(test, (ir.Return(then),), ()), ir.Return(otherwise)):
            return either(test, then, otherwise, sort)
    return None


def to_function(body: Body, name: str, inputs: dict[ir.Var, str], sort: ir.Sort) -> ir.Apply:
    """The call of a function for a body. `inputs` are its free variables, each with what the author calls it.

    An object of which only fields are read is passed as those fields, so the call shows what the function needs.
    """
    body = with_expressions(_reuse_matches(body), lambda expr: simplify(with_patterns(expr), Facts()))
    body = _form_branches(inline(_form_branches(body)))
    body = restructure(_form_branches(coalesce(body)))
    body = with_expressions(restructure(without_dead_code(with_sets(body))), rephrase)
    body, arguments = _extract_parameters(with_copies(body), inputs)
    function = restore_function_names(ir.Function(name, tuple(arguments.values()), body, sort))
    return ir.Apply(function, tuple(arguments), sort)


def _reuse_matches(body: Body, known: dict[ir.Expr, ir.Expr] | None = None) -> Body:
    """Where a pattern's groups are at hand, they say whether it has matched."""
    known, done = dict(known or {}), []

    def visit(expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Call) and expr.op == "not" and expr.args[0] in known:
            return negate(known[expr.args[0]])
        return known.get(expr, expr) if isinstance(expr, ir.Matches) else rebuild(expr, visit)

    for statement in body:
        done.append(with_bodies(with_evaluated(statement, visit), lambda inner: _reuse_matches(inner, known)))
        match statement:
            case ir.Assign(target, ir.Call("groups", (text, ir.Regex(pattern)))):
                known[ir.Matches(text, pattern)] = negate(is_null(target))
    return tuple(done)


def _extract_parameters(body: Body, inputs: dict[ir.Var, str]) -> tuple[Body, dict[ir.Expr, ir.Var]]:
    roots = [expr for each in ir.statements(body) for expr in ir.evaluated(each)]
    names = {var.name: name for var, name in inputs.items()}
    records = {
        var.name
        for var in inputs
        if var.sort.kind == "object" and all(ir.keys_read(r, var.name) is not None for r in roots)
    }
    arguments: dict[ir.Expr, ir.Var] = {}

    def visit(expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Get(ir.Var(owner), key) | ir.Has(ir.Get(ir.Var(owner), key)) if owner in records:
                return arguments.setdefault(expr, fresh(f"has_{key}" if isinstance(expr, ir.Has) else key, expr.sort))
            case ir.Var(name) if name in names:
                whole = next(var for var in inputs if var.name == name)
                return arguments.setdefault(whole, fresh(names[name], whole.sort))
        return rebuild(expr, visit)

    return with_expressions(body, visit), arguments


def _form_branches(body: Body) -> Body:
    """With a choice moved into the `If` that has made it already, or made one where a branch updates a variable."""
    done: list[ir.Statement] = []
    for statement in body:
        last = done[-1] if done else None
        if isinstance(last, ir.If) and _repeats(statement, last):
            test = last.test
            then = last.then if ends(last.then) else (*last.then, *_given(statement, test))
            otherwise = last.otherwise if ends(last.otherwise) else (*last.otherwise, *_given(statement, negate(test)))
            done[-1] = ir.If(test, then, otherwise)
        elif isinstance(last, ir.If) and (guarded := _as_guard(last, statement)):
            done[-1:] = guarded
        elif isinstance(statement, ir.Assign | ir.Return) and _is_better_branched(statement):
            test, *values = ir.operands(statement.value)
            done += branch(test, *(_unless_idle(replace(statement, value=value)) for value in values))
        else:
            done.append(statement)
    return tuple(with_bodies(each, _form_branches) for each in done)


def _repeats(statement: ir.Statement, earlier: ir.If) -> bool:
    """Whether a statement starts by making the same choice again."""
    inner = assignment_counts(earlier).keys()
    if ends(earlier.then) or names_in(earlier.test) & inner:
        return False
    tests: Collection[ir.Expr] = (earlier.test, negate(earlier.test))
    match statement:
        case ir.If(ir.Call("and", (first, *_)), _, ()) if first == earlier.test and read(statement) & inner:
            return True
        case ir.If(test):
            return test in tests
        case ir.Assign(value=ir.Call("if", (test, *_))) | ir.Return(ir.Call("if", (test, *_))):
            return test in tests
    return False


def _as_guard(earlier: ir.If, statement: ir.Statement) -> Body:
    """`if a: work` and then `if not a or b: leave`, with the work done after leaving for `not a`."""
    match statement:
        case ir.If(ir.Call("or", (first, *rest)), (ir.Refuse() | ir.Return() as leave,), ()):
            is_steady = assignment_counts(earlier).keys().isdisjoint(names_in(first) | read(leave))
            if first == negate(earlier.test) and is_steady and not (earlier.otherwise or ends(earlier.then)):
                return ir.If(first, (leave,)), *earlier.then, ir.If(disjoin(*rest), (leave,))
    return ()


def _given(statement: ir.Statement, test: ir.Expr) -> Body:
    statement = with_evaluated(statement, lambda expr: simplify(expr, Facts().assuming(test)))
    if isinstance(statement, ir.If) and isinstance(statement.test, ir.Const):
        return statement.then if statement.test.value.value else statement.otherwise
    return _unless_idle(statement)


def _unless_idle(statement: ir.Statement) -> Body:
    return () if isinstance(statement, ir.Assign) and statement.value == statement.target else (statement,)


def _is_better_branched(statement: ir.Assign | ir.Return) -> bool:
    if not is_call(statement.value, "if"):
        return False
    if isinstance(statement, ir.Return):
        return size(statement.value) > _MOST_IN_A_LINE
    return any(arm == statement.target or _updates(arm) for arm in ir.operands(statement.value)[1:])


def _updates(value: ir.Expr) -> bool:
    return is_call(value, *UPDATES) or (is_call(value, "if") and any(map(_updates, ir.operands(value)[1:])))
