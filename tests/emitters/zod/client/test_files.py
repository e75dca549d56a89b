"""What is written for routes: names that could clash, what a bundle holds, defaults and losses."""

import re

import pytest

import contractc
from tests.support.client import drive
from tests.support.runtimes import NODE_MODULES, ROOT, check_typescript, link_node_modules, run, write_tree

HEAD = """
from typing import Annotated
from fastapi import *
from pydantic import BaseModel, create_model
app = FastAPI()
"""


@pytest.fixture
def compiled(project):
    def compiled(code, *more, **options):
        project.write("routes.py", HEAD + code)
        project.forget_modules()
        return contractc.compile(["routes:app", *more], root=project.root, emit="zod", options={"zod": options})

    return compiled


ODD_NAMES = r'''
class Routes(BaseModel):
    size: int

def echo(body: Routes) -> Routes: ...

for name in "delete,routes,createClient,z,index,con,constructor,defineRoute,löschen,9 lives".split(","):
    app.post(f"/odd/{name}", operation_id=name)(echo)

@app.get("/`${x}`/*/'\"\u2028", responses={404: {"model": Routes, "description": "Gone */ z.gone()"}})
def quoted(x: str) -> None:
    """Ends here */ throw 1; /*
    @deprecated"""

@app.get("/{rest:path}")
def rest(rest: str) -> None: ...
'''
CALL_ODD_NAMES = r"""
import { createClient, routes } from "./index";
import { same } from "./expect";

export default async function () {
  const urls: string[] = [];
  const fetch = async (url: string, { body }: RequestInit) => (urls.push(url), new Response(body));
  const api = createClient({ baseUrl: "", fetch });
  const calls = [api.delete, api.routes, api.createClient, api.z, api.index, api.con, api.constructor, api.defineRoute];
  for (const call of [...calls, api.löschen, api.post9Lives]) same((await call({ body: { size: 1 } })).ok, true);
  await api.quoted({ path: { x: "a" } });
  await api.rest({ path: { rest: "/example.invalid/a" } });
  same(urls.slice(-4), ["/odd/l%C3%B6schen", "/odd/9%20lives", "/%60$a%60/*/'%22%E2%80%A8", "/%2Fexample.invalid/a"]);
  same([routes.delete.method, routes.delete.path], ["POST", "/odd/delete"]);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["module", "single", "type"])
def test_names_and_texts_clash_with_nothing(compiled, layout, tmp_path):
    """There is a model for each capitalised word in the client's own code, and every helper is in use."""
    sources = (ROOT / "emitters/contractc_emitters/zod/runtime/http").glob("*.ts")
    code = re.sub(r"(?s:/\*\*.*?\*/)|//.*", "", "".join(path.read_text("utf-8") for path in sources))
    words = sorted({word.lower(): word for word in re.findall(r"\b[A-Z][a-z]\w+", code)}.values())
    fields = ", ".join(f"f{word}=(create_model({word!r}, a=(int, 1)), ...)" for word in words if word != "Routes")
    models = f"""
from tests.support import edges_api, notes_api
app.mount("/notes", notes_api.app)
app.mount("/edges", edges_api.app)
Every = create_model("Every", {fields})
@app.get("/every")
def every() -> Every: ...
"""
    result = compiled(models + ODD_NAMES, "routes:echo", layout=layout, tanstack_query="@tanstack/react-query")
    assert [tool.name for tool in result.contract.tools] == ["echo"]
    assert {"quoted", "rest", "every"}.isdisjoint(found.subject for found in result.diagnostics)
    drive(write_tree(tmp_path / "web", result.files["zod"]), {"call": CALL_ODD_NAMES})


def test_one_route_is_bundled_without_the_rest(tmp_path):
    files = contractc.compile("tests.support.notes_api:app", root=ROOT, emit="zod").files["zod"]
    link_node_modules(write_tree(tmp_path, files))

    def found(source):
        flags = ["--bundle", "--format=esm", "--loader=ts", "--minify", "--external:zod"]
        bundle = run(NODE_MODULES / ".bin" / "esbuild", *flags, cwd=tmp_path, stdin=source)
        return [text in bundle for text in ("dry-run", '"/login"', "grant_type", "form-data", "getReader")]

    assert found('export { default } from "./routes/updateNote";') == [True, False, False, False, False]
    assert all(found('export { createClient } from "./index";'))


def test_nothing_that_is_sent_gets_a_default(compiled):
    code = """
class Line(BaseModel):
    sku: str
    count: int = 1

class Order(BaseModel):
    lines: list[Line]

@app.post("/")
def order(orders: list[Order], page: int = 1) -> Line: ...
"""
    files = compiled(code).files["zod"]
    assert "body: jsonBody(z.array(OrderInputSchema))" in files["routes/order.ts"]
    assert "page: integer().optional()" in files["routes/order.ts"]
    models = files["routes_types.ts"]
    assert "lines: z.array(LineInputSchema)" in models
    assert re.findall(r"count: integer\(\)\.(\w+)", models) == ["default", "optional"]


def test_what_fetch_cannot_send_is_a_loss(compiled):
    code = """
@app.get("/search")
def search(words: list[str]) -> None: ...

@app.trace("/trace")
def trace() -> None: ...

@app.delete("/tags")
def untag(words: list[str], x_tag: Annotated[list[str] | None, Header()] = None) -> None: ...
"""
    result = compiled(code)
    found = {each.subject: (each.code, each.message.split(",")[0]) for each in result.diagnostics}
    assert found == {
        "search": ("loss/route", "`fetch` cannot send a body with GET"),
        "trace": ("loss/route", "`fetch` refuses the method TRACE"),
        "untag.x_tag": ("loss/route", "`fetch` cannot repeat a header"),
    }
    assert ["body:" in result.files["zod"][f"routes/{name}.ts"] for name in ("search", "untag")] == [False, True]


def test_a_module_keeps_the_name_of_the_routes_while_there_are_none(project):
    project.write("routes.py", "from pydantic import BaseModel\nclass Route(BaseModel):\n    name: str\n")
    assert "routes.ts" in contractc.compile("routes.py", root=project.root, emit="zod").files["zod"]


@pytest.mark.slow
def test_the_client_needs_no_library_newer_than_es2020(project):
    """Projects that were started from a template seldom raise it."""
    project.write("notes.py", (ROOT / "tests/support/notes_api.py").read_text("utf-8"))
    result = contractc.compile("notes:app", emit="zod", options={"zod": {"tanstack_query": "@tanstack/react-query"}})
    check_typescript(write_tree(project.root / "web", result.files["zod"]), target="es2020")
