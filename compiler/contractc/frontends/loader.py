"""Sending each source to the front-end that reads it."""

import sys
from collections.abc import Mapping
from typing import NamedTuple

from contractc.diagnostics import CompileError, Diagnostic, error, suggestion
from contractc.frontends.contract.frontend import ContractFrontend
from contractc.frontends.functions import Signature, ToolCollector, mapped_types
from contractc.frontends.functions.frontend import FunctionsFrontend, is_data
from contractc.frontends.jsonschema.frontend import JsonSchemaFrontend
from contractc.frontends.protocol import Frontend
from contractc.frontends.pydantic import Dumping, Reader, compat
from contractc.frontends.pydantic.frontend import PydanticFrontend
from contractc.frontends.pydantic.source_types import Original
from contractc.frontends.python.importing import in_project
from contractc.frontends.python.modules import Modules
from contractc.frontends.routes.frontend import RoutesFrontend, app_hint
from contractc.frontends.sources import Source, expand
from contractc.ir.drafts import Drafts
from contractc.paths import PYTHON
from contractc.settings import Settings
from contractc.settings.tables import locate_key


class Loaded(NamedTuple):
    drafts: Drafts
    diagnostics: list[Diagnostic]
    originals: Mapping[str, Original]
    """By family."""
    signatures: Mapping[str, Signature]
    """By full name, for the tools that are Python functions."""


def load(settings: Settings) -> Loaded:
    """Read the sources, and everything that they refer to."""
    dumping = Dumping(settings.by_alias, settings.exclude_none, settings.non_finite_floats, settings.exclude_unset)
    reader = Reader(settings.views, dumping, settings.public_values)
    reader.findings.validation_context = settings.validation_context
    reader.fingerprints.reads_hidden = settings.fingerprints
    modules, collector = Modules(reader.outlines), ToolCollector(reader, settings)
    functions = FunctionsFrontend(modules, collector, all_functions=settings.functions)
    routes = RoutesFrontend(modules, reader, settings)
    # Each may build on those before it.
    frontends: list[Frontend] = [
        PydanticFrontend(modules, reader, is_data),
        functions,
        ContractFrontend(settings, reader, collector),
        JsonSchemaFrontend(settings.views, collector.tables.applied),
        routes,
    ]
    warnings = compat.version_warnings()
    with in_project(settings):
        # All are imported before any is read, because one module may add tools to another's server.
        sources = {text: _imported(expand(text, settings.root), modules) for text in settings.sources}
        _check_public_values(settings)
        held = {text for text, group in sources.items() for source in group if _read(source, frontends)}
        for text, group in sources.items():
            if text not in held and not any(map(functions.has_tools_from, group)):
                raise modules.refusals.get(text) or CompileError(
                    *warnings, *modules.skipped, _empty(group, modules, settings)
                )
        reader.types = mapped_types(settings)
        for frontend in reversed(frontends):
            frontend.prepare()
        drafts = Drafts((), frozenset())
        for frontend in frontends:
            drafts = frontend.finish(drafts)
    return Loaded(
        drafts,
        warnings + modules.skipped + routes.losses + _unmapped(reader, settings),
        reader.originals,
        collector.signatures,
    )


def _imported(sources: list[Source], modules: Modules) -> list[Source]:
    for source in sources:
        if source.suffix == PYTHON:
            modules.imported(source)
    return sources


def _read(source: Source, frontends: list[Frontend]) -> bool:
    """Each takes its share of a module. A name goes to the most particular one that knows what it is."""
    offered = [frontend for frontend in frontends if frontend.suffix == source.suffix]
    if source.name:
        return any(frontend.read(source) for frontend in reversed(offered))
    return sum(frontend.read(source) for frontend in offered) > 0


def _empty(sources: list[Source], modules: Modules, settings: Settings) -> Diagnostic:
    python = [modules.imported(source) for source in sources if source.suffix == PYTHON]
    hint = " `--functions` takes its functions as tools." if python and not settings.functions else ""
    hint = next(filter(None, map(app_hint, python)), hint)
    message = f"`{sources[0].text}` has no public models, enums, type aliases or tools.{hint}"
    return Diagnostic("source/empty", message, "error")


def _unmapped(reader: Reader, settings: Settings) -> list[Diagnostic]:
    """The entries of `types` that changed nothing."""
    found = []
    for cls in (cls for cls in reader.types if cls not in reader.mapped):
        has_form = (
            hasattr(cls, "__get_pydantic_core_schema__") or cls.__module__.partition(".")[0] in sys.stdlib_module_names
        )
        why = "only a class with no JSON form of its own can be mapped" if has_form else "no source uses it"
        if has_form or not settings.partial:
            message = f"`types` maps `{cls.__name__}` to no effect: {why}. Remove the entry."
            found.append(Diagnostic("config/unused", message, span=locate_key(settings.file, "types")))
    return found


def _check_public_values(settings: Settings) -> None:
    """A misspelt entry would leave its value out with no word of why."""
    for entry in settings.public_values:
        module, _, path = entry.partition(":")
        name = path.partition(".")[0]
        if not all(part.isidentifier() for part in (*module.split("."), *path.split("."))):
            raise error("config/value", f"`public_values` needs `module:name`, not `{entry}`.")
        if module not in sys.modules and not settings.partial:
            raise error("config/value", f"`public_values` names `{entry}`, but the sources do not import `{module}`.")
        if module in sys.modules and name not in (names := vars(sys.modules[module])):
            message = f"`public_values` names `{entry}`, but `{module}` has no `{name}`.{suggestion(name, names)}"
            raise error("config/value", message)
