"""What TypeScript has learnt about names and chains of properties, from the tests and assignments on the way."""

from contractc.api import ir

Fact = tuple[str, str]
"""A path, and that it is `present` (not null), `defined`, `missing`, `fixed` to a constant, of a JSON kind
(`is:string`) or not (`not:string`), or not the constant given."""
Facts = frozenset[Fact]


def is_place(expr: ir.Expr) -> bool:
    """Whether it may be printed as a name or a chain of properties."""
    if isinstance(expr, ir.Call):
        return expr.op in ("len", "index", "get", "cast") and is_place(expr.args[0])
    return is_place(expr.target) if isinstance(expr, ir.Get) else isinstance(expr, ir.Var)


def root(path: str) -> str:
    return path.partition(".")[0].partition("[")[0]


def limits_values(fact: str) -> bool:
    """Whether it rules out some values of a kind, and not just whole kinds."""
    return fact not in ("present", "defined") and not fact.startswith(("is:", "not:"))


def forget(facts: Facts, name: str, *, parts_only: bool = False, in_loop: bool = False) -> Facts:
    """What still holds once a variable is assigned, or with `parts_only` altered.

    After an alteration or in a loop, TypeScript may still believe in a constant. That fact stays, as all that it does
    is make comparisons wary.
    """

    def stays(path: str, fact: str) -> bool:
        if root(path) != name or (parts_only and path == name):
            return True
        return (parts_only or in_loop) and limits_values(fact)

    return frozenset(fact for fact in facts if stays(*fact))
