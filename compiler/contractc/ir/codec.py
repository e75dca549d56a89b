"""The IR's JSON form. A file of any earlier version opens in every later release."""

import json
from dataclasses import fields, is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from contractc.ir.contract import Contract
from contractc.ir.trees import references, route_references, tool_references
from contractc.ir.types import Type

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT = "contractc-ir"
VERSION = 2


class UnreadableIr(ValueError):
    """Its text finishes a sentence that starts with the file's name."""


def dumps(contract: Contract) -> str:
    return json.dumps({"format": FORMAT, "version": VERSION, **plain(contract)}, indent=2) + "\n"


def loads(text: str) -> Contract:
    from pydantic import ValidationError

    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as cause:
        raise UnreadableIr(f"is not JSON: {cause}") from None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise UnreadableIr("was not written by `contractc ir`")
    if (version := document.pop("version", None)) not in range(1, VERSION + 1):
        newer = isinstance(version, int) and version > VERSION
        raise UnreadableIr(
            f"has format version {version}, {'so it needs a newer' if newer else 'unknown to'} contractc"
        )
    try:
        contract: Contract = _adapter(Contract).validate_python(document)
    except ValidationError as cause:
        issue = cause.errors()[0]
        raise UnreadableIr(f"is damaged at {'.'.join(map(str, issue['loc']))}: {issue['msg']}") from None
    _check_references(contract)
    return contract


def read(shape: Any, data: Any) -> Any:
    """The opposite of `plain`, for a part of the IR that is known to be sound."""
    return _adapter(shape).validate_python(data)


def plain(value: Any) -> Any:
    """Dataclasses as objects, `kind` first, without the fields that hold their defaults."""
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if not is_dataclass(value):
        return value
    written = {"kind": value.kind} if hasattr(value, "kind") else {}
    for field in fields(value):
        if (item := getattr(value, field.name)) != field.default and field.metadata.get("saved", True):
            written[field.name] = plain(item)
    return written


def _check_references(contract: Contract) -> None:
    ids = [id_ for definition in contract.definitions for id_ in references(definition.type)]
    ids += [id_ for tool in contract.tools for id_ in tool_references(tool)]
    ids += [id_ for route in contract.routes for id_ in route_references(route)]
    for id_ in ids:
        if id_ not in contract.by_id:
            raise UnreadableIr(f"is damaged: it refers to `{id_}`, which it does not define")


@cache
def _adapter(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    adapter = TypeAdapter(shape)
    adapter.rebuild(_types_namespace={"Type": Type})  # Rules and types hold each other, so one cannot import the other.
    return adapter
