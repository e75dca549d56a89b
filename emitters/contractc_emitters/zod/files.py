"""Putting declarations, imports and helpers together as files."""

import re
from collections.abc import Iterable

from contractc.api import MARKER, Diagnostic, Output, ir, layout
from contractc_emitters.zod import classes, routes, runtime, syntax
from contractc_emitters.zod.options import Options
from contractc_emitters.zod.paths import INDEX, ROUTES, RUNTIME, TOOL_SCHEMAS, TOOLS
from contractc_emitters.zod.plan import Plan, schema_name
from contractc_emitters.zod.requests import for_requests
from contractc_emitters.zod.schemas import Printed, Schemas
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.types import Types
from contractc_emitters.zod.views import Views

_USES_ZOD = re.compile(r"(?<![\w`])z\.")
_EXPORT = re.compile("^export ", re.M)
_TOOL_EXPORTS = ("ContractError", "restoreCall", "type ValidationIssue", "type Violation")


def emit(source: ir.Contract, options: Options) -> Output:
    contract = for_requests(source, omit=options.input_defaults == "omit")
    plan = Plan(contract, options)
    files: dict[str, str] = {}
    helpers: set[str] = set()
    losses: list[Diagnostic] = []
    known: dict[object, Printed] = {}
    tools_in: dict[str, list[ir.Tool]] = {}
    for tool in contract.tools:
        tools_in.setdefault(plan.tool_home[tool.full_name], []).append(tool)
    routes_in: dict[str, list[ir.Route]] = {}
    for route in contract.routes:
        routes_in.setdefault(plan.route_home[route.name], []).append(route)
    for stem, definitions in plan.files.items():
        scope = Scope(plan)
        views = Views(scope)
        blocks = [block for definition in definitions for block in _declarations(scope, definition, known, views)]
        blocks += [block for tool in tools_in.get(stem, ()) for block in _entry(scope, tool)]
        blocks += [block for route in routes_in.get(stem, ()) for block in _route(scope, route)]
        if stem == INDEX:
            blocks += _client(scope, INDEX) if contract.routes else []
            blocks += [*_registry(scope, INDEX), *_tool_schemas(scope, source, INDEX)] if contract.tools else []
            private = [_EXPORT.sub("", block) for block in _helper_blocks(plan, scope.helpers)]
            head = [plan.dialect.note, _package_imports(plan, ["z.", *private])]
            files[stem] = _file([*head, *private, *blocks, *_further_exports(plan)])
        else:
            files[stem] = _file(["\n".join(_imports(scope, stem)), *blocks])
            helpers |= scope.helpers
        losses += scope.losses
    if contract.tools and INDEX not in files:
        scope = Scope(plan)
        blocks = _registry(scope, TOOLS)
        entries = [
            f"import {plan.entry_name[name]} from {_source(plan, stem)};" for name, stem in plan.tool_home.items()
        ]
        scope.imports[TOOL_SCHEMAS].add("toolShapes")
        passed_on = _listing(plan, "export", ["toolSchemas"], TOOL_SCHEMAS)
        files[TOOLS] = _file(["\n".join([*_imports(scope, TOOLS), *entries]), passed_on, *blocks])
        types = [_listing(plan, "import type", ["JsonShape"], RUNTIME), _listing(plan, "import type", ["tools"], TOOLS)]
        files[TOOL_SCHEMAS] = _file(["\n".join(types), *_tool_schemas(scope, source, TOOL_SCHEMAS)])
        helpers |= {*scope.helpers, *_TOOL_EXPORTS}
    if contract.routes and INDEX not in files:
        scope = Scope(plan)
        blocks = _client(scope, ROUTES)
        entries = [
            f"import {plan.route_name[name]} from {_source(plan, stem)};" for name, stem in plan.route_home.items()
        ]
        files[ROUTES] = _file(["\n".join([*entries, *_imports(scope, ROUTES)]), *blocks])
        helpers |= {*scope.helpers, *_client_exports(plan)}
    if helpers:
        blocks = _helper_blocks(plan, helpers)
        files[RUNTIME] = _file([_package_imports(plan, blocks), *blocks])
    if INDEX not in files:
        stems = [stem for stem, definitions in plan.files.items() if definitions] + [TOOLS] * bool(contract.tools)
        stems += [ROUTES] * bool(contract.routes)
        stars = [f"export * from {_source(plan, stem)};" for stem in sorted(stems)]
        files[INDEX] = _file([plan.dialect.note, "\n".join(stars) or "export {};", *_further_exports(plan)])
    return Output({f"{stem}.ts": text for stem, text in sorted(files.items())}, list(dict.fromkeys(losses)))


