"""What several steps need to know of a path."""

from pathlib import Path

PYTHON = ".py"
CONTRACT = ".contract"
JSON = ".json"
SOURCE_SUFFIXES = (PYTHON, CONTRACT)
"""The kinds of file that are looked for in a folder. Most JSON files are no schemas, so each has to be named."""
FILE_SUFFIXES = (*SOURCE_SUFFIXES, JSON)
"""The kinds of file that a front-end reads."""

_NOT_SOURCES = ("test_*.py", "*_test.py", "conftest.py", "setup.py", "__main__.py", ".*")


def suffix_of(path: str | Path) -> str:
    """Which kind of file it is. Letter case counts only for Python, which imports no `.PY`."""
    suffix = "".join(str(path).rpartition(".")[1:])
    return suffix.lower() if suffix.lower() in (CONTRACT, JSON) else suffix


def shown(path: str | Path) -> str:
    """A path from the current folder, if it is inside it."""
    here = Path.cwd()
    return (Path(path).relative_to(here) if Path(path).is_relative_to(here) else Path(path)).as_posix()


def is_passed_over(path: Path) -> bool:
    """Whether its name keeps it out of a search for sources."""
    return any(map(path.match, _NOT_SOURCES))
