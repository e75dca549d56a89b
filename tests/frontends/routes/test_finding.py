"""Which routes an app has, and what they are called."""

import pytest

import contractc
from contractc.ir import codec
from tests.support import notes_api

TAGGED = """
@app.get("/a/one", tags=["first"])
def one(): ...
@app.get("/a/two", tags=["second"])
def two(): ...
@app.get("/b/three", tags=["second"])
def three(): ...
@app.get("/b/four", include_in_schema=False)
def four(): ...
"""


def test_nested_twice_included_and_mounted_routers_have_the_paths_that_are_served(serve):
    served = serve("""
        inner, outer, sub = APIRouter(prefix="/inner"), APIRouter(prefix="/orgs/{org}"), FastAPI()
        @inner.get("/{id}")
        def read(id: int) -> int: return id
        outer.include_router(inner)
        app.include_router(outer, prefix="/v1")
        app.include_router(outer, prefix="/v2")
        sub.include_router(inner)
        app.mount("/sub", sub)
    """)
    paths = {name: route.path for name, route in served.routes.items()}
    assert paths == {
        "read": "/v1/orgs/{org}/inner/{id}",
        "readV2": "/v2/orgs/{org}/inner/{id}",
        "readSub": "/sub/inner/{id}",
    }
    assert [served.client.get(path.format(org="x", id=3)).json() for path in paths.values()] == [3, 3, 3]
    assert served.fields(served.routes["read"].path_params).keys() == {"org", "id"}


@pytest.mark.parametrize("source", ["api:router", "api:make()", "api:wrapped", "api.py:make()"])
def test_a_router_a_factory_and_middleware_are_sources(serve, source):
    code = """
        from starlette.middleware.gzip import GZipMiddleware
        router = APIRouter()
        @router.get("/ping")
        def ping(): ...
        def make():
            app.include_router(router)
            return app
        wrapped = GZipMiddleware(router)
    """
    served = serve(code, source)
    assert (list(served.routes), served.losses) == (["ping"], [])


@pytest.mark.parametrize(
    ("code", "source", "message"),
    [
        ("", "api:app", "has no routes"),
        ("def make() -> FastAPI: ...", "api:make", r"name `api:make\(\)`"),
        ("def make(): raise KeyError('db')", "api:make()", "Calling `api:make..` raised KeyError"),
        ("size = 1", "api:size()", "cannot be called"),
        ("@app.get('/')\ndef home(): ...", "api", "For its routes, name `api:app`"),
    ],
)
def test_a_wrong_source_is_told_what_to_name(serve, code, source, message):
    with pytest.raises(contractc.CompileError, match=message):
        serve(code, source)


def test_names(serve):
    served = serve("""
        @app.get("/1")
        def list_users(): ...
        @app.get("/2", operation_id="listUsers")
        def other(): ...
        @app.get("/3", operation_id="HTTPCheck-now")
        def third(): ...
        @app.get("/4", operation_id="2fa")
        def fourth(): ...
        @app.api_route("/5", methods=["POST", "GET"])
        def both(): ...
    """)
    assert {name: (route.method, route.path) for name, route in served.routes.items()} == {
        "listUsers1": ("GET", "/1"), "listUsers": ("GET", "/2"), "httpCheckNow": ("GET", "/3"), "get2fa": ("GET", "/4"),
        "both": ("GET", "/5"), "bothPost": ("POST", "/5"),
    }  # fmt: skip


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({}, ["one", "two", "three"]),
        ({"hidden": True}, ["one", "two", "three", "four"]),
        ({"include": ["second"]}, ["two", "three"]),
        ({"include": ["/a/*"], "exclude": ["first"]}, ["two"]),
        ({"exclude": ["/b/three", "absent"]}, ["one", "two"]),
    ],
)
def test_routes_are_chosen_by_tag_or_path(serve, choice, expected):
    assert list(serve(TAGGED, routes=choice).routes) == expected


@pytest.mark.parametrize(("entry", "message"), [("secnd", "Did you mean `second`"), ("/a", "end a prefix with")])
def test_a_choice_that_matches_nothing_is_an_error(serve, entry, message):
    with pytest.raises(contractc.CompileError, match=message):
        serve(TAGGED, routes={"include": [entry]})


def test_what_is_not_understood_is_a_named_loss(serve):
    code = """
        from fastapi.staticfiles import StaticFiles
        async def legacy(scope, receive, send): ...
        @app.get("/ping")
        def ping(): ...
        @app.websocket("/chat")
        async def live_chat(socket: WebSocket): ...
        def plain(request): ...
        app.add_route("/plain", plain)
        app.mount("/old", legacy)
        app.mount("/", StaticFiles(directory="."))
    """
    assert serve(code).losses == [("loss/route", "liveChat"), ("loss/route", "plain"), ("loss/route", "legacy")]
    assert not serve(code, strict=True).result.ok
    assert serve(code, routes={"exclude": ["/chat", "/plain", "/old/*"]}).losses == []


