"""Laying out a contract file in the one style.

Every token is printed as it was written and in its order, apart from optional commas and a union's leading `|`. Between
two tokens stands one gap, which holds a space or a possible line end, or else the comments that were there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import Any

from lark import Lark, Tree

from contractc import ir
from contractc.diagnostics import CompileError, error
from contractc.emitting.layout import HARD_LINE, LINE, SOFT_LINE, Doc, group, if_broken, indent, render
from contractc.language.parser import File, parse_file
from contractc.language.problems import MAX_CHARACTERS, MAX_NESTING, too_deep
from contractc.language.tokens import CLOSERS, Word, build_grammar

WIDTH = 100
_STEP = 2
_REMARK = "\r"
"""Holds the place of a comment at the end of a line, whose length must not break the code before it."""

_LISTS = ("some", "many", "members", "labels", "attributes")
_TIGHT = ("dotted", "member", "index", "call", "signed", "named", "attribute", "signature", "rest_item")
_CHAINS = ("binary", "comparison", "conjunction", "disjunction", "conditional", "loop", "rule")
_RULES = ("check", "rule", "clause")


def formatted(text: str, name: str) -> str:
    """The text has plain line ends, as the result has. Raises CompileError if it does not parse."""
    file = parse_file(text, name)
    if file.errors:
        raise CompileError(*file.errors)
    result = _Printer(file, name).run()
    if len(result) > MAX_CHARACTERS:
        message = f"Formatted, this file would have more than {MAX_CHARACTERS:,} characters. Split it."
        raise error("limit/size", message, span=ir.Span(name, 1))
    if result != text and _essence(parse_file(result, name)) != _essence(file):
        message = "This file was left alone, since formatting would change its meaning. That is a bug in contractc."
        raise error("internal/error", message, span=ir.Span(name, 1))
    return result


def _essence(file: File) -> list[object]:
    """All that formatting must keep."""
    found: list[object] = [*file.errors, *(each.text for gap in file.comments.values() for each in gap)]
    pending: list[Any] = [file.items]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            found.append(len(node))
            pending += node
        elif not is_dataclass(node):
            found.append(node)
        elif not isinstance(node, ir.Span):
            found.append(type(node))
            pending += (getattr(node, field.name) for field in fields(node))
    return found


@cache
def _grammar() -> Lark:
    return build_grammar(start="file", keep_all_tokens=True, maybe_placeholders=False)


@dataclass(slots=True)
class _Piece:
    kind: str
    """A rule of the grammar, or a token's type."""
    first: Word
    doc: Doc
    """Without the gap before it."""
    parts: Sequence["_Piece"] = ()
    depth: int = 0

    def is_(self, *texts: str) -> bool:
        return not self.parts and self.kind != "NAME" and self.first in texts


