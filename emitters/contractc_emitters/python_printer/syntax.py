"""Python expressions, literals and docstrings, laid out as ruff lays them out."""

import keyword
import math
import re
import textwrap
import unicodedata
from collections.abc import Container, Iterable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple, TypeAlias

from contractc.api import ir, layout

__all__ = [
    "INDENT", "KEYWORDS", "Binding", "Code", "Doc", "all_of", "any_of", "call", "comprehension", "docstring",
    "enclosed", "escaped", "fit", "is_attribute", "literal", "parenthesised_if_broken", "place", "string", "unused",
]  # fmt: skip

Doc: TypeAlias = layout.Doc

INDENT = "    "
KEYWORDS = frozenset(keyword.kwlist)
# Brackets around so little are not worth breaking, and plain strings are much quicker to print.
_SHORT = 24

# Fixed ranges, because what Python calls printable changes from one version to the next.
_INVISIBLE = "\0-\x1f\x7f-\xa0\xad\u061c\u200b-\u200f\u2028-\u202f\u2060-\u206f\ud800-\udfff\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(rf"[\\{_INVISIBLE}]")
_NEEDS_CARE = re.compile(rf'[\\"{_INVISIBLE}]| $')
_NAMED_ESCAPES = {"\\": "\\\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}


class Binding(IntEnum):
    """How tightly an expression holds together, loosest first."""

    CONDITIONAL = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    ATOM = auto()


class Code(NamedTuple):
    """An expression. Any line ends between its own operands are left for what holds it to group."""

    doc: Doc
    binding: Binding = Binding.ATOM
    hugged: Doc | None = None
    """A form that breaks inside its own brackets, and so needs no parentheses around it."""

    @property
    def alone(self) -> Doc:
        """For a place that is already inside brackets."""
        return self.doc if isinstance(self.doc, str) else layout.group(self.doc)

    def within(self, binding: Binding) -> Doc:
        """For an operand that must hold together at least this tightly."""
        return self.alone if self.binding >= binding else enclosed("(", self.alone, ")")

    @property
    def statement(self) -> Doc:
        """For the end of a statement, where line ends need parentheses."""
        if self.binding is Binding.ATOM or self.hugged:
            return self.hugged or self.doc
        return parenthesised_if_broken(self.alone)


TRUE = Code("True")
FALSE = Code("False")


def unused(name: str, *taken: Container[str]) -> str:
    """The name as Python reads it, with underscores added until it is free."""
    name = unicodedata.normalize("NFKC", name)
    while name in KEYWORDS or any(name in names for names in taken):
        name += "_"
    return name


def is_attribute(key: str) -> bool:
    """Whether a class body can declare this key and mean exactly it."""
    if not key.isidentifier() or key in KEYWORDS or key.startswith("__"):
        return False
    return key.isascii() or unicodedata.is_normalized("NFKC", key)


def enclosed(opening: str, doc: Doc, closing: str) -> Doc:
    if isinstance(doc, str) and len(doc) <= _SHORT:
        return opening + doc + closing
    return _breakable(opening, doc, closing)


def parenthesised_if_broken(doc: Doc) -> Doc:
    return _breakable(layout.if_broken("("), doc, layout.if_broken(")"))


def _breakable(opening: Doc, doc: Doc, closing: Doc) -> Doc:
    return layout.group(opening, layout.indent(layout.SOFT_LINE, doc), layout.SOFT_LINE, closing)


def call(function: str, *arguments: Doc, **keywords: Doc | None) -> Doc:
    """Keywords that are None are left out."""
    items = list(arguments)
    for name, doc in keywords.items():
        if doc is not None:
            items.append(f"{name}={doc}" if isinstance(doc, str) else [f"{name}=", doc])
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) == len(items) and len(text := ", ".join(texts)) <= _SHORT:
        return f"{function}({text})"
    return layout.bracketed(f"{function}(", items, ")")


def comprehension(opening: str, body: Code, target: str, source: Doc, closing: str, where: Code | None = None) -> Code:
    condition: Doc = [layout.LINE, "if ", where.within(Binding.OR)] if where else ""
    clauses = layout.group(body.alone, layout.LINE, f"for {target} in ", source, condition)
    return Code(enclosed(opening, clauses, closing))


def all_of(parts: Iterable[Code]) -> Code:
    return _chain("and ", Binding.AND, [part for part in parts if part is not TRUE]) or TRUE


def any_of(parts: Iterable[Code]) -> Code:
    return _chain("or ", Binding.OR, [part for part in parts if part is not FALSE]) or FALSE


def _chain(word: str, binding: Binding, parts: Sequence[Code]) -> Code | None:
    if len(parts) < 2:
        return parts[0] if parts else None
    operands = [part.within(Binding.NOT) for part in parts]
    hugged: Doc | None = None
    if len(parts) == 2 and _hugs(*parts):
        hugged = [operands[0], f" {word}", parts[1].statement if parts[1].binding >= Binding.NOT else operands[1]]
    return Code(layout.join([layout.LINE, word], operands), binding, hugged)


