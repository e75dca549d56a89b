from pathlib import Path

from contractc_markdown import EMITTER

import contractc
from contractc import testing

HERE = Path(__file__).parent


def test_it_conforms():
    testing.assert_conforms(EMITTER)


def test_the_page():
    contract = contractc.compile(HERE / "library.py").contract
    testing.assert_snapshot(testing.run(EMITTER, contract, {"title": "Library"}).files, HERE / "snapshot")
