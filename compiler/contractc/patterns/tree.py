"""What a pattern means, with no flags left in it, and enough of its spelling to print it as typed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from contractc.patterns import unicode
from contractc.patterns.ranges import LAST, Ranges, complement, union


class Untranslatable(Exception):
    """A target cannot say what the pattern means. `str()` names the construct."""


@dataclass(frozen=True, slots=True)
class Run:
    """Consecutive code points, and how the two ends were typed, if they were."""

    first: int
    last: int
    typed: tuple[str, str] = ("", "")


@dataclass(frozen=True, slots=True)
class Named:
    """A class that the `unicode` module knows."""

    name: str
    negated: bool = False


Item: TypeAlias = Run | Named


@dataclass(frozen=True, slots=True)
class Chars:
    """One character that is (or, negated, is not) among the items and their other cases."""

    items: tuple[Item, ...]
    negated: bool = False
    bracketed: bool = False
    folding: unicode.Folding = "none"

    @property
    def other_cases(self) -> Ranges:
        if self.folding == "none":
            return ()
        # Both engines leave `\d`, `\s` and `\w` alone, and the parser folds a negated property itself.
        folded = (item for item in self.items if isinstance(item, Run) or not is_shorthand(item))
        return unicode.other_cases(union(*map(members, folded)), self.folding)

    @property
    def ranges(self) -> Ranges:
        listed = union(self.other_cases, *map(members, self.items))
        return complement(listed) if self.negated else listed


@dataclass(frozen=True, slots=True)
class Anchor:
    """An edge of the text. `final newline` is Python's `$`: the end, or just before a line feed that ends it."""

    at: Literal["start", "end", "final newline"]


@dataclass(frozen=True, slots=True)
class Sequence:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Choice:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Group:
    body: "Node"
    number: int | None = None
    """None unless it captures."""


@dataclass(frozen=True, slots=True)
class Look:
    body: "Node"
    kind: str
    """`=`, `!`, `<=` or `<!`."""


@dataclass(frozen=True, slots=True)
class Repeat:
    body: "Node"
    least: int
    most: int | None
    quantifier: str
    """In the spelling that every engine shares."""


@dataclass(frozen=True, slots=True)
class Backreference:
    number: int


Node: TypeAlias = Chars | Anchor | Sequence | Choice | Group | Look | Repeat | Backreference

SHORTHANDS = {unicode.DIGIT: "d", unicode.SPACE: "s", unicode.WORD: "w"}
SHORTHANDS |= {unicode.PYTHON_SPACE: "s", unicode.PYTHON_WORD: "w"}

START = Anchor("start")
END = Anchor("end")
FINAL_NEWLINE = Anchor("final newline")
EMPTY = Sequence(())
ANYTHING = Chars((Run(0, LAST),))
LINE_FEED = Chars((Run(10, 10),))
DOT = Chars(LINE_FEED.items, negated=True)


def is_shorthand(item: Named) -> bool:
    return item.name in SHORTHANDS


def members(item: Item) -> Ranges:
    if isinstance(item, Run):
        return ((item.first, item.last),)
    return complement(unicode.members(item.name)) if item.negated else unicode.members(item.name)


def runs(ranges: Ranges) -> tuple[Run, ...]:
    return tuple(Run(first, last) for first, last in ranges)


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Sequence | Choice):
        for part in node.parts:
            yield from walk(part)
    elif isinstance(node, Group | Look | Repeat):
        yield from walk(node.body)


def may_be_empty(node: Node) -> bool:
    match node:
        case Sequence(parts):
            return all(map(may_be_empty, parts))
        case Choice(parts):
            return any(map(may_be_empty, parts))
        case Group(body):
            return may_be_empty(body)
        case Repeat(body, least):
            return least == 0 or may_be_empty(body)
    return not isinstance(node, Chars)


def is_zero_width(node: Node) -> bool:
    if isinstance(node, Sequence | Choice):
        return all(map(is_zero_width, node.parts))
    return is_zero_width(node.body) if isinstance(node, Group | Repeat) else isinstance(node, Anchor | Look)
