"""The operations that evaluate all their operands, chosen by their operands' sorts."""

from dataclasses import replace

from contractc.api import ir
from contractc_emitters.zod import library, syntax
from contractc_emitters.zod.identity import identity, identity_function, is_spelled
from contractc_emitters.zod.integers import ROUNDED
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.sorts import ANY, WHOLE, firm
from contractc_emitters.zod.terms import Level, Term, attribute, infix, invoke, method, or_null, prefix
from contractc_emitters.zod.unions import alternatives

_ORDERINGS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARITHMETIC = {"add": ("+", Level.SUM), "sub": ("-", Level.SUM), "mul": ("*", Level.PRODUCT)}
_METHODS = {"starts_with": "startsWith", "ends_with": "endsWith", "lower": "toLowerCase", "upper": "toUpperCase"}
_HELPERS = {
    "div": "divide",
    "floordiv": "floorDivide",
    "mod": "modulo",
    "round": "roundHalfEven",
    "strip": "strip",
    "trim": "trim",
    "days": "wholeDays",
    "seconds": "totalSeconds",
    "has_zone": "hasZone",
}
_DECIMAL_HELPERS = {
    "add": "addDecimals",
    "sub": "subtractDecimals",
    "mul": "multiplyDecimals",
    "neg": "negateDecimal",
    "abs": "absoluteDecimal",
}
_EXACT_HELPERS = {
    "add": "addExactly",
    "sub": "subtractExactly",
    "mul": "multiplyExactly",
    "mod": "moduloExactly",
    "floordiv": "floorDivideExactly",
    "abs": "absoluteWhole",
}
_GENERIC = frozenset({"index", "values", "contains", "distinct", "sorted", "sum", "min", "max"})
"""Those whose helpers infer a type from their first operand."""
_SELECTIONS = {"sorted": "sorted", "min": "leastOf", "max": "greatestOf"}
_COMPARERS = {
    "integer": "compareNumbers",
    "number": "compareNumbers",
    "decimal": "compareDecimals",
    WHOLE: "compareWholes",
}
# What `===` can compare, by the type that it has in TypeScript.
_PRIMITIVES = {"boolean": "boolean", "integer": "number", "number": "number", "string": "string", "date": "string"}
_PRIMITIVES[WHOLE] = "number"


