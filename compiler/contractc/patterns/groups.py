"""When JavaScript finds the same matches and groups as Python's `re`, and not just the same verdict."""

from dataclasses import replace

from contractc.ir import Pattern
from contractc.patterns.parse import parse_exactly
from contractc.patterns.tree import (
    EMPTY,
    Choice,
    Group,
    Look,
    Node,
    Repeat,
    Sequence,
    Untranslatable,
    is_zero_width,
    may_be_empty,
    walk,
)


def check_groups(pattern: Pattern) -> str | None:
    """The construct for which JavaScript cannot give a pattern's matches and groups; None if it can."""
    try:
        capturing_tree(pattern)
    except Untranslatable as reason:
        return str(reason)
    return None


def may_match_empty(pattern: Pattern) -> bool:
    return may_be_empty(parse_exactly(pattern))


def capturing_tree(pattern: Pattern) -> Node:
    """A tree that matches and captures in JavaScript as the pattern does in Python."""
    if pattern.syntax != "python":
        raise Untranslatable("the groups of a pattern in Rust's syntax")
    tree = _portable(parse_exactly(pattern))
    # After an empty match Python looks for a longer one in the same place, and JavaScript moves on.
    if pattern.anchor == "none" and not _is_empty_last(tree):
        raise Untranslatable("a pattern that prefers an empty match to a longer one")
    return tree


def _portable(node: Node) -> Node:
    match node:
        case Choice((body, last)) if last == EMPTY and is_zero_width(body) and _groups(body):
            raise Untranslatable("an optional group that takes no characters")
        case Sequence(parts) | Choice(parts):
            return replace(node, parts=tuple(map(_portable, parts)))
        case Look(body, kind) if kind != "=" and _groups(body):
            if "!" in kind or any(isinstance(part, Repeat) and _groups(part) for part in walk(body)):
                raise Untranslatable("a group inside a negative lookaround, or repeated inside a lookbehind")
        case Repeat(body, least, most) if may_be_empty(body) and least != most:
            # JavaScript refuses a repetition that takes nothing, but not such an alternative.
            if most != 1:
                raise Untranslatable("a repeat of what may be empty")
            options = (_portable(body), EMPTY)
            return Group(Choice(options[::-1] if _is_lazy(node) else options))
        case Repeat(body, _, most) if most != 1 and _groups(body) != _sure_groups(body):
            raise Untranslatable("a group that a later repetition may skip")
    return replace(node, body=_portable(node.body)) if isinstance(node, Group | Look | Repeat) else node


def _is_lazy(node: Repeat) -> bool:
    return node.quantifier[1:].endswith("?")


def _groups(node: Node) -> set[int]:
    return {part.number for part in walk(node) if isinstance(part, Group) and part.number}


def _sure_groups(node: Node) -> set[int]:
    """Those that take part in every match."""
    match node:
        case Sequence(parts):
            return {number for part in parts for number in _sure_groups(part)}
        case Group(body, number):
            return _sure_groups(body) | ({number} if number else set())
        case Look(body):
            return _sure_groups(body)
        case Repeat(body, least) if least:
            return _sure_groups(body)
    return set()


def _is_empty_last(node: Node) -> bool:
    """Whether it tries every longer match before an empty one."""
    if not may_be_empty(node) or is_zero_width(node):
        return True
    match node:
        case Sequence(parts):
            return all(map(_is_empty_last, parts))
        case Choice(parts):
            first = next(at for at, part in enumerate(parts) if may_be_empty(part))
            return _is_empty_last(parts[first]) and all(map(is_zero_width, parts[first + 1 :]))
        case Group(body):
            return _is_empty_last(body)
        case Repeat(body):
            return not _is_lazy(node) and _is_empty_last(body)
    return True
