"""Checking a call against a tool's `requires` and `ensures`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from contractc import ir
from contractc.reference.validator import interpreter_of, issues
from contractc.rules.operations import NoAnswer


@dataclass(frozen=True, slots=True)
class Violation:
    code: str
    message: str


def check_requires(contract: ir.Contract, tool: ir.Tool, args: Any, context: Any = None) -> list[Violation]:
    """`context` holds the facts and the predicates that the host supplies."""
    return _violations(contract, tool, tool.requires, {"args": args}, context)


def check_ensures(contract: ir.Contract, tool: ir.Tool, args: Any, result: Any, context: Any = None) -> list[Violation]:
    return _violations(contract, tool, tool.ensures, {"args": args, "result": result}, context)


class _Facts(dict[str, Any]):
    """A context in which a missing or ill-typed fact has no answer."""

    spoilt: set[ir.Path]

    def get(self, key: str, default: Any = None) -> Any:
        if (key,) in self.spoilt or () in self.spoilt:
            raise NoAnswer(f"the fact {key} is missing or invalid")
        return super().get(key, default)


def _violations(
    contract: ir.Contract, tool: ir.Tool, clauses: Sequence[ir.Rule], variables: dict[str, Any], context: Any
) -> list[Violation]:
    context = {} if context is None else context
    facts = _Facts(context if isinstance(context, Mapping) else {})
    facts.spoilt = {issue.path[:1] for issue in issues(tool.context or ir.Unknown(), context, contract.by_id)}
    predicates = {name: facts[key] for name, key in ir.predicate_keys(contract, tool).items() if key in facts}
    variables = variables | {"context": facts}
    interpreter, found = interpreter_of(contract.by_id, predicates), []
    for clause in clauses:
        if facts.spoilt and ir.keys_read(clause.test, "context") is None:  # It needs every fact.
            found.append(Violation(clause.code, interpreter.text(clause.message, variables)))
        elif why := interpreter.refusal(clause, variables):
            found.append(Violation(why.code or clause.code, why.message))
    return found
