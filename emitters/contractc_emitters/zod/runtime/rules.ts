import { equal, hasKey } from "./checks";
import { type Decimal, compareDecimals, parseDecimal } from "./numbers";
import { type Place, findFirst } from "./structure";
import { trimEnds } from "./text";
import { durationMicros, microsApart, parseTime } from "./time";

/** The value, which must be there: the rule fails on null. */
export function need<T>(value: T): NonNullable<T> {
  if (value === null || value === undefined) throw new RangeError("No answer");
  return value;
}

/** An absent field's default. Unlike `??`, this keeps a null that was sent. */
export function orDefault<T, D>(value: T | undefined, fallback: D): T | D {
  return value === undefined ? fallback : value;
}

/** A field that may be in any of some places. */
export function fieldAt<T>(object: object, places: Place[]): T | undefined {
  return findFirst(object, places)?.value as T | undefined;
}

/** An item of a record that may be sent as an array or as an object. */
export function rowItem<T>(row: object, index: number, name: string): T | undefined {
  return Array.isArray(row) ? row[index] : fieldAt<T>(row, [name]);
}

/** An item of a list, counted from the end if negative. The rule fails if there is none. */
export function itemAt<T>(items: readonly T[], index: number): T {
  if (index < -items.length || index >= items.length) throw new RangeError("No answer");
  return items[index < 0 ? items.length + index : index] as T;
}

/** A value of a map. The rule fails if there is none. */
export function valueAt<T>(map: { [key: string]: T | undefined }, key: string): T {
  if (!hasKey(map, key) || map[key] === undefined) throw new RangeError("No answer");
  return map[key] as T;
}

/** Whether a list has an item, judged by value, or by the value of `identity`. */
export function hasItem<T>(items: readonly T[], item: unknown, identity?: (item: T) => unknown) {
  return items.some((other) => equal(identity ? identity(other) : other, item));
}

/** The items in ascending order. */
export function sorted<T>(items: readonly T[], compare: (a: T, b: T) => number): T[] {
  return [...items].sort(compare);
}

/** The first of the least items. The rule fails if there are none. */
export function leastOf<T>(items: readonly T[], compare: (a: T, b: T) => number): T {
  return items.reduce((best, item) => (compare(item, best) < 0 ? item : best));
}

/** The first of the greatest items. The rule fails if there are none. */
export function greatestOf<T>(items: readonly T[], compare: (a: T, b: T) => number): T {
  return items.reduce((best, item) => (compare(item, best) > 0 ? item : best));
}

/** Negative, zero or positive as `a` is below, equal to or above `b`. */
export function compareNumbers(a: number, b: number): number {
  return a - b;
}

/** The total of some numbers. */
export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The quotient. The rule fails on a division by zero. */
export function divide(a: number, b: number): number {
  if (b === 0) throw new RangeError("No answer");
  return a / b;
}

