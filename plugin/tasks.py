"""Run an algorithm in the background, from a menu or a key."""

from __future__ import annotations

from html import escape
from typing import Any, Callable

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
