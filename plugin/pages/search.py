"""The Search tab: imagery, what to look for, and a forecast of what the search will take."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsMapLayer,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsReferencedRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QVBoxLayout, QWidget

from .. import environment, keeping, runs, tasks
from ..browsing import ask_for_files, ask_for_folder, dropped_files, input_parameters
from ..layers import file_of, holds_candidates, is_web, visible_rasters
from ..models import ModelEntry, title_of
from ..resources import tr, tr_plural
from ..sameness import Search
from ..widgets import DropDown, LayerChooser, RunStatus, button, paragraph, row, scrolling
from ..workspace import Page, Workspace
from .questions import Questions, settings_named_in, with_labels

SETTLING_MS = 200


def _is_area(layer: QgsMapLayer) -> bool:
    is_polygons = isinstance(layer, QgsVectorLayer) and layer.geometryType() == Qgis.GeometryType.Polygon
    return is_polygons and not layer.customProperty(runs.IS_OURS)


def _is_chart(layer: QgsMapLayer) -> bool:
    return isinstance(layer, QgsVectorLayer) and not layer.customProperty(runs.IS_OURS)


class SearchPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Search"))
        self._files: list[str] = []
        self._entries: dict[str, ModelEntry] = {}
        self._model_picked_by_user = False
        self._asking: tasks.BackgroundRun | None = None
        self._outputs: dict[str, Path] = {}  # by key, of searches that did not end, so that they resume
        self._settling = QTimer(self)
        self._settling.setSingleShot(True)
        self._settling.setInterval(SETTLING_MS)
        self._make_widgets()
        self._lay_out()
        self.setAcceptDrops(True)
        self._settling.timeout.connect(self._ask_engine)
        self.imagery.changed.connect(self._take_layer)
        self.area.changed.connect(self._renew)
        self.only_view.toggled.connect(self._show_forecast)
        self.model.activated.connect(self._pick_model)
        self.model.currentIndexChanged.connect(self._show_forecast)
        self.questions.answered.connect(self._show_forecast)
        self.status.busy_changed.connect(self._show_forecast)
        workspace.library_changed.connect(self._renew)
        QgsProject.instance().cleared.connect(self.status.forget)

    def _make_widgets(self) -> None:
        self.imagery = LayerChooser(lambda layer: isinstance(layer, QgsRasterLayer), tr("Choose a layer"))
        self.files_button = button(tr("Files…"), lambda: self.take_files(ask_for_files(self)))
        self.folder_button = button(tr("Folder or card…"), lambda: self.take_files(ask_for_folder(self)))
        self.chosen_files = paragraph()
        self.chosen_files.hide()
        self.model = DropDown()
        self._offer_models([])
        self.questions = Questions()
        self.area = LayerChooser(_is_area, tr("All of the imagery"))
        self.only_view = QCheckBox(tr("Only what the map shows"))
        self.chart = LayerChooser(_is_chart, tr("No chart"))
        self.chart.setToolTip(tr("Charted or surveyed objects. Each is matched to at most one candidate."))
        self.earlier = LayerChooser(holds_candidates, tr("No earlier search"))
        self.earlier.setToolTip(tr("Marks what is new, still there, or gone since that search."))
        self.accuracy = QDoubleSpinBox()
        self.accuracy.setRange(0, 1000)
        self.accuracy.setDecimals(1)
        self.accuracy.setSuffix(" m")
        self.accuracy.setSpecialValueText(tr("As recorded, or a cautious figure"))
        self.accuracy.setToolTip(tr("How far the imagery itself may be off: the radius that holds 95% of positions."))
        self.forecast = paragraph()
        self.set_up_button = button(tr("Set up the engine…"), self._set_up, is_main=True)
        self.teach_button = button(tr("Teach a new object on this imagery"), self._teach, is_main=True)
        self.search_button = button(tr("Start the search"), self.search, is_main=True)
        self.more_button = button(tr("More settings…"), lambda: tasks.ask("detect", self._parameters()))
        self.status = RunStatus()

    def _lay_out(self) -> None:
        content = QWidget()
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(tr("Imagery"), self.imagery)
        form.addRow("", row(self.files_button, self.folder_button))
        form.addRow(self.chosen_files)
        form.addRow(tr("Look for"), self.model)
        form.addRow(tr("Area"), self.area)
        form.addRow("", self.only_view)
        form.addRow(tr("Chart"), self.chart)
        form.addRow(tr("Compare with"), self.earlier)
        form.addRow(tr("Accuracy"), self.accuracy)
        layout = QVBoxLayout(content)
        layout.addLayout(form)
        layout.addWidget(self.forecast)
        layout.addWidget(self.questions)
        layout.addWidget(self.set_up_button)
        layout.addWidget(self.teach_button)
        layout.addLayout(row(self.search_button, self.more_button))
        layout.addWidget(self.status)
        layout.addStretch()
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(scrolling(content))

    def showEvent(self, event: Any) -> None:
        if not self._files and self.imagery.layer() is None:
            rasters = [self.iface.activeLayer(), *visible_rasters()]
            usable = (one for one in rasters if isinstance(one, QgsRasterLayer) and not is_web(one))
            self.imagery.choose(next((one for one in usable if not one.customProperty(runs.IS_OURS)), None))
        if not self._entries:
            self._renew()

    def dragEnterEvent(self, event: Any) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dropEvent(self, event: Any) -> None:
        self.take_files(dropped_files(event))

    def take_files(self, paths: list[str]) -> None:
        """They take the place of a layer, and are never added to it."""
        if not paths:
            return
        self.imagery.choose(None)
        self._set_imagery(paths)

    def _take_layer(self) -> None:
        layer = self.imagery.layer()
        self.only_view.setChecked(layer is not None and is_web(layer) and self.area.layer() is None)
        self._set_imagery([])

    def _set_imagery(self, files: list[str]) -> None:
        self._files = files
        text = "".join(files[:1])
        if len(files) > 1:
            others = len(files) - 1
            text = tr_plural("{path} and {count} more file", "{path} and {count} more files", others)
            text = text.format(path=files[0], count=others)
        self.chosen_files.setText(text)
        self.chosen_files.setVisible(bool(files))
        self._model_picked_by_user = False
        self.status.forget()
        self.questions.forget()
        self._renew()

    def _input(self) -> Any:
        return self._files or self.imagery.layer()

    def _set_up(self) -> None:
        tasks.ask("setup", {}).algorithmFinished.connect(self.workspace.library_changed)

    def _pick_model(self) -> None:
        self._model_picked_by_user = True
        self._show_forecast()

    def _renew(self) -> None:
        """What was said of other imagery must not stand while the engine looks at this."""
        if self._asking is not None:
            self._asking.cancel()
            self._asking = None
        self._settling.start()
        self._show_forecast()

    def _ask_engine(self) -> None:
        if environment.is_set_up():
            layer = self.imagery.layer()
            is_a_file = layer is None or file_of(layer) is not None  # any other would have to be fetched first
            given = {"INPUT": self._input(), "MASK": self.area.layer()} if is_a_file else {}
            self._asking = tasks.BackgroundRun("models", given, is_quiet=True)
            self._asking.succeeded.connect(self._take_answer)
            self._asking.failed.connect(self._take_refusal)
        self._show_forecast()

    def _offer_models(self, entries: list[ModelEntry]) -> None:
        """The prompt is an entry, because Qt 5 does not draw a list's placeholder."""
        self.model.offer([(tr("Choose a model"), None), *((title_of(entry), entry["name"]) for entry in entries)])

    def _take_answer(self, results: dict[str, Any]) -> None:
        self._asking = None
        entries = json.loads(results["DETAILS"])["models"]
        for entry in entries:
            entry["forecast"] = with_labels(entry.get("forecast", ""))
            if "vertical" in settings_named_in(entry["forecast"]):  # it is a depth grid, with an open question
                entry["suits"] = True
        entries.sort(key=lambda entry: not entry.get("suits"))
        self._entries = {entry["name"]: entry for entry in entries}
        self._offer_models(entries)
        if not self._model_picked_by_user:
            self.model.setCurrentIndex(1 if entries[0].get("suits") else 0)
        self._show_forecast()

    def _take_refusal(self, error: str) -> None:
        self._asking = None
        self._entries = {}  # their forecasts were for other imagery
        self._show_forecast()
        self.forecast.setText(error)

    def is_waiting(self) -> bool:
        return self._asking is not None or self._settling.isActive()

    def _lacks_a_model(self) -> bool:
        has_answer = bool(self._input() and self._entries) and not self.is_waiting()
        return has_answer and not any(entry.get("suits", True) for entry in self._entries.values())

    def _forecast_text(self) -> str:
        if not environment.is_set_up():
            return tr("Bathyscope searches with an engine of its own, which is installed once.")
        if not self._input():
            return tr("Choose imagery, or drop it here: a sonar's card, an orthophoto, a depth grid or photos.")
        if self.is_waiting():
            return tr("Looking at the imagery…")
        entry = self._entries.get(self.model.currentData(), {})
        sentences = [entry.get("forecast", "")]
        if self.questions.asked_in(sentences[0]) and not self.questions.is_open(sentences[0]):
            return ""
        if self.only_view.isChecked() and sentences[0]:
            sentences.append(tr("That is for all of it. Only the part that the map shows will be searched."))
        if self._lacks_a_model():
            sentences.append(tr("⚠ No model in the library was made for imagery like this."))
        elif not entry.get("suits", True):
            sentences.append(tr("⚠ This model was not made for imagery like this."))
        return "\n".join(filter(None, sentences))

    def _show_forecast(self) -> None:
        self.forecast.setText(self._forecast_text())
        self.questions.show_those_in(self.forecast.text())
        self.set_up_button.setVisible(not environment.is_set_up())
        self.teach_button.setVisible(self._lacks_a_model())
        has_model = self.model.currentIndex() > 0 and (self._model_picked_by_user or not self.is_waiting())
        self.search_button.setEnabled(bool(self._input()) and has_model and self.status.run is None)

    def _parameters(self) -> dict[str, Any]:
        canvas = self.iface.mapCanvas()
        view = QgsReferencedRectangle(canvas.extent(), canvas.mapSettings().destinationCrs())
        parameters = {
            "INPUT": self.imagery.layer(),
            "MODEL": self.model.currentData(),
            "MASK": self.area.layer(),
            "EXTENT": view if self.only_view.isChecked() else None,
            "REFERENCE": self.chart.layer(),
            "EARLIER": self.earlier.layer(),
            "ACCURACY": self.accuracy.value() or None,
            **self.questions.parameters(),
            **input_parameters(self._files),
        }
        return {name: given for name, given in parameters.items() if given is not None}

    def _imagery_name(self) -> str:
        return (Path(self._files[0]).stem if self._files else self.imagery.layer().name()) or "card"

    def _output_for(self, search: Search) -> Path:
        """The same search goes to the same file again, which keeps its review."""
        for layer in search.results():
            if layer is not self.earlier.layer() and (file := file_of(layer)) is not None:
                return file
        if search.key not in self._outputs or self._outputs[search.key].exists():
            self._outputs[search.key] = keeping.new_result(self._imagery_name())
        self._outputs[search.key].parent.mkdir(parents=True, exist_ok=True)
        return self._outputs[search.key]

    def _teach(self) -> None:
        imagery = input_parameters(self._files) or {"INPUT": self.imagery.layer().id()}
        self.workspace.teaching_wanted.emit(imagery, self._imagery_name())

    def search(self) -> None:
        parameters = self._parameters()
        search = Search(self._files, parameters)
        try:
            output = self._output_for(search)
        except OSError as error:
            self.status.text.setText(str(error))
            return
        parameters["OUTPUT"] = QgsProcessingOutputLayerDefinition(str(output), QgsProject.instance())
        run = self.status.start("detect", parameters)
        run.succeeded.connect(lambda _: run.load_layers())
        run.succeeded.connect(lambda results: self._open(output, search, results["MESSAGE"], run.feedback.warnings))
        run.failed.connect(lambda error: self._open_incomplete(output, search, error))
        run.ended.connect(lambda: keeping.remove_if_empty(output.parent))

    def _open(self, output: Path, search: Search, summary: str, warnings: list[str]) -> None:
        if (layer := runs.candidates_in(output)) is None:
            return
        is_new = not search.made(layer)
        search.mark(layer)
        if is_new:
            self._hide_earlier_result()
            runs.add_imagery(layer)
            canvas, layer_id = self.iface.mapCanvas(), layer.id()
            QTimer.singleShot(SETTLING_MS, lambda: runs.zoom_to_run(canvas, layer_id))  # once the project has its CRS
        self.questions.show_those_in("\n".join(warnings))
        tasks.tell(self.iface, summary)
        for warning in warnings[:1]:  # this tab lists them all
            tasks.tell(self.iface, warning, Qgis.MessageLevel.Warning)
        if layer.featureCount():
            self.workspace.review_wanted.emit(layer)

    def _hide_earlier_result(self) -> None:
        """QGIS draws names above all imagery, so its names would stand beside the new candidates."""
        if (node := QgsProject.instance().layerTreeRoot().findLayer(self.earlier.currentData() or "")) is not None:
            node.setItemVisibilityChecked(False)

    def _open_incomplete(self, output: Path, search: Search, error: str) -> None:
        """The tab stays in front, so that the user reads what was not searched."""
        if not self.isVisible():
            tasks.tell(self.iface, error.partition("\n")[0], Qgis.MessageLevel.Critical)
        self.questions.show_those_in(error)
        if settings_named_in(error) - self.questions.asked_in(error):
            where = tr("That setting is under “More settings…”, among the advanced parameters.")
            self.status.text.setText(f"{self.status.text.text()}\n\n{where}")
        if (layer := runs.candidates_in(output)) is not None:
            search.mark(layer)
