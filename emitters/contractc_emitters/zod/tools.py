"""A tool's entry: the call of `defineTool`, with its schemas, flags and clauses."""

from collections.abc import Iterable, Mapping, Sequence

from contractc.api import ir, layout
from contractc_emitters.zod import rules, syntax
from contractc_emitters.zod.expressions import ASK, Expressions
from contractc_emitters.zod.schemas import Schemas
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.types import Types


def entry(scope: Scope, tool: ir.Tool) -> Doc:
    """Whatever has its default value is left out."""
    owner = _stand_in(tool)
    printer = Schemas(scope, owner, {})
    schemas = {
        part: printer.loaded(type_, tool.result_notes if part == "result" else None).doc
        for part, type_ in ir.tool_types(tool).items()
    }
    scope.uses_zod |= any(map(syntax.uses_zod, schemas.values()))
    keys = ir.predicate_keys(scope.plan.contract, tool)
    variables = {name: type_ for name, type_ in ir.tool_types(tool).items() if name in ("args", "result", "context")}
    expressions = Expressions(scope, variables, keys)

    def clauses(all_: Sequence[ir.Rule]) -> Doc | None:
        ready = (rules.declared(scope, rule, printer.tested, {}) for rule in all_ if _can_check(scope, rule, owner))
        kept = [_clause(expressions, rule) for rule in ready]
        return layout.bracketed("[", kept, "]") if kept else None

    requires, ensures = clauses(tool.requires), clauses(tool.ensures)
    limits = {
        "timeoutMs": tool.limits.timeout_ms,
        "memoryBytes": tool.limits.memory_bytes,
        "resultBytes": tool.limits.result_bytes,
    }
    members = {
        "name": syntax.string(tool.full_name),
        "cluster": _given(tool.cluster),
        "description": syntax.prose(tool.notes.description) if tool.notes.description else None,
        "args": schemas["args"],
        "result": schemas["result"],
        "isInterrupt": _given(tool.is_interrupt),
        "interruptArgs": schemas.get("interrupt_args"),
        "resume": schemas.get("resume"),
        "needsDataProxy": _given(tool.needs_data_proxy),
        "metadata": _given(tool.metadata.value),
        "depends": _given(tool.depends),
        "capabilities": _given(tool.capabilities),
        "limits": _given({name: limit for name, limit in limits.items() if limit is not None}),
        "context": schemas.get("context"),
        "predicates": _predicates(scope, tool, keys),
        "requires": requires,
        "ensures": ensures,
    }
    given = ((name, doc) for name, doc in members.items() if doc is not None)
    return syntax.hugging_call(scope.helper("defineTool"), syntax.record(given, edge=layout.HARD_LINE))


def _stand_in(tool: ir.Tool) -> ir.Definition:
    """The tool, for where a definition is needed: in losses, and as the owner of schemas."""
    return ir.Definition("", "", "", "", tool.module, tool.result, ("input",), tool=tool.full_name, span=tool.span)


def _given(value: object) -> Doc | None:
    return syntax.value(value) if value else None


def _can_check(scope: Scope, rule: ir.Rule, owner: ir.Definition) -> bool:
    used = rules.patterns_in((rule.test, *rule.holes))
    return all(scope.can_print(one, f"the clause `{rule.code}`", owner, None) for one in used)


def _clause(expressions: Expressions, rule: ir.Rule) -> Doc:
    text = expressions.message(rule.message)
    is_whole = ir.keys_read(rule.test, "context") is None
    members = [
        ("code", syntax.string(rule.code)),
        ("test", syntax.arrow(_parameter([rule.test], is_whole=is_whole), expressions.test(rule.test).doc)),
        ("message", syntax.arrow(_parameter(rule.holes), text) if rule.holes else text),
    ]
    return syntax.record(members, edge=layout.HARD_LINE)


def _parameter(expressions: Iterable[ir.Expr], *, is_whole: bool = False) -> str:
    """Takes from the call only what is used."""
    found = list(ir.subexpressions(*expressions))
    read = {node.name for node in found if isinstance(node, ir.Var)}
    names: list[str] = [name for name in ("args", "result", "context") if name in read]
    if is_whole:
        names[-1] = "wholeContext: context"
    names += [ASK] * any(isinstance(node, ir.Predicate) for node in found)
    return f"{{ {', '.join(names)} }}" if names else ""


def _predicates(scope: Scope, tool: ir.Tool, keys: Mapping[str, str]) -> Doc | None:
    lines: list[Doc] = []
    types = Types(scope, parsed=True)
    for predicate in tool.predicates:
        parameters: list[Doc] = []
        taken = {*syntax.RESERVED_WORDS}
        for field in predicate.parameters:
            name = field.name if syntax.property_name(field.name) == field.name else "value"
            while name in taken:
                name += "_"
            taken.add(name)
            parameters.append([name, ": ", types.of(field.type)])
        lines += syntax.doc_comment(predicate.notes, scope.plan.options.width - 4)
        lines.append([syntax.property_name(keys[predicate.name]), ": ", syntax.call("", *parameters), " => boolean;"])
    return [f"{scope.helper('hostPredicates')}<", syntax.block(lines), ">()"] if lines else None
