"""Digests of the code and the values behind a loss or a default. `fingerprints` loads this when it meets one."""

import ast
import sys
from collections.abc import Hashable, Iterator
from typing import Any

from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.fingerprints import NO_SETTINGS, authored_function, inner_nodes
from contractc.frontends.pydantic.schemas import RECORDS, fields_of, followed
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.python.digests import Digests, Unordered
from contractc.frontends.python.reach import UNSEEN, Code, Member, Reach, value
from contractc.frontends.python.syntax import default_parts, is_field
from contractc.provenance import Provenance, scopes

_SHOWN = frozenset({
    "gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length", "pattern", "max_digits", "decimal_places",
    "allowed_schemes", "expected", "tz_constraint", "now_op", "version", "variadic_item_index", "discriminator",
})  # fmt: skip
"""The settings whose values may be written out. Any other counts by its source."""
_RESPELLINGS = ("strip_whitespace", "to_lower", "to_upper")
_OTHER_CONTAINERS = ("tuple", "set", "frozenset", "deque", "generator")
_ALL_FIELDS = frozenset({"model_dump", "dict", "__dict__", "model_fields"})
_DEEPEST = 3
"""How many records deep code is taken to look, as in `self.customer.address.country`."""

Parts = Iterator[Hashable]


class Hidden:
    def __init__(self, provenance: Provenance) -> None:
        self._provenance = provenance
        self._reach = Reach(provenance)
        self._digests = Digests(self._reach.parts)
        self._statements: dict[str, dict[tuple[int, str], tuple[list[ast.AST], scopes.Scope]]] = {}

    def of_loss(self, scope: Scope, function: Any) -> str:
        """What a loss hides: a function, or else whatever the IR does not say of the node being lowered."""
        node, cls = scope.node, _class(scope)
        hidden: tuple[Hashable, ...]
        if function is not None:
            hidden = (value(function, cls), *(_tags(node, scope) if node else ()))
        elif node is None or (scope.member and node["type"] in RECORDS):
            hidden = (UNSEEN,)
        else:
            hidden = tuple(self._own(node, scope))
        if node and "json_schema_input_schema" in node and "schema" in node:
            hidden += tuple(self._whole(node["schema"], scope, set()))
        words = self._digests.of(*hidden).words
        if node and (function is None or scope.view == "input") and UNSEEN not in hidden:
            respellings = [key for key in _RESPELLINGS if scope.config.get(f"str_{key}")]
            hidden += (*respellings, *self._given(node, scope, words, _DEEPEST, set()))
            if scope.record and scope.member and _takes_info(node):
                hidden += tuple(self._fields(scope.record, scope, words - {scope.member}, _DEEPEST, set()))
        found = self._digests.of(*hidden)
        return (self._digests.of(*hidden, *self._declaration(scope)) if UNSEEN.text in found.words else found).text

    def of_default(self, scope: Scope) -> str:
        """Of the field being lowered."""
        return self._digests.of(*self._default(scope)).text

    def _own(self, node: Node, scope: Scope) -> Parts:
        """A node's settings, and those of its inner nodes that are not lowered."""
        kind = node["type"]
        if kind in RECORDS:
            yield from self._annotation(node.get("cls"), "__pydantic_extra__")
            yield from [Member(node["cls"], "model_config", with_overridden=True)] if "cls" in node else ()
            return
        yield from self._settings(node)
        if kind == "enum":
            is_constant = not self._provenance.of_enum(node["cls"])
            yield Unordered(tuple(map(value, node["members"]))) if is_constant else value(node["cls"])
            yield Member(node["cls"], "_missing_")
        elif kind == "tagged-union":
            yield from _tags(node, scope)
        elif kind == "dict":
            yield from self._whole(node.get("keys_schema", {"type": "any"}), scope, set())
        elif kind in ("json", "chain", "tuple"):
            for inner in list(inner_nodes(node))[kind == "chain" :]:
                yield from self._whole(inner, scope, set())

    def _settings(self, node: Node) -> Parts:
        yield node["type"]
        function = authored_function(node)
        settings = {**node, **(known.constraint_of(function) or {})}
        for key in sorted(settings.keys() - NO_SETTINGS):
            yield key, value(settings[key]) if key in _SHOWN or isinstance(settings[key], bool) else UNSEEN
        if function is not None and not known.constraint_of(function):
            yield value(function)
        if isinstance(node.get("cls"), type):
            yield node["cls"].__name__

    def _whole(self, node: Node, scope: Scope, seen: set[int]) -> Parts:
        """A node of which nothing is carried. A class counts by its source."""
        node = followed(node, scope.shared)
        if node["type"] in (*RECORDS, "enum", "named-tuple") and "cls" in node:
            yield value(node["cls"])
        elif id(node) not in seen:
            seen.add(id(node))
            yield (*self._settings(node), *(tuple(self._whole(inner, scope, seen)) for inner in inner_nodes(node)))
            seen.difference_update([id(node)] if "ref" not in node else ())

    def _given(self, node: Node, scope: Scope, words: frozenset[str], depth: int, seen: set[int]) -> Parts:
        """What makes the Python value that hidden code gets, apart from the JSON that the IR describes."""
        node = followed(node, scope.shared)
        if "ref" in node:
            if id(node) in seen:
                return
            seen.add(id(node))
        if node["type"] in RECORDS:
            yield from self._fields(node, scope, words, depth, seen) if depth else ()
            return
        function = authored_function(node)
        if function is not None and not known.constraint_of(function):
            name = known.library_name(function)
            yield node["type"], name or value(function, _class(scope))
        yield from (key for key in _RESPELLINGS if node.get(key))
        yield from [node["type"]] * (node["type"] in _OTHER_CONTAINERS)
        for inner in inner_nodes(node):
            yield from self._given(inner, scope, words, depth, seen)

    def _fields(self, record: Node, scope: Scope, words: frozenset[str], depth: int, seen: set[int]) -> Parts:
        """The fields and methods of a record that hidden code names."""
        if record.get("root_model"):
            yield from self._given(record["schema"], scope, words, depth - 1, seen)
            return
        fields, cls = fields_of(record), record.get("cls")
        names = fields.keys() | self._reach.attributes(cls)
        for name in sorted((names & words) | (set() if _ALL_FIELDS.isdisjoint(words) else fields.keys())):
            if name in fields:
                yield name, *self._given(fields[name]["schema"], scope, words, depth - 1, seen)
            if cls:
                yield Member(cls, name)

    def _annotation(self, cls: type | None, name: str) -> Parts:
        for body in self._reach.declaring(cls, name)[:1] if cls else ():
            yield Code(body.annotations.get(name) or ast.Constant(None), body)

    def _declaration(self, scope: Scope) -> list[Hashable]:
        """The source of the field, parameter or alias being lowered."""
        parts, at = self._written(scope)
        if at is None:
            cls = _class(scope)
            return [Code(site.node, site.scope) for site in self._provenance.search.makers(cls)] if cls else []
        return [Code(part, at) for part in parts]

    def _default(self, scope: Scope) -> list[Hashable]:
        parts, at = self._written(scope)
        if at is None:
            return self._declaration(scope)
        given = [*filter(is_field, ast.walk(parts[0])), *parts[1:]]
        return [Code(part, at) for each in given for part in default_parts(each)]

    def _written(self, scope: Scope) -> tuple[list[ast.AST], scopes.Scope | None]:
        """Its annotation, and what follows its `=`."""
        cls = _class(scope)
        entry = scope.outlines.member(cls, scope.member) if cls and scope.member else None
        if (span := entry.span if entry else scope.span) is None:
            return [], None
        if span.file not in self._statements:
            homes = (
                name for name, each in sys.modules.copy().items() if scopes.member(each, ["__file__"]) == span.file
            )
            module = self._provenance.sources.named(next(homes, ""))
            self._statements[span.file] = dict(_declarations(module)) if module else {}
        return self._statements[span.file].get((span.line, scope.member or ""), ([], None))


