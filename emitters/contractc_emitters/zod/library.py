"""The operations beyond the core ones: native where JavaScript is exact, and otherwise a helper."""

from collections.abc import Sequence
from dataclasses import replace

from contractc.api import ir, layout, patterns
from contractc_emitters.zod import syntax
from contractc_emitters.zod.identity import identity, identity_function, is_spelled
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.sorts import ANY, WHOLE, firm
from contractc_emitters.zod.terms import Level, Term, attribute, function, invoke, method, or_null, spread

_HELPERS = {
    "round_to": "roundTo",
    "compensated_sum": "compensatedSum",
    "fixed": "fixedText",
    "grouped": "groupDigits",
    "repr": "pythonText",
    "exponent": "decimalExponent",
    "decimal_places": "decimalPlaces",
    "remove": "withoutKey",
    "casefold": "foldCase",
    "capitalize": "capitalizeText",
    "title": "titleCase",
    "strip_start": "stripStart",
    "strip_end": "stripEnd",
    "strip_both": "stripBoth",
    "pad_start": "padText",
    "replace": "replaceText",
    "last_position": "findLastText",
    "split_first": "splitFirst",
    "split_last": "splitLast",
    "partition": "partitionFirst",
    "rpartition": "partitionLast",
    "words": "splitWords",
    "lines": "splitLines",
    "code_point": "codePointOf",
    "character": "characterOf",
    "utc_offset": "utcOffset",
    "with_offset": "withOffset",
    "to_utc": "toUtc",
    "time_of": "timeOfDay",
    "make_date": "makeDate",
    "combine": "combineDateTime",
    "make_duration": "makeDuration",
    "negate_duration": "negateDuration",
    "now": "utcNow",
    "local_now": "localNow",
    "today": "localToday",
    "parse_integer": "integerFromText",
    "parse_number": "numberFromText",
    "parse_decimal": "decimalFromText",
    "parse_uuid": "uuidFromText",
    "parse_date": "dateFromIso",
    "parse_time": "timeFromIso",
    "parse_datetime": "dateTimeFromIso",
    "parse_formatted": "dateTimeFromFormat",
    "is_json": "isJsonText",
    "parse_json": "dataFromJson",
    "decode_base64": "decodeBase64",
    "encode_utf8": "encodeUtf8",
    "decode_utf8": "decodeUtf8",
    "split_url": "splitUrl",
    "normalize_email": "normalizeEmail",
    "ip_version": "ipVersionOf",
    "network_version": "networkVersionOf",
    "in_network": "isInNetwork",
}
_SHIFTS = {"date": "shiftDate", "datetime": "shiftDateTime", "duration": "addDurations"}
_COLLECTIONS = frozenset("position concat append reverse tally record get put merge to_set insert join".split())  # noqa: SIM905
_PATTERNS = frozenset({"groups", "all_groups", "replace_matches", "split_matches"})
_SCALARS = frozenset("truthy to_number characters text second microsecond date_of shift url_part url_port".split())  # noqa: SIM905
_DEFAULTS = {"strip_start": "null", "strip_end": "null", "with_offset": "null", "parse_integer": "10"}
"""Last operands that their helpers take for granted."""

OPERATIONS = frozenset(_HELPERS) | _COLLECTIONS | _PATTERNS | _SCALARS


def own_key(expr: ir.Expr) -> str | None:
    """A constant key that can be read and written as a property."""
    key = expr.value.value if isinstance(expr, ir.Const) else None
    return key if isinstance(key, str) and key not in syntax.INHERITED_KEYS else None


def member_key(scope: Scope, term: Term, *sorts: ir.Sort) -> Term:
    """What stands in a `Set` for a value, whose sort comes first. Equal values of any sort have the same key."""
    if sorts[0].kind == "decimal":
        return invoke(scope.helper("decimalKey"), term)
    sort = next(filter(is_spelled, sorts), sorts[0]) if sorts[0].item else sorts[0]
    term = identity(scope, term, sort)
    return invoke(scope.helper("memberKey"), term) if sort.kind in ("any", "list", "map") else or_null(term)


