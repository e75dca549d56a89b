"""What can be decided only when every definition is there: cycles, inheritance, tags, defaults and checks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from contractc import ir, rules
from contractc.diagnostics import suggestion
from contractc.ir.graph import cycle_through
from contractc.language import syntax, values
from contractc.language.clauses import lower_rules
from contractc.language.declarations import Shape, Slot
from contractc.language.definitions import ERROR_TYPE, DefinitionTable
from contractc.language.expressions import Environment
from contractc.language.fields import Typed
from contractc.language.problems import MAX_EXPANSION, Problem, Problems, problem, too_large
from contractc.rules.operations.row import identity


class Completion:
    """Puts the finished definition of each shape in the table, which holds those from Python already."""

    def __init__(self, shapes: Mapping[str, Shape], table: DefinitionTable, problems: Problems) -> None:
        self._shapes = shapes
        self._table = table
        self._definitions = table.definitions
        self._problems = problems
        self._inherited = 0

    def run(self, map_keys: list[tuple[ir.Type, ir.Span]]) -> None:
        self._definitions.update((id_, shape.definition) for id_, shape in self._shapes.items())
        ordered = list(self._in_order())
        for step in (self._inherit, self._tag, self._read_defaults, self._add_rules, self._check_defaults):
            for shape in ordered:
                try:
                    if self._type(shape) is not ERROR_TYPE:
                        step(shape)
                except Problem as cause:
                    self._problems.extend(filter(None, [cause.diagnostic]))
                    self._set(shape, ERROR_TYPE)
        for key, span in map_keys:
            with self._problems.collecting():
                self._check_key(key, span)

    def _type(self, shape: Shape) -> ir.Type:
        return self._definitions[shape.definition.id].type

    def _set(self, shape: Shape, type_: ir.Type, **more: Any) -> None:
        self._definitions[shape.definition.id] = replace(self._definitions[shape.definition.id], type=type_, **more)

    def _in_order(self) -> Iterator[Shape]:
        """Each after what it extends or simply is. Recursion through a field or a container needs no order."""
        graph = {}
        for id_, shape in self._shapes.items():
            whole = shape.definition.type
            direct = [*(whole.members if isinstance(whole, ir.Union) else [whole]), *(ref for ref, _ in shape.bases)]
            graph[id_] = [node.id for node in direct if isinstance(node, ir.Ref)]
        for group in ir.components(graph):
            if path := cycle_through(group, graph):
                first = self._shapes[path[0]]
                route = " -> ".join(self._shapes[id_].definition.name for id_ in path)
                what = "extends itself" if first.bases else "is defined as itself, with no record or list between"
                self._problems.add("cycle", f"`{first.definition.name}` {what}: {route}.", first.definition.span)
                for id_ in group:
                    self._set(self._shapes[id_], ERROR_TYPE)
            else:
                yield self._shapes[group[0]]

    def _base(self, type_: ir.Type, name: syntax.Name) -> tuple[ir.Definition, ir.Object, ir.Checked]:
        """The record under any aliases, and then with all their steps and rules."""
        found: tuple[ir.Rule, ...] = ()
        steps: tuple[ir.Step, ...] = ()
        definition = None
        while isinstance(type_, ir.Ref | ir.Checked):
            if isinstance(type_, ir.Ref):
                definition = self._definitions[type_.id]
                type_ = definition.type
            else:
                found, steps, type_ = type_.rules + found, steps + type_.steps, type_.inner
        if type_ is ERROR_TYPE:
            raise Problem
        if not (definition and isinstance(type_, ir.Object)):
            raise problem("extends", f"`{name.text}` is not a record, so it cannot be extended.", name.span)
        return definition, type_, ir.Checked(type_, found, steps=steps)

    def _spend(self, parts: int, span: ir.Span) -> None:
        self._inherited += parts
        if self._inherited > MAX_EXPANSION:
            raise too_large(MAX_EXPANSION, span)

    def _inherit(self, shape: Shape) -> None:
        record = self._type(shape)
        if not isinstance(record, ir.Object):
            return
        own = {slot.field.name: slot for slot in shape.slots}
        slots: dict[str, Slot] = {}
        gaps: list[ir.Gap] = []
        for ref, name in shape.bases:
            definition, base, _ = self._base(ref, name)
            self._spend(len(base.fields), name.span)
            theirs = self._shapes[definition.id].slots if definition.id in self._shapes else map(Slot, base.fields)
            for slot in theirs:
                if slots.setdefault(slot.field.name, slot) != slot and slot.field.name not in own:
                    message = f"`{name.text}` and an earlier base both have a field `{slot.field.name}`. "
                    raise problem("extends", message + "Declare it here too, to settle which it is.", name.span)
            if not shape.own_extra and record.extra == "ignore":
                record = base
            gaps += definition.gaps
        shape.slots = list((slots | own).values())
        if len({slot.field.key for slot in shape.slots}) < len(shape.slots):
            raise problem("extends", "Two of this record's fields have the same JSON key.", shape.definition.span)
        fields = tuple(slot.field for slot in shape.slots)
        self._set(shape, replace(record, fields=fields), gaps=tuple(dict.fromkeys(gaps)))

    def _tag(self, shape: Shape) -> None:
        union, node = self._type(shape), shape.tagged
        if not (node and node.tag and isinstance(union, ir.Union)):
            return
        owners: dict[object, str] = {}
        keys: dict[str, None] = {}
        tags = []
        for member, written in zip(union.members, node.members, strict=True):
            with self._problems.collecting():
                if member is not ERROR_TYPE and not isinstance(member, ir.Ref):
                    raise problem("union", "A tagged union's members are records, each by its name.", written.span)
                name = self._definitions[member.id].name if isinstance(member, ir.Ref) else ""
                found = list(self._tags_of(member, name, node.tag.text, written.span))
                keys.update((key, None) for key, _ in found)
                mine = {identity(value.value): value for _, value in found}
                for shared in (value for value in mine if value in owners):
                    message = f"`{name}` has the tag {mine[shared].text}, which already picks `{owners[shared]}`."
                    raise problem("union", message, written.span)
                owners.update(dict.fromkeys(mine, name))
                tags.append(tuple(mine.values()))
        if len(tags) < len(union.members):
            raise Problem
        if len(keys) > 1:
            raise problem("union", f"The members send `{node.tag.text}` under different JSON keys.", node.tag.span)
        self._set(shape, ir.Union(union.members, ir.Tag(tuple(keys), tuple(tags))))

    def _tags_of(self, member: ir.Type, name: str, tag: str, span: ir.Span) -> Iterator[tuple[str, ir.Json]]:
        for record in self._table.choices(member):
            if not isinstance(record, ir.Object):
                raise problem("union", f"`{name}` is not a record, so it cannot carry the tag `{tag}`.", span)
            if not (field := self._table.field(record, tag)):
                close = suggestion(tag, [field.name for field in record.fields])
                raise problem("union", f"`{name}` has no field `{tag}` to tag it.{close}", span)
            constants = self._table.constants(field.type)
            if not constants or ir.Json("null") in constants:
                message = f'`{name}.{tag}` is a tag, so its type is a literal or an enum, such as `"{name.lower()}"`.'
                raise problem("union", message, span)
            yield from ((field.key, value) for value in constants)

    def _read_defaults(self, shape: Shape) -> None:
        record = self._type(shape)
        if isinstance(record, ir.Object) and any(slot.default for slot in shape.slots):
            self._set(shape, replace(record, fields=tuple(map(self._with_default, shape.slots))))

    def _with_default(self, slot: Slot) -> ir.Field:
        if slot.default:
            with self._problems.collecting():
                value = values.typed(slot.default, slot.field.type, self._table)
                return replace(slot.field, default=ir.Json.of(value))
        return slot.field

    def _add_rules(self, shape: Shape) -> None:
        type_ = self._type(shape)
        found: dict[ir.Rule, None] = {}
        steps: dict[ir.Step, None] = {}
        for ref, name in shape.bases:
            _, base, checks = self._base(ref, name)
            theirs = checks.rules
            steps.update(dict.fromkeys(checks.steps))
            self._spend(len(theirs), name.span)
            assert isinstance(type_, ir.Object)
            found.update(dict.fromkeys(self._rebound(theirs, base, type_)))
        if shape.checks:
            value = Typed(ir.Var("value", self._table.sort(type_, shape.definition.span)), type_)
            predicates = dict.fromkeys(shape.scope.predicates if shape.scope else ())
            environment = Environment(self._table, value, {}, predicates)
            found.update(dict.fromkeys(lower_rules(shape.checks, "check", environment, self._problems)))
        if found or steps:
            self._set(shape, ir.checked(type_, _independent(tuple(found)), tuple(steps)))

    def _rebound(self, theirs: tuple[ir.Rule, ...], base: ir.Object, record: ir.Object) -> list[ir.Rule]:
        """A base's rules, reading the fields as the record has declared them again."""
        mine = {field.name: field for field in record.fields} if theirs else {}
        changed = {field.key: mine[field.name] for field in base.fields if theirs and mine[field.name] != field}

        def visit(expr: ir.Expr) -> ir.Expr:
            read = expr.field if isinstance(expr, ir.Has) else expr
            if not (
                isinstance(read, ir.Get) and read.key in changed and read.target == ir.Var("value", read.target.sort)
            ):
                return rules.rebuild(expr, visit)
            field = changed[read.key]
            new = rules.get(read.target, field, self._table.sort(field.type, field.span))
            narrower = (
                replace(new.sort, nullable=read.sort.nullable) == read.sort and new.sort.nullable <= read.sort.nullable
            )
            if not narrower or new.sort.kind == "object" or (isinstance(expr, ir.Has) and new.default):
                message = f"An inherited rule reads `{field.name}`, so it must keep its kind of type."
                raise problem("extends", message, field.span)
            return ir.Has(new) if isinstance(expr, ir.Has) else new

        def rebound(rule: ir.Rule) -> ir.Rule:
            message = tuple(part if isinstance(part, str) else visit(part) for part in rule.message)
            return replace(rule, test=visit(rule.test), message=message)

        return list(map(rebound, theirs) if changed else theirs)

    def _check_defaults(self, shape: Shape) -> None:
        whole = self._type(shape)
        record = ir.object_of(whole)
        for slot, field in zip(shape.slots, record.fields if record else (), strict=False):
            if slot.default and field.default:
                for issue in self._table.issues(field.type, field.default.value, slot.default.span)[:1]:
                    where = f" at `{'.'.join(map(str, issue.path))}`" if issue.path else ""
                    advice = " Add `| null` to the type." if field.default.text == "null" else ""
                    message = f"The default of `{field.name}` does not fit its type{where}: {issue.message}.{advice}"
                    self._problems.add("default", message, slot.default.span)

    def _check_key(self, key: ir.Type, span: ir.Span) -> None:
        choices = self._table.choices(key)
        sort = self._table.sort(key, span)
        is_text = sort.kind in ("string", "date", "time", "datetime", "duration") and not sort.nullable
        if not (is_text or [type(choice) for choice in choices] == [ir.Integer]):
            raise problem("type", "A map's keys are strings or `int`.", span)


def _independent(checks: tuple[ir.Rule, ...]) -> tuple[ir.Rule, ...]:
    """Unlike the raises of a validator, every check that fails is reported."""
    return (*(replace(check, continues=True) for check in checks[:-1]), *checks[-1:])
