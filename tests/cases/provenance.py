"""Ways to give `VALUE` some text. Each secret one ends in hunter2, and each constant one in harmless."""

SECRET = {
    "environ": 'VALUE = os.environ["KEY"]',
    "getenv under another name": 'from os import getenv as read\nVALUE = read("KEY", "none")',
    "formatted": "VALUE = f\"Bearer {os.environ['KEY']}\"",
    "expanded": 'VALUE = os.path.expandvars("$KEY")',
    "helper": 'def need(name): return os.environ[name]\nVALUE = need("KEY")',
    "helper with its own import": 'def need():\n    import os as system\n    return system.environ["KEY"]\nVALUE = need()',
    "cached helper": '@functools.cache\ndef need(): return os.environ["KEY"]\nVALUE = need()',
    "helper's default": 'def need(key=os.environ["KEY"]): return key\nVALUE = need()',
    "helper from a table": 'TABLE = {"a": lambda: os.environ["KEY"]}\nVALUE = TABLE["a"]()',
    "imported helper": 'from config import need\nVALUE = need("KEY")',
    "imported": "from config.base import KEY as VALUE",
    "re-exported": "from config import TOKEN as VALUE",
    "star import": "from config import *\nVALUE = KEY",
    "module attribute": "import config.base\nVALUE = config.base.KEY",
    "module alias": "import config\nother = config\nVALUE = other.KEY",
    "getattr of a module": 'import config\nVALUE = getattr(config, "KEY")',
    "dynamic import": 'import importlib\nVALUE = importlib.import_module("config").KEY',
    "file": 'VALUE = open(".env").read()[4:]',
    "with": 'with open("secret.json") as file:\n    VALUE = json.load(file)["key"]',
    "path": 'FILE = pathlib.Path(".env")\nVALUE = FILE.read_text()[4:]',
    "ini file": 'import configparser\nINI = configparser.ConfigParser()\nINI.read_string("[a]\\n" + open(".env").read())\n'
    'VALUE = INI["a"]["KEY"]',
    "dotenv": 'from dotenv import dotenv_values\nVALUE = dotenv_values(".env")["KEY"]',
    "settings": 'from pydantic_settings import BaseSettings\nclass _S(BaseSettings):\n    key: str = ""\nVALUE = _S().key',
    "secret type": 'VALUE = SecretStr("hunter2").get_secret_value()',
    "class attribute": 'class _C:\n    KEY = os.environ["KEY"]\nVALUE = _C.KEY',
    "inherited attribute": 'class _B:\n    KEY = os.environ["KEY"]\nclass _C(_B): ...\nVALUE = _C.KEY',
    "assigned attribute": 'class _C:\n    KEY = ""\n_C.KEY = os.environ["KEY"]\nVALUE = _C.KEY',
    "attribute set by a method": 'class _C:\n    KEY = None\n    @classmethod\n    def load(cls): cls.KEY = os.environ["KEY"]\n'
    "_C.load()\nVALUE = _C.KEY",
    "property": 'class _C:\n    @property\n    def key(self): return os.environ["KEY"]\nVALUE = _C().key',
    "method of an argument": 'class _C:\n    def key(self): return os.environ["KEY"]\ndef of(c): return c.key()\nVALUE = of(_C())',
    "constructor": 'class _C:\n    def __init__(self): self.key = os.environ["KEY"]\nVALUE = _C().key',
    "object that loads": 'class _C:\n    key = ""\n    def load(self): self.key = os.environ["KEY"]\nc = _C()\nc.load()\nVALUE = c.key',
    "object assigned to": 'class _C: ...\nc = _C()\nc.key = os.environ["KEY"]\nVALUE = c.key',
    "frozen dataclass": '@dataclasses.dataclass(frozen=True)\nclass _C:\n    key: str = os.environ["KEY"]\nVALUE = _C().key',
    "nested model": 'class _I(BaseModel):\n    key: str = os.environ["KEY"]\nclass _O(BaseModel):\n    i: "_I"\nVALUE = _O(i={}).i.key',
    "another model's default": 'class _M(BaseModel):\n    key: str = os.environ["KEY"]\nVALUE = _M.model_fields["key"].default',
    "enum member": 'class _E(enum.Enum):\n    KEY = os.environ["KEY"]\nVALUE = _E.KEY.value',
    "reassigned": 'VALUE = "none"\nVALUE = os.environ["KEY"]',
    "augmented": 'VALUE = ""\nVALUE += os.environ["KEY"]',
    "unpacked": 'VALUE, OTHER = os.environ["KEY"], 1',
    "walrus": 'if (VALUE := os.getenv("KEY")): pass',
    "loop": 'for VALUE in [os.environ["KEY"]]: pass',
    "try": 'try:\n    VALUE = os.environ["KEY"]\nexcept KeyError:\n    VALUE = "none"',
    "condition": 'if os.getenv("KEY"):\n    VALUE = "hunter2"\nelse:\n    VALUE = "none"',
    "match": 'match os.getenv("KEY"):\n    case str(VALUE): pass',
    "global": 'VALUE = str()\ndef load():\n    global VALUE\n    VALUE = os.environ["KEY"]\nload()',
    "globals": 'VALUE = str()\nglobals().update(VALUE=os.environ["KEY"])',
    "iterator": 'WORDS = iter(["hunter2"])\nVALUE = next(WORDS)',
    "exec": "VALUE = ''\nexec('VALUE = os.environ[\"KEY\"]')",
    "item": 'TABLE = dict(key="")\nTABLE["key"] = os.environ["KEY"]\nVALUE = TABLE["key"]',
    "update through an alias": 'TABLE = dict(KEY="")\nsame = TABLE\nsame.update(os.environ)\nVALUE = TABLE["KEY"]',
    "part of a table": 'TABLE = {"a": {}}\nfor part in TABLE.values(): part["key"] = os.environ["KEY"]\nVALUE = TABLE["a"]["key"]',
    "filled by a helper": 'import config\nWORDS = list("a")\nconfig.fill(WORDS)\nVALUE = WORDS[-1]',
    "set from another module": 'import config.base\nconfig.base.LATER = os.environ["KEY"]\nfrom config.base import LATER as VALUE',
    "setattr": 'import config\nsetattr(config, "LATER", os.environ["KEY"])\nVALUE = config.LATER',
}

