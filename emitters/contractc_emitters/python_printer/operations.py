"""The whole rule language as Python expressions: the core ones of `expressions`, and all that functions add.

`value` always gives JSON. A decimal or time is a Python object only from one operation to the next.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from contractc.api import ir, layout
from contractc_emitters.python_printer import kinds
from contractc_emitters.python_printer.expressions import READERS, Expressions, infix
from contractc_emitters.python_printer.module import Module
from contractc_emitters.python_printer.syntax import (
    Binding,
    Code,
    Doc,
    all_of,
    any_of,
    call,
    comparison,
    comprehension,
    fit,
    literal,
    string,
    unused,
)


def _named(names: str, **others: str) -> dict[str, str]:
    return {name: name for name in names.split()} | others


# Those that are a method of their first operand, or one of the runtime's helpers.
_METHODS = _named(
    "casefold capitalize title replace", strip_both="strip", pad_start="rjust", last_position="rfind",
    split_first="split", split_last="rsplit", words="split", lines="splitlines",
)  # fmt: skip
_HELPERS = _named(
    "compensated_sum "
    "tally parse_integer parse_number parse_decimal parse_uuid parse_date parse_time parse_datetime parse_formatted "
    "parse_json decode_base64 encode_utf8 decode_utf8 split_url normalize_email ip_version network_version in_network",
    is_json="is_json_text",
    character="to_character",
    grouped="group_digits",
    remove="without_key",
)
# The same for those that give a time as a Python object.
_TIME_METHODS = {"utc_offset": "utcoffset", "date_of": "date", "time_of": "time"}
_TIME_HELPERS = _named("to_utc make_date combine make_duration local_now", now="utc_now", today="local_today")
_COMPUTED = {"add", "sub", "mul", "neg", "abs", "sum", "with_offset", "shift", "negate_duration"}
_COMPUTED |= {*_TIME_METHODS, *_TIME_HELPERS}

OPERATIONS = frozenset({
    *kinds.TESTS, *_METHODS, *_HELPERS, *_COMPUTED, "cast", "truthy", "round_to", "to_number", "exponent",
    "decimal_places", "second", "microsecond", "position", "concat", "append", "reverse", "record", "get", "put",
    "merge", "to_set", "insert", "strip_start", "strip_end", "partition", "rpartition", "characters", "join",
    "code_point", "text", "groups", "all_groups", "replace_matches", "split_matches", "url_part", "url_port",
    "fixed", "repr",
})  # fmt: skip

_MATCHERS = {"none": "search", "start": "match", "both": "fullmatch"}
_SELF_HASHED = ("null", "string", "integer", "number")
# A constant map with more entries than this is built once, not on every call.
_SMALL_MAP = 4


@dataclass(frozen=True, kw_only=True)
class Operations(Expressions):
    scope: Module
    define: Callable[[Module, ir.Function], str]
    """Declares a function in the module, and gives its name."""
    known: kinds.Known = field(default_factory=dict)

    def after(self, test: ir.Expr, holds: bool = True) -> "Operations":
        return replace(self, known=kinds.learn(self.known, test, holds))

    def binding(self, name: str) -> "Operations":
        """With a Python name for one more variable. Leading underscores are left to the module's own names."""
        spelled = name.lstrip("_")
        spelled = unused(spelled if spelled.isidentifier() else "item")
        used = {text.partition(".")[0] for text in self.variables.values()}
        while spelled in used or self.scope.is_taken(spelled):
            spelled += "_"
        return replace(self, variables={**self.variables, name: spelled})

    def condition(self, expr: ir.Expr) -> Code:
        """A test in a place where Python asks only whether it is true."""
        match expr:
            case ir.Call(op="truthy", args=[operand]):
                return self.value(operand)
            case ir.Call(op="and" | "or"):
                return self._connected(expr, Operations.condition)
        return self.test(expr)

    def shown(self, expr: ir.Expr) -> Code:
        return self.value(expr)

    def hole(self, expr: ir.Expr) -> Code:
        """A value for a rule's message, where `str` would not write a list or an infinity as JSON does."""
        parts = ir.reachable(expr) if expr.sort.kind == "number" else ()
        if expr.sort.kind in ("any", "list", "map") or any(getattr(p, "op", "") == "parse_number" for p in parts):
            return Code(self.helper_call("as_text", self.value(expr).alone))
        return self.value(expr)

    def value(self, expr: ir.Expr) -> Code:
        match expr:
            case ir.Apply():
                return Code(call(self.define(self.scope, expr.function), *self._all(expr.args)))
            case ir.Fits():
                return Code(call(self.scope.check_of(expr.type), self.value(expr.value).alone))
            case ir.Regex():
                return Code(self.scope.pattern(replace(expr.pattern, anchor="none")))
            case ir.Call() if _is_computed(expr):
                show = expr.sort.kind if expr.sort.kind in ("decimal", "duration") else "time"
                return Code(self.helper_call(f"show_{show}", self.meaning(expr).alone))
            case ir.Call():
                return self._kind(expr) or self._container(expr) or self._text(expr) or super().value(expr)
        return super().value(expr)

    def needed(self, expr: ir.Expr) -> Code:
        """A value that may not be null."""
        return self.non_null(expr)

    def items(self, expr: ir.Expr) -> Doc:
        """For the end of a `for` statement."""
        return self._iterable(expr).statement

    def member(self, expr: ir.Expr) -> Code:
        """An item as a set holds it."""
        if expr.sort.kind in _SELF_HASHED:
            return self.value(expr)
        return Code(self.helper_call("hashed", self.value(expr).alone, read=self._reader(expr.sort)))

    def _all(self, exprs: Iterable[ir.Expr]) -> list[Doc]:
        return [self.value(expr).alone for expr in exprs]

    def _operands(self, exprs: Iterable[ir.Expr]) -> list[Doc]:
        return [(self.meaning(expr) if expr.sort.kind in READERS else self.non_null(expr)).alone for expr in exprs]

    def _method(self, target: ir.Expr, name: str, *arguments: Doc) -> Code:
        return Code([self.meaning(target).within(Binding.ATOM), call(f".{name}", *arguments)])

    def _shows_null(self, expr: ir.Expr) -> bool:
        match expr:
            case ir.Call(op="get", args=[_, _, fallback]):
                return self._shows_null(fallback)
            case ir.Get(target=ir.Call(op="cast"), required=False):
                return expr.sort.nullable  # A type checker may know that the target is a dict.
            case ir.Call(op="cast") if self._is_settled(expr):
                return self._shows_null(expr.args[0])
        return super()._shows_null(expr)

    def non_null(self, expr: ir.Expr) -> Code:
        if "None" in kinds.kinds_of(expr, self.known):
            return super().non_null(expr)
        return self.operand(expr)

    def _iterable(self, expr: ir.Expr) -> Code:
        match expr:
            case ir.Call(op="characters", args=[text]):
                return self.operand(text)
            case ir.Call(op="indices", args=[ir.Call(op="characters", args=letters)]):
                return super()._iterable(replace(expr, args=letters))
        return super()._iterable(expr)

    def meaning(self, expr: ir.Expr) -> Code:
        if not (isinstance(expr, ir.Call) and _is_computed(expr)):
            return super().meaning(expr)
        match expr.op, expr.args:
            case op, [moment] if op in _TIME_METHODS:
                return self._method(moment, _TIME_METHODS[op])
            case op, args if op in _TIME_HELPERS:
                return Code(self.helper_call(_TIME_HELPERS[op], *self._operands(args)))
            case "with_offset", [moment, minutes]:
                return Code(self.helper_call("with_offset", self.meaning(moment).alone, self.value(minutes).alone))
            case "shift" | "negate_duration", _:
                return self.scalar(replace(expr, op="add" if expr.op == "shift" else "neg"))
            case "sum", [ir.Each(op="map") as each]:
                amounts = self._loop(each, "[", Operations.meaning, "]").doc
                return Code(self.helper_call("add_up", amounts, f"{self.host.helper('EXACT')}.add"))
        return super().value(expr)

    def each(self, each: ir.Each) -> Code:
        if each.op == "map":
            return self._loop(each, "[", Operations.value, "]")
        if each.op != "sort_by":
            return self._loop(each, f"{each.op}(", Operations.condition, ")")
        inner = self.binding(each.var)
        key = (inner.after(each.where) if each.where else inner).meaning(each.body)
        key = Code(self.helper_call("not_null", key.alone)) if each.body.sort.nullable else key
        kept = replace(each, body=ir.Var(each.var, each.over.sort))
        items = self._loop(kept, "[", Operations.value, "]").doc if each.where else self.looped(each.over)
        return Code(call("sorted", items, key=[f"lambda {inner.variables[each.var]}: ", key.statement]))

    def _loop(self, each: ir.Each, opening: str, body: Callable[["Operations", ir.Expr], Code], closing: str) -> Code:
        inner = self.binding(each.var)
        name, over = inner.variables[each.var], self.looped(each.over)
        where = inner.condition(each.where) if each.where else None
        item = body(inner.after(each.where) if each.where else inner, each.body)
        return comprehension(opening, item, name, over, closing, where)

    def _connected(self, expr: ir.Call, part: Callable[["Operations", ir.Expr], Code]) -> Code:
        parts, inner = [], self
        for arg in expr.args:
            parts.append(part(inner, arg))
            inner = inner.after(arg, expr.op == "and")
        return (all_of if expr.op == "and" else any_of)(parts)

    def _kind(self, expr: ir.Call) -> Code | None:
        """Tests of a value's kind, and the logic that carries their outcomes along."""
        match expr.op, expr.args:
            case "and" | "or", _:
                return self._connected(expr, Operations.test)
            case "if", [test, then, otherwise]:
                chosen = self.after(test).value(then).within(Binding.OR)
                condition, rest = self.condition(test).within(Binding.OR), self.after(test, False).value(otherwise).doc
                return Code([chosen, layout.LINE, "if ", condition, layout.LINE, "else ", rest], Binding.CONDITIONAL)
            case "not", [ir.Call(op="truthy", args=[operand])]:
                return Code(["not ", self.value(operand).within(Binding.SUM)], Binding.NOT)
            case "not", [ir.Call(op=op, args=[operand])] if op in kinds.TESTS:
                return self._is(operand, kinds.TESTS[op], "is not", "not in")
            case op, [operand] if op in kinds.TESTS:
                return self._is(operand, kinds.TESTS[op], "is", "in")
            case "truthy", [operand]:
                return Code(call("bool", self.value(operand).alone))
            case "cast", [operand]:
                return self.value(operand) if self._is_settled(expr) else self._expected(operand, expr.sort)
        return None

    def _is(self, operand: ir.Expr, classes: tuple[str, ...], one: str, several: str) -> Code:
        test = f"{one} {classes[0]}" if len(classes) == 1 else f"{several} ({', '.join(classes)})"
        return comparison(call("type", self.value(operand).alone), layout.LINE, test)

    def _is_settled(self, cast: ir.Call) -> bool:
        """Whether a cast cannot fail, and a type checker will not doubt it."""
        (operand,), sort = cast.args, cast.sort
        if sort.kind not in kinds.CLASSES:
            return True
        if sort.kind in READERS and sort.kind != kinds.uncast(operand).sort.kind:
            return False
        is_plain = operand.sort == replace(sort, nullable=False) or not _is_built(operand)
        return is_plain and kinds.kinds_of(operand, self.known) <= kinds.allowed(sort)

    def _expected(self, operand: ir.Expr, sort: ir.Sort) -> Code:
        value, nullable = self.value(operand).alone, "True" if sort.nullable else None
        if sort.kind == "decimal":
            return Code(self.helper_call("expect_decimal", value, nullable=nullable))
        if sort.kind in READERS:
            spelling = map(self.host.helper, (sort.kind.upper(), READERS[sort.kind]))
            return Code(self.helper_call("expect_time", value, *spelling, nullable=nullable))
        return Code(self.helper_call("expect", value, *kinds.CLASSES[sort.kind], nullable=nullable))

    def contains(self, whole: ir.Expr, part: ir.Expr, *, negated: bool) -> Code:
        if whole.sort.kind == "set":
            return infix(self.member(part), "not in" if negated else "in", self.operand(whole))
        return super().contains(whole, part, negated=negated)

    def _table(self, entries: ir.Expr) -> Doc:
        """A map that is only looked into."""
        if not (isinstance(entries, ir.Const) and len(entries.value.value or ()) > _SMALL_MAP):
            return self.atom(entries)
        declared = f": dict[str, {self.scope.typing('Any')}] = "
        doc = literal(entries.value.value)
        return self.scope.hoist(entries, "_{SITE}_TABLE", lambda name: fit([name, declared, doc], self.scope.width))

    def _set(self, items: ir.Expr) -> Code:
        item = items.sort.item or ir.Sort("any")
        if isinstance(items, ir.Const) and items.value.text == "[]":
            return Code("set()")
        if item.kind not in _SELF_HASHED:
            each = ir.Each("map", "_item", items, ir.Var("_item", item), items.sort)
            return self._loop(each, "{", Operations.member, "}")
        if isinstance(items, ir.Const) and items.value.value:
            return Code(layout.bracketed("{", map(literal, dict.fromkeys(items.value.value)), "}"))
        return Code(call("set", self.looped(items)))

    def _container(self, expr: ir.Call) -> Code | None:
        def spread(stars: str, whole: ir.Expr) -> Doc:
            return [stars, self.atom(whole)]

        def entry(key: ir.Expr, item: ir.Expr) -> Doc:
            return [self.non_null(key).alone, ": ", self.value(item).alone]

        match expr.op, expr.args:
            case "concat", lists:
                return Code(layout.bracketed("[", [spread("*", one) for one in lists if not _is_empty(one)], "]"))
            case "append", [items, item]:
                return Code(layout.bracketed("[", [spread("*", items), self.value(item).alone], "]"))
            case "len" | "index" | "indices", [ir.Call(op="characters", args=[text]), *rest]:
                return self.value(replace(expr, args=(text, *rest)))
            case "reverse", [whole]:
                return Code([self.atom(whole), "[::-1]"])
            case "position", [whole, part] if whole.sort.kind == "string":
                return self._method(whole, "find", self.operand(part).alone)
            case "position", [whole, part]:
                read = self._reader(whole.sort, part.sort)
                return Code(self.helper_call("index_of", self.operand(whole).alone, self.value(part).alone, read=read))
            case "record", parts:
                return Code(layout.bracketed("{", map(entry, parts[::2], parts[1::2]), "}"))
            case "index", [entries, key] if entries.sort.kind == "map":
                return Code([self._table(entries), "[", self.operand(key).alone, "]"])
            case "get", [entries, key, fallback]:
                given = [] if getattr(fallback, "value", None) == ir.Json("null") else [self.value(fallback).alone]
                return Code([self._table(entries), call(".get", self.non_null(key).alone, *given)])
            case "put", [entries, key, item]:
                return Code(layout.bracketed("{", [spread("**", entries), entry(key, item)], "}"))
            case "merge", maps:
                return Code(layout.bracketed("{", [spread("**", one) for one in maps if not _is_empty(one)], "}"))
            case "to_set", [items]:
                return self._set(items)
            case "insert", [items, item]:
                return Code(layout.bracketed("{", [spread("*", items), self.member(item).alone], "}"))
        return None

    def _text(self, expr: ir.Call) -> Code | None:
        match expr.op, expr.args:
            case op, [text, *rest] if op in _METHODS:
                return self._method(text, _METHODS[op], *self._operands(rest))
            case op, args if op in _HELPERS:
                return Code(self.helper_call(_HELPERS[op], *self._operands(args)))
            case "strip_start" | "strip_end", [text, letters]:
                rest = [] if getattr(letters, "value", None) == ir.Json("null") else [letters]
                return self._method(text, "lstrip" if expr.op == "strip_start" else "rstrip", *self._all(rest))
            case "partition" | "rpartition", [text, separator]:
                return Code(call("list", self._method(text, expr.op, self.operand(separator).alone).doc))
            case "characters", [text]:
                return Code(call("list", self.operand(text).alone))
            case "join", [parts, separator]:
                return self._method(separator, "join", self.looped(parts))
            case "code_point", [text]:
                return Code(call("ord", self.operand(text).alone))
            case "url_part" | "url_port", [url, *name]:
                key = self.value(name[0]).alone if name else '"port"'
                return Code([self.helper_call("url_parts", self.operand(url).alone), "[", key, "]"])
            case _, [text, ir.Regex() as regex, *rest]:
                return self._matching(expr.op, self.operand(text).alone, regex, *rest)
        return self._number(expr)

    def _matching(self, op: str, text: Doc, regex: ir.Regex, *rest: ir.Expr) -> Code:
        pattern = layout.flat(self.value(regex).doc)
        match op, rest:
            case "groups", _:
                return Code(self.helper_call("captured", call(f"{pattern}.{_MATCHERS[regex.pattern.anchor]}", text)))
            case "all_groups", _:
                return Code(call("list", call("map", self.host.helper("captured"), call(f"{pattern}.finditer", text))))
            case "replace_matches", [ir.Const(parts)]:
                pieces = (one.replace("\\", "\\\\") if isinstance(one, str) else f"\\g<{one}>" for one in parts.value)
                return Code(call(f"{pattern}.sub", string("".join(pieces)), text))
        assert op == "split_matches", op
        return Code(call(f"{pattern}.split", text))

    def _number(self, expr: ir.Call) -> Code | None:
        match expr.op, expr.args:
            case "round_to" | "to_number", args:
                return Code(call("round" if expr.op == "round_to" else "float", *self._operands(args)))
            case "exponent" | "decimal_places", [number]:
                # As it would be written, whatever the arithmetic that made it.
                read = self.helper_call("to_decimal", self.value(number).alone)
                return Code(
                    [read, ".as_tuple().exponent"] if expr.op == "exponent" else self.helper_call("count_places", read)
                )
            case "second" | "microsecond", [moment]:
                return Code([self.meaning(moment).within(Binding.ATOM), f".{expr.op}"])
            case "fixed", [number, ir.Const(places)]:
                return Code(call("format", self.non_null(number).alone, string(f".{places.value}f")))
            case "repr", [anything]:
                return Code(call("repr", self.value(anything).alone))
            case "text", [number]:
                written = self.non_null(number).alone
                return Code(call("str", call("float", written) if number.sort.kind == "number" else written))
        return None


def _is_computed(expr: ir.Call) -> bool:
    return expr.sort.kind in READERS and expr.op in _COMPUTED


def _is_empty(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Const) and expr.value.text in ("[]", "{}")


def _is_built(expr: ir.Expr) -> bool:
    """Whether a value comes out of a literal, from which a type checker infers a type of its own."""
    while isinstance(expr, ir.Call) and expr.op in ("cast", "get", "index"):
        expr = expr.args[0]
    return isinstance(expr, ir.Const | ir.Each) or getattr(expr, "op", "") in ("if", "list", "record")
