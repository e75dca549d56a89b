"""TypeScript text: literals, comments and calls, in the shapes that Prettier gives them."""

import json
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from contractc.api import ir, layout, naming

Doc = layout.Doc

RESERVED_WORDS = frozenset(
    """arguments await break case catch class const continue debugger default delete do else enum eval export extends
    false finally for function if implements import in instanceof interface let new null package private protected
    public return static super switch this throw true try typeof undefined var void while with yield""".split()  # noqa: SIM905
)
TYPE_WORDS = frozenset(
    """abstract any as asserts bigint boolean from globalThis infer intrinsic keyof never number object readonly string
    symbol type unique unknown""".split()  # noqa: SIM905
)
GLOBALS = frozenset(
    """Array BigInt Boolean Date Error Infinity JSON Map Math NaN Number Object Promise RangeError RegExp Set String
    atob clearTimeout exports module parseInt require setTimeout z""".split()  # noqa: SIM905
)
"""The values that generated code, or a bundler, counts on."""
INHERITED_KEYS = frozenset(
    """constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf __proto__
    __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__""".split()  # noqa: SIM905
)
"""What every JavaScript object seems to have."""

_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
# Controls, line separators, invisible and direction-changing marks, and lone surrogates. Listed, because Python's
# idea of what is printable changes with its version.
_HIDDEN = re.compile("[\0-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_LINE_END = re.compile("\r\n|[\n\r\u2028\u2029]")
_TAG = re.compile(r"^([\s*/]*)@|@(?=internal|jsx|__)|#(?=__)")
_HARMLESS = re.compile(r"[A-Za-z0-9 .,:;'`()_-]+")
_ZOD = re.compile(r"(?<![\w.])z\s*\.")
_TEXT = re.compile(r"""/\*\*.*?\*/|(["'])(?:(?!\1)[^\\]|\\.)*\1""", re.S)
_encode = json.JSONEncoder(ensure_ascii=False).encode


def _visible(text: str) -> str:
    return _HIDDEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def string(text: str) -> str:
    quoted = _visible(_encode(text))
    if text.count('"') > text.count("'"):
        return "'" + quoted[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"
    return quoted


def prose(text: str) -> Doc:
    """A line of code for each of its lines, so that a small change gives a small diff."""
    lines = text.split("\n")
    return string(text) if len(lines) == 1 else [value(lines), r'.join("\n")']


def template_text(text: str) -> str:
    """Text to stand between backticks."""
    return _visible(_encode(text))[1:-1].replace('\\"', '"').replace("`", "\\`").replace("${", "\\${")


def number(value: float) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(value)).removesuffix(".0")


def camel_case(name: str, fallback: str) -> str:
    joined = naming.pascal_case(name.lower() if name.isupper() else name)
    return joined[0].lower() + joined[1:] if joined.isidentifier() else fallback


def property_name(key: str) -> str:
    """A key in a type, or of a getter."""
    return key if _IDENTIFIER.fullmatch(key) else string(key)


def object_key(key: str) -> str:
    """A key in an object literal, where a plain `__proto__` would set the prototype."""
    return '["__proto__"]' if key == "__proto__" else property_name(key)


def member(key: str) -> str:
    return f".{key}" if _IDENTIFIER.fullmatch(key) else f"[{string(key)}]"


def value(data: Any) -> Doc:
    """Parsed JSON as an expression."""
    match data:
        case str():
            return string(data)
        case None | bool():
            return _encode(data)
        case dict():
            return record((key, value(item)) for key, item in data.items())
        case list() | tuple():
            return array(map(value, data))
    return number(data)


def array(items: Iterable[Doc]) -> Doc:
    return layout.bracketed("[", items, "]")


def record(entries: Iterable[tuple[str, Doc]], *, edge: Doc = layout.LINE) -> Doc:
    return layout.bracketed("{", ([object_key(key), ": ", item] for key, item in entries), "}", edge=edge)


def block(lines: Sequence[Doc]) -> Doc:
    """Braces around lines that are never joined."""
    if not lines:
        return "{}"
    return layout.group(
        "{", layout.indent(layout.HARD_LINE, *layout.join(layout.HARD_LINE, lines)), layout.HARD_LINE, "}"
    )


def call(callee: str, *arguments: Doc) -> Doc:
    """A call whose arguments go one to a line if they do not fit."""
    return layout.bracketed(f"{callee}(", arguments, ")")


def hugging_call(callee: str, *arguments: Doc) -> Doc:
    """A call whose last argument, an object or array literal, opens on the same line."""
    return [f"{callee}(", *layout.join(", ", arguments), ")"]


def arrow(parameters: str, body: Doc, returns: str = "") -> Doc:
    if (layout.flat(body) or "").startswith("{"):  # Which would be read as a block.
        body = ["(", body, ")"]
    return layout.group(f"({parameters}){returns and f': {returns}'} =>", layout.indent(layout.LINE, body))


def renamed(code: str, old: str, new: str) -> str:
    """With another name for something, but not for a property that is spelled the same."""
    return re.sub(rf"(?:(?<![.\w])|(?<=\.\.\.)){old}\b", new, code)


def uses_zod(doc: Doc) -> bool:
    """Whether code names `z`, outside its strings and comments."""
    return _ZOD.search(_TEXT.sub("", layout.render(doc, 0, 0))) is not None


def doc_comment(notes: ir.Notes, room: int) -> list[str]:
    """The lines of a doc comment that fit in `room` columns; none if there is nothing to say."""
    text = notes.description.strip() or notes.title.strip()
    if _HARMLESS.fullmatch(text) and len(text) + 7 <= room and not notes.examples and notes.deprecated is None:
        return [f"/** {text} */"]
    lines = [_TAG.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", line) for line in _wrap(text, room - 3)]
    tags = [f"@example {example.text}" for example in notes.examples]
    if notes.deprecated is not None:
        tags.append(" ".join(["@deprecated", *notes.deprecated.split()]))
    lines += [""] * bool(lines and tags) + tags
    lines = [_visible(line).replace("*/", "*\\/") for line in lines]
    if len(lines) == 1 and len(lines[0]) + 7 <= room:
        return [f"/** {lines[0]} */"]
    return ["/**", *(f" * {line}".rstrip(" ") for line in lines), " */"] if lines else []


def _wrap(text: str, room: int) -> list[str]:
    """The author's lines, with those that are too long broken, except in code fences and around long links."""
    lines: list[str] = []
    fenced = False
    for line in _LINE_END.split(text.expandtabs(4)) if text else ():
        fenced ^= line.lstrip().startswith("```")
        if fenced or len(line) <= room or any(len(word) > room for word in line.split()):
            lines.append(line)
        else:
            margin = " " * (len(line) - len(line.lstrip(" ")))
            lines += textwrap.wrap(
                line, max(room, 20), subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
            )
    return lines
