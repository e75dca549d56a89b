import type * as z from "zod";
import { hasKey, isObject } from "./checks";
import { type Payload, type RawIssue, withIssues } from "./payloads";
import { parseField, shapeOf } from "./structure";
import { type ParseSettings, type SomeSchema, parsedBy } from "./v4";

/** A test that a value must pass, and what to say when it does not. */
export type Rule<T> = {
  /** Given to the issue as `params.code`. */
  code: string;
  /** The fields that the test reads. It then runs even if other fields are invalid. */
  reads?: string[];
  test: (value: T) => boolean;
  /** For when the test fails without a message of its own. */
  message?: string | ((value: T) => string);
  path?: (string | number)[];
  /** The field that shows a failure which has no path. */
  showAt?: string;
  /** Whether the test is given the value as it was sent. */
  seesInput?: boolean;
  /** Whether later rules on the same value still run when this one fails. */
  continues?: boolean;
};

/** What each failed rule was about, by its issue's `params`. */
export const failedRules = new WeakMap<
  object,
  { value: unknown; continues: boolean; key: PropertyKey | undefined }
>();

/** The result of `compute`, or `fallback` if it has no answer. */
export function attempt<T, F>(compute: () => T, fallback: F): T | F {
  try {
    return compute();
  } catch {
    return fallback;
  }
}

/** Thrown to fail a rule or step with this message, and perhaps another code or a longer path. */
export class Refusal extends Error {
  readonly code: string | undefined;
  readonly path: (string | number)[];
  constructor(message: string, details: { code?: string; path?: (string | number)[] } = {}) {
    super(message);
    this.code = details.code;
    this.path = details.path ?? [];
  }
}

/**
 * A schema of the same class, with rules. Each runs only on valid data, and fails where its test
 * has no answer. A copy made by `.pick` or the like keeps those whose fields it still has.
 */
export function withRules<S extends SomeSchema>(schema: S, ...rules: Rule<z.output<S>>[]): S {
  return parsedBy(schema, (input, parse, self, settings) =>
    parse(input, (parsed) =>
      (rules as Rule<unknown>[]).reduce((result, rule) => {
        if (result.issues.some((issue) => holdsUp(rule, issue, result.value))) return result;
        const seen = seenBy(rule, result, schema, self, settings);
        const issue = seen && ruleProblem(rule, rule.seesInput ? input : seen.value, result.value);
        return issue ? withIssues(result, [issue]) : result;
      }, parsed),
    ),
  );
}

/** Whether an issue is about something that a rule relies on. */
export function holdsUp({ reads }: Rule<unknown>, issue: RawIssue, value: unknown): boolean {
  const failed = failedRules.get(issue.params ?? {});
  const isOwn = failed !== undefined && failed.value === value;
  if (isOwn && failed.continues) return false;
  if (!reads) return true;
  const key = isOwn ? failed.key : issue.path?.[0];
  return key === undefined ? issue.code !== "unrecognized_keys" : reads.includes(String(key));
}

/** The value for a rule's test, if the fields that it reads are as `original` would give them. */
export function seenBy(
  { reads }: Rule<unknown>,
  { value, unparsed }: Payload,
  original: SomeSchema,
  self: SomeSchema,
  settings: ParseSettings,
): { value: unknown } | undefined {
  const [fields, kept] = [shapeOf(original), shapeOf(self)];
  if (!fields || !kept || !isObject(value)) return unparsed ? undefined : { value };
  if (fields === kept && !unparsed) return { value };
  let seen = value;
  for (const [key, field] of Object.entries(fields)) {
    if (reads && !reads.includes(key)) continue;
    if (!hasKey(kept, key)) return undefined;
    if (kept[key] === field && !unparsed) continue;
    const part = parseField(field, hasKey(value, key) ? value[key] : undefined, settings, [key]);
    if (part.issues.length > 0) return undefined;
    if (part.value !== undefined) seen = { ...seen, [key]: part.value };
  }
  return { value: seen };
}

/** The issue for a rule that fails on `seen`, which stands for `value`. */
export function ruleProblem(rule: Rule<unknown>, seen: unknown, value: unknown) {
  const { code, test, message, path = [], showAt, continues = false } = rule;
  let own: Refusal | undefined;
  try {
    if (test(seen)) return undefined;
  } catch (error) {
    if (error instanceof Refusal) own = error;
  }
  const words = own?.message ?? message ?? "Invalid input";
  const text = typeof words === "string" ? words : attempt(() => words(seen), code);
  const params = { code: own?.code ?? code };
  const place = [...path, ...(own?.path ?? [])];
  failedRules.set(params, { value, continues, key: place[0] });
  if (place.length === 0 && showAt !== undefined) place.push(showAt);
  return { code: "custom", message: text, path: place, params, input: value, continue: true };
}
