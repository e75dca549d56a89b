"""Validators that run before their value is read: they become steps."""

from dataclasses import dataclass, field, replace
from functools import partial

from pydantic import ValidationError

from contractc import ir
from contractc.frontends.pydantic.schemas import RECORDS, choices_of, class_node, fields_of, function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.user_code import own_methods, wrappers
from contractc.frontends.pydantic.validators.arguments import arguments
from contractc.frontends.pydantic.validators.coercion import NODES
from contractc.frontends.pydantic.validators.context import RECORD, Context, Preparation
from contractc.frontends.pydantic.validators.fields import field_node, opening_steps
from contractc.frontends.pydantic.validators.kinds import KINDS, alternatives, holds_objects, json_type, kinds_of
from contractc.frontends.pydantic.validators.running import (
    ACCEPT,
    INVALID,
    Program,
    as_rules,
    interpret,
    invoke,
    name_of,
    parameter_of,
    reads_record,
    with_messages,
)
from contractc.frontends.pydantic.validators.strictness import Strictness, has_strict_part
from contractc.frontends.pydantic.validators.use_default import offer_default
from contractc.frontends.pydantic.validators.wire import Wire
from contractc.pyeval import types
from contractc.pyeval.calls import REST
from contractc.pyeval.encoding import coerce, type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import class_of, is_altered, is_held_as, is_possible
from contractc.pyeval.primitives.comparisons import equal
from contractc.pyeval.signals import PathEnded, Reason
from contractc.pyeval.values import Bound, Choice, Constant, Error, Instance, Symbolic, Value, narrow
from contractc.rules import conjoin, negate, passes
from contractc.rules.logic import ZERO, either, make, uncast
from contractc.rules.sorts import ANY

VALUE = ir.Var("value", ANY)
_SENT, _UNCHANGED = Symbolic(VALUE, types.JSON), ir.Return(VALUE)


class _NeedsTests(Exception):
    """A `wrap` validator has results of its own, so the step must ask the type about the handler's too."""


