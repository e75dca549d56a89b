// Each kind of route, and each kind of failure.

import { dataOf, failure, same } from "./expect";
import { type Note, type NoteDraftInput, NoteDraftInputSchema, createClient, type routes } from "./notes";
import readNote from "./notes/routes/readNote";

export default async function ({ notes: baseUrl }: { notes: string }) {
  const api = createClient({ baseUrl });
  const milk: Note = { id: 7, title: "Milk", created: "2026-01-02T03:04:00" };

  // Parameters and JSON.
  same(await api.readNote({ path: { id: 7 } }), { ok: true, status: 200, data: milk });
  same(dataOf(await readNote.send({ baseUrl: `${baseUrl}/` }, { path: { id: 7 } })) satisfies Note, milk);
  const listed = { limit: 10, offset: 0, tag: [], order: "newest", since: null, search: null };
  same(dataOf(await api.listNotes()), listed);
  const query = { tag: ["a,b", "c&d=e", ""], order: "oldest" as const, since: "2026-01-02", search: "50% +é#" };
  same(dataOf(await api.listNotes({ query })), { ...listed, ...query });
  same(dataOf(await api.listNotes({ query: { since: null, search: null, limit: undefined } })), listed);
  same(dataOf(await api.readWindow({ query: { low: 3 } })), { low: 3, high: 100 });
  const draft: NoteDraftInput = NoteDraftInputSchema.parse({ title: "Milk" });
  same(await api.createNote({ body: draft }), { ok: true, status: 201, data: ["title"] });
  same(
    dataOf(await api.updateNote({ path: { id: 7 }, query: { "dry-run": true }, headers: {}, body: { text: null } })),
    {
      id: 7,
      dry: true,
      set: { text: null },
    },
  );
  same(dataOf(await api.moveNote({ path: { id: 7 }, body: { folder: "a", draft } })), "7 to a as Milk");
  same(await api.notesTouch({ path: { id: 7 } }), { ok: true, status: 200, data: null });
  same(await api.notesTouch({ path: { id: 7 }, body: null }), { ok: true, status: 200, data: null });
  same(await api.deleteNote({ path: { id: 7 } }), { ok: true, status: 204, data: null });

  // Values in paths.
  for (const name of ["a b?c#d", "%2F", "%2e%2e", "é\\..", "...", "$&", "{org}"]) {
    same(dataOf(await api.readMemberV2({ path: { org: 1, name } })), name);
  }
  for (const name of ["a/b c.txt", "/etc/", "a//.b", ""]) same(dataOf(await api.readPath({ path: { name } })), name);
  for (const name of ["", ".", "..", "a/b", "\ud800"]) {
    same(failure(await api.readMember({ path: { org: "o", name } })), ["request", "path.name"]);
  }
  for (const name of ["../notes/1", "a/./b", "a/.."]) {
    same(failure(await api.readPath({ path: { name } })), ["request", "path.name"]);
  }

  // Headers and cookies.
  same(dataOf(await api.readSession({ headers: { "x-tenant": "a" } })), ["a", null, "light"]);
  same(dataOf(await api.readTrace({ headers: { "x-trace": "é", "x-hops": 2 } })), ["é", 2]);
  let tokens = 0;
  const signedIn = createClient({ baseUrl, headers: async () => ({ "X-Tenant": "b", Authorization: `${++tokens}` }) });
  same(dataOf(await signedIn.readSession()), ["b", "1", "light"]);
  same(dataOf(await signedIn.readSession({ headers: { "X-TENANT": "c" }, cookies: { theme: "dark" } })), [
    "c",
    "2",
    "dark",
  ]);
  same(dataOf(await signedIn.readSession({ headers: { authorization: null } })), ["b", null, "light"]);
  const anonymous = createClient({ baseUrl, headers: { "x-tenant": "a", authorization: "Bearer " } });
  same(dataOf(await anonymous.readSession()), ["a", "Bearer", "light"]);
  const traced = createClient({ baseUrl, headers: new Headers({ "x-trace": "t", "x-hops": "3" }) });
  same(dataOf(await traced.readTrace()), ["t", 3]);
  same(failure(await traced.readSession()), ["request", "headers.x-tenant"]);
  for (const value of ["a\r\nx-admin: 1", "日本", " a", "\0"]) {
    same(failure(await api.readSession({ headers: { "x-tenant": value } })), ["request", "headers.x-tenant"]);
  }
  same(failure(await api.health({ headers: { "a b": "c" } })), ["request", "headers.a b"]);
  same(failure(await api.health({ headers: { a: ["b", "c"] } })), ["request", "headers.a.1"]);

  // Forms, files and bytes.
  same(dataOf(await api.logIn({ body: { username: "a&b", password: "p+ =\n", scope: "x y" } })), [
    "a&b",
    "p+ =\n",
    "x",
    "y",
  ]);
  const signup = { name: "Ada", age: null, topics: ["a", "b"] };
  same(dataOf(await api.signUp({ body: signup })), signup);
  const files = { main: new File(["hi"], "é.txt"), extras: [new File([], "a"), new Blob(["b"])], raw: new Blob(["r"]) };
  same(dataOf(await api.upload({ body: { ...files, caption: "one\ntwo" } })), {
    name: "é.txt",
    text: "hi",
    caption: "one\ntwo",
    extras: ["a", "blob"],
    raw: "r",
  });
  same(dataOf(await api.putBlob({ body: new Uint8Array([0, 255, 1]) })), 3);

  // Replies.
  const people = [api.person, api.personWithoutNone, api.personWithoutUnset, api.personWithoutDefaults];
  for (const read of people) same(dataOf<{ firstName: string }>(await read()).firstName, "Ada");
  same(dataOf(await api.personByName()).first_name, "Ada");
  same(Object.keys(dataOf(await api.personWithoutName())), ["id", "nickName", "role"]);
  same(dataOf(await api.personRole()), { role: "member" });
  same([dataOf(await api.health()), dataOf(await api.readPage())] satisfies string[], ["fine", "<p>Hello</p>"]);
  same(
    await dataOf(await api.download())
      .slice(0, 9)
      .text(),
    '"""An app',
  );
  same(await new Response(dataOf(await api.readChunks())).text(), "onetwo");
  same(dataOf(await api.untyped()), { any: "thing" });

  // Requests that are never sent. The types refuse those that they can.
  const idle = createClient({ baseUrl, fetch: () => Promise.reject(new Error("It was sent")) });
  const invalid = await idle.updateNote({ path: { id: 1.5 }, body: { title: "" } });
  same([invalid.status, ...failure(invalid)], [0, "request", "path.id", "body.title"]);
  same(failure(await idle.listNotes({ query: { limit: 51 } })), ["request", "query.limit"]);
  same(failure(await idle.readWindow({ query: { low: 101 } })), ["request", "query"]);
  // @ts-expect-error
  same(failure(await idle.readNote()), ["request", "path.id"]);
  // @ts-expect-error
  same(failure(await idle.createNote({})), ["request", "body"]);
  // @ts-expect-error
  same(failure(await idle.health({ body: 1 })), ["request", "body"]);
  // @ts-expect-error
  same(failure(await idle.readSession()), ["request", "headers.x-tenant"]);
  // @ts-expect-error
  same(failure(await signedIn.readTrace()), ["request", "headers.x-trace"]);
  // @ts-expect-error
  same(failure(await signedIn.readSession({ cookies: { theme: "red" } })), ["request", "cookies.theme"]);
  // @ts-expect-error
  same(failure(await idle.upload({ body: { main: "text", caption: "c" } })), ["request", "body.main"]);
  // @ts-expect-error
  same(failure(await idle.putBlob({ body: {} })), ["request", "body"]);
  const signedOut = createClient({ baseUrl, headers: () => Promise.reject(new Error("No token")) });
  const tokenless = await signedOut.health();
  same(!tokenless.ok && [tokenless.error.kind, tokenless.error.message], ["request", "No token"]);

  // The other failures.
  const describe = ({ status, ...result }: routes.Result<"readNote">) => {
    if (result.ok || result.error.kind !== "http") return [status, ...failure(result)];
    const { error } = result;
    return [status, error.declared, error.message, error.declared === 404 ? error.body.reason : error.body];
  };
  same(describe(await api.readNote({ path: { id: 404 } })), [404, 404, "HTTP 404", "archived"]);
  same(describe(await api.readNote({ path: { id: 403 } })), [403, "default", "Not yours", { detail: "Not yours" }]);
  same(describe(await api.readNote({ path: { id: 500 } })), [500, null, "HTTP 500", "Internal Server Error"]);
  same(describe(await api.readNote({ path: { id: 0 } })), [200, "contract", "id", "title", "created"]);
  same(describe(await idle.readNote({ path: { id: 1 } })), [0, "network"]);
  same(describe(await api.readNote({ path: { id: 1 }, signal: AbortSignal.abort("Enough") })), [0, "abort"]);
  const taken = await api.createNote({ body: { title: "taken" } });
  same([taken.status, ...failure(taken), !taken.ok && taken.error.message], [422, "http", "That title is taken"]);
  const proxied = createClient({ baseUrl, fetch: (_, init) => fetch(`${baseUrl}/page`, init) });
  same(describe(await proxied.readNote({ path: { id: 1 } })), [200, "contract", ""]);
  const expired = AbortSignal.abort(new DOMException("Too slow", "TimeoutError"));
  const late = await api.readNote({ path: { id: 1 }, signal: expired });
  same(!late.ok && [late.error.kind, late.error.message], ["abort", "The call timed out"]);

  // One handler serves several routes, and keeps what each of them declares.
  const reasonOf = (error: routes.Failure) => error.kind === "http" && error.declared === 404 && error.body;
  const archived = await api.readNote({ path: { id: 404 } });
  same(!archived.ok && reasonOf(archived.error), { reason: "archived" });
  same(!taken.ok && reasonOf(taken.error), false);
  [{ path: { id: 1 } }, { body: { title: "New" } }] satisfies routes.Args<"readNote" | "createNote">[];
  // @ts-expect-error
  [{}] satisfies routes.Args<"readNote" | "createNote">[];
}
