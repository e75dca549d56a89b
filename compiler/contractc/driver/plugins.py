"""Finding a target's emitter, checking its options, and running it.

An emitter is imported only when its target is used, and whatever goes wrong in it is an error that names it.
"""

import dataclasses
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, NamedTuple

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic, error, suggestion
from contractc.emitting.emitter import API_VERSION, FEATURES, Emitter, Feature, Output
from contractc.emitting.running import Answer, BrokenFiles, Runner
from contractc.frontends.python.importing import importable
from contractc.passes.lower import Rewritten, in_own_terms, lower
from contractc.rules.operations import CORE, OPERATIONS
from contractc.settings import Settings, Target, validated
from contractc.settings.tables import from_text, locate_key

GROUP = "contractc.emitters"


class Origin(NamedTuple):
    """Which emitter is meant, and where it comes from."""

    name: str
    home: str
    root: Path | None = None
    """The folder to import from, for an emitter that lives in the project."""

    def fault(self, code: str, what: str, span: ir.Span | None = None) -> CompileError:
        return error(f"plugin/{code}", f"The emitter `{self.name}` ({self.home}) {what}", span=span)

    @contextmanager
    def running(self, code: str, doing: str) -> Iterator[None]:
        try:
            with importable(self.root) if self.root else nullcontext():
                yield
        except (CompileError, BrokenFiles):
            raise
        except (Exception, SystemExit) as cause:
            reason = f"{type(cause).__name__}: {str(cause).strip()}".rstrip(": .")
            raise self.fault(code, f"{doing}: {reason}.", _blame(cause)) from cause


class Job(NamedTuple):
    """A target that is ready to run."""

    target: Target
    origin: Origin
    emitter: Emitter[Any]
    options: object

    def run(self, contract: ir.Contract) -> Output:
        rewritten: Rewritten = []
        contract, losses = lower(contract, supported(self.emitter), printed(self.emitter), rewritten)
        with self.origin.running("failed", "failed"):
            output = self.emitter.emit(contract, self.options)
        if reason := _output_fault(output):
            raise self.origin.fault("output", f"returned {reason}.")
        losses += in_own_terms(output.diagnostics, rewritten)
        diagnostics = [replace(found, target=self.target.name) for found in losses]
        if errors := [found for found in diagnostics if found.severity == "error"]:
            raise CompileError(*errors)
        return Output(output.files, diagnostics)

    @contextmanager
    def loaded(self, folder: Path) -> Iterator[Runner]:
        """The files in a folder, for an emitter that has a runner. Raises BrokenFiles."""
        assert self.emitter.runner
        with ExitStack() as stack:
            with self.origin.running("failed", "failed to load its files"):
                runner = stack.enter_context(self.emitter.runner(folder, self.options))
            if not isinstance(runner, Runner):
                raise self.origin.fault("output", f"gave a {type(runner).__name__} as its runner.")
            yield runner

    def answers(self, runner: Runner, name: str, texts: Sequence[str]) -> list[Answer]:
        """Raises BrokenFiles."""
        with self.origin.running("failed", "failed to run its files"):
            answers = list(runner.judge(name, texts))
        if len(answers) != len(texts) or not all(isinstance(answer, Answer) for answer in answers):
            raise self.origin.fault("output", f"did not give one `Answer` for each value of `{name}`.")
        return answers


@cache
def registered() -> dict[str, list[EntryPoint]]:
    """The entry points that claim each name. No package can take a built-in target's."""
    claims: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(group=GROUP):
        claims.setdefault(entry.name, []).append(entry)
    return {
        name: [entry for entry in entries if entry.module.startswith("contractc_emitters.")] or entries
        for name, entries in sorted(claims.items())
    }


def load(target: Target, settings: Settings) -> tuple[Origin, Emitter[Any]]:
    name = target.emitter or target.name
    if ":" in name:
        origin, reference = Origin(target.name, name, settings.root), name
    elif name not in registered():
        hint = suggestion(name, registered()) or f" There are {', '.join(registered())}."
        raise error("config/target", f"There is no target `{name}`.{hint}", span=locate_key(settings.file, target.name))
    else:
        references = sorted({entry.value for entry in registered()[name]})
        origin, reference = Origin(name, " and ".join(references)), references[0]
        if len(references) > 1:
            raise origin.fault("load", f'is installed more than once. Choose with `emitter = "{reference}"`.')
    with origin.running("load", "could not be loaded"):
        emitter = EntryPoint(name, reference, GROUP).load()
    _check(origin, emitter)
    return origin, emitter


def prepare(target: Target, settings: Settings) -> Job:
    return configure(target, *load(target, settings), settings.file)


