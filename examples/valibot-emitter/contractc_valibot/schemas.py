"""A schema for each node. Valibot checks the structure, and the shared printer writes formats and rules."""

from collections.abc import Iterable
from dataclasses import replace
from textwrap import indent

from contractc.api import Diagnostic, ir, loss, patterns, rules
from contractc_emitters.typescript_printer import Printer, comment, literal

PLAIN = {"unknown": "unknown", "opaque": "unknown", "never": "never", "null": "null", "boolean": "boolean"}


class Schemas:
    owner: ir.Definition
    field: ir.Field | None = None

    def __init__(self, contract: ir.Contract) -> None:
        self.contract = contract
        self.printer = Printer(contract, self.test_of, taken=["v", "json", "input"])
        self.losses: list[Diagnostic] = []
        self.declared: set[str] = set()

    def declaration(self, definition: ir.Definition, group: Iterable[str]) -> str:
        """`group` has the definitions that this one reaches and that reach it."""
        self.owner, name = definition, f"{definition.name}Schema"
        # TypeScript cannot infer a type that refers to itself.
        annotation = ": v.GenericSchema" if set(group) & set(ir.references(definition.type)) else ""
        lines = [*comment(definition.notes), f"export const {name}{annotation} = {self.of(definition.type)};"]
        self.declared.add(definition.id)
        for alias in definition.aliases:
            lines.append(f"export const {alias}Schema = {name};")
        if definition.name[0].isupper():  # No keyword is.
            lines.append(f"export type {definition.name} = v.InferOutput<typeof {name}>;")
        return "\n".join(lines)

    def test_of(self, node: ir.Type) -> str:
        return f"(input): boolean => v.is({self.of(node)}, input)"

    def of(self, node: ir.Type) -> str:
        match node:
            case ir.Ref():
                name = f"{self.contract.by_id[node.id].name}Schema"
                return name if node.id in self.declared else f"v.lazy(() => {name})"
            case ir.Integer() | ir.Number():
                whole = ["v.integer()"] * isinstance(node, ir.Integer)
                return pipe("v.number()", *whole, *bounds(node), *self.checks(node))
            case ir.Decimal() if node.numbers:
                return pipe("v.union([v.string(), v.number()])", *self.checks(node))
            case ir.String() | ir.Decimal() | ir.Url() | ir.Bytes() | ir.Temporal():
                return pipe("v.string()", *self.checks(node))
            case ir.Literal():
                return self.literal(node)
            case ir.Array():
                limits = self.checks(node) if node.is_set else lengths(node.min_length, node.max_length)
                return pipe(call("v.array", self.of(node.item)), *limits)
            case ir.Tuple():
                return self.tuple(node)
            case ir.Map():
                key = self.of(node.key)
                is_numbered = rules.sort_of(node.key, self.contract.by_id).kind == "integer"
                entries = call("json.map", call("json.integerKey", key) if is_numbered else key, self.of(node.value))
                return pipe(entries, *self.checks(node))
            case ir.Object():
                return self.object(node)
            case ir.Union():
                return self.union(node)
            case ir.Checked():
                return self.checked(node)
        return f"v.{PLAIN[node.kind]}()"

    def checks(self, node: ir.Type) -> list[str]:
        try:
            return [call("json.check", check) for check in self.printer.checks(node)]
        except patterns.Untranslatable as reason:
            assert isinstance(node, ir.String)
            self.lose("pattern", "a string's patterns", reason)
            return self.checks(replace(node, patterns=()))

    def literal(self, node: ir.Literal) -> str:
        values = [value.value for value in node.values]
        if any(isinstance(value, list | dict) for value in values):
            return pipe("v.unknown()", *self.checks(node))
        if len(values) > 1 and not any(isinstance(value, bool) for value in values):
            return f"v.picklist({literal(values)})"
        return either([f"v.literal({literal(value)})" for value in values])

    def tuple(self, node: ir.Tuple) -> str:
        """One for each length, because Valibot would fill in an optional item."""
        items, choices = [self.of(item) for item in node.items], []
        for size in range(len(items) - node.optional, len(items) + 1):
            rest = self.of(node.rest) if node.rest and size == len(items) else None
            listed = array(items[:size])
            exact = call("v.tupleWithRest", listed, rest) if rest else call("v.strictTuple", listed)
            choices.append(pipe("v.array(v.unknown())", *lengths(size, None), exact))
        return either(choices)

    def object(self, node: ir.Object) -> str:
        lines = []
        for self.field in node.fields:
            schema = self.of(self.field.type)
            schema = schema if self.field.required else call("v.exactOptional", schema)
            key = self.field.key if self.field.key.isascii() and self.field.key.isidentifier() else None
            key = key if key and key != "__proto__" else f"[{literal(self.field.key)}]"
            lines += [*comment(self.field.notes), f"{key}: {schema},"]
        self.field = None
        entries = "{\n" + indent("\n".join(lines), "  ") + "\n}" if lines else "{}"
        extra = ir.Never() if node.extra == "forbid" else node.extra_type
        return f"json.object({entries}, {self.of(extra)})" if extra else f"json.object({entries})"

    def union(self, node: ir.Union) -> str:
        if rest := ir.without_null(node):
            return call("v.nullable", self.of(rest))
        members = [self.of(member) for member in node.members]
        if node.tag is None:
            return either(members)
        tags = [[tag.value for tag in own] for own in node.tag.values]
        return call("json.tagged", literal(node.tag.keys), literal(tags), array(members))

    def checked(self, node: ir.Checked) -> str:
        try:
            steps = self.printer.steps(node.steps) if node.steps else None
        except patterns.Untranslatable as reason:
            self.lose("unchecked", "this value", reason)
            return "v.unknown()"
        checks = []
        for rule in node.rules:
            try:
                checks.append(call("json.check", self.printer.rule(rule)))
            except patterns.Untranslatable as reason:
                self.lose("rule", f"the rule `{rule.code}`", reason, rule)
        schema = pipe(self.of(node.inner), *checks)
        return call("json.prepared", steps, schema) if steps else schema

    def lose(self, kind: str, what: str, reason: Exception, rule: ir.Rule | None = None) -> None:
        message = f"Valibot does not check {what}: JavaScript cannot run a pattern ({reason}). Write that another way."
        self.losses.append(loss(kind, message, self.owner, self.field, rule=rule))


def bounds(node: ir.Integer | ir.Number) -> list[str]:
    sides = ((node.min, "minValue", "gtValue"), (node.max, "maxValue", "ltValue"))
    return [f"v.{shut if bound.inclusive else open_}({literal(bound.value)})" for bound, shut, open_ in sides if bound]


def lengths(least: int | None, most: int | None) -> list[str]:
    return [f"v.minLength({least})"] * bool(least) + [f"v.maxLength({most})"] * (most is not None)


def pipe(schema: str, *actions: str) -> str:
    """Valibot's types allow for a pipe of twenty at most."""
    return pipe(call("v.pipe", schema, *actions[:19]), *actions[19:]) if actions else schema


def either(schemas: list[str]) -> str:
    return schemas[0] if len(schemas) == 1 else f"v.union({array(schemas)})"


def call(callee: str, *arguments: str) -> str:
    return callee + bracketed("(", arguments, ")")


def array(items: Iterable[str]) -> str:
    return bracketed("[", items, "]")


def bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    items = list(items)
    if "\n" not in (line := ", ".join(items)) and len(line) <= 70:
        return opening + line + closing
    return f"{opening}\n" + indent("".join(f"{item},\n" for item in items), "  ") + closing
