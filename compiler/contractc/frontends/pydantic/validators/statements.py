"""Following a function's statements, to find when it raises and what it returns."""

import ast
import contextlib
import decimal
import logging
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import islice
from types import FunctionType

from contractc import ir
from contractc.frontends.pydantic.validators import operators
from contractc.frontends.pydantic.validators.constants import require_constant
from contractc.frontends.pydantic.validators.conversions import SCALARS, Loop, as_items, choose, collected, lift, whole
from contractc.frontends.pydantic.validators.expressions import Evaluator
from contractc.frontends.pydantic.validators.growth import IN_LOOP, Step, appended, flagged, grown
from contractc.frontends.pydantic.validators.idioms import (
    addition,
    as_conditions,
    flag,
    is_private,
    repeat_check,
    without_continue,
    without_leading_assignment,
)
from contractc.frontends.pydantic.validators.library import length
from contractc.frontends.pydantic.validators.logic import FALSE, TRUE, either
from contractc.frontends.pydantic.validators.messages import raised, text_of
from contractc.frontends.pydantic.validators.reading import unreadable
from contractc.frontends.pydantic.validators.refusals import Trace, of_first
from contractc.frontends.pydantic.validators.source import source_of
from contractc.frontends.pydantic.validators.values import (
    FIELDS_SET,
    Data,
    Known,
    Text,
    Untranslatable,
    Value,
)
from contractc.frontends.python.deferred import signature_of
from contractc.rules import SortError, call, conjoin, negate

_MODEL = ir.Var("value", ir.Sort("object"))
_DEEPEST_CALL = 8
_LARGEST_VALUE = 1000
_EXACT_DIGITS = 10_000
_LOG_LEVELS = frozenset({"debug", "info", "warning", "error", "critical"})
_IMPORTABLE = frozenset({"datetime", "decimal", "itertools", "math", "re", "string"})
_BREAK = "break"
"""Leaving a loop counts as a flag of this name."""


@dataclass(frozen=True, slots=True)
class _Flow:
    """How some statements end, when they do not raise."""

    goes_on: ir.Expr = TRUE
    """When the next statement is reached."""
    result: Value | None = None
    """What is returned otherwise."""

    @property
    def always_raises(self) -> bool:
        return self.goes_on == FALSE and self.result is None


def run(function: FunctionType, args: list[Value], keywords: Mapping[str, Value], trace: Trace) -> Value:
    """Translate a call: its raises go to `trace`, and its result is returned."""
    if function in trace.calls or len(trace.calls) >= _DEEPEST_CALL:
        raise Untranslatable("it is recursive")
    source = source_of(function)
    signature = signature_of(function, follow_wrapped=False)
    try:
        given = signature.bind(*args, **keywords).arguments
    except TypeError:
        raise Untranslatable from None
    names: dict[str, Value] = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            names[name] = collected([(TRUE, arg) for arg in given.get(name, ())], tuple)
        elif parameter.kind is not parameter.VAR_KEYWORD:
            if name not in given:
                require_constant(trace.provenance.of_default(function, name))
            names[name] = given.get(name, Known(parameter.default))
    trace.calls.append(function)
    try:
        flow = _Body(source, trace, run, names).block(source.body)
    finally:
        trace.calls.pop()
    return choose(flow.goes_on, Known(None), flow.result or Known(None))


def _merge(test: ir.Expr, a: Value | None, b: Value | None) -> Value | None:
    return choose(test, a, b) if a and b else a or b


