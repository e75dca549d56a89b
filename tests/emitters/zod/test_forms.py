"""Schemas as forms use them: in parts, under a locale, and through the real react-hook-form."""

import json

import pytest

import contractc
from tests.support.agreement import CASES
from tests.support.runtimes import check_typescript, run_typescript, write_tree
from tests.support.zod import EMITTER, STRICTEST, ZODS
from tests.test_docs import follow

OBJECTS = ["Plain", "Aliased", "Nested", "Strict", "Loose", "Prepared", "Recursive"]
SAME = {"name": "a", "password": "x", "confirm": "x"}
DIFFERENT = SAME | {"confirm": "y"}
FAILURE = [["confirm", "Passwords differ"]]

# A method and its argument, a value for the copy, and the issues.
COPIES = [
    ("pick", "{ name: true }", {"name": "a"}, []),
    ("pick", "{ password: true, confirm: true }", {"password": "x", "confirm": "y"}, FAILURE),
    ("omit", "{ name: true }", {"password": "x", "confirm": "x"}, []),
    ("omit", "{ name: true }", {"password": "x", "confirm": "y"}, FAILURE),
    ("omit", "{ confirm: true }", {"name": "a", "password": "x"}, []),
    ("partial", "", {}, []),
    ("partial", "", {"password": "x"}, []),
    ("partial", "", {"password": "x", "confirm": "y"}, FAILURE),
    ("required", "{ name: true }", DIFFERENT, FAILURE),
    ("extend", "{ age: z.number() }", SAME | {"age": 1}, []),
    ("extend", "{ age: z.number() }", DIFFERENT | {"age": 1}, FAILURE),
    ("extend", "{ confirm: z.nullable(z.string()) }", SAME | {"confirm": None}, []),
    ("extend", "{ confirm: z.nullable(z.string()) }", DIFFERENT, FAILURE),
]


def versions(*quick, among=ZODS):
    return pytest.mark.parametrize(
        "version", [pytest.param(one, marks=[] if one in quick else pytest.mark.slow) for one in among]
    )


@pytest.fixture(scope="module")
def contract():
    result = contractc.compile(CASES / "forms.py", view="input")
    assert not result.diagnostics
    return result.contract


def generate(contract, version, folder, **more):
    """Write the files, and return the package to run them on and the line that imports it."""
    zod, options = ZODS[version]
    files = EMITTER.emit(contract, EMITTER.options(**options, **more)).files
    write_tree(folder, files)
    return zod, next(line for line in files["forms.ts"].splitlines() if line.startswith("import * as z"))


@versions("newest")
def test_a_copy_keeps_the_rules_whose_fields_remain(contract, version, tmp_path):
    zod, import_ = generate(contract, version, tmp_path, rule_errors="field")
    spelling = "z.{1}(s.{0}Schema, {2})" if "mini" in version else "s.{0}Schema.{1}({2})"
    copies = [spelling.format(name, method, argument) for name in OBJECTS for method, argument, *_ in COPIES]
    source = f'{import_}\nimport * as s from "./index";\nexport const copies = [{", ".join(copies)}] as const;\n'
    for name in OBJECTS:
        picked = spelling.format(name, "pick", "{ name: true }")
        source += f"export const name{name}: string = {picked}.parse({{ name: '' }}).name;\n"
        source += f"// @ts-expect-error\nexport const gone{name} = () => {picked}.shape.password;\n"
    write_tree(tmp_path, {"copies.ts": source})
    script = """import { copies } from "./copies";
    const issues = copies.map((copy, index) => copy.safeParse(input[index]).error?.issues ?? []);
    console.log(JSON.stringify(issues.map((own) => own.map((issue) => [issue.path.join(), issue.message]))));"""
    found = run_typescript(tmp_path, script, [value for _ in OBJECTS for *_, value, _ in COPIES], zod)
    expected = [issues for _ in OBJECTS for *_, issues in COPIES]
    assert [row for row in zip(copies, found, expected, strict=True) if row[1] != row[2]] == []
    check_typescript(tmp_path, zod, **STRICTEST)


@versions("3.22")
def test_rules_and_aliases_of_whole_objects(contract, version, tmp_path):
    zod, import_ = generate(contract, version, tmp_path)
    picked = "z.pick(s.AliasedSchema, " if "mini" in version else "s.AliasedSchema.pick("
    script = f"""{import_} import * as s from "./index";
    const paths = (result) => result.error.issues.map((issue) => issue.path.join());
    const [same, different] = input;
    s.AliasedSchema.safeParseAsync(different).then((later) => console.log(JSON.stringify([
      paths(s.PlainSchema.safeParse(different)),
      paths(s.PlainSchema.safeParse({{ ...different, name: 1 }})),
      paths(s.PlainSchema.safeParse({{ ...different, confirm: 1 }})),
      paths(later),
      paths(s.AliasedSchema.out.safeParse({{ ...different, name: undefined, login: "a" }})),
      {picked}{{ name: true }}).parse({{ ...same, name: undefined, login: "b" }}),
    ])));"""
    found = run_typescript(tmp_path, script, [SAME, DIFFERENT], zod)
    assert found == [[""], ["name", ""], ["confirm"], [""], ["name", ""], {"name": "b"}]


