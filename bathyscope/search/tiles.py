"""What happens to one tile: hide its gaps, detect, and note what was really seen."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np
import rasterio.features
import shapely
from affine import Affine

from bathyscope.core.boxes import Array, Boxes, Rect, centres, share_inside, sizes, suppress
from bathyscope.inference.predictor import Predictor
from bathyscope.search.second_look import predict
from bathyscope.sources.grid import Grid
from bathyscope.sources.source import Pixels
from bathyscope.sources.visibility import grade

OUTLINE_STEP_PX = 2
LEAST_SHARE_INSIDE = 0.05  # of a box: the rest of such a one lies in the padding
SAME_OBJECT_IOU = 0.7  # boxes of two classes that overlap by more are two guesses at one object


@dataclass(frozen=True)
class Tile:
    rect: Rect
    core: Rect
    pixels: Pixels
    mirrored: bool = False
    keep_black_holes: bool = False
    enlarged: float = 1.0
    outlined: bool = True
    graded: bool = True

    @cached_property
    def has_data(self) -> bool:
        return self.pixels.valid is None or bool(self.pixels.valid.any())

    @cached_property
    def shown(self) -> Array | None:
        """The pixels that the model sees as they are: the data, and holes in it that may be sonar shadows."""
        valid = self.pixels.valid
        return valid | _holes(valid) if valid is not None and self.keep_black_holes else valid

    @property
    def core_pixels(self) -> Pixels:
        x0, y0, x1, y1 = np.subtract(self.core, self.rect[:2] * 2)
        valid = self.pixels.valid
        return Pixels(self.pixels.values[y0:y1, x0:x1], None if valid is None else valid[y0:y1, x0:x1])


@dataclass(frozen=True)
class TileResult:
    """What one tile held, in the pixels of the whole grid."""

    boxes: Boxes
    area: shapely.Geometry | None = None  # the part of the core that holds data; None for all of it
    grades: Array = field(default_factory=lambda: np.empty((0, 0), np.uint8))  # of the cells of the core
    full: bool = False  # the model gave as many boxes as its graph can, so there may be more objects


def _holes(valid: Array) -> Array:
    parts = cv2.connectedComponents(np.pad(~valid, 1, constant_values=True).astype(np.uint8))[1]
    return np.asarray(~valid & (parts[1:-1, 1:-1] != parts[0, 0]))


def model_view(tile: Tile) -> Array:
    """The picture that the model gets: the right way round, with gaps in the data's colour, to leave no edge."""
    image, valid = tile.pixels.values, tile.pixels.valid
    if valid is not None and tile.shown is not None:
        data = image[::4, ::4][valid[::4, ::4]]
        colour = np.median(data if len(data) else image[valid], axis=0).astype(np.uint8)
        image = np.where(tile.shown[..., None], image, colour)
    return np.ascontiguousarray(image[::-1]) if tile.mirrored else image


def view_of(grid: Grid, rect: Rect) -> tuple[Tile, Array]:
    """A window outside any search, and the picture that a model would get of it."""
    tile = Tile(rect, rect, grid.read(rect), grid.source.georef.mirrored, grid.source.black_is_nodata)
    return tile, model_view(tile) if tile.has_data else tile.pixels.values


def _on_data(boxes: Boxes, valid: Array) -> Boxes:
    """Without the boxes that have neither their centre nor half their area on data."""
    limit = np.array(valid.shape[::-1])
    x, y = np.minimum(centres(boxes.xyxy).astype(int), limit - 1).T
    x0, y0, x1, y1 = np.c_[np.floor(boxes.xyxy[:, :2]), np.ceil(boxes.xyxy[:, 2:])].astype(int).T
    total = cv2.integral(valid.astype(np.uint8))
    on_data = total[y1, x1] - total[y0, x1] - total[y1, x0] + total[y0, x0]
    return boxes[valid[y, x] | (2 * on_data >= (x1 - x0) * (y1 - y0))]


def _area(tile: Tile) -> shapely.Geometry | None:
    valid = tile.core_pixels.valid
    if valid is None or valid.all():
        return None
    coarse = valid[::OUTLINE_STEP_PX, ::OUTLINE_STEP_PX]
    to_grid = Affine(OUTLINE_STEP_PX, 0, tile.core[0], 0, OUTLINE_STEP_PX, tile.core[1])
    shapes = rasterio.features.shapes(coarse.astype(np.uint8), coarse, transform=to_grid)
    parts = [shapely.Polygon(rings["coordinates"][0], rings["coordinates"][1:]) for rings, _ in shapes]
    return shapely.MultiPolygon(parts).intersection(shapely.box(*tile.core))


def _inside(boxes: Boxes, frame: Array) -> Boxes:
    """Cut to the frame, without the boxes that have no size or lie outside it."""
    real = (sizes(boxes.xyxy) > 0).all(axis=1) & (share_inside(boxes.xyxy, frame) > LEAST_SHARE_INSIDE)
    if boxes.shape is not None:
        area = shapely.area(boxes.shape)
        real &= (area > 0.01) & (shapely.area(shapely.clip_by_rect(boxes.shape, *frame)) > LEAST_SHARE_INSIDE * area)
    return replace(boxes[real], xyxy=boxes.xyxy[real].clip(0, frame[[2, 3, 2, 3]]))


def one_class_each(boxes: Boxes) -> Array:
    """The rows that are left, in their order, when an object with boxes of several classes keeps its strongest."""
    if not len(boxes) or not np.ptp(boxes.label):
        return np.arange(len(boxes))
    return np.sort(suppress(boxes, SAME_OBJECT_IOU, by_shape=True, across_classes=True))


def tile_result(tile: Tile, boxes: Boxes) -> TileResult:
    """From the model's boxes in its view of the tile."""
    if not tile.has_data:
        return TileResult(Boxes.empty(), shapely.Polygon())
    if len(boxes):
        height, width = tile.pixels.values.shape[:2]
        boxes = boxes.moved((1, -1), (0, height)) if tile.mirrored else boxes
        boxes = _inside(boxes, np.array([0, 0, width, height]))
        if tile.shown is not None:
            boxes = _on_data(boxes, tile.shown)
        boxes = boxes[one_class_each(boxes)].moved(shift=tile.rect[:2])
    result = TileResult(boxes, _area(tile) if tile.outlined else None)
    core = tile.core_pixels
    return replace(result, grades=grade(core.values, core.valid, tile.enlarged)) if tile.graded else result


def search_batch(tiles: list[Tile], predictor: Predictor) -> list[TileResult]:
    found = iter(predict([model_view(tile) for tile in tiles if tile.has_data], predictor))
    results = []
    for tile in tiles:
        boxes = next(found) if tile.has_data else Boxes.empty()
        results.append(replace(tile_result(tile, boxes), full=len(boxes) >= predictor.model.limits.most_boxes))
    return results
