// All that depends on how Zod 4 works inside. For zod/mini, the names of the classes are rewritten.

import * as z from "zod";
import { hasKey, isObject } from "./checks";
import { decimalString } from "./numbers";
import { type Parser, type ParserOptions, type Payload, type Problem, andThen } from "./payloads";
import { shapeOf, withoutKeys } from "./structure";
import { openValues } from "./unions";
import { formatted } from "./v4-current";

export { formatted };

/** Any schema. Asking no more of it lets TypeScript infer recursive types. */
export type SomeSchema = z.core.SomeType;

/** The settings of one parse. */
export type ParseSettings = z.core.ParseContextInternal;

/** How Zod runs a schema. */
export type Run = z.ZodType["_zod"]["run"];

/** Changes how a schema runs: in place, and in each copy that `.pick` and the like make. */
export function intercept<S extends z.ZodType>(schema: S, wrap: (run: Run, copy: S) => Run): S {
  const inner = schema._zod;
  const { run, parse, constr } = inner;
  // On a first call, Zod may swap `parse` for a quicker one, and "zod/compile" would undo this.
  const latest: Run = (payload, settings) => inner.parse(payload, settings);
  inner.run = wrap(run === parse ? latest : (Reflect.get(run, "__originalRun") ?? run), schema);
  inner.constr = function (def: never) {
    return intercept(new constr(def) as S, wrap);
  } as never;
  return schema;
}

/** Keeps `z.compile` from putting its own code in place of a schema that is no object. */
export function uncompiled<S extends z.ZodType>(schema: S): S {
  return schema.check(z.refine(() => true, { when: () => false }));
}

/** A schema of the same class that is parsed by `parser`, as is any made from it by `.pick` and the like. */
export function parsedBy<S extends SomeSchema>(
  schema: S,
  parser: Parser<S>,
  { onlyIf, members }: ParserOptions = {},
): S {
  const original = schema as SomeSchema as z.ZodObject;
  const hasFields = original.def.type === "object";
  const own: z.ZodType = hasFields ? uncompiledObject(original) : uncompiled(original);
  own._zod.parent = original;
  return intercept(own, (run, copy) => {
    Object.assign(copy, members);
    return (payload, settings) => {
      if (onlyIf && !onlyIf(payload.value)) return run(payload, settings);
      const parse = (value: unknown, next = (result: Payload) => result) =>
        andThen(run({ value, issues: [] }, settings) as Payload | Promise<Payload>, next);
      return andThen(parser(payload.value, parse, copy as never, settings), (result) => {
        const issues = payload.issues.length ? [...payload.issues, ...result.issues] : result.issues;
        return Object.assign(payload, result, { issues });
      });
    };
  }) as never;
}

