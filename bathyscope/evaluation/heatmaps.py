"""Explain chosen candidates by any method, and write the maps as one raster that lies over the imagery."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from pyproj import CRS
from rasterio.errors import RasterioError
from rasterio.windows import Window

from bathyscope.core.boxes import Array, centres
from bathyscope.core.files import staged, write_errors
from bathyscope.core.geodesy import lengths, project
from bathyscope.core.messages import get_logger, message
from bathyscope.core.progress import Progress, part_of
from bathyscope.errors import ImageryError, LimitError, SettingsError
from bathyscope.evaluation.views import View, best_view, model_of
from bathyscope.inference.predictor import Predictor
from bathyscope.jobs.evaluation import Explaining
from bathyscope.jobs.spec import Result
from bathyscope.reports.page import text_table
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import read_result
from bathyscope.results.style import heat_style
from bathyscope.sources.georef import Georef
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

Method = Callable[[View, Predictor, Progress], Array]  # a map of the view's size; NaN where it says nothing
LOWEST_SCORE = 0.01
MAX_PIXELS = 1e11
DELETION_STEPS = np.linspace(0.025, 0.5, 20)


def _chosen(candidates: Layer, settings: Explaining) -> list[int]:
    if settings.names:
        row_of = {str(name).upper(): row for row, name in enumerate(candidates["name"])}
        names = settings.names.upper().replace(",", " ").split()
        if unknown := [name for name in names if name not in row_of]:
            raise SettingsError(t"{candidates.origin} has no candidate called {unknown[0]}.")
        return [row_of[name] for name in dict.fromkeys(names)]
    order = np.argsort(-candidates["confidence"], kind="stable")
    if not len(order):
        raise SettingsError(t"{candidates.origin} holds no candidates to explain.")
    if candidates.crs is None:  # plain images all lie in one place, so one map can serve only one of them
        order = order[candidates["source"][order] == candidates["source"][order[0]]]
    return list(order[: settings.count].tolist())


def _deletion(view: View, heat: Array, predictor: Predictor) -> float:
    """The mean score as the hottest pixels are hidden, up to half of them."""
    fill = np.median(view.image, axis=(0, 1)).astype(np.uint8)
    hidden = [heat >= limit for limit in np.nanquantile(heat, 1 - DELETION_STEPS)]
    return float(
        np.mean([view.likeness(predictor([np.where(mask[..., None], fill, view.image)])[0]) for mask in hidden])
    )


def _to_map(view: View, georef: Georef, crs: CRS | None) -> Array:
    """The affine matrix from the view's pixels to the map, as it is at the candidate."""
    middle = centres(view.box)
    xy = georef.to_map((middle + np.array([[0, 0], [1, 0], [0, 1]])) * view.scale + view.shift)
    xy = xy if crs is None or georef.crs is None else project(xy, georef.crs, crs)
    linear = (xy[1:] - xy[0]).T
    return np.c_[linear, xy[0] - linear @ middle]


def _write(path: Path, maps: list[tuple[Array, Array]], crs: CRS | None) -> None:
    corners = [
        np.array([[0, 0, 1], [heat.shape[1], 0, 1], [0, len(heat), 1], [*heat.shape[::-1], 1]]) @ matrix.T
        for heat, matrix in maps
    ]
    (west, south), (east, north) = np.min(corners, axis=(0, 1)), np.max(corners, axis=(0, 1))
    dx, dy = np.min([lengths(matrix[:, :2]) for _, matrix in maps], axis=0)
    width, height = round((east - west) / dx), round((north - south) / dy)
    if width * height > MAX_PIXELS:
        raise LimitError(t"These candidates lie too far apart for one heat map. Explain them in groups, with --names.")
    transform = Affine(dx, 0, west, 0, -dy, north)
    to_grid = np.array(~transform).reshape(3, 3)
    packing = {"tiled": True, "sparse_ok": True, "compress": "deflate", "bigtiff": "if_safer", "nodata": np.nan}
    with (
        write_errors(path, RasterioError),
        rasterio.open(
            path, "w+", "GTiff", width, height, 1, crs and crs.to_wkt(), transform, "float32", **packing
        ) as file,
    ):
        for (heat, matrix), outline in zip(maps, corners, strict=True):
            px = outline @ to_grid[:2, :2].T + to_grid[:2, 2]
            low, high = (
                np.rint(px.min(axis=0)).clip(0).astype(int),
                np.rint(px.max(axis=0)).clip(1, (width, height)).astype(int),
            )
            placed = (to_grid @ np.r_[matrix, [[0, 0, 1]]])[:2]
            placed[:, 2] += placed[:, :2].sum(axis=1) / 2 - 0.5 - low
            patch = cv2.warpAffine(
                heat.astype(np.float32), placed, (high - low).tolist(), flags=cv2.INTER_NEAREST, borderValue=np.nan
            )
            window = Window(*low, *(high - low))
            file.write(np.fmax(file.read(1, window=window), patch), 1, window=window)
    path.with_suffix(".qml").write_text(heat_style(), encoding="utf-8")


def explain(settings: Explaining, method: Method, progress: Progress) -> Result:
    with staged(settings.output, settings.overwrite) as draft:
        stored = read_result(settings.candidates)
        candidates, model, maps, checks = stored.candidates, model_of(stored.record, settings), [], []
        predictor, rows = Predictor(model, LOWEST_SCORE), _chosen(candidates, settings)
        rng = np.random.default_rng(settings.seed)
        with Sources(
            source_paths(stored.record, settings.candidates, settings.imagery), stored.record, model.channels
        ) as sources:
            for index, row in enumerate(rows):
                if (found := sources.locate(candidates, row)) is None:
                    raise ImageryError(
                        t"The imagery of {candidates['name'][row]} is not to be found. Give it with --imagery."
                    )
                raster = sources.raster(found[0])
                view = best_view(
                    raster, found[1], candidates["label"][row], predictor, stored.record.get("settings", {}).get("gsd")
                )
                if not (score := view.likeness(predictor([view.image])[0])):
                    log.warning(t"{model.name} does not find {candidates['name'][row]}, so its map is empty.")
                heat = method(view, predictor, part_of(progress, index, len(rows)))
                chance = cv2.resize(rng.random((17, 17)), heat.shape[::-1]) + 0 * heat
                checks.append(
                    (
                        candidates["name"][row],
                        score,
                        _deletion(view, heat, predictor),
                        _deletion(view, chance, predictor),
                    )
                )
                maps.append(
                    (heat.clip(0) / max(float(np.nanmax(heat)), 1e-12), _to_map(view, raster.georef, candidates.crs))
                )
        _write(draft, maps, candidates.crs)
    header = ("name", "score", "salient_hidden", "random_hidden")
    return {
        "message": message(
            t"{text_table(header, checks)}\nThe last two are the mean score as up to half of the pixels are "
            t"hidden. Written to {settings.output}"
        ),
        "output": settings.output,
        "deletion": [dict(zip(header, check, strict=True)) for check in checks],
    }
