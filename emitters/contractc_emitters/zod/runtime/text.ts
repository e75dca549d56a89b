import * as z from "zod";
import { type Size, sizeProblem } from "./checks";
import { type RawIssue, withIssues } from "./payloads";
import { type SomeSchema, formatted, leastLength, parsedBy, whenValid } from "./v4";

/** The text without the characters at either end that `space` matches. */
export function trimEnds(text: string, space: RegExp): string {
  let [start, end] = [0, text.length];
  while (start < end && space.test(text.charAt(start))) start++;
  while (start < end && space.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The text without its outer Unicode white space, which is not quite what `.trim()` removes. */
export function trim(text: string): string {
  return trimEnds(text, /\p{White_Space}/u);
}

/** Checks the length and the patterns of the trimmed text, and leaves the value as it is. */
export function afterTrim(size: Size, ...patterns: RegExp[]) {
  const problem = (value: string) => {
    const text = trim(value);
    const unmet = patterns.find((pattern) => !pattern.test(text));
    const issue = unmet && { code: "invalid_format", format: "regex", pattern: String(unmet) };
    return sizeProblem([...text].length, size, "string") ?? issue;
  };
  return whenValid(problem, { minLength: size.min });
}

/** Makes a string's length checks count an emoji once, as Zod itself does from 4.5. */
export function byCodePoint<S extends SomeSchema>(schema: S): S {
  return parsedBy(
    schema,
    (input, parse, self) =>
      parse(input, (result) => {
        const length = [...String(result.value)].length;
        const holds = ({ code, maximum }: RawIssue) => code !== "too_big" || length > Number(maximum);
        const issues = result.issues.filter(holds);
        const isKnown = issues.some(({ code }) => code === "too_small");
        const short = !isKnown && sizeProblem(length, { min: leastLength(self) }, "string");
        return withIssues({ ...result, issues }, short ? [{ ...short, input, continue: true }] : []);
      }),
    {
      onlyIf: (input) => typeof input === "string" && /[\ud800-\udbff]/.test(input),
      inlinable: true,
    },
  );
}

/** `z.string()`, whose length is counted in code points. */
export function unicodeString() {
  return byCodePoint(z.string());
}

/** A UUID of one version. */
export function versionedUuid(version: number) {
  const pattern = `^x{8}-x{4}-${version}x{3}-[89abAB]x{3}-x{12}$`.replace(/x/g, "[0-9a-fA-F]");
  return formatted("uuid", new RegExp(pattern));
}

/** The number of bytes that a text takes in UTF-8. */
export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** Limits the number of bytes that a string stands for. */
export function byteLength(encoding: "utf8" | "hex" | "base64", size: Size) {
  return whenValid<string>((text) => {
    const bits = encoding === "hex" ? 4 : 6;
    const count =
      encoding === "utf8" ? utf8Length(text) : (text.replace(/=/g, "").length * bits) / 8;
    return sizeProblem(Math.floor(count), size, "size in bytes");
  });
}

/** Bytes as pairs of hexadecimal digits. */
export function hexBytes() {
  const digits = /^[\da-fA-F]*$/;
  return formatted("hex", (text) => text.length % 2 === 0 && digits.test(text), digits);
}

/** Base64 in either alphabet, with optional padding and no stray bits in its last character. */
export function base64Bytes() {
  return formatted("base64", (text) => {
    const body = text.replace(/==?$/, "");
    if (/[^A-Za-z\d+/]/.test(body) && /[^\w-]/.test(body)) return false;
    const spare = body.length % 4;
    if (spare === 0) return body === text;
    if (spare === 2) return /[AQgw]$/.test(body);
    return spare === 3 && text.length - body.length < 2 && /[AEIMQUYcgkosw048]$/.test(body);
  });
}

/** Base64 with its padding. With `urlSafe`, the characters `-` and `_` are allowed too. */
export function paddedBase64({ urlSafe = false } = {}) {
  const foreign = urlSafe ? /[^\w+/-]/ : /[^A-Za-z\d+/]/;
  return formatted(
    "base64",
    (text) => text.length % 4 === 0 && !foreign.test(text.replace(/==?$/, "")),
  );
}
