exports.library = "valibot";

exports.find = (exported, name) => exported[`${name}Schema`];

exports.parse = (schema, value, project) => {
  const { success, output, issues } = project("valibot").safeParse(schema, value);
  if (success) return { data: output };
  return { path: (issues[0].path ?? []).map((step) => step.key), message: issues[0].message };
};
