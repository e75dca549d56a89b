"""How Zod spells each thing. Where no built-in agrees with the backend, a runtime helper stands in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from contractc.api import ir, layout, patterns
from contractc_emitters.zod import syntax
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc, call, hugging_call

IMPORT = 'import * as z from "zod";'

_SAFE = 2**53 - 1
_OBJECTS = {"ignore": ".object", "forbid": ".strictObject"}
_PLAIN: Mapping[type, str] = {
    ir.Unknown: "unknown",
    ir.Opaque: "unknown",
    ir.Never: "never",
    ir.Null: "null",
    ir.Boolean: "boolean",
}
_TEMPORAL = {"date": "isoDate", "time": "isoTime", "datetime": "isoDateTime", "duration": "isoDuration"}
_IP = {"": "ipAddress", "network": "ipNetwork", "interface": "ipInterface"}
_BYTES = {
    "hex": ("hexBytes", ""),
    "base64": ("base64Bytes", ""),
    "base64-padded": ("paddedBase64", ""),
    "base64url-padded": ("paddedBase64", "{ urlSafe: true }"),
}


class Schema(NamedTuple):
    """An expression as a chain of calls: `z`, then `.string()`, then `.min(1)`."""

    head: Doc
    links: tuple[Doc, ...] = ()

    def then(self, *links: Doc) -> "Schema":
        return Schema(self.head, self.links + links)

    def check(self, *checks: Doc) -> "Schema":
        return self.then(call(".check", *checks)) if checks else self

    @property
    def doc(self) -> Doc:
        # As in Prettier, a short chain breaks inside its last call, and a longer one at every call.
        is_named = self.head != "z" and isinstance(self.head, str) and not self.head.endswith(")")
        ends_in_block = len(self.links) == 2 and [layout.flat(link) is None for link in self.links] == [False, True]
        if len(self.links) <= 1 + is_named or ends_in_block:
            return layout.group(self.head, *self.links)
        first, rest = self.links[:is_named], self.links[is_named:]
        return layout.group(self.head, *first, layout.indent([[layout.SOFT_LINE, link] for link in rest]))


def _z(link: Doc) -> Schema:
    return Schema("z", (link,))


def _helper(scope: Scope, name: str, **settings: object) -> Doc:
    """A helper's call, with those of its settings that are set."""
    given = {key: item for key, item in settings.items() if item is not None}
    return hugging_call(scope.helper(name), syntax.value(given)) if given else f"{scope.helper(name)}()"


# Scalars


def scalar(scope: Scope, node: ir.Type) -> Schema:
    match node:
        case ir.String():
            return _string(scope, node)
        case ir.Integer():
            return _integer(scope, node)
        case ir.Number():
            step = node.multiple_of and f"{scope.helper('nearMultipleOf')}({syntax.number(node.multiple_of)})"
            return _z(".number()").then(*_range(node.min, node.max)).check(*[step] if step else ())
        case ir.Literal():
            return _literal(scope, node)
        case ir.Temporal():
            return _temporal(scope, node)
        case ir.Decimal():
            return _decimal(scope, node)
        case ir.Bytes():
            return _bytes(scope, node)
        case ir.Url():
            flags = {"hostRequired": node.host_required or None, "multiHost": node.multi_host or None}
            url = Schema(_helper(scope, "absoluteUrl", schemes=node.schemes or None, **flags))
            if node.max_length is None:
                return url
            limit = syntax.value({"max": node.max_length})  # Pydantic counts bytes here, not characters.
            return url.check(hugging_call(scope.helper("byteLength"), '"utf8"', limit))
    return _z(f".{_PLAIN[type(node)]}()")


def _range(low: ir.Bound[Any] | None, high: ir.Bound[Any] | None) -> list[str]:
    links = []
    for bound, closed, open_ in ((low, "min", "gt"), (high, "max", "lt")):
        if bound:
            # Beyond 2^53, the neighbours of an integer bound are read as the bound itself.
            inclusive = bound.inclusive or (isinstance(bound.value, int) and abs(bound.value) > _SAFE)
            links.append(f".{closed if inclusive else open_}({syntax.number(bound.value)})")
    return links


def _lengths(least: int | None, most: int | None) -> list[str]:
    if least is not None and least == most:
        return [f".length({least})"]
    return [f".min({least})"] * bool(least) + [f".max({most})"] * (most is not None)


def _bounds(low: ir.Bound[str] | None, high: ir.Bound[str] | None) -> dict[str, str]:
    return {name + "e" * bound.inclusive: bound.value for name, bound in (("gt", low), ("lt", high)) if bound}


