// One call: check, send, read.

import * as z from "zod";
import { hasKey, isObject } from "../checks";
import { type ValidationIssue, parseWith, summaryOf } from "../issues";
import type { BodyWriter } from "./bodies";
import type { ClientOptions } from "./client";
import { Unsendable, cookiePairs, filledPath, headerLines, urlEncoded } from "./parameters";
import { serverIssues } from "./rejections";
import { type ReplyReader, bodyByType } from "./replies";
import { type CallResult, interruption } from "./results";

export type ParameterGroup = "path" | "query" | "headers" | "cookies";

/** One method of one path. */
export type RouteShape = {
  method: string;
  path: string;
  /** The path parameters whose values may hold `/`. */
  slashed?: readonly string[];
  params?: { [group in ParameterGroup]?: z.ZodType };
  body?: BodyWriter<unknown>;
  bodyOptional?: boolean;
  /** That of `reply`, if it is not 200. */
  status?: number;
  reply: ReplyReader<unknown>;
  /** The other replies that are declared: by status, by a range such as `4XX`, or `default`. */
  others?: Record<string, z.ZodType>;
};

/** The arguments of any call. */
export type GivenArgs = { [group in ParameterGroup]?: object | undefined } & {
  body?: unknown;
  signal?: AbortSignal | undefined;
};

/** Headers that `fetch` or the browser adds, and that a caller therefore need not give. */
export const automaticHeaders = [
  ...["accept", "accept-encoding", "accept-language", "content-length", "content-type"],
  ...["cookie", "host", "origin", "referer", "user-agent"],
] as const;

/** Headers by their names in lower case. */
export function lowerCased(headers: object = {}): Record<string, unknown> {
  const entries =
    Symbol.iterator in headers ? [...(headers as Map<string, unknown>)] : Object.entries(headers);
  const given = entries.filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));
}

/** They are trimmed as `fetch` would, so that "Bearer " with no token yet does not stop a login. */
export function sharedHeaders(own: Record<string, unknown>): Record<string, unknown> {
  const sent = Object.entries(own).filter(([, value]) => value !== null);
  return Object.fromEntries(
    sent.map(([name, value]) => [name, typeof value === "string" ? value.trim() : value]),
  );
}

/** What is wrong with a call. `shared` holds the client's own headers. */
export function requestIssues(route: RouteShape, args: GivenArgs, shared: object) {
  const check = (group: string, schema: z.ZodType | undefined, value: unknown) => {
    const parsed = schema && parseWith(schema, value);
    const issues = parsed && !parsed.success ? parsed.issues : [];
    return issues.map((issue) => ({ ...issue, path: [group, ...issue.path] }));
  };
  const { params = {}, body, bodyOptional } = route;
  const { headers = {}, cookies } = args;
  const isCallers = (values: object, key: unknown) => key === undefined || hasKey(values, `${key}`);
  // The client's headers may be text whatever their type, and the browser has cookies of its own.
  const matters = ({ path: [, key], code }: ValidationIssue) =>
    isCallers(headers, key) ||
    (hasKey(shared, `${key}`) ? code !== "invalid_type" : !automaticHeaders.includes(key as never));
  const issues: ValidationIssue[] = [
    ...check("path", params.path, args.path ?? {}),
    ...check("query", params.query, args.query ?? {}),
    ...check("headers", params.headers, { ...shared, ...headers }).filter(matters),
    ...check("cookies", cookies && params.cookies, cookies).filter(({ path }) =>
      isCallers(cookies ?? {}, path[1]),
    ),
  ];
  if (args.body !== undefined) return [...issues, ...check("body", body?.schema, args.body)];
  const missing = { path: ["body"], code: "missing", message: "A body is required" };
  return body && !bodyOptional ? [...issues, missing] : issues;
}

/** The arguments for `fetch`, from the values as they were given. */
export function writeRequest(route: RouteShape, args: GivenArgs, shared: object) {
  const path = filledPath(route.path, args.path ?? {}, route.slashed ?? []);
  const query = urlEncoded(args.query ?? {}, "query");
  const headers = headerLines({ ...shared, ...args.headers });
  const cookies = [headers.get("cookie"), ...cookiePairs(args.cookies ?? {})].filter(Boolean);
  if (cookies.length > 0) headers.set("cookie", cookies.join("; "));
  const init: RequestInit = { method: route.method, signal: args.signal ?? null };
  if (args.body !== undefined) {
    if (!route.body) throw new Unsendable(["body"], "No body can be sent to this route");
    const { content, mediaType } = route.body.write(args.body);
    // One call may choose another type, unless that would lose a boundary. The client may not.
    if (!hasKey(args.headers ?? {}, "content-type") || mediaType?.includes("boundary=")) {
      if (mediaType) headers.set("content-type", mediaType);
      else headers.delete("content-type");
    }
    init.body = content;
  }
  init.headers = Object.fromEntries(headers);
  return { url: query ? `${path}?${query}` : path, init };
}

/** The first of some declared replies that a body fits. */
export function declaredReply(
  { others = {} }: RouteShape,
  keys: (string | number)[],
  body: unknown,
) {
  for (const declared of keys) {
    const parsed = others[declared] && parseWith(others[declared], body);
    if (parsed?.success) return { declared, body: parsed.data };
  }
  return { declared: null, body };
}

export async function readReply(route: RouteShape, response: Response, args: GivenArgs) {
  const { status } = response;
  const keys = [status, `${Math.floor(status / 100)}XX`];
  const isOwn = status === (route.status ?? 200);
  if (!isOwn && response.ok && keys.some((key) => route.others?.[key])) {
    const { declared, body } = declaredReply(route, keys, await bodyByType(response.clone()));
    if (declared !== null) return { ok: true, data: body };
  }
  if (isOwn || response.ok) return route.reply(response, args.signal);
  const body = await bodyByType(response);
  const issues = serverIssues(body, args);
  const detail = isObject(body) && body["detail"];
  const message = (typeof detail === "string" ? detail : summaryOf(issues)) || `HTTP ${status}`;
  const fitting = declaredReply(route, [...keys, "default"], body);
  return { ok: false, error: { kind: "http", message, issues, status, ...fitting } };
}

/** Never throws. */
export async function callRoute(route: RouteShape, options: ClientOptions, given: GivenArgs = {}) {
  const refuse = (issues: ValidationIssue[], more?: object): CallResult<never> => {
    const error = { kind: "request" as const, message: summaryOf(issues), issues, ...more };
    return { ok: false, status: 0, error };
  };
  let args: GivenArgs, request: ReturnType<typeof writeRequest>;
  try {
    const { headers } = options;
    const own = lowerCased(typeof headers === "function" ? await headers() : headers);
    const shared = sharedHeaders(own);
    args = { ...given, headers: lowerCased(given.headers) };
    const issues = requestIssues(route, args, shared);
    if (issues.length > 0) return refuse(issues);
    request = writeRequest(route, args, shared);
  } catch (cause) {
    if (cause instanceof Unsendable) return refuse([cause.issue]);
    const message = cause instanceof Error ? cause.message : "The request cannot be made";
    return refuse([{ path: [], code: "unsendable", message }], { cause });
  }
  let status = 0;
  try {
    const url = options.baseUrl.replace(/\/$/, "") + request.url;
    const response = await (options.fetch ?? fetch)(url, request.init);
    status = response.status;
    const { ok, ...outcome } = await readReply(route, response, args);
    return { ok, status, ...outcome };
  } catch (cause) {
    return { ok: false, status, error: interruption(cause, args.signal) };
  }
}
