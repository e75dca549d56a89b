"""The types of parameters and replies. Each is lowered as the one field of a holder, to be settled as any field is."""

import dataclasses
import inspect
from collections.abc import Hashable, Mapping
from functools import cache
from types import FunctionType
from typing import Any, Literal

from contractc import ir
from contractc.frontends.functions.objects import bare_type, lower_parameters
from contractc.frontends.functions.signature import Parameter, layers, parameter, places
from contractc.frontends.pydantic.annotations import annotation_key
from contractc.frontends.pydantic.identity import Identity
from contractc.frontends.pydantic.reader import Reader
from contractc.frontends.pydantic.transports import RefusalSearch, Transport
from contractc.frontends.routes.endpoints import Input, Output


@dataclasses.dataclass(frozen=True, slots=True)
class Held:
    field: ir.Field
    gaps: tuple[ir.Gap, ...]
    fingerprints: tuple[ir.Fingerprint, ...]


class Holders:
    """Ask once before the reader finishes, which queues the holder, and then again for what it holds."""

    def __init__(self, reader: Reader) -> None:
        self.ids: dict[Hashable, str] = {}
        self._reader = reader
        self._searches = {reads: RefusalSearch(reads) for reads in ("python", "text")}
        self.places = cache(places)

    def of_input(self, given: Input) -> str:
        key = (id(given.declarer), given.name, given.place)
        if key not in self.ids:
            core = declaration_of(given.declarer)
            span, spans = self.places(core)
            info, module = given.info, module_of(core)
            own = Parameter(
                given.name, field=info, description=info.description or "", span=spans.get(given.name, span),
                origin=(core, given.name),
            )  # fmt: skip
            reads: Literal["python", "text"] = "python" if given.place == "json" else "text"
            schema = self._reader.annotations.schema(bare_type(own), module, own.span)
            differs = self._searches[reads].differs_from_json(*schema)
            transport = Transport("Body" if reads == "python" else "Text", reads=reads) if differs else None
            self.ids[key] = self._queued(own, given.key, module, "input", transport)
        return self.ids[key]

    def of_output(self, sent: Output, function: Any) -> str:
        core = declaration_of(function)
        written = annotation_key(sent.annotation, module_of(core))
        # An annotation that cannot be hashed has a new key each time.
        key = (id(sent.annotation) if type(written) is object else written, sent.transport)
        if key not in self.ids:
            own = parameter("reply", sent.annotation, span=self.places(core)[0], origin=(core, "->"))
            self.ids[key] = self._queued(own, "reply", module_of(core), "output", sent.transport)
        return self.ids[key]

    def _queued(self, own: Parameter, key: str, module: str, view: ir.View, transport: Transport | None) -> str:
        who = Identity(f"{module}:[{len(self.ids)}]", "Route", own.name, module, ir.NO_NOTES, own.span)
        annotations, keys = self._reader.annotations, {own.name: key}
        made = self._reader.made_for(
            None, who, view, lambda s: lower_parameters([own], annotations, s, keys=keys), transport
        )
        return made.id


def held(id_: str, definitions: Mapping[str, ir.Definition]) -> Held:
    holder = definitions[id_]
    record = ir.object_of(holder.type)
    assert record
    return Held(record.fields[0], holder.gaps, holder.fingerprints)


def declaration_of(declarer: Any) -> Any:
    """The function whose parameters a callable takes, or the class whose fields they are."""
    *_, core = layers(declarer)
    if isinstance(core, type):
        has_fields = dataclasses.is_dataclass(core) or hasattr(core, "model_fields")
        return core if has_fields else [*layers(inspect.getattr_static(core, "__init__"))][-1]
    return core if isinstance(core, FunctionType) or not callable(core) else [*layers(core.__call__)][-1]


def module_of(core: Any) -> str:
    return str(getattr(core, "__module__", None) or type(core).__module__)
