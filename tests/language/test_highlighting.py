"""The TextMate grammar, run by the library that VS Code runs it with, and held to what the parser sees."""

import json
import random
import re
from itertools import accumulate

import pytest

from contractc.language.formatter import formatted
from contractc.language.parser import parse_file
from contractc.language.tokens import grammar
from contractc.language.types import CONTAINERS, SCALARS
from tests.language.generating import Writer
from tests.support.runtimes import NODE_MODULES, ROOT, run

EXTENSION = ROOT / "editors" / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text("utf-8"))
MANUAL = "".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
SAMPLES = re.findall(r"^```contract\n(.*?)^```$", MANUAL, re.M | re.S)

SCRIPT = """
const { readFileSync } = require("node:fs"), textmate = require("vscode-textmate"), onig = require("vscode-oniguruma");
const { path, scopeName, texts } = JSON.parse(readFileSync(0, "utf8"));
const onigLib = onig.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => onig);
const loadGrammar = async () => textmate.parseRawGrammar(readFileSync(path, "utf8"), path);
new textmate.Registry({ onigLib, loadGrammar }).loadGrammar(scopeName).then((grammar) => {
  const scopesOf = (text, stack = textmate.INITIAL) => text.split("\\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.map((token) => [line.slice(token.startIndex, token.endIndex), token.scopes.slice(1).join(" ")]);
  });
  console.log(JSON.stringify(texts.map((text) => scopesOf(text))));
});
"""


def highlighted(*texts):
    """For each text, the scopes of each character."""
    (entry,) = MANIFEST["contributes"]["grammars"]
    request = json.dumps({**entry, "path": str(EXTENSION / entry["path"]), "texts": texts})
    answer = json.loads(run("node", "--input-type=commonjs", "-e", SCRIPT, cwd=NODE_MODULES.parent, stdin=request))
    return [[scope for line in text for part, scope in [*line, ("\n", "")] for _ in part] for text in answer]


def test_it_sees_what_the_parser_sees():
    files = [file.read_text("utf-8") for file in sorted(ROOT.glob("tests/[ce]*/**/*.contract"))]
    texts = [*SAMPLES, *files, *(formatted(Writer(random.Random(seed)).file(), "a") for seed in range(6))]
    literals = {"STRING": "string", "RAW_STRING": "string", "TEMPLATE": "string", "NUMBER": "constant.numeric"}
    keywords = set()
    for text, scopes in zip(texts, highlighted(*texts), strict=True):
        file = parse_file(text, "a")
        assert not file.errors
        for token in file.tokens[:-1]:
            for scope in scopes[token.start_pos : token.end_pos]:
                if token.type == "NAME":
                    assert not scope.startswith(("keyword", "storage", "string", "comment", "constant.num")), token
                elif token.type in literals:
                    assert scope.startswith(literals[token.type]), token
                elif token.isidentifier():
                    assert scope.startswith(("keyword", "storage")), token
                    keywords.add(str(token))
        for comment in (each for gap in file.comments.values() for each in gap):
            kind = "documentation" if comment.text[:3] == "///" and not comment.follows_code else "double-slash"
            assert set(scopes[comment.offset :][: len(comment.text)]) == {f"comment.line.{kind}.contract"}
    assert keywords == {each.pattern.value for each in grammar().terminals if each.pattern.value.isalpha()}


def test_the_scopes_of_names_and_of_what_is_in_strings():
    marked = [
        ("@extra", "entity.name.function.decorator"), ("(forbid) type ", None), ("Größe", "entity.name.type"),
        (" { ", None), ("type", "variable.other.property"), ("?: ", None), ("Hit", "entity.name.type"),
        (" check ", None), ("any", "entity.name.function"), ("(x) else ", None), ("BAD", "constant.other.code"),
        ('(f"', None), ("{{", "constant.character.escape"), ("{", None), ("len", "entity.name.function"),
        ("(x)}", None), ("\\d", "invalid.illegal.escape"), ('") a: "not closed\n', None), ("tool", "storage.type"),
        (" ", None), ("kg.search", "entity.name.function"),
        *(pair for name in (*SCALARS, *CONTAINERS) for pair in ((" | ", None), (name, "support.type|constant.lang"))),
    ]  # fmt: skip
    (scopes,) = highlighted("".join(part for part, _ in marked))
    for (part, wanted), end in zip(marked, accumulate(len(part) for part, _ in marked), strict=True):
        assert not wanted or all(re.match(wanted, each.split()[-1]) for each in scopes[end - len(part) : end]), part


STAND_INS = """
const Module = require("node:module"), input = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const listen = () => ({}), started = [];
const workspace = {
  isTrusted: input.isTrusted, workspaceFolders: [{ uri: { fsPath: "/shop" } }],
  getConfiguration: (section) => ({ get: (key) => input.settings[`${section}.${key}`] }),
  createFileSystemWatcher: listen, onDidGrantWorkspaceTrust: listen, onDidChangeConfiguration: listen,
};
class LanguageClient {
  constructor(name, { command, args }) { this.start = () => started.push(command, ...args); }
}
const load = Module._load, known = { vscode: { workspace }, "vscode-languageclient/node": { LanguageClient } };
Module._load = (name, ...rest) => known[name] ?? load(name, ...rest);
require(".").activate({ subscriptions: [] }).then(() => console.log(started.join(" ")));
"""


@pytest.mark.parametrize(
    ("is_trusted", "settings", "command"),
    [
        (True, {}, "contractc lsp"),
        (
            True,
            {"contractc.path": "env/contractc", "contractc.runPython": True},
            "/shop/env/contractc lsp --run-python",
        ),
        (False, {"contractc.runPython": True}, ""),
    ],
)
def test_what_the_extension_starts(is_trusted, settings, command):
    defaults = {key: each["default"] for key, each in MANIFEST["contributes"]["configuration"]["properties"].items()}
    request = json.dumps({"isTrusted": is_trusted, "settings": defaults | settings})
    assert run("node", "-e", STAND_INS, cwd=EXTENSION, stdin=request).strip() == command
