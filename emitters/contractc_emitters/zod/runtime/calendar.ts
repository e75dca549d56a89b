import { asString, noAnswer } from "./data";
import { asciiDigits } from "./parsing";
import { roundHalfEven, wholeDays, writeDuration } from "./rules";
import { durationMicros, parseTime } from "./time";

/** A number with zeros in front. */
export function zeroPadded(value: number | bigint, width = 2): string {
  return String(value).padStart(width, "0");
}

/** The date of a year, a month and a day; null if there is none. */
export function makeDate(year: number, month: number, day: number): string | null {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && year >= 1 && year <= 9999 ? date.toISOString().slice(0, 10) : null;
}

/** The time of an hour, a minute, a second and the digits of a fraction; null if there is none. */
export function makeTime(hour: number, minute: number, second: number, fraction = "") {
  if (hour > 23 || minute > 59 || second > 59) return null;
  const micros = Number(fraction.slice(0, 6).padEnd(6, "0"));
  const clock = [hour, minute, second].map((part) => zeroPadded(part)).join(":");
  return micros ? `${clock}.${zeroPadded(micros, 6)}` : clock;
}

/** An offset from UTC as it ends a time; null unless it is under a day. */
export function makeZone(seconds: number): string | null {
  const size = Math.abs(seconds);
  const clock = makeTime(Math.floor(size / 3600), Math.floor(size / 60) % 60, size % 60);
  return size === 0 ? "Z" : clock && (seconds < 0 ? "-" : "+") + clock.replace(/:00$/, "");
}

/** The datetime, with no zone, that is some microseconds after 1970 began. */
export function writeMoment(micros: bigint): string {
  const million = BigInt(1e6);
  const fraction = ((micros % million) + million) % million;
  const stamp = new Date(Number((micros - fraction) / million) * 1000).toISOString();
  if (!/^(?!0000)\d/.test(stamp)) noAnswer();
  return stamp.slice(0, 19) + (fraction ? `.${zeroPadded(fraction, 6)}` : "");
}

/** The zone of a time or datetime as Python writes it; empty if it has none. */
export function zoneOf(text: string): string {
  const { offset } = parseTime(text);
  return offset === undefined ? "" : (makeZone(Number(offset) / 1e6) ?? noAnswer());
}

/** The offset from UTC, as a duration; null if there is none. */
export function utcOffset(text: string): string | null {
  const { offset } = parseTime(text);
  return offset === undefined ? null : writeDuration(offset);
}

/** The same wall-clock time at an offset in minutes, or with none for null. */
export function withOffset(text: string, minutes: number | null = null): string {
  const zone = minutes === null ? "" : (makeZone(minutes * 60) ?? noAnswer());
  return writeMoment(parseTime(text).micros) + zone;
}

/** The same instant in UTC. One with no zone is taken to be in UTC already. */
export function toUtc(text: string): string {
  const { micros, offset = BigInt(0) } = parseTime(text);
  return `${writeMoment(micros - offset)}Z`;
}

/** The time of a time or datetime, without its zone. */
export function timeOfDay(text: string): string {
  return writeMoment(parseTime(text).micros).slice(11);
}

/** The datetime of a date and a time. */
export function combineDateTime(date: string, time: string): string {
  return `${date}T${timeOfDay(time)}${zoneOf(time)}`;
}

/** The duration of some microseconds. The rule fails at a billion days. */
export function limitedDuration(micros: bigint): string {
  const text = writeDuration(micros);
  return Math.abs(wholeDays(text)) < 1e9 ? text : noAnswer();
}

/** A duration of some seconds, to the nearest microsecond. */
export function makeDuration(seconds: number): string {
  const fraction = BigInt(roundHalfEven((seconds % 1) * 1e6));
  return limitedDuration(BigInt(Math.trunc(seconds)) * BigInt(1e6) + fraction);
}

/** The sum of two durations. */
export function addDurations(a: string, b: string): string {
  return limitedDuration(durationMicros(a) + durationMicros(b));
}

/** The duration with the other sign. */
export function negateDuration(duration: string): string {
  return limitedDuration(-durationMicros(duration));
}

/** A date plus the whole days of a duration. */
export function shiftDate(date: string, duration: string): string {
  const micros = BigInt(wholeDays(duration)) * BigInt(864e8);
  return writeMoment(parseTime(date).micros + micros).slice(0, 10);
}

/** A datetime plus a duration. */
export function shiftDateTime(text: string, duration: string): string {
  return writeMoment(parseTime(text).micros + durationMicros(duration)) + zoneOf(text);
}

/** The present instant, in UTC. */
export function utcNow(): string {
  return toUtc(new Date().toISOString());
}

/** This machine's wall-clock time, with no zone. */
export function localNow(): string {
  const now = new Date();
  return writeMoment(BigInt(now.getTime() - now.getTimezoneOffset() * 60_000) * BigInt(1000));
}

/** This machine's date. */
export function localToday(): string {
  return localNow().slice(0, 10);
}

