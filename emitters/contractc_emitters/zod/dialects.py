"""Which Zod the output is for."""

import re

from contractc_emitters.zod.options import Options

Version = tuple[int, int]

FIRST_V3: Version = (3, 22)
FIRST_WITH_BOTH: Version = (3, 25)
"""From here on, the package holds both majors, under `zod/v3` and `zod/v4`."""
FIRST_V4: Version = (4, 0)
_FIRST_EXACT: Version = (4, 5)

_CLASS = re.compile(r"(?<![\w.])z\.Zod(?=[A-Z])")


class Dialect:
    def __init__(self, options: Options) -> None:
        self.is_v3, self.is_mini = options.dialect == "v3", options.dialect == "mini"
        first = FIRST_V3 if self.is_v3 else FIRST_V4
        major, minor, *_ = f"{options.oldest_zod}.0".split(".")
        oldest = (int(major), int(minor)) if major else first
        self.is_exact = not self.is_v3 and oldest >= _FIRST_EXACT
        """Whether Zod itself counts code points, copies defaults, and misses no key that is absent or `__proto__`."""
        is_guest = self.is_v3 == (oldest >= FIRST_V4)
        module = {
            "v3": "zod/v3" if is_guest else "zod",
            "v4": "zod/v4" if is_guest else "zod",
            "mini": "zod/v4-mini" if is_guest else "zod/mini",
        }[options.dialect]
        self.import_ = f'import * as z from "{module}";'
        least = _FIRST_EXACT if self.is_exact else FIRST_WITH_BOTH if is_guest else first
        self.note = "" if least == FIRST_V4 else f"// For zod {'>=' if is_guest else '^'}{least[0]}.{least[1]}."
        """Names the releases that the output is right on, unless that is any Zod 4. `verify` reads it."""

    def respelled(self, source: str) -> str:
        """Code with no text of the user's in it, which names its schemas' classes as Zod 4 does."""
        return _CLASS.sub("z.ZodMini", source) if self.is_mini else source
