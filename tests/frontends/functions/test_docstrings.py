import pytest

from contractc.frontends.functions.docstrings import Documentation, read_docstring

ONE = {"a": "One."}
CASES = [
    ("Do.\n\nNote: slow.", Documentation("Do.\n\nNote: slow.")),
    ("Do.\nArgs:\n    a: One.\nReturns:\n    int: The sum: all.", Documentation("Do.", ONE, "The sum: all.")),
    ("Args:\n    a: One.", Documentation("", ONE)),
    ("Do.\n\nArgs:\na: One.\nb: Two,\nwrapped.", Documentation("Do.", {**ONE, "b": "Two,\nwrapped."})),
    ("Do.\n\nArgs:\n    None\n\nReturns: A code.", Documentation("Do.", {}, "A code.")),
    ("Do.\n\nArgs:\n    a (:class:`X`, optional): One.", Documentation("Do.", ONE)),
    ("Do.\n\nArgs:\n    a (tuple(int, int)): Size (w, h): px.", Documentation("Do.", {"a": "Size (w, h): px."})),
    ("Do.\n\nArgs:\n    a:\n        One.\n\n    b - Two.", Documentation("Do.", {**ONE, "b": "Two."})),
    ("Do.\n\nArgs:\n    - `a`: One.\n\nKeyword Args:\n    b: Two.", Documentation("Do.", {**ONE, "b": "Two."})),
    ("Do.\n\nArgs:\n    a: One.\n\nNote:\n    b: No.\n\nRaises:\n    oops", Documentation("Do.", ONE)),
    ("Do.\n\nArgs:\n    a: See\n    https://x.test/a", Documentation("Do.", {"a": "See\nhttps://x.test/a"})),
    ("Do.\n\nargs:\n\ta: One.\n\t**more: Two.", Documentation("Do.", {**ONE, "more": "Two."})),
    ("Do.\n\nArgs:\n    größe: Maß.", Documentation("Do.", {"größe": "Maß."})),
    ("Do.\n\nArgs:\n    a: One.\n\nExample:\n    >>> f()\n    Total\n    -----", Documentation("Do.", ONE)),
    ("Do.\n\nArgs:\n    a: One.\n\nTable\n-----\nx", Documentation("Do.", ONE)),
    ("Do.\n\nParameters\n---\na, b : int\n    One.", Documentation("Do.", {"a": "One.", "b": "One."})),
    ("Do.\n\nParameters\n----------\na\n    One.\n\nReturns\n-------\nint\n    N.", Documentation("Do.", ONE, "N.")),
    ("Parameters\n----------\na: int\n    One.\n\nAttributes\n----------\nb\n    No.", Documentation("", ONE)),
    ("Do.\n\nParameters:\n-----------\na : int\n    One.", Documentation("Do.", ONE)),
    (":class:`X` maker.\n\n:param list of int a: One.\n:rtype: int", Documentation(":class:`X` maker.", ONE)),
    ("Do.\n:param a: Like\n:class:`X`.\n:return: N: all.", Documentation("Do.", {"a": "Like\n:class:`X`."}, "N: all.")),
    ("Do.\n\n:param dict[str, int] a: One.\n\nUsage::\n\n  f()", Documentation("Do.", ONE)),
    ("Do.\n\n:param a: Ratio x: y.\n:param b:\n:raises: Never", Documentation("Do.", {"a": "Ratio x: y."})),
    (":param a: One.\n:param \\*\\*more: Two.", Documentation("", {**ONE, "more": "Two."})),
    ("Do.\n\n:param \\_a: One.\n:param b\\_: Two.", Documentation("Do.", {"_a": "One.", "b_": "Two."})),
    ("Do.\n\n@param a: One.\n@type a: int\n@return: N.", Documentation("Do.", ONE, "N.")),
    ("Do.\n\nArgs:\n    a: One.\n\n:returns: N.", Documentation("Do.", ONE, "N.")),
    (
        'Args:\n    a: One.\n    b (Literal["x",\n        "y"]): Two,\n        more.',
        Documentation("", {**ONE, "b": "Two,\nmore."}),
    ),
    ('Args:\n    a (Literal[\n        "(",\n        "y",\n    ], optional):\n        One.', Documentation("", ONE)),
    ("Args:\n    b (never\n        closed\n    a (int): One.", Documentation("", ONE)),
    ("Args:\n    b (int): Two (or\n    a (int): One.", Documentation("", {"b": "Two (or", **ONE})),
    ("Returns:\n    dict[str,\n        int]: N.", Documentation("", {}, "N.")),
    (None, Documentation()),
]


@pytest.mark.parametrize(("docstring", "expected"), CASES)
def test_docstrings(docstring, expected):
    assert read_docstring(docstring) == expected
