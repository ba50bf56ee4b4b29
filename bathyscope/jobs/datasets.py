"""The jobs that make datasets."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, NotRequired

from bathyscope.jobs.common import (
    DATASET,
    LABEL_FIELD,
    MASK,
    TABLE_CRS,
    VALIDATION,
    VISIBILITY,
    DatasetWriting,
    LabelReading,
    ReadingSettings,
)
from bathyscope.jobs.spec import Advanced, Job, Option, Written

TEST = Advanced(
    "Share for testing", "Whole sites are held out, to about this share of the labels.", minimum=0, maximum=0.9
)


@dataclass(frozen=True, kw_only=True)
class ChipsSettings(DatasetWriting, ReadingSettings):
    input: Annotated[str, Option("Imagery", "The raster to cut.", "raster", positional=True)]
    labels: Annotated[str | None, Option("Labels", "Boxes, polygons or points, in any CRS.", "vector")] = None
    inventory: Annotated[
        str | None, Option("Inventory", "In place of labels: positions to cut a chip around each.", "vector")
    ] = None
    mask: Annotated[
        str | None,
        replace(MASK, label="Labelled area", help="Where every object has been labelled. Default: the whole raster."),
    ] = None
    size: Annotated[
        int | None, Option("Chip size (px)", "Default: 640, or less for a small raster.", minimum=32, maximum=4096)
    ] = None
    point_size: Annotated[
        float | None, Advanced("Size of point labels (m)", "Or a field size_m in the layer.", minimum=1e-06)
    ] = None
    label_field: Annotated[str | None, LABEL_FIELD] = None
    overlap: Annotated[float, Advanced("Chip overlap", "As a share of a chip.", minimum=0, maximum=0.9)] = 0.2
    visibility: Annotated[float, VISIBILITY] = 0.3
    empty: Annotated[
        float, Advanced("Share of empty chips", "At most this share of the chips holds no label.", minimum=0, maximum=1)
    ] = 0.2
    gsd: Annotated[float | None, Advanced("Pixel size of the chips (m)", "Default: the raster's.", minimum=1e-06)] = (
        None
    )
    table_crs: Annotated[str | None, TABLE_CRS] = None
    validation: Annotated[float, VALIDATION] = 0.15
    test: Annotated[float, TEST] = 0


class DatasetResult(Written):
    report: str  # the preview
    images: int
    labels: int


class ChipsResult(Written):
    """Chips around an inventory have no labels."""

    images: int
    report: NotRequired[str]
    labels: NotRequired[int]


CHIPS = Job(
    "chips",
    "Cut training chips",
    "Cuts a raster into a dataset, with the labels of a layer, or around each position of an inventory.",
    ChipsSettings,
    ChipsResult,
)


@dataclass(frozen=True, kw_only=True)
class SplitSettings(DatasetWriting, LabelReading):
    dataset: Annotated[tuple[str, ...], DATASET]
    validation: Annotated[float, replace(VALIDATION, advanced=False)] = 0.15
    test: Annotated[float, replace(TEST, advanced=False)] = 0
    folds: Annotated[
        int | None,
        Advanced("Folds", "Write this many datasets, each with another part to test on.", minimum=2, maximum=20),
    ] = None


SPLIT = Job(
    "split",
    "Split or convert a dataset",
    "Splits labelled images by site, balanced by labels and strata, and writes them as YOLO or COCO with a manifest.",
    SplitSettings,
    Written,
)


@dataclass(frozen=True, kw_only=True)
class SynthesizeSettings(DatasetWriting, ReadingSettings):
    input: Annotated[
        tuple[str, ...], Option("Imagery", "Rasters or folders of images, to paste into.", "raster", positional=True)
    ]
    picture: Annotated[
        tuple[str, ...],
        Option(
            "Picture", "A PNG with transparency, or a built-in one: disc or hull.", "picture", choices=("disc", "hull")
        ),
    ]
    size: Annotated[
        tuple[float, ...],
        Option("Size of the object (m)", "Its longer side. Default: 1.1 for disc and 20 for hull.", minimum=0.0001),
    ] = ()
    mask: Annotated[str | None, replace(MASK, help="Polygons in any CRS. Objects are pasted only inside them.")] = None
    count: Annotated[int, Advanced("Objects", "How many to paste.", minimum=1, maximum=1000000)] = 2000
    type: Annotated[
        Literal["mixed", "a", "b", "c"],
        Advanced(
            "Look",
            "A mix of opacity, blur, ripple and water colour; or 80% opaque (a), on a sandy patch (b), blurred (c).",
        ),
    ] = "mixed"
    label: Annotated[str | None, Advanced("Class name", "Default: the name of each picture.")] = None
    chip: Annotated[int, Advanced("Chip size (px)", "The side of an image.", minimum=64, maximum=4096)] = 416
    gsd: Annotated[
        float | None, Advanced("Pixel size of the chips (m)", "Default: from the object's size.", minimum=1e-06)
    ] = None
    table_crs: Annotated[str | None, TABLE_CRS] = None


SYNTHESIZE = Job(
    "synthesize",
    "Synthesize objects in imagery",
    "Pastes pictures of an object into your imagery, as they would look through water, and writes a dataset.",
    SynthesizeSettings,
    DatasetResult,
)
