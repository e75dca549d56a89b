"""Other forms of a valid value, which a step before its type may have been written to take."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from contractc import ir
from contractc.samples.values import KINDS, placed, places, to_text, without

_MOST_TEXTS = 24
_MOST_PLACES = 12
_MOMENT = datetime(2024, 2, 29, 13, 5, 7, tzinfo=UTC)


def other_forms(value: Any, step: ir.Expr) -> Iterator[Any]:
    """The value, or one of its outer parts, as another kind of JSON, or with one of the step's constants."""
    texts = list(islice(dict.fromkeys(_texts(step)), _MOST_TEXTS))
    for path, part in sorted(places(value), key=lambda place: len(place[0]))[:_MOST_PLACES]:
        yield from (placed(value, path, other) for other in (*KINDS, *texts, *_reshaped(part, texts)))


def _texts(step: ir.Expr) -> Iterator[str]:
    for expr in ir.reachable(step):
        match expr:
            case ir.Call(op="parse_formatted", args=[_, ir.Const(form)]):
                yield _MOMENT.strftime(form.value)
            case ir.Get():
                yield expr.key
            case ir.Const():
                parts = (each for path, part in places(expr.value.value) for each in (*path[-1:], part))
                yield from (part for part in parts if isinstance(part, str))


def _reshaped(part: Any, texts: list[str]) -> Iterator[Any]:
    with suppress(ValueError):
        yield to_text(part)
    yield [part]
    yield from ({text: part} for text in texts)
    if isinstance(part, dict):
        yield from (list(part.values()), *part.values())
        for key, item in islice(part.items(), _MOST_PLACES):
            for text in texts:
                yield from ({**without(part, key), text: item}, {**part, text: item})
    elif isinstance(part, list):
        words = [item if isinstance(item, str) else str(item) for item in part]
        yield from part[:1]
        for text in texts:
            yield from (text.join(words), text.join(words * 2), f" {text} ".join([*words, ""]))
    else:
        word = str(part)
        yield from (word, f" {word} ", word.upper(), word.lower())
        for text in texts:
            yield from (text + word, word + text, word[:1] + text + word[1:])
