"""Building expressions that read as a person would write them, given what is already known.

These may drop an operand that has no answer: where Python would crash, the model gives no verdict.
"""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Literal

from contractc import ir
from contractc.ir.expressions import rebuild
from contractc.rules import kinds
from contractc.rules.build import call, const
from contractc.rules.operations import OPERATIONS, NoAnswer
from contractc.rules.rewrite import conjoin, disjoin, negate, substitute
from contractc.rules.sorts import BOOLEAN, is_plain, item_sort

LoopOp = Literal["all", "any", "map", "sort_by"]

TRUE, FALSE, NULL, ZERO = const(True), const(False), const(None), const(0)

KIND_TESTS: Mapping[str, frozenset[str]] = {
    "is_boolean": frozenset({"boolean"}),
    "is_integer": frozenset({"integer"}),
    "is_number": frozenset({"integer", "number"}),
    "is_string": frozenset({"string", "date", "time", "datetime", "duration"}),
    "is_list": frozenset({"list"}),
    "is_map": frozenset({"map", "object"}),
}
"""The sorts that pass each test."""
_COMPARISONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
_TESTS_FOR_ITEMS = {
    ("gt", 0): True, ("ne", 0): True, ("ge", 1): True, ("le", 0): False, ("eq", 0): False, ("lt", 1): False,
}  # fmt: skip
"""The comparisons of a length that only ask whether there are items, each with the answer that passes it."""
_serial = itertools.count()


def fresh(name: str, sort: ir.Sort) -> ir.Var:
    """A variable unlike any other, until `passes.names` gives it back its name."""
    return ir.Var(f"{name}#{next(_serial)}", sort)


def size(*roots: ir.Expr) -> int:
    return sum(1 for _ in ir.subexpressions(*roots))


def names_in(*roots: ir.Expr) -> set[str]:
    return {expr.name for expr in ir.subexpressions(*roots) if isinstance(expr, ir.Var)}


def is_call(expr: ir.Expr, *ops: str) -> bool:
    return isinstance(expr, ir.Call) and expr.op in ops


def uncast(expr: ir.Expr) -> ir.Expr:
    while isinstance(expr, ir.Call) and expr.op == "cast":
        expr = expr.args[0]
    return expr


def is_path(expr: ir.Expr) -> bool:
    """Whether it is a variable, or only looks inside one by constant keys."""
    match expr:
        case ir.Get():
            return is_path(expr.target)
        case ir.Call("cast" | "get" | "index", (whole, *rest)):
            return is_path(whole) and all(isinstance(part, ir.Const) for part in rest)
    return isinstance(expr, ir.Var)


def either(test: ir.Expr, then: ir.Expr, otherwise: ir.Expr, sort: ir.Sort | None = None) -> ir.Expr:
    """`then if test else otherwise`. Give the sort where the branches alone do not settle it."""
    if test == TRUE or then == otherwise:
        return then
    if test == FALSE:
        return otherwise
    if then.sort == otherwise.sort == BOOLEAN:
        if then in (TRUE, FALSE, test):
            return conjoin(negate(test), otherwise) if then == FALSE else disjoin(test, otherwise)
        if otherwise in (TRUE, FALSE, test):
            return disjoin(negate(test), then) if otherwise == TRUE else conjoin(test, then)
    if NULL in (then, otherwise):
        kept, when_null = (otherwise, test) if then == NULL else (then, negate(test))
        if when_null == ir.Call("eq", (kept, NULL), BOOLEAN):
            return kept
    if isinstance(then, ir.Call) and then.op == "if" and then.args[2] == otherwise:
        return either(conjoin(test, then.args[0]), then.args[1], otherwise, sort)
    if isinstance(otherwise, ir.Call) and otherwise.op == "if" and otherwise.args[1] == then:
        return either(disjoin(test, otherwise.args[0]), then, otherwise.args[2], sort)
    return ir.Call("if", (test, then, otherwise), sort) if sort else call("if", test, then, otherwise)