@dataclass
class _Run:
    """One translation of a step."""

    node: Node
    context: Context
    is_lax: bool
    only_objects: bool = False
    tests_always: bool = False
    doubtful: set[str] | None = field(default_factory=set)
    own_results: list[types.Type] = field(default_factory=list)
    lost: Reason | None = None
    has_tests: bool = False
    keeps_input: bool = False
    makes_value: bool = False
    """Whether it hands on anything of its own, even if only for the type to refuse."""
    leaves_coercion: bool = False
    changes_others: bool = False
    """Whether it may hand on something else in place of a value that is not an object."""

    def path(self, m: Machine) -> None:
        if self.only_objects:
            m.branch(negate(make("is_map", VALUE)), lambda: self.hand_on(m, _SENT))
        node, hand_on = self.node, partial(self.hand_on, m)
        if "function" in node and not node.get("is_init"):
            offer_default(m, node, self.context)
        if node["type"] == "enum":
            is_missing = negate(ir.Fits(VALUE, node["listed"]))
            m.branch(is_missing, lambda: hand_on(m.call(Constant(node["cls"]), [_SENT])), partial(hand_on, _SENT))
        elif node["type"] == "tagged-union":
            invoke(m, node["discriminator"], [_SENT], partial(self.pick, m))
        elif node["type"] == "function-before":
            invoke(m, function_of(node), arguments(m, node, self.context, RECORD, _SENT), hand_on)
        elif node.get("is_init") and own_methods(node["cls"], "__new__"):
            self.own_results.append(types.OPAQUE)
            hand_on(m.unknown("`__new__` may build another class"))
        elif node.get("is_init"):
            m.hooks["__init__"] = self.base_init
            own, skipped = Instance(next(m.ids), node["cls"]), "it does not call its base's"
            invoke(m, function_of(node), [own], lambda _: hand_on(m.unknown(skipped)), **{REST: _SENT})
        else:
            given = arguments(m, node, self.context, RECORD, _SENT, Bound(self.handler))
            invoke(m, function_of(node), given, partial(self.give, m))

    def base_init(self, m: Machine, own: Value, /, **data: Value) -> None:
        """Stands for `BaseModel.__init__`."""
        self.hand_on(m, m.call(Constant(dict), [data.pop(REST)] if REST in data else [], data))

    @property
    def target(self) -> Node:
        inner: Node = self.node.get("schema") or {"type": "any"}
        return inner

    def hand_on(self, m: Machine, value: Value, *, is_checked: bool = True) -> None:
        """End the step with what the type is to check."""
        again = partial(self.hand_on, m, is_checked=is_checked)
        if isinstance(value, Choice):
            m.branch(value.test, partial(again, value.then), partial(again, value.otherwise))
        is_map = make("is_map", VALUE)
        if value == _SENT and is_altered(m, _SENT) and is_possible(m, is_map):
            m.branch(negate(is_map), partial(again, value))
        wire = Wire(m, self.context, is_lenient=True, is_lax=self.is_lax and is_checked, is_checked=is_checked)
        result = self.json(wire, value)
        self.own_results += wire.notes.unchecked
        if m.why_unknown(result) and (other := self.stand_in(m, value)):
            result, self.doubtful, self.keeps_input = other, None, True  # Only a later validator could mind.
        if why := m.why_unknown(result):
            self.lost, result = self.lost or why, VALUE
            if is_possible(m, is_held_as(VALUE, kinds_of(self.target, self.context))):
                self.doubtful = None
        elif wire.notes.doubtful:
            self.lost = self.lost or next(iter(wire.notes.doubtful.values()))
            self.doubtful = None if self.doubtful is None else self.doubtful | wire.notes.doubtful.keys()
        result = VALUE if uncast(result) == VALUE else result
        is_other = value != _SENT and (result != VALUE or bool(why))
        self.changes_others |= is_other and is_possible(m, negate(make("is_map", VALUE)))
        m.block.append(ir.Return(result))
        raise PathEnded

    def stand_in(self, m: Machine, value: Value) -> ir.Expr | None:
        """What does as well as a result of which only the class is known, if the type takes any of that class."""
        bare = {node["type"] for node in alternatives(self.target, self.context) if len(node) == 1}
        is_number = make("is_number", VALUE)
        if NODES.get(class_of(value) or object) in bare & {"float", "decimal"} and is_possible(m, is_number):
            return either(m.simplify(is_number), VALUE, coerce(ZERO, ANY), ANY)
        return VALUE if "any" in bare and "schema" in self.node else None

    def json(self, wire: Wire, value: Value) -> ir.Expr:
        is_python = bool(self.node.get("is_init"))
        if value == _SENT and not (wire.is_lax or is_altered(wire.m, _SENT)):
            if wire.is_checked:
                Strictness(wire.m, is_python).check(value, self.target, self.context)
            return VALUE
        is_sent = isinstance(value, Symbolic) and types.is_json(value.type) and uncast(value.expr) == VALUE
        self.makes_value |= not is_sent
        result = wire.validated(value, self.target, is_python=is_python)
        self.keeps_input |= wire.notes.is_ambiguous
        self.leaves_coercion |= wire.notes.leaves_coercion
        self.doubtful = None if wire.notes.has_subclass else self.doubtful
        return result

    def handler(self, m: Machine, value: Value, outer_location: Value | None = None) -> Value:
        if not (self.tests_always or m.catches(ValidationError)):
            self.hand_on(m, value)
        if self.is_on_record:
            m.may_raise("it catches the errors of its own model")
            return m.unknown("it catches the errors of its own model")
        self.has_tests = True
        # Only a scalar is coerced here. Pydantic may still take a list or an object that is given up on.
        self.keeps_input |= not kinds_of(self.target, self.context).isdisjoint(("list", "map"))
        sent = m.let(self.json(Wire(m, self.context, is_lax=True), value), "_sent")
        misfit = Error(ValidationError, (INVALID,))
        m.branch(negate(self.fits(m, sent)), lambda: m.throw(misfit))
        return Symbolic(sent, self.handler_type)

    def fits(self, m: Machine, sent: ir.Expr) -> ir.Expr:
        """Whether the handler takes a value. A type with a loss can say only that it does not, if even that."""
        context, gaps = self.context, list[ir.Gap]()
        for node in wrappers(self.target):
            before = node["type"] != "function-after" and context.preparation(node).reads_record
            if before or (node["type"] != "function-before" and context.check(node).reads_record):
                return m.unknown_test("it catches the errors of a validator that reads `info.data`")
        test = ir.Fits(sent, context.lower(self.target, gaps))
        if not gaps:
            return test
        doubt = m.unknown_test("it catches errors that are not translated")
        return doubt if any(gap.respells for gap in gaps) else conjoin(test, doubt)

    @property
    def handler_type(self) -> types.Decoded:
        """The type of what the handler returns."""
        inner = self.context.decoder(self.target)
        wrapped = types.Decoded(ANY, lambda m, expr: narrow(expr, inner), (inner,))
        return self.context.memoize("handler_type", self.node, lambda: wrapped)

    @property
    def is_on_record(self) -> bool:
        owner = class_node(self.node)
        return owner is not None and owner["type"] in RECORDS and "ref" not in self.target

    def give(self, m: Machine, result: Value) -> None:
        """End the step with what a `wrap` validator returns."""
        if isinstance(result, Choice):
            m.branch(result.test, lambda: self.give(m, result.then), lambda: self.give(m, result.otherwise))
        if isinstance(result, Symbolic) and result.type is self.handler_type:
            m.block.append(ir.Return(result.expr))
            raise PathEnded
        if not (self.tests_always or self.is_on_record):
            raise _NeedsTests
        if isinstance(result, Constant):
            self.own_results.append(types.singleton(result.value))
        elif result == _SENT and not is_altered(m, _SENT):
            kinds = (kind for kind in KINDS if is_possible(m, is_held_as(VALUE, [kind])))
            self.own_results.append(json_type(kinds, None, self.context))
        else:
            self.own_results.append(type_of(m, result))
        self.hand_on(m, result, is_checked=False)

    def pick(self, m: Machine, tag: Value) -> None:
        """End the step of a callable discriminator."""
        tag = m.bind(tag, "_tag")
        # A parser goes by what fits, and may drop the keys by which this goes.
        self.keeps_input = sum("map" in kinds_of(choice, self.context) for choice in choices_of(self.node)) > 1

        def member(name: object, choice: Node) -> None:
            error = Error(ValueError, (f"not a valid {getattr(name, 'value', name)}",))
            m.branch(negate(ir.Fits(VALUE, self.context.lower(choice))), lambda: m.throw(error))
            self.hand_on(m, _SENT)

        for name, choice in self.node["choices"].items():
            m.branch(equal(m, tag, Constant(name)), partial(member, name, choice))
        m.throw(Error(ValueError, (self.node.get("custom_error_message") or "matches none of the expected tags",)))


