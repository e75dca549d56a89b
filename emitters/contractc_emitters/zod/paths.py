"""The file of each definition and tool, as a path without `.ts`. No two differ only by letter case."""

import re
import unicodedata
from collections.abc import Iterable

from contractc.api import ir, naming
from contractc_emitters.zod.options import Options

INDEX = "index"
RUNTIME = "runtime"
TOOLS = "tools"
"""The registry's file, and the folder of the tools that have no cluster."""
ROUTES = "routes"
"""The client's file, and the folder of the routes. A contract with none leaves the name free."""
TOOL_SCHEMAS = "tool-schemas"
"""With a hyphen, as no module or type has."""

# Windows has no files with the names of its devices.
_DEVICES = ("con", "prn", "aux", "nul", *(f"{port}{number}" for port in ("com", "lpt") for number in range(10)))
_RESERVED_STEMS = frozenset({INDEX, RUNTIME, TOOLS, *_DEVICES})
_MOST_BYTES = 120


def tool_homes(contract: ir.Contract, options: Options) -> dict[str, str]:
    """By full name."""
    if options.layout == "single":
        return {tool.full_name: INDEX for tool in contract.tools}
    clusters: dict[str, list[ir.Tool]] = {}
    for tool in contract.tools:
        clusters.setdefault(tool.cluster or "", []).append(tool)
    folders = _steps(filter(None, clusters), {*_reserved(contract), "node_modules"}) | {"": TOOLS}
    homes: dict[str, str] = {}
    for cluster, tools in clusters.items():
        # With a file called index, a folder could be taken for the module beside it.
        stems = _steps((tool.name for tool in tools), {INDEX, *_DEVICES})
        homes |= {tool.full_name: f"{folders[cluster]}/{stems[tool.name]}" for tool in tools}
    return homes


def route_homes(contract: ir.Contract, options: Options) -> dict[str, str]:
    """By name."""
    stems = _steps((route.name for route in contract.routes), {INDEX, *_DEVICES})
    return {r.name: INDEX if options.layout == "single" else f"{ROUTES}/{stems[r.name]}" for r in contract.routes}


def definition_homes(
    contract: ir.Contract, options: Options, tools: dict[str, str], routes: dict[str, str]
) -> dict[str, str]:
    """By id. What was made for a tool or a route shares its file."""
    if options.layout == "single":
        return dict.fromkeys(contract.by_id, INDEX)
    private = {id_: tools[name] for id_, name in ir.private_definitions(contract).items()}
    private |= {d.id: routes[d.route] for d in contract.definitions if d.route in routes}
    reserved = _reserved(contract)
    rest = tuple(definition for definition in contract.definitions if definition.id not in private)
    if options.layout == "type":
        return {d.id: d.name + "_" * (d.name.lower() in reserved) for d in rest} | private
    stems = naming.module_stems(ir.Contract(rest), reserved)
    return {definition.id: stems[definition.module] for definition in rest} | private


def _reserved(contract: ir.Contract) -> frozenset[str]:
    return _RESERVED_STEMS | {ROUTES} if contract.routes else _RESERVED_STEMS


def _steps(names: Iterable[str], taken: set[str]) -> dict[str, str]:
    """A distinct step of a path for each name. The names that can stay as they are choose first."""
    steps = {}
    for name in sorted(names, key=lambda name: (_legal(name) != name, name)):
        step = _legal(name)
        while _folded(step) in taken:
            step += "_"
        taken.add(_folded(step))
        steps[name] = step
    return steps


def _legal(name: str) -> str:
    step = re.sub(r"[^\w-]", "_", unicodedata.normalize("NFKC", name))
    return step.encode()[:_MOST_BYTES].decode(errors="ignore") or "_"


def _folded(step: str) -> str:
    return unicodedata.normalize("NFC", step.upper().casefold())
