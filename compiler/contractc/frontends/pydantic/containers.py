"""Lists, tuples, mappings and unions."""

from dataclasses import replace

from contractc import ir
from contractc.frontends.pydantic.constraints import constrained
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.known import describe_function
from contractc.frontends.pydantic.marks import marked
from contractc.frontends.pydantic.schemas import choices_of, followed
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.skipping import hidden_choices
from contractc.frontends.pydantic.translator import validators
from contractc.frontends.python.outline import function_span

_ANY: Node = {"type": "any"}
_SCALAR = ir.union(ir.String(), ir.Number(), ir.Boolean(), ir.Null())
_NUMBER_KEY = ir.String(patterns=(ir.Pattern(r"^([+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?|-?inf|nan)$"),))


def _is_filtered(node: Node, scope: Scope) -> bool:
    """Whether its serializer leaves out some items."""
    return scope.view == "output" and node.get("serialization", _ANY)["type"].startswith("include-exclude")


def array(node: Node, scope: Scope) -> ir.Type:
    node = {**node, "min_length": 0} if _is_filtered(node, scope) else node
    items = node.get("items_schema", _ANY)
    item = scope.lower(items, scope)
    is_set = node["type"] in ("set", "frozenset")
    if is_set and item == ir.Unknown() and scope.view == "input":
        item = _SCALAR  # Lists and objects cannot be hashed.
    if not (node.get("min_length") or "max_length" in node):
        return ir.Array(item, is_set=is_set)
    # A serializer can make distinct items look alike.
    sized = constrained(ir.Array(item, is_set=is_set and not (scope.respelled and scope.view == "output")), node)
    merges = is_set and validators.changes_value(items, scope)
    if merges and scope.view == "input" and not (found := validators.size_check(node, scope)).lost:
        return ir.checked(ir.Array(item, node.get("min_length") or None), found.rules)
    shrinks = items.get("on_error") == "omit" or merges
    return _without_maximum(sized, scope) if shrinks else sized


def _without_maximum(sized: ir.Type, scope: Scope) -> ir.Type:
    """For a container whose size is taken after its items were merged or dropped."""
    if scope.view == "output" or not isinstance(sized, ir.Array | ir.Map):
        return sized
    message = "Items may be merged or dropped as they are validated, so the size is not checked exactly. "
    scope.lose("constraint", message + "Limit a plain list instead.")
    return replace(sized, max_length=None)


def tuple_(node: Node, scope: Scope) -> ir.Type:
    items = tuple(scope.lower(item, scope) for item in node["items_schema"])
    if _is_filtered(node, scope):
        return ir.Array(ir.union(*items))
    repeated = node.get("variadic_item_index")
    if repeated is None:
        return ir.Tuple(items)
    if len(items) == 1:
        return constrained(ir.Array(items[0]), node)
    if repeated < len(items) - 1 or node.keys() & {"min_length", "max_length"}:
        scope.lose("constraint", "Only the start of this variadic tuple is checked exactly. Use a model or a list.")
    return ir.Tuple(items[:repeated], rest=ir.union(*items[repeated:]))


def mapping(node: Node, scope: Scope) -> ir.Type:
    node = {**node, "min_length": 0} if _is_filtered(node, scope) else node
    keys = node.get("keys_schema", _ANY)
    sized = constrained(ir.Map(_key(keys, scope), scope.lower(node.get("values_schema", _ANY), scope)), node)
    return _without_maximum(sized, scope) if "max_length" in node and validators.changes_value(keys, scope) else sized


def _key(node: Node, scope: Scope) -> ir.Type:
    """JSON keys are text, whatever their type in Python."""
    if mark := marked(node):
        return scope.lower(node, scope) if node["type"] == "str" else _key(mark.node, scope)
    type_ = scope.lower(node, scope)
    if isinstance(type_, ir.Ref):
        target = followed(node, scope.shared)
        while target["type"] == "function-after" and "ref" not in target:  # As `use_enum_values` adds.
            target = followed(target["schema"], scope.shared)
        if target["type"] == "enum" and all(isinstance(member.value, str) for member in target["members"]):
            return type_
        is_record = target["type"] in ("model", "dataclass", "typed-dict") or target["type"].startswith("function")
        type_ = ir.Opaque("key") if is_record else scope.lower({k: v for k, v in target.items() if k != "ref"}, scope)
    text = _as_text(type_, scope)
    if text is None and scope.view == "input":
        scope.lose("key", "Keys of this type are not checked. Use strings, integers, enums or literals as keys.")
    return text or ir.String()


