import {
  type Order,
  type OrderInput,
  OrderInputSchema,
  RefundSchema,
  isInterruptName,
  isToolName,
  parseToolArgs,
  parseToolInterrupt,
  parseToolResult,
  tools,
} from "./generated/zod";

const order: Order = { code: "A-1", status: "paid", placed: "2026-01-02", totalPence: 5 };
const filled: OrderInput = OrderInputSchema.parse({ code: "A-1", placed: "2026-01-02" });

const cards: tools.Renderers<string> = {
  "orders.refund": null,
  "orders.search": ({ args, result }) => `${result.length} of at most ${args.limit.toFixed()}`,
};
const forms: tools.InterruptRenderers<void> = {
  "orders.refund": ({ payload, resume }) => resume({ asked: 1, paid: payload.totalPence }),
};

const args = parseToolArgs("orders.search", {});
const result = parseToolResult("orders.search", [order]);
const context: tools.Context<"orders.refund"> = { clerk: { till: "B" }, is_paid: () => true };

export const answers = {
  filled,
  card: args.success && result.success && cards["orders.search"]?.({ args: args.data, result: result.data }),
  forms: Object.keys(forms).filter(isInterruptName),
  names: ["orders.search", "search"].map(isToolName),
  waiting: parseToolInterrupt("orders.refund", order),
  drifted: [parseToolResult("orders.search", [{ ...order, status: "lost" }]), parseToolResult("gone", 1)].map(
    (outcome) => outcome.success || outcome.issues.map(({ path, code }) => ({ path, code })),
  ),
  refund: RefundSchema.safeParse({ asked: 2, paid: 1 }).error?.issues.map(({ message }) => message),
  violations: tools["orders.refund"].checkRequires({ code: "A-1" }, context),
};
