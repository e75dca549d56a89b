"""The generated Python."""

import json
import shutil
import sys
from pathlib import Path

from benchmarks.inputs.models import write_models
from benchmarks.measure import CONTRACTC, HERE, best, compile_bytecode, cost, judge, output, script, show


def checking(folder: Path) -> None:
    """generated is_… and validate_… on valid, parsed data"""
    shutil.copy(HERE / "inputs" / "payloads.py", folder)
    cost(folder, *CONTRACTC, "compile", "payloads", "--emit=python=checks")
    for name, times in json.loads(output(folder, *script("checking"))).items():
        show(name, ", ".join(f"{rival} {seconds * 1e6:.2f} us" for rival, seconds in times.items()))
        judge("  Pydantic / is", times["Pydantic"] / times["is"], least=1)
        judge("  fastjsonschema / is", times["fastjsonschema"] / times["is"], least=4)
        judge("  validate / is", times["validate"] / times["is"], most=1.25)


def importing(folder: Path) -> None:
    """one type from a generated package of 1,000, whole process"""
    names = [model.partition(":")[2].lower() for model in write_models(1000, folder)]
    cost(folder, *CONTRACTC, "compile", "benchmodels", "--emit=python=checks")
    compile_bytecode(folder)
    rivals = {
        "the models": lambda: cost(folder, sys.executable, "-c", "import benchmodels"),
        "the first type": lambda: cost(folder, sys.executable, "-c", f"from checks import is_{names[0]}"),
        "the last type": lambda: cost(folder, sys.executable, "-c", f"from checks import is_{names[-1]}"),
    }
    costs = best(7, rivals)
    for name, each in costs.items():
        show(name, f"{each.seconds * 1000:.0f} ms, {each.megabytes:.0f} MB")
    for name in ("the first type", "the last type"):
        judge(f"the models / {name}", costs["the models"].seconds / costs[name].seconds, least=10)