/** The remainder, with the sign of the divisor. */
export function modulo(a: number, b: number): number {
  if (b === 0) throw new RangeError("No answer");
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

/** The quotient, rounded towards minus infinity. */
export function floorDivide(a: number, b: number): number {
  return Math.round((a - modulo(a, b)) / b);
}

/** The nearest integer, with halves going to the even one. */
export function roundHalfEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** The text without its outer white space, as by Python's `str.strip()`. */
export function strip(text: string): string {
  return trimEnds(text, /[\p{White_Space}\x1c-\x1f]/u);
}

/** The parts of a text between separators. The rule fails if the separator is empty. */
export function splitText(text: string, separator: string): string[] {
  if (separator === "") throw new RangeError("No answer");
  return text.split(separator);
}

/** Orders text by code point. The `<` operator goes by UTF-16 unit. */
export function compareText(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** A value that is the same for equal decimals, such as "1.50" and 1.5. */
export function decimalIdentity(value: Decimal | null | undefined) {
  return value === null || value === undefined ? null : parseDecimal(value);
}

/** Reads a decimal as a whole number of its last places. The rule fails if it is absurdly long. */
export function scaleDecimal(value: Decimal): { units: bigint; places: number } {
  const [mantissa = "", power = "0"] = String(value).split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const places = fraction.length - Number(power);
  if (mantissa.length + Math.abs(places) > 20_000) throw new RangeError("No answer");
  const units = BigInt(whole + fraction + "0".repeat(Math.max(0, -places)));
  return { units, places: Math.max(0, places) };
}

/** Writes a whole number of last places as a decimal. */
export function writeDecimal(units: bigint, places: number): string {
  const digits = String(units < 0 ? -units : units).padStart(places + 1, "0");
  const text = places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
  return units < 0 ? `-${text}` : text;
}

/** The exact sum. */
export function addDecimals(a: Decimal, b: Decimal): string {
  const [x, y] = [scaleDecimal(a), scaleDecimal(b)];
  const places = Math.max(x.places, y.places);
  const widen = (term: typeof x) => BigInt(term.units + "0".repeat(places - term.places));
  return writeDecimal(widen(x) + widen(y), places);
}

/** The exact product. */
export function multiplyDecimals(a: Decimal, b: Decimal): string {
  const [x, y] = [scaleDecimal(a), scaleDecimal(b)];
  return writeDecimal(x.units * y.units, x.places + y.places);
}

/** The exact difference. */
export function subtractDecimals(a: Decimal, b: Decimal): string {
  return addDecimals(a, negateDecimal(b));
}

/** The decimal with the other sign. */
export function negateDecimal(value: Decimal): string {
  return multiplyDecimals(value, -1);
}

/** The decimal without its sign. */
export function absoluteDecimal(value: Decimal): string {
  return multiplyDecimals(value, compareDecimals(value, 0) < 0 ? -1 : 1);
}

/** The exact total. */
export function sumDecimals(values: readonly Decimal[]): string {
  return values.reduce<string>(addDecimals, "0");
}

/** Whether a time or datetime has a UTC offset. */
export function hasZone(text: string): boolean {
  return parseTime(text).offset !== undefined;
}

/** A value that is the same for equal times or durations, such as one instant in two zones. */
export function timeIdentity(text: string | null | undefined) {
  if (text === null || text === undefined) return null;
  const { micros, offset } = parseTime(text);
  return offset === undefined ? `${micros}` : `${micros - offset}Z`;
}

/** Orders times or durations to the microsecond. The rule fails if only one has a zone. */
export function compareTimes(a: string, b: string): number {
  if (hasZone(a) !== hasZone(b)) throw new RangeError("No answer");
  return Number(microsApart(a, b));
}

/** `a` minus `b`, as an ISO 8601 duration. The rule fails if only one has a zone. */
export function subtractTimes(a: string, b: string): string {
  if (hasZone(a) !== hasZone(b)) throw new RangeError("No answer");
  return writeDuration(microsApart(a, b));
}

/** Some microseconds as an ISO 8601 duration. */
export function writeDuration(signed: bigint): string {
  const [sign, micros] = signed < 0 ? ["-", -signed] : ["", signed];
  const whole = Number(micros / BigInt(1e6));
  const part = (amount: number, unit: string) => (amount ? amount + unit : "");
  const fraction = String(micros % BigInt(1e6)).padStart(6, "0");
  const seconds = `${whole % 60}.${fraction}`.replace(/\.?0*$/, "");
  const clock =
    part(Math.floor(whole / 3600) % 24, "H") +
    part(Math.floor(whole / 60) % 60, "M") +
    (seconds === "0" ? "" : `${seconds}S`);
  return `${sign}P${part(Math.floor(whole / 86400), "D") + (clock && `T${clock}`) || "T0S"}`;
}

/** The whole days in a duration, rounded towards minus infinity. */
export function wholeDays(duration: string): number {
  const [micros, day] = [durationMicros(duration), BigInt(864e8)];
  return Number(micros / day) - Number(micros % day < 0);
}

/** A duration in seconds. */
export function totalSeconds(duration: string): number {
  return Number(`${durationMicros(duration)}e-6`);
}

/** The parts of a date as it is written, whatever its zone. Monday is weekday 0. */
export function dateParts(text: string) {
  const date = new Date(text.slice(0, 10));
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    weekday: (date.getUTCDay() + 6) % 7,
  };
}

/** The parts of a time or datetime as it is written, whatever its zone. */
export function clockParts(text: string) {
  const [, hour, minute, second = 0, fraction = ""] =
    /(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,6}))?)?/.exec(text) ?? [];
  const microsecond = Number(fraction.padEnd(6, "0"));
  return { hour: Number(hour), minute: Number(minute), second: Number(second), microsecond };
}

/** A map with the same keys, and each value changed. Null stays null. */
export function mapValues<T, U>(
  map: { [key: string]: T | undefined } | null | undefined,
  change: (value: T) => U,
) {
  return map && Object.fromEntries(Object.entries(map).map(([key, v]) => [key, change(v as T)]));
}