def _as_text(type_: ir.Type, scope: Scope) -> ir.Type | None:
    match type_:
        case ir.String() | ir.Integer() | ir.Url() | ir.Bytes() | ir.Temporal() | ir.Checked(inner=ir.String()):
            return type_
        case ir.Unknown():
            return ir.String()
        case ir.Decimal():
            return replace(type_, numbers=False)
        case ir.Boolean():
            return ir.Literal((ir.Json.of("true"), ir.Json.of("false")))
        case ir.Number(min=None, max=None, multiple_of=None):
            return _NUMBER_KEY
        case ir.Literal() if all(type(value.value) in (str, int, bool, float) for value in type_.values):
            # Only an enum reads its number back from a key; a Literal compares it with the text.
            readable = type_.names or scope.view == "output"
            texts = [
                v if v.text[0] == '"' else ir.Json.of(v.text) for v in type_.values if readable or v.text[0] == '"'
            ]
            return ir.literal(*texts)
        case ir.Union() if ir.String() in type_.members:
            return ir.String()
        case ir.Union() if all(isinstance(m, ir.String | ir.Literal) for m in type_.members):
            members = [_as_text(member, scope) for member in type_.members]
            return None if None in members else ir.union(*filter(None, members))
        case _:
            return None


def union(node: Node, scope: Scope) -> ir.Type:
    hidden = hidden_choices(node, scope)
    choices = [choice for choice in choices_of(node) if id(choice) not in hidden]
    # No JSON is a class or a function, so none comes in as one.
    sendable = [choice for choice in choices if choice["type"] not in ("is-subclass", "callable")]
    members = [scope.lower(choice, scope) for choice in (scope.view == "input" and sendable) or choices]
    others = ir.union(*(scope.lower(choice, scope) for choice in hidden.values()))
    parts = others.members if isinstance(others, ir.Union) and not others.tag else (others,)
    # `Literal["a"] | Literal["b"]` is one list of values.
    values = [value for member in members if isinstance(member, ir.Literal) for value in member.values]
    shown = (ir.literal(*values) if isinstance(member, ir.Literal) else member for member in members)
    return ir.union(*shown, ir.Union(parts, hidden=tuple(range(len(parts)))))


def tagged_union(node: Node, scope: Scope) -> ir.Type:
    """The tag is given by field name here; `resolve` finds its keys once the members are lowered."""
    tags: dict[ir.Type, list[ir.Json | None]] = {}
    for tag, choice in node["choices"].items():
        tags.setdefault(scope.lower(choice, scope), []).append(plain_json(tag))
    skipped = {scope.lower(choice, scope) for choice in hidden_choices(node, scope).values()}
    hidden = tuple(position for position, member in enumerate(tags) if member in skipped)
    chooser = node["discriminator"]
    if callable(chooser):
        found = validators.context_of(scope).preparation(node) if scope.view == "input" else validators.Preparation()
        if found.lost:
            message = f"The discriminator {describe_function(chooser)} runs only in the backend, so whatever fits any "
            message += f"member may be accepted: {found.lost}. Discriminate on a Literal field."
            scope.lose("discriminator", message, found.lost.span or function_span(chooser), chooser)
        members = (ir.Union((member,), hidden=(0,)) if member in skipped else member for member in tags)
        return ir.checked(ir.union(*members), (), tuple(filter(None, [found.step])))
    while not isinstance(chooser, str):
        chooser = chooser[0]
    return ir.Union(
        tuple(tags), ir.Tag((chooser,), tuple(tuple(filter(None, values)) for values in tags.values())), hidden=hidden
    )
