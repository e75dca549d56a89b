"""Sets of code points, as sorted inclusive ranges that neither overlap nor touch."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import TypeAlias

Ranges: TypeAlias = tuple[tuple[int, int], ...]

LAST = 0x10FFFF
SURROGATES: Ranges = ((0xD800, 0xDFFF),)


def union(*sets: Iterable[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(pair for pairs in sets for pair in pairs):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return tuple(merged)


def complement(ranges: Ranges) -> Ranges:
    firsts = [0, *(last + 1 for _, last in ranges)]
    lasts = [*(first - 1 for first, _ in ranges), LAST]
    return tuple((first, last) for first, last in zip(firsts, lasts, strict=True) if first <= last)


def difference(left: Ranges, right: Ranges) -> Ranges:
    return complement(union(complement(left), right))


def intersection(left: Ranges, right: Ranges) -> Ranges:
    return difference(left, complement(right))


def symmetric_difference(left: Ranges, right: Ranges) -> Ranges:
    return union(difference(left, right), difference(right, left))


def contains(ranges: Ranges, point: int) -> bool:
    index = bisect_right(ranges, (point, LAST))
    return index > 0 and point <= ranges[index - 1][1]


def spanning(*stretches: str) -> Ranges:
    """`spanning("az", "_")` is `[a-z_]`."""
    return union((ord(stretch[0]), ord(stretch[-1])) for stretch in stretches)