CONSTANT = {
    "literal": 'VALUE = "harmless"',
    "joined": 'PARTS = ("harm", "less")\nVALUE = f"{PARTS[0]}" + "".join(part for part in PARTS[1:])',
    "imported": "from config.base import WORD as VALUE",
    "re-exported": "from config import WORD as VALUE",
    "star import": "from config import *\nVALUE = WORDS[0]",
    "module attribute": "import config.base\nVALUE = config.base.WORD",
    "beside a secret": 'VALUE, KEY = "harmless", os.environ["KEY"]',
    "class attribute beside a secret": 'class _C:\n    KEY = os.environ["KEY"]\n    WORD = "harmless"\nVALUE = _C.WORD',
    "inherited attribute": 'class _B:\n    KEY = os.environ["KEY"]\n    WORD = "harmless"\nclass _C(_B): ...\nVALUE = _C.WORD',
    "object with a clock": 'class _C:\n    word = "harmless"\n    def age(self): return datetime.date.today()\nVALUE = _C().word',
    "named tuple": 'class _C(NamedTuple):\n    word: str\nVALUE = _C("harmless").word',
    "enum member": 'class _E(enum.Enum):\n    today = "harmless"\nVALUE = [e.value for e in _E][0] or _E.today.value',
    "helper": 'import logging\ndef low(text):\n    logging.debug(text)\n    return text.lower()\nVALUE = low("HARMLESS")',
    "recursive helper": 'def last(items): return last(items[1:]) if items[1:] else items[0]\nVALUE = last(["a", "harmless"])',
    "standard library": 'VALUE = re.compile(f"[{string.digits}]").sub("", "harm1less")',
    "decimal and time": 'VALUE = "harmless" * int(Decimal("1") * datetime.timedelta(days=1).days)',
    "path": 'VALUE = pathlib.Path("a/harmless.txt").stem',
    "built in steps": 'WORDS = []\nfor word in ("harm", "less"):\n    WORDS.append(word)\nVALUE = "".join(WORDS)',
    "handed to a reader": 'WORDS = ["harmless"]\ndef show(words, key): return words + [key]\nshow(WORDS, os.environ["KEY"])\nVALUE = WORDS[0]',
    "sorted set": 'VALUE = "".join(sorted(word for word in {"less", "harm"}))',
    "library's module": 'import urllib.parse\nVALUE = urllib.parse.unquote("harmless")',
    "docstring": 'class _C:\n    "harmless"\n    KEY = os.environ["KEY"]\nVALUE = _C.__doc__',
    "by version": 'import sys\nif sys.version_info >= (3, 11):\n    VALUE = "harmless"',
    "fallback import": "try:\n    from absent import VALUE\nexcept ImportError:\n    from config import WORD as VALUE",
    "script": 'VALUE = "harmless"\nif __name__ == "__main__":\n    VALUE = input()',
    "a local of the same name": 'VALUE = "harmless"\ndef other():\n    VALUE = os.environ["KEY"]',
}

