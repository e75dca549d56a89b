import { hasKey, isObject } from "./checks";
import { type Data, sameData } from "./data";
import { Refusal, type Rule, attempt, failedRules } from "./judging";
import { type OwnParsing, type Payload, type RawIssue, andThen } from "./payloads";
import { shapeOf } from "./structure";
import { countLost } from "./unions";
import { type SomeSchema, formatted, parsePart, parsedBy } from "./v4";

/** What runs before a schema, and makes the value that the schema sees. */
export type Preparation = {
  /** Given to the issue as `params.code`. */
  code: string;
  step: (value: Data) => unknown;
  path?: (string | number)[];
  /** Parsing may only add to the value, as the backend could read any other change differently. */
  keepsInput?: boolean;
};

/** Whether a value holds a number that may have been rounded, or that JSON cannot carry. */
export function hasUnsafeNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(hasUnsafeNumber);
}

/** The issue for a step that threw, given the result of its schema on the value that it had. */
export function stepFailed(result: Payload, { code, path = [] }: Preparation): RawIssue[] {
  // The type usually says better what is wrong, but its rules were not written for this value.
  const isRule = ({ params }: RawIssue) => failedRules.get(params ?? {})?.value === result.value;
  const issues = result.issues.filter((issue) => !isRule(issue));
  if (issues.length > 0) return issues;
  const own = { message: "Invalid input", path: [...path], params: { code } };
  return [{ code: "custom", input: result.value, ...own }];
}

/** The fields of an object that a copy of it lacks or has changed. */
export function changedFields(original: SomeSchema, copy: SomeSchema): string[] {
  const [fields = {}, kept = {}] = [shapeOf(original), shapeOf(copy)];
  return fields === kept ? [] : Object.keys(fields).filter((key) => kept[key] !== fields[key]);
}

/**
 * Runs steps on a value before a schema sees it.
 *
 * The backend runs them again on what it receives. So the result is the parsed value only if they
 * leave that as it is, and otherwise the value that was given.
 */
export function prepared<S extends SomeSchema>(steps: Preparation | Preparation[], schema: S): S {
  const all = [steps].flat();
  return parsedBy(schema, (input, parse, self) => {
    if (input === undefined) return parse(input);
    const changed = changedFields(schema, self);
    const gone = changed.filter((key) => !hasKey(shapeOf(self) ?? {}, key));
    const apply = (value: unknown, { step }: Preparation) => {
      const next = step(value) ?? null;
      if (gone.length === 0 || !isObject(next)) return next;
      return Object.fromEntries(Object.entries(next).filter(([key]) => !gone.includes(key)));
    };
    const result = parseAfter(all, apply, input, parse);
    if (changed.length === 0) return result;
    // Steps were written for the whole object, so they never make a part of it fail.
    return andThen(result, (done) => (done.issues.length > 0 ? parse(input) : done)) as never;
  });
}

/** Parses what steps make of a value. */
export function parseAfter(
  steps: Preparation[],
  apply: (value: unknown, step: Preparation) => unknown,
  input: unknown,
  parse: OwnParsing,
) {
  const refuse = (issues: RawIssue[]): Payload => ({ value: input, issues, unparsed: true });
  let value = input;
  for (const one of steps) {
    try {
      value = apply(value, one);
    } catch (error) {
      if (!(error instanceof Refusal)) return parse(value, (inner) => refuse(stepFailed(inner, one)));
      const { message, code = one.code } = error;
      const path = [...(one.path ?? []), ...error.path];
      return refuse([{ code: "custom", message, path, params: { code }, input }]);
    }
  }
  return parse(value, (inner) => {
    if (inner.issues.length > 0) return refuse(inner.issues);
    const isWhole = () => value === input && countLost(input, inner.value) === 0;
    if (steps.some((one) => one.keepsInput) && !isWhole()) return { value: input, issues: [] };
    const isSettled = () => sameData(inner.value, steps.reduce(apply, inner.value));
    const isExact = () => sameData(value, input) || !hasUnsafeNumber(inner.value);
    return attempt(() => isSettled() && isExact(), false) ? inner : { value: input, issues: [] };
  });
}

/** An object key for a schema of integers with steps, which may make one of any text. */
export function preparedKey(schema: SomeSchema) {
  return formatted("integer", (key) =>
    fitsSchema(schema, /^-?\d+$/.test(key) ? Number(key) : key),
  );
}

/** A schema of the same class that accepts whatever is there, because its steps cannot run. */
export function uncheckable<S extends SomeSchema>(schema: S): S {
  return parsedBy(schema, (input, parse) =>
    input === undefined ? parse(input) : { value: input, issues: [] },
  );
}

/** A rule on the value as it was given: parsing may or may not have applied its steps. */
export function inputRule(rule: Rule<Data>): Rule<unknown> {
  return { ...rule, seesInput: true };
}

/** Whether a schema accepts a value. */
export function fitsSchema(schema: SomeSchema, value: unknown): boolean {
  return parsePart(schema, value ?? null).issues.length === 0;
}
