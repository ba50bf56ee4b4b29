"""A review must not be made on a layer that QGIS will delete."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from qgis.core import QgsDataProvider, QgsProcessingUtils, QgsProject, QgsVectorFileWriter, QgsVectorLayer

from ...bathyscope.jobs.spec import LAYER_MARK
from ...processing_provider.sources import file_of
from ..resources import tr
from .decisions import NotSaved


def is_temporary(layer: QgsVectorLayer) -> bool:
    path = file_of(layer)
    return layer.providerType() == "memory" or (
        path is not None and Path(QgsProcessingUtils.tempFolder()).resolve() in path.parents
    )


def keep(layer: QgsVectorLayer, folder: Path) -> Path:
    """Copy the layer to a new file in `folder`, with any coverage and record, and use that from now on."""
    folder.mkdir(parents=True, exist_ok=True)
    source = file_of(layer)
    path = next(path for number in range(1, 10**6) if not (path := folder / f"review_{number}.gpkg").exists())
    if source is not None and source.suffix.lower() == ".gpkg":
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(path)) as new:
            old.backup(new)
        uri = "|".join([str(path), *layer.source().split("|")[1:]])
    else:
        options = QgsVectorFileWriter.SaveVectorOptions()
        options.layerName, uri = "candidates", f"{path}{LAYER_MARK}candidates"
        error, message = QgsVectorFileWriter.writeAsVectorFormatV3(
            layer, str(path), QgsProject.instance().transformContext(), options
        )[:2]
        if error != QgsVectorFileWriter.WriterError.NoError:
            raise NotSaved(tr("Cannot write {path}: {cause}").format(path=path, cause=message))
    layer.setDataSource(uri, layer.name(), "ogr", QgsDataProvider.ProviderOptions())
    return path
