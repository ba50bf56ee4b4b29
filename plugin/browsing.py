"""Imagery that the user picks in a file dialog, or drops on a tab."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsMimeDataUtils, QgsSettings
from qgis.PyQt.QtWidgets import QFileDialog, QWidget

from .resources import tr

LAST_FOLDER = "bathyscope/imagery_folder"


def _remembered(paths: list[str]) -> list[str]:
    if paths:
        QgsSettings().setValue(LAST_FOLDER, str(Path(paths[0]).parent))
    return paths


def ask_for_files(parent: QWidget) -> list[str]:
    title = tr("Choose rasters, photos or sonar recordings")
    return _remembered(QFileDialog.getOpenFileNames(parent, title, QgsSettings().value(LAST_FOLDER, ""))[0])


def ask_for_folder(parent: QWidget) -> list[str]:
    """One, or none."""
    title = tr("Choose a folder of images, or the sonar's card")
    folder = QFileDialog.getExistingDirectory(parent, title, QgsSettings().value(LAST_FOLDER, ""))
    return _remembered([folder] if folder else [])


def dropped_files(event: Any) -> list[str]:
    """From a file manager, or from QGIS's browser."""
    paths = [url.toLocalFile() for url in event.mimeData().urls()]
    paths = paths or [entry.uri for entry in QgsMimeDataUtils.decodeUriList(event.mimeData())]
    return [path for path in paths if path and Path(path).exists()]


def input_parameters(paths: list[str]) -> dict[str, Any]:
    """As an algorithm's dialog would hold them."""
    if len(paths) == 1:
        return {"INPUT_FOLDER" if Path(paths[0]).is_dir() else "INPUT": paths[0]}
    return {"INPUT_MORE": paths} if paths else {}
