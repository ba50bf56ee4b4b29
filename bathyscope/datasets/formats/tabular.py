"""A CSV with an object in each row: the sides of a box, a WKT geometry, or a row of BIIGLE's report."""

from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger
from bathyscope.core.text import normalised
from bathyscope.datasets.folder import Folder
from bathyscope.datasets.formats import biigle
from bathyscope.datasets.formats.common import Entries, around, is_set
from bathyscope.datasets.frames import Frame, Size
from bathyscope.datasets.sample import Label
from bathyscope.errors import DatasetError
from bathyscope.sources.raster import IMAGE_ENDINGS
from bathyscope.vector.delimited import Table, column_named, folded, read_table
from bathyscope.vector.labels import CLASS_FIELDS, UNNAMED
from bathyscope.vector.tables import wkt_shapes

log = get_logger(__name__)

IMAGE_COLUMNS = ("image", "imagepath", "filename", "file", "imagename", "imagefile", "filepath", "imageid", "path")
CLASS_COLUMNS = (*map(folded, CLASS_FIELDS), "name", "type", "classid", "categoryid", "labelid")
BOX_COLUMNS = (("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"), ("left", "top", "right", "bottom"))
CORNER_COLUMNS = ("x1", "y1", "x2", "y2", "x3", "y3", "x4", "y4")
WKT_COLUMNS = (("geometry",), ("wkt",))
IGNORE_COLUMNS = ("iscrowd", "isgroupof", "ignore", "difficult")


def _layout(header: list[str]) -> tuple[str, ...]:
    """The columns that place an object, or none if this is no header of labels."""
    names = set(map(folded, header))
    if names.isdisjoint(IMAGE_COLUMNS):
        return ()
    layouts = (biigle.COLUMNS, CORNER_COLUMNS, *BOX_COLUMNS, *WKT_COLUMNS)
    return next((layout for layout in layouts if names.issuperset(layout)), ())


def _key_columns(header: list[str]) -> list[int]:
    return [column_named(header, name) or 0 for name in _layout(header) if name != "shapename"]


def _images(table: Table) -> list[str]:
    return table.cells(column_named(table.header, *IMAGE_COLUMNS) or 0)


def holds_image_labels(path: Path) -> bool:
    """As against a layer, which may have WKT and a column of file names too, but then has map coordinates."""
    if (table := read_table(path, _key_columns)) is None:
        return False
    if _layout(table.header) not in WKT_COLUMNS:
        return True
    shapes = wkt_shapes(table, _key_columns(table.header)[0])
    xy = shapely.get_coordinates(shapes)
    could_be_degrees = bool((np.abs(xy) <= (180, 90)).all() and (xy % 0.5).any())
    names_images = all(name.lower().endswith(IMAGE_ENDINGS) for name in _images(table))
    return names_images and not could_be_degrees and bool(((xy > -100) & (xy < 100_000)).all())


def _class_names(table: Table) -> list[str]:
    if (column := column_named(table.header, *CLASS_COLUMNS)) is not None:
        return [normalised(cell) or UNNAMED for cell in table.cells(column)]
    known = {*IMAGE_COLUMNS, *IGNORE_COLUMNS, *_layout(table.header)}
    if others := [name for name in table.header if name and folded(name) not in known]:
        log.warning(
            t"{table.path} has no column called label, so all its objects are of one class. "
            t"If one of these holds the class, rename it: {', '.join(others)}."
        )
    return [UNNAMED] * len(table.rows)


def _points(table: Table, point_px: float | None) -> list[Array]:
    """For each row, the points that its label must hold. A row with none marks an empty image."""
    columns = _key_columns(table.header)
    if len(columns) > 1:
        return [row[:0] if np.isnan(row).all() else row for row in table.numbers(columns).T]
    outlines = []
    for shape in wkt_shapes(table, columns[0]):
        xy = shapely.get_coordinates(shape)
        if len(xy) == 1:
            if point_px is None:
                raise DatasetError(t"{table.path} holds points, which have no size. Pass --point-size, in pixels.")
            xy = xy + [[-point_px / 2], [point_px / 2]]
        outlines.append(xy[:-1] if isinstance(shape, shapely.Polygon) and not shape.interiors else xy)
    return outlines


def _labels(table: Table, point_px: float | None) -> dict[str, list[Label]]:
    images, names = _images(table), _class_names(table)
    flags = [column for column, name in enumerate(table.header) if folded(name) in IGNORE_COLUMNS]
    by_image: dict[str, list[Label]] = {image: [] for image in images if image}
    for row, image, name, points in zip(table.rows, images, names, _points(table, point_px), strict=True):
        if not len(points):
            continue
        if np.isnan(points).any() or not image:
            raise DatasetError(t"{table.path}, line {row.line}: the image or part of the box is missing.")
        is_ignored = any(is_set(row.cell(column)) for column in flags)
        by_image[image].append(around(None if is_ignored else name, points))
    return by_image


def _stated_sizes(table: Table) -> dict[str, Size]:
    """TensorFlow's layout gives the size of the image. A width that is the box's own is not that."""
    width, height = (column_named(table.header, f"image{side}", side) for side in ("width", "height"))
    if width is None or height is None or _layout(table.header) not in BOX_COLUMNS:
        return {}
    sizes, sides = np.nan_to_num(table.numbers([width, height])), table.numbers(_key_columns(table.header))
    if (sides[2:] > 1.1 * sizes).any() or np.allclose(sizes, np.nan_to_num(sides[2:] - sides[:2]), atol=1):
        return {}
    return {image: (x, y) for image, x, y in zip(_images(table), *sizes.tolist(), strict=True)}


def _size_that_fits(frame: Frame, labels: list[Label]) -> Size:
    """A table does not say whether its tool turned the photo. It did, unless the boxes fit only the stored pixels."""
    reach = np.max([(0, 0), *(item.box[2:] for item in labels)], axis=0) - 1
    fits_only_stored = (reach <= frame.size).all() and (reach > frame.upright_size).any()
    return frame.size if fits_only_stored else frame.upright_size


def read_csv(file: Path, folder: Folder, point_px: float | None) -> Entries:
    if (table := read_table(file, _key_columns)) is None:
        return
    is_biigle = _layout(table.header) == biigle.COLUMNS
    if is_biigle:
        by_image = biigle.biigle_labels(table, _images(table), _class_names(table), point_px)
    else:
        by_image = _labels(table, point_px)
    in_shares = all(max(item.box) <= 1.01 for labels in by_image.values() for item in labels)  # as in Open Images
    stated = _stated_sizes(table)
    for named, labels in by_image.items():
        if (image := folder.image_for(file, named)) is None:
            yield named, []
        elif is_biigle:
            yield image, labels
        elif in_shares:
            yield image, folder.frame(image).from_shares(labels)
        else:
            frame = folder.frame(image)
            yield image, frame.to_stored(labels, stated.get(named) or _size_that_fits(frame, labels))
