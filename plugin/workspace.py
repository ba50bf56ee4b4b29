"""What the tabs of the dock share."""

from __future__ import annotations

from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import QObject, pyqtSignal
from qgis.PyQt.QtWidgets import QWidget

from .review.decisions import Decisions


class Workspace(QObject):
    """The tabs and the waterfall know it, and not each other."""

    review_wanted = pyqtSignal(object)  # a layer to open in the Review tab
    result_changed = pyqtSignal()  # `decisions` is another, or was read again
    decided = pyqtSignal()  # candidates changed their status, class or note
    candidate_wanted = pyqtSignal(int)  # the feature id of a candidate to go to, which may just have been changed
    candidate_shown = pyqtSignal(int)  # the new `current_id`
    waterfall_wanted = pyqtSignal(str)  # the source to show; empty for the candidate's own
    library_changed = pyqtSignal()

    def __init__(self, iface: QgisInterface, parent: QObject) -> None:
        super().__init__(parent)
        self.iface = iface
        self.decisions: Decisions | None = None  # of the result under review
        self.current_id: int | None = None  # the feature id of the candidate in the preview


class Page(QWidget):
    """A tab of the dock. To add one, subclass this and list it in `dock.PAGES`."""

    def __init__(self, workspace: Workspace, title: str) -> None:
        super().__init__()
        self.workspace = workspace
        self.iface = workspace.iface
        self.title = title

    def close_down(self) -> None:
        """Called as the plugin is unloaded, to take back whatever the tab has put on the map."""
