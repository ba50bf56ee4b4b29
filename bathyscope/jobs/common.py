"""The settings that several jobs share."""

from dataclasses import dataclass
from typing import Annotated, Literal

from bathyscope.jobs.spec import Advanced, Option

MODEL = Option("Model", "The name of a shipped model or of one in your library, or an ONNX file.", "model")
MASK = Option("Water area", "Polygons in any CRS. Nothing outside them is searched.", "vector")
TABLE_CRS = Advanced(
    "CRS of plain tables", "The CRS of a layer that names none, such as a CSV of eastings and northings.", "crs"
)
DEVICE = Advanced("Device", "Where the model runs. With auto, a GPU is used if there is one.")
SEED = Advanced("Random seed", "The same seed gives the same draws.", minimum=0)
DATASET = Option(
    "Labelled images", "Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.", "dataset", positional=True
)
LABEL_FIELD = Advanced("Class field", "The field that holds the class. Default: label, class, category or species.")
VALIDATION = Advanced(
    "Share for validation", "Whole sites are held out, to about this share of the labels.", minimum=0, maximum=0.9
)
VISIBILITY = Advanced(
    "Least visible share", "A label of which less is in view is ignored there.", minimum=0.01, maximum=1
)
CANDIDATES = Option("Candidates", "A result of detect.", "result", positional=True)
IMAGERY = Advanced("Imagery", "The imagery of the candidates. Default: where it was when it was searched.", "raster")


@dataclass(frozen=True, kw_only=True)
class Overwriting:
    overwrite: Annotated[bool, Option("Overwrite", "Replace the output if it exists.")] = False


@dataclass(frozen=True, kw_only=True)
class ImageSettings:
    """How plain images are read."""

    bands: Annotated[str | None, Advanced("Bands", "The bands that the model gets, in its order, as in 3,2,1.")] = None
    image_gsd: Annotated[
        float | None,
        Advanced(
            "Pixel size of plain images (m)",
            "The ground size of a pixel in images that have no scale of their own.",
            minimum=1e-06,
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class ReadingSettings(ImageSettings):
    """How imagery is read."""

    crs: Annotated[
        str | None, Advanced("CRS of the imagery", "Takes the place of the CRS in the file, as in EPSG:32633.", "crs")
    ] = None
    vertical: Annotated[
        Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None,
        Advanced(
            "Numbers in a depth grid",
            "Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you "
            "are asked.",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class SonarSettings:
    """How side-scan recordings are read."""

    frequency: Annotated[
        str | None,
        Advanced(
            "Sonar frequency",
            "Which of several to use: low, high or a number of kHz. Default: what suits the model, or else low.",
        ),
    ] = None
    layback: Annotated[
        float | None,
        Advanced(
            "Layback (m)",
            "How far the towfish was behind the ship. Default: its recorded position, or else the recorded layback.",
            minimum=0,
            maximum=10_000,
        ),
    ] = None
    offset_forward: Annotated[
        float,
        Advanced(
            "Transducer ahead of the GPS (m)", "Negative where it is astern of the antenna.", minimum=-500, maximum=500
        ),
    ] = 0.0
    offset_starboard: Annotated[
        float,
        Advanced("Transducer to starboard of the GPS (m)", "Negative where it is to port.", minimum=-500, maximum=500),
    ] = 0.0
    swap_sides: Annotated[
        bool, Advanced("Swap port and starboard", "For a transducer that is mounted or wired the other way round.")
    ] = False
    sample_size: Annotated[
        float | None,
        Advanced(
            "Range of a Humminbird sample (m)",
            "These files do not record it. Default: 0.019.",
            minimum=0.002,
            maximum=0.2,
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class ModelFacts:
    """What a model's file may not say about it."""

    layout: Annotated[
        Literal[
            "compact",
            "compact-obb",
            "yolo",
            "yolo-end2end",
            "yolo-obb",
            "yolo-obb-end2end",
            "yolo-seg",
            "yolo-seg-end2end",
            "yolov5",
            "yolov7-end2end",
            "rtdetr",
            "rtdetr-scores",
            "dfine",
            "rfdetr",
            "detr",
            "detr-sigmoid",
            "torchvision",
        ]
        | None,
        Advanced("Output layout of the model", "How to read the outputs of a model whose metadata does not say."),
    ] = None
    classes: Annotated[
        str | None, Advanced("Class names", "Names for the model's classes, in order, with commas between.")
    ] = None
    normalize: Annotated[
        Literal["unit", "imagenet", "raw"] | None,
        Advanced(
            "Input scaling of the model",
            "Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class SearchSettings(ReadingSettings, ModelFacts):
    """How imagery is cut into tiles, searched and merged."""

    gsd: Annotated[
        float | None,
        Advanced(
            "Pixel size to search at (m)",
            "The ground pixel size to resample to. Default: the model's, or else the raster's own.",
            minimum=1e-06,
        ),
    ] = None
    tile: Annotated[
        int | None, Advanced("Tile size (px)", "The side of a tile. Default: the model's.", minimum=32, maximum=4096)
    ] = None
    overlap: Annotated[
        float | None,
        Advanced(
            "Tile overlap",
            "The share of a tile that its neighbour sees too. Default: the model's, or else 0.2.",
            minimum=0,
            maximum=0.9,
        ),
    ] = None
    merge: Annotated[
        Literal["nmm", "nms", "none", "sahi"],
        Advanced(
            "Merge",
            "How boxes from overlapping tiles are joined: seam-aware (nmm), by suppression (nms), not at all (none), "
            "or by the SAHI library's own merge (sahi).",
        ),
    ] = "nmm"
    merge_threshold: Annotated[
        float, Advanced("Merge threshold", "How far two boxes must agree to be one object.", minimum=0.01, maximum=1)
    ] = 0.5
    device: Annotated[Literal["auto", "cpu", "gpu"], DEVICE] = "auto"
    precision: Annotated[
        Literal["auto", "fp32", "int8"],
        Advanced(
            "Precision",
            "With auto, reduced precision is used where a check shows the same detections as float32. "
            "int8 is faster on most laptops but may change detections; the log says by how much.",
        ),
    ] = "auto"
    scheduler: Annotated[
        str | None, Advanced("Dask scheduler", "Its address, to search on a cluster that you trust.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class LabelReading:
    """How a set of labelled images is read."""

    unlabelled: Annotated[
        Literal["skip", "empty"],
        Advanced("Images with no labels", "Leave them out with a warning, or take them as known to be empty."),
    ] = "skip"
    point_size: Annotated[
        float | None, Advanced("Size of point labels (px)", "The side of a box around a point.", minimum=1)
    ] = None


@dataclass(frozen=True, kw_only=True)
class DatasetWriting(Overwriting):
    """Where and how a new dataset is written."""

    format: Annotated[Literal["yolo", "coco"], Advanced("Format", "How the labels are written.")] = "yolo"
    seed: Annotated[int, SEED] = 0
    output: Annotated[str, Option("Dataset", "The folder to write.", "output_folder")]
