"""A read-only view of output folders that follows no links and minds letter case, on any file system."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from contractc.output.names import folded

Kind = Literal["file", "folder", "symbolic link", "special file"]


class Disk:
    """Each folder is listed once."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, Kind]] = {}
        self._spellings: dict[Path, dict[str, list[str]]] = {}

    def listing(self, folder: Path) -> dict[str, Kind]:
        if folder not in self._listings:
            try:
                with os.scandir(folder) as entries:
                    self._listings[folder] = {entry.name: _kind(entry) for entry in entries}
            except (FileNotFoundError, NotADirectoryError):
                self._listings[folder] = {}
        return self._listings[folder]

    def look_alikes(self, folder: Path, name: str) -> list[str]:
        """The names in a folder that differ from this one only by letter case."""
        if folder not in self._spellings:
            spellings = self._spellings[folder] = {}
            for entry in self.listing(folder):
                spellings.setdefault(folded(entry), []).append(entry)
        return [entry for entry in self._spellings[folder].get(folded(name), ()) if entry != name]

    def reach(self, folder: Path, path: Path) -> tuple[Path, str, Kind | None]:
        """Go from a folder towards a path in it. Returns the last real folder, the next name, and what that is."""
        *between, last = path.parts[len(folder.parts) :]
        for name in between:
            if (kind := self.listing(folder).get(name)) != "folder":
                return folder, name, kind
            folder /= name
        return folder, last, self.listing(folder).get(last)

    def files(self, folder: Path) -> Iterator[Path]:
        """The files at or under a folder, leaving out what belongs to other tools and what cannot be listed."""
        for name, kind in self.listing(folder).items():
            if kind == "file":
                yield folder / name
            elif kind == "folder" and name not in (".git", "node_modules", "__pycache__"):
                inner = folder / name
                if os.access(inner, os.R_OK | os.X_OK) and "pyvenv.cfg" not in self.listing(inner):
                    yield from self.files(inner)


def _kind(entry: os.DirEntry[str]) -> Kind:
    if entry.is_symlink() or _is_junction(entry):
        return "symbolic link"
    return "file" if entry.is_file() else "folder" if entry.is_dir() else "special file"


def _is_junction(entry: os.DirEntry[str]) -> bool:
    return os.name == "nt" and entry.is_dir() and Path(entry).resolve().parent != Path(entry).parent
