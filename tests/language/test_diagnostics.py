"""What the command line prints for each case in mistakes.txt, kept under snapshots/diagnostics/."""

import re
from pathlib import Path

import pytest


def sections(text, mark):
    first, *rest = re.split(rf"^{mark} (\S+)\n", text, flags=re.M)
    return first, dict(zip(rest[::2], rest[1::2], strict=True))


CASES = sections(Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8"), "===")[1]


@pytest.mark.parametrize("case", CASES)
def test_a_mistake_is_explained(case, project, snapshot_file):
    main, others = sections(CASES[case], "---")
    for name, text in {"main.contract": main, **others}.items():
        project.write(name, text)
    run = project.run("ir", *([] if "contractc.toml" in others else ["main.contract"]))
    assert (run.status, run.stdout) == (2, "")
    assert "internal/error" not in run.stderr
    assert run.stderr == snapshot_file(name=f"diagnostics/{case}.txt")
