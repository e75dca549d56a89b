"""Where each definition goes, in what order, under what names, and which ones are recursive."""

from collections.abc import Iterable
from functools import cached_property

from contractc.api import ir, naming
from contractc_emitters.zod import paths, runtime, syntax
from contractc_emitters.zod.dialects import Dialect
from contractc_emitters.zod.options import Options


def schema_name(name: str) -> str:
    return f"{name}Schema"


class Plan:
    def __init__(self, contract: ir.Contract, options: Options) -> None:
        self.contract = contract
        self.options = options
        self.dialect = Dialect(options)
        names = [name for definition in contract.definitions for name in (definition.name, *definition.aliases)]
        self.schema_names = frozenset(map(schema_name, names))
        self.renamed = runtime.renamings({*names, *self.schema_names})
        """The helpers and globals that go by another name, because the contract has theirs."""
        self.helpers = runtime.helpers(
            self.dialect.layers,
            tools=bool(contract.tools),
            routes=bool(contract.routes),
            renamed=tuple(self.renamed.items()),
        )
        self.tool_home = paths.tool_homes(contract, options)
        """The stem of each tool's file, by its full name."""
        self.route_home = paths.route_homes(contract, options)
        self.home = paths.definition_homes(contract, options, self.tool_home, self.route_home)
        """The stem of each definition's file."""
        self.files: dict[str, list[ir.Definition]] = {
            stem: [] for stem in (*self.home.values(), *self.tool_home.values(), *self.route_home.values())
        }
        """Each file's definitions, dependencies first."""
        self.cycle: dict[str, frozenset[str]] = {}
        """For a recursive definition, all those that it reaches and that reach it."""
        self.spelled_out: set[str] = set()
        """Recursive definitions whose types TypeScript cannot infer."""
        self.filled: set[str] = set()
        """Definitions whose input type differs from their output type."""
        self._uses = {definition.id: ir.references(definition.type) for definition in contract.definitions}
        for group in ir.components(self._uses):
            self._place([contract.by_id[id_] for id_ in group])

        imports = {stem: [self.home[id_] for d in own for id_ in self._uses[d.id]] for stem, own in self.files.items()}
        self._ring = {stem: number for number, stems in enumerate(ir.components(imports)) for stem in stems}
        self._position = {d.id: number for own in self.files.values() for number, d in enumerate(own)}

        # Other files import only the runtime's functions, but a single file shares its types too.
        shared = {name for name in self.helpers.names if name[0].islower()}
        if options.layout == "single":
            shared |= self.helpers.names | runtime.GLOBAL_TYPES
            shared |= runtime.REGISTRY_NAMES if contract.tools else set()
            shared |= runtime.HTTP_GLOBALS if contract.routes else set()
        self._unusable = syntax.RESERVED_WORDS | syntax.TYPE_WORDS | shared | self.schema_names | {"z"}
        self._taken = {*self._unusable, *names}
        self._holding: dict[int, tuple[ir.Type, bool]] = {}
        self.entry_name = {tool.full_name: self._claim_entry(tool.full_name, "Tool") for tool in contract.tools}
        """What the registry calls each tool's entry."""
        self.route_name = {route.name: self._claim_entry(route.name, "Route") for route in contract.routes}

    def type_name(self, name: str) -> str:
        """What a type is called outside the index: its name, unless that is a keyword or names a value."""
        return self._fresh(name, "Type") if name in self._unusable else name

    def input_name(self, name: str) -> str:
        """The name of a spelled-out type as it is before parsing."""
        return self._fresh(name, "Unparsed")

    def is_ready(self, id_: str, user: ir.Definition) -> bool:
        """Whether a schema surely exists when `user` is made, whichever file was imported first."""
        there, here = self.home[id_], self.home[user.id]
        if there == here:
            return self._position[id_] < self._position[user.id]
        return self._ring[there] != self._ring[here]

    def is_branded(self, definition: ir.Definition) -> bool:
        return definition.semantic and self.options.brand

    def holds_steps(self, type_: ir.Type) -> bool:
        """Whether any part of a value may be sent in another form than its type's."""
        if id(type_) not in self._holding:  # Each rule of an object asks it of that object.
            self._holding[id(type_)] = type_, _holds_steps(type_, self._stepped)
        return self._holding[id(type_)][1]

    @cached_property
    def _stepped(self) -> set[str]:
        found: set[str] = set()
        for group in ir.components(self._uses):
            if any(_holds_steps(self.contract.by_id[id_].type, found) for id_ in group):
                found.update(group)
        return found

    @cached_property
    def described(self) -> set[str]:
        """The definitions whose schemas carry descriptions."""
        if self.options.descriptions != "tools":
            return set(self.contract.by_id if self.options.descriptions == "all" else ())
        return used_by(self.contract, (part for tool in self.contract.tools for part in (tool.args, tool.result)))

    @cached_property
    def tool_descriptions(self) -> set[str]:
        return {tool.notes.description for tool in self.contract.tools}

    def is_taken(self, name: str) -> bool:
        """Whether a name may already mean something at the top of a file."""
        return name in self._taken

    def _fresh(self, name: str, suffix: str) -> str:
        name += suffix
        while name in self._taken:
            name += "_"
        return name

    def _claim_entry(self, full_name: str, suffix: str) -> str:
        name = "".join(filter(str.isascii, naming.pascal_case(full_name)))
        name = self._fresh(name[0].lower() + name[1:] if name[:1].isalpha() else f"_{name}", suffix)
        self._taken.add(name)
        return name

    def _place(self, group: list[ir.Definition]) -> None:
        ids = frozenset(definition.id for definition in group)
        if len(group) > 1 or group[0].id in self._uses[group[0].id]:
            self.cycle.update(dict.fromkeys(ids, ids))
            if not all(_is_inferable(definition, ids, self.dialect) for definition in group):
                self.spelled_out |= ids
            # Objects refer to the rest through getters, so they can all go first.
            bare = {d.id: () if ir.object_of(d.type) else self._uses[d.id] for d in group}
            order = [self.contract.by_id[id_] for part in ir.components(bare) for id_ in part]
            group = sorted(order, key=lambda definition: ir.object_of(definition.type) is None)
        for definition in group:
            self.files[self.home[definition.id]].append(definition)
        if any(self._fills(definition) for definition in group):
            self.filled |= ids

    def _fills(self, definition: ir.Definition) -> bool:
        node = ir.object_of(definition.type)
        return (
            self.is_branded(definition)
            or (node is not None and any(field.default is not None for field in node.fields))
            or not self.filled.isdisjoint(self._uses[definition.id])
        )


