"""Every printed pattern, run in its real engines, against the engine of its source."""

import json
import os
import random
import re
import warnings

import jsonschema
import jsonschema_rs
import pytest

from contractc import patterns
from contractc.ir import Pattern
from tests.support.runtimes import check_typescript, run_typescript, write_tree

SEED = int(os.environ.get("PATTERN_SEED", "1"))
COUNT = int(os.environ.get("PATTERN_COUNT", "250"))

# All are old enough to be the same in every engine's Unicode.
ALPHABET = "aabbAB01kKsSiI_- .\n\n\r\t/]&^\"'é²٤\u212aſİıßΣςσ\u0301\u0345\x1c\x85\xa0\u2028\ufeff\u200d東😀😀𐐀𐐨"
TEXTS = [*ALPHABET, "", "a\n", "a\n\n", "ab", "aa", "a1", "a\r\nb", "a😀a", "Aaz", "p{L}", "box", "ébox", "a box."]
TEXTS += ["नमस्ते", "٨٠٠١", "ALPHA", "*hi*", "*hi_", "aa0", "a{", "a{x}", "\x08", "\x07", "#", "aaa", "abab"]

RUST = r"""
^\d{4}$ ^\w+$ ^\W$ \bbox\b a\B \B ^\s$ ^\S+$ ^.$ ^.+.+$ (?s)^.$ (?i)^(alpha|beta)$ (?i)k (?i)[^a-z] (?i)i a(?i)b|k
(?i:a)b (?i)\P{Lu} (?i)\p{Lu} (?i)[\P{Ll}a] (?i-u)k (?-u:\w\b) \A(?P<n>a)(?<m>b)\z ^\p{Lu}\p{L}*$ \pN \p{Greek}
\p{sc=Han} \p{scx:Grek} \p{is_upper} \P{Any} \p{Assigned} [a-z\-\_] \#\-\/ [[:alpha:]] [[:^alpha:]]
[\w--\d] [a-k~~b-s] [^\W\d_] [\W_] [^\S\n] [\s\S] [^\d\D] []a] [--a] [a-c-k] [a&] (?m)^b$ (?mR)^b (?mR)\r$ (?R)^.$ a**
(?U)a+ ^* (?:)* \<a\> \b{start-half}a a\b{end} \x{1F600} \U0001F600 [😀-😎] ^[^/]+$ ^[^a]{2}$ a}] \a
^[\x00-\uffff]$ ["']\w [[:foo:]] [a-z&&[^b]] a\{\w\}|\\\w ^[\w-]{1,64}$
"""
PYTHON = r"""
^a$ a\Z ^\w+$ ^\s$ [^\S\n] [\W\d] \bbox\b (?a)^\w\b ^(?a:\W) (?ai)k (?i)i (?i)[^a-z] (?i)\w (?i)ß (?i)σ ^(?!a)\w (?<=a)b
^(?P<m>[*_])[a-z]+(?P=m)$ (a)\1\x30 (ab)+\1 a{,2}b a{ a{x} [\b] \141 \0 \N{DIGIT\x20ONE} a(?#c)+ a++a (?>a*)b (?>ab)
[[a] [a&&b] [+--] (?m)^b$ (?s:.) \ud83d\ude00 [^\ud800-\udfff] (?=a)* \é
"""
TRAPS = [Pattern(source) for source in RUST.split()]
TRAPS += [Pattern(source.replace(r"\x20", " "), "python") for source in PYTHON.split()]
TRAPS += [Pattern(source) for source in ("", "\u2028|\n", "(?x) a b # c", "(?x)[a - c]", "(?x)^a+ ?$", "a{ 1, 2 }")]
TRAPS += [
    Pattern(source, syntax, flags, anchor)
    for source, flags in [("a|b", ""), ("^a$", "m"), ("^a$", ""), ("(?i)a b # c", "x"), (".", "s"), ("", "")]
    for syntax in ("rust", "python")
    for anchor in ("none", "start", "both")
]

SHARED = [*"aabbAks01_- i/é😀ſ𐐨\"'&", r"\.", r"\n", r"\-", r"\x41", r"\u00e9", r"\]", r"\^", r"\\"] * 3
SHARED += [r"\d", r"\D", r"\w", r"\W", r"\s", r"\S"]
MEMBERS = [*SHARED, *["a-z", "A-Z", "0-9", "j-t", " -/", "^", "~", "|", "α-ω"] * 3]
ONLY = {
    "rust": {
        "members": [r"\p{Lu}", r"\P{L}", "[:alpha:]", "[:^digit:]", "&&", "--", "~~", "[^a]", "[b-k]"],
        "atoms": [r"\z", r"\p{Ll}", r"\<", "(?i)", "(?-i)", "(?x)", "(?m)"],
        "groups": ["(?-u:", "(?R:", "(?U:"],
    },
    "python": {
        "members": ["[", "&&", r"\b"],
        "atoms": [r"\Z", r"\1", r"\1", "{", "(?<=a)", r"(?<![0-9])"],
        "groups": ["(?a:", "(?=", "(?!", "(?>"],
    },
}


