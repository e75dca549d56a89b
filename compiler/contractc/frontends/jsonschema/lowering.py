"""From schemas to types: a type wherever one can say it, with rules for the rest."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from contractc import ir
from contractc.frontends.jsonschema import arrays, objects, scalars
from contractc.frontends.jsonschema.conjunctions import Conjunction, conjunction, flattened, kinds_of, said, values_of
from contractc.frontends.jsonschema.documents import Place
from contractc.frontends.jsonschema.graph import Graph, Schema, kind_of
from contractc.frontends.jsonschema.logic import FALSE, LIST, MAP, TRUE, VALUE, Tester, one_of, rule
from contractc.frontends.jsonschema.notes import notes_of
from contractc.ir.tools import pascal_case
from contractc.ir.trees import tested_types
from contractc.ir.types import unchecked
from contractc.reference import accepts
from contractc.rules.kinds import Kinds

_LARGEST_INLINE = 60
"""In nodes. A larger type gets a name, so that no use of it can double the output."""
_WORK_PER_SCHEMA = 200
_ANYTHING = (
    ir.Null(),
    ir.Boolean(),
    ir.Number(),
    ir.String(),
    ir.Array(ir.Unknown()),
    ir.Map(ir.String(), ir.Unknown()),
)


class Lowering:
    """A definition's id is its place in `definitions`. It has no view, since a schema describes both."""

    def __init__(self, graph: Graph, *, needs_zones: bool = True) -> None:
        self.definitions: dict[str, ir.Definition] = {}
        self.gaps: list[ir.Gap] = []
        """Of the definition being lowered."""
        self._graph, self._needs_zones = graph, needs_zones
        self._types: dict[Hashable, ir.Type] = {}
        self._open: set[Conjunction] = set()
        self._pending: deque[tuple[str, Callable[[str], ir.Type]]] = deque()
        self._names: dict[tuple[str, str], int] = {}
        """How often each has been wanted in each module."""
        self._kinds: dict[Kinds, Schema] = {}
        self._member: str | None = None
        self._spent = 0

    def named(self, schema: Schema) -> ir.Type:
        def build(name: str) -> ir.Type:
            parts = conjunction([schema])
            return self._by_name(schema.parts, parts) or self._body(parts, name, is_top=True)

        return self._defined(schema, type_name(schema.name), schema, build)

    def record(self, schema: Schema, name: str) -> ir.Type:
        """An object with fields, whatever else the schema allows, as a tool's arguments are."""

        def build(name: str) -> ir.Type:
            parts, tester = conjunction([schema]), Tester(self, name, known=MAP)
            self._report(parts)
            rules = [each for part in parts for each in tester.on_record(parts).logic(part)]
            return _checked(objects.lower(parts, tester, as_record=True), rules)

        return self._defined((schema, "record"), name, schema, build)

    def finish(self) -> None:
        """Lower the definitions that are waiting. Gaps met before this stay in `gaps`."""
        outer = self.gaps
        while self._pending:
            id_, build = self._pending.popleft()
            self.gaps, definition = [], self.definitions[id_]
            type_ = build(definition.name)
            self.definitions[id_] = replace(definition, type=type_, gaps=tuple(dict.fromkeys(self.gaps)))
        self.gaps = outer

    def type(self, schemas: Sequence[Schema], name: str, given: Conjunction = ()) -> ir.Type:
        """Of the values that fit them all. `name` is for it, or for what is inside it, if either needs one."""
        parts = conjunction(schemas, given)
        if named := self._by_name(schemas, parts):
            return named
        if not parts:
            return ir.Unknown()
        name = next((type_name(title) for each in schemas if _is_name(title := each.written.get("title", ""))), name)
        if parts not in self._types and parts not in self._open:
            self._open.add(parts)
            body = self._body(parts, name, is_top=False)
            self._open.remove(parts)
            if next(islice(ir.walk(body), _LARGEST_INLINE, None), None) is None:
                self._types.setdefault(parts, body)
        return self._whole(parts, name)  # Unless it is known by now, it is large or holds itself.

    def key(self, schemas: Sequence[Schema], name: str) -> ir.Type:
        if not schemas:
            return ir.String()
        return self.type(schemas, name, (self._only(frozenset({"string"}), schemas[0].place),))

    def tested(self, schema: Schema, name: str, known: Kinds) -> ir.Type:
        """The type for a test of a value whose kind is partly known."""
        parts = conjunction([schema], (self._only(known, schema.place),))
        type_ = self._by_name([schema], conjunction([schema])) or self.type([], name, parts)
        return self._whole(parts, name, key=(parts, "tested")) if any(map(tested_types, ir.walk(type_))) else type_

    @contextmanager
    def inside(self, member: str) -> Iterator[None]:
        outer, self._member = self._member, member
        yield
        self._member = outer

    def lose(self, schema: Schema, message: str) -> None:
        self.gaps.append(ir.Gap("loss/pattern", message, self._member, span=schema.place.span))

    def spend(self, schema: Schema) -> None:
        """`allOf` and choices can multiply, so that a small file means a vast type."""
        self._spent += 1
        if self._spent > _WORK_PER_SCHEMA * self._graph.size:
            message = "its `allOf`, `anyOf` and `oneOf` combine in too many ways. Simplify them."
            raise schema.place.fault(message, code="limit/size")

    def _only(self, kinds: Kinds, place: Place) -> Schema:
        return self._kinds.setdefault(kinds, Schema(place.below(True), {"type": kinds}))

    def _by_name(self, schemas: Sequence[Schema], parts: Conjunction) -> ir.Type | None:
        """A reference, if some definition among the schemas says all that they do."""
        pending = deque(schemas)
        while pending:
            schema = pending.popleft()
            if schema.name and {*conjunction([schema])} == {*parts}:
                return self.named(schema)
            pending += [] if schema.name else schema.parts
        return None

    def _whole(self, parts: Conjunction, name: str, key: Hashable = None) -> ir.Type:
        return self._defined(key or parts, name, _source(parts), lambda name: self._body(parts, name, is_top=True))

    def _defined(self, key: Hashable, wanted: str, source: Schema, build: Callable[[str], ir.Type]) -> ir.Type:
        if key not in self._types:
            module, id_ = source.place.document.module, str(len(self.definitions))
            name, first = wanted, (module, wanted.casefold())
            while (module, name.casefold()) in self._names:
                self._names[first] += 1
                name = f"{wanted}{self._names[first]}"
            self._names[module, name.casefold()] = 1
            notes = notes_of([source], name) if key is source or not source.name else ir.NO_NOTES
            self.definitions[id_] = ir.Definition(
                id_, f"{module}:{name}", name, name, module, ir.Unknown(), (),
                notes=notes, span=source.place.span,
            )  # fmt: skip
            self._types[key] = ir.Ref(id_)
            self._pending.append((id_, build))
        return self._types[key]

    def _report(self, parts: Conjunction) -> None:
        for part in parts:
            for problem in part.problems:
                self.lose(part, problem)

    def _body(self, parts: Conjunction, name: str, *, is_top: bool) -> ir.Type:
        for part in parts:
            self.spend(part)
        kinds, values = kinds_of(parts), values_of(parts)
        choice = next((part for part in parts if part.choice), None)
        choice = choice if choice and values is None and _gives_types(choice, parts) else None
        if kinds == MAP and objects.has_fields(parts) and not (is_top or choice):
            return self._whole(parts, name)
        tester = Tester(self, name, known=kinds)
        if choice:
            rest = tuple(part for part in parts if not part.choice)
            members = [self.type([each], _branch_name(name, at, each), rest) for at, each in enumerate(choice.choice)]
            rules = [each for part in parts if part.choice and part is not choice for each in tester.logic(part)]
            return _checked(_union(members), [*tester.exclusion(choice, rest), *rules])
        self._report(parts)
        on_shape = tester.on_record(parts) if kinds == MAP and objects.has_fields(parts) else tester
        rules = [each for part in parts for each in on_shape.logic(part)] if kinds else []
        shape = _union(list(self._shapes(parts, tester, is_top=is_top)))
        if values is None:
            return _checked(shape, rules)
        values = [value for value in values if kind_of(value) in kinds]
        if kinds & (LIST | MAP):
            return _checked(shape, [rule(one_of(VALUE, values), "enum", "Is not one of the allowed values"), *rules])
        return _checked(ir.literal(*(ir.Json.of(value) for value in values if accepts(shape, value, {}))), rules)

    def _shapes(self, parts: Conjunction, tester: Tester, *, is_top: bool) -> Iterator[ir.Type]:
        """One for each kind of value."""
        kinds, on_map = tester.known, replace(tester, known=MAP)
        if "map" in kinds and (not objects.has_fields(parts) or kinds == MAP):
            yield _checked(objects.lower(parts, on_map))
        elif "map" in kinds:
            name = f"{tester.name}Object" if is_top else tester.name
            yield self._defined(
                (parts, "map"),
                name,
                _source(parts),
                lambda name: _checked(objects.lower(parts, replace(on_map, name=name))),
            )
        if "list" in kinds:
            yield _checked(arrays.lower(parts, replace(tester, known=LIST)))
        if "string" in kinds:
            yield scalars.string(parts, needs_zones=self._needs_zones)
        if kinds & {"integer", "fraction"}:
            yield scalars.number(parts, is_whole="fraction" not in kinds)
        yield from (type_ for kind, type_ in (("boolean", ir.Boolean()), ("null", ir.Null())) if kind in kinds)


