"""What one generated module has imported and declared so far, and where in it we are."""

from collections.abc import Callable, Hashable

from contractc.api import Diagnostic, ir, loss, naming, patterns
from contractc_emitters.python.names import USED_NAMES
from contractc_emitters.python.plan import Plan
from contractc_emitters.python.syntax import Doc, call, fit


class Scope:
    definition: ir.Definition
    field: ir.Field | None
    check_of: Callable[[ir.Type], str]
    """Declares a function that says whether a value fits a type, and gives its name."""

    def __init__(self, plan: Plan, module: str, width: int) -> None:
        self.plan = plan
        self.module = module
        self.width = width
        self.helpers: set[str] = set()
        self.typing_names: set[str] = set()
        self.imports: dict[str, set[str]] = {}
        """Names by source module."""
        self.uses_re = False
        self.classes: dict[str, str] = {}
        """The constants that spell out Unicode classes, with their source."""
        self.declared: set[str] = set()
        """The ids of the types that are above this point."""
        self.losses: dict[Diagnostic, None] = {}
        self.is_reusable = True
        """Cleared on printing anything that would read differently in another field."""
        self.is_portable = True
        """Cleared on printing anything that would read differently in another module."""
        self._private: set[str] = set()
        self._hoisted: dict[Hashable, str] = {}
        self._blocks: list[str] = []
        self._functions: dict[ir.Function, str] = {}
        self._function_blocks: list[str] = []

    def enter(self, definition: ir.Definition) -> None:
        self.definition, self.field = definition, None
        self._hoisted.clear()

    def helper(self, name: str) -> str:
        self.helpers.add(name)
        return f"rt.{name}"

    def typing(self, name: str) -> str:
        self.typing_names.add(name)
        return name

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

    def is_taken(self, name: str) -> bool:
        return name in USED_NAMES or name in self._private or name in self.plan.names.taken or name in self.classes

    def hoist(self, key: Hashable, template: str, block: Callable[[str], str]) -> str:
        """The name of a private declaration, made once for each key and field. `template` says how to name it."""
        self.is_reusable = False
        key = (self.field and self.field.name, key)
        if key not in self._hoisted:
            site = naming.snake_case(f"{self.definition.name}_{self.field.name if self.field else ''}")
            site = "".join(letter for letter in site if letter.isascii()).strip("_") or "value"
            name = self._hoisted[key] = self._claim(template.format(site=site, SITE=site.upper()))
            text = block(name)
            self._blocks.append(text)
        return self._hoisted[key]

    def function(self, source: ir.Function, stem: str, block: Callable[[str], str]) -> str:
        """The name of a private function, made once for the module."""
        if not (name := self._functions.get(source)):
            name = self._functions[source] = self._claim(stem)
            text = block(name)
            self._function_blocks.append(text)
        return name

    def _claim(self, stem: str) -> str:
        name, count = stem, 1
        while self.is_taken(name):
            name = f"{stem}_{(count := count + 1)}"
        self._private.add(name)
        return name

    def constant(self, key: Hashable, suffix: str, value: Callable[[], Doc]) -> str:
        return self.hoist(key, "_{SITE}" + suffix, lambda name: fit([name, " = ", value()], self.width))

    def take_hoisted(self) -> list[str]:
        """Top-level blocks of code. Constants may name functions, so they follow them, together in one block."""
        constants = "\n".join(block for block in self._blocks if block.startswith("_"))
        others = [block for block in self._blocks if not block.startswith("_")]
        blocks = [*self._function_blocks, *[constants] * bool(constants), *others]
        self._blocks, self._function_blocks = [], []
        return blocks

    def pattern(self, pattern: ir.Pattern) -> str:
        """The name of the compiled pattern. Raises `patterns.Untranslatable`."""
        source = patterns.to_python(pattern, constants=True)
        self.classes.update(patterns.python_constants(pattern))
        self.uses_re = True
        return self.constant(pattern, "_PATTERN", lambda: call("re.compile", source))

    def lose(self, kind: str, message: str, rule: ir.Rule | None = None) -> None:
        self.is_reusable = False
        self.losses[loss(kind, message, self.definition, self.field, rule=rule)] = None
