"""The syntax tree of a contract file. Nodes compare by identity, so a declaration can key a table."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar, dataclass_transform

from contractc.ir import Span

T = TypeVar("T")


@dataclass_transform(eq_default=False)
def node(cls: type[T]) -> type[T]:
    return dataclass(frozen=True, slots=True, eq=False)(cls)


@node
class Name:
    """A word, a dotted name, or a key in quotes."""

    text: str
    span: Span


@node
class Text:
    text: str
    span: Span


@node
class Number:
    digits: str
    """With any sign, point and exponent."""
    unit: str
    span: Span


@node
class Setting:
    key: Name
    value: "Value"


@node
class ListValue:
    items: tuple["Value", ...]
    span: Span


@node
class ObjectValue:
    entries: tuple[Setting, ...]
    span: Span


Value: TypeAlias = Name | Text | Number | ListValue | ObjectValue


@node
class Argument:
    """What stands between `<` and `>`."""

    type: "Type"
    mark: Literal["", "?", "..."] = ""


@node
class Named:
    name: str
    arguments: tuple[Argument, ...]
    constraints: tuple[Setting, ...]
    span: Span


@node
class Choice:
    members: tuple["Type", ...]
    span: Span


Type: TypeAlias = Named | Choice | Text | Number


@node
class Operation:
    """An operator as it is written. `if` has (test, then, otherwise), and `[]` is a list of its operands."""

    operator: str
    operands: tuple["Expression", ...]
    span: Span


@node
class Comparison:
    """`a < b <= c`, as in Python."""

    operands: tuple["Expression", ...]
    operators: tuple[Name, ...]
    span: Span


@node
class Call:
    name: str
    arguments: tuple["Expression", ...]
    span: Span


@node
class Member:
    target: "Expression"
    name: str
    span: Span


@node
class Index:
    target: "Expression"
    key: "Expression"
    span: Span


@node
class Loop:
    body: "Expression"
    variable: Name
    over: "Expression"
    where: "Expression | None"
    span: Span


Expression: TypeAlias = Name | Text | Number | Operation | Comparison | Call | Member | Index | Loop


@node
class Rule:
    test: Expression
    code: str | None
    message: tuple[str | Expression, ...] | None
    at: Expression | None
    span: Span


@node
class Attribute:
    name: str
    arguments: tuple[Type | Setting, ...]
    doc: str
    """What is written after it, and belongs to the declaration."""
    span: Span


@node
class Heading:
    """What a declaration or a field starts with."""

    name: str
    doc: str
    attributes: tuple[Attribute, ...]
    span: Span
    """Of the name."""
    whole: Span
    """Of all that it heads."""


@node
class Field:
    head: Heading
    optional: bool
    type: Type
    default: Value | None


@node
class Record:
    head: Heading
    bases: tuple[Name, ...]
    fields: tuple[Field, ...]
    checks: tuple[Rule, ...]


@node
class Alias:
    head: Heading
    type: Type
    checks: tuple[Rule, ...]
    semantic: bool


@node
class EnumMember:
    head: Heading
    value: Value | None


@node
class Enum:
    head: Heading
    members: tuple[EnumMember, ...]


@node
class Union:
    head: Heading
    tag: Name | None
    members: tuple[Type, ...]


@node
class Predicate:
    head: Heading
    parameters: tuple[Field, ...]


@node
class Clauses:
    context: tuple[Field, ...] = ()
    requires: tuple[Rule, ...] = ()
    ensures: tuple[Rule, ...] = ()
    depends: tuple[Name, ...] = ()
    capabilities: tuple[Name, ...] = ()
    limits: tuple[Setting, ...] = ()


@node
class Tool:
    head: Heading
    parameters: tuple[Field, ...]
    result: Type
    clauses: Clauses


@node
class BoundTool:
    """Clauses for a Python function."""

    head: Heading
    function: Name
    clauses: Clauses


@node
class Import:
    source: Name
    python: bool
    names: tuple[tuple[Name, Name], ...]
    """Each as it is called there, and here."""


TypeDeclaration: TypeAlias = Record | Alias | Enum | Union
Declaration: TypeAlias = TypeDeclaration | Predicate | Tool | BoundTool
