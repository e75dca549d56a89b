"""Putting a syntax error into plain words."""

import unicodedata
from collections.abc import Mapping, Sequence, Set

from lark import Token

from contractc.diagnostics import suggestion
from contractc.frontends.dsl.problems import listed

STRAY = "STRAY"
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}

_STRINGS = {"STRING", "RAW_STRING"}
_LITERALS = {"NAME", "NUMBER", "MINUS", *_STRINGS}
_OPERATORS = {
    "PLUS", "MINUS", "STAR", "SLASH", "PERCENT", "LESSTHAN", "MORETHAN", "AT_MOST", "AT_LEAST", "SAME", "DIFFERENT",
    "IN", "NOT", "AND", "OR", "IF", "IMPLIES", "DOT", "LSQB", "LPAR",
}  # fmt: skip

# A phrase, the terminals that show it to be wanted, and those that it covers besides.
_PHRASES: Sequence[tuple[str, Set[str], Set[str]]] = (
    ("an operator", {"PERCENT"}, _OPERATORS),
    ("an expression", {"NUMBER", "LPAR", "LSQB"}, {"NOT", *_LITERALS}),
    ("a value", {"NUMBER", "LBRACE", "LSQB"}, _LITERALS),
    ("a type", {"NUMBER", "LPAR"}, {"VBAR", "ELLIPSIS", *_LITERALS}),
    ("a declaration", {"TYPE", "TOOL"}, {"FROM", "SEMANTIC", "ENUM", "UNION", "PREDICATE", "AT", "$END"}),
    ("a field", {"AT", "NAME"}, _STRINGS),
    ("a message", {"TEMPLATE"}, _STRINGS),
    ("a name", {"NAME"}, _STRINGS),
    ("text in quotes", _STRINGS, set()),
    ("a number", {"NUMBER"}, set()),
    ("the end", {"$END"}, set()),
)

_HABITS = {
    ";": "Leave it out: no line needs one.",
    "#": "A comment starts with `//`.",
    "&": "Write `and`.",
    "!": "Write `not`.",
    **dict.fromkeys("'‘’“”„", 'Text goes in straight double quotes: "text".'),
}


def explain(token: Token, previous: str, accepted: Set[str], spellings: Mapping[str, str], in_file: bool) -> str:
    if token.type == STRAY:
        if token in ('"', "`"):
            return "This text is not closed on its line."
        shown = f"`{token}`" if token.isprintable() else unicodedata.name(token, f"U+{ord(token):04X}")
        return f"Unexpected character {shown}. {_HABITS.get(token, '')}".strip()
    found = f"`{token[:40]}`" if token else "the end of the file" if in_file else "the end of the text"
    keywords = sorted(word for name in accepted if (word := spellings.get(name, "")).isalpha())
    advice = _advice(token, previous, accepted)
    if not advice and token.isidentifier():
        advice = suggestion(token, keywords)
    return f"Expected {listed(_wanted(accepted, spellings))}, but found {found}.{advice}"


def _wanted(accepted: Set[str], spellings: Mapping[str, str]) -> list[str]:
    left, phrases = set(accepted), []
    for phrase, signs, covered in _PHRASES:
        if signs <= left:
            phrases.append(phrase)
            left -= signs | covered
    symbols = sorted((spellings[name] for name in left), key=lambda text: (not text.isalpha(), text))
    return phrases + [f"`{symbol}`" for symbol in symbols]


def _advice(token: Token, previous: str, accepted: Set[str]) -> str:
    """For what other languages would have written here."""
    in_rule = "PERCENT" in accepted
    match previous, str(token):
        case "==" | "!=", "=":
            return f" Write `{previous}`."
        case _, "=" if in_rule:
            return " To compare, write `==`."
        case _, "|" if in_rule:
            return " Write `or`."
        case _, "is" if in_rule:
            return " Write `== null` or `!= null`."
        case _, "/" if not in_rule:
            return " A comment starts with `//`, and a pattern goes in backticks."
        case _, "[" if "LESSTHAN" in accepted:
            return " A list is written `list<Item>`."
        case _, "?" if "VBAR" in accepted:
            return " Write `name?: Type` for a field that may be absent, or `Type | null`."
        case _, "(" if "DOT" in accepted and in_rule:
            return " There are no methods: write `function(value, ...)`."
        case _, "{" if {"NUMBER", "LPAR"} <= accepted and not in_rule:
            return " Declare a record as `type Name { ... }`, and refer to it by name."
        case _, "." if not in_rule:
            return " An enum's member and an imported name are written on their own, with no dot."
        case "else", _ if token.type in (*_STRINGS, "TEMPLATE"):
            return ' A message follows a code: `else CODE("message")`.'
        case _, "import" if "FROM" in accepted:
            return ' Write `from "other.contract" import Name`.'
        case _, "class" | "interface" | "struct" | "record" | "model" if "TYPE" in accepted:
            return " Write `type`."
        case word, _ if "COLON" in accepted and "OPTIONAL" in accepted and suggestion(word, ["check"]):
            return f" If `{word}` starts a rule, write `check`."
    return ""
