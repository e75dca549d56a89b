import * as z from "zod";
import { hasKey } from "./checks";
import { type ParseOutcome, type Tool, parseWith, refusal } from "./tools";

export declare const tools: Record<string, Tool>;

/** Types that follow from the tools. They are kept here, so that none takes the name of a model. */
export declare namespace tools {
  type Name = keyof typeof tools;
  /** The tools that wait for a person. */
  type InterruptName = {
    [N in Name]: (typeof tools)[N]["isInterrupt"] extends true ? N : never;
  }[Name];

  type Args<N> = N extends Name ? z.output<(typeof tools)[N]["args"]> : unknown;
  type Result<N> = N extends Name ? z.output<(typeof tools)[N]["result"]> : unknown;
  /** What the UI sees while a tool waits: its `interruptArgs`, or else its arguments. */
  type Interrupt<N> = N extends Name
    ? (typeof tools)[N]["interruptArgs"] extends null
      ? Args<N>
      : z.output<(typeof tools)[N]["interruptArgs"]>
    : unknown;
  /** The person's answer, before parsing. */
  type Resume<N> = N extends Name ? z.input<(typeof tools)[N]["resume"]> : unknown;
  /** The facts and predicates that the host supplies. */
  type Context<N extends Name> = NonNullable<Parameters<(typeof tools)[N]["checkRequires"]>[1]>;
  type Parsed<T> = ParseOutcome<T>;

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

/** Whether a tool has this name and waits for a person. */
export function isInterruptName(name: string): name is tools.InterruptName {
  return toolCalled(name)?.isInterrupt ?? false;
}

/** Parses a tool's arguments. Never throws, even for an unknown name. */
export function parseToolArgs<N extends string>(name: N, value: unknown) {
  return parseToolPart<tools.Args<N>>(name, value, (tool) => tool.args);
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
  return isToolName(name) ? tools[name] : undefined;
}

function parseToolPart<T>(name: string, value: unknown, part: (tool: ToolParts) => z.ZodType) {
  const tool = toolCalled(name);
  const outcome = tool
    ? parseWith(part(tool), value)
    : refusal([{ path: [], code: "unknown_tool", message: `Unknown tool: ${name}` }]);
  return outcome as tools.Parsed<T>;
}
