"""Looking at compiled tools through the JSON Schema that is emitted for them."""

import json

import jsonschema_rs

import contractc


class Tools:
    def __init__(self, result):
        self.result = result
        self.by_name = {tool.full_name: tool for tool in result.contract.tools}

    def schema(self, name, part="args"):
        cluster, tool = self.by_name[name].cluster, self.by_name[name].name
        return json.loads(self.result.files["jsonschema"][f"{cluster + '/' if cluster else ''}{tool}.{part}.json"])

    def accepts(self, name, value, part="args"):
        return jsonschema_rs.validator_for(self.schema(name, part), validate_formats=True).is_valid(value)

    def fields(self, name):
        return {field.key: field for field in self.result.contract.resolve(self.by_name[name].args).fields}

    @property
    def losses(self):
        return {found.subject: found for found in self.result.diagnostics if found.is_loss}


def compile_tools(project, text, source="shop.py", **settings):
    """Compile Python source as `shop.py`."""
    project.write("shop.py", text)
    project.forget_modules()
    return Tools(contractc.compile(source, root=project.root, emit="jsonschema", **settings))