# Ways for a validator, `check`, to hold `VALUE`.
BODY = "assert v != word, 'wrong'; return v"
HOLDERS = {
    "closure": f"def make(word):\n    def check(v): {BODY}\n    return check\ncheck = make(VALUE)",
    "closure by keyword": f"def make(*, word=''):\n    def check(v): {BODY}\n    return check\ncheck = make(word=VALUE)",
    "closure's default": f"def make(word=VALUE):\n    def check(v): {BODY}\n    return check\ncheck = make()",
    "closure's variable": f"def make():\n    word = VALUE.strip()\n    def check(v): {BODY}\n    return check\ncheck = make()",
    "closure handed on": f"def make(word):\n    def check(v): {BODY}\n    return check\ndef outer(w): return make(w)\n"
    "check = outer(VALUE)",
    "closure of many": "def make(*words):\n    def check(v): assert v not in words; return v\n    return check\n"
    "check = make('a', VALUE)",
    "lambda": f"def run(v, word): {BODY}\n[check] = [lambda v: run(v, word) for word in [VALUE]]",
    "default argument": f"def check(v, *, word=VALUE): {BODY}",
    "partial": f"def run(word, v): {BODY}\ncheck = functools.partial(run, VALUE)",
    "partial by keyword": f"def run(v, *, word): {BODY}\ncheck = functools.partial(run, word=VALUE)",
    "class attribute": "class _C:\n    WORD = VALUE\ndef check(v): assert v != _C.WORD; return v",
    "class method": "class _C:\n    WORD = VALUE\n    @classmethod\n    def run(cls, v): assert v != cls.WORD; return v\n"
    "check = _C.run",
    "method": "class _C(NamedTuple):\n    word: str\n    def run(self, v): assert v != self.word; return v\n"
    "check = _C(VALUE).run",
    "callable object": f"class _C:\n    def __init__(self, word): self.word = word\n    def __call__(self, v):\n        word = self.word\n        {BODY}\ncheck = _C(VALUE)",
    "partial of an object": "class _C(NamedTuple):\n    word: str\n    def __call__(self, n, v): assert v != self.word; return v\n"
    "check = functools.partial(_C(VALUE), 1)",
    "enum": "class _E(str, enum.Enum):\n    A = VALUE\ndef check(v): assert v != _E.A.value; return v",
    "set": "WORDS = frozenset({VALUE, 'b'})\ndef check(v): assert v in WORDS; return v",
    "pattern": "WORD = re.compile(VALUE)\ndef check(v): assert WORD.match(v); return v",
    "message": "def check(v):\n    if not v: raise ValueError(f'try {VALUE}')\n    return v",
}

MODEL = "class Model(BaseModel):\n    "
INNER = "class _Inner(BaseModel):\n    code: str = VALUE\n"

