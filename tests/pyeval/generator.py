"""Small, typed, random Pydantic models with validators, as source text.

In a template, `<int>` is an expression of one of the TYPES, and `<int x:str>` one with the string `x` in scope.
`<$ints>` is a variable. Any other name, such as `<block>`, is that of a method of `_Scope`.
"""

import random
import re
import textwrap
from dataclasses import dataclass, field, replace

_INTS, _TEXTS = (
    [0, 1, 2, 3, -1, -4, 7, 10, 25],
    ["", "a", "ab", "Ab c", "a,b", " b ", "12", "-3", "é😀", "b-a-b", "1.5"],
)

TYPES = {
    "int": ("int", _INTS),
    "float": ("float", [0, 0.5, -1.5, 2, 2.5, -0.25, 10.75]),
    "str": ("str", _TEXTS),
    "bool": ("bool", [True, False]),
    "ints": ("list[int]", [[], [0], [1, 2], [2, 1], [3, 3], [-1, 0, 7], [1, 2, 3, 2], [10, -4, 2]]),
    "strs": ("list[str]", [[], [""], ["a"], ["a", "b"], ["b", "a", "b"], ["12", "-3"], ["Ab", "ab", "😀", "ｚ"]]),
    "set": ("set[int]", [[], [0], [1, 2], [3, 3], [7, -1, 2]]),
    "dict": ("dict[str, int]", [{}, {"a": 1}, {"b": 0, "a": 2}, {"": -1, "ab": 3, "c": 3}, {"constructor": 7}]),
    "maybe": ("int | None", [None, None, 0, 1, -4, 7]),
    "note": ("str | None", [None, None, "", "a", "Ab c", "12"]),
    "either": ("int | str", [0, 1, 7, -1, "", "a", "12"]),
    "part": ("Part", [{"n": 0}, {"n": 2, "tags": ["a"]}, {"n": -1, "tags": ["b", "a"]}]),
    "parts": ("list[Part]", [[], [{"n": 1}], [{"n": 2, "tags": ["a"]}, {"n": 0}], [{"n": 3}, {"n": 3}, {"n": -1}]]),
}
"""Each has its annotation, and the values that are sent for it."""
ODD_VALUES = [None, True, 3, 2.5, "a", "4", "1,2", [], [1, "a"], ["a"], {}, {"a": 1}]

_CONSTANTS = {
    "int": ["0", "1", "2", "3", "(-1)", "(-3)", "7"],
    "float": ["0.5", "2.0", "(-1.5)"],
    "str": ["''", "'a'", "'b'", "'ab'", "','", "'12'", "'😀'"],
    "bool": ["<int> > 1", "<str> == 'a'"],
    "ints": ["[]", "[1, 2]", "[<int>]"],
    "strs": ["[]", "['a', 'b']", "[<str>]"],
    "set": ["set()", "{1, 2}"],
    "dict": ["{}", "{'a': 1}"],
    "maybe": ["None", "<int>"],
    "note": ["None", "<str>"],
    "either": ["<int>", "<str>"],
    "part": ["Part(n=1)"],
    "parts": ["[]"],
}

