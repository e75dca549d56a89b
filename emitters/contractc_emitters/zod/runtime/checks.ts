import * as z from "zod";

/** Inclusive limits on a count. */
export type Size = { min?: number; max?: number };

/** Limits on a value that travels as text. */
export type Bounds = { gt?: string; gte?: string; lt?: string; lte?: string };

/** A check on an otherwise valid value. `problem` says what is wrong with it, if anything. */
export function whenValid<T>(problem: (value: T) => string | undefined): z.core.CheckFn<T> {
  return ({ value, issues }) => {
    const message = issues.length === 0 ? problem(value) : undefined;
    if (message) issues.push({ code: "custom", message, input: value, continue: true });
  };
}

/** Says why a count is out of range, if it is. */
export function sizeProblem(count: number, { min, max }: Size, unit: string): string | undefined {
  if (min !== undefined && count < min) return `Too small: expected ${min} or more ${unit}`;
  if (max !== undefined && count > max) return `Too big: expected ${max} or fewer ${unit}`;
  return undefined;
}

/** Says why a value is out of bounds, if it is. `against` compares the value with a bound. */
export function boundsProblem(
  { gt, gte, lt, lte }: Bounds,
  against: (bound: string) => number,
): string | undefined {
  if (gt !== undefined && against(gt) <= 0) return `Too small: expected >${gt}`;
  if (gte !== undefined && against(gte) < 0) return `Too small: expected >=${gte}`;
  if (lt !== undefined && against(lt) >= 0) return `Too big: expected <${lt}`;
  if (lte !== undefined && against(lte) > 0) return `Too big: expected <=${lte}`;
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
  return whenValid<T[]>((items) =>
    sizeProblem(distinct(items, identity).length, size, "distinct items"),
  );
}

/** Limits the number of keys. */
export function keyCount(size: Size) {
  return whenValid<object>((value) => sizeProblem(Object.keys(value).length, size, "keys"));
}

/** One of some JSON values, which may be arrays or objects. */
export function oneOf<T>(values: T[]) {
  const allowed = new Set(values.map(fingerprint));
  return z.custom<T>((value) => value !== undefined && allowed.has(fingerprint(value)), {
    error: `Invalid option: expected one of ${JSON.stringify(values)}`,
  });
}
