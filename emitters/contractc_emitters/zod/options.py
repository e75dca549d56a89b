"""The target's options, and finding the import extension from a tsconfig."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class Options:
    layout: Literal["module", "single", "type"] = field(
        default="module", metadata={"help": "A file per source module, one file, or a file per type."}
    )
    width: int = field(default=100, metadata={"help": "The line width to fit."})
    import_extension: Literal["none", "js", "ts"] = field(
        default="none", metadata={"help": "How relative imports end. By default, as the nearest tsconfig.json needs."}
    )
    brand: bool = field(default=False, metadata={"help": "Make each semantic type a branded type."})


_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.S)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])", re.S)


def detect(out: Path) -> Mapping[str, object]:
    out = out.resolve()
    nearest = next((path for folder in (out, *out.parents) if (path := folder / "tsconfig.json").is_file()), None)
    if nearest is None:
        return {}
    settings = _compiler_options(_project_for(out, nearest), ())
    if settings.get("allowImportingTsExtensions") or settings.get("rewriteRelativeImportExtensions"):
        return {"import_extension": "ts"}
    resolution = str(settings.get("moduleResolution") or settings.get("module")).lower()
    return {"import_extension": "js" if re.fullmatch(r"node(next|1[6-9]|[2-9]\d)", resolution) else "none"}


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


def _compiler_options(path: Path, trail: tuple[Path, ...]) -> dict[str, Any]:
    config = _read(path)
    settings: dict[str, Any] = {}
    for name in _strings(config.get("extends")):
        base = next((found.resolve() for found in _candidates(path.parent, name) if found.is_file()), None)
        if base and base not in trail:
            settings |= _compiler_options(base, (*trail, base))
    own = config.get("compilerOptions")
    return settings | own if isinstance(own, dict) else settings


def _candidates(folder: Path, name: str) -> Iterator[Path]:
    roots = [folder] if name.startswith(".") else [parent / "node_modules" for parent in (folder, *folder.parents)]
    for root in roots:
        yield from (root / name, root / f"{name}.json", root / name / "tsconfig.json")
