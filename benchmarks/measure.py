"""Running things, timing them, and printing the figures.

Rivals take turns, so that a busy machine slows them alike. Every measurement runs in a
child process: on Linux a child's peak memory starts from its parent's, so this one must stay small.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).parent
CONTRACTC = (sys.executable, "-m", "contractc")

# Children write and read bytecode and the cache, as they would for a user.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("PYTHONDONTWRITEBYTECODE", "CI")}
_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(folder: Path, *command: str | Path) -> Cost:
    """The user and system time of a whole process, and its peak memory."""
    with subprocess.Popen(
        command, cwd=folder, env=_ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{printed.decode(errors='replace')}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MB)


def best(rounds: int, rivals: Mapping[str, Callable[[], Cost]]) -> dict[str, Cost]:
    """The first rival's best, and each of the others at its median ratio to the first within a round.

    A machine's speed drifts over seconds. Two best times may come from different spells, but two neighbours do not.
    """
    taken = [[run() for run in rivals.values()] for _ in range(rounds)]
    fastest = min(costs[0].seconds for costs in taken)
    return {
        name: Cost(fastest * median(costs[at].seconds / costs[0].seconds for costs in taken), taken[-1][at].megabytes)
        for at, name in enumerate(rivals)
    }


def output(folder: Path, *command: str | Path) -> str:
    return subprocess.check_output(command, cwd=folder, env=_ENVIRONMENT, encoding="utf-8")


def script(name: str) -> tuple[str, ...]:
    """The command for a file in `scripts`, which can then import from the folder that it runs in."""
    return sys.executable, "-c", f"import runpy; runpy.run_path({str(HERE / 'scripts' / f'{name}.py')!r})"


def compile_bytecode(folder: Path) -> None:
    cost(folder, sys.executable, "-m", "compileall", "-q", ".")


def show(label: str, figure: str) -> None:
    print(f"  {label:<58}{figure}", flush=True)


def judge(label: str, value: float, unit: str = "x", *, most: float | None = None, least: float | None = None) -> None:
    is_met, goal = (value <= most, f"at most {most}") if least is None else (value >= least, f"at least {least}")
    figure = f"{value:.2f} {unit}" if unit else str(value)
    show(label, f"{figure:<11}{'met' if is_met else 'MISSED'}: {goal}")
