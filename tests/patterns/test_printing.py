"""How patterns read once printed, and what is refused."""

import re
import subprocess
import sys

import pytest

from contractc import patterns
from contractc.ir import Pattern
from contractc.patterns import ranges, unicode
from tests.support.runtimes import run_typescript


def python(source, flags="", anchor="none"):
    return Pattern(source, "python", flags, anchor)


@pytest.mark.parametrize("syntax", ["rust", "python"])
@pytest.mark.parametrize(
    "source",
    [
        r"^[a-z]+",
        r"^[A-Za-z0-9._%+-]+@[-a-z\-]+\.[a-z]{2,}",
        r"(a|b|)(?:cd)*?e{1,3}",
        r"^[^/]+\/[^,]*,",
        r"[\x20-\x7E\u00C0-\u00ff]\t\$[$^.*]",
        r"[\s\S]*",
        "^[а-яё] #é",
    ],
)
def test_a_pattern_that_means_the_same_everywhere_is_as_typed(source, syntax):
    pattern = Pattern(source, syntax)
    assert patterns.to_portable(pattern) == patterns.to_python_source(pattern) == source
    assert patterns.to_javascript(pattern) == f"/{source}/"


@pytest.mark.parametrize(
    ("pattern", "literal"),
    [
        (Pattern(r"^\d{4}$"), r"/^\p{Nd}{4}$/u"),
        (Pattern(r"^.$"), r"/^[^\n]$/u"),
        (Pattern(r"^.+$"), r"/^[^\n]+$/"),
        (Pattern(r"(?i)^(alpha|beta)$"), "/^(alpha|beta)$/i"),
        (Pattern(r"(?i)^[a-z]+$"), "/^[a-z]+$/iu"),
        (Pattern(r"\A(?P<kind>a|b)/[a-z\-\_]\z"), r"/^(a|b)\/[a-z\-_]$/"),
        (Pattern(r"\p{Greek}\S"), r"/\p{Script=Greek}\P{White_Space}/u"),
        (Pattern("\u2028\n"), r"/\u2028\n/"),
        (Pattern(""), "/(?:)/"),
        (python(r"^(?!admin)[a-z]+$"), r"/^(?!admin)[a-z]+\n?$/"),
        (python(r"\bbox\b"), r"/(?<![\p{L}\p{N}_])box(?![\p{L}\p{N}_])/u"),
        (python("a|b", anchor="start"), "/^(?:a|b)/"),
        (python(r"^\d$", "a", "both"), "/^[0-9]$/"),
        (python("[a-z]", "i"), r"/[a-z\u0130\u0131]/iu"),
    ],
)
def test_javascript(pattern, literal):
    assert patterns.to_javascript(pattern) == literal


@pytest.mark.parametrize(
    ("pattern", "expression"),
    [
        (Pattern(r"^[a-z]+\d.$"), r'r"^[a-z]+\d.\Z"'),
        (Pattern(r"(?i)^(alpha|beta)$"), r'r"(?i)^(alpha|beta)\Z"'),
        (Pattern(r"^[\w-]{2}\S$"), r'rf"^[{WORD_CHARS}-]{{2}}[^{WHITE_SPACE_CHARS}]\Z"'),
        (Pattern('"'), "r'\"'"),
        (python("a|b", "i", "both"), r'r"(?i)^(?:a|b)\Z"'),
        (python(r"(a)?(?(1)b|c)$"), 'r"(a)?(?(1)b|c)$"'),
    ],
)
def test_python(pattern, expression):
    assert patterns.to_python(pattern, constants=True) == expression


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (Pattern("^[a-z]{2}$"), "^[a-z]{2}$"),
        (Pattern("(?i)^ab?$"), "^[aA][bB]?$"),
        (Pattern("[[:xdigit:]&&[^a-f]]"), "[0-9A-F]"),
    ],
)
def test_portable(pattern, text):
    assert patterns.to_portable(pattern) == text


@pytest.mark.parametrize(
    ("pattern", "construct"),
    [
        (python("(a)?(?(1)b|c)"), "a conditional group"),
        (python("(?>a|ab)c"), "an atomic group"),
        (python("(?:ab)*+a"), "a possessive quantifier"),
        (python(r"(a)?\1"), "a backreference to a group that may not have matched"),
        (python(r"(a)\1", "i"), "a backreference that ignores case"),
        (python(r"(a)(?<=\1)"), "a backreference inside a lookbehind"),
        (Pattern(r"\p{Age=3.0}"), r"the Unicode property \p{Age=3.0}"),
        (python("(" * 300 + "a" + ")" * 300), "groups nested too deeply"),
        (Pattern("(a"), "an invalid pattern (unclosed group)"),
    ],
)
@pytest.mark.parametrize("printer", [patterns.to_javascript, patterns.to_portable])
def test_what_cannot_be_exact_is_named(printer, pattern, construct):
    with pytest.raises(patterns.Untranslatable, match=f"^{re.escape(construct)}$"):
        printer(pattern)


def test_check_speaks_for_the_pattern_s_own_syntax():
    assert patterns.check(python("(?=a)")) is patterns.check(Pattern(r"\pL")) is None
    assert "look-around" in patterns.check(Pattern("(?=a)"))
    assert "bad escape" in patterns.check(python(r"\pL"))
    assert patterns.check(Pattern("a)(b", anchor="both")) == "unopened group"
    assert "incompatible" in patterns.check(python("(?u)a", "a"))


def test_ordinary_patterns_do_not_load_the_table():
    script = """if True:
        from contractc import ir, patterns
        for printer in (patterns.to_javascript, patterns.to_portable, patterns.to_python):
            printer(ir.Pattern("^[^@]+@[a-z]{2}.$"))
        print(patterns.unicode._table.cache_info().misses)"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"0"


def test_every_name_in_the_table_means_the_same_in_rust_and_is_known_to_javascript(tmp_path):
    literals = []
    for name, (aliases, _) in unicode._table()["properties"].items():
        first = chr(unicode.members(name)[0][0])
        outside = ranges.difference(ranges.complement(unicode.members(name)), ranges.SURROGATES)
        for alias in aliases.split():
            pattern = Pattern(rf"\p{{{alias}}}")
            assert unicode.property_named(alias) == name
            assert patterns.search(pattern, first)
            assert not outside or not patterns.search(pattern, chr(outside[0][0]))
        literals.append(patterns.to_javascript(pattern))
    script = f"console.log([{', '.join(literals)}].filter(regex => regex.unicode).length);"
    assert run_typescript(tmp_path, script) == len(literals)
