"""Text, and bytes written as text."""

from hashlib import sha256

from contractc.api import ir, patterns
from contractc_emitters.jsonschema import addresses
from contractc_emitters.jsonschema.context import Context, in_words
from contractc_emitters.jsonschema.keywords import NEVER, Schema, all_of, any_of, negate, sizes
from contractc_emitters.jsonschema.regexes import WHITE_SPACE, one_line, trimmed_length

_HEX = "[0-9a-fA-F]"
_LONG_PATTERN = 200
"""Past this, a pattern that was spelled out as Unicode ranges moves to `$defs`."""


def _blocks(alphabet: str, tail: str) -> str:
    # V8 unrolls `{2}`, but runs out of stack on megabytes of `(?:x{4})*`.
    return f"(?:@{{2}}@{{2}})*(?:{tail})?".replace("@", alphabet)


_PADDED = "@{2}==|@{3}="
_SPARE_BITS_ZERO = "@[AQgw]={0,2}|@{2}[AEIMQUYcgkosw048]=?"
_ENCODINGS = {
    "hex": ("Bytes in hexadecimal.", f"(?:{_HEX}{_HEX})*"),
    "base64": (
        "Bytes in base64, in the standard or the URL alphabet, with or without padding.",
        f"(?:{_blocks('[A-Za-z0-9+/]', _SPARE_BITS_ZERO)}|{_blocks('[A-Za-z0-9_-]', _SPARE_BITS_ZERO)})",
    ),
    "base64-padded": ("Bytes in base64, with padding.", _blocks("[A-Za-z0-9+/]", _PADDED)),
    "base64url-padded": ("Bytes in URL-safe base64, with padding.", _blocks("[A-Za-z0-9+/_-]", _PADDED)),
}


def string(node: ir.String, context: Context) -> Schema:
    if node.trimmed and (node.min_length or node.max_length is not None):
        parts = [_trimmed_length(node.min_length or 0, node.max_length, context)]
    else:
        parts = [sizes("Length", node.min_length, node.max_length)]
    if node.format == "uuid" and context.style != "exact":
        parts.append({"format": "uuid"})
    elif node.format:
        parts.append(
            _uuid(node.format[4:]) if node.format.startswith("uuid") else addresses.named(node.format, context)
        )
    parts += [_pattern(pattern, node.trimmed, context) for pattern in node.patterns]
    if len(parts) == 1 and "$ref" not in parts[0]:
        return {"type": "string", **parts[0]}
    schema = all_of(*parts)
    return schema if "$ref" in schema else all_of({"type": "string"}, schema)


def _uuid(version: str) -> Schema:
    middle = f"{_HEX}{{4}}-{version}{_HEX}{{3}}-[89abAB]{_HEX}{{3}}-" if version else f"(?:{_HEX}{{4}}-){{3}}"
    return {"format": "uuid", "maxLength": 36, "pattern": f"^{_HEX}{{8}}-{middle}{_HEX}{{12}}$"}


def _pattern(pattern: ir.Pattern, trimmed: bool, context: Context) -> Schema:
    try:
        schema: Schema = {"pattern": patterns.to_portable(pattern)}
    except patterns.Untranslatable as error:
        context.lose("pattern", f"the pattern `{pattern.source}`: {str(error).rstrip('.')}", "Write it another way.")
        return in_words(f"matches {pattern.source}")
    if len(schema["pattern"]) > max(_LONG_PATTERN, 2 * len(pattern.source)):
        if context.style != "exact":
            return _for_ascii(pattern, trimmed, context)
        digest = sha256(ascii(pattern).encode("ascii")).hexdigest()[:12]
        schema = context.format(f"pattern-{digest}", f"Text that matches {pattern.source}", schema)
    if not trimmed:
        return schema
    context.lose("pattern", f"the pattern `{pattern.source}` on text that has white space to strip")
    padded = context.format(
        "padded-text", "Text with white space at either end.", {"pattern": f"^[{WHITE_SPACE}]|[{WHITE_SPACE}]$"}
    )
    return any_of([schema, padded]) | in_words(f"matches {pattern.source} without its outer white space")


def _for_ascii(pattern: ir.Pattern, trimmed: bool, context: Context) -> Schema:
    """A pattern without its Unicode ranges, which lets through any text that would need them."""
    context.shorten(f"that text {'with white space to strip or ' * trimmed}outside ASCII matches `{pattern.source}`")
    unchecked = r"[^\x00-\x7f]" + r"|^\s|\s$" * trimmed
    return {"pattern": f"{patterns.to_portable(pattern, ascii_text=True)}|{unchecked}"} | in_words(
        f"matches {pattern.source}"
    )


def _trimmed_length(least: int, most: int | None, context: Context) -> Schema:
    if most is not None and most < least:
        return NEVER
    count = count_in_words(least, most)
    if (pattern := trimmed_length(WHITE_SPACE, least, most)) is None:
        words = f"of length {count} without its outer white space"
        context.lose("length", f"that text is {words}")
        return sizes("Length", least, None) | in_words(words)
    description = f"Text of length {count} without its outer white space."
    return context.format(f"trimmed-{count.replace(' ', '-')}", description, {"pattern": pattern})


def count_in_words(least: int | None, most: int | None) -> str:
    if most is None:
        return f"at least {least}"
    return f"exactly {most}" if least == most else f"{least} to {most}" if least else f"at most {most}"


def bytes_(node: ir.Bytes, context: Context) -> Schema:
    least, most = node.min_length or 0, node.max_length
    size = f"{count_in_words(least, most)} bytes"
    words = in_words(size) if least or most is not None else {}
    if node.encoding == "utf8":
        if least > 1 or most:
            context.lose("length", f"that text is {size} long in UTF-8: it counts characters")
        return all_of({"type": "string"}, sizes("Length", (least + 3) // 4, most), words)

    description, pattern = _ENCODINGS[node.encoding]
    schema = context.format(f"{node.encoding}-bytes", description, one_line(pattern))
    if node.encoding == "hex":
        return all_of(schema, sizes("Length", least * 2, most and most * 2), words)
    return all_of(schema, negate(_base64_at_most(least - 1)) if least else {}, _base64_at_most(most), words)


def _base64_at_most(size: int | None) -> Schema:
    """So many letters, and then only padding."""
    if size is None:
        return {}
    letters = (size * 4 + 2) // 3
    padded = [{"maxLength": letters + n, "pattern": "=" * n + "$"} for n in range(1, -letters % 4 + 1)]
    return any_of([{"maxLength": letters}, *padded])
