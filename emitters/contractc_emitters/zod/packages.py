"""Finding which Zod a project declares."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from contractc_emitters.zod.dialects import FIRST_V4, Version

_FIRST_WITH_BOTH = (3, 25)
_ENDLESS = (10**9, 0)
_SECTIONS = ("dependencies", "peerDependencies", "optionalDependencies", "devDependencies")
_COMPARATOR = re.compile(r"(\^|~|[<>]=?|=)?\s*v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?\S*")
_RANGE = re.compile(r"[\s\d.xX*^~<>=|v-]*(?:(?<=\d)[-+][\w.-]+)?")


def declared(out: Path) -> Mapping[str, object]:
    """The options that follow from the nearest `package.json` that names Zod. What is installed never counts."""
    for folder in (out, *out.parents):
        package = _json(folder / "package.json")
        specifiers = [found for section in _SECTIONS if isinstance(found := _at(package, section, "zod"), str)]
        if specifiers:
            spans = next(filter(None, (list(_spans(_range_of(one, folder))) for one in specifiers)), None)
            return _options_for(spans) if spans else {}
    return {}


def _options_for(spans: list[tuple[Version, Version]]) -> Mapping[str, object]:
    oldest = min(low for low, _ in spans)
    is_v3 = all(high < FIRST_V4 for _, high in spans)
    if not is_v3 and oldest < _FIRST_WITH_BOTH:  # No output suits them all, and installing takes the newest.
        oldest = max(FIRST_V4, min(low for low, high in spans if high >= FIRST_V4))
    return {"dialect": "v3" if is_v3 else "v4", "oldest_zod": f"{oldest[0]}.{oldest[1]}"}


def _range_of(specifier: str, folder: Path) -> str:
    """The range behind a specifier. Paths, addresses, tags and workspaces' own packages have none."""
    if specifier.startswith("catalog:"):
        specifier = _in_catalog(specifier.removeprefix("catalog:").strip() or "default", folder)
    specifier = re.sub(r"^(?:npm:(?:zod@)?|workspace:)", "", specifier.strip())
    return specifier if len(specifier) < 200 and _RANGE.fullmatch(specifier) else ""


def _spans(range_: str) -> Iterator[tuple[Version, Version]]:
    """The least and the greatest minor release of each alternative."""
    for alternative in range_.split("||"):
        comparators = _COMPARATOR.findall(re.sub(r"(\S+)\s+-\s+", r">=\1 <=", alternative))
        low, high = (0, 0), _ENDLESS
        for sign, major, minor, patch in comparators:
            start = (int(major), int(minor or 0))
            end = start if minor and sign != "^" else (start[0], _ENDLESS[0])
            if not sign.startswith("<"):
                low = max(low, (start[0] + 1, 0) if sign == ">" and not minor else start)
            if sign == "<" and not int(patch or 0):
                end = (start[0], start[1] - 1)
            if not sign.startswith(">"):
                high = min(high, end)
        if comparators:
            yield low, high


def _in_catalog(name: str, start: Path) -> str:
    """Zod's entry in a catalog of pnpm, Yarn or Bun."""
    paths = [("catalogs", name, "zod"), *[("catalog", "zod")] * (name == "default")]
    for folder in (start, *start.parents):
        package = _json(folder / "package.json")
        tables = (_yaml(folder / "pnpm-workspace.yaml"), _yaml(folder / ".yarnrc.yml"), package)
        for table in (*tables, _at(package, "workspaces")):
            for path in paths:
                if isinstance(found := _at(table, *path), str):
                    return found
    return ""


def _at(table: object, *path: str) -> object:
    for key in path:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _json(path: Path) -> object:
    with suppress(OSError, ValueError, RecursionError):
        return json.loads(path.read_text(encoding="utf-8-sig"))
    return None


def _yaml(path: Path) -> object:
    """Only nested `key: value` lines, which is how catalogs are written."""
    root: dict[str, Any] = {}
    open_tables = [(-1, root)]
    with suppress(OSError, ValueError):
        for line in path.read_text(encoding="utf-8-sig").splitlines():
            if found := re.match(r"""( *)["']?([\w@/.-]+)["']?:(?: (.*))?$""", line.partition(" #")[0].rstrip()):
                while open_tables[-1][0] >= len(found[1]):
                    open_tables.pop()
                table: dict[str, Any] = {}
                open_tables[-1][1][found[2]] = (found[3] or "").strip(" \"'") or table
                open_tables.append((len(found[1]), table))
    return root
