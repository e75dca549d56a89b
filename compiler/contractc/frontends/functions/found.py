"""A tool as it was found, before any settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath

from contractc.decorator import EMPTY_SETTINGS, ToolSettings
from contractc.frontends.functions.signature import Parameter
from contractc.frontends.pydantic.transports import Transport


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
    result: Literal["bare", "wrapped", "unstructured", "message", "artifact"] = "bare"
    """The return value as it is; under `result`; not as JSON at all; through `json.dumps`; or its second item."""
    result_model: Any = None
    """What it validates the return value with, if anything."""
    transport: Transport | None = None
    loss: str = ""
    """What it declares of the arguments that cannot be read."""
    offered: frozenset[str] | None = None
    """The keys that it shows a model, where nothing else tells which parameters it hides."""

    def leaves_out(self, parameter: Parameter) -> bool:
        alias = parameter.field and parameter.field.validation_alias
        if self.offered is None or isinstance(alias, AliasPath | AliasChoices):
            return False
        return self.offered.isdisjoint((parameter.name, alias))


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
