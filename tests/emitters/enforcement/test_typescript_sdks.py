"""The manual's recipes in the real AI SDK and MCP SDK, with a scripted model and a transport in memory."""

import pytest

from tests.support.runtimes import check_typescript, run_typescript
from tests.support.zod import ZODS
from tests.test_docs import follow

pytestmark = pytest.mark.slow

# The manual's tool, with an alias, a step, a rule, and a result that a standard format would refuse.
HARDER = """
from datetime import date, datetime
from typing import Annotated
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, model_validator
import contractc

class Offer(BaseModel):
    room: int
    held_until: datetime = datetime(2024, 5, 1, 9, 30)

class Wish(BaseModel):
    arrival: Annotated[date, BeforeValidator(lambda v: v.strip() if isinstance(v, str) else v)]
    guests: int = Field(2, ge=1, validation_alias=AliasChoices("guests", "people"), description="Children count too.")

    @model_validator(mode="after")
    def fits(self):
        if self.guests > 4 and self.arrival.year < 2030:
            raise ValueError("The annex is not built yet")
        return self

@contractc.tool(cluster="hotel", args=Wish)
def find_room(arrival, guests) -> Offer:
    "Find a free room."
"""

AGENT = """
import { generateText } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { ask } from "./agent";
import { findRoom } from "./compact";

async function run(send) {
  const content = input.map((sent, id) => ({
    type: "tool-call", toolCallId: `${id}`, toolName: "hotel_find_room", input: JSON.stringify(sent),
  }));
  const usage = { inputTokens: {}, outputTokens: {} };
  const model = new MockLanguageModelV4({
    doGenerate: { content, usage, finishReason: { unified: "tool-calls" }, warnings: [] },
  });
  const parts = (await send(model)).content.filter((part) => part.type !== "tool-call");
  const outcomes = content.map(({ toolCallId }) => parts.find((part) => part.toolCallId === toolCallId));
  return [model.doGenerateCalls[0].tools[0], outcomes.map((part) => part.output ?? String(part.error))];
}
Promise.all([
  run((model) => ask(model, "A room?")),
  run((model) => generateText({ model, prompt: "A room?", tools: { hotel_find_room: findRoom } })),
]).then((runs) => console.log(JSON.stringify(runs)));
"""

CLIENT = """
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { server } from "./server";

async function main() {
  const client = new Client({ name: "test", version: "1.0.0" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  const [listed] = (await client.listTools()).tools;
  const replies = await Promise.all(input.map((sent) => client.callTool({ name: listed.name, arguments: sent })));
  console.log(JSON.stringify([[listed, replies.map((reply) => reply.structuredContent ?? reply.content[0].text)]]));
}
main();
"""

DAY = {"arrival": "2024-05-01"}


def offered(project, calls, zod="zod"):
    """For each recipe, what the model is shown and what comes of its calls."""
    runs = [run for script in (AGENT, CLIENT) for run in run_typescript(project.root / "web", script, calls, zod)]
    assert len(runs) == 3
    for shown, _ in runs:
        schema = shown["inputSchema"]
        guests = schema["properties"]["guests"]
        assert (shown["description"], schema["required"]) == ("Find a free room.", ["arrival"])
        assert guests == {"type": "integer", "minimum": 1, "default": 2, "description": "Children count too."}
        arrival = schema["properties"]["arrival"]
        assert arrival.get("format") == "date" or "A date, such as" in arrival["description"]
    return runs


def test_the_recipes(project):
    follow("docs/agents.md", project)
    check_typescript(project.root / "web")
    for _, (plain, fraction, undated) in offered(project, [DAY, DAY | {"guests": 1.5}, {"arrival": "May"}]):
        assert (plain, "guests" in fraction, "arrival" in undated) == ({"room": 102}, True, True)


@pytest.mark.parametrize("version", ["3.25", "4.1", "newest", "mini"])
def test_aliases_steps_and_rules(project, version):
    zod, options = ZODS[version]
    follow("docs/agents.md", project)
    project.write("hotel.py", HARDER)
    settings = [word for name, value in options.items() for word in ("--set", f"zod.{name}={value}")]
    run = project.run("compile", "hotel.py", "--emit", "zod=web/generated", *settings)
    assert run.status == 0, run.stderr
    server = project.root / "web/server.ts"
    server.write_text(server.read_text().replace("guests };", 'guests, held_until: "2024-05-01T09:30:00" };'))

    calls = [{"arrival": " 2024-05-01 ", "people": 3}, DAY | {"guests": 5}]
    for shown, (aliased, refused) in offered(project, calls, zod):
        assert "The annex is not built yet" in shown["inputSchema"]["description"]
        assert (aliased["room"], "The annex is not built yet" in refused) == (103, True)