def _file(blocks: Iterable[str]) -> str:
    return "\n\n".join([f"// {MARKER}", *filter(None, blocks)]) + "\n"


def _render(plan: Plan, *lines: Doc) -> str:
    return layout.render(layout.join(layout.HARD_LINE, lines), plan.options.width, 2)


def _declarations(scope: Scope, definition: ir.Definition, known: dict[object, Printed], views: Views) -> list[str]:
    plan = scope.plan
    name, type_name = schema_name(definition.name), plan.type_name(definition.name)
    scope.uses_zod = True
    comment = syntax.doc_comment(views.notes(definition), plan.options.width)
    annotation, value = Schemas(scope, definition, known, views).definition()
    lines: list[Doc] = [[f"export const {name}", [": ", annotation] if annotation else "", " = ", value, ";"]]
    if definition.id in plan.cycle:
        lines.append(f"{scope.helper('limitDepth')}({name});")
    # Whichever of the schema and the type goes without the comment must still show as deprecated.
    warning = ["/** @deprecated */"] * (definition.notes.deprecated is not None)
    blocks = _functions(scope)
    if definition.id not in plan.spelled_out:
        inferred = [f"export type {type_name} = ", classes.inferred(name), ";"]
        return [*blocks, _render(plan, *comment, *lines, *warning, inferred)]
    blocks += [_render(plan, *comment, Types(scope, parsed=True).declaration(type_name, definition))]
    if definition.id in plan.filled:
        unparsed = Types(scope, parsed=False).declaration(plan.input_name(definition.name), definition)
        blocks.append(_render(plan, f"/** {definition.name} before parsing. */", unparsed))
    return [*blocks, _render(plan, *warning, *lines)]


def _functions(scope: Scope) -> list[str]:
    """What the code that was just printed uses for the first time."""
    docs, scope.pending = scope.pending, []
    return [_render(scope.plan, doc) for doc in docs]


def _entry(scope: Scope, tool: ir.Tool) -> list[str]:
    """A default export, which the index does not pass on."""
    from contractc_emitters.zod import tools  # Here, because it loads the printers of rules.

    plan = scope.plan
    is_alone = plan.tool_home[tool.full_name] != INDEX
    head = "export default " if is_alone else f"const {plan.entry_name[tool.full_name]} = "
    entry = _render(plan, [head, tools.entry(scope, tool), ";"])
    return [*_functions(scope), entry]


def _registry(scope: Scope, here: str) -> list[str]:
    from contractc_emitters.zod import offers  # Here, because it loads the `jsonschema` target.

    plan = scope.plan
    scope.helpers |= runtime.REGISTRY_HELPERS | {*_TOOL_EXPORTS * (here == INDEX)}
    scope.uses_zod = True
    lines: list[Doc] = []
    for tool in plan.contract.tools:
        summary = ir.Notes(tool.notes.description.strip().partition("\n\n")[0], deprecated=tool.notes.deprecated)
        lines += syntax.doc_comment(summary, plan.options.width - 2)
        lines.append(f"{syntax.object_key(tool.full_name)}: {plan.entry_name[tool.full_name]},")
    return [
        _listing(plan, "export", _TOOL_EXPORTS, INDEX if here == INDEX else RUNTIME),
        _render(
            plan, "/** Every tool, by its full name. */", ["export const tools = ", syntax.block(lines), " as const;"]
        ),
        _table(
            plan,
            "The names by which providers know the tools whose own they cannot take.",
            "const toolSpellings: Record<string, tools.Name>",
            offers.spellings(plan.contract),
        ),
        plan.dialect.respelled(runtime.registry()),
    ]


