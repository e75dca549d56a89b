import { fingerprint, hasKey, isObject } from "./checks";
import { type Decimal, parseDecimal } from "./numbers";

/** Any JSON value. Code tests its kind before it relies on one. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Data = any;

/** An object used as a dictionary. A key whose value is `undefined` counts as absent. */
export type Entries<T> = { [key: string]: T | undefined };

/** Fails the rule or step that is running. */
export function noAnswer(): never {
  throw new RangeError("No answer");
}

/** The value, which must be true or false. */
export function asBoolean(value: unknown): boolean {
  return typeof value === "boolean" ? value : noAnswer();
}

/** The value, which must be a number. */
export function asNumber(value: unknown): number {
  return typeof value === "number" ? value : noAnswer();
}

/** The value, which must be a whole number. */
export function asInteger(value: unknown): number {
  return Number.isInteger(value) ? (value as number) : noAnswer();
}

/** The value, which must be a string. */
export function asString(value: unknown): string {
  return typeof value === "string" ? value : noAnswer();
}

/** The value, which must be a number, or spell a decimal. */
export function asDecimal(value: unknown): Decimal {
  if (typeof value === "number") return value;
  const text = asString(value);
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,18})?$/i.test(text) ? text : noAnswer();
}

/** The value, which must be an array. Its items are taken on trust. */
export function asList<T = Data>(value: unknown): NoInfer<T>[] {
  return Array.isArray(value) ? value : noAnswer();
}

/** The value, which must be an object. Its values are taken on trust. */
export function asMap<T = Data>(value: unknown): { [key: string]: NoInfer<T> } {
  return isObject(value) ? (value as { [key: string]: T }) : noAnswer();
}

/** Null for null, and otherwise what `read` makes of the value. */
export function unlessNull<T, U>(value: T, read: (value: NonNullable<T>) => U): U | null {
  return value === null || value === undefined ? null : read(value);
}

/** False for null, false, zero and what is empty, as in Python. */
export function isTruthy(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return isObject(value) ? keysOf(value).length > 0 : Boolean(value);
}

/** Whether two JSON values are equal, where `undefined` counts as absent. */
export function sameData(a: unknown, b: unknown): boolean {
  if ((a ?? null) === (b ?? null)) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameData(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const keys = keysOf(a);
  if (keys.length !== keysOf(b).length) return false;
  return keys.every((key) => hasEntry(b, key) && sameData(a[key], b[key]));
}

/** Whether a map has a value under a key of its own. */
export function hasEntry(map: Entries<unknown>, key: string): boolean {
  return hasKey(map, key) && map[key] !== undefined;
}

/** The keys of a map. */
export function keysOf(map: Entries<unknown>): string[] {
  return Object.keys(map).filter((key) => map[key] !== undefined);
}

/** The values of a map. */
export function valuesOf<T>(map: Entries<T>): T[] {
  return keysOf(map).map((key) => map[key] as T);
}

/** A map's value for a key, or else a fallback. */
export function valueOr<T, F>(map: Entries<T>, key: string, fallback: F): T | F {
  return hasEntry(map, key) ? (map[key] as T) : fallback;
}

/** Stores a value under a key, which may be `__proto__`. */
export function setEntry(map: object, key: string, value: unknown): void {
  Object.defineProperty(map, key, { value, writable: true, enumerable: true, configurable: true });
}

/** Stores all that another map holds. */
export function setEntries(map: object, other: Entries<unknown>): void {
  for (const key of keysOf(other)) setEntry(map, key, other[key]);
}

/** A copy of a map, updated by another. */
export function mergeMaps(map: Entries<unknown>, other: Entries<unknown>): { [key: string]: Data } {
  const copy = { ...map };
  setEntries(copy, other);
  return copy;
}

/** A copy of a map without a key. */
export function withoutKey<T>(map: Entries<T>, key: string): { [key: string]: T } {
  const copy = { ...map };
  delete copy[key];
  return copy as { [key: string]: T };
}

/** How often each string occurs. */
export function countEach(items: readonly string[]): { [key: string]: number } {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return Object.fromEntries(counts);
}

/** Adds items at the end of a list. Spreading a long one into `push` would overflow the stack. */
export function pushAll<T>(items: T[], more: readonly T[]): void {
  for (const item of more) items.push(item);
}

/** Where an item first occurs, judged by value, or by the value of `identity`; -1 if nowhere. */
export function positionOf<T>(items: readonly T[], item: unknown, identity?: (item: T) => unknown) {
  return items.findIndex((other) => sameData(identity ? identity(other) : other, item));
}

/** The items in ascending order of a key. Equal ones keep their order. */
export function sortedBy<T, K>(
  items: readonly T[],
  key: (item: T) => K,
  compare: (a: K, b: K) => number,
): T[] {
  const pairs = items.map((item) => [key(item), item] as const);
  return pairs.sort(([a], [b]) => compare(a, b)).map(([, item]) => item);
}

/** What stands for a value in a `Set`, which would tell equal arrays and objects apart. */
export function memberKey(value: unknown): unknown {
  // No valid text starts with a lone surrogate.
  return typeof value === "object" && value ? `\udc00${fingerprint(value)}` : (value ?? null);
}

/** As `memberKey`, for a decimal, which may equal an integer. */
export function decimalKey(value: Decimal | null | undefined): unknown {
  return unlessNull(value, (amount) => {
    const parts = parseDecimal(amount);
    return parts.exponent >= 0 && Number.isSafeInteger(+amount) ? +amount : memberKey(parts);
  });
}
