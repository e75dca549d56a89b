"""A body that only tests and refuses, as one rule for each refusal."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

from contractc import ir
from contractc.ir.expressions import Body, with_holes
from contractc.rules.logic import FALSE, TRUE, Facts, is_path, loop, names_in, simplify, size
from contractc.rules.operations import CORE
from contractc.rules.passes.characters import with_patterns
from contractc.rules.passes.folds import first
from contractc.rules.passes.jumps import ends
from contractc.rules.passes.phrasing import rephrase
from contractc.rules.passes.variables import assignment_counts, is_cheap, uses
from contractc.rules.rewrite import conjoin, disjoin, negate, substitute

_MOST_GROWTH = 1.5
_SLACK = 24
_MOST_REPEATED = 12
_MOST_FORCED = 20_000


class _NotPlain(Exception):
    """It needs a function."""


def to_rules(body: Body, code: str, *, forced: bool = False) -> tuple[ir.Rule, ...] | None:
    """None if it needs a function; or, unless `forced`, if that would be much shorter or quicker."""
    if any(count > 1 for count in assignment_counts(*body).values()):
        return None
    if not forced and _repeated_work(body) > _MOST_REPEATED:
        return None
    own = sum(size(*ir.evaluated(each)) for each in ir.statements(body) if not isinstance(each, ir.Refuse))
    extractor = _Extractor(_MOST_FORCED if forced else int(own * _MOST_GROWTH) + _SLACK, forced)
    try:
        extractor.visit(body, ())
    except _NotPlain:
        return None
    rules = []
    for failing, refusal in extractor.found:
        test = simplify(with_patterns(simplify(negate(failing), Facts())), Facts())
        if test != TRUE:
            rules.append(
                ir.Rule(rephrase(test), refusal.code or code, with_holes(refusal.message, rephrase), refusal.at)
            )
    return tuple(rules)


def _repeated_work(body: Body) -> int:
    """How much would be said again if each variable's value took its place."""
    counts = Counter(name for each in ir.statements(body) for expr in ir.evaluated(each) for name, _ in uses(expr))
    values = ((each.target.name, each.value) for each in ir.statements(body) if isinstance(each, ir.Assign))
    return sum(
        (counts[name] - 1) * sum(map(_weight, ir.subexpressions(with_patterns(value))))
        for name, value in values
        if counts[name] > 1 and not is_path(value)
    )


def _weight(expr: ir.Expr) -> int:
    if isinstance(expr, ir.Regex | ir.Each):
        return _MOST_REPEATED
    return _MOST_REPEATED // 2 if isinstance(expr, ir.Call) and expr.op not in CORE and expr.op != "cast" else 1


@dataclass
class _Extractor:
    room: int
    forced: bool
    values: dict[str, ir.Expr] = field(default_factory=dict)
    depths: dict[str, int] = field(default_factory=dict)
    """How many loops are around each variable's assignment."""
    found: list[tuple[ir.Expr, ir.Refuse]] = field(default_factory=list)

    def visit(self, body: Body, guards: tuple[ir.Expr | ir.For, ...]) -> ir.Expr:
        """Returns when the body accepts. An earlier refusal leaves no guard, as its own rule comes first."""
        depth, accepts = sum(isinstance(guard, ir.For) for guard in guards), []
        for statement in body:
            match statement:
                case ir.Assign():
                    self.values[statement.target.name] = self._value(statement.value, depth)
                    self.depths[statement.target.name] = depth
                case ir.If():
                    test = self._value(statement.test, depth)
                    then = self.visit(statement.then, (*guards, test))
                    if ends(statement.then) and then == FALSE:
                        otherwise = self.visit(statement.otherwise, guards)
                    else:
                        otherwise = conjoin(negate(test), self.visit(statement.otherwise, (*guards, negate(test))))
                    returned = simplify(disjoin(conjoin(test, then), otherwise), Facts())
                    if returned != FALSE:
                        accepts.append(returned)
                        guards = (*guards, negate(returned))
                case ir.For():
                    header = replace(statement, over=self._value(statement.over, depth))
                    if self.visit(statement.body, (*guards, header)) != FALSE:
                        raise _NotPlain
                case ir.Return():
                    return TRUE
                case ir.Refuse():
                    self._refuse(statement, guards)
                case _:
                    raise _NotPlain
        return disjoin(*accepts)

    def _value(self, expr: ir.Expr, depth: int) -> ir.Expr:
        wanted = {}
        for name, is_repeated in uses(expr):
            if name in self.values:
                wanted[name] = self.values[name]
                if (is_repeated or self.depths[name] < depth) and not (self.forced or is_cheap(wanted[name])):
                    raise _NotPlain
        value = substitute(expr, wanted) if wanted else expr
        if size(value) > self.room:
            raise _NotPlain
        return value

    def _refuse(self, refusal: ir.Refuse, guards: tuple[ir.Expr | ir.For, ...]) -> None:
        def expand(hole: ir.Expr) -> ir.Expr:
            return substitute(hole, {name: self.values[name] for name in names_in(hole) & self.values.keys()})

        message = with_holes(refusal.message, expand)
        tests: list[ir.Expr] = []
        for guard in reversed(guards):
            if isinstance(guard, ir.For):
                if not self.forced and guard.item.name in names_in(
                    *(part for part in message if not isinstance(part, str))
                ):
                    raise _NotPlain  # Its message would have to look for the item again.
                failing = conjoin(*reversed(tests))
                message = with_holes(message, partial(first, guard.item, guard.over, failing))
                tests = [loop("any", guard.item, guard.over, failing)]
            else:
                tests.append(guard)
        failing = conjoin(*reversed(tests))
        self.room -= size(failing)
        if self.room < 0:
            raise _NotPlain
        message = with_holes(message, lambda hole: with_patterns(simplify(hole, Facts())))
        self.found.append((failing, replace(refusal, message=message)))
