"""What a Google, NumPy or Sphinx docstring says of a function, its parameters and its result."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

_PARAMETERS = (
    "Args", "Arguments", "Parameters", "Params", "Keyword Args", "Keyword Arguments", "Kwargs", "Other Parameters",
)  # fmt: skip
_RESULTS = ("Returns", "Return", "Yields")
_TITLES = "|".join((*_PARAMETERS, *_RESULTS, "Raises", "Example", "Examples", "Attributes"))

_GOOGLE = re.compile(rf"^({_TITLES}):(?:[ \t]+(\S.*))?[ \t]*$", re.M | re.I)
_NUMPY = re.compile(rf"^({_TITLES}|Notes?|See Also|References|Warns):?[ \t]*\n-{{3,}}[ \t]*$", re.M)
_FIELDS = "param|parameter|arg|argument|key|keyword|type|returns?|rtype|raises?|yields?"
_SPHINX = re.compile(rf"^[:@](?=(?:{_FIELDS})[\s:])", re.M)
"""The mark before a field, which is `@` in Epydoc."""

_GOOGLE_ENTRY = re.compile(r"(?:[-*] )?`*(?:\\?\*){0,2}(\w+(?:, ?\w+)*)`*\s*(?:\(.*?\))?\s*(?::(?!//)|\s--?\s)(.*)")
_SPHINX_FIELD = re.compile(r":(\w+)(?:[^\n]*?\s(?:\\?\*){0,2}((?:\w|\\_)+))??\s*:(?!`|\w+:`)")
_OPENS_ENTRY = re.compile(r"(?:[-*] )?[`\\*]*\w+(?:, ?\w+)*`*\s*\(")
_OPENS_RESULT = re.compile(r"[\w.]+\[")
_QUOTED = re.compile(r""" "[^"]*" | '[^']*' """, re.X)
_LONGEST_TYPE = 50
"""In lines."""
_LOOKS_LIKE_TYPE = re.compile(r"[\w.]+(?:\[.*?\])?(?: \| [\w.]+(?:\[.*?\])?)*:\s+")


@dataclass(frozen=True, slots=True)
class Documentation:
    description: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)
    result: str = ""


def read_docstring(docstring: str | None) -> Documentation:
    """The library's own guess tries every style and keeps the fullest, which is slow and at times wrong."""
    text = inspect.cleandoc(docstring or "").strip()
    if "\n--" in text and _NUMPY.search(text):
        style, mended = "numpy", _NUMPY.sub(lambda title: f"{title[1]}\n{'-' * len(title[1])}", text)
    elif _SPHINX.search(text):
        style, mended = "sphinx", _mended_sphinx(_SPHINX.sub(":", text))
    elif _GOOGLE.search(text):
        return _google(text)
    else:
        return Documentation(text)
    try:
        parsed = _parser(style)(mended)
    except RuntimeError:  # Its ParseError. No docstring is bad enough to stop a build.
        return Documentation(text)
    parameters = {
        name.strip(" *`\\").replace("\\", ""): _tidy(entry.description)
        for entry in parsed.params
        if entry.description and entry.args[0] != "attribute"
        for name in entry.arg_name.split(",")
    }
    result = next((_tidy(entry.description) for entry in parsed.many_returns if entry.description), "")
    description = _tidy(parsed.description)
    if style == "sphinx" and _GOOGLE.search(description):  # Both styles in one.
        lead = _google(description)
        return Documentation(lead.description, {**lead.parameters, **parameters}, result or lead.result)
    return Documentation(description, parameters, result)


@cache
def _parser(style: str) -> Callable[[str], Any]:
    from docstring_parser import numpydoc, rest

    return numpydoc.NumpydocParser().parse if style == "numpy" else rest.parse


def _tidy(text: str | None) -> str:
    return (text or "").strip()


