"""Building, rewriting and describing the rule language's expressions. `contractc.ir.rules` says what they mean."""

from contractc.rules.build import call, const, each, get, item_of, matches
from contractc.rules.printing import describe
from contractc.rules.rewrite import conjoin, disjoin, negate, rebuild, substitute
from contractc.rules.sorts import SortError, sort_name, sort_of

__all__ = [
    "SortError",
    "call",
    "conjoin",
    "const",
    "describe",
    "disjoin",
    "each",
    "get",
    "item_of",
    "matches",
    "negate",
    "rebuild",
    "sort_name",
    "sort_of",
    "substitute",
]
