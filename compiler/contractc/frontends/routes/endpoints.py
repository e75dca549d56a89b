"""What a web framework serves, in terms that are the same for all its versions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from pydantic.fields import FieldInfo

from contractc.frontends.pydantic.transports import Transport

Place: TypeAlias = Literal["path_params", "query", "headers", "cookies", "json", "form", "file"]


@dataclass(frozen=True, slots=True)
class Input:
    """A parameter of an endpoint's function, or of one of its dependencies."""

    place: Place
    name: str
    key: str
    info: FieldInfo
    declarer: Any
    """The callable that takes it."""
    is_embedded: bool = False
    """Whether a model stays under its key, where it would otherwise give its own fields."""
    hyphenates: bool = False
    """Whether the underscores in a model's field names become hyphens."""
    is_hidden: bool = False


@dataclass(frozen=True, slots=True)
class Output:
    """One of an endpoint's replies."""

    status: str
    encoding: Any
    """As in `ir.Content`."""
    annotation: Any = Any
    media_type: str = ""
    description: str = ""
    transport: Transport = field(default_factory=lambda: Transport("Reply"))
    include: Any = None
    exclude: Any = None
    loss: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Endpoint:
    """Something that answers at a path, with one method."""

    function: Any
    method: str
    """Empty for all of them."""
    path: str
    """With `{name}` for each parameter."""
    pattern: re.Pattern[str]
    converters: Mapping[str, str]
    """For each path parameter: `str`, `path`, `int`, `float`, `uuid`, or empty for the user's own."""
    is_hidden: bool = False
    tags: tuple[str, ...] = ()
    is_for_clients: bool = True
    """False for what can only take another's requests, such as static files and the framework's own pages."""
    unread: str = ""
    """What it is, when it is no operation."""
    operation_id: str = ""
    summary: str = ""
    description: str = ""
    is_deprecated: bool = False
    inputs: tuple[Input, ...] = ()
    embeds_body: bool = False
    body_media_type: str = ""
    documents_body: bool = False
    """Whether it has a body that only its OpenAPI document describes."""
    undeclared: frozenset[str] = frozenset()
    """Of `body` and `query`, those that it may read from the request by itself."""
    credentials: tuple[tuple[Place, str], ...] = ()
    """The query parameters and cookies in which its security schemes look for a key."""
    outputs: tuple[Output, ...] = ()
    """The successful one comes first."""
    standard_errors: tuple[str, ...] = ()
    """Of `422` and `default`, those whose handler is the framework's own."""