def is_null(expr: ir.Expr) -> ir.Expr:
    return make("eq", expr, NULL)


def make(op: str, *args: ir.Expr) -> ir.Expr:
    """As `call`, in its simplest form."""
    return _peephole(call(op, *args))


def loop(op: LoopOp, item: ir.Var, over: ir.Expr, body: ir.Expr, where: ir.Expr = TRUE) -> ir.Expr:
    """An `Each`, in its simplest form."""
    sorts = {"map": ir.Sort("list", body.sort), "sort_by": replace(over.sort, nullable=False)}
    return _peephole_loop(ir.Each(op, item.name, over, body, sorts.get(op, BOOLEAN), where))


class Facts:
    """A path condition: what the tests on the way to some place have settled."""

    __slots__ = ("_depth", "_earlier", "_kinds", "_tests", "_values")

    def __init__(self) -> None:
        self._earlier: Facts | None = None
        self._depth = 0
        self._tests: dict[ir.Expr, bool] = {}
        self._values: dict[ir.Expr, ir.Const] = {}
        self._kinds: dict[ir.Expr, kinds.Kinds] = {}

    def assuming(self, test: ir.Expr) -> "Facts":
        more = Facts()
        more._tests, more._values, more._kinds = self._tests.copy(), self._values.copy(), self._kinds.copy()
        more._earlier, more._depth = self, self._depth + 1
        more._learn(test)
        return more

    def shared_with(self, other: "Facts") -> "Facts":
        """What was known where the ways to two places parted."""
        ours = self
        while ours is not other and ours._earlier and other._earlier:
            ours, other = (ours._earlier, other) if ours._depth >= other._depth else (ours, other._earlier)
        return ours if ours._depth <= other._depth else other

    def _learn(self, test: ir.Expr) -> None:
        self._tests[test], self._tests[negate(test)] = True, False
        if found := kinds.asked(test):
            self._narrow(*found)
        match test:
            case ir.Call("and"):
                for part in test.args:
                    self._learn(part)
            case ir.Call("eq", (subject, ir.Const() as value)) if is_plain(value.sort):
                self._values[uncast(subject)] = value
            case ir.Call("truthy", (subject,)):
                self._learn(ir.Call("ne", (subject, NULL), BOOLEAN))
            case ir.Call("or") if not found:
                first, *rest = (Facts().assuming(part)._kinds for part in test.args)
                for subject, passing in first.items():
                    self._narrow(subject, passing.union(*(other.get(subject, kinds.EVERY) for other in rest)))

    def _narrow(self, subject: ir.Expr, passing: kinds.Kinds) -> None:
        self._kinds[subject] = self.kinds_of(subject) & passing

    def kinds_of(self, subject: ir.Expr) -> kinds.Kinds:
        return self._kinds.get(subject, kinds.EVERY)

    def verdict(self, test: ir.Expr) -> bool | None:
        if (known := self._tests.get(test)) is not None:
            return known
        found = kinds.asked(test)
        if found and (ours := self._kinds.get(found[0])) and (ours <= found[1] or ours.isdisjoint(found[1])):
            return ours <= found[1]
        match test:
            case ir.Call(op, (subject, *rest)) if op in KIND_TESTS or op in ("eq", "ne", "truthy"):
                if (value := self._values.get(uncast(subject))) and all(isinstance(r, ir.Const) for r in rest):
                    answer = _peephole(replace(test, args=(value, *rest)))
                    return answer.value.value is True if isinstance(answer, ir.Const) else None
            case ir.Call("contains", (ir.Const() as options, subject)) if value := self._values.get(uncast(subject)):
                answer = _peephole(replace(test, args=(options, value)))
                return answer.value.value is True if isinstance(answer, ir.Const) else None
        return None


