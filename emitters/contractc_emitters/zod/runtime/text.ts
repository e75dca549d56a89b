import * as z from "zod";
import { type Size, sizeProblem } from "./checks";
import { formatted, uncompiled, whenValid } from "./v4";
import { byCodePoint } from "./v4-early";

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

/** `z.string()`, whose length is counted in code points. */
export function unicodeString() {
  return byCodePoint(z.string());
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
  const isValid = (text: string) => text.length % 2 === 0 && digits.test(text);
  return formatted("hex", isValid, { pattern: digits });
}

/** Base64 in either alphabet, with optional padding and no stray bits in its last character. */
export function base64Bytes() {
  const isValid = (text: string) => {
    const body = text.replace(/==?$/, "");
    if (/[^A-Za-z\d+/]/.test(body) && /[^\w-]/.test(body)) return false;
    const spare = body.length % 4;
    if (spare === 0) return body === text;
    if (spare === 2) return /[AQgw]$/.test(body);
    return spare === 3 && text.length - body.length < 2 && /[AEIMQUYcgkosw048]$/.test(body);
  };
  return uncompiled(formatted("base64", isValid));
}

/** Base64 with its padding. With `urlSafe`, the characters `-` and `_` are allowed too. */
export function paddedBase64({ urlSafe = false } = {}) {
  const foreign = urlSafe ? /[^\w+/-]/ : /[^A-Za-z\d+/]/;
  const isValid = (text: string) =>
    text.length % 4 === 0 && !foreign.test(text.replace(/==?$/, ""));
  return uncompiled(formatted("base64", isValid));
}
