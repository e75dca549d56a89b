"""The `markdown` target: reference docs for types and tools, with their dependency graph."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from contractc.api import MARKER, Emitter, Output, describe, ir


@dataclass(frozen=True)
class Options:
    title: str = field(default="Contracts", metadata={"help": "The page's heading."})
    graph: bool = field(default=True, metadata={"help": "Draw what depends on what, with Mermaid."})


def emit(contract: ir.Contract, options: Options) -> Output:
    page = Page(contract)
    blocks = [f"<!-- {MARKER} -->", f"# {text(options.title)}"]
    if contract.tools:
        blocks += ["## Tools", *(block for tool in contract.tools for block in page.tool(tool))]
    if contract.definitions:
        blocks += ["## Types", *(block for found in contract.definitions for block in page.definition(found))]
    if options.graph and (edges := list(page.edges())):
        blocks += ["## Dependencies", "\n".join(["```mermaid", "graph LR", *edges, "```"])]
    return Output({"reference.md": "\n\n".join(filter(None, blocks)) + "\n"})


@dataclass(frozen=True)
class Page:
    contract: ir.Contract

    def tool(self, tool: ir.Tool) -> Iterator[str]:
        yield f"### {code(tool.full_name)}"
        yield notes(tool.notes)
        facts = [f"{part.replace('_', ' ').capitalize()}: {self.type(t)}" for part, t in ir.tool_types(tool).items()]
        facts += [f"Requires {code(describe(rule.test))}" for rule in tool.requires]
        facts += [f"Ensures {code(describe(rule.test))}" for rule in tool.ensures]
        facts += [f"Depends on {code(name)}" for name in tool.depends]
        facts += ["Waits for a person"] * tool.is_interrupt
        yield "\n".join(f"- {fact}" for fact in facts)

    def definition(self, definition: ir.Definition) -> Iterator[str]:
        yield f"### {text(definition.name)}"
        yield notes(definition.notes)
        node = definition.type
        node, rules = (node.inner, node.rules) if isinstance(node, ir.Checked) else (node, ())
        if isinstance(node, ir.Object):
            rows = ["| Key | Type | If absent | Description |", "|---|---|---|---|", *map(self.row, node.fields)]
            yield "\n".join(rows) if node.fields else ""
            others = {"ignore": "ignored", "forbid": "refused", "allow": "kept"}[node.extra]
            yield f"Other keys are {others}" + (f", and hold {self.type(node.extra_type)}." if node.extra_type else ".")
        else:
            yield self.type(node)
        yield "\n".join(f"- Must satisfy {code(describe(rule.test))}" for rule in rules)

    def row(self, member: ir.Field) -> str:
        keys = " or ".join(code(".".join(map(str, path))) for path in member.lookup or [(member.key,)])
        absent = "refused" if member.required else code(member.default.text) if member.default else "allowed"
        cells = (keys, self.type(member.type), absent, notes(member.notes).replace("\n", " "))
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    def type(self, node: ir.Type) -> str:
        match node:
            case ir.Ref():
                name = self.contract.by_id[node.id].name
                return f"[{text(name)}](#{name.lower()})"
            case ir.Literal():
                return " or ".join(code(value.text) for value in node.values)
            case ir.Union():
                members = " or ".join(map(self.type, node.members))
                return f"{members}, by {code(node.tag.keys[0])}" if node.tag else members
            case ir.Checked():
                return f"{self.type(node.inner)} where {' and '.join(code(describe(r.test)) for r in node.rules)}"
            case ir.Tuple():
                least = len(node.items) - node.optional
                items = [self.inner(item) + "?" * (n >= least) for n, item in enumerate(node.items)]
                return f"tuple of ({', '.join([*items, self.inner(node.rest) + '...'] if node.rest else items)})"
            case ir.Array():
                return f"{'set' if node.is_set else 'list'}{settings(node)} of {self.inner(node.item)}"
            case ir.Map():
                return f"map{settings(node)} from {self.inner(node.key)} to {self.inner(node.value)}"
            case _:
                return (node.unit if isinstance(node, ir.Temporal) else node.kind) + settings(node)

    def inner(self, node: ir.Type) -> str:
        several = isinstance(node, ir.Union | ir.Checked) or (isinstance(node, ir.Literal) and len(node.values) > 1)
        return f"({self.type(node)})" if several else self.type(node)

    def edges(self) -> Iterator[str]:
        """Node ids come from names, not from positions, so that a small change gives a small diff."""
        types = {found.id: f"t_{slug(found.name)}[{label(found.name)}]" for found in self.contract.definitions}
        for tool in self.contract.tools:
            used = dict.fromkeys(id_ for part in ir.tool_types(tool).values() for id_ in ir.references(part))
            yield from (f"  {tool_node(tool.full_name)} --> {types[id_]}" for id_ in used)
            yield from (f"  {tool_node(tool.full_name)} -.-> {tool_node(name)}" for name in tool.depends)
        for found in self.contract.definitions:
            yield from (f"  {types[found.id]} --> {types[id_]}" for id_ in ir.references(found.type))


def settings(node: ir.Type) -> str:
    """Whatever a node sets beyond its shape, such as `(min 0, under 10)`."""
    said = []
    for slot in dataclasses.fields(node):
        name, value = slot.name.replace("_", " "), getattr(node, slot.name)
        if slot.name in ("item", "key", "value", "unit", "is_set") or value == slot.default:
            continue
        if isinstance(value, ir.Bound):
            said.append(f"{name if value.inclusive else {'min': 'over', 'max': 'under'}[name]} {code(value.value)}")
        elif isinstance(value, tuple):
            said.append(f"{name} {', '.join(code(getattr(item, 'source', item)) for item in value)}")
        else:
            said.append(name if value is True else f"no {name}" if value is False else f"{name} {code(value)}")
    return f" ({', '.join(said)})" if said else ""


def notes(written: ir.Notes) -> str:
    deprecated = "" if written.deprecated is None else f"**Deprecated.** {text(written.deprecated)} "
    return (deprecated + text(written.description)).strip()


def text(plain: str) -> str:
    """Users' words stay words: nothing in them starts a link, a tag, a heading, a list or a block."""
    marks = r"[\\`*_\[\]<&~$]|^[#>+=|:-]|(?<=\d)[.)](?= |$)"
    return "\n".join(re.sub(marks, r"\\\g<0>", line.strip()) for line in plain.splitlines())


def code(value: object) -> str:
    line = "\\n".join(str(value).splitlines())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def slug(name: str) -> str:
    return re.sub("[^A-Za-z0-9]", lambda found: f"_{ord(found[0]):x}_", name)


def label(name: str) -> str:
    return '"' + re.sub(r"[^\w.-]", lambda found: f"#{ord(found[0])};", name) + '"'


def tool_node(name: str) -> str:
    return f"f_{slug(name)}([{label(name)}])"


EMITTER = Emitter(api_version=1, summary="Reference docs in Markdown", options=Options, emit=emit, supports="all")
