"""What the Pydantic front-end says about a model, beyond the verdicts that test_agreement checks."""

import pytest

from contractc import CompileError, ir
from contractc.ir.codec import dumps

HEAD = """
import dataclasses, datetime, enum, re, shelve, uuid
from typing import *
from pydantic import *
from typing_extensions import TypeAliasType, TypedDict, deprecated
"""


@pytest.fixture
def read(project):
    def read(text, **settings):
        project.write("body.txt", text)
        return project.compile(HEAD + (project.root / "body.txt").read_text("utf-8"), **settings)

    return read


def named(result, name):
    return next(definition for definition in result.contract.definitions if definition.name == name)


def fields(result, name):
    return {field.name: field for field in result.contract.resolve(named(result, name).type).fields}


def losses(result):
    return [(found.code, found.subject) for found in result.diagnostics]


def test_an_ordinary_model_has_one_definition_and_no_losses(read):
    result = read("""
        class User(BaseModel):
            _cache: dict = PrivateAttr(default_factory=dict)
            name: str = Field(min_length=1)
            age: int | None = None
            tags: list[str] = Field(default_factory=list)
    """)
    (user,) = result.contract.definitions
    assert (user.id, user.views, user.aliases, result.diagnostics) == (
        "models:User",
        ("input", "output"),
        ("UserInput",),
        (),
    )
    assert user.type == ir.Object((
        ir.Field("name", "name", ir.String(min_length=1)),
        ir.Field("age", "age", ir.Union((ir.Integer(), ir.Null())), False, ir.Json("null")),
        ir.Field("tags", "tags", ir.Array(ir.String()), False, ir.Json("[]")),
    ))  # fmt: skip


def test_notes_come_from_fields_docstrings_and_bases(read):
    result = read('''
        class Base(BaseModel):
            """Not inherited."""
            id: int
            """From the base."""

        @deprecated("Use Account.")
        class User(Base):
            model_config = ConfigDict(title="A user", json_schema_extra={"examples": [{"id": 1}]})
            name: str = Field(description="Wins.", examples=["Ana"], deprecated="Use id.")
            """Loses."""
            old: int = Field(0, deprecated=True)

        @dataclasses.dataclass
        class Point:
            x: int
    ''')
    assert named(result, "User").notes == ir.Notes("", "A user", (ir.Json('{"id":1}'),), "Use Account.")
    assert named(result, "Point").notes == ir.NO_NOTES
    assert [field.notes for field in fields(result, "User").values()] == [
        ir.Notes("From the base."),
        ir.Notes("Wins.", examples=(ir.Json('"Ana"'),), deprecated="Use id."),
        ir.Notes(deprecated=""),
    ]


def test_a_type_without_json_degrades_at_its_leaf_with_a_located_loss(read):
    result = read("""
        class Frame: ...
        class Report(BaseModel):
            model_config = ConfigDict(arbitrary_types_allowed=True)
            title: str
            frames: list[Frame]
    """)
    assert [field.type for field in fields(result, "Report").values()] == [ir.String(), ir.Array(ir.Opaque("Frame"))]
    (loss,) = result.diagnostics
    assert (loss.code, loss.subject, loss.span.line) == ("loss/type", "Report.frames", 9)


