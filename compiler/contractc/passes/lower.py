"""Putting a contract in the terms that an emitter supports.

The result accepts all that the contract does. Wherever it may accept more, there is a loss.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from contractc import ir
from contractc.diagnostics import Diagnostic
from contractc.emitting.emitter import Feature, loss
from contractc.ir.trees import with_tool_types
from contractc.rules import describe

_WAY_OUT = "Check it where the data is used, or list it under `accept`."


def lower(contract: ir.Contract, supported: Collection[Feature]) -> tuple[ir.Contract, list[Diagnostic]]:
    losses: list[Diagnostic] = []
    definitions, tools = [], []
    for definition in contract.definitions:
        if "tools" in supported or not definition.tool:
            type_ = _Lowering(contract, supported, losses, definition).type(definition.type)
            definitions.append(replace(definition, type=type_))
    for tool in contract.tools:
        lowering = _Lowering(contract, supported, losses, tool)
        if "tools" in supported:
            parts: dict[str, Any] = {part: lowering.type(type_) for part, type_ in ir.tool_types(tool).items()}
            requires, ensures = lowering.rules(tool.requires), lowering.rules(tool.ensures)
            # Nothing is validated against a predicate's types, so to simplify them loses nothing.
            predicates = with_tool_types(tool, _Lowering(contract, supported, [], tool).type).predicates
            tools.append(replace(tool, **parts, requires=requires, ensures=ensures, predicates=predicates))
        else:
            lowering.lose("tool", "This target has no tools, so it leaves this one out.")
    return ir.Contract(tuple(definitions), tuple(tools)), list(dict.fromkeys(losses))


class _Lowering:
    """Within one definition or tool, and perhaps one field of it."""

    def __init__(
        self,
        contract: ir.Contract,
        supported: Collection[Feature],
        losses: list[Diagnostic],
        owner: ir.Definition | ir.Tool,
        field: ir.Field | None = None,
    ) -> None:
        self.contract, self.supported, self.losses, self.owner, self.field = contract, supported, losses, owner, field

    def lose(self, kind: str, what: str, rule: ir.Rule | None = None) -> None:
        self.losses.append(loss(kind, f"{what} {_WAY_OUT}", self.owner, self.field, rule=rule))

    def type(self, node: ir.Type) -> ir.Type:
        if isinstance(node, ir.Object):
            return self.object(node)
        if isinstance(node, ir.Map) and "formats" not in self.supported and self.holds_decimal(node.key):
            self.lose("format", "This target cannot check that a key is a decimal.")
            node = replace(node, key=ir.String())  # As a value it would become a string or a number.
        node = ir.with_children(node, tuple(map(self.type, ir.children(node))))
        if isinstance(node, ir.Checked):
            return ir.checked(node.inner, self.rules(node.rules))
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
            inner = _Lowering(self.contract, self.supported, self.losses, self.owner, field)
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

        return all(map(requires, members, tag.values))

    def rules(self, rules: tuple[ir.Rule, ...]) -> tuple[ir.Rule, ...]:
        kept = []
        for rule in rules:
            if all(feature in self.supported for feature in _needs(rule)):
                kept.append(rule)
            else:
                self.lose("rule", f"This target cannot check the rule `{describe(rule.test)}`.", rule)
        return tuple(kept)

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
            case ir.Integer() | ir.Number() if node != type(node)():
                self.lose("constraint", "This target cannot check a number's bounds or step.")
                return type(node)()
            case ir.String() | ir.Array() | ir.Map():
                if node.min_length or node.max_length is not None:
                    self.lose("constraint", "This target cannot check lengths.")
                if isinstance(node, ir.String) and not node.patterns:
                    return ir.String(format=node.format)
                return replace(node, min_length=None, max_length=None)
            case _:
                return node


def _needs(rule: ir.Rule) -> Iterator[Feature]:
    yield "rules"
    for node in ir.subexpressions(rule.test, *rule.holes):
        if isinstance(node, ir.Matches):
            yield "patterns"
        elif isinstance(node, ir.Get) and node.lookup:
            yield "lookups"
