// All that depends on how Zod 4 works inside. For zod/mini, the names of the classes are rewritten.

import * as z from "zod";
import { $constructor } from "zod/v4/core";
import type { Parser, ParserOptions, Payload, Problem, RawIssue } from "./payloads";
import { andThen } from "./payloads";
import { shapeOf, withExtraProto, withOddKeys } from "./structure";

/** Any schema. Asking no more of it lets TypeScript infer recursive types. */
export type SomeSchema = z.core.SomeType;

/** The settings of one parse. */
export type ParseSettings = z.core.ParseContextInternal;

/** Puts a parser around a schema, in place. */
export function intercept<S extends SomeSchema>(
  schema: S,
  parser: Parser<S>,
  { onlyIf, beneathChecks }: ParserOptions = {},
): void {
  const stage = beneathChecks ? "parse" : "run"; // To run is to parse and then to check.
  const internals = (schema as SomeSchema as z.core.$ZodType)._zod;
  // Under "zod/compile", a stand-in waits there, which would undo this on its first call.
  const run: typeof internals.run =
    Reflect.get(internals[stage], "__originalRun") ?? internals[stage];
  internals[stage] = (payload, settings) => {
    if (onlyIf && !onlyIf(payload.value)) return run(payload, settings);
    const parse = (value: unknown, next = (result: Payload) => result) =>
      andThen(run({ value, issues: [] }, settings) as Payload | Promise<Payload>, next);
    return andThen(parser(payload.value, parse, schema, settings), (result) => {
      const issues = payload.issues.length ? [...payload.issues, ...result.issues] : result.issues;
      return Object.assign(payload, result, { issues });
    });
  };
}

/** What `parsedBy` adds to a schema's definition, which Zod hands on to each copy. */
export type Additions = { parsers?: (ParserOptions & { parser: Parser<SomeSchema> })[] };

/** For each of Zod's classes, the subclass that heeds `Additions`. */
export const subclasses = new Map<unknown, z.core.$constructor<z.ZodType>>();

export function subclassOf(base: z.core.$constructor<z.ZodType>) {
  const subclass =
    subclasses.get(base) ??
    $constructor<z.ZodType>("Generated", (schema, definition) => {
      base.init(schema, definition);
      for (const { parser, ...options } of (definition as Additions).parsers ?? []) {
        Object.assign(schema, options.members);
        if (options.beneathChecks) intercept(schema, parser, options);
        // Zod settles how a schema runs last of all.
        else (schema._zod.deferred ??= []).push(() => intercept(schema, parser, options));
      }
    });
  subclasses.set(base, subclass).set(subclass, subclass);
  return subclass;
}

/** A schema of the same class that is parsed by `parser`, as is any made from it by `.pick` and the like. */
export function parsedBy<S extends SomeSchema>(
  schema: S,
  parser: Parser<S>,
  { inlinable, ...options }: ParserOptions = {},
): S {
  const { def, constr } = (schema as SomeSchema as z.ZodType)._zod;
  const old = def as typeof def & Additions & { shape: object };
  const added: Record<string, unknown> = {
    parsers: [...(old.parsers ?? []), { parser, ...options }],
  };
  // z.compile leaves alone what coerces or has a conditional check. Objects never do coerce, and
  // cannot be picked from once they have a check.
  if (!inlinable && def.type === "object") added["coerce"] = true;
  else if (!inlinable) {
    added["checks"] = [...(def.checks ?? []), z.refine(() => true, { when: () => false })];
  }
  // Getters must wait, since they may name schemas that do not exist yet.
  const get = () => old.shape;
  const definition = Object.defineProperties({} as typeof def, {
    ...Object.getOwnPropertyDescriptors(def),
    ...Object.getOwnPropertyDescriptors(added),
    ...("shape" in def && { shape: { get, enumerable: true, configurable: true } }),
  });
  const copy = new (subclassOf(constr as never))(definition);
  copy._zod.parent = schema as never;
  // Zod takes an object for recursive unless it can see its fields here.
  Object.assign(get, { raw: settledShape(def) });
  return copy as never;
}

/** The fields in an object's definition, if they can be had without running a getter. */
export function settledShape(definition: object): object | undefined {
  const { get, value } = Object.getOwnPropertyDescriptor(definition, "shape") ?? {};
  const shape: object | undefined = get ? Reflect.get(get, "raw") : value;
  const fields = Object.values(Object.getOwnPropertyDescriptors(shape ?? {}));
  return fields.some((field) => field.get) ? undefined : shape;
}

/** Parses what is at `path` in a larger value. Generated schemas are never asynchronous. */
export function parsePart(
  schema: SomeSchema,
  value: unknown,
  settings: ParseSettings = { async: false },
  path: readonly PropertyKey[] = [],
): Payload {
  const result = (schema as z.ZodType)._zod.run({ value, issues: [] }, settings) as Payload;
  for (const issue of result.issues) issue.path = [...path, ...(issue.path ?? [])];
  return result;
}

/** Whether an object may lack the key that has this schema. */
export function mayBeAbsent(schema: SomeSchema): boolean {
  return schema._zod.optin !== undefined;
}

/** What an object does with undeclared keys: refuses them, drops them or parses them. */
export function extraKeysOf(object: SomeSchema): "refuse" | "drop" | SomeSchema {
  const { catchall } = (object as z.ZodObject)._zod.def;
  return catchall?._zod.def.type === "never" ? "refuse" : (catchall ?? "drop");
}

/** The least length that a string's checks allow. */
export function leastLength(schema: SomeSchema): number {
  const checks = (schema as z.ZodType)._zod.def.checks ?? [];
  const limits = checks.map((check) => check._zod.def as { minimum?: number; length?: number });
  return Math.max(0, ...limits.map(({ minimum, length }) => minimum ?? length ?? 0));
}

