"""The patterns of a `match` statement."""

import ast
from collections.abc import Callable, Sequence
from functools import partial

from contractc import ir
from contractc.pyeval import subscripts
from contractc.pyeval.expressions import Expressions
from contractc.pyeval.memory import constant_of
from contractc.pyeval.primitives import classes, sequences
from contractc.pyeval.primitives.comparisons import contains, equal, identical, order, truth
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import Constant, Value, boolean
from contractc.rules import negate
from contractc.rules.logic import FALSE, TRUE

Test = Callable[[], ir.Expr]


class Matcher:
    def __init__(self, code: Expressions) -> None:
        self.code, self.m = code, code.m

    def test(self, pattern: ast.pattern, subject: Value) -> ir.Expr:
        """Whether a value fits a pattern, whose names are then bound."""
        m = self.m
        match pattern:
            case ast.MatchValue():
                return equal(m, subject, self.code.value(pattern.value))
            case ast.MatchSingleton():
                return identical(m, subject, Constant(pattern.value))
            case ast.MatchAs() | ast.MatchStar():
                if pattern.name:
                    self.code.assign_name(pattern.name, subject)
                inner = getattr(pattern, "pattern", None)
                return self.test(inner, subject) if inner else TRUE
            case ast.MatchOr():
                return negate(self._all([partial(self._fails, option, subject) for option in pattern.patterns]))
            case ast.MatchClass():
                return self._class(pattern, subject)
            case ast.MatchSequence():
                return self._sequence(pattern, subject)
            case ast.MatchMapping() if not pattern.rest:
                tests: list[Test] = [lambda: self._is(subject, Constant(dict))]
                for key, part in zip(map(self.code.value, pattern.keys), pattern.patterns, strict=True):
                    tests += (partial(contains, m, subject, key), partial(self._item, part, subject, key))
                return self._all(tests)
        raise Unsupported

    def _fails(self, pattern: ast.pattern, subject: Value) -> ir.Expr:
        return negate(self.test(pattern, subject))

    def _item(self, pattern: ast.pattern, subject: Value, key: Value) -> ir.Expr:
        return self.test(pattern, subscripts.subscript(self.m, subject, key))

    def _attribute(self, pattern: ast.pattern, subject: Value, name: str) -> ir.Expr:
        return self.test(pattern, self.m.attribute(subject, name))

    def _all(self, tests: Sequence[Test]) -> ir.Expr:
        return self.m.test(tests[0](), lambda: self._all(tests[1:]), lambda: FALSE) if tests else TRUE

    def _is(self, subject: Value, cls: Value) -> ir.Expr:
        return truth(self.m, classes.is_instance(self.m, subject, cls))

    def _class(self, pattern: ast.MatchClass, subject: Value) -> ir.Expr:
        if not (cls := constant_of(self.m, self.code.value(pattern.cls))):
            raise Unsupported
        tests: list[Test] = [lambda: self._is(subject, cls)]
        if pattern.patterns and not hasattr(cls.value, "__match_args__"):
            return self._all([*tests, lambda: self.test(pattern.patterns[0], subject)])
        names = (*getattr(cls.value, "__match_args__", ())[: len(pattern.patterns)], *pattern.kwd_attrs)
        for name, part in zip(names, (*pattern.patterns, *pattern.kwd_patterns), strict=True):
            tests.append(partial(self._attribute, part, subject, name))
        return self._all(tests)

    def _sequence(self, pattern: ast.MatchSequence, subject: Value) -> ir.Expr:
        m, parts = self.m, pattern.patterns
        starred = next((at for at, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)

        def has_room() -> ir.Expr:
            size = m.call(Constant(len), [subject])
            if starred is None:
                return equal(m, size, Constant(len(parts)))
            return order(m, "ge", size, Constant(len(parts) - 1))

        def items_fit() -> ir.Expr:
            slot = (next(m.ids), "_fits")

            def each(items: list[Value]) -> None:
                tests = [partial(self.test, part, item) for part, item in zip(parts, items, strict=True)]
                m.state.slots[slot] = boolean(self._all(tests))

            sequences.unpack(m, subject, len(parts), starred, each)
            return truth(m, m.state.slots.pop(slot))

        return self._all([lambda: self._is(subject, Constant((list, tuple))), has_room, items_fit])
