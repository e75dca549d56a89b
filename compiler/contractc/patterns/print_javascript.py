"""Regex literals for JavaScript and TypeScript."""

from dataclasses import replace
from functools import lru_cache

from contractc.ir import Pattern
from contractc.patterns import unicode
from contractc.patterns.groups import capturing_tree
from contractc.patterns.parse import parse
from contractc.patterns.printer import Printer, between_code_points, holds_everything, ignores_case
from contractc.patterns.ranges import LAST, SURROGATES, Ranges, complement, difference, intersection, spanning, union
from contractc.patterns.tree import (
    Anchor,
    Backreference,
    Chars,
    Choice,
    Group,
    Item,
    Look,
    Named,
    Node,
    Repeat,
    Run,
    Sequence,
    may_be_empty,
    members,
    runs,
    walk,
)

_WIDE = union(SURROGATES, [(0x10000, LAST)])
"""Where UTF-16 units and code points differ."""
_SPACES = spanning("\t\r", "\u2000\u200a", "\u2028\u2029", *" \xa0\u1680\u202f\u205f\u3000\ufeff")
_OWN = {_SPACES: r"\s", complement(_SPACES): r"\S", complement(spanning("\n", "\r", "\u2028\u2029")): "."}
"""The sets that have a short name only here, as in a pattern that came from JSON Schema."""
_WORDS = (unicode.WORD, unicode.PYTHON_WORD)


@lru_cache(maxsize=4096)
def to_javascript(pattern: Pattern) -> str:
    """A whole literal, such as `/^[a-z]+$/`, to be used with `.test`."""
    tree = between_code_points(parse(pattern))
    sets = [node for node in walk(tree) if isinstance(node, Chars)]
    case_blind = ignores_case(sets, "simple" if pattern.syntax == "rust" else "python")
    needs_u = any(_needs_unicode(chars, case_blind) for chars in sets) or _counts_code_points(tree, sets)
    return f"/{_JavaScript(case_blind).print(tree) or '(?:)'}/{'i' * case_blind}{'u' * needs_u}"


@lru_cache(maxsize=1024)
def to_javascript_groups(pattern: Pattern) -> str:
    """A literal that also keeps what is matched and captured. The flag `g` may be added at its end."""
    tree = capturing_tree(pattern)
    sets = [node for node in walk(tree) if isinstance(node, Chars)]
    case_blind = ignores_case(sets, "python")
    needs_u = may_be_empty(tree) or any(_needs_unicode(chars, case_blind) or _is_wide(chars) for chars in sets)
    printer = _JavaScript(case_blind)
    is_adrift = between_code_points(tree) is not tree
    source = rf"(?=\P{{Cs}}|$){printer.print(Sequence((tree,)))}" if is_adrift else printer.print(tree)
    return f"/{source or '(?:)'}/{'i' * case_blind}{'u' * needs_u}"


class _JavaScript(Printer):
    special = Printer.special + "/"

    def __init__(self, case_blind: bool) -> None:
        self._case_blind = case_blind

    def chars(self, chars: Chars) -> str:
        is_listed = all(isinstance(item, Run) for item in chars.items)
        return (is_listed and _OWN.get(chars.ranges)) or super().chars(chars)

    def other_cases(self, chars: Chars) -> Ranges:
        if not self._case_blind:
            return chars.other_cases
        return difference(chars.other_cases, replace(chars, folding="simple").other_cases)

    def wide_code(self, point: int) -> str:
        return f"\\u{{{point:x}}}"

    def escape(self, item: Named) -> str | None:
        return None if item.name in unicode.COMPOSITES else f"\\{'P' if item.negated else 'p'}{{{item.name}}}"

    def expansion(self, item: Named) -> str:
        if item.negated:
            return super().expansion(item)
        properties, others = unicode.COMPOSITES[item.name]
        return self.listing((*map(Named, properties), *runs(others)))

    def bracket(self, items: tuple[Item, ...], negated: bool) -> str:
        """`\\W` beside other items has no short listing, so it is tested apart from them."""
        non_word = next((item for name in _WORDS if (item := Named(name, negated=True)) in items), None)
        if non_word is None:
            return super().bracket(items, negated)
        word = super().bracket((Named(non_word.name),), not negated)
        rest = super().bracket(tuple(item for item in items if item != non_word), False)
        # The alternatives exclude each other, or repeating them would take exponential time to fail.
        return f"(?:(?!{rest}){word})" if negated else f"(?:{rest}|(?!{rest}){word})"


def _needs_unicode(chars: Chars, case_blind: bool) -> bool:
    if holds_everything(chars.items):
        return False
    if any(isinstance(item, Named) for item in chars.items):
        return True
    # Without `u`, the flag `i` is only sure to agree within ASCII, which the cases of `k` and `s` leave.
    listed = union(chars.other_cases, *map(members, chars.items))
    return bool(listed) and (listed[-1][1] > 0x7F if case_blind else bool(intersection(listed, _WIDE)))


def _counts_code_points(tree: Node, sets: list[Chars]) -> bool:
    """Whether a set that matches astral characters could change a verdict by taking half of one."""
    if not any(map(_is_wide, sets)):
        return False
    return any(isinstance(node, Look | Backreference) for node in walk(tree)) or not _keeps_pairs(tree, True)


def _is_wide(chars: Chars) -> bool:
    """Whether it matches astral characters. By now that is all of them or none."""
    return chars.negated != bool(holds_everything(chars.items))


def _keeps_pairs(node: Node, may_stop: bool) -> bool:
    """Whether wide sets occur only as `*` or `+` runs, followed by something that cannot start inside a pair."""
    match node:
        case Chars():
            return not _is_wide(node)
        case Repeat(Chars() as chars, least, most) if _is_wide(chars):
            return may_stop and least <= 1 and most is None
        case Repeat(body):
            return _keeps_pairs(body, may_stop and _starts_whole(body, False))
        case Group(body):
            return _keeps_pairs(body, may_stop)
        case Choice(parts):
            return all(_keeps_pairs(part, may_stop) for part in parts)
        case Sequence(parts):
            for part in reversed(parts):
                if not _keeps_pairs(part, may_stop):
                    return False
                may_stop = _starts_whole(part, may_stop)
    return True


def _starts_whole(node: Node, rest_does: bool) -> bool:
    match node:
        case Chars():
            return not _is_wide(node)
        case Repeat(body, least):
            return _starts_whole(body, rest_does) and (least > 0 or rest_does)
        case Group(body):
            return _starts_whole(body, rest_does)
        case Choice(parts):
            return all(_starts_whole(part, rest_does) for part in parts)
        case Sequence(parts):
            for part in reversed(parts):
                rest_does = _starts_whole(part, rest_does)
            return rest_does
    return isinstance(node, Anchor)
