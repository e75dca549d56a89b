"""Whether the words of a text are in the source.

A route's path is put together inside the framework, from pieces that cannot be followed back. But a word that the
source spells out is no secret, wherever it came from.
"""

import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from contractc.provenance.texts import Texts

_TOO_SHORT = 3
"""Such as the `v2` of `f"/v{VERSION}"`."""


class Spelling:
    """Letter case, punctuation and a plural's `s` do not count, so `/flow-runs` is spelled by `FlowRun`."""

    def __init__(self, public: Collection[str]) -> None:
        self._texts = Texts()
        self._sources: dict[str, str] = {}
        self._known: set[str] = set()
        self._public = ""
        for module, _, name in (entry.partition(":") for entry in public):
            with suppress(KeyError, AttributeError):  # It may name a field or a parameter.
                self._public += _letters(str(attrgetter(name)(sys.modules[module])))

    def is_spelled(self, text: str, modules: Iterable[str]) -> bool:
        """Looks in the project, and in the installed packages that hold any of `modules`."""
        words = {_letters(word).removesuffix("s") for word in re.split(r"[\s/{}]+", text)}
        missing = {word for word in words - self._known if len(word) > _TOO_SHORT}
        sources = self._each_source(modules)
        while missing and (source := next(sources, None)) is not None:
            missing = {word for word in missing if word not in source}
        self._known |= words - missing
        return not missing

    def _each_source(self, modules: Iterable[str]) -> Iterator[str]:
        yield self._public
        for file in self._texts.files_near(modules):
            if file not in self._sources:
                self._sources[file] = _letters(Path(file).read_text("utf-8", "replace")) if Path(file).is_file() else ""
            yield self._sources[file]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
