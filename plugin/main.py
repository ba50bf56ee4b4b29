"""The plugin: its provider, menu, toolbar and docks."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsMapLayer, QgsProject
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAction

from ..processing_provider.provider import Provider
from . import environment, keeping, runs, tasks
from .layers import holds_candidates
from .resources import icon, tr
from .review.edits import EditFollower

MENU = "&Bathyscope"
WATERFALL_HEIGHT_PX = 360


class Plugin:
    """The docks are made, and their modules imported, on first use, so that QGIS starts no slower."""

    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: Provider | None = None
        self.dock: Any = None
        self.waterfall: Any = None
        self.actions: list[Any] = []
        self._edit_follower: EditFollower | None = None

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        tasks.keep_dialogs_during_runs()
        entries = (
            (tr("Search imagery"), "icon", self.open_search),
            (tr("Review candidates"), "review", self.open_review),
            (tr("Hand over"), None, self.open_handover),
            (tr("Teach a new object"), None, self.open_teaching),
            (tr("Waterfall"), None, self.open_waterfall),
            (tr("Open the demo"), None, self.open_demo),
            (tr("Set up the engine…"), None, lambda: tasks.ask("setup", {})),
        )
        for title, picture, command in entries:
            action = QAction(title, self.iface.mainWindow())
            action.triggered.connect(lambda _=False, command=command: command())
            self.iface.addPluginToMenu(MENU, action)
            self.actions.append(action)
            if picture:
                action.setIcon(icon(picture))
                self.iface.addToolBarIcon(action)
        QgsProject.instance().writeProject.connect(self._keep_temporary_results)
        runs.events.shown.connect(self._offer_for_review)
        self._edit_follower = EditFollower()

    def unload(self) -> None:
        tasks.abandon_all()
        if self._edit_follower is not None:  # there is none without a desktop
            self._edit_follower.deleteLater()
            QgsProject.instance().writeProject.disconnect(self._keep_temporary_results)
            runs.events.shown.disconnect(self._offer_for_review)
        for action in self.actions:
            self.iface.removePluginMenu(MENU, action)
            self.iface.removeToolBarIcon(action)
            action.deleteLater()
        for dock in filter(None, (self.waterfall, self.dock)):
            dock.close_down()
            self.iface.removeDockWidget(dock)
            dock.deleteLater()
        QgsApplication.processingRegistry().removeProvider(self.provider)

    def _keep_temporary_results(self, _: Any) -> None:
        """QGIS announces that it writes the project before it writes down where each layer is."""
        try:
            folders = [*keeping.keep_all_runs(), *keeping.bring_into_project()]
        except OSError as error:
            tasks.tell(self.iface, str(error), Qgis.MessageLevel.Critical)
            return
        for folder in folders:
            tasks.tell(self.iface, tr("The result is now kept in {path}").format(path=folder))

    def _offer_for_review(self, layer: QgsMapLayer) -> None:
        if self.dock is not None and self.dock.isVisible() and holds_candidates(layer):
            self.dock.offer_for_review(layer)

    def _the_dock(self) -> Any:
        from .dock import Dock

        if self.dock is None:
            self.dock = Dock(self.iface)
            self.dock.workspace.waterfall_wanted.connect(self.open_waterfall)
            self.iface.addTabifiedDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
            self.iface.mainWindow().resizeDocks([self.dock], [self.dock.wanted_width()], Qt.Orientation.Horizontal)
        return self.dock

    def open_search(self) -> None:
        from .pages.search import SearchPage

        self._the_dock().open_page(SearchPage)

    def open_review(self) -> None:
        self._the_dock().review(self.iface.activeLayer())

    def open_handover(self) -> None:
        from .pages.handover import HandOverPage

        self.open_review()
        self.dock.open_page(HandOverPage)

    def open_teaching(self) -> None:
        from .teach.page import TeachPage

        self._the_dock().open_page(TeachPage)

    def open_waterfall(self, source: str = "") -> None:
        from .waterfall.dock import WaterfallDock

        if self._the_dock().workspace.decisions is None:
            self.open_review()
        if self.waterfall is None:
            self.waterfall = WaterfallDock(self.dock.workspace)
            self.iface.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.waterfall)
            self.iface.mainWindow().resizeDocks([self.waterfall], [WATERFALL_HEIGHT_PX], Qt.Orientation.Vertical)
        self.waterfall.setUserVisible(True)
        self.waterfall.show_source(source)

    def open_demo(self) -> None:
        if not environment.is_set_up():
            self.open_search()  # which says what is missing
            return
        tasks.tell(self.iface, tr("Making the demo. It opens in a few seconds."))
        parameters = {"OUTPUT": str(environment.home() / "demo"), "OVERWRITE": True}
        tasks.start(self.iface, "demo", parameters, lambda results: self._open_project(Path(results["PROJECT"])))

    def _open_project(self, path: Path) -> None:
        """Stamped with this version of QGIS, which otherwise warns that the new project is an old one."""
        path.write_bytes(re.sub(rb'(?<=<qgis version=")[^"]*', Qgis.version().encode(), path.read_bytes(), count=1))
        self.iface.addProject(str(path))
        for layer in QgsProject.instance().mapLayers().values():
            layer.setName(tr(layer.name()))
        QgsProject.instance().setDirty(False)
        self.open_review()
