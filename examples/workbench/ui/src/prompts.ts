import { quoted } from "./format";
import type { NewCallInput, tools } from "./generated";
import type * as z from "zod";

export type Prompt = { text: string; call: NewCallInput; breaks?: boolean };

/** There is no model: a prompt stands for one fixed call, whose arguments tsc checks. */
function prompt<N extends tools.Name>(
  text: string,
  name: N,
  args: z.input<(typeof tools)[N]["args"]>,
  drift = false,
): Prompt {
  return { text, call: { name, args, drift } };
}

export const searchFor = (query: string) => prompt(`Find ${quoted(query)}`, "kg.search", { query });

export const suggestions = {
  Investigate: [
    prompt("Which cases are open?", "cases.search", { status: "open" }),
    prompt("Where is the most at risk?", "charts.exposure", {}),
    prompt("Plot payments in CASE-1042", "charts.payments", { key: "CASE-1042" }),
    searchFor("Tulip"),
    prompt("Who owns Tulip Trading?", "kg.ownership", { company: "eu.nl.tulip_trading" }),
    prompt("Escalate CASE-1042", "cases.escalate", { key: "CASE-1042" }),
  ],
  "Break the contract": [
    prompt("Ask a backend that has drifted", "cases.search", {}, true),
    prompt("Look outside my region", "kg.ownership", { company: "apac.sg.lantern" }),
    prompt("Escalate a closed case", "cases.escalate", { key: "CASE-1017" }),
  ].map((each): Prompt => ({ ...each, breaks: true })),
};
