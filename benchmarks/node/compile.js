// Counts the generated schemas that z.compile takes, and why it refuses the rest.
import * as z from "zod";
import * as generated from "./generated/index";

const counts = { compiled: 0, recursive: 0, refused: 0 };
for (const schema of new Set(Object.values(generated))) {
  try {
    z.compile(schema, { strict: true });
    counts.compiled++;
  } catch (error) {
    counts[/reference cycle/.test(error.message) ? "recursive" : "refused"]++;
  }
}
console.log(JSON.stringify(counts));
