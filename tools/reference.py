"""Write what is derived from the declarations of the jobs: the reference page, the API's types, and QGIS's copy."""

import json
import textwrap
from pathlib import Path
from typing import Any

from bathyscope import __version__
from bathyscope.core import conventions
from bathyscope.jobs import GROUPS, JOBS
from bathyscope.jobs.common import SearchSettings
from bathyscope.jobs.spec import NUMBER_LISTS, PATH_KINDS, Job, Parameter, parameters_of

ROOT = Path(__file__).resolve().parents[1]
SEARCHING = parameters_of(SearchSettings)
OPENING = """# Tools

Each tool is a command (`bathyscope detect`), a Python function (`api.detect`) and a Processing algorithm
(`bathyscope:detect`). `--min-passes` is `min_passes` in Python and `MIN_PASSES` in Processing.
[Scripting](scripting.md) has the differences. Settings in bold are required.
`make reference` writes this page from the code.
"""
STUB_OPENING = """# Written by `make reference` from bathyscope/jobs.
from collections.abc import Sequence
from os import PathLike
from typing import Literal

from bathyscope.core.progress import Progress
"""
PLAIN_TYPES = {"float": "float", "int": "int", "bool": "bool", "crs": "str", "text": "str | Sequence[str | int]"}


def _table(parameters: list[Parameter]) -> list[str]:
    rows = ["| setting | meaning |", "| --- | --- |"]
    for parameter in parameters:
        text = parameter.help
        if parameter.kind in ("choice", "output"):
            text += f" One of: {', '.join(parameter.choices)}."
        if parameter.default not in (None, False):
            text += f" Default: {parameter.default}."
        rows.append(f"| {'**' * parameter.required}`{parameter.flag}`{'**' * parameter.required} | {text} |")
    return rows


def page() -> str:
    lines = [OPENING]
    for group, jobs in GROUPS.items():
        lines += [f"## {group}", ""]
        for job in jobs:
            searches = issubclass(job.settings_type, SearchSettings)
            own = [parameter for parameter in job.parameters if not (searches and parameter in SEARCHING)]
            also = " It also takes the [search settings](#search-settings)." * searches
            lines += [f"### {job.name}", "", job.help + also, "", *([*_table(own), ""] if own else [])]
    return "\n".join([*lines, "## Search settings", "", *_table(list(SEARCHING)), ""])


def _accepted_type(parameter: Parameter) -> str:
    """What the Python function takes, which is more than the settings then hold."""
    if parameter.kind in PATH_KINDS:
        one = "str | PathLike[str]"
    elif parameter.kind in NUMBER_LISTS:
        one = "Sequence[float] | str"
    elif parameter.kind == "choice":
        one = f"Literal{json.dumps(parameter.choices)}"
    else:
        one = PLAIN_TYPES[parameter.kind]
    return f"{one} | Sequence[{one}]" if parameter.many else one


def _argument(parameter: Parameter) -> str:
    default = "" if parameter.required else f" | None = {parameter.default!r}"
    return f"{parameter.name}: {_accepted_type(parameter)}{default}"


def _signature(job: Job[Any, Any]) -> str:
    arguments = [_argument(parameter) for parameter in job.parameters if parameter.positional]
    arguments += ["*", *(_argument(parameter) for parameter in job.parameters if not parameter.positional)]
    listed = "".join(f"    {argument},\n" for argument in (*arguments, "progress: Progress = ..."))
    description = textwrap.indent(f'"""{job.description}\n"""', "    ")
    return f"def {job.name}(\n{listed}) -> {job.result_type.__name__}:\n{description}\n"


def api_stub() -> str:
    imports = sorted(
        {f"from {job.result_type.__module__} import {job.result_type.__name__}\n" for job in JOBS.values()}
    )
    return "\n".join([STUB_OPENING + "".join(imports), *map(_signature, JOBS.values())])


def _as_json(job: Job[Any, Any]) -> dict[str, object]:
    parameters = [
        {name: value for name, value in vars(parameter).items() if value not in (None, ()) and value is not False}
        for parameter in job.parameters
    ]
    return {name: getattr(job, name) for name in ("name", "title", "help", "extra", "figures")} | {
        "parameters": parameters
    }


def declarations() -> str:
    declared = {
        "version": __version__,
        "conventions": {name: value for name, value in vars(conventions).items() if name.isupper()},
        "groups": {group: [_as_json(job) for job in jobs] for group, jobs in GROUPS.items()},
    }
    return json.dumps(declared, indent=1) + "\n"


def derived_files() -> dict[Path, str]:
    return {
        ROOT / "docs" / "tools.md": page(),
        ROOT / "bathyscope" / "api.pyi": api_stub(),
        ROOT / "resources" / "jobs.json": declarations(),
    }


if __name__ == "__main__":
    for path, text in derived_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
