"""How Zod spells each thing. Where no built-in agrees with the backend, a runtime helper stands in."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from contractc.api import ir, layout, patterns
from contractc_emitters.zod import syntax
from contractc_emitters.zod.classes import generic
from contractc_emitters.zod.defaults import surely_fits
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc, call, hugging_call
from contractc_emitters.zod.types import Types, both_types
from contractc_emitters.zod.unions import alternatives

_SAFE = 2**53 - 1
_PLAIN: Mapping[type, str] = {
    ir.Unknown: "unknown",
    ir.Opaque: "unknown",
    ir.Never: "never",
    ir.Null: "null",
    ir.Boolean: "boolean",
}
TIME_HELPERS = {"date": "isoDate", "time": "isoTime", "datetime": "isoDateTime", "duration": "isoDuration"}
IP_HELPERS = {"": "ipAddress", "network": "ipNetwork", "interface": "ipInterface"}
BYTES_HELPERS = {
    "hex": ("hexBytes", ""),
    "base64": ("base64Bytes", ""),
    "base64-padded": ("paddedBase64", ""),
    "base64url-padded": ("paddedBase64", "{ urlSafe: true }"),
}


class Schema(NamedTuple):
    """An expression as a chain of calls: `z`, then `.string()`, then `.min(1)`."""

    head: Doc
    links: tuple[Doc, ...] = ()
    not_null: "Schema | None" = None
    """What it makes nullable, if that is the last thing it does."""

    def then(self, *links: Doc) -> "Schema":
        return Schema(self.head, self.links + links)

    @property
    def doc(self) -> Doc:
        # As in Prettier, a short chain breaks inside its last call, and a longer one at every call.
        is_named = self.head != "z" and isinstance(self.head, str) and not self.head.endswith(")")
        ends_in_block = len(self.links) == 2 and [layout.flat(link) is None for link in self.links] == [False, True]
        if len(self.links) <= 1 + is_named or ends_in_block:
            return layout.group(self.head, *self.links)
        first, rest = self.links[:is_named], self.links[is_named:]
        return layout.group(self.head, *first, layout.indent([[layout.SOFT_LINE, link] for link in rest]))


class _Limit(NamedTuple):
    """One of Zod's checks: a method, except in zod/mini."""

    method: str
    function: str
    argument: str


def _z(link: Doc) -> Schema:
    return Schema("z", (link,))


def _helper(scope: Scope, name: str, **settings: object) -> Doc:
    """A helper's call, with those of its settings that are set."""
    given = {key: item for key, item in settings.items() if item is not None}
    return hugging_call(scope.helper(name), syntax.value(given)) if given else f"{scope.helper(name)}()"


def _limited(scope: Scope, schema: Schema, limits: Sequence[_Limit], *checks: Doc) -> Schema:
    """A schema with some of Zod's own limits, and then the checks of helpers."""
    if scope.plan.dialect.is_mini:
        checks = (*(call(f"z.{limit.function}", limit.argument) for limit in limits), *checks)
    else:
        schema = schema.then(*(call(f".{limit.method}", limit.argument) for limit in limits))
    if checks and scope.plan.dialect.is_v3:
        return Schema(call(scope.helper("withChecks"), schema.doc, *checks))
    return schema.then(call(".check", *checks)) if checks else schema


def _checked(scope: Scope, schema: Schema, *checks: Doc) -> Schema:
    return _limited(scope, schema, (), *checks)


# Scalars


def scalar(scope: Scope, node: ir.Type) -> Schema:
    match node:
        case ir.String():
            return _string(scope, node)
        case ir.Integer():
            return _integer(scope, node)
        case ir.Number():
            step = node.multiple_of and f"{scope.helper('nearMultipleOf')}({syntax.number(node.multiple_of)})"
            return _limited(scope, _z(".number()"), _range(node.min, node.max), *[step] if step else ())
        case ir.Literal():
            return _literal(scope, node)
        case ir.Temporal():
            return _temporal(scope, node)
        case ir.Decimal():
            return _decimal(scope, node)
        case ir.Bytes():
            return _bytes(scope, node)
        case ir.File():
            return Schema(_helper(scope, "uploadedFile"))
        case ir.Url():
            flags = {"hostRequired": node.host_required or None, "multiHost": node.multi_host or None}
            url = Schema(_helper(scope, "absoluteUrl", schemes=node.schemes or None, **flags))
            if node.max_length is None:
                return url
            limit = syntax.value({"max": node.max_length})  # Pydantic counts bytes here, not characters.
            return _checked(scope, url, hugging_call(scope.helper("byteLength"), '"utf8"', limit))
    return _z(f".{_PLAIN[type(node)]}()")


