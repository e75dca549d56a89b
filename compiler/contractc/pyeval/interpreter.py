"""Running a function whose source can be read."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import FunctionType
from typing import Any

from contractc.provenance import Provenance
from contractc.pyeval import calls, objects
from contractc.pyeval.frames import Frame, outline
from contractc.pyeval.machine import Machine
from contractc.pyeval.signals import OutOfFuel, Unsupported
from contractc.pyeval.statements import Statements
from contractc.pyeval.values import NONE, Closure, Stream, Value, Visit

_MOST_CALLS = 24
_MOST_RECURSIONS = 2
_FOREIGN_FUEL = 1500
"""How much of another package's code one call may run. What needs more is seldom translatable."""
_RECURSIVE_FUEL = 600
"""How far a function is followed if it is known to go deeper than can be. A walk over all of a model may be vast."""
_MOST_UNKNOWN_CALLS = 20
"""A helper that makes more is at work in the backend, with files or the network, and counts as unknown itself."""
_LEAST_HELPER_DEPTH = 2
"""The validator may be inside a decorator's wrapper."""
_RECURSIVE = "it calls itself"


@dataclass
class _Abandoned(Exception):
    frame: Frame
    """Of the call that is given up."""
    why: str = ""


class Interpreter(Machine):
    def __init__(self, provenance: Provenance, host: Any = None) -> None:
        super().__init__(provenance, host)
        self._running: list[tuple[ast.AST, Frame]] = []

    def call(self, function: Value, args: Sequence[Value] = (), keywords: Mapping[str, Value] | None = None) -> Value:
        return calls.call(self, function, args, keywords or {}, self._run)

    def attribute(self, owner: Value, name: str) -> Value:
        return objects.attribute(self, owner, name)

    def helper_name(self) -> str | None:
        names = [getattr(node, "name", None) for node, _ in self._running]
        return next(filter(None, names), None) if names and not names[0] else None

    def _run(self, function: FunctionType | Closure, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        node = function.node if isinstance(function, Closure) else self.provenance.syntax(function)
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            raise Unsupported("it is asynchronous" if node else "its source is not available")
        if len(self._running) >= _MOST_CALLS:
            raise Unsupported("its calls go too deep")
        for _, helper in self._running[_LEAST_HELPER_DEPTH:][:1]:
            if self.unknown_calls - helper.unknown_calls_before > _MOST_UNKNOWN_CALLS:
                raise _Abandoned(helper)
        if len(own := [frame for other, frame in self._running if other is node]) >= _MOST_RECURSIONS:
            is_costly = self.spent - own[0].spent_before > _RECURSIVE_FUEL
            raise _Abandoned(own[0], _RECURSIVE) if is_costly else Unsupported(_RECURSIVE)
        body, names, is_generator = outline(node)
        if isinstance(function, Closure):
            frame = Frame(function.frame.function, names, function.frame, is_foreign=function.frame.is_foreign)
        else:
            frame = Frame(function, names, is_foreign=self._is_foreign(function))
        given = calls.bound_arguments(self, node.args, args, keywords, lambda name: self._default(function, name))
        frame.first = next(iter(given.values()), None)

        def whole() -> Value:
            for name, value in given.items():
                self.state.slots[frame, name] = self.bind(value, name)
            Statements(self, frame).run(body)
            return NONE

        def run(on_yield: Visit | None = None) -> Value:
            frame.result = self.label(getattr(node, "name", "call"), frame)
            frame.on_yield = on_yield and partial(self._resume, on_yield, self.handlers)
            if self.takes_result:
                frame.result.instead, self.takes_result = self.takes_result, None
            enters_package = frame.is_foreign and not self._running[-1][1].is_foreign
            syntax, spare = self.syntax, max(0, self.fuel - _FOREIGN_FUEL) * enters_package
            self._running.append((node, frame))
            self.fuel, frame.spent_before, frame.unknown_calls_before = (
                self.fuel - spare,
                self.spent,
                self.unknown_calls,
            )
            try:
                return self.with_label(frame.result, whole)
            except _Abandoned as signal:
                if signal.frame is not frame:
                    raise
                raise Unsupported(signal.why) from None
            except OutOfFuel:
                if not spare:
                    raise
                raise Unsupported from None
            finally:
                self._running.pop()
                self.syntax, self.fuel = syntax, self.fuel + spare

        return Stream(run, next(self.ids)) if is_generator else run()

    def _resume(self, visit: Visit, handlers: list[Any], item: Value) -> None:
        """Go back to the code that asked a generator for an item, whose exceptions the generator does not catch."""
        inner, self.handlers = self.handlers, handlers
        try:
            visit(item)
        finally:
            self.handlers = inner

    def _is_foreign(self, function: FunctionType) -> bool:
        """Whether it is in an installed package other than the validator's own."""
        if not self._running or function.__module__.startswith("contractc."):
            return bool(self._running)
        own = self._running[0][1].function.__module__.partition(".")[0]
        return "site-packages" in function.__code__.co_filename and function.__module__.partition(".")[0] != own

    def _default(self, function: FunctionType | Closure, name: str) -> Value | None:
        if isinstance(function, Closure):
            return function.defaults.get(name)
        code = function.__code__
        names = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
        defaults |= function.__kwdefaults__ or {}
        if name not in defaults:
            return None
        return objects.constant_or_unknown(self, defaults[name], lambda: self.provenance.of_default(function, name))
