"""The keys of a core schema that we know, so that any other is reported rather than ignored."""

from contractc.frontends.pydantic.schemas import RECORDS, body_of, fields_of
from contractc.frontends.pydantic.scope import DUMP_VARIANTS, Node, Scope

_BOUNDS = "gt ge lt le"
_SIZE = "min_length max_length"
_FIELD = "name schema validation_alias serialization_alias serialization_exclude serialization_exclude_if"
_ERROR = "custom_error_type custom_error_message custom_error_context"

# Each is lowered, is reported where it is lowered, or changes no verdict on JSON but by lax coercion.
_KEYS = {
    "any none bool complex": "",
    "int": f"{_BOUNDS} multiple_of",
    "float": f"{_BOUNDS} multiple_of allow_inf_nan",
    "decimal": f"{_BOUNDS} multiple_of allow_inf_nan max_digits decimal_places",
    "fraction timedelta": _BOUNDS,
    "str": f"{_SIZE} pattern regex_engine strip_whitespace to_lower to_upper ascii_only coerce_numbers_to_str",
    "bytes": _SIZE,
    "uuid": "version",
    "url multi-host-url": "max_length allowed_schemes host_required default_host default_port default_path "
    "preserve_empty_path",
    "date": f"{_BOUNDS} now_op",
    "time": f"{_BOUNDS} tz_constraint",
    "datetime": f"{_BOUNDS} now_op tz_constraint",
    "literal": "expected",
    "enum": "cls members sub_type missing",
    "list deque generator set frozenset": f"{_SIZE} items_schema",
    "tuple": f"{_SIZE} items_schema variadic_item_index",
    "dict frozendict ordered-dict counter": f"{_SIZE} keys_schema values_schema",
    "nullable json missing-sentinel": "schema",
    "union": f"{_ERROR} choices mode auto_collapse",
    "tagged-union": f"{_ERROR} choices discriminator",
    "model": "cls generic_origin schema config custom_init root_model post_init revalidate_instances",
    "model-fields": "model_name fields computed_fields extra_behavior extras_schema extras_keys_schema",
    "dataclass": "cls cls_name generic_origin schema config fields post_init revalidate_instances slots",
    "dataclass-args": "dataclass_name fields computed_fields extra_behavior collect_init_only",
    "typed-dict": "cls cls_name config fields computed_fields extra_behavior extras_schema extras_keys_schema total",
    "named-tuple": "cls cls_name fields",
    "model-field named-tuple-field": _FIELD,
    "dataclass-field": f"{_FIELD} kw_only init init_only",
    "typed-dict-field": f"{_FIELD} required",
    "computed-field": "property_name return_schema alias serialization_exclude_if",
    "function-after function-before function-wrap function-plain": "function schema json_schema_input_schema",
    "chain": "steps",
    "default": "schema default default_factory default_factory_takes_data on_error validate_default copy_default",
    "definitions": "schema definitions",
    "json-or-python": "json_schema python_schema",
    "lax-or-strict": "lax_schema strict_schema",
    "custom-error": f"{_ERROR} schema",
}
_ON_ANY = "type ref metadata serialization strict frozen fail_fast from_attributes"
_KNOWN = {kind: frozenset(f"{_ON_ANY} {keys}".split()) for kinds, keys in _KEYS.items() for kind in kinds.split()}

_SERIALIZERS = ("function", "format", "to-string", "include-exclude", "model")  # Any other is lowered as a node.
_KNOWN_OF_SERIALIZERS = frozenset({
    "type", "function", "is_field_serializer", "info_arg", "schema", "return_schema", "when_used", "formatting_string",
    "include", "exclude",
})  # fmt: skip
_KNOWN_OF_CONFIG = frozenset({
    "title", "strict", "extra_fields_behavior", "typed_dict_total", "from_attributes", "loc_by_alias",
    "revalidate_instances", "validate_default", "str_max_length", "str_min_length", "str_strip_whitespace",
    "str_to_lower", "str_to_upper", "allow_inf_nan", "ser_json_timedelta", "ser_json_temporal", "ser_json_bytes",
    "ser_json_inf_nan", "val_json_bytes", "val_temporal_unit", "hide_input_in_errors", "validation_error_cause",
    "coerce_numbers_to_str", "regex_engine", "cache_strings", "validate_by_alias", "validate_by_name",
    "serialize_by_alias", "polymorphic_serialization", "url_preserve_empty_path", *DUMP_VARIANTS,
})  # fmt: skip

# These only refuse more of what is received, so what is sent is exact without them.
_NARROWING = ("multiple_of", "microseconds_precision", "now_utc_offset")
_DEFAULTS = {"microseconds_precision": "truncate"}


def report_unread(node: Node, scope: Scope) -> None:
    """For a node, and for the parts of it that are not lowered as nodes. An unknown kind is reported as a whole."""
    _report(node, _KNOWN.get(node["type"]), scope)
    serializer = node.get("serialization")
    if serializer and scope.view == "output" and serializer["type"].startswith(_SERIALIZERS):
        _report(serializer, _KNOWN_OF_SERIALIZERS, scope)
    if node["type"] in RECORDS:
        _report(node.get("config", {}), _KNOWN_OF_CONFIG, scope)
    if node["type"] in RECORDS or node["type"] == "named-tuple":
        member = scope.member
        for name, part in scope.findings.once(("unread", id(node)), node, lambda: _unread_parts(node)):
            scope.member = name or member
            _report(part, _KNOWN[part["type"]], scope)
        scope.member = member


def _unread_parts(node: Node) -> list[tuple[str | None, Node]]:
    parts = _parts(node)
    return [each for each in parts if (known := _KNOWN.get(each[1].get("type", ""))) and not known.issuperset(each[1])]


def _parts(node: Node) -> list[tuple[str | None, Node]]:
    if node["type"] == "named-tuple":
        return [(None, field) for field in node["fields"]]
    if node.get("root_model"):
        return []
    body = body_of(node)
    computed = [(field["property_name"], field) for field in body.get("computed_fields", ())]
    return [*([] if body is node else [(None, body)]), *fields_of(node).items(), *computed]


def _report(part: Node, known: frozenset[str] | None, scope: Scope) -> None:
    if known is None or known.issuperset(part):
        return
    for key, value in part.items():
        is_unset = value is None or (isinstance(value, str) and value == _DEFAULTS.get(key))
        if key in known or is_unset or (key in _NARROWING and scope.view == "output"):
            continue
        where = f"`{part['type']}` schema" if "type" in part else "config"
        message = f"`{key}` in Pydantic's {where} is not carried over, so it applies only in the backend. "
        scope.lose("constraint", message + "Do without it, or use a validator.")
