"""The limits of a node that a validation library would not check just as the contract means them."""

from collections.abc import Iterator

from contractc.api import formats, ir, patterns
from contractc_emitters.zod import constructors, syntax
from contractc_emitters.zod.identity import set_identity
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc


def checks(scope: Scope, node: ir.Type) -> Iterator[Doc]:
    """In order: each counts on those before it."""

    def helper(name: str, *arguments: Doc | None) -> Doc:
        return syntax.call(scope.helper(name), *filter(None, arguments))

    def settings(**given: object) -> Doc:
        return syntax.value({key: item for key, item in given.items() if item is not None})

    def spelled(name: str) -> Iterator[Doc]:
        if pattern := formats.pattern(node):
            yield helper("formatted", syntax.string(name), patterns.to_javascript(pattern))

    size = constructors.size_of(node) if isinstance(node, ir.String | ir.Bytes | ir.Array | ir.Map) else None
    bounds = constructors.bounds_of(node.min, node.max) if isinstance(node, ir.Decimal | ir.Temporal) else None
    match node:
        case ir.Integer() | ir.Number() if node.multiple_of:
            yield helper("exactMultipleOf" if node.kind == "integer" else "nearMultipleOf", str(node.multiple_of))
        case ir.String():
            if node.format == "email":
                yield helper("emailAddress")
            elif node.format and not formats.pattern(node):
                family, _, form = node.format.partition("-")
                yield helper(constructors.IP_HELPERS[form], family[3:])
            yield from spelled(node.format or "")
            regexes = [patterns.to_javascript(pattern) for pattern in node.patterns]
            if node.trimmed and (size or regexes):
                yield helper("afterTrim", size or "{}", *regexes)
            else:
                yield from [helper("textLength", size)] if size else ()
                yield from (helper("formatted", '"format"', regex) for regex in regexes)
        case ir.Decimal():
            yield from spelled("decimal")
            yield from [helper("decimalRange", syntax.value(bounds))] if bounds else ()
            if node.max_digits is not None or node.decimal_places is not None:
                yield helper("decimalDigits", settings(total=node.max_digits, places=node.decimal_places))
            if node.multiple_of and formats.read("decimal", node.multiple_of):
                yield helper("decimalMultipleOf", syntax.string(node.multiple_of))
        case ir.Url():
            flags = {"hostRequired": node.host_required or None, "multiHost": node.multi_host or None}
            yield helper("absoluteUrl", settings(schemes=node.schemes or None, **flags))
            yield from checks(scope, ir.Bytes(max_length=node.max_length))  # Pydantic counts bytes here.
        case ir.Bytes():
            if node.encoding != "utf8":  # Not by pattern, which would run out of stack on a long text.
                yield helper(*constructors.BYTES_HELPERS[node.encoding])
            encoding = "base64" if node.encoding.startswith("base64") else node.encoding
            yield from [helper("byteLength", syntax.string(encoding), size)] if size else ()
        case ir.Temporal():
            has_zone = node.zone != "optional" and node.unit in ("time", "datetime")
            yield helper(constructors.TIME_HELPERS[node.unit], settings(zone=node.zone) if has_zone else None)
            yield from [helper("timeRange", syntax.value(bounds))] if bounds else ()
            yield from [helper("inThe", syntax.string(node.when))] if node.when else ()
        case ir.Array(is_set=True) if size:
            yield helper("distinctCount", size, set_identity(scope, node.item))
        case ir.Map() if size:
            yield helper("keyCount", size)
        case ir.Literal():
            among = syntax.value([value.value for value in node.values])
            test = ["(value) => ", among, f".some((one) => {scope.helper('equal')}(one, value))"]
            words = f"Expected one of {', '.join(value.text for value in node.values)}"
            yield helper("ruleCheck", test, syntax.string(words))
