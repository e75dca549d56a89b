"""One transform for each kind of Python statement."""

import ast
import contextlib
import decimal
import importlib
import warnings
from collections.abc import Callable, Sequence
from functools import partial

from contractc.pyeval import objects, subscripts, types
from contractc.pyeval.expressions import Expressions
from contractc.pyeval.frames import bound_names, own_nodes
from contractc.pyeval.loops import iterate
from contractc.pyeval.matching import Matcher
from contractc.pyeval.memory import cases, class_of, constant_of, contents
from contractc.pyeval.mutation import havoc, update
from contractc.pyeval.primitives import formatting
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import NONE, UNDEFINED, Constant, Error, Symbolic, Value, leaves
from contractc.rules import SortError, negate
from contractc.rules.logic import FALSE, TRUE

_EXACT_DIGITS = 1000
_MOST_UNROLLED = 100
_IN_PLACE: dict[tuple[type | None, type], str] = {
    (list, ast.Add): "extend",
    (set, ast.BitOr): "update",
    (dict, ast.BitOr): "update",
}


class Statements(Expressions):
    _handled: Value = NONE
    """What a bare `raise` raises."""

    def run(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            self.m.spend()
            with self.m.checkpoint() as undo:
                try:
                    self.blame(node)
                    getattr(self, f"_{type(node).__name__.lower()}", _unsupported)(node)
                except Crash as crash:
                    self.m.throw(Error(crash.cls))
                except (Unsupported, SortError) as cause:
                    undo()
                    self._give_up(node, getattr(cause, "why", ""))

    def _give_up(self, node: ast.stmt, why: str) -> None:
        """Assume of a statement all that its syntax allows."""
        m, inside = self.m, own_nodes(node)
        if not why or not m.syntax or m.syntax[0] is not self.frame:
            self.blame(node)
        reason = m.reason(why)
        for name in {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}:
            if (slot := self.frame.slot(name)) in m.state.slots:
                havoc(m, m.state.slots[slot], reason)
        for name in bound_names(node):
            if slot := self.frame.slot(name):
                m.state.slots[slot] = m.unknown(reason)
        m.may_raise(reason)
        targets = [self.frame.result] * any(isinstance(each, ast.Return) for each in inside)
        if self.frame.loops and any(isinstance(each, ast.Break | ast.Continue) for each in inside):
            targets += self.frame.loops[-1]
        for label in filter(None, targets):
            m.branch(m.unknown_test(reason), partial(m.jump, label, m.unknown(reason)))
        if self.frame.on_yield and any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inside):
            iterate(m, m.unknown(reason), self.frame.on_yield)

    def _expr(self, node: ast.Expr) -> None:
        self._for_effect = node.value
        self.value(node.value)

    def _pass(self, node: ast.stmt) -> None:
        pass

    _nonlocal = _global = _pass

    def _assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value if len(node.targets) == 1 else self.m.bind(value))

    def _annassign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def _augassign(self, node: ast.AugAssign) -> None:
        old, store = self._load_for_update(node.target)
        operand = self.value(node.value)

        def one(case: Value, held: Value) -> Value:
            cls = class_of(held)
            if name := _IN_PLACE.get((cls, type(node.op))):
                self.m.call(self.m.attribute(case, name), [operand])
                return case
            result = self.binary(node, node.op, held, operand)
            if cls in (list, set):
                update(self.m, case, lambda _: contents(self.m, result, lambda new: new))
            return case if cls in (list, set) else result

        store(cases(self.m, old, lambda case: contents(self.m, case, partial(one, case))))

    def _load_for_update(self, target: ast.expr) -> tuple[Value, Callable[[Value], None]]:
        """A target's value, and how to assign to it without evaluating its parts again."""
        m = self.m
        if isinstance(target, ast.Attribute):
            owner, name = self.value(target.value), self.mangle(target.attr)
            old = self.or_unknown(target, partial(m.attribute, owner, name), owner)
            return old, partial(objects.set_attribute, m, owner, name)
        if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
            whole, key = self.value(target.value), self.value(target.slice)
            old = self.or_unknown(target, partial(subscripts.subscript, m, whole, key), whole, key, may_raise=False)
            return old, partial(subscripts.set_item, m, whole, key)
        return self.value(target), partial(self.assign, target)

    def _delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
                whole, key = self.value(target.value), self.value(target.slice)
                self.m.call(self.m.attribute(whole, "pop"), [key])
            elif isinstance(target, ast.Name):
                self.assign_name(target.id, UNDEFINED)
            else:
                raise Unsupported

    def _functiondef(self, node: ast.FunctionDef) -> None:
        function = self._lambda(node)
        for decorator in reversed(node.decorator_list):
            function = self.m.call(self.value(decorator), [function])
        self.assign_name(node.name, function)

    def _import(self, node: ast.Import) -> None:
        for alias in node.names:
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            self._module(alias.name)
            self.assign_name(alias.asname or name, self._module(name))

    def _importfrom(self, node: ast.ImportFrom) -> None:
        module = self._module("." * node.level + (node.module or ""))
        for alias in node.names:
            if isinstance(module, Constant) and not hasattr(module.value, alias.name):
                self._module(f"{module.value.__name__}.{alias.name}")
            self.assign_name(alias.asname or alias.name, self.m.attribute(module, alias.name))

    def _module(self, name: str) -> Value:
        try:
            return Constant(importlib.import_module(name, self.frame.function.__globals__.get("__package__")))
        except (Exception, SystemExit):
            raise Unsupported("it cannot be imported") from None

    # Control

    def _if(self, node: ast.If) -> None:
        self.m.branch(self.test(node.test), lambda: self.run(node.body), lambda: self.run(node.orelse))

    def _match(self, node: ast.Match) -> None:
        subject = self.m.bind(self.value(node.subject))

        def from_case(at: int) -> None:
            if at < len(node.cases):
                case = node.cases[at]
                fits = Matcher(self).test(case.pattern, subject)
                fits = self.m.test(fits, lambda: self.test(case.guard) if case.guard else TRUE, lambda: FALSE)
                self.m.branch(fits, lambda: self.run(case.body), lambda: from_case(at + 1))

        from_case(0)

    def _return(self, node: ast.Return) -> None:
        assert self.frame.result
        value = self.value(node.value) if node.value else NONE
        self.blame(node)
        self.m.jump(self.frame.result, value)

    def _break(self, node: ast.Break) -> None:
        self.m.jump(self.frame.loops[-1][0])

    def _continue(self, node: ast.Continue) -> None:
        self.m.jump(self.frame.loops[-1][1])

    def _loop(self, node: ast.For | ast.While, repeat: Callable[[Callable[[], None]], None]) -> None:
        end = self.m.label("loop")

        def once() -> None:
            step = self.m.label("step")
            self.frame.loops.append((end, step))
            try:
                self.m.with_label(step, lambda: self.run(node.body))
            finally:
                self.frame.loops.pop()

        def whole() -> None:
            repeat(once)
            self.run(node.orelse)

        self.m.with_label(end, whole)

    def _for(self, node: ast.For) -> None:
        items = self.value(node.iter)

        def repeat(once: Callable[[], None]) -> None:
            def visit(item: Value) -> None:
                self.assign(node.target, item)
                once()

            self.blame(node)
            iterate(self.m, items, visit, getattr(node.target, "id", "_item"))

        self._loop(node, repeat)

    def _while(self, node: ast.While) -> None:
        def repeat(once: Callable[[], None]) -> None:
            for _ in range(_MOST_UNROLLED):
                if (test := self.m.simplify(self.test(node.test))) == FALSE:
                    return
                if test != TRUE:
                    break
                once()
            self.blame(node)
            raise Unsupported("nothing bounds how often it repeats")

        self._loop(node, repeat)

    # Exceptions

    def _assert(self, node: ast.Assert) -> None:
        def fail() -> Value:
            return self.m.throw(
                Error(AssertionError, formatting.message_parts(self.m, self.value(node.msg)) if node.msg else ())
            )

        self.m.branch(negate(self.test(node.test)), fail)

    def _raise(self, node: ast.Raise) -> None:
        def one(error: Value) -> Value:
            if isinstance(error, Constant) and isinstance(error.value, type):
                error = self.m.call(error)
            elif isinstance(error, Constant) and isinstance(error.value, BaseException):
                error = Error(type(error.value), (str(error.value),))
            return self.m.throw(error if isinstance(error, Error) else Error(None))

        cases(self.m, self.value(node.exc) if node.exc else self._handled, one)

    def _try(self, node: ast.Try) -> None:
        if not all(map(self._is_cleanup, own_nodes(*node.finalbody))):
            raise Unsupported("its `finally` does more than clean up")

        def handler(clause: ast.ExceptHandler) -> Callable[[Value], None]:
            def handle(error: Value) -> None:
                if clause.name:
                    self.assign_name(clause.name, error)
                outer, self._handled = self._handled, self.m.bind(error)
                try:
                    self.run(clause.body)
                finally:
                    self._handled = outer

            return handle

        handlers = [(self._exceptions(*filter(None, [clause.type])), handler(clause)) for clause in node.handlers]
        self.m.try_except(lambda: self.run(node.body), handlers, lambda _: self.run(node.orelse))
        self.run(node.finalbody)

    def _is_cleanup(self, node: ast.AST) -> bool:
        """Whether a part of a `finally`, which is followed only when nothing leaves the `try`, alters nothing known."""
        if isinstance(node, ast.Name):
            value = self.m.state.slots.get(self.frame.slot(node.id), NONE)
            return isinstance(node.ctx, ast.Load) and not any(map(_may_change, leaves(value)))
        return not isinstance(node, ast.Raise | ast.Return | ast.Assert | ast.Break | ast.Continue)

    def _exceptions(self, *nodes: ast.expr) -> tuple[type[BaseException], ...]:
        found = [constant_of(self.m, self.value(node)) for node in nodes]
        if not all(found):
            raise Unsupported("what it catches is not known")
        classes: list[type[BaseException]] = []
        for each in filter(None, found):
            classes += each.value if isinstance(each.value, tuple) else [each.value]
        return tuple(classes) or (BaseException,)

    def _with(self, node: ast.With, at: int = 0) -> None:
        if at == len(node.items):
            return self.run(node.body)
        item = node.items[at]
        call = item.context_expr
        if item.optional_vars or not isinstance(call, ast.Call):
            raise Unsupported
        if not (manager := constant_of(self.m, self.value(call.func))):
            raise Unsupported
        if manager.value is contextlib.suppress:
            self.m.try_except(lambda: self._with(node, at + 1), [(self._exceptions(*call.args), lambda _: None)])
            return None
        if not _changes_nothing(manager.value, [constant_of(self.m, self.value(arg)) for arg in call.args]):
            raise Unsupported
        return self._with(node, at + 1)


def _changes_nothing(manager: object, args: Sequence[Constant | None]) -> bool:
    """Whether a context manager makes no difference to a rule, whose decimal arithmetic is always exact."""
    if manager is decimal.localcontext:
        return bool(args and args[0] and args[0].value.prec >= _EXACT_DIGITS)
    return manager in (warnings.catch_warnings, contextlib.nullcontext)


def _unsupported(node: ast.stmt) -> None:
    raise Unsupported


def _may_change(value: Value) -> bool:
    return types.is_mutable(value.type) if isinstance(value, Symbolic) else not isinstance(value, Constant | Error)
