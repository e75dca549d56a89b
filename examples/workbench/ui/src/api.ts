import * as z from "zod";

// Only the envelope is written by hand. What it holds stays unknown until a generated schema has parsed it.
const ReplySchema = z.discriminatedUnion("status", [
  z.object({ status: z.literal("done"), id: z.string(), result: z.unknown() }),
  z.object({ status: z.literal("waiting"), id: z.string(), payload: z.unknown() }),
  z.object({
    status: z.literal("refused"),
    violations: z.array(z.object({ code: z.string(), message: z.string() })),
  }),
]);

export type Reply = z.infer<typeof ReplySchema> | { status: "failed"; message: string };
export type Setback = Extract<Reply, { status: "refused" | "failed" }>;
export type Call = { name: string; args: unknown; drift?: boolean };

export const isSetback = (reply: Reply): reply is Setback => reply.status === "refused" || reply.status === "failed";

export const startCall = (call: Call) => post("/api/calls", call);
export const resumeCall = (id: string, answer: unknown) => post(`/api/calls/${id}/resume`, { answer });
export const dataAddress = (id: string) => `/api/calls/${id}/data.csv`;

async function post(address: string, body: unknown): Promise<Reply> {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) return { status: "failed", message: `It answered with status ${response.status}.` };
    return ReplySchema.parse(await response.json());
  } catch {
    return { status: "failed", message: "No usable answer came. Is it still running?" };
  }
}