def random_source(rng, only, depth):
    def atom():
        roll = rng.random()
        if roll < 0.2:
            members = rng.choices(MEMBERS + only["members"] * 2, k=rng.randint(1, 4))
            return rng.choice(["[", "[", "[^"]) + "".join(members) + "]"
        if roll < 0.4 and depth:
            opening = rng.choice(["(", "(", "(", "(?:", "(?i:", "(?-i:", "(?s:", "(?m:", "(?x:", *only["groups"]])
            return f"{opening}{random_source(rng, only, depth - 1)})"
        return rng.choice([*"..^$", r"\A", r"\b", *only["atoms"]] if roll < 0.6 else SHARED)

    def sequence():
        quantifiers = [""] * 12 + ["*", "+", "?", "*", "+", "?", "*?", "{2}", "{1,2}", "{2,}", "++"]
        return "".join(atom() + rng.choice(quantifiers) for _ in range(rng.randint(1, 3)))

    return "|".join(sequence() for _ in range(rng.choice([1, 1, 1, 2])))


def random_patterns(rng):
    found = []
    while len(found) < COUNT:
        syntax = rng.choice(["rust", "python"])
        flags, anchor = rng.choice(["", "", "", "i", "m", "s", "x"]), rng.choice(["none", "start", "both"])
        pattern = Pattern(random_source(rng, ONLY[syntax], 2), syntax, flags, anchor)
        if "(?a:" in pattern.source and anchor == "none":
            continue  # CPython's `search` skips ahead as if a leading `(?a:` were not there.
        if patterns.check(pattern) is None:
            try:
                patterns.to_portable(pattern)
            except patterns.Untranslatable:
                assert syntax == "python"
            else:
                found.append(pattern)
    return found


@pytest.fixture(scope="module")
def corpus():
    rng = random.Random(SEED)
    texts = TEXTS + ["".join(rng.choices(rng.choice([ALPHABET, "abA1 \n😀"]), k=rng.randint(2, 4))) for _ in range(150)]
    return {
        pattern: [patterns.search(pattern, text) for text in texts] for pattern in TRAPS + random_patterns(rng)
    }, texts


def assert_agrees(corpus, verdicts, excused=lambda pattern, text: False):
    expected, texts = corpus
    wrong = {}
    for (pattern, wanted), got in zip(expected.items(), verdicts, strict=True):
        differing = [
            text for text, a, b in zip(texts, wanted, got, strict=True) if a != b and not excused(pattern, text)
        ]
        if differing:
            wrong[pattern] = differing[:3]
    assert not wrong, "\n".join(f"{pattern!a}: {texts!a}" for pattern, texts in wrong.items())


def test_the_corpus_holds_both_verdicts(corpus):
    assert sum(any(row) and not all(row) for row in corpus[0].values()) > len(corpus[0]) / 2


def test_javascript(corpus, tmp_path):
    literals = "export const all = [\n" + "".join(f"  {patterns.to_javascript(p)},\n" for p in corpus[0]) + "];\n"
    check_typescript(write_tree(tmp_path, {"all.ts": literals}))
    script = 'import { all } from "./all";\nconsole.log(JSON.stringify(all.map(r => input.map(t => r.test(t)))));'
    assert_agrees(corpus, run_typescript(tmp_path, script, corpus[1]))


def test_python(corpus):
    def verdicts(pattern):
        constants = {name: eval(text) for name, text in patterns.python_constants(pattern).items()}
        source = eval(patterns.to_python(pattern, constants=True).encode(), constants)
        assert source == eval(patterns.to_python(pattern).encode()) == patterns.to_python_source(pattern)
        with warnings.catch_warnings(action="error" if pattern.syntax == "rust" else "ignore"):
            compiled = re.compile(source)
        return [compiled.search(text) is not None for text in corpus[1]]

    assert_agrees(corpus, map(verdicts, corpus[0]))


def test_portable_in_ajv(corpus, tmp_path):
    script = """import Ajv from "ajv/dist/2020";
    const ajv = new Ajv();
    const checks = input.patterns.map(pattern => ajv.compile({ type: "string", pattern }));
    console.log(JSON.stringify(checks.map(check => input.texts.map(text => check(text)))));"""
    data = {"patterns": [patterns.to_portable(pattern) for pattern in corpus[0]], "texts": corpus[1]}
    assert_agrees(corpus, run_typescript(tmp_path, script, data))


def portable_verdicts(corpus, validator):
    for pattern in corpus[0]:
        schema = json.loads(json.dumps({"pattern": patterns.to_portable(pattern)}, ensure_ascii=False).encode())
        yield list(map(validator(schema).is_valid, corpus[1]))


def test_portable_in_rust(corpus):
    assert_agrees(corpus, portable_verdicts(corpus, jsonschema_rs.Draft202012Validator))


@pytest.mark.filterwarnings("error")
def test_portable_in_python(corpus):
    def lenient_dollar(pattern, text):
        return text.endswith("\n") and "$" in patterns.to_portable(pattern)

    assert_agrees(corpus, portable_verdicts(corpus, jsonschema.Draft202012Validator), lenient_dollar)
