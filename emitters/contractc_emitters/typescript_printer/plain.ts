// These take the place of the helpers of the same names that need Zod.

/** What is wrong with a value, and where below it. */
export type Failure = { message: string; path: (string | number)[] };

/** A test of a value of the right JSON kind. It never throws. */
export type Check = (value: unknown) => Failure | undefined;

/** A fault that has not been put in words. */
export type RawIssue = { code: string; message?: string; [detail: string]: unknown };

/** A check from a function that finds a fault. */
export function whenValid<T>(problem: (value: T) => RawIssue | undefined, _keywords?: object): Check {
  return (value) => {
    const issue = problem(value as T);
    if (!issue) return undefined;
    const limit = issue["minimum"] ?? issue["maximum"] ?? issue["divisor"] ?? issue["pattern"];
    const words = `Invalid value: ${issue.code.replace(/_/g, " ")} (${String(limit)})`;
    return { message: issue.message ?? words, path: [] };
  };
}

/** A check of a string's format. */
export function formatted(format: string, test: RegExp | ((text: string) => boolean), _shown?: object) {
  return whenValid<string>((text) =>
    (typeof test === "function" ? test(text) : test.test(text))
      ? undefined
      : { code: "invalid_format", message: `Invalid ${format}` },
  );
}

/** Nothing here is compiled. */
export function uncompiled(check: Check): Check {
  return check;
}

/** A check of a format, by a pattern's source. */
export function filledIn(format: string, _what: string, pattern: string) {
  return formatted(format, new RegExp(`^${pattern}$`));
}

/** Limits the number of code points. */
export function textLength(size: Size) {
  return whenValid<string>((text) => sizeProblem([...text].length, size, "string"));
}

/** Whether a type's test accepts a value. */
export function fitsSchema(test: (value: unknown) => boolean, value: unknown): boolean {
  return test(value ?? null);
}

/** The failure of a rule or step that threw: in its own words if it refused the value. */
export function thrown(error: unknown, message: string, path: Failure["path"] = []): Failure {
  if (!(error instanceof Refusal)) return { message, path };
  return { message: error.message, path: [...path, ...error.path] };
}

/** A rule fails where its test has no answer. */
export function ruleCheck(
  test: (value: Data) => boolean,
  message: string | ((value: Data) => string),
  path: Failure["path"] = [],
): Check {
  return (value) => {
    let error: unknown;
    try {
      if (test(value as Data)) return undefined;
    } catch (cause) {
      error = cause;
    }
    const words = typeof message === "string" ? message : attempt(() => message(value as Data), "?");
    return thrown(error, words, path);
  };
}

/** What some steps make of a value. */
export function stepsRun(...steps: [(value: Data) => unknown, Failure["path"]][]) {
  return (value: unknown): { value: unknown } | Failure => {
    for (const [step, path] of steps) {
      try {
        value = step(value as Data) ?? null;
      } catch (error) {
        return thrown(error, "Invalid input", path);
      }
    }
    return { value };
  };
}