def simplify(expr: ir.Expr, facts: Facts) -> ir.Expr:
    """The expression without what the facts, and its own tests on the way to each part, have settled."""
    if isinstance(expr, ir.Const):
        return expr
    if expr.sort == BOOLEAN and (known := facts.verdict(expr)) is not None:
        return TRUE if known else FALSE
    match expr:
        case ir.Call("and" | "or"):
            parts, decisive, before = [], const(expr.op == "or"), facts
            for at, arg in enumerate(expr.args, 1):
                parts.append(simplify(arg, facts))
                if parts[-1] == decisive:
                    return decisive
                if at < len(expr.args):
                    facts = facts.assuming(parts[-1] if expr.op == "and" else negate(parts[-1]))
            return _shortest(_connect(expr.op, parts), before)
        case ir.Call("if", (test, then, otherwise)):
            test = simplify(test, facts)
            if test in (TRUE, FALSE):
                return simplify(then if test == TRUE else otherwise, facts)
            then, otherwise = simplify(then, facts.assuming(test)), simplify(otherwise, facts.assuming(negate(test)))
            return either(test, then, otherwise, expr.sort)
        case ir.Call("not", (test,)):
            return negate(simplify(test, facts))
        case ir.Get() | ir.Has() if (held := _of_constant(expr)) is not None:
            return held
        case ir.Each() if expr.where:
            where = simplify(expr.where, facts)
            body = simplify(expr.body, facts.assuming(where))
            return _peephole_loop(replace(expr, over=simplify(expr.over, facts), where=where, body=body))
    expr = rebuild(expr, lambda operand: simplify(operand, facts))
    simpler = expr
    if isinstance(expr, ir.Call):
        simpler = _peephole(expr)
    elif isinstance(expr, ir.Each):
        simpler = _peephole_loop(expr)
    return simpler if simpler is expr else simplify(simpler, facts)


def _of_constant(expr: ir.Get | ir.Has) -> ir.Expr | None:
    """A field of an object that the code has written out, or whether it is there."""
    get = expr if isinstance(expr, ir.Get) else expr.field
    whole = uncast(get.target)
    if get.lookup or not isinstance(whole, ir.Const) or not isinstance(entries := whole.value.value, dict):
        return None
    if isinstance(expr, ir.Has):
        return const(get.key in entries)
    held = ir.Json.of(entries[get.key]) if get.key in entries else get.default
    if held is None:
        return None
    return NULL if held == NULL.value else ir.Const(held, get.sort)


def _connect(op: str, parts: list[ir.Expr]) -> ir.Expr:
    """`and` or `or`, without a test of a value's kind where the next part, which cannot fail, says more."""
    flat = [each for part in parts for each in (ir.operands(part) if is_call(part, op) else (part,))]
    kept: list[ir.Expr] = []
    for part in flat if op == "and" else map(negate, flat):
        stronger = _total_test(part) if kept else None
        while stronger and kept and _implies(stronger, kept[-1]):
            kept.pop()
            part = stronger
        kept.append(part)
    return conjoin(*kept) if op == "and" else disjoin(*map(negate, kept))


def _shortest(test: ir.Expr, facts: Facts) -> ir.Expr:
    """A test with each run of questions about one value's kind put as briefly as it can be."""
    if not (isinstance(test, ir.Call) and test.op in ("and", "or")):
        return test
    connect, parts = conjoin if test.op == "and" else disjoin, []
    for subject, run in itertools.groupby(test.args, lambda part: (found := kinds.asked(part)) and found[0]):
        whole = connect(*run)
        if subject and subject.sort.kind == "any" and (found := kinds.asked(whole)):
            whole = min(whole, kinds.asking(*found, facts.kinds_of(subject)), key=size)
        parts.append(whole)
    return connect(*parts)


def _total_test(test: ir.Expr) -> ir.Expr | None:
    """The same test in a form that has an answer for a value of any kind, if there is one."""
    match test:
        case ir.Call("eq", (subject, ir.Const() as value)) if is_plain(value.sort) and is_plain(uncast(subject).sort):
            return replace(test, args=(uncast(subject), value))
    return test if is_call(test, *KIND_TESTS) else None


