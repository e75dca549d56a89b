"""The manual's first pages are followed as written. Each other page's samples are tested beside its subject."""

import re
import shlex
from typing import get_args

import pytest
from fastapi.testclient import TestClient

from contractc import api
from contractc.driver.config import read_config
from contractc.passes.relax import KINDS
from scripts import ir_reference
from tests.support.runtimes import ROOT, check_typescript, link_node_modules, run_typescript

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted(ROOT.glob("examples/*/README.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def follow(page, project):
    """Write each sample that opens with its file's name, and run each command."""
    link_node_modules(project.root)
    for language, text in blocks(page, "python", "toml", "ts", "tsx", "sh", "contract"):
        if name := re.match(r"(?:#|//) (\S+\.\w+)\n", text):
            project.write(name[1], text)
        for line in text.splitlines() if language == "sh" else ():
            run = project.run(*shlex.split(line)[1:])
            assert (run.status, "warning" in run.stderr) == (0, False), run.stderr


def test_the_readme_shows_what_comes_out(project):
    follow("README.md", project)
    (_, page), (_, shown) = blocks("README.md", "ts")
    assert shown in (project.root / "web/api/booking.ts").read_text("utf-8")
    check_typescript(project.root / "web")
    script = 'import { seats } from "./page";\nseats().then((said) => console.log(JSON.stringify(said)));'
    assert f'// "{run_typescript(project.root / "web", script)}"' in page


def test_the_page_on_fastapi_chooses_the_routes_that_it_says(project):
    whole, choice = (text for _, text in blocks("docs/fastapi.md", "toml"))
    project.write("contractc.toml", whole + choice)
    code = """
        import fastapi, os
        app = fastapi.FastAPI()
        for name, tag in (("billing", "public"), ("debug", "public"), ("v2", "other"), ("v1", "other")):
            app.get(f"/api/{name}/x", tags=[tag], operation_id=name)(lambda: os.environ["FASTAPI_ENV"])
    """
    project.write("backend/app/main.py", code)
    assert re.findall(r"(\w+) +route", project.run("show").stdout) == ["billing", "v2"]


def test_the_page_on_validators_shows_what_comes_out(project):
    follow("docs/rules.md", project)
    (_, code), (_, warning) = blocks("docs/rules.md", "ts", "text")
    assert code in (project.root / "web/stay.ts").read_text("utf-8")
    run = project.run("compile", "service.py", "--emit", "zod=service")
    assert run.stderr.splitlines()[0].split() == warning.split()
    assert "Too long" in (project.root / "service/service.ts").read_text("utf-8")


def test_the_page_on_schemas_shows_what_comes_out(project):
    (_, schema), (_, code) = blocks("docs/schema-sources.md", "json", "ts")
    project.write("order.json", schema)
    follow("docs/schema-sources.md", project)
    assert code in (project.root / "web/order.ts").read_text("utf-8")


@pytest.mark.mcp_server
def test_the_guide_to_an_agents_tools(project):
    follow("docs/agent-tools.md", project)
    check_typescript(project.root / "web")
    script = """
        import { needsApproval, trackingCard } from "./cards";
        const card = trackingCard({ reference: "AB123456" }, { reference: "AB123456", due: "2027-01-02" });
        console.log(JSON.stringify([card, needsApproval("track"), needsApproval("refund")]));
    """
    assert run_typescript(project.root / "web", script) == ["AB123456 is due on 2027-01-02", False, True]


def test_the_guide_to_writing_the_contract_first(project, monkeypatch):
    follow("docs/contract-first.md", project)
    check_typescript(project.root / "web")
    said = run_typescript(
        project.root / "web", 'import { problem } from "./leave";console.log(JSON.stringify(problem))'
    )
    monkeypatch.syspath_prepend(project.root)
    backwards = {"reason": "holiday", "first": "2027-03-05", "last": "2027-03-01"}
    reply = TestClient(__import__("api").app).post("/leave", json=backwards)
    assert said == reply.json()["detail"][0]["msg"] == "The last day is before the first"


def test_getting_started_and_the_python_api(project):
    follow("docs/getting-started.md", project)
    assert (project.root / "web/main.ts").is_file()
    check_typescript(project.root / "web")
    ((_, sample),) = blocks("docs/cli.md", "python")
    exec(sample, {})


def test_the_config_samples_are_valid(project):
    files = [project.write(text[2 : text.index("\n")], text) for _, text in blocks("docs/cli.md", "toml")]
    whole, losses = map(read_config, files)
    assert ([target.name for target in whole.targets], len(losses.accept)) == (["zod", "openai"], 2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_page_on_the_ir_is_that_of_its_definitions():
    assert ir_reference.PAGE.read_text("utf-8") == ir_reference.page(), "Run `python -m scripts.ir_reference`."


def test_the_guide_lists_every_feature_and_kind_of_loss():
    rows = re.findall(r"^\| ([^|]*) \|", (ROOT / "docs/emitters.md").read_text("utf-8"), re.M)
    assert {*get_args(api.Feature), *KINDS} <= set(re.findall(r"`([\w-]+)`", " ".join(rows)))
