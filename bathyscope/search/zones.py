"""The searched area of one raster, divided by its visibility."""

from dataclasses import dataclass

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, polygons
from bathyscope.search.plan import TileSet
from bathyscope.search.tiles import TileResult
from bathyscope.sources.placing import polygon_parts
from bathyscope.sources.visibility import GRADES


@dataclass(frozen=True)
class Zones:
    """In the raster's own pixels."""

    searched: shapely.Geometry
    by_grade: dict[str, shapely.Geometry]  # whole cells: they reach beyond what was searched

    def grades_at(self, xy: Array) -> Array:
        grades = np.full(len(xy), GRADES[-1], object)
        for name, area in self.by_grade.items():
            shapely.prepare(area)
            grades[shapely.intersects_xy(area, *xy.T)] = name
        return grades

    def parts(self) -> dict[str, shapely.Geometry]:
        whole = len(self.by_grade) == 1
        cut = {
            name: polygon_parts(self.searched if whole else self.searched & area)
            for name, area in self.by_grade.items()
        }
        return {name: shapely.multipolygons(pieces) for name, pieces in cut.items() if len(pieces)}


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
    (rows, columns), (x0, y0, x1, y1) = grades.shape, core.tolist()
    x, y = (
        [low + (high - low) * i // count for i in range(count + 1)]
        for low, high, count in ((x0, x1, columns), (y0, y1, rows))
    )
    return np.array([(x[c], y[r], x[c + 1], y[r + 1], grades[r, c]) for r in range(rows) for c in range(columns)])


def zones_of(tile_set: TileSet, seen: list[TileResult]) -> Zones:
    partial = [tile.area for tile in seen if tile.area is not None]
    searched = _joined(tile_set.cores[np.array([tile.area is None for tile in seen], bool)])
    if partial:
        searched = shapely.union_all([searched, *partial]).simplify(1.5)
    graded = [_cells(core, tile.grades) for core, tile in zip(tile_set.cores, seen, strict=True) if tile.grades.size]
    cells = np.concatenate([np.empty((0, 5), int), *graded])
    by_grade = {GRADES[grade]: _joined(cells[cells[:, 4] == grade, :4]) for grade in sorted(set(cells[:, 4].tolist()))}
    searched, *scaled = shapely.transform([searched, *by_grade.values()], lambda xy: xy * tile_set.step)
    return Zones(searched, dict(zip(by_grade, scaled, strict=True)))
