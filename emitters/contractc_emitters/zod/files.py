"""Putting declarations, imports and helpers together as files."""

import re
from collections.abc import Iterable

from contractc.api import MARKER, Diagnostic, Output, ir, layout
from contractc_emitters.zod import runtime, spellings, syntax
from contractc_emitters.zod.options import Options
from contractc_emitters.zod.plan import INDEX, RUNTIME, Plan, schema_name
from contractc_emitters.zod.schemas import Schemas
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.types import Types

_USES_ZOD = re.compile(r"(?<![\w`])z\.")


def emit(contract: ir.Contract, options: Options) -> Output:
    plan = Plan(contract, options)
    files: dict[str, str] = {}
    helpers: set[str] = set()
    losses: list[Diagnostic] = []
    for stem, definitions in plan.files.items():
        scope = Scope(plan)
        known: dict[object, Doc] = {}
        blocks = [block for definition in definitions for block in _declarations(scope, definition, known)]
        if stem == INDEX:
            private = [block.replace("\nexport ", "\n") for block in runtime.helpers().select(scope.helpers)]
            files[stem] = _file([spellings.IMPORT, *private, *blocks, *_further_exports(plan)])
        else:
            files[stem] = _file(["\n".join(_imports(scope, stem)), *blocks])
            helpers |= scope.helpers
        losses += scope.losses
    if helpers:
        blocks = runtime.helpers().select(helpers)
        files[RUNTIME] = _file([spellings.IMPORT if any(map(_USES_ZOD.search, blocks)) else "", *blocks])
    if INDEX not in files:
        stars = [f"export * from {_source(plan, stem)};" for stem in sorted(plan.files)]
        files[INDEX] = _file(["\n".join(stars) or "export {};", *_further_exports(plan)])
    return Output({f"{stem}.ts": text for stem, text in sorted(files.items())}, losses)


def _file(blocks: Iterable[str]) -> str:
    return "\n\n".join([f"// {MARKER}", *filter(None, blocks)]) + "\n"


def _render(plan: Plan, *lines: Doc) -> str:
    return layout.render(layout.join(layout.HARD_LINE, lines), plan.options.width, 2)


def _declarations(scope: Scope, definition: ir.Definition, known: dict[object, Doc]) -> list[str]:
    plan = scope.plan
    name, type_name = schema_name(definition.name), plan.type_name(definition.name)
    comment = syntax.doc_comment(definition.notes, plan.options.width)
    annotation, value = Schemas(scope, definition, known).definition()
    lines: list[Doc] = [[f"export const {name}", [": ", annotation] if annotation else "", " = ", value, ";"]]
    if definition.id in plan.cycle:
        lines.append(f"{scope.helper('limitDepth')}({name});")
    # Whichever of the schema and the type goes without the comment must still show as deprecated.
    warning = ["/** @deprecated */"] * (definition.notes.deprecated is not None)
    if definition.id not in plan.spelled_out:
        inferred = [f"export type {type_name} = ", spellings.inferred(name), ";"]
        return [_render(plan, *comment, *lines, *warning, inferred)]
    blocks = [_render(plan, *comment, Types(scope, parsed=True).declaration(type_name, definition))]
    if definition.id in plan.filled:
        unparsed = Types(scope, parsed=False).declaration(plan.input_name(definition.name), definition)
        blocks.append(_render(plan, f"/** {definition.name} before parsing. */", unparsed))
    return [*blocks, _render(plan, *warning, *lines)]


def _source(plan: Plan, stem: str) -> str:
    extension = plan.options.import_extension
    return syntax.string(f"./{stem}" if extension == "none" else f"./{stem}.{extension}")


def _listing(plan: Plan, keyword: str, names: Iterable[str], stem: str) -> str:
    """An import or export of names from a file, which may be this one."""
    source = "" if stem == INDEX else f" from {_source(plan, stem)}"
    return _render(plan, [layout.bracketed(f"{keyword} {{", names, "}", edge=layout.LINE), source, ";"])


def _imports(scope: Scope, here: str) -> list[str]:
    sources = {stem: names for stem, names in sorted(scope.imports.items()) if stem != here}
    if scope.helpers:
        sources[RUNTIME] = scope.helpers
    lines = [spellings.IMPORT]
    for stem, names in sources.items():
        lines.append(_listing(scope.plan, "import", sorted(names, key=lambda name: name.removeprefix("type ")), stem))
    return lines


def _further_exports(plan: Plan) -> list[str]:
    """Aliases, and types that go by another name in their own file."""
    exports: dict[str, list[str]] = {}
    shared: dict[str, list[tuple[str, str]]] = {}
    type_names = {name for definition in plan.contract.definitions for name in (definition.name, *definition.aliases)}
    for definition in plan.contract.definitions:
        stem, schema, type_ = plan.home[definition.id], schema_name(definition.name), plan.type_name(definition.name)
        for name in (definition.name, *definition.aliases):
            for local, public, prefix in ((schema, schema_name(name), ""), (type_, name, "type ")):
                if public in type_names and public in plan.schema_names:
                    shared.setdefault(public, []).append((stem, prefix + local))
                elif local != public:
                    exports.setdefault(stem, []).append(f"{prefix}{local} as {public}")
    blocks = [_listing(plan, "export", names, stem) for stem, names in sorted(exports.items())]
    return blocks + ["\n".join(_shared_name(plan, name, sorted(parts))) for name, parts in shared.items()]


def _shared_name(plan: Plan, name: str, parts: list[tuple[str, str]]) -> Iterable[str]:
    """One name for a schema and an unrelated type, as `FooSchema` is beside `Foo`, can only be declared twice."""
    for stem, specifier in parts:
        local = specifier.removeprefix("type ")
        if stem != INDEX:
            local = f"{name}${'type' if local != specifier else 'value'}"
            yield _listing(plan, "import", [f"{specifier} as {local}"], stem)
        if local != name:
            yield f"export {'type' if specifier.startswith('type ') else 'const'} {name} = {local};"