def _route(scope: Scope, route: ir.Route) -> list[str]:
    """A default export, as a tool is. So its name can be any word, and it can be imported without the others."""
    plan = scope.plan
    is_alone = plan.route_home[route.name] != INDEX
    head = "export default " if is_alone else f"const {plan.route_name[route.name]} = "
    warning = ["/** @deprecated */"] * (is_alone and route.notes.deprecated is not None)
    entry = _render(plan, *warning, [head, routes.entry(scope, route), ";"])
    return [*_functions(scope), entry]


def _client(scope: Scope, here: str) -> list[str]:
    plan = scope.plan
    exports = _client_exports(plan)
    scope.helpers |= runtime.CLIENT_HELPERS | {*exports * (here == INDEX)}
    lines: list[Doc] = []
    for route in plan.contract.routes:
        lines += syntax.doc_comment(routes.notes(route), plan.options.width - 2)
        lines.append(f"{syntax.object_key(route.name)}: {plan.route_name[route.name]},")
    return [
        _listing(plan, "export", exports, INDEX if here == INDEX else RUNTIME) if exports else "",
        _render(
            plan, "/** Every route, by its name. */", ["export const routes = ", syntax.block(lines), " as const;"]
        ),
        runtime.registry("http/registry"),
    ]


def _client_exports(plan: Plan) -> list[str]:
    return ["createQueries"] * bool(plan.options.tanstack_query)


def _tool_schemas(scope: Scope, source: ir.Contract, here: str) -> list[str]:
    from contractc_emitters.zod import offers

    plan = scope.plan
    return [
        _table(
            plan,
            "Each tool's compact JSON Schemas, for a model to read.",
            "export const toolSchemas: tools.Schemas",
            offers.json_schemas(source),
        ),
        _table(
            plan,
            "The kinds of value in each tool's arguments, for reading a part of them.",
            f"{'export ' * (here != INDEX)}const toolShapes: {scope.helper_type('JsonShape')}",
            offers.shapes(plan.contract),
        ),
    ]


def _table(plan: Plan, summary: str, head: str, data: object) -> str:
    return _render(plan, f"/** {summary} */", [head, " = ", syntax.value(data), ";"])


def _helper_blocks(plan: Plan, specifiers: Iterable[str]) -> list[str]:
    blocks = plan.helpers.select(name.removeprefix("type ") for name in specifiers)
    return list(map(plan.dialect.respelled, blocks))


def _package_imports(plan: Plan, helpers: list[str]) -> str:
    lines = [plan.dialect.import_] * any(map(_USES_ZOD.search, helpers))
    if plan.options.tanstack_query and plan.contract.routes:
        lines.insert(0, f"import type {{ DataTag }} from {syntax.string(plan.options.tanstack_query)};")
    return "\n".join(lines)


def _source(plan: Plan, stem: str, here: str = INDEX) -> str:
    extension = plan.options.import_extension
    path = f"../{stem}" if "/" in here else f"./{stem}"
    return syntax.string(path if extension == "none" else f"{path}.{extension}")


def _listing(plan: Plan, keyword: str, names: Iterable[str], stem: str, here: str = INDEX) -> str:
    """An import or export of names from a file, which may be this one."""
    source = "" if stem == INDEX else f" from {_source(plan, stem, here)}"
    return _render(plan, [layout.bracketed(f"{keyword} {{", names, "}", edge=layout.LINE), source, ";"])


def _imports(scope: Scope, here: str) -> list[str]:
    sources = {stem: names for stem, names in sorted(scope.imports.items()) if stem != here}
    if scope.helpers:
        sources[RUNTIME] = scope.helpers
    lines = [scope.plan.dialect.import_] * scope.uses_zod
    for stem, names in sources.items():
        lines.append(
            _listing(scope.plan, "import", sorted(names, key=lambda name: name.removeprefix("type ")), stem, here)
        )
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