@pytest.mark.parametrize(
    ("body", "code", "view"),
    [
        ("def __init__(self, **data): super().__init__(**shelve.open('db')[data['a']])", "loss/hook", "input"),
        ("def model_post_init(self, context): assert str(self.a) in shelve.open('db')", "loss/hook", "input"),
        ("def model_dump_json(self, **options): return '{}'", "loss/hook", "output"),
        ("check = model_validator(mode='before')(lambda data: shelve.open('db')[data])", "loss/validator", "input"),
        ("check = model_validator(mode='wrap')(lambda v, inner: inner(shelve.open(v)))", "loss/validator", "input"),
        ("b: Annotated[int, BeforeValidator(lambda v: shelve.open('db')[v])]", "loss/validator", "input"),
        ("b: Annotated[int, PlainValidator(lambda v: int(shelve.open('db')[v]))]", "loss/validator", "input"),
        ("b: Annotated[int, PlainSerializer(lambda v: shelve.open('db')[v])]", "loss/serializer", "output"),
        ("b: Json[int]", "loss/format", "input"),
        ("b: re.Pattern", "loss/format", "input"),
        ("b: FilePath", "loss/validator", "input"),
        ("b: dict[tuple[int, int], int]", "loss/key", "input"),
        ("b: int = Field(validation_alias='a')", "loss/key", "input"),
    ],
)
def test_a_loss_is_reported_only_in_the_view_that_it_affects(read, body, code, view):
    text = f"class Model(BaseModel):\n    a: int\n    {body}\n"
    assert [found.code for found in read(text, view=view).diagnostics] == [code]
    assert read(text, view="output" if view == "input" else "input").diagnostics == ()


@pytest.mark.parametrize(
    "body",
    [
        "def __init__(self, **data): super().__init__(**data)",
        "def model_post_init(self, context): print(self)",
        "check = model_validator(mode='before')(lambda data: data)",
        "check = model_validator(mode='wrap')(lambda data, handler: handler(data))",
        "check = field_validator('a', mode='before')(lambda v: v)",
    ],
)
def test_code_that_changes_no_verdict_leaves_no_trace(read, body):
    result = read(f"class Model(BaseModel):\n    a: int\n    {body}\n")
    assert result.diagnostics == ()
    assert [each.type for each in result.contract.definitions] == [ir.Object((ir.Field("a", "a", ir.Integer()),))]


@pytest.mark.parametrize(
    ("sent", "extra", "lost"),
    [
        ("{key: value for key, value in handler(self).items() if value is not None}", "ignore", []),
        ("shelve.open('db').setdefault(self.name, handler(self))", "allow", [("loss/serializer", "Event")]),
    ],
)
def test_an_untyped_wrap_serializer_keeps_the_fields(read, sent, extra, lost):
    result = read(f"""
        class Event(BaseModel):
            name: str
            note: str | None
            @model_serializer(mode="wrap")
            def drop_nulls(self, handler):
                return {sent}
    """)
    assert named(result, "Event").type.extra == extra
    assert [field.required for field in fields(result, "Event").values()] == [True, False]
    assert [field.required for field in fields(result, "EventInput").values()] == [True, True]
    assert losses(result) == lost


def test_only_pure_default_factories_are_called(read):
    result = read("""
        def explode():
            raise SystemExit("called")
        class Colour(enum.Enum):
            RED = "red"
        class Model(BaseModel):
            colours: list[Colour] = Field(default_factory=lambda: [Colour.RED])
            ordered: set[str] = {"pear", "apple", "fig"}
            id: uuid.UUID = Field(default_factory=uuid.uuid4)
            day: datetime.date = Field(default_factory=lambda: datetime.date.today())
            other: int = Field(default_factory=lambda: explode())
    """)
    defaults = [field.default and field.default.value for field in fields(result, "ModelInput").values()]
    assert defaults == [["red"], ["apple", "fig", "pear"], None, None, None]
    assert [field.required for field in fields(result, "Model").values()] == [False, False, True, True, True]


def test_a_secret_default_is_never_written(read):
    result = read("""
        class Login(BaseModel):
            token: SecretStr = SecretStr("hunter2")
            raw: SecretStr = "hunter2"
        class Settings(BaseModel):
            login: Login = Login()
    """)
    assert "hunter2" not in dumps(result.contract)
    assert fields(result, "SettingsInput")["login"].default is None


def test_a_default_of_a_subclass_is_not_passed_off_as_its_base(read):
    result = read("""
        class Animal(BaseModel): ...
        class Dog(Animal):
            tricks: int = 2
        class Kennel(BaseModel):
            first: Animal = Animal()
            rest: list[Animal] = [Dog()]
    """)
    assert [field.default for field in fields(result, "KennelInput").values()] == [ir.Json("{}"), None]


