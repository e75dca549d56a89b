"""Tools, their clauses, and the registry."""

import importlib
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, ParamSpec, TypeAlias, TypeGuard, TypeVar, overload

from .guards import Guard, Guarded, Violation
from .issues import Path, ValidationError
from .rules import Rule

Value = TypeVar("Value")
Args = TypeVar("Args")
Result = TypeVar("Result")
Context = TypeVar("Context")
InterruptArgs = TypeVar("InterruptArgs")
Resume = TypeVar("Resume")

Parameters = ParamSpec("Parameters")
Predicate: TypeAlias = Callable[Parameters, bool]


class Validator(NamedTuple, Generic[Value]):
    """The `is_` and `validate_` functions of one of a tool's types."""

    is_valid: Callable[[object], TypeGuard[Value]]
    validate: Callable[[object], Value]


class Limits(NamedTuple):
    timeout_ms: int | None = None
    memory_bytes: int | None = None
    result_bytes: int | None = None


class Facts(dict[str, Any]):
    """A context, in which reading a fact that is missing or invalid raises."""

    def __init__(self, context: object, validator: Validator[Any] | None) -> None:
        super().__init__(context if isinstance(context, Mapping) else {})
        self.spoilt: set[Path] = set()
        if context is not None and not isinstance(context, Mapping):
            self.spoilt.add(())
        elif validator:
            try:
                validator.validate(dict(self.items()))
            except ValidationError as error:
                self.spoilt.update(issue.path[:1] for issue in error.issues)

    def __contains__(self, key: object) -> bool:
        if () in self.spoilt or (key,) in self.spoilt:
            raise ValueError(f"the fact {key} is missing or invalid")
        return super().__contains__(key)

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return super().__getitem__(key) if key in self else default


class ToolCall(NamedTuple):
    """What a clause can see."""

    args: object
    result: object
    context: Facts

    def ask(self, predicate: str, *values: object) -> bool:
        """A predicate's answer. Raises unless it was supplied and returns a boolean."""
        answer = dict.__getitem__(self.context, predicate)(*values)
        if isinstance(answer, bool):
            return answer
        if isinstance(answer, Coroutine):
            answer.close()
        raise TypeError(f"the predicate {predicate} did not return a boolean")

    def violations(self, clauses: Sequence[Rule]) -> list[Violation]:
        issues = (clause.issue(self) for clause in clauses if not clause.holds(self))
        return [Violation(issue.code, issue.message) for issue in issues]


class Tool(NamedTuple, Generic[Args, Result, Context, InterruptArgs, Resume]):
    name: str
    """The full name, with the cluster."""
    args: Validator[Args]
    result: Validator[Result]
    interrupt_args: InterruptArgs
    """What the UI sees while the tool waits, if that is not its arguments."""
    resume: Resume
    """The person's answer."""
    cluster: str | None = None
    description: str = ""
    is_interrupt: bool = False
    """Whether the tool waits for a person."""
    needs_data_proxy: bool = False
    metadata: Mapping[str, Any] = {}
    depends: tuple[str, ...] = ()
    """The full names of other tools."""
    capabilities: tuple[str, ...] = ()
    limits: Limits = Limits()
    context: Validator[Any] | None = None
    requires: Sequence[Rule] = ()
    ensures: Sequence[Rule] = ()

    def check_requires(self, args: Args, context: Context | None = None) -> list[Violation]:
        """Every precondition that valid arguments break, in order."""
        return ToolCall(args, None, Facts(context, self.context)).violations(self.requires)

    def check_ensures(
        self, args: Args, result: Result, context: Context | None = None
    ) -> list[Violation]:
        """Every postcondition that a valid result breaks, in order."""
        return ToolCall(args, result, Facts(context, self.context)).violations(self.ensures)

    @overload
    def guard(
        self, handler: Callable[[Args], Awaitable[Result]]
    ) -> Guarded[Context, Coroutine[Any, Any, Result]]: ...
    @overload
    def guard(self, handler: Callable[[Args], Result]) -> Guarded[Context, Result]: ...
    def guard(self, handler: Callable[[Args], Any]) -> Guarded[Context, Any]:
        """Wrap a handler, so that a call that breaks the contract raises `ContractError`."""
        return Guard(self, handler).wrapper()


AnyTool: TypeAlias = Tool[Any, Any, Any, Any, Any]


class Registry(Mapping[str, AnyTool]):
    """Tools by full name. Each is the constant `entry` of its own module in a package."""

    def __init__(self, package: str, entry: str, modules: dict[str, str]) -> None:
        self._package = package
        self._entry = entry
        self._modules = modules

    def __getitem__(self, name: str) -> AnyTool:
        module = importlib.import_module(f"{self._package}.{self._modules[name]}")
        tool: AnyTool = getattr(module, self._entry)
        return tool

    def __contains__(self, name: object) -> bool:
        return name in self._modules

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)
