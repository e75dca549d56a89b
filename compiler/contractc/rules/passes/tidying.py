"""The passes that preserve a body's meaning, run to a fixed point."""

from functools import partial

from contractc import ir
from contractc.ir.expressions import Body, with_bodies, with_evaluated
from contractc.rules.logic import FALSE, TRUE, Facts, names_in, simplify
from contractc.rules.passes.folds import without_plain_folds
from contractc.rules.passes.jumps import ends, restructure
from contractc.rules.passes.variables import assignment_counts, inline, without_dead_code
from contractc.rules.rewrite import negate

_MOST_ROUNDS = 12


def tidy(body: Body, *, forced: bool = False) -> Body:
    """With `forced`, it does without variables even where that makes the code longer or slower."""
    for _ in range(_MOST_ROUNDS):
        before = body
        body = without_plain_folds(inline(restructure(without_dead_code(body)), forced=forced))
        changing = {name for name, count in assignment_counts(*body).items() if count > 1}
        body = _simplify(body, Facts(), changing)
        if body == before:
            break
    return body


def _simplify(body: Body, facts: Facts, changing: set[str]) -> Body:
    done: list[ir.Statement] = []
    for statement in body:
        statement = with_evaluated(statement, partial(simplify, facts=facts))
        if not isinstance(statement, ir.If):
            done.append(with_bodies(statement, partial(_simplify, facts=facts, changing=changing)))
        elif statement.test in (TRUE, FALSE):
            done += _simplify(statement.then if statement.test == TRUE else statement.otherwise, facts, changing)
        else:
            test, is_steady = statement.test, not names_in(statement.test) & changing
            holds, fails = (facts.assuming(test), facts.assuming(negate(test))) if is_steady else (facts, facts)
            then = _simplify(statement.then, holds, changing)
            done.append(ir.If(test, then, _simplify(statement.otherwise, fails, changing)))
            facts = fails if ends(then) else facts
    return tuple(done)
