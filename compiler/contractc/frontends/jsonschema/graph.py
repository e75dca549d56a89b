"""Schemas as a graph in the terms of 2020-12, with every reference followed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from contractc import ir, patterns
from contractc.frontends.jsonschema import keywords
from contractc.frontends.jsonschema.documents import MAX_DEPTH, Documents, Place, ignores_siblings
from contractc.ir.graph import reachable
from contractc.patterns.ecma import from_ecma
from contractc.rules.kinds import EVERY, Kinds
from contractc.rules.operations.row import identity

CHOICES = ("anyOf", "oneOf")
_KINDS = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "fraction",
    str: "string",
    list: "list",
    dict: "map",
}
_MOST_SCOPES = 100

Scope = tuple[tuple[str, str], ...]
"""For each dynamic anchor's name, the outermost resource that has it."""


@dataclass(eq=False)
class Schema:
    place: Place
    words: dict[str, Any] = field(default_factory=dict)
    """Its own assertions. `type` is a set of kinds, `const` is an `enum`, and subschemas and patterns are parsed."""
    parts: list["Schema"] = field(default_factory=list)
    """What else a value must fit: its references and `allOf`; and its `anyOf` and `oneOf`, each as a schema."""
    name: str = ""
    """For one that is a definition in its own right."""
    problems: list[str] = field(default_factory=list)
    """What was left out of `words`."""
    is_exact: bool = True
    """Whether nothing was left out at any depth, so that its opposite can be relied on."""

    @property
    def written(self) -> Mapping[str, Any]:
        return self.place.value if isinstance(self.place.value, dict) else {}

    @property
    def choice(self) -> list["Schema"]:
        return next((self.words[keyword] for keyword in CHOICES if keyword in self.words), [])

    @property
    def alongside(self) -> list["Schema"]:
        """The subschemas that judge the very same value."""
        own = [self.words[keyword] for keyword in ("not", "if", "then", "else") if keyword in self.words]
        return [*self.parts, *self.choice, *own, *self.words.get("dependentSchemas", {}).values()]

    @cached_property
    def own_kinds(self) -> Kinds:
        """The kinds of JSON value that may fit, its parts aside."""
        kinds: Kinds = self.words.get("type", EVERY)
        if "enum" in self.words:
            kinds &= {kind_of(value) for value in self.words["enum"]}
        if self.choice:
            kinds &= frozenset().union(*(each.kinds for each in self.choice))
        refused = self.words.get("not")
        if refused and refused.is_exact and not refused.parts and refused.words.keys() <= {"type"}:
            kinds -= refused.kinds - ({"integer"} if "fraction" in kinds - refused.kinds else set())
        return kinds

    @cached_property
    def kinds(self) -> Kinds:
        return self.own_kinds.intersection(*(part.kinds for part in self.parts))


def kind_of(value: object) -> str:
    return _KINDS[type(value)]


class Graph:
    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        self.size = 0
        self._schemas: dict[tuple[object, ...], dict[Scope, Schema]] = {}
        self._unread: list[tuple[Schema, Scope]] = []
        self._users: dict[Schema, list[Schema]] = {}
        self._heights: dict[Schema, int] = {}

    def schema(self, place: Place) -> Schema:
        """With all that it leads to."""
        top, read = self._node(place, (), None), []
        while self._unread:
            schema, scope = self._unread.pop()
            self._read(schema, scope)
            read.append(schema)
        for schema in read:
            self._height(schema, ())
        return top

    def definitions(self, root: Schema) -> Iterator[Schema]:
        for keyword in keywords.DEFINITIONS:
            for name in root.written.get(keyword, ()):
                yield self.schema(self.documents.child(root.place, keyword, name))

    def _node(self, place: Place, scope: Scope, user: Schema | None) -> Schema:
        names = dict(scope)
        scope += tuple(
            (name, place.base) for name in self.documents.dynamic_anchors.get(place.base, ()) if name not in names
        )
        readings = self._schemas.setdefault((place.document, place.steps), {})
        if scope not in readings:
            if len(readings) >= _MOST_SCOPES:
                raise place.fault(f"dynamic anchors give it over {_MOST_SCOPES} meanings.", code="limit/size")
            is_defined = len(place.steps) > 1 and place.steps[-2] in keywords.DEFINITIONS
            is_defined = is_defined and place.steps[-3:-2] not in (("properties",), ("patternProperties",))
            readings[scope] = Schema(place, name=str(place.steps[-1]) or "Empty" if is_defined else "")
            self._unread.append((readings[scope], scope))
            self.size += 1
        if user:
            self._add_user(readings[scope], user)
        return readings[scope]

    def _add_user(self, schema: Schema, user: Schema) -> None:
        self._users.setdefault(schema, []).append(user)
        if not schema.is_exact:
            self._mark_inexact(user)

    def _mark_inexact(self, schema: Schema) -> None:
        for each in reachable([schema], lambda used: self._users.get(used, ()) if used.is_exact else ()):
            each.is_exact = False

    def _read(self, schema: Schema, scope: Scope) -> None:
        place, written, words = schema.place, schema.written, schema.words
        if place.value is False:
            words["type"] = frozenset()
        for keyword in (each for each in keywords.REFERENCES if each in written):
            target = self._node(self._target(place, keyword, scope), scope, schema)
            target.name = target.name or default_name(target)
            schema.parts.append(target)
        if not written or ignores_siblings(place):
            return
        for (word, *key), _ in keywords.subschemas(written):
            if word not in keywords.DEFINITIONS:
                child = self._node(self.documents.child(place, word, *key), scope, schema)
                if not key:
                    words[str(word)] = child
                elif isinstance(key[0], int):
                    words.setdefault(str(word), []).append(child)
                else:
                    words.setdefault(str(word), {})[key[0]] = child
        words |= {keyword: written[keyword] for keyword in keywords.DATA if keyword in written}
        _modernise(words, written)
        _read_values(words, written)
        _read_patterns(schema)
        if schema.problems:
            self._mark_inexact(schema)
        schema.parts += words.pop("allOf", ())
        for keyword in (each for each in CHOICES if each in words):
            schema.parts.append(choice := Schema(place.below(None, keyword), {keyword: words.pop(keyword)}))
            for branch in choice.choice:
                self._add_user(branch, choice)

    def _target(self, place: Place, keyword: str, scope: Scope) -> Place:
        target = self.documents.resolve(place, keyword)
        name = place.value[keyword].partition("#")[2]
        is_dynamic = keyword != "$ref" and self.documents.dynamic_anchors.get(target.base, {}).get(name) is target
        return self.documents.dynamic_anchors[dict(scope).get(name, target.base)][name] if is_dynamic else target

    def _height(self, schema: Schema, trail: tuple[Schema, ...]) -> int:
        if schema not in self._heights:
            if schema in trail:
                message = "it leads back to itself with no property or item between, so it would never finish."
                raise schema.place.fault(message, code="schema/reference")
            below = (self._height(each, (*trail, schema)) for each in schema.alongside)
            self._heights[schema] = 1 + max(below, default=0) if len(trail) <= 2 * MAX_DEPTH else len(trail)
        if self._heights[schema] > 2 * MAX_DEPTH:
            raise schema.place.fault(f"over {2 * MAX_DEPTH} schemas build on one another.", code="limit/depth")
        return self._heights[schema]


