"""The target's options and its files."""

from dataclasses import dataclass, field
from typing import Any

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.names import legal_names
from contractc_emitters.jsonschema.printing import json_text
from contractc_emitters.tools import mcp
from contractc_emitters.tools.calls import shape_of
from contractc_emitters.tools.dialects import DIALECTS, Name
from contractc_emitters.tools.providers import Request


@dataclass(frozen=True)
class Options:
    dialect: Name = field(default="mcp", metadata={"help": "Whose tool definitions to write."})
    strict: bool | None = field(
        default=None, metadata={"help": "Use the provider's strict mode. By default on for OpenAI, off for Anthropic."}
    )


def emit(contract: ir.Contract, options: Options) -> api.Output:
    dialect = DIALECTS[options.dialect]
    strict = dialect.strict_by_default if options.strict is None else options.strict
    request = Request(contract, options.dialect, strict=strict)
    diagnostics = request.diagnostics
    if strict and not (dialect.subset and dialect.subset.strict):
        diagnostics.append(
            api.Diagnostic("tools/option", f"{dialect.label} has no strict mode, so `strict` is unused.")
        )
    if not contract.tools:
        message = "The sources have no tools. Name functions, a class or a server as a source, or add `--functions`."
        diagnostics.append(api.Diagnostic("tools/empty", message))
    if dialect.doubtful_past and len(contract.tools) > dialect.doubtful_past:
        message = f"{dialect.label} is reported to refuse a request with over {dialect.doubtful_past} tools, "
        diagnostics.append(api.Diagnostic("tools/limit", f"{message}and there are {len(contract.tools)}. Send a part."))

    names = legal_names((tool.full_name for tool in contract.tools), dialect.names)
    definitions = []
    calls: dict[str, dict[str, Any]] = {}
    for tool in contract.tools:
        name = names[tool.full_name]
        calls[name] = {"tool": tool.full_name}
        if name not in (tool.full_name, tool.full_name.replace(".", "_")):
            message = f"{dialect.label} cannot take this name, and sees `{name}`. Give the tool another `name`, "
            message += "or map calls back with `restore_call`."
            diagnostics.append(api.Diagnostic("tools/renamed", message, subject=tool.full_name, span=tool.span))
        if options.dialect == "mcp":
            definition, found = mcp.definition(contract, tool, name)
            diagnostics += found
        else:
            definition, marked = request.add(tool, name)
            if shape := shape_of(marked):
                calls[name]["shape"] = shape
        definitions.append(definition)

    files = {f"{options.dialect}.json": json_text(definitions)}
    if options.dialect != "mcp" or any(real != name for real, name in names.items()):
        files[f"{options.dialect}.calls.json"] = json_text({"$comment": api.MARKER, "tools": calls})
    return api.Output(files, list(dict.fromkeys(diagnostics)))
