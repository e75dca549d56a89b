"""Whole runs of the command."""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.inputs.models import write_models
from benchmarks.measure import CONTRACTC, HERE, Cost, best, compile_bytecode, cost, judge, output, script, show

TARGETS = ("zod", "jsonschema", "python")


def thousand(folder: Path) -> None:
    """1,000 models to Zod, JSON Schema and Python, whole process"""
    _prepare(1000, folder)
    costs = best(
        7,
        {
            "importing the models": lambda: cost(folder, sys.executable, "-c", "import benchmodels"),
            "contractc, three targets": lambda: _compile(folder, *TARGETS),
            "contractc, Zod alone": lambda: _compile(folder, "zod"),
            "Pydantic and json-schema-to-zod, Zod alone": lambda: _convert(folder),
        },
    )
    floor, ours, zod, peer = costs.values()
    for name, each in costs.items():
        show(name, f"{each.seconds:.2f} s, {each.megabytes:.0f} MB, {each.seconds / floor.seconds:.2f} x the import")
    judge("time of three targets / importing", ours.seconds / floor.seconds, most=1.4)
    judge("memory of three targets / importing", ours.megabytes / floor.megabytes, most=2)
    show("time of json-schema-to-zod / contractc, Zod alone", f"{peer.seconds / zod.seconds:.2f} x")


def rerun(folder: Path) -> None:
    """The same 1,000 models again, with nothing changed"""
    _prepare(1000, folder)
    command = [*CONTRACTC, "compile", "benchmodels", *(f"--emit={target}=out/{target}" for target in TARGETS)]

    def filling() -> Cost:
        shutil.rmtree(folder / "out", ignore_errors=True)
        return cost(folder, *command)

    rivals = {"a cold run": lambda: _compile(folder, *TARGETS), "one that fills the cache": filling}
    costs = best(5, rivals | {"an unchanged rerun": lambda: cost(folder, *command)})
    cold, _, again = costs.values()
    for name, each in costs.items():
        show(name, f"{each.seconds:.2f} s, {each.seconds / cold.seconds:.2f} x a cold run")
    judge("time of a rerun / a cold run", again.seconds / cold.seconds, most=0.1)


def translating(folder: Path) -> None:
    """200 models with three validators each, to the same three targets"""
    write_models(200, folder, validators=True)
    compile_bytecode(folder)
    importing = {"importing the models": lambda: cost(folder, sys.executable, "-c", "import benchmodels")}
    costs = best(5, importing | {"contractc, three targets": lambda: _compile(folder, *TARGETS)})
    floor, ours = costs.values()
    for name, each in costs.items():
        show(name, f"{each.seconds:.2f} s, {each.megabytes:.0f} MB, {each.seconds / floor.seconds:.2f} x the import")
    show("time beyond the import, for each validator", f"{(ours.seconds - floor.seconds) / 600 * 1000:.1f} ms")


def scale(folder: Path) -> None:
    """10,000 models to the same three targets"""
    small, large = _prepare(1000, folder / "small"), _prepare(10_000, folder / "large")
    costs = best(2, {"1,000": lambda: _compile(small, *TARGETS), "10,000": lambda: _compile(large, *TARGETS)})
    for name, each in costs.items():
        show(f"{name} models", f"{each.seconds:.2f} s, {each.megabytes:.0f} MB")
    judge("time per model, 10,000 / 1,000", costs["10,000"].seconds / 10 / costs["1,000"].seconds, most=1.25)


def help_(folder: Path) -> None:
    """contractc --help"""
    rivals = {
        "an empty Python process": lambda: cost(folder, sys.executable, "-c", ""),
        "contractc --help": lambda: cost(folder, *CONTRACTC, "--help"),
    }
    for name, each in best(10, rivals).items():
        show(name, f"{each.seconds * 1000:.0f} ms")
    code = "import sys, contractc.cli; contractc.cli.main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = output(folder, sys.executable, "-c", code).splitlines()[-1].split()
    heavy = [name for name in loaded if name.startswith(("pydantic", "lark"))]
    judge("modules of Pydantic or Lark that it loads", len(heavy), "", most=0)


def _prepare(count: int, folder: Path) -> Path:
    write_models(count, folder)
    compile_bytecode(folder)
    return folder


def _compile(folder: Path, *targets: str) -> Cost:
    """Into an empty folder, so that every file is written."""
    with tempfile.TemporaryDirectory(dir=folder) as out:
        emits = [f"--emit={target}={Path(out, target)}" for target in targets]
        return cost(folder, *CONTRACTC, "compile", "benchmodels", "--no-cache", *emits)


def _convert(folder: Path) -> Cost:
    with tempfile.TemporaryDirectory(dir=folder) as out:
        schemas = Path(out, "schemas.json")
        first = cost(folder, *script("json_schemas"), schemas)
        second = cost(folder, "node", HERE / "node" / "convert.js", schemas, Path(out, "schemas.ts"))
    return Cost(first.seconds + second.seconds, max(first.megabytes, second.megabytes))
