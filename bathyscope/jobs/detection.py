"""The jobs that read imagery and search it."""

from dataclasses import replace
from functools import partial

from .spec import OVERWRITE, Job, Parameter

Advanced = partial(Parameter, advanced=True)

VECTOR_ENDINGS = (".gpkg", ".geojson", ".shp", ".fgb", ".csv")
MERGES = ("nmm", "nms", "none", "sahi")
LAYOUTS = (
    "compact", "yolo", "yolo-end2end", "yolo-obb", "yolo-obb-end2end", "yolo-seg", "yolo-seg-end2end",
    "yolov5", "rtdetr", "rtdetr-scores", "dfine", "rfdetr", "detr", "detr-sigmoid", "torchvision",
)  # fmt: skip

MODEL = Parameter("model", "model", "Model", "The name of a shipped model, or an ONNX file.", required=True)

MASK = Parameter("mask", "vector", "Water area", "Polygons in any CRS. Nothing outside them is searched.")
TABLE_CRS = Advanced(
    "table_crs", "crs", "CRS of plain tables",
    "The CRS of a layer that names none, such as a CSV of eastings and northings.",
)  # fmt: skip
READING = (
    Advanced("crs", "crs", "CRS of the imagery", "Takes the place of the CRS in the file, as in EPSG:32633."),
    Advanced("bands", "text", "Bands", "The bands that the model gets, in its order, as in 3,2,1."),
    Advanced(
        "image_gsd", "float", "Pixel size of plain images (m)",
        "The ground size of a pixel in images that have no scale of their own.", minimum=1e-6,
    ),
)  # fmt: skip

MODEL_FACTS = (
    Advanced(
        "layout", "choice", "Output layout of the model",
        "How to read the outputs of a model whose metadata does not say.", choices=LAYOUTS,
    ),
    Advanced("classes", "text", "Class names", "Names for the model's classes, in order, with commas between."),
    Advanced(
        "normalize", "choice", "Input scaling of the model",
        "Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.",
        choices=("unit", "imagenet", "raw"),
    ),
)  # fmt: skip

DEVICE = Advanced(
    "device", "choice", "Device", "Where the model runs. With auto, a GPU is used if there is one.",
    default="auto", choices=("auto", "cpu", "gpu"),
)  # fmt: skip
TILING = (
    Advanced(
        "gsd", "float", "Pixel size to search at (m)",
        "The ground pixel size to resample to. Default: the model's, or else the raster's own.", minimum=1e-6,
    ),
    Advanced("tile", "int", "Tile size (px)", "The side of a tile. Default: the model's.", minimum=32, maximum=4096),
    Advanced(
        "overlap", "float", "Tile overlap",
        "The share of a tile that its neighbour sees too. Default: the model's, or else 0.2.", minimum=0, maximum=0.9,
    ),
    Advanced(
        "merge", "choice", "Merge",
        "How boxes from overlapping tiles are joined: seam-aware (nmm), by suppression (nms), not at all (none), "
        "or by the SAHI library's own merge (sahi).", default="nmm", choices=MERGES,
    ),
    Advanced(
        "merge_threshold", "float", "Merge threshold", "How far two boxes must agree to be one object.",
        default=0.5, minimum=0.01, maximum=1,
    ),
    DEVICE,
    Advanced(
        "precision", "choice", "Precision",
        "With auto, reduced precision is used where a check shows the same detections as float32.",
        default="auto", choices=("auto", "fp32"),
    ),
    Advanced("scheduler", "text", "Dask scheduler", "Its address, to search on a cluster that you trust."),
)  # fmt: skip

SEARCHING = (*TILING, *READING, *MODEL_FACTS)