def type_name(words: str) -> str:
    """As it is written, if that would do for a class."""
    return words if words.isidentifier() and words[0].isupper() else pascal_case(words) or "Schema"


def _is_name(title: str) -> bool:
    """Some titles are sentences."""
    return 0 < len(title.split()) <= 4 and any(map(str.isalpha, title))


def _source(parts: Conjunction) -> Schema:
    """The most particular one."""
    return next((part for part in reversed(parts) if part.written), parts[-1])


def _gives_types(choice: Schema, parts: Conjunction) -> bool:
    """Branches that only say more of an object's own fields read better as a rule on it."""
    own = {key for properties in said(parts, "properties") for key in properties}
    added = said(tuple(flattened(choice.choice)), "properties")
    return not own or any(properties.keys() - own for properties in added)


def _branch_name(name: str, at: int, branch: Schema) -> str:
    """By the definition that it refers to, or by its tag."""
    tags = (each.words.get("enum", ()) for each in branch.words.get("properties", {}).values())
    words = [part.name for part in branch.parts] + [str(tag[0]) for tag in tags if len(tag) == 1]
    return name + next(filter(None, map(pascal_case, words)), f"Option{at + 1}")


def _union(members: Sequence[ir.Type]) -> ir.Type:
    literal = ir.literal(*(value for each in members if isinstance(each, ir.Literal) for value in each.values))
    first = next((each for each in members if isinstance(each, ir.Literal)), None)
    whole = ir.union(
        *(literal if each is first else each for each in members if each is first or not isinstance(each, ir.Literal))
    )
    return ir.Unknown() if isinstance(whole, ir.Union) and {*whole.members}.issuperset(_ANYTHING) else whole


def _checked(type_: ir.Type, rules: Sequence[ir.Rule] = ()) -> ir.Type:
    """Without the rules whose verdict is known."""
    inner, own = unchecked(type_)
    kept = tuple(each for each in dict.fromkeys((*own, *rules)) if each.test != TRUE)
    is_empty = inner == ir.Never() or (any(each.test == FALSE for each in kept) and not isinstance(inner, ir.Object))
    return ir.Never() if is_empty else ir.checked(inner, kept)
