"""What one generated module has imported and declared so far."""

from collections.abc import Callable, Container, Hashable

from contractc.api import ir, patterns
from contractc_emitters.python_printer.syntax import Doc, call, fit

# What generated modules read from their globals. A fixed list, so that output is the same under every Python.
USED_NAMES = frozenset({
    "Annotated", "Any", "KeyError", "Literal", "Never", "NotRequired", "Optional", "RecursionError", "TypeAlias",
    "TypeGuard", "TypedDict", "Union", "abs", "all", "any", "bool", "dict", "float", "int", "len", "list", "map",
    "max", "min", "object", "ord", "range", "re", "round", "rt", "set", "sorted", "str", "sum", "type",
})  # fmt: skip


class Module:
    check_of: Callable[[ir.Type], str]
    """Declares a function that says whether a value fits a type, and gives its name."""

    def __init__(self, width: int, taken: Container[str]) -> None:
        self.width = width
        self.helpers: set[str] = set()
        self.typing_names: set[str] = set()
        self.uses_re = False
        self.classes: dict[str, str] = {}
        """The constants that spell out Unicode classes, with their source."""
        self._taken = taken
        self._private: set[str] = set()
        self._hoisted: dict[Hashable, str] = {}
        self._blocks: list[str] = []
        self._functions: dict[ir.Function, str] = {}
        self._function_blocks: list[str] = []

    def helper(self, name: str) -> str:
        self.helpers.add(name)
        return f"rt.{name}"

    def typing(self, name: str) -> str:
        self.typing_names.add(name)
        return name

    def is_taken(self, name: str) -> bool:
        return name in USED_NAMES or name in self._private or name in self._taken or name in self.classes

    def site(self) -> tuple[str, Hashable]:
        """Where a declaration is being made: a word to name it by, and what tells that place from others."""
        return "rule", None

    def hoist(self, key: Hashable, template: str, block: Callable[[str], str]) -> str:
        """The name of a private declaration, made once for each key and place. `template` says how to name it."""
        site, place = self.site()
        key = (place, key)
        if key not in self._hoisted:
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