def _hugs(first: Code, last: Code) -> bool:
    if first.binding < Binding.NOT:
        return True
    is_call = last.binding is Binding.ATOM and not isinstance(last.doc, str)
    ends_in_bracket = is_call or last.binding < Binding.NOT or last.hugged is not None
    return ends_in_bracket and isinstance(first.doc, str) and len(first.doc) <= 2 * _SHORT


def comparison(*parts: Doc) -> Code:
    return Code(parts[0] if len(parts) == 1 else list(parts), Binding.COMPARISON)


def relation(left: str, right: str) -> Code:
    """A comparison whose operator starts `right`. It can break there if it is long."""
    return comparison(left, layout.LINE, right) if len(left) > 2 * _SHORT else comparison(f"{left} {right}")


def membership(name: str, collection: Doc) -> Code:
    return Code([name, layout.LINE, "in ", collection], Binding.COMPARISON, hugged=[name, " in ", collection])


def fit(doc: Doc, width: int, level: int = 0) -> str:
    """The text at a level of indentation."""
    margin = INDENT * level
    text = doc if isinstance(doc, str) else layout.flat(doc)
    if text is None or len(margin) + len(text) > width:
        text = layout.render(doc, width - len(margin), len(INDENT)).replace("\n", f"\n{margin}")
    return margin + text


def stacked(opening: str, rows: Sequence[str], closing: str, level: int) -> str:
    """Rows that are already fitted and indented, between brackets."""
    margin = INDENT * level
    return "\n".join([margin + opening, *rows, margin + closing])


def function(name: str, parameters: Sequence[str], result: str, body: Sequence[str], width: int) -> str:
    head = f"def {name}({', '.join(parameters)}) -> {result}:"
    if len(head) > width and parameters:
        head = stacked(f"def {name}(", [f"{INDENT}{parameter}," for parameter in parameters], f") -> {result}:", 0)
    return "\n".join([head, *body])


def _escape(match: re.Match[str]) -> str:
    point = ord(match[0])
    return _NAMED_ESCAPES.get(match[0]) or (f"\\x{point:02x}" if point < 0x100 else f"\\u{point:04x}")


def escaped(text: str) -> str:
    """Text on one line, with nothing invisible in it."""
    return _NEEDS_ESCAPE.sub(_escape, text)


def string(text: str) -> str:
    text = escaped(text)
    if '"' not in text:
        return f'"{text}"'
    quote = "'" if text.count('"') > text.count("'") else '"'
    return quote + text.replace(quote, f"\\{quote}") + quote


def literal(value: object) -> Doc:
    """A JSON value, or a tuple of them."""
    if isinstance(value, str):
        return string(value)
    if isinstance(value, tuple):
        return ["(", literal(value[0]), ",)"] if len(value) == 1 else layout.bracketed("(", map(literal, value), ")")
    if isinstance(value, list):
        return layout.bracketed("[", map(literal, value), "]")
    if isinstance(value, dict):
        return layout.bracketed("{", ([string(key), ": ", literal(item)] for key, item in value.items()), "}")
    if isinstance(value, float):
        return repr(value).replace("e+", "e") if math.isfinite(value) else f'float("{value}")'
    return repr(value)


def place(path: ir.Path) -> Doc:
    """A path into an object, as the runtime takes it: a bare key, or a tuple of steps."""
    return literal(path[0] if len(path) == 1 and isinstance(path[0], str) else path)


def docstring(text: str, width: int, level: int = 0) -> str:
    margin = INDENT * level
    if len(margin) + len(text) + 6 <= width and not _NEEDS_CARE.search(text):
        return f'{margin}"""{text}"""'
    lines = text.split("\n")
    if len(margin) + max(map(len, lines)) + 6 <= width and not any(map(_NEEDS_CARE.search, lines)):
        return "\n".join([line and margin + line for line in ['"""' + lines[0], *lines[1:], '"""']])
    # Python cannot make a class whose docstring holds a lone surrogate.
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    first, *rest = [line.replace('"""', r"\"\"\"") for line in _lines(text, width - len(margin) - 6)]
    opening = '""" ' if first.startswith('"') else '"""'
    if not rest:
        return margin + opening + first + (' """' if first.endswith('"') else '"""')
    return "\n".join(line and margin + line for line in [opening + first, *rest, '"""'])


def comment(text: str, width: int, level: int = 0) -> str:
    """The colon keeps text such as `type: int` from instructing a tool."""
    margin = INDENT * level
    return "\n".join(f"{margin}#: {line}".rstrip(" ") for line in _lines(text, width - len(margin) - 3))


def _lines(text: str, width: int) -> list[str]:
    """The author's lines, escaped, with long ones wrapped between words."""
    lines = []
    for line in text.split("\n"):
        line = escaped(line.expandtabs(4).rstrip(" \r"))
        # Wrapping the slightly long lines of text that is already wrapped would leave it ragged.
        if len(line) <= (width * 1.3 if "\n" in text else width):
            lines.append(line)
        else:
            margin = " " * (len(line) - len(line.lstrip(" ")))
            lines += textwrap.wrap(
                line, max(width, 20), subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
            )
    return lines
