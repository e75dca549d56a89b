"""JavaScript expressions that know their precedence, and what is known about their values."""

from dataclasses import dataclass, replace
from enum import IntEnum

from contractc.api import ir, layout
from contractc_emitters.zod import syntax
from contractc_emitters.zod.syntax import Doc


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
    return Term(layout.group(layout.join([f" {operator}", layout.LINE], docs)), level)


def prefix(operator: str, operand: Term) -> Term:
    return Term([operator, operand.at(Level.ATOM)], Level.PREFIX)


def choice(test: Term, then: Term, otherwise: Term) -> Term:
    branches = layout.indent(layout.LINE, "? ", then.at(Level.OR), layout.LINE, ": ", otherwise.doc)
    return Term(layout.group(test.at(Level.OR), branches), Level.CHOICE)


def invoke(function: str, *arguments: Term) -> Term:
    return Term(syntax.call(function, *(argument.doc for argument in arguments)))


def method(target: Term, name: str, *arguments: Term) -> Term:
    return Term([target.at(Level.ATOM), invoke(f".{name}", *arguments).doc])


def attribute(target: Term, accessor: str) -> Term:
    return Term([target.at(Level.ATOM), accessor], path=target.path and target.path + accessor)


def function(parameter: str, body: Term, returns: str = "") -> Term:
    return Term(syntax.arrow(parameter, body.doc, returns), Level.CHOICE)