class Library:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def apply(self, expr: ir.Call, operands: list[Term]) -> Term:
        if expr.op in _PATTERNS:
            term = self._pattern(expr, operands[0])
        elif expr.op in _COLLECTIONS:
            term = self._collection(expr, operands)
        else:
            term = self._scalar(expr, operands)
        return replace(term, nullable=expr.sort.nullable)

    def _helper(self, name: str, *operands: Term) -> Term:
        return invoke(self.scope.helper(name), *operands)

    def _scalar(self, expr: ir.Call, operands: list[Term]) -> Term:
        op = expr.op
        if op in _DEFAULTS and isinstance(last := expr.args[-1], ir.Const) and last.value.text == _DEFAULTS[op]:
            operands = operands[:-1]
        match op, expr.args:
            case "truthy", _:
                return self._helper("isTruthy", *operands)
            case "to_number", _:
                return invoke("Number", *operands)
            case "characters", _:
                return _array(spread(operands[0]))
            case "text", (number,):
                return invoke(self.scope.helper("floatText") if number.sort.kind == "number" else "String", *operands)
            case "second" | "microsecond", _:
                return attribute(self._helper("clockParts", *operands), f".{op}")
            case "date_of", _:
                return method(operands[0], "slice", Term("0"), Term("10"))
            case "shift", _:
                return self._helper(_SHIFTS[expr.sort.kind], *operands)
            case "url_part", (_, ir.Const(value=name)):
                return attribute(self._helper("urlParts", operands[0]), syntax.member(name.value))
            case "url_port", _:
                return attribute(self._helper("urlParts", *operands), ".port")
            case "replace", (_, ir.Const(value=old), ir.Const(value=new)) if old.value and new.value is not None:
                return method(method(operands[0], "split", operands[1]), "join", operands[2])  # `replaceAll` is ES2021.
            case "parse_integer", _ if expr.sort.kind == WHOLE:
                return self._helper("wholeFromText", *operands)
            case "remove", (entries, _):
                operands[0] = firm(self.scope, operands[0], entries.sort)
        return replace(self._helper(_HELPERS[op], *map(or_null, operands)), loose=op in ("parse_json", "split_url"))

    def _pattern(self, expr: ir.Call, text: Term) -> Term:
        regex = expr.args[1]
        if not isinstance(regex, ir.Regex):
            raise ValueError(f"`{expr.op}` needs a constant pattern")
        if expr.op == "groups":
            return self._helper("matchGroups", text, Term(patterns.to_javascript_groups(regex.pattern)))
        pattern = replace(regex.pattern, anchor="none")
        literal = patterns.to_javascript_groups(pattern)
        if expr.op == "split_matches" and not patterns.may_match_empty(pattern):
            return method(text, "split", Term(literal))
        every = Term(literal + "g")
        if isinstance(parts := expr.args[-1], ir.Const):
            return method(text, "replace", every, _replacement(parts.value.value))
        return self._helper("matchAllGroups" if expr.op == "all_groups" else "splitMatches", text, every)

    def _collection(self, expr: ir.Call, operands: list[Term]) -> Term:
        if expr.op == "record":
            return self._record(expr.args, operands)
        (first, *rest), sort = operands, expr.args[0].sort
        item = sort.item or ANY
        match expr.op:
            case "concat":
                return _array(*(spread(each) for each in operands if layout.flat(each.doc) != "[]"))
            case "append":
                return _array(spread(first), or_null(rest[0]))
            case "reverse" if getattr(expr.args[0], "op", "") == "characters":
                return method(first, "reverse")  # The list is a new one already.
            case "reverse":
                backwards = method(_array(spread(first)), "reverse")
                return method(backwards, "join", Term('""')) if sort.kind == "string" else backwards
            case "join" | "tally":
                if item != ir.Sort("string"):
                    first = method(first, "map", Term(self.scope.helper("asString")))
                return method(first, "join", *rest) if rest else self._helper("countEach", first)
            case "position":
                return self._position(expr, first, rest[0])
            case "get":
                return self._get(expr, first, *rest)
            case "put":
                # After `...{}`, TypeScript would forget the type of a value whose key is computed.
                earlier = [] if layout.flat(first.doc) == "{}" else [spread(first)]
                return _object(*earlier, _entry(expr.args[1], *rest))
            case "merge" if (expr.args[1].sort.item or ANY).kind == "any" and not _is_literal(expr.args[1]):
                return replace(self._helper("mergeMaps", *operands), keyed=True)
            case "merge":
                return _object(*(spread(each) for each in operands if layout.flat(each.doc) != "{}"))
            case "insert":
                added = member_key(self.scope, rest[0], expr.args[1].sort, item)
                return method(invoke("new Set<unknown>", first), "add", added)
        if isinstance(given := expr.args[0], ir.Const) and given.value.value == []:
            return Term("new Set<unknown>()")
        key = member_key(self.scope, Term("item"), item)
        keys = first if key.doc == "item" else method(firm(self.scope, first, sort), "map", function("item", key))
        return invoke("new Set<unknown>", keys)

    def _position(self, expr: ir.Call, whole: Term, part: Term) -> Term:
        sort, wanted = (arg.sort for arg in expr.args)
        if sort.kind == "string":
            return self._helper("findText", whole, part)
        whole = firm(self.scope, whole, sort)
        if spelled := next(filter(is_spelled, (sort.item or ANY, wanted)), None):
            keys = identity(self.scope, part, spelled), identity_function(self.scope, spelled)
            return self._helper("positionOf", whole, *keys)
        return self._helper("positionOf", whole, part)

    def _get(self, expr: ir.Call, entries: Term, key: Term, fallback: Term) -> Term:
        sort, name, otherwise = expr.args[0].sort, own_key(expr.args[1]), expr.args[2]
        if name is None or not entries.keyed:
            return self._helper("valueOr", firm(self.scope, entries, sort), key, or_null(fallback))
        found = attribute(entries, syntax.member(name))
        if isinstance(otherwise, ir.Const) and otherwise.value.text == "null":
            return replace(found, absent=True)
        # `??` would replace a null that is there, and skip a fallback that has no answer.
        if (sort.item or ANY).nullable or not isinstance(otherwise, ir.Const | ir.Var):
            return replace(self._helper("orDefault", found, or_null(fallback)), loose=found.loose)
        return Term([found.doc, " ?? ", fallback.at(Level.EQUALITY)], Level.CHOICE, loose=found.loose)

    def _record(self, args: Sequence[ir.Expr], operands: list[Term]) -> Term:
        names = [key.value for key in args[::2] if isinstance(key, ir.Const)]
        pairs = list(zip(operands[::2], operands[1::2], strict=True))
        if len(set(names)) < len(names):  # TypeScript refuses a literal that repeats a key.
            return invoke("Object.fromEntries", _array(*(_array(key, or_null(item)) for key, item in pairs)))
        made = _object(*(_entry(key, *pair) for key, pair in zip(args[::2], pairs, strict=True)))
        return replace(made, loose=not pairs)


def _array(*items: Term) -> Term:
    return Term(syntax.array(item.doc for item in items), loose=any(item.loose for item in items))


def _object(*entries: Term) -> Term:
    return Term(layout.bracketed("{", (entry.doc for entry in entries), "}", edge=layout.LINE))


def _entry(key: ir.Expr, term: Term, item: Term) -> Term:
    is_named = isinstance(key, ir.Const) and isinstance(key.value.value, str)
    name = syntax.object_key(key.value.value) if isinstance(key, ir.Const) and is_named else ["[", term.doc, "]"]
    return Term([name, ": ", or_null(item).doc])


def _is_literal(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Const) or (isinstance(expr, ir.Call) and expr.op == "record")


def _replacement(parts: Sequence[str | int]) -> Term:
    """Texts and the numbers of groups, as `.replace` reads them."""
    text = ""
    for part in reversed(parts):
        if isinstance(part, str):
            text = part.replace("$", "$$") + text
        else:
            text = (f"${part:0{1 + text[:1].isdigit()}}" if part else "$&") + text
    return Term(syntax.string(text))
