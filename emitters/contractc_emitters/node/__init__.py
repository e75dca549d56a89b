"""Generated TypeScript, under the user's Node and the user's packages. `loader.cjs` is the other end of the pipe."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from contractc.api import running


@contextmanager
def in_node(folder: Path, adapter: Path) -> Iterator[running.Runner]:
    """A runner for the folder's `index.ts`. `adapter` is a CommonJS file that knows the validation library."""
    if not (folder / "index.ts").is_file():
        raise running.BrokenFiles("have no `index.ts`")
    node = shutil.which("node")
    if node is None:
        raise running.missing("Testing TypeScript needs Node, and `node` is not on the PATH. Install Node 20 or later.")
    loader = Path(__file__).with_name("loader.cjs")
    command = [node, "--experimental-vm-modules", "--no-warnings", str(loader), str(folder), str(adapter.resolve())]
    with tempfile.TemporaryFile() as complaints:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=complaints)
        try:
            yield _Node(process, complaints)
        finally:
            process.kill()
            with suppress(OSError):
                process.communicate()


class _Node(running.Runner):
    def __init__(self, process: "subprocess.Popen[bytes]", complaints: IO[bytes]) -> None:
        assert process.stdin and process.stdout
        self._requests, self._replies, self._complaints = process.stdin, process.stdout, complaints
        self._reply()

    def judge(self, name: str, texts: Sequence[str]) -> list[running.Answer]:
        with suppress(OSError):  # If Node has stopped, the reply says why.
            self._requests.write(json.dumps([name, texts]).encode() + b"\n")
            self._requests.flush()
        return [
            running.Answer(found[0], tuple(found[1]), *found[2:]) if found else running.ACCEPTED
            for found in self._reply()
        ]

    def _reply(self) -> Any:
        line = self._replies.readline()
        if not line:
            self._complaints.seek(0)
            said = self._complaints.read().decode("utf-8", "replace").strip()
            raise running.BrokenFiles(f"made Node stop{f': {said[:500]}' if said else ''}")
        reply = json.loads(line)
        if "missing" in reply:
            raise running.missing(reply["missing"])
        if "broken" in reply:
            raise running.BrokenFiles(reply["broken"])
        return reply["answers"]
