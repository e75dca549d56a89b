import * as z from "zod";
import { type JsonShape, type PartialValue, ownValue, partialArgs } from "./calls";
import { hasKey } from "./checks";
import { type ParseOutcome, parseWith, unknownTool } from "./issues";
import type { Tool } from "./tools";

export declare const tools: Record<string, Tool>;
declare const toolSpellings: Record<string, tools.Name>;
declare const toolShapes: JsonShape;

/** Types that follow from the tools. They are kept here, so that none takes the name of a model. */
export declare namespace tools {
  type Name = keyof typeof tools;
  /** The tools that wait for a person. */
  type InterruptName = {
    [N in Name]: (typeof tools)[N]["isInterrupt"] extends true ? N : never;
  }[Name];

  type Args<N> = N extends Name ? z.output<(typeof tools)[N]["args"]> : unknown;
  /** Arguments that are still streaming. No default is filled in. */
  type PartialArgs<N> = N extends Name ? PartialValue<z.input<(typeof tools)[N]["args"]>> : unknown;
  type Result<N> = N extends Name ? z.output<(typeof tools)[N]["result"]> : unknown;
  /** What the UI sees while a tool waits: its `interruptArgs`, or else its arguments. */
  type Interrupt<N> = N extends Name
    ? (typeof tools)[N]["interruptArgs"] extends infer S extends z.ZodType
      ? z.output<S>
      : Args<N>
    : unknown;
  /** The person's answer, before parsing. */
  type Resume<N> = N extends Name
    ? (typeof tools)[N]["resume"] extends infer S extends z.ZodType
      ? z.input<S>
      : unknown
    : unknown;
  /** The facts and predicates that the host supplies. */
  type Context<N extends Name> = NonNullable<Parameters<(typeof tools)[N]["checkRequires"]>[1]>;
  type Parsed<T> = ParseOutcome<T>;
  /** The JSON Schema of an object. Its keywords are `any`, so that it fits each SDK's own type. */
  type JsonSchema = { type: "object"; [keyword: string]: any };
  type Schemas = Record<Name, { inputSchema: JsonSchema; outputSchema?: JsonSchema }>;

  type Props<N> = { args: Args<N>; result: Result<N> };
  /** A component for every tool, or `null` for one that the UI does not show. */
  type Renderers<Output> = { [N in Name]: ((props: Props<N>) => Output) | null };

  type InterruptProps<N> = { payload: Interrupt<N>; resume: (answer: Resume<N>) => void };
  /** A component for every tool that waits, or `null` for one that is answered elsewhere. */
  type InterruptRenderers<Output> = {
    [N in InterruptName]: ((props: InterruptProps<N>) => Output) | null;
  };
}

/** Whether a tool has this name. */
export function isToolName(name: string): name is tools.Name {
  return hasKey(tools, name);
}

/** The full name of the tool that has this name, or that a provider knows by it. */
export function findToolName(name: string): tools.Name | undefined {
  return isToolName(name) ? name : ownValue(toolSpellings, name);
}

/** Whether a tool has this name and waits for a person. */
export function isInterruptName(name: string): name is tools.InterruptName {
  return isToolName(name) && (toolCalled(name)?.isInterrupt ?? false);
}

/** Parses a tool's arguments. Never throws, even for an unknown name. */
export function parseToolArgs<N extends string>(name: N, value: unknown) {
  return parseToolPart<tools.Args<N>>(name, value, (tool) => tool.args);
}

/** Reads arguments that are still streaming, from JSON text or a partial value. Never throws. */
export function parsePartialToolArgs<N extends string>(name: N, sent: unknown) {
  const found = findToolName(name);
  const outcome = found === undefined ? unknownTool(name) : partialArgs(toolShapes, found, sent);
  return outcome as tools.Parsed<tools.PartialArgs<N>>;
}

/** Parses what the UI sees while a tool waits. Never throws, even for an unknown name. */
export function parseToolInterrupt<N extends string>(name: N, value: unknown) {
  return parseToolPart<tools.Interrupt<N>>(name, value, (tool) => tool.interruptArgs ?? tool.args);
}

/** Parses a tool's result. Never throws, even for an unknown name. */
export function parseToolResult<N extends string>(name: N, value: unknown) {
  return parseToolPart<tools.Result<N>>(name, value, (tool) => tool.result);
}

type ToolParts = Pick<Tool, "args" | "result" | "isInterrupt" | "interruptArgs">;

function toolCalled(name: string): ToolParts | undefined {
  const found = findToolName(name);
  return found === undefined ? undefined : tools[found];
}

function parseToolPart<T>(name: string, value: unknown, part: (tool: ToolParts) => z.ZodType) {
  const tool = toolCalled(name);
  return (tool ? parseWith(part(tool), value) : unknownTool(name)) as tools.Parsed<T>;
}