class _Printer:
    def __init__(self, file: File, name: str) -> None:
        self._file = file
        self._name = name
        pairs = list(zip(file.tokens, file.tokens[1:], strict=False))
        self._before = {token.start_pos: before for before, token in pairs}
        self._keys = {str(before) for before, token in pairs if token in (":", "?")}

    def run(self) -> str:
        doc: list[Doc] = []
        was_tall = False
        for item in self._items():
            is_tall = "\n" in render(item.doc, WIDTH, _STEP)
            doc += [self._line(item.first, apart=is_tall or was_tall), item.doc]
            was_tall = is_tall
        doc.append(self._comments(self._file.tokens[-1], blank_first=True))
        *stretches, last = render(doc, WIDTH, _STEP).split(_REMARK)
        remarks = [gap[0].text for gap in self._file.comments.values() if gap[0].follows_code]
        text = "".join(f"{code} {remark}" for code, remark in zip(stretches, remarks, strict=True)) + last
        return text.lstrip("\n") + "\n" if text else ""

    def _items(self) -> Sequence[_Piece]:
        """Without recursion, because a long chain of operators is a deep tree."""
        parser: Any = _grammar().parse_interactive("")
        for token in self._file.tokens:
            root = parser.feed_token(token)
        built: dict[int, _Piece | None] = {}
        for tree in root.iter_subtrees():
            each = (built.pop(id(c)) if isinstance(c, Tree) else _Piece(c.type, c, str(c)) for c in tree.children)
            parts = list(filter(None, each))
            built[id(tree)] = self._piece(str(tree.data), parts) if parts and tree is not root else None
        return parts

    def _piece(self, kind: str, parts: list[_Piece]) -> _Piece:
        first, depth = parts[0].first, 1 + max(part.depth for part in parts)
        if depth > 10 * MAX_NESTING:  # Deeper than the checker lets anything be.
            raise too_deep(ir.Span(self._name, first.line, first.column))
        if kind == "labels":
            return parts[0]
        return _Piece(kind, first, "" if kind in _LISTS else self._doc(kind, parts), parts, depth)

    # Gaps

    def _comments(self, token: Word, *, blank_first: bool = False, apart: bool = False) -> list[Doc]:
        """Those before a token, up to the end of the last. One blank line is kept where there were any."""
        doc: list[Doc] = []
        line = self._before[token.start_pos].line if token.start_pos in self._before else 0
        is_first = True
        for comment in self._file.comments.get(token.start_pos, ()):
            if comment.follows_code:
                doc.append(_REMARK)
                continue
            is_blank = (comment.line > line + 1 and (blank_first or not is_first)) or (apart and is_first)
            doc += [[HARD_LINE] * (1 + is_blank), comment.text]
            line, is_first = comment.line, False
        return doc

    def _line(self, token: Word, *, blank_first: bool = True, apart: bool = False) -> Doc:
        """The gap before a member or a declaration that starts a line. `apart` insists on a blank line."""
        own = [each for each in self._file.comments.get(token.start_pos, ()) if not each.follows_code]
        if own:
            is_blank = token.line > own[-1].line + 1
        else:
            is_blank = apart or (blank_first and token.line > self._before.get(token.start_pos, token).line + 1)
        return [self._comments(token, blank_first=blank_first, apart=apart), [HARD_LINE] * (1 + is_blank)]

    def _is_commented(self, piece: _Piece) -> bool:
        return piece.first.start_pos in self._file.comments

    def _after(self, glue: Doc, piece: _Piece) -> Doc:
        """A piece with the gap before it. A comment where no line was meant to end indents what follows."""
        if not self._is_commented(piece):
            return [glue, piece.doc]
        doc = [self._line(piece.first, blank_first=False), piece.doc]
        return indent(doc) if isinstance(glue, str) else doc

    # Constructs

    def _doc(self, kind: str, parts: list[_Piece]) -> Doc:
        if parts[0].kind == "attributes":
            first, *others = parts[0].parts
            marked = _Piece(kind, parts[1].first, self._doc(kind, parts[1:]))
            return [first.doc, *(self._after(HARD_LINE, each) for each in (*others, marked))]
        if kind == "choice":
            return group(*self._barred(parts))
        if kind == "clause" and parts[-1].is_(",") and not self._is_commented(parts[-1]):
            parts = parts[:-1]
        if parts[-1].kind in ("clauses", "checks"):
            return [self._doc(kind, parts[:-1]), self._after(" ", parts[-1])]
        first, *rest = self._with_brackets(kind, parts)
        doc: list[Doc] = []
        for before, part in zip((first, *rest), rest, strict=False):
            if part.kind == "some":
                doc.append(self._run_on(part))
            elif _is_union(part) and before.is_("=", ":"):
                doc.append(self._tall_choice(part))
            elif kind in _CHAINS and (part.kind == "comparator" or not part.parts) and not part.is_("in"):
                doc.append(self._after(LINE, part))
            else:
                is_tight = kind in _TIGHT or part.is_(":", "?", ",") or (kind == "unary" and before.is_("-"))
                is_tight = is_tight or (part.kind == "brackets" and part.first == "(")
                doc.append(self._after("" if is_tight else " ", part))
        return group(first.doc, indent(*doc) if kind in _CHAINS and kind != "loop" else doc)

    def _with_brackets(self, kind: str, parts: list[_Piece]) -> list[_Piece]:
        """Each pair, and what it holds, as one piece."""
        found, remaining = [], iter(parts)
        for part in remaining:
            if part.is_("(", "[", "{") or (kind == "named" and part.is_("<")):
                inside = []
                while not (closer := next(remaining)).is_(CLOSERS[part.first]):
                    inside.append(closer)
                part = _Piece("brackets", part.first, self._bracketed(kind, part, inside, closer), [part])
            found.append(part)
        return found

    def _bracketed(self, kind: str, opener: _Piece, inside: Sequence[_Piece], closer: _Piece) -> Doc:
        has_commas = bool(inside) and inside[0].kind in ("some", "many")
        inside = inside[0].parts if inside and inside[0].kind in _LISTS else inside
        items = [part for part in inside if not part.is_(",")]
        is_commented = any(map(self._is_commented, [*inside, closer]))
        edge: Doc = LINE if opener.is_("{") and kind != "object_value" else SOFT_LINE
        is_hugged = opener.is_("<") and len(items) == 1 and not any(map(_is_union, items[0].parts))
        if not is_commented and (is_hugged or not items):
            return [opener.doc, [item.doc for item in items], closer.doc]
        if kind in ("record", "clauses") or (kind == "checks" and len(items) > 1):
            edge = HARD_LINE
        body = self._listed(inside, edge, closer) if has_commas else self._stacked(inside, edge, closer)
        ending = self._comments(closer.first, blank_first=bool(items))
        doc = [opener.doc, indent(body, ending), HARD_LINE if is_commented else edge, closer.doc]
        # A tool's parameters are in the group of its heading, so that they break before its result does.
        return doc if kind == "tool" else group(doc)

    def _listed(self, parts: Sequence[_Piece], edge: Doc, closer: _Piece | None) -> list[Doc]:
        """Between commas. With brackets, the last item has one too when each has its own line."""
        doc: list[Doc] = []
        for part in parts:
            if not part.is_(","):
                is_spaced = doc and self._is_commented(part)
                doc.append(
                    [self._line(part.first), part.doc] if is_spaced else self._after(LINE if doc else edge, part)
                )
            elif part is not parts[-1] or self._is_commented(part):
                doc.append(self._after("", part))
        if closer and not (parts[-1].is_(",") and self._is_commented(parts[-1])):
            doc.append(if_broken(","))
        return doc

    def _stacked(self, parts: Sequence[_Piece], edge: Doc, closer: _Piece) -> list[Doc]:
        """With no commas, except where one keeps a comment from changing its meaning."""
        doc: list[Doc] = []
        for before, part, following in zip([closer, *parts], parts, [*parts[1:], closer], strict=False):
            if not part.is_(","):
                doc.append([self._line(part.first), part.doc] if doc else self._after(edge, part))
                ends_in_comma = part.kind == "clause" and part.parts[-1].is_(",")
                if ends_in_comma and not self._is_commented(part.parts[-1]) and self._reads_as_division(following):
                    doc.append(",")
            elif self._is_commented(part) or (before.kind in _RULES and self._reads_as_division(following)):
                doc.append(self._after("", part))
        return doc

    def _reads_as_division(self, following: _Piece) -> bool:
        divisor = self._is_commented(following) and self._file.comments[following.first.start_pos][0].divisor
        return bool(divisor and (divisor.isdigit() or divisor in self._keys))

    def _run_on(self, items: _Piece) -> Doc:
        """A list with no brackets: after its keyword, or else one item on each line below it."""
        if len([part for part in items.parts if not part.is_(",")]) == 1 and not self._is_commented(items):
            return self._listed(items.parts, " ", None)
        return group(indent(self._listed(items.parts, LINE, None)))

    def _barred(self, parts: Sequence[_Piece]) -> list[Doc]:
        """From the first alternative on. A leading bar is kept only to hold a comment."""
        if parts[0].is_("|") and not self._is_commented(parts[1]):
            parts = parts[1:]
        return [parts[0].doc, *(self._after(LINE if part.is_("|") else " ", part) for part in parts[1:])]

    def _tall_choice(self, choice: _Piece) -> Doc:
        """After `=` or `:`, where a union that breaks has a bar before each alternative."""
        has_bar = choice.parts[0].is_("|") and self._is_commented(choice.parts[1])
        barred = _Piece(choice.kind, choice.first, ["" if has_bar else if_broken("| "), self._barred(choice.parts)])
        return group(indent(self._after(LINE, barred)))


def _is_union(piece: _Piece) -> bool:
    return piece.kind == "choice" and sum(not part.is_("|") for part in piece.parts) > 1
