"""What follows from a contract's tools, and must come out the same in every target."""

import re

from contractc.ir.contract import Contract, Tool
from contractc.ir.trees import references, tool_types
from contractc.ir.types import Object

TOOL_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*")
"""What a full name may be, since names become paths in the output."""


def predicate_keys(contract: Contract, tool: Tool) -> dict[str, str]:
    """Where the host puts each predicate in the context: under its name, plus `_` while a fact has that."""
    context = tool.context and contract.resolve(tool.context)
    facts = {field.key for field in context.fields} if isinstance(context, Object) else set()
    keys = {predicate.name: predicate.name for predicate in tool.predicates}
    for name in [name for name in keys if name in facts]:
        key = name
        while key in facts or key in keys.values():
            key += "_"
        keys[name] = key
    return keys


def private_definitions(contract: Contract) -> dict[str, str]:
    """The tool's full name, by id, for each definition that was made for a tool and that nothing else uses."""
    names = {tool.full_name for tool in contract.tools}
    owners = {d.id: d.tool for d in contract.definitions if d.tool is not None and d.tool in names}
    if not owners:
        return {}
    uses = [(owners.get(d.id), d.type) for d in contract.definitions]
    uses += [(tool.full_name, type_) for tool in contract.tools for type_ in tool_types(tool).values()]
    while uses:
        user, type_ = uses.pop()
        for id_ in references(type_):
            if owners.get(id_, user) != user:
                del owners[id_]
                uses.append((None, contract.by_id[id_].type))
    return owners


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", name))
