"""Rule expressions in TypeScript, over values that Zod has parsed.

Decimals and times stay in their JSON spellings, and helpers read them. An operation with no answer throws, which the
`rule` helper catches. A null that TypeScript cannot rule out goes through `need`, so no cast is required.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

from contractc.api import ir, layout, patterns
from contractc_emitters.zod import runtime, syntax
from contractc_emitters.zod.operations import Operations
from contractc_emitters.zod.plan import has_own_key
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.terms import Level, Term, attribute, choice, function, infix, invoke, method, prefix
from contractc_emitters.zod.types import Types
from contractc_emitters.zod.unions import alternatives, field_at

ASK = "ask"
"""The function through which a clause calls a predicate."""

_GLOBALS = frozenset({"Math", "Object", "z"})
_OPPOSITES: Mapping[ir.Op, ir.Op] = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_PRIMITIVES = {"boolean": "boolean", "integer": "number", "number": "number", "decimal": "string | number"}

Fact = tuple[str, str]
"""What TypeScript has learnt about a path: it is `present`, `missing`, `fixed` to a constant, or not the one given."""


def places(field: ir.Field | ir.Get) -> list[object]:
    """Where a field may be, as the runtime takes it."""
    return [path[0] if len(path) == 1 else path for path in field.places]


class Expressions:
    def __init__(
        self, scope: Scope, variables: Mapping[str, ir.Type], predicates: Mapping[str, str] | None = None
    ) -> None:
        """In a tool's clause, `predicates` has each one's key in the context."""
        self.scope = scope
        self._predicates = predicates
        self.contract = scope.plan.contract
        self._variables = {name: self._typed(Term(name, path=name), type_) for name, type_ in variables.items()}
        self._facts: frozenset[Fact] = frozenset()

    def test(self, expr: ir.Expr, *, holds: bool = True) -> Term:
        """A boolean, or its opposite with the negation moved inwards."""
        match expr:
            case ir.Call(op="not"):
                return self.test(expr.args[0], holds=not holds)
            case ir.Call(op="and" | "or"):
                operands, inner = [], self
                for operand in _flattened(expr):
                    operands.append(inner.test(operand, holds=holds))
                    inner = inner._knowing(operand, expr.op == "and")
                return infix(*(("&&", Level.AND) if (expr.op == "and") == holds else ("||", Level.OR)), *operands)
            case ir.Call() if not holds and expr.op in _OPPOSITES:
                return self.value(replace(expr, op=_OPPOSITES[expr.op]))
            case ir.Each(op="all" | "any") if not holds:
                opposite = ir.Call("not", (expr.body,), expr.sort)
                return self.value(replace(expr, op="any" if expr.op == "all" else "all", body=opposite))
        return self.needed(expr) if holds else prefix("!", self.needed(expr))

    def message(self, parts: Sequence[str | ir.Expr]) -> str:
        texts = [part for part in parts if isinstance(part, str)]
        if len(texts) == len(parts):
            return syntax.string("".join(texts))
        pieces, text = [], ""
        for part in parts:
            if isinstance(part, str):
                text += part
                continue
            term = self.value(part)
            # Reading a fact throws if the host left it out.
            is_fact = self._predicates is not None and ir.keys_read(part, "context") != ()
            may_throw = is_fact or (term.path is None and not isinstance(part, ir.Const))
            term = _or_null(term)
            if may_throw:
                term = invoke(self.scope.helper("attempt"), function("", term), Term('"?"'))
            pieces += [syntax.template_text(text), "${", layout.flat(term.doc) or "", "}"]
            text = ""
        return f"`{''.join(pieces)}{syntax.template_text(text)}`"

    def needed(self, expr: ir.Expr) -> Term:
        """A value that must not be null."""
        term = self.value(expr)
        if term.nullable or term.absent:
            callee = self.scope.helper("need")
            if (term.path, "missing") in self._facts:  # TypeScript would infer `never`, which has no members.
                type_ = Types(self.scope, parsed=True).of(term.type) if term.type else _type_of(expr.sort)
                callee += f"<{layout.flat(type_)} | null | undefined>"
            term = replace(invoke(callee, term), type=term.type)
        if isinstance(expr, ir.Call) and expr.op == "if" and expr.sort.kind == "list":
            # TypeScript cannot infer one type of item from `A[] | B[]`.
            items = {branch.sort.item.kind for branch in expr.args[1:] if branch.sort.item}
            return Term(["[...", term.at(Level.ATOM), "]"]) if len(items - {"any"}) > 1 else term
        return term

    def value(self, expr: ir.Expr) -> Term:
        term = self._value(expr)
        return term.present() if (term.path, "present") in self._facts else term

    def _value(self, expr: ir.Expr) -> Term:
        match expr:
            case ir.Const():
                return _constant(expr.value)
            case ir.Var():
                return self._variables[expr.name]
            case ir.Get():
                return self._get(expr)
            case ir.Has():
                return infix("!==", Level.EQUALITY, self._read(expr.field)[0], Term("undefined"))
            case ir.Matches():
                return method(Term(patterns.to_javascript(expr.pattern)), "test", self.needed(expr.text))
            case ir.Each():
                return self._each(expr)
            case ir.Predicate():
                return self._ask(expr)
            case ir.Call(op="not" | "and" | "or"):
                return self.test(expr)
            case ir.Call(op="if", args=(test, first, second)):
                then, otherwise = self._knowing(test, True).value(first), self._knowing(test, False).value(second)
                chosen = choice(self.test(test), then, otherwise)
                return replace(
                    chosen, nullable=then.nullable or otherwise.nullable, absent=then.absent or otherwise.absent
                )
            case ir.Call(op="eq" | "ne", args=(left, right)):
                a, b = self.value(left), self.value(right)
                return Operations(self.scope).equality(expr, a, b, settled=self._is_settled(a, b))
            case ir.Call():
                operands = [
                    (self.value if _takes_null(expr, i) else self.needed)(arg) for i, arg in enumerate(expr.args)
                ]
                term = Operations(self.scope).apply(expr, operands)
                return self._typed(term, term.type) if term.type else term

    def _typed(self, term: Term, type_: ir.Type) -> Term:
        nullable = any(
            isinstance(node, ir.Null | ir.Unknown | ir.Opaque) for node in alternatives(self.contract, type_)
        )
        return replace(term, type=type_, nullable=nullable)

    def _ask(self, expr: ir.Predicate) -> Term:
        if self._predicates is None:
            raise ValueError(f"the predicate `{expr.name}` stands outside a tool's clauses")
        terms = [(self.needed if at in expr.needs else self.value)(arg) for at, arg in enumerate(expr.args)]
        return invoke(ASK, Term(syntax.string(self._predicates[expr.name])), *map(_or_null, terms))

    # Fields

    def _read(self, expr: ir.Get) -> tuple[Term, bool]:
        """A field as it stands in its object, and whether Zod has filled in its default."""
        target = self.needed(expr.target)
        shapes = alternatives(self.contract, target.type) if target.type else ()
        found = [field_at(shape, expr.key) for shape in shapes if not isinstance(shape, ir.Null)]
        fields = [field for field in found if field]
        declared = ir.union(*(field.type for field in fields)) if fields else None
        is_parsed = bool(fields) and len(fields) == len(found) and all(map(has_own_key, fields))
        filled = is_parsed and all(field.required or field.default is not None for field in fields)
        if (expr.lookup and not is_parsed) or (expr.key in syntax.INHERITED_KEYS and not filled):
            type_ = Types(self.scope, parsed=is_parsed).of(declared) if declared else _type_of(expr.sort)
            helper, where = ("rowItem", places(expr)) if expr.is_positional else ("fieldAt", [places(expr)])
            callee = f"{self.scope.helper(helper)}<{layout.flat(type_)}>"
            term = invoke(callee, target, *(Term(syntax.value(part)) for part in where))
            return replace(term, nullable=expr.sort.nullable, absent=True), False
        term = attribute(target, syntax.member(expr.key))
        if declared and is_parsed:
            return replace(self._typed(term, declared), absent=not filled), filled
        return replace(term, nullable=expr.sort.nullable, absent=not expr.required), False

    def _get(self, expr: ir.Get) -> Term:
        term, filled = self._read(expr)
        if filled or expr.default is None or expr.default.text == "null":
            return term
        default = _constant(expr.default)
        if term.nullable:
            return replace(invoke(self.scope.helper("orDefault"), term, default), type=term.type, nullable=True)
        return Term([term.doc, " ?? ", default.doc], Level.CHOICE, term.type)

    # Lists

    def _each(self, expr: ir.Each) -> Term:
        items = self.needed(expr.over)
        name = expr.var
        while name in syntax.RESERVED_WORDS | _GLOBALS | runtime.helpers().names or self._is_bound(name):
            name += "_"
        item = Term(name, path=name, nullable=not expr.over.sort.item or expr.over.sort.item.nullable)
        if item_type := Operations(self.scope).item_type(items):
            item = self._typed(item, item_type)

        inner = copy(self)
        inner._variables = {**self._variables, expr.var: item}
        # Inside a callback, TypeScript forgets what it knew about properties.
        inner._facts = frozenset(fact for fact in self._facts if fact[0].isidentifier())

        def callback(body: Term, part: ir.Expr, *, selects: bool = False) -> Term:
            used = any(isinstance(node, ir.Var) and node.name == expr.var for node in ir.subexpressions(part))
            # Left to infer a type guard, TypeScript would narrow the list, and take later tests of it for mistakes.
            return function(name if used else "", body, "boolean" if selects and inner._narrows(part, item) else "")

        if expr.op == "map":
            if expr.where:
                items = method(items, "filter", callback(inner.test(expr.where), expr.where, selects=True))
            body = inner.value(expr.body)
            if body.absent:
                body = replace(body, doc=[body.at(Level.EQUALITY), " ?? null"])
            mapped = items if body.path == name else method(items, "map", callback(body, expr.body))
            if body.type is None:
                return replace(mapped, type=None, path=None)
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

    def _knowing(self, test: ir.Expr, holds: bool) -> "Expressions":
        inner = copy(self)
        inner._facts = self._facts | self._learnt(test, holds)
        return inner

    def _learnt(self, test: ir.Expr, holds: bool) -> frozenset[Fact]:
        match test:
            case ir.Call(op="not"):
                return self._learnt(test.args[0], not holds)
            case ir.Call(op="and" | "or"):
                inner, each = self, []
                for operand in test.args:
                    each.append(inner._facts | inner._learnt(operand, holds))
                    inner = inner._knowing(operand, test.op == "and")
                return inner._facts if (test.op == "and") == holds else frozenset.intersection(*each)
            case ir.Has() if holds:
                term = self._read(test.field)[0]
                return frozenset({(term.path, "present")} if term.path and not term.nullable else ())
            case ir.Call(op="eq" | "ne", args=(other, ir.Const() as const) | (ir.Const() as const, other)):
                term = self._looked_at(other)
                if term.path and (test.op == "eq") == holds:
                    # What it then is not may outlast the rest, once two branches meet.
                    values = map(ir.Json.of, Operations(self.scope).constants(other, term) or ())
                    facts = ["fixed" if v == const.value else _text(v) for v in (const.value, *values)]
                    return frozenset((term.path, fact) for fact in facts + ["missing"] * (const.value.text == "null"))
                if term.path:
                    return frozenset({(term.path, "present" if const.value.text == "null" else _text(const.value))})
            case ir.Call(op="eq" | "ne") if (test.op == "eq") == holds:
                return frozenset((path, "fixed") for side in test.args if (path := self._looked_at(side).path))
            case ir.Var() | ir.Get() if path := self._looked_at(test).path:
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
        if not isinstance(expr, ir.Var | ir.Get) and getattr(expr, "op", "") not in ("len", "index"):
            return Term("")
        # What is only looked at must not be imported.
        probe = copy(self)
        probe.scope = Scope(self.scope.plan)
        return probe.value(expr)

    def _is_settled(self, a: Term, b: Term) -> bool:
        """Whether TypeScript may already know how `a === b` comes out, which it takes for a mistake."""
        if a.path and b.path:
            return any(path in (a.path, b.path) and fact != "present" for path, fact in self._facts)
        pairs = ((a.path, b), (b.path, a))
        return any((path, fact) in self._facts for path, other in pairs for fact in ("fixed", layout.flat(other.doc)))


def _flattened(expr: ir.Call) -> Iterator[ir.Expr]:
    for operand in expr.args:
        if isinstance(operand, ir.Call) and operand.op == expr.op:
            yield from _flattened(operand)
        else:
            yield operand


def _or_null(term: Term) -> Term:
    return Term([term.at(Level.EQUALITY), " ?? null"], Level.CHOICE) if term.absent else term


def _takes_null(expr: ir.Call, position: int) -> bool:
    return expr.op == "list" or (expr.op == "contains" and position == 1 and expr.args[0].sort.kind == "list")


def _text(value: ir.Json) -> str:
    return layout.flat(syntax.value(value.value)) or ""


def _constant(value: ir.Json) -> Term:
    data = value.value
    # Brackets keep an object from being read as the body of a function.
    doc = ["(", syntax.value(data), ")"] if isinstance(data, dict) else syntax.value(data)
    return Term(doc, Level.PREFIX if value.text[0] == "-" else Level.ATOM, nullable=data is None)


def _type_of(sort: ir.Sort) -> str:
    if sort.item:
        type_ = f"({_type_of(sort.item)})[]" if sort.kind == "list" else f"{{ [key: string]: {_type_of(sort.item)} }}"
    else:
        type_ = {"any": "unknown", "object": "object", "null": "null", **_PRIMITIVES}.get(sort.kind, "string")
    return f"{type_} | null" if sort.nullable else type_