def test_under_exclude_none_absent_does_not_mean_the_default(read):
    text = "class Job(BaseModel):\n    copies: int | None = 1\n    tray: int | None"
    sent = fields(read(text, exclude_none=True), "Job")
    assert [(field.required, field.default) for field in sent.values()] == [(False, None), (False, None)]


def test_floats_widen_by_option(read):
    text = "class Reading(BaseModel):\n    raw: float\n    checked: FiniteFloat"
    sent = fields(read(text, non_finite_floats=True), "Reading")
    assert [field.type for field in sent.values()] == [ir.Union((ir.Number(), ir.Null())), ir.Number()]


def test_generics_are_named_for_their_arguments(read):
    result = read("""
        T = TypeVar("T")
        class Hit(BaseModel): ...
        class _Page(BaseModel, Generic[T]):
            items: list[T]
        class Pair(BaseModel, Generic[T]):
            item: T
        class Reply(BaseModel):
            a: Pair[Hit]
            b: Pair[dict[str, Hit | None]]
            c: Pair[Annotated[int, Field(gt=0, description="a, [b]")]]
            d: Pair[Pair[str]]
    """)
    assert {definition.name for definition in result.contract.definitions} >= {
        "PairOfHit", "PairOfDictOfStrAndHitOrNone", "PairOfInt", "PairOfPairOfStr",
    }  # fmt: skip


def test_plain_aliases_are_exported_and_used_by_name(read):
    result = read("""
        class Text(BaseModel): ...
        class Image(BaseModel): ...
        Block = Text | Image
        Role = Literal["user", "assistant"]
        RequestId = int | str
        Token = int | str
        Handler = Callable[[int], int]
        class Message(BaseModel):
            role: Role
            content: Block | list[Block]
            id: RequestId
    """)
    block = ir.Ref("models:Block")
    assert [field.type for field in fields(result, "Message").values()] == [
        ir.Ref("models:Role"), ir.Union((block, ir.Array(block))), ir.Union((ir.Integer(), ir.String())),
    ]  # fmt: skip
    assert "Handler" not in {definition.name for definition in result.contract.definitions}


def test_a_plain_alias_with_a_pattern_is_used_by_name(read):
    result = read("""
        Key = Annotated[str, Field(pattern="^K")]
        Age = Annotated[int, Field(ge=0)]
        class Case(BaseModel):
            links: list[Key]
            count: int = Field(ge=0)
    """)
    types = [field.type for field in fields(result, "Case").values()]
    assert types == [ir.Array(ir.Ref("models:Key")), ir.Integer(ir.Bound(0))]


@pytest.mark.parametrize(
    ("body", "is_open"),
    [("return cls.RED", False), ("return str.__new__(cls, value)", True), ("return invent(cls, value)", True)],
)
def test_an_enum_sends_any_value_only_if_it_makes_up_members(read, body, is_open):
    result = read(f"""
        import enum
        def invent(cls, value):
            return str.__new__(cls, value)
        class Colour(enum.StrEnum):
            RED = "red"
            @classmethod
            def _missing_(cls, value):
                {body}
    """)
    (sent,) = [each.type for each in result.contract.definitions if "output" in each.views]
    assert (sent == ir.String()) is is_open


@pytest.mark.parametrize("annotation", ["Literal[b'a', 'b']", "enum.Enum('Size', {'SMALL': (1, 2)})"])
def test_a_choice_that_pydantic_cannot_read_from_json_is_reported(read, annotation):
    result = read(f"""
        import enum
        class Model(BaseModel):
            choice: {annotation}
    """)
    assert [each.code for each in result.diagnostics] == ["loss/type"]


@pytest.mark.parametrize(
    ("when_null", "sent"), [("return value", ir.union(ir.Integer(), ir.Null())), ("raise ValueError", ir.Integer())]
)
def test_a_wrap_validator_may_let_null_past_the_declared_type(read, when_null, sent):
    source = f"""
        def check(value, handler):
            if value is None:
                {when_null}
            return handler(value)
        class Model(BaseModel):
            size: Annotated[int, WrapValidator(check)]
    """
    assert fields(read(source, view="output"), "Model")["size"].type == sent


