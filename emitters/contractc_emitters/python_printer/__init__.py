"""Python for any emitter to write: rules as expressions and functions, with the helpers that they call.

syntax                              literals, calls and docstrings, laid out
expressions                         the core of the rule language, which an emitter may adapt to its own values
operations, functions               the rest of it, over JSON values
module, printer, runtime, helpers   what a generated module declares and imports
"""

from contractc_emitters.python_printer import syntax
from contractc_emitters.python_printer.expressions import Expressions, Host
from contractc_emitters.python_printer.operations import OPERATIONS
from contractc_emitters.python_printer.printer import Printer

__all__ = ["OPERATIONS", "Expressions", "Host", "Printer", "syntax"]
