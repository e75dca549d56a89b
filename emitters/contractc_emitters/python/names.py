"""What everything in the package is called. A definition keeps its name unless Python could not read it."""

from collections.abc import Collection, Container
from typing import NamedTuple

from contractc.api import ir, naming
from contractc_emitters.python_printer.module import USED_NAMES
from contractc_emitters.python_printer.syntax import KEYWORDS, is_attribute, unused

TOOLS = "tools"
"""The subpackage."""


class Api(NamedTuple):
    """The three names that make up a type's public face."""

    type: str
    check: str
    validate: str


class Named(NamedTuple):
    declared: Api
    """Inside its module."""
    exported: list[Api]
    """From the index: under its own name, then under each alias."""
    shape: str
    nested: str
    """The check that counts depth, for a definition that needs one."""


class Names:
    def __init__(self, contract: ir.Contract, tool_modules: Collection[str]) -> None:
        self.taken: set[str] = set()
        """Every name that a module may import or the index may export."""
        wanted = [name for definition in contract.definitions for name in (definition.name, *definition.aliases)]
        # The names that can stay as they are choose first.
        self._types = {name: self._type_name(name) for name in sorted(wanted, key=lambda n: not is_attribute(n))}
        self.of = {definition.id: self._named(definition) for definition in contract.definitions}
        self.runtime = self._claim("runtime")
        self.typing = self._claim("typing")
        shared = ir.Contract(tuple(d for d in contract.definitions if d.module not in tool_modules))
        self.stems = naming.module_stems(shared, {*self.taken, *KEYWORDS, TOOLS})
        """Each module's dotted path inside the package."""
        self.stems |= {module: module.removeprefix(".") for module in tool_modules}

    def _claim(self, name: str, avoiding: Container[str] = ()) -> str:
        name = unused(name, self.taken, avoiding)
        self.taken.add(name)
        return name

    def _type_name(self, name: str) -> str:
        # Two leading underscores are mangled in a class body, or mean something to Python.
        return self._claim(f"{name.strip('_') or 'type'}_" if name.startswith("__") else name)

    def _api(self, name: str) -> Api:
        snake = naming.snake_case(name)
        return Api(self._types[name], self._claim(f"is_{snake}"), self._claim(f"validate_{snake}"))

    def _named(self, definition: ir.Definition) -> Named:
        exported = [self._api(name) for name in (definition.name, *definition.aliases)]
        declared = exported[0]
        # The constants that spell out Unicode classes end in _CHARS.
        if declared.type in USED_NAMES or declared.type.endswith("_CHARS"):
            declared = declared._replace(type=self._claim(declared.type, USED_NAMES))
        shape = self._claim(f"{declared.check.removeprefix('is_') or 'type'}_shape")
        if not shape.isidentifier():
            shape = self._claim(f"_{shape}")
        return Named(declared, exported, shape, self._claim(f"_{declared.check}"))