def _implies(premise: ir.Expr, test: ir.Expr) -> bool:
    positive = ir.operands(test)[0] if is_call(test, "not") else test
    return Facts().assuming(premise).verdict(positive) is (test == positive)


def _peephole(expr: ir.Call) -> ir.Expr:
    op, args = expr.op, expr.args
    if folded := _constant_fold(expr):
        return folded
    if op in _COMPARISONS:
        return _simplify_comparison(expr)
    if op in KIND_TESTS:
        return _simplify_kind_test(expr)
    match op, args:
        case "cast", (value,):
            inner = uncast(value) if value.sort.kind == "any" else value
            is_needless = inner.sort.kind == expr.sort.kind and inner.sort.item == expr.sort.item
            return inner if is_needless else expr if inner is value else replace(expr, args=(inner,))
        case "truthy", (ir.Call("cast", (value,), ir.Sort("any")),):
            return make("truthy", value)
        case "len", (ir.Call("list") as items,):
            return const(len(items.args))
        case "len" | "contains", (ir.Call("keys" | "reverse", (whole,)), *rest) if whole.sort.kind != "string":
            return make(op, whole, *rest) if op == "len" or rest[0].sort.kind == "string" else expr
        case "len", (ir.Call("characters" | "values" | "indices" | "sorted" | "reverse", (whole,)),):
            return make("len", whole)
        case "len", (ir.Each("map" | "sort_by", over=whole, where=None),):
            return make("len", whole)
        case "index", (ir.Call("characters", (text,)), at):
            return make("index", text, at)
        case "index", (ir.Call("list", items), ir.Const(at)) if -len(items) <= at.value < len(items):
            chosen: ir.Expr = items[at.value]
            return chosen
        case "contains" | "distinct" | "min" | "max" | "to_set", (ir.Call("distinct", (items,)), *rest):
            return make(op, items, *rest)
        case "contains", (ir.Const(options, ir.Sort("list", item)), wanted) if len(options.value) < 2:
            return make("eq", wanted, const(options.value[0], item)) if options.value else FALSE
        case "add" | "concat", (ir.Const(empty), other) | (other, ir.Const(empty)) if empty.text in ('""', "0", "[]"):
            return other if (other.sort.kind, other.sort.item) == (expr.sort.kind, expr.sort.item) else expr
        case "sum", (ir.Each("map", body=body) as items,):
            return _sum_as_count(items, body) or expr
    return expr


