"""JSON text: whatever fits on a line stays on one."""

import json
import re
from collections.abc import Iterable

from contractc.api import MARKER
from contractc_emitters.jsonschema.keywords import Schema

WIDTH = 120
DRAFT = "https://json-schema.org/draft/2020-12/schema"

_flat = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode
_quoted = json.encoder.encode_basestring
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_MEMBER = " " * 6
"""The indentation of a schema's keywords under `$defs`."""


def keywords_text(schema: Schema) -> str:
    """A schema's keywords, each after a line end, indented for `$defs`."""
    lines = (_line(f"{_quoted(key)}: ", value, _MEMBER, spread=key == "properties") for key, value in schema.items())
    return _escaped(",".join(lines))


def definition_text(name: str, keywords: str) -> str:
    return f"\n    {_escaped(_flat(name))}: {{{keywords}\n    }}"


def document_text(keywords: str, definitions: Iterable[str]) -> str:
    parts = [f'\n  "$schema": "{DRAFT}"', f'\n  "$comment": "{MARKER}"', keywords.replace("\n    ", "\n")]
    if table := ",".join(definitions):
        parts.append(f'\n  "$defs": {{{table}\n  }}')
    return f"{{{','.join(filter(None, parts))}\n}}\n"


def json_text(value: object) -> str:
    """A whole file of any JSON."""
    return _escaped(_line("", value, "", spread=bool(value))).lstrip() + "\n"


def _line(label: str, value: object, indent: str, *, spread: bool = False) -> str:
    if not spread:
        line = f"\n{indent}{label}{_flat(value)}"
        if len(line) <= WIDTH or not value or not isinstance(value, dict | list):
            return line
    if isinstance(value, dict):
        items = [_line(f"{_quoted(key)}: ", item, indent + "  ") for key, item in value.items()]
        return f"\n{indent}{label}{{{','.join(items)}\n{indent}}}"
    assert isinstance(value, list)
    return f"\n{indent}{label}[{','.join(_line('', item, indent + '  ') for item in value)}\n{indent}]"


def _escaped(text: str) -> str:
    return text if text.isascii() else _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
