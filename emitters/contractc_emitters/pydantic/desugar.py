"""Types that Pydantic has no annotation for, restated as ones that it has and rules. Each accepts the same values."""

from dataclasses import replace

from contractc.api import formats, ir
from contractc_emitters.pydantic.logic import FALSE, INTEGER, STRING, integer, length, negate, test
from contractc_emitters.pydantic.plan import Plan
from contractc_emitters.pydantic.sites import Site, choices, items, within

_ANY = ir.Sort("any", nullable=True)
_TEXT = ir.Var("value", STRING)


def is_python_text(plan: Plan, site: Site) -> bool:
    """Whether a model holds it as the `str` that was sent."""
    match node := site.node:
        case ir.String(format=None):
            return True
        case ir.String(format="email") if not node.patterns:
            return site in plan.as_sent
        case ir.String() if node != ir.String(format=node.format):
            return True
        case ir.Bytes() if node.encoding != "utf8":
            return True
    return isinstance(node, ir.String | ir.Url | ir.Bytes) and site in plan.as_sent


def has_text_keys(plan: Plan, site: Site) -> bool:
    """Whether a map's keys equal the strings that were sent."""
    assert isinstance(site.node, ir.Map)
    keys = choices(plan.contract, replace(site, node=site.node.key))
    return all(isinstance(key.node, ir.Literal) or is_python_text(plan, key) for key in keys)


def is_python_set(plan: Plan, site: Site) -> bool:
    """Python cannot hash lists and models, and takes True for 1."""
    if not (isinstance(site.node, ir.Array) and site.node.is_set) or site in plan.as_sent:
        return False
    nodes = [inner.node for inner in within(plan.contract, items(plan.contract, (site,)))]
    kinds = {type(value.value) for node in nodes if isinstance(node, ir.Literal) for value in node.values}
    kinds |= {bool for node in nodes if isinstance(node, ir.Boolean)}
    kinds |= {int for node in nodes if isinstance(node, ir.Integer | ir.Number | ir.Decimal)}
    is_hashable = not any(isinstance(node, ir.Array | ir.Map | ir.Object | ir.Unknown | ir.Opaque) for node in nodes)
    return is_hashable and kinds.isdisjoint({list, dict}) and not (bool in kinds and kinds & {int, float})


def simpler(plan: Plan, site: Site) -> ir.Type:
    match node := site.node:
        case ir.Never():
            return ir.checked(ir.Unknown(), (ir.Rule(FALSE, "type", ("no value is allowed",)),))
        case ir.Literal() if any(type(value.value) in (float, list, dict) for value in node.values):
            return _listed(node)
        case ir.Literal(names=()) if {bool, int} <= {type(value.value) for value in node.values}:
            flags = [value for value in node.values if type(value.value) is bool]
            return ir.union(ir.literal(*(value for value in node.values if value not in flags)), ir.literal(*flags))
        case ir.Temporal(unit="time") if node.zone != "optional":
            zoned = test("has_zone", ir.Var("value", ir.Sort("time")))
            rule = ir.Rule(zoned if node.zone == "required" else negate(zoned), "zone", (f"a zone is {node.zone}",))
            return ir.checked(replace(node, zone="optional"), (rule,))
        case ir.String(format=str(name)) if name.startswith("uuid") and is_python_text(plan, site):
            return replace(node, format=None, patterns=(_spelling(node), *node.patterns))
        case ir.String(patterns=(first, *others)) if others:
            text = ir.Call("trim", (_TEXT,), STRING) if node.trimmed else _TEXT
            rules = tuple(ir.Rule(ir.Matches(text, one), "pattern", (f"must match {one.source}",)) for one in others)
            return ir.checked(replace(node, patterns=(first,)), rules)
        case ir.Bytes() if node.encoding != "utf8":
            return _encoded(node)
        case ir.Bytes(min_length=None, max_length=None) if is_python_text(plan, site):
            return ir.String()
        case ir.Tuple() if node.optional:
            shorter = (ir.Tuple(node.items[:size]) for size in range(len(node.items) - node.optional, len(node.items)))
            return ir.union(*shorter, replace(node, optional=0))
    return node


def sizes(size: ir.Expr, least: int | None, most: int | None, unit: str) -> tuple[ir.Rule, ...]:
    rules = []
    if least:
        rules.append(ir.Rule(test("ge", size, integer(least)), "too_short", (f"must have at least {least} {unit}",)))
    if most is not None:
        rules.append(ir.Rule(test("le", size, integer(most)), "too_long", (f"must have at most {most} {unit}",)))
    return tuple(rules)


def _listed(node: ir.Literal) -> ir.Type:
    """`Literal` takes no floats, lists or dicts."""

    def among(types: tuple[type, ...], base: ir.Type, sort: ir.Sort) -> ir.Type:
        values = [value.value for value in node.values if type(value.value) in types]
        found = test("contains", ir.Const(ir.Json.of(values), ir.Sort("list", sort)), ir.Var("value", sort))
        message = f"expected one of {', '.join(value.text for value in node.values)}"
        return ir.checked(base, (ir.Rule(found, "literal", (message,)),)) if values else ir.Never()

    plain = ir.literal(*(value for value in node.values if type(value.value) in (str, int, bool)))
    return ir.union(plain, among((float,), ir.Number(), ir.Sort("number")), among((list, dict), ir.Unknown(), _ANY))


def _spelling(node: ir.Type) -> ir.Pattern:
    pattern = formats.pattern(node)
    assert pattern, node
    return pattern


def _encoded(node: ir.Bytes) -> ir.Type:
    """Pydantic sets these encodings for a whole model at once, or reads them laxly."""
    pattern = (_spelling(node),)
    if node.encoding == "hex":
        return ir.String(node.min_length and 2 * node.min_length, node.max_length and 2 * node.max_length, pattern)
    padding = integer(0)
    for count in (1, 2):
        is_padded = test("ends_with", _TEXT, ir.Const(ir.Json.of("=" * count), STRING))
        padding = ir.Call("if", (is_padded, integer(count), padding), INTEGER)
    digits = ir.Call("sub", (length(_TEXT), padding), INTEGER)
    size = ir.Call("floordiv", (ir.Call("mul", (digits, integer(3)), INTEGER), integer(4)), INTEGER)
    return ir.checked(ir.String(patterns=pattern), sizes(size, node.min_length, node.max_length, "bytes"))
