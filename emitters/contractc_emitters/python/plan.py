"""The order of definitions and modules, and which checks must count their depth."""

from contractc.api import ir
from contractc_emitters.python.names import Names
from contractc_emitters.python.placing import place_tools

# A chain of checks longer than this could use up the stack even without recursion.
_LONGEST_UNCOUNTED_CHAIN = 40


class Plan:
    def __init__(self, contract: ir.Contract) -> None:
        self.tools = place_tools(contract)
        self.contract = contract = self.tools.contract
        self.names = Names(contract, self.tools.by_module)
        self.modules: dict[str, list[ir.Definition]] = {}
        """Each module's definitions. Both come after what they depend on, wherever no cycle prevents it."""
        self.cycle_of: dict[str, int] = {}
        """Equal for modules that import each other."""
        self.nested: set[str] = set()
        """The definitions whose checks count depth."""
        self.originals: dict[str, ir.Ref] = {}
        """For a definition that is only another's name, the end of that chain."""

        uses = {definition.id: ir.references(definition.type) for definition in contract.definitions}
        self._find_nested(uses)
        self._order(uses)

    def _find_nested(self, uses: dict[str, list[str]]) -> None:
        heights: dict[str, int] = {}
        for group in ir.components(uses):
            below = [heights.get(used, 0) for id_ in group for used in uses[id_]]
            heights.update(dict.fromkeys(group, 1 + max(below, default=0)))
            if len(group) > 1 or group[0] in uses[group[0]] or heights[group[0]] > _LONGEST_UNCOUNTED_CHAIN:
                self.nested.update(group)

        renames = {d.id: d.type for d in self.contract.definitions if isinstance(d.type, ir.Ref)}
        for (id_,) in ir.components({id_: [ref.id] for id_, ref in renames.items()}):
            self.originals[id_] = self.originals.get(renames[id_].id, renames[id_])

    def _order(self, uses: dict[str, list[str]]) -> None:
        by_id = self.contract.by_id
        members: dict[str, dict[str, list[str]]] = {}
        for definition in self.contract.definitions:
            members.setdefault(definition.module, {})[definition.id] = uses[definition.id]
        imports = {
            module: sorted({by_id[used].module for ids in graph.values() for used in ids})
            for module, graph in members.items()
        }
        for module, tool in self.tools.by_module.items():
            members.setdefault(module, {})
            imports[module] = [*imports.get(module, ()), *(by_id[id_].module for id_ in ir.tool_references(tool))]
        for number, modules in enumerate(ir.components(imports)):
            for module in modules:
                self.cycle_of[module] = number
                self.modules[module] = [
                    definition
                    for group in ir.components(members[module])
                    # In a cycle, classes go first, so that aliases need no quotes.
                    for definition in sorted(map(by_id.__getitem__, group), key=lambda d: not ir.object_of(d.type))
                ]