def _range(low: ir.Bound[Any] | None, high: ir.Bound[Any] | None) -> list[_Limit]:
    limits = []
    for bound, closed, open_ in ((low, "min", "gt"), (high, "max", "lt")):
        if bound:
            # Beyond 2^53, the neighbours of an integer bound are read as the bound itself.
            inclusive = bound.inclusive or (isinstance(bound.value, int) and abs(bound.value) > _SAFE)
            names = (closed, f"{open_}e") if inclusive else (open_, open_)
            limits.append(_Limit(*names, syntax.number(bound.value)))
    return limits


def _lengths(least: int | None, most: int | None) -> list[_Limit]:
    if least is not None and least == most:
        return [_Limit("length", "length", str(least))]
    limits = [_Limit("min", "minLength", str(least))] * bool(least)
    return limits + [_Limit("max", "maxLength", str(most))] * (most is not None)


def bounds_of(low: ir.Bound[str] | None, high: ir.Bound[str] | None) -> dict[str, str]:
    return {name + "e" * bound.inclusive: bound.value for name, bound in (("gt", low), ("lt", high)) if bound}


def _integer(scope: Scope, node: ir.Integer) -> Schema:
    reach = max(abs(node.min.value), abs(node.max.value)) if node.min and node.max else _SAFE + 1
    if scope.plan.dialect.is_v3:
        schema = _z(".number()").then(".int()")
    else:
        schema = _z(".int()") if reach <= _SAFE else Schema(_helper(scope, "integer"))
    limits = _range(node.min, node.max)
    if not node.multiple_of:
        return _limited(scope, schema, limits)
    if reach <= 2**32:  # Zod's own check has a relative tolerance, which matters only for large numbers.
        return _limited(scope, schema, [*limits, _Limit("multipleOf", "multipleOf", str(node.multiple_of))])
    return _limited(scope, schema, limits, f"{scope.helper('exactMultipleOf')}({node.multiple_of})")


def _decimal(scope: Scope, node: ir.Decimal) -> Schema:
    checks = []
    if bounds := bounds_of(node.min, node.max):
        checks.append(_helper(scope, "decimalRange", **bounds))
    if node.max_digits is not None or node.decimal_places is not None:
        checks.append(_helper(scope, "decimalDigits", total=node.max_digits, places=node.decimal_places))
    if node.multiple_of and node.multiple_of.lower().partition("e")[0].strip("+-0."):
        checks.append(call(scope.helper("decimalMultipleOf"), syntax.string(node.multiple_of)))
    return _checked(scope, Schema(_helper(scope, "decimal" if node.numbers else "decimalString")), *checks)


def _string(scope: Scope, node: ir.String) -> Schema:
    schema = _format(scope, node.format) if node.format else _z(".string()")
    regexes = [patterns.to_javascript(pattern) for pattern in node.patterns]
    if node.trimmed and (regexes or size_of(node)):
        return _checked(scope, schema, call(scope.helper("afterTrim"), size_of(node) or "{}", *regexes))
    if not scope.plan.dialect.is_exact and ((node.min_length or 0) > 1 or node.max_length):
        schema = Schema(
            call(scope.helper("byCodePoint"), schema.doc) if node.format else _helper(scope, "unicodeString")
        )
    limits = _lengths(node.min_length, node.max_length) + [_Limit("regex", "regex", regex) for regex in regexes]
    schema = _limited(scope, schema, limits)
    if not any(map(ignores_case, node.patterns)):
        return schema
    return _shown(scope, schema, "{ pattern: undefined, allOf: undefined }")


def ignores_case(pattern: ir.Pattern) -> bool:
    """Whether it has the flag that a pattern of JSON Schema cannot have, and that Zod would silently drop."""
    return "i" in patterns.to_javascript(pattern).rpartition("/")[2]


def _shown(scope: Scope, schema: Schema, keywords: str) -> Schema:
    """Corrects what `z.toJSONSchema` makes of one of Zod's own schemas."""
    return schema if scope.plan.dialect.is_v3 else Schema(call(scope.helper("shownWith"), schema.doc, keywords))


def _format(scope: Scope, name: ir.Format) -> Schema:
    if name == "email":
        return Schema(_helper(scope, "emailAddress"))
    is_v3 = scope.plan.dialect.is_v3
    if name.startswith("uuid"):
        version = name.removeprefix("uuid")
        if is_v3:
            return Schema(f"{scope.helper('versionedUuid')}({version})") if version else _z(".string()").then(".uuid()")
        if version in ("4", "6", "7"):
            return _z(f".uuidv{version}()")
        return _z(f'.uuid({{ version: "v{version}" }})' if version else ".guid()")
    if name == "ipv4" and not is_v3:
        return _z(".ipv4()")
    family, _, form = name.partition("-")
    return Schema(f"{scope.helper(IP_HELPERS[form])}({family[3:]})")


