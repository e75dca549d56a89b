"""The generated Zod."""

import gzip
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from benchmarks.inputs.models import write_models
from benchmarks.measure import CONTRACTC, HERE, cost, judge, output, show

NODE = HERE / "node"


def compiling(folder: Path) -> None:
    """the schemas of 1,000 models under a strict z.compile"""
    write_models(1000, folder)
    _generate(folder, "benchmodels", "generated")
    counts = _run(folder, "compile.js")
    show("compiled", str(counts["compiled"]))
    show("refused because they are recursive, or hold one that is", str(counts["recursive"]))
    judge("refused for another reason", counts["refused"], "", most=0)


def bundling(folder: Path) -> None:
    """one schema of 1,000 with a file per type, minified and gzipped"""
    source = write_models(1000, folder)[-1]
    (folder / "package.json").write_text('{"sideEffects": false}', encoding="utf-8")
    sizes = {}
    for label, out, sources, layout in (
        ("compiled alone", "alone", source, "type"),
        ("among 1,000, a file per type", "types", "benchmodels", "type"),
        ("among 1,000, a file per module", "modules", "benchmodels", "module"),
    ):
        _generate(folder, sources, out, f"--set=zod.layout={layout}")
        entry = f'export {{ {source.partition(":")[2]}Schema }} from "./{out}/index";'
        (folder / "entry.js").write_text(entry, encoding="utf-8")
        sizes[out] = _gzipped(folder), _gzipped(folder, "--external:zod")
        show(label, "{:.1f} KB with Zod, {:.1f} KB without".format(*sizes[out]))
    for label, among, alone in zip(("with", "without"), sizes["types"], sizes["alone"], strict=True):
        judge(f"a file per type / alone, {label} Zod", among / alone, most=1.1)


def parsing(folder: Path) -> None:
    """parsing valid data, against hand-written Zod"""
    shutil.copy(HERE / "inputs" / "payloads.py", folder)
    shutil.copy(NODE / "handwritten.js", folder)
    _generate(folder, "payloads", "generated")
    dump = "import json, payloads; print(json.dumps({k.__name__: v for k, v in payloads.PAYLOADS.items()}))"
    (folder / "payloads.json").write_text(output(folder, sys.executable, "-c", dump), encoding="utf-8")
    for name, times in _run(folder, "parse.js").items():
        show(name, ", ".join(f"{rival} {micros:.2f} us" for rival, micros in times.items()))
        judge("  generated / hand-written", times["generated"] / times["hand-written"], most=1.25)


def _generate(folder: Path, source: str, out: str, *options: str) -> None:
    cost(folder, *CONTRACTC, "compile", source, f"--emit=zod={out}", *options)


def _bundle(folder: Path, entry: str, *options: str) -> Path:
    modules = folder / "node_modules"
    if not modules.exists():
        modules.symlink_to(NODE / "node_modules")
    cost(folder, modules / ".bin" / "esbuild", entry, "--bundle", "--format=esm", "--outfile=bundle.mjs", *options)
    return folder / "bundle.mjs"


def _gzipped(folder: Path, *options: str) -> float:
    return len(gzip.compress(_bundle(folder, "entry.js", "--minify", *options).read_bytes())) / 1000


def _run(folder: Path, name: str) -> Any:
    """The JSON that a script in `node` prints, once it is beside the generated code."""
    shutil.copy(NODE / name, folder)
    return json.loads(output(folder, "node", _bundle(folder, name)))
