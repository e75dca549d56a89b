"""Where a field is found in JSON."""

from collections.abc import Mapping
from typing import Any

from contractc import ir
from contractc.frontends.pydantic.scope import Node


def input_place(name: str, field: Node, config: Mapping[str, Any]) -> tuple[str, tuple[ir.Path, ...]]:
    """The `key` and `lookup` of a field as it is received."""
    alias = field.get("validation_alias")
    if alias is None or config.get("validate_by_alias") is False:
        return name, ()
    choices = [[alias]] if isinstance(alias, str) else alias if isinstance(alias[0], list) else [alias]
    paths: list[ir.Path] = [tuple(choice) for choice in choices] + [(name,)] * bool(config.get("validate_by_name"))
    paths = list(dict.fromkeys(paths))
    key = next((str(path[0]) for path in paths if len(path) == 1), name)
    return key, () if paths == [(key,)] else tuple(paths)


def output_key(name: str, field: Node, *, by_alias: bool) -> str:
    """The key of a field or computed field as it is sent."""
    return str(field.get("serialization_alias", field.get("alias", name))) if by_alias else name
