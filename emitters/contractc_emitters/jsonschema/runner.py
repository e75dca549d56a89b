"""The generated JSON Schema files, in jsonschema-rs, with formats checked."""

import json
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote, unquote

from contractc.api import running

try:
    import jsonschema_rs
except ImportError:
    raise running.missing("Testing JSON Schema needs a validator: `pip install jsonschema-rs`.") from None

_BUNDLE = "schemas.json"


class Schemas(running.Runner):
    registries = ("tools", "routes")
    copies_types = True

    def __init__(self, folder: Path, bundled: bool) -> None:
        self._folder = folder
        self._bundled = bundled
        self._read = lru_cache(maxsize=1)(self._read_file)
        self._validator = lru_cache(maxsize=16)(self._compile)

    def judge(self, name: str, texts: Sequence[str]) -> list[running.Answer]:
        validator = self._validator(name)
        answers = []
        for text in texts:
            try:
                validator.validate(json.loads(text))
                answers.append(running.ACCEPTED)
            except jsonschema_rs.ValidationError as refusal:
                keyword = next((step for step in reversed(refusal.schema_path) if isinstance(step, str)), "false")
                answers.append(running.Answer("refused", tuple(refusal.instance_path), f"it fails `{keyword}`"))
        return answers

    @cached_property
    def _part_files(self) -> dict[str, str]:
        """Such as `kg/search.args.json`, by `kg.search.args`; and `routes/read.query.json`, by `read.query`."""
        files = (path.relative_to(self._folder).as_posix() for path in self._folder.rglob("*.*.json"))
        named = {unquote(file.removesuffix(".json").replace("/", ".")): file for file in files}
        return {name.removeprefix("routes."): file for name, file in named.items()} | named

    def _compile(self, name: str) -> Any:
        file = self._part_files.get(name, f"{name}.json")
        if self._bundled or ((self._folder / _BUNDLE).is_file() and not (self._folder / file).is_file()):
            file, schema = _BUNDLE, _from_bundle(self._read(_BUNDLE), name)
        else:
            schema = self._read(file)
        try:
            return jsonschema_rs.validator_for(schema, validate_formats=True, retriever=_never_fetch)
        except (ValueError, jsonschema_rs.ReferencingError) as cause:
            raise running.BrokenFiles(f"hold a bad schema in `{file}`: {str(cause).splitlines()[0]}") from cause

    def _read_file(self, file: str) -> Any:
        try:
            return json.loads((self._folder / file).read_bytes())
        except OSError as cause:
            raise running.BrokenFiles(f"have no `{file}`") from cause
        except ValueError as cause:
            raise running.BrokenFiles(f"hold broken JSON in `{file}`: {cause}") from cause


def _from_bundle(bundle: Any, name: str) -> Any:
    """One type's schema, with only the entries that it reaches: a validator would compile them all."""
    table = bundle.get("$defs", {}) if isinstance(bundle, dict) else {}
    if name not in table:
        raise running.BrokenFiles(f"have no `{name}` in `{_BUNDLE}`")
    root = {"$ref": f"#/$defs/{quote(name)}"}
    needed: dict[str, Any] = {}
    pending: list[Any] = [root]
    while pending:
        if isinstance(part := pending.pop(), dict):
            entry = unquote(str(part.get("$ref")).removeprefix("#/$defs/"))
            if entry in table and entry not in needed:
                pending.append(needed.setdefault(entry, table[entry]))
        pending.extend(part.values() if isinstance(part, dict) else part if isinstance(part, list) else ())
    return {**bundle, **root, "$defs": needed}


def _never_fetch(uri: str) -> NoReturn:
    raise ValueError(f"it refers to {uri}, but generated schemas are self-contained")
