// What Zod 4.0 to 4.4 need besides v4.ts.

import * as z from "zod";
import { hasKey } from "./checks";
import { intercept } from "./v4";

/** A string of some format, whose name JSON Schema is not given, as it would mean less by it. */
export function formatted(format: string, test: RegExp | ((text: string) => boolean), shown = {}) {
  // By a check, since copies do not inherit what is registered.
  const hiding = z.refine(() => true);
  hiding._zod.onattach.push((copy) => z.globalRegistry.add(copy, { format: undefined }));
  return z.stringFormat(format, test, shown).check(hiding);
}

/** Makes a string's length checks count an emoji once, as Zod itself does from 4.5. */
export function byCodePoint<S extends z.ZodType>(schema: S): S {
  return intercept(schema, (run, { def }) => {
    for (const { _zod: limit } of (def.checks ?? []) as z.core.$ZodCheck<unknown>[]) {
      if (!limit.def.check.includes("length") || "byUnit" in limit) continue;
      const { byUnit } = Object.assign(limit, { byUnit: limit.check });
      limit.check = (payload) => {
        const { value: input, issues } = payload;
        if (typeof input !== "string" || !/[\ud800-\udbff]/.test(input)) return byUnit(payload);
        const counted = { value: input.replace(/./gsu, "x"), issues: [] as object[] };
        byUnit(counted as never);
        for (const issue of counted.issues) issues.push({ ...issue, input } as never);
      };
    }
    return run;
  });
}

/** `z.strictObject`, which in some releases lets the key `__proto__` pass. */
export function strictObject<T extends z.core.$ZodLooseShape>(
  shape: T,
): z.ZodObject<T, z.core.$strict> {
  const key = "__proto__";
  return intercept(z.strictObject(shape), (run, { def }) => (payload, settings) => {
    const input = Object(payload.value);
    if (!hasKey(input, key) || hasKey(def.shape, key)) return run(payload, settings);
    if (def.catchall?._zod.def.type === "never") {
      payload.issues.push({ code: "unrecognized_keys", keys: [key], input, continue: true });
    }
    const { [key]: _, ...rest } = input;
    return run({ ...payload, value: Object.setPrototypeOf(rest, null) }, settings);
  });
}

/** Makes a schema that takes any value refuse to go without one. */
export function mustBeSent<S extends z.core.SomeType>(schema: S): S {
  const checked = (schema as z.core.SomeType as z.ZodType).check(({ value: input, issues }) => {
    if (input === undefined) issues.push({ code: "invalid_type", expected: "nonoptional", input });
  });
  checked._zod.parent = schema as never; // So that it keeps its description.
  return checked as never;
}
