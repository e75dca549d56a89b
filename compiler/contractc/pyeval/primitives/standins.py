"""Parts of the standard library, in Python that the interpreter can read. They are never run.

An operator that one lacks would be taken to raise, or to compare by identity, so each has all those that need it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any


def item(key: Any, whole: Any) -> Any:
    return whole[key]


def pairs(iterable: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    items = list(iterable)
    for at, first in enumerate(items):
        for second in items[at + 1 :]:
            yield first, second


def prod(iterable: Iterable[Any], *, start: Any = 1) -> Any:
    for factor in iterable:
        start = start * factor
    return start


class SplitResult:
    def __init__(self, scheme: str, netloc: str, path: str, query: str, fragment: str) -> None:
        self.scheme, self.netloc, self.path, self.query, self.fragment = scheme, netloc, path, query, fragment

    @property
    def _items(self) -> tuple[str, ...]:
        return self.scheme, self.netloc, self.path, self.query, self.fragment

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, at: Any) -> Any:
        return self._items[at]

    def __contains__(self, part: object) -> bool:
        return part in self._items

    def __eq__(self, other: object) -> bool:
        return self._items == getattr(other, "_items", other)

    def __lt__(self, other: Any) -> bool:
        return bool(self._items < getattr(other, "_items", other))

    def __hash__(self) -> int:
        return hash(self._items)

    @property
    def username(self) -> str | None:
        return self.netloc.rpartition("@")[0].partition(":")[0] if "@" in self.netloc else None

    @property
    def password(self) -> str | None:
        user = self.netloc.rpartition("@")[0]
        return user.partition(":")[2] if ":" in user else None

    @property
    def hostname(self) -> str | None:
        place = self.netloc.rpartition("@")[2]
        host = place.partition("[")[2].partition("]")[0] if "[" in place else place.partition(":")[0]
        name, percent, zone = host.partition("%")
        return name.lower() + percent + zone if host else None

    @property
    def port(self) -> int | None:
        place = self.netloc.rpartition("@")[2]
        port = (place.partition("[")[2].partition("]")[2] if "[" in place else place).partition(":")[2]
        if not port:
            return None
        if not re.fullmatch("[0-9]+", port) or int(port) > 65535:
            raise ValueError("not a port number")
        return int(port)


class ParseResult(SplitResult):
    def __init__(self, scheme: str, netloc: str, path: str, query: str, fragment: str) -> None:
        super().__init__(scheme, netloc, path, query, fragment)
        self.params = ""
        folder, slash, last = path.rpartition("/")
        if ";" in last and scheme in _WITH_PARAMETERS:
            name, _, self.params = last.partition(";")
            self.path = folder + slash + name

    @property
    def _items(self) -> tuple[str, ...]:
        return self.scheme, self.netloc, self.path, self.params, self.query, self.fragment


_WITH_PARAMETERS = (
    "", "ftp", "hdl", "http", "https", "imap", "mms", "prospero", "rtsp", "rtsps", "rtspu", "sftp", "shttp", "sip",
    "sips", "tel",
)  # fmt: skip


class PosixPath:
    def __init__(self, text: str) -> None:
        self.root = "//" if re.match("//(?!/)", text) else "/" if text.startswith("/") else ""
        self._names = [name for name in text.split("/") if name not in ("", ".")]

    def is_absolute(self) -> bool:
        return self.root != ""

    @property
    def parts(self) -> tuple[str, ...]:
        return (self.root, *self._names) if self.root else tuple(self._names)

    @property
    def name(self) -> str:
        return self._names[-1] if self._names else ""

    @property
    def suffix(self) -> str:
        stem, _, last = self.name.rpartition(".")
        return "." + last if stem and last else ""

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    def as_posix(self) -> str:
        return self.root + "/".join(self._names) or "."

    __str__ = __fspath__ = as_posix

    def __eq__(self, other: Any) -> bool:
        return hasattr(other, "as_posix") and bool(self.as_posix() == other.as_posix())

    def __hash__(self) -> int:
        return hash(self.as_posix())
