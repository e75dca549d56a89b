"""Whether a description says anything that the name does not."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_FILLER = frozenset({
    "a", "an", "the", "of", "to", "for", "in", "on", "by", "and", "or", "is", "be", "this", "that", "s",
    "given", "specified", "optional", "required", "use", "used", "value", "input",
    "param", "parameter", "arg", "argument", "function", "method", "tool", "todo", "tbd", "fixme",
    "str", "string", "int", "integer", "float", "bool", "boolean",
})  # fmt: skip


def restates(description: str, name: str) -> bool:
    """As "The user ID." does `user_id`, and "Searches stock." does `search_stock`."""
    return _stems(description) <= _stems(name)


def _stems(text: str) -> set[str]:
    words = (word.lower() for word in _WORD.findall(text))
    return {re.sub(r"(?<=\w\w)(ies|ing|es|ed|s|e|y)$", "", word) for word in words if word not in _FILLER}
