"""Helpers for testing an emitter. They raise AssertionError, so they suit any test runner."""

from contractc.testing.agreement import assert_agrees
from contractc.testing.cases import Case, corpus_cases, corpus_contract
from contractc.testing.conformance import assert_conforms, run
from contractc.testing.samples import sample_contract
from contractc.testing.snapshots import assert_snapshot

__all__ = [
    "Case",
    "assert_agrees",
    "assert_conforms",
    "assert_snapshot",
    "corpus_cases",
    "corpus_contract",
    "run",
    "sample_contract",
]
