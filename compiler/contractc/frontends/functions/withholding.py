"""Leaving out what is said of a tool, where that comes from outside the source."""

from dataclasses import dataclass, replace

from contractc import ir
from contractc.decorator import ToolSettings
from contractc.frontends.functions.found import DiscoveredTool, no_function
from contractc.frontends.functions.signature import Signature, layers
from contractc.frontends.pydantic.withholding import way_out
from contractc.frontends.python.classes import lineage, unadorned
from contractc.provenance import Doubt, Provenance, Registered


@dataclass(frozen=True, slots=True)
class Public:
    found: DiscoveredTool
    signature: Signature
    settings: ToolSettings
    gaps: tuple[ir.Gap, ...]


def name_doubt(found: DiscoveredTool, signature: Signature, provenance: Provenance) -> Doubt | None:
    """Of a name that a framework was given."""
    if not found.path or found.name == getattr(signature.result.origin[0], "__name__", None):
        return None
    field = provenance.declarations.of_field(found.owner, "name").doubts.get("default") if found.owner else None
    if field and field.is_outside:  # Of a tool that is written as a class.
        return field
    return provenance.registrations.of(_registered(found, signature), ["name"]).doubts.get("name")


def withheld(part: str, doubt: Doubt, signature: Signature, outcome: str = "it is left out") -> ir.Gap:
    return ir.Gap("loss/withheld", f"Its {part} {doubt.reason}, so {outcome}. {way_out(doubt)}", span=signature.span)


def public(found: DiscoveredTool, signature: Signature, settings: ToolSettings, provenance: Provenance) -> Public:
    said = {
        "description": settings.description == found.settings.description  # Or else it is the config's.
        and description(found, signature, settings) != signature.description,
        "title": found.title,
        "metadata": found.settings.metadata,
    }
    doubts = dict(provenance.declarations.of_docstring(signature.result.origin[0]).doubts)
    if parts := [part for part, is_said in said.items() if is_said]:
        doubts |= provenance.registrations.of(_registered(found, signature), parts).doubts
    if said["description"] and (doubt := _class_doubt(found, signature, provenance)) and doubt.is_outside:
        doubts["description"] = doubt
    if "docstring" in doubts:
        settings = replace(settings, description=None)
        parameters = tuple(replace(each, description="") for each in signature.parameters)
        result = replace(signature.result, description="")
        signature = replace(signature, description="", parameters=parameters, result=result)
    settings = replace(settings, **{key: None for key in ("description", "metadata") if key in doubts})
    found = replace(found, title="" if doubts.keys() & {"title", "metadata"} else found.title)
    gaps = (withheld(part, doubts[part], signature) for part in sorted(doubts.keys() - {"title"}))
    return Public(found, signature, settings, tuple(gaps))


def description(found: DiscoveredTool, signature: Signature, settings: ToolSettings) -> str:
    """A framework's is often the whole docstring, whose sections belong with the parameters."""
    given = settings.description
    docstrings = (getattr(layer, "__doc__", None) or "" for layer in layers(found.function))
    is_docstring = given and any(given.split() == text.split() for text in docstrings)
    return signature.description if given is None or is_docstring else given.strip()


def _registered(found: DiscoveredTool, signature: Signature) -> Registered:
    function = None if found.function is no_function else signature.result.origin[0]
    packages = {package.partition(".")[0] for each in found.path for package, _ in lineage(each)}
    packages -= {"builtins", "abc", "typing", "pydantic"}
    modules = dict.fromkeys(filter(None, (found.home, signature.module)))
    return Registered(
        function,
        found.first_name or found.name,
        found.name,
        found.settings.description or "",
        modules,
        sorted(packages),
    )


def _class_doubt(found: DiscoveredTool, signature: Signature, provenance: Provenance) -> Doubt | None:
    """A description may be a field of the tool's class, or the docstring of its one parameter's."""
    sole = next((each for each in signature.parameters if each.name == found.wire.flattened), None)
    if sole and isinstance(model := unadorned(sole.annotation), type) and not signature.description:
        return provenance.declarations.of_class(model).doubts.get("description")
    return provenance.declarations.of_field(found.owner, "description").doubts.get("default") if found.owner else None
