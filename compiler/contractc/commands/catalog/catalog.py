"""The contracts of some sources, for an agent in the same process."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Literal

from typing_extensions import TypedDict  # Frameworks hand these to Pydantic, which needs this one on Python 3.11.

from contractc import ir
from contractc.commands.catalog.entries import Entries, Entry
from contractc.commands.catalog.schemas import schema_of
from contractc.commands.catalog.validation import Backend
from contractc.driver.config import find_config, read_config
from contractc.driver.pipeline import Compilation, run
from contractc.driver.plugins import prepare
from contractc.ir.trees import holding_files
from contractc.reference import Issue
from contractc.samples import NoExample, Sampler
from contractc.settings import Settings, Target, validated
from contractc.settings.choices import Choices

_RANDOM_EXAMPLES = 50


class Summary(TypedDict):
    name: str
    kind: Literal["tool", "route", "type"]
    description: str


class Problem(TypedDict):
    path: list[str | int]
    code: str
    message: str


class Verdict(TypedDict):
    valid: bool
    issues: list[Problem]
    unchecked: list[str]


class Catalog:
    """Three functions to hand to an agent: `list_contracts`, `get_schema` and `validate`.

    It takes what `contractc.compile` does, without targets. With no sources it reads the nearest config at or above
    `root`. Sources are imported, and so run, once and here: a name from an agent is only ever looked up.
    Raises CompileError. Its methods raise LookupError, with suggestions, for an unknown or ambiguous name.
    """

    instructions: ClassVar[str] = (
        "Every tool and data type here has a contract. Before you write a tool's arguments or a value of some type, "
        "read its schema with get_schema, and follow the rules in it; do not guess at fields. Find names with "
        "list_contracts. Check what you wrote with validate, and mend every issue before you send it."
    )

    def __init__(
        self,
        sources: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
        *,
        root: str | os.PathLike[str] = ".",
        **settings: Any,
    ) -> None:
        folder = Path(root).resolve()
        listed = [sources] if isinstance(sources, str | os.PathLike) else sources
        given = {**settings, "sources": [os.fspath(source) for source in listed]} if listed else settings
        choices = validated(Choices, given, "Catalog()")
        file = None if listed else find_config(folder)
        base = read_config(file) if file else Settings(root=folder)
        self._load(replace(base, **{key: getattr(choices, key) for key in given}))

    def _load(self, settings: Settings) -> None:
        self._emitter = prepare(Target("jsonschema", options={"compact": True}), settings)
        self._result = run(replace(settings, view="both", strict=False, targets=(), fingerprints=False))
        self._entries = Entries(self._result.contract, (family.ids for family in self._result.families))
        self._in_json = _with_uploads_as_text(self._result)
        self._backend = Backend(self._in_json)

    def list_contracts(self) -> list[Summary]:
        """List every tool, HTTP route and data type that has a contract, each with its name and a short description."""
        return [
            Summary(name=entry.name, kind=entry.kind, description=_gist(entry.description))
            for entry in self._entries.listed
        ]

    def get_schema(self, name: str, view: Literal["input", "output"] = "input") -> dict[str, Any]:
        """Get the JSON Schema of a data type, a tool's arguments or a route's request, with its rules in words.

        Args:
            name: The name of a type, tool or route, as list_contracts gives it.
            view: "input" for what is accepted; "output" for what is sent back, such as a tool's result.
        """
        if view not in ("input", "output"):
            raise ValueError(f'`view` should be "input" or "output", not {view!r}.')
        return schema_of(self._entries.find(name), view, self._result.contract, self._emitter)

    def validate(self, name: str, value: Any) -> Verdict:
        """Check a value against a data type, or arguments against a tool, without calling anything.

        Gives every issue with its path and code. `unchecked` has the codes of any checks that only the host can
        make.

        Args:
            name: The name of a type, tool or route, as list_contracts gives it.
            value: The JSON value itself, not a string that holds it.
        """
        entry = self._entries.find(name)
        found = self._issues(entry, "input", value)
        return Verdict(
            valid=not found,
            issues=[Problem(path=list(issue.path), code=issue.code, message=issue.message) for issue in found],
            unchecked=self._backend.unchecked(entry.tool) if entry.tool and "input" in entry.views else [],
        )

    def example(self, name: str, view: Literal["input", "output"] = "input") -> Any:
        """A valid value, the same every time. Raises ValueError where none is found, as behind a fussy validator."""
        entry = self._entries.find(name)
        reason = ""
        try:
            for value in self._candidates(entry, view):
                if not (found := self._issues(entry, view, value)):
                    return value
                place = ".".join(map(str, found[0].path))
                reason = reason or f"{f'`{place}`: ' if place else ''}{found[0].message.rstrip('.')}"
        except NoExample as cause:
            reason = reason or f"{f'`{cause.place}`: ' if cause.place else ''}{cause.reason}"
        raise ValueError(f"Found no valid `{entry.name}`. {reason}. Give the field or its type `examples`.")

    def _candidates(self, entry: Entry, view: ir.View) -> Iterator[Any]:
        """The sampler knows the contract, but neither the untranslated validators nor a tool's preconditions."""
        type_, sampler = entry.views[entry.view(view)], Sampler(self._in_json.contract.by_id)
        yield (natural := sampler.natural(type_))
        yield sampler.mended(type_, natural, lambda value: len(self._issues(entry, view, value)))
        yield sampler.least(type_)
        for _ in range(_RANDOM_EXAMPLES):
            with suppress(NoExample):
                yield sampler.random(type_)

    def _issues(self, entry: Entry, view: ir.View, value: Any) -> list[Issue]:
        try:
            try:
                parsed = json.loads(json.dumps(value))
            except (TypeError, ValueError) as cause:
                return [Issue((), "json_invalid", f"Not a JSON value: {cause}")]
            return self._backend.issues(entry, view, parsed)
        except RecursionError:
            return [Issue((), "too_deep", "The value is nested too deeply.")]


class CommandCatalog(Catalog):
    """Not public: for the command line, which has its settings already and shows the diagnostics."""

    def __init__(self, settings: Settings) -> None:
        self._load(settings)
        self.diagnostics = self._result.diagnostics


def _with_uploads_as_text(result: Compilation) -> Compilation:
    """As their schemas have them. Pydantic takes only a real upload, so it is no judge of the types that hold one."""
    holders = holding_files(result.contract)

    def changed(definition: ir.Definition) -> ir.Definition:
        type_ = ir.transform(definition.type, lambda node: ir.String() if isinstance(node, ir.File) else node)
        return replace(definition, type=type_)

    definitions = tuple(changed(each) if each.id in holders else each for each in result.contract.definitions)
    families = tuple(family for family in result.families if holders.isdisjoint(family.ids.values()))
    return replace(result, contract=replace(result.contract, definitions=definitions), families=families)


def _gist(description: str) -> str:
    return " ".join(description.partition("\n\n")[0].split())
