"""Working out what must change on disk, and refusing whatever is unsafe. Nothing here writes."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from contractc.diagnostics import CompileError, Diagnostic, error
from contractc.output import manifest
from contractc.output.disk import Disk
from contractc.output.names import MANIFEST, TEMPORARY, fault, folded, has_marker, is_marked, located
from contractc.paths import shown


class Tree(NamedTuple):
    """One target's files, and the folder that they go in."""

    target: str
    folder: Path
    files: Mapping[str, str]


class Change(NamedTuple):
    path: Path
    folder: Path
    """The output folder that it is under."""
    target: str | None
    old: bytes | None
    """None for a file that is missing, or is to be removed."""
    content: str | bytes | None
    """None for a file that is to be removed. Text is encoded only when it is needed, so that it is not held twice."""

    @property
    def new(self) -> bytes | None:
        return self.content.encode() if isinstance(self.content, str) else self.content


@dataclass
class Plan:
    """In the order of work. Manifests list both old and new files meanwhile, so that a killed run disowns none."""

    interim: list[Change] = field(default_factory=list)
    removals: list[Change] = field(default_factory=list)
    writes: list[Change] = field(default_factory=list)
    manifests: list[Change] = field(default_factory=list)

    @property
    def changes(self) -> list[Change]:
        return [*self.writes, *self.removals, *self.manifests]


def plan(trees: Sequence[Tree], *, complete: bool = False) -> Plan:
    """Raises CompileError. `complete` says that these are all the targets, so the files of any other are stale."""
    try:
        trees = [Tree(tree.target, Path(os.path.realpath(tree.folder)), tree.files) for tree in trees]
        return _Planner(trees, complete).plan()
    except OSError as cause:
        raise error("build/read", f"`{shown(cause.filename or '.')}` cannot be read: {cause.strerror}.") from cause


def wanted_files(trees: Iterable[Tree]) -> dict[Path, Change]:
    """Every file as if it were missing, once its name and text are known to be writable beside all the others."""
    wanted: dict[Path, Change] = {}
    places: dict[str, tuple[Path, str, bool]] = {}

    def occupy(path: Path, target: str, *, is_file: bool) -> None:
        key = folded(str(path))
        if key not in places:
            places[key] = (path, target, is_file)
            if path != path.parent:
                occupy(path.parent, target, is_file=False)
            return
        other, rival, other_is_file = places[key]
        if str(other) != str(path):
            message = f"`{shown(other)}` ({rival}) and `{shown(path)}` ({target}) differ only by letter case, so they "
            raise error("build/collision", message + "would be one on macOS and Windows. Rename one of them.")
        if is_file or other_is_file:
            if rival == target:
                raise error("build/collision", f"`{target}` wants `{shown(path)}` as both a file and a folder.")
            raise _contested(path, rival, target)

    for tree in trees:
        occupy(tree.folder, tree.target, is_file=False)
        for name, text in tree.files.items():
            if reason := fault(name):
                raise error("build/path", f"The target `{tree.target}` may not write {name!r}: it {reason}.")
            path = located(tree.folder, name)
            occupy(path, tree.target, is_file=True)
            try:
                if not text.isascii():
                    text.encode()
            except UnicodeEncodeError as cause:
                near = text[max(0, cause.start - 30) : cause.end + 10]
                message = f"`{shown(path)}` ({tree.target}) cannot be UTF-8: it has a lone surrogate, in {near!a}."
                raise error("build/encoding", message) from None
            wanted[path] = Change(path, tree.folder, tree.target, None, text)
    return wanted


