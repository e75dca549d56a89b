import { roundTo } from "./arithmetic";
import { noAnswer } from "./data";
import { splitText } from "./rules";

/** The text with case folded away, as by Python's `str.casefold()`. */
export function foldCase(text: string): string {
  return text.replace(/[^ı]/gu, (letter) =>
    /\p{sc=Cherokee}/u.test(letter)
      ? letter.toUpperCase()
      : letter.toLowerCase().toUpperCase().toLowerCase(),
  );
}

/** One character in title case, which for a few is not upper case. */
export function titleLetter(letter: string): string {
  if (/[\u10d0-\u10ff]/.test(letter)) return letter;
  const lower = letter.toLowerCase();
  const point = lower.charCodeAt(0);
  if (/[ǆǉǌǳ]/.test(lower)) return String.fromCharCode(point - 1);
  if (/[\u1f80-\u1faf]/.test(lower)) return String.fromCharCode(point + 8);
  if (/[\u1fb3\u1fc3\u1ff3]/.test(lower)) return String.fromCharCode(point + 9);
  const upper = letter.toUpperCase().replace(/(?<=.)\u0399$/, "\u0345");
  return upper.replace(/(?<=[A-Z\u0531-\u0556]).+/, (rest) => rest.toLowerCase());
}

/** The text in lower case, with title case where `starts` holds for the character before. */
export function recase(text: string, starts: (before: string) => boolean): string {
  // The small form of a sigma depends on its neighbours.
  const lower = text.toLowerCase();
  let [result, before, index] = ["", "", 0];
  for (const letter of text) {
    const end = index + letter.toLowerCase().length;
    result += starts(before) ? titleLetter(letter) : lower.slice(index, end);
    [before, index] = [letter, end];
  }
  return result;
}

/** As Python's `str.capitalize()`. */
export function capitalizeText(text: string): string {
  return recase(text, (before) => before === "");
}

/** As Python's `str.title()`. */
export function titleCase(text: string): string {
  return recase(text, (before) => !/\p{Cased}/u.test(before));
}

/** Whether a character is one of some, or else white space as Python sees it. */
export function isAmong(letter: string, letters: string | null): boolean {
  return letters === null ? /[\p{White_Space}\x1c-\x1f]/u.test(letter) : letters.includes(letter);
}

/** As Python's `str.lstrip`. */
export function stripStart(text: string, letters: string | null = null): string {
  let start = 0;
  for (const letter of text) {
    if (!isAmong(letter, letters)) break;
    start += letter.length;
  }
  return text.slice(start);
}

/** As Python's `str.rstrip`. */
export function stripEnd(text: string, letters: string | null = null): string {
  const kept = [...text];
  while (kept.length > 0 && isAmong(kept[kept.length - 1] ?? "", letters)) kept.pop();
  return kept.join("");
}

/** As Python's `str.strip`, given characters. */
export function stripBoth(text: string, letters: string): string {
  return stripEnd(stripStart(text, letters), letters);
}

/** As Python's `str.rjust`, which counts code points. */
export function padText(text: string, length: number, fill: string): string {
  if ([...fill].length !== 1) noAnswer();
  return fill.repeat(Math.max(0, length - [...text].length)) + text;
}

/** As Python's `str.replace`. */
export function replaceText(text: string, old: string, fresh: string): string {
  return (old === "" ? ["", ...text, ""] : text.split(old)).join(fresh);
}

/** Where a substring first occurs, in code points; -1 if nowhere. */
export function findText(text: string, part: string): number {
  const index = text.indexOf(part);
  return index < 0 ? -1 : [...text.slice(0, index)].length;
}

/** Where a substring last occurs, in code points; -1 if nowhere. */
export function findLastText(text: string, part: string): number {
  const index = text.lastIndexOf(part);
  return index < 0 ? -1 : [...text.slice(0, index)].length;
}

/** As Python's `str.split`, at no more than `count` separators unless that is negative. */
export function splitFirst(text: string, separator: string, count: number): string[] {
  const parts = splitText(text, separator);
  if (count < 0 || parts.length <= count) return parts;
  return [...parts.slice(0, count), parts.slice(count).join(separator)];
}

