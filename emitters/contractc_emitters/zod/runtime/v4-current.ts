// What takes less code from Zod 4.5 on. For earlier releases, v4-early.ts stands in for it.

import * as z from "zod";

/** A string of some format, whose name JSON Schema is not given, as it would mean less by it. */
export function formatted(format: string, test: RegExp | ((text: string) => boolean), shown = {}) {
  return z.stringFormat(format, test, shown).register(z.globalRegistry, { format: undefined });
}
