"""The checks. Each one passes or gives a finding, and the scores count them."""

from collections.abc import Iterator

from contractc import ir
from contractc.commands.lint.report import Check, Finding, Measure, Report
from contractc.commands.lint.wording import restates
from contractc.diagnostics import Diagnostic, error
from contractc.driver.pipeline import analyse
from contractc.frontends.functions import Signature
from contractc.frontends.functions.signature import EMPTY
from contractc.paths import CONTRACT, JSON, suffix_of
from contractc.settings import Settings

_DESCRIBED_BY: dict[str | None, str] = {CONTRACT: "Write a `///` comment above it.", JSON: "Give it a `description`."}


def lint(settings: Settings) -> tuple[Report, tuple[Diagnostic, ...]]:
    """Beside the report come the diagnostics about the sources."""
    if not settings.sources:
        raise error("usage/sources", "There is nothing to lint. Name a source, or list `sources` in the config.")
    analysed = analyse(settings)
    contract = analysed.contract
    if not contract.tools:
        raise error("source/empty", "The sources have no tools. `--functions` takes a module's functions as tools.")
    checks = {
        tool.full_name: tuple(_ToolChecks(tool, contract, analysed.signatures.get(tool.full_name)).all())
        for tool in contract.tools
    }
    return Report(checks), analysed.diagnostics


class _ToolChecks:
    def __init__(self, tool: ir.Tool, contract: ir.Contract, signature: Signature | None) -> None:
        self._tool, self._contract, self._signature = tool, contract, signature

    def all(self) -> Iterator[Check]:
        tool, signature = self._tool, self._signature
        arguments = self._contract.resolve(tool.args)
        assert isinstance(arguments, ir.Object)
        bare = {each.name for each in signature.parameters if each.annotation is EMPTY} if signature else set()
        description = tool.notes.description or self._contract.by_id[tool.args.id].notes.description
        yield self._description(None, description, tool.span)
        for field in arguments.fields:
            # A hand-written model types what the function does not.
            is_bare = field.name in bare and isinstance(field.type, ir.Unknown)
            yield from self._typing(field.name, field.type, field.span, is_bare=is_bare)
            yield self._description(field.name, field.notes.description or self._words_of(field.type), field.span)
        is_bare = signature is not None and signature.result.annotation is EMPTY
        yield from self._typing("result", tool.result, signature.result.span if signature else None, is_bare=is_bare)

    def _typing(self, member: str, type_: ir.Type, span: ir.Span | None, *, is_bare: bool) -> Iterator[Check]:
        if is_bare:
            yield self._failed(
                "annotations", "unannotated", member, span, "It has no annotation.", "Annotate its type."
            )
            yield Check("schemas", passed=False)  # The one finding says it all.
            return
        yield Check("annotations")
        vague = self._vague_part(type_)
        if isinstance(vague, ir.Opaque):
            fix = "Use a type that has one, map it in the `types` setting, or hide the parameter."
            yield self._failed("schemas", "opaque", member, span, f"`{vague.name}` has no JSON form.", fix)
        elif vague:
            what = "It can be anything." if vague is type_ else "A part of it can be anything."
            yield self._failed("schemas", "any", member, span, what, "Use a model, or a narrower type.")
        else:
            yield Check("schemas")

    def _description(self, member: str | None, text: str, span: ir.Span | None) -> Check:
        if not text:
            fix = "Describe it in the docstring, or in a `Field`." if member else "Write a docstring."
            fix = _DESCRIBED_BY.get(self._suffix, fix)
            return self._failed("descriptions", "undescribed", member, span, "It has no description.", fix)
        if restates(text, member or self._tool.name):
            fix = "Say what it means, and its format or unit." if member else "Say what it does, and when to call it."
            return self._failed(
                "descriptions", "restated", member, span, "Its description only restates its name.", fix
            )
        return Check("descriptions")

    @property
    def _suffix(self) -> str | None:
        """Of the file that declares a tool which has no function."""
        return suffix_of(self._tool.span.file) if self._tool.span and not self._signature else None

    def _failed(
        self, measure: Measure, kind: str, member: str | None, span: ir.Span | None, message: str, fix: str
    ) -> Check:
        subject = f"{self._tool.full_name}.{member}" if member else self._tool.full_name
        return Check(measure, False, Finding(f"lint/{kind}", subject, message, fix, span or self._tool.span))

    def _vague_part(self, type_: ir.Type) -> ir.Type | None:
        """A named type is its author's considered word, so only what is written on the tool is looked into."""
        for node in ir.walk(type_):
            if isinstance(node, ir.Unknown | ir.Opaque):
                return node
            if isinstance(node, ir.Ref) and (made := self._contract.by_id[node.id]).tool:
                return self._vague_part(made.type)
        return None

    def _words_of(self, type_: ir.Type) -> str:
        """A documented model or enum describes the parameter that takes it."""
        type_ = ir.without_null(type_) or type_
        return self._contract.by_id[type_.id].notes.description if isinstance(type_, ir.Ref) else ""
