"""What types, attributes and enum members are called, and where everything else is imported from."""

import unicodedata
from collections.abc import Container
from functools import cache
from importlib import resources

from contractc.api import Helpers, ir, naming
from contractc_emitters.python_printer.syntax import KEYWORDS, is_attribute, unused

_HOMES = {
    "collections.abc": "Callable Hashable Iterable",
    "contextlib": "suppress",
    "decimal": "Decimal Inexact localcontext",
    "enum": "Enum IntEnum StrEnum",
    "functools": "partial",
    "ipaddress": "IPv4Address IPv4Interface IPv4Network IPv6Address IPv6Interface IPv6Network",
    "typing": "TYPE_CHECKING Annotated Any Literal Self TypeAlias TypeVar Union cast get_args",
    "uuid": "UUID",
    "pydantic": "AfterValidator AliasChoices AliasPath AnyUrl AwareDatetime BaseModel BeforeValidator ConfigDict "
    "EmailStr Field FutureDate FutureDatetime GetCoreSchemaHandler HttpUrl IPvAnyAddress IPvAnyInterface IPvAnyNetwork "
    "NaiveDatetime PastDate PastDatetime StrictBool StrictFloat StrictInt StringConstraints TypeAdapter "
    "UrlConstraints ValidationError model_serializer model_validator",
    "pydantic.fields": "FieldInfo",
    "pydantic.types": "UuidVersion",
    "pydantic_core": "MultiHostUrl PydanticCustomError core_schema to_jsonable_python",
    "typing_extensions": "TypeAliasType",
}
IMPORTS = {name: module for module, names in _HOMES.items() for name in names.split()}
MODULES = {"decimal": "decimal", "dt": "datetime", "json": "json", "re": "re"}
"""Those imported whole. `dt.date` leaves the name `date` to a field."""

# Fixed lists, so that output is the same under every Python and Pydantic.
_TYPES = frozenset({"bool", "bytes", "dict", "float", "int", "list", "set", "str", "tuple"})
_FUNCTIONS = frozenset({"abs", "all", "any", "len", "map", "max", "min", "range", "round", "sorted", "sum"})
BUILTINS = _TYPES | _FUNCTIONS | {"OverflowError"}
_LOCALS = frozenset({"annotations", "self", "value"})
_IN_CLASS_BODIES = frozenset({"dt", "re", "model_validator", "valid_as", "with_tag"})
_INHERITED = frozenset({
    "Config", "construct", "copy", "from_orm", "json", "model_computed_fields", "model_config", "model_construct",
    "model_copy", "model_extra", "model_fields", "model_fields_set", "model_json_schema", "model_parametrized_name",
    "model_post_init", "model_rebuild", "mro", "parse_file", "parse_obj", "parse_raw", "register", "schema",
    "schema_json", "update_forward_refs", "validate",
})  # fmt: skip


@cache
def helpers() -> Helpers:
    folder = resources.files(__package__) / "helpers"
    return Helpers(*((folder / f"{name}.py").read_text(encoding="utf-8") for name in ("models", "types", "rules")))


class Names:
    """A user's type keeps its name, which OpenAPI shows; an import that it clashes with gives way."""

    def __init__(self, contract: ir.Contract) -> None:
        self.taken: set[str] = set()
        wanted = [name for definition in contract.definitions for name in (definition.name, *definition.aliases)]
        self.exported = {
            name: self._claim(f"{name.strip('_') or 'type'}_" if name.startswith("__") else name)
            for name in sorted(wanted, key=lambda name: not is_attribute(name))
        }
        self.declared = {d.id: self._declared(self.exported[d.name]) for d in contract.definitions}
        self.runtime = self._claim("runtime")
        self.stems = naming.module_stems(contract, {*self.taken, *KEYWORDS})
        self.imported = {name: self._claim(name) for name in sorted({*IMPORTS, *MODULES, *helpers().names})}
        hidden = (new for old, new in self.imported.items() if old[0].isupper() or old in _IN_CLASS_BODIES)
        self._not_attributes = {*_TYPES, *_INHERITED, *self.declared.values(), *hidden}

    def _claim(self, name: str, avoiding: Container[str] = ()) -> str:
        name = unused(name, self.taken, avoiding)
        self.taken.add(name)
        return name

    def _declared(self, name: str) -> str:
        # The constants that spell out Unicode classes end in _CHARS.
        is_needed = name in BUILTINS or name in _LOCALS or name.endswith("_CHARS")
        return self._claim(name) if is_needed else name

    def attributes(self, record: ir.Object) -> dict[str, str]:
        """By key."""
        names = _distinct([field.name for field in record.fields], "field", self._not_attributes)
        return {field.key: name for field, name in zip(record.fields, names, strict=True)}


def members(enum: ir.Literal) -> list[str]:
    return _distinct([naming.snake_case(name).upper() for name in enum.names], "VALUE", ())


def _distinct(wanted: list[str], prefix: str, reserved: Container[str]) -> list[str]:
    """The names that can stay as they are choose first."""
    spelled = [_identifier(name, prefix) for name in wanted]
    taken: set[str] = set()
    for index in sorted(range(len(wanted)), key=lambda index: unused(spelled[index], reserved) != wanted[index]):
        spelled[index] = unused(spelled[index], reserved, taken)
        taken.add(spelled[index])
    return spelled


def _identifier(name: str, prefix: str) -> str:
    name = unicodedata.normalize("NFKC", name)
    name = "".join(letter if f"a{letter}".isidentifier() else "_" for letter in name).lstrip("_")
    is_usable = name.isidentifier() and not name.startswith(("model_dump", "model_validate"))
    return name if is_usable else f"{prefix}_{name}"
