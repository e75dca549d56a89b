"""The work list of named types: each is lowered once for each view, and refers to the others by id."""

import gc
from collections import deque
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from pydantic import BaseModel

from contractc import ir
from contractc.diagnostics import CompileError
from contractc.frontends.pydantic import extras, identity, resolve, unset, user_code, withholding
from contractc.frontends.pydantic.annotations import Annotations, StandIn
from contractc.frontends.pydantic.constraints import without_rules
from contractc.frontends.pydantic.fields_set import reads_fields_set
from contractc.frontends.pydantic.fingerprints import Fingerprints
from contractc.frontends.pydantic.identity import Identity
from contractc.frontends.pydantic.limits import too_deep
from contractc.frontends.pydantic.marks import marked
from contractc.frontends.pydantic.memo import Memo
from contractc.frontends.pydantic.nodes import lower_node
from contractc.frontends.pydantic.offered import OfferedSchemas
from contractc.frontends.pydantic.schemas import (
    RECORDS,
    class_node,
    customised,
    followed,
    is_model,
    schema_of,
)
from contractc.frontends.pydantic.scope import DUMP_VARIANTS, Dumping, Findings, Node, Scope
from contractc.frontends.pydantic.serializers import serialized
from contractc.frontends.pydantic.source_types import Original
from contractc.frontends.pydantic.translator import validators
from contractc.frontends.pydantic.transports import Transport, refusal
from contractc.frontends.python.exports import Export, is_declaration
from contractc.frontends.python.outline import Outlines
from contractc.ir.drafts import Draft, Drafts
from contractc.provenance import Provenance

# The settings that reach into a type which has none of its own, and can change its JSON.
_REACHING = (
    "str_",
    "ser_json_",
    "val_json_",
    "regex_engine",
    "allow_inf_nan",
    "strict",
    "extra_",
    "validate_by_",
    *DUMP_VARIANTS,
)
_MOST_UNCOLLECTED = 1_500_000
"""The garbage collector is paused, and long validators leave many cycles behind. Once they have, it runs more often."""


@dataclass(frozen=True, slots=True)
class _Family:
    """One reading of a named type."""

    key: str
    identity: Identity
    build: Callable[[Scope], ir.Type]
    config: Mapping[str, Any]
    shared: Mapping[str, Node]
    user: str
    transport: Transport | None = None
    tool: str | None = None
    serializes_by_alias: bool = False
    semantic: bool = False


