// A writer for each kind of body. Each writes the value that was given, never a parsed one.

import * as z from "zod";
import { Unsendable, inPlainDigits, sentAsText, sentPairs, urlEncoded } from "./parameters";

/** How a body is checked and sent. */
export type BodyWriter<T> = {
  schema?: z.ZodType;
  write(body: T): { content: NonNullable<RequestInit["body"]>; mediaType?: string };
};

export type RawBody = Blob | ArrayBuffer | ArrayBufferView | string;

/** As `JSON.stringify`, which would write null for NaN, and an exponent in a large integer. */
export function sentAsJson(body: unknown): string {
  let hasLarge = false;
  const text = JSON.stringify(body, (_, value: unknown) => {
    const isNumber = typeof value === "number";
    if (value instanceof Blob || (isNumber && !Number.isFinite(value))) {
      throw new Unsendable(["body"], `JSON cannot hold ${isNumber ? value : "a file"}`);
    }
    hasLarge ||= isNumber && Math.abs(value) >= 1e21;
    return value;
  });
  if (!hasLarge) return text;
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|[\d.]+e\+\d+/g;
  return text.replace(tokens, (token) => (token.startsWith('"') ? token : inPlainDigits(token)));
}

export function jsonBody<S extends z.ZodType>(
  schema: S,
  mediaType = "application/json",
): BodyWriter<z.input<S>> {
  return { schema, write: (body) => ({ content: sentAsJson(body), mediaType }) };
}

export function formBody<S extends z.ZodType>(schema: S): BodyWriter<z.input<S>> {
  const mediaType = "application/x-www-form-urlencoded";
  return { schema, write: (body) => ({ content: urlEncoded(body as object, "body"), mediaType }) };
}

/** Written out, because `FormData` would change the line ends in a text. */
export function multipartBody<S extends z.ZodType>(schema: S): BodyWriter<z.input<S>> {
  const quoted = (name: string) =>
    `"${name.replace(/["\r\n]/g, encodeURIComponent).replace(/\\/g, "\\\\")}"`;
  const write = (body: unknown) => {
    const boundary = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const parts = sentPairs(body as object, "body").flatMap(({ key, value, path }) => {
      const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(key)}`;
      if (!(value instanceof Blob)) return [`${head}\r\n\r\n${sentAsText(value, path)}\r\n`];
      const name = quoted(Reflect.get(value, "name") || "blob");
      const type = value.type || "application/octet-stream";
      return [`${head}; filename=${name}\r\nContent-Type: ${type}\r\n\r\n`, value, "\r\n"];
    });
    const content = new Blob([...parts, `--${boundary}--\r\n`]);
    return { content, mediaType: `multipart/form-data; boundary=${boundary}` };
  };
  return { schema, write };
}

export function textBody<S extends z.ZodType>(
  schema: S,
  mediaType = "text/plain",
): BodyWriter<z.input<S>> {
  return { schema, write: (body) => ({ content: sentAsText(body, ["body"]), mediaType }) };
}

export function isRawBody(body: unknown): body is RawBody {
  const isBytes = body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);
  return isBytes || typeof body === "string";
}

/** For a range of media types, such as that of all images, a file goes under its own. */
export function binaryBody(declared = "application/octet-stream"): BodyWriter<RawBody> {
  const write = (body: RawBody) => {
    if (!isRawBody(body)) throw new Unsendable(["body"], "Expected a file, bytes or text");
    const own = (body instanceof Blob && body.type) || "application/octet-stream";
    return { content: body as Blob, mediaType: declared.includes("*") ? own : declared };
  };
  return { write };
}

/** What `fetch` can send goes as it is, and anything else as JSON. */
export function anyBody(): BodyWriter<unknown> {
  const write = (body: unknown) =>
    isRawBody(body) || body instanceof FormData || body instanceof URLSearchParams
      ? { content: body as Blob }
      : { content: sentAsJson(body), mediaType: "application/json" };
  return { write };
}
