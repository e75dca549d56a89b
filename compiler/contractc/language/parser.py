"""Text to a syntax tree. Tokens are fed to Lark one by one, which is what makes the keywords soft."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, Literal, get_args

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from contractc import ir
from contractc.diagnostics import error
from contractc.language import mistakes
from contractc.language.problems import MAX_CHARACTERS, MAX_NESTING, too_deep
from contractc.language.tree import Builder, documentation

Start = Literal["file", "rule", "expression", "context", "labels", "limits", "signature"]
Locate = Callable[[int], ir.Span]

_RULE_STARTS = ("CHECK", "REQUIRES", "ENSURES")
_RULE_BOUNDS = (*_RULE_STARTS, "COLON", "LBRACE", "RBRACE", "DEPENDS", "CAPABILITIES")
_DIVISOR = re.compile(r"[ \t]*// *\(?(\w+)[\w.()]* *($|[-+*/%<>=!]|(else|and|or|implies)\b)", re.M)


def build_grammar(*, strict: bool = False) -> Lark:
    text = files("contractc_grammar").joinpath("contract.lark").read_text(encoding="utf-8")
    starts = list(get_args(Start))
    return Lark(text, parser="lalr", lexer="basic", start=starts, propagate_positions=True, strict=strict)


_grammar = cache(build_grammar)


def locator(text: str, start: ir.Span) -> Locate:
    """Places in a text that begins at `start`."""
    breaks = [found.end() for found in re.finditer("\n", text)]

    def locate(offset: int) -> ir.Span:
        line = bisect_right(breaks, offset)
        return ir.Span(start.file, start.line + line, offset - breaks[line - 1] + 1 if line else start.column + offset)

    return locate


def parse(text: str, start: Start, locate: Locate) -> Any:
    """The syntax tree of one rule of the grammar. Raises CompileError at the first mistake."""
    if len(text) > MAX_CHARACTERS:
        message = f"A contract file has at most {MAX_CHARACTERS:,} characters. Split it, and import the parts."
        raise error("limit/size", message, span=locate(0))

    def embedded(begin: int, end: int) -> Any:
        return parse(text[begin:end], "expression", lambda offset: locate(begin + offset))

    feeder = _Feeder(text, start, locate)
    return Builder(locate, feeder.docs, embedded).build(feeder.run())


class _Feeder:
    def __init__(self, text: str, start: Start, locate: Locate) -> None:
        self.docs: dict[int, str] = {}
        self._text = text
        self._start = start
        self._locate = locate
        self._parser: Any = _grammar().parse_interactive(text, start)
        self._fed: list[Token] = []
        self._open: list[Token] = []
        self._keys: set[str] = set()

    def run(self) -> Any:
        for token, following in pairwise(self._tokens()):
            self._read_gap(token)
            if token.type != "NAME" and token.isidentifier():
                if token.type not in self._parser.choices() or following in (":", "?", "."):
                    token.type = "NAME"
            elif token == ">=" and self._open[-1:] == ["<"]:  # As in `list<int>= []`.
                self._feed(Token.new_borrow_pos("MORETHAN", ">", token))
                token = Token.new_borrow_pos("EQUAL", "=", token)
            if following in (":", "?"):
                self._keys.add(str(token))
            self._feed(token)
        self._read_gap(end := self._end())
        return self._feed(end)

    def _tokens(self) -> Iterator[Token]:
        """A stray character becomes a token that nothing accepts, so that any earlier mistake is reported first."""
        try:
            for token in self._parser.lexer_thread.lex(self._parser.parser_state):
                if token.type == "NAME" and not token.isidentifier():
                    length = next(n for n in range(len(token)) if not token[: n + 1].isidentifier())
                    yield Token(mistakes.STRAY, token[length], (token.start_pos or 0) + length)
                yield token
        except UnexpectedCharacters as cause:
            yield Token(mistakes.STRAY, cause.char, cause.pos_in_stream)
        yield Token("$END", "")

    def _end(self) -> Token:
        return Token("$END", "", self._fed[-1].end_pos if self._fed else 0)

    def _read_gap(self, token: Token) -> None:
        after = (self._fed[-1].end_pos or 0) if self._fed else 0
        gap = self._text[after : None if token.type == "$END" else token.start_pos]
        if "//" not in gap:
            return
        if doc := documentation(gap, starts_line=not self._fed):
            self.docs[after] = self.docs[after + len(gap)] = doc
        # In `check a == b // 2`, dropping the comment would leave a valid rule with another meaning.
        divisor = _DIVISOR.match(gap)
        if divisor and (divisor[1].isdigit() or divisor[1] in self._keys) and self._in_rule():
            message = "`//` starts a comment. To divide, write `floordiv(a, b)`; to comment, use a line of its own."
            raise error("contract/syntax", message, span=self._locate(after + gap.index("//")))

    def _in_rule(self) -> bool:
        """Whether an operand of a rule has just ended."""
        if "PERCENT" not in self._parser.choices():
            return False
        starts = (token.type for token in reversed(self._fed) if token.type in _RULE_BOUNDS)
        return self._start in ("rule", "expression") or next(starts, "") in _RULE_STARTS

    def _feed(self, token: Token) -> Any:
        try:
            result = self._parser.feed_token(token)
        except UnexpectedToken:
            raise self._mistake(token) from None
        self._fed.append(token)
        if token.type in ("LPAR", "LSQB", "LBRACE") or (token == "<" and self._opens_arguments()):
            self._open.append(token)
            if len(self._open) > MAX_NESTING:
                raise too_deep(self._locate(token.start_pos or 0))
        elif self._open and token == mistakes.CLOSERS[self._open[-1]]:
            self._open.pop()
        return result

    def _opens_arguments(self) -> bool:
        return "ELLIPSIS" in self._parser.choices()

    def _accepted(self, tokens: list[Token]) -> set[str]:
        """Parsed afresh: the failed token may have made reductions, which hide some of what could have come."""
        parser: Any = _grammar().parse_interactive("", self._start)
        for token in tokens:
            parser.feed_token(token)
        return set(parser.accepts())

    def _mistake(self, token: Token) -> Exception:
        fed, accepted = self._fed, self._accepted(self._fed)
        # In `check n is null`, the mistake is `is`, though it could have been the next field's name.
        may_run_on = accepted == {"COLON", "OPTIONAL"} and len(fed) > 1 and fed[-1].line == fed[-2].line
        if may_run_on and "PERCENT" in (earlier := self._accepted(fed[:-1])):
            fed, token, accepted = fed[:-1], fed[-1], earlier - {"NAME", "AT", "STRING", "RAW_STRING"}
        spellings = {terminal.name: terminal.pattern.value for terminal in _grammar().terminals}
        message = mistakes.explain(token, fed, accepted, spellings, self._start == "file")
        if token.type == "$END" and self._open:
            line = self._locate(self._open[-1].start_pos or 0).line
            message += f" The `{self._open[-1]}` on line {line} is not closed."
        return error("contract/syntax", message, span=self._locate(token.start_pos or 0))
