"""Name resolution: local variables, then closure cells, globals and built-ins."""

import ast
import builtins
from types import ModuleType

from contractc.pyeval import objects
from contractc.pyeval.frames import Frame
from contractc.pyeval.machine import Machine
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import UNDEFINED, Choice, Constant, Ref, Symbolic, Value
from contractc.rules.logic import FALSE, TRUE


class Scope:
    def __init__(self, m: Machine, frame: Frame) -> None:
        self.m, self.frame = m, frame

    def blame(self, node: ast.AST) -> None:
        if not self.frame.is_foreign:
            self.m.syntax = (self.frame, node)

    def _name(self, node: ast.Name, *attributes: str) -> Value:
        self.blame(node)
        if slot := self.frame.slot(node.id):
            return self._resolve(self.m.state.slots.get(slot, UNDEFINED))
        function = self.frame.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        is_own = node.id in cells or node.id in function.__globals__
        namespace = function.__globals__ if is_own else vars(builtins)
        try:
            value = cells[node.id].cell_contents if node.id in cells else namespace[node.id]
        except (KeyError, ValueError):
            return self.m.unknown("it is not defined")
        if isinstance(value, ModuleType) or not is_own:
            return Constant(value)
        for name in attributes:
            value = getattr(value, name)
        return objects.constant_or_unknown(
            self.m, value, lambda: self.m.provenance.of_name(function, node.id, *attributes)
        )

    def _resolve(self, value: Value) -> Value:
        while isinstance(value, Choice) and (test := self.m.simplify(value.test)) in (TRUE, FALSE):
            value = value.then if test == TRUE else value.otherwise
        if value is UNDEFINED:
            raise Unsupported("it is not assigned")
        return value

    def assign_name(self, name: str, value: Value) -> None:
        if not (slot := self.frame.slot(name)):
            raise Unsupported("it assigns to a global")
        self.m.state.slots[slot] = self.m.bind(value, name)
        if isinstance(value, Ref) and isinstance(held := self.m.state.slots.get(value), Symbolic):
            self.m.name(held.expr, name)

    def mangle(self, name: str) -> str:
        classes = self.frame.function.__qualname__.split(".")[:-1]
        is_private = name.startswith("__") and not name.endswith("__") and classes and classes[-1] != "<locals>"
        return f"_{classes[-1].lstrip('_')}{name}" if is_private else name
