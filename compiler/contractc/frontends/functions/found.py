"""A tool as it was found, before any settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Never

from contractc import ir
from contractc.decorator import EMPTY_SETTINGS, ToolSettings
from contractc.frontends.pydantic.transports import Transport

if TYPE_CHECKING:
    from contractc.frontends.functions.signature import Signature


@dataclass(frozen=True, slots=True)
class Sent:
    """What reaches the caller of a tool, as annotations."""

    bare: Any = Never
    """What is sent as it is."""
    wrapped: Any = Never
    """What is sent as `{"result": ...}`."""
    loss: str = ""


@dataclass(frozen=True, slots=True)
class CallingConvention:
    """What a framework does between the caller and the function."""

    framework: str = ""
    extra: Literal["ignore", "forbid"] = "forbid"
    """Of arguments that the function does not take. A plain call refuses them."""
    hidden: frozenset[str] = frozenset()
    """Parameters that it fills in, beyond those whose annotation says so."""
    keys: Mapping[str, str] | None = None
    """If it ignores aliases, the parameters that it calls something other than their name."""
    fills_rest: bool = True
    """Whether those other arguments reach a `**` parameter."""
    reshape: "Callable[[Signature], Signature] | None" = None
    """For any other difference between the function's parameters and those that a caller gives."""
    flattened: str | None = None
    """The parameter whose fields are the arguments."""
    alias_loss: str = ""
    """For each field of a hand-written model that can be given only by its alias."""
    args_schema: Mapping[str, Any] | None = None
    """A JSON Schema of the arguments, where the framework goes by that and not by the function."""
    schema_module: str = ""
    """The framework's own module, if that wrote the schema, and so shows its words to be no secret."""
    result: Callable[[Any], Sent] = Sent
    """From the return annotation, once that is out of any envelope."""
    result_model: Any = None
    """What it validates the return value with, if anything."""
    result_schema: Mapping[str, Any] | None = None
    """A JSON Schema of all that is sent, wrapping included, where that was not made from the return annotation."""
    transport: Transport | None = None
    gaps: tuple[ir.Gap, ...] = ()
    """What it does at run time that cannot be read."""


def no_function(**arguments):  # type: ignore[no-untyped-def]
    pass  # Stands in where a framework has only a schema. A docstring or an annotation here would become the tool's.


@dataclass(frozen=True, slots=True, eq=False)
class DiscoveredTool:
    function: Any
    name: str
    owner: type | None = None
    """The class that a method was found in."""
    unbound: bool = False
    """Whether the first parameter is the instance."""
    registered: bool = False
    """Whether a framework or a dict gave the name, so that one function can be several tools."""
    settings: ToolSettings = EMPTY_SETTINGS
    """The framework's, with the decorator's on top."""
    title: str = ""
    wire: CallingConvention = CallingConvention()
    path: tuple[object, ...] = ()
    """The framework's objects that led to it, from the outside in."""
    first_name: str = ""
    """The one that the innermost of those gave it."""
    home: str = ""
    """The module that it was found in."""
    is_scanned: bool = False
    """Whether it was met in a module, and not named."""
    is_optional: bool = False
    """Its framework's `is_optional`."""


@dataclass(frozen=True, slots=True, eq=False)
class Unlisted:
    """A part of an agent or a toolset whose tools are not known before it runs."""

    part: object
    reason: str = "has tools that are known only at run time"
    """Follows the name of the part's class. It quotes nothing of the part, which may hold an address or a key."""


Found = DiscoveredTool | Unlisted
