"""JSON Schema's patterns, which are in ECMA-262's syntax, put in one that the IR has."""

import re

from contractc.ir import Pattern
from contractc.patterns.engines import check
from contractc.patterns.tree import Untranslatable

_ESCAPE = r"""
    \\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2} | \\u[0-9a-fA-F]{4} | \\u\{[0-9a-fA-F]+\}
    | \\[pP]\{[^}]*\} | \\x[0-9a-fA-F]{2} | \\c[a-zA-Z] | \\k<[^>]*> | \\.
"""
_TOKEN = re.compile(
    rf"{_ESCAPE} | \[(?:\\.|[^]\\])*\] | \(\?<?[=!] | \(\?< | \{{[0-9]+(?:,[0-9]*)?\}} | .", re.X | re.S
)
_MEMBER = re.compile(f"{_ESCAPE} | .", re.X | re.S)
_SET = re.compile(r"\\[dswpDSWP]")
_CLASSES = {
    "d": "0-9",
    "w": "0-9A-Z_a-z",
    "s": r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
    "D": r"\x00-/:-\U0010ffff",
    "W": r"\x00-/:-@\[-\^`\{-\U0010ffff",
    "S": r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff"
    r"\u3001-\ufefe\uff00-\U0010ffff",
}
_ALIKE = {
    ".": r"[^\n\r\u2028\u2029]",
    "[^]": r"[\s\S]",
    "[]": r"[^\s\S]",
    "{": r"\{",
    "}": r"\}",
    "]": r"\]",
    "(?<": "(?P<",
}
# Rust's engine has none of these, or reads them by Unicode.
_FOR_PYTHON = re.compile(r"\(\?<?[=!]|\\[1-9bB]|\\k<.*")


def from_ecma(source: str) -> Pattern:
    """Raises ValueError for an invalid pattern, and Untranslatable for one that neither engine can run."""
    tokens = _TOKEN.findall(source)
    rust = Pattern("".join(map(_rewritten, tokens)))
    if not any(map(_FOR_PYTHON.fullmatch, tokens)) and not check(rust):
        return rust
    python = Pattern("".join(r"\Z" if each == "$" else _rewritten(each) for each in tokens), "python", "a")
    if (problem := check(python)) is None:
        return python
    if re.search(r"\\[pP]\{|\(\?<[=!]|\\[1-9k]", source):
        raise Untranslatable(problem)
    raise ValueError(re.sub(" at position .*", "", problem))


def _rewritten(token: str) -> str:
    if token in _ALIKE:
        return _ALIKE[token]
    if len(token) > 1 and token[0] == "[":
        return _class(token[1:-1])
    if token[0] != "\\" or re.fullmatch(r"\\[1-9bB]?", token):
        return token
    if token[1:] in _CLASSES:
        members = _CLASSES[token[1].lower()]
        return f"[^{members}]" if token.isupper() else f"[{members}]"
    return f"(?P={token[3:-1]})" if token.startswith("\\k<") else _character(token)


def _class(body: str) -> str:
    members = _MEMBER.findall(body.removeprefix("^"))
    written = ["^"] if body.startswith("^") else []
    at = 0
    while at < len(members):
        match members[at : at + 3]:
            case [low, "-", high] if not (_SET.match(low) or _SET.match(high)):
                written.append(f"{_in_class(low)}-{_in_class(high)}")
                at += 2
            case ["-"]:  # At the end, it needs no escape.
                written.append("-")
            case _:
                written.append(_in_class(members[at]))
        at += 1
    return f"[{''.join(written)}]"


def _in_class(member: str) -> str:
    if member == r"\b":
        return r"\x08"
    written = member if len(member) == 1 else _CLASSES.get(member[1:]) or _character(member)
    return f"\\{written}" if written in ("[", "&", "~", "|", "^", "-") else written  # Rust gives these a meaning.


def _character(escape: str) -> str:
    letter, rest = escape[1], escape[2:]
    if letter == "u" and rest.startswith("{"):
        return f"\\U{int(rest[1:-1], 16):08x}"
    if letter == "u" and len(rest) > 4:
        surrogates = bytes.fromhex(rest.replace("\\u", ""))
        return f"\\U{ord(surrogates.decode('utf-16-be')):08x}"
    if letter == "c" and rest:
        return f"\\x{ord(rest) % 32:02x}"
    if letter == "0":
        return r"\x00"
    # Any other letter, or a character that needs no escape, stands for itself.
    return escape if rest or letter in r"tnvfr\.+*?()|[]{}^$-" else letter
