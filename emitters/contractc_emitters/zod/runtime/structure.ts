import { hasKey, isObject } from "./checks";
import { type Parser, type Payload, type RawIssue, withIssues } from "./payloads";
import {
  type ParseSettings,
  type SomeSchema,
  extraKeysOf,
  mayBeAbsent,
  parsePart,
  parsedBy,
} from "./v4";

/** An object's fields. Any other schema has none. */
export function shapeOf(schema: SomeSchema): Record<string, SomeSchema> | undefined {
  return (schema as { shape?: Record<string, SomeSchema> }).shape;
}

/** The fields of another view of a type, with some replaced. `null` leaves one out. */
export function fieldsOf<Shape extends object, Changes extends object>(
  view: { shape: Shape },
  changes: Changes,
) {
  const fields = Object.entries({ ...view.shape, ...changes }).filter(([, field]) => field);
  // Unlike a spread, a mapped type keeps the comments of the fields that are replaced.
  return Object.fromEntries(fields) as {
    [K in keyof Shape as Changes extends Record<K, null> ? never : K]: K extends keyof Changes
      ? Changes[K]
      : Shape[K];
  };
}

/** The issue for a value that must be there. */
export function absence(path: PropertyKey[] = []): RawIssue {
  return { code: "invalid_type", expected: "nonoptional", input: undefined, path };
}

/** Tests for an object that has any of some keys. */
export function hasAnyKey(keys: string[]) {
  return (value: unknown) => isObject(value) && keys.some((key) => hasKey(value, key));
}

/** A copy of an object that lacks some keys, and inherits none. */
export function withoutKeys(object: object, keys: string[]): object {
  const entries = Object.entries(object).filter(([key]) => !keys.includes(key));
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

/** Stores a part as JSON.parse does: under the key `__proto__`, the prototype is not touched. */
export function withPart(whole: Payload, key: string, part: Payload): Payload {
  const property = { value: part.value, writable: true, enumerable: true, configurable: true };
  if (part.value !== undefined) Object.defineProperty(whole.value, key, property);
  return withIssues(whole, part.issues);
}

/** The issue for keys that an object does not take, if there are any. */
export function unrecognized(keys: string[], input: unknown): RawIssue[] {
  return keys.length > 0 ? [{ code: "unrecognized_keys", keys, input, continue: true }] : [];
}

/** Makes an object read only its own keys, so that `constructor` and `__proto__` can be fields. */
export function ownKeys<S extends SomeSchema>(object: S): S {
  const key = "__proto__";
  return parsedBy(object, (input, parse, self, settings) => {
    if (!isObject(input)) return parse(input);
    const [own, shape] = [withoutKeys(input, []), shapeOf(self) ?? {}];
    const field = hasKey(shape, key) && shape[key];
    if (!field) return parse(own);
    // Each release of Zod mistreats that field in its own way, so whatever it did is undone.
    return parse(own, (result) => {
      const value = { ...(result.value as object) };
      const issues = result.issues.filter((issue) => issue.path?.[0] !== key);
      const part = parseField(field, Reflect.get(own, key), settings, [key]);
      return withPart({ ...result, value, issues }, key, part);
    });
  });
}

/** Parses a field on its own, as its object would. */
export function parseField(
  schema: SomeSchema,
  value: unknown,
  settings: ParseSettings,
  path: readonly PropertyKey[],
): Payload {
  const part = parsePart(schema, value, settings, path);
  const isMissing = value === undefined && part.issues.length === 0 && !mayBeAbsent(schema);
  return isMissing ? withIssues(part, [absence([...path])]) : part;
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
 * Lets an object's fields be sent in other places, and returns each under its own key.
 *
 * `aliases` gives a field's second name, or all of its places in order: the first one present wins.
 * `nested` lists fields that have no key of their own, which are checked where they are.
 * The result's `out` is the object without them.
 */
export function withPlaces<S extends SomeSchema>(
  aliases: Record<string, string | Place[]>,
  object: S,
  nested: { places: [Place, ...Place[]]; schema: SomeSchema }[] = [],
) {
  const fields = Object.entries(aliases).map(([key, other]) => ({
    key,
    places: typeof other === "string" ? [key, other] : other,
  }));
  const head = (place: Place) => (typeof place === "string" ? place : place[0]);
  const others = fields.flatMap(({ key, places }) => places.filter((p) => p !== key).map(head));
  const holders = nested.flatMap(({ places }) => places.map(head));
  const parser: Parser<S> = (input, parse, self, settings) => {
    if (!isObject(input)) return parse(input);
    const [shape, whole] = [shapeOf(self) ?? {}, shapeOf(object) ?? {}];
    const entries = new Map(Object.entries(input));
    const used = new Set<string>();
    for (const { key, places } of fields) {
      const found = hasKey(shape, key) && findFirst(input, places);
      if (!found) continue;
      used.add(found.path[0]);
      if (!hasKey(shape, found.path[0])) entries.delete(found.path[0]);
      entries.set(key, found.value);
    }
    const issues = nested.flatMap(({ places, schema }) => {
      const kept = places.filter((place) => hasKey(shape, head(place)));
      const found = findFirst(input, kept);
      if (found) used.add(found.path[0]);
      else if (places.some((place) => shape[head(place)] !== whole[head(place)])) return [];
      return parseField(schema, found?.value, settings, found?.path ?? [places[0]].flat()).issues;
    });
    const value = Object.fromEntries(entries);
    if (issues.length > 0) return { value, issues, unparsed: true };
    const declared = extraKeysOf(self) === "refuse" ? [...Object.keys(aliases), ...holders] : [];
    const unused = declared.filter((k) => hasKey(input, k) && hasKey(shape, k) && !used.has(k));
    return parse(value, (result) => withIssues(result, unrecognized(unused, input)));
  };
  const onlyIf = nested.length > 0 ? isObject : hasAnyKey(others);
  return parsedBy(object, parser, { onlyIf, members: { out: object } }) as S & { out: S };
}