def _integer(scope: Scope, node: ir.Integer) -> Schema:
    reach = max(abs(node.min.value), abs(node.max.value)) if node.min and node.max else _SAFE + 1
    schema = _z(".int()") if reach <= _SAFE else Schema(_helper(scope, "integer"))
    schema = schema.then(*_range(node.min, node.max))
    if not node.multiple_of:
        return schema
    if reach <= 2**32:  # Zod's own check has a relative tolerance, which matters only for large numbers.
        return schema.then(f".multipleOf({node.multiple_of})")
    return schema.check(f"{scope.helper('multipleOf')}({node.multiple_of})")


def _decimal(scope: Scope, node: ir.Decimal) -> Schema:
    checks = []
    if bounds := _bounds(node.min, node.max):
        checks.append(_helper(scope, "decimalRange", **bounds))
    if node.max_digits is not None or node.decimal_places is not None:
        checks.append(_helper(scope, "decimalDigits", total=node.max_digits, places=node.decimal_places))
    if node.multiple_of and node.multiple_of.lower().partition("e")[0].strip("+-0."):
        checks.append(call(scope.helper("decimalMultipleOf"), syntax.string(node.multiple_of)))
    return Schema(_helper(scope, "decimal" if node.numbers else "decimalString")).check(*checks)


def _string(scope: Scope, node: ir.String) -> Schema:
    schema = _format(scope, node.format) if node.format else _z(".string()")
    regexes = [call(".regex", patterns.to_javascript(pattern)) for pattern in node.patterns]
    if not node.trimmed:
        return schema.then(*_lengths(node.min_length, node.max_length), *regexes)
    checks: list[Doc] = [f"z.minLength({node.min_length})"] if node.min_length else []
    checks += [f"z.maxLength({node.max_length})"] * (node.max_length is not None) + [["z", link] for link in regexes]
    return schema.check(call(scope.helper("afterTrim"), *checks)) if checks else schema


def _format(scope: Scope, name: ir.Format) -> Schema:
    if name == "email":
        return Schema(_helper(scope, "emailAddress"))
    if name.startswith("uuid"):
        version = name.removeprefix("uuid")
        if version in ("4", "6", "7"):
            return _z(f".uuidv{version}()")
        return _z(f'.uuid({{ version: "v{version}" }})' if version else ".guid()")
    if name == "ipv4":
        return _z(".ipv4()")
    family, _, form = name.partition("-")
    return Schema(f"{scope.helper(_IP[form])}({family[3:]})")


def _bytes(scope: Scope, node: ir.Bytes) -> Schema:
    helper, settings = _BYTES.get(node.encoding, ("", ""))
    schema = Schema(f"{scope.helper(helper)}({settings})") if helper else _z(".string()")
    if size := _size(node):
        encoding = syntax.string("base64" if node.encoding.startswith("base64") else node.encoding)
        return schema.check(hugging_call(scope.helper("byteLength"), encoding, size))
    return schema


def _size(node: ir.Bytes | ir.Array | ir.Map) -> Doc | None:
    limits = {"min": node.min_length or None, "max": node.max_length}
    given = {name: limit for name, limit in limits.items() if limit is not None}
    return syntax.value(given) if given else None


def _temporal(scope: Scope, node: ir.Temporal) -> Schema:
    zone = node.zone if node.zone != "optional" and node.unit in ("time", "datetime") else None
    checks = [_helper(scope, "timeRange", **bounds)] if (bounds := _bounds(node.min, node.max)) else []
    if node.when:
        checks.append(f'{scope.helper("inThe")}("{node.when}")')
    return Schema(_helper(scope, _TEMPORAL[node.unit], zone=zone)).check(*checks)


def _literal(scope: Scope, node: ir.Literal) -> Schema:
    values = [item.value for item in node.values]
    if any(isinstance(item, list | dict) for item in values):
        return Schema(hugging_call(scope.helper("oneOf"), syntax.value(values)))
    if node.names and all(type(item) in (int, float) for item in values):
        return _z(hugging_call(".enum", syntax.value(dict(zip(node.names, values, strict=True)))))
    if len(values) == 1 and not node.names:
        return _z(call(".literal", syntax.value(values[0])))
    return _z(hugging_call(".enum" if all(type(item) is str for item in values) else ".literal", syntax.value(values)))


# Containers


def array(scope: Scope, node: ir.Array, item: Schema, identity: Doc | None) -> Schema:
    """`identity` is a function whose results tell a set's items apart, where their JSON does not."""
    schema = _z(call(".array", item.doc))
    if not node.is_set or ((node.min_length or 0) <= 1 and node.max_length is None):
        return schema.then(*_lengths(node.min_length, node.max_length))
    return schema.check(call(scope.helper("distinctCount"), *filter(None, [_size(node), identity])))


