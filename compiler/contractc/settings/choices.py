"""The settings of one compilation."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from contractc import ir
from contractc.decorator import ToolSettings, texts


@dataclass(frozen=True)
class Target:
    name: str
    out: Path | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    emitter: str | None = None
    """A registered name or `module:attribute`, when it is not the target's own name."""
    flags: Mapping[str, str] = field(default_factory=dict)
    """Options as they were typed on the command line. They win over the others."""


@dataclass(frozen=True)
class AcceptedLoss:
    """Losses that a team has agreed to live with. `subject` and `code` may hold `*`."""

    subject: str
    code: str = "loss/*"
    target: tuple[str, ...] | str | None = None
    reason: str = ""

    @property
    def targets(self) -> tuple[str, ...]:
        """Empty for all of them."""
        return texts(self.target)


@dataclass(frozen=True)
class RouteChoice:
    """Which of an app's routes to compile. An entry is a tag; or a path, which starts with `/` and may hold `*`."""

    include: tuple[str, ...] = ()
    """Empty for all."""
    exclude: tuple[str, ...] = ()
    hidden: bool = False
    """Whether to take those with `include_in_schema=False`."""


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The keys of a config table that need no interpreting."""

    sources: tuple[str, ...] = ()
    working_dir: str | None = None
    """The folder that the backend is started in. It is current and importable while the user's code runs."""
    env: Mapping[str, str] = field(default_factory=dict)
    """Environment variables to set for that time."""
    view: Literal["both", "input", "output"] = "both"
    strict: bool = False
    by_alias: bool = True
    exclude_none: bool = False
    exclude_unset: bool = False
    non_finite_floats: bool = False
    rename: Mapping[str, str] = field(default_factory=dict)
    accept: tuple[AcceptedLoss, ...] = ()
    functions: bool = False
    """Whether every public function of a module is a tool."""
    tools: Mapping[str, ToolSettings] = field(default_factory=dict)
    """By a tool's name or its `module:function`, either of which may hold `*`."""
    routes: RouteChoice = RouteChoice()
    types: Mapping[Any, Any] = field(default_factory=dict)
    """Real types for classes that have no JSON form. Each side is a type, or `module:Name`."""
    validation_context: Mapping[str, Any] | None = None
    """What validators get as `info.context`."""
    public_values: tuple[str, ...] = ()
    """What may be written out though its source does not show a constant, each as `module:name`."""


@dataclass(frozen=True, kw_only=True)
class Settings(Choices):
    root: Path
    """The project's folder. It is importable, and sources are relative to it."""
    targets: tuple[Target, ...] = ()
    file: Path | None = None
    """The config file, if there is one."""
    partial: bool = False
    """Whether other sources replaced the config's, so that what it says of a type or tool may not apply."""
    fingerprints: bool = True
    """Whether to digest the code that losses hide. That reads much of a large project, and only `diff` needs it."""
    keeps_inputs: bool = False
    """Whether a type that routes only send has an input view too, from which `verify` makes its dumps."""

    @property
    def views(self) -> tuple[ir.View, ...]:
        """The one that takes the bare names comes first."""
        return ("output", "input") if self.view == "both" else (self.view,)
