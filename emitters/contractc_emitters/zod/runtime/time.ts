import { type Bounds, boundsProblem } from "./checks";
import { filledIn, formatted, whenValid } from "./v4";

/** Whether a time must, or must not, have a UTC offset. By default it may. */
export type ZoneOption = { zone?: "required" | "forbidden" };

/** The pattern of a calendar date from year 1 on, with no lookahead, which providers refuse. */
export function datePattern(): string {
  const fourth = "(?:0[48]|[2468][048]|[13579][26])";
  const leapDay = `(?:\\d\\d${fourth}|${fourth}00)-02-29`;
  const day = "(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])";
  const lateDay = "(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31";
  const year = "(?:[1-9]\\d{3}|0[1-9]\\d\\d|00[1-9]\\d|000[1-9])";
  return `(?:${year}-(?:${day}|${lateDay})|${leapDay})`;
}

/** The pattern of a time of day, with optional seconds. */
export function timePattern({ zone }: ZoneOption): string {
  const clock = "(?:[01]\\d|2[0-3]):[0-5]\\d";
  const offset = zone === "forbidden" ? "" : `(?:Z|[+-]${clock})${zone ? "" : "?"}`;
  return `${clock}(?::[0-5]\\d(?:\\.\\d+)?)?${offset}`;
}

/** An ISO 8601 date, such as "2024-05-01". */
export function isoDate() {
  return filledIn("date", "a date", datePattern());
}

/** An ISO 8601 time, such as "09:30" or "09:30:00+02:00". */
export function isoTime(options: ZoneOption = {}) {
  return filledIn("time", "a time", timePattern(options));
}

/** An ISO 8601 date and time, such as "2024-05-01T09:30:00Z". */
export function isoDateTime(options: ZoneOption = {}) {
  return filledIn("datetime", "a date and time", `${datePattern()}T${timePattern(options)}`);
}

/** An ISO 8601 duration, such as "P1DT2.5S" or "-PT15M", of under a billion days. */
export function isoDuration() {
  const parts = (units: string) => units.replace(/./g, "(?:\\d{1,10}(?:\\.\\d+(?=.$))?$&)?");
  const pattern = new RegExp(`^[+-]?P(?!$)${parts("YMWD")}(?:T(?!$)${parts("HMS")})?$`);
  return formatted(
    "duration",
    (text) => pattern.test(text) && Math.abs(Number(durationMicros(text))) < 864e17,
    { pattern: /^[+-]?P[\d.YMWD]*(?:T[\d.HMS]+)?$/ },
  );
}

/** The microseconds in a valid duration. A year has 365 days and a month 30. */
export function durationMicros(text: string): bigint {
  const days: Record<string, number> = { Y: 365, M: 30, W: 7, D: 1 };
  const seconds: Record<string, number> = { H: 3600, M: 60, S: 1 };
  let total = BigInt(0);
  let inTime = false;
  for (const [, mark, whole = "", fraction = "", unit = ""] of text.matchAll(
    /(T)?(\d+)(\.\d+)?(.)/g,
  )) {
    inTime ||= mark !== undefined;
    const scale = 1e6 * (inTime ? (seconds[unit] ?? 0) : 86400 * (days[unit] ?? 0));
    total += BigInt(whole) * BigInt(scale) + BigInt(Math.round(Number(fraction) * scale));
  }
  return text.startsWith("-") ? -total : total;
}

/** Reads a valid date, time or duration as microseconds on its own clock, and that clock's offset. */
export function parseTime(text: string): { micros: bigint; offset?: bigint } {
  if (text.includes("P")) return { micros: durationMicros(text) };
  const [, day = "1970-01-01", clock = "00:00", fraction = "", zone] =
    /^(\d{4}-\d\d-\d\d)?T?([\d:]+)?(?:\.(\d+))?(.+)?$/.exec(text) ?? [];
  const toMicros = (stamp: string) => BigInt(Date.parse(stamp)) * BigInt(1000);
  const micros = toMicros(`${day}T${clock}Z`) + BigInt(fraction.slice(0, 6).padEnd(6, "0"));
  return zone ? { micros, offset: -toMicros(`1970-01-01T00:00${zone}`) } : { micros };
}

/** Microseconds from `b` to `a`: between instants, or between wall clocks if either has no zone. */
export function microsApart(a: string, b: string): bigint {
  const [x, y] = [parseTime(a), parseTime(b)];
  if (x.offset === undefined || y.offset === undefined) return x.micros - y.micros;
  return x.micros - x.offset - (y.micros - y.offset);
}

/** Bounds on a date, time or duration, exact to the microsecond. */
export function timeRange(bounds: Bounds) {
  return whenValid<string>((value) => {
    const origin = value.includes("P") ? "duration" : /^\d{4}/.test(value) ? "date" : "time";
    return boundsProblem(bounds, origin, (bound) => Number(microsApart(value, bound)));
  });
}

/** Requires a date or datetime to be past or future. One with no zone is in local time. */
export function inThe(side: "past" | "future") {
  return whenValid<string>((value) => {
    const now = new Date();
    const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
    const present = parseTime(value).offset === undefined ? local : now.toISOString();
    const ahead = microsApart(value, value.includes("T") ? present : present.slice(0, 10));
    const params = { code: `in_the_${side}` };
    const issue = { code: "custom", message: `Must be in the ${side}`, params };
    return (side === "past" ? ahead < 0 : ahead > 0) ? undefined : issue;
  });
}
