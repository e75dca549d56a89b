"""What one generated module has imported and declared so far, and where in it we are."""

from collections.abc import Callable

from contractc.api import Diagnostic, ir, loss, naming, patterns
from contractc_emitters.pydantic.names import BUILTINS
from contractc_emitters.pydantic.plan import Plan
from contractc_emitters.pydantic.sites import Site
from contractc_emitters.python_printer.syntax import call, fit


class Scope:
    definition: ir.Definition
    field: ir.Field | None = None

    def __init__(self, plan: Plan, stem: str, width: int) -> None:
        self.plan = plan
        self.stem = stem
        self.width = width
        self.used: set[str] = set()
        """The names of libraries and of the runtime."""
        self.referred: set[str] = set()
        self.declared: set[str] = set()
        self.classes: dict[str, str] = {}
        """The constants that spell out Unicode classes, with their source."""
        self.losses: dict[Diagnostic, None] = {}
        self._private: set[str] = set()
        self._patterns: dict[ir.Pattern, str] = {}
        self._hoisted: list[str] = []

    def helper(self, name: str) -> str:
        """How to spell a name of a library or of the runtime."""
        self.used.add(name)
        return self.plan.names.imported[name]

    def refer(self, id_: str) -> str:
        self.referred.add(id_)
        return self.plan.names.declared[id_]

    def is_ahead(self, id_: str) -> bool:
        return self.plan.file_of[id_] == self.stem and id_ not in self.declared

    def site(self, node: ir.Type) -> Site:
        return Site(self.definition.id, self.field.key if self.field else None, node)

    def is_taken(self, name: str) -> bool:
        return name in BUILTINS or name in self._private or name in self.plan.names.taken or name.endswith("_CHARS")

    def hoist(self, template: str, block: Callable[[str], str]) -> str:
        """The name of a private declaration above the current one. `template` says how to name it."""
        site = ascii_name(f"{self.definition.name}_{self.field.name if self.field else ''}")
        name = stem = template.format(site=site, SITE=site.upper())
        count = 1
        while self.is_taken(name):
            name = f"{stem}_{(count := count + 1)}"
        self._private.add(name)
        text = block(name)
        self._hoisted.append(text)
        return name

    def take_hoisted(self) -> list[str]:
        blocks, self._hoisted = self._hoisted, []
        return blocks

    def pattern(self, pattern: ir.Pattern) -> str:
        """The name of the pattern, compiled by `re`. Raises `patterns.Untranslatable`."""
        if pattern not in self._patterns:
            source = patterns.to_python(pattern, constants=True)
            self.classes.update(patterns.python_constants(pattern))
            compiled = call(f"{self.helper('re')}.compile", source)
            self._patterns[pattern] = self.hoist("_{SITE}_PATTERN", lambda to: fit([to, " = ", compiled], self.width))
        return self._patterns[pattern]

    def lose(self, kind: str, message: str, rule: ir.Rule | None = None) -> None:
        self.losses[loss(kind, message, self.definition, self.field, rule=rule)] = None


def ascii_name(text: str) -> str:
    return "".join(letter for letter in naming.snake_case(text) if letter.isascii()).strip("_") or "value"
