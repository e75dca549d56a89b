"""The schema for each type of one file."""

from dataclasses import replace
from typing import NamedTuple

from contractc.api import ir, layout
from contractc_emitters.zod import constructors, syntax, unions
from contractc_emitters.zod.classes import class_of
from contractc_emitters.zod.constructors import Schema
from contractc_emitters.zod.defaults import is_parsed, needs_parsing
from contractc_emitters.zod.fields import places
from contractc_emitters.zod.identity import set_identity
from contractc_emitters.zod.plan import has_own_key, is_choice_of, mentions, needs_own_keys
from contractc_emitters.zod.recursion import is_inferred, schema_type, spelled_out
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc, call
from contractc_emitters.zod.types import Types, has_finite_keys, holder_keys
from contractc_emitters.zod.views import Member, Views

_SHORT = 40
"""A schema of fewer characters shares its line with the opening of its only rule."""


class Printed(NamedTuple):
    """A field's schema."""

    doc: Doc
    text: str | None
    helpers: set[str]
    scope: Scope | None
    """That of the only file that may use it, if its rules may name the file's functions."""


class Schemas:
    """Prints one definition. `known` holds the fields that print the same wherever they stand."""

    def __init__(
        self, scope: Scope, owner: ir.Definition, known: dict[object, Printed], views: Views | None = None
    ) -> None:
        self.scope = scope
        self.plan = scope.plan
        self.contract = scope.plan.contract
        self.owner = owner
        self.cycle = self.plan.cycle.get(owner.id, frozenset())
        self._known = known
        self._views = views
        self._field: ir.Field | None = None
        self._deferred = False
        """Whether the code being printed runs after every file has loaded."""
        self._opaque = False
        """Whether it must not depend on the inferred types of the cycle, which Zod 3 cannot bear."""
        self._references = 0
        self._describes = owner.id in self.plan.described

    def definition(self) -> tuple[Doc | None, Doc]:
        """The constant's type annotation, if it needs one, and its value."""
        node, annotation = self.owner.type, None
        if ir.object_of(node) or is_choice_of(node, self.cycle):
            schema = self.of(node)
        elif self.plan.dialect.is_v3:
            schema, annotation = self._anywhere(node), spelled_out(self.scope, ir.Ref(self.owner.id))
        else:
            schema, annotation = constructors.lazy(self._later(node)), spelled_out(self.scope, ir.Ref(self.owner.id))
        if self._describes:
            from contractc_emitters.zod import descriptions  # Here, because it loads the `jsonschema` target.

            schema = constructors.described(self.scope, schema, descriptions.of_definition(self.plan, self.owner))
        if self.owner.semantic:
            schema = constructors.semantic(
                self.scope, schema, self.owner.source_name, brand=self.plan.is_branded(self.owner)
            )
        return annotation, schema.doc

    def loaded(self, node: ir.Type, notes: ir.Notes | None = None) -> Schema:
        """The schema for a part of a tool or a route, which comes after every definition that it uses."""
        # A named type stays the very schema that is exported.
        self._describes = notes is not None and self.plan.options.descriptions != "none" and node.kind != "ref"
        return self._described(self._later(node), node, notes or ir.NO_NOTES)

    def of(self, node: ir.Type) -> Schema:
        match node:
            case ir.Ref():
                self._references += 1
                schema = Schema(self.scope.schema(node.id))
                if self._opaque and node.id in self.cycle:
                    return constructors.lazy(schema, spelled_out(self.scope, node))
                return schema if self._is_ready(node.id) else constructors.lazy(schema)
            case ir.Union():
                rest = ir.without_null(node)
                return constructors.nullable(self.scope, self.of(rest)) if rest else self._union(node)
            case ir.Array() if _counts_distinct(node) and self.plan.holds_steps(node.item):
                return self._ruled(_counted_as_sent(node))
            case ir.Array():
                identity = set_identity(self.scope, node.item) if _counts_distinct(node) else None
                return constructors.array(self.scope, node, self._part(node.item), identity)
            case ir.Map():
                finite = has_finite_keys(self.contract, node)
                return constructors.map_(self.scope, node, self._key(node.key), self._part(node.value), finite=finite)
            case ir.Tuple():
                required = len(node.items) - node.optional
                items = [self._present(one, self._part(one)) for one in node.items[:required]]
                items += map(self._part, node.items[required:])
                more = self._part(node.rest) if node.rest else None
                return constructors.tuple_(self.scope, node, items, more)
            case ir.Object():
                return self._object(node, [])
            case ir.Checked():
                return self._prepared(node.steps, self._ruled(node))
            case ir.String() if node.patterns:
                node = replace(node, patterns=tuple(p for p in node.patterns if self._can_print(p, "this pattern")))
        return constructors.scalar(self.scope, node)

    def tested(self, node: ir.Type) -> Doc:
        """The schema of a type that a rule tests for, which stands above the definitions that it may use."""
        return (constructors.lazy(self._later(node)) if ir.references(node) else self.of(node)).doc

    def _part(self, node: ir.Type) -> Schema:
        return self._described(self.of(node), node, ir.NO_NOTES)

    def _described(self, schema: Schema, node: ir.Type, notes: ir.Notes) -> Schema:
        return constructors.described(self.scope, schema, self._description(node, notes))

    def _description(self, node: ir.Type, notes: ir.Notes) -> str:
        if not self._describes:
            return ""
        from contractc_emitters.zod import descriptions

        return descriptions.of_part(self.plan, node, notes)

    def _ruled(self, node: ir.Checked) -> Schema:
        from contractc_emitters.zod import rules  # The printers of rules are loaded only for a type that has some.

        kept = [rule for rule in node.rules if self._can_run((rule.test, *rule.holes), f"the rule `{rule.code}`")]
        checks = [rules.check(self.scope, rule, node.inner, self.tested) for rule in kept]
        if isinstance(node.inner, ir.Object):
            return self._object(node.inner, checks)
        return self._with_rules(self.of(node.inner), checks)

    def _with_rules(self, schema: Schema, rules: list[Doc]) -> Schema:
        if not rules:
            return schema
        is_short = len(rules) == 1 and len(layout.flat(schema.doc) or " " * _SHORT) < _SHORT
        return Schema((syntax.hugging_call if is_short else call)(self.scope.helper("withRules"), schema.doc, *rules))

    def _prepared(self, steps: tuple[ir.Step, ...], schema: Schema) -> Schema:
        from contractc_emitters.zod import rules

        if not steps:
            return schema
        if not all(self._can_run((step.result,), f"this value or its step `{step.code}`") for step in steps):
            return Schema(call(self.scope.helper("uncheckable"), schema.doc))
        before = rules.preparations(self.scope, steps, self.tested)
        return Schema(call(self.scope.helper("prepared"), before, schema.doc))

    def _can_print(self, pattern: ir.Pattern | ir.Regex, what: str) -> bool:
        return self.scope.can_print(pattern, what, self.owner, self._field)

    def _can_run(self, expressions: tuple[ir.Expr, ...], what: str) -> bool:
        from contractc_emitters.zod import rules

        return all(self._can_print(pattern, what) for pattern in rules.patterns_in(expressions))

    def _is_ready(self, id_: str) -> bool:
        return self._deferred or self.plan.is_ready(id_, self.owner)

    def _later(self, node: ir.Type) -> Schema:
        """The schema as it is written inside a getter or function."""
        outer, self._deferred = self._deferred, True
        schema = self.of(node)
        self._deferred = outer
        return schema

    def _anywhere(self, node: ir.Type) -> Schema:
        """The schema for a place in an object where no getter can stand."""
        if not mentions(node, self.cycle):
            return self.of(node)
        if not self.plan.dialect.is_v3:
            return constructors.lazy(self._later(node), spelled_out(self.scope, node))
        outer, self._opaque = self._opaque, True
        schema = self.of(node)
        self._opaque = outer
        return schema

    def _present(self, node: ir.Type, schema: Schema) -> Schema:
        """The schema for a place that must not be empty."""
        if self.plan.dialect.is_exact or not unions.takes_anything(self.contract, node):
            return schema
        return Schema(call(self.scope.helper("mustBeSent"), schema.doc))

    def _key(self, node: ir.Type) -> Schema:
        if not isinstance(self.contract.resolve(node), ir.Integer):
            return self.of(node)
        if unions.has_steps(self.contract, node):
            return Schema(call(self.scope.helper("preparedKey"), self.of(node).doc))
        return constructors.integer_key(self.scope, None if node == ir.Integer() else self.of(node))

    # Unions

    def _union(self, node: ir.Union) -> Schema:
        members = [self._part(member) for member in node.members]
        listed = syntax.array(member.doc for member in members)
        if node.tag is None:
            if unions.first_match_loses_data(self.contract, node, dumps_only="input" not in self.owner.views):
                return Schema(syntax.hugging_call(self.scope.helper("bestMatch"), listed))
            return constructors.union(members)
        found = unions.discriminator(self.contract, node)
        if found and (not self.plan.dialect.is_v3 or self._suits_v3(node, found[0])):
            key, optional = found
            return constructors.discriminated_union(self.scope, key, listed, optional=optional)
        tags = syntax.value([[tag.value for tag in own] for own in node.tag.values])
        return Schema(call(self.scope.helper("taggedUnion"), syntax.value(node.tag.keys), tags, listed))

    def _suits_v3(self, node: ir.Union, key: str) -> bool:
        """Zod 3 looks for the tags at once, and only in objects."""
        ids = ir.references(node)
        is_direct = all(map(self._is_ready, ids)) and not (self._opaque and mentions(node, self.cycle))
        return is_direct and unions.has_plain_tags(self.contract, node, key)

    # Objects

    def _object(self, node: ir.Object, checks: list[Doc]) -> Schema:
        members: dict[str, Member] = {}
        nested: list[Doc] = []
        aliases: dict[str, object] = {}
        wrapped = any(field.lookup for field in node.fields)
        depth = 1 + wrapped + needs_own_keys(node) + bool(checks or node.extra_type or self.owner.semantic)
        room = self.plan.options.width - 2 * depth
        for field in node.fields:
            self._field = field
            if not has_own_key(field):
                schema = self._anywhere(field.type)
                schema = (
                    self._present(field.type, schema) if field.required else constructors.optional(self.scope, schema)
                )
                nested.append(syntax.record([("places", syntax.value(places(field))), ("schema", schema.doc)]))
                continue
            if field.lookup:
                first, *others = places(field)
                is_second_name = first == field.key and len(others) == 1 and isinstance(others[0], str)
                aliases[field.key] = others[0] if is_second_name else [first, *others]
            has_comment = field.notes is not ir.NO_NOTES and self.owner.id not in self.plan.spelled_out
            comment = syntax.doc_comment(field.notes, room) if has_comment else []
            members[field.key] = Member(comment, self._property(field, room))
        self._field = None
        holders = holder_keys(node) if nested else []
        unknown = constructors.optional(self.scope, self.of(ir.Unknown())).doc if holders else ""
        members |= {key: Member([], [syntax.object_key(key), ": ", unknown, ","]) for key in holders}

        extra = self._anywhere(node.extra_type) if node.extra_type else None
        shared = self._views and self._views.shape(self.owner, members)
        shape = shared or syntax.block([line for comment, code in members.values() for line in (*comment, code)])
        schema = constructors.object_(self.scope, node, shape, extra, is_literal=not shared)
        if needs_own_keys(node):
            schema = Schema(call(self.scope.helper("ownKeys"), schema.doc))
        schema = self._with_rules(schema, checks)
        if not wrapped:
            return schema
        # A field that also holds a nested one is listed, so that its key never counts as an extra.
        heads = {path[0] for field in node.fields if not has_own_key(field) for path in field.lookup}
        aliases |= {field.key: [field.key] for field in node.fields if field.key in heads and not field.lookup}
        arguments = [syntax.value(aliases), schema.doc, *([syntax.array(nested)] if nested else [])]
        is_plain = not self.plan.dialect.is_v3 and all(map(_has_only_names, node.fields))
        return Schema(call(self.scope.helper("aliased" if is_plain else "withPlaces"), *arguments))

    def _property(self, field: ir.Field, room: int) -> Doc:
        if mentions(field.type, self.cycle):
            if not self.plan.dialect.is_v3:
                return self._getter(field)
            return [syntax.object_key(field.key), ": ", self._whole(field, self._anywhere(field.type)), ","]
        identity = (field.type, field.required, field.default, self._describes and field.notes)
        doc, text, helpers, scope = self._known.get(identity) or self._printed(field, identity)
        if scope not in (None, self.scope):
            doc, text, helpers, scope = self._printed(field, identity)
        self.scope.helpers |= helpers
        key = syntax.object_key(field.key)
        # Most fields fit, and a plain string is far quicker to lay out.
        return f"{key}: {text}," if text and len(key) + len(text) + 3 <= room else [f"{key}: ", doc, ","]

    def _printed(self, field: ir.Field, identity: object) -> Printed:
        scope = self.scope
        before, earlier, scope.helpers = (self._references, len(scope.losses)), scope.helpers, set()
        doc = self._whole(field, self.of(field.type))
        helpers, scope.helpers = scope.helpers, earlier
        is_reusable = before == (self._references, len(scope.losses))
        is_portable = is_reusable and not any(type(node) is ir.Checked for node in ir.walk(field.type))
        printed = Printed(doc, layout.flat(doc), helpers, None if is_portable else scope)
        if is_reusable:
            self._known[identity] = printed
        return printed

    def _whole(self, field: ir.Field, schema: Schema) -> Doc:
        return self._described(self._presence(field, schema), field.type, field.notes).doc

    def _presence(self, field: ir.Field, schema: Schema) -> Schema:
        if field.required:
            return self._present(field.type, schema)
        if field.default is None:
            return constructors.optional(self.scope, schema)
        parse = needs_parsing(self.plan, field)
        if not parse and not is_parsed(self.plan, field.default.value, field.type):
            given = [
                syntax.value(field.default.value),
                " as unknown as ",
                Types(self.scope, parsed=True).of(field.type),
            ]
            return constructors.trusted_default(self.scope, schema, syntax.arrow("", given))
        return constructors.default(self.scope, schema, field.default.value, field.type, parse=parse)

    # Recursion

    def _getter(self, field: ir.Field) -> Doc:
        annotation, body = self._getter_type(field), self._whole(field, self._later(field.type))
        head = [f"get {syntax.property_name(field.key)}()", *([": ", annotation] if annotation else []), " "]
        return [*head, syntax.block([["return ", body, ";"]]), ","]

    def _getter_type(self, field: ir.Field) -> Doc | None:
        if self.owner.id in self.plan.spelled_out:
            inner = spelled_out(self.scope, field.type)
        elif field.default is None and is_inferred(field.type) and not self._description(field.type, field.notes):
            return None
        else:
            inner = schema_type(self.scope, field.type, self.cycle)
        if field.required:
            return inner
        if field.default is None:
            return class_of(self.scope, "Optional", inner)
        return class_of(self.scope, "Prefault" if needs_parsing(self.plan, field) else "Default", inner)


def _has_only_names(field: ir.Field) -> bool:
    """Whether a field is looked for under its own key first, and never inside another value."""
    return field.places[0] == (field.key,) and all(len(path) == 1 for path in field.places)


def _counted_as_sent(node: ir.Array) -> ir.Checked:
    """A set whose size is checked by rules, since parsing may or may not have applied the steps of its items."""
    sort, integer = ir.Sort("list", ir.Sort("any", nullable=True)), ir.Sort("integer")
    count = ir.Call("len", (ir.Call("distinct", (ir.Var("value", sort),), sort),), integer)
    limits = (("ge", node.min_length, "too_short", "least"), ("le", node.max_length, "too_long", "most"))
    tests = (
        ir.Rule(
            ir.Call(op, (count, ir.Const(ir.Json.of(limit), integer)), ir.Sort("boolean")),
            code,
            (f"must have at {end} {limit} distinct items",),
        )
        for op, limit, code, end in limits
        if limit is not None
    )
    return ir.Checked(ir.Array(node.item), tuple(tests))


def _counts_distinct(node: ir.Array) -> bool:
    return node.is_set and ((node.min_length or 0) > 1 or node.max_length is not None)
