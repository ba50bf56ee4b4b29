"""Move temporary results out of QGIS's reach, before a decision is made on them or a saved project refers to them."""

from __future__ import annotations

import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from qgis.core import (
    QgsApplication,
    QgsDataProvider,
    QgsFileUtils,
    QgsMapLayer,
    QgsProject,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from . import environment, runs
from .declarations import LAYER_MARK
from .layers import file_of, holds_candidates, is_in_temporary_folder, temporary_folder
from .record import Record
from .resources import tr


def _home_with_no_project() -> Path:
    return (environment.home() / "results").resolve()


def results_home() -> Path:
    """The project's folder. Not the demo's, which is replaced each time that it is opened."""
    home = Path(QgsProject.instance().homePath() or _home_with_no_project()).resolve()
    return _home_with_no_project() if environment.home().resolve() in home.parents else home


def unused_path(parent: Path, name: str) -> Path:
    paths = (parent / (name if number == 1 else f"{name}_{number}") for number in count(1))
    return next(path for path in paths if not path.exists())


def new_folder(name: str) -> Path:
    """For the results of one input: in the project's folder, or in the user's profile if there is none."""
    folder = unused_path(results_home(), f"{QgsFileUtils.stringToSafeFilename(name)}_results")
    folder.mkdir(parents=True)
    return folder


def new_result(name: str) -> Path:
    """A file in a folder of its own, for the search of that input."""
    return new_folder(name) / f"{QgsFileUtils.stringToSafeFilename(name)}.gpkg"


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def is_temporary(layer: QgsMapLayer) -> bool:
    return layer.providerType() == "memory" or is_in_temporary_folder(file_of(layer))


def _copy_file(source: str, target: str) -> None:
    """A GeoPackage is copied through SQLite, as its latest changes may still be in a journal beside it."""
    if not source.lower().endswith(".gpkg"):
        shutil.copy2(source, target)
        return
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def _point_at(layer: QgsMapLayer, uri: str, provider: str) -> None:
    crs = layer.crs()
    layer.setDataSource(uri, layer.name(), provider, QgsDataProvider.ProviderOptions())
    layer.setCrs(crs)


def _copy_folder(old: Path, new: Path) -> Path:
    journals = shutil.ignore_patterns("*.gpkg-wal", "*.gpkg-shm")
    shutil.copytree(old, new, ignore=journals, copy_function=_copy_file, dirs_exist_ok=True)
    layers = {layer: file_of(layer) for layer in QgsProject.instance().mapLayers().values()}
    moved = {layer: path for layer, path in layers.items() if path is not None and old in path.parents}
    for result in {path for layer, path in moved.items() if holds_candidates(layer)}:
        if (record := Record(result)).inputs:
            record.write_to_copy(new / result.relative_to(old), new.parent)
    for layer, path in moved.items():
        _, mark, rest = layer.source().partition("|")
        _point_at(layer, f"{new / path.relative_to(old)}{mark}{rest}", layer.providerType())
    return new


def _keep_folder(file: Path, home: Path) -> Path:
    """Each result in `home` has a folder of its own, where the engine also writes all that belongs to it."""
    try:
        return _copy_folder(home / file.relative_to(home).parts[0], new_folder(file.stem))
    except sqlite3.Error as error:
        raise OSError(tr("Cannot write {path}: {cause}").format(path=results_home(), cause=error)) from error


def _keep_features(layer: QgsVectorLayer) -> Path:
    path = new_folder(layer.name()) / "candidates.gpkg"
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerName = "candidates"
    transforms = QgsProject.instance().transformContext()
    error, cause = QgsVectorFileWriter.writeAsVectorFormatV3(layer, str(path), transforms, options)[:2]
    if error != QgsVectorFileWriter.WriterError.NoError:
        raise OSError(tr("Cannot write {path}: {cause}").format(path=path, cause=cause))
    _point_at(layer, f"{path}{LAYER_MARK}candidates", "ogr")
    return path.parent


def keep(layer: QgsMapLayer) -> Path:
    """Copy a temporary layer, with its coverage, record and pictures, and use the copies from now on.

    Returns their folder. Raises OSError.
    """
    file = file_of(layer)
    if file is None or file.parent == temporary_folder():
        return _keep_features(layer)
    return _keep_folder(file, temporary_folder())


def keep_all_runs() -> list[Path]:
    """Keep each temporary layer that one of our runs added. Returns the new folders."""
    layers = QgsProject.instance().layerTreeRoot().layerOrder()
    return [keep(layer) for layer in layers if layer.customProperty(runs.IS_OURS) and is_temporary(layer)]


def bring_into_project() -> list[Path]:
    """Copy the results that were made before the project had a folder, so that all can move together.

    Returns the new folders. A result that a job or an edit may still write to waits for the next time.
    """
    home, project = _home_with_no_project(), QgsProject.instance()
    layers = project.layerTreeRoot().layerOrder()
    is_edited = any(isinstance(layer, QgsVectorLayer) and layer.isEditable() for layer in layers)
    if results_home() == home or is_edited or QgsApplication.taskManager().countActiveTasks():
        return []
    files = (file_of(layer) for layer in layers if holds_candidates(layer))  # lazily, as each copy moves its layers
    return [_keep_folder(file, home) for file in files if file is not None and home in file.parents]
