"""Legal, distinct names for tools and properties."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from contractc_emitters.jsonschema.keywords import Schema, map_children
from contractc_emitters.jsonschema.walking import every


@dataclass(frozen=True)
class Spelling:
    """Legal names: ASCII letters, digits, underscores and some punctuation."""

    punctuation: str
    longest: int
    starts_with_letter: bool = False


TOOL_NAMES = {
    "mcp": Spelling(".-", 128),
    "openai": Spelling("-", 64),
    "anthropic": Spelling("-", 128),
    "gemini": Spelling(".:-", 128, starts_with_letter=True),
}


def legal_names(names: Iterable[str], spelling: Spelling) -> dict[str, str]:
    """A legal name stays. Any other is respelled, and gets a digest of itself where that is too long or taken."""
    plain = {name: _respelled(name, spelling) for name in names}
    uses = Counter(plain.values())

    def chosen(name: str, text: str) -> str:
        if 0 < len(text) <= spelling.longest and (text == name or (uses[text] == 1 and text.strip("_.-"))):
            return text
        return f"{text[: spelling.longest - 9]}_{sha256(ascii(name).encode('ascii')).hexdigest()[:8]}"

    return {name: chosen(name, text) for name, text in plain.items()}


def _respelled(name: str, spelling: Spelling) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    unaccented = "".join(c if c.isascii() else c.casefold() for c in unaccented)  # As for ß, which is ss.
    text = re.sub(f"[^A-Za-z0-9_{re.escape(spelling.punctuation)}]", "_", unaccented)
    return f"_{text}" if spelling.starts_with_letter and not re.match("[A-Za-z_]", text) else text


def with_legal_keys(root: Schema, spelling: Spelling) -> Schema:
    """Rename properties throughout. An object lists the real names under `x-keys`."""
    legal = legal_names({key for schema in every(root) for key in schema.get("properties", ())}, spelling)

    def rename(schema: Schema) -> Schema:
        schema = map_children(schema, rename)
        if real := {legal[key]: key for key in schema.get("properties", ()) if legal[key] != key}:
            schema["x-keys"] = real
        for keyword in schema.keys() & {"properties", "dependentSchemas"}:
            schema[keyword] = {legal.get(key, key): child for key, child in schema[keyword].items()}
        if "required" in schema:
            schema["required"] = [legal.get(key, key) for key in schema["required"]]
        return schema

    return rename(root)
