"""Named definitions, tools, routes, and the contract that holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from contractc.ir.rules import Rule
from contractc.ir.types import Checked, Field, Ref, Type, Unknown
from contractc.ir.values import NO_NOTES, Json, Notes, Span, View


@dataclass(frozen=True, slots=True)
class Gap:
    """Something in the source that the IR does not carry. The compiler reports each one as a loss."""

    code: str
    message: str
    """What was lost, which stands alone up to the first `.` or `:`; then the way out. No paths or line numbers."""
    member: str | None = None
    """The field or parameter concerned, by source name."""
    digest: str = ""
    """Of the text of the untranslated function, if there is one."""
    span: Span | None = field(default=None, compare=False)
    respells: View | None = None
    """The view, if any, in which the source may take or send values that the type refuses."""
    fingerprint: str = ""
    """Of all that the loss hides, which shows when any of it changes. The commands that emit leave it empty."""


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """Of something in the source that is no loss, but that `contractc diff` has to recognise."""

    member: str | None
    digest: str
    function: str = ""
    """The name of the function whose text this is of, as in `Gap.digest`. Empty for a default that is validated."""


@dataclass(frozen=True, slots=True)
class Definition:
    id: str
    """Unique in its contract; what a `Ref` holds."""
    origin: str
    """`module:qualified name`, shared by all the definitions that come from one source type."""
    name: str
    """The name to export: an identifier, unique in its contract even ignoring letter case and underscores."""
    source_name: str
    """As diagnostics call it, such as `Page[Hit]`."""
    module: str
    """Dotted."""
    type: Type
    views: tuple[View, ...]
    aliases: tuple[str, ...] = ()
    """Further names for an index to export: `<Name>Input`, where the two views are the same."""
    tool: str | None = None
    """The tool that this was made for, by full name; None for a type that the user named."""
    semantic: bool = False
    """Whether it is a semantic type, which a target may brand."""
    notes: Notes = NO_NOTES
    gaps: tuple[Gap, ...] = ()
    span: Span | None = field(default=None, compare=False)
    reads_fields_set: bool = False
    """Whether its validators ask which fields were set, at any depth, so that a default differs from absence."""
    fingerprints: tuple[Fingerprint, ...] = ()
    route: str | None = None
    """The route that this was made for, by name."""

    @property
    def is_part(self) -> bool:
        """Whether it was made for a tool or a route, rather than named by the user."""
        return self.tool is not None or self.route is not None


@dataclass(frozen=True, slots=True)
class Limits:
    timeout_ms: int | None = None
    memory_bytes: int | None = None
    result_bytes: int | None = None
    """Of the result as compact JSON in UTF-8."""


@dataclass(frozen=True, slots=True)
class HostPredicate:
    """What a `Predicate` calls. Its types are for the host's type checker: no value is validated against them."""

    name: str
    parameters: tuple[Field, ...]
    notes: Notes = NO_NOTES


@dataclass(frozen=True, slots=True)
class Tool:
    """A callable contract. `args` and `resume` are input views; `result` and `interrupt_args` are output views."""

    name: str
    cluster: str | None
    module: str
    args: Ref
    """Leads to an `Object`, as does `context`."""
    result: Type
    notes: Notes = NO_NOTES
    result_notes: Notes = NO_NOTES
    is_interrupt: bool = False
    """Whether the tool waits for a person."""
    interrupt_args: Type | None = None
    """What the UI sees in place of the arguments while the tool waits."""
    resume: Type | None = None
    """The person's answer."""
    needs_data_proxy: bool = False
    metadata: Json = Json("{}")
    context: Ref | None = None
    """Facts that the host supplies to the clauses."""
    requires: tuple[Rule, ...] = ()
    ensures: tuple[Rule, ...] = ()
    depends: tuple[str, ...] = ()
    """Full names of other tools."""
    capabilities: tuple[str, ...] = ()
    limits: Limits = Limits()
    gaps: tuple[Gap, ...] = ()
    span: Span | None = field(default=None, compare=False)
    predicates: tuple[HostPredicate, ...] = ()
    """Those that the clauses call."""

    @property
    def full_name(self) -> str:
        return f"{self.cluster}.{self.name}" if self.cluster else self.name


@dataclass(frozen=True, slots=True)
class Content:
    """What an HTTP message carries."""

    encoding: Literal["json", "form", "multipart", "json-lines", "events", "text", "binary", "stream", "empty", "any"]
    """`json-lines` and `events` (server-sent) are sequences of JSON values. `stream` is bytes to read as they come.
    With `any`, only the message's own content type tells."""
    type: Type = Unknown()  # noqa: RUF009 (it is frozen)
    """Of the JSON, of each value in a sequence, or of a form's fields as an object."""
    media_type: str = ""
    """Empty where it is the encoding's usual one, or is not known."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: str
    """A code such as `404`, a range such as `4XX`, or `default`."""
    content: Content
    notes: Notes = NO_NOTES


@dataclass(frozen=True, slots=True)
class Route:
    """One method of one HTTP path. What is sent to it is in input views, and its replies are in output views.

    Each group of parameters leads to an `Object`, whose keys are the names on the wire; those of headers are in lower
    case. Parameters and a form's fields travel as text: a list repeats its key, and null is left out.
    """

    name: str
    """An identifier in camel case, unique among the routes."""
    method: str
    """In capitals."""
    path: str
    """With `{name}` for each of `path_params`."""
    module: str
    reply: Reply
    """On success. The server may choose another status of 2XX."""
    others: tuple[Reply, ...] = ()
    """Nothing holds the server to these, so a reply that does not fit one is still an HTTP reply."""
    path_params: Ref | None = None
    query: Ref | None = None
    headers: Ref | None = None
    cookies: Ref | None = None
    body: Content | None = None
    body_required: bool = False
    slashed: tuple[str, ...] = ()
    """The path parameters whose values may hold `/`."""
    tags: tuple[str, ...] = ()
    notes: Notes = NO_NOTES
    gaps: tuple[Gap, ...] = ()
    span: Span | None = field(default=None, compare=False)


Owner = Definition | Tool | Route
"""Whatever has gaps, and can be the subject of a loss."""


@dataclass(frozen=True)
class Contract:
    """Everything that was compiled.

    Definitions are ordered by module, then as in the source; tools by full name; and routes as the server lists them.
    """

    definitions: tuple[Definition, ...] = ()
    tools: tuple[Tool, ...] = ()
    routes: tuple[Route, ...] = ()

    @cached_property
    def by_id(self) -> Mapping[str, Definition]:
        return {definition.id: definition for definition in self.definitions}

    def resolve(self, type_: Type) -> Type:
        """The node under any references and rules."""
        while isinstance(type_, Ref | Checked):
            type_ = self.by_id[type_.id].type if isinstance(type_, Ref) else type_.inner
        return type_