def same(old: bytes | None, new: bytes | None) -> bool:
    """A checkout with CRLF line ends is not a change."""
    return old == new or bool(old and new and old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n"))


class _Planner:
    def __init__(self, trees: Sequence[Tree], complete: bool) -> None:
        self.disk = Disk()
        self.complete = complete
        self.wanted = wanted_files(trees)
        self.folders: dict[Path, list[Tree]] = {}
        for tree in trees:
            self.folders.setdefault(tree.folder, []).append(tree)
        self.listed: set[Path] = set()
        self.held: dict[Path, str] = {}  # Files of targets that are not in this run.
        self.stale: dict[Path, Change] = {}
        self.result = Plan()

    def plan(self) -> Plan:
        for folder in self.folders:
            self.plan_manifest(folder)
        present = {folder: list(self.disk.files(folder)) for folder in self.folders}
        self.heed_neighbours(file for files in present.values() for file in files)
        for folder in sorted(self.folders, reverse=True):  # An inner folder answers for its own files.
            self.find_strays(folder, present[folder])
        obstacles = [found for change in self.wanted.values() if (found := self.plan_file(change))]
        if obstacles:
            raise CompileError(*dict.fromkeys(obstacles))
        self.result.removals = [self.stale[path] for path in sorted(self.stale)]
        return self.result

    def plan_manifest(self, folder: Path) -> None:
        nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
        if not nearest.is_dir():
            message = f"The output folder `{shown(folder)}` cannot be made: `{shown(nearest)}` is not a folder."
            raise error("build/write", message)
        file = folder / MANIFEST
        kind = self.disk.listing(folder).get(MANIFEST)
        if kind not in (None, "file"):
            raise error("build/manifest", f"`{shown(file)}` is a {kind}, where the manifest belongs. Remove it.")
        before = manifest.read(file) if kind else {}
        running = {tree.target for tree in self.folders[folder]}
        after = {}
        for name, target in before.items():
            path = located(folder, name)
            parent, step, found = self.disk.reach(folder, path)
            if found == "symbolic link":
                raise CompileError(_link(parent / step))
            if found != "file" or parent / step != path:
                if parent != folder and not self.disk.listing(parent) and path not in self.wanted:
                    # A run was killed between removing this and removing its folder.
                    self.stale[parent / step] = Change(parent / step, folder, None, None, None)
                continue
            if self.complete or target in running:
                self.listed.add(path)
                if path not in self.wanted:
                    self.stale[path] = Change(path, folder, target, None, None)
            else:
                self.held[path] = after[name] = target
        after |= {name: tree.target for tree in self.folders[folder] for name in tree.files}
        old, new = file.read_bytes() if kind else None, manifest.render(after)
        if after.keys() - before.keys():
            self.result.interim.append(Change(file, folder, None, old, manifest.render(before | after)))
        if not same(old, new):
            self.result.manifests.append(Change(file, folder, None, old, new))

    def heed_neighbours(self, present: Iterable[Path]) -> None:
        """Output folders nest, so a manifest above or below may answer for a file in ours."""
        above = {parent / MANIFEST for folder in self.folders for parent in folder.parents}
        for file in sorted(above | {file for file in present if file.name == MANIFEST}):
            if file.parent not in self.folders and file.is_file():
                with suppress(CompileError):  # Its own target will report a damaged one.
                    self.held |= {located(file.parent, name): target for name, target in manifest.read(file).items()}

    def find_strays(self, folder: Path, present: Sequence[Path]) -> None:
        """Leftovers of a killed run, and marked files of these targets' kinds that no manifest lists."""
        theirs = {path.parent for path in present if path.name == MANIFEST} - {folder}  # Other output folders.
        kinds = {Path(name).suffix: tree.target for tree in self.folders[folder] for name in tree.files}
        for path in present:
            if path in self.wanted or path in self.stale or path in self.held:
                continue
            if path.name.startswith(TEMPORARY):
                self.stale[path] = Change(path, folder, None, None, None)
            elif path.name != MANIFEST and path.suffix in kinds and theirs.isdisjoint(path.parents) and is_marked(path):
                self.stale[path] = Change(path, folder, kinds[path.suffix], None, None)

    def plan_file(self, change: Change) -> Diagnostic | None:
        """Returns what is in the way, if anything is."""
        path = change.path
        assert change.target is not None
        parent, step, kind = self.disk.reach(change.folder, path)
        place, old = parent / step, None
        if kind == "symbolic link":
            return _link(place)
        if kind == "file" and place == path:
            if self.held.get(path, change.target) != change.target:
                raise _contested(path, self.held[path], change.target, ", or delete the file if the first is gone")
            old = path.read_bytes()
            if same(old, change.new):
                return None
            if not (path in self.listed or path in self.held or has_marker(old)):
                return _foreign(place, kind, change.target)
        elif kind and not self.will_go(place):
            return _foreign(place, kind, change.target)
        for name in self.disk.look_alikes(parent, step):
            if not self.will_go(parent / name):
                message = f"`{shown(place)}` would differ from `{name}`, which is already there, only by letter case. "
                return Diagnostic("build/collision", message + "Rename one of them.", "error", target=change.target)
        self.result.writes.append(Change(path, change.folder, change.target, old, change.content))
        return None

    def will_go(self, path: Path) -> bool:
        """Whether it is a stale file, or a folder of nothing else."""
        if self.disk.listing(path.parent).get(path.name) != "folder":
            return path in self.stale
        inside = self.disk.listing(path)
        if not inside:
            return any(stale.parent == path for stale in self.stale)
        return all(self.will_go(path / name) for name in inside)


def _foreign(path: Path, kind: str, target: str) -> Diagnostic:
    message = f"`{shown(path)}` is in the way, and is a {kind} that contractc did not generate. "
    return Diagnostic("build/foreign", message + "Move it, or choose another output folder.", "error", target=target)


def _link(path: Path) -> Diagnostic:
    message = f"`{shown(path)}` is a symbolic link, which could lead out of the output folder. Remove it."
    return Diagnostic("build/path", message, "error")


def _contested(path: Path, first: str, second: str, otherwise: str = "") -> CompileError:
    message = f"The targets `{first}` and `{second}` both want `{shown(path)}`. Give one of them another folder"
    return error("build/collision", f"{message}{otherwise}.")
