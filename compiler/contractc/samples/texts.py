"""Strings that match a pattern, and strings that engines tend to judge differently."""

import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from contractc import ir
from contractc.patterns import Untranslatable, ranges, tree
from contractc.patterns.parse import parse

TRICKY = " \n\r\t\0\x1f\x85\xa0\u2028\ufeff\u0301éßİſ\u212a٤²न😀-_."
"""Three sets of white space, marks, odd cases, other scripts' digits and an astral character. All are old enough
for every runtime's Unicode tables."""

_PLAIN = (string.ascii_lowercase, string.ascii_uppercase, "1234567890", "-_./:@ " + string.punctuation)


def matching(patterns: Sequence[ir.Pattern], lengths: Sequence[int] = ()) -> Iterator[str]:
    """Texts that are likely to match every pattern, plain ones first; some of them have the given lengths."""
    try:
        trees = [parse(pattern) for pattern in patterns]
    except Untranslatable:
        return
    rng = Random(0)
    for node in [*trees, tree.Sequence(tuple(trees))] if len(trees) > 1 else trees:
        texts = [_Writer(size, None).write(node) for size in (3, 1, 0, 2, 8)]
        yield from texts
        for length in lengths:
            sizes = (length - spare for spare in range(min(length, 12) + 1))
            stretched = (_Writer(size, None, once=True).write(node) for size in sizes)
            yield next((text for text in stretched if len(text) == length), texts[0].ljust(length, "a"))
        yield from (_Writer(rng.choice((1, 2, 4, 12)), rng).write(node) for _ in range(40))


def respellings(text: str) -> Iterator[str]:
    """The text with one character added, taken away or replaced."""
    yield from (text[:-1], text[1:], text + text[-1:], "x" + text, text + "x", text.upper(), text.lower())
    for character in TRICKY:
        yield from (text + character, character + text[1:], text[:-1] + character)
    yield from (" " + text, "\n" + text, f" {text} ")


class _Writer:
    """Writes what a tree matches. `size` is how often to repeat: everywhere, or with `once` in the first open place."""

    def __init__(self, size: int, rng: Random | None, *, once: bool = False) -> None:
        self._size, self._rng, self._once = size, rng, once
        self._groups: dict[int | None, str] = {}
        self._written = 0

    def write(self, node: tree.Node) -> str:
        rng = self._rng
        match node:
            case tree.Chars():
                plain, others = _alphabet(node)
                self._written += 1
                if rng and others and (not plain or rng.random() < 0.15):
                    return rng.choice(others)
                if rng and plain:
                    return rng.choice(rng.choice(plain))
                return plain[0][(self._written - 1) % len(plain[0])] if plain else others[:1]
            case tree.Sequence():
                return "".join(map(self.write, node.parts))
            case tree.Choice():
                return self.write(rng.choice(node.parts) if rng else node.parts[0])
            case tree.Group():
                self._groups[node.number] = self.write(node.body)
                return self._groups[node.number]
            case tree.Backreference():
                return self._groups.get(node.number, "")
            case tree.Repeat():
                return "".join(self.write(node.body) for _ in range(self._count(node)))
            case tree.Look(kind="=") if rng and rng.random() < 0.5:
                return self.write(node.body)  # What must come somewhere ahead may as well come here.
        return ""

    def _count(self, node: tree.Repeat) -> int:
        if self._rng:
            wanted = self._rng.choice((0, self._rng.randint(0, self._size), min(node.most or 2, 300) + 1))
            wanted = wanted if isinstance(node.body, tree.Chars) else min(wanted, 2)
        elif not isinstance(node.body, tree.Chars):
            wanted = int(node.most != 1 and self._size > 2 and not self._once)
        else:
            wanted = 0 if node.most == 1 else self._size
            self._size = 0 if self._once and wanted and node.least != node.most else self._size
        return max(node.least, wanted if node.most is None else min(wanted, node.most))


@lru_cache(maxsize=1024)
def _alphabet(node: tree.Chars) -> tuple[list[str], str]:
    """The class's everyday characters, in groups, and some odd ones."""
    members = ranges.difference(node.ranges, ranges.SURROGATES)

    def among(characters: str) -> str:
        return "".join(character for character in characters if ranges.contains(members, ord(character)))

    # Far ends of wide classes are left out: runtimes differ on which code points are assigned.
    ends = "".join(chr(point) for span in members[:8] for point in span if point < 0x250)
    return list(filter(None, map(among, _PLAIN))), among(TRICKY) + ends or "".join(chr(a) for a, _ in members[:1])
