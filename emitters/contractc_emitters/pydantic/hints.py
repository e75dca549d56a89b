"""Types as annotations."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from contractc.api import ir, layout, patterns
from contractc_emitters.pydantic import validators, values
from contractc_emitters.pydantic.desugar import has_text_keys, is_python_set, is_python_text, simpler, sizes
from contractc_emitters.pydantic.logic import length
from contractc_emitters.pydantic.scope import Scope
from contractc_emitters.pydantic.sites import Site, choices, items, within
from contractc_emitters.python_printer.syntax import (
    Doc,
    call,
    enclosed,
    escaped,
    literal,
    parenthesised_if_broken,
    string,
)

_FORMATS = {"email": "EmailStr"} | {
    f"ip{family}{suffix}": f"IP{family or 'vAny'}{kind}"
    for family in ("", "v4", "v6")
    for suffix, kind in (("", "Address"), ("-network", "Network"), ("-interface", "Interface"))
}
_BAR: Doc = [layout.LINE, "| "]
_HTTP = ir.Url(("http", "https"), 2083)


@dataclass(frozen=True)
class Hint:
    base: Doc
    static: Doc
    """As a type checker sees it."""
    limits: Mapping[str, Doc] = field(default_factory=dict)
    """The arguments of a `Field`."""
    marks: tuple[Doc, ...] = ()
    """The rest of an `Annotated`, after that."""
    is_quoted: bool = False
    is_union: bool = False

    @property
    def is_bare_union(self) -> bool:
        return self.is_union and not (self.limits or self.marks)


def subscript(name: str, *items: Doc) -> Doc:
    if len(items) == 1:
        return enclosed(f"{name}[", items[0] if isinstance(items[0], str) else layout.group(items[0]), "]")
    return layout.bracketed(f"{name}[", [layout.group(item) for item in items], "]")


@dataclass(frozen=True)
class Hints:
    scope: Scope
    quotes: bool = False
    """Whether the annotation is evaluated at once, so that a name from further down must be quoted."""

    def doc(self, hint: Hint) -> Doc:
        limits = [call(self.scope.helper("Field"), **hint.limits)] if hint.limits else []
        if not (limits or hint.marks):
            return hint.base
        return subscript(self.scope.helper("Annotated"), hint.base, *limits, *hint.marks)

    def statement(self, hint: Hint) -> Doc:
        """For a place outside brackets, where a union needs parentheses to break."""
        return parenthesised_if_broken(layout.group(hint.base)) if hint.is_bare_union else self.doc(hint)

    def of(self, node: ir.Type) -> Hint:
        plan, site = self.scope.plan, self.scope.site(node)
        if (other := simpler(plan, site)) is not node:
            return self.of(other)
        match node:
            case ir.Unknown() | ir.Opaque():
                return self._named("Any")
            case ir.Null():
                return Hint("None", "None")
            case ir.Boolean():
                return Hint(self.scope.helper("StrictBool"), "bool")
            case ir.Integer():
                return Hint(self.scope.helper("StrictInt"), "int", self._bounds(node, "integer"))
            case ir.Number():
                return Hint(self.scope.helper("StrictFloat"), "float", self._bounds(node, "number"))
            case ir.Decimal():
                limits = self._bounds(node, "decimal") | _settings(node, "max_digits", "decimal_places")
                hint = self._wrapped("Exact", replace(self._named("Decimal"), limits=limits))
                return hint if node.numbers else self._wrapped("Quoted", hint)
            case ir.String():
                return self._string(node)
            case ir.Url() | ir.Bytes():
                hint = self._url(node) if isinstance(node, ir.Url) else Hint("bytes", "bytes", _lengths(node))
                return self._as_text(hint) if is_python_text(plan, site) else hint
            case ir.Temporal():
                return self._temporal(node)
            case ir.Literal():
                doc = subscript(self.scope.helper("Literal"), *(literal(value.value) for value in node.values))
                is_text = all(value.text[0] == '"' for value in node.values)
                return Hint(doc, doc) if is_text else self._wrapped("Exact", Hint(doc, doc))
            case ir.Array():
                return self._array(node)
            case ir.Tuple():
                return self._tuple(node)
            case ir.Map():
                return self._generic("dict", self._key(node), self.of(node.value), limits=_lengths(node))
            case ir.Union():
                return self._union(node)
            case ir.Ref():
                return self._ref(node)
            case ir.Checked():
                return self._checked(node, self.of(node.inner))
        raise AssertionError(node)

    def _named(self, name: str) -> Hint:
        return Hint(self.scope.helper(name), self.scope.helper(name))

    def _wrapped(self, wrapper: str, hint: Hint) -> Hint:
        return Hint(subscript(self.scope.helper(wrapper), self.doc(hint)), hint.static)

    def _as_text(self, hint: Hint) -> Hint:
        return Hint("str", "str", marks=(call(self.scope.helper("valid_as"), self.doc(hint)),))

    def _generic(self, name: str, *parts: Hint, limits: Mapping[str, Doc]) -> Hint:
        return Hint(subscript(name, *map(self.doc, parts)), subscript(name, *(part.static for part in parts)), limits)

    def _checked(self, node: ir.Checked, inner: Hint) -> Hint:
        names = list(validators.functions(self.scope, node, inner.static))
        return replace(inner, marks=(*inner.marks, *(call(self.scope.helper("AfterValidator"), n) for n in names)))

    def _bounds(self, node: ir.Integer | ir.Number | ir.Decimal | ir.Temporal, kind: ir.SortKind) -> dict[str, Doc]:
        found: dict[str, object] = {}
        for bound, names in ((node.min, ("gt", "ge")), (node.max, ("lt", "le"))):
            if bound:
                found[names[bound.inclusive]] = bound.value
        if step := getattr(node, "multiple_of", None):
            found["multiple_of"] = step
        return {name: values.constant(self.scope, value, ir.Sort(kind)) for name, value in found.items()}

    def _string(self, node: ir.String) -> Hint:
        limits = _lengths(node)
        for pattern in node.patterns:
            try:
                limits["pattern"] = self._pattern(pattern)
            except patterns.Untranslatable as reason:
                message = f"The pattern `{pattern.source}` is not checked, because Python cannot run it ({reason})."
                self.scope.lose("pattern", f"{message} Rewrite it without that.")
        text = Hint("str", "str", limits)
        if node.trimmed:
            trimming = call(self.scope.helper("StringConstraints"), strip_whitespace="True", **limits)
            text = Hint("str", "str", marks=(trimming,))
        if node.format is None:
            return text
        version = node.format.removeprefix("uuid")
        parsed = self._named(_FORMATS.get(node.format, "UUID"))
        if version.isdigit():
            parsed = replace(parsed, marks=(call(self.scope.helper("UuidVersion"), version),))
        if is_python_text(self.scope.plan, self.scope.site(node)):
            return replace(text, marks=text.marks + self._as_text(self._wrapped("Exact", parsed)).marks)
        return self._wrapped("Exact", replace(parsed, limits=limits))

    def _pattern(self, pattern: ir.Pattern) -> Doc:
        if (pattern.syntax, pattern.anchor) != ("rust", "none"):
            return self.scope.pattern(pattern)
        source = f"(?{pattern.flags}){pattern.source}" if pattern.flags else pattern.source
        bare = source.replace("\\", "")
        is_raw = bare != source and escaped(bare) == bare and not re.search(r'"|\\$', source)
        return f'r"{source}"' if is_raw else string(source)

    def _url(self, node: ir.Url) -> Hint:
        if node == _HTTP:
            return self._named("HttpUrl")
        settings = _settings(node, "max_length") | ({"host_required": "True"} if node.host_required else {})
        settings |= {"allowed_schemes": literal(list(node.schemes))} if node.schemes else {}
        marks = (call(self.scope.helper("UrlConstraints"), **settings),) if settings else ()
        return replace(self._named("MultiHostUrl" if node.multi_host else "AnyUrl"), marks=marks)

    def _temporal(self, node: ir.Temporal) -> Hint:
        plain = f"{self.scope.helper('dt')}.{'timedelta' if node.unit == 'duration' else node.unit}"
        names = [f"{'Aware' if node.zone == 'required' else 'Naive'}Datetime"] * (node.zone != "optional")
        names += [f"{node.when.title()}{node.unit.title()}"] if node.when else []
        base, *marks = list(map(self.scope.helper, names)) or [plain]
        hint = Hint(base, plain, self._bounds(node, node.unit), tuple(marks))
        return self._wrapped("Exact", hint)

    def _array(self, node: ir.Array) -> Hint:
        plan, site, item = self.scope.plan, self.scope.site(node), self.of(node.item)
        if is_python_set(plan, site):
            return self._generic("set", item, limits=_lengths(node))
        if not node.is_set or (node.max_length is None and (node.min_length or 0) < 2):
            return self._generic("list", item, limits=_lengths(node))
        inside = [inner.node for inner in within(plan.contract, items(plan.contract, (site,)))]
        kinds = {type(inner) for inner in inside} - {ir.Null}
        if ir.Object in kinds or (len(kinds) > 1 and kinds & {ir.Decimal, ir.Temporal}):
            message = "The different items of this set cannot be counted once they are parsed, so its size is not "
            self.scope.lose("set", f"{message}checked exactly. Use a list, or a set of plain values.")
            return self._generic("list", item, limits=_lengths(replace(node, max_length=None)))
        # Which kind of scalar does not matter, as long as Python's `==` is right for it.
        is_scalar = len(kinds) == 1 and kinds.isdisjoint({ir.Unknown, ir.Opaque, ir.Literal, ir.Array, ir.Map})
        sort = ir.Sort("list", ir.Sort("string" if is_scalar else "any"))
        size = length(ir.Call("distinct", (ir.Var("value", sort),), sort))
        rules = sizes(size, node.min_length, node.max_length, "different items")
        return self._checked(ir.Checked(node, rules), self._generic("list", item, limits={}))

    def _tuple(self, node: ir.Tuple) -> Hint:
        parts = [self.of(item) for item in node.items]
        if node.rest is None:
            return self._generic("tuple", *parts or [Hint("()", "()")], limits={})
        rest = self._generic("tuple", self.of(node.rest), Hint("...", "..."), limits={})
        if not parts:
            return rest
        hint = self._generic("tuple", *parts, Hint(["*", rest.base], ["*", rest.static]), limits={})
        return replace(hint, marks=(f"{self.scope.helper('Variadic')}()",))

    def _key(self, node: ir.Map) -> Hint:
        plan, site = self.scope.plan, self.scope.site(node)
        hint = (self._integer_key if isinstance(plan.contract.resolve(node.key), ir.Integer) else self.of)(node.key)
        return self._as_text(hint) if site in plan.as_sent and not has_text_keys(plan, site) else hint

    def _integer_key(self, node: ir.Type) -> Hint:
        """A key is text, which a strict integer refuses."""
        if isinstance(node, ir.Ref):
            return self._integer_key(self.scope.plan.contract.by_id[node.id].type)
        if isinstance(node, ir.Checked):
            return self._checked(node, self._integer_key(node.inner))
        assert isinstance(node, ir.Integer)
        return self._wrapped("Exact", Hint("int", "int", self._bounds(node, "integer")))

    def _ref(self, node: ir.Ref) -> Hint:
        name = self.scope.refer(node.id)
        if self.quotes and self.scope.is_ahead(node.id):
            return Hint(f'"{name}"', name, is_quoted=True)
        enum = self.scope.plan.enum(node.id)
        is_numbered = enum is not None and enum.values[0].text[0] != '"'
        return self._wrapped("Exact", Hint(name, name)) if is_numbered else Hint(name, name)

    def _union(self, node: ir.Union) -> Hint:
        parts = [self.of(member) for member in node.members]
        docs = [part.base if part.is_bare_union else layout.group(self.doc(part)) for part in parts]
        static = layout.group(layout.join(_BAR, [part.static for part in parts]))
        hint = Hint(layout.join(_BAR, docs), static, is_union=True)
        if any(part.is_quoted for part in parts):
            hint = Hint(subscript(self.scope.helper("Union"), *docs), static)
        if node.tag is None:
            return hint
        if len(parts) > 1 and (name := self._discriminator(node, node.tag)):
            return replace(hint, limits={"discriminator": string(name)})
        # Each member refuses the others' tags.
        if all(tag is not None and tag.required for _, tag in self._tags(node, node.tag)):
            return hint
        return replace(hint, marks=(call(self.scope.helper("with_tag"), *map(string, node.tag.keys)),))

    def _tags(self, node: ir.Union, tag: ir.Tag) -> list[tuple[Site, ir.Field | None]]:
        return [
            (site, next((one for one in getattr(site.node, "fields", ()) if one.key in tag.keys), None))
            for site in choices(self.scope.plan.contract, self.scope.site(node))
        ]

    def _discriminator(self, node: ir.Union, tag: ir.Tag) -> str | None:
        """The attribute by which Pydantic can pick a member: a `Literal` of strings, under one name in all."""
        plan, names, texts = self.scope.plan, set(), []
        for site, found in self._tags(node, tag):
            if found is None or found.lookup or not isinstance(found.type, ir.Literal):
                return None
            names.add(plan.attributes[site.owner][found.key])
            texts += [value.text for value in found.type.values]
            if plan.is_omittable(site.owner, found):
                return None
        is_usable = len(names) == 1 and len(set(texts)) == len(texts) and all(text[0] == '"' for text in texts)
        is_direct = all(isinstance(member, ir.Ref) and not self.scope.is_ahead(member.id) for member in node.members)
        return names.pop() if is_usable and (is_direct or not self.quotes) else None


def _settings(node: ir.Type, *names: str) -> dict[str, Doc]:
    return {name: str(value) for name in names if (value := getattr(node, name)) is not None}


def _lengths(node: ir.String | ir.Bytes | ir.Array | ir.Map) -> dict[str, Doc]:
    return _settings(node, "min_length", "max_length")
