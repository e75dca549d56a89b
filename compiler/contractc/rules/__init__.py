"""Building, rewriting and describing the rule language's expressions. `contractc.ir.rules` says what they mean."""

from contractc.ir.expressions import rebuild
from contractc.rules.build import call, cast, const, each, get, item_of, matches
from contractc.rules.printing import describe
from contractc.rules.rewrite import conjoin, disjoin, negate, substitute
from contractc.rules.sorts import SortError, sort_name, sort_of

__all__ = [
    "SortError",
    "call",
    "cast",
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
