"""Text to a syntax tree. Tokens are fed to Lark one by one, which makes the keywords soft and lets it recover."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lark import UnexpectedToken

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic, error
from contractc.language import mistakes, recovery, syntax
from contractc.language.problems import MAX_CHARACTERS, MAX_NESTING, Problems, too_deep
from contractc.language.tokens import (
    CLOSERS,
    DECLARATIONS,
    END,
    Comment,
    Locate,
    Start,
    Tokens,
    Word,
    comments_between,
    documentation,
    grammar,
    locator,
    made,
    stretch,
    touching,
)
from contractc.language.tree import Builder

_KEYWORDS = tuple(word.upper() for word in DECLARATIONS)
_RULE_STARTS = ("CHECK", "REQUIRES", "ENSURES")
_RULE_BOUNDS = (*_RULE_STARTS, "COLON", "LBRACE", "RBRACE", "DEPENDS", "CAPABILITIES")
_TRIES = 4
"""How many ends of members are tried, from a mistake backwards, before all of the body is given up."""


@dataclass(frozen=True, slots=True)
class File:
    text: str
    items: tuple[syntax.Import | syntax.Declaration, ...] = ()
    """If there are errors, these are only what could be read around them."""
    errors: tuple[Diagnostic, ...] = ()
    tokens: Sequence[Word] = ()
    """All of them, with the end. A keyword that stands as a name has the type of a name."""
    comments: Mapping[int, Sequence[Comment]] = field(default_factory=dict)
    """By the offset of the token that follows them."""


def parse_file(text: str, name: str) -> File:
    """Syntax errors are not raised, but listed in the result."""
    problems, locate = Problems(), locator(text, ir.Span(name, 1))
    try:
        parser = _Parser(text, "file", locate, problems)
        items = parser.run()
    except CompileError as cause:  # A limit.
        return File(text, errors=tuple(dict.fromkeys((*problems.found, *cause.diagnostics))))
    return File(text, items, problems.found, parser.tokens.read, parser.comments)


def parse(text: str, start: Start, locate: Locate) -> Any:
    """The syntax tree of a fragment, by one rule of the grammar. Raises CompileError."""
    problems = Problems()
    tree = _Parser(text, start, locate, problems).run()
    problems.check()
    return tree


class _Parser:
    def __init__(self, text: str, start: Start, locate: Locate, problems: Problems) -> None:
        if len(text) > MAX_CHARACTERS:
            message = f"A contract file has at most {MAX_CHARACTERS:,} characters. Split it, and import the parts."
            raise error("limit/size", message, span=locate(0))
        self.tokens = Tokens(text)
        self.comments: dict[int, list[Comment]] = {}
        self._text = text
        self._start = start
        self._locate = locate
        self._problems = problems
        self._docs: dict[int, str] = {}
        self._keys: set[str] = set()
        self._lark = self._fresh()
        self._earlier: list[Word] = []
        self._fed: list[Word] = []
        """The tokens of the declaration that is being read. `_earlier` has those before it."""
        self._keyword: Word | None = None
        self._open: list[Word] = []
        self._resumed = -1
        """The index of the token at which parsing last went on after a mistake."""
        self._failed_line = 0

    def run(self) -> Any:
        index = 0
        while True:
            token = self._prepared(index)
            try:
                tree = self._feed(token)
            except UnexpectedToken:
                index = self._recover(index)
                continue
            if token.type == END:
                break
            index += 1
        if self._resumed >= 0:
            tree = self._fresh([*self._earlier, *self._fed]).feed_token(token)
        return Builder(self._locate, self._docs, self._embedded, self._problems).build(tree)

    def _embedded(self, begin: int, end: int) -> Any:
        return parse(self._text[begin:end], "expression", lambda offset: self._locate(begin + offset))

    def _fresh(self, tokens: Sequence[Word] = ()) -> Any:
        lark = grammar().parse_interactive("", self._start)
        for token in tokens:
            lark.feed_token(token)
        return lark

    def _span(self, token: Word) -> ir.Span:
        return stretch(self._locate, token.start_pos, token.end_pos)

    # Feeding

    def _prepared(self, index: int) -> Word:
        token, following = self.tokens[index], self.tokens[index + 1]
        self._read_comments(index)
        if token.type != "NAME" and token.isidentifier():
            if token.type not in self._lark.choices() or following in (":", "?", "."):
                token.type = "NAME"
        elif token == ">=" and self._open[-1:] == ["<"]:  # As in `list<int>= []`.
            self.tokens.read[index : index + 1] = made("MORETHAN", ">", token), made("EQUAL", "=", token, 1)
        if following in (":", "?"):
            self._keys.add(str(token))
        return self.tokens[index]

    def _read_comments(self, index: int) -> None:
        before, token = self.tokens[index - 1] if index else None, self.tokens[index]
        after = before.end_pos if before else 0
        if self._text.find("//", after, token.start_pos) < 0:
            return
        comments = self.comments[token.start_pos] = list(comments_between(self._text, before, token))
        # What opens a file, and stands apart, is about the file.
        if doc := documentation(touching(comments, token) if self._start == "file" and not index else comments):
            self._docs[after] = self._docs[token.start_pos] = doc
        # In `check a == b // 2`, dropping the comment would leave a valid rule with another meaning.
        divisor = comments[0].divisor
        if divisor and (divisor.isdigit() or divisor in self._keys) and index != self._resumed and self._in_rule():
            message = "`//` starts a comment. To divide, write `floordiv(a, b)`; to comment, use a line of its own."
            self._problems.add("syntax", message, stretch(self._locate, comments[0].offset, comments[0].offset + 2))

    def _in_rule(self) -> bool:
        """Whether an operand of a rule has just ended."""
        if "PERCENT" not in self._lark.choices():
            return False
        starts = (token.type for token in reversed(self._fed) if token.type in _RULE_BOUNDS)
        return self._start in ("rule", "expression") or next(starts, "") in _RULE_STARTS

    def _feed(self, token: Word) -> Any:
        result = self._lark.feed_token(token)
        if token.type == END:
            return result
        if self._start == "file" and not self._open and (token.type in _KEYWORDS or token == "@"):
            if self._keyword:
                self._earlier += self._fed
                self._fed = []
            self._keyword = None if token == "@" else token
        self._fed.append(token)
        if token in ("(", "[", "{") or (token == "<" and "ELLIPSIS" in self._lark.choices()):
            self._open.append(token)
            if len(self._open) > MAX_NESTING:
                raise too_deep(self._span(token))
        elif self._open and token == CLOSERS[self._open[-1]]:
            self._open.pop()
        return result

    # Mistakes

    def _recover(self, failed: int) -> int:
        """Report the token, drop what it spoils, and return the index of the one to go on from."""
        if self._start != "file":
            raise CompileError(self._mistake(self.tokens[failed], self._fed))
        around, first = self._surroundings(failed), failed
        # The keyword of the next declaration may have been taken for a name.
        if failed - 1 > self._resumed and self._fed and self._fed[-1] is self.tokens[failed - 1] is not self._keyword:
            first -= self._fed[-1] != "@" and recovery.starts_declaration(self.tokens, failed - 1, around)
        index, landmark = recovery.next_landmark(self.tokens, max(first, self._resumed + 1), failed, around)
        del self._fed[len(self._fed) - (failed - first) :]
        is_cut_short = index == first and landmark == "declaration"
        if not self._follows_from_the_last(failed, is_cut_short=is_cut_short):
            self._problems.extend([self._mistake(self.tokens[first], self._fed, is_cut_short=is_cut_short)])
        if first == failed > self._resumed + 1 and recovery.took_a_key(self.tokens, failed, around):
            index, landmark = failed - 1, "member"
            self._fed.pop()
        kept = self._kept(landmark, around.body)
        self._resumed, self._failed_line = index, self.tokens[failed].line
        self._lark, self._fed, self._open, self._keyword = self._fresh(), [], [], None
        for token in kept:
            self._feed(token)
        if (token := self.tokens[index]) in DECLARATIONS and landmark == "declaration":
            token.type = token.upper()
        return index

    def _follows_from_the_last(self, failed: int, *, is_cut_short: bool) -> bool:
        """One mistake is reported for a line. After one, what was kept may have a bracket too few or too many."""
        token = self.tokens[failed]
        if self._failed_line in (token.line, *(each.line for each in self._open[-1:] if is_cut_short)):
            return True
        is_unmatched = token in (")", "]", "}") and token not in (CLOSERS[each] for each in self._open[-1:])
        is_after = bool(self._fed) and self._fed[0].line <= self._failed_line
        return (is_after and is_unmatched) or (failed == self._resumed and token in (")", "}"))

    def _surroundings(self, failed: int) -> recovery.Surroundings:
        body = self._open[0] if self._open and self._keyword else None
        if body != "{" and not (body == "(" and self._keyword in ("tool", "predicate") and "->" not in self._fed):
            body = None
        tokens = [*self._fed, self.tokens[failed]]
        starts = (tokens[n] for n in self._boundaries(body) if tokens[n - 1].line < tokens[n].line)
        indent = next((token.column for token in starts if token.type != END and token not in (")", "}")), None)
        has_clauses = self._keyword == "tool" and not {"(", "="}.isdisjoint(self._fed)
        awaits_body = (has_clauses or self._keyword in ("type", "semantic", "enum")) and body != "{"
        awaits_body = awaits_body and END not in self._accepted(self._fed)
        return recovery.Surroundings(tokens[0].column, tuple(self._open), body, indent, awaits_body)

    def _boundaries(self, body: Word | None) -> Iterator[int]:
        """The positions in `_fed` that are directly inside the body."""
        depth = 0
        for position, token in enumerate(self._fed, start=1):
            if depth or token is body:
                depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
                if depth == 1:
                    yield position

    def _kept(self, landmark: recovery.Landmark, body: Word | None) -> list[Word]:
        """As much of the declaration as the landmark can follow."""
        fed, keyword = self._fed, self._keyword
        if landmark == "body" and keyword:
            written = next((each for each in fed if each.start_pos > keyword.start_pos), keyword)
            name = made("NAME", written, written)
            heading = [made("TYPE", "type", keyword) if keyword == "semantic" else keyword, name]
            return [*heading, made("EQUAL", "=", keyword), name] if keyword == "tool" else heading
        if not body:
            return fed if END in self._accepted(fed) else []
        closer = made("RBRACE" if body == "{" else "RPAR", CLOSERS[body], fed[-1])
        first, *later = self._boundaries(body)
        if body == "(" or keyword in ("enum", "union"):
            ends = [n for n in later if fed[n - 1] == ","]
        else:
            ends = [n for n in later if n == len(fed) or fed[n - 1].line < fed[n].line or fed[n].type in _RULE_STARTS]
        end = next((n for n in reversed(ends[-_TRIES:]) if closer.type in self._accepted(fed[:n])), first)
        if landmark != "declaration":
            return fed[:end]
        closed = [*fed[:end], closer]
        return closed if closer.type in self._accepted(fed[:end]) and END in self._accepted(closed) else []

    def _accepted(self, tokens: Sequence[Word]) -> set[str]:
        """Parsed afresh: the failed token may have made reductions, which hide some of what could have come."""
        return set(self._fresh(tokens).accepts())

    def _mistake(self, token: Word, fed: list[Word], *, is_cut_short: bool = True) -> Diagnostic:
        accepted = self._accepted(fed)
        # In `check n is null`, the mistake is `is`, though it could have been the next field's name.
        may_run_on = accepted == {"COLON", "OPTIONAL"} and len(fed) > 1 and fed[-1].line == fed[-2].line
        if may_run_on and "PERCENT" in (earlier := self._accepted(fed[:-1])):
            fed, token, accepted = fed[:-1], fed[-1], earlier - {"NAME", "AT", "STRING", "RAW_STRING"}
        spellings = {terminal.name: terminal.pattern.value for terminal in grammar().terminals}
        is_unclosed = is_cut_short and self._open and (token.type == END or self._start == "file")
        if is_unclosed and token.type != END:
            message = f"Expected `{CLOSERS[self._open[-1]]}` before this declaration."
        else:
            message = mistakes.explain(token, fed, accepted, spellings, self._start == "file")
        if is_unclosed:
            message += f" The `{self._open[-1]}` on line {self._span(self._open[-1]).line} is not closed."
        span = self._locate(fed[-1].end_pos if fed else 0) if token.type == END else self._span(token)
        return Diagnostic("contract/syntax", message, "error", span=span)