def _declarations(module: scopes.Scope) -> Iterator[tuple[tuple[int, str], tuple[list[ast.AST], scopes.Scope]]]:
    """By line and member."""
    nothing = ast.Constant(None)
    for node, at, _ in scopes.walk(module):
        if isinstance(node, scopes.Definition):
            yield (node.lineno, "result"), ([node.returns or nothing], at)
            for each in scopes.parameters(node):
                parts: list[ast.AST] = [each.annotation or nothing, *filter(None, [scopes.default_of(node, each.arg)])]
                yield from (((line, each.arg), (parts, at)) for line in (node.lineno, each.lineno))
        elif isinstance(node, ast.AnnAssign | ast.Assign) or type(node).__name__ == "TypeAlias":
            known = vars(node)
            name = getattr(known.get("target"), "id", "") if at.is_class else ""
            yield (known["lineno"], name), ([known.get("annotation", nothing), *filter(None, [known["value"]])], at)


def _tags(node: Node, scope: Scope) -> Parts:
    """Which member each tag of a union chooses."""
    if node["type"] == "tagged-union":
        names = {tag: _name(followed(choice, scope.shared)) for tag, choice in node["choices"].items()}
        yield Unordered(tuple((value(tag), name) for tag, name in names.items()))


def _class(scope: Scope) -> type | None:
    return scope.record.get("cls") if scope.record else None


def _takes_info(node: Node) -> bool:
    """Whether a validator can see the other fields."""
    return isinstance(node.get("function"), dict) and node["function"]["type"] == "with-info"


def _name(node: Node) -> str:
    return str(getattr(node.get("cls"), "__name__", node["type"]))
