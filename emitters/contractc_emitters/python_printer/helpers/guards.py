"""Running a handler within its tool's contract. Slow imports wait until a guard needs them."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from .issues import ValidationError

if TYPE_CHECKING:
    from .tools import AnyTool


class Violation(NamedTuple):
    """A clause or limit that a call has broken."""

    code: str
    message: str


Stage: TypeAlias = Literal["capabilities", "args", "requires", "call", "result", "ensures"]


class ContractError(Exception):
    """A guarded call broke its tool's contract."""

    def __init__(self, tool: str, stage: Stage, violations: list[Violation]) -> None:
        super().__init__(tool, stage, violations)
        self.tool = tool
        self.stage = stage
        self.violations = violations

    def __str__(self) -> str:
        listed = "; ".join(f"{code}: {message}" for code, message in self.violations)
        return f"{self.tool} failed at {self.stage}: {listed}"


Host_contra = TypeVar("Host_contra", contravariant=True)
Output_co = TypeVar("Output_co", covariant=True)


class Guarded(Protocol[Host_contra, Output_co]):
    """A handler with a guard around it. The caller has only the capabilities that are listed."""

    def __call__(
        self, args: object, *, context: Host_contra | None = None, capabilities: Iterable[str] = ()
    ) -> Output_co: ...


class Guard:
    def __init__(self, tool: "AnyTool", handler: Callable[[Any], Any]) -> None:
        self.tool = tool
        self.handler = handler

    def wrapper(self) -> Guarded[Any, Any]:
        from inspect import iscoroutinefunction

        is_async = any(map(iscoroutinefunction, (self.handler, type(self.handler).__call__)))
        return self.run_async if is_async else self.run

    def run(self, args: Any, *, context: Any = None, capabilities: Iterable[str] = ()) -> Any:
        granted = set(capabilities)
        missing = [name for name in self.tool.capabilities if name not in granted]
        self.refuse(
            "capabilities",
            [Violation("MISSING_CAPABILITY", f"needs the capability {name}") for name in missing],
        )
        self.validate("args", self.tool.args.validate, args)
        self.refuse("requires", self.tool.check_requires(args, context))
        # The handler gets a copy, so that postconditions see the arguments that were given.
        output = self.handler(dict(args))
        finish = self.finish_later if isinstance(output, Awaitable) else self.finish
        return finish(args, output, context)

    async def run_async(
        self, args: Any, *, context: Any = None, capabilities: Iterable[str] = ()
    ) -> Any:
        return await self.run(args, context=context, capabilities=capabilities)

    def finish(self, args: Any, result: Any, context: Any) -> Any:
        self.validate("result", self.tool.result.validate, result)
        self.refuse("result", oversize(result, self.tool.limits.result_bytes))
        self.refuse("ensures", self.tool.check_ensures(args, result, context))
        return result

    async def finish_later(self, args: Any, output: Any, context: Any) -> Any:
        if (limit := self.tool.limits.timeout_ms) is None:
            return self.finish(args, await output, context)
        import asyncio

        timer = asyncio.timeout(limit / 1000)
        try:
            async with timer:
                result = await output
        except Exception:
            # Until the time is up, even a TimeoutError is the handler's own.
            if not timer.expired():
                raise
        if timer.expired():
            self.refuse("call", [Violation("TIMEOUT", f"no result within {limit} ms")])
        return self.finish(args, result, context)

    def validate(self, stage: Stage, validate: Callable[[object], object], value: object) -> None:
        try:
            validate(value)
        except ValidationError as error:
            violations = [Violation(f"INVALID_{stage.upper()}", str(one)) for one in error.issues]
            raise ContractError(self.tool.name, stage, violations) from error

    def refuse(self, stage: Stage, violations: list[Violation]) -> None:
        if violations:
            raise ContractError(self.tool.name, stage, violations)


def oversize(result: object, limit: int | None) -> list[Violation]:
    """The violation, if a result is over a limit as compact JSON in UTF-8."""
    if limit is None:
        return []
    import json

    try:
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError):
        return [Violation("INVALID_RESULT", "the result is not JSON")]
    if len(text.encode(errors="backslashreplace")) <= limit:
        return []
    return [Violation("RESULT_TOO_LARGE", f"the result is larger than {limit} bytes")]
