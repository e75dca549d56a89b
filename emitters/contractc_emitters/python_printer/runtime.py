"""The generated runtime module: the helpers that a package uses, and only the imports that they need."""

import ast
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import resources

from contractc.api import Helpers, layout
from contractc_emitters.python_printer.syntax import fit

_WIDTH = 100  # As the helpers are written.
_SOURCES = (
    "issues",
    "values",
    "scalars",
    "strings",
    "urls",
    "times",
    "containers",
    "rules",
    "functions",
    "operations",
    "parsing",
    "url_parts",
    "exports",
    "guards",
    "tools",
)


@cache
def _library() -> tuple[Helpers, list[ast.Import | ast.ImportFrom]]:
    folder = resources.files(__package__) / "helpers"
    sources = [(folder / f"{name}.py").read_text(encoding="utf-8") for name in _SOURCES]
    lines = [line for source in sources for line in source.split("\n") if line.startswith(("import ", "from "))]
    statements = ast.parse("\n".join(line for line in lines if not line.startswith("from ."))).body
    return Helpers(*sources), [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]


def runtime_blocks(names: Iterable[str], constants: Mapping[str, str]) -> list[str]:
    """Top-level blocks of code: imports, the helpers by these names with all that they use, then some constants."""
    helpers, imports = _library()
    blocks = [*helpers.select(names), *(f"{name} = {source}" for name, source in sorted(constants.items()))]
    used = {node.id for node in ast.walk(ast.parse("\n".join(blocks))) if isinstance(node, ast.Name)}
    modules: set[str] = set()
    members: dict[str, set[str]] = {}
    for statement in imports:
        for name in (alias.name for alias in statement.names if alias.name.partition(".")[0] in used):
            if isinstance(statement, ast.Import):
                modules.add(name)
            else:
                members.setdefault(statement.module or "", set()).add(name)
    lines = [f"import {module}" for module in sorted(modules)]
    for module, listed in sorted(members.items()):
        line = f"from {module} import {', '.join(sorted(listed))}"
        lines.append(
            line if len(line) <= _WIDTH else fit(layout.bracketed(f"from {module} import (", sorted(listed), ")"), 0)
        )
    return ["\n".join(lines), *blocks]
