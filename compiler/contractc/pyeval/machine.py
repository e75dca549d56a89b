"""The control flow of symbolic execution: branches, jumps and exceptions, and the joins of their paths.

A path is followed by ordinary calls, and ends by raising `PathEnded`. `branch` follows both sides of a test and joins
them, `with_label` joins all the jumps to one place, and an exception is a jump to the handler that would catch it.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, zip_longest
from typing import Any, TypeAlias

from contractc import ir
from contractc.provenance import Provenance
from contractc.pyeval.builder import Builder
from contractc.pyeval.frames import IDS, Frame
from contractc.pyeval.merging import merge, test_of
from contractc.pyeval.signals import Crash, Impossible, OutOfFuel, PathEnded, Reason, Unsupported
from contractc.pyeval.state import Change, InputSlot, Label, Loop, Memo, State
from contractc.pyeval.values import KEPT, NONE, UNDEFINED, Entries, Error, Symbolic, Value, boolean, leaves
from contractc.rules import conjoin, disjoin, negate
from contractc.rules.logic import FALSE, NULL, TRUE, Facts, fresh, make, simplify
from contractc.rules.operations import OPERATIONS
from contractc.rules.passes import ELIDED, tidy
from contractc.rules.passes.jumps import exits
from contractc.rules.sorts import ANY, BOOLEAN

UNORDERED = "the order of a set, or of integer keys, is not known"
FUEL = 60_000
"""How many pieces of syntax one validator may evaluate."""
MOST_BRANCHES = 5000
"""And how many it may follow. A little syntax makes many, on a union with many members."""
_MOST_IN_A_PATH = 80

Path: TypeAlias = Callable[[], Value | None]


class Machine(Builder, ABC):
    def __init__(self, provenance: Provenance, host: Any = None) -> None:
        super().__init__()
        self.provenance = provenance
        self.host = host
        """The front-end's own, for the primitives that it registers."""
        self.state = State({}, Facts())
        self.stack: list[ir.Expr | Label | Loop] = []
        """The tests, labels and loops around the current statement."""
        self.handlers: list[tuple[tuple[type[BaseException], ...], Label]] = []
        self.assumes_success = False
        """Whether the code has run before, so that no input which comes here makes it raise."""
        self.takes_result: Callable[[Value], None] | None = None
        """What the next function to start does with each value that it returns, in place of joining them."""
        self.fuel, self.spent = FUEL, 0
        self.unknown_calls = 0
        self._branches = 0
        self.ids = IDS
        self.originals: dict[Hashable, Value] = {}
        """What each `InputSlot` slot held first."""
        self.sources: dict[int, Symbolic] = {}
        """For a `Ref` or `Instance` that stands for a part of the input: that part."""
        self.changes: list[Change] = []
        self.stores = Counter[Hashable]()
        """How often code has altered the list, dict or set in each slot."""
        self.has_changes = False
        """Whether any list or dict of the input has been altered."""
        self.has_read_number = False
        """Whether `float` or `Decimal` was given text, so that a NaN may be one that the input spells."""
        self.escape: Callable[[Error], object] | None = None
        """Ends the validator, for an exception that is no refusal."""
        self.hooks: dict[str, Callable[..., object]] = {}
        """The front-end's own, for this run."""
        self.captured: set[int] = set()
        """The objects that were copied into a list or dict, which would not show a later change."""
        self.aliases: dict[int, list[Value]] = {}
        """For the copy of an object that a loop carries: the parts of the input that it may stand for."""

    @abstractmethod
    def call(
        self, function: Value, args: Sequence[Value] = (), keywords: Mapping[str, Value] | None = None
    ) -> Value: ...

    @abstractmethod
    def attribute(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def helper_name(self) -> str | None:
        """Where the validator is a lambda, the name of the function that it is now calling."""

    def spend(self, fuel: int = 1) -> None:
        self.fuel -= fuel
        self.spent += fuel
        if self.fuel < 0:
            raise OutOfFuel

    def as_expressions(self, path: Callable[[], list[ir.Expr]]) -> list[ir.Expr]:
        """What a path gives, with no statements before it. Raises Unsupported if it needs some."""
        outer, state, self.block = self.block, self.state.assuming(), []
        try:
            results = path()
            body = tidy((*self.block, ir.Return(ir.Call("tuple", tuple(results), ANY))), forced=True)
        finally:
            self.block, self.state = outer, state
        match body:
            case (ir.Return(value),):
                return list(ir.operands(value))
        raise Unsupported("it takes more than an expression")

    # Branches

    def simplify(self, test: ir.Expr) -> ir.Expr:
        return simplify(test, self.state.facts)

    def assume(self, test: ir.Expr) -> None:
        self.state.facts = self.state.facts.assuming(test)

    def branch(self, test: ir.Expr, then: Path, otherwise: Path = lambda: None) -> Value:
        test = self.simplify(test)
        if test in (TRUE, FALSE):
            return (then if test == TRUE else otherwise)() or NONE
        self._branches += 1
        if self._branches > MOST_BRANCHES:
            raise OutOfFuel
        test, before = self.let(test, "_test"), self.state
        first, second = (self._arm(before, when, path) for when, path in ((test, then), (negate(test), otherwise)))
        alive = [arm for arm in (first, second) if arm.value]
        if first.is_impossible != second.is_impossible:
            self.block += (second if first.is_impossible else first).block
        elif first.block or second.block:
            self.block.append(ir.If(test, tuple(first.block), tuple(second.block)))
        if not alive:
            self.state = before
            if first.crash and second.crash:
                raise first.crash
            raise Impossible if first.is_impossible and second.is_impossible else PathEnded
        return self._join([(test, arm.state, arm.value or NONE) for arm in alive])

    def when(self, test: ir.Expr, action: Callable[[], object]) -> None:
        """As `branch`, for a path that is followed only for its effects."""

        def path() -> None:
            action()

        self.branch(test, path)

    def _arm(self, before: State, test: ir.Expr, path: Path) -> "_Arm":
        outer, arm = self.block, _Arm()
        self.state, self.block = before.assuming(test), arm.block
        self.stack.append(test)
        try:
            try:
                arm.value = path() or NONE
            except Crash as crash:
                if self.catches(crash.cls):
                    self.throw(Error(crash.cls))
                arm.crash = crash
                raise Impossible from None
        except Impossible:
            refuses = any(isinstance(each, ir.Refuse) for each in ir.statements(arm.block))
            arm.is_impossible = not (refuses or any(exits(*arm.block)))
        except PathEnded:
            pass
        finally:
            self.stack.pop()
            arm.state, self.block = self.state, outer
        return arm

    def test(self, test: ir.Expr, then: Callable[[], ir.Expr], otherwise: Callable[[], ir.Expr]) -> ir.Expr:
        """As `branch`, for paths that give tests."""
        return test_of(self.branch(test, lambda: boolean(then()), lambda: boolean(otherwise())))

    def _join(self, paths: list[tuple[ir.Expr, State, Value]]) -> Value:
        *earlier, (_, last, value) = paths
        self.state = State(last.slots.copy(), last.facts) if earlier else last
        slots = self.state.slots
        differing: dict[Hashable, None] = {}
        for test, state, other in reversed(earlier):
            value = merge(test, other, value)
            self.state.facts = state.facts.shared_with(self.state.facts)
            for key in _unlike(slots, state.slots):
                ours, theirs = state.slots.get(key), slots.get(key)
                if ours is theirs:
                    continue
                if isinstance(key, Memo):
                    slots.pop(key, None)
                else:
                    missing = self._as_sent(key, ours or theirs) if isinstance(key, InputSlot) else UNDEFINED
                    slots[key] = merge(test, ours or missing, theirs or missing)
                    differing[key] = None
        for key in differing:
            slots[key] = self.bind(slots[key], self.name_of(key), contents=not isinstance(key, tuple))
        return value

    def _as_sent(self, slot: InputSlot, changed: Value | None) -> Value:
        """A dict with some keys changed is merged with the original key by key, so each keeps only its own test."""
        if isinstance(changed, Entries) and changed.base and changed.base in leaves(self.originals.get(slot, NONE)):
            return changed.base
        return KEPT

    def name_of(self, slot: Hashable) -> str:
        """What the author calls the variable or object in a slot."""
        if isinstance(slot, tuple):
            return str(slot[1])
        alike = (each for each in self.state.slots.items() if type(each[1]) is type(slot))
        holders = (key for key, value in alike if isinstance(key, tuple) and value == slot)
        return str(next(holders, (None, "_items"))[1])

    # Jumps

    def with_label(self, label: Label, path: Path) -> Value:
        """Run a path that may jump to its own end. Its value is that of whichever way it gets there."""
        outer, self.block = self.block, []
        self.stack.append(label)
        ended: Exception | None = None
        try:
            try:
                value = path() or NONE
            except Crash as crash:
                if label.arrivals and self.catches(crash.cls):  # The other ways here go on, so it can rise no further.
                    self.throw(Error(crash.cls))
                raise
            label.arrivals.append((TRUE, self._leaving(label), value))
        except (PathEnded, Crash) as cause:
            ended = cause
        finally:
            self.stack.pop()
            inner, self.block = self.block, outer
        jumps = len(label.arrivals) - (ended is None)
        if jumps and inner[-1:] == [ir.Jump("leave", label.name)]:
            inner.pop()
            jumps -= 1
        self.block += (ir.Assign(flag, FALSE) for flag in label.flags)
        self.block += [ir.Block(label.name, tuple(inner))] if jumps else inner
        if ended and not label.arrivals:
            raise ended
        return self._join(label.arrivals)

    def label(self, name: str, frame: Frame | None = None) -> Label:
        return Label(fresh(name, BOOLEAN).name, frame=frame)

    def jump(self, label: Label, value: Value = NONE) -> Value:
        if label.instead:
            label.instead(value)
            raise PathEnded
        passed: list[ir.Expr | Label] = []
        state = self._leaving(label)
        for entry in self.stack[self.stack.index(label) + 1 :]:
            if isinstance(entry, Loop):
                entry.flags.append(flag := fresh("_found", BOOLEAN))
                self.block.append(ir.Assign(flag, TRUE))
                passed.append(flag)
                state = State(state.slots, entry.facts)
                if not entry.is_ordered and isinstance(value, Symbolic):
                    value = self.unknown(UNORDERED, value.type)
                break
            passed.append(entry)
        label.arrivals.append((self._arrival_test(label, passed), state, value))
        self.block.append(ir.Jump("leave", label.name))
        raise PathEnded

    def _arrival_test(self, label: Label, passed: list[ir.Expr | Label]) -> ir.Expr:
        """That some tests held and no jump went to some labels. Such tests nest, so a long one becomes a flag."""
        parts = [[test for test, _, _ in each.arrivals] if isinstance(each, Label) else [each] for each in passed]
        tests = [test for part in parts for test in part]
        if not any(islice(ir.subexpressions(*tests), _MOST_IN_A_PATH, None)):
            pairs = zip(passed, parts, strict=True)
            return conjoin(*(negate(disjoin(*part)) if isinstance(each, Label) else each for each, part in pairs))
        if why := self.why_unknown(*tests):
            return self.unknown_test(why)
        label.flags.append(flag := fresh("_reached", BOOLEAN))
        self.block.append(ir.Assign(flag, TRUE))
        return flag

    def _leaving(self, label: Label) -> State:
        state = self.state.assuming()
        if label.frame and not label.frame.is_captured:
            for name in label.frame.names:
                state.slots.pop((label.frame, name), None)
        return state

    @contextmanager
    def checkpoint(self) -> Iterator[Callable[[], None]]:
        """Gives a function that forgets all that was done since."""
        state, length = self.state.assuming(), len(self.block)
        lists: list[list[Any]] = [entry.arrivals for entry in self.stack if isinstance(entry, Label)]
        lists += [entry.flags for entry in self.stack if isinstance(entry, Label | Loop)]
        lengths = list(map(len, lists))

        def undo() -> None:
            self.state = state.assuming()
            del self.block[length:]
            for each, kept in zip(lists, lengths, strict=True):
                del each[kept:]

        yield undo

    @contextmanager
    def rehearsal(self) -> Iterator[Callable[[], list[Value]]]:
        """Forgets all that is done inside, and tells the front-end of none of it. Gives what jumps have carried out."""
        labels = [(each, each.instead, len(each.arrivals)) for each in self.stack if isinstance(each, Label)]
        saved, self.escape = (self.escape, self.changes.copy(), self.captured.copy()), None
        for label, _, _ in labels:
            label.instead = None
        with self.checkpoint() as undo:
            try:
                yield lambda: [value for label, _, count in labels for _, _, value in label.arrivals[count:]]
            finally:
                undo()
                self.escape, self.changes, self.captured = saved
                for label, instead, _ in labels:
                    label.instead = instead

    # Exceptions

    def catches(self, cls: type[BaseException]) -> bool:
        return self.handler_of(cls) is not None

    def handler_of(self, cls: type[BaseException]) -> Label | None:
        return next((label for classes, label in reversed(self.handlers) if issubclass(cls, classes)), None)

    @property
    def catches_crashes(self) -> bool:
        """Whether it matters if an operator fails for the types or values of its operands."""
        return any(map(self.catches, (TypeError, AttributeError, KeyError, IndexError, ZeroDivisionError)))

    def throw(self, error: Error) -> Value:
        for classes, label in reversed(self.handlers):
            if error.cls is None and not issubclass(Exception, classes):
                self.branch(self.unknown_test(), partial(self.jump, label, error))
            elif issubclass(error.cls or Exception, classes):
                self.jump(label, error)
        if error.is_signal and self.escape:
            self.escape(error)
        if self.assumes_success:
            raise Impossible
        self.block.append(ir.Refuse(error.message or (ELIDED,), error.code or self.helper_name()))
        raise PathEnded

    def try_except(
        self,
        path: Path,
        handlers: Sequence[tuple[tuple[type[BaseException], ...], Callable[[Value], Value | None]]],
        otherwise: Callable[[Value], Value | None] = lambda value: value,
    ) -> Value:
        """A `try`: each handler has the classes that it catches, and `otherwise` is its `else`."""
        end, labels = self.label("attempt"), [self.label("failure") for _ in handlers]

        def body() -> Value:
            outer = self.handlers
            own = [(classes, label) for (classes, _), label in zip(handlers, labels, strict=True)]
            self.handlers = [*outer, *reversed(own)]
            try:
                value = path() or NONE
            except Crash as crash:
                value = self.throw(Error(crash.cls))
            finally:
                self.handlers = outer
            return self.jump(end, otherwise(value) or NONE)

        def from_handler(at: int) -> Value:
            if at < 0:
                return body()
            error = self.with_label(labels[at], lambda: from_handler(at - 1))
            return self.jump(end, handlers[at][1](error) or NONE)

        return self.with_label(end, lambda: from_handler(len(handlers) - 1))

    def may_raise(self, why: str | Reason | None = None) -> None:
        """Unknown code runs here."""
        self.branch(self.unknown_test(why), lambda: self.throw(Error(None)))

    def fail_if(self, test: ir.Expr, cls: type[Exception], *message: str | ir.Expr) -> None:
        """Python raises if a test holds. A crash that nothing catches is left to the operation, which has no answer."""
        if issubclass(cls, ValueError) or self.catches(cls):
            self.branch(test, lambda: self.throw(Error(cls, message)))

    def apply(self, op: str, *args: ir.Expr, error: type[Exception] | None = None) -> ir.Expr:
        """An operation, with the failure that its row gives it."""
        result, failure = make(op, *args), OPERATIONS[op].fails
        if failure and (issubclass(failure.error, ValueError) or self.catches(error or failure.error)):
            self.fail_if(failure.when(make, *args), error or failure.error)
        return result

    def unwrap(self, expr: ir.Expr, message: str, cls: type[Exception] = ValueError, name: str = "_parsed") -> ir.Expr:
        """The result of an operation that gives null where Python raises."""
        if self.simplify(make("eq", expr, NULL)) == FALSE:
            return expr
        result = self.let(expr, name)
        self.branch(make("eq", result, NULL), lambda: self.throw(Error(cls, (message,))))
        return result


def _unlike(a: dict[Hashable, Value], b: dict[Hashable, Value]) -> dict[Hashable, None]:
    """The slots in which two states may differ. Copies keep their order, so most need not be looked up."""
    rows = zip_longest(a, a.values(), b, b.values())
    pairs = [(ours, theirs) for ours, x, theirs, y in rows if ours is not theirs or x is not y]
    return dict.fromkeys(key for side in zip(*pairs, strict=True) for key in side if key is not None)


@dataclass
class _Arm:
    block: list[ir.Statement] = field(default_factory=list)
    state: State = field(init=False)
    value: Value | None = None
    crash: Crash | None = None
    is_impossible: bool = False
