"""The package as a whole: its names, its text, how it loads, and what it does with data that is not JSON."""

from dataclasses import replace
from itertools import pairwise

import pytest

from contractc import ir, rules
from contractc.api import MARKER, patterns
from tests.emitters.python.packages import build, define, emit, field, issues_of, one_of, record
from tests.emitters.python.test_types import LEAVES
from tests.support.runtimes import check_python, run_python

NAMES = [
    *("Any", "TypedDict", "Literal", "NotRequired", "TypeGuard", "TYPE_CHECKING", "Union", "KeyError", "Object"),
    *("str", "list", "dict", "type", "len", "all", "object", "re", "rt", "runtime", "typing", "models", "value"),
    *("Größe", "名前", "Thing", "is_thing", "thing_shape", "WORD_CHARS", "_private", "lazy_exports", "getattr"),
]
RENAMED = {"class": "class_", "None": "None_", "__path__": "path_", "ﬁle": "file"}
TEXTS = [
    '"',
    '""""',
    "'\"",
    "\\",
    'ends "',
    "a\nb\r\n\tc",
    "\0\1\2\x1b",
    "\u2028\u202e\ud800😀",
    "type: int",
    "{x} %s",
    "ﬁ",
    " ",
]


def test_any_name_is_exported(tmp_path):
    kinds = [
        ir.String(patterns=(ir.Pattern(r"\w"),)),
        one_of("a"),
        ir.Array(ir.Unknown(), 1),
        ir.Map(ir.String(), ir.Null()),
    ]
    shape = ir.Object(tuple(field(f"f{n}", kind, required=not n) for n, kind in enumerate(kinds)))
    definitions = [define(name, shape) for name in [*NAMES, *RENAMED]]
    uses = ir.Tuple(tuple(ir.Ref(definition.id) for definition in definitions))
    build(tmp_path, [*definitions, define("Uses", uses, "app.class", aliases=("UsesInput",))])
    script = """
import checks
keys = [list(getattr(checks, name).__annotations__) for name in INPUT]
assert all(getattr(checks, name) is not None and name in dir(checks) for name in checks.__all__)
assert checks.validate_uses_input is checks.validate_uses and not hasattr(checks, "Absent")
print(json.dumps([keys, checks.is_uses([{"f0": "a"}] * len(INPUT)), checks.is_uses([{"f0": "!"}] * len(INPUT))]))
"""
    exported = [*NAMES, *RENAMED.values()]

    assert run_python(tmp_path, script, exported) == [[["f0", "f1", "f2", "f3"]] * len(exported), True, False]
    check_python(tmp_path, "checks")


def test_any_text_stays_text(tmp_path):
    definitions = []
    for n, text in enumerate(TEXTS):
        notes, default = ir.Notes(text, text, (ir.Json.of(text),), text), ir.Json.of(text)
        refusal = ir.Rule(rules.const(False), text, (text,), (text,))
        keyed = field(text, one_of(text), required=False, default=default, notes=notes)
        definitions += [
            define(f"Keyed{n}", ir.Checked(ir.Object((keyed,), "forbid"), (refusal,)), notes=notes),
            define(f"Plain{n}", ir.Object((replace(keyed, key="key"),)), notes=ir.Notes(f"<{text}>")),
            define(f"Alias{n}", one_of(text), notes=ir.Notes(text)),
        ]
    build(tmp_path, definitions)

    found = issues_of(tmp_path, [(f"Keyed{n}", {text: text}) for n, text in enumerate(TEXTS)])
    script = "import checks; print(json.dumps([getattr(checks, f'Plain{n}').__doc__ for n in range(INPUT)]))"
    docs = run_python(tmp_path, script, len(TEXTS))

    assert found == [[((text,), text, text)] for text in TEXTS]
    assert [doc.split() for doc in docs] == [f"<{text}>".replace("\ud800", "\ufffd").split() for text in TEXTS]


