// What a call gives back.

import * as z from "zod";
import { isObject } from "../checks";
import { type ValidationIssue, parseWith, summaryOf } from "../issues";

/** What every failure has. `issues` is empty unless something is known to be wrong with a value. */
export type FailureOf<Kind extends string, Details> = Details & {
  kind: Kind;
  message: string;
  issues: ValidationIssue[];
};

/** A reply that does not fit its type, a connection that failed, or a call that was aborted. */
export type ReadFailure =
  | FailureOf<"contract", { body: unknown }>
  | FailureOf<"network", { cause: unknown }>
  | FailureOf<"abort", { cause: unknown }>;

export type ReadResult<T> = { ok: true; data: T } | { ok: false; error: ReadFailure };

/** The key of a reply that counts as a success. */
export type SuccessKey<K> = K extends string | number
  ? `${K}` extends `2${string}`
    ? K
    : never
  : never;

/** The body of an HTTP error, with the key of the declared reply that it fits, if any does. */
export type ErrorBody<Others> =
  | { declared: null; body: unknown }
  | {
      [K in keyof Others]: Others[K] extends z.ZodType
        ? { declared: K; body: z.output<Others[K]> }
        : never;
    }[Exclude<keyof Others, SuccessKey<keyof Others>>];

/** Why a call failed. With the kind `request`, nothing was sent. */
export type CallFailure<Others = {}> =
  | FailureOf<"request", { cause?: unknown }>
  | FailureOf<"http", { status: number } & ErrorBody<Others>>
  | ReadFailure;

/** `status` is 0 if no reply came. */
export type CallResult<T, Others = {}> =
  { ok: true; status: number; data: T } | { ok: false; status: number; error: CallFailure<Others> };

export function brokenContract(body: unknown, issues: ValidationIssue[]): ReadResult<never> {
  const message = `The reply breaks the contract: ${summaryOf(issues)}`;
  return { ok: false, error: { kind: "contract", message, issues, body } };
}

/** Parses a part of a reply. */
export function readAs<S extends z.ZodType>(schema: S, body: unknown): ReadResult<z.output<S>> {
  const parsed = parseWith(schema, body);
  if (!parsed.success) return brokenContract(body, parsed.issues);
  return { ok: true, data: parsed.data as z.output<S> };
}

/** The same, from JSON text. No text at all counts as null. */
export function readJsonAs<S extends z.ZodType>(schema: S, text: string): ReadResult<z.output<S>> {
  try {
    return readAs(schema, JSON.parse(text || "null"));
  } catch {
    return brokenContract(text, [{ path: [], code: "invalid_json", message: "Not JSON" }]);
  }
}

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The failure for whatever `fetch` threw, or the reading of a body. */
export function interruption(cause: unknown, signal: AbortSignal | undefined): ReadFailure {
  const name = isObject(cause) && cause["name"];
  if (name === "TimeoutError") {
    return { kind: "abort", message: "The call timed out", issues: [], cause };
  }
  return signal?.aborted || name === "AbortError"
    ? { kind: "abort", message: "The call was aborted", issues: [], cause }
    : { kind: "network", message: "The connection failed", issues: [], cause };
}
