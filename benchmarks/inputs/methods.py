"""Writes `benchmethods`, a module whose class `Service` has documented methods. It is the same every time."""

import random
from pathlib import Path

PARAMETERS = (
    "query: str",
    "node_id: str",
    "year: int",
    "labels: list[str]",
    "limit: int = 20",
    "offset: int = 0",
    "threshold: float = 0.5",
    "verbose: bool = False",
    "owner: str | None = None",
    "tags: list[str] | None = None",
    "filters: dict[str, Any] | None = None",
    'order: Literal["newest", "oldest"] = "newest"',
)
RESULTS = ("str", "int", "list[str]", "dict[str, Any]", "list[dict[str, Any]]")
HEAD = '''from typing import Any, Literal


class WarmUp:
    def start(self, sizes: set[float]) -> None:
        """Share no annotation with `Service`.

        Args:
            sizes: Anything.
        """

'''


def write_methods(count: int, folder: Path) -> None:
    """Each method has 1 to 5 parameters and a Google-style docstring."""
    chance = random.Random(1)
    lines = [HEAD, "class Service:"]
    for number in range(count):
        parameters = sorted(chance.sample(PARAMETERS, chance.randint(1, 5)), key=PARAMETERS.index)
        names = [parameter.partition(":")[0] for parameter in parameters]
        lines += [
            f"    def find_{number}(self, {', '.join(parameters)}) -> {chance.choice(RESULTS)}:",
            f'        """Find the records of kind {number}.',
            "",
            "        Args:",
            *(f"            {name}: The {name} to search with." for name in names),
            "",
            "        Returns:",
            "            What was found.",
            '        """',
            "",
        ]
    (folder / "benchmethods.py").write_text("\n".join(lines), encoding="utf-8")
