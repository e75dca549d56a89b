"""Putting a contract in the terms that an emitter supports.

The result accepts all that the contract does, but for the other spellings that a lost step would take. Wherever it may
accept anything else, there is a loss.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from contractc import ir
from contractc.diagnostics import Diagnostic, subject_of
from contractc.emitting.emitter import API_VERSION, FEATURES, Feature, loss
from contractc.emitting.steps import lost_steps, rules_without_steps
from contractc.ir.contract import Owner
from contractc.ir.graph import reachable
from contractc.ir.trees import with_route_types, with_tool_types
from contractc.passes.lower_rules import Expressions, Unsupported
from contractc.rules import describe
from contractc.rules.operations import OPERATIONS
from contractc.rules.splitting import as_rules

_WAY_OUT = "Check it where the data is used, or list it under `accept`."

Rewritten = list[tuple[Owner, ir.Rule, ir.Rule]]
"""Each rule as the emitter is given it, and then the contract's own."""


def lower(
    contract: ir.Contract,
    supported: Collection[Feature],
    operations: Collection[str] = (),
    rewritten: Rewritten | None = None,
) -> tuple[ir.Contract, list[Diagnostic]]:
    """`operations` are those that the emitter prints beyond the core ones. `rewritten` is filled in."""
    contract, losses = (contract, []) if "routes" in supported else without_routes(contract)
    if {*supported, "routes"}.issuperset(FEATURES[API_VERSION]) and OPERATIONS.keys() <= set(operations):
        return contract, losses
    target = _Target(contract, supported, operations)
    target.rewritten = [] if rewritten is None else rewritten
    definitions, tools = [], []
    for definition in contract.definitions:
        if "tools" in supported or not definition.tool:
            type_ = _Lowering(target, losses, definition).whole(definition.type)
            definitions.append(definition if type_ is definition.type else replace(definition, type=type_))
    for tool in contract.tools:
        lowering = _Lowering(target, losses, tool)
        if "tools" in supported:
            parts: dict[str, Any] = {part: lowering.whole(type_) for part, type_ in ir.tool_types(tool).items()}
            requires, ensures = lowering.rules(tool.requires), lowering.rules(tool.ensures)
            # Nothing is validated against a predicate's types, so to simplify them loses nothing.
            predicates = with_tool_types(tool, _Lowering(target, [], tool).whole).predicates
            tools.append(replace(tool, **parts, requires=requires, ensures=ensures, predicates=predicates))
        else:
            lowering.lose("tool", "This target has no tools, so it leaves this one out.")
    routes = tuple(with_route_types(route, _Lowering(target, losses, route).whole) for route in contract.routes)
    return ir.Contract(tuple(definitions), tuple(tools), routes), list(dict.fromkeys(losses))


def in_own_terms(diagnostics: Sequence[Diagnostic], rewritten: Rewritten) -> Sequence[Diagnostic]:
    """An emitter names a lost rule as it was given it, but whoever reads the loss knows only the contract's own."""
    if not any(found.rule for found in diagnostics):
        return diagnostics
    own = {
        (subject_of(owner), describe(given.test)): describe(rule.test)
        for owner, given, rule in rewritten
        if given.test != rule.test
    }

    def named(found: Diagnostic) -> Diagnostic:
        subject = found.subject or ""
        keys = ((owner, found.rule or "") for owner in (subject, subject.rpartition(".")[0]))
        return next((replace(found, rule=own[key]) for key in keys if key in own), found)

    return list(map(named, diagnostics))


def without_routes(contract: ir.Contract) -> tuple[ir.Contract, list[Diagnostic]]:
    """The types that routes reach stay. To leave the routes themselves out changes no verdict, so it is no loss."""
    if not contract.routes and not any(type(n) is ir.File for d in contract.definitions for n in ir.walk(d.type)):
        return contract, []
    definitions, losses = [], []
    for definition in (each for each in contract.definitions if each.route is None):
        type_ = ir.transform(definition.type, lambda node: ir.Opaque("File") if isinstance(node, ir.File) else node)
        if type_ is not definition.type:
            losses.append(
                loss("type", f"This target has no uploads, so it takes anything for one. {_WAY_OUT}", definition)
            )
        definitions.append(replace(definition, type=type_))
    return ir.Contract(tuple(definitions), contract.tools), losses