def _constant_fold(expr: ir.Call) -> ir.Expr | None:
    constants = [arg for arg in expr.args if isinstance(arg, ir.Const)]
    if not constants or len(constants) < len(expr.args) or not is_plain(expr.sort) or expr.sort.kind == "set":
        return None
    try:
        value = OPERATIONS[expr.op].meaning(expr, [arg.value.value for arg in constants])
        return const(value) if value is None or isinstance(value, bool) else ir.Const(ir.Json.of(value), expr.sort)
    except (NoAnswer, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None


def _simplify_comparison(test: ir.Call) -> ir.Expr:
    op, (left, right) = test.op, test.args
    if isinstance(left, ir.Const) and not isinstance(right, ir.Const) and op in ("eq", "ne"):
        return make(op, right, left)
    if isinstance(left, ir.Const) and not isinstance(right, ir.Const):
        return make({"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}[op], right, left)
    if not isinstance(right, ir.Const):
        return test
    if right.value.text == "null":
        left = uncast(left) if left.sort.nullable else left
        if not left.sort.nullable:
            return const(op == "ne")
        test = test if test.args == (left, NULL) else ir.Call(op, (left, NULL), BOOLEAN)
    if is_call(left, "if") and (right.value.text == "null" or is_table(left)):
        return _in_branches(left, lambda branch: make(op, branch, right))
    if is_call(left, "normalize_email") and op in ("eq", "ne") and right.value.text == '""':
        return const(op == "ne")
    if left.sort == right.sort == BOOLEAN:
        return left if (right == TRUE) == (op == "eq") else negate(left)
    if isinstance(left, ir.Call) and left.op == "len" and right.sort.kind == "integer":
        wanted = _TESTS_FOR_ITEMS.get((op, right.value.value))
        if wanted is not None:
            return _has_items(test, left.args[0], wanted)
    return test


def _has_items(test: ir.Call, whole: ir.Expr, wanted: bool) -> ir.Expr:
    match whole:
        case ir.Each("map", where=where) if where:
            found = _peephole_loop(ir.Each("any", whole.var, whole.over, where, BOOLEAN))
            return found if wanted else negate(found)
        case ir.Call("distinct", (items,)):
            return make("gt" if wanted else "eq", make("len", items), ZERO)
    return replace(test, op="eq", args=(test.args[0], ZERO)) if test.op == "le" else test


def _simplify_kind_test(test: ir.Call) -> ir.Expr:
    subject = uncast(test.args[0])
    kind, passing = subject.sort.kind, KIND_TESTS[test.op]
    if is_call(subject, "if"):
        return _in_branches(subject, lambda branch: make(test.op, branch))
    if kind in passing:
        return make("ne", subject, NULL)
    if kind not in ("any", "decimal") and (kind, test.op) != ("number", "is_integer"):
        return FALSE
    return test if subject is test.args[0] else replace(test, args=(subject,))


def _in_branches(choice: ir.Expr, test: Callable[[ir.Expr], ir.Expr]) -> ir.Expr:
    condition, then, otherwise = ir.operands(choice)
    return simplify(either(condition, test(then), test(otherwise)), Facts())


def is_table(expr: ir.Expr) -> bool:
    """Whether it is a constant, or a choice of them."""
    if isinstance(expr, ir.Call) and expr.op == "if":
        return all(map(is_table, expr.args[1:]))
    return isinstance(expr, ir.Const) and expr != NULL


def _sum_as_count(items: ir.Each, body: ir.Expr) -> ir.Expr | None:
    """A sum of ones as the length of a list."""
    match body:
        case ir.Const(ir.Json("1")):
            test: ir.Expr = TRUE
        case ir.Call("if", (test, ir.Const(ir.Json("1")), ir.Const(ir.Json("0")))):
            pass
        case _:
            return None
    item = ir.Var(items.var, item_sort(items.over.sort))
    return make("len", loop("map", item, items.over, item, conjoin(items.where or TRUE, test)))


def _peephole_loop(expr: ir.Each) -> ir.Expr:
    if expr.where == TRUE:
        expr = replace(expr, where=None)
    over, is_test = expr.over, expr.op in ("all", "any")
    if expr.op == "map" and expr.where is None and isinstance(expr.body, ir.Var) and expr.body.name == expr.var:
        return over if expr.sort.item == over.sort.item else expr
    if is_test and (expr.body == const(expr.op == "all") or expr.where == FALSE):
        return const(expr.op == "all")
    if is_test and isinstance(over, ir.Call) and over.op in ("distinct", "reverse", "sorted"):
        return _peephole_loop(replace(expr, over=over.args[0]))
    if isinstance(over, ir.Each) and over.op == "map" and expr.op != "sort_by":
        parts = (expr.body, expr.where or TRUE)
        uses = sum(isinstance(part, ir.Var) and part.name == expr.var for part in ir.subexpressions(*parts))
        if (uses <= 1 or size(over.body) <= 3) and (over.var == expr.var or over.var not in names_in(*parts)):
            body, where = (substitute(part, {expr.var: over.body}) for part in parts)
            fused = ir.Each(expr.op, over.var, over.over, body, expr.sort, conjoin(over.where or TRUE, where))
            return _peephole_loop(fused)
    return expr
