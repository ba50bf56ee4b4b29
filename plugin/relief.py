"""Depth grids as shaded relief. QGIS shades the grid itself, so no picture of it is written."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsHillshadeRenderer,
    QgsRasterDataProvider,
    QgsRasterLayer,
    QgsUnitTypes,
)

from .layers import open_raster
from .record import Record
from .resources import tr

SUN_AZIMUTH_DEG, SUN_HEIGHT_DEG, EXAGGERATION = 315, 45, 4  # as in the report


def shaded_relief(path: Path, record: Record, source: str | None) -> QgsRasterLayer | None:
    """None unless that source was searched as a depth grid."""
    entry = record.inputs.get(source or "", {})
    if not (metres_up := (entry.get("sensor") or {}).get("metres_up_per_unit")):
        return None
    layer = open_raster(path, tr("Relief ({name})").format(name=path.stem))
    if not layer.isValid():
        return None
    if crs := record.settings.get("crs"):
        layer.setCrs(QgsCoordinateReferenceSystem(crs))
    provider = layer.dataProvider()
    metres_up /= provider.bandScale(entry["bands"][0]) or 1  # QGIS has applied the file's own scale already
    # Enlarged cells would be shaded as flat steps, so the numbers are interpolated before the shading.
    provider.setZoomedInResamplingMethod(QgsRasterDataProvider.ResamplingMethod.Bilinear)
    layer.setResamplingStage(Qgis.RasterResamplingStage.Provider)
    # A grid of depths is the bed upside down, which looks right when it is lit from the other side.
    azimuth_deg = SUN_AZIMUTH_DEG if metres_up > 0 else SUN_AZIMUTH_DEG - 180
    renderer = QgsHillshadeRenderer(provider, entry["bands"][0], azimuth_deg, SUN_HEIGHT_DEG)
    map_units_per_metre = QgsUnitTypes.fromUnitToUnitFactor(Qgis.DistanceUnit.Meters, layer.crs().mapUnits())
    renderer.setZFactor(EXAGGERATION * abs(metres_up) * map_units_per_metre)
    layer.setRenderer(renderer)
    return layer
