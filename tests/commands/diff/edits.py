"""Edits to a module with a `Model`. In the source, `«old¦new»` is the edit, and `--- name.py` starts another file.

`backend()` asks the file system, so that the validators which call it are never translated.
"""

import re
import textwrap

HEAD = """
import enum, fractions, functools, os, re, zoneinfo
from typing import *
import annotated_types
from pydantic import *
from pydantic_core import core_schema

def backend(value):
    return value if os.path.isdir(".") else None

def need(test, value):
    if not backend(test):
        raise ValueError("refused")
    return value
"""


def sides(source):
    """The files before and after the edit."""
    text = "--- models.py\n" + HEAD + textwrap.dedent(source)
    for side in (1, 2):
        _, *parts = re.split(r"^--- (\S+)\n", re.sub(r"«([^«»]*?)¦([^«»]*)»", rf"\{side}", text), flags=re.M)
        yield dict(zip(parts[::2], parts[1::2], strict=True))


def checked(test, before="", field="x: int", inside=""):
    """A model whose validator refuses `v` unless a test holds."""
    return f"""
{textwrap.dedent(before)}
class Model(BaseModel):
    {field}
{textwrap.indent(textwrap.dedent(inside), "    ")}
    @field_validator("x")
    @classmethod
    def check(cls, v, info):
        return need({test}, v)
"""


def whole(test, fields, before="", inside=""):
    """Likewise for `self`."""
    return f"""
{textwrap.dedent(before)}
class Model(BaseModel):
    {fields}
{textwrap.indent(textwrap.dedent(inside), "    ")}
    @model_validator(mode="after")
    def check(self):
        return need({test}, self)
"""


def model(fields, before=""):
    return f"{textwrap.dedent(before)}\nclass Model(BaseModel):\n    {fields}\n"


def file(name, text):
    return f"\n--- {name}\n{textwrap.dedent(text)}\n"


AT_MOST = "def at_most(limit):\n    return lambda v: need(v <= limit, v)\n"
BELOW = "def below(v, limit):\n    return need(v < limit, v)\n"
LIMIT = """
class Limit:
    def __init__(self, most):
        self.most = most
    def __call__(self, v):
        return need(v <= self.most, v)
    def check(self, v):
        return self(v)
"""
OPAQUE = "AfterValidator(backend)"
PETS = """
class Cat(BaseModel):
    lives: int
class Dog(BaseModel):
    name: str
"""
FIVE, WORD, NOTHING = {"x": 5}, {"x": "abc"}, {}