class _Target:
    def __init__(self, contract: ir.Contract, supported: Collection[Feature], operations: Collection[str]) -> None:
        self.contract, self.supported, self.operations = contract, supported, operations
        self.expressions = Expressions(supported, operations, self._exactly)
        self.has_every_type = all(feature in supported for feature in FEATURES[1])
        self.rewritten: Rewritten = []
        self._assumed: frozenset[str] = frozenset()
        """The definitions that are being tried, and so count as exact where they refer to themselves."""

    def _exactly(self, type_: ir.Type) -> ir.Type:
        """A rule may ask that a value does not fit, so a wider type would not do."""
        by_id, losses = self.contract.by_id, list[Diagnostic]()
        ids = set(reachable(ir.references(type_), lambda id_: ir.references(by_id[id_].type))) - self._assumed
        trial = _Target(self.contract, self.supported, self.operations)
        trial._assumed = self._assumed | ids
        lowering = _Lowering(trial, losses, self.contract.definitions[0] if by_id else self.contract.tools[0])
        lowered, *_ = (lowering.whole(each) for each in (type_, *(by_id[id_].type for id_ in ids)))
        if losses:
            raise Unsupported
        return lowered


class _Lowering:
    """Within one definition or tool, and perhaps one field of it."""

    def __init__(self, target: _Target, losses: list[Diagnostic], owner: Owner, field: ir.Field | None = None) -> None:
        self.target, self.losses, self.owner, self.field = target, losses, owner, field
        self.contract, self.supported = target.contract, target.supported

    def lose(self, kind: str, what: str, rule: ir.Rule | None = None, span: ir.Span | None = None) -> None:
        found = loss(kind, f"{what} {_WAY_OUT}", self.owner, self.field, rule=rule)
        self.losses.append(replace(found, span=span) if span else found)

    def whole(self, node: ir.Type) -> ir.Type:
        """Most emitters lack only some of the rule language, and most types use none of it."""
        if self.target.has_every_type and not any(type(part) is ir.Checked for part in ir.walk(node)):
            return node
        return self.type(node)

    def type(self, node: ir.Type) -> ir.Type:
        if isinstance(node, ir.Object):
            return self.object(node)
        if isinstance(node, ir.Map) and "formats" not in self.supported and self.holds_decimal(node.key):
            self.lose("format", "This target cannot check that a key is a decimal.")
            node = replace(node, key=ir.String())  # As a value it would become a string or a number.
        node = ir.with_children(node, tuple(map(self.type, ir.children(node))))
        if isinstance(node, ir.Checked):
            return self.checked(node)
        if isinstance(node, ir.Union):
            return self.union(node)
        # Tuples and sets leave lengths behind, so constraints go last.
        for feature, without in (
            ("formats", self.without_format),
            ("patterns", self.without_patterns),
            ("tuples", self.without_tuple),
            ("sets", self.without_set),
            ("constraints", self.without_constraints),
        ):
            if feature not in self.supported:
                node = without(node)
        return node

    def object(self, node: ir.Object) -> ir.Object:
        fields = []
        for field in node.fields:
            inner = _Lowering(self.target, self.losses, self.owner, field)
            if field.lookup and "lookups" not in self.supported:
                inner.lose("alias", f"This target looks for a field under one key only, so `{field.key}` is optional.")
                # What is under the key goes unread when an earlier place is there too.
                type_ = field.type if field.lookup[0] == (field.key,) else ir.Unknown()
                field = replace(field, type=type_, required=False, default=None, lookup=())
                node = replace(node, extra="allow", extra_type=None)
            fields.append(replace(field, type=inner.type(field.type)))
        return ir.Object(tuple(fields), node.extra, node.extra_type and self.type(node.extra_type))

    def union(self, node: ir.Union) -> ir.Type:
        if node.tag and "tagged-unions" in self.supported:
            return node
        if node.tag and not self.tags_are_implied(node.members, node.tag):
            self.lose("union", f"This target tries each member of a union, and does not go by `{node.tag.keys[0]}`.")
        return ir.union(*node.members)

    def tags_are_implied(self, members: tuple[ir.Type, ...], tag: ir.Tag) -> bool:
        """Whether each member requires one of its own tags anyway."""

        def requires(member: ir.Type, tags: tuple[ir.Json, ...]) -> bool:
            node = self.contract.resolve(member)
            if isinstance(node, ir.Union):
                return all(requires(inner, tags) for inner in node.members)
            return isinstance(node, ir.Object) and any(
                isinstance(values := self.contract.resolve(field.type), ir.Literal) and set(values.values) <= set(tags)
                for field in node.fields
                if field.key == tag.keys[0] and field.required and not field.lookup
            )

        if "steps" in self.supported and any(ir.has_steps(member, self.contract.by_id) for member in members):
            return False  # A step may supply the tag.
        return all(map(requires, members, tag.values))

    def checked(self, node: ir.Checked) -> ir.Type:
        try:
            steps, rules = tuple(map(self.target.expressions.step, node.steps)), node.rules
        except Unsupported:
            self.lose("validator", f"This target cannot run {lost_steps(node)}.", span=node.steps[0].span)
            steps, rules = (), rules_without_steps(node)
        rules = self.rules(rules)
        if ir.steps_of(node.inner) and (rules or steps):
            return ir.Checked(node.inner, rules, steps=steps)  # These rules do not see what the inner steps make.
        return ir.checked(node.inner, rules, steps)

    def rules(self, rules: tuple[ir.Rule, ...]) -> tuple[ir.Rule, ...]:
        made = [(self.owner, part, rule) for rule in rules for part in self.parts(rule, rule)]
        self.target.rewritten += made
        return tuple(part for _, part, _ in made)

    def parts(self, rule: ir.Rule, whole: ir.Rule) -> list[ir.Rule]:
        """As much of a rule as can be given."""
        try:
            return [self.target.expressions.rule(rule)]
        except Unsupported:
            can_split = rule is whole and "rules" in self.supported and isinstance(rule.test, ir.Apply)
            if can_split and (simpler := as_rules(rule)) is not None:
                return [part for each in simpler for part in self.parts(each, whole)]
        self.lose("rule", f"This target cannot check the rule `{describe(rule.test)}`.", whole, rule.span)
        return []

    def holds_decimal(self, key: ir.Type) -> bool:
        node = self.contract.resolve(key)
        return isinstance(node, ir.Decimal) or any(map(self.holds_decimal, ir.children(node)))

    def without_format(self, node: ir.Type) -> ir.Type:
        name: str
        plain: ir.Type = ir.String()
        match node:
            case ir.Bytes(encoding="utf8", min_length=None, max_length=None):
                return plain
            case ir.String() if node.format:
                name, plain = node.format, replace(node, format=None)
            case ir.Decimal():
                name, plain = "decimal", ir.union(plain, ir.Number()) if node.numbers else plain
            case ir.Temporal():
                name = node.unit
            case ir.Bytes():
                name = f"{node.encoding} bytes"
            case ir.Url():
                name = "url"
            case _:
                return node
        self.lose("format", f"This target cannot check the format `{name}`.")
        return plain

    def without_patterns(self, node: ir.Type) -> ir.Type:
        if not isinstance(node, ir.String):
            return node
        for pattern in node.patterns:
            self.lose("pattern", f"This target cannot check the pattern `{pattern.source}`.")
        return replace(node, patterns=())

    def without_tuple(self, node: ir.Type) -> ir.Type:
        if not isinstance(node, ir.Tuple):
            return node
        types = ir.children(node)
        if len(set(types)) > 1:
            self.lose("tuple", "This target has no tuples, so it takes the items in any order.")
        least, most = len(node.items) - node.optional, None if node.rest else len(node.items) or None
        return ir.Array(ir.union(*types), least or None, most)

    def without_set(self, node: ir.Type) -> ir.Type:
        if not (isinstance(node, ir.Array) and node.is_set):
            return node
        if node.max_length is not None or (node.min_length or 0) > 1:
            self.lose("set", "This target has no sets, so it cannot count distinct items.")
        return ir.Array(node.item, node.min_length)

    def without_constraints(self, node: ir.Type) -> ir.Type:
        match node:
            case ir.Integer() | ir.Number() if node.min or node.max or node.multiple_of:
                self.lose("constraint", "This target cannot check a number's bounds or step.")
                return replace(node, min=None, max=None, multiple_of=None)
            case ir.String() | ir.Array() | ir.Map():
                if node.min_length or node.max_length is not None:
                    self.lose("constraint", "This target cannot check lengths.")
                if isinstance(node, ir.String) and not node.patterns:
                    return ir.String(format=node.format)
                return replace(node, min_length=None, max_length=None)
            case _:
                return node
