import * as z from "zod";
import { parsedBy, shownWith, whenValid } from "./v4";

/** Inclusive limits on a count. */
export type Size = { min?: number; max?: number };

/** Limits on a value that travels as text. */
export type Bounds = { gt?: string; gte?: string; lt?: string; lte?: string };

/** The issue for a count that is out of range, if it is. Messages name the `origin`. */
export function sizeProblem(count: number, { min = 0, max = Infinity }: Size, origin: string) {
  if (count < min) return { code: "too_small", origin, minimum: min, inclusive: true };
  return count > max ? { code: "too_big", origin, maximum: max, inclusive: true } : undefined;
}

/** The issue for a value that is out of bounds, if it is. `against` compares it with a bound. */
export function boundsProblem(
  { gt, gte, lt, lte }: Bounds,
  origin: string,
  against: (bound: string) => number,
) {
  if ((gt && against(gt) <= 0) || (gte && against(gte) < 0)) {
    return { code: "too_small", origin, minimum: gt ?? gte, inclusive: !gt };
  }
  if ((lt && against(lt) >= 0) || (lte && against(lte) > 0)) {
    return { code: "too_big", origin, maximum: lt ?? lte, inclusive: !lt };
  }
  return undefined;
}

/** Whether a value is a JSON object. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether a key is the object's own, unlike an inherited `constructor`. */
export function hasKey(object: object, key: string): boolean {
  return Object.prototype.hasOwnProperty.call(object, key);
}

/** Text that is the same for equal JSON values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  const parts: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (Array.isArray(next)) {
      parts.push(`[${next.length}`);
      for (const item of next) pending.push(item);
    } else if (isObject(next)) {
      const keys = Object.keys(next).sort();
      parts.push(`{${JSON.stringify(keys)}`);
      for (const key of keys) pending.push(next[key]);
    } else {
      parts.push(typeof next === "string" ? JSON.stringify(next) : String(next ?? null));
    }
  }
  return parts.join();
}

/** Whether two JSON values are equal. */
export function equal(a: unknown, b: unknown): boolean {
  return a === b || fingerprint(a) === fingerprint(b);
}

/** The items without their repeats, judged by value, or by the value of `identity`. */
export function distinct<T>(items: readonly T[], identity?: (item: T) => unknown): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = fingerprint(identity ? identity(item) : item);
    return !seen.has(key) && seen.add(key);
  });
}

/** Limits the size of a set. Repeats are accepted, and count once. */
export function distinctCount<T>(size: Size, identity?: (item: T) => unknown) {
  return whenValid<T[]>((items) => sizeProblem(distinct(items, identity).length, size, "set"), {
    minItems: size.min,
  });
}

/** Limits the number of keys. */
export function keyCount(size: Size) {
  return whenValid<object>((value) => sizeProblem(Object.keys(value).length, size, "key count"), {
    minProperties: size.min,
    maxProperties: size.max,
  });
}

/** One of some JSON values, which may be arrays or objects. */
export function oneOf<T>(values: T[]) {
  const allowed = new Set(values.map(fingerprint));
  const message = `Invalid option: expected one of ${JSON.stringify(values)}`;
  // `z.custom` would make `z.toJSONSchema` throw.
  return parsedBy(shownWith(z.unknown(), { enum: values }), (input, parse) =>
    input !== undefined && allowed.has(fingerprint(input))
      ? parse(input)
      : { value: input, issues: [{ code: "custom", message, input }] },
  ) as unknown as ReturnType<typeof z.custom<T>>;
}

/** A `File`, or any other `Blob`. */
export function uploadedFile() {
  return z.custom<globalThis.Blob>((value) => value instanceof globalThis.Blob, {
    message: "Expected a file",
  });
}
