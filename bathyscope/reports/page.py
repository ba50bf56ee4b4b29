"""One HTML file that needs nothing beside it."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from bathyscope.core.files import write_errors
from bathyscope.reports.tables import text_table as text_table

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff }
body { max-width: 66em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.6em } h2 { font-size: 1.15em; margin-top: 1.8em; border-bottom: 1px solid #ccd; break-after: avoid }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: .6em 0 }
th, td { padding: .2em .7em; text-align: right; border-bottom: 1px solid #e3e6ec }
th:first-child, td:first-child { text-align: left }
.row { display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start } .row > * { break-inside: avoid }
figure { margin: 0; width: 192px; font-size: .8em; overflow-wrap: anywhere } figure img { width: 192px }
.contact { font-size: .85em; width: 37em } .contact h3 { margin: 0 0 .2em } .contact .row { flex-wrap: nowrap }
.contact td { padding: .2em .3em }
.contact figure { flex: none } .contact table { margin: 0 } .contact td + td { overflow-wrap: anywhere }
svg text { font: 12px system-ui, sans-serif } .warning { background: #fff4d6; padding: .5em .8em }
"""


class Html(str):
    """Markup. Any other value is text, and is escaped."""


def shown(value: object) -> str:
    if isinstance(value, Html):
        return value
    if value is None or value != value:
        return "\N{EN DASH}"
    return f"{value:.3f}" if isinstance(value, float) else escape(str(value))


def tag(name: str, *children: object, **attributes: object) -> Html:
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items()
    )
    return Html(
        f"<{name}{listed}>" + ("" if name in ("img", "meta", "br") else f"{''.join(map(shown, children))}</{name}>")
    )


def row(*children: object) -> Html:
    return tag("div", *children, class_="row")


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Html:
    body = (tag("tr", *(tag("td", cell) for cell in cells)) for cells in rows)
    return tag("table", tag("tr", *(tag("th", cell) for cell in header)) if header else "", *body)


def write_page(path: Path, title: str, *body: object) -> None:
    head = tag("head", tag("meta", charset="utf-8"), tag("title", title), tag("style", Html(STYLE)))
    with write_errors(path):
        path.write_text(
            "<!DOCTYPE html>" + tag("html", head, tag("body", tag("h1", title), *body), lang="en"), encoding="utf-8"
        )
