"""Rule expressions in TypeScript, over values that Zod has parsed.

Decimals and times stay in their JSON spellings, and helpers read them. An operation with no answer throws, which the
`rule` helper catches. A null that TypeScript cannot rule out goes through `need`, so no cast is required.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

from contractc.api import ir, layout, patterns
from contractc_emitters.zod import fields, kinds, syntax
from contractc_emitters.zod.flow import names_read
from contractc_emitters.zod.integers import ROUNDED
from contractc_emitters.zod.library import own_key
from contractc_emitters.zod.narrowing import Facts, is_place, limits_values
from contractc_emitters.zod.operations import Operations
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.sorts import OPEN, WHOLE, firm, type_of
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.terms import (
    Level,
    Term,
    attribute,
    choice,
    constant,
    function,
    infix,
    invoke,
    method,
    or_null,
    prefix,
)
from contractc_emitters.zod.types import Types
from contractc_emitters.zod.unions import alternatives

ASK = "ask"
"""The function through which a clause calls a predicate."""

_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_LONGEST_HOLE = 70
_TEXT = ir.Sort("string")
_TOTAL_HELPERS = frozenset(
    {"compareNumbers", "compareText", "distinct", "floatText", "keysOf", "sorted", "strip", "sum", "trim", "type Data"}
)
_NULLABLE = {"append": 1, "insert": 1, "get": 2, "put": 2, "strip_start": 1, "strip_end": 1, "with_offset": 1}
_NULLABLE |= {"truthy": 0, "repr": 0, ROUNDED: 0}
"""The position of an operand that may be null."""


class Expressions:
    def __init__(
        self, scope: Scope, variables: Mapping[str, ir.Type], predicates: Mapping[str, str] | None = None
    ) -> None:
        """In a tool's clause, `predicates` has each one's key in the context."""
        self.scope = scope
        self._predicates = predicates
        self.contract = scope.plan.contract
        self._variables = {
            name: fields.typed(self.scope, Term(name, path=name), type_) for name, type_ in variables.items()
        }
        self.facts: Facts = frozenset()
        self._changing: Collection[str] = ()
        self._is_typed = True
        """Whether variables have the types of schemas, and not those of their sorts."""
        self._stepped = {
            name for name, type_ in variables.items() if predicates is not None and scope.plan.holds_steps(type_)
        }
        """A clause's variables whose values may not be of their static types."""

    def within(
        self, variables: Mapping[str, Term], facts: Facts = frozenset(), changing: Collection[str] = ()
    ) -> "Expressions":
        """For variables that have the types of their sorts. Those that are `changing` are assigned more than once."""
        inner = copy(self)
        inner._variables, inner.facts, inner._changing, inner._is_typed = dict(variables), facts, changing, False
        return inner

    def test(self, expr: ir.Expr, *, holds: bool = True) -> Term:
        """A boolean, or its opposite with the negation moved inwards."""
        match expr:
            case ir.Call(op="not"):
                return self.test(expr.args[0], holds=not holds)
            case ir.Call(op="and" | "or"):
                operands, inner = [], self
                for operand in _flattened(expr):
                    operands.append(inner.condition(operand, holds=holds))
                    inner = inner.knowing(operand, expr.op == "and")
                return infix(*(("&&", Level.AND) if (expr.op == "and") == holds else ("||", Level.OR)), *operands)
            case ir.Call() if plain := kinds.as_comparison(expr):
                return self.test(plain, holds=holds)
            case ir.Call(op=op, args=(operand,)) if op in kinds.TESTS:
                term = self.value(operand)
                if operand.sort.kind != "any":  # Narrowed, it would have no type left in one branch.
                    term = Term([term.at(Level.PREFIX), " as unknown"], Level.CHOICE)
                return kinds.test(self.scope, kinds.TESTS[op], term, holds=holds)
            case ir.Has() if not holds:
                return infix("===", Level.EQUALITY, self._stored(expr.field), Term("undefined"))
            case ir.Call(op="contains", args=(entries, key)) if not holds and (path := self._entry(entries, key)):
                return infix("===", Level.EQUALITY, Term(path), Term("undefined"))
            case ir.Call() if not holds and expr.op in _OPPOSITES:
                return self.value(replace(expr, op=_OPPOSITES[expr.op]))
            case ir.Each(op="all" | "any") if not holds:
                opposite = ir.Call("not", (expr.body,), expr.sort)
                return self.value(replace(expr, op="any" if expr.op == "all" else "all", body=opposite))
        return self.needed(expr) if holds else prefix("!", self.needed(expr))

    def condition(self, expr: ir.Expr, *, holds: bool = True) -> Term:
        """A test that decides what runs. Behind a bare constant, TypeScript would give up narrowing."""
        term = self.test(expr, holds=holds)
        return invoke("Boolean", term) if (layout.flat(term.doc) or "").lstrip("!") in ("true", "false") else term

    def message(self, parts: Sequence[str | ir.Expr], *, is_checked: bool = False) -> Doc:
        """With `is_checked`, all that it reads has passed its schema."""
        texts = [part for part in parts if isinstance(part, str)]
        if len(texts) == len(parts):
            return syntax.string("".join(texts))
        terms: list[Term] = []
        pieces, text = [], ""
        for part in parts:
            if isinstance(part, str):
                text += part
                continue
            term = self.value(part)
            # Reading a fact throws if the host left it out.
            is_fact = self._predicates is not None and ir.keys_read(part, "context") != ()
            may_throw = is_fact or (term.path is None and not isinstance(part, ir.Const))
            term = or_null(term)
            if may_throw and ((self._is_typed and not is_checked) or not self._is_total(part)):
                term = invoke(self.scope.helper("attempt"), function("", term), Term('"?"'))
            pieces += [syntax.template_text(text), "${", layout.flat(term.doc) or "", "}"]
            terms += [Term(syntax.string(text)), term] if text or not (terms or part.sort == _TEXT) else [term]
            text = ""
        if max(map(len, pieces[2::4])) > _LONGEST_HOLE:  # A template cannot be broken into lines.
            return infix("+", Level.SUM, *terms, *([Term(syntax.string(text))] if text else [])).doc
        return f"`{''.join(pieces)}{syntax.template_text(text)}`"

    def _is_total(self, expr: ir.Expr) -> bool:
        """Whether it always has an answer: among well-typed values, only helpers and functions throw."""
        probe = self._probe()
        probe.value(expr)
        calls = any(isinstance(part, ir.Apply) for part in ir.subexpressions(expr))
        return not calls and probe.scope.helpers <= _TOTAL_HELPERS

    def needed(self, expr: ir.Expr) -> Term:
        """A value that must not be null."""
        if isinstance(expr, ir.Call) and expr.op == "cast" and expr.sort.kind != "any":
            expr = replace(expr, sort=replace(expr.sort, nullable=False))
        term = self.value(expr)
        if term.nullable or term.absent:
            callee = self.scope.helper("need")
            # TypeScript would infer `never`, which has no members.
            if (term.path, "missing") in self.facts or term.doc == "null":
                plain = replace(expr.sort, nullable=False)
                type_ = Types(self.scope, parsed=True).of(term.type) if term.type else type_of(self.scope, plain)
                callee += f"<{layout.flat(type_)} | null | undefined>"
            term = replace(invoke(callee, term), type=term.type, loose=term.loose, keyed=term.keyed)
        members = alternatives(self.contract, term.type) if term.type and expr.sort.kind == "list" else ()
        if sum(isinstance(member, ir.Array) for member in members) > 1:  # As below.
            return firm(self.scope, replace(term, loose=True), expr.sort)
        if isinstance(expr, ir.Call) and expr.op == "if" and expr.sort.kind == "list":
            # TypeScript cannot infer one type of item from `A[] | B[]`.
            items = {branch.sort.item.kind for branch in expr.args[1:] if branch.sort.item}
            return Term(["[...", term.at(Level.ATOM), "]"]) if len(items - {"any"}) > 1 else term
        return term

    def held(self, expr: ir.Expr, sort: ir.Sort) -> Term:
        """A value for a variable, parameter or result of some sort."""
        term = self.value(expr) if sort.nullable or sort.kind == "any" else self.needed(expr)
        parts = (node for one in alternatives(self.contract, term.type) for node in ir.walk(one)) if term.type else ()
        if sort.item and any(isinstance(node, ir.Tuple) and node.optional for node in parts):
            return Term([or_null(term).at(Level.PREFIX), " as ", type_of(self.scope, sort)], Level.CHOICE)
        return term

    def operands(self, expr: ir.Call) -> list[Term]:
        given = enumerate(arg for arg in expr.args if not isinstance(arg, ir.Regex))
        return [(self.value if _takes_null(expr, at) else self.needed)(arg) for at, arg in given]

    def value(self, expr: ir.Expr) -> Term:
        term = self._value(expr)
        if expr.sort.kind in OPEN and not self._is_typed and is_place(expr) and getattr(expr, "op", "") != "cast":
            term = replace(term, loose=True)
        if (term.path, "present") in self.facts and (term.path, "missing") not in self.facts:
            return term.present()
        return replace(term, absent=False) if (term.path, "defined") in self.facts else term

    def _value(self, expr: ir.Expr) -> Term:
        match expr:
            case ir.Const() if expr.sort.kind == WHOLE:
                return Term(f'BigInt("{expr.value.text}")')
            case ir.Const():
                return constant(expr.value)
            case ir.Regex():
                raise ValueError("a pattern stands where a value is needed")
            case ir.Fits(value, type_):
                schema = (
                    self.scope.schema(type_.id)
                    if isinstance(type_, ir.Ref) and type_ not in self.scope.names
                    else self.scope.names[type_]
                )
                return invoke(self.scope.helper("fitsSchema"), Term(schema), self.value(value))
            case ir.Apply():
                pairs = zip(expr.args, expr.function.parameters, strict=True)
                term = invoke(self.scope.names[expr.function], *(or_null(self.held(a, p.sort)) for a, p in pairs))
                sort = expr.function.sort
                return replace(term, nullable=sort.nullable, loose=sort.kind in OPEN, keyed=sort.kind == "map")
            case ir.Var(name) if name in self._stepped:
                return Term(f"{name} as {self.scope.helper_type('Data')}", Level.CHOICE, loose=True)
            case ir.Var():
                return self._variables[expr.name]
            case ir.Get():
                return fields.get(self.scope, self.needed(expr.target), expr)
            case ir.Has():
                return infix("!==", Level.EQUALITY, self._stored(expr.field), Term("undefined"))
            case ir.Matches():
                pattern = self.scope.names.get(expr.pattern) or patterns.to_javascript(expr.pattern)
                return method(Term(pattern), "test", self.needed(expr.text))
            case ir.Each():
                return self._each(expr)
            case ir.Predicate():
                return self._ask(expr)
            case ir.Call(op=op) if op in ("not", "and", "or", *kinds.TESTS) or kinds.as_comparison(expr):
                return self.test(expr)
            case ir.Call(op="cast"):
                return self._cast(expr.args[0], expr.sort)
            case ir.Call(op="if", args=(test, first, second)):
                then, otherwise = self.knowing(test, True).value(first), self.knowing(test, False).value(second)
                chosen = choice(self.condition(test), then, otherwise)
                return replace(
                    chosen, nullable=then.nullable or otherwise.nullable, absent=then.absent or otherwise.absent
                )
            case ir.Call(
                "eq" | "ne", (ir.Call("mod", (whole, ir.Const(by)) as parts, ir.Sort("integer")), ir.Const(rest))
            ) if (
                rest.text == "0" and by.value and whole.sort.kind == "integer"
            ):  # Whatever the signs, `%` gives zero when Python's does.
                remainder = infix("%", Level.PRODUCT, *map(self.needed, parts))
                return infix("===" if expr.op == "eq" else "!==", Level.EQUALITY, remainder, Term("0"))
            case ir.Call("join", (ir.Each("map", var, over, body, _, where), separator)) if _drops_nulls(
                var, body, where
            ):
                texts = replace(over.sort.item or body.sort, nullable=True)
                kept = ir.Each("map", var, over, ir.Var(var, texts), ir.Sort("list", texts), where)
                return method(self.value(kept), "join", self.needed(separator))
            case ir.Call(op="eq" | "ne", args=(left, right)):
                a, b = self.value(left), self.value(right)
                settled = self._is_settled(a, b) or self._is_other_kind(a, right) or self._is_other_kind(b, left)
                return Operations(self.scope).equality(expr, a, b, settled=settled)
            case ir.Call(op="index", args=(entries, key)) if (self._entry(entries, key), "defined") in self.facts:
                term = attribute(self.needed(entries), syntax.member(own_key(key) or ""))
                return replace(term, nullable=expr.sort.nullable)
            case ir.Call():
                term = Operations(self.scope).apply(expr, self.operands(expr))
                return fields.typed(self.scope, term, term.type) if term.type else term

    def _cast(self, operand: ir.Expr, sort: ir.Sort) -> Term:
        if sort.kind == "any":
            term = self.value(operand)
            return term if operand.sort.kind == "any" else replace(term, path=None, loose=False)
        if kinds.keeps_value(operand.sort, sort):
            return self.value(operand) if sort.nullable else self.needed(operand)
        term = self.value(operand)
        return kinds.cast(self.scope, term, sort, {fact for path, fact in self.facts if path == term.path})

    def _stored(self, field: ir.Get) -> Term:
        return fields.read(self.scope, self.needed(field.target), field)[0]

    def _ask(self, expr: ir.Predicate) -> Term:
        if self._predicates is None:
            raise ValueError(f"the predicate `{expr.name}` stands outside a tool's clauses")
        terms = [(self.needed if at in expr.needs else self.value)(arg) for at, arg in enumerate(expr.args)]
        return invoke(ASK, Term(syntax.string(self._predicates[expr.name])), *map(or_null, terms))

    # Lists

    def _each(self, expr: ir.Each) -> Term:
        items = firm(self.scope, self.needed(expr.over), expr.over.sort)
        name = expr.var if self._is_typed else syntax.camel_case(expr.var, "item")
        while self.scope.is_reserved(name) or name in self.scope.locals or self._is_bound(name):
            name += "_"
        item = Term(name, path=name, nullable=not expr.over.sort.item or expr.over.sort.item.nullable)
        if item_type := Operations(self.scope).item_type(items):
            item = fields.typed(self.scope, item, item_type)
        elif isinstance(expr.over, ir.Apply) or getattr(expr.over, "op", "") == "cast":
            item = replace(item, loose=not expr.over.sort.item or expr.over.sort.item.kind in OPEN)

        inner = copy(self)
        inner._variables = {**self._variables, expr.var: item}
        # Inside a callback, TypeScript forgets what it knew about properties, and perhaps about changing variables.
        inner.facts = frozenset(
            (path, fact)
            for path, fact in self.facts
            if path.isidentifier() and (path not in self._changing or limits_values(fact))
        )

        def callback(body: Term, part: ir.Expr, *, selects: bool = False) -> Term:
            used = expr.var in names_read(part)
            # Left to infer a type guard, TypeScript would narrow the list, and take later tests of it for mistakes.
            return function(name if used else "", body, "boolean" if selects and inner._narrows(part, item) else "")

        if expr.where and expr.op in ("map", "sort_by"):
            items = method(items, "filter", callback(inner.test(expr.where), expr.where, selects=True))
        if expr.op == "sort_by":
            key, compare = callback(inner.needed(expr.body), expr.body), Operations(self.scope).comparer(expr.body.sort)
            ordered = invoke(self.scope.helper("sortedBy"), items, key, compare)
            return replace(ordered, type=item_type and ir.Array(item_type))
        if expr.op == "map":
            body = inner.held(expr.body, expr.sort.item or expr.body.sort)
            if body.absent:
                body = replace(body, doc=[body.at(Level.EQUALITY), " ?? null"])
            mapped = items if body.path == name else method(items, "map", callback(body, expr.body))
            if body.type is None:
                return replace(mapped, type=None, path=None, loose=body.loose and expr.body.sort.kind not in OPEN)
            return replace(
                mapped, type=ir.Array(ir.union(body.type, ir.Null()) if body.absent else body.type), path=None
            )
        test = expr.body
        if expr.where and expr.op == "all":
            test = ir.Call("or", (ir.Call("not", (expr.where,), expr.sort), test), expr.sort)
        elif expr.where:
            test = ir.Call("and", (expr.where, test), expr.sort)
        is_all = expr.op == "all"
        return method(items, "every" if is_all else "some", callback(inner.test(test), test, selects=is_all))

    def _is_bound(self, name: str) -> bool:
        is_ask = name == ASK and self._predicates is not None
        return is_ask or any(term.path == name for term in self._variables.values())

    # Narrowing

    def knowing(self, test: ir.Expr, holds: bool) -> "Expressions":
        inner = copy(self)
        inner.facts = self.facts | self._learnt(test, holds)
        return inner

    def _learnt(self, test: ir.Expr, holds: bool) -> Facts:
        match test:
            case ir.Call(op="not"):
                return self._learnt(test.args[0], not holds)
            case ir.Call(op="and" | "or"):
                inner, each = self, []
                for operand in test.args:
                    each.append(inner.facts | inner._learnt(operand, holds))
                    inner = inner.knowing(operand, test.op == "and")
                return inner.facts if (test.op == "and") == holds else frozenset.intersection(*each)
            case ir.Call() if plain := kinds.as_comparison(test):
                return self._learnt(plain, holds)
            case ir.Call(op=op, args=(operand,)) if op in kinds.TESTS and operand.sort.kind == "any":
                path = self._looked_at(operand).path
                return frozenset((path, fact) for fact in kinds.learnt(kinds.TESTS[op], holds=holds) if path)
            case ir.Call(op="contains", args=(entries, key)) if holds and (path := self._entry(entries, key)):
                return frozenset({(path, "defined")})
            case ir.Has() if holds:
                term = self._probe()._stored(test.field)
                return frozenset({(term.path, "present")} if term.path and not term.nullable else ())
            case ir.Call(op="eq" | "ne", args=(other, ir.Const() as const) | (ir.Const() as const, other)):
                term = self._looked_at(other)
                if const.value.text == "null" and not (term.nullable or term.absent):
                    return frozenset()
                if term.path and (test.op == "eq") == holds:
                    # What it then is not may outlast the rest, once two branches meet.
                    values = map(ir.Json.of, Operations(self.scope).constants(other, term) or ())
                    facts = ["fixed" if v == const.value else _text(v) for v in (const.value, *values)]
                    return frozenset((term.path, fact) for fact in facts + ["missing"] * (const.value.text == "null"))
                if term.path:
                    return frozenset({(term.path, "present" if const.value.text == "null" else _text(const.value))})
            case ir.Call(op="eq" | "ne") if (test.op == "eq") == holds:
                return frozenset((path, "fixed") for side in test.args if (path := self._looked_at(side).path))
            case _ if path := self._looked_at(test).path:
                return frozenset({(path, "fixed")})
        return frozenset()

    def _narrows(self, test: ir.Expr, item: Term) -> bool:
        """Whether an item that passes has a narrower type, other than by not being null."""
        kinds = list(alternatives(self.contract, item.type)) if item.type else []
        is_union = sum(not isinstance(kind, ir.Null) for kind in kinds) > 1
        is_closed = is_union or any(isinstance(kind, ir.Literal | ir.Boolean) for kind in kinds)
        return any(
            (fact == "fixed" or is_closed) if path == item.path else is_union and path.startswith(f"{item.path}.")
            for path, fact in self._learnt(test, True)
            if fact != "present"
        )

    def _looked_at(self, expr: ir.Expr) -> Term:
        return self._probe().value(expr) if is_place(expr) else Term("")

    def _probe(self) -> "Expressions":
        """What is only looked at must not be imported."""
        probe = copy(self)
        probe.scope = Scope(self.scope.plan)
        probe.scope.names = self.scope.names
        return probe

    def _entry(self, entries: ir.Expr, key: ir.Expr) -> str | None:
        """The path of a map's value, if that can be read as a property."""
        name = own_key(key)
        if name is None or entries.sort.kind != "map":
            return None
        term = self._looked_at(entries)
        return attribute(term, syntax.member(name)).path if term.keyed and not term.nullable else None

    def _is_other_kind(self, term: Term, other: ir.Expr) -> bool:
        known = {fact[3:] for path, fact in self.facts if path == term.path and fact.startswith("is:")}
        return bool(known - {"integer", kinds.json_kind(other.sort)})

    def _is_settled(self, a: Term, b: Term) -> bool:
        """Whether TypeScript may already know how `a === b` comes out, which it takes for a mistake."""
        if a.path and b.path:
            return any(path in (a.path, b.path) and limits_values(fact) for path, fact in self.facts)
        pairs = ((a.path, b), (b.path, a))
        return any((path, fact) in self.facts for path, other in pairs for fact in ("fixed", layout.flat(other.doc)))


def _flattened(expr: ir.Call) -> Iterator[ir.Expr]:
    for operand in expr.args:
        if isinstance(operand, ir.Call) and operand.op == expr.op:
            yield from _flattened(operand)
        else:
            yield operand


def _drops_nulls(var: str, body: ir.Expr, where: ir.Expr | None) -> bool:
    """Whether a comprehension only leaves the nulls out of some strings."""
    match where, body:
        case ir.Call("ne", (ir.Var(tested), ir.Const(ir.Json("null")))), ir.Var(name) | ir.Call(
            "cast", (ir.Var(name),)
        ):
            return tested == name == var and body.sort.kind == "string"
    return False


def _takes_null(expr: ir.Call, position: int) -> bool:
    if expr.op in ("contains", "position"):
        return position == 1 and expr.args[0].sort.kind in ("list", "set")
    item = expr.sort.item
    if expr.op in ("list", "append", "insert", "put") and item and item.kind == "string" and not item.nullable:
        return False  # Such as a group that is sure to have matched.
    return expr.op == "list" or (expr.op == "record" and position % 2 == 1) or _NULLABLE.get(expr.op) == position


def _text(value: ir.Json) -> str:
    return layout.flat(syntax.value(value.value)) or ""
