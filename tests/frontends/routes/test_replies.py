"""What a route sends, held against what the running app sends."""

import pytest

from contractc import ir

PEOPLE = """
from pydantic.alias_generators import to_camel
class Home(BaseModel):
    town: str = "Ely"
    code: str
class Person(BaseModel, alias_generator=to_camel, populate_by_name=True, serialize_by_alias=True):
    id: uuid.UUID = Field(default_factory=uuid.uuid4)
    first_name: str
    nick_name: str | None
    homes: list[Home]
ADA = Person(first_name="Ada", nick_name=None, homes=[Home(code="CB7")])
"""


def assert_keys_match(served, type_, sent):
    """Each key that is sent is declared, and each that is declared is sent or optional."""
    node = served.contract.resolve(type_)
    if isinstance(node, ir.Array):
        assert_keys_match(served, node.item, sent[0])
    elif isinstance(node, ir.Object):
        fields = served.fields(node)
        for key, value in sent.items():
            assert_keys_match(served, fields[key].type, value)


@pytest.mark.parametrize(
    ("option", "keys"),
    [
        ("", "id firstName nickName homes"),
        ("exclude_none=True", "id firstName nickName? homes"),
        ("exclude_unset=True", "id? firstName nickName homes"),
        ("exclude_defaults=True", "id? firstName nickName homes"),
        ("by_alias=False", "id first_name nick_name homes"),
        ("exclude={'first_name'}", "id nickName homes"),
        ("include=['nick_name']", "nickName"),
        ("exclude={'id': True, 'homes': {'__all__': {'code'}}}", "firstName nickName homes"),
        ("include={'homes': {'__all__': {'town'}}}", "homes"),
    ],
)
def test_each_route_has_its_own_dump_settings(serve, option, keys):
    option = option and f"response_model_{option}"
    served = serve(
        f"{PEOPLE}@app.get('/', {option})\ndef read() -> Person: return ADA", exclude_none=True, by_alias=False
    )
    type_, sent = served.routes["read"].reply.content.type, served.client.get("/").json()
    assert served.accepts(type_, sent)
    assert_keys_match(served, type_, sent)
    assert " ".join(key + "?" * (not field.required) for key, field in served.fields(type_).items()) == keys
    assert served.losses == []


def test_a_tag_that_may_be_unset_is_relied_on_only_in_the_other_routes(serve):
    served = serve("""
        class Cat(BaseModel):
            kind: Literal["cat"] = "cat"
        class Dog(BaseModel):
            kind: Literal["dog"] = "dog"
        class Home(BaseModel):
            pet: Cat | Dog = Field(discriminator="kind")
        @app.get("/a", response_model_exclude_unset=True)
        def sparse() -> Home: return Home(pet=Dog())
        @app.get("/b")
        def whole() -> Home: ...
    """)
    sent = served.client.get("/a").json()
    assert [served.accepts(route.reply.content.type, sent) for route in served.routes.values()] == [True, False]


@pytest.mark.parametrize(
    ("options", "returns", "expected"),
    [
        ("", "", ("200", "any", ir.Unknown())),
        ("", "-> Any", ("200", "any", ir.Unknown())),
        ("", "-> None", ("200", "json", ir.Null())),
        ("status_code=status.HTTP_201_CREATED", "-> int", ("201", "json", ir.Integer())),
        ("response_model=int", "-> Any", ("200", "json", ir.Integer())),
        ("response_model=int", "-> Response", ("200", "json", ir.Integer())),
        ("response_model=int", "-> 'Undefined'", ("200", "json", ir.Integer())),
        ("responses={200: {'model': int}}", "-> JSONResponse", ("200", "json", ir.Integer())),
        ("response_model=None", "-> int | Response", ("200", "any", ir.Unknown())),
        ("status_code=204", "", ("204", "empty", ir.Unknown())),
        ("", "-> Response", ("200", "any", ir.Unknown())),
        ("response_class=JSONResponse", "-> Response", ("200", "any", ir.Unknown())),
        ("", "-> JSONResponse", ("200", "json", ir.Unknown())),
        ("", "-> HTMLResponse", ("200", "text", ir.String())),
        ("response_class=PlainTextResponse", "-> Response", ("200", "text", ir.String())),
        ("response_class=FileResponse", "-> str", ("200", "binary", ir.Unknown())),
        ("response_class=type('Png', (Response,), {'media_type': 'image/png'})", "", ("200", "binary", ir.Unknown())),
        ("", "-> StreamingResponse", ("200", "stream", ir.Unknown())),
        ("", "-> RedirectResponse", ("200", "any", ir.Unknown())),
    ],
)
def test_the_kind_of_reply(serve, options, returns, expected):
    reply = serve(f"@app.get('/', {options})\ndef read() {returns}: ...").routes["read"].reply
    assert (reply.status, reply.content.encoding, reply.content.type) == expected


def test_streams(serve):
    served = serve("""
        from fastapi.sse import EventSourceResponse, ServerSentEvent
        @app.get("/a")
        async def lines() -> AsyncIterable[int]: yield 1
        @app.get("/b", response_class=EventSourceResponse)
        async def typed() -> AsyncIterable[int]: yield 1
        @app.get("/c", response_class=EventSourceResponse)
        async def raw() -> AsyncIterable[ServerSentEvent]: yield ServerSentEvent(raw_data="[DONE]")
        @app.get("/d", response_class=EventSourceResponse)
        async def mixed() -> AsyncIterable[int]:
            yield 1
            yield ServerSentEvent(raw_data="[DONE]")
    """)
    assert [route.reply.content for route in served.routes.values()] == [
        ir.Content("json-lines", ir.Integer()),
        ir.Content("events", ir.Integer()),
        ir.Content("events"),
        ir.Content("events"),
    ]
    assert served.losses == [("loss/route", "mixed")]


ERRORS = """
@app.get("/{n}", responses={404: {"model": int, "description": "Gone."}, "5XX": {"model": str}, 410: {}})
def read(n: int): raise HTTPException(403, {"why": "No"})
@app.get("/")
def bare(): ...
"""


def test_errors(serve):
    served = serve(ERRORS)
    others = {reply.status: reply for reply in served.routes["read"].others}
    assert list(others) == ["404", "422", "5XX", "default"]
    assert others["404"] == ir.Reply("404", ir.Content("json", ir.Integer()), ir.Notes("Gone."))
    invalid, refused = served.client.get("/x").json(), served.client.get("/1").json()
    assert [served.accepts(others["422"].content.type, each) for each in (invalid, refused)] == [True, False]
    assert served.accepts(others["default"].content.type, refused)
    assert [reply.status for reply in served.routes["bare"].others] == ["default"]


def test_an_apps_own_handler_replaces_the_standard_error(serve):
    code = "from fastapi.exceptions import RequestValidationError\napp.exception_handler(RequestValidationError)(print)"
    served = serve(code + ERRORS)
    assert [reply.status for reply in served.routes["read"].others] == ["404", "5XX", "default"]
    assert "HTTPValidationError" not in served.names
