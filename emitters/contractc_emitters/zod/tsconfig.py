"""Finding the import extension that a TypeScript project needs."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.S)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])", re.S)
_EXPORT = re.compile(r'^export \* from "\./[^".]*(?:\.([jt]s))?";', re.M)
_ALLOW_TS = ("allowImportingTsExtensions", "rewriteRelativeImportExtensions")


def detect(out: Path) -> Mapping[str, object]:
    out = out.resolve()
    nearest = _nearest(out, "tsconfig.json")
    if nearest is None:
        return {}
    absent: list[str] = []
    settings = _compiler_options(_project_for(out, nearest), (), absent)
    # A base that is not installed yet may say anything, so the last compile's answer stands in for it.
    written = _written_extension(out) if absent else None
    if any(map(settings.get, _ALLOW_TS)) or (written == "ts" and _ALLOW_TS[0] not in settings):
        return {"import_extension": "ts"}
    if absent and "moduleResolution" not in settings and written in ("js", "none"):
        return {"import_extension": written}
    if resolution := settings.get("moduleResolution") or settings.get("module"):
        needs_js = bool(re.fullmatch(r"node(next|1[6-9]|[2-9]\d)", str(resolution).lower()))
    else:
        needs_js = bool(absent) and (_is_es_module(out) or any(re.search(r"\bnode(?!_)", name) for name in absent))
    return {"import_extension": "js" if needs_js else "none"}


def _nearest(out: Path, name: str) -> Path | None:
    return next((path for folder in (out, *out.parents) if (path := folder / name).is_file()), None)


def _written_extension(out: Path) -> str | None:
    with suppress(OSError, ValueError):
        if found := _EXPORT.search((out / "index.ts").read_text(encoding="utf-8")):
            return found[1] or "none"
    return None


def _is_es_module(out: Path) -> bool:
    package = _nearest(out, "package.json")
    return package is not None and _read(package).get("type") == "module"


def _read(path: Path) -> dict[str, Any]:
    """JSON with comments. A broken file is for tsc to report, and here says nothing."""
    try:
        text = _COMMENT.sub(r"\1", path.read_text(encoding="utf-8-sig"))
        config = json.loads(_TRAILING_COMMA.sub(r"\1", text))
    except (OSError, ValueError):
        return {}
    return config if isinstance(config, dict) else {}


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _project_for(out: Path, path: Path) -> Path:
    """A solution-style tsconfig compiles nothing itself: take the project of it that includes the output."""
    config = _read(path)
    references = config.get("references")
    if not isinstance(references, list) or [] not in (config.get("files"), config.get("include")):
        return path
    names = _strings([reference.get("path") for reference in references if isinstance(reference, dict)])
    projects = [target / "tsconfig.json" if (target := path.parent / name).is_dir() else target for name in names]
    for project in projects:
        for pattern in _strings(_read(project).get("include", ".")):
            if out.is_relative_to((project.parent / pattern.partition("*")[0]).resolve()):
                return project
    return projects[0] if projects else path


def _compiler_options(path: Path, trail: tuple[Path, ...], absent: list[str]) -> dict[str, Any]:
    """The name of each file that is not there is added to `absent`."""
    if not path.is_file():
        absent.append(path.name)
    config = _read(path)
    settings: dict[str, Any] = {}
    for name in _strings(config.get("extends")):
        base = next((found.resolve() for found in _candidates(path.parent, name) if found.is_file()), None)
        if base is None:
            absent.append(name)
            settings.clear()  # It could override any of them.
        elif base not in trail:
            settings |= _compiler_options(base, (*trail, base), absent)
    own = config.get("compilerOptions")
    return settings | own if isinstance(own, dict) else settings


def _candidates(folder: Path, name: str) -> Iterator[Path]:
    roots = [folder] if name.startswith(".") else [parent / "node_modules" for parent in (folder, *folder.parents)]
    for root in roots:
        yield from (root / name, root / f"{name}.json", root / name / "tsconfig.json")
