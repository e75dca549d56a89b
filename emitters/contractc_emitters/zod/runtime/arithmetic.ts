import { type Data, noAnswer } from "./data";
import { type Decimal, parseDecimal } from "./numbers";

/** An integer of any size. It is a `bigint` only beyond 2^53, so `===` and `<` are exact. */
export type Whole = number | bigint;

/** An integer in its usual form. */
export function toWhole(value: bigint): Whole {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** An integer, null or a list of such, with the nearest number for each `bigint`. */
export function roundWholes(value: unknown): Data {
  if (Array.isArray(value)) return value.map(roundWholes);
  return typeof value === "bigint" ? Number(value) : value;
}

/** The exact sum. */
export function addExactly(a: Whole, b: Whole): Whole {
  return toWhole(BigInt(a) + BigInt(b));
}

/** The exact difference. */
export function subtractExactly(a: Whole, b: Whole): Whole {
  return toWhole(BigInt(a) - BigInt(b));
}

/** The exact product. */
export function multiplyExactly(a: Whole, b: Whole): Whole {
  return toWhole(BigInt(a) * BigInt(b));
}

/** The exact remainder, with the sign of the divisor. */
export function moduloExactly(a: Whole, b: Whole): Whole {
  const divisor = BigInt(b) || noAnswer();
  return toWhole(((BigInt(a) % divisor) + divisor) % divisor);
}

/** The exact quotient, rounded towards minus infinity. */
export function floorDivideExactly(a: Whole, b: Whole): Whole {
  return toWhole((BigInt(a) - BigInt(moduloExactly(a, b))) / BigInt(b));
}

/** The exact total. */
export function sumExactly(values: readonly Whole[]): Whole {
  return values.reduce(addExactly, 0);
}

/** The integer without its sign. */
export function absoluteWhole(value: Whole): Whole {
  return value < 0 ? -value : value;
}

/** Negative, zero or positive as `a` is below, equal to or above `b`. */
export function compareWholes(a: Whole, b: Whole): number {
  return Number(a > b) - Number(a < b);
}

/** A number rounded to some decimal places, with exact halves going to the even digit. */
export function roundTo(value: number, places: number): number {
  if (places > 99 || Number.isInteger(value)) return value;
  const isHalf = Math.abs((value * 2 ** (places + 1)) % 2) === 1;
  const cut = isHalf ? value.toFixed(places + 1).slice(0, -1) : "";
  return Number(/[02468]\.?$/.test(cut) ? cut : value.toFixed(places));
}

/** A decimal's exponent as it is written: -2 for "1.50". */
export function decimalExponent(value: Decimal): number {
  const [mantissa = "", power = "0"] = String(value).split(/e/i);
  return Number(power) - (mantissa.split(".")[1]?.length ?? 0);
}

/** How many digits a decimal has after its point, without trailing zeros. */
export function decimalPlaces(value: Decimal): number {
  return Math.max(0, -parseDecimal(value).exponent);
}

/** As `sum` from Python 3.12 on, which makes up for what each addition rounds away. */
export function compensatedSum(numbers: readonly number[]): number {
  let [total, error] = [0, 0];
  for (const number of numbers) {
    const next = total + number;
    error += Math.abs(total) >= Math.abs(number) ? total - next + number : number - next + total;
    total = next;
  }
  return Number.isFinite(error) ? total + error : total;
}
