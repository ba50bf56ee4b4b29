from pathlib import Path

import pytest

from bathyscope.inference.card import Card
from bathyscope.training.curves import write_curves


@pytest.mark.parametrize("losses", [[], [2.0], [float("nan"), float("inf")], [3.0, 2.0, 1.0]])
def test_any_history_gives_a_page_with_its_warnings(losses):
    history = [{"step": step, "loss": loss, "ap50": 0.5, "ap50_95": None} for step, loss in enumerate(losses)]
    write_curves(Path("m.curves.html"), history, Card("compact", ("disc",), threshold=0.375), ["F1 is <0.1."])
    page = Path("m.curves.html").read_text(encoding="utf-8")
    assert "Training of m<" in page and "F1 is &lt;0.1." in page and "0.375" in page
    assert page.count("<svg") == 2 and "nan" not in page