# Ways to make `VALUE` a default, or a part of one.
DEFAULTS = {
    "Field": MODEL + "code: str = Field(VALUE, min_length=1)",
    "Annotated": MODEL + "code: Annotated[str, Field(default=VALUE)]",
    "quoted": MODEL + "code: 'Annotated[str, Field(default=VALUE)]'",
    "alias": "_Code = Annotated[str, Field(default=VALUE)]\n" + MODEL + "code: _Code",
    "shared Field": "_CODE = Field(default=VALUE)\n" + MODEL + "code: str = _CODE",
    "Field helper": "def _text(given): return Field(given)\n_text(os.environ['KEY'])\n"
    + MODEL
    + "code: str = _text(VALUE)",
    "Field of keywords": "_GIVEN = {'default': VALUE}\n" + MODEL + "code: str = Field(**_GIVEN)",
    "partial Field": "_text = functools.partial(Field, default=VALUE)\n" + MODEL + "code: str = _text()",
    "factory": MODEL + "code: str = Field(default_factory=lambda: VALUE)",
    "named factory": "def _make(): return [VALUE]\n" + MODEL + "code: list[str] = Field(default_factory=_make)",
    "copying factory": "_ALL = [VALUE]\n" + MODEL + "code: list[str] = Field(default_factory=_ALL.copy)",
    "container": MODEL + "code: dict[str, list[str]] = {'a': [VALUE]}",
    "nested": INNER + MODEL + "inner: _Inner = _Inner()",
    "nested factory": INNER + MODEL + "inner: _Inner = Field(default_factory=_Inner)",
    "nested twice": INNER
    + "class _Mid(BaseModel):\n    i: _Inner = Field(default_factory=_Inner)\n"
    + MODEL
    + "m: list[_Mid] = [_Mid()]",
    "set by a validator": "class _Inner(BaseModel):\n    code: str = ''\n    def model_post_init(self, _): self.code = VALUE\n"
    + MODEL
    + "inner: _Inner = _Inner()",
    "inherited": INNER + "class Model(_Inner): ...",
    "mixin": "class _Mixin:\n    code = VALUE\nclass Model(_Mixin, BaseModel):\n    code: str",
    "class variable": MODEL + "WORD: ClassVar[str] = VALUE\n    code: str = WORD",
    "generic": "from typing import Generic, TypeVar\nT = TypeVar('T')\nclass _Page(BaseModel, Generic[T]):\n    code: str = VALUE\n"
    + MODEL
    + "page: _Page[int]",
    "local class": "def _make(word):\n    class Made(BaseModel):\n        code: str = word\n    return Made\n"
    + MODEL
    + "made: _make(VALUE)",
    "create_model": "Model = create_model('Model', code=(str, VALUE))",
    "create_model of a dict": "_FIELDS = {}\n_FIELDS['code'] = (str, VALUE)\nModel = create_model('Model', **_FIELDS)",
    "model of a function": "import contractc\ndef _run(code: str = VALUE): return os.getpid()\nModel = contractc.model_from_function(_run)",
    "dataclass": "@dataclasses.dataclass\nclass Model:\n    code: str = VALUE",
    "dataclass field": "@dataclasses.dataclass\nclass Model:\n    code: list[str] = dataclasses.field(default_factory=lambda: [VALUE])",
    "TypedDict": "class Model(TypedDict):\n    code: Annotated[str, Field(default=VALUE)]",
    "NamedTuple": "class Model(NamedTuple):\n    code: str = VALUE",
    "read by a rule": MODEL
    + "a: str\n    b: str = VALUE\n    @model_validator(mode='after')\n    def differ(self):\n        assert self.a != self.b\n        return self",
    "parameter": "def tool(code: str = VALUE) -> None: os.getenv('KEY')",
    "parameter's Field": "def tool(*, code: Annotated[str, Field(default_factory=lambda: VALUE)]) -> None: ...",
    "nested in a parameter": INNER + "def tool(inner: _Inner = _Inner()) -> None: ...",
    "wrapped function": "@functools.cache\ndef tool(code: str = VALUE) -> None: ...",
}

# Ways to put it in what is said of a field, a class or a tool.
NOTES = {
    "example": MODEL + "code: str = Field(examples=[VALUE])",
    "description": MODEL + "code: str = Field(description=f'Such as {VALUE}')",
    "title": MODEL + "code: Annotated[str, Field(title=VALUE)]",
    "deprecation": MODEL + "code: str = Field(deprecated=VALUE)",
    "extra": MODEL + "code: str = Field(json_schema_extra={'examples': [VALUE]})",
    "computed field": MODEL + "@computed_field(description=VALUE)\n    def code(self) -> str: return ''",
    "config": MODEL + "model_config = ConfigDict(json_schema_extra={'examples': [{'code': VALUE}]})",
    "class keyword": "class Model(BaseModel, title=VALUE): ...",
    "docstring": MODEL + "__doc__ = f'Such as {VALUE}'",
    "assigned docstring": MODEL + "pass\nModel.__doc__ = VALUE",
    "parameter's example": "def tool(code: str = Field(examples=[VALUE])) -> None: ...",
    "parameter's text": "def tool(code: Annotated[str, f'Such as {VALUE}']) -> None: ...",
    "tool's docstring": "def tool(code: str) -> None: ...\ntool.__doc__ = f'Uses {VALUE}.\\n\\nArgs:\\n    code: {VALUE}'",
    "tool's description": "import contractc\n@contractc.tool(description=VALUE)\ndef run() -> None: ...",
    "tool's metadata": "import contractc\n@contractc.tool(metadata={'key': VALUE})\ndef run() -> None: ...",
    "registered tool": "from langchain_core.tools import StructuredTool\ndef _run() -> None: ...\nrun = StructuredTool.from_function(_run, name='run', description=VALUE)",
    "tool class": "from langchain_core.tools import BaseTool\nclass Run(BaseTool):\n    name: str = 'run'\n    description: str = VALUE\n    def _run(self) -> None: ...",
}

