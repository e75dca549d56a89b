// The client is generated from host/web.py. It checks each request, parses each reply, and never throws.

import { type NewCallInput, createClient, isToolName, type routes, tools } from "./generated";

export type Reply = routes.Result<"startCall" | "resumeCall">;

const api = createClient({ baseUrl: "" });

/** Gives up on a backend that hangs, ten seconds after the tool's own time limit. */
function deadline(name: string) {
  const limit = isToolName(name) ? tools[name].limits.timeoutMs : undefined;
  return AbortSignal.timeout((limit ?? 0) + 10_000);
}

export const startCall = (call: NewCallInput) => api.startCall({ body: call, signal: deadline(call.name) });

export const resumeCall = (name: string, id: string, answer: unknown) =>
  api.resumeCall({ path: { id }, body: { answer }, signal: deadline(name) });

export const readRows = (name: string, id: string) => api.readRows({ path: { id }, signal: deadline(name) });
