"""A project, with what the first release made of it: manifests, an IR, a Markdown page and two programs' answers.

Nothing in `first_release/` is ever edited or regenerated. A later release adds a folder of its own.
"""

import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import contractc
from contractc import testing
from tests.support.runtimes import check_typescript, run, run_typescript, write_tree

STORED = Path(__file__).with_name("first_release")


def stored(name):
    return (STORED / name).read_text("utf-8")


def listed_files(root):
    """Those that the manifests name. The entries follow four lines of header."""
    return {
        (manifest.parent / line.split()[1]).relative_to(root).as_posix()
        for manifest in root.glob("generated/*/.contractc-manifest")
        for line in manifest.read_text("utf-8").splitlines()[4:]
    }


@pytest.fixture
def shop(project):
    shutil.copytree(STORED, project.root, dirs_exist_ok=True)
    for file in project.root.glob("*.py.txt"):
        file.rename(file.with_suffix(""))
    return project


def test_the_files_in_its_manifests_are_replaced_in_place_or_removed(shop):
    files = listed_files(STORED)
    write_tree(shop.root, dict.fromkeys(files, "Stale."))
    assert shop.run("compile").status == 0
    assert files <= listed_files(shop.root)
    assert not [name for name in files if (shop.root / name).read_text("utf-8") == "Stale."]
    assert shop.run("check").status == 0

    shutil.copytree(STORED / "generated", shop.root / "generated", dirs_exist_ok=True)
    shop.write("policy.contract", stored("policy.contract").replace("Clerk", "Cashier"))
    assert shop.run("compile").status == 0
    assert not (shop.root / "generated/schemas/Clerk.json").exists()


def test_its_saved_ir_differs_only_by_an_edit(shop):
    def changed():
        return [each["subject"] for each in json.loads(shop.run("diff", "ir.json", "--format=json").stdout)["changes"]]

    assert changed() == []
    shop.write("shop.py", stored("shop.py.txt").replace("ge=1", "ge=2"))
    assert changed() == ["orders.search.limit"]


def test_its_python_host_gets_the_same_answers(shop):
    assert shop.run("compile").status == 0
    assert json.loads(run(sys.executable, "-S", "-B", "host.py")) == json.loads(stored("host.json"))


@pytest.mark.slow
def test_its_page_type_checks_and_gets_the_same_answers(shop):
    assert shop.run("compile").status == 0
    check_typescript(shop.root)
    script = 'import { answers } from "./page";\nconsole.log(JSON.stringify(answers));'
    assert run_typescript(shop.root, script) == json.loads(stored("page.json"))


def test_its_emitter_writes_the_same_page_and_bears_newer_features(shop):
    emitter = runpy.run_path("markdown_emitter.py")["EMITTER"]
    result = contractc.compile(["shop.py", "policy.contract"], tools={"shop:*": {"cluster": "orders"}})
    assert testing.run(emitter, result.contract).files == {"reference.md": stored("reference.md")}
    assert "reference.md" in testing.run(emitter, testing.sample_contract(api_version=2)).files
