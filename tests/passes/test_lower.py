from dataclasses import replace
from typing import get_args

import pytest

from contractc import ir, reference, rules
from contractc.api import Feature
from contractc.ir.trees import expressions
from contractc.passes.lower import lower
from contractc.rules.operations import OPERATIONS
from contractc.testing import sample_contract
from contractc.testing.samples import samples

SAMPLES = samples(2)
FEATURES = set(get_args(Feature)) - {"routes"}  # Those are tested with their front-end.
CHOICES = [set(), *({feature} for feature in sorted(FEATURES)), *(FEATURES - {feature} for feature in sorted(FEATURES))]
CORE = (ir.Unknown, ir.Opaque, ir.Never, ir.Null, ir.Boolean, ir.Integer, ir.Number, ir.String, ir.Literal)
CORE += (ir.Array, ir.Map, ir.Object, ir.Union, ir.Ref)
VALUES = [value for sample in SAMPLES for value in sample.valid + sample.invalid]


def features_of(contract):
    found = {"tools"} if contract.tools or any(d.tool for d in contract.definitions) else set()
    found |= {"rules" for tool in contract.tools if tool.requires or tool.ensures}
    roots = [d.type for d in contract.definitions] + [
        t for tool in contract.tools for t in ir.tool_types(tool).values()
    ]
    for node in (node for root in roots for node in ir.walk(root)):
        bounds = ("min", "max", "multiple_of", "min_length", "max_length")
        parts = set(map(type, expressions(node))) if isinstance(node, ir.Checked) else ()
        uses = {
            "constraints": isinstance(node, CORE) and any(getattr(node, name, None) is not None for name in bounds),
            "patterns": getattr(node, "patterns", None),
            "formats": getattr(node, "format", None) or isinstance(node, ir.Decimal | ir.Url | ir.Bytes | ir.Temporal),
            "tuples": isinstance(node, ir.Tuple),
            "sets": getattr(node, "is_set", None),
            "tagged-unions": getattr(node, "tag", None),
            "lookups": any(field.lookup for field in getattr(node, "fields", ())),
            "rules": getattr(node, "rules", None),
            "steps": ir.steps_of(node),
            "functions": ir.Apply in parts,
            "fits": ir.Fits in parts,
        }
        found |= {feature for feature, used in uses.items() if used}
    return found


def test_the_sample_has_every_kind_of_node_and_its_values_are_labelled_rightly():
    contract = sample_contract(2)
    assert {type(node) for d in contract.definitions for node in ir.walk(d.type)} == set(get_args(ir.Type)) - {ir.File}
    assert features_of(contract) == FEATURES


def test_the_sample_of_version_1_needs_no_lowering():
    assert lower(sample_contract(), get_args(Feature)[:9]) == (sample_contract(), [])


def test_an_emitter_that_declares_nothing_sees_only_the_core():
    """A new kind of node fails this until a feature covers it."""
    contract, _ = lower(sample_contract(2), ())
    assert all(isinstance(node, CORE) for d in contract.definitions for node in ir.walk(d.type))


def test_with_every_feature_nothing_changes():
    assert lower(sample_contract(2), FEATURES, OPERATIONS) == (sample_contract(2), [])


@pytest.mark.parametrize("supported", CHOICES, ids=lambda chosen: "+".join(sorted(chosen)))
def test_it_only_widens_and_there_is_a_loss_exactly_where_it_does(supported):
    original = sample_contract(2)
    lowered, losses = lower(original, supported, OPERATIONS)
    # The sample's step is a function, and its other function and its test of fit are in rules.
    hidden = {"steps"} if "functions" not in supported else set()
    hidden |= set() if "rules" in supported else {"fits"} if "steps" in supported else {"fits", "functions"}
    assert features_of(lowered) == supported - hidden
    widened = set()
    for sample in SAMPLES:
        for value in VALUES:
            before = reference.accepts(sample.type, value, original.by_id)
            after = reference.accepts(ir.Ref(f"shop:{sample.name}"), value, lowered.by_id)
            assert after or not before, (sample.name, value)
            widened |= {sample.name} if after != before else set()
    subjects = {loss.subject for loss in losses}
    assert {subject.partition(".")[0] for subject in subjects - {"order", "shop.search"}} == widened
    assert ("shop.search" in subjects) == (not {"tools", "rules"} <= supported)


def lowered_type(type_, supported):
    sample = sample_contract(2)
    probe = replace(sample.definitions[0], id="probe", type=type_)
    contract, losses = lower(ir.Contract((*sample.definitions[1:], probe)), supported)
    return contract.by_id["probe"].type, [loss.code for loss in losses if loss.subject.startswith(probe.source_name)]


CAT_TAG = ir.Tag(("kind",), ((ir.Json.of("cat"),),))
MATCHES = ir.Rule(rules.matches(ir.Var("value", ir.Sort("string")), ir.Pattern("a")), "no_a", ("no a",))
NESTED = ir.Field("a", "a", ir.Integer(), lookup=(("outer", 0), ("a",)))


@pytest.mark.parametrize(
    ("without", "type_", "expected", "codes"),
    [
        ("tuples", ir.Tuple((ir.Number(), ir.Number())), ir.Array(ir.Number(), 2, 2), []),
        ("sets", ir.Array(ir.String(), 1, is_set=True), ir.Array(ir.String(), 1), []),
        ("formats", ir.Bytes(), ir.String(), []),
        ("tagged-unions", ir.Union((ir.Ref("shop:Cat"),), CAT_TAG), ir.Ref("shop:Cat"), []),
        ("formats", ir.union(ir.Decimal(), ir.Null()), ir.union(ir.String(), ir.Number(), ir.Null()), ["loss/format"]),
        ("formats", ir.Map(ir.Ref("shop:Price"), ir.Null()), ir.Map(ir.String(), ir.Null()), ["loss/format"]),
        ("patterns", ir.Checked(ir.String(), (MATCHES,)), ir.String(), ["loss/rule"]),
        (
            "lookups",
            ir.Object((NESTED,)),
            ir.Object((ir.Field("a", "a", ir.Unknown(), False),), "allow"),
            ["loss/alias"],
        ),
    ],
)
def test_particular_lowerings(without, type_, expected, codes):
    assert lowered_type(type_, FEATURES - {without}) == (expected, codes)
