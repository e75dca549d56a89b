"""What a route takes, held against what the running app accepts."""

import uuid

import pytest

from contractc import ir
from contractc.frontends.pydantic import transports


def without_nulls(values):
    return {key: value for key, value in values.items() if value is not None}


def assert_agrees(served, group, values, send):
    verdicts = [(value, served.accepts(group, value)) for value in values]
    assert verdicts == [(value, send(value).status_code == 200) for value in values]
    assert {verdict for _, verdict in verdicts} == {True, False}


QUERIES = {
    "a dependency's limits apply too": (
        "limit: Annotated[int, Query(ge=1)], other: Annotated[int, Depends(paging)]",
        [{"limit": 0}, {"limit": 5}, {"limit": 51}, {}],
    ),
    "both set one limit": (
        "limit: Annotated[int, Query(le=60, ge=1)], other: Annotated[int, Depends(paging)]",
        [{"limit": 0}, {"limit": 5}, {"limit": 55}],
    ),
    "a class as a dependency": ("page: Annotated[Paging, Depends()]", [{"size": 1}, {"size": 0}, {}]),
    "an alias": ("size: Annotated[int, Query(alias='page-size')]", [{"page-size": 1}, {"size": 1}]),
    "null is absence": ("a: int | None, b: int | None = None", [{"a": None}, {"a": 1, "b": None}]),
    "an empty list is absence": ("tag: Annotated[list[str], Query()]", [{"tag": []}, {"tag": ["a", "b"]}]),
    "no annotation": ("word", [{"word": "a"}, {"word": 1}, {}]),
    "a validator": ("n: Annotated[int, AfterValidator(even)]", [{"n": 1}, {"n": 2}]),
    "a model": ("window: Annotated[Window, Query()]", [{"low": 2, "high": 1}, {"low": 1, "high": 2}, {}]),
    "a model beside others": (
        "window: Annotated[Window, Query()], q: str",
        [{"low": 2, "high": 1, "q": ""}, {"low": 1, "high": 2, "q": ""}, {"low": 1, "high": 2}],
    ),
    "a model as a dependency": ("window: Annotated[Window, Depends()]", [{"low": 1}, {"low": 1, "high": 2}]),
    "an enum of integers": ("level: Level", [{"level": 1}, {"level": 3}]),
}
HELPERS = """
def paging(limit: Annotated[int, Query(le=50)] = 10): ...
def even(n):
    if n % 2: raise ValueError("Odd")
    return n
class Paging:
    def __init__(self, size: Annotated[int, Query(gt=0)] = 5): ...
class Level(enum.IntEnum):
    LOW = 1
class Window(BaseModel):
    low: int
    high: int
    @model_validator(mode="after")
    def _ordered(self):
        if self.low > self.high: raise ValueError("Upside down")
        return self
"""


@pytest.mark.parametrize(("parameters", "values"), QUERIES.values(), ids=QUERIES)
def test_a_query(serve, parameters, values):
    served = serve(f"{HELPERS}@app.get('/')\ndef read({parameters}): ...")
    assert served.losses == []
    assert_agrees(
        served, served.routes["read"].query, values, lambda v: served.client.get("/", params=without_nulls(v))
    )


@pytest.mark.parametrize(
    ("annotation", "refused"), [("Literal[1, 2, 'all']", 1), ("StrictInt", 1), ("enum.Enum('Size', {'S': 1})", 1)]
)
def test_what_text_cannot_say_is_refused_with_a_loss(serve, annotation, refused):
    served = serve(f"Given = {annotation}\n@app.get('/')\ndef read(n: Given | None = None): ...")
    assert served.losses[0][0] == "loss/strict"
    values = [{"n": refused}, {"n": "all"}, {}]
    assert_agrees(served, served.routes["read"].query, values, lambda v: served.client.get("/", params=v))


def test_headers_go_by_their_wire_names(serve):
    served = serve("""
        class Common(BaseModel):
            x_trace: str
        @app.get("/")
        def read(
            x_id: Annotated[str, Header()], raw_name: Annotated[str, Header(convert_underscores=False)],
            key: Annotated[str, Header(alias="X-API-Key", include_in_schema=False)],
            common: Annotated[Common, Header()],
            session_id: Annotated[str, Cookie()] = "",
        ): ...
    """)
    route = served.routes["read"]
    fields = served.fields(route.headers)
    assert list(fields) == ["x-id", "raw_name", "x-api-key", "x-trace"]
    assert [key for key, field in fields.items() if field.notes.hidden] == ["x-api-key"]
    assert served.client.get("/", headers=dict.fromkeys(fields, "v")).status_code == 200
    assert list(served.fields(route.cookies)) == ["session_id"]


def test_a_model_that_forbids_extras_beside_another_parameter_is_a_loss(serve):
    served = serve("""
        class Only(BaseModel, extra="forbid"):
            a: int = 0
        @app.get("/")
        def read(only: Annotated[Only, Query()], other: int = 0): ...
    """)
    assert served.losses == [("loss/route", "read.only")]
    assert served.client.get("/?other=1").status_code == 422


