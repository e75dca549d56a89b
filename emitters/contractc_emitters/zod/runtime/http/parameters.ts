// Writing values as text, so that the server reads back just what was given.

import type { ValidationIssue } from "../issues";

/** A value that fits its type, but that HTTP cannot carry in the place where it stands. */
export class Unsendable extends Error {
  readonly issue: ValidationIssue;

  constructor(path: ValidationIssue["path"], message: string) {
    super(message);
    this.issue = { path, code: "unsendable", message };
  }
}

/** A number without its exponent, which the server would not take for an integer. */
export function inPlainDigits(text: string): string {
  return text.replace(/(\d)\.?(\d*)e([+-])(\d+)/, (_, first: string, rest: string, sign, power) =>
    sign === "+" ? first + rest.padEnd(+power, "0") : `0.${"0".repeat(power - 1)}${first}${rest}`,
  );
}

export function sentAsText(value: unknown, path: ValidationIssue["path"]): string {
  if (typeof value === "boolean") return String(value);
  if (Number.isFinite(value)) return inPlainDigits(String(value));
  if (typeof value === "string" && !/\p{Surrogate}/u.test(value)) return value;
  throw new Unsendable(path, "Cannot be sent as text");
}

/** Each key with its value. A list repeats its key, and null is left out. */
export function sentPairs(values: object, group: string) {
  return Object.entries(values).flatMap(([key, value]: [string, unknown]) => {
    if (!Array.isArray(value)) return value == null ? [] : [{ key, value, path: [group, key] }];
    return value.map((item, index) => ({ key, value: item, path: [group, key, index] }));
  });
}

/** A query string, or the body of a form. */
export function urlEncoded(values: object, group: string): string {
  const pairs = sentPairs(values, group).map(({ key, value, path }) =>
    [key, value].map((part) => encodeURIComponent(sentAsText(part, path))).join("="),
  );
  return pairs.join("&");
}

/** A path with its parameters. No value can leave its place in the path, or name another host. */
export function filledPath(template: string, values: object, slashed: readonly string[]): string {
  const parts = template.split(/\{([A-Za-z_]\w*)\}/).map((part, index) => {
    if (index % 2 === 0) return encodeURI(part).replace(/[?#]/g, encodeURIComponent);
    const path = ["path", part];
    const text = sentAsText(Reflect.get(values, part), path);
    const isRest = slashed.includes(part) && template.endsWith(`/{${part}}`);
    if (text === "" && !isRest) throw new Unsendable(path, "Cannot be empty");
    if (text.includes("/") && !slashed.includes(part))
      throw new Unsendable(path, 'Cannot hold "/"');
    if (/(^|\/)\.\.?(\/|$)/.test(text)) throw new Unsendable(path, 'Cannot be "." or ".."');
    return text.split("/").map(encodeURIComponent).join("/").replace(/^\//, "%2F");
  });
  return parts.join("");
}

/** Each header as text. `fetch` would trim some values and throw on others, so those are refused. */
export function headerLines(values: object): Map<string, string> {
  const lines = new Map<string, string>();
  for (const { key, value, path } of sentPairs(values, "headers")) {
    const text = sentAsText(value, path);
    if (lines.has(key)) throw new Unsendable(path, "A header cannot be repeated");
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(key) || /[^\t -~\x80-\xff]|^[\t ]|[\t ]$/.test(text)) {
      throw new Unsendable(path, "Cannot be sent in a header");
    }
    lines.set(key, text);
  }
  return lines;
}

/** Each cookie as `name=value`. Python reads odd characters from between quotes, in octal. */
export function cookiePairs(values: object): string[] {
  return sentPairs(values, "cookies").map(({ key, value, path }) => {
    const text = sentAsText(value, path);
    if (/[^!-~]|[;=]/.test(key) || /[^\0-\xff]/.test(text) || path.length > 2) {
      throw new Unsendable(path, "Cannot be sent in a cookie");
    }
    const octal = (letter: string) => `\\${letter.charCodeAt(0).toString(8).padStart(3, "0")}`;
    const escaped = text.replace(/[^!-~]|[",;\\]/g, octal);
    return escaped === text ? `${key}=${text}` : `${key}="${escaped}"`;
  });
}