# Each with a request that Pydantic takes before the edit, and refuses after it.
BREAKING = {
    # Constants
    "a constant": (checked("v < MOST", "MOST = «9¦3»"), FIVE),
    "a constant made from another": (checked("v < MOST", "BASE = «9¦1»\nMOST = BASE * 2"), FIVE),
    "a set": (checked("v in OK", "OK = {1, «5¦6»}"), FIVE),
    "a nested table": (checked("v < T['a'][1]", "T = {'a': [0, «9¦3»]}"), FIVE),
    "a list that is added to": (checked("v in OK", "OK = [1]\nOK.append(«5¦6»)"), FIVE),
    "a table that is filled in a loop": (checked("v in T", "T = {}\nfor n in range(«9¦3»):\n    T[n] = n"), FIVE),
    "a constant that is set again": (checked("v < MOST", "MOST = 9\nMOST -= «1¦6»"), FIVE),
    "a constant under a condition": (checked("v < MOST", "MOST = 9\nif «False¦True»:\n    MOST = 3"), FIVE),
    "constants that are unpacked": (checked("v < A", "«A, B¦B, A» = map(int, '93')"), FIVE),
    "an imported constant": (checked("v < MOST", "from limits import MOST") + file("limits.py", "MOST = «9¦3»"), FIVE),
    "a constant of a module": (
        checked("v < shop.limits.MOST", "import shop.limits")
        + file("shop/__init__.py", "")
        + file("shop/limits.py", "from .base import *")
        + file("shop/base.py", "MOST = «9¦3»"),
        FIVE,
    ),
    "a class variable": (checked("v < cls.MOST", inside="MOST: ClassVar[int] = «9¦3»"), FIVE),
    "a class variable of a subclass": (
        checked("v < cls.MOST", inside="MOST: ClassVar[int] = 9").replace("Model(", "Base(")
        + "class Model(Base):\n    MOST: ClassVar[int] = «8¦3»",
        FIVE,
    ),
    "a private attribute": (whole("self.x < self._most", "x: int; _most: int = PrivateAttr(«9¦3»)"), FIVE),
    "an enum's value": (checked("v < Size.BIG.value", "class Size(enum.Enum):\n    BIG = «9¦3»"), FIVE),
    "an enum's members": (checked("v in list(Size)", "class Size(enum.IntEnum):\n    A = 1\n    «B = 5¦»"), FIVE),
    "an object's attribute": (
        checked("v < rules.most", "class Rules(BaseModel):\n    most: int = «9¦3»\nrules = Rules()"),
        FIVE,
    ),
    "an object's argument": (checked("v < rules.most", LIMIT + "rules = Limit(«9¦3»)"), FIVE),
    "the fallback of a variable": (checked("v < MOST", "MOST = int(os.getenv('NOT_SET', '«9¦3»'))"), FIVE),
    # Helpers
    "a helper": (checked("ok(v)", "def ok(v): return v «>¦<» 3"), FIVE),
    "a helper's helper": (checked("ok(v)", "def most(): return «9¦3»\ndef ok(v): return v < most()"), FIVE),
    "a helper's default": (checked("ok(v)", "def ok(v, most=«9¦3»): return v < most"), FIVE),
    "helpers that call each other": (
        checked("a(v)", "def a(n): return n == 0 or b(n - 1)\ndef b(n): return n «== 0 or¦!= 0 and» a(n - 1)"),
        FIVE,
    ),
    "a cached helper": (checked("v < most()", "@functools.cache\ndef most(): return «9¦3»"), FIVE),
    "a helper's decorator": (
        checked("ok(v)", "def flip(f): return lambda v: «¦not »f(v)\n@flip\ndef ok(v): return True"),
        FIVE,
    ),
    "helpers in a table": (checked("all(f(v) for f in TESTS)", "TESTS = [lambda v: v > 0, lambda v: v < «9¦3»]"), FIVE),
    "a registered helper": (
        checked(
            "all(f(v) for f in TESTS)", "TESTS = []\ndef add(f): TESTS.append(f)\n@add\ndef t(v): return v < «9¦3»"
        ),
        FIVE,
    ),
    "an imported helper": (
        checked("ok(v)", "from util import ok") + file("util.py", "def ok(v): return v < «9¦3»"),
        FIVE,
    ),
    "a helper that is imported late": (
        checked("ok(v)", "def ok(v):\n    from late import fits\n    return fits(v)")
        + file("late.py", "def fits(v): return v < «9¦3»"),
        FIVE,
    ),
    "a method": (checked("cls.ok(v)", inside="@staticmethod\ndef ok(v): return v < «9¦3»"), FIVE),
    "a property": (
        whole("self.double < 12", "x: int", inside="@property\ndef double(self): return self.x * «2¦3»"),
        FIVE,
    ),
    "a method of a field's model": (
        checked("v.ok()", "class Part(BaseModel):\n    def ok(self): return «True¦False»", "x: Part"),
        {"x": {}},
    ),
    "a model that a validator calls": (
        checked("Part(n=v)", "class Part(BaseModel):\n    n: int = Field(lt=«9¦3»)"),
        FIVE,
    ),
    "a helper of a before validator": (
        model("x: Annotated[int, BeforeValidator(lambda v: backend(f(v)))]", "def f(v): return «v¦[v]»"),
        FIVE,
    ),
    "a helper of a wrap validator": (
        model("x: Annotated[int, WrapValidator(lambda v, h: need(h(v) < MOST, v))]", "MOST = «9¦3»"),
        FIVE,
    ),
    "a helper of a plain validator": (
        model("x: Annotated[int, PlainValidator(lambda v: need(v < MOST, v))]", "MOST = «9¦3»"),
        FIVE,
    ),
    "a constant of a hook": (
        model("x: int\n    def model_post_init(self, context): need(self.x < MOST, 0)", "MOST = «9¦3»"),
        FIVE,
    ),
    "a constant of _missing_": (
        model(
            "x: Size",
            """
            OLD = {«5¦6»: 1}
            class Size(enum.IntEnum):
                A = 1
                @classmethod
                def _missing_(cls, value): return backend(cls(OLD[value]) if value in OLD else None)
            """,
        ),
        FIVE,
    ),
    "the order of two validators": (
        model(
            "x: Annotated[int, «A, B¦B, A»]",
            "A = AfterValidator(lambda v: backend(v - 3))\nB = AfterValidator(lambda v: need(v < 3, v))",
        ),
        FIVE,
    ),
    "a helper that makes an error": (
        checked(
            "ok(v)",
            """
            def error(is_key): return KeyError() if is_key else ValueError()
            def ok(v):
                try: raise error(«True¦False»)
                except KeyError: return True
            """,
        ),
        FIVE,
    ),
    "a helper for one type": (
        checked("ok(v)", "@functools.singledispatch\ndef ok(v): ...\n@ok.register\ndef _(v: int): return v < «9¦3»"),
        FIVE,
    ),
    "a module as a whole": (
        checked("v < getattr(limits, 'N')", "import limits") + file("limits.py", "N = «9¦3»"),
        FIVE,
    ),
    "a validator in the style of Pydantic 1": (
        model("x: int\n    @validator('x')\n    def check(cls, v): return need(v < N, v)", "N = «9¦3»"),
        FIVE,
    ),
    # Closures
    "a closure": (model("x: Annotated[int, AfterValidator(at_most(«9¦3»))]", AT_MOST), FIVE),
    "a closure over a constant": (model("x: Annotated[int, AfterValidator(at_most(N))]", AT_MOST + "N = «9¦3»"), FIVE),
    "a closure over a variable": (
        model("x: Annotated[int, AfterValidator(at_most(int(os.getenv('NOT_SET', '«9¦3»'))))]", AT_MOST),
        FIVE,
    ),
    "a closure that is a helper": (checked("ok(v)", AT_MOST + "ok = at_most(«9¦3»)"), FIVE),
    "a closure over a function": (
        model(
            "x: Annotated[int, holds(lambda v: v < «9¦3»)]",
            "def holds(test): return AfterValidator(lambda v: need(test(v), v))",
        ),
        FIVE,
    ),
    "a partial": (model("x: Annotated[int, AfterValidator(functools.partial(below, limit=«9¦3»))]", BELOW), FIVE),
    "a callable object": (model("x: Annotated[int, AfterValidator(Limit(«9¦3»))]", LIMIT), FIVE),
    "a bound method": (model("x: Annotated[int, AfterValidator(Limit(«9¦3»).check)]", LIMIT), FIVE),
    "a predicate": (model("x: Annotated[int, annotated_types.Predicate(lambda v: backend(v) < «9¦3»)]"), FIVE),
    "a type with its own schema": (
        model(
            "x: Annotated[int, Most(«9¦3»)]",
            """
            from dataclasses import dataclass
            @dataclass
            class Most:
                n: int
                def __get_pydantic_core_schema__(self, source, handler):
                    return core_schema.no_info_after_validator_function(lambda v: need(v < self.n, v), handler(source))
            """,
        ),
        FIVE,
    ),
    "another builtin": (model("x: Annotated[str, AfterValidator(«str.title¦bytes.fromhex»)]"), WORD),
    # Patterns
    "a pattern": (checked("P.match(v)", "P = re.compile('«[a-z]¦[0-9]»+')", "x: str"), WORD),
    "a pattern's flags": (checked("P.match(v)", "P = re.compile('[A-Z]+'«, re.I¦»)", "x: str"), WORD),
    "a pattern's part": (checked("re.match(P, v)", "N = «3¦4»\nP = f'.{{{N}}}'", "x: str"), WORD),
    "a pattern in a closure": (
        model(
            "x: Annotated[str, like('«[a-z]¦[0-9]»+')]",
            "def like(text):\n    p = re.compile(text)\n    return AfterValidator(lambda v: need(p.match(v), v))",
        ),
        WORD,
    ),
    # Lost constraints
    "a length after a validator": (model(f"x: Annotated[str, {OPAQUE}, Field(max_length=«9¦2»)]"), WORD),
    "a bound after a validator": (model(f"x: Annotated[int, {OPAQUE}, Field(«le¦lt»=5)]"), FIVE),
    "a pattern after a validator": (model(f"x: Annotated[str, {OPAQUE}, Field(pattern='«a¦z»')]"), WORD),
    "a constraint from a variable": (model("x: int = Field(le=int(os.getenv('NOT_SET', '«9¦3»')))"), FIVE),
    "the size of a set": (model(f"x: set[Annotated[int, {OPAQUE}]] = Field(max_length=«9¦1»)"), {"x": [1, 2]}),
    "a bound on a fraction": (model("x: fractions.Fraction = Field(le=«9¦3»)"), {"x": "5"}),
    "a bound on a key": (model("x: dict[Annotated[float, Field(le=«9¦3»)], int]"), {"x": {"5": 1}}),
    "extra keys": (
        model(
            "model_config = ConfigDict(extra='allow')\n"
            "    __pydantic_extra__: dict[Annotated[str, Field(max_length=«9¦2»)], int]"
        ),
        {"long": 1},
    ),
    "the case that a validator sees": (
        checked("v.islower()", field="x: Annotated[str, StringConstraints(«to_lower¦to_upper»=True)]"),
        WORD,
    ),
    "the container that a validator sees": (checked("v == [1]", field="x: «list[int]¦tuple[int, ...]»"), {"x": [1]}),
    # Text with a format
    "str to Json": (model("x: «str¦Json»"), WORD),
    "the type inside Json": (model("x: Json[list[«str¦int»]]"), {"x": '["a"]'}),
    "a model inside Json": (model("x: Json[Part]", "class Part(BaseModel):\n    n: int« = 0¦»"), {"x": "{}"}),
    "str to ZoneInfo": (model("x: «str¦zoneinfo.ZoneInfo»"), WORD),
    "str to Pattern": (model("x: «str¦re.Pattern»"), {"x": "("}),
    "str to ImportString": (model("x: «str¦ImportString»"), {"x": "no.such"}),
    "Pattern to ZoneInfo": (model("x: «re.Pattern¦zoneinfo.ZoneInfo»"), WORD),
    "str to FilePath": (model("x: «str¦FilePath»"), WORD),
    "DirectoryPath to FilePath": (model("x: «DirectoryPath¦FilePath»"), {"x": "."}),
    "str to a card number": (model("x: «str¦PaymentCardNumber»"), WORD),
    "bytes to text in base64": (model("x: «Base64Bytes¦Base64Str»"), {"x": "/w=="}),
    "str to Json in a list": (model("x: list[«str¦Json»] | None"), {"x": ["abc"]}),
    # Discriminators
    "a discriminator's constant": (
        model(
            "x: Annotated[Annotated[Cat, Tag('c')] | Annotated[Dog, Tag('d')], Discriminator(kind)]",
            PETS + "KEY = '«lives¦paws»'\ndef kind(v): return backend('c' if KEY in v else 'd')",
        ),
        {"x": {"lives": 9}},
    ),
    "a discriminator's tags": (
        model(
            "x: Annotated[Annotated[Cat, Tag('«c¦d»')] | Annotated[Dog, Tag('«d¦c»')], Discriminator(kind)]",
            PETS + "def kind(v): return backend('c' if 'lives' in v else 'd')",
        ),
        {"x": {"lives": 9}},
    ),
    "a new discriminator": (
        model(
            "x: Annotated[Annotated[Cat, Tag('c')] | Annotated[Dog, Tag('d')], «None¦Discriminator(kind)»]",
            PETS + "def kind(v): return backend('d')",
        ),
        {"x": {"lives": 9}},
    ),
    "a discriminator on another field": (
        model(
            "x: A | B = Field(discriminator='«a¦b»')",
            """
            class A(BaseModel):
                a: Literal[1] = 1; b: Literal[1] = 1
            class B(BaseModel):
                a: Literal[2] = 2; b: Literal[2] = 2
            """,
        ),
        {"x": {"a": 1}},
    ),
    "tags that change places": (
        model(
            "x: A | B = Field(discriminator='t')",
            "class A(BaseModel):\n    t: Literal[«1¦2»]\nclass B(BaseModel):\n    t: Literal[«2¦1»]; n: int",
        ),
        {"x": {"t": 1}},
    ),
    # Defaults
    "validate_default": (model("x: int = Field(0, ge=1, validate_default=«False¦True»)"), NOTHING),
    "validate_default in the config": (
        model("model_config = ConfigDict(«¦validate_default=True»)\n    x: str = None"),
        NOTHING,
    ),
    "validate_default under a validator": (checked("v", field="x: int = Field(0«¦, validate_default=True»)"), NOTHING),
    "a validated default": (model("x: int = Field(«1¦0», ge=1, validate_default=True)"), NOTHING),
    "a validated default under a validator": (
        checked("v", field="x: int = Field(«1¦0», validate_default=True)"),
        NOTHING,
    ),
    "a validated factory": (
        model("x: int = Field(default_factory=lambda: backend(«1¦0»), ge=1, validate_default=True)"),
        NOTHING,
    ),
    "a new field with a refused default": (model("x: int«¦; y: int = Field(0, ge=1, validate_default=True)»"), FIVE),
    "a default under a model validator": (whole("self.x < self.most", "x: int; most: int = «9¦3»"), FIVE),
    "a factory under a model validator": (
        whole("self.x < self.most", "x: int; most: int = Field(default_factory=lambda: backend(«9¦3»))"),
        FIVE,
    ),
    "a default that info.data reads": (checked("v < info.data['most']", field="most: int = «9¦3»; x: int"), FIVE),
    "a default in a dump": (whole("sum(self.model_dump().values()) < 9", "x: int; y: int = «0¦7»"), FIVE),
    "a default in a field's model": (
        whole("self.x.n < 5", "x: Part", "class Part(BaseModel):\n    n: int = «0¦7»"),
        {"x": {}},
    ),
    "a default that a helper reads": (whole("ok(self)", "n: int = «0¦7»", "def ok(m): return m.n < 5"), NOTHING),
    "an inherited default": (
        whole("self.n < 5", "n: int = 0").replace("Model(", "Base(") + "class Model(Base):\n    n: int = «1¦7»",
        NOTHING,
    ),
    "a default under a hook": (
        model("n: int = «0¦7»\n    def model_post_init(self, context): need(self.n < 5, 0)"),
        NOTHING,
    ),
    "a default in `values`": (
        model(
            "n: int = «9¦3»; x: int\n    @validator('x')\n    def f(cls, v, values): return need(v < values['n'], v)"
        ),
        FIVE,
    ),
    "a default in a loop over the fields": (whole("all(v < 5 for _, v in self)", "n: int = «0¦7»"), NOTHING),
    "a default of a model that is made by a call": (
        whole("self.n < 5", "pass").replace("Model(", "Base(")
        + "Model = create_model('Model', __base__=Base, n=(int, «0¦7»))",
        NOTHING,
    ),
    # Aliases
    "a new field on a taken key": (model("x: int«¦; y: str = Field('', alias='x')»"), FIVE),
    "a field that shares a key": (model("x: int; y: int = Field(0, alias='x', le=«9¦3»)"), FIVE),
    "a new field that falls back to a taken key": (
        model("x: int«¦; y: str = Field('', validation_alias=AliasChoices('y', 'x'))»"),
        FIVE,
    ),
    "an old field that falls back to a taken key": (
        model("x: int; y: str = Field(''«¦, validation_alias=AliasChoices('y', 'x')»)"),
        FIVE,
    ),
    "a path into a taken key": (
        model("x: list[int]«¦; y: str = Field('', validation_alias=AliasPath('x', 0))»"),
        {"x": [5]},
    ),
    "a new field on another's second key": (
        model("n: int = Field(validation_alias=AliasChoices('n', 'x'))«¦; x: str = ''»"),
        FIVE,
    ),
    "a name that becomes a key": (
        model(
            "model_config = ConfigDict(«¦populate_by_name=True»)\n"
            "    n: int = Field(alias='x'); x: str = Field('', alias='y')"
        ),
        FIVE,
    ),
}

