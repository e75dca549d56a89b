"""Taking this machine's folders out of a contract, so that its saved form is the same everywhere."""

import dataclasses
from functools import cache
from pathlib import Path
from typing import Any

from contractc import ir


def portable(contract: ir.Contract, root: Path) -> ir.Contract:
    """The contract with each source file given from the project's folder, or else from its own package's."""

    @cache
    def shortened(file: str) -> str:
        path = Path(file)
        if path.is_relative_to(root) and "site-packages" not in path.relative_to(root).parts:
            return path.relative_to(root).as_posix()
        top = next((folder for folder in path.parents if not (folder / "__init__.py").is_file()), path.parent)
        return path.relative_to(top).as_posix()

    def visit(value: Any) -> Any:
        if isinstance(value, ir.Span):
            return ir.Span(shortened(value.file), value.line, value.column)
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return type(value)(*(visit(getattr(value, field.name)) for field in dataclasses.fields(value)))
        return value

    return ir.Contract(visit(contract.definitions), visit(contract.tools), visit(contract.routes))
