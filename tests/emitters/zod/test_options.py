import json
import shutil

import pytest

from contractc import ir
from contractc_emitters.zod import EMITTER
from tests.support.runtimes import write_tree
from tests.support.zod import define, emit

NODE = '{"compilerOptions": {"module": "NodeNext"}}'
SOLUTION = {
    "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}',
    "tsconfig.node.json": '{"compilerOptions": {"module": "nodenext"}, "include": ["vite.config.ts"]}',
    "tsconfig.app.json": '{"compilerOptions": {"allowImportingTsExtensions": true}, "include": ["src/**/*"]}',
}


@pytest.mark.parametrize(
    ("files", "extension"),
    [
        (
            {"tsconfig.json": '{/* a */ "include": ["a/*", "*/b"], "compilerOptions": {"module": "node16",}, // b\n}'},
            "js",
        ),
        ({"tsconfig.json": NODE, "src/tsconfig.json": '{"compilerOptions": {"moduleResolution": "bundler"}}'}, "none"),
        ({"tsconfig.json": '{"extends": "./base"}', "base.json": NODE}, "js"),
        ({"tsconfig.json": '{"extends": ["@org/node"]}', "node_modules/@org/node/tsconfig.json": NODE}, "js"),
        ({"tsconfig.json": '{"extends": "./tsconfig.json"}'}, "none"),
        ({"tsconfig.json": "not JSON"}, "none"),
        (SOLUTION, "ts"),
    ],
)
def test_the_extension_follows_the_nearest_tsconfig(tmp_path, files, extension):
    assert EMITTER.detect(write_tree(tmp_path, files) / "src" / "generated") == {"import_extension": extension}


def test_imports_take_the_extension_and_the_runtime_holds_only_what_is_used():
    files = emit([define("Count", ir.Integer())], import_extension="js").files
    assert 'export * from "./models.js";' in files["index.ts"]
    assert 'import { integer } from "./runtime.js";' in files["models.ts"]
    assert files["runtime.ts"].count("export ") == 1


@pytest.mark.parametrize("base", ["@org/base/tsconfig.json", ["./own.json", "@org/base"], "./node_modules/@org/base"])
@pytest.mark.parametrize(
    ("settings", "source"),
    [
        ({"module": "nodenext"}, '"./shop.js"'),
        ({"moduleResolution": "bundler"}, '"./shop"'),
        ({"moduleResolution": "bundler", "allowImportingTsExtensions": True}, '"./shop.ts"'),
    ],
)
def test_check_needs_no_node_modules(project, base, settings, source):
    project.write("shop.contract", "type Count = int")
    project.write("web/package.json", '{"type": "module"}')
    project.write("web/own.json", '{"compilerOptions": {"module": "commonjs"}}')
    project.write("web/tsconfig.json", json.dumps({"extends": base}))
    project.write("web/node_modules/@org/base/tsconfig.json", json.dumps({"compilerOptions": settings}))
    arguments = ["shop.contract", "--emit", "zod=web/out"]
    assert project.run("compile", *arguments).status == 0
    assert source in (project.root / "web/out/index.ts").read_text()

    shutil.rmtree(project.root / "web/node_modules")
    assert project.run("check", *arguments).status == 0


@pytest.mark.parametrize(
    ("files", "extension"),
    [
        ({"tsconfig.json": '{"extends": "@tsconfig/node22"}'}, "js"),
        ({"tsconfig.json": '{"extends": "@org/base"}', "package.json": '{"type": "module"}'}, "js"),
        ({"tsconfig.json": '{"extends": "expo/tsconfig.base"}', "package.json": "{}"}, "none"),
        (
            {
                "tsconfig.json": '{"extends": "@org/base", "compilerOptions": {"moduleResolution": "nodenext"}}',
                "out/index.ts": 'export * from "./shop";',
            },
            "js",
        ),
    ],
)
def test_what_is_committed_decides_while_a_base_is_missing(tmp_path, files, extension):
    assert EMITTER.detect(write_tree(tmp_path, files) / "out") == {"import_extension": extension}
