"""For the frameworks that list their tools in a coroutine."""

from collections.abc import Coroutine
from typing import Any


def awaited(call: Coroutine[Any, Any, Any]) -> Any:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:  # This one may be running an event loop.
        return thread.submit(asyncio.run, call).result()
