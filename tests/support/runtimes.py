"""Run generated files under Node, tsc, a bare Python and mypy. A missing tool is a failure."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NODE_MODULES = ROOT / "tests" / "node_modules"


def run(*command, cwd=None, stdin=None, env=None):
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, input=stdin, env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, f"{command[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode("utf-8"))
    return folder


def link_node_modules(folder):
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(NODE_MODULES, target_is_directory=True)


def run_typescript(folder, script, data=None, zod="zod"):
    """Run `script` from `folder`, with `data` as the constant `input`; return the JSON that it prints."""
    link_node_modules(folder)
    prelude = 'import { readFileSync } from "node:fs";\nconst input = JSON.parse(readFileSync(0, "utf8"));\n'
    flags = ["--bundle", "--platform=node", "--loader=ts", "--log-level=error", "--outfile=script.cjs"]
    run(NODE_MODULES / ".bin" / "esbuild", *flags, f"--alias:zod={zod}", cwd=folder, stdin=prelude + script)
    return json.loads(run("node", "script.cjs", cwd=folder, stdin=json.dumps(data)))


def check_typescript(folder, zod="zod", **compiler_options):
    """Type-check every TypeScript file under `folder`, strictly."""
    link_node_modules(folder)
    options = {"strict": True, "noEmit": True, "skipLibCheck": True, "target": "es2022", "module": "esnext"}
    options |= {"moduleResolution": "bundler", "noUnusedLocals": True, "verbatimModuleSyntax": True, "types": []}
    if zod != "zod":
        package = NODE_MODULES / zod
        options["paths"] = {"zod": [f"{package}/index.d.ts"], "zod/*": [f"{package}/*/index.d.ts"]}
    write_tree(folder, {"tsconfig.json": json.dumps({"compilerOptions": options | compiler_options})})
    run(NODE_MODULES / ".bin" / "tsc", "-p", folder, cwd=folder)


def run_python(folder, script, data=None):
    """Run `script` from `folder` without site-packages, with `data` as `INPUT`; return the JSON that it prints."""
    prelude = "import json, sys\nINPUT = json.load(sys.stdin)\n"
    return json.loads(run(sys.executable, "-S", "-B", "-c", prelude + script, cwd=folder, stdin=json.dumps(data)))


def check_python(folder, *packages):
    cache = ROOT / ".mypy_cache" / "generated"
    run(sys.executable, "-m", "mypy", "--strict", "--config-file=", f"--cache-dir={cache}", *packages, cwd=folder)
