"""The manual's client, form and query, in React, against the manual's own app."""

import importlib

import pytest
from fastapi import FastAPI

from tests.support.client import serving
from tests.support.runtimes import check_typescript, run_typescript
from tests.test_docs import follow

USE = """
import { Window } from "happy-dom";
const window = new Window();
const { document, HTMLElement, navigator, sessionStorage } = window;
const { fetch: send } = globalThis;
const fetch = (url, init) => send(input + url, init); // As a page resolves it.
for (const [name, value] of Object.entries({ window, document, HTMLElement, navigator, sessionStorage, fetch })) {
  Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
}

const textOf = (selector) => document.querySelector(selector)?.textContent;
const shown = (selector, before) => new Promise((resolve) => {
  const timer = setInterval(() => textOf(selector) === before || (clearInterval(timer), resolve(textOf(selector))), 5);
});

function submit(title, selector) {
  const [field, before] = [document.querySelector("input"), textOf(selector)];
  Reflect.set(window.HTMLInputElement.prototype, "value", title, field); // As typing does, unseen by React.
  field.dispatchEvent(new window.Event("input", { bubbles: true }));
  document.querySelector("form").dispatchEvent(new window.Event("submit", { bubbles: true }));
  return shown(selector, before);
}

async function main() {
  setTimeout(() => { console.error(document.body.innerHTML); process.exit(1); }, 60_000);
  const { createElement: h } = await import("react");
  const { createRoot } = await import("react-dom/client");
  const { QueryClient, QueryClientProvider } = await import("@tanstack/react-query");
  const { TaskList } = await import("./task-list");
  const { titleOf } = await import("./client");
  const { first } = await import("./alone");
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  const client = new QueryClient();
  root.render(h(QueryClientProvider, { client }, h(TaskList)));
  // A query that is still on its first fetch is not fetched again when it is invalidated.
  while (!client.getQueryCache().getAll()[0]?.state.data) await new Promise((resolve) => setTimeout(resolve, 5));
  const seen = [await submit("Milk", "ul"), await submit("Milk", "[role=alert]")];
  seen.push(await titleOf(1), await titleOf(2), (await first()).data);
  process.stdout.write(JSON.stringify(seen), () => process.exit());
}
main();
"""


@pytest.mark.slow
def test_the_manuals_form_and_query(project, monkeypatch):
    follow("docs/fastapi.md", project)
    check_typescript(project.root / "web", jsx="react-jsx")
    monkeypatch.syspath_prepend(project.root)
    site = FastAPI()
    site.mount("/api", importlib.import_module("tasks").app)
    with serving(site) as address:
        seen = run_typescript(project.root / "web", USE, address)
    assert seen == ["Milk", "That title is taken", "Milk", "No such task", {"id": 1, "title": "Milk", "done": False}]
