"""JSON values made from types: one natural example, seeded random ones, and near misses.

    scalars, texts   what is worth trying for a type with no children, valid or not
    sampler          valid values of any type
    steering         small changes that move a value across the edge of a rule
    forms            other forms of a value, which a step may take
    variations       values that differ from a valid one in a single place
    values           walking, changing and shrinking plain JSON

Nothing here says whether a near miss is valid: that is for whoever tests with it.
"""

from collections.abc import Mapping
from typing import Any

from contractc import ir
from contractc.samples.sampler import NoExample, Sampler

__all__ = ["NoExample", "Sampler", "example"]


def example(type_: ir.Type, definitions: Mapping[str, ir.Definition]) -> Any:
    """One natural-looking valid value, the same every time. The author's examples and defaults come first.

    Raises NoExample, whose message names the place and the check that could not be met.
    """
    return Sampler(definitions).natural(type_)
