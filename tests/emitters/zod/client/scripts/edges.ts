// What is sent is what was given, and each issue comes back to its field.

import { type PageInput, createClient } from "./edges";
import { all, dataOf, failure, same } from "./expect";

export default async function ({ edges: baseUrl }: { edges: string }) {
  const api = createClient({ baseUrl });

  // No default, step or alias changes a request.
  const given = { inner: [{ name: "a" }], words: "a,b" as never, by: "me", unknown: 1 };
  same(dataOf(await api.raw({ body: given })), ["", JSON.stringify(given)]);
  const large = dataOf(await api.raw({ body: { inner: [], big: -1.5e21, free: ['"1e+21', 1e-7] } }));
  same(large[1], '{"inner":[],"big":-1500000000000000000000,"free":["\\"1e+21",1e-7]}');
  const cycle: unknown[] = [];
  cycle.push(cycle);
  for (const free of [NaN, 1n, new Blob([]), cycle])
    same(failure(await api.raw({ body: { inner: [], free } }))[0], "request");
  same(dataOf(await api.numbers({ path: { whole: 1e21, part: 1.5e-7 }, query: { more: [-1e23, 0] } })), [
    `1${"0".repeat(21)}`,
    "1.5e-07",
    `-1${"0".repeat(23)}`,
    "0",
  ]);
  same(dataOf(await api.oddPath({ path: { name: "a.b" } })), "a.b");
  const note = 'a; other="é", \\073';
  same(dataOf(await api.readHeaders({ cookies: { note }, headers: { "X-Extra": 1 } })), ["1", note, null]);
  const withJar = createClient({ baseUrl, headers: { cookie: "note=kept; other=1" } });
  same(dataOf(await withJar.readHeaders()), [null, "kept", "1"]);
  same(dataOf(await withJar.readHeaders({ cookies: { note: "new" } })), [null, "new", "1"]);
  same(failure(await api.readHeaders({ cookies: { note: "日本" } })), ["request", "cookies.note"]);

  // Media types. That of the body beats the client's.
  const careless = createClient({ baseUrl, headers: { "Content-Type": "application/json" } });
  same(dataOf(await careless.postMarkdown({ body: "# é\n" })), ["text/markdown", "# é\n"]);
  same(failure(await api.postMarkdown({ body: "Far too long" })), ["request", "body"]);
  same(dataOf(await api.merge({ body: { name: "a" } })), ["application/merge-patch+json", "a"]);
  same(dataOf(await api.putImage({ body: new Blob([Uint8Array.of(255)], { type: "image/png" }) })), [
    "image/png",
    "ff",
  ]);
  same(dataOf(await api.ownBody({ body: "<a/>", headers: { "content-type": "application/xml" } })), [
    "application/xml",
    "<a/>",
  ]);
  same(dataOf(await api.ownBody({ body: { a: 1 } })), ["application/json", '{"a":1}']);
  same(dataOf(await careless.ownBody({ body: new URLSearchParams({ a: "1" }) })), [
    "application/x-www-form-urlencoded;charset=UTF-8",
    "a=1",
  ]);
  const file = new File(["a"], 'a"\r\n; b\\', { type: "text/csv" });
  same(dataOf(await careless.attach({ body: { file, text: "\r" } })), ["a%22%0D%0A; b\\", "text/csv", "\r"]);
  for (const args of [{}, { body: {} }]) same(dataOf(await api.attach(args)), [null, null, "none"]);
  same(dataOf(await api.search()), true);
  same(dataOf(await api.label({ body: { file, caption: '{"width": 2}' } })), 2);
  same(failure(await api.label({ body: { file, caption: '{"width": 0}' } })), ["request", "body.caption"]);

  // Successes other than the usual one.
  const job = async (status: number, queued = false) => {
    const result = await api.readJob({ query: { status, queued } });
    if (result.ok) return [result.status, result.data satisfies { name: string } | { ticket: number } | null];
    return result.error.kind === "http" && result.error.declared === "4XX" ? result.error.body.ticket : failure(result);
  };
  const done = { name: "done", size: 1 };
  same(
    [await job(201), await job(202), await job(202, true), await job(204)],
    [
      [201, done],
      [202, done],
      [202, { ticket: 1 }],
      [204, null],
    ],
  );
  same([await job(201, true), await job(409, true), await job(409)], [["contract", "name"], 1, ["http"]]);
  same(await api.nothing(), { ok: true, status: 204, data: null });
  same(failure(await api.vanished()), ["contract", ""]);
  same(await api.moved(), { ok: true, status: 200, data: [1] });
  same(await api.probe(), { ok: true, status: 200, data: null });
  const typed = async (media: string) => dataOf(await api.typed({ query: { media } }));
  same([await typed("application/ld+json; a=b"), await typed("text/csv")], [[1], "[1]"]);
  same(
    [(await typed("image/png")) instanceof Blob, (await typed("text/event-stream")) instanceof ReadableStream],
    [true, true],
  );

  // The server's issues.
  const refused = await api.savePage({
    path: { id: 13 },
    query: { mark: ["a", "taken"] },
    headers: { "x-who": "taken" },
    cookies: { seat: "taken" },
    body: {},
  });
  same(
    [refused.status, ...failure(refused)],
    [422, "http", "path.id", "query.mark.1", "headers.x-who", "cookies.seat"],
  );
  same(!refused.ok && refused.error.issues[0], { path: ["path", "id"], code: "value_error", message: "Not free" });
  const places = async (body: PageInput) => failure(await api.savePage({ path: { id: 1 }, body })).slice(1);
  const block = { type: "text", text: "a" } as const;
  same(await places({ blocks: [block, { ...block, text: "taken" }] }), ["body.blocks.1.text"]);
  same(await places({ blocks: [{ ...block, size: 13 }] }), ["body.blocks.0.size"]);
  same(await places({ blocks: [{ ...block, size: 113 }] }), ["body.blocks.0"]);
  same(await places({ either: [1, 13] }), ["body.either.1", "body.either"]);
  same(await places({ counts: { taken: 1 } }), ["body.counts.taken"]);
  same(await places({ by: "taken" } as PageInput), ["body.by"]);
  same(failure(await api.handmade({ body: {} })), ["http", "body.author"]);
  // A server that has moved on asks for what the client does not know to send.
  const outdated = createClient({ baseUrl, fetch: (_, init) => fetch(`${baseUrl}/raw`, init) });
  same(failure(await outdated.handmade({ body: {} })), ["http", "body.inner"]);
  same(failure(await api.raw({ body: {} as never })), ["request", "body.inner"]);

  // Streams that are left, aborted and broken.
  for await (const event of dataOf(await api.endless())) {
    same(event, { ok: true, data: { n: 1 }, event: "start", id: "1" });
    break;
  }
  same(dataOf(await api.waitUntilClosed()), true);
  const controller = new AbortController();
  const seen: unknown[] = [];
  for await (const event of dataOf(await api.endless({ signal: controller.signal }))) {
    if (seen.push(event.ok ? event.data : event.error.kind) === 2) controller.abort();
  }
  same([seen, dataOf(await api.waitUntilClosed())], [[{ n: 1 }, "[DONE]", "abort"], true]);
  same((await all(dataOf(await api.endless({ query: { broken: true } })))).map(failure).at(-1), ["network"]);
}