def test_every_issue_is_reported(tmp_path):
    cat, dog = record(kind=one_of("cat"), lives=ir.Integer(max=ir.Bound(9))), record(kind=one_of("dog"))
    pets = (ir.Ref("Cat"), ir.Ref("Dog"))
    tagged = ir.Union(pets, ir.Tag(("kind",), ((ir.Json.of("cat"),), (ir.Json.of("dog"),))))
    home = record(
        name=ir.String(1),
        pets=ir.Array(tagged),
        guest=ir.Union(pets),
        size=ir.union(ir.Integer(), one_of("big")),
        rooms=ir.Map(ir.Integer(), ir.Boolean()),
    )
    build(tmp_path, [define("Cat", cat), define("Dog", dog), define("Home", replace(home, extra="forbid"))])
    value = {"pets": [{"kind": "cat", "lives": 10}, {"kind": "eel"}, {}], "guest": {"kind": "cat"}, "size": None}
    script = """
import checks, pickle
try:
    checks.validate_home(INPUT)
except ValueError as error:
    assert pickle.loads(pickle.dumps(error)).issues == error.issues
    print(json.dumps([str(error).splitlines(), [issue.code for issue in error.issues]]))
"""

    lines, codes = run_python(tmp_path, script, value | {"rooms": {"a b": 1}, "pool": True})

    assert lines == [
        "9 issues",
        "  name: Required",
        "  pets[0].lives: Must be at most 9",
        "  pets[1].kind: Expected 'cat' or 'dog'",
        "  pets[2].kind: Required",
        "  guest.lives: Required",
        "  size: Fits no alternative (Expected an integer; Expected 'big')",
        "  rooms['a b']: Bad key. Expected an integer",
        "  rooms['a b']: Expected a boolean",
        "  pool: Unexpected key",
    ]
    assert codes == ["missing", "too_large", "tag", "missing", "missing", "union", "type", "type", "extra"]


def test_objects_that_are_not_json_are_refused(tmp_path):
    leaves = [leaf for leaf in LEAVES if leaf.kind not in ("unknown", "opaque")]
    tagged = ir.Union((ir.Ref("Empty"), ir.Ref("Empty")), ir.Tag(("a",), ((ir.Json("1"),), (ir.Json('"a"'),))))
    types = [*leaves, tagged, ir.Array(ir.Unknown(), 2, is_set=True), ir.Map(ir.Integer(), ir.Null())]
    types += [ir.Object((field("a", ir.Null()),), "forbid"), ir.Tuple((ir.Null(),))]
    build(tmp_path, [define("Empty", record()), *(define(f"T{n}", type_) for n, type_ in enumerate(types))])
    script = """
import checks, collections, decimal

def fail(*arguments):
    raise RuntimeError

methods = dict.fromkeys("__eq__ __bool__ __len__ __iter__ __repr__ __getitem__ __contains__ __lt__".split(), fail)
odd = [type("Odd", (base,), methods)() for base in (object, dict, list, str, int, float)]
loop = []
loop += [loop, loop]
filled = collections.defaultdict(lambda: None)
values = [*odd, b"a", {1}, (None,), 1j, decimal.Decimal(1), filled, loop, {1: None}, {None: None}]
values += [[one, one] for one in odd] + [{"a": one} for one in odd]
accepted = []
for n in range(INPUT):
    for index, value in enumerate([*values, float("nan"), float("inf"), 10**5000, "\\ud800"]):
        try:
            getattr(checks, f"validate_t{n}")(value)
            accepted += [[n, index]] if index < len(values) else []
        except checks.ValidationError as error:
            assert str(error) and not getattr(checks, f"is_t{n}")(value)
print(json.dumps([accepted, len(filled)]))
"""

    assert run_python(tmp_path, script, len(types)) == [[], 0]


def test_deep_and_cyclic_data_is_refused_cleanly(tmp_path):
    operand = ir.union(ir.Ref("Plus"), ir.Ref("Minus"), ir.Integer())
    definitions = [define(name, record(next=operand, op=one_of(name))) for name in ("Plus", "Minus")]
    build(tmp_path, [*definitions, define("Lists", ir.union(ir.Integer(), ir.Array(ir.Ref("Lists"))))])
    script = """
import checks

def codes(name, value):
    try:
        getattr(checks, "validate_" + name)(value)
    except checks.ValidationError as error:
        assert not getattr(checks, "is_" + name)(value)
        return [(issue.code, len(issue.path)) for issue in error.issues]
    assert getattr(checks, "is_" + name)(value)
    return []

def nest(depth, value, wrap):
    for _ in range(depth):
        value = wrap(value)
    return value

loop = {"op": "Minus"}
loop["next"] = loop
minus, listed = (lambda value: {"next": value, "op": "Minus"}), (lambda value: [value])
print(json.dumps([
    codes("minus", loop),
    *(codes("minus", nest(depth, last, minus)) for depth, last in INPUT),
    *(codes("lists", nest(depth, last, listed)) for depth, last in INPUT),
]))
"""

    found = run_python(tmp_path, script, [(250, 1), (200, None), (300, 1), (100_000, 1)])

    too_deep = [["too_deep", 0]]
    assert found == [too_deep, *[[], [["union", 200]], too_deep, too_deep] * 2]