_EXPRESSIONS = {
    "int": """
        <int> + <int> ; <int> - <int> ; <int> * <int> ; <int> // <int> ; <int> % <int> ; -<int> ; abs(<int>)
        len(<str>) ; len(<ints>) ; len(<strs>) ; len(<set>) ; len(<dict>) ; len(<parts>) ; sum(<ints>) ; sum(<set>)
        min(<int>, <int>) ; max(<ints>) ; min(<ints>, default=<int>) ; max(<ints>, key=lambda x: <int x:int>)
        <ints>[<int>] ; <ints>[0] ; <ints>[-1] ; <dict>[<str>] ; <dict>.get(<str>, <int>) ; <dict>['a']
        int(<str>) ; int(<float>) ; int(<bool>) ; int(<either>) ; round(<float>) ; math.floor(<float>)
        <str>.count(<str>) ; <str>.find(<str>) ; <str>.index(<str>) ; <ints>.count(<int>) ; <strs>.index(<str>)
        <maybe> or <int> ; <int> and <int> ; sum(<int x:int> for x in <ints> if <bool x:int>) ; <bool> + <int>
        sum(<bool c:str> for c in <str>) ; next((x for x in <ints> if <bool x:int>), <int>) ; ord(<str>[0])
        <$part>.n ; sum(p.n for p in <$parts>) ; <$parts>[0].n ; divmod(<int>, <int>)[1] ; Counter(<strs>)[<str>]
        (lambda x: <int x:int>)(<int>) ; <int> ** 2 ; <$ints>.pop() ; <$dict>.pop(<str>, <int>) ; <maybe> + 1
        hash(<int>)
    """,
    "float": """
        <float> + <float> ; <float> * <int> ; <float> - <int> ; <int> / <int> ; <float> / 2 ; abs(<float>)
        float(<int>) ; <float> % 2 ; <float> // <float> ; max(<float>, <float>) ; round(<float>, 1) ; -<float>
    """,
    "str": """
        <str> + <str> ; <str>.strip() ; <str>.lower() ; <str>.upper() ; <str>.lstrip(<str>) ; <str>.rstrip('b ')
        <str>.replace(<str>, <str>) ; <str>[<int>] ; <str>[<int>:] ; <str>[:<int>] ; <str>[<int>:<int>] ; <str>[::-1]
        str(<int>) ; str(<either>) ; str(<maybe>) ; str(<bool>) ; f"{<$int>}-{<$str>}" ; <str>.join(<strs>)
        <strs>[<int>] ; <strs>[0] ; max(<strs>) ; min(<strs>, key=len) ; <note> or <str> ; <str> * 2 ; <note>.strip()
        <str>.removeprefix(<str>) ; <str>.removesuffix(<str>) ; <str>.partition(<str>)[2] ; <str>.rpartition('-')[0]
        re.sub(r'[^a-z]', '', <str>) ; re.sub(r'\\s+', '-', <str>) ; <str>.zfill(3) ; <str>.split(',')[-1]
        ''.join(c for c in <str> if <bool c:str>) ; re.match(r'(\\w)(.*)', <str>).group(2) ; <str>.casefold()
    """,
    "bool": """
        <int> < <int> ; <int> >= <int> ; <int> == <int> ; <int> != <int> ; <int> <= <int> < <int> ; <float> > <int>
        <float> <= <float> ; <float> == <int> ; <str> == <str> ; <str> < <str> ; <str> in <str> ; <int> in <ints>
        <str> not in <strs> ; <int> in <set> ; <str> in <dict> ; <ints> == <ints> ; <strs> != <strs> ; <ints> < <ints>
        <set> <= <set> ; <set> == <set> ; <dict> == <dict> ; <maybe> is None ; <note> is not None ; <maybe> == <int>
        <either> == <either> ; <either> in (1, 'a') ; isinstance(<either>, str) ; isinstance(<maybe>, int)
        not <bool> ; <bool> and <bool> ; <bool> or <bool> ; <bool> == <bool> ; <bool> == <int> ; not <str> ; not <ints>
        not <dict> ; bool(<maybe>) ; bool(<either>) ; bool(<set>) ; bool(<float>) ; <either> > 1 ; <note> == <note>
        <str>.startswith(<str>) ; <str>.endswith(('a', 'b')) ; <str>.isdigit() ; <str>.isalpha() ; <str>.islower()
        all(<bool x:int> for x in <ints>) ; any(<bool s:str> for s in <strs>) ; any(<ints>) ; <set>.isdisjoint(<ints>)
        any(<bool k:str n:int> for k, n in <dict>.items()) ; all(<bool p:part> for p in <$parts>)
        all(x < y for x, y in zip(<ints>, <ints>)) ; bool(re.fullmatch(r'-?\\d+', <str>)) ; <$ints> is <$ints>
        re.search(r'b$', <str>) is None ; (<int>, <str>) < (<int>, <str>) ; len(set(<strs>)) == len(<strs>)
    """,
    "ints": """
        <ints> + <ints> ; <ints>[<int>:] ; <ints>[:<int>] ; <ints>[::-1] ; <ints>[::2] ; sorted(<ints>) ; sorted(<set>)
        sorted(<ints>, key=lambda x: <int x:int>) ; sorted(<ints>, reverse=True) ; list(<ints>) ; <ints>.copy()
        [<int>, <int>] ; [*<ints>, <int>] ; [<int x:int> for x in <ints>] ; [x for x in <ints> if <bool x:int>]
        [<int s:str> for s in <strs>] ; list(<dict>.values()) ; list(map(len, <strs>)) ; list(range(<int> % 5))
        [<int i:int x:int> for i, x in enumerate(<ints>)] ; list(reversed(<ints>)) ; list(filter(None, <ints>))
        [n for _, n in Counter(<strs>).items()] ; [p.n for p in <$parts>] ; <ints> or <ints>
        [x * y for x in <ints> for y in <ints>] ; list(dict.fromkeys(<ints>))
    """,
    "strs": """
        <str>.split() ; <str>.split(',') ; <str>.split(<str>) ; <str>.split('-', 1) ; <str>.rsplit('-', 1) ; list(<str>)
        sorted(<strs>) ; sorted(<strs>, key=len) ; sorted(<strs>, key=str.lower, reverse=True) ; <strs> + [<str>]
        [<str s:str> for s in <strs>] ; [s for s in <strs> if <bool s:str>] ; [str(x) for x in <ints>] ; list(<dict>)
        <strs>[1:] ; re.findall(r'[a-z]+', <str>) ; re.split(r'[,-]', <str>) ; sorted(set(<strs>)) ; <$part>.tags
        [k for k, n in Counter(<strs>).items() if n > 1] ; [t for p in <$parts> for t in p.tags]
    """,
    "set": """
        set(<ints>) ; <set> | <set> ; <set> & <set> ; <set> - <set> ; <set> ^ <set> ; {<int>, <int>}
        {<int x:int> for x in <ints>} ; <set>.union(<ints>) ; set(<dict>.values())
    """,
    "dict": """
        {<str>: <int>} ; {'a': <int>, 'b': <int>} ; {**<dict>, <str>: <int>} ; <dict> | <dict> ; dict(<dict>)
        {s: <int s:str> for s in <strs>} ; {k: n for k, n in <dict>.items() if <bool k:str n:int>}
        dict(zip(<strs>, <ints>)) ; {k.lower(): n for k, n in <dict>.items()} ; <dict>.copy()
    """,
    "maybe": "<int> ; <dict>.get(<str>) ; <int> or None ; max(<ints>, default=None) ; <maybe> and <maybe>",
    "note": "<str> ; <str> or None ; next(iter(<strs>), None) ; <note> and <str>",
    "either": "<int> ; <str> ; <int> or <str> ; <str> and <int>",
    "part": "<$parts>[0] ; <$parts>[-1] ; max(<$parts>, key=lambda p: p.n)",
    "parts": "<$parts>[1:] ; [p for p in <$parts> if <bool p:part>] ; sorted(<$parts>, key=lambda p: p.n)",
}

