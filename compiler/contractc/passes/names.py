"""Choosing each definition's exported name and id.

On a clash a user's name beats a generated one, and a type named as a source beats the rest. The loser gets a module
prefix or a longer suffix, never a counter, so that adding a type does not renumber the others.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from contractc import ir
from contractc.diagnostics import error, suggestion
from contractc.ir.drafts import Draft
from contractc.settings import Settings

RESERVED = (
    "ValidationError", "ValidationIssue", "Violation", "ContractError", "TOOLS", "tools",
    "isToolName", "isInterruptName", "parseToolArgs", "parseToolInterrupt", "parseToolResult",
    "findToolName", "parsePartialToolArgs", "restoreCall", "toolSchemas", "routes", "createClient",
    "createQueries",
)  # fmt: skip
"""What the generated runtimes export. Only a class's name is reserved in other letter cases too."""


@dataclass(slots=True)
class Name:
    id: str = ""
    name: str = ""
    aliases: tuple[str, ...] = ()


def choose_names(groups: list[list[Draft]], roots: frozenset[str], settings: Settings) -> list[Name]:
    """A name for each group of merged drafts."""
    views = settings.views
    names = [Name() for _ in groups]
    families: dict[str, dict[ir.View, tuple[Draft, Name]]] = {}
    for group, name in zip(groups, names, strict=True):
        for draft in group:
            families.setdefault(draft.family, {})[draft.definition.views[0]] = (draft, name)
    leads = {key: family.get(views[0]) or next(iter(family.values())) for key, family in families.items()}
    renamed = _renamed([draft.definition for draft, _ in leads.values()], settings)

    def priority(key: str) -> tuple[object, ...]:
        draft = leads[key][0]
        definition = draft.definition
        generated = definition.is_part or definition.name != definition.source_name
        return (definition.origin not in renamed, generated, key not in roots, draft.user, definition.origin)

    order = sorted(families, key=priority)
    registry = _Registry()
    stems = {}
    for key in order:
        draft, name = leads[key]
        definition = draft.definition
        # A type that only a tool reaches, in the view that was not asked for, still takes the bare name.
        if not name.name:
            wanted = renamed.get(definition.origin) or _identifier(definition.name)
            if definition.origin in renamed and not registry.is_free(wanted) and definition.origin not in registry.ids:
                raise error("config/rename", f"`rename` gives the name `{wanted}` twice, or it is reserved.")
            name.name = registry.claim(_candidates(wanted, draft, is_variant=definition.origin in registry.ids))
            name.id = registry.claim_id(definition.origin, name.name)
        stems[key] = name.name
    for key in order:
        for view, (draft, name) in families[key].items():
            wanted = stems[key] + view.title()
            if not name.name:
                name.name = registry.claim(_longer(wanted))
                name.id = registry.claim_id(f"{leads[key][1].id}@{view}", name.name)
            elif (
                view == "input" != views[0]
                and name.name == stems[key]
                and not (name.aliases or draft.definition.is_part)
            ):
                name.aliases = (registry.claim(_longer(wanted)),)
    return names


class _Registry:
    def __init__(self) -> None:
        self._taken = {_folded(name) for name in RESERVED if name[0].isupper() and not name.isupper()}
        self.ids: set[str] = set()

    def is_free(self, name: str) -> bool:
        return _folded(name) not in self._taken and name not in RESERVED

    def claim(self, candidates: Iterator[str]) -> str:
        name = next(filter(self.is_free, candidates))
        self._taken.add(_folded(name))
        return name

    def claim_id(self, wanted: str, name: str) -> str:
        id_ = f"{wanted}#{name}" if wanted in self.ids else wanted
        self.ids.add(id_)
        return id_


def _folded(name: str) -> str:
    """Names that fold alike would share a file on some systems, or a snake-case function."""
    return name.replace("_", "").casefold()


def _identifier(name: str) -> str:
    name = name if name.isascii() and name.isidentifier() else re.sub(r"\W+", "_", unicodedata.normalize("NFKC", name))
    return name if name.isidentifier() and name.strip("_") else f"Type{name}"


def _candidates(wanted: str, draft: Draft, *, is_variant: bool) -> Iterator[str]:
    yield wanted
    if is_variant and draft.user:
        yield f"{wanted}In{_identifier(draft.user)}"
    module, _, qualified = draft.definition.origin.partition("[")[0].partition(":")
    for part in reversed([*module.split("."), *qualified.split(".")[:-1]]):
        if part != "<locals>":
            wanted = _identifier("".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", part)) + wanted)
            yield wanted
    yield from _longer(wanted)


def _longer(wanted: str) -> Iterator[str]:
    while True:
        yield wanted
        wanted += "View" if wanted.endswith(("Input", "Output")) else "Type"


def _renamed(definitions: list[ir.Definition], settings: Settings) -> dict[str, str]:
    """The new names by origin. A setting gives a type as `module:Name`, or as `Name` if only one has it."""
    chosen = {}
    for old, new in settings.rename.items():
        origins = sorted({d.origin for d in definitions if old in (d.origin, d.source_name, d.name)})
        if not origins and settings.partial:
            continue
        if not origins:
            known = [text for d in definitions for text in (d.origin, d.source_name)]
            raise error("config/rename", f"`rename` names `{old}`, which was not compiled.{suggestion(old, known)}")
        if len(origins) > 1:
            raise error("config/rename", f"`rename` names `{old}`, which could be {' or '.join(origins)}.")
        if _identifier(new) != new:
            raise error("config/rename", f"`rename` gives `{old}` the name `{new}`, which is not an identifier.")
        chosen[origins[0]] = new
    return chosen
