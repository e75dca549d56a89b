import type * as z from "zod";
import { type Bounds, boundsProblem } from "./checks";
import { formatted, whenValid } from "./v4";

/** An object key that spells a whole number, which `schema` must accept. */
export function integerKey(schema?: z.ZodType) {
  return formatted(
    "integer",
    (key) => /^-?\d+$/.test(key) && (!schema || schema.safeParse(Number(key)).success),
    { pattern: /^-?\d+$/ },
  );
}

/** The issue for a number that is no multiple, unless it is one. */
export function multipleProblem(divisor: number, isMultiple: boolean) {
  return isMultiple ? undefined : { code: "not_multiple_of", origin: "number", divisor };
}

/** An exact multiple. Beyond 2^53 the last digits are already lost, so any number passes. */
export function exactMultipleOf(step: number) {
  return whenValid<number>(
    (value) => multipleProblem(step, !Number.isSafeInteger(value) || value % step === 0),
    { multipleOf: step },
  );
}

/** A multiple, give or take 1e-9. */
export function nearMultipleOf(step: number) {
  return whenValid<number>(
    (value) => multipleProblem(step, !(Math.abs(value - Math.round(value / step) * step) > 1e-9)),
    // Validators would refuse 19.99 for a step such as 0.01, which binary cannot spell.
    Number.isInteger(step * 1024) ? { multipleOf: step } : undefined,
  );
}

/** A decimal as it travels. */
export type Decimal = string | number;

/** An exact decimal in a string, such as "12.50" or "1E-8". */
export function decimalString() {
  return formatted("decimal", /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,18})?$/);
}

/** Reads a decimal as sign × digits × 10^exponent, with no zero at either end of the digits. */
export function parseDecimal(value: Decimal) {
  const [mantissa = "", power = "0"] = String(value).split(/e/i);
  const [whole = "", fraction = ""] = mantissa.replace(/^[+-]/, "").split(".");
  const padded = (whole + fraction).replace(/^0+/, "");
  let end = padded.length;
  while (padded[end - 1] === "0") end--;
  if (end === 0) return { sign: 0, digits: "", exponent: 0 };
  return {
    sign: mantissa.startsWith("-") ? -1 : 1,
    digits: padded.slice(0, end),
    exponent: Number(power) - fraction.length + padded.length - end,
  };
}

/** Negative, zero or positive as `a` is below, equal to or above `b`. */
export function compareDecimals(a: Decimal, b: Decimal): number {
  const [x, y] = [parseDecimal(a), parseDecimal(b)];
  if (x.sign !== y.sign) return x.sign - y.sign;
  const magnitude = x.digits.length + x.exponent - (y.digits.length + y.exponent);
  return x.sign * (magnitude || Number(x.digits > y.digits) - Number(x.digits < y.digits));
}

/** Exact bounds on a decimal. */
export function decimalRange(bounds: Bounds) {
  const exactly = (bound?: string) =>
    bound && compareDecimals(Number(bound), bound) === 0 ? Number(bound) : undefined;
  return whenValid<Decimal>(
    (value) => boundsProblem(bounds, "number", (bound) => compareDecimals(value, bound)),
    {
      exclusiveMinimum: exactly(bounds.gt),
      minimum: exactly(bounds.gte),
      exclusiveMaximum: exactly(bounds.lt),
      maximum: exactly(bounds.lte),
    },
  );
}

/** Limits a decimal's digits: in all, and after the point. Trailing zeros there do not count. */
export function decimalDigits({ total, places }: { total?: number; places?: number }) {
  return whenValid<Decimal>((value) => {
    const { digits, exponent } = parseDecimal(value);
    const after = Math.max(0, -exponent);
    const before = Math.max(0, (digits.length || 1) + exponent);
    const tooMany = (most: number, where: string) => ({
      code: "custom",
      message: `Too many digits: expected at most ${most}${where}`,
      params: { code: "decimal_digits" },
    });
    if (total !== undefined && before + after > total) return tooMany(total, "");
    if (places !== undefined && after > places) return tooMany(places, " after the point");
    if (total !== undefined && places !== undefined && before > Math.max(0, total - places)) {
      return tooMany(Math.max(0, total - places), " before the point");
    }
    return undefined;
  });
}

/** An exact multiple of a decimal. */
export function decimalMultipleOf(step: string) {
  const unit = parseDecimal(step);
  return whenValid<Decimal>((value) => {
    const { digits, exponent } = parseDecimal(value);
    // Further zeros would add only factors of 2 and 5 that the step does not have.
    const zeros = Math.min(exponent - unit.exponent, 4 * unit.digits.length);
    const divisor = BigInt(unit.digits);
    let rest = BigInt(0);
    for (const digit of digits + "0".repeat(Math.max(0, zeros))) {
      rest = (rest * BigInt(10) + BigInt(digit)) % divisor;
    }
    return multipleProblem(Number(step), !digits || (zeros >= 0 && !rest));
  });
}
