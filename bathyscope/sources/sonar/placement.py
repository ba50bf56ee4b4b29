"""Where the pixels of a swath lie on the map. In a turn, and where a line comes back, several lie on one place."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import rasterio.features
import shapely
from affine import Affine
from pyproj import CRS

from bathyscope.core.boxes import Array, polygon_parts
from bathyscope.core.geodesy import lengths, project
from bathyscope.sources.georef import Georef
from bathyscope.sources.sonar.navigation import to_starboard, unit
from bathyscope.sources.sonar.series import even_parts, interpolated, runs
from bathyscope.sources.sonar.swath import Swath

STATION_M = 0.5
LEG_M, LEG_TURN_RAD = 100.0, 0.5  # the most that one leg runs, and turns


@dataclass(frozen=True)
class Leg:
    """A short part of a track that hardly turns, so that a place is abeam of it once. Its arrays are by station."""

    along_m: Array
    position: Array
    ahead: Array

    def at(self, along_m: Array, across_m: Array) -> Array:
        """The places at these distances along the track and to starboard of it. Past its ends it runs straight on."""
        ahead = unit(interpolated(along_m, self.along_m, self.ahead))
        beyond_m = along_m - along_m.clip(self.along_m[0], self.along_m[-1])
        on_track = interpolated(along_m, self.along_m, self.position) + beyond_m[..., None] * ahead
        return np.asarray(on_track + across_m[..., None] * to_starboard(ahead))

    def abeam(self, xy: Array) -> tuple[Array, Array]:
        """The opposite of `at`, for points of shape (n, 2)."""
        position, xy = self.position - self.position[0], xy - self.position[0]
        to_go_m = xy @ self.ahead.T - (position * self.ahead).sum(axis=1)
        passed = to_go_m <= 0
        after = np.where(passed.any(axis=1), passed.argmax(axis=1), len(position))
        before, after = np.maximum(after - 1, 0), np.minimum(after, len(position) - 1)
        points = np.arange(len(xy))
        early_m, late_m = to_go_m[points, before], to_go_m[points, after]
        stretch = (self.along_m[after] - self.along_m[before]) / np.maximum(early_m - late_m, 1e-9)
        along_m = self.along_m[before] + early_m * np.where(before == after, 1, stretch)
        right = to_starboard(unit(interpolated(along_m, self.along_m, self.ahead)))
        return along_m, ((xy - interpolated(along_m, self.along_m, position)) * right).sum(axis=1)

    def outline(self, reach_m: float) -> shapely.Geometry:
        """A convex area that holds all that it sees."""
        sideways = reach_m * to_starboard(self.ahead)
        return shapely.linestrings(np.r_[self.position + sideways, self.position - sideways]).convex_hull


def legs_of(pings: Array) -> list[Leg]:
    """They follow one another without a gap, except between two stretches."""
    legs = []
    for stretch in np.split(pings, np.flatnonzero(np.diff(pings["stretch"])) + 1):
        known_m = stretch["along_m"]
        along_m = np.linspace(known_m[0], known_m[-1], int(np.ptp(known_m) / STATION_M) + 2)
        position = interpolated(along_m, known_m, stretch["position"])
        ahead = unit(interpolated(along_m, known_m, stretch["ahead"]))
        spent = along_m / LEG_M + np.r_[0, np.cumsum(lengths(np.diff(ahead, axis=0)))] / LEG_TURN_RAD
        ends = np.unique([0, *np.flatnonzero(np.diff(np.floor(spent))) + 1, len(along_m) - 1])
        for first, last in zip(ends, ends[1:], strict=False):
            part = slice(first, last + 1)
            legs.append(Leg(along_m[part], position[part], ahead[part]))
    return legs


class Track:
    """The legs of one swath, and the way between its pixels and the map."""

    def __init__(self, swath: Swath) -> None:
        self.legs = legs_of(swath.pings)
        self.grid, self.reach_m = swath.grid, swath.reach_m
        self._whole = Leg(*(np.concatenate(parts) for parts in zip(*map(_arrays, self.legs), strict=True)))
        nearest = np.searchsorted(swath.pings["along_m"], self._whole.along_m).clip(0, len(swath.pings) - 1)
        self._errors = swath.pings[["error_m", "heading_error_rad"]][nearest].astype("f4,f4")

    @cached_property
    def outlines(self) -> Array:
        return np.array([leg.outline(self.reach_m) for leg in self.legs])

    def metres(self, px: Array) -> tuple[Array, Array]:
        """Along the track, and to starboard of it."""
        return px[..., 1] * self.grid.pixel_m, self.reach_m - px[..., 0] * self.grid.pixel_m

    def pixels(self, along_m: Array, across_m: Array) -> Array:
        return np.asarray(np.stack([self.reach_m - across_m, along_m], axis=-1) / self.grid.pixel_m)

    def forward(self, px: Array) -> Array:
        return self._whole.at(*self.metres(px))

    def backward(self, xy: Array) -> Array:
        """Of several pixels on one place, the one closest to the track."""
        px, least_m = np.full(xy.shape, np.nan), np.full(len(xy), np.inf)
        points = shapely.points(xy)
        tree = shapely.STRtree(self.outlines)
        point_of_pair, leg_of_pair = np.c_[tree.query(points), tree.query_nearest(points)]
        for index in np.unique(leg_of_pair):
            leg, rows = self.legs[index], np.unique(point_of_pair[leg_of_pair == index])
            along_m, across_m = leg.abeam(xy[rows])
            outside_m = np.abs(along_m - along_m.clip(leg.along_m[0], leg.along_m[-1]))
            cost_m = np.abs(across_m) + 1000 * outside_m
            better = cost_m < least_m[rows]
            px[rows[better]], least_m[rows[better]] = self.pixels(along_m, across_m)[better], cost_m[better]
        return px

    def error_m(self, px: Array) -> Array:
        """What towing, a lost fix and the heading add to the error of the GPS."""
        along_m, across_m = self.metres(px)
        errors = self._errors[np.searchsorted(self._whole.along_m, along_m).clip(0, len(self._errors) - 1)]
        return np.asarray(np.hypot(errors["f0"], errors["f1"] * across_m))

    def area_on_map(self, area: shapely.Geometry) -> shapely.Geometry:
        """Each leg's part is laid down alone, since the outline of the whole may cross itself."""
        spans_px = np.array([leg.along_m[[0, -1]] for leg in self.legs]) / self.grid.pixel_m
        placed = []
        for leg, part in zip(self.legs, _cut_across(area, spans_px, 2 * self.grid.columns), strict=True):
            if len(part):
                dense = shapely.segmentize(part, 2 / self.grid.pixel_m)
                laid = shapely.transform(dense, lambda px, leg=leg: leg.at(*self.metres(px)))
                placed += list(shapely.make_valid(laid, method="structure", keep_collapsed=False))
        whole = shapely.union_all(placed, grid_size=0.001)
        return shapely.multipolygons(polygon_parts(whole)) if placed else shapely.MultiPolygon()

    def area_in_pixels(self, area: shapely.Geometry) -> shapely.Geometry:
        """Every cell whose middle lies in an area on the map."""
        shapely.prepare(area)
        columns, rows = self.grid.cells
        cell_px = self.grid.cell_px
        x, y = (np.arange(0.5, count) * cell_px for count in (2 * columns, rows))
        ends = np.stack([np.c_[np.zeros(rows), y], np.c_[np.full(rows, 2 * self.grid.columns), y]], axis=1)
        beams = shapely.linestrings(self.forward(ends))
        inside = np.repeat(shapely.covers(area, beams)[:, None], len(x), axis=1)
        for run in runs(shapely.intersects(area, beams) & ~inside[:, 0]):
            for part in even_parts(run.stop - run.start, 1024):
                chosen = slice(run.start + part.start, run.start + part.stop)
                xy = self.forward(np.dstack(np.meshgrid(x, y[chosen])))
                inside[chosen] = shapely.contains_xy(area, xy[..., 0], xy[..., 1])
        return outline_of_cells(inside, cell_px)


