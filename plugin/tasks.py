"""Run an algorithm from a menu, a button or a key: in the background, or through its dialog."""

from __future__ import annotations

from html import escape
from typing import Any, Callable

from qgis import processing
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
    QgsTask,
)
from qgis.gui import QgisInterface
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, pyqtSignal
from qgis.PyQt.QtWidgets import QApplication

KEEPER_NAME = "BathyscopeDialogKeeper"
# The rows of a batch are hidden tasks, which QGIS does not announce. One proxy stands for them all.
TASKS_OF_DIALOGS = ("QgsProcessingAlgRunnerTask", "QgsProxyProgressTask")
_dialogs: list[Any] = []
_running: list[BackgroundRun] = []


def tell(iface: QgisInterface, text: str, level: Qgis.MessageLevel = Qgis.MessageLevel.Info) -> None:
    iface.messageBar().pushMessage("Bathyscope", escape(text), level)


def ask(name: str, parameters: dict[str, Any]) -> Any:
    """Open the algorithm's dialog, and return it at once."""
    dialog = processing.createAlgorithmDialog(f"bathyscope:{name}", parameters)
    _dialogs[:] = [*(other for other in _dialogs if not sip.isdeleted(other)), dialog]
    dialog.show()
    return dialog


def outlive_python(held: Any) -> None:
    """Keep an object that QGIS points at from Python's collector, also after the plugin is unloaded."""
    sip.transferto(held, held)


class _DialogKeeper(QObject):
    """A task works with the context of the dialog that started it, and only Python keeps that dialog alive.

    Closed during the run, the dialog would be collected, and QGIS would crash when the task ends.
    """

    def __init__(self) -> None:
        manager = QgsApplication.taskManager()
        super().__init__(manager)
        self.setObjectName(KEEPER_NAME)
        self._dialogs: dict[int, list[Any]] = {}  # by task
        manager.taskAdded.connect(self._keep)
        outlive_python(self)

    def _keep(self, task_id: int) -> None:
        manager = QgsApplication.taskManager()
        task = manager.task(task_id)
        if task is not None and any(map(task.inherits, TASKS_OF_DIALOGS)):
            self._dialogs[task_id] = [one for one in QApplication.allWidgets() if hasattr(one, "runAlgorithm")]
        self._dialogs = {key: held for key, held in self._dialogs.items() if manager.task(key) is not None}


def keep_dialogs_during_runs() -> None:
    """This stays in force after the plugin is unloaded, because its dialogs may stay open."""
    if QgsApplication.taskManager().findChild(QObject, KEEPER_NAME) is None:
        _DialogKeeper()


class _Feedback(QgsProcessingFeedback):
    """Remembers what a dialog would show in its log."""

    informed = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.errors.append(error)

    def pushInfo(self, info: str) -> None:
        self.informed.emit(info)

    def pushWarning(self, warning: str) -> None:
        self.warnings.append(warning)


class BackgroundRun(QObject):
    """Starts at once. Sends `succeeded` or `failed` unless it is cancelled, and then `ended` in any case."""

    succeeded = pyqtSignal(dict)
    failed = pyqtSignal(str)
    ended = pyqtSignal()

    def __init__(self, name: str, parameters: dict[str, Any], is_quiet: bool = False) -> None:
        """A quiet run does not show among QGIS's tasks."""
        super().__init__()
        self.feedback = _Feedback()
        self._context = QgsProcessingContext()
        self._context.setProject(QgsProject.instance())
        algorithm = QgsApplication.processingRegistry().algorithmById(f"bathyscope:{name}")
        flags = QgsTask.Flag.CanCancel | QgsTask.Flag.Silent  # whoever starts it says what came of it
        if is_quiet:
            flags |= QgsTask.Flag.Hidden | QgsTask.Flag.CancelWithoutPrompt
        task = QgsProcessingAlgRunnerTask(algorithm, parameters, self._context, self.feedback, flags)
        task.executed.connect(self._finish)
        outlive_python(self)  # the task uses its context and feedback
        _running.append(self)
        QgsApplication.taskManager().addTask(task)

    def cancel(self) -> None:
        self.feedback.cancel()

    def load_layers(self) -> None:
        """As a dialog does after a run."""
        for uri in self._context.layersToLoadOnCompletion():
            arranger = self._context.layerToLoadOnCompletionDetails(uri).postProcessor()
            arranger.postProcessLayer(None, self._context, self.feedback)

    def _finish(self, successful: bool, results: dict[str, Any]) -> None:
        _running.remove(self)
        if not self.feedback.isCanceled():
            if successful:
                self.succeeded.emit(results)
            else:
                self.failed.emit("\n".join(self.feedback.errors))
        self.ended.emit()
        self.deleteLater()


def start(
    iface: QgisInterface, name: str, parameters: dict[str, Any], then: Callable[[dict[str, Any]], None]
) -> BackgroundRun:
    """Calls `then` with the results, or shows the error in the message bar."""
    run = BackgroundRun(name, parameters)
    run.succeeded.connect(then)
    run.failed.connect(lambda error: tell(iface, error, Qgis.MessageLevel.Critical))
    return run


def abandon_all() -> None:
    """Cancel the runs that `BackgroundRun` started, and let none of them call back."""
    for run in _running:
        run.blockSignals(True)
        run.feedback.blockSignals(True)
        run.cancel()
