import json
import os
import subprocess
import sys

MODEL = "from pydantic import BaseModel\nclass Maß(BaseModel):\n    höhe: int\n"


def command(*arguments, **environment):
    line = [sys.executable, "-B", "-m", "contractc", *arguments]
    return subprocess.run(line, capture_output=True, env=os.environ | environment)


def test_names_are_read_alike_in_an_ascii_locale(project):
    project.write("mein Maß/größe.py", MODEL)
    project.write("contractc.toml", 'sources = ["mein Maß/größe.py"]\n[emit.zod]\nout = "aus gäbe"\n')
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert command("compile", **locale).returncode == 0
    assert project.run("check").status == 0
    assert "höhe" in json.loads(command("show", "Maß", **locale).stdout)["properties"]


def test_what_the_sources_print_at_exit_spoils_no_json(project):
    farewell = "import atexit, sys\natexit.register(print, 'bye')\natexit.register(print, 'bye', file=sys.stderr)\n"
    project.write("models.py", MODEL + farewell)
    done = command("ir", "models.py", "--diagnostics=json")
    assert (json.loads(done.stdout)["format"], done.stderr) == ("contractc-ir", b"")
