"""One tool, from its signature and settings to the IR."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import replace
from typing import Any, Never, cast

from pydantic import RootModel

from contractc import ir
from contractc.decorator import ToolSettings
from contractc.diagnostics import CompileError, error, suggestion
from contractc.frontends.functions.configuring import full_name, imported
from contractc.frontends.functions.found import DiscoveredTool, Sent
from contractc.frontends.functions.injection import is_injected
from contractc.frontends.functions.objects import bare_type, lower_model_without, lower_parameters
from contractc.frontends.functions.results import retyped, sent_result
from contractc.frontends.functions.signature import Parameter, Signature, parameter
from contractc.frontends.functions.withholding import description, public
from contractc.frontends.pydantic import compat
from contractc.frontends.pydantic.annotations import annotation_key
from contractc.frontends.pydantic.constraints import loosened
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.identity import Identity
from contractc.frontends.pydantic.offered import Unusable
from contractc.frontends.pydantic.reader import Reader
from contractc.frontends.pydantic.schemas import RECORDS, class_node, fields_of, followed
from contractc.frontends.pydantic.scope import Scope
from contractc.frontends.pydantic.skipping import is_skipped
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import unadorned
from contractc.frontends.python.exports import Export
from contractc.ir.tools import pascal_case

Results = dict[Hashable, ir.Ref]
"""Tools that return the same annotation share a holder."""


class ToolLowering:
    """Queues a tool's definitions with the reader.

    Each type beside the arguments is lowered as the one field of a holder, so that it is settled as any field is.
    Once the reader has finished, `completed` takes those types back out.
    """

    def __init__(
        self, reader: Reader, found: DiscoveredTool, signature: Signature, settings: ToolSettings, results: Results
    ) -> None:
        self._results = results
        self.holders: dict[str, tuple[str, ir.Span | None]] = {}
        """The definition's id and where the type is written, by the attribute of `ir.Tool`."""
        shown = public(found, signature, settings, reader.outlines.provenance)
        self._reader, self._found, self._signature, self._settings = (
            reader,
            shown.found,
            shown.signature,
            shown.settings,
        )
        self._wire = shown.found.wire
        self._name = full_name(found.name, settings)
        self._gaps = list(shown.gaps)
        self._wrapped: ir.Ref | None = None

    def tool(self, may_lack: Collection[str] = ()) -> ir.Tool:
        """`may_lack` holds the hidden parameters that were not named for this tool in particular."""
        settings, signature = self._settings, self._signature
        sent = sent_result(signature.result, self._wire)
        returned = retyped(signature.result, sent.bare if sent.wrapped is Never else sent.wrapped)
        self._gaps += (replace(gap, span=signature.span) for gap in self._wire.gaps)
        args, result = self._args(may_lack), self._result(sent)
        interrupt_args = self._given("interrupt_args", settings.interrupt_args, "output")
        resume = self._given("resume", settings.resume, "input")
        waits = interrupt_args is not None or resume is not None
        if waits and settings.is_interrupt is False:
            raise self._error("tool/settings", "has `interrupt_args` or `resume`, so `is_interrupt` cannot be false.")
        metadata = plain_json(dict(settings.metadata)) if settings.metadata else ir.Json("{}")
        if metadata is None:
            raise self._error("tool/settings", "has `metadata` that JSON cannot hold.")
        return ir.Tool(
            name=settings.name or self._found.name,
            cluster=settings.cluster or None,
            module=signature.module,
            args=args,
            result=result,
            notes=ir.Notes(
                description(self._found, signature, settings), self._found.title, deprecated=signature.deprecated
            ),
            result_notes=ir.Notes(returned.description),
            is_interrupt=waits or bool(settings.is_interrupt),
            interrupt_args=interrupt_args,
            resume=resume,
            needs_data_proxy=bool(settings.needs_data_proxy),
            metadata=metadata,
            gaps=tuple(self._gaps),
            span=signature.span,
        )

    def completed(self, tool: ir.Tool, definitions: Mapping[str, ir.Definition]) -> ir.Tool:
        """The tool with the type and the gaps of each holder in place of its reference."""
        types: dict[str, Any] = {}
        gaps = list(tool.gaps)
        for part, (id_, span) in self.holders.items():
            holder = definitions[id_]
            [field] = cast(ir.Object, holder.type).fields
            types[part] = ir.union(field.type, self._wrapped) if part == "result" and self._wrapped else field.type
            gaps += (replace(gap, span=span) if gap.span == field.span else gap for gap in holder.gaps)
        return replace(tool, **types, gaps=tuple(gaps))

    def _args(self, may_lack: Collection[str]) -> ir.Ref:
        signature, wire = self._signature, self._wire
        hidden = {*(self._settings.hidden or ()), *wire.hidden, *(p.name for p in signature.parameters if p.injected)}
        if self._settings.args is not None:
            return self._hand_written(self._imported("args", self._settings.args), hidden, may_lack)
        if sole := next((each for each in signature.parameters if each.name == wire.flattened), None):
            return self._flattened(unadorned(sole.annotation), may_lack)
        self._check_hidden((wire.args_schema or {}).get("properties", ()), may_lack)
        if wire.args_schema is not None and (
            given := self._by_schema(_without(wire.args_schema, hidden), "args", "input")
        ):
            return cast(ir.Ref, given)
        if (many := signature.var_positional) and many.name not in hidden:
            message = f"`*{many.name}` cannot be given by name, so it is left out. Take a list, or hide it."
            self._gaps.append(ir.Gap("loss/arguments", message, many.name, span=many.span))
        shown = [each for each in signature.parameters if each.name not in hidden and not self._is_skipped(each)]
        rest = signature.var_keyword
        rest = rest if rest and wire.fills_rest and rest.name not in hidden else None
        annotations = self._reader.annotations
        return self._made(
            "args",
            "input",
            lambda scope: lower_parameters(shown, annotations, scope, extra=wire.extra, rest=rest, keys=wire.keys),
        )

    def _flattened(self, model: Any, may_lack: Collection[str]) -> ir.Ref:
        if not (isinstance(model, type) and issubclass(model, RootModel)):
            return self._hand_written(model, set(self._settings.hidden or ()), may_lack)
        message = f"Its arguments are the root model `{model.__name__}`, so any are accepted. Use a model with fields."
        self._gaps.append(ir.Gap("loss/arguments", message, span=self._signature.span))
        return self._made("args", "input", lambda scope: ir.Object((), "allow"))

    def _is_skipped(self, each: Parameter) -> bool:
        return is_skipped(*self._reader.annotations.schema(bare_type(each), self._signature.module, each.span))

    def _hand_written(self, model: Any, hidden: set[str], may_lack: Collection[str]) -> ir.Ref:
        node, shared = self._reader.annotations.schema(model, self._signature.module, self._signature.span)
        record = class_node(followed(node, shared))
        if not record or record["type"] not in RECORDS or record.get("root_model"):
            raise self._error("tool/settings", "needs a model, dataclass or TypedDict with fields as its `args`.")
        fields = fields_of(record)
        self._check_hidden(fields, may_lack)
        hidden.update(name for name, field in fields.items() if is_skipped(field["schema"], shared))
        for name, info in compat.field_infos(model).items():
            if is_injected(info.rebuild_annotation(), info.default):
                hidden.add(name)
            elif self._wire.alias_loss and name not in hidden and not _takes_name(model, name, info):
                self._gaps.append(ir.Gap("loss/key", self._wire.alias_loss, name, span=self._signature.span))
        if hidden.isdisjoint(fields):
            cls = record["cls"]
            return self._reader.reference(Export(model.__name__, model, cls.__module__), "input")
        return self._made("args", "input", lambda s: lower_model_without(model, hidden, self._reader.annotations, s))

    def _check_hidden(self, fields: Collection[str], may_lack: Collection[str]) -> None:
        signature = self._signature
        parameters = (*signature.parameters, signature.var_positional, signature.var_keyword)
        for name in self._settings.hidden or ():
            known = [*(each.name for each in parameters if each), *fields]
            if name not in known and name not in may_lack:
                raise self._error("tool/parameter", f"has no parameter `{name}` to hide.{suggestion(name, known)}")

    def _result(self, sent: Sent) -> ir.Type:
        wire, returned = self._wire, self._signature.result
        if wire.result_schema is not None and (given := self._by_schema(wire.result_schema, "result", "output")):
            return given
        if sent.loss:
            self._gaps.append(ir.Gap("loss/result", sent.loss, "result", span=returned.span))

        def made(annotation: Any) -> ir.Ref:
            def build(scope: Scope) -> ir.Type:
                holder = lower_parameters([retyped(returned, annotation)], self._reader.annotations, scope)
                return holder if wire.result_model else loosened(holder)  # Nothing else checks what it returns.

            return self._made("result", "output", build, wire.transport)

        if sent.wrapped is not Never:
            self._wrapped = made(sent.wrapped)
            if sent.bare is Never:
                return self._wrapped
        module = self._signature.module
        key = (annotation_key(sent.bare, module), module, wire.transport, wire.result_model is None)
        if key not in self._results:
            self._results[key] = made(sent.bare)
        ref = self._results[key]
        self.holders["result"] = (ref.id, returned.span)
        return ref

    def _by_schema(self, schema: Mapping[str, Any], part: str, view: ir.View) -> ir.Type | None:
        """None for one that cannot be used, and then the function stands for it."""
        name, span = pascal_case(f"{self._name}_{part}"), self._signature.span
        modules = [self._signature.module, self._found.home, self._wire.schema_module]
        try:
            type_, gaps = self._reader.findings.offered.lower(schema, name, modules, span, view, self._name)
        except Unusable as cause:
            kind, message = cause.args
            self._gaps.append(ir.Gap(f"loss/{kind}", message, part, span=span))
            return None
        self._gaps += gaps
        return type_

    def _given(self, part: str, given: Any, view: ir.View) -> ir.Type | None:
        if given is None:
            return None
        field = parameter(part, self._imported(part, given), span=self._signature.span)
        ref = self._made(part, view, lambda scope: lower_parameters([field], self._reader.annotations, scope))
        self.holders[part] = (ref.id, field.span)
        return ref

    def _made(
        self, part: str, view: ir.View, build: Callable[[Scope], ir.Type], transport: Transport | None = None
    ) -> ir.Ref:
        name = pascal_case(f"{self._name}_{part}")
        module = self._signature.module
        who = Identity(f"{module}:{name}[{self._name}]", name, name, module, ir.NO_NOTES, self._signature.span)
        return self._reader.made_for(self._name, who, view, build, transport)

    def _imported(self, part: str, given: Any) -> Any:
        return imported(given, f"`{part}` of the tool `{self._name}`", self._signature.span)

    def _error(self, code: str, rest: str) -> CompileError:
        return error(code, f"The tool `{self._name}` {rest}", subject=self._name, span=self._signature.span)


def _without(schema: Mapping[str, Any], hidden: Collection[str]) -> Mapping[str, Any]:
    shown = dict(schema)
    if isinstance(properties := schema.get("properties"), Mapping):
        shown["properties"] = {key: each for key, each in properties.items() if key not in hidden}
    if isinstance(required := schema.get("required"), list):
        shown["required"] = [key for key in required if not (isinstance(key, str) and key in hidden)]
    return shown


def _takes_name(model: Any, name: str, info: Any) -> bool:
    config = getattr(model, "model_config", {})
    choices = getattr(info.validation_alias, "choices", [info.validation_alias or name])
    return bool(name in choices or config.get("validate_by_name") or config.get("populate_by_name"))