/** Whether nobody has chosen the words of issues, by a locale or an error map. */
export function hasStockMessages(settings: ParseSettings): boolean {
  const { customError, localeError } = z.config();
  const sample = localeError?.({ code: "invalid_format", format: "date", input: "" });
  return !settings.error && !customError && (!sample || sample === "Invalid ISO date");
}

/** A check on an otherwise valid value. `z.toJSONSchema` shows it as `keywords`, in copies too. */
export function whenValid<T>(problem: Problem<T>, keywords?: Record<string, unknown>) {
  const check = z.check<T>(({ value, issues }) => {
    const issue = issues.length === 0 ? problem(value) : undefined;
    if (issue) (issues as RawIssue[]).push({ ...issue, input: value, continue: true });
  });
  check._zod.onattach.push((schema) => {
    if (keywords) z.globalRegistry.add(schema, { ...z.globalRegistry.get(schema), ...keywords });
  });
  return check;
}

/** A schema of the same class, to whose JSON Schema `z.toJSONSchema` adds `keywords`. */
export function shownWith<S extends z.ZodType>(schema: S, keywords: Record<string, unknown>): S {
  return schema.check(whenValid(() => undefined, keywords));
}

/** A copy of a schema, with a description. */
export function described<S extends SomeSchema>(schema: S, description: string): S {
  const copy = (schema as SomeSchema as z.ZodType).clone();
  z.globalRegistry.add(copy, { description });
  return copy as never;
}

/** A string of some format. If its test is a function, JSON Schema may get a looser `pattern`. */
export function formatted(
  format: string,
  test: RegExp | ((text: string) => boolean),
  pattern?: RegExp,
) {
  const schema = z.stringFormat(format, test, (pattern && { pattern }) as {});
  if (format === "date" || format === "uuid") return schema;
  // JSON Schema lacks the other formats, or means less by them.
  const shown = shownWith(schema, { format: undefined });
  // z.compile would put Zod's own test in place of these.
  return /^(url|base64)$/.test(format) ? parsedBy(shown, (input, parse) => parse(input)) : shown;
}

/** A whole number of any size. `z.int()` refuses those beyond 2^53, which a backend may send. */
export function integer() {
  const whole = z.check<number>(({ value: input, issues }) => {
    if (!Number.isInteger(input)) issues.push({ code: "invalid_type", expected: "int", input });
  });
  // This is how `z.toJSONSchema` knows an integer.
  whole._zod.onattach.push((schema) => (schema._zod.bag["format"] = "int"));
  return z.number().check(whole);
}

/** `z.record`, except that `__proto__` and `constructor` are keys like any other. */
export function record<K extends z.core.$ZodRecordKey, V extends SomeSchema>(
  keys: K,
  values: V,
): z.ZodRecord<K, V> {
  return withOddKeys(z.record(keys, values), keys, values);
}

/** `z.partialRecord`, except that `__proto__` and `constructor` are keys like any other. */
export function partialRecord<K extends z.core.$ZodRecordKey, V extends SomeSchema>(
  keys: K,
  values: V,
): z.ZodRecord<K & z.core.$partial, V> {
  return withOddKeys(z.partialRecord(keys, values), keys, values);
}

/** `z.looseObject`, except that an extra key may be `__proto__`. */
export function looseObject<T extends z.core.$ZodLooseShape>(
  shape: T,
): z.ZodObject<T, z.core.$loose> {
  return withExtraProto(z.looseObject(shape));
}

/** An object whose extra keys, even `__proto__`, have values of one type. */
export function objectWithRest<T extends z.core.$ZodLooseShape, R extends SomeSchema>(
  shape: T,
  rest: R,
): z.ZodObject<T, z.core.$catchall<R>> {
  // Zod's `.catchall` may read the getters of a recursive shape too soon.
  const object = z.looseObject(shape);
  Object.assign(object._zod.def, { catchall: rest });
  return withExtraProto(object) as never;
}

/** `z.strictObject`, which in some releases lets the key `__proto__` pass. */
export function strictObject<T extends z.core.$ZodLooseShape>(
  shape: T,
): z.ZodObject<T, z.core.$strict> {
  return withExtraProto(z.strictObject(shape));
}

/** A copy of a union's member, whose JSON Schema requires the tag under one of its `keys`. */
export function shownTagged(keys: string[], member: SomeSchema): z.ZodType {
  const copy = (member as z.ZodType).clone();
  z.globalRegistry.add(copy, {
    get required() {
      const shape = shapeOf(member);
      if (!shape) return keys.length === 1 ? keys : undefined;
      const isNeeded = ([key, field]: [string, SomeSchema]) =>
        keys.includes(key) || !mayBeAbsent(field);
      return Object.entries(shape).filter(isNeeded).map(([key]) => key);
    },
  });
  return copy;
}

/** Members for `z.discriminatedUnion` whose tags must be sent, although they have defaults. */
export function tagRequired<const T extends readonly SomeSchema[]>(tag: string, members: T): T {
  const required = (member: z.ZodType) => {
    const copy = shownTagged([tag], member);
    copy._zod.run = (payload, settings) => member._zod.run(payload, settings);
    // Zod lists `undefined` among the tags of a member that can do without one.
    const get = () => {
      const tags = Object.entries(member._zod.propValues ?? {});
      return Object.fromEntries(
        tags.map(([key, values]) => [key, new Set([...values].filter((tag) => tag !== undefined))]),
      );
    };
    Object.defineProperty(copy._zod, "propValues", { get });
    return copy;
  };
  return members.map((member) => required(member as z.ZodType)) as unknown as T;
}
