"""The tools in a saved reply to MCP's `tools/list`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from contractc import ir
from contractc.decorator import ToolSettings
from contractc.diagnostics import error
from contractc.frontends.jsonschema.documents import Place
from contractc.frontends.jsonschema.embedded import Embedded, embedded
from contractc.ir.drafts import Draft
from contractc.ir.tools import TOOL_NAME, pascal_case

Configure = Callable[[ToolSettings, str, str], tuple[ToolSettings, tuple[str, ...]]]
"""Puts the config's `tools` tables on top, given a tool's name and origin."""

_APPLIED = ("name", "cluster", "description", "is_interrupt", "needs_data_proxy", "metadata")


def listed_tools(top: Place) -> list[Place] | None:
    """From the whole reply, its result, or the bare list. None for a document that is none of these."""
    for key in ("result", "tools"):
        if isinstance(top.value, dict) and key in top.value:
            top = top.below(top.value[key], key)
    is_list = isinstance(top.value, list) and top.steps[-1:] != ("result",)
    return [top.below(each, at) for at, each in enumerate(top.value)] if is_list else None


def tool(place: Place, views: Sequence[ir.View], configure: Configure) -> tuple[ir.Tool, list[Draft]]:
    entry = place.value
    if not (isinstance(entry, dict) and isinstance(entry.get("name"), str) and "inputSchema" in entry):
        raise place.fault("a tool is an object with a `name` and an `inputSchema`.")
    for key, kind, word in (
        ("description", str, "a string"),
        ("title", str, "a string"),
        ("annotations", dict, "an object"),
    ):
        if not isinstance(entry.get(key), kind | None):
            raise place.fault(f"`{key}` must be {word}.", key)
    module, hints = place.document.module, entry.get("annotations")
    own = ToolSettings(description=entry.get("description"), metadata={"annotations": hints} if hints else None)
    settings, loosely_hidden = configure(own, entry["name"], f"{module}:{entry['name']}")
    name = settings.name or entry["name"]
    full_name = f"{settings.cluster}.{name}" if settings.cluster else name
    if not TOOL_NAME.fullmatch(full_name):
        raise place.fault(
            f"`{full_name}` cannot be a tool's name. Give it a `name` in the `tools` setting.", code="tool/name"
        )
    settings = replace(settings, hidden=tuple(set(settings.hidden or ()) - set(loosely_hidden)) or None)
    if unapplied := next(_unapplied(settings), None):
        message = f"`tools` gives `{full_name}` the setting `{unapplied}`, which needs a Python function."
        raise error("config/tool", message, subject=full_name, span=place.span)

    def part(key: str, suffix: str, view: ir.View) -> Embedded:
        schema = place.below(True if entry.get(key) is None else entry[key], key)
        return embedded(schema, pascal_case(full_name) + suffix, view, views, tool=full_name)

    args, result = part("inputSchema", "Args", "input"), part("outputSchema", "Result", "output")
    assert isinstance(args.type, ir.Ref)
    made = ir.Tool(
        name=name,
        cluster=settings.cluster or None,
        module=module,
        args=args.type,
        result=result.type,
        notes=ir.Notes((settings.description or "").strip(), entry.get("title") or ""),
        is_interrupt=bool(settings.is_interrupt),
        needs_data_proxy=bool(settings.needs_data_proxy),
        metadata=ir.Json.of(dict(settings.metadata or {})),
        gaps=tuple(result.gaps),
        span=place.span,
    )
    return made, args.drafts + result.drafts


def _unapplied(settings: ToolSettings) -> Iterator[str]:
    return (key for key, value in vars(settings).items() if value is not None and key not in _APPLIED)