def must_coerce(node: Node, context: Context) -> bool:
    """Whether a field's step may be given a scalar that an earlier one has made, and counts on Pydantic to coerce."""
    record, name = context.record, context.member
    if not (record and name is not None and name in fields_of(record)):
        return False
    own = [each for each in wrappers(field_node(record, name, context)["schema"]) if each["type"] != "function-after"]
    at = next((at for at, each in enumerate(own) if each is node), None)
    if at is None:
        return False
    earlier = [(each, replace(context, member=None)) for each in opening_steps(record, context)]
    earlier += [(each, context) for each in own[:at]]
    return any(where.preparation(each).leaves_coercion for each, where in earlier)


def preparation(node: Node, context: Context, *, is_lax: bool) -> Preparation:
    run = _Run(node, context, is_lax, only_objects=bool(node.get("is_init")))
    program, machine = interpret(context, lambda m: _noting_tests(run, m), _UNCHANGED)
    if run.tests_always:
        run = _Run(node, context, is_lax, tests_always=True)
        program, machine = interpret(context, run.path, _UNCHANGED)
    elif not (run.only_objects or run.changes_others or _is_idle(program)) and kinds_of(run.target, context) == {"map"}:
        # The type refuses whatever else is sent, so the step need not say what Python does with it.
        run = _Run(node, context, is_lax, only_objects=True)
        program, machine = interpret(context, run.path, _UNCHANGED)
    lost_result = run.lost or program.lost_result
    found = Preparation(
        reads_record=reads_record(program.body),
        changes=tuple(dict.fromkeys(machine.changes)),
        doubtful=None if program.lost_result or run.doubtful is None else frozenset(run.doubtful),
        own_results=types.join(*run.own_results),
        leaves_coercion=run.leaves_coercion,
        is_whole=run.has_tests,
        lost=program.lost_refusal or lost_result,
        respells=bool(lost_result),
    )
    if _is_idle(program):
        return found
    returns = {each for each in ir.statements(program.body) if isinstance(each, ir.Return)}
    only_checks = returns <= {_UNCHANGED} and not (found.reads_record or lost_result or run.makes_value)
    is_before = node["type"] == "function-before"
    if is_before and only_checks and (rules := _as_rules(node, context, is_lossy=bool(found.lost))) is not None:
        return replace(found, rules=rules)
    name = _step_name(node)
    inputs = {VALUE: parameter_of(node) if "function" in node and not node.get("is_init") else "data", RECORD: "data"}
    result = passes.to_expression(with_messages(program.body), name, inputs, ANY)
    return replace(found, step=ir.Step(result, name, keeps_input=run.keeps_input))


def _step_name(node: Node) -> str:
    if node["type"] == "enum":
        return "missing"
    name = getattr(node["discriminator"], "__name__", "") if node["type"] == "tagged-union" else ""
    name = name or name_of(node)
    return name if name.isidentifier() else "pick"


def _noting_tests(run: _Run, m: Machine) -> None:
    try:
        run.path(m)
    except _NeedsTests:
        run.tests_always = True


def _is_idle(program: Program) -> bool:
    return program.body == (_UNCHANGED,)


def _as_rules(node: Node, context: Context, *, is_lossy: bool) -> tuple[ir.Rule, ...] | None:
    """A `before` validator that only checks, as rules on the values that its type takes. A parser may alter objects."""
    if holds_objects(node["schema"], context) or has_strict_part(node["schema"], context):
        return None
    given = json_type(kinds_of(node["schema"], context), node["schema"], context)
    value = ir.Var("value", types.sort_of(given))

    def path(m: Machine) -> None:
        def finish(result: Value) -> None:
            m.block.append(ACCEPT)
            raise PathEnded

        invoke(m, function_of(node), arguments(m, node, context, None, Symbolic(value, given)), finish)

    program, _ = interpret(context, path, ACCEPT)
    has_lost_more = program.has_failed or (program.lost_refusal and not is_lossy)
    return None if has_lost_more else as_rules(program.body, node, value)
