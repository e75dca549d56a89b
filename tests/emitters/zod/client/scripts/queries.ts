// The options, in TanStack Query's own client and hooks.

import { MutationObserver, QueryClient, hashKey, useMutation, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { same } from "./expect";
import { type Note, createClient, createQueries } from "./notes";

const unused = createQueries(createClient({ baseUrl: "" }));

/** Only for the type checker. */
export function useTypes() {
  const { data, error } = useQuery({ ...unused.readNote.queryOptions({ path: { id: 1 } }), staleTime: 1 });
  data satisfies Note | undefined;
  if (error?.kind === "http" && error.declared === 404) error.body.reason satisfies string;
  useSuspenseQuery(unused.health.queryOptions()).data satisfies string;
  const creation = useMutation(unused.createNote.mutationOptions());
  creation.error?.issues[0]?.path satisfies (string | number)[] | undefined;
  useMutation(unused.health.mutationOptions()).mutate();
  // @ts-expect-error
  creation.mutate({ body: {} });
  // @ts-expect-error
  unused.readNote.queryOptions();
}

export default async function ({ notes: baseUrl }: { notes: string }) {
  const sent: RequestInit[] = [];
  const queries = createQueries(createClient({ baseUrl, fetch: (url, init) => (sent.push(init), fetch(url, init)) }));
  const cache = new QueryClient({ defaultOptions: { queries: { staleTime: Infinity } } });

  const options = queries.readNote.queryOptions({ path: { id: 7 } });
  same([(await cache.fetchQuery(options)).title, cache.getQueryData(options.queryKey)?.title], ["Milk", "Milk"]);
  same(options.queryKey, ["api", "readNote", { path: { id: 7 } }]);
  await cache.fetchQuery(queries.listNotes.queryOptions({ query: { limit: 1, search: "a" } }));
  await cache.fetchQuery(
    queries.listNotes.queryOptions({ headers: {}, query: { since: null, search: "a", limit: 1 } }),
  );
  same(sent.length, 2);
  const keys = [{}, { query: { search: "" } }, { headers: { a: null } }, { headers: { A: 1 } }, { headers: { a: 1 } }];
  same(new Set(keys.map((args) => hashKey(queries.listNotes.queryOptions(args).queryKey))).size, 4);
  const matching = (queryKey: readonly unknown[]) => cache.getQueriesData({ queryKey }).length;
  const [some, other] = [{ query: { limit: 1 } }, { query: { limit: 2 } }].map(queries.listNotes.queryKey);
  same([["api"], queries.listNotes.queryKey(), some ?? [], other ?? []].map(matching), [2, 1, 1, 0]);
  same(createQueries(createClient({ baseUrl }), "admin").health.queryKey(), ["admin", "health"]);

  const error = await cache.fetchQuery(queries.readNote.queryOptions({ path: { id: 403 } })).catch((thrown) => thrown);
  same([error instanceof Error, error.kind, error.status, error.message], [true, "http", 403, "Not yours"]);
  const creation = new MutationObserver(cache, queries.createNote.mutationOptions());
  same(await creation.mutate({ body: { title: "Milk" } }), ["title"]);
  await creation.mutate({ body: { title: "" } }).catch(() => {});
  same(creation.getCurrentResult().error?.issues[0]?.path, ["body", "title"]);

  const pending = cache.fetchQuery(queries.health.queryOptions()).catch(() => "cancelled");
  await cache.cancelQueries({ queryKey: queries.health.queryKey() });
  same([await pending, sent.at(-1)?.signal?.aborted], ["cancelled", true]);
  cache.clear();
}
