"""Which of the imported modules hold a word. Searching their text is far quicker than parsing it."""

import re
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from contractc.provenance import library
from contractc.provenance.scopes import Scope, member

NOT_THE_PROJECT = ("contractc", "contractc_emitters", "contractc_grammar", "__main__")


class Texts:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._words: dict[str, dict[str, list[str]]] = {}

    def of(self, module: str) -> str:
        """Of one that `with_word` gave."""
        return self._texts[module]

    def with_word(self, word: str, home: Scope) -> list[str]:
        """Among the project's modules, and those of the installed package that `home` is in."""
        groups = dict.fromkeys((_group(str(home.names.get("__name__")), home.file), ""))
        return [module for group in groups for module in self._by_word(group).get(word, ())]

    def files_near(self, modules: Iterable[str]) -> list[str]:
        """Those of some modules, and then of the rest of their installed packages and of the project."""
        own = {name: file for name in modules if isinstance(file := member(sys.modules.get(name), ["__file__"]), str)}
        groups = dict.fromkeys((*(_group(name, file) for name, file in own.items()), ""))
        return [*own.values(), *(file for group in groups for _, file in self._files.get(group, ()))]

    def _by_word(self, group: str) -> dict[str, list[str]]:
        if group not in self._words:
            words = self._words[group] = {}
            for module, file in self._files.get(group, ()):
                try:
                    self._texts[module] = Path(file).read_text("utf-8", "replace")
                except OSError:
                    continue
                for word in set(re.findall(r"\w+", self._texts[module])):
                    words.setdefault(word, []).append(module)
        return self._words[group]

    @cached_property
    def _files(self) -> dict[str, list[tuple[str, str]]]:
        groups: dict[str, list[tuple[str, str]]] = {}
        for name, module in sorted(sys.modules.copy().items()):
            file = member(module, ["__file__"])
            if isinstance(file, str) and file.endswith(".py") and name.partition(".")[0] not in NOT_THE_PROJECT:
                groups.setdefault(_group(name, file), []).append((name, file))
        return groups


def _group(module: str, file: str) -> str:
    """The installed package, or nothing for the project."""
    return module.partition(".")[0] if library.is_installed(file) else ""
