"""Serve an app on loopback, and run TypeScript that calls it."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from tests.support.runtimes import check_typescript, run_typescript, write_tree
from tests.support.zod import STRICTEST

_EXPECT = """
export const seen: unknown[] = [];

/** Compares two values as JSON. That is done in Python, which shows a difference better. */
export function same(actual: unknown, expected: unknown): void {
  seen.push([actual === undefined ? "(undefined)" : actual, expected]);
}

type Result<T> =
  | { ok: true; data: T }
  | { ok: false; error: { kind: string; message: string; issues: { path: unknown[] }[] } };

export function dataOf<T>(result: Result<T>): T {
  if (!result.ok) throw new Error(`${result.error.kind}: ${result.error.message}`);
  return result.data;
}

/** The kind of a failure, and the place of each issue. */
export function failure(result: Result<unknown>): string[] {
  return result.ok ? ["ok"] : [result.error.kind, ...result.error.issues.map(({ path }) => path.join("."))];
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}
"""


@contextmanager
def serving(app):
    """The socket listens before the server starts, so nobody has to wait for that."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, log_level="critical", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def drive(folder, scripts, given=None, zod="zod"):
    """Type-check the scripts, hand `given` to the default export of each, and hold it to its calls of `same`."""
    write_tree(folder, {"expect.ts": _EXPECT} | {f"{name}.ts": text for name, text in scripts.items()})
    check_typescript(folder, zod, **STRICTEST)
    calls = "".join(f'await (await import("./{name}")).default(input);' for name in scripts)
    main = f'import {{ seen }} from "./expect"; (async () => {{ {calls} console.log(JSON.stringify(seen)); }})();'
    seen = run_typescript(folder, main, given, zod)
    wrong = [f"{actual} is not {expected}" for actual, expected in seen if actual != expected]
    assert seen and not wrong, "\n".join(wrong)
