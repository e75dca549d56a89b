"""Whole files: a module for each source module, the runtime, and the index."""

import ast
import re
from collections.abc import Iterable, Mapping

from contractc.api import MARKER, layout
from contractc_emitters.pydantic.declarations import declare
from contractc_emitters.pydantic.names import IMPORTS, MODULES, helpers
from contractc_emitters.pydantic.plan import Plan
from contractc_emitters.pydantic.scope import Scope
from contractc_emitters.python_printer.syntax import docstring, fit, string

_SPACED = re.compile(r"(#.*\n)*(class |def |@)")


def module_file(scope: Scope) -> str:
    plan, groups = scope.plan, scope.plan.files[scope.stem]
    blocks = [block for group in groups for block in declare(scope, group)]
    # A name that was only considered, as for a rule that could not be carried, is not imported.
    written = _names_in(blocks)
    spellings = {name: plan.names.imported[name] for name in scope.used if plan.names.imported[name] in written}
    scope.used = set(spellings)

    local = {plan.names.runtime: [_as(name, spellings[name]) for name in spellings if name in helpers().names]}
    local[plan.names.runtime] += scope.classes
    for id_ in scope.referred:
        if plan.file_of[id_] != scope.stem and plan.names.declared[id_] in written:
            local.setdefault(plan.file_of[id_], []).append(plan.names.declared[id_])
    is_recursive = any(group[0].id in plan.recursive for group in groups)
    imports = ["from __future__ import annotations"] * is_recursive + _libraries(spellings, scope.width)
    imports.append("\n".join(_import(f".{stem}", local[stem], scope.width) for stem in sorted(local) if local[stem]))
    modules = sorted({definition.module for group in groups for definition in group})
    return _file(f"Models for {', '.join(f'`{module}`' for module in modules)}.", imports, blocks, scope.width)


def runtime_file(scopes: list[Scope], width: int) -> str:
    blocks = helpers().select({name for scope in scopes for name in scope.used if name in helpers().names})
    classes = {name: source for scope in scopes for name, source in scope.classes.items()}
    blocks += [f"{name} = {source}" for name, source in sorted(classes.items())]
    imports = _libraries({name: name for name in _names_in(blocks)}, width)
    return _file("What the models in this package share.", imports, blocks, width)


def index_file(plan: Plan, width: int) -> str:
    names, lines = plan.names, []
    for stem, groups in sorted(plan.files.items()):
        definitions = [definition for group in groups for definition in group]
        entries = [_as(names.declared[d.id], names.exported[n]) for d in definitions for n in (d.name, *d.aliases)]
        lines.append(_import(f".{stem}", entries, width))
    exports = layout.bracketed("[", map(string, sorted(names.exported.values())), "]")
    everything = fit(["__all__ = " if names.exported else "__all__: list[str] = ", exports], width)
    return _file("Pydantic models, with their rules.", ["\n".join(lines)], [everything], width)


def _names_in(blocks: list[str]) -> set[str]:
    nodes = list(ast.walk(ast.parse("\n".join(blocks))))
    for node in list(nodes):
        match node:
            case ast.If(body=[ast.AnnAssign(value=ast.Constant(str(recursive_alias))), *_]):
                nodes += ast.walk(ast.parse(recursive_alias))
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def _as(name: str, spelling: str) -> str:
    return name if name == spelling else f"{name} as {spelling}"


def _libraries(spellings: Mapping[str, str], width: int) -> list[str]:
    """The imports from the standard library, and those from other packages."""
    whole = sorted(f"import {_as(MODULES[name], new)}" for name, new in spellings.items() if name in MODULES)
    members: dict[str, list[str]] = {}
    for name in spellings.keys() & IMPORTS.keys():
        members.setdefault(IMPORTS[name], []).append(_as(name, spellings[name]))
    standard, others = whole, list[str]()
    for module in sorted(members):
        is_installed = module.startswith(("pydantic", "typing_extensions"))
        (others if is_installed else standard).append(_import(module, members[module], width))
    return ["\n".join(standard), "\n".join(others)]


def _import(module: str, entries: Iterable[str], width: int) -> str:
    ordered = sorted(entries, key=lambda name: (not name.isupper() or len(name) == 1, name[0].islower(), name.lower()))
    line = f"from {module} import {', '.join(ordered)}"
    if len(line) <= width:
        return line
    return "\n".join([f"from {module} import (", *(f"    {entry}," for entry in ordered), ")"])


def _file(notes: str, imports: list[str], blocks: list[str], width: int) -> str:
    text = "\n\n".join([f"# {MARKER}\n{docstring(notes, width)}", *filter(None, imports)])
    was_spaced = False
    for block in blocks:
        is_spaced = _SPACED.match(block) is not None
        text += ("\n\n\n" if is_spaced or was_spaced else "\n\n") + block
        was_spaced = is_spaced
    return text + "\n"