_TESTS = {
    "int": "@ % 2 == 1 ; @ > 2 ; @ % 3 == 0",
    "float": "@ > 1 ; @ % 1 == 0.5",
    "str": "len(@) % 2 == 1 ; 'b' in @ ; @ > 'a'",
    "bool": "@ is True",
    "ints": "sum(@) % 2 == 1 ; len(@) == 2 ; @ != sorted(@)",
    "strs": "len(@) == 2 ; 'a' in @ ; len(''.join(@)) % 2 == 1",
    "set": "len(@) == 2 ; sum(@) % 2 == 1",
    "dict": "len(@) == 1 ; sum(@.values()) % 2 == 1 ; 'a' in @",
    "maybe": "@ is None ; bool(@)",
    "note": "@ is None ; bool(@)",
    "either": "isinstance(@, str) ; @ in (0, 'a')",
    "part": "@.n > 0 ; len(@.tags) == 1",
    "parts": "sum(p.n for p in @) % 2 == 1 ; len(@) == 2",
}
"""Each holds of about half the values of a variable, `@`."""

_SIMPLE = """
    <new> ; <new> ; <new> ; <new> ; <new> ; <assign> ; <assign> ; <assign> ; <alias> ; assert <bool>
    <$int> += <int> ; <$int> -= 1 ; <$str> += <str> ; <$ints> += <ints> ; <$set> |= <set>
    <$ints>.append(<int>) ; <$ints>.append(<int>) ; <$strs>.append(<str>) ; <$ints>.extend(<ints>) ; <$ints>.sort()
    <$ints>.insert(<int>, <int>) ; <$ints>.remove(<int>) ; <$ints>.reverse() ; <$ints>[<int>] = <int> ; <$strs>.clear()
    <$set>.add(<int>) ; <$set>.discard(<int>) ; <$set>.remove(<int>) ; <$set>.update(<ints>) ; del <$ints>[0]
    <$dict>[<str>] = <int> ; <$dict>[<str>] += 1 ; <$dict>.setdefault(<str>, <int>) ; <$dict>.update(<dict>)
    del <$dict>[<str>] ; <$dict>.pop(<str>, None) ; <$part>.n = <int> ; <$part>.tags.append(<str>)
    <$int>, <$int> = <int>, <int> ; <$str>, <$str> = <strs> ; <$int>, *<$ints> = <ints>
    bisect.insort(<$ints>, <int>)
"""
_COMPOUND = [
    *["if <bool>:\n <raise>"] * 4,
    *["if <bool>:\n <block>", "if <bool>:\n <exit>"] * 2,
    "if <bool>:\n <block>\nelse:\n <block>",
    "if <bool>:\n <block>\nelif <bool>:\n <exit>\nelse:\n <block>",
    "for x in <list ints>:\n <loop x:int>",
    "for x in <list ints>:\n <loop x:int>\nelse:\n <block>",
    "for s in <list strs>:\n <loop s:str>",
    "for c in <str>:\n <loop c:str>",
    "for i, s in enumerate(<list strs>):\n <loop i:int s:str>",
    "for k, n in list(<dict>.items()):\n <loop k:str n:int>",
    "for x in sorted(<set>):\n <loop x:int>",
    "for i in range(<int> % 4):\n <loop i:int>",
    "for x in (<int>, <int>):\n <loop x:int>",
    "for p in <$parts>:\n <loop p:part>",
    "try:\n <block>\nexcept <error>:\n <block>",
    "try:\n <assign>\nexcept <error>:\n <exit>",
    "try:\n <block>\nexcept <error>:\n <exit>\nexcept <error>:\n <block>\nelse:\n <block>",
    "try:\n <block>\nfinally:\n <assign>",
    "match <either>:\n case 0 | 'a':\n  <block>\n case int(x) if <bool x:int>:\n  <exit x:int>\n"
    " case str(s):\n  <block s:str>",
    "match <ints>:\n case []:\n  <block>\n case [x]:\n  <block x:int>\n case [x, *rest]:\n  <block x:int rest:ints>",
    "match <dict>:\n case {'a': n}:\n  <block n:int>\n case _:\n  <block>",
    "if (w := <maybe>) is not None:\n <block w:int>",
    "if found := re.match(r'([a-z]+)(\\W)?', <str>):\n s, t = found.groups()\n <block s:str t:note>",
    "<function>",
]
_ERRORS = "ValueError ; ValueError ; TypeError ; KeyError ; IndexError ; LookupError ; ZeroDivisionError ; Exception"
_HOLE = re.compile(r"<(\$?[a-z]+)((?: [a-z]+(?::[a-z]+)?)*)>")


