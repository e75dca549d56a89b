"""Which Zod the output is for."""

import re

from contractc_emitters.zod.options import Options

Version = tuple[int, int]

_FIRST_V3: Version = (3, 22)
FIRST_V4: Version = (4, 0)
_FIRST_EXACT: Version = (4, 5)

_CLASS = re.compile(r"(?<![\w.])z\.Zod(?=[A-Z])")


def _oldest(options: Options) -> Version:
    if not options.oldest_zod:
        return _FIRST_V3 if options.dialect == "v3" else FIRST_V4
    major, minor, *_ = f"{options.oldest_zod}.0".split(".")
    return int(major), int(minor)


class Dialect:
    def __init__(self, options: Options) -> None:
        self.is_v3, self.is_mini = options.dialect == "v3", options.dialect == "mini"
        oldest = _oldest(options)
        self.is_exact = not self.is_v3 and oldest >= _FIRST_EXACT
        """Whether Zod itself counts code points, copies defaults, and misses no key that is absent or `__proto__`."""
        self.layers = ("v3",) if self.is_v3 else ("v4", "v4-current" if self.is_exact else "v4-early")
        """The files of the runtime that know how this Zod works."""
        # From 3.25 on, the package holds the other major too, under a path of its own.
        is_guest = self.is_v3 == (oldest >= FIRST_V4)
        module = {
            "v3": "zod/v3" if is_guest else "zod",
            "v4": "zod/v4" if is_guest else "zod",
            "mini": "zod/v4-mini" if is_guest else "zod/mini",
        }[options.dialect]
        self.import_ = f'import * as z from "{module}";'
        if is_guest:  # Earlier releases of 3.25 hold an unfinished Zod 4.
            releases = ">=3.25" if self.is_v3 else ">=3.25.76"
        else:
            releases = "^3.22" if self.is_v3 else "^4.5" if self.is_exact else ""
        self.note = f"// For zod {releases}." if releases else ""
        """Names the releases that the output is right on, unless that is any Zod 4. `verify` reads it."""

    def respelled(self, source: str) -> str:
        """Code with no text of the user's in it, which names its schemas' classes as Zod 4 does."""
        return _CLASS.sub("z.ZodMini", source) if self.is_mini else source
