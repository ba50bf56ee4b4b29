"""The plugin: its provider, menu and toolbar."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsProject, QgsRasterLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAction

from ..processing_provider.provider import Provider
from . import environment, tasks
from .layers import likeliest_candidates
from .resources import icon, tr

MENU = "&Bathyscope"


class Plugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: Provider | None = None
        self.panel: Any = None
        self.actions: list[Any] = []

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        tasks.keep_dialogs_during_runs()
        entries = (
            (tr("Detect objects…"), "icon", lambda: self.open_dialog("detect")),
            (tr("Review candidates"), "review", self.open_panel),
            (tr("Plan the follow-up…"), None, lambda: self.open_dialog("followup")),
            (tr("Open the demo"), None, self.open_demo),
            (tr("Set up the engine…"), None, lambda: self.open_dialog("setup")),
        )
        for title, picture, slot in entries:
            action = QAction(title, self.iface.mainWindow())
            action.triggered.connect(slot)
            self.iface.addPluginToMenu(MENU, action)
            self.actions.append(action)
            if picture:
                action.setIcon(icon(picture))
                self.iface.addToolBarIcon(action)

    def unload(self) -> None:
        tasks.abandon_all()
        for action in self.actions:
            self.iface.removePluginMenu(MENU, action)
            self.iface.removeToolBarIcon(action)
        if self.panel is not None:
            self.panel.show_layer(None)
            self.iface.removeDockWidget(self.panel)
            self.panel.deleteLater()
        QgsApplication.processingRegistry().removeProvider(self.provider)

    def _ready(self) -> bool:
        if not environment.is_set_up():
            self.open_dialog("setup")
        return environment.is_set_up()

    def open_dialog(self, name: str) -> None:
        layers = [self.iface.activeLayer(), *QgsProject.instance().layerTreeRoot().checkedLayers()]
        raster = next((layer for layer in layers if isinstance(layer, QgsRasterLayer)), None)
        candidates = likeliest_candidates(self.iface.activeLayer(), self.panel and self.panel.layers.currentLayer())
        given = {"detect": {"INPUT": raster}, "followup": {"CANDIDATES": candidates}}.get(name, {})
        if name == "setup" or self._ready():
            tasks.ask(name, {k: v for k, v in given.items() if v is not None})

    def open_demo(self) -> None:
        if self._ready():
            self.iface.messageBar().pushInfo("Bathyscope", tr("Making the demo. It opens in a few seconds."))
            parameters = {"OUTPUT": str(environment.home() / "demo"), "OVERWRITE": True}
            tasks.start(self.iface, "demo", parameters, lambda results: self._open_project(Path(results["PROJECT"])))

    def _open_project(self, path: Path) -> None:
        """Stamped with this version of QGIS, which otherwise warns that the new project is an old one."""
        path.write_bytes(re.sub(rb'(?<=<qgis version=")[^"]*', Qgis.version().encode(), path.read_bytes(), count=1))
        self.iface.addProject(str(path))
        names = {"Discs": tr("Discs"), "Wrecks": tr("Wrecks"), "Side-scan (simulated)": tr("Side-scan (simulated)")}
        for layer in QgsProject.instance().mapLayers().values():
            layer.setName(names.get(layer.name()) or tr(layer.name()))
        QgsProject.instance().setDirty(False)

    def open_panel(self) -> None:
        from .review.panel import Panel

        if self.panel is None:
            self.panel = Panel(self.iface)
            self.iface.addTabifiedDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.panel)
        self.panel.setUserVisible(True)
        self.panel.take_active_layer()
