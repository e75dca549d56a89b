"""Which kinds of JSON value a node may accept."""

from collections.abc import Iterable, Iterator

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.schemas import choices_of, followed, function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.context import Context
from contractc.pyeval import types

KINDS = frozenset({"null", "boolean", "number", "string", "list", "map"})
THROUGH = {
    "json-or-python": "json_schema", "lax-or-strict": "strict_schema", "custom-error": "schema", "default": "schema",
    "function-after": "schema",
}  # fmt: skip
LISTS = ("list", "set", "frozenset", "tuple", "deque", "generator")
_BY_TYPE = {
    "none": "null", "bool": "boolean", "int": "number", "float": "number", "decimal": "number string",
    "named-tuple": "list map", "call": "list map", "missing-sentinel": "",
    **dict.fromkeys(("str", "bytes", "uuid", "url", "multi-host-url", "json"), "string"),
    **dict.fromkeys(("date", "time", "datetime", "timedelta"), "string"),
    **dict.fromkeys(LISTS, "list"),
    **dict.fromkeys(("dict", "model-fields", "dataclass-args", "typed-dict", "tagged-union"), "map"),
}  # fmt: skip
_BY_CLASS = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    list: "list",
    dict: "map",
}


def alternatives(node: Node, context: Context, depth: int = 0) -> Iterator[Node]:
    """The nodes that may first read a value: no union, reference or validator that runs afterwards."""
    node = followed(node, context.shared) if depth < 20 else {"type": "any"}
    kind = node["type"]
    if kind in THROUGH or (kind in ("function-before", "function-wrap") and known.is_transparent(function_of(node))):
        yield from alternatives(node[THROUGH.get(kind, "schema")], context, depth + 1)
    elif kind == "model" and node.get("root_model"):
        yield from alternatives(node["schema"], context, depth + 1)
    elif kind == "nullable":
        yield {"type": "none"}
        yield from alternatives(node["schema"], context, depth + 1)
    elif kind in ("union", "tagged-union"):
        for choice in choices_of(node):
            yield from alternatives(choice, context, depth + 1)
    elif kind == "chain":
        yield from alternatives(node["steps"][0], context, depth + 1)
    else:
        yield node


def kinds_of(node: Node, context: Context) -> frozenset[str]:
    return frozenset().union(*(_own_kinds(each, context) for each in alternatives(node, context)))


def kind_of(spelled: ir.Json) -> str:
    return _BY_CLASS[type(spelled.value)]


def _own_kinds(node: Node, context: Context) -> Iterable[str]:
    kind = node["type"]
    if kind in ("model", "dataclass"):
        return kinds_of(node["schema"], context)
    if kind == "literal" or (kind == "enum" and node["cls"]._missing_.__module__ == "enum"):
        spelled = map(plain_json, node.get("expected") or node["members"])
        return {kind_of(each) for each in spelled if each}
    if kind == "function-plain" and known.format_of(function_of(node)):
        return ("string",)
    return _BY_TYPE[kind].split() if kind in _BY_TYPE else KINDS


def holds_objects(node: Node, context: Context, depth: int = 0) -> bool:
    """Whether a parser may hand on something other than what was sent."""
    for each in alternatives(node, context):
        parts = [each[key] for key in ("items_schema", "values_schema") if key in each]
        parts = [item for part in parts for item in (part if isinstance(part, list) else [part])]
        is_plain = each["type"] in ("any", "literal", "dict", *LISTS) or "map" not in _own_kinds(each, context)
        if depth > 8 or not is_plain or any(holds_objects(part, context, depth + 1) for part in parts):
            return True
    return False


def json_type(kinds: Iterable[str], node: Node | None, context: Context) -> types.Type:
    """What `json.loads` gives for values of some kinds."""
    if (kinds := frozenset(kinds)) == KINDS:
        return types.JSON
    numbers = (
        {each["type"] for each in alternatives(node, context) if "number" in _own_kinds(each, context)}
        if node
        else set()
    )
    members: dict[str, types.Type] = {
        "null": types.NONE, "boolean": types.BOOL, "number": types.INT if numbers == {"int"} else types.REAL,
        "string": types.STR, "list": types.JSON_LIST, "map": types.JSON_DICT,
    }  # fmt: skip
    return types.join(*(type_ for kind, type_ in members.items() if kind in kinds))
