// Prints the microseconds that each rival takes to parse each payload, as JSON.
import * as z from "zod";
import * as generated from "./generated/index";
import * as handwritten from "./handwritten.js";
import payloads from "./payloads.json";

function microseconds(schema, value, calls) {
  const start = process.cpuUsage();
  for (let call = 0; call < calls; call++) schema.parse(value);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / calls;
}

const results = {};
for (const [name, value] of Object.entries(payloads)) {
  const rivals = {
    generated: generated[`${name}Schema`],
    "hand-written": handwritten[`${name}Schema`],
    "generated and compiled": z.compile(generated[`${name}Schema`], { strict: true }),
  };
  const calls = Math.ceil(5e6 / JSON.stringify(value).length);
  const best = (results[name] = {});
  for (let round = 0; round < 20; round++) {
    for (const [rival, schema] of Object.entries(rivals)) {
      best[rival] = Math.min(best[rival] ?? Infinity, microseconds(schema, value, calls));
    }
  }
}
console.log(JSON.stringify(results));
