"""Checking one contract file, with those that it imports, as an editor holds them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic
from contractc.frontends.contract.files import Files
from contractc.frontends.contract.reader import ContractReader
from contractc.frontends.functions import ToolCollector, mapped_types
from contractc.frontends.pydantic import Dumping, Reader
from contractc.language import syntax
from contractc.settings import Settings


def check(file: Path, texts: Mapping[Path, str], project: Settings | None = None) -> tuple[Files, list[Diagnostic]]:
    """Every diagnostic is placed in the file. Python is run only with `project`, which must have been entered."""
    files = Files(texts, runs_python=project is not None)
    settings = project or Settings(root=file.parent)
    dumping = Dumping(settings.by_alias, settings.exclude_none, settings.non_finite_floats, settings.exclude_unset)
    python = Reader(settings.views, dumping, settings.public_values)
    collector = ToolCollector(python, settings)
    reader = ContractReader(settings, python, collector, files)
    try:
        reader.add(file)
        python.types = mapped_types(settings)
        reader.prepare()
        reader.finish(collector.finish(python.finish()))
    except CompileError as cause:
        return files, list(placed(file, files, (*files.problems.found, *cause.diagnostics)))
    return files, []


def placed(file: Path, files: Files, diagnostics: tuple[Diagnostic, ...]) -> Iterator[Diagnostic]:
    """Of those in other files, the first behind each import is shown on that import."""
    through: dict[str, ir.Span] = {}
    for written, (importer, imported) in files.imports.items():
        through.setdefault(str(imported), written.span if importer == file else through[str(importer)])
    items = files.parsed[files.scopes[file]].items if file in files.scopes else ()
    modules = (item.source.span for item in items if isinstance(item, syntax.Import) and item.python)
    top = ir.Span(str(file), 1)
    otherwise, taken = next(modules, top), set()
    for each in dict.fromkeys(diagnostics):
        if not each.span or each.span.file == str(file):
            yield replace(each, span=each.span or top)
        elif (span := through.get(each.span.file, otherwise)) not in taken:
            taken.add(span)
            yield replace(each, message=f"In {Path(each.span.file).name}:{each.span.line}: {each.message}", span=span)
