"""pytest passes over some folders, such as `build`, without a word."""

import re
import sys

from tests.support.runtimes import ROOT, run, write_tree

# Collects file names without importing the files, which is what takes the time.
LISTING = """
import pytest

class Listing:
    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        if isinstance(collector, pytest.Module):
            print("\\ncollected:", collector.nodeid)
            return pytest.CollectReport(collector.nodeid, "passed", None, [])

pytest.main(["--collect-only", "--quiet", "--capture=no", "-p", "no:cacheprovider"], plugins=[Listing()])
"""


def uncollected(root):
    collected = re.findall("^collected: (.*)", run(sys.executable, "-c", LISTING, cwd=root), re.M)
    files = [path for path in (root / "tests").rglob("*.py") if "node_modules" not in path.relative_to(root).parts]
    holding = [
        path
        for path in files
        if re.search(r"^(async def test_|def test_|class Test[A-Z])", path.read_text("utf-8"), re.M)
    ]
    return sorted({path.relative_to(root).as_posix() for path in holding} - set(collected))


def test_every_file_that_holds_tests_is_collected():
    assert uncollected(ROOT) == []


def test_a_skipped_folder_and_a_misnamed_file_are_noticed(tmp_path):
    names = ["tests/build/test_a.py", "tests/checks.py", "tests/test_b.py"]
    write_tree(tmp_path, dict.fromkeys(names, "def test_it(): ...\n"))
    assert uncollected(tmp_path) == names[:2]
