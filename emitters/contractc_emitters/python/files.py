"""Whole files: a module for each source module, the runtime, and the index that loads them lazily."""

from collections.abc import Iterable

from contractc.api import MARKER
from contractc_emitters.python.declarations import Declarations
from contractc_emitters.python.fields import Templates
from contractc_emitters.python.names import TOOLS
from contractc_emitters.python.plan import Plan
from contractc_emitters.python.scope import Scope
from contractc_emitters.python.tools import entry, registry
from contractc_emitters.python_printer.runtime import runtime_blocks
from contractc_emitters.python_printer.syntax import INDENT, docstring

_ERRORS = ("ValidationError", "ValidationIssue")
_TOOL_ERRORS = ("ContractError", "Violation")
_INDEX_NOTES = """Validators for JSON values, as `json.loads` returns them.

Each type has `is_<name>(value)`, and `validate_<name>(value)`, which returns the value or raises
`ValidationError`. Neither changes the value. A type's module is loaded when it is first used."""


def module_file(scope: Scope, templates: Templates) -> str:
    names, width = scope.plan.names, scope.width
    declarations = Declarations(scope, templates)
    blocks = [block for definition in scope.plan.modules[scope.module] for block in declarations.of(definition)]
    tool = scope.plan.tools.by_module.get(scope.module)
    blocks += entry(scope, tool) if tool else []
    root = ".." if tool else "."

    standard = ["import re"] * scope.uses_re + [_import("typing", scope.typing_names, width)]
    early = {names.runtime: set(scope.classes)} if scope.classes else {}
    late: dict[str, set[str]] = {}
    for module, imported in scope.imports.items():
        (late if scope.is_late(module) else early)[names.stems[module]] = imported
    local = [f"from {root} import {names.runtime} as rt"]
    local += [_import(root + stem, early[stem], width) for stem in sorted(early)]
    if late:
        lines = [_import(f".{stem}", late[stem], width - len("  # noqa: E402")) for stem in sorted(late)]
        lines = ["{}  # noqa: E402{}{}".format(*line.partition("\n")) for line in lines]
        blocks.append("\n".join(["# These modules import this one too, so either may be loaded first.", *lines]))
    imports = "\n".join([*standard, "", *local])
    notes = f"The tool `{tool.full_name}`." if tool else f"Validators for `{scope.module}`."
    return _file(notes, [imports, *blocks], width)


def registry_file(plan: Plan, width: int) -> str:
    modules = [module.rpartition(".")[2] for module in plan.tools.by_module]
    imports = f"import typing\n\nfrom .. import {plan.names.runtime} as rt"
    lines = ["if typing.TYPE_CHECKING:", _import(".", modules, width, 1), "", *registry(plan, width)]
    return _file(
        "Every tool, by its full name. Each is loaded when it is first used.", [imports, "\n".join(lines)], width
    )


def runtime_file(scopes: list[Scope], width: int) -> str:
    helpers = {*_ERRORS, "lazy_exports"}.union(*(scope.helpers for scope in scopes))
    classes = {name: source for scope in scopes for name, source in scope.classes.items()}
    return _file("What the validators in this package share.", runtime_blocks(helpers, classes), width)


def index_file(plan: Plan, width: int) -> str:
    names = plan.names
    errors = [*_ERRORS, *(_TOOL_ERRORS if plan.tools.by_module else ())]
    exports = [*errors]
    entries: dict[str, list[str]] = {}
    for module, definitions in plan.modules.items():
        for named in (names.of[d.id] for d in definitions if d.id not in plan.tools.unnamed):
            listed = entries.setdefault(names.stems[module], [])
            for api in named.exported:
                exports += api
                listed += [
                    old if old == new else f"{old} as {new}" for old, new in zip(named.declared, api, strict=True)
                ]
    if plan.tools.by_module:
        entries[TOOLS] = ["TOOLS"]
        exports.append("TOOLS")

    imports = [
        "import typing" if names.typing == "typing" else f"import typing as {names.typing}",
        "",
        f"from . import {names.runtime}",
        _import(f".{names.runtime}", errors, width),
    ]
    static = [_import(f".{stem}", entries[stem], width, 1) for stem in sorted(entries)]
    table = [
        _list(f'"{stem}": [', [f'"{entry}"' for entry in listed], "],", width, 3) for stem, listed in entries.items()
    ]
    loader = [
        f"if {names.typing}.TYPE_CHECKING:",
        *(static or [f"{INDENT}pass"]),
        "else:",
        f"{INDENT}__getattr__, __dir__ = {names.runtime}.lazy_exports(",
        f"{INDENT * 2}__name__,",
        "\n".join([f"{INDENT * 2}{{", *table, f"{INDENT * 2}}},"]) if table else f"{INDENT * 2}{{}},",
        f"{INDENT})",
    ]
    everything = _list("__all__ = [", [f'"{name}"' for name in sorted(exports)], "]", width)
    return _file(_INDEX_NOTES, ["\n".join(imports), "\n".join(loader) + f"\n\n{everything}"], width)


def _file(notes: str, blocks: list[str], width: int) -> str:
    imports, *rest = blocks
    gap = "\n\n\n" if rest[0].startswith(("class ", "def ", "@")) else "\n\n"
    return f"# {MARKER}\n{docstring(notes, width)}\n\n{imports}{gap}" + "\n\n\n".join(rest) + "\n"


def _import(module: str, names: Iterable[str], width: int, level: int = 0) -> str:
    ordered = sorted(names, key=lambda name: (not name[0].isupper(), name.lower(), name))
    line = f"{INDENT * level}from {module} import {', '.join(ordered)}"
    return line if len(line) <= width else _list(f"from {module} import (", ordered, ")", 0, level)


def _list(opening: str, items: list[str], closing: str, width: int, level: int = 0) -> str:
    """As `layout.bracketed`, but quick for the thousands of plain names in an index."""
    margin = INDENT * level
    line = f"{margin}{opening}{', '.join(items)}{closing}"
    if len(line) <= width:
        return line
    return "\n".join([margin + opening, *(f"{margin}{INDENT}{item}," for item in items), margin + closing])
