"""The names that can stand at a place. Completion lists them, and hover and definition look one up."""

from contextlib import suppress
from pathlib import Path

from contractc import ir
from contractc.commands.lsp.cursor import cursor_at
from contractc.commands.lsp.entries import Entries, Entry, Index, Typed, words
from contractc.diagnostics import CompileError
from contractc.frontends.contract.files import Files
from contractc.language import attributes, constraints, expressions, syntax, values
from contractc.language.parser import parse_file
from contractc.language.problems import Problem
from contractc.language.tokens import CLAUSES, DECLARATIONS, RULES, locator
from contractc.language.tools import LIMITS
from contractc.language.types import SCALARS
from contractc.rules.formats import READERS
from contractc.rules.operations import OPERATIONS

_FUNCTIONS: Entries = {
    **words("function", ("all", "any", "has", *expressions.MATCHERS, *READERS)),
    **{name: Entry("function", f"{name}(…)", OPERATIONS[name].summary) for name in expressions.FUNCTIONS},
}
_OPERATORS = words("keyword", ("and", "or", "not", "implies", "in", "if", "else", "for"))
_KINDS = {"list": "array", "set": "array", "map": "map"} | {n: constraints.kind_of(t) for n, t in SCALARS.items()}


class Place:
    def __init__(self, files: Files, file: Path, offset: int) -> None:
        self._files = files
        self._file = file
        self._scope = files.scopes[file]
        parsed = files.parsed[self._scope]
        self._index = Index(files)
        self._locate = locator(parsed.text, ir.Span(str(file), 1))
        self._here = self._locate(offset)
        self.cursor = cursor_at(parsed, offset)
        start = self._locate(self.cursor.tokens[0].start_pos if self.cursor.tokens else 0)
        end = self._locate(self.cursor.tokens[-1].end_pos if self.cursor.tokens else 0)
        self._item = next((item for item in parsed.items if _key(start) <= _key(_named(item)) <= _key(end)), None)

    def meaning(self) -> Entry | None:
        """Of the word at the place."""
        if isinstance(self._item, syntax.Import) and _holds(self._item.source.span, self._here):
            target = self._files.imports.get(self._item.source)
            return (
                Entry("type", span=ir.Span(str(target[1]), 1)) if target and target[1] in self._files.scopes else None
            )
        for name, local in self._item.names if isinstance(self._item, syntax.Import) else ():
            if _holds(name.span, self._here) or _holds(local.span, self._here):
                return self._index.names(self._scope).get(local.text)
        if own := next((each for each in self._declared_here() if each.span and _holds(each.span, self._here)), None):
            return own
        if self._clause == "depends" and isinstance(self._item, syntax.Tool | syntax.BoundTool):
            tool = next((each.text for each in self._item.clauses.depends if _holds(each.span, self._here)), "")
            return self._index.tools().get(tool)
        if not (word := self.cursor.word):
            return None
        after = self.cursor.tokens[self.cursor.index + 1 : self.cursor.index + 2]
        if self._clause in RULES and after == ["("]:  # A field may have a function's name.
            return self._functions().get(word)
        return self.candidates().get(word)

    def _declared_here(self) -> list[Entry]:
        item, scope = self._item, self._scope
        if item is None or isinstance(item, syntax.Import):
            return []
        inner: list[Typed] = [(item, scope), (self._context(), scope), (getattr(item, "parameters", ()), scope)]
        parts = [*(self._index.fields([each]) for each in inner), self._index.members(inner)]
        return [self._index.entry("type", item.head, scope), *(each for part in parts for each in part.values())]

    @property
    def _clause(self) -> str:
        return "" if self.cursor.clause is None else self.cursor.tokens[self.cursor.clause]

    def _context(self) -> tuple[syntax.Field, ...]:
        return self._item.clauses.context if isinstance(self._item, syntax.Tool | syntax.BoundTool) else ()

    def candidates(self) -> Entries:
        cursor = self.cursor
        if cursor.is_in_text:
            return {}
        if cursor.before() == "@":
            return {name: Entry("setting", doc=f"Written {form}.") for name, form in attributes.FORMS.items()}
        if self._clause in RULES and cursor.before() == ".":
            return self._index.fields(self._type_of(cursor.index - 2, self._variables()))
        found = self._within()
        if cursor.starts_line and not cursor.brackets:
            return found | words("keyword", DECLARATIONS)
        if len(cursor.brackets) == 1 and cursor.tokens[cursor.brackets[0]] == "{":
            starts = CLAUSES if cursor.keyword == "tool" else ("check",) * (cursor.keyword in ("type", "semantic"))
            return words("keyword", starts * (cursor.starts_line or cursor.before() == "{")) | found
        return found

    def _within(self) -> Entries:
        """What goes on from the tokens before the place."""
        cursor, index, before = self.cursor, self._index, self.cursor.before()
        if self._clause in RULES:
            enums = index.members(each for entry in index.names(self._scope).values() for each in entry.types)
            constants = words("keyword", values.WORDS)
            return _OPERATORS | constants | self._functions() | enums | self._compared() | self._variables()
        if self._clause in ("depends", "limits", "capabilities"):
            offered = {"depends": index.tools(), "limits": words("setting", LIMITS)}.get(self._clause, {})
            return offered if before in (self._clause, ",") else {}
        if cursor.keyword == "from" and not cursor.brackets:
            return self._importable() if before in ("import", ",") else {}
        opener = cursor.brackets[-1] if cursor.brackets else 0
        if cursor.brackets and cursor.tokens[opener] == "(" and (kind := self._constrained(opener)):
            if before == ":":
                return words("keyword", filter(str.isidentifier, constraints.CHOICES.get(cursor.before(2), ())))
            return words("setting", constraints.OFFERED.get(kind, ()))
        if cursor.brackets and (default := self._default()) is not None:
            return words("keyword", values.WORDS) | default
        if cursor.keyword == "enum" and cursor.brackets:
            return {}
        if (cursor.before(3), cursor.before(2), before) == ("@", "extra", "("):
            return index.types(self._scope) | words("keyword", ("ignore", "forbid", "allow"))
        is_listed = before == "," and (not cursor.brackets or cursor.tokens[opener] == "<" or cursor.keyword == "union")
        is_first = (before == "{" and cursor.keyword == "union") or (before == "(" and cursor.before(3) == "@")
        if is_listed or is_first or before in (":", "|", "<", "...", "->", "extends", "="):
            return index.types(self._scope)
        return {}

    def _importable(self) -> Entries:
        """An import with no name yet does not parse, so it is finished here, and its file read."""
        for item in parse_file(f"from {self.cursor.tokens[1]} import name", str(self._file)).items:
            if isinstance(item, syntax.Import) and not item.python:
                with suppress(Problem, CompileError):
                    declared = self._files.imported(self._file, item.source).declared
                    index = Index(self._files)
                    return {name: index.declared(each) for name, each in declared.items()}
        return {}

    def _constrained(self, opener: int) -> str | None:
        """The kind of the built-in type that a `(` follows."""
        tokens, depth = self.cursor.tokens, 0
        for at in reversed(range(1, opener)):
            depth += (tokens[at] == ">") - (tokens[at] == "<")
            if not depth and tokens[at] != "<":
                return None if tokens[at - 1] in ("tool", "predicate", ".") else _KINDS.get(tokens[at])
        return None

    def _default(self) -> Entries | None:
        """The members of the enums that the field's type names; None unless the place is in a default."""
        cursor = self.cursor
        tokens = cursor.tokens[cursor.brackets[0] : cursor.index]
        lists = [each for each in cursor.brackets[1:] if cursor.tokens[each] in ("[", "{")]
        end = lists[0] - cursor.brackets[0] if lists else len(tokens)
        if cursor.keyword == "enum" or tokens[end - 1] != "=":
            return None
        start = max((n for n in range(end) if tokens[n] == ":" and tokens[n - 2] != "("), default=0)
        names = self._index.names(self._scope)
        return self._index.members(each for word in tokens[start:end] if word in names for each in names[word].types)

    # Rules

    def _functions(self) -> Entries:
        own = self._index.names(self._scope)
        return _FUNCTIONS | {name: each for name, each in own.items() if each.kind == "function"}

    def _compared(self) -> Entries:
        """The members of the enum that it is compared with, which come before others of the same name."""
        is_compared = self.cursor.before() in ("==", "!=")
        return self._index.members(self._type_of(self.cursor.index - 2, self._variables()) if is_compared else ())

    def _variables(self) -> Entries:
        item, scope, tokens = self._item, self._scope, self.cursor.tokens
        if item is None or isinstance(item, syntax.Import):
            return {}
        is_tool = isinstance(item, syntax.Tool | syntax.BoundTool)
        subject: Typed = (getattr(item, "parameters", ()) if is_tool else item, scope)
        found = {"args" if is_tool else "value": Entry("variable", types=(subject,))} | self._index.fields([subject])
        if context := self._context():
            found["context"] = Entry("variable", types=((context, scope),))
        if self._clause == "ensures":
            found["result"] = Entry("variable", types=((item.result, scope),) if isinstance(item, syntax.Tool) else ())
        for at in reversed(self.cursor.clause_tokens()[:-3]):  # An outer loop is written after an inner one.
            if tokens[at] == "for" and tokens[at + 2] == "in":
                last = at + 3
                while last + 2 < len(tokens) and tokens[last + 1] == ".":
                    last += 2
                code = f"for {tokens[at + 1]} in {''.join(tokens[at + 3 : last + 1])}"
                span = self._locate(tokens[at + 1].start_pos)
                found[tokens[at + 1]] = Entry("variable", code, "", span, self._index.items(self._type_of(last, found)))
        return found

    def _type_of(self, last: int, variables: Entries) -> tuple[Typed, ...]:
        """Of the chain of names and indices, such as `a.b[0].c`, that ends at a token."""
        tokens, depth = self.cursor.tokens, 0
        steps: list[str] = []
        for at in range(last, 0, -1):
            depth += (tokens[at] == "]") - (tokens[at] == "[")
            if not depth and tokens[at] != ".":
                steps.append(tokens[at])
                if tokens[at] != "[" and tokens[at - 1] != ".":
                    break
        types: tuple[Typed, ...] = ()
        for position, step in enumerate(reversed(steps)):
            known = self._index.fields(types) if position else variables
            types = self._index.items(types) if step == "[" else known[step].types if step in known else ()
        return types


def _named(item: syntax.Import | syntax.Declaration) -> ir.Span:
    return item.source.span if isinstance(item, syntax.Import) else item.head.span


def _key(span: ir.Span) -> tuple[int, int]:
    return span.line, span.column


def _holds(span: ir.Span, place: ir.Span) -> bool:
    return span.file == place.file and _key(span) <= _key(place) <= (span.end or _key(span))
