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
