"""`‸` marks the cursor."""

import random
import re

import pytest

from contractc.commands.lsp.checking import check
from contractc.commands.lsp.names import Place
from contractc.frontends.contract.files import Files
from contractc.language import syntax
from contractc.language.parser import parse_file
from tests.support.runtimes import ROOT

SHARED = """\
from python app import Account
/// How to sort.
enum Order { newest, oldest }
enum Age { oldest, youngest }
type Entity { id: int }
type Hit extends Entity { path: string, tags: list<Tag>, order: Order }
type Tag { label: string }
predicate owns(user: string)
tool kg.index() -> null
"""
FILES = sorted([*ROOT.glob("examples/*/*.contract"), *ROOT.glob("tests/[ce]*/**/*.contract")])


def place(tmp_path, text):
    text = 'from "shared.contract" import Order, Age, Hit, owns, Tag as Label\n' + text
    main = tmp_path / "main.contract"
    others = {tmp_path / "shared.contract": SHARED, tmp_path / "other.contract": "type Other {}"}
    files = Files({main: text.replace("‸", ""), **others}, runs_python=False)
    files.load(main)
    return Place(files, main, text.index("‸"))


@pytest.mark.parametrize(
    ("text", "offered", "left_out"),
    [
        ("‸", "type tool from", "int"),
        ("type A {}\nty‸", "type enum", "int"),
        ("type A {\n  a: ‸\n}", "int list Hit Label LtreePath A", "owns Tag type"),
        ("type A {\n  a: map<string, O‸", "Order int", "min_length"),
        ("type A {\n  a: int\n  ‸\n}", "check", "int requires"),
        ("type A = list<int>(‸)", "min_length", "min int"),
        ("type A = datetime(min: 1, zone: ‸)", "required", "min int"),
        ("type A { a: Order = ‸ }", "newest null", "youngest int"),
        ("type A { a: list<Order>(min_length: 1) = [‸] }", "newest", "youngest int"),
        ("union U { Hit, ‸ }", "Label", "check"),
        ("@‸\ntype A {}", "extra deprecated", "int"),
        ("@resume(‸)\ntool t() -> null", "Hit", "resume forbid"),
        ("type A extends Hit {\n  check ‸\n  later: int\n}", "id path later value len owns", "int result"),
        ("type A {\n  check true\n  a: ‸\n}", "int", "len"),
        ("type A {\n  hit: Hit | null\n  check hit.‸\n}", "id path", "len hit"),
        ("type A {\n  hit: Hit\n  check value.hit.tags[len(x)].‸\n}", "label", "id"),
        ('type A {\n  hit: Hit\n  check true else X(f"at {hit.‸}")\n}', "path", "len"),
        ('type A { n: int check n > 0 else X‸(f"{{n}}") }', "n", "int"),
        ("tool t(a: int) -> Hit {\n  requires a < ‸\n}", "a args", "result context"),
        ("tool t() -> list<Hit> {\n  ensures all(all(t.‸ for t in h.tags) for h in result)\n}", "label", "id"),
        ("tool t() -> null {\n  context hit: Hit\n  requires context.‸\n}", "hit", "id"),
        ("tool t() -> null {\n  context hit: ‸\n}", "Hit", "len"),
        ("tool t() -> null {\n  ‸\n}", "requires limits", "check"),
        ("tool t() -> null {\n  depends ‸\n}", "kg.index", "Hit"),
        ("tool t() -> null {\n  limits timeout: 1s, ‸\n}", "memory", "Hit"),
        ("tool date(a: ‸) -> null", "Hit", "when"),
        ('from "shared.contract" import En‸', "Entity", "Account int"),
        ('from "shared.contract" import ‸', "Entity", "Account int"),
        ('from "shared.contract" import ‸\n\ntype A {}', "Entity", "int"),
        ('from "other.contract" import ‸\n\n/// Mine.\nenum A { a }', "Other", "Entity"),
        ('from "other.contract" import Other, ‸\ntype A {}', "Other", "Entity"),
        ('from "nowhere.contract" import ‸', "", "Entity"),
        ("from python app import ‸", "", "Entity"),
        ("@extra(‸)\ntype A {}", "forbid allow ignore Hit", "extra"),
        ("type A = B\ntype B = A\ntype C { a: A check a.‸ }", "", "a"),
        ("type A { a: // ‸\n}", "", "int"),
        ('type A { a: "x‸" }', "", "int"),
    ],
)
def test_what_is_offered(tmp_path, text, offered, left_out):
    names = set(place(tmp_path, text).candidates())
    assert (set(offered.split()) - names, set(left_out.split()) & names) == (set(), set())


