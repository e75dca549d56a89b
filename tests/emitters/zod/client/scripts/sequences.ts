// FastAPI's own typed streams, and then the same bytes cut in awkward places.

import { all, dataOf, failure, same } from "./expect";
import { type Note, createClient } from "./notes";

export default async function ({ notes: baseUrl }: { notes: string }) {
  const api = createClient({ baseUrl });
  const notes: Note[] = (await all(dataOf(await api.streamLines({ query: { count: 3 } })))).map(dataOf);
  same(
    notes.map(({ id }) => id),
    [0, 1, 2],
  );
  const people = await all(dataOf(await api.streamEvents({ body: { title: "Bo" } })));
  same(
    people.map((item) => item.ok && [item.data.firstName, item.data.nickName]),
    [
      ["Ada", null],
      ["Bo", "two\nlines"],
    ],
  );

  const cut = (text: string, size: number, type = "text/event-stream") => {
    const bytes = new TextEncoder().encode(text);
    const body = new ReadableStream({
      start(stream) {
        for (let at = 0; at < bytes.length; at += size) stream.enqueue(bytes.slice(at, at + size));
        stream.close();
      },
    });
    return createClient({ baseUrl, fetch: async () => new Response(body, { headers: { "content-type": type } }) });
  };
  const note = JSON.stringify({ ...notes[0], title: "é😀\u2028" });
  const [head, tail] = [
    `{"id": "${"0".repeat(8)}-0000-0000-0000-${"0".repeat(12)}",`,
    '"firstName": "é", "nickName": null}',
  ];
  for (const size of [1, 2, 7, 1000]) {
    const lines = await all(
      dataOf(await cut(`\ufeff${note}\r\n\n{"id": 1\n{"id": 1, "title": ""}\n${note}`, size).streamLines()),
    );
    same(
      lines.map((item) => (item.ok ? item.data.title : failure(item))),
      ["é😀\u2028", ["contract", ""], ["contract", "created"], "é😀\u2028"],
    );
    for (const end of ["\n", "\r\n", "\r"]) {
      const text = [
        ": ping",
        "",
        "event: a",
        "id:4",
        `data:${head}`,
        ": mid",
        `data: ${tail}`,
        "",
        "retry: 1",
        "data: 5",
        "",
        "data: unfinished",
        "",
      ];
      const events = await all(dataOf(await cut(text.join(end), size).streamEvents({ body: { title: "t" } })));
      same(
        events.map((item) => [item.event, item.id, item.ok ? item.data.firstName : item.error.kind]),
        [
          ["a", "4", "é"],
          ["message", "4", "contract"],
        ],
      );
    }
  }
  same(failure(await cut("<p>Sign in</p>", 9, "text/html").streamEvents({ body: { title: "t" } })), ["contract", ""]);
}