class Operations:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.contract = scope.plan.contract

    def apply(self, expr: ir.Call, operands: list[Term]) -> Term:
        op = expr.op
        if op == "list":
            return Term(syntax.array(or_null(operand).doc for operand in operands), loose=not operands)
        if op in library.OPERATIONS:
            return library.Library(self.scope).apply(expr, operands)
        first, sort = operands[0], expr.args[0].sort
        if op == ROUNDED:
            if sort.item or first.nullable or first.absent:
                return replace(self._helper("roundWholes", first), nullable=sort.nullable, loose=True)
            return invoke("Number", first)
        if op in _EXACT_HELPERS and expr.sort.kind == WHOLE:
            return self._helper(_EXACT_HELPERS[op], *operands)
        if op == "contains" and first.keyed and (key := library.own_key(expr.args[1])) is not None:
            return infix("!==", Level.EQUALITY, attribute(first, syntax.member(key)), Term("undefined"))
        if op in _GENERIC:
            first = operands[0] = firm(self.scope, first, sort)
        if op in _ORDERINGS:
            return self._ordering(expr, *operands)
        if op in _DECIMAL_HELPERS and expr.sort.kind == "decimal":
            return self._helper(_DECIMAL_HELPERS[op], *operands)
        if op == "sub" and expr.sort.kind == "duration":
            return self._helper("subtractTimes", *operands)
        if op in _ARITHMETIC:
            return infix(*_ARITHMETIC[op], *operands)
        if op == "div" and isinstance(divisor := expr.args[1], ir.Const) and divisor.value.value:
            return infix("/", Level.PRODUCT, *operands)
        if op in _HELPERS:
            return self._helper(_HELPERS[op], *operands)
        if op in _METHODS:
            return method(first, _METHODS[op], *operands[1:])
        match op:
            case "neg":
                return prefix("-", first)
            case "abs":
                return invoke("Math.abs", first)
            case "len":
                return replace(attribute(self._elements(first, sort), ".length"), type=self._length_type(first))
            case "keys":
                return self._elements(first, sort)
            case "values":
                item = self.item_type(first)
                return replace(invoke(self._reader("values", sort), first), type=item and ir.Array(item))
            case "index":
                return self._index(expr, *operands)
            case "slice":
                return self._slice(expr, *operands)
            case "indices":
                return Term(["[...", method(first, "keys").doc, "]"], type=ir.Array(ir.Integer()))
            case "split":
                is_safe = isinstance(separator := expr.args[1], ir.Const) and separator.value.value
                parts = method(first, "split", operands[1]) if is_safe else self._helper("splitText", *operands)
                return replace(parts, type=ir.Array(ir.String()))
            case "contains":
                return self._contains(expr, *operands)
            case "year" | "month" | "day" | "weekday":
                return attribute(self._helper("dateParts", first), f".{op}")
            case "hour" | "minute":
                return attribute(self._helper("clockParts", first), f".{op}")
        return self._of_items(op, first, sort.item or ANY, expr.sort)

    def equality(self, expr: ir.Call, a: Term, b: Term, *, settled: bool) -> Term:
        left, right = expr.args
        operator = "===" if expr.op == "eq" else "!=="
        if _is_null(left):
            left, right, a, b = right, left, b, a
        # Compared with null, a variable that cannot be null would have no type left in one branch.
        if _is_null(right) and (a.nullable or a.absent or not a.path):
            return infix(operator[:2] if a.absent else operator, Level.EQUALITY, a, b)
        kinds = {left.sort.kind, right.sort.kind}
        may_be_null = a.nullable or a.absent or b.nullable or b.absent
        if "decimal" in kinds and not may_be_null:
            return infix(operator, Level.EQUALITY, self._helper("compareDecimals", a, b), Term("0"))
        if not _is_null(right) and (is_spelled(left.sort) or is_spelled(right.sort)):
            sort = left.sort if is_spelled(left.sort) else right.sort
            a, b = identity(self.scope, a, sort), identity(self.scope, b, sort)
        elif not settled and self._is_primitive(left, a, right, b) and self._is_primitive(right, b, left, a):
            # Two that may both be null are equal even if only one is `undefined`.
            loose = (a.absent or b.absent) and (a.nullable or a.absent) and (b.nullable or b.absent)
            return infix(operator[:2] if loose else operator, Level.EQUALITY, *self._lengths(expr, a, b))
        elif not settled and (_is_open(left, a, right, b) or _is_open(right, b, left, a)):
            return infix(operator, Level.EQUALITY, a, b)
        same = self._helper("sameData" if _holds_anything(left.sort) and _holds_anything(right.sort) else "equal", a, b)
        return same if expr.op == "eq" else prefix("!", same)

    def item_type(self, term: Term) -> ir.Type | None:
        """Of a parsed list's items, or a parsed map's values."""
        shapes = [one for one in alternatives(self.contract, term.type) if one.kind != "null"] if term.type else []
        if not shapes or not all(isinstance(shape, ir.Array | ir.Tuple | ir.Map) for shape in shapes):
            return None
        parts = ((shape.value,) if isinstance(shape, ir.Map) else ir.children(shape) for shape in shapes)
        return ir.union(*(item for part in parts for item in part))

    def _helper(self, name: str, *operands: Term) -> Term:
        return invoke(self.scope.helper(name), *operands)

    def _is_primitive(self, expr: ir.Expr, term: Term, other: ir.Expr, other_term: Term) -> bool:
        """Whether `===` works on an operand, and TypeScript will agree that it may equal the other."""
        kind = _PRIMITIVES.get(expr.sort.kind)
        if kind is None or kind != _PRIMITIVES.get(other.sort.kind):
            return False
        ours, theirs = self.constants(expr, term), self.constants(other, other_term)
        if ours is None or theirs is None:
            return not (self.scope.plan.options.brand and term.type and ir.references(term.type))
        return not ours.isdisjoint(theirs)

    def constants(self, expr: ir.Expr, term: Term) -> set[object] | None:
        """The values of an operand whose TypeScript type lists them: empty if unsure, and None for an open type."""
        if isinstance(expr, ir.Const):
            return {expr.value.value}
        if term.type is None:
            if not isinstance(expr, ir.Call) or expr.op not in ("if", "index", "min", "max"):
                return None
            # A variable with no type of its own has that of its sort, and text is always open.
            whole = expr.args[0]
            is_text = whole.sort.kind == "string" or getattr(whole, "op", "") in ("split", "partition", "rpartition")
            return (
                None
                if expr.op != "if" and (is_text or (isinstance(whole, ir.Var) and whole.name != "value"))
                else set()
            )
        nodes = [node for node in alternatives(self.contract, term.type) if not isinstance(node, ir.Null)]
        literals = [node for node in nodes if isinstance(node, ir.Literal)]
        return {item.value for node in literals for item in node.values} if len(literals) == len(nodes) else None

    def _elements(self, term: Term, sort: ir.Sort) -> Term:
        if sort.kind == "string":
            return Term(["[...", term.at(Level.ATOM), "]"], loose=term.loose)
        if sort.kind == "map":
            return invoke(self._reader("keys", sort), term)
        return Term(term.doc, term.level, path=term.path, loose=term.loose)

    def _reader(self, part: str, sort: ir.Sort) -> str:
        """A map of anything may hold `undefined`, which counts as absent."""
        return self.scope.helper(f"{part}Of") if _holds_anything(sort) else f"Object.{part}"

    def _length_type(self, term: Term) -> ir.Type | None:
        """TypeScript knows the lengths of tuples."""
        lengths: list[int] = []
        for shape in alternatives(self.contract, ir.without_null(term.type) or term.type) if term.type else ():
            if not isinstance(shape, ir.Tuple) or shape.rest:
                return None
            lengths += range(len(shape.items) - shape.optional, len(shape.items) + 1)
        return ir.literal(*map(ir.Json.of, lengths)) if lengths else None

    def _lengths(self, expr: ir.Call, a: Term, b: Term) -> tuple[Term, Term]:
        """Against zero, the length of a string needs no count of code points."""
        match expr.args, a.doc:
            case (ir.Call(op="len"), ir.Const(value=ir.Json("0"))), [["[...", text, "]"], ".length"]:
                return Term([text, ".length"]), b
        return a, b

    def _comparer(self, *sorts: ir.Sort) -> str:
        kinds = {sort.kind for sort in sorts}
        kind = "decimal" if "decimal" in kinds else sorts[0].kind
        return _COMPARERS.get(kind, "compareText" if kind in ("string", "date") else "compareTimes")

    def _ordering(self, expr: ir.Call, a: Term, b: Term) -> Term:
        sorts = [arg.sort for arg in expr.args]
        comparer = self._comparer(*sorts)
        if comparer in ("compareNumbers", "compareWholes") or sorts[0].kind == "date":  # ISO dates sort as text.
            return infix(_ORDERINGS[expr.op], Level.ORDER, *self._lengths(expr, a, b))
        return infix(_ORDERINGS[expr.op], Level.ORDER, self._helper(comparer, a, b), Term("0"))

    def _index(self, expr: ir.Call, target: Term, key: Term) -> Term:
        sort, position = expr.args[0].sort, expr.args[1]
        if sort.kind == "string":
            return self._helper("itemAt", self._elements(target, sort), key)
        is_triple = getattr(expr.args[0], "op", "") in ("partition", "rpartition")
        if is_triple and isinstance(position, ir.Const) and position.value.value in range(-3, 3):
            return attribute(target, f"[{position.value.value % 3}]")
        shape = target.type and self.contract.resolve(ir.without_null(target.type) or target.type)
        if isinstance(shape, ir.Tuple) and isinstance(position, ir.Const):
            index = position.value.value
            index += len(shape.items) if index < 0 and not (shape.optional or shape.rest) else 0
            if 0 <= index < len(shape.items) - shape.optional:
                return replace(attribute(target, f"[{index}]"), type=shape.items[index])
        found = self._helper("valueAt" if sort.kind == "map" else "itemAt", target, key)
        return replace(found, type=self.item_type(target), nullable=expr.sort.nullable)

    def _slice(self, expr: ir.Call, target: Term, start: Term, stop: Term) -> Term:
        whole, _, end = expr.args
        is_open = isinstance(end, ir.Call) and (end.op, end.args) == ("len", (whole,))
        part = method(self._elements(target, whole.sort), "slice", start, *[stop] * (not is_open))
        if whole.sort.kind == "string":
            return method(part, "join", Term('""'))
        return replace(part, type=self._list_of(target))

    def _contains(self, expr: ir.Call, whole: Term, part: Term) -> Term:
        sort, wanted = expr.args[0].sort, expr.args[1].sort
        item = sort.item or ANY
        if sort.kind == "map":
            return self._helper("hasEntry" if _holds_anything(sort) else "hasKey", whole, part)
        if sort.kind == "set":
            return method(whole, "has", library.member_key(self.scope, part, wanted, item))
        if sort.kind == "string":
            return method(whole, "includes", part)
        if is_spelled(item) or is_spelled(wanted):
            item = item if is_spelled(item) else wanted
            return self._helper("hasItem", whole, identity(self.scope, part, item), identity_function(self.scope, item))
        # `includes` takes only what its list's type allows, which for a constant or a plain list is any primitive.
        item_type = self.item_type(whole)
        is_open = isinstance(expr.args[0], ir.Const) or isinstance(item_type, ir.String | ir.Integer | ir.Number)
        is_open |= isinstance(expr.args[0], ir.Var) and whole.type is None and wanted.kind in (item.kind, "integer")
        kind = _PRIMITIVES.get(item.kind)
        if is_open and kind and kind == _PRIMITIVES.get(wanted.kind) and not (part.nullable or part.absent):
            return method(whole, "includes", part)
        return self._helper("hasItem", whole, part)

    def _of_items(self, op: str, items: Term, item: ir.Sort, result: ir.Sort) -> Term:
        if op == "distinct":
            identities = [identity_function(self.scope, item)] if is_spelled(item) else []
            return replace(self._helper("distinct", items, *identities), type=self._list_of(items))
        if item.nullable or self._may_hold_null(items):
            items = method(items, "map", Term(self.scope.helper("need")))
        if op == "sum":
            return self._helper({"decimal": "sumDecimals", WHOLE: "sumExactly"}.get(result.kind, "sum"), items)
        return self._helper(_SELECTIONS[op], items, self.comparer(item))

    def comparer(self, sort: ir.Sort) -> Term:
        return Term(self.scope.helper(self._comparer(sort)))

    def _list_of(self, items: Term) -> ir.Type | None:
        item = self.item_type(items)
        return item and ir.Array(item)

    def _may_hold_null(self, items: Term) -> bool:
        item = self.item_type(items)
        return item is not None and any(node.kind == "null" for node in alternatives(self.contract, item))


def _holds_anything(sort: ir.Sort) -> bool:
    return _holds_anything(sort.item) if sort.item else sort.kind == "any"


def _is_open(expr: ir.Expr, term: Term, other: ir.Expr, other_term: Term) -> bool:
    """Whether a value of no known type meets a primitive that is not null."""
    is_untyped = expr.sort.kind == "any" and (term.loose or isinstance(term.type, ir.Unknown))
    return is_untyped and other.sort.kind in _PRIMITIVES and not (other_term.nullable or other_term.absent)


def _is_null(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Const) and expr.value.text == "null"
