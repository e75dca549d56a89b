"""From the front-ends' drafts to the contract that emitters read."""

from dataclasses import replace

from contractc import ir
from contractc.ir.drafts import Drafts
from contractc.ir.trees import relinked, with_route_types, with_tool_types
from contractc.passes.dependencies import check_dependencies
from contractc.passes.merge import merge
from contractc.passes.names import choose_names
from contractc.settings import Settings


def link(drafts: Drafts, settings: Settings) -> tuple[ir.Contract, dict[str, dict[ir.View, str]]]:
    """Merge the drafts that came out the same, name them, and put them in order.

    Beside the contract comes the id that each view of each family ended up with.
    """
    check_dependencies(drafts.tools, drafts.depends_at)
    groups = merge(drafts.drafts)
    names = choose_names(groups, drafts.roots, settings)
    ids = {draft.definition.id: name.id for group, name in zip(groups, names, strict=True) for draft in group}

    def renamed(type_: ir.Type) -> ir.Type:
        return relinked(type_, ids.__getitem__)

    definitions = []
    for group, name in zip(groups, names, strict=True):
        first = group[0].definition
        definitions.append(
            replace(
                first,
                id=name.id,
                name=name.name,
                aliases=name.aliases,
                type=renamed(first.type),
                views=tuple(sorted({draft.definition.views[0] for draft in group})),
                gaps=tuple(dict.fromkeys(gap for draft in group for gap in draft.definition.gaps)),
                fingerprints=tuple(dict.fromkeys(each for draft in group for each in draft.definition.fingerprints)),
                reads_fields_set=any(draft.definition.reads_fields_set for draft in group),
            )
        )
    definitions.sort(key=lambda d: (d.module, (d.span.line, d.span.column) if d.span else (0, 0), d.name))
    tools = [with_tool_types(tool, renamed) for tool in sorted(drafts.tools, key=lambda tool: tool.full_name)]
    families: dict[str, dict[ir.View, str]] = {}
    for draft in drafts.drafts:
        families.setdefault(draft.family, {})[draft.definition.views[0]] = ids[draft.definition.id]
    routes = tuple(with_route_types(route, renamed) for route in drafts.routes)
    return ir.Contract(tuple(definitions), tuple(tools), routes), families