def tuple_(items: Sequence[Schema], optional_count: int, rest: Schema | None) -> Schema:
    if rest and not items:
        return _z(call(".array", rest.doc))
    required = len(items) - optional_count
    listed = syntax.array((item if index < required else optional(item)).doc for index, item in enumerate(items))
    return _z(call(".tuple", listed, rest.doc) if rest else hugging_call(".tuple", listed))


def map_(scope: Scope, node: ir.Map, key: Schema, value: Schema, *, finite: bool) -> Schema:
    schema = Schema(call(scope.helper("partialRecord" if finite else "record"), key.doc, value.doc))
    return schema.check(hugging_call(scope.helper("keyCount"), size)) if (size := _size(node)) else schema


def integer_key(scope: Scope, bounded: Schema | None) -> Schema:
    return Schema(call(scope.helper("integerKey"), *[bounded.doc] if bounded else ()))


def object_(scope: Scope, node: ir.Object, lines: Sequence[Doc], extra: Schema | None) -> Schema:
    if node.extra == "allow":
        schema = Schema(hugging_call(scope.helper("looseObject"), syntax.block(lines)))
        return schema.then(call(".catchall", extra.doc)) if extra else schema
    return _z(hugging_call(_OBJECTS[node.extra], syntax.block(lines)))


def union(members: Iterable[Schema]) -> Schema:
    return _z(hugging_call(".union", syntax.array(member.doc for member in members)))


def discriminated_union(scope: Scope, key: str, members: Doc, *, optional: bool) -> Schema:
    """With `optional`, some member has a default for the tag, which must not count here."""
    if optional:
        return _z(call(".discriminatedUnion", syntax.string(key), hugging_call(scope.helper("tagRequired"), members)))
    return _z(hugging_call(".discriminatedUnion", syntax.string(key), members))


# Modifiers


def nullable(schema: Schema) -> Schema:
    return schema.then(".nullable()")


def optional(schema: Schema) -> Schema:
    if schema.links[-1:] == (".nullable()",):
        return Schema(schema.head, (*schema.links[:-1], ".nullish()"))
    return schema.then(".optional()")


def default(schema: Schema, data: Any, type_: Callable[[], Doc], *, parse: bool) -> Schema:
    """With `parse`, the default goes through the schema, which fills in what it leaves out."""
    method, value = ".prefault" if parse else ".default", syntax.value(data)
    if not isinstance(data, list | dict):
        return schema.then(call(method, value))
    # Zod copies only the top level of a default, so a deeper one needs a function.
    is_deep = any(isinstance(item, list | dict) for item in (data.values() if isinstance(data, dict) else data))
    if parse:  # It may hold keys that parsing drops, which TypeScript would refuse.
        value = ["() => (", value, ") as ", type_()] if is_deep else [value, " as ", type_()]
    elif is_deep:  # Without the annotation, TypeScript would not see the tuples in it.
        value = ["(): ", type_(), " => ", ["(", value, ")"] if isinstance(data, dict) else value]
    return schema.then(hugging_call(method, value))


def lazy(schema: Schema, annotation: Doc | None = None) -> Schema:
    head: Doc = ["(): ", annotation, " =>"] if annotation else "() =>"
    body = layout.indent(layout.LINE, schema.doc, layout.if_broken(","))
    return _z(layout.group(".lazy(", head, body, layout.SOFT_LINE, ")"))


def semantic(schema: Schema, name: str, *, brand: bool) -> Schema:
    schema = schema.then(hugging_call(".meta", syntax.value({"semanticType": name})))
    return schema.then(f".brand<{syntax.string(name)}>()") if brand else schema


# Types


def inferred(schema_name: str) -> Doc:
    return _generic("z.infer", f"typeof {schema_name}")


def brand_type(name: str) -> str:
    return f"z.$brand<{syntax.string(name)}>"


def class_of(kind: str, *arguments: Doc) -> Doc:
    """The type of a schema, such as `z.ZodArray<z.ZodString>` for the kind `Array`."""
    return _generic(f"z.Zod{kind}", *arguments) if arguments else f"z.Zod{kind}"


def _generic(name: str, *arguments: Doc) -> Doc:
    listed = layout.join([",", layout.LINE], arguments)
    return layout.group(f"{name}<", layout.indent(layout.SOFT_LINE, listed), layout.SOFT_LINE, ">")
