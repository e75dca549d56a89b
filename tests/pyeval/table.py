"""Reads `validators.txt`, whose head says how it is laid out."""

import ast
import itertools
import re
import textwrap

from tests.pyeval.generator import ODD_VALUES, TYPES, Odd

_PARAMETERS = {
    ("field", "wrap"): "cls, v, handler, info",
    ("model", "after"): "self",
    ("model", "before"): "cls, data",
    ("model", "wrap"): "cls, data, handler",
}


def read(text):
    """Each class's source and samples by its name, and the names of those that may have a loss."""
    models, lossy = {}, set()
    for entry in text.split("\n== ")[1:]:
        head, _, body = entry.partition("\n")
        title, _, fields = head.partition(": ")
        name = title.removesuffix(" (loss)").title().replace(" ", "")
        assert name not in models
        lossy |= {name} if title.endswith("(loss)") else set()
        types = dict(zip("abd", (each.partition(" as ") for each in fields.split("; ")), strict=False))
        lines = [f"{key}: {annotation or TYPES[type_][0]}" for key, (type_, _, annotation) in types.items()]
        parts = re.split(r"^(after|before|wrap|plain) ?(\w*):\n", body, flags=re.M)
        lines += [_validator(at, *parts[at : at + 3]) for at in range(1, len(parts), 3)]
        pools = [TYPES[type_][1] if type_ in TYPES else _pool(type_) for type_, _, _ in types.values()]
        rows = (zip(types, values, strict=True) for values in itertools.product(*pools))
        cls = dict if all(type_ in TYPES for type_, _, _ in types.values()) else Odd
        samples = [cls({key: value for key, value in row if value is not ...}) for row in rows]
        models[name] = f"class {name}(BaseModel):\n" + textwrap.indent("\n".join(lines), "    "), samples
    return models, lossy


def _pool(text):
    return ODD_VALUES if text == "odd" else ast.literal_eval(text)


def _validator(at, mode, key, body):
    kind = "field" if key else "model"
    head = f"@{kind}_validator({f'{key!r}, ' * bool(key)}mode={mode!r})"
    parameters = _PARAMETERS.get((kind, mode), "cls, v, info")
    result = "v" if key else "data" if mode == "before" else "self"
    return f"{head}\ndef check_{at}({parameters}):\n{body.rstrip()}\n    return {result}"