def _options(text):
    return [option.strip() for line in text.strip().splitlines() for option in line.split(" ; ")]


class Odd(dict):
    """A sample whose values need not be of their fields' types."""


class _NoVariable(Exception):
    """A template needs a variable of a type that has none."""


@dataclass
class _Scope:
    rng: random.Random
    variables: dict[str, str]
    result: str
    """A template for what the function returns."""
    calls: dict[str, str] = field(default_factory=dict)
    """Templates for calls of the nested functions, with their types."""
    depth: int = 2
    """Of the expressions that may yet be nested."""
    blocks: int = 1
    is_in_loop: bool = False

    def inner(self, **changes):
        return replace(self, **{"variables": dict(self.variables), "calls": dict(self.calls), **changes})

    def fill(self, template):
        lines = []
        for line in template.split("\n"):
            text = _HOLE.sub(lambda hole: self._hole(hole[1], hole[2].split()), line.lstrip())
            lines.append(textwrap.indent(text, "    " * (len(line) - len(line.lstrip()))))
        return "\n".join(lines)

    def choose(self, templates):
        """Prefers a template that reads a variable, since one of constants alone tests little."""
        for attempt in range(12):
            before = dict(self.variables)
            try:
                text = self.fill(self.rng.choice(templates))
            except _NoVariable:
                continue
            if attempt > 2 or any(re.search(rf"(?<![\w']){re.escape(name)}(?!\w)", text) for name in before):
                return text
            self.variables = before
        raise _NoVariable

    def _hole(self, name, words):
        if name == "list":
            return f"list({self.expression(words[0])})"  # A copy, so that the loop ends.
        bound = dict(word.split(":") for word in words)
        scope = self.inner(variables=self.variables | bound) if bound else self
        if name.startswith("$"):
            return self.variable(name[1:])
        return scope.expression(name) if name in TYPES else getattr(scope, f"_{name}")()

    def variable(self, type_):
        names = [name for name, own in self.variables.items() if own == type_]
        if not names:
            raise _NoVariable
        return self.rng.choice(names + names[-1:])

    def expression(self, type_):
        has_variable = type_ in self.variables.values()
        if has_variable and self.rng.random() < (0.5 if self.depth > 0 else 0.8):
            return self.variable(type_)
        inner = self.inner(depth=self.depth - 1)
        if self.depth > 0 and (type_ == "bool" or self.rng.random() < 0.85):
            calls = [call for call, own in self.calls.items() if own == type_] * 12
            try:
                text = inner.choose([*_options(_EXPRESSIONS[type_]), *calls, f"<{type_}> if <bool> else <{type_}>"])
                return f"({text})"
            except _NoVariable:
                pass
        text = inner.fill(self.rng.choice(_CONSTANTS[type_]))
        return f"({text})" if type_ == "bool" else text

    def statements(self, count):
        inner = self.inner(blocks=self.blocks - 1)
        compound = _COMPOUND if self.blocks > 0 else ["if <bool>:\n <raise>", "if <bool>:\n <exit>"]
        return "\n".join(
            inner.choose(compound if self.rng.random() < 0.55 else [*_options(_SIMPLE), "pass"]) for _ in range(count)
        )

    def test_of_all(self):
        """A check that depends on what has become of the variables."""
        names = self.rng.sample(list(self.variables), min(2, len(self.variables)))
        tests = [self.rng.choice(_options(_TESTS[self.variables[name]])).replace("@", name) for name in names]
        test = self.rng.choice([" and ", " != "]).join(f"({test})" for test in tests)
        return self.choose([f"if {test}:\n raise ValueError('no')"] * 2 + ["if <bool>:\n <raise>"])

    def _block(self):
        return self.statements(self.rng.choice([1, 1, 2]))

    def _loop(self):
        return self.inner(is_in_loop=True).statements(self.rng.choice([1, 2, 2]))

    def _raise(self):
        return self.rng.choice(["raise ValueError('no')"] * 6 + ["raise KeyError('no')", "raise TypeError"])

    def _exit(self):
        return self.fill(
            self.rng.choice(["<raise>", f"return {self.result}", *["break", "continue"] * 2 * self.is_in_loop])
        )

    def _error(self):
        return self.rng.choice([*_options(_ERRORS), "(TypeError, ValueError)", "(AttributeError, AssertionError)"])

    def _declare(self, type_, value):
        name = f"{type_}_{len(self.variables)}"
        self.variables[name] = type_
        return f"{name} = {value}"

    def _new(self):
        type_ = self.rng.choice([*list(TYPES)[:-2], "int", "str", "ints"])
        return self._declare(type_, self.inner(depth=self.rng.choice([0, 2])).expression(type_))

    def _alias(self):
        name = self.rng.choice(list(self.variables))
        return self._declare(self.variables[name], name)

    def _assign(self):
        name = self.rng.choice(list(self.variables))
        return f"{name} = {self.expression(self.variables[name])}"

    def _function(self):
        given, result = (self.rng.choice(["int", "str", "ints", "bool"]) for _ in range(2))
        name = f"helper_{len(self.calls)}"
        inner = self.inner(variables=self.variables | {"arg": given}, result=f"<{result}>", is_in_loop=False, calls={})
        text = inner.fill(f"def {name}(arg):\n <block>\n return <{result}>")
        self.calls[f"{name}(<{given}>)"] = result
        return f"{text}\n{self._declare(result, self.fill(f'{name}(<{given}>)'))}"


