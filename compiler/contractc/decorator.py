"""`@contractc.tool`. Backends import this, so it needs nothing but the standard library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict, TypeVar, Unpack, overload

T = TypeVar("T")

_ATTRIBUTE = "__contractc_tool__"

CLAUSES = ("predicates", "context", "requires", "ensures", "depends", "capabilities", "limits")
"""The settings that are text in the contract language: one clause, or several, each without its keyword."""


def texts(clauses: str | Sequence[str] | None) -> tuple[str, ...]:
    return (clauses,) if isinstance(clauses, str) else tuple(clauses or ())


@dataclass(frozen=True, kw_only=True)
class ToolSettings:
    """What the decorator, a contract file or the config says of a tool. None leaves a thing unsaid.

    A type is given as itself, or as `module:Name`.
    """

    name: str | None = None
    cluster: str | None = None
    description: str | None = None
    args: Any = None
    """A hand-written model, in place of the parameters."""
    is_interrupt: bool | None = None
    interrupt_args: Any = None
    resume: Any = None
    needs_data_proxy: bool | None = None
    hidden: tuple[str, ...] | None = None
    """Parameters that the host supplies."""
    metadata: Mapping[str, Any] | None = None
    predicates: tuple[str, ...] | str | None = None
    context: tuple[str, ...] | str | None = None
    requires: tuple[str, ...] | str | None = None
    ensures: tuple[str, ...] | str | None = None
    depends: tuple[str, ...] | str | None = None
    capabilities: tuple[str, ...] | str | None = None
    limits: tuple[str, ...] | str | None = None

    def __or__(self, other: "ToolSettings") -> "ToolSettings":
        """These settings with the other's on top. `hidden`, `metadata` and the clauses add up."""
        if self is EMPTY_SETTINGS or other is EMPTY_SETTINGS:
            return other if self is EMPTY_SETTINGS else self
        said = {key: value for key, value in vars(other).items() if value is not None}
        if self.hidden and other.hidden is not None:
            said["hidden"] = (*self.hidden, *other.hidden)
        if self.metadata and other.metadata is not None:
            said["metadata"] = {**self.metadata, **other.metadata}
        for key in CLAUSES:
            if key in said and getattr(self, key):
                said[key] = (*texts(getattr(self, key)), *texts(said[key]))
        return replace(self, **said)


EMPTY_SETTINGS = ToolSettings()


class _Keywords(TypedDict, total=False):
    """The fields of `ToolSettings`, for type checkers."""

    name: str
    cluster: str
    description: str
    args: Any
    is_interrupt: bool
    interrupt_args: Any
    resume: Any
    needs_data_proxy: bool
    hidden: Sequence[str]
    metadata: Mapping[str, Any]
    predicates: Sequence[str] | str
    context: Sequence[str] | str
    requires: Sequence[str] | str
    ensures: Sequence[str] | str
    depends: Sequence[str] | str
    capabilities: Sequence[str] | str
    limits: Sequence[str] | str


@overload
def tool(target: T, /) -> T: ...
@overload
def tool(**settings: Unpack[_Keywords]) -> Callable[[T], T]: ...
def tool(target: Any = None, /, **settings: Any) -> Any:
    """Declare a function, a method or a framework's tool as a tool. It is returned as it is.

    On a class, it declares every public method, with these settings beneath each method's own.
    """
    if isinstance(target, str):
        raise TypeError(f"Give the tool's name by keyword: @contractc.tool(name={target!r})")
    said = ToolSettings(**settings)

    def record(target: T) -> T:
        holder = getattr(target, "__func__", target)  # Under `staticmethod` or `classmethod`.
        merged = (declared(holder) or EMPTY_SETTINGS) | said
        if isinstance(holder, type):
            setattr(holder, _ATTRIBUTE, merged)
        else:
            vars(holder)[_ATTRIBUTE] = merged  # A framework's tool may be a model, which refuses new attributes.
        return target

    return record if target is None else record(target)


def declared(target: object) -> ToolSettings | None:
    """What the decorator recorded on this very object. It runs none of the object's code."""
    try:
        settings = object.__getattribute__(target, "__dict__").get(_ATTRIBUTE)
    except AttributeError:
        return None
    return settings if isinstance(settings, ToolSettings) else None
