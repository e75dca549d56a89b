"""The installed command, driven over its standard streams by pygls's client."""

import asyncio
import sys
from collections import defaultdict
from contextlib import asynccontextmanager

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from tests.support.runtimes import run

MODELS = """
import pathlib, pydantic
pathlib.Path(__file__).with_name("ran").touch()
print("Content-Length: noise")
class User(pydantic.BaseModel):
    age: int
"""


class Editor:
    def __init__(self, root):
        self.root = root
        self.client = LanguageClient("tests", "1")
        self.published = defaultdict(asyncio.Queue)
        self.version = 0

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri].put_nowait(params.diagnostics)

    def document(self, name):
        return types.TextDocumentIdentifier(name if ":" in name else (self.root / name).as_uri())

    def open(self, name, text):
        item = types.TextDocumentItem(self.document(name).uri, "contract", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.document(name).uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    async def diagnostics(self, name):
        """The next that are published, each as its range and message."""
        return [(str(each.range), each.message) for each in await self.published[self.document(name).uri].get()]

    def at(self, kind, name, line, character):
        return kind(text_document=self.document(name), position=types.Position(line, character))

    async def format(self, name):
        params = types.DocumentFormattingParams(self.document(name), types.FormattingOptions(8, False))
        return await self.client.text_document_formatting_async(params)


@asynccontextmanager
async def editing(root, *flags, encodings=None):
    editor = Editor(root)
    await editor.client.start_io(sys.executable, "-m", "contractc", "lsp", *flags)
    capabilities = types.ClientCapabilities(general=types.GeneralClientCapabilities(position_encodings=encodings))
    try:
        async with asyncio.timeout(120):
            await editor.client.initialize_async(types.InitializeParams(capabilities, root_uri=root.as_uri()))
            editor.client.initialized(types.InitializedParams())
            yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()
    assert editor.client._server.returncode == 0


@pytest.mark.slow
def test_diagnostics_follow_unsaved_text_across_imports(project):
    project.write("ids.contract", "type Id = int")

    async def session():
        async with editing(project.root, "--stdio") as editor:
            editor.open("main.contract", 'from "ids.contract" import Id\ntype A {\n  a Id\n  b: int;\n}')
            assert [place for place, _ in await editor.diagnostics("main.contract")] == ["2:4-2:6", "3:8-3:9"]
            editor.change("main.contract", 'from "ids.contract" import Id\ntype A { a: Id }')
            assert await editor.diagnostics("main.contract") == []

            editor.open("ids.contract", "type Key = int")
            assert await editor.diagnostics("main.contract") == [("0:27-0:29", "`ids.contract` declares no `Id`.")]
            editor.change("ids.contract", "\ntype Id = innt")
            ((place, message),) = await editor.diagnostics("main.contract")
            assert (place, message.startswith("In ids.contract:2: There is no type")) == ("0:5-0:19", True)

            editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document("ids.contract")))
            assert await editor.diagnostics("main.contract") == []
            editor.open("untitled:Untitled-1", "type A = ")
            assert len(await editor.diagnostics("untitled:Untitled-1")) == 1

    asyncio.run(session())


