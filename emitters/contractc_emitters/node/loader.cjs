// Loads the generated TypeScript from a folder, then answers requests, one line of JSON each way.
// A request is [name, JSON texts]. A reply has `answers`, or says what is `missing` or `broken`.
// All that it knows of a validation library comes from the emitter's adapter.
"use strict";
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const modules = require("node:module");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const vm = require("node:vm");

const folder = path.resolve(process.argv[2]);
const adapter = require(process.argv[3]);
const entry = path.join(folder, "index.ts");
// Looks in node_modules from the folder upwards, and then on NODE_PATH.
const project = modules.createRequire(entry);

class Missing extends Error {}

const reply = (message) => process.stdout.write(JSON.stringify(message) + "\n");
// Standard output carries the replies, so nothing else may write there.
globalThis.console = new console.Console(process.stderr);

function locate(name, from = project) {
  try {
    return from.resolve(name);
  } catch {
    return undefined;
  }
}

/** A function from a TypeScript file to JavaScript, made of whatever Node or the project has. */
function findStripper() {
  const read = (file) => fs.readFileSync(file, "utf8");
  if (modules.stripTypeScriptTypes) return (file) => modules.stripTypeScriptTypes(read(file));

  // Strict package managers keep esbuild out of sight, under the tool that depends on it.
  const hosts = ["tsx", "vite", "tsup"].map((name) => locate(`${name}/package.json`)).filter(Boolean);
  const esbuild = [project, ...hosts.map(modules.createRequire)].map((from) => locate("esbuild", from)).find(Boolean);
  if (esbuild) {
    return (file) => require(esbuild).transformSync(read(file), { loader: "ts", sourcefile: path.basename(file) }).code;
  }
  const manifest = locate("typescript/package.json");
  if (!manifest) {
    throw new Missing(
      `Node ${process.versions.node} cannot run TypeScript. Use Node 22.13 or later, or run ` +
        "`npm install --save-dev esbuild` (or `typescript`) in the project that holds the generated files.",
    );
  }
  const typescript = project("typescript");
  if (!typescript.transpileModule) return compiledBy(path.join(path.dirname(manifest), require(manifest).bin.tsc));
  return (file) => {
    const options = { compilerOptions: { target: "es2022", module: "esnext" }, reportDiagnostics: true };
    const { outputText, diagnostics } = typescript.transpileModule(read(file), options);
    if (diagnostics.length) throw new Error(typescript.flattenDiagnosticMessageText(diagnostics[0].messageText, " "));
    return outputText;
  };
}

/** From version 7, TypeScript is a program rather than a library. */
function compiledBy(tsc) {
  const out = fs.mkdtempSync(path.join(os.tmpdir(), "contractc-"));
  try {
    const compilerOptions = { target: "es2022", module: "preserve", noCheck: true, types: [], rootDir: folder, outDir: out };
    fs.writeFileSync(path.join(out, "tsconfig.json"), JSON.stringify({ compilerOptions, files: [entry] }));
    const done = spawnSync(process.execPath, [tsc, "-p", out], { encoding: "utf8", cwd: folder });
    if (done.status !== 0) throw new Error(done.stdout || done.stderr);
    const names = fs.readdirSync(out, { recursive: true }).filter((name) => name.endsWith(".js"));
    const code = new Map(names.map((name) => [path.join(folder, name), fs.readFileSync(path.join(out, name), "utf8")]));
    return (file) => code.get(file.replace(/\.ts$/, ".js"));
  } finally {
    fs.rmSync(out, { recursive: true });
  }
}

async function load() {
  if (!locate(adapter.library)) {
    throw new Missing(
      `Testing these files needs the \`${adapter.library}\` package. Run \`npm install ${adapter.library}\` in the ` +
        "project that holds them, or set NODE_PATH to a node_modules folder that has it.",
    );
  }
  const complaint = adapter.misfit?.(entry, project);
  if (complaint) throw new Missing(complaint);
  const strip = findStripper();
  const loaded = new Map();
  const once = (key, make) => loaded.get(key) ?? loaded.set(key, make()).get(key);

  const source = (file) => {
    const name = path.relative(folder, file).replaceAll(path.sep, "/");
    if (!fs.existsSync(file)) throw new Error(`\`${name}\` is missing`);
    try {
      return new vm.SourceTextModule(strip(file), { identifier: file });
    } catch (error) {
      throw new Error(`in \`${name}\`, ${error.message}`);
    }
  };
  const library = (name) => {
    const exported = project(name);
    return new vm.SyntheticModule(Object.keys(exported), function () {
      for (const key of Object.keys(exported)) this.setExport(key, exported[key]);
    });
  };
  const root = once(entry, () => source(entry));
  await root.link((specifier, user) => {
    if (!specifier.startsWith(".")) return once(specifier, () => library(specifier));
    const file = path.resolve(path.dirname(user.identifier), specifier.replace(/(\.[jt]s)?$/, ".ts"));
    return once(file, () => source(file));
  });
  await root.evaluate();
  return root.namespace;
}

/** The path to the first part of `sent` that `parsed` lacks or has changed. */
function lostPart(sent, parsed) {
  if (typeof sent !== "object" || sent === null) return sent === parsed ? undefined : [];
  if (typeof parsed !== "object" || parsed === null) return [];
  for (const key of Array.isArray(sent) ? sent.keys() : Object.keys(sent)) {
    const below = Object.hasOwn(parsed, key) ? lostPart(sent[key], parsed[key]) : [];
    if (below) return [key, ...below];
  }
  return undefined;
}

function answer(schema, text) {
  try {
    const result = adapter.parse(schema, JSON.parse(text), project);
    if (!("data" in result)) return ["refused", result.path, result.message];
    const lost = lostPart(JSON.parse(text), result.data);
    if (!lost && !lostPart(result.data, JSON.parse(text))) return null;
    return [lost ? "dropped" : "accepted", lost ?? [], "", JSON.stringify(result.data)];
  } catch (error) {
    return ["failed", [], `it throws ${error}`];
  }
}

async function main() {
  let exported;
  try {
    exported = await load();
  } catch (error) {
    const message = String(error?.message ?? error).trim().replace(/\s+/g, " ").slice(0, 400);
    return reply(error instanceof Missing ? { missing: message } : { broken: `do not load: ${message}` });
  }
  reply({ answers: [] });
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [name, texts] = JSON.parse(line);
    const schema = adapter.find(exported, name);
    reply(schema ? { answers: texts.map((text) => answer(schema, text)) } : { broken: `have no schema for \`${name}\`` });
  }
}

main();
