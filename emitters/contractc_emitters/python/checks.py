"""The quick check of each node: one boolean expression that stops at the first fault and builds nothing.

Every check tests the exact type before it does anything else, so it never calls a method of a stranger's class.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from contractc.api import ir, layout
from contractc_emitters.python.rules import rules_constant, steps_constant
from contractc_emitters.python.scope import Scope
from contractc_emitters.python.shapes import Shapes, is_counted_set, is_intricate, where
from contractc_emitters.python_printer.syntax import (
    FALSE,
    INDENT,
    TRUE,
    Binding,
    Code,
    Doc,
    all_of,
    any_of,
    call,
    comparison,
    comprehension,
    fit,
    function,
    literal,
    membership,
    relation,
    string,
)

# Containers nested deeper than this get a function of their own, which reads better and keeps within Python's limits.
_MOST_LEVELS = 4


class Subject(NamedTuple):
    """The value under test. Its first mention may be an assignment, which as an operand needs parentheses."""

    argument: str
    operand: str
    name: str
    """For every later mention."""
    level: int = 0
    """How many containers down from the function's own value."""
    loops: int = 0
    """How many loop variables are in use around it."""

    @classmethod
    def called(cls, name: str) -> "Subject":
        return cls(name, name, name)

    @property
    def again(self) -> "Subject":
        return Subject(self.name, self.name, self.name, self.level, self.loops)

    def at(self, index: int) -> "Subject":
        name = f"{self.name}[{index}]"
        return Subject(name, name, name, self.level + 1, self.loops)

    def each(self, word: str) -> "Subject":
        """The variable of a loop over it."""
        name = f"{word}{self.loops + 1}" if self.loops else word
        return Subject(name, name, name, self.level + 1, self.loops + 1)


VALUE = Subject.called("value")


