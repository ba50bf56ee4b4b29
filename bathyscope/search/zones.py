"""The searched area of one source, divided by its visibility."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, polygon_parts, polygons
from bathyscope.search.plan import Plan, TileSet
from bathyscope.search.tiles import TileResult
from bathyscope.sources.visibility import GRADES


@dataclass(frozen=True)
class Zones:
    """In the source's own pixels."""

    searched: shapely.Geometry
    by_grade: dict[str, shapely.Geometry]  # these may reach beyond what was searched

    def grades_at(self, xy: Array) -> Array:
        grades = np.full(len(xy), GRADES[-1], object)
        for name, area in self.by_grade.items():
            shapely.prepare(area)
            grades[shapely.intersects_xy(area, *xy.T)] = name
        return grades

    def parts(self) -> dict[str, shapely.Geometry]:
        """The searched area of each grade that has some."""
        parts = {}
        for name, area in self.by_grade.items():
            pieces = polygon_parts(self.searched if len(self.by_grade) == 1 else self.searched & area)
            if len(pieces):
                parts[name] = shapely.multipolygons(pieces)
        return parts


def _joined(rects: Array) -> shapely.Geometry:
    """The rectangles lie on one lattice, and do not overlap."""
    if not len(rects):
        return shapely.MultiPolygon()
    hull = np.concatenate([rects[:, :2].min(axis=0), rects[:, 2:].max(axis=0)])
    if areas(hull) == areas(rects).sum():
        return shapely.box(*hull)
    union = shapely.coverage_union_all(polygons(rects))
    return (union if union.is_valid else shapely.make_valid(union)).simplify(0)


def _cells(core: Array, grades: Array) -> Array:
    """Rows of a rectangle and its grade."""
    rows, columns = grades.shape
    x0, y0, x1, y1 = core.tolist()
    x = [x0 + (x1 - x0) * column // columns for column in range(columns + 1)]
    y = [y0 + (y1 - y0) * row // rows for row in range(rows + 1)]
    return np.array([(x[c], y[r], x[c + 1], y[r + 1], grades[r, c]) for r, c in np.ndindex(rows, columns)])


def _graded_cells(tile_set: TileSet, results: list[TileResult]) -> dict[str, shapely.Geometry]:
    pairs = zip(tile_set.cores, results, strict=True)
    graded = [_cells(core, result.grades) for core, result in pairs if result.grades.size]
    cells = np.concatenate([np.empty((0, 5), int), *graded])
    by_grade = {GRADES[grade]: _joined(cells[cells[:, 4] == grade, :4]) for grade in np.unique(cells[:, 4]).tolist()}
    return {name: shapely.transform(area, lambda xy: xy * tile_set.step) for name, area in by_grade.items()}


def _side_by_side(stacked: Mapping[str, shapely.Geometry], searched: shapely.Geometry) -> dict[str, shapely.Geometry]:
    """Areas of which the later lie on top, as areas that do not overlap. What none of them covers is unknown."""
    areas_by_grade, left = {}, searched
    for name, area in reversed(list(stacked.items())):
        areas_by_grade[name] = left & area
        left -= area
    areas_by_grade[GRADES[-1]] = shapely.union_all([left, areas_by_grade.get(GRADES[-1])])
    return {name: areas_by_grade[name] for name in GRADES if name in areas_by_grade and areas_by_grade[name].area}


def zones_of(plan: Plan, results: list[TileResult]) -> Zones:
    """From the results of the plan's first set of tiles."""
    tile_set = plan.tile_sets[0]
    searched = _joined(tile_set.cores[np.array([result.area is None for result in results], bool)])
    if partial := [result.area for result in results if result.area is not None]:
        searched = shapely.union_all([searched, *partial]).simplify(1.5)
    searched = shapely.transform(searched, lambda xy: xy * tile_set.step)
    by_grade = _graded_cells(tile_set, results) if plan.grades is None else _side_by_side(plan.grades, searched)
    return Zones(searched, by_grade)
