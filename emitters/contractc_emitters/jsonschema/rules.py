"""Rules as keywords.

A test is true, false or without an answer, so each is translated for the verdict that is wanted of it, and not by
negation. Whatever has no keywords becomes "anything", which leaves a schema that accepts more and never less.

A place is a variable, or a field of a place. A schema here is about one place, and relies on its type being checked.
"""

from typing import get_args

from contractc.api import ir
from contractc_emitters.jsonschema import paths
from contractc_emitters.jsonschema.choices import by_cases, counted
from contractc_emitters.jsonschema.comparisons import JSON_TYPES, KIND_TESTS, compare, is_place, may_be_null
from contractc_emitters.jsonschema.defaults import accepts
from contractc_emitters.jsonschema.keywords import ANY, NEVER, Schema, all_of, any_of, choose, negate

_BOOLEAN = ir.Sort("boolean")


def as_keywords(test: ir.Expr) -> tuple[Schema, bool]:
    """A schema for the values that pass a rule, and whether it is exact."""
    translation = _Translation()
    return translation.schema(test, True, ("value",)), translation.exact


class _Translation:
    def __init__(self) -> None:
        self.exact = True

    def give_up(self) -> Schema:
        self.exact = False
        return ANY

    def schema(self, test: ir.Expr, verdict: bool, here: tuple[str, ...]) -> Schema:
        """The values at `here` for which a test has this verdict."""
        if isinstance(test, ir.Const):
            return ANY if test.value.value is verdict else NEVER
        if field := _only_field(test, here):
            return self.lift(field, self.schema(test, verdict, (*here, field.key)))
        match test:
            case ir.Call("not", (inner,)):
                return self.schema(inner, not verdict, here)
            case ir.Call("and" | "or"):
                return self.junction(test, verdict, here)
            case ir.Call("if", (condition, then, otherwise)):
                return self.branch(condition, (then, verdict), (otherwise, verdict), here)
            case ir.Call("eq" | "ne", (left, right)) if _is_test(left) and _is_test(right):
                same = verdict == (test.op == "eq")
                return self.branch(left, (right, same), (right, not same), here)
        if simpler := by_cases(test):
            return self.schema(simpler, verdict, here)
        if tally := counted(test):
            return self.count(tally[0], [answer == verdict for answer in tally[1]], here)
        if any(_address(place) != here for place in _places(test)):
            return self.give_up()
        match test:
            case ir.Has(field):
                if field.is_positional or not is_place(field) or any(map(paths.from_end, field.lookup)):
                    return self.give_up()
                sent = any_of(map(paths.present, field.places))
                return _not_null(field.target, sent if verdict else negate(sent))
            case ir.Each("all" | "any"):
                return self.each(test, verdict)
        schema = compare(test, verdict)
        return self.give_up() if schema is None else schema

    def lift(self, field: ir.Get, schema: Schema) -> Schema:
        """From a schema about a field to one about its object."""
        places = field.places
        if field.is_positional or any(map(paths.from_end, places)):
            return self.give_up()
        if schema == NEVER:
            return NEVER
        needed = not field.required and not accepts(schema, field.default and field.default.value)
        return _not_null(field.target, paths.first_present(places, schema, required=needed))

    def junction(self, test: ir.Call, verdict: bool, here: tuple[str, ...]) -> Schema:
        decisive = test.op == "or"
        if verdict != decisive:
            return all_of(*(self.schema(part, verdict, here) for part in test.args))
        # One part decides, provided that those before it had an answer.
        ways: list[Schema] = []
        answered: list[Schema] = []
        for position, part in enumerate(test.args, 1):
            ways.append(all_of(*answered, self.schema(part, verdict, here)))
            if position < len(test.args) and not _always_answers(part):
                answered.append(self.schema(part, not verdict, here))
        return any_of(ways)

    def branch(
        self, condition: ir.Expr, then: tuple[ir.Expr, bool], otherwise: tuple[ir.Expr, bool], here: tuple[str, ...]
    ) -> Schema:
        if_true, if_false = self.schema(*then, here), self.schema(*otherwise, here)
        if not (self.exact or if_true or if_false):
            return ANY
        holds = self.schema(condition, True, here)
        if self.exact and _always_answers(condition):
            return choose(holds, if_true, if_false)
        return any_of([all_of(holds, if_true), all_of(self.schema(condition, False, here), if_false)])

    def count(self, tests: list[ir.Expr], wanted: list[bool], here: tuple[str, ...]) -> Schema:
        """`wanted` is by the number of tests that hold. Keywords can tell none, one and more apart."""
        own = _Translation()
        parts = [own.schema(test, True, here) for test in tests]
        if not own.exact or len(set(wanted[2:])) > 1 or not all(map(_always_answers, tests)):
            return self.give_up()
        none, one = negate(any_of(parts)), {"oneOf": parts}
        unlike_more = any_of(
            schema for schema, is_wanted in zip((none, one), wanted, strict=False) if is_wanted != wanted[2]
        )
        return negate(unlike_more) if wanted[2] else unlike_more

    def each(self, test: ir.Each, verdict: bool) -> Schema:
        match test.over:
            case ir.Call("keys" | "values" as part, (place,)):
                keyword = "propertyNames" if part == "keys" else "additionalProperties"
            case ir.Call("distinct", (place,)) | place:
                keyword = "items"
        if not is_place(place) or place.sort.kind != ("list" if keyword == "items" else "map"):
            return self.give_up()
        body = test.body
        if test.where:
            body = ir.Call("if", (test.where, body, ir.Const(ir.Json.of(test.op == "all"), _BOOLEAN)), _BOOLEAN)
        item = self.schema(body, verdict, (test.var,))
        if verdict == (test.op == "all"):
            return _not_null(place, {keyword: item} if item else ANY)
        if not _always_answers(body):
            self.exact = False  # An earlier item with no answer would fail the rule.
        return _not_null(place, {"contains": item} if keyword == "items" else negate({keyword: negate(item)}))


