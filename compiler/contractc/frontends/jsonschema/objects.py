"""Objects: with fields where properties are named, and otherwise as maps."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from contractc import ir, patterns
from contractc.frontends.jsonschema.conjunctions import Conjunction, limits, said
from contractc.frontends.jsonschema.graph import Schema
from contractc.frontends.jsonschema.logic import TRUE, VALUE, Tester, as_map, one_of, rule, unless
from contractc.frontends.jsonschema.notes import default_of, notes_of
from contractc.ir.tools import pascal_case
from contractc.rules import call, conjoin, const, disjoin, each, matches, negate
from contractc.rules.sorts import STRING

_KEY = ir.Var("key", STRING)
_ENTRIES = as_map(VALUE)


@dataclass(frozen=True, slots=True)
class _Taken:
    """Keys that some keyword deals with, on a condition."""

    names: Collection[str] | None
    """None for every key."""
    patterns: Sequence[ir.Pattern] = ()
    when: ir.Expr = TRUE

    def has(self, name: str) -> bool:
        return self.names is None or name in self.names or any(patterns.search(p, name) for p in self.patterns)

    @property
    def test(self) -> ir.Expr:
        listed = TRUE if self.names is None else one_of(_KEY, list(self.names))
        return conjoin(disjoin(listed, *(matches(_KEY, pattern) for pattern in self.patterns)), self.when)


def has_fields(parts: Conjunction) -> bool:
    return any((*said(parts, "properties"), *said(parts, "required")))


def lower(parts: Conjunction, tester: Tester, *, as_record: bool = False) -> ir.Type:
    lowering, name = tester.lowering, tester.name
    tester = tester.on_record(parts) if has_fields(parts) else tester
    by_pattern = [pair for pairs in said(parts, "patternProperties") for pair in pairs]
    rests = list(_rests(parts, tester))
    settled = [(taken, schema) for taken, schema in rests if all(one.when == TRUE for one in taken)]
    plain = [schema for taken, schema in settled if not any(one.patterns for one in taken)]
    rules = [
        _every(negate(disjoin(*(one.test for one in taken))), schema, tester)
        for taken, schema in rests
        if schema not in plain
    ]
    rules += [_every(matches(_KEY, pattern), schema, tester) for pattern, schema in by_pattern]
    dependencies = list(_dependencies(parts, tester))
    rules += dependencies
    extra, key = lowering.type(plain, f"{name}Value"), lowering.key(said(parts, "propertyNames"), f"{name}Key")
    least, most = limits(parts, "Properties")
    if not (as_record or has_fields(parts)):
        is_closed = len(rests) == len(settled) == len(by_pattern) == 1 and not (plain or rests[0][1].kinds)
        if is_closed and key == ir.String() and any(one.patterns for one in rests[0][0]):
            # One pattern, and no other keys: a map's own key and value say that.
            ((pattern, schema),) = by_pattern
            key, extra = ir.String(patterns=(pattern,)), lowering.type([schema], f"{name}Value")
            rules = dependencies
        if isinstance(key, ir.String | ir.Literal | ir.Ref):
            return ir.checked(ir.Map(key, extra, least, most), tuple(rules))
        return ir.checked(ir.Map(ir.String(), extra, least, most), (*rules, _keys_fit(key)))

    required = dict.fromkeys(key for keys in said(parts, "required") for key in keys)
    declared: dict[str, list[Schema]] = {}
    for key_, schema in (pair for properties in said(parts, "properties") for pair in properties.items()):
        declared.setdefault(key_, []).append(schema)
    fields = []
    for key_ in {**declared, **required}:
        own = declared.get(key_, [])
        others = [schema for pattern, schema in by_pattern if patterns.search(pattern, key_)]
        others += [schema for taken, schema in settled if not any(one.has(key_) for one in taken)]
        with lowering.inside(key_):
            type_ = lowering.type([*own, *others], name + pascal_case(key_))
        default = None if key_ in required else default_of(own)
        span = own[-1].place.span if own else None
        fields.append(ir.Field(key_, key_, type_, key_ in required, default, notes=notes_of(own, key_), span=span))
    rules += [] if key == ir.String() else [_keys_fit(key)]
    if least and least > len(required):
        rules.append(rule(call("ge", call("len", _ENTRIES), const(least)), "too_short", f"Needs at least {least} keys"))
    if most is not None:
        rules.append(rule(call("le", call("len", _ENTRIES), const(most)), "too_long", f"May have at most {most} keys"))
    if extra == ir.Never():
        return ir.checked(ir.Object(tuple(fields), "forbid"), tuple(rules))
    return ir.checked(ir.Object(tuple(fields), "allow", None if extra == ir.Unknown() else extra), tuple(rules))


def _rests(parts: Conjunction, tester: Tester) -> Iterator[tuple[list[_Taken], Schema]]:
    """Each schema for the keys that others leave, with the keys that those take."""

    def taken_by(schema: Schema, when: ir.Expr = TRUE) -> _Taken:
        found = [pattern for pattern, _ in schema.words.get("patternProperties", ())]
        return _Taken(schema.words.get("properties", {}), found, when)

    for part in parts:
        if "additionalProperties" in part.words:
            yield [taken_by(part)], part.words["additionalProperties"]
        elif "unevaluatedProperties" in part.words and tester.is_exact(part, "unevaluatedProperties", part):
            taken = [
                _Taken(None, (), when)
                if schema is not part and schema.words.keys() & {"additionalProperties", "unevaluatedProperties"}
                else taken_by(schema, when)
                for schema, when in tester.applied(part)
            ]
            if _Taken(None) not in taken:
                yield [one for one in taken if one.names != {} or one.patterns], part.words["unevaluatedProperties"]


def _every(where: ir.Expr, schema: Schema, tester: Tester) -> ir.Rule:
    """That the values under some keys fit a schema."""
    fits = Tester(tester.lowering, f"{tester.name}Value", call("index", _ENTRIES, _KEY)).test(schema)
    test = disjoin(negate(where), fits)
    message = "Has a value that is not valid" if schema.kinds else "Has a key that is not allowed"
    return rule(
        TRUE if TRUE in (fits, test) else each("all", _KEY.name, call("keys", _ENTRIES), test), "properties", message
    )


def _keys_fit(key: ir.Type) -> ir.Rule:
    return rule(
        each("all", _KEY.name, call("keys", _ENTRIES), ir.Fits(_KEY, key)), "key", "Has a key that is not allowed"
    )


def _dependencies(parts: Conjunction, tester: Tester) -> Iterator[ir.Rule]:
    for key, names in (pair for table in said(parts, "dependentRequired") for pair in table.items()):
        needs = (rule(tester.has(name), "missing", f"Required with {key}", name) for name in names)
        yield from unless(negate(tester.has(key)), needs)
    for key, schema in (pair for table in said(parts, "dependentSchemas") for pair in table.items()):
        yield from unless(negate(tester.has(key)), tester.named(f"With{pascal_case(key)}").rules(schema))
