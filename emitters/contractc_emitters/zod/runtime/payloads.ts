// What the helpers and each dialect's layer say to each other.

import type { ParseSettings } from "./v4";

/** Something wrong with a value, in the terms of Zod 4. With no `message`, Zod words it. */
export type RawIssue = {
  code: string;
  path?: PropertyKey[] | undefined;
  message?: string | undefined;
  params?: { code?: string } | undefined;
  /** Whether the value is still of its type, so that later checks can run. */
  continue?: boolean | undefined;
  [detail: string]: unknown;
};

/** Says what is wrong with a value, if anything, as one of Zod's issues. */
export type Problem<T> = (value: T) => { code: string } | undefined;

/** A value after parsing, with its issues. If it is `unparsed`, so are even its valid parts. */
export type Payload = { value: unknown; issues: RawIssue[]; unparsed?: boolean };

/** A schema's own parsing, which hands its result to `next`. */
export type OwnParsing = (
  value: unknown,
  next?: (result: Payload) => Payload,
) => Payload | Promise<Payload>;

/** Stands in for a schema's parsing. `self` is the schema, or a copy that may have other fields. */
export type Parser<S> = (
  input: unknown,
  parse: OwnParsing,
  self: S,
  settings: ParseSettings,
) => Payload | Promise<Payload>;

export type ParserOptions = {
  /** Which inputs need the parser. The rest go straight to Zod, which is quicker. */
  onlyIf?: (input: unknown) => boolean;
  /** Further properties of the schema. */
  members?: object;
};

/** Goes on with a result, which is a promise if someone has added an asynchronous refinement. */
export function andThen<T, U>(result: T | Promise<T>, next: (result: T) => U): U | Promise<U> {
  return result instanceof Promise ? result.then(next) : next(result);
}

/** The same result, with further issues. */
export function withIssues(result: Payload, issues: RawIssue[]): Payload {
  return issues.length === 0 ? result : { ...result, issues: [...result.issues, ...issues] };
}
