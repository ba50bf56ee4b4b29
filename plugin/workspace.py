"""What the tabs of the dock share."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from qgis.core import Qgis
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import QObject, pyqtSignal
from qgis.PyQt.QtWidgets import QWidget

from . import keeping, tasks
from .layers import file_of
from .review.decisions import Decisions, NotSaved

IN_USE_S = 30


class Workspace(QObject):
    """The tabs and the waterfall know it, and not each other."""

    review_wanted = pyqtSignal(object)  # a layer to open in the Review tab
    result_wanted = pyqtSignal(object)  # the same, but the tab in front stays
    undecided_wanted = pyqtSignal(object)  # a layer whose review should go to its first undecided candidate
    result_changed = pyqtSignal()  # `decisions` is another, or was read again
    decided = pyqtSignal()  # candidates changed their status, class or note
    edited = pyqtSignal(object)  # a list of the candidates that another tab has added, changed or removed
    candidate_wanted = pyqtSignal(int)  # the feature id of a candidate to go to, which may just have been changed
    candidate_shown = pyqtSignal(int)  # the new `current_id`
    waterfall_wanted = pyqtSignal(str)  # the source to show; empty for the candidate's own
    teaching_wanted = pyqtSignal(object, str)  # imagery to start on, as parameters, and its name
    library_changed = pyqtSignal()

    def __init__(self, iface: QgisInterface, parent: QObject) -> None:
        super().__init__(parent)
        self.iface = iface
        self.decisions: Decisions | None = None  # of the result under review
        self.current_id: int | None = None  # the feature id of the candidate in the preview

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Tells the user if the block could not write."""
        try:
            yield
        except (NotSaved, OSError) as error:
            tasks.tell(self.iface, str(error), Qgis.MessageLevel.Critical)

    def beside_result(self, ending: str) -> Path:
        """A file that is named after the result under review."""
        file = self.decisions and file_of(self.decisions.layer)
        return file.with_name(file.stem + ending) if file else keeping.results_home() / f"contacts{ending}"


class Page(QWidget):
    """A tab of the dock. To add one, subclass this and list it in `dock.PAGES`."""

    def __init__(self, workspace: Workspace, title: str) -> None:
        super().__init__()
        self.workspace = workspace
        self.iface = workspace.iface
        self.title = title
        self._last_decision_s = -math.inf

    def note_decision(self) -> None:
        self._last_decision_s = time.monotonic()

    def rest(self) -> None:
        """The user has turned to something else, so a new result may take the dock."""
        self._last_decision_s = -math.inf

    def is_in_use(self) -> bool:
        """Whether the user has just made a decision, and so may be about to make the next."""
        return self.isVisible() and time.monotonic() - self._last_decision_s < IN_USE_S

    def close_down(self) -> None:
        """Called as the plugin is unloaded, to take back whatever the tab has put on the map."""