class Reader:
    def __init__(self, views: tuple[ir.View, ...], dumping: Dumping, public_values: Collection[str] = ()) -> None:
        self.outlines = Outlines(Provenance(public_values))
        self.annotations = Annotations()
        self.types: dict[type, Any] = {}
        """What to read in place of each class that has no JSON form. Fill it before `finish`."""
        self.mapped: set[type] = set()
        """Those of `types` that were met."""
        self.originals: dict[str, Original] = {}
        """By family."""
        self.findings = Findings(OfferedSchemas(views, public_values), Memo())
        self.fingerprints = Fingerprints(self.outlines.provenance)
        self._views = views
        self._dumping = dumping
        self._lower_once = partial(self.findings.memo.apply, self._lower)
        self._families: dict[Hashable, _Family] = {}
        self._pending: deque[tuple[_Family, ir.View]] = deque()
        self._reached: set[str] = set()
        self._roots: set[str] = set()
        self._plain_aliases: dict[str, Export] = {}
        self._aliases: dict[str, _Family] = {}
        self._alias_bodies: dict[ir.Ref, ir.Type | None] = {}
        self._transport: Transport | None = (
            None  # Of the family being lowered, which hands it on to those that it reaches.
        )

    def add_root(self, found: Export, *, only_data: bool = False) -> bool:
        """Compile a type in its own right. With `only_data`, decline an alias of a callable or of some other class."""
        family = self._exported(found, only_data=only_data)
        if family:
            self._roots.add(family.key)
            self._reach(family, self._views[0])
        return family is not None

    def reference(self, found: Export, view: ir.View) -> ir.Ref:
        """One view of any type. The definition is among the drafts that `finish` gives."""
        family = self._exported(found, only_data=False)
        assert family
        return self._reach(family, view)

    def made_for(
        self,
        tool: str | None,
        who: Identity,
        view: ir.View,
        build: Callable[[Scope], ir.Type],
        transport: Transport | None = None,
    ) -> ir.Ref:
        """A definition that no class stands behind, in one view. `build` runs during `finish`."""
        if transport and transport.by_alias is not None and transport.dumping(self._dumping) == self._dumping:
            transport = None  # It agrees with the settings, so its types are the ordinary ones.
        family = _Family(str(len(self._families)), who, build, {}, {}, "", transport, tool)
        self._families[family.key] = family
        self._pending.append((family, view))
        return ir.Ref(f"{family.key}@{view}")

    def _exported(self, found: Export, *, only_data: bool) -> _Family | None:
        entry = self.outlines.find(found.module, found.name)
        node, shared = schema_of(found.value, found.name, found.module, entry.span if entry else None)
        if (mark := marked(node)) and mark.semantic.name == found.name:
            return self._family(node, {}, shared, "", found.module)
        top = followed(node, shared)
        top = (is_model(found.value) and customised(top, shared)) or top
        has_own_name = is_declaration(found.value) and getattr(found.value, "__name__", None) == found.name
        family = self._family(top, {}, shared, "", found.module) if has_own_name and "ref" in top else None
        if family or (only_data and _is_code(top)):
            return family
        return self._plain_alias(found, node, shared)

    def finish(self) -> Drafts:
        drafts, partial_dumps, most_uncollected = [], set(), _MOST_UNCOLLECTED
        while self._pending:
            family, view = self._pending.popleft()
            drafts.append(self._draft(family, view))
            if gc.get_count()[0] > most_uncollected:
                gc.collect(0)
                most_uncollected = _MOST_UNCOLLECTED // 10
            if view == "output" and self._dumping_of(family).exclude_unset:
                partial_dumps.add(drafts[-1].definition.id)
        drafts += self.findings.offered.drafts.values()
        settled = resolve.settle(drafts, self._plain_aliases, self.findings)
        return Drafts(unset.without_reliance(settled, partial_dumps), frozenset(self._roots))

    def _draft(self, family: _Family, view: ir.View) -> Draft:
        who = family.identity
        self._transport = family.transport
        dumping = self._dumping_of(family)
        scope = Scope(
            view, dumping, self.outlines, self._lower_once, self._alias_body, who.name, who.module, family.config,
            family.shared, self.fingerprints, self.findings,
        )  # fmt: skip
        scope.span = who.span
        try:
            type_ = family.build(scope)
        except RecursionError:
            raise too_deep(who.source_name, scope.span) from None
        self._transport = None
        top = self.originals[family.key].node if family.key in self.originals else scope.record
        type_, notes = extras.of_record(top, type_, who.notes, scope) if top else (type_, who.notes)
        definition = ir.Definition(
            f"{family.key}@{view}", who.origin, who.name, who.source_name, who.module, type_, (view,),
            tool=family.tool, semantic=family.semantic, notes=notes, gaps=tuple(scope.gaps), span=who.span,
            fingerprints=tuple(scope.fingerprints),
            reads_fields_set=view == "input" and top is not None and reads_fields_set(top, who.module),
        )  # fmt: skip
        return Draft(definition, family.key, family.user)

    def _alias_body(self, ref: ir.Ref) -> ir.Type | None:
        key, _, view = ref.id.partition("@")
        if key in self._aliases and ref not in self._alias_bodies:
            self._alias_bodies[ref], transport = None, self._transport  # Until it is known, since it may hold itself.
            self._alias_bodies[ref] = self._draft(self._aliases[key], cast(ir.View, view)).definition.type
            self._transport = transport
        return self._alias_bodies.get(ref)

    def _dumping_of(self, family: _Family) -> Dumping:
        if family.transport is None:
            return self._dumping
        return family.transport.dumping(self._dumping, serializes_by_alias=family.serializes_by_alias)

    def _lower(self, node: Node, scope: Scope) -> ir.Type:
        if scope.dumping.reads != "json" and (sendable := refusal(node, scope)):
            return sendable
        if marked(node) and (family := self._family(node, scope.config, scope.shared, scope.name, scope.module)):
            return self._reach(family, scope.view)
        if node["type"] == "definition-ref":
            return serialized(node, scope, lambda: self._lower(scope.shared[node["schema_ref"]], scope))
        if node.get("cls") is BaseModel and node["type"] != "is-subclass":
            return ir.Map(ir.String(), ir.Unknown())  # It has no fields and no schema of its own: any object will do.
        if node["type"] == "is-instance" and (replaced := self._replaced(node, scope)):
            return replaced
        if node["type"] == "json-or-python" and node["python_schema"].get("cls") is Hashable:
            scalar = ir.union(ir.String(), ir.Number(), ir.Boolean(), ir.Null())
            return serialized(node, scope, lambda: scalar if scope.view == "input" else ir.Unknown())
        # Under its own model validators, the definition's record has no `ref` and is lowered in place.
        if "ref" in node or (node["type"] in RECORDS and node is not scope.record):
            family = self._family(node, scope.config, scope.shared, scope.name, scope.module, scope.member)
            if family:
                ref = self._reach(family, scope.view)
                # An alias's validators may not get to see what was sent.
                is_bypassed = (
                    family.key in self._aliases and user_code.runs_first(scope) and validators.is_rewritten(scope)
                )
                return without_rules(ref, scope) if is_bypassed else ref
        return lower_node(node, scope)

    def _replaced(self, node: Node, scope: Scope) -> ir.Type | None:
        """A class with no JSON form, where there is something else to say of it."""
        cls = node["cls"]
        bases = getattr(cls.original if isinstance(cls, StandIn) else cls, "__mro__", ())
        mapped = next((base for base in bases if base in self.types), None)
        if mapped is None and isinstance(cls, StandIn):
            scope.lose("type", cls.reason)
            return ir.Opaque(cls.__name__)
        if mapped is None:
            return None
        self.mapped.add(mapped)
        real, shared = self.annotations.schema(self.types[mapped], scope.module, scope.span)
        scope.shared = {**scope.shared, **shared}
        return serialized(node, scope, lambda: self._lower(real, scope))

    def _reach(self, family: _Family, view: ir.View) -> ir.Ref:
        # Every type gets all the views that were asked for, so that no export comes and goes with its uses.
        for wanted in (view, *self._views) if view in self._views else (view,):
            if (id_ := f"{family.key}@{wanted}") not in self._reached:
                self._reached.add(id_)
                self._pending.append((family, wanted))
        return ir.Ref(f"{family.key}@{view}")

    def _family(
        self,
        node: Node,
        config: Mapping[str, Any],
        shared: Mapping[str, Node],
        user: str,
        module: str,
        member: str | None = None,
    ) -> _Family | None:
        """The reading of a node that has a name; None for one to write in place."""
        mark = marked(node)
        owner = None if mark else class_node(node)
        ducks = {name: config[name] for name in DUMP_VARIANTS if config.get(name)}
        key: Hashable
        if owner is None:
            config = {name: value for name, value in config.items() if name.startswith(_REACHING)}
            key = (mark.key if mark else node.get("ref") or id(node), *config.items())
        elif owner["type"] in RECORDS:
            # A `ref` is no identity: a TypedDict is built anew with each user's config, under one `ref`.
            config = ducks
            key = (owner["cls"], *ducks.items()) if is_model(owner["cls"]) else (id(node), *ducks.items())
        else:
            tuple_like = owner["type"] != "enum"
            config = {name: value for name, value in config.items() if tuple_like and name.startswith(_REACHING)}
            key = (owner["cls"], id(node) if tuple_like else None, *config.items())
        key = (key, self._transport)
        if key in self._families:
            return self._families[key]

        if owner:
            who = identity.of_class(owner["cls"], node.get("ref", ""), self.outlines)
            if is_model(owner["cls"]):
                with suppress(CompileError):  # It may be built only inside its user, which has the names it lacks.
                    top, own = schema_of(owner["cls"], who.source_name, who.module, who.span)
                    # A model that customises its schema may hold itself inside something else.
                    top = customised(followed(top, own), own) or followed(top, own)
                    node, shared = (top, own) if class_node(top) else (node, shared)
        elif mark:
            who = identity.of_alias(mark.semantic.module, mark.semantic.name, self.outlines)
        elif node["type"] in RECORDS:
            who = identity.of_alias(module, user + (member or "fields").title().replace("_", ""), self.outlines)
        elif alias := identity.of_alias_ref(node["ref"], self.outlines):
            who = alias
        else:
            return None
        if owner and owner["type"] in RECORDS and not is_model(owner["cls"]):
            plain = not ducks and not any(name.startswith(_REACHING) for name in owner.get("config", {}))
        else:
            plain = not config
        build = partial(lower_whole, node) if owner else partial(_alias, who, lower_whole, node)
        family = self._register(key, who, build, config, shared, "" if plain else user)
        if owner:
            self.findings.classes[f"{family.key}@output"] = owner["cls"]
        if mark:
            build = partial(_alias, who, self._lower, mark.node)
            family = self._families[key] = replace(family, build=build, semantic=True)
        if transport := self._transport:
            by_alias = bool(owner and owner.get("config", {}).get("serialize_by_alias"))
            family = replace(
                family, user=family.user or transport.name, transport=transport, serializes_by_alias=by_alias
            )
            self._families[key] = family
        # Any other node is of our own making, such as a NamedTuple's object form.
        if (owner or mark or "ref" in node) and (transport is None or transport.is_plain):
            self.originals[family.key] = Original(node, shared, config, transport)
        if not (owner or mark or node["type"] in RECORDS):
            self._aliases[family.key] = family
        return family

    def _plain_alias(self, found: Export, node: Node, shared: Mapping[str, Node]) -> _Family:
        key = (found.module, found.name)
        if key not in self._families:
            who = identity.of_alias(found.module, found.name, self.outlines)
            family = self._register(key, who, partial(_alias, who, self._lower, node), {}, shared, "")
            self._plain_aliases[family.key] = found
            self.originals[family.key] = Original(node, shared, {})
        return self._families[key]

    def _register(
        self,
        key: Hashable,
        who: Identity,
        build: Callable[[Scope], ir.Type],
        config: Mapping[str, Any],
        shared: Mapping[str, Node],
        user: str,
    ) -> _Family:
        family = self._families[key] = _Family(str(len(self._families)), who, build, config, shared, user)
        return family


def lower_whole(node: Node, scope: Scope) -> ir.Type:
    """Lower the node at the top of a definition."""
    owner = class_node(node)
    scope.record = owner if owner and owner["type"] in RECORDS else None
    return lower_node(node, scope)


def _alias(who: Identity, lower: Callable[[Node, Scope], ir.Type], node: Node, scope: Scope) -> ir.Type:
    declared = scope.outlines.provenance.declarations.of_alias(who.module, who.source_name.partition("[")[0])
    return lower(withholding.public_type(node, declared, scope), scope)


def _is_code(node: Node) -> bool:
    if node["type"] == "nullable":
        return _is_code(node["schema"])
    return node["type"] in ("callable", "is-instance", "is-subclass", "call", "arguments")
