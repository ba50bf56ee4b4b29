"""Write docs/tools.md from the declarations of the jobs."""

from pathlib import Path

from bathyscope.jobs import GROUPS
from bathyscope.jobs.detection import SEARCHING
from bathyscope.jobs.spec import Parameter

PATH = Path(__file__).resolve().parents[1] / "docs" / "tools.md"
OPENING = """# Tools

Each tool is a command (`bathyscope detect`), a Python function (`api.detect`) and a Processing algorithm
(`bathyscope:detect`). `--min-passes` is `min_passes` in Python and `MIN_PASSES` in Processing.
[Scripting](scripting.md) has the differences. Settings in bold are required.
`make reference` writes this page from the code.
"""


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
            searches = set(SEARCHING) <= set(job.parameters)
            own = [parameter for parameter in job.parameters if not (searches and parameter in SEARCHING)]
            also = " It also takes the [search settings](#search-settings)." * searches
            lines += [f"### {job.name}", "", job.help + also, "", *([*_table(own), ""] if own else [])]
    return "\n".join([*lines, "## Search settings", "", *_table(list(SEARCHING)), ""])


if __name__ == "__main__":
    PATH.write_text(page(), encoding="utf-8")