def _body(rng, variables, result):
    scope = _Scope(rng, variables, result)
    lines = [scope._new() for _ in range(rng.choice([0, 1, 1, 2]))]
    lines += [
        scope.choose(rng.choice([_COMPOUND, _COMPOUND, _options(_SIMPLE)])) for _ in range(rng.choice([0, 1, 1, 2]))
    ]
    return "\n".join([*lines, scope.test_of_all(), scope.fill(f"return {result}")])


def _field_validator(rng, name, type_, earlier):
    mode = rng.choice(["after"] * 5 + ["before"] * 3 + ["wrap", "wrap", "plain"])
    read = rng.sample(list(earlier), min(len(earlier), rng.choice([0, 0, 1])))
    lines = [f"{other} = info.data[{other!r}]" for other in read]
    variables = {**{other: earlier[other] for other in read}, "v": type_}
    if mode != "after" and type_ in ("set", "part", "parts"):
        mode = "after"
    if mode == "wrap":
        fallback = _Scope(rng, {}, "", depth=0).expression(type_)
        lines += rng.choice(
            [
                ["v = handler(v)"],
                [_Scope(rng, dict(variables), "v")._assign(), "v = handler(v)"],
                ["try:", "    v = handler(v)", "except ValidationError:", f"    return {fallback}"],
            ]
        )
    elif mode != "after" and rng.random() < 0.5:
        other = rng.choice(["str", "int"])
        value = _Scope(rng, {"v": other}, "").expression(type_)
        lines += [f"if isinstance(v, {other}):", f"    v = {value}"]
    lines.append(_body(rng, variables, rng.choice(["v", f"<{type_}>"])))
    parameters = ", ".join(["cls", "v", *["handler"] * (mode == "wrap"), *["info"] * bool(read)])
    return f"@field_validator({name!r}, mode={mode!r})\n@classmethod", parameters, "\n".join(lines)


