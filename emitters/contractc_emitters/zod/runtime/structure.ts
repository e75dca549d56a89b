import * as z from "zod";
import { hasKey, isObject } from "./checks";

/** A value on its way through a schema, with the issues found so far. */
export type Payload = z.core.ParsePayload;

/** Replaces a schema's parsing. The original is `parse`. */
export type Parser<S> = (
  payload: Payload,
  context: z.core.ParseContextInternal,
  parse: (payload: Payload) => Payload,
  schema: S,
) => Payload;

/** A schema of the same class, parsed by `parser`, as is any made from it by `.extend` and the like. */
export function parsedBy<S extends z.ZodType>(schema: S, parser: Parser<S>): S {
  const base = schema._zod.constr as unknown as { init(instance: S, definition: object): void };
  // Zod initialises each name once, and the base may be one of these too.
  const name = `Generated${schema._zod.traits.size}`;
  const Subclass = z.core.$constructor<S>(name, (instance, definition) => {
    base.init(instance, definition);
    const parse = instance._zod.parse;
    instance._zod.parse = (payload, context) =>
      parser(payload, context, (next) => parse(next, context) as Payload, instance);
  });
  return new Subclass(schema._zod.def);
}

/** Keeps `z.compile` from inlining a schema, which would go round its own parser. */
export function uncompiled<S extends z.ZodType>(schema: S): S {
  return schema.refine(() => true, { when: () => false }) as S;
}

/** Parses a value as part of a larger parse. Generated schemas are never asynchronous. */
export function parsePart(
  schema: z.core.$ZodType,
  value: unknown,
  context: z.core.ParseContextInternal = { async: false },
): Payload {
  return schema._zod.run({ value, issues: [] }, context) as Payload;
}

/** Adds the issues of a part to those of the whole. */
export function addIssues(whole: Payload, part: Payload, path: readonly PropertyKey[]): void {
  for (const issue of part.issues) {
    whole.issues.push({ ...issue, path: [...path, ...(issue.path ?? [])] });
  }
}

/** Stores a part under the key `__proto__`, as JSON.parse does: the prototype is not touched. */
export function keepProto(whole: Payload, part: Payload): void {
  addIssues(whole, part, ["__proto__"]);
  if (part.value === undefined) return;
  const property = { value: part.value, writable: true, enumerable: true, configurable: true };
  Object.defineProperty(whole.value, "__proto__", property);
}

/** Makes a record check and keep a `__proto__` key, which Zod skips. */
export function withProtoKey<S extends z.ZodType & { keyType: unknown; valueType: unknown }>(
  schema: S,
): S {
  return parsedBy(schema, (payload, context, parse, { keyType, valueType }) => {
    const input = payload.value;
    const result = parse(payload);
    if (isObject(input) && hasKey(input, "__proto__") && result.value !== input) {
      addIssues(result, parsePart(keyType as z.ZodType, "__proto__", context), ["__proto__"]);
      keepProto(result, parsePart(valueType as z.ZodType, input["__proto__"], context));
    }
    return result;
  });
}

/** `z.record`, except that `__proto__` is a key like any other. */
export function record<K extends z.core.$ZodRecordKey, V extends z.core.SomeType>(
  keys: K,
  values: V,
): z.ZodRecord<K, V> {
  return withProtoKey(z.record(keys, values));
}

/** `z.partialRecord`, except that `__proto__` is a key like any other. */
export function partialRecord<K extends z.core.$ZodRecordKey, V extends z.core.SomeType>(
  keys: K,
  values: V,
): z.ZodRecord<K & z.core.$partial, V> {
  return withProtoKey(z.partialRecord(keys, values));
}

/** `z.looseObject`, except that an extra key may be `__proto__`, which Zod skips. */
export function looseObject<T extends z.core.$ZodLooseShape>(
  shape: T,
): z.ZodObject<T, z.core.$loose> {
  return parsedBy(z.looseObject(shape), (payload, context, parse, { shape, def }) => {
    const input = payload.value;
    const result = parse(payload);
    if (isObject(input) && hasKey(input, "__proto__") && !hasKey(shape, "__proto__")) {
      if (def.catchall) keepProto(result, parsePart(def.catchall, input["__proto__"], context));
    }
    return result;
  });
}

/** Makes an object read only its own keys, so that `constructor` and `__proto__` can be fields. */
export function ownKeys<S extends z.ZodObject>(object: S): S {
  return parsedBy(uncompiled(object), (payload, context, parse, { shape }) => {
    if (!isObject(payload.value)) return parse(payload);
    const input: Record<string, unknown> = Object.assign(Object.create(null), payload.value);
    payload.value = input;
    const result = parse(payload);
    const schema = hasKey(shape, "__proto__") && shape["__proto__"];
    if (schema) keepProto(result, parsePart(schema, input["__proto__"], context));
    return result;
  });
}

/** A key, or keys and indexes that lead into a value. A negative index counts from the end. */
export type Place = string | readonly [string, ...(string | number)[]];

/** The first of some places that is present in an object. */
export function findFirst(object: unknown, places: readonly Place[]) {
  for (const place of places) {
    const path = typeof place === "string" ? ([place] as const) : place;
    let value = object;
    for (const step of path) {
      if (typeof step === "number") {
        value = Array.isArray(value) ? value[step < 0 ? value.length + step : step] : undefined;
      } else {
        value = isObject(value) && hasKey(value, step) ? value[step] : undefined;
      }
    }
    if (value !== undefined) return { path, value };
  }
  return undefined;
}