@pytest.mark.parametrize(
    ("text", "file", "line", "code"),
    [
        ("type A { a: Or‸der }", "shared", 3, "enum Order { newest, oldest }"),
        ("type A { a: list<Label‸> }", "shared", 7, "type Tag { label: string }"),
        ("type A extends ‸Hit { check id > 0 }", "shared", 6, "type Hit extends"),
        ("type A extends Hit { check i‸d > 0 }", "shared", 5, "id: int"),
        ("type A { Order: int check ‸Order > 0 }", "main", 2, "Order: int"),
        ("type A { a‸: int }", "main", 2, "a: int"),
        ("type A { a: Order check a == old‸est }", "shared", 3, "oldest"),
        ("type A { a: Age = old‸est }", "shared", 4, "oldest"),
        ("tool t(owns: string) -> null { requires o‸wns(owns) }", "shared", 8, "predicate owns(user: string)"),
        ("tool t() -> null { depends kg.in‸dex }", "shared", 9, "tool kg.index() -> null"),
        ("tool t(h: Hit) -> null { requires all(‸x.label for x in h.tags) }", "main", 2, "for x in h.tags"),
        ("from python app import User\ntype A { u: Us‸er }", "main", 2, "from python app import User"),
        ('from "sha‸red.contract" import Entity', "shared", 1, ""),
        ('from "shared.contract" import Entity as ‸E', "shared", 5, "type Entity"),
        ("type Broken { a b }\ntype A { a: Bro‸ken }", "main", 2, "type Broken"),
    ],
)
def test_what_a_name_means(tmp_path, text, file, line, code):
    entry = place(tmp_path, text).meaning()
    assert (entry.span.file, entry.span.line) == (str(tmp_path / f"{file}.contract"), line)
    assert entry.code.startswith(code)


def test_any_place_in_a_half_written_file_has_an_answer(tmp_path):
    chance, main = random.Random(1), tmp_path / "main.contract"
    answers = 0
    for text in [file.read_text("utf-8") for file in FILES] * 4:
        cut = chance.randrange(len(text))
        text = text[:cut] + chance.choice(["", text[cut + chance.randrange(30) :]])
        files = Files({main: text}, runs_python=False)
        files.load(main)
        for offset in (0, cut, len(text), *(chance.randrange(len(text) + 1) for _ in range(12))):
            found = Place(files, main, offset)
            answers += bool(found.candidates()) + bool(found.meaning())
    assert answers > 150


@pytest.mark.slow
@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_type_that_moves_to_python_brings_no_false_error(file):
    text = file.read_text("utf-8")
    assert check(file, {})[1] == []
    for item in parse_file(text, "a").items:
        if isinstance(item, syntax.TypeDeclaration) and len(re.findall(rf"\b{item.head.name}\b", text)) > 1:
            moved = re.sub(rf"^(type|enum|union|semantic) {item.head.name}\b", r"\1 Unused_", text, flags=re.M)
            assert check(file, {file: f"from python nowhere import {item.head.name}\n{moved}"})[1] == []


def test_without_python_all_else_is_checked(tmp_path):
    text = """from python nowhere import Count, User, find
        predicate knows(who: Named)
        type Named { name: string }
        type Box { name: Count }
        type Totals { counts: list<Count> check sum(counts) > counts[0] + 1 }
        type Team { lead: User | null, size: int check lead.age > 1 check sise > 0 }
        tool a(box: Box) -> map<string, Count> { requires knows(box) ensures result["a"] + 1 > 0 }
        tool b = find {
          context role: string
          requires limit > 0 and args.limit > 0
          requires context.rol == "admin"
          ensures len(result) > 0
          limits timeout: 5
        }"""
    file = tmp_path / "main.contract"
    assert [each.span.line for each in check(file, {file: text})[1]] == [6, 11, 13]
