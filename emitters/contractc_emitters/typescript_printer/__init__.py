"""TypeScript for any emitter to write: rules and formats as plain functions, with the helpers that they call.

It is the printer of the `zod` target, over a layer of `plain.ts` in place of Zod's, so its code imports no package.
"""

from contractc_emitters.node import in_node
from contractc_emitters.typescript_printer.printer import OPERATIONS, Printer, comment, literal

__all__ = ["OPERATIONS", "Printer", "comment", "in_node", "literal"]
