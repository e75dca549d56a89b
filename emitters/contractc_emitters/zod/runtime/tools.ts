import * as z from "zod";
import { isObject } from "./checks";
import { describeIssue, parseWith } from "./issues";
import { attempt } from "./judging";
import { shapeOf } from "./structure";

/** A clause or limit that a call has broken. */
export type Violation = { code: string; message: string };

/** The steps of a guarded call, in order. */
export type Stage = "capabilities" | "args" | "requires" | "call" | "result" | "ensures";

/** A guarded call broke its tool's contract. */
export class ContractError extends Error {
  override readonly name = "ContractError";
  readonly tool: string;
  readonly stage: Stage;
  readonly violations: Violation[];

  constructor(tool: string, stage: Stage, violations: Violation[]) {
    const listed = violations.map(({ code, message }) => `${code}: ${message}`);
    super(`${tool} failed at ${stage}: ${listed.join("; ")}`);
    this.tool = tool;
    this.stage = stage;
    this.violations = violations;
  }
}

/** What a clause can see. `ask` calls one of the host's predicates. */
export type ToolCall<Args, Result, Facts> = {
  args: Args;
  result: Result;
  context: Facts;
  /** The same, but taking it throws unless every fact is valid. */
  wholeContext: Facts;
  ask: (predicate: string, ...values: unknown[]) => boolean;
};

/** A test that a call must pass, and what to say when it does not. */
export type Clause<Call> = {
  code: string;
  test: (call: Call) => boolean;
  message: string | ((call: Call) => string);
};

export type ToolLimits = { timeoutMs?: number; memoryBytes?: number; resultBytes?: number };

/** A handler with a guard around it. The caller has only the capabilities that are listed. */
export type Guarded<Context, Result> = (
  args: unknown,
  host?: { context?: Context | undefined; capabilities?: Iterable<string> | undefined },
) => Result;

export type Tool<
  Name extends string = string,
  Args extends z.ZodType = z.ZodType,
  Result extends z.ZodType = z.ZodType,
  Context = unknown,
  IsInterrupt extends boolean = boolean,
  InterruptArgs extends z.ZodType | null = z.ZodType | null,
  Resume extends z.ZodType | null = z.ZodType | null,
> = {
  /** The full name, with the cluster. */
  readonly name: Name;
  readonly cluster: string | null;
  readonly description: string;
  readonly args: Args;
  readonly result: Result;
  /** Whether the tool waits for a person. */
  readonly isInterrupt: IsInterrupt;
  /** What the UI sees while the tool waits, if that is not its arguments. */
  readonly interruptArgs: InterruptArgs;
  /** The person's answer. */
  readonly resume: Resume;
  readonly needsDataProxy: boolean;
  readonly metadata: Record<string, unknown>;
  /** The full names of other tools. */
  readonly depends: readonly string[];
  readonly capabilities: readonly string[];
  readonly limits: ToolLimits;
  /** Every precondition that parsed arguments break, in order. */
  checkRequires(args: z.output<Args>, context?: Context): Violation[];
  /** Every postcondition that a parsed result breaks, in order. */
  checkEnsures(args: z.output<Args>, result: z.output<Result>, context?: Context): Violation[];
  /** Wraps a handler, so that a call that breaks the contract fails with a `ContractError`. */
  guard(handler: (args: z.output<Args>) => z.input<Result>): Guarded<Context, z.output<Result>>;
  guard(
    handler: (args: z.output<Args>) => PromiseLike<z.input<Result>>,
  ): Guarded<Context, Promise<z.output<Result>>>;
};

/** Declares the predicates that a tool's context holds. Only their types matter. */
export function hostPredicates<Predicates>(): Predicates[] {
  return [];
}

/** A tool, with its checks and its guard. */
export function defineTool<
  Name extends string,
  Args extends z.ZodType,
  Result extends z.ZodType,
  Facts extends z.ZodType = z.ZodUnknown,
  Predicates = unknown,
  IsInterrupt extends boolean = false,
  InterruptArgs extends z.ZodType | null = null,
  Resume extends z.ZodType | null = null,
>(contract: {
  name: Name;
  cluster?: string;
  description?: string;
  args: Args;
  result: Result;
  isInterrupt?: IsInterrupt;
  interruptArgs?: InterruptArgs;
  resume?: Resume;
  needsDataProxy?: boolean;
  metadata?: Record<string, unknown>;
  depends?: string[];
  capabilities?: string[];
  limits?: ToolLimits;
  context?: Facts;
  predicates?: Predicates[];
  requires?: Clause<ToolCall<z.output<Args>, unknown, z.output<Facts>>>[];
  ensures?: Clause<ToolCall<z.output<Args>, z.output<Result>, z.output<Facts>>>[];
}): NoInfer<
  Tool<Name, Args, Result, z.input<Facts> & Predicates, IsInterrupt, InterruptArgs, Resume>
> {
  const { context: facts, predicates: _, requires = [], ensures = [], ...declared } = contract;
  const callOf = <R>(args: z.output<Args>, result: R, context: unknown) => ({
    args,
    result,
    context: readFacts(facts, context ?? {}) as z.output<Facts>,
    get wholeContext() {
      return (facts ?? z.never()).parse(context ?? {}) as z.output<Facts>;
    },
    ask: (predicate: string, ...values: unknown[]) => askHost(context, predicate, values),
  });
  const tool: Tool = {
    cluster: null,
    description: "",
    isInterrupt: false,
    interruptArgs: null,
    resume: null,
    needsDataProxy: false,
    metadata: {},
    depends: [],
    capabilities: [],
    limits: {},
    ...declared,
    checkRequires: (args: z.output<Args>, context) =>
      violationsOf(requires, callOf(args, undefined, context)),
    checkEnsures: (args: z.output<Args>, result: z.output<Result>, context) =>
      violationsOf(ensures, callOf(args, result, context)),
    guard: (handler: (args: unknown) => unknown) => guardHandler(tool, handler) as never,
  };
  return tool as never;
}