# No line of a report is due for these.
HARMLESS = {
    "a comment": checked("ok(v)", "def ok(v):«¦  # Why.»\n    return v < 9«¦  # How.»"),
    "a comment in the validator": checked("v < 9«¦  # Why.\n»"),
    "a docstring": checked("ok(v)", "def ok(v):\n    «¦'Whether it fits.'»\n    return v < 9"),
    "formatting": checked("«v<1000 and v!='a'¦(\n v < 1_000\n and v != \"a\"\n)»"),
    "moved lines": "«¦\n\n\nimport json\n»" + checked("ok(v)", "«N = 9\n¦»def ok(v): return v < N\n«¦N = 9»"),
    "annotations": checked("ok(v)", "def ok(v«¦: int»)«¦ -> bool»: return v < 9"),
    "a renamed variable": checked("ok(v)", "def ok(«v¦n»): return all(«d¦e» < '9' for «d¦e» in str(«v¦n»))"),
    "a renamed helper": checked("«ok¦fits»(v)", "def «ok¦fits»(v): return v < 9"),
    "a renamed validator": checked("v < 9").replace("def check", "def «check¦small»"),
    "a constant that gets a name": checked("v < «9¦MOST»", "«¦MOST = 9»"),
    "a constant that moves": checked("v < N", "«N = 9¦from limits import N»") + file("limits.py", "N = 9"),
    "another way to import": checked("«re.match¦match»('a', str(v))", "from re import match"),
    "the order of a set": checked("v in OK", "OK = {«'a', 'b', 1¦1, 'b', 'a'»}"),
    "a message": checked("v").replace(
        "return need(v, v)", "if not backend(v): raise ValueError('«no¦never»')\n        return v"
    ),
    "code that nothing reads": checked(
        "v < N", "N = 9\nM = «1¦2»\ndef other(): return «1¦2»", inside="def f(self): «1¦[]»"
    ),
    "another attribute of an object": checked(
        "v < rules.most", "class Rules:\n    most = 9\n    least = «1¦2»\nrules = Rules()"
    ),
    "another use of a closure": model(
        "x: Annotated[int, AfterValidator(at_most(9))]", AT_MOST + "other = at_most(«1¦2»)"
    ),
    "a description": checked("v", field="x: Json = Field(description='«Old¦New»')"),
    "a description beside a default": whole("self.x", "x: int = «5¦Field(5, description='How many')»"),
    "another spelling of a type": model("x: «Optional[Json[List[int]]]¦Json[list[int]] | None»"),
    "the order of fields": whole("self.x < self.y", "«x: int = 1; y: int = 2¦y: int = 2; x: int = 1»"),
    "a renamed field under one key": model("«x: Json¦y: Json = Field(alias='x')»"),
    "validate_default on a default that fits": model("x: int = Field(1, ge=1«¦, validate_default=True»)"),
}

# These are reported, and break no caller.
COMPATIBLE = {
    "a looser bound before a validator": checked("v", field="x: int = Field(le=«5¦9»)"),
    "a new optional field under a validator": whole("self.x", "x: int«¦; y: int = 0»"),
    "a new optional field with a loss": model("x: int«¦; y: Json | None = None»"),
    "a default that no validator reads": whole("self.x", "x: int; y: int = «1¦2»"),
    "a looser bound on a field that a validator reads": whole("self.x", "x: int = Field(1, le=«5¦9»)"),
    "a second key of its own": model("x: int = Field(0«¦, validation_alias=AliasChoices('x', 'old')»); y: str = ''"),
    "a new key beside the old one": model("«x: int¦y: int = Field(0, validation_alias=AliasChoices('x', 'y'))»"),
}
