"""One raster, read window by window as 8-bit pixels with their mask."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from rasterio.enums import ColorInterp, MaskFlags, Resampling
from rasterio.errors import RasterioError
from rasterio.io import DatasetReader
from rasterio.windows import Window

from bathyscope.core.boxes import Array, Rect
from bathyscope.core.geodesy import parse_crs
from bathyscope.core.messages import message
from bathyscope.errors import ImageryError
from bathyscope.sources import collar, colour, drone, jpeg
from bathyscope.sources.gdal import files_behind, open_dataset
from bathyscope.sources.georef import read_georef
from bathyscope.sources.source import Pixels, Reading, Remark, Source, SourceRecord
from bathyscope.sources.stamps import stamp

IMAGE_ENDINGS = (".tif", ".tiff", ".jpg", ".jpeg", ".png", ".bmp", ".webp", ".jp2", ".j2k", ".img", ".gif")
MADE_FROM_TAG = "BATHYSCOPE_MADE_FROM"  # in the metadata of our own pictures: their inputs' stamps, with spaces between
OVERVIEW_PX = 1024
SATURATED_PATCH_PX = 2500  # the largest enclosed patch of a black or white nodata value that is taken for data


class Raster(Source):
    """Use it inside `gdal_settings()`."""

    def __init__(self, path: str | Path, reading: Reading) -> None:
        self.path, self.reading = Path(path), reading
        if self.path.is_file() and not self.path.stat().st_size:
            raise ImageryError(t"{self.path} is empty (0 bytes). Copy or export it again.")
        if not self.path.exists():
            raise ImageryError(t"{self.path} does not exist.")
        with self._read_errors():
            self._dataset: DatasetReader = open_dataset(self.path)
            dataset = self._dataset
            if not dataset.count:
                raise ImageryError(t"{self.path} holds several rasters, or none. Export the one to search as GeoTIFF.")
            if "complex" in dataset.dtypes[0]:
                raise ImageryError(t"{self.path} holds complex numbers. Export their amplitude.")
            self.size: tuple[int, int] = (dataset.width, dataset.height)
            self.bands = colour.choose_bands(dataset, reading.channels, reading.bands, self.path.name)
            self.georef = read_georef(dataset, parse_crs(reading.crs) if reading.crs else None, reading.image_gsd_m)
            placed_photo, self._photo_remarks = drone.place_photo(dataset) if self.georef.kind == "none" else (None, [])
        self.georef = placed_photo or self.georef
        if self.georef.placed and not (abs(self.georef.to_lonlat(self.georef.centre)[1]) <= 90):
            raise ImageryError(t"The coordinates of {self.path} do not fit its CRS. Give the right one with --crs.")
        self.block: tuple[int, int] = dataset.block_shapes[0][::-1]
        self.has_overviews = dataset.driver != "JPEG" and bool(dataset.overviews(1))
        self._alpha = colour.alpha_band(dataset)
        self._mask_band = dataset.mask_flag_enums[0] == [MaskFlags.per_dataset]

    def close(self) -> None:
        self._dataset.close()
        self._photo = None

    @contextmanager
    def _read_errors(self) -> Iterator[None]:
        try:
            yield
        except RasterioError as error:
            raise ImageryError(
                t"Cannot read {self.path}: it is cut off, damaged or not an image ({error.__cause__ or error})."
            ) from error

    def stored(
        self, window: Rect, shape: tuple[int, int] | None = None, smooth: bool = False
    ) -> tuple[Array, Array | None]:
        """The chosen bands, and which pixels the file itself calls data."""
        x0, y0, x1, y1 = window
        how = {"window": Window(x0, y0, x1 - x0, y1 - y0), "out_shape": shape}
        with self._read_errors():
            if shape is None and self._photo is not None:
                bands = self._photo[:, y0:y1, x0:x1]
            else:
                resampling = Resampling.average if smooth else Resampling.nearest
                bands = self._dataset.read(self.bands, resampling=resampling, **how)
            flags = []
            if self._alpha is not None and self._alpha not in self.bands:
                opaque = self._dataset.read(self._alpha, **how) > 0
                if not opaque.all() and self._alpha_is_mask:
                    flags.append(opaque)
            if self._mask_band:
                flags.append(self._dataset.read_masks(1, **how) > 0)
        if bands.dtype.kind == "f":
            flags.append(np.isfinite(bands).all(axis=0))
        if (nodata := self._dataset.nodatavals[self.bands[0] - 1]) is not None:
            flags.append((bands != nodata).any(axis=0))
        if self._clear_entries:
            flags.append(~np.isin(bands[0], self._clear_entries))
        return bands, np.logical_and.reduce(flags) if flags else None

    @cached_property
    def _photo(self) -> Array | None:
        whole = jpeg.decoded(self.path, self._dataset)
        if whole is None or self.bands == list(self._dataset.indexes):
            return whole
        return np.asarray(whole[np.subtract(self.bands, 1)])

    @cached_property
    def _alpha_is_mask(self) -> bool:
        return self._alpha is not None and colour.is_mask(self._dataset, self._alpha)

    @cached_property
    def _paletted(self) -> bool:
        return bool(self._dataset.colorinterp[self.bands[0] - 1] == ColorInterp.palette)

    @cached_property
    def _clear_entries(self) -> list[int]:
        entries = self._dataset.colormap(self.bands[0]) if self._paletted else {}
        return [index for index, rgba in entries.items() if rgba[3] == 0]

    @cached_property
    def overview(self) -> tuple[Array, Array | None]:
        width, height = self.size
        step = max(1.0, (width * height) ** 0.5 / OVERVIEW_PX)
        return self.stored((0, 0, width, height), (max(1, round(height / step)), max(1, round(width / step))))

    @cached_property
    def _extremes(self) -> tuple[int, ...]:
        dtype = np.dtype(self._dataset.dtypes[self.bands[0] - 1])
        return (0, int(np.iinfo(dtype).max)) if dtype.kind == "u" else (0,)

    @cached_property
    def collar(self) -> collar.Collar | None:
        if self._paletted or self.georef.kind == drone.KIND:
            return None
        width, height = self.size
        lossy = self._dataset.driver in ("JPEG", "JP2OpenJPEG") or self._dataset.profile.get("compress") == "jpeg"
        tolerance = collar.LOSSY_TOLERANCE if lossy else 0
        # A collar holds a corner of a map. A plain picture must show fill in all four, or it may be shadow.
        needed = 4 if self.georef.kind == "none" else 1
        found = dict.fromkeys(self._extremes, 0)
        for seen, (x, y) in enumerate([(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)]):
            if max(found.values()) + 4 - seen < needed:
                return None
            corner, valid = self.stored((x, y, x + 1, y + 1))
            for value in found:
                found[value] += bool(
                    (valid is None or valid.all()) and collar.is_fill(corner, value, tolerance // 4).all()
                )
        value = max(found, key=lambda value: found[value])
        return collar.find_collar(self.overview[0], value, tolerance, self.size) if found[value] >= needed else None

    def _without_collar(self, bands: Array, valid: Array | None, window: Rect) -> Array | None:
        fill = None if self.collar is None else self.collar.covers(bands, window)
        if fill is None:
            return valid
        return ~fill if valid is None else valid & ~fill

    def _sample(self) -> Array:
        width, height = self.size
        if self._dataset.dtypes[0] == "uint8":  # only to recognise a palette, for which a part will do
            window = (
                max(0, width // 2 - 512),
                max(0, height // 2 - 128),
                min(width, width // 2 + 512),
                min(height, height // 2 + 128),
            )
            bands, valid = self.stored(window)
            if valid is None or valid.mean() > 0.1:
                return bands.reshape(len(bands), -1)
        bands, valid = self.overview
        valid = self._without_collar(bands, valid, (0, 0, width, height))
        return bands.reshape(len(bands), -1) if valid is None else bands[:, valid]

    @cached_property
    def colouring(self) -> colour.Colouring:
        return colour.choose_colouring(self._dataset, self.bands, self.reading.channels, self._sample)

    def read(self, window: Rect, reduce: int = 1) -> Pixels:
        x0, y0, x1, y1 = window
        shape = ((y1 - y0) // reduce, (x1 - x0) // reduce)
        by_gdal = reduce > 1 and not self._paletted and (self.has_overviews or reduce > 8)
        bands, valid = self.stored(window, shape, smooth=True) if by_gdal else self.stored(window)
        valid = self._without_collar(bands, valid, window)
        pixels = Pixels(self.colouring.apply(bands), None if valid is None or valid.all() else valid)
        if pixels.values.shape[:2] == shape:
            return pixels
        values = cv2.resize(pixels.values, shape[::-1], interpolation=cv2.INTER_AREA).reshape(*shape, -1)
        if pixels.valid is None:
            return Pixels(values)
        share = cv2.resize(self.data_mask(pixels).astype(np.uint8) * 255, shape[::-1], interpolation=cv2.INTER_AREA)
        return replace(pixels, values=values, valid=share == 255)

    def with_alpha(self) -> tuple[Array, Array]:
        """A small picture whole, and its opacity from 0 to 255. Black is a colour here, never a collar."""
        bands, valid = self.stored((0, 0, *self.size))
        alpha = np.ones(bands.shape[1:]) if valid is None else valid
        alpha = alpha if self._alpha is None else self._dataset.read(self._alpha)
        return self.colouring.apply(bands), np.rint(alpha * (255 / max(1, alpha.max()))).astype(np.uint8)

    def data_mask(self, pixels: Pixels) -> Array:
        """The mask, with small enclosed patches of a black or white nodata value counted as shadow and glint."""
        valid = np.ones(pixels.values.shape[:2], bool) if pixels.valid is None else pixels.valid
        if self._nodata not in self._extremes or self._paletted or valid.all():
            return valid
        parts, stats = cv2.connectedComponentsWithStats((~valid).astype(np.uint8))[1:3]
        x, y, width, height, area = stats.T
        enclosed = (x > 0) & (y > 0) & (x + width < valid.shape[1]) & (y + height < valid.shape[0])
        return np.asarray(valid | (area <= np.where(enclosed, SATURATED_PATCH_PX, 16))[parts])

    @cached_property
    def _nodata(self) -> float | None:
        nodata: float | None = self._dataset.nodatavals[self.bands[0] - 1]
        return nodata

    @property
    def remarks(self) -> list[Remark]:
        if self.georef.kind == "RPC":
            text = message(t"It is placed by RPCs. The water's height is unknown, and pos_err_m allows for that.")
            return [Remark(text)]
        if self.georef.kind != "none" and self.georef.crs is None:
            text = message(t"It has no CRS, so lon and lat are empty. Set one in QGIS, or pass --crs.")
            return [Remark(text, logging.WARNING)]
        return self._photo_remarks

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys([self.path.absolute(), *files_behind(self._dataset)]))

    @property
    def made_from(self) -> list[str]:
        if self._dataset.driver == "VRT":
            return [stamp(file) for file in self.files if file.suffix.lower() in IMAGE_ENDINGS]
        return str(self._dataset.tags().get(MADE_FROM_TAG, "")).split()

    @property
    def black_is_nodata(self) -> bool:
        return self._nodata == 0 and not self._paletted

    def description(self) -> SourceRecord:
        stretch = self.colouring.stretch
        record = super().description()
        record["data_type"] = self._dataset.dtypes[self.bands[0] - 1]
        record["bands"] = self.bands
        record["stretch"] = list(stretch) if stretch else None
        record["palette"] = self.colouring.ramp or ("colour table" if self._paletted else None)
        record["collar"] = None
        if self.collar:
            record["collar"] = "white" if self.collar.value else "black"
        if self.georef.kind == drone.KIND:
            px = np.array([(1, 1), (3, 1), (3, 3), (1, 3)]) * self.size / 4
            record["control_points"] = np.c_[px, self.georef.to_lonlat(px)].tolist()
        return record
