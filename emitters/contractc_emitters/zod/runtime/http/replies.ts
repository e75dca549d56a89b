// A reader for each kind of reply.

import * as z from "zod";
import { type ReadResult, brokenContract, interruption, jsonOrText, readJsonAs } from "./results";

/** Reads a successful reply. It throws only if the connection fails. */
export type ReplyReader<T> = (response: Response, signal?: AbortSignal) => Promise<ReadResult<T>>;

export function jsonReply<S extends z.ZodType>(schema: S): ReplyReader<z.output<S>> {
  return async (response) => readJsonAs(schema, await response.text());
}

export function emptyReply(): ReplyReader<null> {
  return async (response) => {
    await response.arrayBuffer(); // Frees the connection, if something came after all.
    return { ok: true, data: null };
  };
}

export function textReply(): ReplyReader<string> {
  return async (response) => ({ ok: true, data: await response.text() });
}

export function binaryReply(): ReplyReader<Blob> {
  return async (response) => ({ ok: true, data: await response.blob() });
}

export function streamReply(): ReplyReader<ReadableStream<Uint8Array>> {
  return async (response) => ({ ok: true, data: response.body ?? new Blob([]).stream() });
}

export function mediaTypeOf({ headers }: Response): string {
  return (headers.get("content-type") ?? "").replace(/\s*;.*/, "").toLowerCase();
}

/** A body as its content type says: JSON, text or a `Blob`. An empty one is null. */
export async function bodyByType(response: Response): Promise<unknown> {
  const [type, bytes] = [mediaTypeOf(response), await response.blob()];
  if (bytes.size === 0) return null;
  if (/[/+]json$/.test(type)) return jsonOrText(await bytes.text());
  return type.startsWith("text/") ? bytes.text() : bytes;
}

/** Events may never end, so they are handed over as a stream of bytes. */
export function anyReply(): ReplyReader<unknown> {
  return async (response) => {
    const isEndless = mediaTypeOf(response) === "text/event-stream";
    return { ok: true, data: isEndless ? response.body : await bodyByType(response) };
  };
}

/** The lines of a body as they come. Leaving them early closes the connection. */
export async function* replyLines({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let [line, afterReturn] = ["", false];
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const text = decoder.decode(chunk.value, { stream: true });
      const pieces = (afterReturn ? text.replace(/^\n/, "") : text).split(/\r\n|[\r\n]/);
      if (text) afterReturn = text.endsWith("\r");
      pieces[0] = line + pieces[0];
      line = pieces.pop() ?? "";
      for (const piece of pieces) yield piece;
    }
    if ((line += decoder.decode())) yield line;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Goes on after an item that does not fit, and ends with a failure if the connection does. */
export function linesReply<S extends z.ZodType>(
  schema: S,
): ReplyReader<AsyncIterable<ReadResult<z.output<S>>>> {
  async function* items(response: Response, signal?: AbortSignal) {
    try {
      for await (const line of replyLines(response)) {
        signal?.throwIfAborted();
        if (line.trim()) yield readJsonAs(schema, line);
      }
    } catch (cause) {
      yield { ok: false as const, error: interruption(cause, signal) };
    }
  }
  return async (response, signal) => ({ ok: true, data: items(response, signal) });
}

/** A server-sent event, with its name and the last id that was sent. */
export type EventResult<T> = ReadResult<T> & { event: string; id: string };

/** As for lines of JSON. With no schema, an event's data is its JSON, or else its text. */
export function eventsReply<S extends z.ZodType = z.ZodUnknown>(
  schema?: S,
): ReplyReader<AsyncIterable<EventResult<z.output<S>>>> {
  const read = (text: string): ReadResult<z.output<S>> =>
    schema ? readJsonAs(schema, text) : { ok: true, data: jsonOrText(text) as z.output<S> };
  async function* events(response: Response, signal?: AbortSignal) {
    let [data, event, id] = [[] as string[], "", ""];
    try {
      for await (const line of replyLines(response)) {
        signal?.throwIfAborted();
        const [, field, value = ""] = /^([^:]*):? ?(.*)/s.exec(line) ?? [];
        if (field === "data") data.push(value);
        if (field === "event") event = value;
        if (field === "id") id = value;
        if (line !== "") continue;
        if (data.length > 0) yield { ...read(data.join("\n")), event: event || "message", id };
        [data, event] = [[], ""];
      }
    } catch (cause) {
      yield { ok: false as const, error: interruption(cause, signal), event: "error", id };
    }
  }
  return async (response, signal) => {
    if (response.body && mediaTypeOf(response) !== "text/event-stream") {
      const issue = { path: [], code: "invalid_type", message: "Not a stream of events" };
      return brokenContract(await bodyByType(response), [issue]);
    }
    return { ok: true, data: events(response, signal) };
  };
}