class Checks:
    def __init__(self, scope: Scope, shapes: Shapes, *, is_inside_rule: bool = False) -> None:
        self._scope = scope
        self._shapes = shapes
        self._is_inside_rule = is_inside_rule

    @property
    def counts_depth(self) -> bool:
        return not self._is_inside_rule and self._scope.definition.id in self._scope.plan.nested

    def of(self, node: ir.Type, subject: Subject) -> Code:
        return all_of(self.parts(node, subject))

    def parts(self, node: ir.Type, subject: Subject) -> list[Code]:
        """Tests that must all pass. Only the first uses the subject's first mention, and it always does."""
        if is_intricate(node):
            return [Code(call(f"{self._shapes.constant(node)}.accepts", subject.argument))]
        match node:
            case ir.String():
                return [_is("str", subject), *self._string(node, subject.name)]
            case ir.Ref():
                return [self._ref(node, subject)]
            case ir.Integer() | ir.Number():
                return self._number(node, subject)
            case ir.Boolean():
                return [_is("bool", subject)]
            case ir.Null():
                return [relation(subject.operand, "is None")]
            case ir.Temporal():
                spelled = f"{self._shapes.spelling(node)}.fullmatch({subject.name}) is not None"
                return [_is("str", subject), comparison(spelled)]
            case ir.Literal():
                return self._literal(node.values, subject)
            case ir.Union(tag=None):
                return self._union(node, subject)
            case ir.Checked():
                return [self._outlined(node, subject)] if node.steps else self._ruled(node, subject)
            case ir.Array() | ir.Tuple() | ir.Map() if subject.level < _MOST_LEVELS:
                return self._container(node, subject)
            case ir.Array() | ir.Tuple() | ir.Map() | ir.Union():
                return [self._outlined(node, subject)]
            case ir.Never():
                return [Code(f"{self._scope.helper('is_among')}({subject.argument}, [])")]
            case _:
                return []

    def rules(self, node: ir.Checked, value: str) -> list[Code]:
        rules = rules_constant(self._scope, node)
        return [Code(call(self._scope.helper("all_hold"), rules, value))] if rules else []

    def body(self, node: ir.Type) -> list[str]:
        """The statements of a function that checks `value` against anything but an object."""
        if isinstance(node, ir.Union) and node.tag:
            return self._dispatch(node, node.tag)
        test = all_of(self._ruled(node, VALUE)) if isinstance(node, ir.Checked) else self.of(node, VALUE)
        return [*self.preparation(node), fit(["return ", test.statement], self._scope.width, 1)]

    def preparation(self, node: ir.Type) -> list[str]:
        """The statements that put what a node's steps make of `value` in its place."""
        scope = self._scope
        if not (isinstance(node, ir.Checked) and (steps := steps_constant(scope, node))):
            return []
        prepared = fit(["value = ", call(scope.helper("after_steps"), steps, "value")], scope.width, 1)
        return [prepared, *self._if(comparison(f"value is {scope.helper('ABSENT')}"), FALSE)]

    def named(self, node: ir.Type) -> str:
        """The name of a private function that checks the node."""

        def block(name: str) -> str:
            parameters = [f"value: {self._scope.typing('Any')}", *["depth: int"] * self.counts_depth]
            return function(name, parameters, "bool", self.body(node), self._scope.width)

        template = "_fits_{site}" if self._is_inside_rule else "_is_{site}"
        return self._scope.hoist((template, node), template, block)

    def extras(self, node: ir.Object) -> list[Code]:
        """The test of an object's undeclared keys."""
        if node.extra != "forbid" and not node.extra_type:
            return []
        if node.extra == "forbid" and not any(field.lookup for field in node.fields):
            keys = dict.fromkeys(field.key for field in node.fields)
            if all(field.required for field in node.fields):
                return [comparison(f"len(value) == {len(keys)}")]
            return [comparison("value.keys() <= ", layout.bracketed("{", map(string, keys), "}"))]
        leftovers = call(self._scope.helper("leftovers"), "value", *map(where, node.fields))
        if not node.extra_type or node.extra == "forbid":
            return [Code(["not ", leftovers], Binding.NOT)]
        return self._every(node.extra_type, [leftovers, ".values()"], VALUE)

    def _ruled(self, node: ir.Checked, subject: Subject) -> list[Code]:
        inner = self.parts(node.inner, subject)
        return inner + self.rules(node, subject.name if inner else subject.argument)

    def _ref(self, ref: ir.Ref, subject: Subject) -> Code:
        scope = self._scope
        names = scope.plan.names.of[ref.id]
        if ref.id in scope.plan.nested:
            scope.is_reusable = False
            if self.counts_depth:
                return Code(call(scope.refer(ref.id, names.nested), subject.argument, _depth(subject)))
        return Code(call(scope.refer(ref.id, names.declared.check), subject.argument))

    def _string(self, node: ir.String, name: str) -> list[Code]:
        tests = _lengths(f"len({name})", node.min_length, node.max_length)
        tests += [relation(f"{pattern}.search({name})", "is not None") for pattern in self._shapes.patterns(node)]
        return [*tests, Code(f"{self._shapes.format(node.format)}.fits({name})")] if node.format else tests

    def _number(self, node: ir.Integer | ir.Number, subject: Subject) -> list[Code]:
        tests = [_is("int", subject) if node.kind == "integer" and not node.floats else _is_number(subject)]
        tests += [comparison(f"{subject.name} % 1 == 0")] if node.kind == "integer" and node.floats else []
        tests += _between(subject.name, node.min, node.max)
        if node.multiple_of and node.kind == "integer":
            tests.append(comparison(f"{subject.name} % {node.multiple_of} == 0"))
        elif node.multiple_of:
            tests.append(Code(call(self._scope.helper("is_multiple"), subject.name, literal(node.multiple_of))))
        return tests

    def _literal(self, choices: Sequence[ir.Json], subject: Subject) -> list[Code]:
        values = [choice.value for choice in choices]
        kinds = set(map(type, values))
        if kinds == {str} or kinds <= {int, float}:
            return [_is("str", subject) if kinds == {str} else _is_number(subject), _among(subject.name, values)]
        if kinds == {bool}:
            return [comparison(f"{subject.operand} is {values[0]}") if len(values) == 1 else _is("bool", subject)]
        return [Code(call(self._scope.helper("is_among"), subject.argument, literal(values)))]

    def _union(self, node: ir.Union, subject: Subject) -> list[Code]:
        first, *rest = sorted(node.members, key=lambda member: not isinstance(member, ir.Null))
        tests = [self.of(first, subject), *(self.of(member, subject.again) for member in rest)]
        return [] if any(test is TRUE for test in tests) else [any_of(tests)]

    def _container(self, node: ir.Array | ir.Tuple | ir.Map, subject: Subject) -> list[Code]:
        name, size = subject.name, f"len({subject.name})"
        if isinstance(node, ir.Map):
            sized = _lengths(size, node.min_length, node.max_length)
            return [_is("dict", subject), *sized, *self._entries(node, subject)]
        if isinstance(node, ir.Tuple):
            return [_is("list", subject), *self._positions(node, subject)]
        items = self._every(node.item, name, subject)
        if not is_counted_set(node):
            return [_is("list", subject), *_lengths(size, node.min_length, node.max_length), *items]
        read = self._shapes.item_reader(node)
        count = f"{self._scope.helper('count_distinct')}({name}{f', {read}' if read else ''})"
        return [_is("list", subject), *items, *_lengths(count, node.min_length, node.max_length)]

    def _every(self, node: ir.Type, items: Doc, whole: Subject, word: str = "item") -> list[Code]:
        name = whole.each(word).name
        test = self.of(node, whole.each(word))
        if test is TRUE:
            return []
        if isinstance(node, ir.Ref) and isinstance(test.doc, str) and test.doc.endswith(f"({name})"):
            return [Code(call("all", call("map", test.doc.removesuffix(f"({name})"), items)))]
        return [comprehension("all(", test, name, items, ")")]

    def _positions(self, node: ir.Tuple, subject: Subject) -> list[Code]:
        name, count, least = subject.name, len(node.items), len(node.items) - node.optional
        tests = _lengths(f"len({name})", least, None if node.rest else count)
        for index, item in enumerate(node.items):
            test = self.of(item, subject.at(index))
            if test is not TRUE:
                tests.append(test if index < least else any_of([comparison(f"len({name}) <= {index}"), test]))
        return tests + (self._every(node.rest, f"{name}[{count}:]", subject) if node.rest else [])

    def _entries(self, node: ir.Map, subject: Subject) -> list[Code]:
        name, key_type = subject.name, self._shapes.key_type(node)
        if read := self._shapes.key_reader(node):
            keys = self._every(key_type, f"map({read}, {name})", subject, "key")
            return keys + self._every(node.value, f"{name}.values()", subject)
        key, item = subject.each("key"), subject.each("item")
        keys = self.parts(key_type, key)
        items = self.parts(node.value, item)
        target, source = (f"{key.name}, {item.name}", f"{name}.items()") if items else (key.name, name)
        return [comprehension("all(", all_of(keys + items), target, source, ")")]

    def _outlined(self, node: ir.Type, subject: Subject) -> Code:
        return Code(call(self.named(node), subject.argument, *[_depth(subject)] * self.counts_depth))

    def _dispatch(self, node: ir.Union, tag: ir.Tag) -> list[str]:
        keys = ", ".join(map(string, tag.keys))
        read = f"value.get({keys})" if len(tag.keys) == 1 else f"{self._scope.helper('find')}(value, {keys})"
        is_text = all(value.text.startswith('"') for values in tag.values for value in values)
        if not is_text and len(tag.keys) == 1:
            read = f"value.get({keys}, {self._scope.helper('ABSENT')})"
        refusal = [comparison("type(value) is not dict"), *[comparison(f"type(tag := {read}) is not str")] * is_text]
        lines = self._if(any_of(refusal), FALSE) + ([] if is_text else [f"{INDENT}tag = {read}"])
        for member, values in zip(node.members, tag.values, strict=True):
            if not values:
                continue
            if is_text:
                picked = _among("tag", [value.value for value in values])
            else:
                picked = all_of(self._literal(values, Subject.called("tag")))
            lines += self._if(picked, self.of(member, VALUE))
        return [*lines, f"{INDENT}return False"]

    def _if(self, test: Code, result: Code) -> list[str]:
        width = self._scope.width
        return [fit(["if ", test.statement, ":"], width, 1), fit(["return ", result.statement], width, 2)]


def _depth(subject: Subject) -> str:
    return f"depth + {subject.level}" if subject.level else "depth"


def _is(type_name: str, subject: Subject) -> Code:
    return relation(f"type({subject.argument})", f"is {type_name}")


def _is_number(subject: Subject) -> Code:
    return relation(f"type({subject.argument})", "in (float, int)")


def _among(name: str, values: Sequence[object]) -> Code:
    if len(values) == 1:
        return comparison(f"{name} == {literal(values[0])}")
    return membership(name, layout.bracketed("{", map(literal, values), "}"))


def _lengths(size: str, least: int | None, most: int | None) -> list[Code]:
    if most is not None and most == (least or 0):
        return [comparison(f"{size} == {most}")]
    return _between(size, ir.Bound(least) if least else None, None if most is None else ir.Bound(most))


def _between(name: str, low: ir.Bound[Any] | None, high: ir.Bound[Any] | None) -> list[Code]:
    if not high:
        return [comparison(f"{name} {'>=' if low.inclusive else '>'} {literal(low.value)}")] if low else []
    above = f"{literal(low.value)} {'<=' if low.inclusive else '<'} " if low else ""
    return [comparison(f"{above}{name} {'<=' if high.inclusive else '<'} {literal(high.value)}")]