def _arrays(leg: Leg) -> tuple[Array, Array, Array]:
    return leg.along_m, leg.position, leg.ahead


def _cut_across(area: shapely.Geometry, spans_px: Array, width_px: int) -> list[Array]:
    """The polygons of an area in each span of rows. Halving it again and again is quicker than cutting each out."""
    window = shapely.box(-1, spans_px[0, 0], width_px + 1, spans_px[-1, 1])
    parts = polygon_parts(area & window)
    if len(spans_px) == 1 or not len(parts):
        return [parts] * len(spans_px)
    area, half = shapely.multipolygons(parts), len(spans_px) // 2
    return _cut_across(area, spans_px[:half], width_px) + _cut_across(area, spans_px[half:], width_px)


def outline_of_cells(chosen: Array, cell_px: int) -> shapely.Geometry:
    """In pixels."""
    shapes = rasterio.features.shapes(chosen.view(np.uint8), chosen, transform=Affine.scale(cell_px))
    parts = [shapely.Polygon(rings["coordinates"][0], rings["coordinates"][1:]) for rings, _ in shapes]
    return shapely.MultiPolygon(parts)


@lru_cache(maxsize=8)
def _area_on_map(track: Track, area: shapely.Geometry) -> shapely.Geometry:
    """The coverage asks for each area twice: for its outline and for its size."""
    return track.area_on_map(area)


@dataclass(frozen=True)
class SwathGeoref(Georef):
    track: Track = field(kw_only=True)

    @staticmethod
    def of(swath: Swath) -> SwathGeoref:
        track = Track(swath)
        return SwathGeoref(
            "side-scan track",
            swath.size,
            track.forward,
            track.backward,
            swath.crs,
            accuracy_m=swath.gps_error_m,
            accuracy_assumed=True,
            track=track,
        )

    @cached_property
    def pixel_m(self) -> tuple[float, float]:
        return self.track.grid.pixel_m, self.track.grid.pixel_m

    @cached_property
    def mirrored(self) -> bool:
        return False

    def extra_error_m(self, px: Array) -> Array:
        return self.track.error_m(px)

    def _reprojected(self, shapes: Array, source: CRS | None, target: CRS | None) -> Array:
        if source is None or target is None:
            return shapes
        return np.asarray(shapely.transform(shapes, lambda xy: project(xy, source, target)))

    def areas_to_map(self, areas: Array, crs: CRS | None) -> Array:
        return self._reprojected(np.array([_area_on_map(self.track, area) for area in areas], object), self.crs, crs)

    def area_m2(self, shape: shapely.Geometry) -> float:
        return float(_area_on_map(self.track, shape).area)  # UTM is true to a part in a thousand

    def surroundings(self, crs: CRS | None) -> list[shapely.Polygon]:
        around = shapely.box(*shapely.total_bounds(self.track.outlines)).buffer(self.track.reach_m)
        return [self._reprojected(np.array([around]), self.crs, crs)[0].envelope]

    def pixels_within(self, areas: Array, crs: CRS | None) -> shapely.Geometry:
        (window,) = self.surroundings(crs)
        near = polygon_parts(shapely.intersection(areas[shapely.intersects(window, areas)], window))
        near = self._reprojected(shapely.segmentize(near, window.length / 400), crs, self.crs)
        return self.track.area_in_pixels(shapely.union_all(shapely.make_valid(near)))
