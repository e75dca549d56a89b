import { equal, hasKey, isObject } from "./checks";
import { attempt } from "./judging";
import { type ParseOutcome, refusal } from "./issues";

/** The skeleton of a JSON Schema: which kind of value stands where. */
export type JsonShape = {
  $ref?: string;
  $defs?: Record<string, JsonShape>;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: JsonShape[];
  properties?: Record<string, JsonShape>;
  required?: string[];
  additionalProperties?: JsonShape | boolean;
  prefixItems?: JsonShape[];
  items?: JsonShape | boolean;
  /** The keys for which null stands for absence. */
  "x-omit"?: string[];
  /** The real names of keys that go by another. */
  "x-keys"?: Record<string, string>;
};

/** A value as a shape reads it, and a count of the places in which it does not fit. */
export type ShapeReading = { value: unknown; misfits: number };

/** Reads a value by one shape, and its parts with `read`. */
export type ShapeReader = (
  shape: JsonShape,
  value: unknown,
  read: (shape: JsonShape | boolean | undefined, value: unknown) => ShapeReading,
) => ShapeReading;

/** Follows references, and remembers each reading, or nested unions would take exponential time. */
export function readByShape(root: JsonShape, value: unknown, reader: ShapeReader): ShapeReading {
  const noReadings = () => new Map<unknown, ShapeReading>();
  const done = new Map<JsonShape, ReturnType<typeof noReadings>>();
  const read = (shape: JsonShape | boolean | undefined, value: unknown): ShapeReading => {
    if (typeof shape !== "object") return { value, misfits: 0 };
    if (shape.$ref === "#") return read(root, value);
    if (shape.$ref) return read(root.$defs?.[decodeURIComponent(shape.$ref.slice(8))], value);
    const readings = done.get(shape) ?? noReadings();
    done.set(shape, readings);
    const reading = readings.get(value) ?? reader(shape, value, read);
    readings.set(value, reading);
    return reading;
  };
  return read(root, value);
}

/** Whether a value is of a shape's kind, whatever its parts are. */
export function fitsKind(shape: JsonShape, value: unknown): boolean {
  const kind = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  const kinds = [shape.type ?? kind].flat();
  const options = "const" in shape ? [shape.const] : shape.enum;
  return (
    kinds.some((one) => one === kind || (one.startsWith("int") && Number.isInteger(value))) &&
    (options?.some((option) => equal(option, value)) ?? true)
  );
}

export function ownValue<T>(table: Record<string, T> | undefined, key: string): T | undefined {
  return table && hasKey(table, key) ? table[key] : undefined;
}

/**
 * The full name of the tool that a model called, and the arguments as that tool takes them.
 *
 * `calls` is the content of the `tools` target's `<dialect>.calls.json`. A null that stands for an
 * omitted argument is removed, at any depth, and a real null stays. Nothing is validated. Throws a
 * `RangeError` for a name that is not in the file.
 */
export function restoreCall(
  calls: { tools: Record<string, { tool: string; shape?: object }> },
  name: string,
  args: unknown,
): { name: string; args: unknown } {
  const entry = ownValue(calls.tools, name);
  if (!entry) throw new RangeError(`Unknown tool: ${name}`);
  return { name: entry.tool, args: readByShape(entry.shape ?? {}, args, readAsMeant).value };
}

export const readAsMeant: ShapeReader = (shape, value, read) => {
  // A wrong type or tag counts for more than missing keys do.
  if (!fitsKind(shape, value)) return { value, misfits: 1000 };
  const { anyOf, properties, additionalProperties: extra, prefixItems, items } = shape;
  if (anyOf && [properties, extra, prefixItems, items].every((part) => part === undefined)) {
    // Of the members that fit best, one that takes the value as it is keeps its nulls.
    const cost = (one: ShapeReading) => 2 * one.misfits + Number(one.value !== value);
    return anyOf.map((member) => read(member, value)).reduce((a, b) => (cost(b) < cost(a) ? b : a));
  }
  let misfits = 0;
  let isChanged = false;
  const part = (shape: JsonShape | boolean | undefined, item: unknown) => {
    const reading = read(shape, item);
    misfits += reading.misfits;
    isChanged ||= reading.value !== item;
    return reading.value;
  };
  let restored = value;
  if (Array.isArray(value)) {
    restored = value.map((item, index) => part(prefixItems?.[index] ?? items, item));
  } else if (isObject(value)) {
    misfits += (shape.required ?? []).filter((key) => !hasKey(value, key)).length;
    const entries: [string, unknown][] = [];
    for (const [key, item] of Object.entries(value)) {
      const isOmitted = item === null && shape["x-omit"]?.includes(key);
      const [declared, real] = [ownValue(properties, key), ownValue(shape["x-keys"], key)];
      if (isOmitted || real !== undefined) isChanged = true;
      if (isOmitted) continue;
      entries.push([real ?? key, part(declared ?? extra, item)]);
      if (extra === false && !declared) misfits++;
    }
    restored = Object.fromEntries(entries);
  }
  return { value: isChanged ? restored : value, misfits };
};

