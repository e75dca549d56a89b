// The server's issues, in the terms of the caller's arguments.

import { equal, hasKey, isObject } from "../checks";
import type { ValidationIssue } from "../issues";

/** The issues in a body like that of FastAPI's 422. Any other body has none. */
export function serverIssues(body: unknown, args: object): ValidationIssue[] {
  const detail = isObject(body) && body["detail"];
  return (Array.isArray(detail) ? detail : []).filter(isObject).flatMap((item) => {
    const { type = "custom", loc, msg, input } = item;
    if (!Array.isArray(loc) || typeof msg !== "string") return [];
    const message = msg.replace(/^(Value error|Assertion failed), /, "");
    return [
      { path: argumentPath(args, loc, input, type === "missing"), code: String(type), message },
    ];
  });
}

/**
 * The place in the arguments that a `loc` means.
 *
 * Pydantic puts the name of a union's member among the keys, and a tag may be spelled like a key.
 * So each step is both taken and skipped, and the place that holds the issue's `input` wins.
 */
export function argumentPath(args: object, loc: unknown[], input: unknown, isMissing: boolean) {
  const [first, ...steps] = loc.map((step) => (typeof step === "number" ? step : String(step)));
  if (first === undefined) return [];
  const group = first === "header" || first === "cookie" ? `${first}s` : first;
  if (!/^(path|query|headers|cookies|body)$/.test(String(group))) return [first, ...steps];
  const root: unknown = Reflect.get(args, group) ?? {};
  if (group === "headers" && steps[0] !== undefined) {
    const name = String(steps[0]).toLowerCase();
    steps[0] = hasKey(root as object, name) ? name : name.replace(/_/g, "-");
  }
  const absent = isMissing ? steps.splice(-1) : [];
  let best = { path: [group], value: root };
  const found = new Map([["", best]]);
  for (const step of steps) {
    for (const { path, value } of [...found.values()]) {
      const isThere = typeof step === "number" ? Array.isArray(value) : isObject(value);
      if (!isThere || !hasKey(value as object, String(step))) continue;
      const next = { path: [...path, step], value: Reflect.get(value as object, step) };
      found.set(JSON.stringify(next.path), next);
      if (next.path.length >= best.path.length) best = next;
    }
  }
  const exact = [best, ...found.values()].find(({ value }) => equal(value, input));
  if (exact || isMissing) return [...(exact ?? best).path, ...absent];
  // The server may refuse a key that was not sent, as when it validates a default.
  const last = isObject(best.value) ? steps.slice(-1) : [];
  return [...best.path, ...last.filter((step) => step !== best.path[best.path.length - 1])];
}
