"""What is decided for the package as a whole: the order of definitions, their files, and how values are held."""

from collections.abc import Iterator
from dataclasses import replace

from contractc.api import ir
from contractc_emitters.pydantic.names import Names
from contractc_emitters.pydantic.preconditions import Preconditions
from contractc_emitters.pydantic.sites import Provenance, Site, choices, within


class Plan:
    def __init__(self, contract: ir.Contract, *, preconditions: bool) -> None:
        self.contract = contract
        self.names = Names(contract)
        self.attributes = {
            d.id: self.names.attributes(node) for d in contract.definitions if (node := ir.object_of(d.type))
        }
        self.files: dict[str, list[list[ir.Definition]]] = {}
        """By stem, the groups of definitions that refer to each other, each after those that it uses."""
        self.file_of: dict[str, str] = {}
        self.recursive: set[str] = set()
        self.as_sent: set[Site] = set()
        """Where a model holds what was sent, rather than its usual Python type."""
        self.sparse: set[str] = set()
        """The models with a nullable field whose absence a rule can tell from null."""
        self.requires = dict(_preconditions(contract)) if preconditions else {}

        self._order()
        for definition in contract.definitions:
            for site in _sites(definition):
                self._study(site)
            for rule in self.requires.get(definition.id, ()):
                self._note(Provenance(contract, rule, "args", Site(definition.id, None, definition.type)))

    def _order(self) -> None:
        by_id = self.contract.by_id
        uses = {definition.id: ir.references(definition.type) for definition in self.contract.definitions}
        imports: dict[str, dict[str, None]] = {}
        for id_, used in uses.items():
            imports.setdefault(by_id[id_].module, {}).update(dict.fromkeys(by_id[other].module for other in used))
        # Modules that would import each other share a file.
        stems = {module: self.names.stems[group[0]] for group in ir.components(imports) for module in group}
        self.file_of = {id_: stems[by_id[id_].module] for id_ in uses}
        for group in ir.components(uses):
            if len(group) > 1 or group[0] in uses[group[0]]:
                self.recursive.update(group)
            # A class's annotations can wait, but an alias is evaluated where it stands.
            aliases = ir.components({id_: uses[id_] for id_ in group if id_ not in self.attributes})
            ordered = [id_ for id_ in group if id_ in self.attributes] + [id_ for some in aliases for id_ in some]
            self.files.setdefault(self.file_of[group[0]], []).append([by_id[id_] for id_ in ordered])

    def _study(self, site: Site) -> None:
        match site.node:
            case ir.Checked(rules=rules):
                for rule in rules:
                    self._note(Provenance(self.contract, rule, "value", site))
            case ir.Object(fields=fields):
                for field in fields:
                    is_none = not (field.required or field.default or self.is_omittable(site.owner, field))
                    if is_none and self._has_rules(field.type):
                        self.sparse.add(site.owner)
            case ir.Array(is_set=True) as node if node.max_length is not None or (node.min_length or 0) > 1:
                # Its size counts items that differ as they were sent.
                if any(map(_is_normalised, inside := within(self.contract, (site,)))):
                    self.as_sent.update(inside)

    def _has_rules(self, node: ir.Type) -> bool:
        """Whether any would see a null, and so might refuse it."""
        if isinstance(node, ir.Ref):
            return self._has_rules(self.contract.by_id[node.id].type)
        if isinstance(node, ir.Union):
            return not isinstance(node.members[-1], ir.Null) and any(map(self._has_rules, node.members))
        return isinstance(node, ir.Checked)

    def _note(self, provenance: Provenance) -> None:
        self.as_sent.update(provenance.inspected(Preconditions(provenance).is_total))
        for expr in ir.subexpressions(provenance.rule.test, *provenance.rule.holes):
            for site, field in provenance.fields(expr.field) if isinstance(expr, ir.Has) else ():
                if not field.required and not self.is_omittable(site.owner, field):
                    self.sparse.add(site.owner)

    def is_omittable(self, owner: str, field: ir.Field) -> bool:
        """Whether None can stand for its absence, and for nothing else."""
        if field.required or field.default is not None:
            return False
        found = choices(self.contract, Site(owner, field.key, field.type))
        return not any(isinstance(site.node, ir.Null | ir.Unknown | ir.Opaque) for site in found)

    def enum(self, id_: str) -> ir.Literal | None:
        """A definition that becomes an enum class: one of strings or of integers, which its members equal."""
        node = self.contract.by_id[id_].type
        is_enum = isinstance(node, ir.Literal) and node.names and {type(v.value) for v in node.values} in ({str}, {int})
        return node if is_enum and isinstance(node, ir.Literal) else None


def _is_normalised(site: Site) -> bool:
    return isinstance(site.node, ir.Url) or (isinstance(site.node, ir.String) and site.node.format is not None)


def _sites(definition: ir.Definition) -> Iterator[Site]:
    pending = [Site(definition.id, None, definition.type)]
    for site in pending:
        yield site
        if isinstance(site.node, ir.Object):
            pending += [Site(site.owner, field.key, field.type) for field in site.node.fields]
            pending += [replace(site, node=site.node.extra_type)] if site.node.extra_type else []
        else:
            pending += [replace(site, node=child) for child in ir.children(site.node)]


def _preconditions(contract: ir.Contract) -> Iterator[tuple[str, list[ir.Rule]]]:
    """For each model that is one tool's arguments and nothing else, the clauses that need nothing from the host."""
    owners = ir.private_definitions(contract)
    for tool in contract.tools:
        if owners.get(tool.args.id) == tool.full_name and ir.object_of(contract.by_id[tool.args.id].type):
            yield tool.args.id, [rule for rule in tool.requires if not _needs_host(rule)]


def _needs_host(rule: ir.Rule) -> bool:
    found = ir.subexpressions(rule.test, *rule.holes)
    return any(isinstance(e, ir.Predicate) or (isinstance(e, ir.Var) and e.name == "context") for e in found)
