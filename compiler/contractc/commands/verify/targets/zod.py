"""The generated TypeScript, under the user's Node and the user's Zod. `zod.cjs` is the other end of the pipe."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from contractc.commands.verify.targets.runner import ACCEPTED, Answer, BrokenFiles, Runner
from contractc.diagnostics import error


@contextmanager
def zod_runner(folder: Path) -> Iterator[Runner]:
    if not (folder / "index.ts").is_file():
        raise BrokenFiles("have no `index.ts`")
    node = shutil.which("node")
    if node is None:
        raise error("verify/tool", "Testing Zod needs Node, and `node` is not on the PATH. Install Node 20 or later.")
    command = [node, "--experimental-vm-modules", "--no-warnings", str(Path(__file__).with_suffix(".cjs")), str(folder)]
    with tempfile.TemporaryFile() as complaints:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=complaints)
        try:
            yield _Node(process, complaints)
        finally:
            process.kill()
            with suppress(OSError):
                process.communicate()


class _Node:
    def __init__(self, process: "subprocess.Popen[bytes]", complaints: IO[bytes]) -> None:
        assert process.stdin and process.stdout
        self._requests, self._replies, self._complaints = process.stdin, process.stdout, complaints
        self._reply()

    def judge(self, name: str, texts: Sequence[str]) -> list[Answer]:
        with suppress(OSError):  # If Node has stopped, the reply says why.
            self._requests.write(json.dumps([name, texts]).encode() + b"\n")
            self._requests.flush()
        return [Answer(found[0], tuple(found[1]), *found[2:]) if found else ACCEPTED for found in self._reply()]

    def _reply(self) -> Any:
        line = self._replies.readline()
        if not line:
            self._complaints.seek(0)
            said = self._complaints.read().decode("utf-8", "replace").strip()
            raise BrokenFiles(f"made Node stop{f': {said[:500]}' if said else ''}")
        reply = json.loads(line)
        if "missing" in reply:
            raise error("verify/tool", reply["missing"])
        if "broken" in reply:
            raise BrokenFiles(reply["broken"])
        return reply["answers"]
