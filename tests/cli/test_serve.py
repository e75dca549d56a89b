"""A real client and the real command, over stdio."""

import json
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.support.runtimes import run

COMMAND = [sys.executable, "-m", "contractc", "serve", "shop.py"]
NOISY = """
    import atexit, os, sys
    from typing import Annotated
    from pydantic import AfterValidator, BaseModel, Field, RootModel

    def shout():
        print("NOISE")
        print("NOISE", file=sys.__stdout__)
        os.write(1, b"NOISE\\n")

    shout()
    sys.stdin.read()
    atexit.register(shout)

    def checked(text):
        shout()
        if text == "stop":
            sys.exit(3)
        if text.startswith("x"):
            raise ValueError("no x")
        return text

    class Order(BaseModel):
        sku: Annotated[str, AfterValidator(checked)]
        count: int = Field(description="réglée \\udc80")

    class Word(RootModel[str]): ...
"""


def test_a_client_drives_the_server(project):
    project.write("shop.py", NOISY)

    async def drive():
        async with Client(StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], cwd=project.root)) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                if reply.is_error:
                    return reply.content[0].text
                assert json.loads(reply.content[0].text) == reply.structured_content
                return reply.structured_content

            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["list_contracts", "get_schema", "validate"]
            assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
            assert "get_schema" in client.instructions
            assert [row["name"] for row in (await call("list_contracts"))["contracts"]] == ["Order", "Word"]
            assert (await call("get_schema", name="orders"))["required"] == ["sku", "count"]

            issues = (await call("validate", name="Order", value={"sku": "x"}))["issues"]
            assert [(each["path"], each["code"]) for each in issues] == [
                (["sku"], "value_error"),
                (["count"], "missing"),
            ]
            assert not (await call("validate", name="Order", value={"sku": "stop"}))["valid"]
            assert (await call("validate", name="Word", value="null"))["valid"]
            assert not (await call("validate", name="Word", value=None))["valid"]

            assert "Did you mean `Order`" in await call("get_schema", name="Ordr")
            assert "`value` is missing" in await call("validate", name="Order")
            assert "should be a string" in await call("get_schema", name=1)
            assert "input or output" in await call("get_schema", name="Order", view="both")
            with pytest.raises(MCPError, match="no tool `compile`"):
                await call("compile")

    anyio.run(drive)


@pytest.mark.slow
def test_the_stream_holds_nothing_but_messages(project):
    project.write("shop.py", NOISY)
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "validate", "arguments": {"name": "Order", "value": {"sku": "a", "count": 1}}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, encoding="utf-8", **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return "id" in message and json.loads(server.stdout.readline())

        send(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        assert send(id=2, method="tools/call", params=call)["result"]["structuredContent"]["valid"]
        rest, log = server.communicate(timeout=60)
    assert (server.returncode, rest, log.count("NOISE")) == (0, "", 6)  # Exit handlers are silenced.


def test_a_missing_extra_is_named(project, monkeypatch):
    monkeypatch.delitem(sys.modules, "contractc.commands.catalog.server", raising=False)
    monkeypatch.setitem(sys.modules, "mcp", None)
    outcome = project.run("serve", "shop.py")
    assert outcome.status == 2 and "`pip install mcp`" in outcome.stderr


@pytest.mark.parametrize("command", ["show", "serve"])
def test_help_has_an_example_and_loads_little(command):
    script = f"import sys, contractc.cli as c; c.main(['{command}', '-h'], standalone_mode=False); print(*sys.modules)"
    words = run(sys.executable, "-c", script)
    assert f"  contractc {command} " in words and not {"pydantic", "mcp", "lark"} & set(words.split())
