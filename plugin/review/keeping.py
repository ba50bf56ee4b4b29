"""A review must not be made on a layer that QGIS will delete."""

from __future__ import annotations

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from qgis.core import QgsDataProvider, QgsProcessingUtils, QgsProject, QgsVectorFileWriter, QgsVectorLayer

from ...processing_provider.sources import file_of
from ..declarations import LAYER_MARK
from ..resources import tr
from .decisions import NotSaved
from .imagery import read_record


def is_temporary(layer: QgsVectorLayer) -> bool:
    path = file_of(layer)
    return layer.providerType() == "memory" or (
        path is not None and Path(QgsProcessingUtils.tempFolder()).resolve() in path.parents
    )


def _made_with(result: Path) -> list[Path]:
    """The pictures of recordings and the pieces of a web layer, which QGIS will delete along with the result."""
    inputs = [Path(facts["path"]).resolve() for facts in read_record(result).get("inputs", {}).values()]
    made = [path for path in inputs if result.parent in path.parents and path.is_file()]
    return [file for path in made for file in ([path] if path.parent == result.parent else path.parent.iterdir())]


def keep(layer: QgsVectorLayer, folder: Path) -> Path:
    """Copy the layer to a new file in `folder`, with any coverage, record and imagery, and use that from now on."""
    source, taken = file_of(layer), {path.stem for path in folder.glob("review_*")}
    name = next(name for number in range(1, 10**6) if (name := f"review_{number}") not in taken)
    pictures = _made_with(source) if source is not None else []
    path = (folder / name if pictures else folder) / f"{name}.gpkg"
    path.parent.mkdir(parents=True, exist_ok=True)
    for picture in pictures:
        shutil.copy(picture, path.parent)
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
    crs = layer.crs()
    layer.setDataSource(uri, layer.name(), "ogr", QgsDataProvider.ProviderOptions())
    layer.setCrs(crs)
    return path