# Ways to put it, or `NUMBER`, in a type.
TYPES = {
    "bound": MODEL + "size: int = Field(le=NUMBER)",
    "nested": MODEL + "sizes: list[Annotated[int, Field(le=NUMBER)]] | None",
    "annotated-types": "from annotated_types import MaxLen\n" + MODEL + "code: Annotated[str, MaxLen(NUMBER)]",
    "constr": MODEL + "code: constr(pattern=VALUE)",
    "after a validator": MODEL + "size: Annotated[int, AfterValidator(lambda v: v + 1), Field(le=NUMBER)]",
    "pattern after a validator": MODEL
    + "code: Annotated[str, AfterValidator(lambda v: v.strip()), StringConstraints(pattern=VALUE)]",
    "helper": "def _upto(most): return Annotated[int, Field(le=most)]\n" + MODEL + "size: _upto(NUMBER)",
    "keywords": "def _limits(): return {'le': NUMBER}\n" + MODEL + "size: int = Field(**_limits())",
    "plain alias": "Code = Annotated[str, Field(pattern=VALUE)]",
    "named alias": "_Code = TypeAliasType('_Code', Annotated[str, Field(pattern=VALUE)])\n"
    + MODEL
    + "a: _Code\n    b: _Code = Field(max_length=9)",
    "root": "class Model(RootModel):\n    root: Annotated[int, Field(le=NUMBER)]",
    "root by argument": "class Model(RootModel[Annotated[int, Field(le=NUMBER)]]): ...",
    "config": MODEL + "model_config = {'str_max_length': NUMBER}\n    code: str",
    "Literal": MODEL + "code: Literal[VALUE] = VALUE",
    "tag": "class _A(BaseModel):\n    kind: Literal[VALUE]\nclass _B(BaseModel):\n    kind: Literal['b']\n"
    + MODEL
    + "item: _A | _B = Field(discriminator='kind')",
    "enum": "class Role(enum.Enum):\n    ADMIN = VALUE\n" + MODEL + "role: Role = Role.ADMIN",
    "enum by call": "Role = enum.Enum('Role', {VALUE: VALUE})",
    "key": MODEL + "code: str = Field(alias=VALUE)",
    "type argument": "from typing import Generic, TypeVar\nT = TypeVar('T')\nclass _Page(BaseModel, Generic[T]):\n    item: T\n"
    + MODEL
    + "page: _Page[Literal[VALUE]]",
    "base's argument": "from typing import Generic, TypeVar\nT = TypeVar('T')\nclass _Page(BaseModel, Generic[T]):\n    item: T\nclass Model(_Page[Literal[VALUE]]): ...",
    "own schema": "from pydantic_core import core_schema\nclass _Code(str):\n    MOST = NUMBER\n    @classmethod\n    def __get_pydantic_core_schema__(cls, *_): return core_schema.str_schema(max_length=cls.MOST)\n"
    + MODEL
    + "code: _Code",
    "NamedTuple": "class Model(NamedTuple):\n    size: Annotated[int, Field(le=NUMBER)]",
    "create_model": "_FIELDS = {'size': (int, Field(le=NUMBER))}\nModel = create_model('Model', **_FIELDS)",
    "parameter": "def tool(code: Literal[VALUE]) -> None: ...",
    "result": "def tool() -> Literal[VALUE]: ...",
}

SETS = """
import collections
COLOURS = {"red", "green", "blue"}
PAIRS = {frozenset({"a", "b", "c"}), frozenset({"d", "e"}), frozenset({"f", "g", "h", "i"})}
class Example(BaseModel):
    tags: set[str] = Field(examples=[{"red", "green", "blue"}])
class Inner(BaseModel):
    tags: set[str] = COLOURS
    pairs: set[frozenset[str]] = PAIRS
class Palette(enum.Enum):
    ALL = frozenset(COLOURS)
class Model(BaseModel, json_schema_extra={"examples": [{"tags": COLOURS}]}):
    inner: Inner = Field(Inner(), examples=[Inner(), {"tags": COLOURS}])
    queue: collections.deque[set[str]] = collections.deque([COLOURS])
    extra: Any = Field(json_schema_extra={"examples": [PAIRS], "x-colours": COLOURS})
    listed: list[str] = Field(list(COLOURS), description=f"Of {COLOURS}", examples=[[*COLOURS]])
    joined: str = Field(", ".join(c for c in COLOURS), pattern="|".join(COLOURS))
    chosen: Literal[tuple(COLOURS)]
    @computed_field(examples=[COLOURS])
    def made(self) -> set[str]: return COLOURS
class Keys(TypedDict):
    tags: Annotated[set[str], Field(examples=[COLOURS])]
@dataclasses.dataclass
class Data:
    tags: frozenset[str] = Field(frozenset(COLOURS), examples=[COLOURS])
def tool(tags: Annotated[set[str], Field(examples=[COLOURS])] = COLOURS) -> None: ...
"""
