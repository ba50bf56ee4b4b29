"""The area that was searched, in parts by input and visibility."""

from collections.abc import Mapping

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.geodesy import on_earth
from bathyscope.results.fields import place
from bathyscope.sources.georef import Georef
from bathyscope.sources.visibility import GRADES
from bathyscope.vector.layer import Layer

UNRELIABLE = ("poor", "severe")


def describe_coverage(parts: Mapping[str, shapely.Geometry], source: str, georef: Georef, crs: CRS | None) -> Layer:
    """`parts` holds the pixels of each grade."""
    areas = np.array(list(parts.values()), object)
    curved = georef.kind not in ("affine", "none") or georef.crs != crs
    columns = {
        "source": np.full(len(areas), source, object),
        "area_m2": np.array([georef.area_m2(area) for area in areas], float),
        "quality": np.array(list(parts), object),
    }
    return Layer(
        place(shapely.segmentize(areas, max(georef.size) / 32) if curved else areas, georef, crs), columns, crs
    )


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


def grade_shares(coverage: Layer) -> dict[str, float]:
    area = coverage["area_m2"].astype(float)
    area = np.nan_to_num(shapely.area(coverage.geometry)) if np.isnan(area).any() else area
    return {name: float(area[coverage["quality"] == name].sum() / (area.sum() or 1)) for name in GRADES}


def visibility_remark(coverage: Layer) -> str:
    """A sentence where an empty result would say little, and otherwise nothing."""
    shares = grade_shares(coverage)
    bad, unknown = sum(shares[name] for name in UNRELIABLE), shares["unknown"]
    remarks = {
        f" Visibility is poor or severe in {bad:.0%} of it.": bad,
        f" Visibility is unknown in {unknown:.0%} of it.": unknown,
    }
    return "".join(remark for remark, share in remarks.items() if share >= 0.05)
