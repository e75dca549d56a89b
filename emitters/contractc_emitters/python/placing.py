"""Giving each tool a module of its own, and a definition for each of its types."""

import unicodedata
from dataclasses import replace
from typing import Any, NamedTuple

from contractc.api import ir, naming
from contractc_emitters.python.names import TOOLS
from contractc_emitters.python_printer.syntax import unused

# What the subpackage itself uses, and the devices that Windows has in every folder.
_RESERVED = ("rt", "str", "typing", "con", "prn", "aux", "nul", *(f"{p}{n}" for p in ("com", "lpt") for n in range(10)))
_LONGEST_STEM = 100


class Placed(NamedTuple):
    contract: ir.Contract
    """Every type of a tool is a `Ref` here. What was made for a tool is in that tool's module."""
    by_module: dict[str, ir.Tool]
    """A tool's module starts with a dot, as no source module does."""
    unnamed: set[str]
    """The ids of the definitions that were added, which the index does not export."""


def parts_of(tool: ir.Tool) -> dict[str, str]:
    """The id of each type of a placed tool."""
    return {part: type_.id for part, type_ in ir.tool_types(tool).items() if isinstance(type_, ir.Ref)}


def place_tools(contract: ir.Contract) -> Placed:
    if not contract.tools:
        return Placed(contract, {}, set())
    stems = _stems(contract)
    modules = {name: f".{TOOLS}.{stem}" for name, stem in stems.items()}
    private = ir.private_definitions(contract)
    definitions = [replace(d, module=modules[private[d.id]]) if d.id in private else d for d in contract.definitions]
    taken = {name for d in definitions for name in (d.name, *d.aliases)}
    by_module, unnamed = {}, set()
    for tool in contract.tools:
        module = modules[tool.full_name]
        refs: dict[str, Any] = {}
        for part, type_ in ir.tool_types(tool).items():
            if not isinstance(type_, ir.Ref):
                id_, name = f"{module}:{part}", unused(naming.pascal_case(f"{stems[tool.full_name]}_{part}"), taken)
                notes = tool.result_notes if part == "result" else ir.NO_NOTES
                definitions.append(
                    ir.Definition(
                        id_, id_, name, name, module, type_, (), tool=tool.full_name, notes=notes, span=tool.span
                    )
                )
                taken.add(name)
                unnamed.add(id_)
                refs[part] = ir.Ref(id_)
        by_module[module] = replace(tool, **refs)
    return Placed(ir.Contract(tuple(definitions), tuple(by_module.values())), by_module, unnamed)


def _stems(contract: ir.Contract) -> dict[str, str]:
    """A distinct lower-case ASCII identifier for each tool."""
    stems, taken = {}, set(_RESERVED)
    for tool in contract.tools:
        unaccented = unicodedata.normalize("NFD", naming.snake_case(tool.full_name).casefold())
        stem = "".join(filter(str.isascii, unaccented))[:_LONGEST_STEM].strip("_")
        stems[tool.full_name] = stem = unused(stem if stem[:1].isalpha() else f"tool_{stem}", taken)
        taken.add(stem)
    return stems
