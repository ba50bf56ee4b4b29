"""Run an algorithm from a menu or a key: in the background, or through its dialog."""

from __future__ import annotations

from contextlib import suppress
from html import escape
from typing import Any, Callable

from qgis import processing
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
)
from qgis.gui import QgisInterface

_running: list[Any] = []  # a task does not keep its context and feedback alive


class _Feedback(QgsProcessingFeedback):
    error = ""

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.error = error


def ask(name: str, parameters: dict[str, Any]) -> None:
    with suppress(RuntimeError):  # QGIS raises it for a dialog that is closed while a later one is open
        processing.execAlgorithmDialog(f"bathyscope:{name}", parameters)


def start(iface: QgisInterface, name: str, parameters: dict[str, Any], then: Callable[[dict[str, Any]], None]) -> None:
    context, feedback = QgsProcessingContext(), _Feedback()
    context.setProject(QgsProject.instance())
    task = QgsProcessingAlgRunnerTask(
        QgsApplication.processingRegistry().algorithmById(f"bathyscope:{name}"), parameters, context, feedback
    )
    kept = (task, context, feedback)

    def finished(successful: bool, results: dict[str, Any]) -> None:
        _running.remove(kept)
        if successful:
            then(results)
        elif not feedback.isCanceled():
            iface.messageBar().pushCritical("Bathyscope", escape(feedback.error))

    _running.append(kept)
    task.executed.connect(finished)
    QgsApplication.taskManager().addTask(task)
