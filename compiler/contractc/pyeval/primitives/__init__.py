"""Python's operators, built-ins and standard library. Importing a module registers its primitives in `methods`."""

from contractc.pyeval.primitives import (
    classes,
    comparisons,
    containers,
    folding,
    formatting,
    iterables,
    library,
    mappings,
    numbers,
    operators,
    regexes,
    scalars,
    sequences,
    standins,
    texts,
    times,
)

__all__ = [
    "classes",
    "comparisons",
    "containers",
    "folding",
    "formatting",
    "iterables",
    "library",
    "mappings",
    "numbers",
    "operators",
    "regexes",
    "scalars",
    "sequences",
    "standins",
    "texts",
    "times",
]