def used_by(contract: ir.Contract, types: Iterable[ir.Type]) -> set[str]:
    """The definitions that some types lead to."""
    found, pending = set(), [id_ for type_ in types for id_ in ir.references(type_)]
    while pending:
        if (id_ := pending.pop()) not in found:
            found.add(id_)
            pending += ir.references(contract.by_id[id_].type)
    return found


def mentions(type_: ir.Type, ids: frozenset[str]) -> bool:
    return bool(ids) and not ids.isdisjoint(ir.references(type_))


def is_choice_of(type_: ir.Type, cycle: frozenset[str]) -> bool:
    """Whether a type holds members of a cycle only as alternatives, never inside a container or rule."""
    if isinstance(type_, ir.Union):
        return all(is_choice_of(member, cycle) for member in type_.members)
    return isinstance(type_, ir.Ref) or not mentions(type_, cycle)


def has_own_key(field: ir.Field) -> bool:
    """Whether the model reads a field from its key, as opposed to only from inside another value."""
    return not field.lookup or (field.key,) in field.lookup


def needs_own_keys(node: ir.Object) -> bool:
    return node.extra_type is not None or not syntax.INHERITED_KEYS.isdisjoint([f.key for f in node.fields])


def _holds_steps(type_: ir.Type, stepped: set[str]) -> bool:
    return any(node.id in stepped if isinstance(node, ir.Ref) else ir.steps_of(node) for node in ir.walk(type_))


def _is_inferable(definition: ir.Definition, cycle: frozenset[str], dialect: Dialect) -> bool:
    """Inference survives recursion only through the getters of a bare `z.object`, and only in Zod 4."""
    node = definition.type
    if dialect.is_v3:
        return False
    if not isinstance(node, ir.Object):
        return not definition.semantic and is_choice_of(node, cycle)
    recursive: Iterable[ir.Type] = (part for f in node.fields if mentions(f.type, cycle) for part in ir.walk(f.type))
    return not (
        definition.semantic
        or needs_own_keys(node)
        or (node.extra == "allow" and not dialect.is_exact)
        or any(field.lookup for field in node.fields)
        or any(isinstance(part, ir.Checked) for part in recursive)
    )
