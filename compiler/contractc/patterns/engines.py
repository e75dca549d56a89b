"""The engines that define what a pattern means: `re`, and the Rust one inside pydantic-core."""

import re
import warnings
from collections.abc import Callable
from functools import lru_cache

from contractc.ir import Pattern


def search(pattern: Pattern, text: str) -> bool:
    """Whether the pattern's own engine finds it in the text. Raises ValueError for an invalid pattern."""
    return _matcher(pattern)(text)


def check(pattern: Pattern) -> str | None:
    """Why the source is not valid in its syntax, or None if it is."""
    try:
        _matcher(pattern)
    except ValueError as error:
        return str(error)
    return None


@lru_cache(maxsize=1024)
def _matcher(pattern: Pattern) -> Callable[[str], bool]:
    return _python_matcher(pattern) if pattern.syntax == "python" else _rust_matcher(pattern)


def _python_matcher(pattern: Pattern) -> Callable[[str], bool]:
    flags = sum({re.RegexFlag[letter.upper()] for letter in pattern.flags})
    try:
        with warnings.catch_warnings(action="ignore"):  # "Possible nested set" is about a later Python.
            compiled = re.compile(pattern.source, flags)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(str(error)) from None
    find = {"none": compiled.search, "start": compiled.match, "both": compiled.fullmatch}[pattern.anchor]
    return lambda text: find(text) is not None


def _rust_matcher(pattern: Pattern) -> Callable[[str], bool]:
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    def compiled(source: str) -> Callable[[str], bool]:
        try:
            return SchemaValidator(core_schema.str_schema(pattern=source, regex_engine="rust-regex")).isinstance_python
        except SchemaError as error:
            raise ValueError(re.sub(r"^\s*\w*[eE]rror: ", "", str(error).splitlines()[-1])) from None

    if "a" in pattern.flags:
        raise ValueError("Rust syntax has no flag `a`")
    source = f"(?{pattern.flags}){pattern.source}" if pattern.flags else pattern.source
    unanchored = compiled(source)  # Also when anchored: wrapping would make `a)(b` valid.
    if pattern.anchor == "none":
        return unanchored
    # The line break ends any comment that is still open.
    return compiled(rf"\A(?:{source}(?x)" + "\n)" + (r"\z" if pattern.anchor == "both" else ""))
