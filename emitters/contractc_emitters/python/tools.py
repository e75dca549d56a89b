"""A tool's entry in its module, and the registry that loads the entries."""

from contractc.api import ir, layout
from contractc_emitters.python.annotations import Annotations
from contractc_emitters.python.placing import parts_of
from contractc_emitters.python.plan import Plan
from contractc_emitters.python.rules import clauses
from contractc_emitters.python.scope import Scope
from contractc_emitters.python_printer.syntax import (
    INDENT,
    Doc,
    call,
    docstring,
    fit,
    is_attribute,
    literal,
    stacked,
    string,
    unused,
)

# Somewhere past this, mypy says that it has given up looking for overlaps. Distinct names have none.
_MANY_OVERLOADS = 20


def entry(scope: Scope, tool: ir.Tool) -> list[str]:
    """Top-level blocks of code. Whatever has its default value is left out."""
    plan, width, parts = scope.plan, scope.width, parts_of(tool)
    scope.helpers |= {"Tool", "Registry", "ContractError"}
    # The tool stands as a definition, which names its constants and owns its losses.
    scope.enter(ir.Definition("", "", "clause", "", scope.module, tool.args, (), tool=tool.full_name, span=tool.span))
    keys = ir.predicate_keys(plan.contract, tool)

    def type_of(part: str) -> str:
        return scope.refer(parts[part], plan.names.of[parts[part]].declared.type)

    def validator(part: str) -> Doc:
        if part not in parts:
            return "None"
        _, *functions = plan.names.of[parts[part]].declared
        return call(scope.helper("Validator"), *(scope.refer(parts[part], name) for name in functions))

    limits = {name: literal(limit) for name in ir.Limits.__slots__ if (limit := getattr(tool.limits, name)) is not None}
    members = call(
        scope.helper("Tool"),
        name=string(tool.full_name),
        cluster=_given(tool.cluster),
        description=_description(tool.notes.description),
        args=validator("args"),
        result=validator("result"),
        is_interrupt=_given(tool.is_interrupt),
        interrupt_args=validator("interrupt_args"),
        resume=validator("resume"),
        needs_data_proxy=_given(tool.needs_data_proxy),
        metadata=_given(tool.metadata.value),
        depends=_given(tool.depends),
        capabilities=_given(tool.capabilities),
        limits=call(scope.helper("Limits"), **limits) if limits else None,
        context=validator("context") if tool.context else None,
        requires=clauses(scope, tool.requires, keys),
        ensures=clauses(scope, tool.ensures, keys),
    )
    context = type_of("context") if tool.context else "object"
    blocks = scope.take_hoisted()
    if keys:
        blocks += _context(scope, tool, keys, [context] if tool.context else [])
        context = _own(plan, "Context")
    optional = [f"rt.Validator[{type_of(part)}]" if part in parts else "None" for part in ("interrupt_args", "resume")]
    alias = layout.bracketed("rt.Tool[", [type_of("args"), type_of("result"), context, *optional], "]")
    lines = [
        fit([f"{_own(plan, 'Tool')}: {scope.typing('TypeAlias')} = ", alias], width),
        fit([f"{_own(plan, 'TOOL')}: {_own(plan, 'Tool')} = ", members], width),
    ]
    return [*blocks, "\n".join(lines)]


def registry(plan: Plan, width: int) -> list[str]:
    """`TOOLS`: first for type checkers, inside an `if`, and then as it runs."""
    stems = {tool.full_name: module.rpartition(".")[2] for module, tool in plan.tools.by_module.items()}
    typed = [(f"typing.Literal[{string(name)}]", f"{stem}.{_own(plan, 'Tool')}") for name, stem in stems.items()]
    lines = [f"{INDENT}class _Tools(rt.Registry):"]
    for key, result in [*typed, ("str", "rt.AnyTool")]:
        lines += [f"{INDENT * 2}@typing.overload", _getter(key, result, width)]
    if len(typed) > _MANY_OVERLOADS:
        lines[1] += "  # type: ignore[performance-limit, unused-ignore]"
    rows = [f"{INDENT * 3}{string(name)}: {string(stem)}," for name, stem in stems.items()]
    arguments = [f"{INDENT * 2}__name__,", f'{INDENT * 2}"{_own(plan, "TOOL")}",', stacked("{", rows, "},", 2)]
    return [
        *lines,
        _getter("str", "rt.AnyTool", width),
        "",
        f"{INDENT}TOOLS: _Tools",
        "else:",
        stacked("TOOLS = rt.Registry(", arguments, ")", 1),
    ]


def _getter(key: str, result: str, width: int) -> str:
    return fit([call("def __getitem__", "self", f"name: {key}"), f" -> {result}: ..."], width, 2)


def _own(plan: Plan, name: str) -> str:
    """A name that each tool's module declares, and which yields to a type's."""
    return unused(name, plan.names.taken)


def _given(value: object) -> Doc | None:
    return literal(value) if value else None


def _description(text: str) -> Doc | None:
    """A line of code for each of its lines, so that a small change gives a small diff."""
    *lines, last = text.split("\n")
    if not lines:
        return _given(text)
    rows: list[Doc] = [[layout.HARD_LINE, string(line)] for line in [*(f"{line}\n" for line in lines), last]]
    return layout.group("(", layout.indent(rows), layout.HARD_LINE, ")")


def _context(scope: Scope, tool: ir.Tool, keys: dict[str, str], bases: list[str]) -> list[str]:
    """The type of the facts and predicates together."""
    width, blocks = scope.width, []
    predicates = {keys[predicate.name]: predicate for predicate in tool.predicates}
    members = {key: _signature(scope, predicate) for key, predicate in predicates.items()}
    if odd := {key: doc for key, doc in members.items() if not is_attribute(key)}:
        base = _own(scope.plan, "Predicates")
        listed = layout.bracketed("{", ([string(key), ": ", doc] for key, doc in odd.items()), "}")
        blocks.append(fit([base, " = ", call(scope.typing("TypedDict"), string(base), listed)], width))
        bases = [*bases, base]
    lines = [f"class {_own(scope.plan, 'Context')}({', '.join(bases) or scope.typing('TypedDict')}):"]
    lines.append(docstring("What the host supplies.", width, 1))
    rows = []
    for key in (key for key in members if key not in odd):
        rows += [fit([key, ": ", members[key]], width, 1), docstring(_usage(predicates[key]), width, 1)]
    return [*blocks, "\n".join(lines + [""] * bool(rows) + rows)]


def _signature(scope: Scope, predicate: ir.HostPredicate) -> Doc:
    types = [Annotations(scope).inside(field.type) for field in predicate.parameters]
    return layout.bracketed(f"{scope.helper('Predicate')}[[", types, "]]")


def _usage(predicate: ir.HostPredicate) -> str:
    """A `Callable` has no room for its parameters' names."""
    called = f"`{predicate.name}({', '.join(field.name for field in predicate.parameters)})`"
    return f"{called}: {predicate.notes.description}" if predicate.notes.description else called
