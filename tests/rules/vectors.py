"""Types and values that every printer of rules is held to. The reference interpreter judges them.

Emit `contract(VECTORS)` or `contract(PROGRAMS)`, validate each of `probes(...)` with the type that it names, and give
the issues to `disagreements`.
"""

import math

from contractc import ir, reference
from contractc.rules import call
from contractc.rules.sorts import TEMPORAL
from contractc.testing.corpus.operations import vectors
from tests.rules.programs import OWN_CODES, PROGRAMS, Sample

__all__ = ["PROGRAMS", "VECTORS", "Sample", "contract", "disagreements", "probes"]


def contract(samples):
    return ir.Contract(
        tuple(ir.Definition(n, f"made:{n}", n, n, "made", type_, ("input", "output")) for n, type_, _ in samples)
    )


def probes(samples):
    """Each type's name with each of its values."""
    return [(sample.name, value) for sample in samples for value in sample.values]


def disagreements(samples, answers):
    """`answers` has, for each probe, the path and message of every issue. A target words its types' issues itself."""
    definitions, found = contract(samples).by_id, []
    for (name, value), answer in zip(probes(samples), answers, strict=True):
        issues = reference.issues(ir.Ref(name), value, definitions)
        given = {(tuple(path), message) for path, message in answer}
        own = {(issue.path, issue.message) for issue in issues if issue.code in OWN_CODES}
        worded = {issue.path for issue in issues if issue.code not in OWN_CODES}
        if not own <= given or {path for path, _ in given - own} != worded:
            found.append(f"{name} on {value!r}: {sorted(given, key=str)}, not {issues}")
    return found


def _finite(answer):
    return None if answer in (math.inf, -math.inf) else answer


def _sample(vector):
    """A right answer fails only the second rule, a wrong one only the first, and no answer fails both."""
    result, pair = vector.result, vector.as_spelled()
    shown = (result,) if result.sort.kind in {"boolean", "integer", "number", "string", *TEMPORAL} else ()
    rules = (
        ir.Rule(call("eq", *pair), "rule", ("not as expected",), ("same",), continues=True),
        ir.Rule(call("ne", *pair), "rule", ("got ", *shown), ("other",)),
    )
    fields = (*vector.fields, ir.Field("expected", "expected", ir.Unknown()))
    values = [{**row, "expected": _finite(row.get("expected"))} for row in vector.rows]
    name = f"{vector.op.title().replace('_', '')}Case{chr(ord('A') + vector.number)}"
    return Sample(name, ir.Checked(ir.Object(fields), rules), values)


VECTORS = list(map(_sample, vectors()))
