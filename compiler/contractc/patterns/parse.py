"""From a pattern to its tree."""

from functools import lru_cache

from contractc.ir import Pattern
from contractc.patterns.engines import check
from contractc.patterns.parse_python import PythonParser, check_backreferences
from contractc.patterns.parse_rust import RustParser
from contractc.patterns.tree import END, START, Anchor, Node, Sequence, Untranslatable


def require_valid(pattern: Pattern) -> None:
    if problem := check(pattern):
        raise Untranslatable(f"an invalid pattern ({problem})")


@lru_cache(maxsize=4096)
def parse(pattern: Pattern) -> Node:
    """A tree to search with: the pattern's flags and anchor are worked into it."""
    require_valid(pattern)
    tree = (RustParser if pattern.syntax == "rust" else PythonParser)(pattern.source, pattern.flags).choice()
    if pattern.syntax == "python":
        check_backreferences(tree)
    if pattern.anchor == "none":
        return tree
    parts = tree.parts if isinstance(tree, Sequence) else (tree,)
    if parts[:1] != (START,):
        parts = (START, *parts)
    if pattern.anchor == "both":
        parts = (*parts[:-1], END) if parts[-1] in (END, Anchor("final newline")) else (*parts, END)
    return Sequence(parts)
