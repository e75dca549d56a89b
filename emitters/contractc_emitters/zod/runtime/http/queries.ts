// Options for TanStack Query. Only a type is imported from it.

import type { DataTag } from "@tanstack/query-core";
import { type GivenArgs, lowerCased } from "./calling";
import type { ArgsList } from "./client";
import type { CallResult } from "./results";

/** Some of the arguments, to match each query that has them. */
export type SomeArgs<A> = { [K in Exclude<keyof A, "signal">]?: Partial<NonNullable<A[K]>> };

/** `retry` is never set. It is declared so that the hooks infer the type of their `error`. */
export type RouteQueries<A, T, E> = {
  queryKey(args?: SomeArgs<A>): readonly unknown[];
  queryOptions(...args: ArgsList<A & { signal?: never }>): {
    queryKey: DataTag<readonly unknown[], T, E>;
    queryFn: (context: { signal: AbortSignal }) => Promise<T>;
    retry?: (failures: number, error: E) => boolean;
  };
  mutationOptions(): {
    mutationKey: readonly unknown[];
    mutationFn: (args: {} extends A ? A | void : A) => Promise<T>;
    retry?: (failures: number, error: E) => boolean;
  };
};

export type ClientQueries<Client> = {
  [N in keyof Client]: Client[N] extends (args: infer A) => Promise<infer R>
    ? RouteQueries<
        NonNullable<A>,
        R extends { ok: true; data: infer T } ? T : never,
        R extends { ok: false; error: infer E } ? Error & E : never
      >
    : never;
};

/** The part of a key that stands for the arguments. What is not sent makes no difference to it. */
export function argsInKey({ path, query, headers, cookies, body }: GivenArgs = {}): object[] {
  const groups = Object.entries({ path, query, headers: lowerCased(headers), cookies });
  const kept = groups.flatMap(([name, values]) => {
    // A null header takes away the client's own.
    const counts = (value: unknown) =>
      value !== undefined && (value !== null || name === "headers");
    const sent = Object.entries(values ?? {}).filter(([, value]) => counts(value));
    return sent.length > 0 ? [[name, Object.fromEntries(sent)]] : [];
  });
  const all = body === undefined ? kept : [...kept, ["body", body]];
  return all.length > 0 ? [Object.fromEntries(all)] : [];
}

/** Query and mutation options for each function of a client. Every key starts with `root`. */
export function createQueries<Client extends object>(client: Client, root = "api") {
  const made = Object.entries(client).map(([name, call]) => {
    const run = async (args?: GivenArgs) => {
      const result: CallResult<unknown> = await call(args);
      if (result.ok) return result.data;
      throw Object.assign(new Error(result.error.message), result.error);
    };
    const queryKey = (args?: GivenArgs) => [root, name, ...argsInKey(args)];
    const queryOptions = (args?: GivenArgs) => ({
      queryKey: queryKey(args),
      queryFn: ({ signal }: { signal: AbortSignal }) => run({ ...args, signal }),
    });
    const mutationOptions = () => ({ mutationKey: [root, name], mutationFn: run });
    return [name, { queryKey, queryOptions, mutationOptions }];
  });
  return Object.fromEntries(made) as ClientQueries<Client>;
}
