"""The sentences and phrases that the engine says, found in its source, with {0}, {1} where values go."""

import ast
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from bathyscope.jobs.spec import SENTENCE_END

# Their texts go into files or to a terminal, or are translated as the labels and help of a job.
SILENT_MODULES = ("cli.py", "api.py", "reports/*", "candidates/style.py", "training/curves.py", "jobs/__init__.py")
WITH_TABLES = ("report.py", "study/job.py", "doctor.py")  # their cells stay as they are: only sentences count
SILENT_CALLS = {"tag", "table", "chart", "write_page", "execute", "executemany", "Parameter", "Advanced", "Job"}
# Text by its looks, but data, a name, or another program's words.
NOT_SAID = re.compile(
    r".*(TEXT|TABLE|DATETIME).*|'crs' .*|AGPL.*|CPU, .*|ESRI .*|.* \| None|failed to allocate|out of memory|and|"
    r"(around|class|simulated|stratum) \0.*|false alarm|boxes, scores .*"
)
WORDS = re.compile(r"(?:^|[ (])[A-Za-z][a-z²]+[,:.]?(?: |$)")
VALUE = "\0"


def _strings(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
        return
    if isinstance(node, ast.Call) and (
        getattr(node.func, "id", getattr(node.func, "attr", "")) in SILENT_CALLS
        or any(keyword.arg in ("help", "label") for keyword in node.keywords)
    ):
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.JoinedStr):
        yield "".join(str(part.value) if isinstance(part, ast.Constant) else VALUE for part in node.values)
        children = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield re.sub(r"%(\(\w+\))?[.\d]*[sdgfr]|{:g}", VALUE, node.value)
    for child in children:
        yield from _strings(child)


def _numbered(text: str) -> str:
    numbers = itertools.count()
    return re.sub(VALUE, lambda _: f"{{{next(numbers)}}}", text)


def engine_texts(package: Path) -> list[str]:
    sentences = set()
    for file in (file for file in package.rglob("*.py") if not any(map(file.match, SILENT_MODULES))):
        strings = [text for text in _strings(ast.parse(file.read_bytes())) if " " in text]
        parts = {part.strip() for text in strings for part in re.split(SENTENCE_END, text)}
        sentences |= {part for part in parts if part.endswith(".") or not any(map(file.match, WITH_TABLES))}
    sentences = {re.sub(r"^\0+ (?=[A-Z][a-z])", "", text) for text in sentences}  # that value is a sentence itself
    return sorted(_numbered(t) for t in sentences if WORDS.search(t) and "{" not in t and not NOT_SAID.fullmatch(t))
