"""What each framework's file provides."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from contractc.frontends.functions.found import Found
from contractc.frontends.python.classes import Class

Classes = frozenset[Class]
Within = Callable[[Iterable[Any]], Iterable[Found]]
"""Reads the objects that another holds, whichever framework they belong to."""


@dataclass(frozen=True, slots=True, eq=False)
class Framework:
    read: Callable[[Any, Within], Iterable[Found]]
    """The tools of an instance of any of `tools`, `holders` and `makers`, under the names that a model is shown."""
    tools: Classes = frozenset()
    holders: Classes = frozenset()
    """Toolsets, agents and servers."""
    peers: Classes = frozenset()
    """Those of the holders that may all lead to one another, and so are read only where they are first met."""
    makers: Classes = frozenset()
    """Holders that run the user's code to list their tools, and so are read only when a source names them."""
    tool_classes: Classes = frozenset()
    """Tools that may be written as a subclass, which is then read with no instance."""
    is_optional: bool = True
    """Whether a tool that is only met in a module is skipped, and no error, if its name is taken or illegal."""

    injected: Classes = frozenset()
    """The types of the parameters that it fills in."""
    injected_unless_optional: Classes = frozenset()
    markers: Classes = frozenset()
    """What says so of a parameter, in `Annotated` or as its default."""
    envelopes: Mapping[Class, Literal["untyped", "generic", "question"]] = field(default_factory=dict)
    """Return types that carry any result, carry one of their type argument, or ask for more and are no result."""
