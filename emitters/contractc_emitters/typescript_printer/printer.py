"""Rules, steps and limits as functions over JSON values."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from importlib import resources

from contractc.api import Helpers, ir, layout, patterns
from contractc_emitters import zod
from contractc_emitters.typescript_printer.checks import checks
from contractc_emitters.zod import rules, syntax
from contractc_emitters.zod.plan import Plan
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.terms import or_null

OPERATIONS = frozenset(zod.EMITTER.operations)
"""What a `Printer` prints beyond the core operations."""


def literal(value: object) -> str:
    """A JSON value as an expression on one line. A user's text stays text."""
    return layout.flat(syntax.value(value)) or ""


def comment(notes: ir.Notes, width: int = 100) -> list[str]:
    """The lines of a doc comment; none if there is nothing to say."""
    return syntax.doc_comment(notes, width)


class Printer:
    """Prints for one module, which imports its helpers from `./runtime`.

    `test_of` gives code for a function that says whether a value fits a type. `taken` has the module's own names, other
    than each definition's, and that with `Schema` after it. Whatever prints a pattern may raise `Untranslatable`.
    """

    def __init__(
        self, contract: ir.Contract, test_of: Callable[[ir.Type], str], *, taken: Collection[str] = (), width: int = 100
    ) -> None:
        self._scope = Scope(Plan(replace(contract, tools=(), routes=()), zod.Options(width=width)))
        self._own = (resources.files(__package__) / "plain.ts").read_text(encoding="utf-8")
        for old, new in self._scope.plan.renamed.items():
            self._own = syntax.renamed(self._own, old, new)
        self._scope.locals |= {*taken, *Helpers(self._own).names}
        self._test_of = test_of

    def checks(self, node: ir.Type) -> list[str]:
        """Functions from a value of the node's JSON kind to `{ message, path }`, or to undefined if it passes.

        Run them in order, up to the first failure. They leave out children, a number's bounds and an array's length.
        """
        return list(map(self._text, checks(self._scope, node)))

    def rule(self, rule: ir.Rule) -> str:
        """The same for a rule. It reads the value as it was sent, once that is otherwise valid."""
        self._prepare((rule.test, *rule.holes))
        rule, names = rules.declared(self._scope, rule, self._test_of, {}), rules.on_data(self._scope)
        test = syntax.arrow(rules.parameter(rule.test), names.test(rule.test).doc, "boolean")
        text = names.message(rule.message)
        message = syntax.arrow(rules.parameter(*rule.holes), text, "string") if rule.holes else text
        place = [syntax.value(rule.at)] if rule.at else []
        return self._text(syntax.call(self._scope.helper("ruleCheck"), test, message, *place))

    def steps(self, steps: Sequence[ir.Step]) -> str:
        """A function from any JSON value to `{ value }` with what the steps make of it, or to `{ message, path }`."""
        self._prepare([step.result for step in steps])
        pairs = []
        for step in steps:
            result = rules.declared(self._scope, ir.Rule(step.result, step.code, ()), self._test_of, {}).test
            run = syntax.arrow(
                rules.parameter(result), or_null(rules.on_data(self._scope).value(result)).doc, "unknown"
            )
            pairs.append(syntax.array([run, syntax.value(step.at)]))
        return self._text(syntax.call(self._scope.helper("stepsRun"), *pairs))

    def declarations(self) -> list[str]:
        """The import and the top-level blocks that the code so far needs above it."""
        names = layout.bracketed("{", sorted(self._scope.helpers), "}", edge=layout.LINE)
        imports: list[Doc] = [["import ", names, ' from "./runtime";']] if self._scope.helpers else []
        return list(map(self._text, [*imports, *self._scope.pending]))

    def runtime(self) -> str:
        """The text of `runtime.ts`: the helpers that the code so far uses."""
        shared, own = self._scope.plan.helpers, Helpers(self._own).names
        kept = (block for block in shared.select(shared.names) if own.isdisjoint(Helpers(block).names))
        blocks = Helpers(*kept, self._own).select(name.removeprefix("type ") for name in self._scope.helpers)
        return "\n\n".join(blocks or ["export {};"]) + "\n"

    def _prepare(self, roots: Iterable[ir.Expr]) -> None:
        """Fails before anything is declared, and has the emitter spell the tests of types."""
        roots = tuple(roots)
        for used in rules.patterns_in(roots):
            patterns.to_javascript_groups(used.pattern) if isinstance(used, ir.Regex) else patterns.to_javascript(used)
        for expr in ir.reachable(*roots):
            if isinstance(expr, ir.Fits) and expr.type not in self._scope.names:
                self._scope.names[expr.type] = self._test_of(expr.type)

    def _text(self, doc: Doc) -> str:
        return layout.render(doc, self._scope.plan.options.width, 2)