ITEM = "class Item(BaseModel):\n    n: int = 0\n"
BODIES = {
    "one model": ("item: Item", [{"n": 1}, {"n": []}, {}, None]),
    "a list": ("numbers: list[int]", [[1], {"numbers": [1]}]),
    "two are embedded": (
        "item: Item, count: Annotated[int, Body(gt=0)]",
        [{"item": {}, "count": 1}, {"n": 1}, {"item": {}, "count": 0}],
    ),
    "one is embedded": ("item: Annotated[Item, Body(embed=True, alias='the-item')]", [{"the-item": {}}, {"item": {}}]),
    "null": ("item: Item | None", [None, {}, 1]),
}


@pytest.mark.parametrize(("parameters", "values"), BODIES.values(), ids=BODIES)
def test_a_json_body(serve, parameters, values):
    served = serve(f"{ITEM}@app.post('/')\ndef write({parameters}): ...")
    route, headers = served.routes["write"], {"content-type": "application/json"}
    assert (served.losses, route.body.encoding, route.body_required) == ([], "json", True)
    assert served.client.post("/").status_code == 422
    assert_agrees(
        served, route.body.type, values, lambda v: served.client.post("/", content=ir.Json.of(v).text, headers=headers)
    )


def test_an_includers_dependency_embeds_the_body(serve):
    served = serve(
        ITEM
        + """
router = APIRouter()
@router.post("/b")
def write(item: Item): ...
def token(token: Annotated[str, Body()] = ""): ...
app.include_router(router, prefix="/plain")
app.include_router(router, prefix="/dep", dependencies=[Depends(token)])
"""
    )
    for route in served.routes.values():
        values = [{"n": 2}, {"item": {"n": 2}, "n": "x"}]
        assert_agrees(served, route.body.type, values, lambda v, path=route.path: served.client.post(path, json=v))


STRICT = {
    "datetime.datetime": "2026-01-02T03:04:05",
    "uuid.UUID": "0" * 8 + "-0000" * 3 + "-" + "0" * 12,
    "tuple[int, int]": [1, 2],
    "set[int]": [1],
    "decimal.Decimal": "1.5",
    "bytes": "a",
    "Colour": "red",
    "pathlib.Path": "/a",
    "ipaddress.IPv4Address": "10.0.0.1",
    "Point": {"x": 1},
    "datetime.timedelta": "PT1S",
}
FINE = {
    "Inner": {"x": 1},
    "float": 1,
    "pydantic.HttpUrl": "https://a.example/",
    "pydantic.SecretStr": "a",
    "list[int]": [1],
    "Annotated[datetime.date, Strict(False)]": "2026-01-02",
    "Lax": {"day": "2026-01-02"},
    "Literal[1]": 1,
}


def test_a_body_is_validated_in_python_mode(serve):
    cases = {**STRICT, **FINE}
    fields = "".join(f"    f{at}: {annotation} | None = None\n" for at, annotation in enumerate(cases))
    served = serve(f"""
import dataclasses, ipaddress, pathlib, pydantic
Colour = enum.StrEnum("Colour", ["red"])
@dataclasses.dataclass
class Point:
    x: int
class Inner(BaseModel, strict=True):
    x: int
class Lax(BaseModel):
    day: datetime.date
class Exact(BaseModel, strict=True):
{fields}
@app.post("/")
def write(exact: Exact): ...
""")
    values = [{f"f{at}": value} for at, value in enumerate(cases.values())]
    assert_agrees(served, served.routes["write"].body.type, values, lambda v: served.client.post("/", json=v))
    assert served.losses == [("loss/strict", f"Exact.f{at}") for at in range(len(STRICT))]


def test_a_form(serve):
    served = serve("""
        @app.post("/")
        def write(name: Annotated[str, Form()], age: Annotated[int | None, Form(ge=0)] = None): ...
    """)
    body = served.routes["write"].body
    assert body.encoding == "form"
    values = [{"name": "a"}, {"name": ""}, {"name": "a", "age": -1}, {"name": "a", "age": None}]
    assert_agrees(served, body.type, values, lambda v: served.client.post("/", data=without_nulls(v)))


def test_uploads(serve):
    served = serve("""
        class Album(BaseModel):
            cover: UploadFile
        @app.post("/a")
        def loose(one: UploadFile, many: list[UploadFile], raw: Annotated[bytes, File(max_length=9)]): ...
        @app.post("/b")
        def in_model(album: Annotated[Album, Form()]): ...
    """)
    loose, in_model = (route.body for route in served.routes.values())
    assert [field.type for field in served.fields(loose.type).values()] == [
        ir.File(),
        ir.Array(ir.File(), 1),
        ir.File(),
    ]
    assert served.fields(in_model.type)["cover"].type == ir.File()
    assert (loose.encoding, in_model.encoding) == ("multipart", "multipart")
    assert served.losses == [("loss/constraint", "loose.raw")]


