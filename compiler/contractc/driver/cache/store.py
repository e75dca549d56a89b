"""One entry for each command line, in the user's cache folder. It names its inputs, and holds none of their values."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from contractc.driver.cache.states import state

if TYPE_CHECKING:
    from contractc.driver.cache.recording import Recording

_KEPT_SECONDS = 30 * 24 * 3600
_ROUNDS = 10_000
"""The digest covers secrets, so each guess at one is made to cost something."""
_READ_AT_START = ("PYTHON", "PYDANTIC", "LANG", "LC_", "TZ")
_SET_BY_SHELLS = ("_", "OLDPWD", "SHLVL")


def is_wanted() -> bool:
    """CI is there to find what a developer's machine has missed."""
    return os.environ.get("CI", "").lower() in ("", "0", "false")


class Entry:
    def __init__(self, words: Sequence[str]) -> None:
        self._setting = json.dumps([str(Path.cwd()), words, sys.executable, sys.version, sys.path, str(sys.flags)])
        self._file = user_cache_path("contractc") / f"{hashlib.sha256(self._setting.encode()).hexdigest()[:32]}.json"

    def recall(self) -> Any:
        """What was kept, if all its inputs stand as they did; otherwise None."""
        try:
            entry = json.loads(self._file.read_bytes())
            return entry["outcome"] if entry.pop("digest") == self._digest(entry, os.environ, {}) else None
        except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError):  # Missing or damaged.
            return None

    def keep(self, recording: "Recording", outcome: object) -> None:
        """To fail here only makes the next run a cold one."""
        recording.finish()
        used = {(use, path) for use, path in recording.paths if use != "probed" or path not in recording.written}
        entry = {
            "salt": os.urandom(16).hex(),
            "paths": sorted(used | {("read", path) for path in recording.made}),
            "written": sorted(recording.written),
            "variables": None if recording.variables is None else sorted(recording.variables),
            "outcome": outcome,
        }
        text = json.dumps({**entry, "digest": self._digest(entry, recording.environment, recording.made)})
        if not recording.is_sound():  # Last of all, since a file may be saved at any moment.
            return
        with suppress(OSError):
            self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._file.write_text(text, "ascii")  # Half of one has the wrong digest.
            for other in self._file.parent.glob("*.json"):
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    other.unlink()

    def _digest(self, entry: Mapping[str, Any], environment: Mapping[str, str], made: Mapping[str, str]) -> str:
        written, listed = frozenset(entry["written"]), entry["variables"]
        names = {
            name
            for name in environment
            if name.startswith(_READ_AT_START) or (listed is None and name not in _SET_BY_SHELLS)
        }
        values = [(name, environment.get(name)) for name in sorted(names.union(listed or ()))]
        states = [(use == "read" and made.get(path)) or state(use, path, written) for use, path in entry["paths"]]
        text = json.dumps([self._setting, entry, values, states])
        return hashlib.pbkdf2_hmac("sha256", text.encode(), bytes.fromhex(entry["salt"]), _ROUNDS).hex()