def _bytes(scope: Scope, node: ir.Bytes) -> Schema:
    helper, settings = BYTES_HELPERS.get(node.encoding, ("", ""))
    schema = Schema(f"{scope.helper(helper)}({settings})") if helper else _z(".string()")
    if size := size_of(node):
        encoding = syntax.string("base64" if node.encoding.startswith("base64") else node.encoding)
        return _checked(scope, schema, hugging_call(scope.helper("byteLength"), encoding, size))
    return schema


def size_of(node: ir.String | ir.Bytes | ir.Array | ir.Map) -> Doc | None:
    limits = {"min": node.min_length or None, "max": node.max_length}
    given = {name: limit for name, limit in limits.items() if limit is not None}
    return syntax.value(given) if given else None


def _temporal(scope: Scope, node: ir.Temporal) -> Schema:
    zone = node.zone if node.zone != "optional" and node.unit in ("time", "datetime") else None
    checks = [_helper(scope, "timeRange", **bounds)] if (bounds := bounds_of(node.min, node.max)) else []
    if node.when:
        checks.append(f'{scope.helper("inThe")}("{node.when}")')
    return _checked(scope, Schema(_helper(scope, TIME_HELPERS[node.unit], zone=zone)), *checks)


def _literal(scope: Scope, node: ir.Literal) -> Schema:
    values = [item.value for item in node.values]
    if any(isinstance(item, list | dict) for item in values):
        return Schema(hugging_call(scope.helper("oneOf"), syntax.value(values)))
    is_v3, is_text = scope.plan.dialect.is_v3, all(type(item) is str for item in values)
    if node.names and all(type(item) in (int, float) for item in values):
        members = syntax.value(dict(zip(node.names, values, strict=True)))
        return _z(hugging_call(".nativeEnum", [members, " as const"]) if is_v3 else hugging_call(".enum", members))
    if is_v3 and not is_text:
        each = [_z(call(".literal", syntax.value(item))) for item in values]
        return union(each) if len(each) > 1 else each[0]
    if len(values) == 1 and not node.names:
        return _z(call(".literal", syntax.value(values[0])))
    return _z(hugging_call(".enum" if is_text else ".literal", syntax.value(values)))


# Containers


def array(scope: Scope, node: ir.Array, item: Schema, identity: Doc | None) -> Schema:
    """`identity` is a function whose results tell a set's items apart, where their JSON does not."""
    schema = _z(call(".array", item.doc))
    if not node.is_set or ((node.min_length or 0) <= 1 and node.max_length is None):
        return _limited(scope, schema, _lengths(node.min_length, node.max_length))
    return _checked(scope, schema, call(scope.helper("distinctCount"), *filter(None, [size_of(node), identity])))


def tuple_(scope: Scope, node: ir.Tuple, items: Sequence[Schema], rest: Schema | None) -> Schema:
    if rest and not items:
        return _z(call(".array", rest.doc))
    if not items:  # JSON Schema has no empty list of items.
        return _shown(scope, _z(".tuple([])"), "{ prefixItems: undefined, items: false }")
    required = len(items) - node.optional
    listed = syntax.array((item if index < required else optional(scope, item)).doc for index, item in enumerate(items))
    if not scope.plan.dialect.is_v3:
        return _z(call(".tuple", listed, rest.doc) if rest else hugging_call(".tuple", listed))
    schema = _z(hugging_call(".tuple", listed)).then(*[call(".rest", rest.doc)] if rest else ())
    return (
        Schema([generic(scope.helper("shortTuple"), *both_types(scope, node)), call("", schema.doc)])
        if node.optional
        else schema
    )


def map_(scope: Scope, node: ir.Map, key: Schema, value: Schema, *, finite: bool) -> Schema:
    is_partial = finite and not scope.plan.dialect.is_v3  # There, every record is.
    schema = Schema(call(scope.helper("partialRecord" if is_partial else "record"), key.doc, value.doc))
    return _checked(scope, schema, hugging_call(scope.helper("keyCount"), size)) if (size := size_of(node)) else schema


def integer_key(scope: Scope, bounded: Schema | None) -> Schema:
    return Schema(call(scope.helper("integerKey"), *[bounded.doc] if bounded else ()))


