"""Schemas as tests on a value, for the keywords that no type can say."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from contractc import ir
from contractc.frontends.jsonschema.conjunctions import Conjunction, conjunction, kinds_of, overlapping, said
from contractc.frontends.jsonschema.graph import Schema, kind_of
from contractc.ir.tools import pascal_case
from contractc.rules import call, cast, conjoin, const, disjoin, negate
from contractc.rules.kinds import EVERY, Kinds, asking
from contractc.rules.sorts import ANY

if TYPE_CHECKING:
    from contractc.frontends.jsonschema.lowering import Lowering

VALUE = ir.Var("value", ANY)
TRUE, FALSE = const(True), const(False)
MAP: Kinds = frozenset({"map"})
LIST: Kinds = frozenset({"list"})

_LOGIC = frozenset({"not", "if", "then", "else", "anyOf", "oneOf"})
_PLAIN = _LOGIC | {"type", "enum", "required", "properties"}
_SORTS: Mapping[Kinds, ir.SortKind] = {frozenset({"string"}): "string", frozenset({"boolean"}): "boolean"}
_MOST_PROPERTIES = 3
"""A schema with more reads better as a type of its own than as a test."""


def as_map(value: ir.Expr) -> ir.Expr:
    return cast(value, ir.Sort("map", ANY))


def rule(test: ir.Expr, code: str, message: str, *at: str) -> ir.Rule:
    return ir.Rule(test, code, (message,), at, continues=True)


def unless(excuse: ir.Expr, rules: Iterator[ir.Rule]) -> Iterator[ir.Rule]:
    return (replace(each, test=disjoin(excuse, each.test)) for each in rules if excuse != TRUE)


def one_of(value: ir.Expr, values: Sequence[Any]) -> ir.Expr:
    value = as_map(value) if value.sort.kind == "object" else value
    if len(values) < 4:
        return disjoin(*(call("eq", value, const(each)) for each in values))
    return call("contains", const(list(values)), value)


@dataclass(frozen=True, slots=True)
class Tester:
    """Tests one value, which is of the `known` kinds."""

    lowering: "Lowering"
    name: str
    """For any type that a test needs."""
    value: ir.Expr = VALUE
    known: Kinds = EVERY
    fields: Mapping[str, Kinds | None] = field(default_factory=dict)
    """Where the value's type is an object, its fields. Of one with None, a rule asks only whether it is there."""

    def on_record(self, parts: Conjunction) -> "Tester":
        tables = said(parts, "properties")
        own = {key: conjunction(table[key] for table in tables if key in table) for table in tables for key in table}
        # A field with a format would be read by its meaning, and a schema goes by its spelling.
        fields = {key: None if said(each, "format") else kinds_of(each) for key, each in own.items()}
        return replace(self, value=ir.Var("value", ir.Sort("object")), known=MAP, fields=fields)

    def has(self, key: str) -> ir.Expr:
        return ir.Has(self._field(key)) if key in self.fields else call("contains", as_map(self.value), const(key))

    def member(self, key: str) -> "Tester":
        name, kinds = self.name + pascal_case(key), self.fields.get(key)
        if kinds is None:
            return Tester(self.lowering, name, call("index", as_map(self.value), const(key)))
        return Tester(self.lowering, name, self._field(key), kinds)

    def _field(self, key: str) -> ir.Get:
        sort = _SORTS.get((self.fields[key] or EVERY) - {"null"}, "any")
        return ir.Get(self.value, key, ir.Sort(sort, nullable=True), required=False)

    def named(self, suffix: str) -> "Tester":
        return replace(self, name=self.name + suffix)

    def test(self, schema: Schema) -> ir.Expr:
        return conjoin(*(each.test for each in self.rules(schema)))

    def rules(self, schema: Schema) -> Iterator[ir.Rule]:
        """All that a schema asks, in pieces that can each say where the fault is."""
        self.lowering.spend(schema)
        words = schema.words
        if not schema.kinds & self.known:
            yield rule(FALSE, "not", "Not allowed")
            return
        is_plain = words.keys() <= _PLAIN and len(words.get("properties", ())) <= _MOST_PROPERTIES
        is_plain &= words.get("type", EVERY) & {"integer", "fraction"} != {"integer"}  # The rules' integers lack 1.0.
        if schema.name or schema.problems or not is_plain:
            fitting = self.lowering.tested(schema, self.name, self.known)
            if fitting != ir.Unknown():
                yield rule(ir.Fits(self.value, fitting), "invalid", "Invalid input")
            return
        if "enum" in words:
            values = [each for each in words["enum"] if kind_of(each) in self.known & words.get("type", EVERY)]
            yield rule(one_of(self.value, values), "enum", f"Must be {' or '.join(ir.Json.of(v).text for v in values)}")
        elif not self.known <= words.get("type", EVERY):
            yield rule(asking(self.value, words["type"], self.known), "type", "Is of the wrong type")
        yield from unless(self.is_not(MAP), self._properties(schema))
        for part in schema.parts:
            yield from self.rules(part)
        yield from self.logic(schema)

    def is_not(self, kinds: Kinds) -> ir.Expr:
        return asking(self.value, EVERY - kinds, self.known)

    def _properties(self, schema: Schema) -> Iterator[ir.Rule]:
        required = schema.words.get("required", ())
        yield from (rule(self.has(key), "missing", "Required", key) for key in required)
        for key, inner in schema.words.get("properties", {}).items():
            for each in unless(FALSE if key in required else negate(self.has(key)), self.member(key).rules(inner)):
                yield replace(each, at=(key, *each.at))

    def logic(self, schema: Schema) -> Iterator[ir.Rule]:
        """For its own `not`, `if`, `anyOf` and `oneOf`."""
        words = schema.words
        if "not" in words and self.is_exact(schema, "not", words["not"]):
            keys = words["not"].words.get("required", ())
            message = (
                f"Must not have {' together with '.join(keys)}"
                if [*words["not"].words] == ["required"]
                else "Not allowed"
            )
            yield rule(negate(self.named("Not").test(words["not"])), "not", message)
        if words.keys() & {"then", "else"} and self.is_exact(schema, "if", words["if"]):
            holds = self.named("If").test(words["if"])
            for keyword, excuse in (("then", negate(holds)), ("else", holds)):
                if keyword in words:
                    yield from unless(excuse, self.named(keyword.title()).rules(words[keyword]))
        if schema.choice:
            needs = [each.words["required"] for each in schema.choice if [*each.words] == ["required"]]
            message = (
                "Needs " + ", or ".join(map(" and ".join, needs))
                if len(needs) == len(schema.choice)
                else "Invalid input"
            )
            yield rule(disjoin(*(self.branch(schema, each) for each in schema.choice)), "union", message)
            yield from self.exclusion(schema, ())

    def branch(self, choice: Schema, branch: Schema) -> ir.Expr:
        return self.named(f"Option{branch.place.steps[-1] + 1}").test(branch)  # type: ignore[operator]

    def exclusion(self, choice: Schema, given: tuple[Schema, ...]) -> Iterator[ir.Rule]:
        """That no two branches of a `oneOf` fit, where their types leave any doubt."""
        rivals = overlapping(choice.choice, given, self.known) if "oneOf" in choice.words else []
        if rivals and self.is_exact(choice, "oneOf", *rivals):
            tests = [self.branch(choice, each) for each in rivals]
            counts = (call("if", test, const(1), const(0)) for test in tests)
            test = (
                negate(conjoin(*tests)) if len(tests) == 2 else call("le", call("sum", call("list", *counts)), const(1))
            )
            yield rule(test, "one_of", "Fits more than one of the choices")

    def is_exact(self, schema: Schema, keyword: str, *tested: Schema) -> bool:
        """A test that accepts too much would refuse too much here, so the keyword is given up."""
        if not all(each.is_exact for each in tested):
            self.lowering.lose(
                schema, f"`{keyword}` is not checked, because a pattern inside it is not. Simplify that."
            )
            return False
        return True

    def applied(self, schema: Schema, when: ir.Expr = TRUE) -> Iterator[tuple[Schema, ir.Expr]]:
        """The schemas whose annotations count for `unevaluated…`, each with the condition on which they do."""
        self.lowering.spend(schema)
        words = schema.words
        yield schema, when
        inner = [(part, TRUE) for part in schema.parts] + [(each, self.branch(schema, each)) for each in schema.choice]
        if "if" in words:
            holds = self.named("If").test(words["if"])
            inner += [
                (words[key], test)
                for key, test in (("if", holds), ("then", holds), ("else", negate(holds)))
                if key in words
            ]
        if "map" in self.known:
            inner += [(each, self.has(key)) for key, each in words.get("dependentSchemas", {}).items()]
        for each, test in inner:
            if (both := conjoin(when, test)) != FALSE:
                yield from self.applied(each, both)
