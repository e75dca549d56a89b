"""What the loader asks of every front-end."""

from typing import Protocol

from contractc.frontends.sources import Source
from contractc.ir.drafts import Drafts


class Frontend(Protocol):
    """One may ask another for a type or a tool, so all of them complete each phase before the next begins."""

    suffix: str
    """Of the sources that it is offered."""

    def read(self, source: Source) -> bool:
        """Take what it understands of a source. Returns whether there was anything."""

    def prepare(self) -> None:
        """Make its last requests of the front-ends that it builds on, which are prepared after it."""

    def finish(self, drafts: Drafts) -> Drafts:
        """Add its own definitions and tools to those of the front-ends that it builds on."""
