"""Random contract files that compile, and random ways to lay out a file's tokens."""

import re

TOKEN = re.compile(r'//.*|f?"(?:[^"\\\n]|\\.)*"|`[^`\n]*`|\d[\w.]*|\w+|->|\.\.\.|[=!<>]=|\S')
KEYS = [
    "a",
    "b",
    "type",
    "check",
    "in",
    "not",
    "context",
    "tool",
    "größe",
    '"odd-key"',
    "a_name_of_considerable_length",
]
COMMENTS = ["// plain #", "/// Documents #.", "///   indented #", "//// rule #", "//#x y", '/// 🙂 `#` "', "// a,  # "]


class Writer:
    """Each method gives the text of one construct. Optional commas and bars are there by chance."""

    def __init__(self, chance):
        self.chance = chance
        self.types = ["int", "string", "bool", "LtreePath", '"text"', "-1", "null", "E"]

    def pick(self, *choices):
        choice = self.chance.choice(choices)
        return choice() if callable(choice) else choice

    def maybe(self, text):
        return self.pick("", text)

    def some(self, make, most=4):
        return self.listed([make() for _ in range(self.chance.randint(1, most))])

    def listed(self, items):
        return ", ".join(items) + (self.maybe(",") if items else "")

    def type(self, depth=2):
        def inner():
            return self.type(depth - 1)

        def term():
            simple = (*self.types, "int(min: -1, max: 1_000_000_000,)", r"string(pattern: `^//[a-z]+\"$`)", "int()")
            nested = (
                lambda: f"list<{inner()}{self.maybe(',')}>{self.maybe('(min_length: 1)')}",
                lambda: f"map<string, {inner()}>",
                lambda: f"tuple<{inner()}, {inner()}?, ...{inner()}>",
                lambda: f"({inner()})",
            )
            return self.pick(*simple, *(nested * 2 if depth else ()))

        return self.pick("", "", "|") + " | ".join(term() for _ in range(self.pick(1, 1, 1, 2, 6)))

    def value(self, depth=2):
        nested = (
            lambda: f"[{self.some(lambda: self.value(depth - 1))}]",
            lambda: f'{{k: {self.value(depth - 1)}, "other key": {self.value(depth - 1)}}}',
        )
        return self.pick(
            "1", "-2.5e3", r'"a \"long\" text // of words"', "null", "[]", "{}", *(nested if depth else ())
        )

    def number(self, depth):
        def inner():
            return self.number(depth - 1)

        nested = (
            lambda: f"{inner()} {self.pick(*'+-*%')} {inner()}",
            lambda: f"- {inner()}",
            lambda: f"({inner()} if ({self.test(depth - 1)}) else {inner()})",
            lambda: f"sum(item + {inner()} for item in xs{self.maybe(' if item > 0')})",
            lambda: f"max([{self.some(inner)}])",
            lambda: f"xs[{inner()}]",
        )
        return self.pick("n", "2", "len(xs)", "len([x for x in xs])", *(nested if depth else ()))

    def test(self, depth=2):
        def inner():
            return self.test(depth - 1)

        nested = (lambda: f"{inner()} {self.pick('and', 'or', 'implies')} {inner()}", lambda: f"not ({inner()})")
        return self.pick(
            lambda: f"{self.number(depth)} {self.pick('<', '>=', '==', '!=', '<= n <')} {self.number(depth)}",
            lambda: f"n {self.maybe('not')} in xs",
            *(nested if depth else ()),
        )

    def rule(self, keyword):
        ending = self.pick("", " else CODE", ' else CODE("It is not as it should be")', ' else CODE(f"{ n } {{x}}",)')
        return f"{keyword} {self.test()}{ending}"

    def fields(self):
        def rest():
            return self.pick(f"{self.maybe('?')}: {self.type()}", f": any = {self.value()}", ": list<int>= []")

        keys = self.chance.sample(KEYS, self.chance.randint(0, 4))
        marks = ("", "", "", "@deprecated ", '@deprecated("Gone.") ')
        return ["n: int", "xs: list<int>", *(f"{self.pick(*marks)}{key}{rest()}" for key in keys)]

    def block(self, members):
        self.chance.shuffle(members)
        return "{ " + " ".join(each + self.maybe(",") * (each[-1] != ",") for each in members) + " }"

    def rules(self, *keywords):
        return [self.rule(self.pick(*keywords)) for _ in range(self.chance.randint(0, 2))]

    def declaration(self, name):
        clauses = [
            "context " + self.listed(["role: string", "team?: int"][: self.pick(1, 2)]),
            "depends first.tool",
            "capabilities " + self.some(lambda: self.pick("files.read", '"files: a long name of a capability"')),
            "limits timeout: 5s, memory: 64MiB",
        ]
        return self.pick(
            lambda: (
                f"{self.maybe('@extra(forbid)')} type {name} {self.maybe('extends Base, Other')} "
                + self.block(self.fields() + self.rules("check"))
            ),
            lambda: f"type {name} = {self.type()}",
            lambda: (
                f"semantic {name} = int " + self.block(["check value > 0", "check value < 9"][: self.pick(0, 1, 2)])
            ),
            lambda: f"enum {name} {{ {self.listed(self.chance.sample(KEYS, self.chance.randint(1, 11)))} }}",
            lambda: f"union {name} {{ {self.some(self.type)} }}",
            lambda: f"predicate {name}({self.listed(['a: int', 'b: ' + self.type()][: self.pick(0, 1, 2)])})",
            lambda: (
                f"@interrupt @metadata(owner: {self.value()}) tool x.{name}({self.listed(self.fields())}) "
                + f"-> {self.type()} {self.block(self.rules('requires', 'ensures') + self.chance.sample(clauses, 2))}"
            ),
        )

    def file(self):
        always = ['enum E { one = 1, two = "2" }', "type Base {}", "type Other {}", "tool first.tool() -> null"]
        always.append(f"from python contractc.semantic import {self.listed(['Uuid', 'Semver as Version'])}")
        return "\n".join([*(self.declaration(f"D{n}") for n in range(3)), *always])


def scattered(text, chance):
    """The same tokens, with line ends, blank lines and numbered comments between any two."""
    rate, parts = chance.choice([0, 0.02, 0.1, 0.5]), []
    for number, token in enumerate([*TOKEN.findall(text), ""]):
        gap = chance.choice([" ", " ", " ", "  \t", "\n", "\n\n\n  "])
        while chance.random() < (rate if number else 0.6):
            gap += chance.choice(COMMENTS).replace("#", f"no{number}") + chance.choice(["\n", "\n  ", "\n\n"])
        parts += [gap, token]
    return "".join(parts)


def comments_of(text):
    return [token.strip() for token in TOKEN.findall(text) if token.startswith("//")]
