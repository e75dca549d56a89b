import * as z from "zod";
import { type Size, sizeProblem, whenValid } from "./checks";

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

/** Applies checks to the trimmed text, and leaves the value as it is. */
export function afterTrim(...checks: z.core.$ZodCheck<string>[]): z.core.CheckFn<string> {
  return ({ value, issues }) => {
    if (typeof value !== "string") return;
    const payload = { value: trim(value), issues };
    for (const check of checks) check._zod.check(payload);
  };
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
    return sizeProblem(Math.floor(count), size, "bytes");
  });
}

/** Bytes as pairs of hexadecimal digits. */
export function hexBytes() {
  return z.stringFormat("hex", (text) => text.length % 2 === 0 && !/[^\da-f]/i.test(text));
}

/** Base64 in either alphabet, with optional padding and no stray bits in its last character. */
export function base64Bytes() {
  return z.stringFormat("base64", (text) => {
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
  return z.stringFormat(
    "base64",
    (text) => text.length % 4 === 0 && !foreign.test(text.replace(/==?$/, "")),
  );
}