/** The clauses that fail, or that have no answer. */
export function violationsOf<Call>(clauses: Clause<Call>[], call: Call): Violation[] {
  return clauses
    .filter(({ test }) => !attempt(() => test(call), false))
    .map(({ code, message }) => ({
      code,
      message: typeof message === "string" ? message : attempt(() => message(call), code),
    }));
}

/** The context, parsed. Reading a fact that is missing or invalid throws. */
export function readFacts(schema: z.ZodType | undefined, context: unknown): unknown {
  if (!schema) return undefined;
  const whole = attempt(() => schema.safeParse(context), undefined);
  if (whole?.success) return whole.data;
  const spoilt = new Set<unknown>(whole?.error.issues.map((issue) => issue.path[0]));
  const facts = {};
  for (const [key, fact] of Object.entries(shapeOf(schema) ?? {})) {
    const get = () => {
      if (!isObject(context) || spoilt.has(key) || spoilt.has(undefined)) {
        throw new RangeError("No answer");
      }
      return (fact as z.ZodType).parse(suppliedAs(context, key));
    };
    Object.defineProperty(facts, key, { get, enumerable: true });
  }
  return facts;
}

/** What the context has under a key, unless every object has it, like `toString`. */
export function suppliedAs(context: Record<string, unknown>, key: string): unknown {
  return context[key] === Reflect.get({}, key) ? undefined : context[key];
}

/** A predicate's answer. Throws unless it was supplied and returns a boolean. */
export function askHost(context: unknown, key: string, values: unknown[]): boolean {
  const predicate = isObject(context) ? suppliedAs(context, key) : undefined;
  const answer: unknown = typeof predicate === "function" ? predicate.apply(context, values) : null;
  if (typeof answer === "boolean") return answer;
  // Nobody waits for an async predicate, and a rejection left unhandled would end the process.
  if (isPromiseLike(answer)) answer.then(undefined, () => {});
  throw new RangeError("No answer");
}

export function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value["then"] === "function";
}

/** A handler that runs only within its tool's contract. */
export function guardHandler(tool: Tool, handler: (args: unknown) => unknown) {
  const refuse = (stage: Stage, violations: Violation[]) => {
    if (violations.length > 0) throw new ContractError(tool.name, stage, violations);
  };
  const parse = (stage: "args" | "result", value: unknown) => {
    const parsed = parseWith(tool[stage], value);
    if (parsed.success) return parsed.data;
    const code = `INVALID_${stage.toUpperCase()}`;
    const violations = parsed.issues.map((issue) => ({ code, message: describeIssue(issue) }));
    throw new ContractError(tool.name, stage, violations);
  };
  const run: Guarded<unknown, unknown> = (input, { context, capabilities } = {}) => {
    refuse("capabilities", missingCapabilities(tool.capabilities, new Set(capabilities)));
    const args = parse("args", input);
    refuse("requires", tool.checkRequires(args, context));
    const finish = (output: unknown) => {
      const result = parse("result", output);
      refuse("result", oversize(output, tool.limits.resultBytes));
      refuse("ensures", tool.checkEnsures(args, result, context));
      return result;
    };
    // The handler gets a copy, so that postconditions see the arguments that were given.
    const output = handler({ ...(args as object) });
    return isPromiseLike(output) ? withinTimeout(tool, output).then(finish) : finish(output);
  };
  const runAsync: typeof run = async (input, host) => run(input, host);
  return Reflect.get(handler, Symbol.toStringTag) === "AsyncFunction" ? runAsync : run;
}

export function missingCapabilities(needed: readonly string[], granted: Set<string>): Violation[] {
  return needed
    .filter((name) => !granted.has(name))
    .map((name) => ({ code: "MISSING_CAPABILITY", message: `needs the capability ${name}` }));
}

/** The violation, if a result is over a limit as compact JSON in UTF-8. */
export function oversize(result: unknown, limit: number | undefined): Violation[] {
  if (limit === undefined) return [];
  const text = attempt(() => JSON.stringify(result), undefined);
  if (text === undefined) return [{ code: "INVALID_RESULT", message: "the result is not JSON" }];
  if (new TextEncoder().encode(text).length <= limit) return [];
  return [{ code: "RESULT_TOO_LARGE", message: `the result is larger than ${limit} bytes` }];
}

/** Stops waiting for a handler when its time is up. The handler itself cannot be stopped. */
export function withinTimeout({ name, limits }: Tool, output: PromiseLike<unknown>) {
  const { timeoutMs } = limits;
  // A timer that is set for longer than this goes off at once.
  if (timeoutMs === undefined || timeoutMs >= 2 ** 31) return Promise.resolve(output);
  return new Promise((resolve, reject) => {
    const violation = { code: "TIMEOUT", message: `no result within ${timeoutMs} ms` };
    const timer = setTimeout(() => reject(new ContractError(name, "call", [violation])), timeoutMs);
    void Promise.resolve(output)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
