"""The area that was searched."""

import numpy as np
import shapely

from bathyscope.candidates.layer import Layer
from bathyscope.geodesy import on_earth


def searched_km2(coverage: Layer) -> float | None:
    """Ground that several inputs show counts once. None where any input's scale is unknown."""
    area_m2 = coverage["area_m2"].astype(float)
    if not len(coverage) or np.isnan(area_m2).any():
        return None
    placed = ~shapely.is_missing(coverage.geometry) & on_earth(coverage.crs)
    if len(set(coverage["source"][placed].tolist())) > 1:
        shapes = shapely.make_valid(coverage.geometry[placed])
        area_m2[placed] *= shapely.union_all(shapes).area / shapely.area(shapes).sum()
    return float(area_m2.sum()) / 1e6