/** As Python's `str.rsplit`. */
export function splitLast(text: string, separator: string, count: number): string[] {
  const backwards = (part: string) => [...part].reverse().join("");
  return splitFirst(backwards(text), backwards(separator), count).map(backwards).reverse();
}

/** As Python's `str.partition`. */
export function partitionFirst(text: string, separator: string): [string, string, string] {
  const [head = "", tail] = splitFirst(text, separator, 1);
  return tail === undefined ? [head, "", ""] : [head, separator, tail];
}

/** As Python's `str.rpartition`. */
export function partitionLast(text: string, separator: string): [string, string, string] {
  const [head = "", tail] = splitLast(text, separator, 1);
  return tail === undefined ? ["", "", head] : [head, separator, tail];
}

/** The parts between runs of white space, as by Python's `str.split()`. */
export function splitWords(text: string): string[] {
  return text.match(/[^\p{White_Space}\x1c-\x1f]+/gu) ?? [];
}

/** As Python's `str.splitlines()`. */
export function splitLines(text: string): string[] {
  const parts = text.split(/\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/);
  return parts[parts.length - 1] === "" ? parts.slice(0, -1) : parts;
}

/** The number of a single character. */
export function codePointOf(text: string): number {
  return [...text].length === 1 ? (text.codePointAt(0) ?? 0) : noAnswer();
}

/** The character with a number; null if there is none. */
export function characterOf(point: number): string | null {
  const exists = point >= 0 && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
  return exists ? String.fromCodePoint(point) : null;
}

/** A floating-point number as Python writes it, such as "1.0" or "1e-07". */
export function floatText(value: number): string {
  if (!Number.isFinite(value)) return String(value).slice(0, value < 0 ? 4 : 3).toLowerCase();
  if (value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e16)) {
    return value.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
  }
  return Number.isInteger(value) ? `${Object.is(value, -0) ? "-0" : value}.0` : String(value);
}

/** A number with some decimal places, as by Python's format `.2f`. */
export function fixedText(value: number, places: number): string {
  if (!Number.isFinite(value)) return floatText(value);
  const size = roundTo(Math.abs(value), places);
  const zeros = (0).toFixed(places).slice(1);
  const digits = Number.isInteger(size) ? `${BigInt(size)}${zeros}` : size.toFixed(places);
  return value < 0 || Object.is(value, -0) ? `-${digits}` : digits;
}

/** With commas between the thousands of the first number in a text. */
export function groupDigits(text: string): string {
  return text.replace(/\d+/, (digits) => digits.replace(/\B(?=(...)+$)/g, ","));
}

/** A string in quotes, as Python's `repr` writes it. */
export function quoteText(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\'\p{C}\p{Z}]/gu, (letter) => {
    if (letter === quote || letter === "\\") return `\\${letter}`;
    if (letter === "'" || letter === " ") return letter;
    if ("\t\n\r".includes(letter)) return JSON.stringify(letter).slice(1, -1);
    const hex = (letter.codePointAt(0) ?? 0).toString(16);
    if (hex.length <= 2) return `\\x${hex.padStart(2, "0")}`;
    return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
  });
  return quote + escaped + quote;
}

/** A JSON value as Python's `repr` writes it, such as "[1, 'a', None]". */
export function pythonText(value: unknown): string {
  if (value == null) return "None";
  if (typeof value === "string") return quoteText(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return /^-?\d+$/.test(`${value}`) ? `${value}` : floatText(value);
  if (Array.isArray(value)) return `[${value.map(pythonText).join(", ")}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${quoteText(key)}: ${pythonText(item)}`).join(", ")}}`;
}

/** What a pattern matched, and then its groups; null for no match. */
export function matchGroups(text: string, pattern: RegExp): (string | null)[] | null {
  return pattern.exec(text)?.map((part) => part ?? null) ?? null;
}

/** As `matchGroups`, for each match from left to right. */
export function matchAllGroups(text: string, pattern: RegExp): (string | null)[][] {
  return [...text.matchAll(pattern)].map((found) => found.map((part) => part ?? null));
}

/** The parts between matches. Unlike `.split`, it splits at every empty match too. */
export function splitMatches(text: string, pattern: RegExp): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const { 0: found, index = 0 } of text.matchAll(pattern)) {
    parts.push(text.slice(start, index));
    start = index + found.length;
  }
  return [...parts, text.slice(start)];
}