def test_other_bodies(serve):
    served = serve("""
        @app.post("/a")
        def text(words: Annotated[str, Body(media_type="text/plain")]): ...
        @app.post("/b")
        def patch(change: Annotated[dict, Body(media_type="application/merge-patch+json")] = {}): ...
        @app.post("/c", openapi_extra={"requestBody": {}})
        def own(request: Request): ...
    """)
    assert [(r.body.encoding, r.body.media_type, r.body_required) for r in served.routes.values()] == [
        ("text", "text/plain", True), ("json", "application/merge-patch+json", False), ("any", "", False),
    ]  # fmt: skip
    assert served.losses == [("loss/route", "own")]


def test_what_a_route_reads_by_itself_can_be_sent(serve):
    served = serve("""
        async def payload(request: Request): return await request.body()
        def user(request: Request): return request.headers.get("user")
        class Paging(BaseModel):
            page: int = 1
        @app.post("/a")
        async def own(request: Request): ...
        @app.post("/b")
        def by_dependency(raw: Annotated[bytes, Depends(payload)]): ...
        @app.post("/c", dependencies=[Depends(user)])
        def bare(): ...
        @app.get("/d")
        def search(request: Request, paging: Annotated[Paging, Query()]): return dict(request.query_params)
    """)
    own, by_dependency, bare, search = served.routes.values()
    assert (own.body, by_dependency.body, bare.body, search.body) == (ir.Content("any"), ir.Content("any"), None, None)
    assert not own.body_required
    assert own.query is None
    assert served.contract.resolve(search.query).extra == "allow"
    assert not served.accepts(search.query, {"page": "x"})
    assert served.losses == []


def test_the_key_of_a_security_scheme_is_a_parameter(serve, monkeypatch):
    monkeypatch.setenv("KEY_NAME", uuid.uuid4().hex)
    served = serve("""
        from fastapi.security import APIKeyCookie, APIKeyQuery
        class Paging(BaseModel):
            page: int = 1
        def user(key=Security(APIKeyQuery(name="api_key")), session=Security(APIKeyCookie(name="session"))): ...
        @app.post("/", dependencies=[Depends(user), Security(APIKeyQuery(name=os.environ["KEY_NAME"]))])
        def read(paging: Annotated[Paging, Query()]): ...
    """)
    route = served.routes["read"]
    assert (served.fields(route.query).keys(), served.fields(route.cookies).keys()) == (
        {"api_key", "page"},
        {"session"},
    )
    assert served.accepts(route.query, {})
    assert route.body is None


def test_a_model_is_searched_for_strict_values_once_for_all_its_routes(serve, monkeypatch):
    asked, is_refused = [], transports._is_refused
    monkeypatch.setattr(transports, "_is_refused", lambda node, *rest: asked.append(node) or is_refused(node, *rest))
    code = """
        class Event(BaseModel):
            day: datetime.date
        class Exact(BaseModel):
            event: Event
            hour: Annotated[datetime.time, Strict()]
        for path in ("/a", "/b", "/c"):
            @app.post(path)
            def lax(event: Event): ...
            @app.put(path)
            def strict(event: Exact): ...
    """
    served = serve(code)
    bodies = [(route.method, route.body.type) for route in served.contract.routes]
    value = {"day": "2026-01-02", "event": {"day": "2026-01-02"}, "hour": "10:00:00"}
    assert {(method, served.accepts(body, value)) for method, body in bodies} == {("POST", True), ("PUT", False)}
    assert sum(node.get("cls", object).__name__ == "Event" for node in asked) < 3


@pytest.mark.parametrize(
    ("annotation", "step", "good", "bad", "is_lost"),
    [
        ("list[int]", "[part for each in v for part in each.split(',')]", [1, 2], [1.5], True),
        ("bool", "v.lower()", True, 7, True),
        ("decimal.Decimal", "v.replace(',', '.')", 1.5, "1,5,", True),
        ("decimal.Decimal", "v.replace(',', '.')", "1,5", "x", True),
        ("int", "v.strip() if isinstance(v, str) else v", 1, 1.5, False),
        ("list[Literal['a', 'b']]", "[part for each in v for part in each.split(',')]", ["a,b"], ["a,c"], False),
    ],
)
def test_a_before_validator_is_handed_text(serve, annotation, step, good, bad, is_lost):
    served = serve(f"""
        from pydantic import BeforeValidator
        @app.get("/")
        def read(given: Annotated[{annotation}, Query(), BeforeValidator(lambda v: {step})]): ...
    """)
    values = [{"given": good}, {"given": bad}]
    assert_agrees(served, served.routes["read"].query, values, lambda v: served.client.get("/", params=v))
    assert served.losses == [("loss/validator", "read.given")] * is_lost


def test_an_object_that_nothing_parses_from_text_is_a_loss(serve):
    served = serve("""
        class Caption(BaseModel):
            width: int
        @app.post("/")
        def label(file: UploadFile, caption: Caption): ...
    """)
    assert served.fields(served.routes["label"].body.type)["caption"].type == ir.String()
    assert served.losses == [("loss/route", "label.caption")]
