import * as z from "zod";
import { type Data, sameData } from "./data";
import { Refusal, type Rule, attempt, rule } from "./rules";
import { type Payload, parsePart, uncompiled } from "./structure";

/** What runs before a schema, and makes the value that the schema sees. */
export type Preparation = {
  /** Given to the issue as `params.code`. */
  code: string;
  step: (value: Data) => unknown;
  path?: (string | number)[];
};

/** A schema of the same class, whose parsing and checks all happen inside `around`. */
export function runInside<S extends z.ZodType>(
  schema: S,
  around: (
    payload: Payload,
    run: (payload: Payload) => Payload | Promise<Payload>,
    schema: S,
  ) => Payload | Promise<Payload>,
): S {
  const base = schema._zod.constr as unknown as { init(instance: S, definition: object): void };
  const name = `Generated${schema._zod.traits.size}`;
  const Subclass = z.core.$constructor<S>(name, (instance, definition) => {
    base.init(instance, definition);
    // Zod settles `run` last of all.
    (instance._zod.deferred ??= []).push(() => {
      const run = instance._zod.run;
      instance._zod.run = (payload, context) =>
        around(payload, (next) => run(next, context), instance);
    });
  });
  return new Subclass(uncompiled(schema)._zod.def);
}

/** Whether a value holds a number that may have been rounded, or that JSON cannot carry. */
export function hasUnsafeNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(hasUnsafeNumber);
}

/** The issue for a step that threw, given the result of its schema on the value that it had. */
export function stepFailed(result: Payload, schema: z.ZodType, { code, path = [] }: Preparation) {
  // The type usually says better what is wrong, but its rules were not written for this value.
  const checked = schema instanceof z.ZodPipe ? schema.out : schema;
  const checks: unknown[] = checked._zod.def.checks ?? [];
  const isRule = (issue: z.core.$ZodRawIssue) =>
    issue.code === "custom" && issue.params?.["code"] && checks.includes(issue.inst);
  const issues = result.issues.filter((issue) => !isRule(issue));
  if (issues.length > 0) return issues;
  const own = { message: "Invalid input", path: [...path], params: { code } };
  return [{ code: "custom", input: result.value, ...own } as const];
}

/**
 * Runs steps on a value before a schema sees it.
 *
 * The backend runs them again on what it receives. So the result is the parsed value only if they
 * leave that as it is, and otherwise the value that was given.
 */
export function prepared<S extends z.ZodType>(steps: Preparation | Preparation[], schema: S): S {
  const all = [steps].flat();
  const isSettled = (value: unknown) =>
    sameData(value, all.reduce((next, { step }) => step(next), value));
  return runInside(schema, (payload, run, instance) => {
    const { value: input, issues } = payload;
    if (input === undefined) return run(payload);
    const finish = (value: unknown, result: (inner: Payload) => Payload) => {
      const inner = run({ value, issues: [] });
      return inner instanceof Promise ? inner.then(result) : result(inner);
    };
    const refuse = (found: z.core.$ZodRawIssue[]) => {
      for (const issue of found) issues.push(issue);
      return payload;
    };
    let value: unknown = input;
    for (const one of all) {
      try {
        value = one.step(value) ?? null;
      } catch (error) {
        if (!(error instanceof Refusal)) {
          return finish(value, (inner) => refuse(stepFailed(inner, instance, one)));
        }
        const { message, code = one.code } = error;
        const path = [...(one.path ?? []), ...error.path];
        return refuse([{ code: "custom", message, path, params: { code }, input }]);
      }
    }
    return finish(value, (inner) => {
      if (inner.issues.length > 0) return refuse(inner.issues);
      const isExact = () => sameData(value, input) || !hasUnsafeNumber(inner.value);
      if (attempt(() => isSettled(inner.value) && isExact(), false)) payload.value = inner.value;
      return payload;
    });
  });
}

/** An object key for a schema of integers with steps, which may make one of any text. */
export function preparedKey(schema: z.ZodType) {
  return z.stringFormat("integer", (key) =>
    fitsSchema(schema, /^-?\d+$/.test(key) ? Number(key) : key),
  );
}

/** A schema of the same class that accepts whatever is there, because its steps cannot run. */
export function uncheckable<S extends z.ZodType>(schema: S): S {
  return runInside(schema, (payload, run) =>
    payload.value === undefined ? run(payload) : payload,
  );
}

/** The values that were given to the schemas from `keepingInput` that are now parsing. */
export const keptInputs: unknown[] = [];

/** Lets a schema's `inputRule` checks see its input. */
export function keepingInput<S extends z.ZodType>(schema: S): S {
  return runInside(schema, (payload, run) => {
    keptInputs.push(payload.value);
    try {
      return run(payload);
    } finally {
      keptInputs.pop();
    }
  });
}

/** As `rule`, on the value as it was given: parsing may or may not have applied its steps. */
export function inputRule({ test, message, ...rest }: Rule<Data>) {
  const input = () => keptInputs[keptInputs.length - 1];
  return rule<unknown>({
    ...rest,
    test: () => test(input()),
    message: typeof message === "function" ? () => message(input()) : (message ?? "Invalid input"),
  });
}

/** Whether a schema accepts a value. */
export function fitsSchema(schema: z.core.$ZodType, value: unknown): boolean {
  return parsePart(schema, value ?? null).issues.length === 0;
}