DETECT = Job(
    "detect",
    "Detect objects",
    "Searches imagery with a model. Writes the candidates, with their positions and uncertainty, and the area "
    "that was searched.",
    "bathyscope.detection.job",
    (
        Parameter(
            "input", "raster", "Imagery", "Rasters, side-scan recordings in XTF, or folders of images.",
            required=True, positional=True, many=True,
        ),
        MODEL,
        MASK,
        Parameter(
            "reference", "vector", "Known objects",
            "Surveyed points or charted objects. Each is matched to at most one candidate, to give its deviation.",
        ),
        Parameter(
            "confidence", "float", "Lowest confidence", "Weaker candidates are left out. Default: the model's.",
            minimum=0, maximum=1,
        ),
        Parameter("extent", "extent", "Extent", "Search only this rectangle: xmin,ymin,xmax,ymax."),
        Advanced("extent_crs", "crs", "CRS of the extent", "Default: that of the first input."),
        *SEARCHING,
        Advanced(
            "accuracy", "float", "Accuracy of the imagery (m)",
            "The 95% radius of the imagery's own position error. It becomes part of pos_err_m.", minimum=0,
        ),
        Advanced(
            "match_radius", "float", "Radius for known objects (m)",
            "How far a known object may lie from its candidate. Default: the candidate's length, at least 2 m.",
            minimum=0,
        ),
        TABLE_CRS,
        Advanced(
            "pass_distance", "float", "Distance between passes (m)",
            "Candidates from different inputs within this distance are one object; 0 keeps them apart. "
            "Default: the candidate's length plus the accuracy of the imagery.", minimum=0,
        ),
        Advanced(
            "min_passes", "int", "Fewest passes", "Keep only the objects that this many inputs show.",
            default=1, minimum=1,
        ),
        Advanced(
            "geometry", "choice", "Geometry", "Write each candidate as its outline or as its centre.",
            default="box", choices=("box", "point"),
        ),
        Parameter(
            "output", "output", "Candidates", "The result. A GeoPackage holds the coverage and the style too.",
            required=True, choices=VECTOR_ENDINGS, layers=("candidates",),
        ),
        Parameter(
            "coverage", "output", "Area searched", "A file of its own for the coverage.", choices=VECTOR_ENDINGS,
            layers=("coverage",),
        ),
        Advanced("counts", "output", "Counts", "A table of counts by image and class.", choices=(".csv",)),
        OVERWRITE,
    ),
    figures=("count", "area_km2", "dev_mean_m"),
)  # fmt: skip

INSPECT = Job(
    "inspect",
    "Inspect a model or raster",
    "Shows how a model or a raster will be read, without searching anything.",
    "bathyscope.detection.inspection",
    (
        Parameter("input", "raster", "Imagery", "A raster, or a model.", positional=True),
        replace(MODEL, required=False),
        *READING,
        *MODEL_FACTS,
    ),
)

XTF = Job(
    "xtf",
    "Convert a side-scan line (XTF)",
    "Turns one side-scan line into a slant-corrected, gain-levelled GeoTIFF, placed at the towfish. "
    "To mosaic many lines, use PINGMapper.",
    "bathyscope.imagery.sidescan",
    (
        Parameter("input", "file", "Recording", "A side-scan line in XTF.", required=True, positional=True),
        Parameter(
            "gsd", "float", "Pixel size (m)", "Default: the spacing of the samples, at least 3 cm.", minimum=0.005
        ),
        Parameter(
            "layback", "float", "Layback (m)",
            "How far the towfish was behind the ship. Default: its recorded position, or else the recorded layback.",
            minimum=0,
        ),
        Advanced("crs", "crs", "CRS of the positions", "Needed where the recording holds eastings and northings."),
        Parameter("output", "output", "GeoTIFF", "The image to write.", required=True, choices=(".tif", ".tiff")),
        OVERWRITE,
    ),
)  # fmt: skip

DOCTOR = Job(
    "doctor",
    "Check the engine",
    "Prints what a bug report needs, and runs a shipped model on a generated scene as a self-test.",
    "bathyscope.doctor",
)

DEMO = Job(
    "demo",
    "Make the demo",
    "Generates a lake bed with discs and a side-scan survey, and searches both. Leaves a QGIS project and a preview.",
    "bathyscope.demo",
    (Parameter("output", "output_folder", "Folder", "Where the demo's files go.", required=True), OVERWRITE),
)