def test_a_field_that_skips_validation_may_send_null(read):
    result = read(
        """
        from pydantic import SkipValidation
        class Model(BaseModel):
            size: SkipValidation[int]
        """,
        view="output",
    )
    assert fields(result, "Model")["size"].type == ir.union(ir.Integer(), ir.Null())


@pytest.mark.parametrize(
    ("type_", "function"),
    [
        ("Decimal", "lambda d: d.quantize(Decimal('0.01'), rounding='ROUND_UP')"),
        ("datetime", "lambda t: t.astimezone(UTC)"),
        ("str", "Name"),
    ],
)
def test_a_conversion_that_refuses_nothing_is_no_loss(read, type_, function):
    result = read(f"""
        from datetime import UTC, datetime
        from decimal import Decimal
        from pydantic import AfterValidator
        class Name(str): ...
        class Model(BaseModel):
            value: Annotated[{type_}, AfterValidator({function})]
    """)
    assert not result.diagnostics


def test_a_conversion_whose_failure_is_caught_is_a_loss(read):
    result = read("""
        from decimal import Decimal, InvalidOperation
        def in_cents(amount):
            try:
                return amount.quantize(Decimal("0.01"))
            except InvalidOperation:
                raise ValueError("too large")
        class Model(BaseModel):
            value: Annotated[Decimal, AfterValidator(in_cents)]
    """)
    assert losses(result) == [("loss/validator", "Model.value")]


def test_a_pydantic_1_model_in_a_field_is_an_error(read):
    with pytest.raises(CompileError) as raised, pytest.warns(UserWarning, match="Mixing"):
        read("""
            import pydantic.v1
            class _Old(pydantic.v1.BaseModel): ...
            class New(BaseModel):
                old: _Old
        """)
    assert [(each.code, each.subject) for each in raised.value.diagnostics] == [("source/pydantic-1", "New.old")]


def test_a_long_chain_of_references_compiles(read):
    links = "".join(
        f"class A{n}(BaseModel, defer_build=True):\n    next: A{n - 1}\nA{n}.model_rebuild()\n" for n in range(1, 60)
    )
    result = read("class A0(BaseModel):\n    x: int = Field(exclude=True)\n" + links)
    assert len(result.contract.definitions) == 120


@pytest.mark.parametrize(("bases", "losses"), [("Enum", ["Model.colour"]), ("str, Enum", [])])
def test_a_literal_enum_member_that_json_cannot_spell_is_a_loss(project, bases, losses):
    result = project.compile(f"""
        from enum import Enum
        from typing import Literal
        from pydantic import BaseModel
        class _Colour({bases}):
            RED = "red"
        class Model(BaseModel):
            colour: Literal[_Colour.RED]
    """)
    assert [found.subject for found in result.diagnostics if found.code == "loss/type"] == losses
    assert [definition.name for definition in result.contract.definitions] == ["Model"]


def test_a_default_from_the_clock_or_the_environment_is_left_out(read, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "hunter2")
    source = """
        import os
        KEY = os.getenv("SHOP_KEY")
        class Base(BaseModel):
            key: str = KEY
        class Client(Base):
            header: str = Field(default=f"Bearer {os.environ['SHOP_KEY']}", min_length=3)
            since: datetime.date = datetime.date.today()
            limit: int = Field(5, examples=[datetime.date.today().year > 0])

            @model_validator(mode="after")
            def differ(self):
                assert self.limit > 0
                assert self.header != self.key
                return self
    """
    result = read(source, emit=["zod", "python", "jsonschema"])
    assert "hunter2" not in dumps(result.contract) + str(result.files)
    received, sent = fields(result, "ClientInput"), fields(result, "Client")
    assert not any(field.required for field in received.values())
    assert [name for name, field in (*received.items(), *sent.items()) if field.default] == ["limit", "limit"]
    assert (received["key"].type, sent["key"].type) == (ir.String(), ir.union(ir.String(), ir.Null()))
    [loss] = result.diagnostics
    assert "its default is not a constant" in loss.message
