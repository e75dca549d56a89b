"""Putting a syntax error into plain words."""

import unicodedata
from collections.abc import Mapping, Sequence, Set

from lark import Token

from contractc.diagnostics import suggestion
from contractc.language.problems import listed
from contractc.language.tokens import STRAY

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
    **dict.fromkeys(("#", "/*"), "A comment starts with `//`."),
    "&": "Write `and` in a rule, or `extends` to combine records.",
    "!": "Write `not`.",
    **dict.fromkeys("'‘’“”„", 'Text goes in straight double quotes: "text".'),
}

_RECORD = "A record is written `type Name extends Base { field: int }`, and an alias `type Name = list<int>`."
_RULE = 'A rule is written `{} test else CODE("message")`.'
_PREDICATE = "Logic that the host implements is declared outside the tool, as `predicate name(value: string)`."
EXTRA_KEYS = "To rule on extra keys, put `@extra(forbid)`, `@extra(allow)` or `@extra(ignore)` before `type`."

# How each construct is written, by its keyword.
_FORMS = {
    "FROM": 'Write `from "other.contract" import Name, Other` or `from python app.models import Name`.',
    "TYPE": _RECORD,
    "SEMANTIC": "It is written `semantic Name = string(min_length: 1)`.",
    "ENUM": 'An enum is written `enum Name { first, second = "2nd" }`.',
    "UNION": "A union is written `union Name by tag { A, B }`, or with no tag, `type Name = A | B`.",
    "PREDICATE": "It is written `predicate name(value: string)`, with no result type.",
    "TOOL": "A tool is written `tool cluster.name(value: int) -> Result { ... }`, with `-> null` for no result.",
    "CHECK": 'A rule is written `check test else CODE("message", at: field)`.',
    "REQUIRES": _RULE.format("requires"),
    "ENSURES": _RULE.format("ensures"),
    "CONTEXT": "It is written `context role: string, team?: int`.",
    "DEPENDS": "It is written `depends cluster.name, other`.",
    "CAPABILITIES": 'It is written `capabilities files.read, "files:write"`.',
    "LIMITS": "It is written `limits timeout: 5s, memory: 64MiB, result_size: 1MB`.",
}

# Words that point to what was meant, where they stand at the mistake or just before it.
_TELLING = {
    **dict.fromkeys(("extra", "closed", "open", "strict", "sealed", "..."), EXTRA_KEYS),
    **dict.fromkeys(("predicate", "extern", "host"), _PREDICATE),
    **dict.fromkeys(("timeout", "memory", "result_size"), _FORMS["LIMITS"]),
    **dict.fromkeys(("interrupt", "interrupt_args", "resume", "needs_data_proxy"), "Put `@{}` before `tool`."),
    "alias": "An alias is written `type Name = list<int>`.",
    "matches": "Write ``matches(text, `pattern`)``.",
}


def explain(token: Token, fed: Sequence[Token], accepted: Set[str], spellings: Mapping[str, str], in_file: bool) -> str:
    """`fed` holds the tokens before the one that is wrong."""
    if token.type == STRAY:
        if token in ('"', "`"):
            return "This text is not closed on its line."
        shown = f"`{token}`" if token.isprintable() else unicodedata.name(token, f"U+{ord(token):04X}")
        return f"Unexpected {'character ' * (len(token) == 1)}{shown}. {_HABITS.get(token, '')}".strip()
    found = f"`{token[:40]}`" if token else "the end of the file" if in_file else "the end of the text"
    keywords = sorted(word for name in accepted if (word := spellings.get(name, "")).isalpha())
    advice = _advice(token, fed[-1] if fed else "", accepted)
    if not advice and token in keywords:
        advice = f" {_FORMS.get(token.upper(), '')}".rstrip()  # It was taken for a key, by the `:` after it.
    elif not advice and token:
        close = suggestion(token, keywords) if token.isidentifier() else ""
        advice = _told(token, fed) or close or _form(token, fed, accepted)
    return f"Expected {listed(_wanted(accepted, spellings))}, but found {found}.{advice}"


def _told(token: Token, fed: Sequence[Token]) -> str:
    before = [each for each in fed[-1:] if each.type == "NAME"]
    word = next((each for each in (token, *before) if each in _TELLING), None)
    return f" {_TELLING[word].replace('{}', word)}" if word else ""


def _form(token: Token, fed: Sequence[Token], accepted: Set[str]) -> str:
    """How the construct that the mistake is in should be written."""
    marks = [each.type for each in fed if each.type in _FORMS or each in (":", "=")]
    if "(" in fed[-2:] and marks[-1:] in (["COLON"], ["EQUAL"]):  # Just inside the brackets after a type.
        return " Constraints are written `int(min: 1, max: 5)`."
    keyword = next((mark for mark in reversed(marks) if mark in _FORMS), "")
    if "TYPE" in accepted and not (keyword == "PREDICATE" and token == "->"):
        return ""  # The last construct is complete.
    return f" {_FORMS[keyword]}" if keyword else ""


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
            return ' To compare, write `==`; for "if, then", `implies`.'
        case _, "," if in_rule and "RPAR" in accepted:
            return " A list is written `[a, b]`."
        case _, "," if {"RPAR", "VBAR"} <= accepted:
            return " A tuple is written `tuple<A, B>`."
        case _, "|" if in_rule:
            return " Write `or`."
        case _, "is" if in_rule:
            return " Write `== null` or `!= null`."
        case _, "/" if not in_rule:
            return " A comment starts with `//`, and a pattern goes in backticks."
        case _, "[" if "LESSTHAN" in accepted or {"NUMBER", "LPAR"} <= accepted:
            return " Write `list<Item>`, `map<Key, Value>` or `tuple<A, B>`."
        case _, "<" if "EXTENDS" in accepted:
            return " A type takes no parameters: declare one for each use."
        case _, "?" if "VBAR" in accepted:
            return " Write `name?: Type` for a field that may be absent, or `Type | null`."
        case _, "(" if "DOT" in accepted and in_rule:
            return " There are no methods: call a function or a `predicate` as `name(value, ...)`."
        case _, "{" if {"NUMBER", "LPAR"} <= accepted and not in_rule:
            return " Declare a record as `type Name { ... }`, and refer to it by name; a map is `map<Key, Value>`."
        case _, "." if "NUMBER" in accepted:
            return " A number starts with a digit, as in `0.5`."
        case _, "," if "IN" in accepted and not in_rule:
            return " A loop has one variable. For a map, loop over `keys(...)` or `values(...)`."
        case _, "." if not in_rule and "COLON" not in accepted:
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
