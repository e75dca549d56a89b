import { type Whole, toWhole } from "./arithmetic";
import { type Data, noAnswer } from "./data";
import { hostBits, ipBits, parseUrl } from "./network";
import { scaleDecimal, strip, writeDecimal } from "./rules";
import { partitionFirst, partitionLast, stripBoth } from "./strings";
import { trim } from "./text";

/** The text with the digits of every script as 0 to 9, which is how Python reads numbers. */
export function asciiDigits(text: string): string {
  return text.replace(/(?!\d)\p{Nd}/gu, (digit) => {
    // Unicode keeps digits in runs of ten.
    const point = digit.codePointAt(0) ?? 0;
    let first = point;
    while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
    return String((point - first) % 10);
  });
}

/** As Python's `int(text, base)`, exactly; null where that fails. */
export function wholeFromText(text: string, base = 10): Whole | null {
  const [, sign, body = ""] = /^([+-]?)(\w+)$/.exec(trim(asciiDigits(text))) ?? [];
  const prefix = { 2: /^0b_?/i, 8: /^0o_?/i, 16: /^0x_?/i }[base];
  const groups = (prefix ? body.replace(prefix, "") : body).split("_");
  const digits = groups.join("");
  const isTooLong = digits.length > 4300 && !Number.isInteger(Math.log2(base));
  if (groups.includes("") || isTooLong || base < 2 || base > 36) return null;
  if ([...digits].some((digit) => parseInt(digit, 36) >= base)) return null;
  // By halves, because digit by digit would take quadratic time.
  const read = (part: string): bigint => {
    if (part.length <= 10) return BigInt(parseInt(part, base));
    const half = part.length >> 1;
    return read(part.slice(0, -half)) * BigInt(base) ** BigInt(half) + read(part.slice(-half));
  };
  return toWhole(sign === "-" ? -read(digits) : read(digits));
}

/** As Python's `int(text, base)`, rounded beyond 2^53; null where that fails. */
export function integerFromText(text: string, base = 10): number | null {
  const value = wholeFromText(text, base);
  if (typeof value !== "bigint") return value;
  return Math.max(-Number.MAX_VALUE, Math.min(Number(value), Number.MAX_VALUE));
}

/** As Python's `float(text)`; null where that fails, and for NaN. */
export function numberFromText(text: string): number | null {
  const plain = trim(asciiDigits(text)).replace(/(?<=\d)_(?=\d)/g, "");
  if (/^[+-]?inf(?:inity)?$/i.test(plain)) return plain.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(plain) ? Number(plain) : null;
}

/** As Python's `Decimal(text)`; null where that fails, or is not finite. */
export function decimalFromText(text: string): string | null {
  const plain = asciiDigits(strip(text)).replace(/_/g, "");
  const found = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?0*(\d{1,18}))?$/i.exec(plain);
  if (!found) return null;
  if (plain.length + Number(found[1] ?? 0) >= 10_000) return plain;
  const { units, places } = scaleDecimal(plain);
  return (!units && plain.startsWith("-") ? "-" : "") + writeDecimal(units, places);
}

/** As Python's `str(UUID(text))`; null where that fails. */
export function uuidFromText(text: string): string | null {
  const hex = stripBoth(text.replace(/urn:/g, "").replace(/uuid:/g, ""), "{}").replace(/-/g, "");
  const digits = [...hex].length === 32 ? wholeFromText(hex, 16)?.toString(16) : undefined;
  return digits?.padStart(32, "0").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-") ?? null;
}