@pytest.mark.parametrize("first", ["A", "B", "C"])
def test_modules_may_import_each_other(tmp_path, first):
    definitions = [
        define("A", record(b=ir.union(ir.Ref("B"), ir.Null())), "a"),
        define("B", ir.Ref("C"), "b"),
        define("C", record(a=ir.Array(ir.Ref("A")), b=ir.Array(ir.union(ir.Ref("B"), ir.Null()))), "c"),
        define("Apart", ir.Null(), "apart"),
    ]
    build(tmp_path, definitions)
    script = """
import checks, typing
getattr(checks, INPUT)
assert typing.get_type_hints(checks.C)["a"] == list[checks.A]
print(json.dumps([checks.is_a({"b": {"a": [{"b": None}], "b": []}}), checks.is_b({}), "checks.apart" in sys.modules]))
"""

    assert run_python(tmp_path, script, first) == [True, False, False]


def test_long_wide_and_deep_contracts_load(tmp_path):
    links = [f"Link{n}" for n in range(1200)]
    definitions = [
        define(name, record(next=ir.union(ir.Ref(following), ir.Null())), f"m{n // 4}")
        for n, (name, following) in enumerate(pairwise(links))
    ]
    definitions.append(define(links[-1], record(), "last"))
    definitions += [define(f"Name{n}", ir.Ref(f"Name{n + 1}") if n < 1200 else ir.Null()) for n in range(1201)]
    definitions.append(define("Wide", ir.Union(tuple(one_of(f"v{n}") for n in range(4000)))))
    deep = ir.Integer()
    for _ in range(60):
        deep = ir.Array(ir.union(deep, ir.Null()))
    build(tmp_path, [*definitions, define("Deep", deep)])
    script = """
import checks
chain, lists = {"next": None}, 1
for _ in range(1100):
    chain = {"next": chain}
for _ in range(60):
    lists = [lists]
print(json.dumps([
    checks.is_link0({"next": {"next": None}}), checks.is_link0(chain), checks.is_name0(None), checks.is_name0(1),
    checks.is_wide("v3999"), checks.is_wide("v"), checks.is_deep(lists), checks.is_deep([lists]),
]))
"""

    assert run_python(tmp_path, script) == [True, False] * 4


def test_a_semantic_type_is_annotated(tmp_path):
    build(tmp_path, [define("Slug", ir.String(), semantic=True), define("Pair", record(a=ir.Null()), semantic=True)])
    script = "import checks; print(json.dumps([kind.__metadata__[0].name for kind in (checks.Slug, checks.Pair)]))"

    assert run_python(tmp_path, script) == ["Slug", "Pair"]


def test_the_runtime_holds_only_what_is_used():
    files = emit([define("Point", record(x=ir.Integer()))]).files

    assert set(files) == {"__init__.py", "models.py", "runtime.py", "py.typed"}
    assert all(text.startswith(f"# {MARKER}\n") for text in files.values())
    assert "class Integer" in files["runtime.py"]
    assert [
        word for word in ("class String", "class Rule", "decimal", "import re\n") if word in files["runtime.py"]
    ] == []


def test_an_empty_contract_is_a_package(tmp_path):
    build(tmp_path, [])

    assert run_python(tmp_path, "import checks; print(json.dumps(checks.__all__))") == [
        "ValidationError",
        "ValidationIssue",
    ]


def test_an_untranslatable_pattern_is_a_loss(monkeypatch):
    def refuse(pattern, constants):
        raise patterns.Untranslatable("a feature")

    monkeypatch.setattr(patterns, "to_python", refuse)
    text = ir.String(patterns=(ir.Pattern("a"),))
    rule = ir.Rule(rules.matches(ir.Var("value", ir.Sort("string")), ir.Pattern("b")), "code", ())

    output = emit([define("Form", record(one=text, two=text, three=ir.Checked(ir.String(), (rule,))))])

    assert [(loss.code, loss.subject) for loss in output.diagnostics] == [
        ("loss/pattern", "Form.one"),
        ("loss/pattern", "Form.two"),
        ("loss/rule", "Form.three"),
    ]
    assert "re.compile" not in output.files["models.py"]
