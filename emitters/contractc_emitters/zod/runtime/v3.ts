// All that depends on how Zod 3 works inside. It stands in for v4.ts.

import * as z from "zod";
import { hasKey, isObject, sizeProblem } from "./checks";
import { decimalString } from "./numbers";
import type { Parser, ParserOptions, Payload, Problem, RawIssue } from "./payloads";
import { andThen, withIssues } from "./payloads";
import { absence, hasAnyKey, shapeOf, unrecognized, withPart, withoutKeys } from "./structure";
import { openValues } from "./unions";

/** Any schema. */
export type SomeSchema = z.ZodTypeAny;

/** The settings of one parse, and the place that it has reached. */
export type ParseSettings = { common: z.ParseContext["common"]; path: z.ParsePath };

/** Puts a parser around a schema and its checks, in place. Copies do not get it. */
export function intercept<S extends SomeSchema>(
  schema: S,
  parser: Parser<S>,
  { onlyIf }: ParserOptions = {},
): void {
  const run = schema._parse.bind(schema);
  schema._parse = (input) => {
    if (onlyIf && !onlyIf(input.data)) return run(input);
    const context = schema._getOrReturnCtx(input);
    const parse = (value: unknown, next = (result: Payload) => result) =>
      andThen(runApart(run, value, context), next);
    return andThen(parser(input.data, parse, schema, context), ({ value, issues }) => {
      for (const issue of issues) reportIssue(context, issue);
      const status = issues.every((issue) => issue.continue) ? "dirty" : "aborted";
      return { status: issues.length === 0 ? "valid" : status, value };
    });
  };
}

/** Parses a value, and keeps its issues out of the larger parse. */
export function runApart(
  run: SomeSchema["_parse"],
  data: unknown,
  { common, path }: ParseSettings,
  below: readonly PropertyKey[] = [],
) {
  const found: z.ZodIssue[] = [];
  const parent = { common: { ...common, issues: found } } as z.ParseContext;
  const result = run({ data, path: [...path, ...below] as z.ParsePath, parent });
  return andThen(result, (done): Payload => {
    const unparsed = done.status === "aborted";
    const issues = found.map((issue) => ({
      ...issue,
      path: issue.path.slice(path.length),
      continue: !unparsed,
    }));
    return { value: "value" in done ? done.value : data, issues, unparsed };
  });
}

/** Adds an issue to a parse, in the terms of Zod 3. */
export function reportIssue(context: z.ParseContext, { input, continue: _, ...issue }: RawIssue) {
  const { code, path = [], origin, format, expected } = issue;
  if (issue.message !== undefined) {
    context.common.issues.push({ ...issue, path: [...context.path, ...path] } as z.ZodIssue);
    return;
  }
  // Zod 3 has words for the bounds of only some things.
  const isKnown = origin === "string" || origin === "number";
  const spellings: Record<string, object> = {
    too_small: { type: isKnown ? origin : "value" },
    too_big: { type: isKnown ? origin : "value" },
    invalid_format: { code: "invalid_string", validation: format },
    invalid_type: { expected, received: z.getParsedType(input) },
    invalid_value: { code: "invalid_enum_value", options: issue["values"], received: input },
    not_multiple_of: { multipleOf: issue["divisor"] },
  };
  const [side, sign] = code === "too_small" ? ["small", ">"] : ["big", "<"];
  const limit = `${sign}${issue["inclusive"] ? "=" : ""}${issue["minimum"] ?? issue["maximum"]}`;
  const words = `Too ${side}: expected ${origin} to be ${limit}`;
  const schemaErrorMap: z.ZodErrorMap = (_issue, { defaultError }) => ({
    message: origin && defaultError === "Invalid input" ? words : defaultError,
  });
  const spelled = { ...issue, ...spellings[code] } as z.IssueData;
  z.addIssueToContext({ ...context, data: input, schemaErrorMap }, spelled);
}

/** A schema of the same class that is parsed by `parser`, as is any made from it by `.pick` and the like. */
export function parsedBy<S extends SomeSchema>(
  schema: S,
  parser: Parser<S>,
  options: ParserOptions = {},
): S {
  const base = schema.constructor;
  // A wrapper's methods give what it wraps. These classes' give changed copies.
  const hasCopies = /^Zod(Object|String|Number|Array|Tuple)$/.test(schema._def.typeName);
  const methods = Object.entries(hasCopies ? Object.getOwnPropertyDescriptors(base.prototype) : {})
    .filter(([name, { value }]) => value && value !== base && !name.startsWith("_"))
    .map(([name]) => name);
  const adopted = new WeakSet<object>();
  const adopt = (copy: S) => {
    if (!(copy instanceof base) || adopted.has(copy)) return copy;
    adopted.add(copy);
    intercept(copy, parser, options);
    for (const name of ["describe", ...methods]) {
      const method = Reflect.get(copy, name) as (...given: unknown[]) => S;
      Reflect.set(copy, name, (...given: unknown[]) => adopt(method.apply(copy, given)));
    }
    return Object.assign(copy, options.members);
  };
  return adopt(schema.describe(schema.description as string));
}