/** Whether a text is JSON. */
export function isJsonText(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The value of JSON text. The rule fails on any other. */
export function dataFromJson(text: string): Data {
  return JSON.parse(text);
}

/** As Python's `b64decode`, with one character for each byte; null where that fails. */
export function decodeBase64(text: string, strict: boolean): string | null {
  if (strict ? !/^(?:[A-Za-z\d+/]+=*)?$/.test(text) : /[^\0-\x7f]/.test(text)) return null;
  let body = "";
  const kept = text.replace(/[^A-Za-z\d+/=]/g, "");
  for (const [, run, padding = ""] of kept.matchAll(/([^=]+)(=*)/g)) {
    body += run;
    const missing = 4 - (body.length % 4);
    if (missing > 2 || padding.length < missing) continue;
    return strict && padding.length > missing ? null : atob(body);
  }
  return body.length % 4 === 0 ? atob(body) : null;
}

/** The UTF-8 of a text, with one character for each byte. */
export function encodeUtf8(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

/** The text of some bytes, given as one character each; null if they are not UTF-8. */
export function decodeUtf8(bytes: string): string | null {
  if (/[^\0-\xff]/.test(bytes)) return null;
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  try {
    return decoder.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  } catch {
    return null;
  }
}

/** As Python's `urlsplit`: `scheme`, `netloc`, `path`, `query` and `fragment`; or null. */
export function splitUrl(text: string): Data {
  const pattern = /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is;
  const [, scheme = "", netloc = "", path = "", query = "", fragment = ""] =
    pattern.exec(text.replace(/^[\0- ]+|[\t\r\n]/g, "")) ?? [];
  if (netloc.includes("[") !== netloc.includes("]")) return null;
  const host = /\[([^\]]*)/.exec(netloc)?.[1];
  if (host !== undefined && !/^v[\da-fA-F]+\../s.test(host) && !ipBits(host, 6)) return null;
  if (/[/?#@:]/.test(netloc.replace(/[@:]/g, "").normalize("NFKC"))) return null;
  return { scheme: scheme.toLowerCase(), netloc, path, query, fragment };
}

/** The parts of a valid URL as Pydantic gives them, with null for any that it lacks. */
export function urlParts(text: string) {
  const url = parseUrl(text) ?? noAnswer();
  const scheme = url.protocol.slice(0, -1);
  const [, query, fragment] = /^[^?#]*(?:\?([^#]*))?(?:#(.*))?$/s.exec(url.href) ?? [];
  const usual = new Map(Object.entries({ http: 80, ws: 80, https: 443, wss: 443, ftp: 21 }));
  return {
    scheme,
    username: url.username || null,
    password: url.password || null,
    host: url.hostname || null,
    port: url.port ? Number(url.port) : (usual.get(scheme) ?? null),
    path: url.pathname || null,
    query: query ?? null,
    fragment: fragment ?? null,
    href: url.href,
  };
}

/** A valid address as Pydantic's `EmailStr` leaves it. */
export function normalizeEmail(text: string): string {
  const [mailbox = "", , domain = ""] = partitionLast(text.normalize("NFC"), "@");
  const roles =
    "abuse ftp hostmaster info marketing news noc postmaster sales security support usenet uucp";
  const isRole = [...roles.split(" "), "webmaster", "www"].includes(mailbox.toLowerCase());
  return `${isRole ? mailbox.toLowerCase() : mailbox}@${domain.toLowerCase()}`;
}

/** 4 or 6 for an IP address; null for any other text. */
export function ipVersionOf(text: string): number | null {
  return { 32: 4, 128: 6 }[ipBits(text).length] ?? null;
}

/** 4 or 6 for an IP network; null for any other text. If `strict`, no host bit may be set. */
export function networkVersionOf(text: string, strict: boolean): number | null {
  const rest = hostBits(text);
  if (rest === undefined || (strict && rest.includes("1"))) return null;
  return ipVersionOf(text.split("/")[0] ?? "");
}

/** Whether a valid address or network lies within another. */
export function isInNetwork(inner: string, outer: string): boolean {
  const read = (text: string) => {
    const [network = ""] = partitionFirst(text, "%");
    const bits = ipBits(network.split("/")[0] ?? "");
    const prefix = bits.slice(0, bits.length - (hostBits(network) ?? noAnswer()).length);
    return `${bits.length}:${prefix}`;
  };
  return read(inner).startsWith(read(outer));
}