def _not_null(place: ir.Expr, schema: Schema) -> Schema:
    if place.sort.kind == "any" or may_be_null(place):
        return all_of({"type": JSON_TYPES.get(place.sort.kind, "object")}, schema)
    return schema


def _address(place: ir.Expr) -> tuple[str, ...]:
    if isinstance(place, ir.Get):
        return (*_address(place.target), place.key)
    return (place.name,) if isinstance(place, ir.Var) else ()


def _places(expr: ir.Expr) -> list[ir.Expr]:
    """The places that an expression reads, apart from the variables of its own loops."""
    if is_place(expr):
        return [expr]
    if isinstance(expr, ir.Has):
        return _places(expr.field.target)
    places = [place for operand in ir.operands(expr) for place in _places(operand)]
    return [place for place in places if _address(place)[0] != expr.var] if isinstance(expr, ir.Each) else places


def _only_field(test: ir.Expr, here: tuple[str, ...]) -> ir.Get | None:
    """The field of `here` that holds everything that a test reads, if one does."""
    fields: dict[tuple[str, ...], ir.Expr] = {}
    for place in _places(test):
        while isinstance(place, ir.Get) and len(_address(place)) > len(here) + 1:
            place = place.target
        fields[_address(place)] = place
    match list(fields.items()):
        # An object that may be null need not be read at all, if a constant decides the test first.
        case [(address, ir.Get() as field)] if address[:-1] == here and not (
            may_be_null(field.target) and _is_logic(test)
        ):
            return field
    return None


def _is_logic(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Call) and expr.op in ("and", "or", "if", "not")


def _is_test(expr: ir.Expr) -> bool:
    return expr.sort == _BOOLEAN and not isinstance(expr, ir.Const) and not (is_place(expr) and may_be_null(expr))


def _always_answers(expr: ir.Expr, known: frozenset[tuple[str, ...]] = frozenset()) -> bool:
    """Whether an expression surely has a value other than null, given some places that are `known` not to be null."""
    if is_place(expr):
        return _is_readable(expr, known) and (not may_be_null(expr) or _address(expr) in known)
    match expr:
        case ir.Has(field):
            return _always_answers(field.target, known)
        case ir.Call("eq" | "ne", operands):
            return all(_is_readable(operand, known) for operand in operands)
        case ir.Call("contains", (holder, item)) if holder.sort.kind == "list":
            return _always_answers(holder, known) and _is_readable(item, known)
        case ir.Call("and" | "or", parts):
            for part in parts:
                if not _always_answers(part, known):
                    return False
                match part:
                    case ir.Call(op, (place, ir.Const(ir.Json("null")))) if (expr.op, op) in (
                        ("and", "ne"),
                        ("or", "eq"),
                    ):
                        known |= {_address(place)}
            return True
        case ir.Call(op, (operand,)) if op in (*KIND_TESTS, "truthy"):
            return _is_readable(operand, known)
        case ir.Call(op) if op in ("index", "div", "floordiv", "min", "max") or op not in get_args(ir.Op):
            return False
        case ir.Call("mod", (dividend, divisor)):
            return _always_answers(dividend, known) and isinstance(divisor, ir.Const) and bool(divisor.value.value)
        case ir.Const(value):
            return value.text != "null"
    return (
        not isinstance(expr, ir.Predicate | ir.Apply | ir.Fits)
        and getattr(expr, "op", None) != "sort_by"
        and all(operand.sort.kind not in ("any", "time", "datetime") for operand in ir.operands(expr))
        and all(_always_answers(operand, known) for operand in ir.operands(expr))
    )


def _is_readable(expr: ir.Expr, known: frozenset[tuple[str, ...]]) -> bool:
    """As `_always_answers`, where null will do."""
    if isinstance(expr, ir.Get):
        return _always_answers(expr.target, known)
    return isinstance(expr, ir.Var | ir.Const) or _always_answers(expr, known)
