// Turns a table of JSON Schemas into one file of Zod.
import { readFileSync, writeFileSync } from "node:fs";
import { jsonSchemaToZod } from "json-schema-to-zod";

const [from, to] = process.argv.slice(2);
const schemas = Object.entries(JSON.parse(readFileSync(from, "utf8")));
const lines = schemas.map(([name, schema]) => `export const ${name} = ${jsonSchemaToZod(schema)};`);
writeFileSync(to, ['import * as z from "zod";', ...lines].join("\n"));
