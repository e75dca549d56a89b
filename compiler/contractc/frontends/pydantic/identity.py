"""What a named node is called, where it comes from, and what its author wrote about it."""

import inspect
import re
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from contractc import ir
from contractc.frontends.pydantic import compat, withholding
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.schemas import has_own_docstring
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.python.exports import is_declaration
from contractc.frontends.python.outline import Outlines

_ADDRESS = re.compile(r":(?:\d+|str-(?=\w))| at 0x[0-9a-fA-F]+")
_QUALIFIER = re.compile(r"(?:\w+\.|<locals>\.)+(?=[^\W\d])")
_DESCRIPTION = frozenset({"description"})
_TOKEN = re.compile(r"\w+|[\[\](),|]")


class Identity(NamedTuple):
    origin: str
    name: str
    source_name: str
    module: str
    notes: ir.Notes
    span: ir.Span | None


def of_class(cls: type, ref: str, outlines: Outlines) -> Identity:
    origin, given = compat.generic_parts(cls)
    declared = origin or cls
    arguments = _arguments(cls.__name__ if declared is not cls else ref)
    entry = outlines.find(declared.__module__, declared.__qualname__)
    config = compat.config_of(cls)
    written = {
        "description": inspect.cleandoc(declared.__doc__ or "") if has_own_docstring(declared) else "",
        "title": config.get("title"),
        "deprecated": vars(declared).get("__deprecated__"),
    }
    written["json_schema_extra"] = config.get("json_schema_extra")
    if any(written.values()):
        written = withholding.public_notes(written, outlines.provenance.declarations.of_class(declared))
    extra = written.pop("json_schema_extra", None)
    return Identity(
        origin=f"{declared.__module__}:{declared.__qualname__}{arguments}",
        name=declared.__name__ + _spelled_out(arguments),
        source_name=declared.__name__ + arguments,
        # Beside its argument, `Page[Hit]` does not make the module of `Page` import its own users.
        module=_home_of(given) or declared.__module__,
        notes=notes(written, extra),
        span=entry.span if entry else None,
    )


def of_alias(module: str, name: str, outlines: Outlines, arguments: str = "") -> Identity:
    entry = outlines.find(module, name)
    written = ir.Notes(entry.docstring) if entry else ir.NO_NOTES
    full = name + arguments
    return Identity(
        f"{module}:{full}", name + _spelled_out(arguments), full, module, written, entry.span if entry else None
    )


def of_alias_ref(ref: str, outlines: Outlines) -> Identity | None:
    """None when the `ref` is not simply a named alias's, as when a constraint was added to one."""
    found = re.fullmatch(r"([\w.]+)\.(\w+):\d+(\[.*\])?", ref, re.S)
    if not found or found[1].partition(".")[0] == "pydantic":
        return None
    return of_alias(found[1], found[2], outlines, _arguments(ref))


def notes(written: Mapping[str, Any], extra: object = None) -> ir.Notes:
    """From JSON Schema keywords, with those of a `json_schema_extra` on top."""
    written = {**written, **extra} if isinstance(extra, dict) else written
    examples = written.get("examples")
    deprecated = written.get("deprecated")
    return ir.Notes(
        description=str(written.get("description") or "").strip(),
        title=str(written.get("title") or ""),
        examples=tuple(filter(None, map(plain_json, examples))) if isinstance(examples, list) else (),
        deprecated=deprecated if isinstance(deprecated, str) else "" if deprecated else None,
    )


def field_notes(field: Node, docstring: str, cls: object, name: str) -> ir.Notes:
    written, extra = compat.json_schema_keywords(field)
    if extra is None and _DESCRIPTION.issuperset(written):
        description = written.get("description", docstring)
        return ir.Notes(str(description).strip()) if description else ir.NO_NOTES
    info = compat.field_infos(cls, computed="property_name" in field).get(name)
    written = {"description": docstring, **written}
    if written.get("deprecated") and getattr(info, "deprecated", True) is not True:
        written["deprecated"] = getattr(info, "deprecation_message", None) or True
    return notes(written, extra)


def _arguments(text: str) -> str:
    """The `[...]` of a generic's name or `ref`, without addresses and module names."""
    found = re.fullmatch(r"[^\[:]*(?::\d+)?(\[.*\])", text, re.S)
    return _QUALIFIER.sub("", _ADDRESS.sub("", found[1])) if found else ""


def _spelled_out(arguments: str) -> str:
    """`[dict[str, Hit | None]]` as `OfDictOfStrAndHitOrNone`."""
    words: list[str] = []
    joiners: list[str | None] = []  # What a comma means inside each open bracket; None hides the rest of it.
    previous = ""
    for token in _TOKEN.findall(arguments):
        hidden = None in joiners
        if token in "[(":
            transparent = previous in ("Union", "Annotated", "Literal")
            words += [] if hidden or transparent or token == "(" else ["Of"]
            joiners.append(
                None if token == "(" else {"Annotated": "", "Union": "Or", "Literal": "Or"}.get(previous, "And")
            )
        elif token in "])":
            del joiners[-1:]
        elif token == "," and joiners and not joiners[-1]:
            joiners[-1] = None
        elif not hidden and token not in ("Union", "Annotated", "Literal"):
            word = {",": joiners[-1] if joiners else "", "|": "Or", "NoneType": "None"}.get(token) or token
            words.append(word[0].upper() + word[1:])
        previous = token
    return "".join(words)


def _home_of(arguments: tuple[Any, ...]) -> str | None:
    for argument in reversed(arguments):
        nested = compat.generic_parts(argument)[1] or get_args(argument)
        if home := _home_of(nested):
            return home
        if is_declaration(argument) and argument.__module__.partition(".")[0] not in sys.stdlib_module_names:
            return str(argument.__module__)
    return None
