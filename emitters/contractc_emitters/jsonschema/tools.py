"""A tool's schemas: its arguments, its result and, if it waits for a person, what is shown and answered."""

from dataclasses import asdict
from urllib.parse import quote

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context
from contractc_emitters.jsonschema.keywords import Schema
from contractc_emitters.jsonschema.library import Library
from contractc_emitters.jsonschema.types import annotations, rule_in_words


def add_tool(library: Library, tool: ir.Tool) -> dict[str, str]:
    """Add a tool's schemas, and return the file for each by its name."""
    parts: dict[str, tuple[ir.Type | None, Schema]] = {
        "args": (tool.args, annotations(tool.notes) | {"x-tool": facts_of(tool)}),
        "result": (tool.result, annotations(tool.result_notes)),
        "interrupt": (tool.interrupt_args, {}),
        "resume": (tool.resume, {}),
    }
    stem = "/".join(_file_name(step) for step in (tool.cluster, tool.name) if step)
    files = {}
    for part, (type_, notes) in parts.items():
        if type_ is None:
            continue
        context = Context(library.contract, tool, library.style)
        if part == "args" and (tool.requires or tool.ensures):
            what = "a tool's `requires` and `ensures` clauses, so they are listed under `x-tool`"
            context.lose("clause", what, "Check them around the call, with the `zod` or `python` target.")
        name = f"{tool.full_name}.{part}"
        library.add_root(name, type_, context, {"title": name} | notes)
        files[name] = f"{stem}.{part}.json"
    return files


def facts_of(tool: ir.Tool) -> dict[str, object]:
    """The name, the flags, and whichever of the rest the tool has."""
    optional = {
        "requires": [rule_in_words(rule) for rule in tool.requires],
        "ensures": [rule_in_words(rule) for rule in tool.ensures],
        "depends": list(tool.depends),
        "capabilities": list(tool.capabilities),
        "limits": {name: limit for name, limit in asdict(tool.limits).items() if limit is not None},
        "metadata": tool.metadata.value,
    }
    facts: dict[str, object] = {"name": tool.name} | ({"cluster": tool.cluster} if tool.cluster else {})
    facts |= {"is_interrupt": tool.is_interrupt, "needs_data_proxy": tool.needs_data_proxy}
    return facts | {name: value for name, value in optional.items() if value}


def _file_name(name: str) -> str:
    """One step of a path, whatever the name holds."""
    safe = "".join(char if char.isalnum() else quote(char, safe="") for char in name)
    return "%2E" + safe[1:] if safe.startswith(".") else safe