def configure(target: Target, origin: Origin, emitter: Emitter[Any], config: Path | None = None) -> Job:
    with origin.running("failed", "failed to work out its options"):
        detected = emitter.detect(target.out) if emitter.detect and target.out else {}
        typed = {key: from_text(emitter.options, key, text) for key, text in target.flags.items()}
        options = validated(
            emitter.options,
            {**detected, **target.options, **typed},
            f"the target `{target.name}`",
            lambda key: None if key in typed else locate_key(config, key),
            ("out",),
        )
    return Job(target, origin, emitter, options)


def supported(emitter: Emitter[Any]) -> tuple[Feature, ...]:
    known = FEATURES[emitter.api_version]
    return known if emitter.supports == "all" else tuple(feature for feature in known if feature in emitter.supports)


def printed(emitter: Emitter[Any]) -> frozenset[str]:
    """The operations that an emitter is given. It may list some that only a later release has."""
    listed = OPERATIONS if emitter.operations == "all" else emitter.operations
    return CORE | (OPERATIONS.keys() & listed)


def adopt(emitter: Emitter[Any], name: str) -> Origin:
    """Check an emitter that is already at hand."""
    origin = Origin(name, getattr(getattr(emitter, "emit", None), "__module__", "unknown"))
    _check(origin, emitter)
    return origin


def _check(origin: Origin, emitter: object) -> None:
    if not isinstance(emitter, Emitter):
        raise origin.fault("load", f"is a {type(emitter).__name__}, not a contractc.api.Emitter.")
    version = emitter.api_version
    if not isinstance(version, int) or version not in FEATURES:
        which = "contractc" if isinstance(version, int) and version > API_VERSION else "the emitter"
        served = ", ".join(map(str, FEATURES))
        raise origin.fault("version", f"is for API version {version!r}, and this is version {served}. Upgrade {which}.")
    if emitter.supports != "all":
        if not isinstance(emitter.supports, tuple | list | set | frozenset):
            raise origin.fault("load", 'should give `supports` as "all", or as a collection of features.')
        if unknown := sorted(str(feature) for feature in emitter.supports if feature not in FEATURES[version]):
            hint = suggestion(unknown[0], FEATURES[version])
            raise origin.fault("load", f"supports `{unknown[0]}`, which is not a feature.{hint}")
    if emitter.operations != "all" and not isinstance(emitter.operations, tuple | list | set | frozenset):
        raise origin.fault("load", 'should give `operations` as "all", or as a collection of names.')
    if emitter.operations and version == 1:
        raise origin.fault("load", "lists `operations`, which needs `api_version=2`.")
    if emitter.runner is not None and not callable(emitter.runner):
        raise origin.fault("load", "should give a function as its `runner`.")
    if not (isinstance(emitter.options, type) and dataclasses.is_dataclass(emitter.options)):
        raise origin.fault("load", "should give a dataclass as its `options`.")
    for option in dataclasses.fields(emitter.options):
        if option.name in ("out", "emitter"):
            raise origin.fault("load", f"has an option `{option.name}`, a name that the config keeps for itself.")
        if option.default is option.default_factory is dataclasses.MISSING:
            raise origin.fault("load", f"has no default for its option `{option.name}`.")


def _output_fault(output: object) -> str | None:
    if not isinstance(output, Output):
        return f"a {type(output).__name__}, not a contractc.api.Output"
    if not isinstance(output.files, Mapping):
        return f"files in a {type(output.files).__name__}, not a mapping"
    for name, text in output.files.items():
        if not (isinstance(name, str) and isinstance(text, str)):
            return f"the file {name!r} as {type(text).__name__}, where both a path and its text should be str"
    if not (isinstance(output.diagnostics, Sequence) and all(map(_is_diagnostic, output.diagnostics))):
        return "diagnostics that are not a list of well-formed contractc.api.Diagnostic"
    return None


def _is_diagnostic(value: object) -> bool:
    return (
        isinstance(value, Diagnostic)
        and isinstance(value.code, str)
        and isinstance(value.message, str)
        and value.severity in ("error", "warning", "note")
        and isinstance(value.subject, str | None)
        and isinstance(value.span, ir.Span | None)
    )


def _blame(cause: BaseException) -> ir.Span | None:
    """The last line that ran outside the compiler and the standard library."""
    if isinstance(cause, SyntaxError) and cause.filename:
        return ir.Span(cause.filename, cause.lineno or 1, cause.offset or 1)
    ours = {"contractc", *sys.stdlib_module_names}
    places = [
        ir.Span(frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(cause.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in ours
    ]
    return places[-1] if places else None
