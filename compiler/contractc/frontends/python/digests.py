"""Digests of things that refer to each other, in cycles too. Each is read once, however many refer to it."""

import hashlib
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from contractc import ir
from contractc.ir.graph import reachable


@dataclass(frozen=True, slots=True)
class Word:
    """A part that is not in the digest, but that all who refer to its thing can see."""

    text: str


@dataclass(frozen=True, slots=True)
class Unordered:
    things: tuple[Hashable, ...]


@dataclass(frozen=True, slots=True)
class Digest:
    text: str
    words: frozenset[str]


class Digests:
    def __init__(self, parts: Callable[[Hashable], Iterable[Hashable]]) -> None:
        """`parts` gives what a thing is made of: text, words and other things."""
        self._parts = parts
        self._known: dict[Hashable, Digest] = {}

    def of(self, *things: Hashable) -> Digest:
        parts: dict[Hashable, list[Hashable]] = {}
        graph: dict[Hashable, list[Hashable]] = {}

        def unread(thing: Hashable) -> list[Hashable]:
            given = thing.things if isinstance(thing, Unordered) else thing
            parts[thing] = list(given if isinstance(given, tuple) else self._parts(thing))
            graph[thing] = [each for each in parts[thing] if not (isinstance(each, str | Word) or each in self._known)]
            return graph[thing]

        root: Hashable = things
        reachable([root], unread)
        for group in ir.components(graph):
            self._settle({thing: parts[thing] for thing in group})
        found = self._known[things]
        return Digest(hashed(found.text), found.words)

    def _settle(self, group: dict[Hashable, list[Hashable]]) -> None:
        """Within a cycle, each member counts by its own parts and by those of all the others."""
        outside = {each for parts in group.values() for each in parts if not isinstance(each, str)} - group.keys()
        seen = [frozenset([each.text]) if isinstance(each, Word) else self._known[each].words for each in outside]
        words = max(seen, key=len, default=frozenset())
        if more := [word for each in seen if each is not words for word in each - words]:
            words = words.union(more)
        texts = self._texts(group, dict.fromkeys(group, "cycle"))
        if any(each in group for parts in group.values() for each in parts):
            texts = self._texts(group, texts)
            whole = hashed(*sorted(texts.values()))
            texts = {thing: hashed(text, whole) for thing, text in texts.items()}
        self._known |= {thing: Digest(text, words) for thing, text in texts.items()}

    def _texts(self, group: dict[Hashable, list[Hashable]], inside: dict[Hashable, str]) -> dict[Hashable, str]:
        def text(thing: Hashable) -> str:
            parts = (each for each in group[thing] if not isinstance(each, Word))
            texts = [e if isinstance(e, str) else inside[e] if e in inside else self._known[e].text for e in parts]
            # A name for one thing is that thing, so naming a constant or moving it changes nothing.
            return texts[0] if len(texts) == 1 else hashed(*(sorted(texts) if isinstance(thing, Unordered) else texts))

        return {thing: text(thing) for thing in group}


def hashed(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode("ascii")).hexdigest()[:16]
