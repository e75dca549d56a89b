"""Choosing the run-time helpers that generated code needs."""

import re
from collections.abc import Iterable

_BLOCK_START = re.compile(r"\n\n+(?=\S)")
_DECLARED = re.compile(
    r"\n(?=\w)(?:export )?(?:async )?(?:(?:function\*?|const|class|interface|type|def) (\w+)|(\w+)(?:: [^=\n]+)? = )"
)  # A search finds `\n` far sooner than `^`.
_COMMENT = re.compile(r'/\*\*.*?\*/|""".*?"""|^ *(?://|#) [^\n]*', re.M | re.S)
_NAME = re.compile(r"(?<![.\w])\w+|(?<=\.\.\.)\w+")


class Helpers:
    """TypeScript or Python source, cut at blank lines into top-level declarations.

    A block that declares no name, such as a file's header or its imports, is left out.
    """

    def __init__(self, *sources: str) -> None:
        self._blocks: list[str] = []
        self._homes: dict[str, list[int]] = {}
        for source in sources:
            for block in _BLOCK_START.split(source.strip()):
                for keyword_name, assigned_name in _DECLARED.findall(f"\n{block}"):
                    self._homes.setdefault(keyword_name or assigned_name, []).append(len(self._blocks))
                self._blocks.append(block)

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self._homes)

    def select(self, names: Iterable[str]) -> list[str]:
        """The blocks that declare these names and all that they use, in source order."""
        chosen: set[int] = set()
        pending = list(names)
        while pending:
            for index in self._homes[pending.pop()]:
                if index not in chosen:
                    chosen.add(index)
                    code = _COMMENT.sub("", self._blocks[index])
                    pending += [name for name in _NAME.findall(code) if name in self._homes]
        return [self._blocks[index] for index in sorted(chosen)]
