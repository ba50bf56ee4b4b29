"""The page that shows how training went."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from bathyscope.inference.card import Card
from bathyscope.reports.charts import Axis, Chart, Series
from bathyscope.reports.rendering import write_template


def write_curves(path: Path, history: Sequence[Mapping[str, object]], card: Card, warnings: Sequence[str] = ()) -> None:
    """Each entry of `history` has a step and a loss, and ap50 and ap50_95 if it was validated."""

    def series(name: str, key: str) -> Series:
        return Series(name, np.array([(entry["step"], entry.get(key)) for entry in history], float).reshape(-1, 2))

    loss = series("loss", "loss")
    last_step, highest_loss = np.where(np.isfinite(loss.points), loss.points, 0).max(axis=0, initial=0)
    steps = Axis("step", high=last_step or 1)
    write_template(
        path,
        "curves.html",
        title=f"Training of {path.name.removesuffix('.curves.html')}",
        warnings=warnings,
        charts=[
            Chart(steps, Axis("training loss", high=1.05 * highest_loss or 1), [loss]),
            Chart(steps, Axis("on validation crops"), [series("AP50", "ap50"), series("AP50-95", "ap50_95")]),
        ],
        accuracy={"threshold": card.threshold, **card.accuracy},
        training={name: f"{value:g}" if isinstance(value, float) else value for name, value in card.training.items()},
    )