def object_(scope: Scope, node: ir.Object, shape: Doc, extra: Schema | None, *, is_literal: bool) -> Schema:
    dialect, around = scope.plan.dialect, hugging_call if is_literal else call
    if node.extra == "ignore":
        return _z(around(".object", shape))
    if node.extra == "forbid" and dialect.is_v3:
        return _z(around(".object", shape)).then(".strict()")
    if node.extra == "forbid" and dialect.is_exact:
        return _z(around(".strictObject", shape))
    if extra:
        return Schema(call(scope.helper("objectWithRest"), shape, extra.doc))
    return Schema(around(scope.helper("looseObject" if node.extra == "allow" else "strictObject"), shape))


def union(members: Iterable[Schema]) -> Schema:
    return _z(hugging_call(".union", syntax.array(member.doc for member in members)))


def discriminated_union(scope: Scope, key: str, members: Doc, *, optional: bool) -> Schema:
    """With `optional`, some member has a default for the tag, which must not count here."""
    if optional and not scope.plan.dialect.is_v3:
        return _z(
            call(
                ".discriminatedUnion",
                syntax.string(key),
                hugging_call(scope.helper("tagRequired"), syntax.string(key), members),
            )
        )
    return _z(hugging_call(".discriminatedUnion", syntax.string(key), members))


# Modifiers


def _wrapped(scope: Scope, schema: Schema, name: str, *arguments: Doc) -> Schema:
    """A method, except in zod/mini."""
    if scope.plan.dialect.is_mini:
        function = "._default" if name == "default" else f".{name}"
        return _z(call(function, schema.doc, *arguments))
    return schema.then(hugging_call(f".{name}", *arguments) if arguments else f".{name}()")


def nullable(scope: Scope, schema: Schema) -> Schema:
    return _wrapped(scope, schema, "nullable")._replace(not_null=schema)


def optional(scope: Scope, schema: Schema) -> Schema:
    return _wrapped(scope, schema.not_null, "nullish") if schema.not_null else _wrapped(scope, schema, "optional")


def trusted_default(scope: Scope, schema: Schema, function: Doc) -> Schema:
    """A default that does not go through the schema, as Zod 3's own would."""
    if scope.plan.dialect.is_v3:
        return Schema(call(scope.helper("withDefault"), schema.doc, function))
    return _wrapped(scope, schema, "default", function)


def default(scope: Scope, schema: Schema, data: Any, node: ir.Type, *, parse: bool) -> Schema:
    """With `parse`, the default goes through the schema, which fills in what it leaves out."""
    dialect, value = scope.plan.dialect, syntax.value(data)
    method = "prefault" if parse and not dialect.is_v3 else "default"
    is_trusted = dialect.is_v3 and not parse and not surely_fits(scope.plan.contract, data, node)
    type_ = partial(Types(scope, parsed=not parse).of, node)
    if not isinstance(data, list | dict):
        return (
            trusted_default(scope, schema, ["() => ", value]) if is_trusted else _wrapped(scope, schema, method, value)
        )
    # Zod copies at most the top level of a default, so a deeper one needs a function.
    is_deep = any(isinstance(item, list | dict) for item in (data.values() if isinstance(data, dict) else data))
    is_shared = is_deep or is_trusted or not (dialect.is_exact or dialect.is_v3)
    if parse:  # It may hold keys that parsing drops, which TypeScript would refuse.
        value = ["() => (", value, ") as ", type_()] if is_deep else [value, " as ", type_()]
    elif is_shared:  # Without the annotation, TypeScript would not see the tuples in it.
        has_tuple = any(isinstance(one, ir.Tuple) for one in alternatives(scope.plan.contract, node))
        head: Doc = ["(): ", type_(), " => "] if data or has_tuple else "() => "
        value = [head, ["(", value, ")"] if isinstance(data, dict) else value]
    return trusted_default(scope, schema, value) if is_trusted else _wrapped(scope, schema, method, value)


def lazy(schema: Schema, annotation: Doc | None = None) -> Schema:
    head: Doc = ["(): ", annotation, " =>"] if annotation else "() =>"
    body = layout.indent(layout.LINE, schema.doc, layout.if_broken(","))
    return _z(layout.group(".lazy(", head, body, layout.SOFT_LINE, ")"))


def described(scope: Scope, schema: Schema, text: str) -> Schema:
    if not text:
        return schema
    if scope.plan.dialect.is_mini:
        return Schema(call(scope.helper("described"), schema.doc, syntax.prose(text)))
    return schema.then(call(".describe", syntax.prose(text)))


def semantic(scope: Scope, schema: Schema, name: str, *, brand: bool) -> Schema:
    meta = syntax.value({"semanticType": name})
    if scope.plan.dialect.is_mini:
        schema = schema.then(".clone()", hugging_call(".register", "z.globalRegistry", meta))
    elif not scope.plan.dialect.is_v3:
        schema = schema.then(hugging_call(".meta", meta))
    return schema.then(f".brand<{syntax.string(name)}>()") if brand else schema
