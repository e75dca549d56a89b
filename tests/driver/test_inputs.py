"""`--depfile` and `--watch`, in real processes."""

import queue
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.runtimes import run
from tests.support.trees import CONFIG, MODELS, fingerprint

CONTRACTC = [sys.executable, "-m", "contractc"]


def test_a_depfile_lists_all_that_was_read_and_nothing_else(project):
    project.write("contractc.toml", CONFIG.replace("models.py", "app") + '[emit.zod]\nout = "web/gen"\n')
    project.write("web/tsconfig.json", "{}")
    project.write(
        "app/deep/models.py", "import cached, fractions\nopen('log', 'a+').close()\nopen('log').close()" + MODELS
    )
    project.write("cached.py", "open('my #1 $data.txt').close()")
    project.write("my #1 $data.txt", "")
    project.write("unused.py", "")
    run(sys.executable, "-m", "compileall", "cached.py")
    command = [*CONTRACTC, "compile", "--depfile", "build/x.stamp.d"]
    run(*command)
    rule, empty_rules = (project.root / "build/x.stamp.d").read_text("utf-8").split("\n\n")
    target, *inputs = rule.split(" \\\n  ")
    assert target == "build/x.stamp:"
    assert [name for name in inputs if not name.startswith("/")] == [
        "app", "app/deep", "app/deep/models.py", "cached.py", "contractc.toml",
        "my\\ \\#1\\ $$data.txt", "web/tsconfig.json",
    ]  # fmt: skip
    assert not [name for name in inputs if "site-packages" in name or "fractions" in name]
    assert empty_rules.splitlines() == [f"{name}:" for name in inputs]
    before = fingerprint(project.root)
    run(*command)
    assert fingerprint(project.root) == before


@pytest.mark.parametrize("name", ["models.py", "models.py/x.d", "."])
def test_a_depfile_that_cannot_be_written_changes_nothing(project, name):
    project.write("contractc.toml", CONFIG)
    project.write("models.py", MODELS)
    before = fingerprint(project.root)
    done = subprocess.run([*CONTRACTC, "compile", "--depfile", name], capture_output=True, encoding="utf-8")
    assert done.returncode == 2 and "error[build/" in done.stderr
    assert fingerprint(project.root) == before


class Watch:
    def __init__(self):
        # A shell's background jobs ignore SIGINT, and their children would too.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.process = subprocess.Popen([*CONTRACTC, "compile", "--watch"], stderr=subprocess.PIPE, encoding="utf-8")
        signal.signal(signal.SIGINT, before)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stderr], daemon=True).start()

    def round(self):
        """What it says up to its next wait."""
        said = ""
        while not (line := self.lines.get(timeout=60)).startswith("Watching"):
            said += line
        return said


@pytest.fixture
def start_watch():
    started = []
    yield lambda: started.append(Watch()) or started[-1]
    for watch in started:
        watch.process.kill()
        watch.process.wait()


def save(project, name, text):
    """As editors do: whole, by a rename."""
    project.write(".swap", text).replace(project.root / name)


@pytest.mark.slow
def test_watch_survives_broken_saves_and_sees_every_kind_of_input(project, start_watch):
    project.write("contractc.toml", "sources = [")
    project.write("app/models.py", "from lib.money import Money" + MODELS.replace(": int", ": Money"))
    project.write("lib/__init__.py", "")
    order = project.root / "out/Order.json"
    watch = start_watch()
    assert "config/syntax" in watch.round()

    save(project, "contractc.toml", CONFIG.replace("models.py", "app"))
    assert "No module named 'lib.money'" in watch.round()

    save(project, "lib/money.py", "import os\nos._exit(3)")
    assert "status 3" in watch.round()

    save(project, "lib/money.py", "Money = int")
    assert "2 changed" in watch.round() and b'"integer"' in order.read_bytes()

    save(project, "lib/money.py", "Money = (")
    assert "source/syntax" in watch.round() and b'"integer"' in order.read_bytes()

    # This one saves again while it is being compiled.
    save(project, "lib/money.py", "Money = str\nimport os\nif os.path.exists('next'): os.replace('next', __file__)")
    watch.round()
    project.write("next", "Money = bool")
    project.write("unused.py", "")
    save(project, "app/more.py", "from pydantic import BaseModel\nclass More(BaseModel): ...")
    assert watch.round().startswith("\napp changed.") and (project.root / "out/More.json").exists()
    assert watch.round().startswith("\nlib/money.py changed.") and b'"boolean"' in order.read_bytes()

    watch.process.send_signal(signal.SIGINT)
    assert watch.process.wait(timeout=60) == 0
