"""Values to try on generated validators, each with the reference's verdict: the corpus's, or made for any contract."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from contractc import ir
from contractc.emitting.emitter import API_VERSION
from contractc.reference import accepts
from contractc.samples import NoExample, Sampler
from contractc.samples.values import is_portable, to_text
from contractc.samples.variations import mutated, variations
from contractc.testing.corpus.operations import vectors
from contractc.testing.corpus.types import Entry, entries
from contractc.testing.samples import definition, sample_contract

_RANDOM_VALUES = 10


class Case(NamedTuple):
    name: str
    """Of the definition."""
    value: Any
    valid: bool


def corpus_contract() -> ir.Contract:
    """The sample contract, with a type for every other format, constraint and operation."""
    sample = sample_contract(API_VERSION)
    others = (definition(entry.name, entry.type) for entry in _entries() if not entry.sample)
    return replace(sample, definitions=(*sample.definitions, *others))


def corpus_cases() -> list[Case]:
    """The values are shared between calls, so do not change them."""
    return [
        Case(entry.name, value, valid)
        for entry in _entries()
        for valid, values in ((True, entry.valid), (False, entry.invalid))
        for value in values
    ]


@cache
def _entries() -> list[Entry]:
    return [*entries(), *entries("functions"), *(vector.entry() for vector in vectors())]


def cases_of(contract: ir.Contract) -> Iterator[Case]:
    """For each named type: both sides of its edges, then random values and a near miss of each. The same every time."""
    for named in (each for each in contract.definitions if not each.is_part):
        sampler, values = Sampler(contract.by_id, seed=named.name), list[Any]()
        with suppress(NoExample):
            values += variations(sampler, named.type)
            for _ in range(_RANDOM_VALUES):
                value = sampler.random(named.type.inner if isinstance(named.type, ir.Checked) else named.type)
                values += [value, mutated(sampler, value)]
        for value in {to_text(value): value for value in values if is_portable(value)}.values():
            yield Case(named.name, value, accepts(named.type, value, contract.by_id))
