"""The area that was searched, in parts by input and visibility."""

from collections.abc import Mapping

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.geodesy import on_earth
from bathyscope.core.messages import Message, joined
from bathyscope.results.fields import has_no_place
from bathyscope.sources.georef import Georef
from bathyscope.sources.visibility import GRADES
from bathyscope.vector.layer import Layer, unknown

UNRELIABLE = ("poor", "severe")
BEST_FIRST = ("clear", "fair", "unknown", *UNRELIABLE)
WORTH_A_REMARK = 0.05  # of the area


def describe_coverage(parts: Mapping[str, shapely.Geometry], source: str, georef: Georef, crs: CRS | None) -> Layer:
    """`parts` holds the pixels of each grade."""
    areas = np.array(list(parts.values()), object)
    columns = {
        "source": np.full(len(areas), source, object),
        "area_m2": np.array([georef.area_m2(area) for area in areas], float),
        "quality": np.array(list(parts), object),
    }
    shapes = unknown(len(areas), object) if has_no_place(georef, crs) else georef.areas_to_map(areas, crs)
    return Layer(shapes, columns, crs)


def searched_km2(coverage: Layer) -> float | None:
    """Ground that several passes show counts once. None where any input's scale is unknown."""
    area_m2 = coverage["area_m2"].astype(float)
    if not len(coverage) or np.isnan(area_m2).any():
        return None
    placed = ~shapely.is_missing(coverage.geometry) & on_earth(coverage.crs)
    if placed.sum() > 1:
        shapes = shapely.make_valid(coverage.geometry[placed])
        area_m2[placed] *= shapely.union_all(shapes).area / (shapely.area(shapes).sum() or 1)
    return float(area_m2.sum()) / 1e6


def grade_shares(coverage: Layer) -> dict[str, float]:
    """Ground that several passes show counts once, with the best grade that it has."""
    area = coverage["area_m2"].astype(float)
    area = np.nan_to_num(shapely.area(coverage.geometry)) if np.isnan(area).any() else area
    placed = ~shapely.is_missing(coverage.geometry) & on_earth(coverage.crs)
    seen_better = shapely.Polygon()
    for name in BEST_FIRST:
        if (rows := placed & (coverage["quality"] == name)).any():
            shapes = shapely.make_valid(coverage.geometry[rows])
            seen = seen_better | shapely.union_all(shapes)
            area[rows] *= max(seen.area - seen_better.area, 0) / (shapely.area(shapes).sum() or 1)
            seen_better = seen
    return {name: float(area[coverage["quality"] == name].sum() / (area.sum() or 1)) for name in GRADES}


def visibility_remark(coverage: Layer) -> Message:
    """A sentence where an empty result would say little, and otherwise nothing."""
    shares = grade_shares(coverage)
    bad, ungraded = sum(shares[name] for name in UNRELIABLE), shares["unknown"]
    return joined(
        [
            t"Visibility is poor or severe in {bad:.0%} of the area." if bad >= WORTH_A_REMARK else None,
            t"Visibility is unknown in {ungraded:.0%} of the area." if ungraded >= WORTH_A_REMARK else None,
        ]
    )
