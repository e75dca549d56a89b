"""Reading functions as tools."""

from pathlib import Path

from benchmarks.inputs.methods import write_methods
from benchmarks.measure import judge, output, script, show

METHODS = 38


def to_ir(folder: Path) -> None:
    """38 documented methods to the IR, imports aside"""
    write_methods(METHODS, folder)
    rounds = [(_milliseconds(folder, "contractc"), _milliseconds(folder, "create_model")) for _ in range(15)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    judge("contractc", ours, "ms", most=10)
    show("create_model and model_json_schema", f"{theirs:.2f} ms")
    judge("create_model / contractc", theirs / ours, least=4)


def _milliseconds(folder: Path, rival: str) -> float:
    """In a new process each time, so that no cache is warm."""
    seconds, tools = output(folder, *script("signatures"), rival).split()
    assert int(tools) == METHODS
    return float(seconds) * 1000
