"""The backend's verdict on a value: Pydantic's wherever there is a Python type, and otherwise the contract's."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic_core import ErrorDetails, SchemaValidator, ValidationError

from contractc import ir
from contractc.commands.catalog.entries import Entry
from contractc.driver.pipeline import Compilation
from contractc.frontends.functions.objects import bare_type
from contractc.frontends.functions.signature import Parameter
from contractc.frontends.pydantic import compat
from contractc.frontends.pydantic.annotations import Annotations
from contractc.frontends.pydantic.schemas import class_node, is_model
from contractc.frontends.pydantic.source_types import Original
from contractc.reference import Issue, issues
from contractc.reference.validator import interpreter_of

Judge = Callable[[Any], list[Issue]]

_READINGS = 8
"""How many readings of an error's location are kept. There are several only where a label is also a key."""
_NOT_JSON = ("needs_python_object", "is_instance_of", "is_subclass_of", "callable_type")


class Backend:
    def __init__(self, compilation: Compilation) -> None:
        self._definitions = compilation.contract.by_id
        self._signatures = compilation.signatures
        self._annotations = Annotations()
        self._judges: dict[str, Judge] = {}
        self._arguments: dict[str, ir.Type] = {}
        for ids, original in compilation.families:
            if original and "input" in ids:
                self._judges.setdefault(ids["input"], _Pydantic(original))

    def issues(self, entry: Entry, view: ir.View, value: Any) -> list[Issue]:
        """`value` is parsed JSON."""
        view = entry.view(view)
        if view == "output":  # A model's validator is no judge of its dumps.
            return issues(entry.views[view], value, self._definitions)
        tool = entry.tool
        type_ = self._args(tool) if tool else entry.views[view]
        try:
            found = issues(type_, value, self._definitions, self._judges)
        except (TypeError, ValueError, AttributeError):
            # A contract's rule met a value that Pydantic would have converted, such as `"1"` for an integer.
            if not (found := issues(entry.views[view], value, self._definitions)):
                raise
        return found or (self._violations(tool, value) if tool else [])

    def unchecked(self, tool: ir.Tool) -> list[str]:
        """The codes of the clauses that need the host, and of the validators of a model that cannot be run whole."""
        shape = self._args(tool)
        fields = shape.fields if isinstance(shape, ir.Object) else ()
        judged = {field.name for field in fields if _id_of(tool, field) in self._judges}
        gaps = () if tool.args.id in self._judges else self._definitions[tool.args.id].gaps
        lost = {gap.code for gap in gaps if gap.code == "loss/validator" and gap.member not in judged}
        return [*(rule.code for rule in tool.requires if _needs_host(rule)), *lost]

    def _violations(self, tool: ir.Tool, args: Any) -> list[Issue]:
        rules = [rule for rule in tool.requires if not _needs_host(rule)]
        # Clauses read values as they were sent, so `"1"` cannot stand for 1 here.
        if rules and (misspelt := issues(tool.args, args, self._definitions)):
            return misspelt
        refusals = ((rule, interpreter_of(self._definitions).refusal(rule, {"args": args})) for rule in rules)
        return [Issue(why.at, why.code or rule.code, why.message) for rule, why in refusals if why]

    def _args(self, tool: ir.Tool) -> ir.Type:
        """A function's arguments have no model, so Pydantic judges each by its own annotation."""
        shape, signature = self._definitions[tool.args.id].type, self._signatures.get(tool.full_name)
        if tool.args.id in self._judges or not signature or not isinstance(shape, ir.Object):
            return tool.args
        if tool.full_name not in self._arguments:
            parameters = {parameter.name: parameter for parameter in signature.parameters}
            fields = []
            for field in shape.fields:
                # Fields from a hand-written model, less its hidden ones, are not the parameters of the same names.
                if (parameter := parameters.get(field.name)) and field.span == parameter.span:
                    id_ = _id_of(tool, field)
                    self._judges[id_] = self._parameter(parameter, field.type, signature.module)
                    field = replace(field, type=ir.Ref(id_))
                fields.append(field)
            self._arguments[tool.full_name] = replace(shape, fields=tuple(fields))
        return self._arguments[tool.full_name]

    def _parameter(self, parameter: Parameter, declared: ir.Type, module: str) -> Judge:
        pydantic = _Pydantic(Original(*self._annotations.schema(bare_type(parameter), module, parameter.span), {}))

        def judge(value: Any) -> list[Issue]:
            found = pydantic(value)
            # The contract says more than the annotation of a class with no JSON form, and of `x: int = None`.
            if (found and value is None) or any(issue.code in _NOT_JSON for issue in found):
                return issues(declared, value, self._definitions)
            return found

        return judge


def _id_of(tool: ir.Tool, field: ir.Field) -> str:
    return f"{tool.full_name}({field.name})"


def _needs_host(rule: ir.Rule) -> bool:
    """Whether a clause reads the context, or calls one of the host's predicates."""
    return any(
        isinstance(node, ir.Predicate) or (isinstance(node, ir.Var) and node.name == "context")
        for node in ir.subexpressions(rule.test)
    )


class _Pydantic:
    def __init__(self, original: Original) -> None:
        self._original = original

    @cached_property
    def _validate(self) -> Callable[[str], object]:
        original = self._original
        model = (class_node(original.node) or {}).get("cls")
        if model and is_model(model) and original.node.get("ref") == _ref_of(model):
            validate: Callable[[str], object] = model.model_validate_json  # It may be overridden.
            return validate
        config: Any = dict(original.config)
        return SchemaValidator(original.whole_schema(), config).validate_json

    def __call__(self, value: Any) -> list[Issue]:
        try:
            self._validate(json.dumps(value))
        except ValidationError as refusal:
            errors = refusal.errors(include_url=False, include_context=False)
            return list(dict.fromkeys(Issue(_path(error, value), error["type"], error["msg"]) for error in errors))
        except (Exception, SystemExit) as cause:
            return [Issue((), "validator_failed", f"A validator raised {type(cause).__name__}: {cause}")]
        return []


def _ref_of(model: Any) -> object:
    """Of the node that is the model itself, without what an annotation around it adds."""
    try:
        schema = compat.model_schema(model)
    except NameError:  # It is built only inside another.
        return None
    top = schema["schema"] if schema["type"] == "definitions" else schema
    return top.get("schema_ref") or top.get("ref")


def _path(error: ErrorDetails, value: Any) -> ir.Path:
    """The steps of Pydantic's location that lead into the value. The others label the members of unions."""
    steps = error["loc"]
    absent = steps[-1:] if error["type"].startswith("missing") else ()
    reached: dict[ir.Path, Any] = {(): value}
    for step in steps[: len(steps) - len(absent)]:
        reached |= {(*path, step): part[step] for path, part in reached.items() if _holds(part, step)}
        reached = {path: reached[path] for path in sorted(reached, key=len)[-_READINGS:]}
    return (*max(reached, key=lambda path: (reached[path] == error["input"], len(path))), *absent)


def _holds(part: Any, step: str | int) -> bool:
    if isinstance(part, list):
        return isinstance(step, int) and -len(part) <= step < len(part)
    return isinstance(part, dict) and step in part
