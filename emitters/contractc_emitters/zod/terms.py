"""JavaScript expressions that know their precedence, and what is known about their values."""

from dataclasses import dataclass, replace
from enum import IntEnum

from contractc.api import ir, layout
from contractc_emitters.zod import syntax
from contractc_emitters.zod.syntax import Doc

_MOST_NESTED = 4

_SHORT_CALL = 32


class Level(IntEnum):
    """How tightly an expression binds."""

    CHOICE = 0
    OR = 1
    AND = 2
    EQUALITY = 3
    ORDER = 4
    SUM = 5
    PRODUCT = 6
    PREFIX = 7
    ATOM = 8


@dataclass(frozen=True, slots=True)
class Term:
    doc: Doc
    level: Level = Level.ATOM
    type: ir.Type | None = None
    """Of a value that Zod has parsed, so that its defaults are filled in."""
    nullable: bool = False
    absent: bool = False
    """Whether it may be `undefined`, which stands for null."""
    path: str | None = None
    """Its text, if it is a name or a chain of properties, which TypeScript narrows."""
    loose: bool = False
    """Whether its type may be `any`, from which TypeScript infers nothing."""
    keyed: bool = False
    """Whether it is a map whose type lets any key be read as a property."""
    links: tuple[Doc, int, Doc] | None = None
    """For a chain of conditionals: its text, its length, and its text with no indentation."""

    def at(self, level: int) -> Doc:
        """The expression, in brackets unless it binds at least this tightly."""
        return self.doc if self.level >= level else layout.group("(", layout.indent(self.doc), ")")

    def present(self) -> "Term":
        return replace(self, nullable=False, absent=False)


def infix(operator: str, level: Level, *operands: Term) -> Term:
    # Arithmetic groups to the left. Comparisons do not chain, and `&&` is bracketed inside `||` for the reader.
    tighter = Level.EQUALITY if level == Level.OR else level + 1
    left = level if level >= Level.SUM else tighter
    docs = [operands[0].at(left), *(operand.at(tighter) for operand in operands[1:])]
    is_loose = operator == "+" and any(operand.loose for operand in operands)
    return Term(layout.group(layout.join([f" {operator}", layout.LINE], docs)), level, loose=is_loose)


def prefix(operator: str, operand: Term) -> Term:
    return Term([operator, operand.at(Level.ATOM)], Level.PREFIX)


def choice(test: Term, then: Term, otherwise: Term) -> Term:
    """A long chain is not indented at each link, which would take room in proportion to the square of its length."""
    rest = otherwise.links if otherwise.links and otherwise.links[0] is otherwise.doc else (None, 0, otherwise.doc)
    own: Doc = [layout.LINE, "? ", then.at(Level.OR), layout.LINE, ": "]
    count, flat = rest[1] + 1, [test.at(Level.OR), own, rest[2]]
    doc = layout.group(test.at(Level.OR), layout.indent(own, rest[2] if count > _MOST_NESTED else otherwise.doc))
    return Term(doc, Level.CHOICE, loose=then.loose or otherwise.loose, links=(doc, count, flat))


def invoke(function: str, *arguments: Term) -> Term:
    return Term(syntax.call(function, *(argument.doc for argument in arguments)))


def method(target: Term, name: str, *arguments: Term) -> Term:
    call = invoke(f".{name}", *arguments).doc
    # A short call stays whole, so that a long line breaks in what it is called on.
    text = layout.flat(call)
    return Term([target.at(Level.ATOM), text if text and len(text) <= _SHORT_CALL else call], loose=target.loose)


def attribute(target: Term, accessor: str) -> Term:
    return Term([target.at(Level.ATOM), accessor], path=target.path and target.path + accessor, loose=target.loose)


def spread(term: Term) -> Term:
    return Term(["...", term.at(Level.PREFIX)], loose=term.loose)


def or_null(term: Term) -> Term:
    """The value with null for `undefined`."""
    if not term.absent:
        return term
    return Term([term.at(Level.EQUALITY), " ?? null"], Level.CHOICE, nullable=True, loose=term.loose)


def constant(value: ir.Json) -> Term:
    data = value.value
    level = Level.PREFIX if value.text[0] == "-" else Level.ATOM
    # TypeScript sees no type of item in an empty list or map.
    return Term(syntax.value(data), level, nullable=data is None, loose=data in ([], {}))


def function(parameter: str, body: Term, returns: str = "") -> Term:
    return Term(syntax.arrow(parameter, body.doc, returns), Level.CHOICE)
