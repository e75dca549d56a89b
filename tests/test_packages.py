"""Published packages that nobody wrote for this compiler, and the compiler as a user installs it."""

import os
import shutil
import sys
import sysconfig

import pytest

import contractc
from tests.support.agreement import TARGETS
from tests.support.runtimes import ROOT, check_python, check_typescript, run, write_tree

pytestmark = pytest.mark.slow

PACKAGES = ["mcp.types", "ag_ui.core", "geojson_pydantic", "fastapi.openapi.models", "anthropic.types"]
COMMAND = ["compile", "mcp.types", "--emit", "zod=ts", "--emit", "jsonschema=json", "--emit", "python=checks"]


def test_their_output_type_checks(tmp_path):
    for package in PACKAGES:
        files = contractc.compile(package, emit=TARGETS).files
        write_tree(tmp_path / package.replace(".", "_"), {**files["zod"], **files["python"]})
    check_typescript(tmp_path)
    check_python(tmp_path, "mcp_types", "geojson_pydantic", "fastapi_openapi_models")


def test_a_package_with_an_unbuilt_generic_compiles(tmp_path):
    result = contractc.compile("scim2_models", emit="zod")
    assert [each.subject for each in result.diagnostics if not each.is_loss] == ["ListResponse"]
    assert {"User", "Group"} <= {each.name for each in result.contract.definitions}
    check_typescript(write_tree(tmp_path, result.files["zod"]))


def tree(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's packages, committed to a repository of their own."""
    copy = tmp_path_factory.mktemp("repository")
    for name in ("compiler", "emitters", "grammar"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m."],
    ):
        run("git", *words, cwd=copy)
    return copy


def test_a_wheel_and_a_git_install_give_the_same_bytes_under_any_hash_seed_and_locale(repository, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}", cwd=repository)
    (wheel,) = tmp_path.glob("*.whl")
    trees = []
    for seed, requirement in enumerate([wheel, f"git+{repository.as_uri()}"], start=1):
        site, work = tmp_path / f"site{seed}", tmp_path / f"work{seed}"
        install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site]
        run(sys.executable, "-m", "pip", *install, requirement)
        assert {path.name for path in site.glob("*") if path.suffix != ".dist-info"} == {
            "bin", "contractc", "contractc_emitters", "contractc_grammar",
        }  # fmt: skip
        # Without `site`, the editable install is out of reach, but the dependencies are not.
        path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
        locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"} if seed == 1 else {}
        work.mkdir()
        environment = {**os.environ, **locale, "PYTHONPATH": path, "PYTHONHASHSEED": str(seed)}
        run(sys.executable, "-S", site / "bin" / "contractc", *COMMAND, cwd=work, env=environment)
        trees.append(tree(work))
    assert trees[0] == trees[1]
    assert {"ts/index.ts", "json/Tool.json", "checks/__init__.py"} <= {path.as_posix() for path in trees[0]}
