"""Patterns that keep their groups, run in Node against Python's `re`."""

import random
import re
import warnings

import pytest

from contractc import patterns
from contractc.ir import Pattern
from tests.patterns.test_agreement import ALPHABET, COUNT, ONLY, SEED, TEXTS, random_source
from tests.support.runtimes import run_typescript

EVERYDAY = r"""
(\d+)-(\d+)?$ \s+ \s* [^a-z0-9]+ (?<!^)(?=[A-Z]) ([a-z])([A-Z]) ^(?P<a>a*)?(b)?$ (a*)??b (?:(a)b)+ (a|b)* \b \B. (.)\1
(?=(\d{3})+$) ^\s+|\s+$ a|$ (?<=(a))b (?i)(k)+ (?!a) .
"""
SCRIPT = """
const groups = (found) => found && [found.index, ...found].map((part) => part ?? null);
console.log(JSON.stringify(input.literals.map(([literal, all]) => input.texts.map((text) =>
  (all ? [...text.matchAll(eval(literal + "g"))] : [eval(literal).exec(text)].filter(Boolean)).map(groups)
))));
"""


def found(pattern, text):
    with warnings.catch_warnings(action="ignore"):
        compiled = re.compile(pattern.source)
    one = compiled.match if pattern.anchor == "start" else compiled.fullmatch
    matches = compiled.finditer(text) if pattern.anchor == "none" else filter(None, [one(text)])
    return [[len(text[: m.start()].encode("utf-16-le")) // 2, m[0], *m.groups()] for m in matches]


def test_matches_and_groups_are_those_of_python(tmp_path):
    rng = random.Random(SEED)
    kept = [Pattern(source, "python", "", anchor) for source in EVERYDAY.split() for anchor in ("none", "both")]
    assert [pattern for pattern in kept if patterns.check_groups(pattern)] == []
    while len(kept) < COUNT:
        pattern = Pattern(random_source(rng, ONLY["python"], 2), "python", "", rng.choice(["none", "start", "both"]))
        # CPython's `search` skips ahead as if a leading `(?a:` were not there.
        if "(?a:" not in pattern.source and not patterns.check_groups(pattern):
            kept.append(pattern)
    texts = TEXTS + ["".join(rng.choices(ALPHABET, k=rng.randint(2, 6))) for _ in range(60)] + ["12-\n", "1234567"]
    literals = [(patterns.to_javascript_groups(pattern), pattern.anchor == "none") for pattern in kept]
    answers = run_typescript(tmp_path, SCRIPT, {"literals": literals, "texts": texts})
    for pattern, row in zip(kept, answers, strict=True):
        for text, answer in zip(texts, row, strict=True):
            assert answer == found(pattern, text), (pattern, text)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("(?:(a)|b)+", "a later repetition may skip"),
        ("(a*)*", "a repeat of what may be empty"),
        ("a*?", "prefers an empty match"),
        ("^|a", "prefers an empty match"),
        ("(?!(a))b", "negative lookaround"),
        ("(?<=(.){2})b", "inside a lookbehind"),
        ("(?=(a))??a", "takes no characters"),
        ("(a)?(?(1)b)", "a conditional group"),
        ("(", "an invalid pattern"),
    ],
)
def test_what_javascript_would_match_otherwise_is_named(source, reason):
    assert reason in patterns.check_groups(Pattern(source, "python"))
