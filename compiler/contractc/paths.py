"""Paths as messages show them."""

from pathlib import Path


def shown(path: str | Path) -> str:
    """A path from the current folder, if it is inside it."""
    here = Path.cwd()
    return (Path(path).relative_to(here) if Path(path).is_relative_to(here) else Path(path)).as_posix()
