// What is wrong with a value, in the one shape that tools and routes report.

import * as z from "zod";
import { attempt } from "./judging";

/** One thing that is wrong with a value. `path` holds the keys and indexes that lead to it. */
export type ValidationIssue = { path: (string | number)[]; code: string; message: string };

/** Typed data, or what is wrong: in full, and as a short text for people. */
export type ParseOutcome<T> =
  | { success: true; data: T }
  | { success: false; summary: string; issues: ValidationIssue[] };

/** Parses a value, and never throws. */
export function parseWith(schema: z.ZodType, value: unknown): ParseOutcome<unknown> {
  const parsed = attempt(() => schema.safeParse(value), undefined);
  if (!parsed) return refusal([{ path: [], code: "unreadable", message: "Cannot be read" }]);
  if (parsed.success) return { success: true, data: parsed.data };
  return refusal(
    parsed.error.issues.map((issue) => ({
      path: issue.path.map((step) => (typeof step === "number" ? step : String(step))),
      code: String((issue.code === "custom" && issue.params?.["code"]) || issue.code),
      message: issue.message,
    })),
  );
}

export function refusal(issues: ValidationIssue[]): ParseOutcome<never> {
  return { success: false, summary: summaryOf(issues), issues };
}

/** One line with the first three issues. */
export function summaryOf(issues: ValidationIssue[]): string {
  const shown = issues.slice(0, 3).map((issue) => {
    const letters = [...describeIssue(issue).replace(/\s+/g, " ")];
    return letters.length > 120 ? `${letters.slice(0, 119).join("")}…` : letters.join("");
  });
  if (issues.length > shown.length) shown.push(`and ${issues.length - shown.length} more`);
  return shown.join("; ");
}

export function unknownTool(name: string): ParseOutcome<never> {
  return refusal([{ path: [], code: "unknown_tool", message: `Unknown tool: ${name}` }]);
}

export function describeIssue({ path, message }: ValidationIssue): string {
  const steps = path.map((step, index) =>
    typeof step === "number" || /[^\w$]/.test(step)
      ? `[${JSON.stringify(step)}]`
      : `${index > 0 ? "." : ""}${step}`,
  );
  return steps.length > 0 ? `${steps.join("")}: ${message}` : message;
}
