"""What each name in a contract file stands for."""

from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import TypeAlias

from contractc import semantic
from contractc.language import syntax
from contractc.language.problems import Problem


@dataclass(frozen=True, eq=False)
class Declared:
    declaration: syntax.Declaration
    scope: "Scope"


@dataclass(frozen=True, eq=False)
class FromPython:
    module: ModuleType
    name: str
    value: object


Symbol: TypeAlias = Declared | FromPython

SEMANTIC = {n: FromPython(semantic, n, getattr(semantic, n)) for n in semantic.__all__ if n != "Semantic"}


@dataclass(eq=False)
class Scope:
    """A contract file, or the Python module of a tool whose clauses were given as text."""

    module: str
    declared: dict[str, Declared] = field(default_factory=dict)
    imported: dict[str, Symbol | None] = field(default_factory=dict)
    """None where the import failed, or was not run."""
    tools: dict[str, Declared] = field(default_factory=dict)
    python: ModuleType | None = None
    has_errors: bool = False
    """Whether some of its text did not parse."""

    def find(self, name: str) -> Symbol | None:
        """A user's name hides a built-in one, so that a new built-in breaks no file."""
        if name in self.imported and self.imported[name] is None:
            raise Problem
        if self.python and name[0].isupper() and name in vars(self.python):
            return FromPython(self.python, name, vars(self.python)[name])
        return self.declared.get(name) or self.imported.get(name) or SEMANTIC.get(name)

    def names(self) -> list[str]:
        return [*self.declared, *self.imported, *SEMANTIC, *(vars(self.python) if self.python else ())]

    @cached_property
    def predicates(self) -> dict[str, Declared]:
        """Ask only once every name is bound."""
        symbols = {**self.imported, **self.declared}.items()
        return {n: s for n, s in symbols if isinstance(s, Declared) and isinstance(s.declaration, syntax.Predicate)}
