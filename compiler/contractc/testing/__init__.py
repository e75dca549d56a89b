"""Helpers for testing an emitter. They raise AssertionError, so they suit any test runner."""

from contractc.testing.conformance import assert_agrees, assert_conforms, run
from contractc.testing.samples import sample_contract
from contractc.testing.snapshots import assert_snapshot

__all__ = ["assert_agrees", "assert_conforms", "assert_snapshot", "run", "sample_contract"]