def _model_validator(rng, fields):
    mode = rng.choice(["after"] * 4 + ["before", "before", "wrap"])
    if mode == "before":
        raw = {f"data[{name!r}]": type_ for name, type_ in fields.items() if type_ not in ("set", "part", "parts")}
        if raw:
            return "@model_validator(mode='before')\n@classmethod", "cls, data", _body(rng, raw, "data")
    body = _body(rng, {f"self.{name}": type_ for name, type_ in fields.items()}, "self")
    if mode == "wrap":
        return "@model_validator(mode='wrap')\n@classmethod", "cls, data, handler", f"self = handler(data)\n{body}"
    return "@model_validator(mode='after')", "self", body


_ITEMS = {"ints": "int", "strs": "str", "set": "int", "dict": "int"}
_CONSTRAINTS = {"int": "ge=0", "float": "lt=3", "str": "min_length=1", "ints": "max_length=2", "strs": "min_length=1"}


def model(seed, name):
    """The source of a class, and the values to send to it."""
    rng = random.Random(seed)
    while True:
        try:
            return _model(rng, name)
        except _NoVariable:
            continue


def _declaration(rng, type_):
    annotation, values = TYPES[type_]
    if (item := _ITEMS.get(type_)) and rng.random() < 0.25:
        change = _Scope(rng, {"x": item}, "").choose([f"<{item}>"])
        validator = f"{rng.choice(['After', 'Before'])}Validator(lambda x: {change})"
        annotation = annotation.replace(f"{item}]", f"Annotated[{item}, {validator}]]")
    options = [_CONSTRAINTS[type_]] if type_ in _CONSTRAINTS and rng.random() < 0.2 else []
    if type_ not in ("set", "part", "parts", "float") and rng.random() < 0.25:
        options += [f"default={rng.choice(values)!r}", f"validate_default={rng.random() < 0.3}"]
    return annotation + (f" = Field({', '.join(options)})" if options else "")


def _model(rng, name):
    fields = {key: rng.choice([*TYPES, "int", "str", "ints"]) for key in "abd"[: rng.choice([1, 2, 2, 3])]}
    lines = []
    for key, type_ in fields.items():
        lines.append(f"{key}: {_declaration(rng, type_)}")
    for at in range(rng.choice([1, 1, 1, 2, 2, 3])):
        key = rng.choice(list(fields))
        earlier = {other: type_ for other, type_ in fields.items() if other < key}
        head, parameters, body = (
            _field_validator(rng, key, fields[key], earlier) if rng.random() < 0.65 else _model_validator(rng, fields)
        )
        lines.append(f"{head}\ndef check_{at}({parameters}):\n{textwrap.indent(body, '    ')}")
    samples = [{key: rng.choice(TYPES[type_][1]) for key, type_ in fields.items()} for _ in range(36)]
    samples[:8] = [Odd(sample | {rng.choice(list(fields)): rng.choice(ODD_VALUES)}) for sample in samples[:8]]
    for sample in samples[8:14]:
        del sample[rng.choice(list(fields))]
    return f"class {name}(BaseModel):\n" + textwrap.indent("\n".join(lines), "    "), samples