/** Parses what is at `path` in a larger value. Generated schemas are never asynchronous. */
export function parsePart(
  schema: SomeSchema,
  value: unknown,
  settings: ParseSettings = { common: { issues: [], async: false }, path: [] },
  path: readonly PropertyKey[] = [],
): Payload {
  const atOnce = { common: { ...settings.common, async: false }, path: settings.path };
  return runApart((input) => schema._parseSync(input), value, atOnce, path) as Payload;
}

/** Whether an object may lack the key that has this schema. */
export function mayBeAbsent(schema: SomeSchema): boolean {
  return schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
}

/** What an object does with undeclared keys: refuses them, drops them or parses them. */
export function extraKeysOf(object: SomeSchema): "refuse" | "drop" | SomeSchema {
  const { catchall, unknownKeys } = (object as z.AnyZodObject)._def;
  if (!(catchall instanceof z.ZodNever)) return catchall;
  if (unknownKeys === "passthrough") return z.unknown();
  return unknownKeys === "strict" ? "refuse" : "drop";
}

/** The least length that a string's checks allow. */
export function leastLength(schema: SomeSchema): number {
  const { checks } = (schema as z.ZodString)._def;
  const limits = checks.map((one) => (one.kind === "min" || one.kind === "length" ? one.value : 0));
  return Math.max(0, ...limits);
}

/** Whether nobody has chosen the words of issues, by an error map. */
export function hasStockMessages({ common }: ParseSettings): boolean {
  return !common.contextualErrorMap && z.getErrorMap() === z.defaultErrorMap;
}

/** A schema of the same class, with checks on an otherwise valid value. */
export function withChecks<S extends SomeSchema>(schema: S, ...checks: Problem<z.output<S>>[]): S {
  return parsedBy(schema, (input, parse) =>
    parse(input, (result) => {
      for (const check of result.issues.length === 0 ? checks : []) {
        const issue = check(result.value);
        if (issue) return withIssues(result, [{ ...issue, input: result.value, continue: true }]);
      }
      return result;
    }),
  );
}

/** A string of some format. */
export function formatted(
  format: string,
  test: RegExp | ((text: string) => boolean),
  _shown?: object,
) {
  const fits = test instanceof RegExp ? (text: string) => test.test(text) : test;
  return withChecks(z.string(), (text) =>
    fits(text) ? undefined : { code: "invalid_format", format },
  );
}

/** A check on an otherwise valid value, for `withChecks`. */
export function whenValid<T>(problem: Problem<T>, _keywords?: object): Problem<T> {
  return problem;
}

/** Zod 3 compiles nothing. */
export function uncompiled<S extends SomeSchema>(schema: S): S {
  return schema;
}

/** Zod 3 has no place for keywords of JSON Schema. */
export function shownWith<S extends SomeSchema>(schema: S, _keywords: object): S {
  return schema;
}

/** Nor can it show that a tag with a default is required. */
export function shownTagged(_keys: string[], member: SomeSchema): SomeSchema {
  return member;
}

/** An exact decimal, as a string or a number. */
export function decimal() {
  // A union's own issue says only "Invalid input".
  return parsedBy(z.union([decimalString(), z.number()]), (input, parse) =>
    typeof input === "string" || typeof input === "number"
      ? parse(input)
      : { value: input, issues: [{ code: "invalid_type", expected: "number", input }] },
  );
}

/** `z.record`, except that `__proto__` is a key like any other. */
export function record<K extends z.KeySchema, V extends SomeSchema>(keys: K, values: V) {
  return withOddKeys(z.record(keys, values), keys, values);
}

/** An object that keeps extra keys, even `__proto__`. */
export function looseObject<T extends z.ZodRawShape>(shape: T) {
  return withExtraProto(z.object(shape).passthrough());
}

/** An object whose extra keys, even `__proto__`, have values of one type. */
export function objectWithRest<T extends z.ZodRawShape, R extends SomeSchema>(shape: T, rest: R) {
  return withExtraProto(z.object(shape).catchall(rest));
}

/** A default that is given as it is. Zod's own goes through the schema, which may refuse it. */
export function withDefault<S extends SomeSchema>(schema: S, make: () => z.output<S>) {
  return parsedBy(schema.default(make), (input, parse) =>
    input === undefined ? { value: make(), issues: [] } : parse(input),
  );
}

/** A tuple whose last items, which are optional, may be left out. */
export function shortTuple<Output, Input = Output>(tuple: z.AnyZodTuple) {
  const least = tuple.items.filter((item) => !mayBeAbsent(item)).length;
  return parsedBy(tuple, (input, parse) => {
    if (!Array.isArray(input) || input.length < least) return parse(input);
    const absent = tuple.items.slice(input.length).map(() => undefined);
    return parse([...input, ...absent], (result) => ({
      ...result,
      value: (result.value as unknown[]).slice(0, input.length),
    }));
  }) as unknown as z.ZodType<Output, z.ZodTypeDef, Input>;
}