/** As Python's `date.fromisoformat`; null where that fails. */
export function dateFromIso(text: string): string | null {
  const plain = /^(\d{4})(-?)(\d\d)\2(\d\d)$/.exec(text);
  if (plain) return makeDate(Number(plain[1]), Number(plain[3]), Number(plain[4]));
  const [, year, , week, day = "1"] = /^(\d{4})(-?)W(\d\d)(?:\2([1-7]))?$/.exec(text) ?? [];
  if (!year) return null;
  // A week belongs to the year of its Thursday, and the first one holds 4 January.
  const date = new Date(`${year}-01-04`);
  date.setUTCDate(8 - (date.getUTCDay() || 7) + 7 * (Number(week) - 1));
  if (date.getUTCFullYear() !== Number(year)) return null;
  date.setUTCDate(date.getUTCDate() + Number(day) - 4);
  return makeDate(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
}

/** As Python's `time.fromisoformat`; null where that fails. */
export function timeFromIso(text: string): string | null {
  const read = (part: string) => {
    const found = /^(\d\d)(?:(:?)(\d\d)(?:\2(\d\d))?)?(?:[.,](\d+))?$/.exec(part);
    const [, hour, , minute = 0, second = 0, fraction] = found ?? [];
    return found && ([Number(hour), Number(minute), Number(second), fraction] as const);
  };
  // Python passes over a space before the zone, except in a short fraction.
  const found = /^T?([\d:.,]+)(?:(?:(?<![.,]\d{0,5}) )?(?:(Z)|([+-])(.+)))?$/.exec(text);
  const [, start = "", utc = "", sign, end = ""] = found ?? [];
  const [parts, offset] = [read(start), read(end)];
  const clock = parts && makeTime(...parts);
  if (!clock || !sign) return clock && clock + utc;
  const zone = offset && makeZone((offset[0] * 3600 + offset[1] * 60 + offset[2]) * +`${sign}1`);
  return zone && clock + zone;
}

/** As Python's `datetime.fromisoformat`; null where that fails. */
export function dateTimeFromIso(text: string): string | null {
  const pattern = /^(\d{4}(?:-\d\d-\d\d|\d{4}|-W\d\d(?:-\d(?!\d))?|W\d{2,3}))(?:.(\d.*))?$/su;
  const [, start = "", end = "00"] = pattern.exec(text) ?? [];
  const [date, time] = [dateFromIso(start), timeFromIso(end)];
  return date && time && `${date}T${time}`;
}

/** As Python's `datetime.strptime`, for the numeric directives; null where that fails. */
export function dateTimeFromFormat(text: string, format: string): string | null {
  const directives: { [letter: string]: string } = {
    Y: "~{4}",
    y: "~~",
    m: "1[0-2]|0[1-9]|[1-9]",
    d: "3[01]|[12]~|0[1-9]|[1-9]| [1-9]",
    H: "2[0-3]|[01]~|~",
    M: "[0-5]~|~",
    S: "6[01]|[0-5]~|~",
    f: "[0-9]{1,6}",
    z: "[+-]~~:?[0-5]~(?::?[0-5]~)?|Z",
  };
  const token = /%(.)|([\p{White_Space}\x1c-\x1f]+)|[$()*+.?[\\\]^{|}]/gu;
  const source = format.replace(token, (found, letter?: string, space?: string) => {
    if (!letter) return space ? "[\\p{White_Space}\\x1c-\\x1f]+" : `\\${found}`;
    return letter === "%" ? "%" : `(?<${letter}>${directives[letter]?.replace(/~/g, "\\p{Nd}")})`;
  });
  const found = new RegExp(`^${source}`, "iu").exec(text);
  if (found?.[0] !== text) return null;
  const parts = found.groups ?? {};
  const part = (letter: string, absent: number) =>
    Number(asciiDigits(parts[letter] ?? `${absent}`));
  const year = parts["y"] ? ((part("y", 0) + 31) % 100) + 1969 : part("Y", 1900);
  const date = makeDate(year, part("m", 1), part("d", 1));
  const clock = makeTime(part("H", 0), part("M", 0), part("S", 0), parts["f"]);
  const time = clock && timeFromIso(clock + asciiDigits(parts["z"] ?? ""));
  return date && time && `${date}T${time}`;
}

/** The value, which must spell a date. */
export function asDate(value: unknown): string {
  const text = asString(value);
  return dateFromIso(text) === text ? text : noAnswer();
}

/** The value, which must spell a time. */
export function asTime(value: unknown): string {
  const text = asString(value);
  const pattern = /^\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:[0-5]\d)?$/;
  return pattern.test(text) && timeFromIso(text) ? text : noAnswer();
}

/** The value, which must spell a datetime. */
export function asDateTime(value: unknown): string {
  const [, date, time] = /^(.{10})T(.*)$/.exec(asString(value)) ?? [];
  return `${asDate(date)}T${asTime(time)}`;
}

/** The value, which must spell a duration. */
export function asDuration(value: unknown): string {
  const text = asString(value);
  const parts = (units: string) => units.replace(/./g, "(?:\\d+(?:\\.\\d+(?=.$))?$&)?");
  const pattern = new RegExp(`^[+-]?P(?!$)${parts("YMWD")}(?:T(?!$)${parts("HMS")})?$`);
  return pattern.test(text) && Math.abs(wholeDays(text)) < 1e9 ? text : noAnswer();
}
