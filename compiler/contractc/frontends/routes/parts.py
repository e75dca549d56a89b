"""The definitions and gaps that one route gathers while it is lowered."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from contractc import ir
from contractc.ir.drafts import Draft
from contractc.ir.tools import pascal_case


@dataclass
class Parts:
    route: str
    module: str
    span: ir.Span | None
    definitions: dict[str, ir.Definition]
    """All that there are, by id."""
    drafts: list[Draft] = field(default_factory=list)
    gaps: list[ir.Gap] = field(default_factory=list)

    def add(
        self,
        suffix: str,
        type_: ir.Type,
        view: ir.View,
        gaps: Iterable[ir.Gap] = (),
        fingerprints: Iterable[ir.Fingerprint] = (),
    ) -> ir.Ref:
        name = pascal_case(self.route) + suffix
        origin = f"{self.module}:{name}[{self.route}]"
        self.definitions[origin] = made = ir.Definition(
            origin, origin, name, name, self.module, type_, (view,), gaps=tuple(dict.fromkeys(gaps)), span=self.span,
            fingerprints=tuple(dict.fromkeys(fingerprints)), route=self.route,
        )  # fmt: skip
        self.drafts.append(Draft(made, origin))
        return ir.Ref(origin)

    def lose(self, kind: str, message: str, member: str | None = None, span: ir.Span | None = None) -> None:
        self.gaps.append(ir.Gap(f"loss/{kind}", message, member, span=span or self.span))

    def opened(self, type_: ir.Type) -> ir.Type:
        """What a name stands for."""
        while isinstance(type_, ir.Ref):
            type_ = self.definitions[type_.id].type
        return type_

    def resolve(self, type_: ir.Type) -> ir.Type:
        """The node under any names and rules."""
        while isinstance(type_ := self.opened(type_), ir.Checked):
            type_ = type_.inner
        return type_
