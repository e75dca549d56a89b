"""From a pattern to its tree."""

from functools import lru_cache

from contractc.ir import Pattern
from contractc.patterns.engines import check
from contractc.patterns.parse_python import PythonParser, check_backreferences
from contractc.patterns.parse_rust import RustParser
from contractc.patterns.tree import (
    END,
    FINAL_NEWLINE,
    LINE_FEED,
    START,
    Choice,
    Group,
    Node,
    Repeat,
    Sequence,
    Untranslatable,
)


def require_valid(pattern: Pattern) -> None:
    if problem := check(pattern):
        raise Untranslatable(f"an invalid pattern ({problem})")


@lru_cache(maxsize=4096)
def parse(pattern: Pattern) -> Node:
    """A tree to search with: the pattern's flags and anchor are worked into it."""
    return _plain_ending(parse_exactly(pattern))


def parse_exactly(pattern: Pattern) -> Node:
    """As `parse`, and each match also ends where the pattern's does."""
    require_valid(pattern)
    try:
        tree = (RustParser if pattern.syntax == "rust" else PythonParser)(pattern.source, pattern.flags).choice()
    except RecursionError:
        raise Untranslatable("groups nested too deeply") from None
    if pattern.syntax == "python":
        check_backreferences(tree)
    return tree if pattern.anchor == "none" else _anchored(tree, pattern.anchor == "both")


def _anchored(tree: Node, at_end: bool) -> Node:
    parts = tree.parts if isinstance(tree, Sequence) else (tree,)
    if parts[:1] != (START,):
        parts = (START, *parts)
    if at_end:
        parts = (*parts[:-1], END) if parts[-1] in (END, FINAL_NEWLINE) else (*parts, END)
    return Sequence(parts)


def _plain_ending(node: Node) -> Node:
    """Where nothing follows Python's `$`, it may as well take the line feed, which spares a lookahead."""
    match node:
        case Sequence((*parts, last)) if last == FINAL_NEWLINE:
            return Sequence((*parts, Repeat(LINE_FEED, 0, 1, "?"), END))
        case Sequence((*parts, last)):
            return Sequence((*parts, _plain_ending(last)))
        case Choice(options):
            return Choice(tuple(map(_plain_ending, options)))
        case Group(body, number):
            return Group(_plain_ending(body), number)
    return node
