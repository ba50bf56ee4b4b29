from pathlib import Path

from bathyscope.reports.rendering import write_tables
from bathyscope.reports.tables import Table


def test_a_users_text_stays_text():
    text = "<b>Łódź</b> & {{ 7 * 7 }}\x00\udcff"
    write_tables(Path("page.html"), text, [Table([text], [[text]], text)], [text])
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("&lt;b&gt;Łódź&lt;/b&gt; &amp; {{ 7 * 7 }}<") == 6 and "<b>" not in page


def test_a_page_and_a_terminal_show_the_same_cells():
    table = Table(("level", "F1", "count"), [("clear", 0.12345, 7), ("severe", float("nan"), None)], "Scores")
    write_tables(Path("page.html"), "Title", [table])
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<td>clear</td><td>0.123</td><td>7</td>" in page and "<td>severe</td><td>-</td><td>-</td>" in page
    assert table.as_text() == "Scores:\nlevel   F1     count\nclear   0.123  7\nsevere  -      -"
