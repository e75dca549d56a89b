"""From Lark's parse tree to the syntax tree. There is a method for each rule of the grammar."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lark import Token, Tree

from contractc import ir
from contractc.diagnostics import CompileError, error
from contractc.language import syntax
from contractc.language.problems import MAX_NUMBER_LENGTH, Problems
from contractc.language.syntax import Expression, Name
from contractc.language.tokens import Locate, stretch

_NUMBER = re.compile(r"(.*?)([A-Za-z]*)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_TEMPLATE_PART = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")
_SPOILT = object()


class Builder:
    def __init__(
        self, locate: Locate, docs: dict[int, str], expression: Callable[[int, int], Expression], problems: Problems
    ) -> None:
        """Places are offsets in the text: `docs` is by both ends of their gap, and `expression` parses a stretch."""
        self._locate = locate
        self._docs = docs
        self._expression = expression
        self._problems = problems
        self._start = self._end = 0

    def build(self, root: Tree[Token]) -> Any:
        """Without recursion, because a long chain of operators is a deep tree."""
        built: dict[int, Any] = {}
        for tree in root.iter_subtrees():
            self._start, self._end = (0, 0) if tree.meta.empty else (tree.meta.start_pos, tree.meta.end_pos)
            parts = [built.pop(id(child)) if isinstance(child, Tree) else child for child in tree.children]
            built[id(tree)] = self._node(tree.data, parts)
        return built[id(root)]

    def _node(self, rule: str, parts: list[Any]) -> Any:
        """A mistake spoils all that holds it, up to a member or a declaration, which is left out."""
        sound = [part for part in parts if part is not _SPOILT]
        if len(sound) < len(parts) and rule not in ("file", "members", "checks", "clauses"):
            return _SPOILT
        try:
            return getattr(self, rule)(*sound)
        except CompileError as cause:
            self._problems.extend(cause.diagnostics)
            return _SPOILT

    @property
    def _span(self) -> ir.Span:
        return stretch(self._locate, self._start, self._end)

    def _at(self, token: Token) -> ir.Span:
        return stretch(self._locate, token.start_pos or 0, token.end_pos or 0)

    def some(self, *items: Any) -> tuple[Any, ...]:
        return items

    file = many = members = checks = some

    # Declarations

    def import_file(self, source: syntax.Text, names: Any) -> syntax.Import:
        return syntax.Import(_key(source), False, names)

    def import_python(self, source: Name, names: Any) -> syntax.Import:
        return syntax.Import(source, True, names)

    def imported(self, name: Name, local: Name | None) -> tuple[Name, Name]:
        return name, local or name

    def attributes(self, *attributes: syntax.Attribute) -> tuple[syntax.Attribute, ...]:
        return attributes

    def attribute(self, name: Name, arguments: Any) -> syntax.Attribute:
        return syntax.Attribute(name.text, arguments or (), self._docs.get(self._end, ""), self._span)

    def _head(self, attributes: Any, name: Name | syntax.Text) -> syntax.Heading:
        docs = (self._docs.get(self._start), *(attribute.doc for attribute in attributes))
        return syntax.Heading(name.text, "\n".join(filter(None, docs)), attributes, name.span, self._span)

    def record(self, attributes: Any, name: Name, bases: Any, members: Any) -> syntax.Record:
        fields = tuple(member for member in members if isinstance(member, syntax.Field))
        checks = tuple(member for member in members if isinstance(member, syntax.Rule))
        return syntax.Record(self._head(attributes, name), bases or (), fields, checks)

    def field(self, attributes: Any, key: Name, optional: Token | None, type_: Any, default: Any) -> syntax.Field:
        return syntax.Field(self._head(attributes, key), bool(optional), type_, default)

    def alias(self, attributes: Any, name: Name, type_: Any, checks: Any) -> syntax.Alias:
        return syntax.Alias(self._head(attributes, name), type_, checks or (), False)

    def semantic(self, *parts: Any) -> syntax.Alias:
        return replace(self.alias(*parts), semantic=True)

    def enum(self, attributes: Any, name: Name, members: Any) -> syntax.Enum:
        return syntax.Enum(self._head(attributes, name), members)

    def enum_member(self, key: Name, value: Any) -> syntax.EnumMember:
        return syntax.EnumMember(self._head((), key), value)

    def union(self, attributes: Any, name: Name, tag: Name | None, members: Any) -> syntax.Union:
        return syntax.Union(self._head(attributes, name), tag and _key(tag), members)

    def predicate(self, signature: syntax.Predicate) -> syntax.Predicate:
        return replace(signature, head=replace(signature.head, doc=self._docs.get(self._start, ""), whole=self._span))

    def signature(self, name: Name, parameters: Any) -> syntax.Predicate:
        return syntax.Predicate(self._head((), name), parameters)

    def tool(self, attributes: Any, name: Name, parameters: Any, result: Any, clauses: Any) -> syntax.Tool:
        return syntax.Tool(self._head(attributes, name), parameters, result, clauses or syntax.Clauses())

    def bound_tool(self, attributes: Any, name: Name, function: Name, clauses: Any) -> syntax.BoundTool:
        return syntax.BoundTool(self._head(attributes, name), function, clauses or syntax.Clauses())

    def clauses(self, *clauses: tuple[str, Any]) -> syntax.Clauses:
        kinds = dict.fromkeys(kind for kind, _ in clauses)
        return syntax.Clauses(**{kind: tuple(x for k, items in clauses if k == kind for x in items) for kind in kinds})

    def clause(self, keyword: Token, body: Any, comma: Token | None = None) -> tuple[str, Any]:
        if keyword == "context" and (doc := self._docs.get(self._start)):
            body = (replace(body[0], head=replace(body[0].head, doc=doc)), *body[1:])
        return str(keyword), body if isinstance(body, tuple) else (body,)

    def labels(self, labels: Any) -> tuple[Name, ...]:
        return tuple(map(_key, labels))

    # Types and values

    def choice(self, *members: syntax.Type) -> syntax.Type:
        return members[0] if len(members) == 1 else syntax.Choice(members, self._span)

    def named(self, name: Name, arguments: Any, constraints: Any) -> syntax.Named:
        return syntax.Named(name.text, arguments or (), constraints or (), name.span)

    def type_argument(self, type_: syntax.Type, optional: Token | None) -> syntax.Argument:
        return syntax.Argument(type_, "?" if optional else "")

    def rest_item(self, type_: syntax.Type) -> syntax.Argument:
        return syntax.Argument(type_, "...")

    def setting(self, key: Name, value: syntax.Value) -> syntax.Setting:
        return syntax.Setting(_key(key), value)

    def list_value(self, items: Any) -> syntax.ListValue:
        return syntax.ListValue(items, self._span)

    def object_value(self, entries: Any) -> syntax.ObjectValue:
        return syntax.ObjectValue(entries, self._span)

    def signed(self, minus: Token | None, token: Token) -> syntax.Number:
        number = self.number(token)
        return syntax.Number("-" + number.digits, number.unit, self._span) if minus else number

    def number(self, token: Token) -> syntax.Number:
        parts = len(token) <= MAX_NUMBER_LENGTH and _NUMBER.fullmatch(token.replace("_", ""))
        if not parts or math.isinf(float(parts[1])) or re.search(r"[eE][+-]?\d{4}", token):
            message = f"A number has at most {MAX_NUMBER_LENGTH} characters, and stays within the range of a float."
            raise error("limit/number", message, span=self._at(token))
        if re.match(r"0[0-9]", parts[1]):
            raise error(
                "contract/syntax", "A number has no leading zeros. Quote it if it is text.", span=self._at(token)
            )
        return syntax.Number(parts[1], parts[2], self._at(token))

    def dotted(self, *words: Token) -> Name:
        return Name(".".join(words), self._span)

    name = dotted

    def string(self, token: Token) -> syntax.Text:
        body = token[1:-1]
        return syntax.Text(body if token[0] == "`" else self._unescaped(body, self._start + 1), self._span)

    def _unescaped(self, body: str, start: int) -> str:
        for escape in _ESCAPE.finditer(body):
            if len(escape[1]) == 1 and escape[1] not in '"\\/bfnrt':
                message = f"`{escape[0]}` is not an escape. Double the backslash, or put the text in backticks."
                raise error("contract/syntax", message, span=stretch(self._locate, *(start + n for n in escape.span())))
        try:
            text: str = json.loads(f'"{body}"', strict=False)
            text.encode()
        except ValueError:
            message = "This text ends inside an escape, or holds half of a surrogate pair."
            raise error("contract/syntax", message, span=self._locate(start)) from None
        return text

    # Rules

    def rule(self, test: Expression, code: Name | None, details: Any) -> syntax.Rule:
        message = at = None
        for detail in details or ():
            match detail:
                case syntax.Text() if message is None:
                    message = (detail.text,)
                case list() if message is None:
                    message = tuple(detail)
                case (Name(text="at"), place) if at is None and isinstance(detail, tuple):
                    at = place
                case _:
                    text = 'After the code comes one message and one place, as in `BAD_SPAN("too late", at: end)`.'
                    raise error("contract/syntax", text, span=code.span if code else None)
        return syntax.Rule(test, code.text if code else None, message, at, self._span)

    def place(self, name: Name, expression: Expression) -> tuple[Name, Expression]:
        return name, expression

    def template(self, token: Token) -> list[str | Expression]:
        parts: list[str | Expression] = []
        for found in _TEMPLATE_PART.finditer(token, 2, len(token) - 1):
            start, text = self._start + found.start(), found[0]
            if text in ("{", "}"):
                message = f"This `{text}` has no partner. Write `{text * 2}` for the character itself."
                raise error("contract/syntax", message, span=self._locate(start))
            if text in ("{{", "}}"):
                parts.append(text[0])
            elif text[0] == "{":
                parts.append(self._expression(start + 1, start + len(text) - 1))
            else:
                parts.append(self._unescaped(text, start))
        return parts

    def binary(self, left: Expression, operator: Token, right: Expression) -> syntax.Operation:
        return syntax.Operation(str(operator), (left, right), self._at(operator))

    def unary(self, operator: Token, operand: Expression) -> syntax.Operation:
        return syntax.Operation(str(operator), (operand,), self._span)

    def conditional(self, then: Expression, test: Expression, otherwise: Expression) -> syntax.Operation:
        return syntax.Operation("if", (test, then, otherwise), self._span)

    def disjunction(self, *operands: Expression) -> syntax.Operation:
        return syntax.Operation("or", operands, self._span)

    def conjunction(self, *operands: Expression) -> syntax.Operation:
        return syntax.Operation("and", operands, self._span)

    def comparison(self, *parts: Any) -> syntax.Comparison:
        return syntax.Comparison(parts[::2], parts[1::2], self._span)

    def comparator(self, *words: Token) -> Name:
        return Name(" ".join(words), self._span)

    def list_expression(self, items: Any) -> syntax.Operation:
        return syntax.Operation("[]", items, self._span)

    def call(self, name: Name, arguments: Any) -> syntax.Call:
        return syntax.Call(name.text, arguments if isinstance(arguments, tuple) else (arguments,), name.span)

    def member(self, target: Expression, name: Name) -> syntax.Member:
        return syntax.Member(target, name.text, name.span)

    def index(self, target: Expression, key: Expression) -> syntax.Index:
        return syntax.Index(target, key, key.span)

    def loop(self, body: Expression, variable: Name, over: Expression, where: Expression | None) -> syntax.Loop:
        return syntax.Loop(body, variable, over, where, self._span)


def _key(word: Name | syntax.Text) -> Name:
    return Name(word.text, word.span)
