import pytest

import contractc
from tests.support.runtimes import ROOT, write_tree


@pytest.fixture(scope="session")
def enforced(tmp_path_factory):
    """The contract, and a folder that holds its TypeScript in `generated` and its Python in `checks`."""
    sources = [ROOT / "tests" / "cases" / f"{name}.contract" for name in ("graph", "enforcement")]
    compiled = contractc.compile(sources, emit=["zod", "python"])
    assert not compiled.diagnostics
    folder = tmp_path_factory.mktemp("enforced")
    write_tree(folder / "generated", compiled.files["zod"])
    write_tree(folder / "checks", compiled.files["python"])
    return compiled.contract, folder