@dataclass
class _Body(Evaluator):
    growing: dict[str, list[Step]] = field(default_factory=dict)
    """The totals, lists and flags of the loop being read, with what it does to each."""
    before: Mapping[str, Value] = field(default_factory=dict)
    """The names as they were before that loop."""
    loop_depth: int = 0
    """Where that loop is among the guards."""

    def block(self, statements: list[ast.stmt]) -> _Flow:
        flow = _Flow()
        pending = list(statements)
        while pending and flow.goes_on != FALSE:
            rest = list(pending)
            try:
                with self.trace.given(flow.goes_on), self.blaming(pending[0]):
                    step = self._next(pending)
            except Untranslatable as stop:
                stop.rest = rest
                raise
            if step.always_raises:
                return _Flow(FALSE, flow.result)
            flow = _Flow(conjoin(flow.goes_on, step.goes_on), _merge(flow.goes_on, step.result, flow.result))
            flow = replace(flow, goes_on=FALSE) if step.goes_on == FALSE else flow
        return flow

    def _next(self, pending: list[ast.stmt]) -> _Flow:
        """Take one statement off the list, or two that make an idiom."""
        if (check := repeat_check(pending)) and check.seen in self.growing:
            del pending[: check.statements]
            self._refuse_repeats(check.seen, check.key, check.failure)
            return _Flow()
        pending[:1] = without_leading_assignment(pending[0])
        match pending:
            case [ast.Assign(targets=[ast.Name(id=name)], value=text), ast.Raise(), *_]:
                self.names[name] = Text(text, replace(self, names=dict(self.names)))
                del pending[0]
            case [ast.With(items=items, body=body), ast.Raise(), *_] if all(map(self._is_arithmetic, items)):
                del pending[0]
                return self.block(body)
        node = pending.pop(0)
        return self.by_cases(lambda: self._statement(node), lambda test: self._if(test, [node], [node]))

    def _is_arithmetic(self, item: ast.withitem) -> bool:
        """Whether a context only makes arithmetic as a rule's is: exact, and a refusal when it has no answer."""
        match item:
            case ast.withitem(ast.Call(function, args, []), None):
                manager, given = self.constant(function), [self.constant(arg) for arg in args]
                if manager is contextlib.suppress:
                    return all(error in (OverflowError, decimal.Inexact) for error in given)
                return manager is decimal.localcontext and all(
                    isinstance(context, decimal.Context) and context.prec >= _EXACT_DIGITS for context in given
                )
        return False

    def _statement(self, node: ast.stmt) -> _Flow:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Return():
                return _Flow(FALSE, self.value(node.value) if node.value else Known(None))
            case ast.Raise(exc=ast.expr() as error):
                code, message = raised(error, self)
                self.trace.refuse(message, code, self.source.span(node))
                return _Flow(FALSE)
            case ast.Assert():
                with self.trace.given(negate(self.test(node.test))):
                    self.trace.refuse(text_of(node.msg, self) if node.msg else [], None, self.source.span(node))
            case ast.If():
                return self._if(self.test(node.test), node.body, node.orelse)
            case ast.Match():
                return self.block(as_conditions(node))
            case ast.For():
                return self._for(node)
            case ast.Break() if _BREAK in self.growing:
                self.growing[_BREAK].append((self._here(), Known(True)))
            case ast.Assign() if (name := flag(node)) in self.growing:
                self.growing[name].append((self._here(), self.value(node.value)))
            case ast.Assign([target], value) | ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign(target, self.value(value))
            case ast.Assign() if isinstance(node.value, ast.Constant):
                for target in node.targets:
                    self._assign(target, self.value(node.value))
            case _ if found := addition(node):
                self._add(found[0], self.value(found[1]), is_sum=isinstance(node, ast.AugAssign))
            case ast.AugAssign(target=ast.Name(id=name) as target) if name in self.names:
                self._assign(target, operators.binary(node.op, _immutable(self.names[name]), self.value(node.value)))
            case ast.Import(names=[ast.alias(name, alias)]) if name in _IMPORTABLE:
                self.names[alias or name] = Known(import_module(name))
            case ast.ImportFrom(str(name), aliases, 0) if name in _IMPORTABLE:
                module = Known(import_module(name))
                self.names |= {alias.asname or alias.name: self.attribute(module, alias.name) for alias in aliases}
            case ast.Expr(value=ast.Call() as report) if self._only_reports(report):
                pass
            case ast.Expr():
                self.value(node.value)
            case _:
                raise Untranslatable
        return _Flow()

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(value, Data) and next(islice(ir.subexpressions(value.expr), _LARGEST_VALUE, None), None):
            raise Untranslatable("the rule would be too large")
        if isinstance(target, ast.Attribute):
            self._set_field(target, value)
        else:
            self.bind(target, value)

    def _set_field(self, target: ast.Attribute, value: Value) -> None:
        """`self.name = value` in a model validator, where nothing else refers to the model."""
        model, name = self.value(target.value), ast.unparse(target.value)
        holders = [other for other, held in self.names.items() if isinstance(held, Data) and held.expr == _MODEL]
        is_direct = len(self.trace.calls) == 1 and not any(isinstance(guard, Loop) for guard in self.trace.guards)
        if not (self.trace.may_assign and is_direct and holders == [name] and isinstance(model, Data)):
            raise Untranslatable
        if target.attr not in (fields := model.fields or {}):
            raise Untranslatable
        changed = {target.attr: lambda _: value} | dict.fromkeys({FIELDS_SET} & fields.keys(), unreadable().read)
        self.names[name] = replace(model, fields={**fields, **changed})
        self.trace.has_assigned = True

    def _only_reports(self, node: ast.Call) -> bool:
        """Logging changes no verdict, provided that its arguments do nothing."""
        try:
            if isinstance(node.func, ast.Attribute) and node.func.attr in _LOG_LEVELS:
                owner = self.constant(node.func.value)
                is_log = owner is logging or isinstance(owner, logging.Logger)
            else:
                is_log = isinstance(node.func, ast.Name | ast.Attribute) and self.constant(node.func) in (
                    print,
                    warnings.warn,
                )
        except Untranslatable:
            return False
        for inner in ast.walk(node) if is_log else ():
            if isinstance(inner, ast.Call | ast.NamedExpr) and inner is not node:
                self.value(inner)
        return is_log

    def _if(self, test: ir.Expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> _Flow:
        if test in (TRUE, FALSE):
            return self.block(body if test == TRUE else otherwise)
        before = dict(self.names)
        with self.trace.given(test):
            first = self.block(body)
        after, self.names = self.names, before
        with self.trace.given(TRUE if first.always_raises else negate(test)):
            second = self.block(otherwise)
        if second.goes_on == FALSE:
            self.names = after
        elif first.goes_on != FALSE:
            for name, value in after.items():
                self.names[name] = choose(test, value, self.names.get(name, value))
        if first.always_raises or second.always_raises:
            return second if first.always_raises else first
        return _Flow(either(test, first.goes_on, second.goes_on), _merge(test, first.result, second.result))

    def _for(self, node: ast.For) -> _Flow:
        items, body = self.value(node.iter), without_continue(node.body)

        def unrolled() -> _Flow:
            if node.orelse or any(isinstance(inner, ast.Break) for inner in ast.walk(node)):
                raise Untranslatable("it may leave the loop early")
            flow = _Flow()
            for present, item in as_items(items).entries:
                self.bind(node.target, item)
                with self.trace.given(flow.goes_on):
                    step = self._if(present, body, [])
                if step.always_raises:
                    return _Flow(FALSE, flow.result)
                flow = _Flow(conjoin(flow.goes_on, step.goes_on), _merge(flow.goes_on, step.result, flow.result))
            return flow

        found = len(self.trace.refusals)
        try:
            flow: _Flow = self.passes(items, node.target, lambda each: self._pass(each, node, body), unrolled)
        except (Untranslatable, SortError):
            # What was not read might have left the loop early.
            del self.trace.refusals[found:]
            raise
        return flow

    def _pass(self, each_item: Loop, node: ast.For, body: list[ast.stmt]) -> _Flow:
        """Read a loop's body once, for all its items."""
        inside = [inner for part in (node.target, *node.body) for inner in ast.walk(part)]
        added = {name for name, _ in filter(None, map(addition, inside))}
        stored = [inner.id for inner in inside if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)]
        sums = [inner for inner in inside if isinstance(inner, ast.AugAssign) and addition(inner)]
        growing = [n for n in sorted(added) if stored.count(n) == sum(getattr(s.target, "id", "") == n for s in sums)]
        flags = [name for name in map(flag, inside) if name and stored.count(name) == 1 and name not in added]
        before, changed = self.names, dict.fromkeys([*stored, *added], IN_LOOP)
        frame = replace(self, names=before | changed, before=before, loop_depth=len(self.trace.guards))
        frame.growing = {name: [] for name in (*growing, *flags) if name in before} | {_BREAK: []}
        frame.bind(node.target, each_item.item)
        found = len(self.trace.refusals)
        with self.trace.given(each_item):
            flow = frame.block(body)

        self.names = before | changed
        for name in changed:  # An outer loop cannot follow what an inner one does.
            self.growing.pop(name, None)
        breaks = frame.growing.pop(_BREAK)
        steps = [(name, step) for name, each in frame.growing.items() for step in each]
        # Stopping early makes no difference to a loop that only notes that it has stopped.
        only_notes = len(breaks) == 1 and all(name in flags and at == breaks[0][0] for name, (at, _) in steps)
        if breaks and (not only_notes or flow.result or len(self.trace.refusals) > found):
            raise Untranslatable("it may leave the loop early")
        if flow.result is None:
            for name, each in frame.growing.items():
                self.names[name] = (flagged if name in flags else grown)(before[name], each)
            return self._if(breaks[0][0].test("all", FALSE) if breaks else TRUE, node.orelse, [])
        if node.orelse:
            raise Untranslatable
        is_fixed = isinstance(flow.result, Known) or any(flow.result is value for value in before.values())
        if not is_fixed or len(self.trace.refusals) > found:
            raise Untranslatable("it returns from inside a loop")
        return _Flow(each_item.test("all", flow.goes_on), flow.result)

    def _here(self) -> Loop:
        """The loop being read, for just the items that reach the current statement."""
        each_item, *tests = self.trace.guards[self.loop_depth :]
        assert isinstance(each_item, Loop)
        for test in tests:
            if isinstance(test, Loop):
                raise Untranslatable
            each_item = each_item.only(test)
        return each_item

    def _add(self, name: str, value: Value, *, is_sum: bool) -> None:
        """`name += value`, or `name.append(value)`."""
        if name not in self.names or not (is_sum or is_private(name, self.source.tree)):
            raise Untranslatable
        if is_sum:
            _immutable(self.before[name] if name in self.growing else self.names[name])
        if name in self.growing:
            self.growing[name].append((self._here(), value))
        elif is_sum:
            self._assign(ast.Name(name), operators.binary(ast.Add(), self.names[name], value))
        else:
            self.names[name] = appended(self.names[name], value)

    def _refuse_repeats(self, seen: str, key: ast.expr, failure: list[ast.stmt]) -> None:
        start = self.before[seen]
        if self.growing[seen] or not is_private(seen, self.source.tree) or not isinstance(start, Known) or start.value:
            raise Untranslatable
        each_item = replace(self._here(), item=self.value(key))
        self.growing[seen].append((each_item, each_item.item))
        keys = each_item.collect(each_item.item)
        repeats = negate(operators.equal(length(replace(keys, cls=set)), length(keys)))
        aside = replace(
            self, trace=Trace(self.trace.provenance, calls=self.trace.calls), names=dict(self.names), growing={}
        )
        if not aside.block(failure).always_raises or len(aside.trace.refusals) != 1:
            raise Untranslatable
        (rule,), others = aside.trace.refusals, each_item.copy()
        twins = others.only(call("eq", whole(lift(others.item)).expr, whole(lift(each_item.item)).expr))
        repeated = each_item.only(operators.order("gt", length(twins.collect(Data(others.var, None))), Known(1)))
        with_outer = replace(self.trace, guards=[*self.trace.guards[: self.loop_depth], repeats])
        with_outer.refuse([of_first(part, repeated) for part in rule.message], rule.code, rule.span)


def _immutable(value: Value) -> Value:
    """The target of `+=` and its kin, which would alter a list in place."""
    if lift(value).cls not in SCALARS:
        raise Untranslatable
    return value
