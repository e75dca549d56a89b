"""JSON documents, the place of each schema in them, and what a reference means. Nothing is ever fetched."""

import json
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import unquote, urldefrag, urljoin, urlsplit
from urllib.request import url2pathname

from contractc import ir
from contractc.diagnostics import CompileError, error, suggestion
from contractc.frontends.jsonschema import keywords
from contractc.text import read_text

MAX_DEPTH = 64
"""Of schemas inside one another. Values may nest three times as deeply."""

_DRAFTS = {"draft-04": 4, "draft-06": 6, "draft-07": 7, "2019-09": 2019, "2020-12": 2020}
_OPENING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|(\{)|(\n)')


@dataclass(eq=False)
class Document:
    module: str
    span: ir.Span | None
    """Of its start, or of the Python that gave it."""
    file: Path | None = None
    """Where its references to other files start from, if it may have any."""
    lines: dict[int, int] = field(default_factory=dict)
    """By the `id` of each object."""


@dataclass(frozen=True, slots=True)
class Place:
    """A schema as it is written."""

    value: Any
    document: Document
    steps: tuple[str | int, ...] = ()
    base: str = ""
    """The address of the resource that it is in."""
    draft: int = 0
    """Zero where none is declared."""
    line: int = 0

    @property
    def pointer(self) -> str:
        return "#" + "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.steps)

    @property
    def span(self) -> ir.Span | None:
        span = self.document.span
        return replace(span, line=self.line) if span and self.line else span

    def below(self, value: Any, *steps: str | int) -> "Place":
        return replace(self, value=value, steps=self.steps + steps, line=self.document.lines.get(id(value), self.line))

    def fault(self, message: str, *steps: str | int, code: str = "schema/invalid") -> CompileError:
        return error(code, f"At `{self.below(None, *steps).pointer}`: {message}", span=self.span)


def read_json(file: Path) -> Place:
    text, start = read_text(file, "source/file"), ir.Span(str(file), 1)

    def refuse(why: str) -> NoReturn:
        raise error("source/syntax", f"`{file.name}` is not valid JSON: {why}.", span=start)

    def record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        made: dict[str, Any] = {}
        for key, value in pairs:
            if key in made:
                refuse(f"an object has the key `{key}` twice")
            made[key] = value
        return made

    def number(spelled: str) -> float:
        if not math.isfinite(value := float(spelled)):
            refuse(f"`{spelled}` is no finite number")
        return value

    document = Document(re.sub(r"\W+", "_", file.stem.removesuffix(".schema")), start, file)
    try:
        value = json.loads(text, object_pairs_hook=record, parse_constant=number, parse_float=number)
        document.lines = dict(zip(map(id, objects_in(value)), _opening_lines(text), strict=True))
    except json.JSONDecodeError as cause:
        hint = " JSON has no comments." if text.startswith(("//", "/*"), cause.pos) else ""
        span = ir.Span(str(file), cause.lineno, cause.colno)
        raise error("source/syntax", f"`{file.name}` is not valid JSON: {cause.msg}.{hint}", span=span) from None
    except RecursionError:
        raise error("limit/depth", f"`{file.name}` nests more than {3 * MAX_DEPTH} deep.", span=start) from None
    except ValueError:
        refuse("a number has too many digits")
    return Place(value, document, base=file.as_uri(), line=1)


def objects_in(value: Any) -> Iterator[Any]:
    """In the order of the text. Raises RecursionError past the limit."""
    pending = [(value, 0)]
    while pending:
        value, depth = pending.pop()
        if depth > 3 * MAX_DEPTH:
            raise RecursionError
        if isinstance(value, dict):
            yield value
            value = list(value.values())
        if isinstance(value, list):
            pending += [(each, depth + 1) for each in reversed(value)]


def _opening_lines(text: str) -> Iterator[int]:
    line = 1
    for found in _OPENING.finditer(text):
        line += bool(found[2])
        if found[1]:
            yield line


class Documents:
    """Schemas that may refer to one another."""

    def __init__(self) -> None:
        self.dynamic_anchors: dict[str, dict[str, Place]] = {}
        """By resource, and then by name. That of `$recursiveAnchor` is empty."""
        self._files: dict[Path, Place] = {}
        self._addresses: dict[str, Place] = {}
        self._places: dict[tuple[Document, tuple[str | int, ...]], Place] = {}

    def add(self, top: Place, depth: int = 0) -> Place:
        """Check and index a schema, and those inside it. Returns it with its own base and draft."""
        if known := self._places.get((top.document, top.steps)):
            return known
        if depth > MAX_DEPTH:
            raise top.fault(f"schemas nest more than {MAX_DEPTH} deep. Move some to `$defs`.", code="limit/depth")
        if not keywords.is_schema(top.value):
            raise top.fault(f"a schema is an object, true or false, not {_shown(top.value)}.")
        place = self._identified(top) if isinstance(top.value, dict) else top
        self._places[top.document, top.steps] = place
        self._addresses.setdefault(top.base, place)
        if top.document.file and not top.steps:
            self._files[top.document.file] = place
        for steps, value in keywords.subschemas(top.value) if isinstance(top.value, dict) else ():
            self.add(place.below(value, *steps), depth + 1)
        return place

    def file(self, file: Path) -> Place:
        return self._files.get(file) or self.add(read_json(file))

    def has(self, file: Path) -> bool:
        return file in self._files

    def child(self, place: Place, *steps: str | int) -> Place:
        return self._places[place.document, place.steps + steps]

    def _identified(self, place: Place) -> Place:
        schema = place.value
        declared = schema.get("$schema")
        if isinstance(declared, str):
            draft = next((draft for name, draft in _DRAFTS.items() if name in declared), None)
            if draft is None and "draft-0" in declared:
                raise place.fault("this draft is too old. Drafts 4 to 2020-12 are read.", "$schema")
            place = replace(place, draft=draft or place.draft)
        for keyword, value in schema.items():
            wanted, fits = keywords.SHAPES.get(keyword, ("", None))
            is_flag = keyword.startswith("exclusive") and isinstance(value, bool) and place.draft in (0, 4)
            if fits and not (fits(value) or is_flag):
                hint = suggestion(value, keywords.TYPES) if keyword == "type" and isinstance(value, str) else ""
                raise place.fault(f"`{keyword}` must be {wanted}, not {_shown(value)}.{hint}", keyword)
        given = schema.get("id" if place.draft == 4 else "$id")
        anchors = [schema.get("$anchor"), schema.get("$dynamicAnchor")]
        if isinstance(given, str) and not ignores_siblings(place):
            address, anchor = _joined(place, given)
            place = replace(place, base=address)
            anchors.append(anchor)
        self._addresses.setdefault(place.base, place)
        self._addresses |= {f"{place.base}#{anchor}": place for anchor in anchors if anchor}
        if "$dynamicAnchor" in schema or schema.get("$recursiveAnchor") is True:
            self.dynamic_anchors.setdefault(place.base, {})[schema.get("$dynamicAnchor", "")] = place
        return place

    def resolve(self, source: Place, keyword: str) -> Place:
        reference = source.value[keyword]
        address, fragment = _joined(source, reference)
        place = self._addresses.get(address) or self._beside(source, keyword, address)
        if fragment and not fragment.startswith("/"):
            if anchored := self._addresses.get(f"{place.base}#{fragment}"):
                return anchored
            raise source.fault(f"there is no anchor `{fragment}`.", keyword, code="schema/reference")
        for written in fragment.split("/")[1:]:
            step: Any = written.replace("~1", "/").replace("~0", "~")
            choices = place.value if isinstance(place.value, dict) else {}
            if isinstance(place.value, list) and step.isascii() and step.isdigit():
                step, choices = int(step[:10]), dict(enumerate(place.value))
            if step not in choices:
                hint = suggestion(str(step), map(str, choices))
                raise source.fault(
                    f"`{reference}` leads nowhere: there is no `{step}`.{hint}", keyword, code="schema/reference"
                )
            place = self._places.get((place.document, (*place.steps, step))) or place.below(choices[step], step)
        return self.add(place)

    def _beside(self, source: Place, keyword: str, address: str) -> Place:
        """The file that an address means, going by that of the schema which gives it."""
        reference, file = source.value[keyword], source.document.file
        ours, theirs = urlsplit(self._files[file].base if file in self._files else ""), urlsplit(address)
        is_relative = not (urlsplit(reference).scheme or reference.startswith("/"))
        path = None
        if file and ours[:2] == theirs[:2] and (is_relative or theirs.scheme != "file") and theirs.path.startswith("/"):
            way = os.path.relpath(url2pathname(theirs.path), url2pathname(ours.path.rpartition("/")[0] or "/"))
            path = Path(os.path.realpath(file.parent / way))
        for candidate in (path, path.with_name(f"{path.name}.json")) if path and path.name else ():
            if os.path.isfile(candidate):  # noqa: PTH113
                return self._addresses.setdefault(address, self.file(candidate))
        if path and is_relative:
            hint = suggestion(path.name, [each.name for each in path.parent.glob("*.json")])
            raise source.fault(f"there is no file `{urldefrag(reference)[0]}`.{hint}", keyword, code="schema/reference")
        way_out = "Save it beside this file, and refer to it by a relative path." if file else "Put it under `$defs`."
        raise source.fault(
            f"`{reference}` is remote, and nothing is ever fetched. {way_out}", keyword, code="schema/remote"
        )


def ignores_siblings(place: Place) -> bool:
    """Up to draft 7, nothing beside a `$ref` counts."""
    return 0 < place.draft <= 7 and "$ref" in place.value


def _joined(place: Place, reference: str) -> tuple[str, str]:
    """An absolute address and a fragment. `urljoin` would not keep a base such as a URN."""
    address, _, fragment = reference.partition("#")
    try:
        return urljoin(place.base, address) if address else place.base, unquote(fragment)
    except ValueError:
        raise place.fault(f"`{reference}` is not an address.") from None


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return f"`{text if len(text) <= 40 else text[:39] + '…'}`"
