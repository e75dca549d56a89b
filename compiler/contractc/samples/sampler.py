"""Valid values of any type: the least, a natural one, and seeded random ones."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from random import Random
from typing import Any

from contractc import ir
from contractc.ir.types import unchecked
from contractc.reference import NoAnswer, accepts, issues, prepared
from contractc.reference.interpreter import ABSENT, find
from contractc.reference.validator import interpreter_of
from contractc.samples.rule_mutations import moves
from contractc.samples.scalars import LONGEST, choices
from contractc.samples.values import is_portable, number, placed, to_text, without

_SEARCH = 400
"""How many values to try before giving up on a type's rules."""


class NoExample(Exception):
    """No valid value was found. The type may have none, or rules that the search could not meet."""

    def __init__(self, reason: str, nearest: Any = None, place: str = "") -> None:
        super().__init__(f"Found no valid value{f' for `{place}`' if place else ''}: {reason}.")
        self.reason = reason
        self.place = place
        self.nearest = nearest
        """The value that came closest."""


@dataclass(frozen=True, slots=True)
class _Style:
    depth: int
    """Objects get their optional fields above 0; below 0, everything is as small as it can be."""
    random: bool = False
    name: str = ""
    """Of the field being filled."""
    trail: tuple[str, ...] = ()


class Sampler:
    def __init__(self, definitions: Mapping[str, ir.Definition], seed: str = "") -> None:
        self.definitions = definitions
        self.rng = Random(seed)
        self.known: dict[str, Any] = {}
        """A small valid value for each definition. Put one here to have it used in the types that refer to it."""
        self._heights: dict[str, float] = {}
        self._failures: dict[str, NoExample] = {}
        self._choices: dict[tuple[ir.Type, str], list[Any]] = {}

    def least(self, type_: ir.Type) -> Any:
        """Only what is required."""
        return self._value(type_, _Style(-1))

    def natural(self, type_: ir.Type) -> Any:
        """With the outer object's optional fields, and something in each list."""
        return self._value(type_, _Style(1))

    def random(self, type_: ir.Type) -> Any:
        return self._value(type_, _Style(2, random=True))

    def distinct(self, type_: ir.Type, count: int) -> list[Any]:
        """Up to so many different values."""
        return self._distinct(type_, count, _Style(-1))

    def mended(self, type_: ir.Type, value: Any, faults: Callable[[Any], int], tries: int = _SEARCH) -> Any:
        """Climb from a value to one with fewer faults, and stop at none."""
        top = self.definitions[type_.id].type if isinstance(type_, ir.Ref) else type_
        inner, own = unchecked(top)
        rules = (*ir.steps_of(top), *own)

        def towards_rules(start: Any) -> Iterator[Any]:
            if rules and accepts(inner, start, self.definitions):
                yield from moves(start, [*self._broken(own, start), *ir.steps_of(top)], self.definitions)

        count, untried = faults(value), towards_rules(value)
        for step in range(tries * (4 if rules else 1) if count else 0):
            other = next(untried, ABSENT) if step % 4 != 3 else ABSENT
            try:
                other = self._rerolled(inner, value) if other is ABSENT else other
            except NoExample:
                continue
            left = faults(other) if is_portable(other) else math.inf
            # Sideways steps get past rules that need two changes, once single ones have had their turn.
            if left < count or (left == count and step > (tries if rules else 0) and step % 40 == 3):
                value, count, untried = other, int(left), towards_rules(other)
            if not count:
                break
        return value

    def _broken(self, rules: Sequence[ir.Rule], value: Any) -> list[ir.Rule]:
        interpreter = interpreter_of(self.definitions)
        return [rule for rule in rules if interpreter.refusal(rule, {"value": value})]

    def _rerolled(self, node: ir.Type, value: Any) -> Any:
        if not (isinstance(node, ir.Object) and node.fields and isinstance(value, dict)) or self.rng.random() < 0.2:
            return self._value(node, _Style(1, random=True))
        field = self.rng.choice(node.fields)
        path = find(value, field)[0] or home(field)
        if not field.required and path[0] in value and self.rng.random() < 0.5:
            return without(value, path[0])
        return placed(value, path, self._value(field.type, _Style(0, random=True, name=field.name)))

    def _value(self, node: ir.Type, style: _Style) -> Any:
        match node:
            case ir.Ref():
                return self._named(node, style)
            case ir.Checked():
                return self._checked(node, style)
            case ir.Union():
                return self._member(node, style)
            case ir.Object():
                return self._object(node, style)
            case ir.Array():
                size = self._size(node, node.item, style)
                items = self._distinct(node.item, size, style)
                return self._long_enough(items if node.is_set else (items * size)[:size], node)
            case ir.Map():
                keys = self._distinct(node.key, self._size(node, node.value, style), replace(style, name="key"))
                return self._long_enough({str(key): self._value(node.value, style) for key in keys}, node)
            case ir.Tuple():
                spare = node.optional if style.depth < 0 else self.rng.randint(0, node.optional) * style.random
                return [self._value(item, style) for item in node.items[: len(node.items) - spare]]
        return self._scalar(node, style)

    def _scalar(self, node: ir.Type, style: _Style) -> Any:
        key = (node, style.name if isinstance(node, ir.String) else "")
        if key not in self._choices:
            valid = [value for value in choices(*key) if accepts(node, value, self.definitions)]
            self._choices[key] = list(filter(is_portable, valid)) or valid
        if not (valid := self._choices[key]):
            nearest = next(choices(*key), None)
            raise NoExample(issues(node, nearest, self.definitions)[0].message, nearest)
        if not style.random:
            return valid[0]
        value = self.rng.choice(valid)
        if isinstance(node, ir.Integer | ir.Number | ir.String) and self.rng.random() < 0.3:
            by = self.rng.randint(-99, 99)
            other = f"{value}{abs(by)}" if isinstance(node, ir.String) else number(value + by * (node.multiple_of or 1))
            return other if is_portable(other) and accepts(node, other, self.definitions) else value
        return value

    def _named(self, ref: ir.Ref, style: _Style) -> Any:
        definition = self.definitions[ref.id]
        if style.trail.count(ref.id) > 3:
            raise NoExample("it must always hold another of its own kind", place=definition.source_name)
        if ref.id in self._failures:
            raise self._failures[ref.id]
        if ref.id in self.known and (style.depth < 0 or (style.random and style.trail and self.rng.random() < 0.3)):
            return self.known[ref.id]
        if not style.random and (written := self._written(definition.type, definition.notes.examples)):
            return written[0]
        inner = replace(style, depth=style.depth - (ref.id in style.trail), trail=(*style.trail, ref.id))
        try:
            if self._height(ref) == math.inf:
                raise NoExample("it has no values, or must always hold another of its own kind")
            value = self._value(definition.type, inner)
        except NoExample as cause:
            if style.depth >= 0:
                return self._named(ref, replace(style, depth=-1, random=False))
            place = definition.source_name + cause.place if cause.place[:1] in ("", ".") else cause.place
            failure = NoExample(cause.reason, cause.nearest, place)
            if not style.random and ref.id not in style.trail:
                self._failures[ref.id] = failure
            raise failure from None
        if style.depth < 0 and not style.random:
            self.known[ref.id] = value
        return value

    def _written(self, type_: ir.Type, options: Sequence[ir.Json]) -> list[Any]:
        """Those of the author's values that fit."""
        return [option.value for option in options if accepts(type_, option.value, self.definitions)]

    def _checked(self, node: ir.Checked, style: _Style) -> Any:
        if style.random:
            # Searching from every random value would take long, and bunch them at the edges.
            for _ in range(6):
                if accepts(node, value := self._value(node.inner, style), self.definitions):
                    return value
            return self._checked(node, replace(style, random=False, depth=-1))
        key = (node, f"{style.name} {max(style.depth, -1)}")
        if key not in self._choices:

            def faults(value: Any) -> int:
                try:
                    value = prepared(node, value, self.definitions)
                except NoAnswer:
                    return len(node.rules) + 1 + len(issues(node.inner, value, self.definitions))
                # A value that misses its type hides its rules' issues, so it must count for more.
                spoilt = issues(node.inner, value, self.definitions)
                if spoilt:
                    return len(node.rules) + len(spoilt)
                return len(self._broken(node.rules, value))

            self._choices[key] = [start := self._value(node.inner, style)]
            self._choices[key] = [self.mended(node, start, faults)]
        value = self._choices[key][0]
        if found := issues(node, value, self.definitions):
            raise NoExample(f"the search did not get past `{found[0].message}`", value)
        return value

    def _member(self, node: ir.Union, style: _Style) -> Any:
        order = list(range(len(node.members)))
        if style.random:
            self.rng.shuffle(order)
        if style.depth < 0:
            order.sort(key=lambda index: self._height(node.members[index]))
        failure = NoExample("the union has no members")
        for index in order:
            try:
                return with_tag(node, index, self._value(node.members[index], style))
            except NoExample as cause:
                failure = cause
        raise failure

    def _object(self, node: ir.Object, style: _Style) -> Any:
        entries: Any = {}
        share = min(0.6, 5 / (len(node.fields) or 1))
        for field in node.fields:
            is_shown = field.notes.deprecated is None and not field.notes.hidden
            wanted = style.depth > 0 and (self.rng.random() < share if style.random else is_shown)
            if not (field.required or wanted):
                continue
            offered = [*field.notes.examples, *([field.default] if field.default and field.default.value else [])]
            try:
                if not style.random and (written := self._written(field.type, offered)):
                    item = written[0]
                else:
                    item = self._value(field.type, replace(style, depth=style.depth - 1, name=field.name))
            except NoExample as cause:
                if field.required:
                    nearest = placed(entries, home(field), cause.nearest)
                    raise NoExample(cause.reason, nearest, cause.place or f".{field.name}") from None
            else:
                entries = placed(entries, home(field), item)
        return entries

    def _size(self, node: ir.Array | ir.Map, item: ir.Type, style: _Style) -> int:
        if (node.min_length or 0) > LONGEST:
            raise NoExample(f"it would take {node.min_length} items")
        wanted = (
            0 if style.depth < 0 or self._height(item) == math.inf else self.rng.randint(0, 3) if style.random else 1
        )
        return max(node.min_length or 0, wanted if node.max_length is None else min(wanted, node.max_length))

    def _long_enough(self, items: Any, node: ir.Array | ir.Map) -> Any:
        if len(items) < (node.min_length or 0) or (node.max_length is not None and len(items) > node.max_length):
            raise NoExample(f"its length must be at least {node.min_length}, and within its other limits", items)
        return items

    def _distinct(self, type_: ir.Type, count: int, style: _Style) -> list[Any]:
        found: dict[str, Any] = {}
        others = replace(style, random=True, depth=max(style.depth, 0) if count > 1 else style.depth)
        styles = chain([style], [others] * (count * 4 + 12))
        values = chain(self._neighbours(type_, count, style), (self._value(type_, each) for each in styles))
        with suppress(NoExample, StopIteration):
            while len(found) < count:
                value = next(values)
                found.setdefault(to_text(value), value)
        return list(found.values())

    def _neighbours(self, type_: ir.Type, count: int, style: _Style) -> Iterator[Any]:
        """A row such as 1, 2, 3, where the type allows one."""
        if count > 1 and not style.random:
            yield (first := self._value(type_, style))
            if type(first) in (int, float, str):
                row = (f"{first}{at + 1}" if isinstance(first, str) else first + at for at in range(1, count))
                yield from (value for value in row if accepts(type_, value, self.definitions))

    def _height(self, node: ir.Type) -> float:
        """How deep the least value goes; infinite if there is none."""
        match node:
            case ir.Ref():
                if node.id not in self._heights:
                    self._measure(node.id)
                return self._heights[node.id]
            case ir.Union() | ir.Checked():
                return min(map(self._height, ir.children(node)))
            case ir.Object():
                parts: Sequence[ir.Type] = [field.type for field in node.fields if field.required]
            case ir.Tuple():
                parts = node.items[: len(node.items) - node.optional]
            case ir.Array() | ir.Map():
                parts = ir.children(node) if node.min_length else ()
            case _:
                return math.inf if isinstance(node, ir.Never | ir.File) else 0
        return 1 + max(map(self._height, parts), default=0)

    def _measure(self, root: str) -> None:
        graph, pending = {}, [root]
        while pending:
            if (id_ := pending.pop()) not in graph and id_ not in self._heights:
                graph[id_] = ir.references(self.definitions[id_].type)
                pending += graph[id_]
        self._heights |= dict.fromkeys(graph, math.inf)
        for group in ir.components(graph):
            while lower := {
                id_: height
                for id_ in group
                if (height := self._height(self.definitions[id_].type)) < self._heights[id_]
            }:
                self._heights |= lower


def home(field: ir.Field) -> ir.Path:
    """Where a field's value goes, unless there is a reason to put it elsewhere."""
    return field.lookup[0] if field.lookup else (field.key,)


def with_tag(node: ir.Union, index: int, value: Any) -> Any:
    """A member's value with the tag that picks it, which its own type may leave out."""
    if node.tag and isinstance(value, dict) and value.keys().isdisjoint(node.tag.keys) and node.tag.values[index]:
        return {node.tag.keys[0]: node.tag.values[index][0].value, **value}
    return value
