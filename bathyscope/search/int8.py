"""`--precision int8`: calibrate on a sample of the job's tiles, and say how well the result agrees with float32."""

from contextlib import closing

import numpy as np

from bathyscope.core.boxes import Array, Boxes, iou
from bathyscope.core.messages import get_logger, plural
from bathyscope.errors import SettingsError
from bathyscope.inference.predictor import Predictor
from bathyscope.inference.quantising import calibrate
from bathyscope.inference.runners.openvino_cpu import INT8
from bathyscope.search.plan import Plan
from bathyscope.search.reading import Reader
from bathyscope.search.tiles import Tile, model_view
from bathyscope.sources.gdal import gdal_settings

log = get_logger(__name__)

SAMPLED_TILES = 12
SAME_OBJECT_IOU = 0.5


def _sample(plans: list[Plan]) -> list[Array]:
    """Views of tiles that hold data, spread evenly over the job: the same ones in every run of it."""
    tile_sets = [tile_set for plan in plans for tile_set in plan.tile_sets]
    ends = np.cumsum([len(tile_set.tiles) for tile_set in tile_sets])
    views: list[Array] = []
    with gdal_settings(), closing(Reader()) as reader:
        for count in (SAMPLED_TILES, 20 * SAMPLED_TILES):  # a raster may be mostly nodata
            for place in np.unique(((np.arange(count) + 0.5) * ends[-1] / count).astype(int)):
                number = int(np.searchsorted(ends, place, side="right"))
                one = tile_sets[number].only([place - ends[number]])
                views += [
                    model_view(tile) for _, tile in reader.tiles(0, one) if isinstance(tile, Tile) and tile.has_data
                ]
            if len(views) >= SAMPLED_TILES // 3:
                break
    return views[:: max(1, len(views) // SAMPLED_TILES)]


def _matched(these: Boxes, those: Boxes) -> int:
    alike = (iou(these.xyxy[:, None], those.xyxy[None]) >= SAME_OBJECT_IOU) & (these.label[:, None] == those.label)
    return int(alike.any(axis=1).sum())


def _report_agreement(exact: list[Boxes], rounded: list[Boxes]) -> None:
    count, kept = sum(map(len, exact)), sum(map(_matched, exact, rounded, strict=True))
    added = sum(map(len, rounded)) - sum(map(_matched, rounded, exact, strict=True))
    tiles = plural(len(exact), t"{len(exact)} sampled tile", t"{len(exact)} sampled tiles")
    if not count:
        log.warning(t"Running on {INT8}. Its agreement with float32 is unknown: there is no object in {tiles}.")
        return
    say = log.info if kept >= 0.95 * count else log.warning
    say(t"Running on {INT8}. In {tiles}, its agreement with float32 is {kept} of {count} boxes, and it adds {added}.")


def use_int8(predictor: Predictor, plans: list[Plan]) -> None:
    if not predictor.offers(INT8):
        raise SettingsError(t"--precision int8 needs OpenVINO, which runs only on Intel and AMD processors.")
    model, views = predictor.model, _sample(plans)
    if not views:
        return
    model.int8_ranges = model.int8_ranges or calibrate(model, (predictor.fitted(view)[0] for view in views))
    if not model.int8_ranges:
        raise SettingsError(t"{model.name} has no layer that can run in int8. Leave --precision out.")
    exact = [predictor([view])[0] for view in views]
    predictor.adopt(INT8)
    _report_agreement(exact, [predictor([view])[0] for view in views])
