"""Real servers, called through the generated client. `make test-old-fastapi` runs this file too."""

from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

import contractc
from contractc import reference
from tests.support import edges_api, notes_api
from tests.support.client import drive, serving
from tests.support.runtimes import ROOT, write_tree
from tests.support.zod import ZODS

pytestmark = pytest.mark.slow

SCRIPTS = ["notes", "edges", "queries", *["sequences"] * notes_api.HAS_STREAMS]


@pytest.fixture(scope="module")
def addresses():
    with serving(notes_api.app) as notes, serving(edges_api.app) as edges:
        yield {"notes": notes, "edges": edges}


@pytest.mark.parametrize("zod", ["newest", "4.0", "3.22", "mini"])
def test_every_kind_of_route(zod, addresses, tmp_path):
    package, options = ZODS[zod]
    options = options | {"tanstack_query": "@tanstack/react-query"}
    for name in addresses:
        result = contractc.compile(f"tests.support.{name}_api:app", root=ROOT, emit="zod", options={"zod": options})
        write_tree(tmp_path / name, result.files["zod"])
    scripts = {f"call-{name}": (Path(__file__).parent / f"scripts/{name}.ts").read_text("utf-8") for name in SCRIPTS}
    drive(tmp_path, scripts, addresses, package)


def test_a_model_beside_other_fields_of_a_form_is_spread_only_where_this_version_does(addresses):
    contract = contractc.compile("tests.support.edges_api:app", root=ROOT).contract
    [body] = [route.body.type for route in contract.routes if route.name == "relabel"]
    forms = [{"width": 2}, {"caption": '{"width": 2}'}]
    [form] = [each for each in forms if reference.accepts(body, each, contract.by_id)]
    with build_opener(ProxyHandler({})).open(f"{addresses['edges']}/relabel", urlencode(form).encode()) as reply:
        assert reply.read() == b"2"
