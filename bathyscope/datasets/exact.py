"""Keep what a line of YOLO-OBB cannot say, in one file beside the labels.

Such a line has no upright bounds, must stay inside the image, and cannot say that an object has no known direction.
The file gives the whole label for each line, so a line that someone edits later simply stands for itself.
"""

import json
from collections.abc import Mapping
from pathlib import Path

from bathyscope.datasets.sample import Label, label

EXACT_FILE = "oriented.json"

type ExactLabels = dict[str, dict[str, Label]]  # by the stem of the image, then by the coordinates as the line has them


def write_exact(root: Path, labels: Mapping[str, Mapping[str, Label]]) -> None:
    stored = {
        stem: {line: {"box": item.box, "corners": item.corners} for line, item in lines.items()}
        for stem, lines in labels.items()
    }
    (root / EXACT_FILE).write_text(json.dumps({"bathyscope_labels": stored}), encoding="utf-8")


def read_exact(root: Path) -> ExactLabels:
    """The labels have no names: the class is the line's."""
    if not (root / EXACT_FILE).is_file():
        return {}
    stored = json.loads((root / EXACT_FILE).read_bytes())
    return {
        stem: {line: label(None, item["box"], item["corners"]) for line, item in lines.items()}
        for stem, lines in stored.get("bathyscope_labels", {}).items()
    }
