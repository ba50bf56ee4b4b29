"""The one dock, with a tab for each step from the search to the boat."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsMapLayer, QgsProject
from qgis.gui import QgisInterface, QgsDockWidget
from qgis.PyQt.QtWidgets import QTabWidget

from .layers import likeliest_candidates
from .pages.handover import HandOverPage
from .pages.library import LibraryPage
from .pages.search import SearchPage
from .review.page import ReviewPage
from .teach.page import TeachPage
from .workspace import Page, Workspace

PAGES: tuple[type[Any], ...] = (SearchPage, ReviewPage, HandOverPage, TeachPage, LibraryPage)
WIDTH_IN_CHARACTERS = 66


class Dock(QgsDockWidget):
    def __init__(self, iface: QgisInterface) -> None:
        super().__init__("Bathyscope")
        self.setObjectName("Bathyscope")
        self.workspace = Workspace(iface, self)
        self.pages: dict[type[Page], Any] = {kind: kind(self.workspace) for kind in PAGES}
        self.tabs = QTabWidget()
        for page in self.pages.values():
            self.tabs.addTab(page, page.title)
        self.setWidget(self.tabs)
        self.workspace.review_wanted.connect(self._review_unless_in_use)
        self.workspace.teaching_wanted.connect(self._teach)
        QgsProject.instance().readProject.connect(self._offer_a_result)
        self._offer_a_result()

    def wanted_width(self) -> int:
        return int(WIDTH_IN_CHARACTERS * self.fontMetrics().horizontalAdvance("0"))

    def open_page(self, kind: type[Page]) -> Any:
        self.setUserVisible(True)
        self.tabs.setCurrentWidget(self.pages[kind])
        return self.pages[kind]

    def review(self, layer: QgsMapLayer | None) -> None:
        """That layer if it holds candidates, or else the likeliest."""
        page = self.open_page(ReviewPage)
        page.chooser.choose(likeliest_candidates(layer, page.chooser.layer()))
        page.grid.setFocus()

    def _offer_a_result(self) -> None:
        chooser = self.pages[ReviewPage].chooser
        chooser.choose(likeliest_candidates(chooser.layer()))

    def _teach(self, imagery: dict[str, Any], name: str) -> None:
        self.open_page(TeachPage).start(imagery, name)

    def _is_in_use(self) -> bool:
        return any(page.is_in_use() for page in self.pages.values())

    def _review_unless_in_use(self, layer: QgsMapLayer) -> None:
        if not self._is_in_use():
            self.review(layer)

    def offer_for_review(self, layer: QgsMapLayer) -> None:
        """A new result takes the Review tab, but not from under the user's keys."""
        if not self._is_in_use():
            self.pages[ReviewPage].chooser.choose(layer)

    def close_down(self) -> None:
        for page in self.pages.values():
            page.close_down()
