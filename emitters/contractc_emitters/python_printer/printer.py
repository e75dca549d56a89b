"""The whole rule language, for a module that stands alone."""

from collections.abc import Callable, Collection

from contractc.api import ir
from contractc_emitters.python_printer.functions import expressions
from contractc_emitters.python_printer.module import Module
from contractc_emitters.python_printer.runtime import runtime_blocks
from contractc_emitters.python_printer.syntax import Doc, call, fit, literal, string


class Printer:
    """Prints for one module. Its code reads JSON values, and needs only the standard library.

    `test_of` gives code for a function that says whether a value fits a type. `taken` has the module's own names.
    """

    def __init__(self, test_of: Callable[[ir.Type], str], *, taken: Collection[str] = (), width: int = 100) -> None:
        self._module = Module(width, {*taken, "value"})
        self._module.check_of = test_of

    def function(self, expr: ir.Expr) -> str:
        """A function from `value` to the result. It raises where there is no answer. Raises `Untranslatable`."""
        return fit(self._lambda(expr), self._module.width)

    def rule(self, rule: ir.Rule) -> str:
        """An object whose `holds(value)` never raises, and whose `issue(value)` has a path, a code and a message."""
        names = expressions(self._module, {"value": "value"})
        parts = (string(p) if isinstance(p, str) else ["lambda value: (", names.hole(p).doc, ")"] for p in rule.message)
        message: Doc = ["[", [[part, ", "] for part in parts], "]"]
        made = self._module.helper("RefusingRule"), self._lambda(rule.test), string(rule.code), message
        return fit(call(*made, at=literal(rule.at) if rule.at else None), self._module.width)

    def declarations(self) -> list[str]:
        """The imports and top-level blocks that the code so far needs above it. Call it once, at the end."""
        module = self._module
        imports = ["import re"] * module.uses_re + ["from typing import Any"] * bool(module.typing_names)
        return [*imports, *["from . import runtime as rt"] * bool(module.helpers or module.classes), *self._constants()]

    def runtime(self) -> str:
        """The text of `runtime.py`, which goes beside the module."""
        return "\n\n\n".join(runtime_blocks(self._module.helpers, self._module.classes)) + "\n"

    def _constants(self) -> list[str]:
        return [*(f"{name} = rt.{name}" for name in sorted(self._module.classes)), *self._module.take_hoisted()]

    def _lambda(self, expr: ir.Expr) -> Doc:
        return [
            "lambda value: ",
            expressions(self._module, {"value": "value"}).value(expr)._replace(hugged=None).statement,
        ]
