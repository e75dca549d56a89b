"""What one generated module has imported and declared so far, and where in it we are."""

from collections.abc import Hashable

from contractc.api import Diagnostic, ir, loss, naming
from contractc_emitters.python.plan import Plan
from contractc_emitters.python_printer.module import Module


class Scope(Module):
    definition: ir.Definition
    field: ir.Field | None

    def __init__(self, plan: Plan, module: str, width: int) -> None:
        super().__init__(width, plan.names.taken)
        self.plan = plan
        self.module = module
        self.imports: dict[str, set[str]] = {}
        """Names by source module."""
        self.declared: set[str] = set()
        """The ids of the types that are above this point."""
        self.losses: dict[Diagnostic, None] = {}
        self.is_reusable = True
        """Cleared on printing anything that would read differently in another field."""
        self.is_portable = True
        """Cleared on printing anything that would read differently in another module."""

    def enter(self, definition: ir.Definition) -> None:
        self.definition, self.field = definition, None
        self._hoisted.clear()

    def refer(self, id_: str, name: str) -> str:
        """One of a definition's names, imported if need be."""
        self.is_portable = False
        module = self.plan.contract.by_id[id_].module
        if module != self.module:
            self.imports.setdefault(module, set()).add(name)
        return name

    def is_late(self, module: str) -> bool:
        """Whether a module imports this one, and so is imported only at the end of it."""
        return self.plan.cycle_of[module] == self.plan.cycle_of[self.module]

    def site(self) -> tuple[str, Hashable]:
        self.is_reusable = False
        site = naming.snake_case(f"{self.definition.name}_{self.field.name if self.field else ''}")
        return "".join(letter for letter in site if letter.isascii()).strip(
            "_"
        ) or "value", self.field and self.field.name

    def lose(self, kind: str, message: str, rule: ir.Rule | None = None) -> None:
        self.is_reusable = False
        self.losses[loss(kind, message, self.definition, self.field, rule=rule)] = None