/**
 * Lets an object's fields be sent under other names, and returns each under its own key.
 *
 * `aliases` gives a field's second name, or all of its places in order: the first one present wins.
 * `nested` lists fields that have no key of their own, which are checked where they are.
 */
export function aliased<S extends z.ZodObject>(
  aliases: Record<string, string | Place[]>,
  object: S,
  nested: { places: [Place, ...Place[]]; schema: z.ZodType }[] = [],
) {
  const fields = Object.entries(aliases).map(([key, other]) => ({
    key,
    places: typeof other === "string" ? [key, other] : other,
  }));
  const head = (place: Place) => (typeof place === "string" ? place : place[0]);
  const others = fields.flatMap(({ key, places }) => places.filter((p) => p !== key).map(head));
  const holders = nested.flatMap(({ places }) => places.map(head));
  const strict = object.def.catchall?._zod.def.type === "never";
  const schema = z.preprocess((input: z.input<S>, payload) => {
    if (!isObject(input)) return input;
    if (nested.length === 0 && !others.some((key) => hasKey(input, key))) return input;
    const entries = new Map(Object.entries(input));
    const used = new Set<string>();
    for (const { key, places } of fields) {
      const found = findFirst(input, places);
      if (!found) continue;
      used.add(found.path[0]);
      if (!hasKey(object.shape, found.path[0])) entries.delete(found.path[0]);
      entries.set(key, found.value);
    }
    for (const { places, schema } of nested) {
      const found = findFirst(input, places);
      if (found) used.add(found.path[0]);
      addIssues(payload, parsePart(schema, found?.value), found?.path ?? [places[0]].flat());
    }
    const declared = strict ? [...Object.keys(aliases), ...holders] : [];
    const keys = declared.filter((key) => hasKey(input, key) && !used.has(key));
    if (keys.length > 0) payload.issues.push({ code: "unrecognized_keys", keys, input });
    return Object.fromEntries(entries);
  }, object);
  // This is how z.discriminatedUnion finds a member's tag.
  Object.defineProperty(schema.in._zod, "propValues", { get: () => object._zod.propValues });
  return schema as typeof schema & { _zod: { propValues: z.core.util.PropValues } };
}

/** How many values in `sent` are missing from `parsed`. One that moved to a new key is not. */
export function countLost(sent: unknown, parsed: unknown): number {
  if (sent === parsed) return 0;
  if (Array.isArray(sent) && Array.isArray(parsed)) {
    return sent.reduce((lost: number, item, index) => lost + countLost(item, parsed[index]), 0);
  }
  if (!isObject(sent) || !isObject(parsed)) return 1;
  const added = Object.keys(parsed).filter((key) => !hasKey(sent, key));
  return Object.entries(sent).reduce((lost, [key, value]) => {
    if (hasKey(parsed, key)) return lost + countLost(value, parsed[key]);
    return lost + Number(!added.some((other) => countLost(value, parsed[other]) === 0));
  }, 0);
}

/** A union that picks the member which keeps most of the value. `z.union` picks the first. */
export function bestMatch<const T extends readonly z.core.SomeType[]>(members: T): z.ZodUnion<T> {
  return parsedBy(uncompiled(z.union(members)), (payload, context, parse) => {
    let best: Payload | undefined;
    let least = Infinity;
    for (const member of members) {
      const result = parsePart(member as z.ZodType, payload.value, context);
      const lost = result.issues.length === 0 ? countLost(payload.value, result.value) : Infinity;
      if (lost < least) [best, least] = [result, lost];
      if (least === 0) break;
    }
    return best ?? parse(payload);
  });
}

/** Members for `z.discriminatedUnion` whose tags must be sent, although they have defaults. */
export function tagRequired<const T extends readonly z.core.SomeType[]>(members: T): T {
  const required = (member: z.ZodType) => {
    const copy = member.clone();
    copy._zod.run = (payload, context) => member._zod.run(payload, context);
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

/** A union whose member is picked by the first of `keys` that is present. `tags` go by member. */
export function taggedUnion<const T extends readonly z.core.SomeType[]>(
  keys: [string, ...string[]],
  tags: unknown[][],
  members: T,
): z.ZodUnion<T> {
  const byTag = new Map(tags.flatMap((own, index) => own.map((tag) => [tag, members[index]])));
  return parsedBy(uncompiled(z.union(members)), (payload, context) => {
    const input = payload.value;
    const found = findFirst(input, keys);
    const member = found && byTag.get(found.value);
    if (member) return parsePart(member as z.ZodType, input, context);
    const values = tags.flat() as z.core.util.Primitive[];
    payload.issues.push(
      isObject(input)
        ? { code: "invalid_value", values, input, path: [found?.path[0] ?? keys[0]] }
        : { code: "invalid_type", expected: "object", input },
    );
    return payload;
  });
}

/** The values that recursive schemas are now inside, outermost first. */
export const openValues: unknown[] = [];

/** Makes a recursive schema refuse data that is nested deeply enough to overflow the stack. */
export function limitDepth(schema: z.ZodType): void {
  const run = schema._zod.run;
  schema._zod.run = (payload, context) => {
    const input = payload.value;
    if (input === openValues[openValues.length - 1]) return run(payload, context);
    if (openValues.length >= 300) {
      payload.issues.push({ code: "custom", message: "Too deeply nested", input });
      return payload;
    }
    openValues.push(input);
    try {
      return run(payload, context);
    } finally {
      openValues.pop();
    }
  };
}