/** A value of which any part may be yet to come. */
export type PartialValue<T> = T extends readonly unknown[]
  ? T[number][] extends T
    ? PartialValue<T[number]>[]
    : { [K in keyof T]?: PartialValue<T[K]> }
  : T extends object
    ? { [K in keyof T]?: PartialValue<T[K]> }
    : T;

/** Leaves out whatever is not of its type yet, as half of an enum's value is not. */
export const readSoFar: ShapeReader = (shape, value, read) => {
  // Any part of an object is worth more than none of it, and its tag more than its other keys.
  if (!fitsKind(shape, value)) return { value: undefined, misfits: shape.enum ? 1000 : 1 };
  if (shape.anyOf) {
    const readings = shape.anyOf.map((member) => read(member, value));
    const kept = readings.filter((reading) => reading.value !== undefined);
    if (kept.length === 0) return { value: undefined, misfits: 1 };
    return kept.reduce((a, b) => (b.misfits < a.misfits ? b : a));
  }
  let misfits = 0;
  const part = (shape: JsonShape | boolean | undefined, item: unknown) => {
    const reading = shape ? read(shape, item) : { value: undefined, misfits: 1 };
    misfits += reading.misfits;
    return reading.value;
  };
  if (shape.type === "array" && Array.isArray(value)) {
    const items = value.map((item, index) => part(shape.prefixItems?.[index] ?? shape.items, item));
    const gap = items.indexOf(undefined);
    return { value: gap < 0 ? items : items.slice(0, gap), misfits };
  }
  if (shape.type !== "object" || !isObject(value)) return { value, misfits };
  const entries = Object.entries(value).map(([sent, item]) => {
    const key = ownValue(shape["x-keys"], sent) ?? sent;
    return [key, part(ownValue(shape.properties, key) ?? shape.additionalProperties, item)];
  });
  return { value: Object.fromEntries(entries.filter(([, item]) => item !== undefined)), misfits };
};

/** Reads the start of a JSON object. A string counts as far as it goes, a number once it ends. */
export function readJsonStart(text: string): unknown {
  if (!/^\s*\{/.test(text)) return text.trim() ? JSON.parse(text) : {};
  const tokens = /"[^"\\]*(?:\\(?:u[^"]{4}|[^u])[^"\\]*)*("?)|[{}[\],:]|[^\s"{}[\],:]+/g;
  const closers: string[] = [];
  let [end, previous, last] = [0, "", ""];
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    const [token, closingQuote] = found;
    const isKey = closers[closers.length - 1] === "}" && previous !== ":" && token[0] === '"';
    if (closingQuote === "") {
      if (!/^(\\(u\w{0,3})?)?$/.test(text.slice(tokens.lastIndex))) return JSON.parse(text);
      if (isKey) break;
      // The first half of a surrogate pair is no letter yet.
      last = JSON.stringify(JSON.parse(`${token}"`).replace(/[\ud800-\udbff]$/, ""));
      end = found.index;
      break;
    }
    if (token === "{" || token === "[") closers.push(token === "{" ? "}" : "]");
    if (token === "}" || token === "]") closers.pop();
    const isCut = tokens.lastIndex === text.length && !/^(["{}[\]]|true$|false$|null$)/.test(token);
    if (!isKey && !isCut && token !== "," && token !== ":") end = tokens.lastIndex;
    previous = token;
  }
  return JSON.parse(text.slice(0, end) + last + closers.reverse().join(""));
}

/** What has arrived of a tool's arguments, from JSON text or a value. */
export function partialArgs(shapes: JsonShape, tool: string, sent: unknown): ParseOutcome<unknown> {
  const data = attempt(() => {
    const value = typeof sent === "string" ? readJsonStart(sent) : (sent ?? {});
    return readByShape({ ...shapes, ...ownValue(shapes.properties, tool) }, value, readSoFar).value;
  }, undefined);
  if (data) return { success: true, data };
  return refusal([{ path: [], code: "unreadable", message: "Cannot be read as part of an object" }]);
}
