"""What every kind of imagery gives to a search. Each kind is one file in `sensors`."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, NotRequired, Protocol, Self, TypedDict

import shapely

from bathyscope.core.boxes import Array, Boxes, Rect
from bathyscope.core.geodesy import parse_crs
from bathyscope.core.messages import Message
from bathyscope.core.progress import Progress
from bathyscope.jobs.common import ReadingSettings, SonarSettings
from bathyscope.sources.georef import Georef

type ImageryKind = Literal["sonar", "aerial", "terrain", "photo"]


@dataclass(frozen=True)
class SonarReading:
    """How a side-scan recording is read."""

    frequency: str | None = None  # low, high or a number of kHz
    suited_khz: float | None = None  # the model's choice, where the user makes none
    layback_m: float | None = None  # takes the place of whatever the file records
    forward_m: float = 0.0
    starboard_m: float = 0.0
    swap_sides: bool = False
    humminbird_sample_m: float | None = None

    @classmethod
    def of(cls, settings: SonarSettings) -> Self:
        return cls(
            frequency=settings.frequency,
            layback_m=settings.layback,
            forward_m=settings.offset_forward,
            starboard_m=settings.offset_starboard,
            swap_sides=settings.swap_sides,
            humminbird_sample_m=settings.sample_size,
        )


@dataclass(frozen=True)
class Reading:
    """How the user and the model want imagery read."""

    channels: int = 3
    bands: str | None = None
    crs: str | None = None
    image_gsd_m: float | None = None
    model_gsd_m: float | None = None  # for a source that draws its own pixels
    sonar: SonarReading = SonarReading()
    terrain: bool = False  # a raster holds heights or depths, and is shown as relief
    vertical: str | None = None  # what its numbers mean, as --vertical says it

    @classmethod
    def of(cls, settings: ReadingSettings, channels: int) -> Self:
        if settings.crs:
            parse_crs(settings.crs)  # a fault of the settings, not of the first image
        sonar = SonarReading.of(settings) if isinstance(settings, SonarSettings) else SonarReading()
        reading = cls(channels, settings.bands, settings.crs, settings.image_gsd, sonar=sonar)
        return replace(reading, terrain=settings.vertical is not None, vertical=settings.vertical)

    def as_record(self) -> dict[str, Any]:
        """As plain values, which a result keeps so that it can open its imagery again in the same way."""
        record = {name: value for name, value in asdict(self).items() if value not in (None, False)}
        if self.sonar == SonarReading():
            del record["sonar"]
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        sonar = SonarReading(**_known(SonarReading, record.get("sonar", {})))
        return replace(cls(**_known(cls, record)), sonar=sonar)


def _known(kind: type, record: Mapping[str, Any]) -> dict[str, Any]:
    return {one.name: record[one.name] for one in fields(kind) if one.name in record}


@dataclass(frozen=True)
class Pixels:
    values: Array  # uint8 (row, column, channel)
    valid: Array | None = None  # None where every pixel is data


class Remark(NamedTuple):
    """Something to say about an input. The text does not name it, so that a folder of like inputs says it once."""

    text: Message
    level: int = logging.INFO


class SourceRecord(TypedDict):
    """How a source was read, for `inspect` and the record of a run."""

    path: str
    size_px: list[int]
    georeference: str
    crs: str | None
    pixel_m: list[float] | None
    accuracy_m: float | None
    data_type: NotRequired[str]
    bands: NotRequired[list[int]]
    stretch: NotRequired[list[float] | None]
    palette: NotRequired[str | None]
    collar: NotRequired[str | None]
    control_points: NotRequired[list[list[float]]]  # of a drone photo: column, row, longitude and latitude
    sensor: NotRequired[dict[str, str | float | None]]  # whatever else its kind has to say


class Source(Protocol):
    """Imagery that is read window by window. Subclass it to get the defaults. It is not shared between threads."""

    path: Path
    reading: Reading
    size: tuple[int, int]
    georef: Georef
    block: tuple[int, int]  # the width and height of what is decoded at once

    def read(self, window: Rect, reduce: int = 1) -> Pixels:
        """The pixels of a window. `reduce` averages squares of that side, which must divide the window's."""

    @property
    def remarks(self) -> Sequence[Remark]:
        return ()

    @property
    def files(self) -> Sequence[Path]:
        """Every file that the pixels or their place come from. If one changes, a search starts afresh."""
        return (self.path,)

    @property
    def made_from(self) -> Sequence[str]:
        """For a mere picture of other files, such as a mosaic: the `stamps.stamp` of each."""
        return ()

    @property
    def black_is_nodata(self) -> bool:
        """Whether a hole in the data may really be a sonar shadow."""
        return False

    def data_mask(self, pixels: Pixels) -> Array | None:
        """Which pixels of a larger window count as data, where that depends on their surroundings."""
        return pixels.valid

    def own_grades(self) -> Mapping[str, shapely.Geometry] | None:
        """The areas of each of `visibility.GRADES` in pixels, the later on top. None grades by the picture."""
        return None

    def measurer(self) -> Callable[[Boxes], Mapping[str, Array]] | None:
        """A function that gives what the sensor knows of each box, such as `time` or `height_m`, by field.

        It is called after the source is closed, and must not keep the source's pixels in memory.
        """
        return None

    def description(self) -> SourceRecord:
        georef = self.georef
        return {
            "path": str(self.path.absolute()),
            "size_px": list(self.size),
            "georeference": georef.kind,
            "crs": georef.crs.name if georef.crs else None,
            "pixel_m": list(georef.pixel_m) if georef.pixel_m else None,
            "accuracy_m": georef.accuracy_m,
        }

    def close(self) -> None:
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _always(path: Path) -> bool:
    return True


@dataclass(frozen=True)
class Sensor:
    """One kind of source. Its file in `sensors` imports slow libraries only inside these functions."""

    endings: tuple[str, ...]  # in lower case, with the dot
    open: Callable[[Path, Reading], Source]
    recognises: Callable[[Path], bool] = _always  # whether a file in a folder, with such an ending, is one of its own
    prepare: Callable[[Path, Reading, Progress], object] | None = None  # slow work, cached, that `open` would else do
    kind: ImageryKind | None = None  # None where only the pixels can tell
