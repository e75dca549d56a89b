"""Finding the source that declares a field, a parameter, an alias, a class's config or a tool."""

import ast
import inspect
from collections.abc import Iterator
from types import FunctionType

from contractc.provenance import library
from contractc.provenance.declarations import At, Declared, Reading
from contractc.provenance.plain import CONFIGS, PlainField
from contractc.provenance.reads import Code, Variable
from contractc.provenance.scopes import Definition, Function, Scope, default_of, literal, parameters
from contractc.provenance.search import Search

RESULT = "->"
"""In place of a parameter's name, for what a function returns."""
_BARE = Declared()


class Declarations:
    def __init__(self, search: Search) -> None:
        self._search, self._sources = search, search.sources
        self._known: dict[tuple[object, str], Declared] = {}
        self._lineages: dict[type, list[type]] = {}
        self._plain: dict[type, dict[str, PlainField | None]] = {}

    def of_field(self, cls: type, name: str, *, has_default: bool = False) -> Declared:
        """Of a model, dataclass, TypedDict or NamedTuple. A default may come from further up than the annotation."""
        if cls not in self._plain:
            self._plain[cls] = self._plain_fields(cls)
        plain = self._plain[cls].get(name)
        if plain and not (plain.enums and any(map(self._search.of_enum, plain.enums))):
            if plain.default:
                return Declared({}, {"default": [plain.default]})
            if not has_default:
                return _BARE
        if (cls, name) not in self._known:
            reading = Reading(self._search)
            for base in self._lineage(cls):
                if self._is_public(base, name):
                    return Declared(is_public=True)
                is_found = self._field(base, name, reading)
                if is_found and (not has_default or "default" in reading.declared.written):
                    break
            self._known[cls, name] = reading.declared
        return self._known[cls, name]

    def of_parameter(self, function: object, name: str) -> Declared:
        if isinstance(function, type):
            methods = (each for each in (getattr(function, "__init__", None), function.__new__) if self._function(each))
            method = next(methods, None)
            return self.of_parameter(method, name) if method else self.of_field(function, name, has_default=True)
        reading, scope = Reading(self._search), self._function(function)
        if not (scope and scope.parent and isinstance(scope.node, Function)):
            return Declared(is_public=inspect.isbuiltin(function) or inspect.ismethoddescriptor(function))
        if self._search.is_public(scope.names.get("__name__"), (*scope.path, name)):
            return Declared(is_public=True)
        written = {each.arg: each.annotation for each in parameters(scope.node)}
        if annotation := getattr(scope.node, "returns", None) if name == RESULT else written.get(name):
            reading.annotation(annotation, At(scope.parent))
        if default := default_of(scope.node, name):
            reading.assigned(default, At(scope.parent))
        return reading.declared

    def of_alias(self, module: str, name: str) -> Declared:
        reading = Reading(self._search)
        if not library.is_library(module) and (scope := self._sources.named(module)):
            reading.annotation(ast.Name(name, lineno=0), At(scope))
        return reading.declared

    def of_class(self, cls: type) -> Declared:
        """Its config, and its docstring as `description`."""
        if (cls, "") not in self._known:
            reading = Reading(self._search)
            for base in self._lineage(cls):
                if self._is_public(base):
                    continue
                plain = self._search.plain.of(base)
                if plain and plain.has_plain_settings and _is_as_written(vars(base).get("__doc__"), plain.docstring):
                    continue
                for scope in (scopes := self._sources.classes(base)):
                    self._config(scope, reading)
                    if base is cls:
                        self._docstring(vars(cls).get("__doc__"), scope, reading)
                for site in () if scopes else self._search.makers(base):
                    for each in getattr(site.node, "keywords", ()):
                        if each.arg in ("__config__", "__cls_kwargs__"):
                            reading.table(each.value, At(site.scope))
                        elif each.arg == "__doc__":
                            reading.keywords([each], At(site.scope))
            self._known[cls, ""] = reading.declared
        return self._known[cls, ""]

    def of_docstring(self, function: object) -> Declared:
        reading, scope = Reading(self._search), self._function(function)
        if scope and scope.parent and not self._search.is_public(scope.names.get("__name__"), scope.path):
            self._docstring(function.__doc__, scope, reading)
        return reading.declared

    def _plain_fields(self, cls: type) -> dict[str, PlainField | None]:
        """With those that it inherits, as far up as its bases are plain."""
        found: dict[str, PlainField | None] = {}
        for base in self._lineage(cls):
            if (plain := self._search.plain.of(base)) is None or self._search.has_public_names(base.__module__):
                break
            found = plain.members | found if found else plain.members
            if not plain.has_plain_settings:  # A field's type may be an argument of one of its bases.
                break
        return found

    def _is_public(self, cls: type, *member: str) -> bool:
        return self._search.is_public(cls.__module__, (*cls.__qualname__.split("."), *member))

    def _function(self, function: object) -> Scope | None:
        return self._sources.function(function) if isinstance(function, FunctionType) else None

    def _field(self, cls: type, name: str, reading: Reading) -> bool:
        """Read what one class says of a field. Returns whether it declares it."""
        scopes, is_found = self._sources.classes(cls), False
        for scope in scopes:
            bindings = scope.bindings.get(name, ())
            if name in scope.annotations:
                is_found = True
                reading.annotation(scope.annotations[name], At(scope))
            for binding in bindings:
                at = At(scope).under(binding.guards)
                if isinstance(binding.value, Definition):  # A computed field.
                    is_found = True
                    for each in filter(None, (*binding.value.decorator_list, binding.value.returns)):
                        reading.annotation(each, at)
                elif isinstance(binding.value, ast.expr):
                    reading.assigned(binding.value, at)
            for base in getattr(scope.node, "bases", ()) if scope.parent and not is_found else ():
                if isinstance(base, ast.Subscript):  # The field's type may be one of its arguments.
                    reading.annotation(base, At(scope.parent or scope))
        if scopes or "[" in cls.__name__ or name not in (*_annotated(cls), *getattr(cls, "_fields", ())):
            return is_found
        for site in self._search.makers(cls):
            assert isinstance(site.node, ast.Call)
            at = At(site.scope).under(site.guards)
            match next((each.value for each in site.node.keywords if each.arg == name), None):
                case ast.Tuple([annotation, value]):
                    reading.annotation(annotation, at)
                    reading.assigned(value, at)
                case given:
                    rest = (each.value for each in site.node.keywords if each.arg in (None, "defaults"))
                    for each in [given] if given else (*site.node.args[1:], *rest):
                        reading.annotation(each, at)
                        reading.unsplit(("default", "examples", "json_schema_extra"), each, at)
        return True

    def _config(self, scope: Scope, reading: Reading) -> None:
        assert scope.parent and isinstance(scope.node, ast.ClassDef)
        reading.keywords(scope.node.keywords, At(scope.parent))
        for call in (each for each in scope.node.decorator_list if isinstance(each, ast.Call)):
            reading.annotation(call, At(scope.parent))
            for each in (each.value for each in call.keywords if each.arg == "config"):
                reading.table(each, At(scope.parent))
        if not any(map(_may_configure, scope.node.body)):
            return
        for binding in (each for name in CONFIGS for each in scope.bindings.get(name, ())):
            if isinstance(binding.value, ast.ClassDef):
                inner = scope.child(binding.value)
                for name, found in inner.bindings.items():
                    for setting in found:
                        if isinstance(setting.value, ast.AST):
                            reading.keyword(name, setting.value, At(inner).under(setting.guards))
            elif isinstance(binding.value, ast.expr):
                reading.table(binding.value, At(scope).under(binding.guards))

    def _docstring(self, text: object, scope: Scope, reading: Reading) -> None:
        """One that is not as it was written was assigned, or filled in by a decorator."""
        body = getattr(scope.node, "body", None)
        first = body[0] if isinstance(body, list) else None
        written = literal(first.value) if isinstance(first, ast.Expr) else None
        if _is_as_written(text, written) or str(text).startswith(f"{scope.path[-1]}("):
            return
        assert scope.parent
        calls = (each for each in getattr(scope.node, "decorator_list", ()) if isinstance(each, ast.Call))
        steps = [Code(each, scope.parent) for call in calls for each in (*call.args, *call.keywords)]
        steps += [Code(site.node, site.scope) for site in self._search.changes.documenting(scope)]
        own = [Variable(scope, "__doc__")] if scope.is_class and "__doc__" in scope.bindings else []
        reading.judge(["description" if scope.is_class else "docstring"], At(scope), *steps, *own)

    def _lineage(self, cls: type) -> list[type]:
        if cls not in self._lineages:
            self._lineages[cls] = list(lineage(cls))
        return self._lineages[cls]


def lineage(cls: type) -> Iterator[type]:
    """A class and its bases, without those of Pydantic and the standard library."""
    yield from (base for base in cls.__mro__ if base is cls or not library.is_library(base.__module__))
    # A TypedDict's bases are not in its MRO.
    for base in vars(cls).get("__orig_bases__", ()) if issubclass(cls, dict) else ():
        if isinstance(base := getattr(base, "__origin__", base), type) and not library.is_library(base.__module__):
            yield from lineage(base)


def _is_as_written(docstring: object, written: object) -> bool:
    return not isinstance(docstring, str) or docstring.split() == str(written).split()


def _may_configure(statement: ast.stmt) -> bool:
    """Most of a class is fields, and this costs less than finding all that it binds."""
    if isinstance(statement, ast.AnnAssign):
        return getattr(statement.target, "id", None) in CONFIGS
    return not isinstance(statement, ast.Expr)


def _annotated(cls: type) -> list[str]:
    try:
        return list(inspect.get_annotations(cls))
    except NameError:  # From Python 3.14 they are evaluated here.
        return []
