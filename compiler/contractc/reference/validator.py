"""Validating parsed JSON against any type."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, TypeAlias

from contractc import ir
from contractc.reference.interpreter import ABSENT, Interpreter, Predicates, Refusal, find
from contractc.reference.scalars import CHECKS, expected, lengths
from contractc.rules import sort_of
from contractc.rules.operations import NoAnswer
from contractc.rules.operations.row import identity
from contractc.rules.sorts import ANY


@dataclass(frozen=True, slots=True)
class Issue:
    path: ir.Path
    """A field goes by its `key`, wherever its value was found."""
    code: str
    message: str


Judges: TypeAlias = Mapping[str, Callable[[Any], Iterable[Issue]]]
"""Validators that stand in for some definitions, by id."""

_NO_JUDGES: Judges = MappingProxyType({})


def issues(
    type_: ir.Type, value: Any, definitions: Mapping[str, ir.Definition], judges: Judges = _NO_JUDGES
) -> list[Issue]:
    return list(_Validator(definitions, judges).check(type_, value, ()))


def accepts(type_: ir.Type, value: Any, definitions: Mapping[str, ir.Definition]) -> bool:
    return _Validator(definitions, _NO_JUDGES).accepts(type_, value)


def interpreter_of(definitions: Mapping[str, ir.Definition], predicates: Predicates | None = None) -> Interpreter:
    """One that can tell whether a value fits a type."""
    return Interpreter(predicates, _Validator(definitions, _NO_JUDGES).accepts)


def prepared(type_: ir.Type, value: Any, definitions: Mapping[str, ir.Definition]) -> Any:
    """What the steps before a type make of a value. Raises NoAnswer. References are not followed."""
    interpreter = interpreter_of(definitions)
    for step in ir.steps_of(type_):
        value = interpreter.value(step.result, {"value": value})
    return value


def _at(path: ir.Path, faults: Iterable[tuple[str, str]]) -> Iterator[Issue]:
    return (Issue(path, *fault) for fault in faults)


@dataclass(frozen=True, slots=True)
class _Validator:
    definitions: Mapping[str, ir.Definition]
    judges: Judges

    def accepts(self, node: ir.Type, value: Any) -> bool:
        return next(iter(self.check(node, value, ())), None) is None

    def check(self, node: ir.Type, value: Any, path: ir.Path) -> Iterable[Issue]:
        if scalar := CHECKS.get(type(node)):
            try:
                return [Issue(path, *fault) for fault in scalar(node, value)]
            except ValueError:
                return [Issue(path, "format", f"not a valid {node.unit if node.kind == 'temporal' else node.kind}")]
        match node:
            case ir.Ref() if node.id in self.judges:
                return [Issue((*path, *each.path), each.code, each.message) for each in self.judges[node.id](value)]
            case ir.Ref():
                return self.check(self.definitions[node.id].type, value, path)
            case ir.Union():
                return self.tagged_union(node, node.tag, value, path) if node.tag else self.union(node, value, path)
            case ir.Checked():
                return self.steps_and_rules(node, value, path)
            case ir.Array() | ir.Tuple() if not isinstance(value, list):
                return [Issue(path, *expected("a list"))]
            case ir.Map() | ir.Object() if not isinstance(value, dict):
                return [Issue(path, *expected("an object"))]
            case ir.Array():
                return self.array(node, value, path)
            case ir.Tuple():
                return self.positions(node, value, path)
            case ir.Map():
                return self.entries(node, value, path)
            case ir.Object():
                return self.fields(node, value, path)
        return ()

    def array(self, node: ir.Array, items: list[Any], path: ir.Path) -> Iterator[Issue]:
        found = [issue for index, item in enumerate(items) for issue in self.check(node.item, item, (*path, index))]
        yield from found
        if not node.is_set:
            yield from _at(path, lengths(len(items), node))
        elif not found:
            sort = ANY if ir.has_steps(node.item, self.definitions) else sort_of(node.item, self.definitions)
            yield from _at(path, lengths(len({identity(item, sort) for item in items}), node))

    def positions(self, node: ir.Tuple, items: list[Any], path: ir.Path) -> Iterator[Issue]:
        for index, item in enumerate(items):
            type_ = node.items[index] if index < len(node.items) else node.rest
            if type_ is None:
                yield Issue(path, "too_long", f"the length must be at most {len(node.items)}")
                return
            yield from self.check(type_, item, (*path, index))
        if len(items) < (least := len(node.items) - node.optional):
            yield Issue(path, "too_short", f"the length must be at least {least}")

    def entries(self, node: ir.Map, entries: dict[str, Any], path: ir.Path) -> Iterator[Issue]:
        numbered = sort_of(node.key, self.definitions).kind == "integer" if entries else False
        for key, item in entries.items():
            # Python refuses to read an integer of more digits.
            read = int(key) if numbered and re.fullmatch("-?[0-9]{1,4300}", key) else key
            yield from self.check(node.key, read, (*path, key))
            yield from self.check(node.value, item, (*path, key))
        yield from _at(path, lengths(len(entries), node))

    def fields(self, node: ir.Object, entries: dict[str, Any], path: ir.Path) -> Iterator[Issue]:
        used: set[str | int] = set()
        for field in node.fields:
            place, value = find(entries, field)
            if value is not ABSENT:
                used.add(place[0])
                yield from self.check(field.type, value, (*path, field.key))
            elif field.required:
                yield Issue((*path, field.key), "missing", "required")
        for key in (key for key in entries if key not in used):
            if node.extra == "forbid":
                yield Issue((*path, key), "extra", "not allowed")
            elif node.extra_type:
                yield from self.check(node.extra_type, entries[key], (*path, key))

    def union(self, node: ir.Union, value: Any, path: ir.Path) -> Iterable[Issue]:
        if value is None and isinstance(node.members[-1], ir.Null):
            return ()
        if rest := ir.without_null(node):
            return self.check(rest, value, path)
        if any(self.accepts(member, value) for member in node.members):
            return ()
        return [Issue(path, "union", "fits no member of the union")]

    def tagged_union(self, node: ir.Union, tag: ir.Tag, value: Any, path: ir.Path) -> Iterable[Issue]:
        if not isinstance(value, dict):
            return [Issue(path, *expected("an object"))]
        key = next((key for key in tag.keys if key in value), None)
        if key is None:
            return [Issue((*path, tag.keys[0]), "missing", "required")]
        for member, tags in zip(node.members, tag.values, strict=True):
            if identity(value[key]) in (identity(option.value) for option in tags):
                return self.check(member, value, path)
        options = ", ".join(option.text for tags in tag.values for option in tags)
        return [Issue((*path, key), "tag", f"expected one of {options}")]

    def steps_and_rules(self, node: ir.Checked, value: Any, path: ir.Path) -> list[Issue]:
        interpreter = Interpreter(fits=self.accepts)
        for step in node.steps:
            try:
                value = interpreter.value(step.result, {"value": value})
            except Refusal as refusal:
                return [Issue((*path, *step.at, *refusal.at), refusal.code or step.code, refusal.message)]
            except NoAnswer:
                # The type usually says better what is wrong with a value that the step was not written for.
                fallback = Issue((*path, *step.at), step.code, "Invalid input")
                return list(self.check(node.inner, value, path)) or [fallback]
        found = list(self.check(node.inner, value, path))
        spoilt = {issue.path[len(path) :][:1] for issue in found}
        for rule in node.rules:
            if not (spoilt and _is_blocked(rule, spoilt)) and (why := interpreter.refusal(rule, {"value": value})):
                found.append(Issue((*path, *why.at), why.code or rule.code, why.message))
                if not rule.continues:
                    spoilt.add(why.at[:1])
        return found


def _is_blocked(rule: ir.Rule, spoilt: set[ir.Path]) -> bool:
    keys = ir.keys_read(rule.test)
    return keys is None or () in spoilt or any((key,) in spoilt for key in keys)