def default_name(schema: Schema) -> str:
    """Its title, or else the last key that leads to it, or else its file's name."""
    keys = [step for step in schema.place.steps if isinstance(step, str)]
    title = schema.written.get("title", "")
    return title if any(map(str.isalnum, title)) else keys[-1] if keys else schema.place.document.module


def _modernise(words: dict[str, Any], written: Mapping[str, Any]) -> None:
    """The spellings of earlier drafts mean nothing else in later ones, so they are read wherever they stand."""
    further = words.pop("additionalItems", None)
    if isinstance(written.get("items"), list):
        words["prefixItems"] = words.pop("items", [])
        words |= {"items": further} if further else {}
    if schemas := words.pop("dependencies", None):
        words["dependentSchemas"] = {**words.get("dependentSchemas", {}), **schemas}
    if names := {key: each for key, each in written.get("dependencies", {}).items() if isinstance(each, list)}:
        words["dependentRequired"] = {**words.get("dependentRequired", {}), **names}
    for bound in ("minimum", "maximum"):
        exclusive = f"exclusive{bound.title()}"
        if isinstance(words.get(exclusive), bool) and words.pop(exclusive) and bound in words:
            words[exclusive] = words.pop(bound)
    if "if" not in words:
        words.pop("then", None)
        words.pop("else", None)


def _read_values(words: dict[str, Any], written: Mapping[str, Any]) -> None:
    if "type" in written:
        names = written["type"] if isinstance(written["type"], list) else [written["type"]]
        words["type"] = frozenset().union(*map(keywords.TYPES.__getitem__, names))
    words |= {key: _plain(words[key]) for key in (*keywords.COUNTS, *keywords.BOUNDS, "multipleOf") if key in words}
    lists = [written["enum"]] if "enum" in written else []
    lists += [[written["const"]]] if "const" in written else []
    if lists:
        words["enum"] = common_values([list(map(_plain, each)) for each in lists])


def common_values(lists: list[list[Any]]) -> list[Any]:
    """Those that are in every list, each once."""
    first, *others = ({identity(value): value for value in each} for each in lists)
    return [value for key, value in first.items() if all(key in other for other in others)]


def _plain(value: Any) -> Any:
    """To JSON Schema, `1.0` is an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _read_patterns(schema: Schema) -> None:
    def parsed(source: str, *steps: str) -> ir.Pattern | None:
        try:
            return from_ecma(source)
        except patterns.Untranslatable as cause:
            schema.problems.append(f"The pattern `{source}` is not checked: {cause}. Write it without lookarounds.")
            return None
        except ValueError as cause:
            raise schema.place.fault(f"`{source}` is not a regular expression: {cause}.", *steps) from None

    words = schema.words
    if "pattern" in words and (pattern := parsed(words.pop("pattern"), "pattern")):
        words["pattern"] = pattern
    if by_source := words.pop("patternProperties", None):
        by_pattern = [(parsed(source, "patternProperties", source), each) for source, each in by_source.items()]
        words["patternProperties"] = [(pattern, each) for pattern, each in by_pattern if pattern]
        if len(words["patternProperties"]) < len(by_pattern):
            words.pop("additionalProperties", None)  # Which keys are additional is no longer known.
