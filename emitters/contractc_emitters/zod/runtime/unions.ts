import * as z from "zod";
import { hasKey, isObject } from "./checks";
import type { Payload } from "./payloads";
import { findFirst } from "./structure";
import { type SomeSchema, parsePart, pickedBy, shownTagged } from "./v4";

/**
 * How many values in `sent` are missing from `parsed`. One that moved to a new key is not, and one
 * that is partly there counts as less than one.
 */
export function countLost(sent: unknown, parsed: unknown): number {
  if (sent === parsed) return 0;
  if (Array.isArray(sent) && Array.isArray(parsed)) {
    return sent.reduce((lost: number, item, index) => lost + countLost(item, parsed[index]), 0);
  }
  if (!isObject(sent) || !isObject(parsed)) return 1;
  const added = Object.keys(parsed).filter((key) => !hasKey(sent, key));
  return Object.entries(sent).reduce((lost, [key, value]) => {
    if (hasKey(parsed, key)) return lost + 1 - 1 / (1 + countLost(value, parsed[key]));
    return lost + Number(!added.some((other) => countLost(value, parsed[other]) === 0));
  }, 0);
}

/** `z.union` for any number of members. */
export function unionOf<T extends readonly [SomeSchema, ...SomeSchema[]]>(members: T) {
  return z.union(members as never) as unknown as z.ZodUnion<T>;
}

/** A union that picks the member which keeps most of the value. `z.union` picks the first. */
export function bestMatch<const T extends readonly [SomeSchema, ...SomeSchema[]]>(
  members: T,
): z.ZodUnion<T> {
  return pickedBy(unionOf(members), (input, settings) => {
    let best: Payload | undefined;
    let least = Infinity;
    for (const member of members) {
      const result = parsePart(member, input, settings);
      const lost = result.issues.length === 0 ? countLost(input, result.value) : Infinity;
      if (lost < least) [best, least] = [result, lost];
      if (least === 0) break;
    }
    return best;
  });
}

/** A union whose member is picked by the first of `keys` that is present. `tags` go by member. */
export function taggedUnion<const T extends readonly [SomeSchema, ...SomeSchema[]]>(
  keys: [string, ...string[]],
  tags: unknown[][],
  members: T,
): z.ZodUnion<T> {
  const byTag = new Map(tags.flatMap((own, index) => own.map((tag) => [tag, members[index]])));
  const shown = members.map((member) => shownTagged(keys, member)) as unknown as T;
  return pickedBy(unionOf(shown), (input, settings) => {
    const found = findFirst(input, keys);
    const member = found && byTag.get(found.value);
    if (member) return parsePart(member, input, settings);
    const path = [found?.path[0] ?? keys[0]];
    const issue = isObject(input)
      ? { code: "invalid_value", values: tags.flat(), input: found?.value, path }
      : { code: "invalid_type", expected: "object", input };
    return { value: input, issues: [issue] };
  });
}

/** The values that recursive schemas are now inside, outermost first. */
export const openValues: unknown[] = [];