def test_a_route_that_never_runs_is_a_loss(serve):
    served = serve("""
        @app.get("/users/{name}")
        def by_name(name: str): return "name"
        @app.get("/users/me")
        def me(): return "me"
        @app.post("/users/me")
        def change_me(): return "change"
        @app.get("/items/{id:int}")
        def by_id(id: int): return "id"
        @app.get("/items/all")
        def every(): return "all"
        @app.get("/items/all")
        def again(): return "again"
        @app.get("/items/{slug}")
        def by_slug(slug: str): return "slug"
    """)
    assert served.losses == [("loss/route", "me"), ("loss/route", "again")]
    assert list(served.routes) == ["byName", "changeMe", "byId", "every", "bySlug"]
    assert [served.client.get(path).json() for path in ("/users/me", "/items/all", "/items/x")] == [
        "name",
        "all",
        "slug",
    ]


@pytest.mark.parametrize(
    ("earlier", "later", "path", "runs"),
    [
        ("/{id:int}", "/{id:uuid}", "/123e4567-e89b-12d3-a456-426614174000", True),
        ("/{low}-{high}", "/{id:uuid}", "/123e4567e89b12d3a456426614174000", True),
        ("/{major}.{minor}", "/{size:float}", "/1", True),
        ("/{owner}/{name}", "/{rest:path}", "/a/b/c", True),
        ("/{owner}/{rest:path}", "/{rest:path}", "/a", True),
        ("/{name}", "/{id:uuid}", "/123e4567-e89b-12d3-a456-426614174000", False),
        ("/{size:float}", "/{id:int}", "/1", False),
        ("/{rest:path}", "/files/{rest:path}", "/files/a", False),
    ],
)
def test_a_route_is_kept_if_an_earlier_one_leaves_it_any_request(serve, earlier, later, path, runs):
    served = serve(f"""
        @app.get("{earlier}")
        def earlier(): return False
        @app.get("{later}")
        def later(): return True
    """)
    assert served.client.get(path).json() is runs
    assert ("later" in served.routes, served.losses) == (runs, [] if runs else [("loss/route", "later")])


def test_only_what_the_routes_reach_is_emitted(serve):
    code = """
        from sqlmodel import SQLModel, Field as Column
        class Hero(SQLModel, table=True):
            id: int = Column(primary_key=True)
        class Stored(BaseModel):
            hashed_password: str
        class Secret(BaseModel):
            value: str
        class Public(BaseModel):
            name: str
            secret: Secret
        class Create(BaseModel):
            name: str
        def current() -> Stored: ...
        @app.post("/", response_model=Public, response_model_exclude={"secret"})
        def create(given: Create, user: Annotated[Stored, Depends(current)]) -> Stored: ...
        @app.get("/")
        def hero() -> Hero: ...
    """
    served = serve(code)
    errors = {"HTTPError", "HTTPValidationError", "HTTPValidationIssue"}
    assert (served.names - errors, served.losses) == ({"Create", "CreateReply", "Hero"}, [])


def test_a_type_that_is_also_named_keeps_both_views(serve):
    served = serve("class Item(BaseModel): ...\n@app.get('/')\ndef read() -> Item: ...", ["api:app", "api:Item"])
    assert [d.views for d in served.contract.definitions if d.name == "Item"] == [("input", "output")]


def test_nothing_from_the_environment_is_written(serve, monkeypatch):
    token = hex(7**20)  # No source may spell it, not even this one.
    monkeypatch.setenv("TOKEN", token)
    code = """
        TOKEN = os.environ["TOKEN"]
        class FlowRun: ...
        @app.post(f"/hooks/{TOKEN}")
        def hook(): ...
        @app.get(f"/v{1 + 1}/{'flow' + '-'}runs", tags=[TOKEN, "plain"], summary=f"Use {TOKEN}", description=TOKEN,
                 operation_id=TOKEN, responses={404: {"model": str, "description": TOKEN}})
        def runs(key: str = TOKEN, other: Annotated[str, Header(description=TOKEN, examples=[TOKEN])] = ""): ...
    """
    served = serve(code)
    assert token not in (codec.dumps(served.contract) + repr(served.result.diagnostics)).lower()
    assert served.losses == [("loss/withheld", "hook")]
    assert (served.routes["runs"].path, served.routes["runs"].tags) == ("/v2/flow-runs", ("plain",))
    assert serve(code, public_values=["api:TOKEN"]).routes["hook"].path == f"/hooks/{token}"


def test_routes_are_saved_and_read_back():
    result = contractc.compile(f"{notes_api.__name__}:app")
    assert result.diagnostics == ()
    assert codec.loads(codec.dumps(result.contract)) == result.contract


@pytest.mark.parametrize("target", ["python", "pydantic"])
def test_a_target_without_routes_gets_their_types(serve, target):
    code = """
        class Item(BaseModel):
            name: str
        class Picture(BaseModel):
            file: UploadFile
        @app.post("/a")
        def a(item: Item, page: int = 1): ...
        @app.post("/b")
        def b(picture: Annotated[Picture, Form()]): ...
    """
    served = serve(code, emit=target)
    text = "".join(served.result.files[target].values())
    assert "class Item" in text
    assert "AQuery" not in text
    assert served.losses == [("loss/type", "Picture")]
