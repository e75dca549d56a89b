// What `contractc verify` needs to know of Zod.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

exports.library = "zod";

/** Why the installed Zod is not among those that the index names. If it names none, any Zod 4 will do. */
exports.misfit = (entry, project) => {
  const [, sign = "^", least = "4.0"] = /^\/\/ For zod (\^|>=)([\d.]*\d)\.\r?$/m.exec(fs.readFileSync(entry, "utf8")) ?? [];
  let manifest;
  try {
    manifest = project.resolve("zod/package.json");
  } catch {
    return undefined;
  }
  const { version } = require(manifest);
  const isOlder = version.localeCompare(least, "en", { numeric: true }) < 0;
  if (!isOlder && (sign !== "^" || parseInt(version) === parseInt(least))) return undefined;
  return (
    `The generated files are for zod ${sign}${least}, but zod ${version} is installed in ${path.dirname(manifest)}. ` +
    "Install the version that package.json declares, or declare this one there and compile again. " +
    "The options `dialect` and `oldest_zod` override package.json."
  );
};

/** No tool has a part with the name of a route's. */
function partOf({ tools, routes }, owner, part) {
  const ofRoute = part === "body" ? routes?.[owner]?.body?.schema : routes?.[owner]?.params?.[part];
  return ofRoute ?? tools?.[owner]?.[part === "interrupt" ? "interruptArgs" : part];
}

exports.find = (exported, name) => {
  const [, owner, part] = /^(.*)\.(\w+)$/s.exec(name) ?? [];
  return part ? partOf(exported, owner, part) : exported[`${name}Schema`];
};

exports.parse = (schema, value) => {
  const { success, data, error } = schema.safeParse(value);
  return success ? { data } : { path: error.issues[0].path, message: error.issues[0].message };
};