@pytest.mark.slow
@pytest.mark.parametrize(("encodings", "codec", "size"), [(None, "utf-16-le", 2), (["utf-8"], "utf-8", 1)])
def test_requests_count_columns_as_the_client_does(project, encodings, codec, size):
    first = 'type 𝒳 = "🙂é" /// a\u2028b\x0c'
    second = 'type  A { "🙂🙂🙂🙂": 𝒳, hit: Hit, b: Nope check hit.score > 0 }'
    library = 'type X = "🙂" \n/// A match.\ntype Y = "🙂" type Hit {\n  /// From 0 to 1.\n  score: float\n}'
    (project.root / "my hits é.contract").write_bytes(library.replace("\n", "\r\n").encode("utf-16"))

    def column(line, word):
        return len(line[: line.index(word)].encode(codec)) // size

    async def session():
        async with editing(project.root, encodings=encodings) as editor:
            client, name = editor.client, "main.contract"
            editor.open(name, f'\ufefffrom "my hits é.contract" import Hit\r\n{first}\r\n{second}')
            ((place, _),) = await editor.diagnostics(name)
            assert place == f"2:{column(second, 'Nope')}-2:{column(second, ' check')}"

            hover = await client.text_document_hover_async(
                editor.at(types.HoverParams, name, 2, column(second, "re >"))
            )
            assert hover.contents.value == "```contract\nscore: float\n```\n\nFrom 0 to 1."
            assert await client.text_document_hover_async(editor.at(types.HoverParams, name, 99, 99)) is None

            at = editor.at(types.DefinitionParams, name, 2, column(second, "Hit"))
            found, start = await client.text_document_definition_async(at), column(library.split("\n")[2], "Hit")
            assert found.uri == editor.document("my hits é.contract").uri
            assert str(found.range) == f"2:{start}-2:{start + 3}"

            at = editor.at(types.CompletionParams, name, 2, column(second, "score"))
            assert [each.label for each in await client.text_document_completion_async(at)] == ["score"]

            editor.change(name, 'type  A="🙂"\r\ntype B="🙂";')
            assert await editor.format(name) is None
            editor.change(name, 'type  A="🙂"\r\ntype B="🙂"')
            (edit,) = await editor.format(name)
            assert edit.new_text == 'type A = "🙂"\r\ntype B = "🙂"\r\n'
            assert str(edit.range) == f"0:0-1:{9 + 4 // size}"
            editor.change(name, edit.new_text)
            assert not await editor.format(name)

    asyncio.run(session())


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["my project é", "c#?%41"])
def test_a_document_keeps_the_address_that_the_client_gave(project, folder):
    main, ids = f"{folder}/main.contract", f"{folder}/ids.contract"

    async def session():
        async with editing(project.root) as editor, asyncio.timeout(15):
            editor.open(ids, "type Id = innt")
            assert len(await editor.diagnostics(ids)) == 1
            editor.change(ids, "type Id = int")
            assert await editor.diagnostics(ids) == []
            editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document(ids)))
            assert await editor.diagnostics(ids) == []

            editor.open(main, 'from "ids.contract" import Id\ntype A  = Id')
            assert await editor.diagnostics(main) == []
            found = await editor.client.text_document_definition_async(editor.at(types.DefinitionParams, main, 1, 10))
            assert found.uri == editor.document(ids).uri
            (edit,) = await editor.format(main)
            assert edit.new_text.endswith("type A = Id\n")

    asyncio.run(session())


USES_PYTHON = "from python models import User\ntype Team { lead: User check lead.agee > 0 }"


@pytest.mark.slow
def test_python_is_not_run_unasked(project):
    project.write("models.py", MODELS)
    project.write("contractc.toml", 'sources = ["models.py"]\ntypes = { "models:User" = "str" }')

    async def session():
        async with editing(project.root) as editor:
            editor.open("main.contract", USES_PYTHON)
            assert await editor.diagnostics("main.contract") == []
            editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document("main.contract")))
            assert await editor.diagnostics("main.contract") == []
            assert await editor.client.text_document_hover_async(editor.at(types.HoverParams, "main.contract", 1, 19))

    asyncio.run(session())
    assert not (project.root / "ran").exists()


@pytest.mark.slow
def test_python_is_run_afresh_when_it_is_allowed(project):
    project.write("models.py", MODELS)

    async def session():
        async with editing(project.root, "--run-python") as editor:

            async def with_python():
                assert await editor.diagnostics("main.contract") == []
                return await editor.diagnostics("main.contract")

            def save(source):
                project.write("models.py", source)
                editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document("main.contract")))

            editor.open("main.contract", USES_PYTHON)
            assert await with_python() == [("1:34-1:38", "There is no field `agee`. Did you mean `age`?")]
            save(MODELS.replace("age", "agee"))
            assert await with_python() == []
            save("1 / 0")
            ((place, message),) = await with_python()
            assert (place, message.startswith("In models.py:1: Importing `models` raised Zero")) == ("0:12-0:18", True)
            save("import os; os._exit(3)")
            assert "status 3" in (await with_python())[0][1]

    asyncio.run(session())
    assert (project.root / "ran").exists()


def test_a_missing_extra_is_named(project, monkeypatch):
    monkeypatch.delitem(sys.modules, "contractc.commands.lsp.server", raising=False)
    monkeypatch.setitem(sys.modules, "pygls", None)
    outcome = project.run("lsp")
    assert outcome.status == 2 and "`pip install pygls`" in outcome.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", [["--help"], ["lsp", "--help"], ["fmt", "--help"], ["ir", "a.contract"]], ids=" ".join
)
def test_other_commands_load_none_of_it(project, words):
    project.write("a.contract", "type A {}")
    script = f"import sys, contractc.cli as c\ntry: c.main({words})\nfinally: print(*sys.modules)"
    tools = {"pygls", "lsprotocol", "contractc.commands.lsp", "contractc.commands.fmt", "contractc.language.formatter"}
    assert not tools & set(run(sys.executable, "-c", script).split())
