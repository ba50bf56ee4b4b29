"""The page that shows how training went."""

from pathlib import Path

import numpy as np

from bathyscope.inference.card import Card
from bathyscope.reports.charts import chart
from bathyscope.reports.page import row, table, tag, write_page


def write_curves(path: Path, history: list[dict[str, float]], card: Card) -> None:
    def series(key: str) -> np.ndarray:
        return np.array([(entry["step"], entry[key]) for entry in history])

    steps, dots = (0, history[-1]["step"]), ("loss", "AP50", "AP50-95") if len(history) == 1 else ()
    write_page(
        path,
        f"Training of {path.name.removesuffix('.curves.html')}",
        row(
            chart(
                "step",
                "training loss",
                {"loss": series("loss")},
                steps,
                (0, 1.05 * series("loss")[:, 1].max() + 1e-9),
                dots,
            ),
            chart(
                "step", "on validation crops", {"AP50": series("ap50"), "AP50-95": series("ap50_95")}, steps, dots=dots
            ),
        ),
        tag("h2", "The exported model"),
        row(
            table((), [("threshold", card.threshold), *card.accuracy.items()]),
            table((), [(k, f"{v:g}" if isinstance(v, float) else v) for k, v in card.training.items()]),
        ),
    )