BAD_ORDER = {
    **{"email": "a", "site": "a", "token": "a", "network": "a", "day": "", "at": "25:00", "since": "2019-01-01"},
    **{"wait": "P2D", "price": "0", "tax": "a", "count": 1.5, "dozens": 13, "title": " a ", "icon": "😀"},
    **{"tags": ["a", "a"], "notes": {}, "blob": "abc", "payment": {"kind": "a"}, "cents": "0.001", "due": "2000-01-01"},
}
WORDS = """import { OrderSchema } from "./index";
const words = (...more) => Object.fromEntries(
  OrderSchema.safeParse(input, ...more).error.issues.map((one) => [one.path[0], one.params?.code ?? one.message]),
);
"""
OWN_WORDS = {"cents": "decimal_digits", "due": "in_the_future"}


@versions("newest", "3.22")
def test_an_error_map_words_the_issues_of_helpers(contract, version, tmp_path):
    zod, _ = generate(contract, version, tmp_path)
    script = (
        WORDS + 'console.log(JSON.stringify(words({ error: () => "mine", errorMap: () => ({ message: "mine" }) })));'
    )
    assert run_typescript(tmp_path, script, BAD_ORDER, zod) == dict.fromkeys(BAD_ORDER, "mine") | OWN_WORDS


@versions("newest", among=["4.0", "4.1", "newest", "mini"])
def test_a_locale_words_them_too(contract, version, tmp_path):
    zod, import_ = generate(contract, version, tmp_path)
    script = "const stock = words(); z.config(z.locales.de()); console.log(JSON.stringify([stock, words()]));"
    stock, german = run_typescript(tmp_path, import_ + WORDS + script, BAD_ORDER, zod)
    assert stock["day"] == "Enter a date"
    assert {key: text for key, text in german.items() if not text.startswith(("Ungültig", "Zu "))} == OWN_WORDS


def test_zod_3_says_what_is_wrong(contract, tmp_path):
    zod, _ = generate(contract, "3.22", tmp_path)
    words = run_typescript(tmp_path, WORDS + "console.log(JSON.stringify(words()));", BAD_ORDER, zod)
    assert "Invalid input" not in words.values()
    assert words["day"] == "Enter a date"


FILL_IN = """
import { Window } from "happy-dom";
const window = new Window();
const { document, HTMLElement, navigator } = window;
const globals = { window, document, HTMLElement, navigator, IS_REACT_ACT_ENVIRONMENT: true };
for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
}

async function main() {
  const { act, createElement } = await import("react");
  const { createRoot } = await import("react-dom/client");
  const { SignupForm } = await import("./signup-form");
  const [sent, shown] = [[], []];
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  await act(async () => root.render(createElement(SignupForm, { send: (signup) => sent.push(signup) })));
  const fire = (element, type) => act(async () => element.dispatchEvent(new window.Event(type, { bubbles: true })));
  for (const values of input) {
    for (const [name, text] of Object.entries(values)) {
      const field = document.querySelector(`[name=${name}]`);
      Reflect.set(window.HTMLInputElement.prototype, "value", text, field); // As typing does, unseen by React.
      await fire(field, "input");
    }
    await fire(document.querySelector("form"), "submit");
    shown.push([...document.querySelectorAll("[role=alert]")].map((alert) => alert.textContent));
  }
  process.stdout.write(JSON.stringify({ sent, shown }), () => process.exit());
}
main();
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "declared"), [("3.25", "^3.25"), ("4.1", "^4.1"), ("newest", "^4.6"), ("mini", "^4.6")]
)
def test_the_manuals_form(project, version, declared):
    """The resolver itself needs Zod 3.25 or later."""
    zod, _ = ZODS[version]
    project.write("package.json", json.dumps({"dependencies": {"zod": declared}}))
    follow("docs/forms.md", project)
    web = project.root / "web"
    if version == "mini":
        assert project.run("compile", "--set=zod.dialect=mini").status == 0
        (web / "steps.ts").unlink()  # It calls methods that mini has as functions.
    check_typescript(web, zod, jsx="react-jsx")
    typed = [{"password": "long enough", "confirm": "other"}, {"email": "ada@example.org", "confirm": "long enough"}]
    found = run_typescript(web, FILL_IN, typed, zod)
    (email, *passwords), last = found["shown"]
    assert (email.startswith("Invalid"), passwords, last) == (True, ["", "Passwords differ"], ["", "", ""])
    assert found["sent"] == [{"email": "ada@example.org", "password": "long enough", "confirm": "long enough"}]