def _google(text: str) -> Documentation:
    """Read here, because the library refuses a whole docstring for one entry without a colon, or a line that is not
    indented as it expects, and it misreads a type that holds a colon.
    """
    lead, *rest = _GOOGLE.split(text)
    parameters: dict[str, str] = {}
    result: list[str] = []
    for title, inline, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        lines = _section(inline, body)
        if title.title() in _PARAMETERS:
            parameters |= _entries(lines)
        elif title.title() in _RESULTS and lines and not result:
            lines = list(_with_whole_types(lines, _OPENS_RESULT))
            typed = _LOOKS_LIKE_TYPE.match(lines[0] + " ")
            result = [lines[0][typed.end() :], *lines[1:]] if typed else lines
    summary, _, details = lead.partition("\n")
    description = summary + ("\n\n" if details.startswith("\n") else "\n") + details.strip()
    return Documentation(description.strip(), parameters, _unindented(result).strip())


def _section(inline: str | None, body: str) -> list[str]:
    """A section's lines without their margin, up to any text that follows it."""
    lines = body.strip("\n").splitlines()
    if inline:
        return inspect.cleandoc("\n".join([inline, *re.split(r"\n\n(?=\S)", body)[0].splitlines()[1:]])).splitlines()
    margin = len(lines[0]) - len(lines[0].lstrip()) if lines else 0
    kept = []
    for line in lines:
        indent = len(line) - len(line.lstrip())
        if margin and line.strip() and not indent:
            break
        kept.append(line[min(margin, indent) :])
    return kept


def _entries(lines: list[str]) -> dict[str, str]:
    entries: list[tuple[str, str, list[str]]] = []
    for line in _with_whole_types(lines, _OPENS_ENTRY):
        if entry := _GOOGLE_ENTRY.fullmatch(line):
            entries.append((entry[1], entry[2].strip(), []))
        elif entries and not line.isidentifier():
            entries[-1][2].append(line)
    texts = ((names, f"{first}\n{_unindented(more)}".strip()) for names, first, more in entries)
    return {name.strip(): text for names, text in texts if text for name in names.split(",")}


def _with_whole_types(lines: list[str], opening: re.Pattern[str]) -> Iterator[str]:
    """The lines, with those joined over which a type runs on to its colon."""
    at = 0
    while at < len(lines):
        end, depth = at, 0
        for number in range(at, min(at + _LONGEST_TYPE, len(lines))) if opening.match(lines[at]) else ():
            bare = _QUOTED.sub("", lines[number])
            head, *after = re.split(r"(?<=[)\]])\s*:(?:\s|$)", bare, maxsplit=1)
            depth += sum(map(head.count, "([")) - sum(map(head.count, ")]"))
            if after or depth <= 0:
                end = number if after and depth == 0 else at
                break
        yield " ".join([lines[at], *map(str.strip, lines[at + 1 : end + 1])])
        at = end + 1


def _unindented(lines: list[str]) -> str:
    return inspect.cleandoc("\n".join(lines)) if lines else ""


def _mended_sphinx(text: str) -> str:
    """The docstring with only plain `:param name:` and `:returns:` fields.

    The library takes any line that starts with a colon for a field, a role such as `:class:` too, and it refuses
    a type of several words.
    """
    lines: list[str] = []
    in_fields = keeping = False
    for line in text.splitlines():
        if found := _SPHINX_FIELD.match(line):
            is_parameter = found[2] and found[1] in ("param", "parameter", "arg", "argument", "key", "keyword")
            in_fields, keeping = True, bool(is_parameter or found[1].startswith(("return", "yield")))
            if keeping:
                lines.append((f":param {found[2]}:" if is_parameter else ":returns:") + line[found.end() :])
        elif not in_fields:
            lines.append(f" {line}" if line.startswith(":") else line)
        elif keeping := keeping and not (line[:1].strip() and not lines[-1].strip()):
            lines.append(f" {line}")
    return "\n" + "\n".join(lines)
