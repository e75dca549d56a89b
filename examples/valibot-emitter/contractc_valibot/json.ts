// Valibot's schemas for JSON values, where its own would take too much or change the value.
import * as v from "valibot";

type Key = string | number;
type Failure = { message: string; path: Key[] };
type Entries = Record<string, unknown>;

const isObject = (input: unknown): input is Entries =>
  typeof input === "object" && input !== null && !Array.isArray(input);

/** An action that reports what `find` does, unless the value is already at fault. */
function reporting<T>(find: (value: T) => Failure[]) {
  return v.rawCheck<T>(({ dataset, addIssue }) => {
    if (!dataset.typed || dataset.issues) return;
    for (const { message, path } of find(dataset.value)) {
      const [first, ...rest] = path.map(
        (key) => ({ type: "unknown", origin: "value", input: undefined, key, value: undefined }) as const,
      );
      addIssue(first ? { message, path: [first, ...rest] } : { message });
    }
  });
}

function failures(schema: v.GenericSchema, value: unknown, ...at: Key[]): Failure[] {
  return (v.safeParse(schema, value).issues ?? []).map(({ message, path = [] }) => ({
    message,
    path: [...at, ...path.map((step) => step.key as Key)],
  }));
}

/** A format, a limit or a rule. */
export function check<T>(test: (value: unknown) => Failure | undefined) {
  return reporting<T>((value) => [test(value) ?? []].flat());
}

/** Unlike `v.object`, it refuses arrays, keeps every key, and finds no inherited `constructor`. */
export function object<E extends v.ObjectEntries>(entries: E, extra: v.GenericSchema = v.unknown()) {
  const declared = v.object(entries);
  return v.pipe(
    v.custom<v.InferOutput<typeof declared>>(isObject, "Invalid type: Expected an object"),
    reporting((input) => [
      ...failures(declared, Object.assign(Object.create(null), input)),
      ...Object.entries(input).flatMap(([key, item]) =>
        Object.hasOwn(entries, key) ? [] : failures(extra, item, key),
      ),
    ]),
  );
}

/** Unlike `v.record`, it refuses arrays, and checks and keeps `constructor` and `__proto__`. */
export function map<S extends v.GenericSchema>(keys: v.GenericSchema, values: S) {
  return v.pipe(
    v.custom<Record<string, v.InferOutput<S>>>(isObject, "Invalid type: Expected an object"),
    reporting((input) =>
      Object.entries(input).flatMap(([key, item]) => [...failures(keys, key, key), ...failures(values, item, key)]),
    ),
  );
}

/** A key that spells an integer. */
export function integerKey(schema: v.GenericSchema) {
  return prepared((key) => ({ value: /^-?\d+$/.test(String(key)) ? Number(key) : key }), schema);
}

/** The member whose tags have the value under the first of `keys` that was sent. */
export function tagged<S extends v.GenericSchema>(keys: string[], tags: unknown[][], members: S[]) {
  const unknownTag = v.never(`Invalid type: Expected ${keys[0]} to be one of ${tags.join()}`);
  return v.lazy((input) => {
    const [tag] = isObject(input) ? keys.filter((key) => Object.hasOwn(input, key)).map((key) => input[key]) : [];
    return members[tags.findIndex((own) => own.includes(tag))] ?? unknownTag;
  });
}

/** Checks what some steps make of a value, and keeps it as it was sent: the backend runs them again. */
export function prepared<S extends v.GenericSchema>(
  steps: (value: unknown) => { value: unknown } | Failure,
  schema: S,
) {
  return v.pipe(
    v.custom<v.InferOutput<S>>(() => true),
    reporting((input) => {
      const made = steps(input);
      return "value" in made ? failures(schema, made.value) : [made];
    }),
  );
}
