// The types that a caller sees.

import * as z from "zod";
import type { BodyWriter } from "./bodies";
import { type GivenArgs, type RouteShape, automaticHeaders, callRoute } from "./calling";
import type { ReplyReader } from "./replies";
import type { CallResult, SuccessKey } from "./results";

export type HeaderValue = string | number | boolean | null | undefined;

export type SharedHeaders = Record<string, HeaderValue> | Headers;

export type ClientOptions<H extends SharedHeaders = SharedHeaders> = {
  /** What goes before each route's path, such as `https://example.com/api`, or `/api` in a page. */
  baseUrl: string;
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  /** Sent with every call. A function is asked each time. */
  headers?: H | (() => H | PromiseLike<H>) | undefined;
};

/** The names of the headers that a client may supply. */
export type SharedNames<H> = H extends Headers ? string : Lowercase<keyof H & string>;

/** A member that is optional if nothing in it is required. */
export type GroupArg<Name extends string, T> = {} extends T
  ? { [name in Name]?: T | undefined }
  : { [name in Name]: T };

export type GroupInput<R, Name extends string, Otherwise = Record<string, never>> = R extends {
  params: Record<Name, infer S extends z.ZodType>;
}
  ? z.input<S>
  : Otherwise;

/** A route's own headers, which need not be given if they are `Shared`, and any others. */
export type HeadersInput<T, Shared> = Record<string, HeaderValue | HeaderValue[]> &
  Partial<T> & {
    [K in keyof T as K extends Shared | (typeof automaticHeaders)[number] ? never : K]: T[K];
  };

export type BodyArg<R> = R extends { body: BodyWriter<infer T> }
  ? R extends { bodyOptional: true }
    ? { body?: T | undefined }
    : { body: T }
  : { body?: undefined };

export type RouteArgs<R, Shared = never> = R extends unknown
  ? GroupArg<"path", GroupInput<R, "path">> &
      GroupArg<"query", GroupInput<R, "query">> &
      GroupArg<"headers", HeadersInput<GroupInput<R, "headers", {}>, Shared>> &
      GroupArg<"cookies", Partial<GroupInput<R, "cookies">>> &
      BodyArg<R> & { signal?: AbortSignal | undefined }
  : never;

export type OtherReplies<R> = R extends { others: infer Others } ? Others : {};

export type OtherData<Others> = z.output<
  Extract<Others[SuccessKey<keyof Others> & keyof Others], z.ZodType>
>;

export type RouteData<R> = R extends { reply: ReplyReader<infer T> }
  ? T | OtherData<OtherReplies<R>>
  : never;

/** Several routes are taken one by one, so that each keeps the errors that it declares. */
export type RouteResult<R> = R extends unknown ? CallResult<RouteData<R>, OtherReplies<R>> : never;

export type ArgsList<T> = {} extends T ? [args?: T] : [args: T];

/** A route, which can be called without a client. */
export type CallableRoute<R> = R & {
  send<H extends SharedHeaders = {}>(
    options: ClientOptions<H>,
    ...args: ArgsList<RouteArgs<R, SharedNames<H>>>
  ): Promise<RouteResult<R>>;
};

export function defineRoute<const R extends RouteShape>(route: R): CallableRoute<R> {
  const send = (options: ClientOptions, args?: GivenArgs) => callRoute(route, options, args);
  return { ...route, send } as never;
}

/** A function for each route. */
export type RoutesClient<Routes, Shared> = {
  [N in keyof Routes]: (
    ...args: ArgsList<RouteArgs<Routes[N], Shared>>
  ) => Promise<RouteResult<Routes[N]>>;
};

export function bindRoutes(all: Record<string, RouteShape>, options: ClientOptions): unknown {
  const bound = Object.entries(all).map(([name, route]) => [
    name,
    (args?: GivenArgs) => callRoute(route, options, args),
  ]);
  return Object.fromEntries(bound);
}