/** Makes a schema that takes any value refuse to go without one. */
export function mustBeSent<S extends SomeSchema>(schema: S): S {
  return parsedBy(schema, (value) => ({ value, issues: [absence()] }), {
    onlyIf: (input) => input === undefined,
  });
}

/** Makes a record check and keep the keys that Zod skips, or that some releases trip over. */
export function withOddKeys<S extends SomeSchema>(
  schema: S,
  keys: SomeSchema,
  values: SomeSchema,
): S {
  const oddKeys = ["__proto__", "constructor"];
  return parsedBy(
    schema,
    (sent, parse, _self, settings) => {
      const input = sent as Record<string, unknown>;
      const odd = oddKeys.filter((key) => hasKey(input, key));
      const add = (whole: Payload, key: string) => {
        const named = withIssues(whole, parsePart(keys, key, settings, [key]).issues);
        return withPart(named, key, parsePart(values, input[key], settings, [key]));
      };
      return parse(withoutKeys(input, odd), (result) => {
        const whole = odd.reduce(add, result);
        return { ...whole, value: inOrderOf(input, whole.value as object) };
      });
    },
    { onlyIf: hasAnyKey(oddKeys) },
  );
}

/** Makes an object treat an undeclared key `__proto__` like any other. */
export function withExtraProto<S extends SomeSchema>(object: S): S {
  const key = "__proto__";
  return parsedBy(
    object,
    (input, parse, self, settings) => {
      if (!isObject(input) || hasKey(shapeOf(self) ?? {}, key)) return parse(input);
      const extra = extraKeysOf(self);
      return parse(withoutKeys(input, [key]), (result) => {
        if (extra === "drop") return result;
        if (extra === "refuse") return withIssues(result, unrecognized([key], input));
        return withPart(result, key, parsePart(extra, input[key], settings, [key]));
      });
    },
    { onlyIf: hasAnyKey([key]) },
  );
}

/** A copy of an object, with its keys in the order that they have in `model`. */
export function inOrderOf(model: object, object: object): object {
  const kept = Object.entries(model).filter(([key]) => hasKey(object, key));
  return Object.fromEntries([...kept, ...Object.entries(object)]);
}

/** Makes a string's length checks count an emoji once, as Zod itself does from 4.5. */
export function byCodePoint<S extends SomeSchema>(schema: S): S {
  return parsedBy(
    schema,
    (input, parse, self) =>
      parse(input, (result) => {
        const length = [...String(result.value)].length;
        const holds = ({ code, maximum }: RawIssue) => code !== "too_big" || length > Number(maximum);
        const issues = result.issues.filter(holds);
        const isKnown = issues.some(({ code }) => code === "too_small");
        const short = !isKnown && sizeProblem(length, { min: leastLength(self) }, "string");
        return withIssues({ ...result, issues }, short ? [{ ...short, input, continue: true }] : []);
      }),
    { onlyIf: (input) => typeof input === "string" && /[\ud800-\udbff]/.test(input) },
  );
}

/** A UUID of one version. */
export function versionedUuid(version: number) {
  const pattern = `^x{8}-x{4}-${version}x{3}-[89abAB]x{3}-x{12}$`.replace(/x/g, "[0-9a-fA-F]");
  return formatted("uuid", new RegExp(pattern));
}

/** A format for a field that people fill in. If they leave it blank, it asks for `what`. */
export function filledIn(format: string, what: string, pattern: string) {
  return parsedBy(
    formatted(format, new RegExp(`^${pattern}$`)),
    (input, parse, _self, settings) => {
      if (!hasStockMessages(settings)) return parse(input);
      const asking = (issue: RawIssue) =>
        issue["format"] === format ? { ...issue, message: `Enter ${what}` } : issue;
      return parse(input, (result) => ({ ...result, issues: result.issues.map(asking) }));
    },
    { onlyIf: (input) => input === "" },
  );
}

/** A union that is parsed by `pick`, or as usual if that has no result. */
export function pickedBy<S extends SomeSchema>(
  union: S,
  pick: (input: unknown, settings: ParseSettings) => Payload | undefined,
): S {
  return parsedBy(union, (input, parse, _self, settings) => pick(input, settings) ?? parse(input));
}

/** Makes a recursive schema refuse data that is nested deeply enough to overflow the stack. */
export function limitDepth(schema: SomeSchema): void {
  intercept(schema, (input, parse) => {
    if (input === openValues[openValues.length - 1]) return parse(input);
    if (openValues.length >= 300) {
      const issue = { code: "custom", message: "Too deeply nested", params: { code: "too_deep" } };
      return { value: input, issues: [{ ...issue, input }] };
    }
    openValues.push(input);
    try {
      return parse(input);
    } finally {
      openValues.pop();
    }
  });
}