/** A copy of an object that `z.compile` leaves alone. With a check, it could not be picked from. */
export function uncompiledObject(object: z.ZodObject): z.ZodObject {
  const { def } = object._zod;
  // Getters must wait, since they may name schemas that do not exist yet.
  const get = () => def.shape;
  const definition = Object.defineProperties({ coerce: true } as never, {
    ...Object.getOwnPropertyDescriptors(def),
    shape: { get, enumerable: true, configurable: true },
  });
  const copy = object.clone(definition);
  // Zod takes an object for recursive unless it can see its fields here.
  Object.assign(get, { raw: settledShape(def) });
  return copy;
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

/** A check on an otherwise valid value. `z.toJSONSchema` shows it as `keywords`, in copies too. */
export function whenValid<T>(problem: Problem<T>, keywords?: object) {
  const check = z.check<T>(({ value, issues }) => {
    const issue = issues.length === 0 && problem(value);
    if (issue) issues.push({ ...issue, input: value, continue: true } as never);
  });
  check._zod.onattach.push((schema) => {
    if (keywords) z.globalRegistry.add(schema, { ...z.globalRegistry.get(schema), ...keywords });
  });
  return check;
}

/** A schema of the same class, to whose JSON Schema `z.toJSONSchema` adds `keywords`. */
export function shownWith<S extends z.ZodType>(schema: S, keywords: object): S {
  return schema.check(whenValid(() => undefined, keywords));
}

/** A date or time. Left blank, it asks for `what`, unless a locale or an error map words it. */
export function filledIn(format: string, what: string, pattern: string) {
  return intercept(z.stringFormat(format, new RegExp(`^${pattern}$`)), (run, copy) => {
    // In JSON Schema, a time must have seconds and a zone.
    if (format !== "date") z.globalRegistry.add(copy, { format: undefined });
    return (payload, settings) => {
      if (payload.value !== "" || settings.error) return run(payload, settings);
      const issue = { code: "invalid_format", format, input: "", continue: true } as const;
      const { customError, localeError } = z.config();
      const words = String(localeError?.(issue) ?? "Invalid ISO");
      if (customError || !words.startsWith("Invalid ISO")) return run(payload, settings);
      payload.issues.push({ ...issue, message: `Enter ${what}` });
      return payload;
    };
  });
}

/** A copy of a schema, with a description. */
export function described<S extends SomeSchema>(schema: S, description: string): S {
  const copy = (schema as SomeSchema as z.ZodType).clone();
  z.globalRegistry.add(copy, { description });
  return copy as never;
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

/** An exact decimal, as a string or a number. */
export function decimal() {
  // A union's own issue would say only "Invalid input", so it is recast before Zod words it.
  const error = (issue: { code: string; input?: unknown }) => {
    if (issue.code !== "invalid_union") return undefined;
    const code = typeof issue.input === "string" ? "invalid_format" : "invalid_type";
    Object.assign(issue, { code, format: "decimal", expected: "number" });
    return undefined;
  };
  return z.union([decimalString(), z.number()], { error });
}

/** `z.record`, except that `__proto__` and `constructor` are keys like any other, as in a map. */
export function record<K extends z.core.$ZodRecordKey, V extends z.core.SomeType>(
  keys: K,
  values: V,
): z.ZodRecord<K, V> {
  return intercept(z.record(keys, values), (run, { def }) => {
    let map: z.ZodType;
    return (payload, settings) => {
      const input = Object(payload.value);
      const isOdd = hasKey(input, "__proto__") || hasKey(input, "constructor");
      if (!isOdd) return run(payload, settings);
      const checks = [z.overwrite(Object.fromEntries), ...(def.checks ?? [])] as never[];
      map ??= z.map(keys, values).check(...checks);
      payload.value = new Map(Object.entries(input));
      return map._zod.run(payload, { ...settings, direction: "forward" } as never);
    };
  });
}

/** `z.partialRecord`, except that `__proto__` and `constructor` are keys like any other. */
export function partialRecord<K extends z.core.$ZodRecordKey, V extends z.core.SomeType>(
  keys: K,
  values: V,
): z.ZodRecord<K & z.core.$partial, V> {
  // A copy of `record` treats those keys as it does, whatever its definition.
  return record(keys, values).clone(z.partialRecord(keys, values).def as never) as never;
}

/** Makes an object check and keep an undeclared key `__proto__`, like any other. */
export function withExtraProto<S>(object: S): S {
  const key = "__proto__";
  return intercept(object as z.ZodObject, (run, { def }) => (payload, settings) => {
    const input = Object(payload.value);
    const isExtra = hasKey(input, key) && !hasKey(def.shape, key);
    if (!isExtra || !def.catchall) return run(payload, settings);
    const extra = def.catchall._zod.run({ value: input[key], issues: [] }, settings);
    return andThen(run({ ...payload, value: withoutKeys(input, [key]) }, settings), (result) =>
      andThen(extra, ({ value, issues }) => {
        result.value = Object.fromEntries([...Object.entries(Object(result.value)), [key, value]]);
        for (const one of issues) result.issues.push({ ...one, path: [key, ...(one.path ?? [])] });
        return result;
      }),
    ) as never;
  }) as S;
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

/**
 * Lets an object's fields be sent under other names, and returns each under its own key.
 * That key wins, and then the first name that is present.
 * The result's `out` is the object without them.
 */
export function aliased<S>(aliases: Record<string, string | string[]>, out: S) {
  const object = out as z.ZodObject;
  const others = Object.values(aliases).flat();
  // `z.compile` leaves alone what coerces, which an object never does.
  Object.assign(object._zod.def, { coerce: true });
  return intercept(object.clone(), (run, copy) => {
    const { def } = Object.assign(copy, { out });
    return (payload, settings) => {
      const input = Object(payload.value);
      const isSent = (name: string) => hasKey(input, name) && input[name] !== undefined;
      if (!others.some(isSent) || !isObject(payload.value)) return run(payload, settings);
      const entries = new Map(Object.entries(input));
      for (const [key, names] of Object.entries(aliases)) {
        const name = hasKey(def.shape, key) ? [key, names].flat().find(isSent) : undefined;
        if (name === undefined) continue;
        if (!hasKey(def.shape, name)) entries.delete(name);
        entries.set(key, input[name]);
      }
      return run({ ...payload, value: Object.fromEntries(entries) }, settings);
    };
  }) as unknown as S & { out: S };
}

/** A union that is parsed by `pick`, or as usual if that has no result. */
export function pickedBy<S>(
  union: S,
  pick: (input: unknown, settings: ParseSettings) => Payload | undefined,
): S {
  return intercept(uncompiled(union as z.ZodType), (run, { _zod: internals }) => {
    // To run is to parse and then to check, and checks must see what was picked.
    const { parse } = internals;
    internals.parse = (payload, settings) => {
      const picked = pick(payload.value, settings);
      if (!picked) return parse(payload, settings);
      return Object.assign(payload, picked, { issues: [...payload.issues, ...picked.issues] });
    };
    return run;
  }) as S;
}

/** Makes a recursive schema refuse data that is nested deeply enough to overflow the stack. */
export function limitDepth(schema: z.ZodType): void {
  intercept(schema, (run) => (payload, settings) => {
    const input = payload.value;
    if (input === openValues[openValues.length - 1]) return run(payload, settings);
    if (openValues.length >= 300) {
      const params = { code: "too_deep" };
      payload.issues.push({ code: "custom", message: "Too deeply nested", params, input });
      return payload;
    }
    openValues.push(input);
    try {
      return run(payload, settings);
    } finally {
      openValues.pop();
    }
  });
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
