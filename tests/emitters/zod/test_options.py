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


def declaring(version, section="dependencies"):
    return json.dumps({section: {"zod": version}})


@pytest.mark.parametrize(
    ("version", "dialect", "oldest"),
    [
        ("^3.22.4", "v3", "3.22"),
        ("3.x", "v3", "3.0"),
        (">=3.23 <4", "v3", "3.23"),
        ("3.22.0 - 3.25.76", "v3", "3.22"),
        ("npm:zod@~3.24.1", "v3", "3.24"),
        ("^3.25.76 || ^4.1.8", "v4", "3.25"),
        (">=3.22", "v4", "4.0"),
        (">3", "v4", "4.0"),
        ("^4.0.0-beta.1", "v4", "4.0"),
        ("4.6.7", "v4", "4.6"),
    ],
)
def test_the_dialect_follows_the_declared_range(tmp_path, version, dialect, oldest):
    out = write_tree(tmp_path, {"package.json": declaring(version)}) / "src" / "generated"
    assert EMITTER.detect(out) == {"dialect": dialect, "oldest_zod": oldest}


@pytest.mark.parametrize(
    ("files", "dialect"),
    [
        ({"package.json": declaring("^4"), "web/package.json": declaring("^3", "peerDependencies")}, "v3"),
        ({"package.json": declaring("^3", "devDependencies"), "web/package.json": '{"type": "module"}'}, "v3"),
        ({"web/package.json": "\ufeff" + declaring("^3")}, "v3"),
        (
            {"web/package.json": declaring("catalog:"), "pnpm-workspace.yaml": "catalog:\r\n  zod: ^3.24 # old\r\n"},
            "v3",
        ),
        ({"web/package.json": declaring("catalog:a"), "package.json": '{"catalogs": {"a": {"zod": "3"}}}'}, "v3"),
        ({"web/package.json": declaring("*"), "web/node_modules/zod/package.json": '{"version": "3.22.4"}'}, None),
        ({"web/package.json": declaring("file:../zod-3.22.4.tgz"), "package.json": declaring("^3")}, None),
        ({"web/package.json": "[not JSON"}, None),
    ],
)
def test_only_the_nearest_declaration_counts(tmp_path, files, dialect):
    assert EMITTER.detect(write_tree(tmp_path, files) / "web" / "out").get("dialect") == dialect


@pytest.mark.parametrize(
    ("version", "flags", "module"),
    [
        ("^3.22", [], "zod"),
        ("^3.25.76", ["--set=zod.dialect=v4"], "zod/v4"),
        ("^3.25.76", ["--set=zod.dialect=mini"], "zod/v4-mini"),
        ("^4.1", ["--set=zod.dialect=v3"], "zod/v3"),
        ("^4.1", ["--set=zod.dialect=mini"], "zod/mini"),
    ],
)
def test_a_chosen_dialect_is_imported_from_where_the_declared_zod_has_it(project, version, flags, module):
    project.write("shop.contract", "type Name = string")
    project.write("package.json", declaring(version))
    assert project.run("compile", "shop.contract", "--emit", "zod=out", *flags).status == 0
    assert f'import * as z from "{module}";' in (project.root / "out/shop.ts").read_text()
