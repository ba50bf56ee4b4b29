# Written by `make reference` from bathyscope/jobs.
from collections.abc import Sequence
from os import PathLike
from typing import Literal

from bathyscope.core.progress import Progress
from bathyscope.jobs.datasets import ChipsResult
from bathyscope.jobs.datasets import DatasetResult
from bathyscope.jobs.evaluation import EvaluateResult
from bathyscope.jobs.evaluation import ExplainResult
from bathyscope.jobs.evaluation import QualityResult
from bathyscope.jobs.evaluation import StressResult
from bathyscope.jobs.followup import FollowupResult
from bathyscope.jobs.followup import LinesResult
from bathyscope.jobs.followup import ReportResult
from bathyscope.jobs.library import ModelsResult
from bathyscope.jobs.search import DetectResult
from bathyscope.jobs.search import InspectResult
from bathyscope.jobs.selfcheck import DemoResult
from bathyscope.jobs.selfcheck import DoctorResult
from bathyscope.jobs.sonar import MosaicResult
from bathyscope.jobs.sonar import WaterfallResult
from bathyscope.jobs.spec import Written
from bathyscope.jobs.teaching import CountsResult
from bathyscope.jobs.teaching import ExamplesResult
from bathyscope.jobs.teaching import LabelsResult
from bathyscope.jobs.teaching import LikenessResult
from bathyscope.jobs.training import StudyResult
from bathyscope.jobs.training import TrainResult

def detect(
    input: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    model: str | PathLike[str],
    mask: str | PathLike[str] | None = None,
    reference: str | PathLike[str] | None = None,
    confidence: float | None = None,
    earlier: str | PathLike[str] | None = None,
    extent: Sequence[float] | str | None = None,
    extent_crs: str | None = None,
    accuracy: float | None = None,
    match_radius: float | None = None,
    table_crs: str | None = None,
    pass_distance: float | None = None,
    min_passes: int | None = 1,
    geometry: Literal["box", "point"] | None = 'box',
    gsd: float | None = None,
    tile: int | None = None,
    overlap: float | None = None,
    merge: Literal["nmm", "nms", "none", "sahi"] | None = 'nmm',
    merge_threshold: float | None = 0.5,
    device: Literal["auto", "cpu", "gpu"] | None = 'auto',
    precision: Literal["auto", "fp32", "int8"] | None = 'auto',
    scheduler: str | Sequence[str | int] | None = None,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    layout: Literal["compact", "compact-obb", "yolo", "yolo-end2end", "yolo-obb", "yolo-obb-end2end", "yolo-seg", "yolo-seg-end2end", "yolov5", "yolov7-end2end", "rtdetr", "rtdetr-scores", "dfine", "rfdetr", "detr", "detr-sigmoid", "torchvision"] | None = None,
    classes: str | Sequence[str | int] | None = None,
    normalize: Literal["unit", "imagenet", "raw"] | None = None,
    frequency: str | Sequence[str | int] | None = None,
    layback: float | None = None,
    offset_forward: float | None = 0.0,
    offset_starboard: float | None = 0.0,
    swap_sides: bool | None = False,
    sample_size: float | None = None,
    output: str | PathLike[str],
    coverage: str | PathLike[str] | None = None,
    counts: str | PathLike[str] | None = None,
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> DetectResult:
    """Searches imagery with a model. Writes the candidates, with their positions and uncertainty, and the area that was searched.

    input: Rasters, side-scan recordings, or folders of either.
    model: The name of a shipped model or of one in your library, or an ONNX file.
    mask: Polygons in any CRS. Nothing outside them is searched.
    reference: Surveyed points or charted objects. Each is matched to at most one candidate, to give its deviation.
    confidence: Weaker candidates are left out. Default: the model's.
    earlier: A result of another date. Where both saw the place, each object is marked as new, still there or gone.
    extent: Search only this rectangle: xmin,ymin,xmax,ymax.
    extent_crs: Default: that of the first input.
    accuracy: The 95% radius of the imagery's own position error, which is part of pos_err_m. Default: what the file records, or else a cautious figure for its kind.
    match_radius: How far a known object may lie from its candidate. Default: the candidate's length (at least 2 m) plus its pos_err_m.
    table_crs: The CRS of a layer that names none, such as a CSV of eastings and northings.
    pass_distance: Candidates from different inputs within this distance are one object; 0 keeps them apart. Default: what their pos_err_m and their size allow.
    min_passes: Keep only the objects that this many inputs show.
    geometry: Write each candidate as its outline or as its centre.
    gsd: The ground pixel size to resample to. Default: the model's, or else the raster's own.
    tile: The side of a tile. Default: the model's.
    overlap: The share of a tile that its neighbour sees too. Default: the model's, or else 0.2.
    merge: How boxes from overlapping tiles are joined: seam-aware (nmm), by suppression (nms), not at all (none), or by the SAHI library's own merge (sahi).
    merge_threshold: How far two boxes must agree to be one object.
    device: Where the model runs. With auto, a GPU is used if there is one.
    precision: With auto, reduced precision is used where a check shows the same detections as float32. int8 is faster on most laptops but may change detections; the log says by how much.
    scheduler: Its address, to search on a cluster that you trust.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    layout: How to read the outputs of a model whose metadata does not say.
    classes: Names for the model's classes, in order, with commas between.
    normalize: Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.
    frequency: Which of several to use: low, high or a number of kHz. Default: what suits the model, or else low.
    layback: How far the towfish was behind the ship. Default: its recorded position, or else the recorded layback.
    offset_forward: Negative where it is astern of the antenna.
    offset_starboard: Negative where it is to port.
    swap_sides: For a transducer that is mounted or wired the other way round.
    sample_size: These files do not record it. Default: 0.019.
    output: The result. A GeoPackage holds the coverage and the style too.
    coverage: A file of its own for the coverage.
    counts: A table of counts by image and class.
    overwrite: Replace the output if it exists.
    """

def mosaic(
    input: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    gsd: float | None = None,
    palette: Literal["grey", "amber"] | None = 'grey',
    crs: str | None = None,
    frequency: str | Sequence[str | int] | None = None,
    layback: float | None = None,
    offset_forward: float | None = 0.0,
    offset_starboard: float | None = 0.0,
    swap_sides: bool | None = False,
    sample_size: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> MosaicResult:
    """Draws side-scan recordings as one GeoTIFF, in which the better view wins each place, and writes their track.

    input: Humminbird DAT, SL2, SL3, JSF or XTF files, or a folder such as the sonar's card.
    gsd: Default: the spacing of the samples, at least 5 cm.
    palette: The colours. The pixel values are the same.
    crs: Needed where a recording holds eastings and northings.
    frequency: Which of several to use: low, high or a number of kHz. Default: what suits the model, or else low.
    layback: How far the towfish was behind the ship. Default: its recorded position, or else the recorded layback.
    offset_forward: Negative where it is astern of the antenna.
    offset_starboard: Negative where it is to port.
    swap_sides: For a transducer that is mounted or wired the other way round.
    sample_size: These files do not record it. Default: 0.019.
    output: The GeoTIFF. Its track goes beside it as NAME.track.gpkg.
    overwrite: Replace the output if it exists.
    """

def waterfall(
    input: str | PathLike[str],
    *,
    candidates: str | PathLike[str] | None = None,
    crs: str | None = None,
    frequency: str | Sequence[str | int] | None = None,
    layback: float | None = None,
    offset_forward: float | None = 0.0,
    offset_starboard: float | None = 0.0,
    swap_sides: bool | None = False,
    sample_size: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> WaterfallResult:
    """Draws one recording as the sonar's screen shows it: a row for each ping, in slant range, with the water column.

    input: A Humminbird DAT, SL2, SL3, JSF or XTF file.
    candidates: A result of detect. The recording is read with the settings of that search.
    crs: Needed where a recording holds eastings and northings.
    frequency: Which of several to use: low, high or a number of kHz. Default: what suits the model, or else low.
    layback: How far the towfish was behind the ship. Default: its recorded position, or else the recorded layback.
    offset_forward: Negative where it is astern of the antenna.
    offset_starboard: Negative where it is to port.
    swap_sides: For a transducer that is mounted or wired the other way round.
    sample_size: These files do not record it. Default: 0.019.
    output: The picture. The time and place of each row go beside it as NAME.json.
    overwrite: Replace the output if it exists.
    """

def models(
    input: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    *,
    mask: str | PathLike[str] | None = None,
    add: str | PathLike[str] | None = None,
    name: str | Sequence[str | int] | None = None,
    remove: str | Sequence[str | int] | None = None,
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> ModelsResult:
    """Lists the shipped models and those in your library, with what each finds. Given imagery, it puts the models that suit it first, and says what a search would take.

    input: Puts the models that suit it first.
    mask: Polygons in any CRS. Nothing outside them is searched.
    add: An ONNX file to copy into your library.
    name: The name of the added model. Default: that of its file.
    remove: The name of a model in your library.
    overwrite: Replace the output if it exists.
    """

def inspect(
    input: str | PathLike[str] | None = None,
    *,
    model: str | PathLike[str] | None = None,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    layout: Literal["compact", "compact-obb", "yolo", "yolo-end2end", "yolo-obb", "yolo-obb-end2end", "yolo-seg", "yolo-seg-end2end", "yolov5", "yolov7-end2end", "rtdetr", "rtdetr-scores", "dfine", "rfdetr", "detr", "detr-sigmoid", "torchvision"] | None = None,
    classes: str | Sequence[str | int] | None = None,
    normalize: Literal["unit", "imagenet", "raw"] | None = None,
    progress: Progress = ...,
) -> InspectResult:
    """Shows how a model or a raster will be read, without searching anything.

    input: A raster, or a model.
    model: The name of a shipped model or of one in your library, or an ONNX file.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    layout: How to read the outputs of a model whose metadata does not say.
    classes: Names for the model's classes, in order, with commas between.
    normalize: Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.
    """

def followup(
    candidates: str | PathLike[str],
    *,
    offset: float | None = None,
    passes: Literal["auto", "2", "4"] | None = 'auto',
    status: str | Sequence[str | int] | None = None,
    confidence: float | None = None,
    count: int | None = None,
    uncharted: bool | None = False,
    accuracy: float | None = None,
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    table_crs: str | None = None,
    range: float | None = 50,
    launch: Sequence[float] | str | None = None,
    speed: float | None = 4,
    current: float | None = None,
    run_in: float | None = None,
    crs: str | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> FollowupResult:
    """Writes waypoints, side-scan lines past each candidate, and a short order of visits. Lines are not checked against depth or hazards.

    candidates: A result of detect, or any layer of points or boxes on the map.
    offset: From a line to its target. Default: half the range.
    passes: One on each side (2), or two more at right angles (4). With auto, 4 for wrecks.
    status: With commas between, as in confirmed,unsure. Default: all but rejected.
    confidence: Confirmed candidates are always kept.
    count: Keep this many: the confirmed, then the most confident.
    uncharted: Leave out those matched to a known object.
    accuracy: Allowed for on top of pos_err_m. Default: 0 where pos_err_m already holds it, and otherwise 10.
    imagery: The imagery of the candidates. Default: where it was when it was searched.
    table_crs: The CRS of a layer that names none, such as a CSV of eastings and northings.
    range: To each side.
    launch: Longitude,latitude. The order of visits begins here.
    speed: For the time that the plan takes.
    current: From true north. Lines run with or against it.
    run_in: The straight run at each end of a line. Default: half the range.
    crs: A .lnw stores none, so it must be that of the HYPACK project.
    output: Layers, GPX for a plotter, KMZ, CSV, HYPACK lines or a QGroundControl plan.
    overwrite: Replace the output if it exists.
    """

def lines(
    area: str | PathLike[str],
    *,
    searched: str | PathLike[str] | None = None,
    coverage: Literal["100", "200"] | None = '100',
    range: float | None = 50,
    launch: Sequence[float] | str | None = None,
    speed: float | None = 4,
    current: float | None = None,
    run_in: float | None = None,
    crs: str | None = None,
    table_crs: str | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> LinesResult:
    """Writes side-scan lines that cover an area, or what an earlier search left unseen in it. Lines are not checked against depth or hazards.

    area: Polygons in any CRS.
    searched: Plan only over what this result of detect did not see, or saw poorly.
    coverage: With 200, a second set of lines looks under the first.
    range: To each side.
    launch: Longitude,latitude. The order of visits begins here.
    speed: For the time that the plan takes.
    current: From true north. Lines run with or against it.
    run_in: The straight run at each end of a line. Default: half the range.
    crs: A .lnw stores none, so it must be that of the HYPACK project.
    table_crs: The CRS of a layer that names none, such as a CSV of eastings and northings.
    output: Layers, GPX for a plotter, KMZ, CSV, HYPACK lines or a QGroundControl plan.
    overwrite: Replace the output if it exists.
    """

def report(
    candidates: str | PathLike[str],
    *,
    vessel: str | Sequence[str | int] | None = None,
    operator: str | Sequence[str | int] | None = None,
    date: str | Sequence[str | int] | None = None,
    status: str | Sequence[str | int] | None = None,
    confidence: float | None = None,
    count: int | None = None,
    uncharted: bool | None = False,
    accuracy: float | None = None,
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    table_crs: str | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> ReportResult:
    """One page to print: a map, the area searched with its visibility, and each candidate with its picture.

    candidates: A result of detect, or any layer of points or boxes on the map.
    vessel: The boat that made the search.
    operator: Who ran the sonar or the search.
    date: In any form. Default: that of the recordings.
    status: With commas between, as in confirmed,unsure. Default: all but rejected.
    confidence: Confirmed candidates are always kept.
    count: Keep this many: the confirmed, then the most confident.
    uncharted: Leave out those matched to a known object.
    accuracy: Allowed for on top of pos_err_m. Default: 0 where pos_err_m already holds it, and otherwise 10.
    imagery: The imagery of the candidates. Default: where it was when it was searched.
    table_crs: The CRS of a layer that names none, such as a CSV of eastings and northings.
    output: One page that needs nothing beside it.
    overwrite: Replace the output if it exists.
    """

def counts(
    candidates: str | PathLike[str],
    *,
    image_gsd: float | None = None,
    scales: str | PathLike[str] | None = None,
    fov: float | None = None,
    only_confirmed: bool | None = False,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> CountsResult:
    """Counts what was not rejected in each image, with its area and the density where the scale is known.

    candidates: A reviewed result of detect or examples.
    image_gsd: One size for all that have no scale of their own.
    scales: A CSV with a row for each image, and its pixel_size_mm, width_m, area_m2 or altitude_m. Its other columns come along.
    fov: For altitudes: the camera's angle under water, along the longer side of a photo.
    only_confirmed: Leave out what has not been reviewed.
    output: The table to write.
    overwrite: Replace the output if it exists.
    """

def train(
    dataset: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    partial: bool | None = False,
    survey: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    minutes: float | None = 10,
    start: str | PathLike[str] | None = None,
    network: str | Sequence[str | int] | None = None,
    pretrained: str | Sequence[str | int] | None = 'hub',
    teacher: str | Sequence[str | int] | None = 'hub',
    augment: str | Sequence[str | int] | None = 'default',
    validation: float | None = 0.15,
    steps: int | None = None,
    batch: int | None = None,
    learning_rate: float | None = None,
    patience: int | None = 4,
    device: Literal["auto", "cpu", "gpu"] | None = 'auto',
    seed: int | None = 0,
    name: str | Sequence[str | int] | None = None,
    preprocess: Literal["none", "clahe", "otsu", "even", "learned"] | None = None,
    colour: Literal["auto", "grey", "colour"] | None = 'auto',
    gsd: float | None = None,
    scale: float | None = None,
    crop: int | None = None,
    visibility: float | None = 0.3,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    unlabelled: Literal["skip", "empty"] | None = 'skip',
    point_size: float | None = None,
    output: str | PathLike[str] | None = None,
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> TrainResult:
    """Trains a detector on labelled images, and writes an ONNX model that detects with no further settings.

    dataset: Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.
    partial: Look-alikes that have no box are not learnt as background.
    survey: More of the same kind of imagery, to learn from too.
    minutes: The time that the run may take.
    start: An earlier result or a shipped model, to go on training.
    network: compact (the default), compact-light, csc-yolo, deformable-detr, faster-rcnn, or an Ultralytics detector, as in yolo11n.
    pretrained: hub, none, or a folder or file.
    teacher: DINOv2, which learns from few boxes: hub (88 MB, fetched once), a folder or file, or none.
    augment: One policy, or several joined with +: none, default, overhead, aerial, terrain, generic, water, both, sonar, sonar-long, benthic-spatial, benthic-pixel, benthic, partial, full, few-boxes.
    validation: Whole sites are held out, to about this share of the labels.
    steps: Train this many steps, however long they take.
    batch: Default: the network's.
    learning_rate: Default: the network's.
    patience: Stop after this many of the ten validations fall short; 0 never stops.
    device: Where the model runs. With auto, a GPU is used if there is one.
    seed: The same seed gives the same draws.
    name: Keeps the model under this name, by which every job then knows it.
    preprocess: It travels with the model. Default: none.
    colour: Choose grey for sonar in a false-colour palette.
    gsd: Default: from the size of the objects.
    scale: Images are resampled by this factor. Default: from the size of the objects.
    crop: Default: from the size of the objects.
    visibility: A label of which less is in view is ignored there.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    unlabelled: Leave them out with a warning, or take them as known to be empty.
    point_size: The side of a box around a point.
    output: The ONNX file to write.
    overwrite: Replace the output if it exists.
    """

def retrain(
    candidates: str | PathLike[str],
    *,
    minutes: float | None = 2,
    model: str | PathLike[str] | None = None,
    dataset: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    teacher: str | Sequence[str | int] | None = 'hub',
    steps: int | None = None,
    seed: int | None = 0,
    name: str | Sequence[str | int] | None = None,
    output: str | PathLike[str] | None = None,
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> TrainResult:
    """Trains a model further: confirmed and added objects are labels, rejected ones are hard negatives, and the rest are ignored. The old model is kept unless the new one is better. With no model, it learns from drawn examples.

    candidates: A reviewed result of detect or examples.
    minutes: The time that the run may take.
    model: Default: the model that found them.
    dataset: More labelled images to train on.
    imagery: The imagery of the candidates. Default: where it was when it was searched.
    teacher: hub (88 MB, fetched once when first needed), or a folder or file.
    steps: Train this many steps, however long they take.
    seed: The same seed gives the same draws.
    name: Keeps the model under this name, by which every job then knows it.
    output: The ONNX file to write.
    overwrite: Replace the output if it exists.
    """

def examples(
    input: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> ExamplesResult:
    """Writes a result with no candidates. Draw examples of a new object in it, and retrain makes a model from them.

    input: Rasters, photos, or folders of them.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    output: The GeoPackage to draw in.
    overwrite: Replace the output if it exists.
    """

def likeness(
    candidates: str | PathLike[str],
    *,
    like: str | Sequence[str | int],
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    teacher: str | Sequence[str | int] | None = 'hub',
    progress: Progress = ...,
) -> LikenessResult:
    """Orders candidates by how like the chosen ones they look, so that a kind of false alarm can be rejected at once.

    candidates: A result of detect.
    like: The names of one or more candidates, with commas between.
    imagery: The imagery of the candidates. Default: where it was when it was searched.
    teacher: hub (88 MB, fetched once when first needed), or a folder or file.
    """

def study(
    study: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    output: str | PathLike[str],
    progress: Progress = ...,
) -> StudyResult:
    """Trains and scores every combination of the settings in a TOML file, and compares them. Run it again to resume.

    study: The values to try, with seeds and folds.
    data: The paths in the file start here. Default: the file's folder.
    output: For the models and the tables.
    """

def evaluate(
    candidates: str | PathLike[str] | None = None,
    *,
    truth: str | PathLike[str],
    model: str | PathLike[str] | None = None,
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    baseline: str | Sequence[str | int] | None = None,
    label_field: str | Sequence[str | int] | None = None,
    site_field: str | Sequence[str | int] | None = None,
    table_crs: str | None = None,
    seed: int | None = 0,
    gsd: float | None = None,
    tile: int | None = None,
    overlap: float | None = None,
    merge: Literal["nmm", "nms", "none", "sahi"] | None = 'nmm',
    merge_threshold: float | None = 0.5,
    device: Literal["auto", "cpu", "gpu"] | None = 'auto',
    precision: Literal["auto", "fp32", "int8"] | None = 'auto',
    scheduler: str | Sequence[str | int] | None = None,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    layout: Literal["compact", "compact-obb", "yolo", "yolo-end2end", "yolo-obb", "yolo-obb-end2end", "yolo-seg", "yolo-seg-end2end", "yolov5", "yolov7-end2end", "rtdetr", "rtdetr-scores", "dfine", "rfdetr", "detr", "detr-sigmoid", "torchvision"] | None = None,
    classes: str | Sequence[str | int] | None = None,
    normalize: Literal["unit", "imagenet", "raw"] | None = None,
    confidence: float | None = None,
    iou: float | None = None,
    distance: float | None = None,
    loose: bool | None = False,
    unlabelled: Literal["skip", "empty"] | None = 'skip',
    point_size: float | None = None,
    output: str | PathLike[str] | None = None,
    report: str | PathLike[str] | None = None,
    json: str | PathLike[str] | None = None,
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> EvaluateResult:
    """Compares candidates, or a model, with a layer of true objects or a set of labelled images.

    candidates: Any layer of candidates. Leave it out to run a model.
    truth: Boxes, polygons or points in any CRS, or labelled images.
    model: A model to run on the imagery or the labelled images.
    imagery: What the model is run on, where the truth is a layer.
    baseline: Another model or layer of candidates, for a paired comparison.
    label_field: The field that holds the class. Default: label, class, category or species.
    site_field: Intervals draw whole sites. Default: site, or else map squares.
    table_crs: The CRS of a layer that names none, such as a CSV of eastings and northings.
    seed: The same seed gives the same draws.
    gsd: The ground pixel size to resample to. Default: the model's, or else the raster's own.
    tile: The side of a tile. Default: the model's.
    overlap: The share of a tile that its neighbour sees too. Default: the model's, or else 0.2.
    merge: How boxes from overlapping tiles are joined: seam-aware (nmm), by suppression (nms), not at all (none), or by the SAHI library's own merge (sahi).
    merge_threshold: How far two boxes must agree to be one object.
    device: Where the model runs. With auto, a GPU is used if there is one.
    precision: With auto, reduced precision is used where a check shows the same detections as float32. int8 is faster on most laptops but may change detections; the log says by how much.
    scheduler: Its address, to search on a cluster that you trust.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    layout: How to read the outputs of a model whose metadata does not say.
    classes: Names for the model's classes, in order, with commas between.
    normalize: Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.
    confidence: The operating point; mAP and the sweep use every candidate. Default: the model's, or all of a layer.
    iou: The least overlap with the truth. Default: 0.5.
    distance: Match by the distance of the centres: metres, or pixels for images with no scale.
    loose: A hit is a centre inside the true box.
    unlabelled: Leave them out with a warning, or take them as known to be empty.
    point_size: The side of a box around a point.
    output: Hits, false alarms and misses.
    report: One page that needs nothing beside it.
    json: Every figure, for programs.
    overwrite: Replace the output if it exists.
    """

def stress(
    dataset: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    *,
    model: str | PathLike[str],
    empty: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    seed: int | None = 0,
    gsd: float | None = None,
    tile: int | None = None,
    overlap: float | None = None,
    merge: Literal["nmm", "nms", "none", "sahi"] | None = 'nmm',
    merge_threshold: float | None = 0.5,
    device: Literal["auto", "cpu", "gpu"] | None = 'auto',
    precision: Literal["auto", "fp32", "int8"] | None = 'auto',
    scheduler: str | Sequence[str | int] | None = None,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    layout: Literal["compact", "compact-obb", "yolo", "yolo-end2end", "yolo-obb", "yolo-obb-end2end", "yolo-seg", "yolo-seg-end2end", "yolov5", "yolov7-end2end", "rtdetr", "rtdetr-scores", "dfine", "rfdetr", "detr", "detr-sigmoid", "torchvision"] | None = None,
    classes: str | Sequence[str | int] | None = None,
    normalize: Literal["unit", "imagenet", "raw"] | None = None,
    confidence: float | None = None,
    iou: float | None = None,
    distance: float | None = None,
    loose: bool | None = False,
    unlabelled: Literal["skip", "empty"] | None = 'skip',
    point_size: float | None = None,
    report: str | PathLike[str] | None = None,
    json: str | PathLike[str] | None = None,
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> StressResult:
    """Scores a model on labelled images at five levels of degradation, and counts its false alarms on empty imagery.

    dataset: Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.
    model: The name of a shipped model or of one in your library, or an ONNX file.
    empty: Rasters or folders that hold none of the objects.
    seed: The same seed gives the same draws.
    gsd: The ground pixel size to resample to. Default: the model's, or else the raster's own.
    tile: The side of a tile. Default: the model's.
    overlap: The share of a tile that its neighbour sees too. Default: the model's, or else 0.2.
    merge: How boxes from overlapping tiles are joined: seam-aware (nmm), by suppression (nms), not at all (none), or by the SAHI library's own merge (sahi).
    merge_threshold: How far two boxes must agree to be one object.
    device: Where the model runs. With auto, a GPU is used if there is one.
    precision: With auto, reduced precision is used where a check shows the same detections as float32. int8 is faster on most laptops but may change detections; the log says by how much.
    scheduler: Its address, to search on a cluster that you trust.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    layout: How to read the outputs of a model whose metadata does not say.
    classes: Names for the model's classes, in order, with commas between.
    normalize: Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.
    confidence: The operating point; mAP and the sweep use every candidate. Default: the model's, or all of a layer.
    iou: The least overlap with the truth. Default: 0.5.
    distance: Match by the distance of the centres: metres, or pixels for images with no scale.
    loose: A hit is a centre inside the true box.
    unlabelled: Leave them out with a warning, or take them as known to be empty.
    point_size: The side of a box around a point.
    report: One page that needs nothing beside it.
    json: Every figure, for programs.
    overwrite: Replace the output if it exists.
    """

def quality(
    input: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    gsd: float | None = None,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> QualityResult:
    """Grades each part of the imagery as clear, fair, poor, severe or unknown. detect does so too, as it searches.

    input: Rasters or folders of images.
    gsd: Default: the raster's own.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    output: The graded areas.
    overwrite: Replace the output if it exists.
    """

def explain(
    candidates: str | PathLike[str],
    *,
    masks: int | None = 5000,
    names: str | Sequence[str | int] | None = None,
    count: int | None = 3,
    model: str | PathLike[str] | None = None,
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    seed: int | None = 0,
    layout: Literal["compact", "compact-obb", "yolo", "yolo-end2end", "yolo-obb", "yolo-obb-end2end", "yolo-seg", "yolo-seg-end2end", "yolov5", "yolov7-end2end", "rtdetr", "rtdetr-scores", "dfine", "rfdetr", "detr", "detr-sigmoid", "torchvision"] | None = None,
    classes: str | Sequence[str | int] | None = None,
    normalize: Literal["unit", "imagenet", "raw"] | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> ExplainResult:
    """Shows which pixels a model's score rests on, by hiding random parts of the picture (D-RISE).

    candidates: A result of detect.
    masks: More give a steadier map.
    names: The candidates to explain, with commas between. Default: the most confident.
    count: Where no names are given.
    model: Default: the model that found them.
    imagery: The imagery of the candidates. Default: where it was when it was searched.
    seed: The same seed gives the same draws.
    layout: How to read the outputs of a model whose metadata does not say.
    classes: Names for the model's classes, in order, with commas between.
    normalize: Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.
    output: From 0 to 1, to lay over the imagery.
    overwrite: Replace the output if it exists.
    """

def gradcam(
    candidates: str | PathLike[str],
    *,
    names: str | Sequence[str | int] | None = None,
    count: int | None = 3,
    model: str | PathLike[str] | None = None,
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    seed: int | None = 0,
    layout: Literal["compact", "compact-obb", "yolo", "yolo-end2end", "yolo-obb", "yolo-obb-end2end", "yolo-seg", "yolo-seg-end2end", "yolov5", "yolov7-end2end", "rtdetr", "rtdetr-scores", "dfine", "rfdetr", "detr", "detr-sigmoid", "torchvision"] | None = None,
    classes: str | Sequence[str | int] | None = None,
    normalize: Literal["unit", "imagenet", "raw"] | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> Written:
    """Shows where a convolutional network that Bathyscope trained looks (Grad-CAM).

    candidates: A result of detect.
    names: The candidates to explain, with commas between. Default: the most confident.
    count: Where no names are given.
    model: Default: the model that found them.
    imagery: The imagery of the candidates. Default: where it was when it was searched.
    seed: The same seed gives the same draws.
    layout: How to read the outputs of a model whose metadata does not say.
    classes: Names for the model's classes, in order, with commas between.
    normalize: Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.
    output: From 0 to 1, to lay over the imagery.
    overwrite: Replace the output if it exists.
    """

def chips(
    input: str | PathLike[str],
    *,
    labels: str | PathLike[str] | None = None,
    inventory: str | PathLike[str] | None = None,
    mask: str | PathLike[str] | None = None,
    size: int | None = None,
    point_size: float | None = None,
    label_field: str | Sequence[str | int] | None = None,
    overlap: float | None = 0.2,
    visibility: float | None = 0.3,
    empty: float | None = 0.2,
    gsd: float | None = None,
    table_crs: str | None = None,
    validation: float | None = 0.15,
    test: float | None = 0,
    format: Literal["yolo", "coco"] | None = 'yolo',
    seed: int | None = 0,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> ChipsResult:
    """Cuts a raster into a dataset, with the labels of a layer, or around each position of an inventory.

    input: The raster to cut.
    labels: Boxes, polygons or points, in any CRS.
    inventory: In place of labels: positions to cut a chip around each.
    mask: Where every object has been labelled. Default: the whole raster.
    size: Default: 640, or less for a small raster.
    point_size: Or a field size_m in the layer.
    label_field: The field that holds the class. Default: label, class, category or species.
    overlap: As a share of a chip.
    visibility: A label of which less is in view is ignored there.
    empty: At most this share of the chips holds no label.
    gsd: Default: the raster's.
    table_crs: The CRS of a layer that names none, such as a CSV of eastings and northings.
    validation: Whole sites are held out, to about this share of the labels.
    test: Whole sites are held out, to about this share of the labels.
    format: How the labels are written.
    seed: The same seed gives the same draws.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    output: The folder to write.
    overwrite: Replace the output if it exists.
    """

def labels(
    candidates: str | PathLike[str],
    *,
    format: Literal["coco", "yolo"] | None = 'coco',
    imagery: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> LabelsResult:
    """Writes the confirmed and drawn boxes, with their images, as a COCO or YOLO dataset.

    candidates: A reviewed result of detect or examples.
    format: How the labels are written.
    imagery: The imagery of the candidates. Default: where it was when it was searched.
    output: The folder to write.
    overwrite: Replace the output if it exists.
    """

def split(
    dataset: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    validation: float | None = 0.15,
    test: float | None = 0,
    folds: int | None = None,
    format: Literal["yolo", "coco"] | None = 'yolo',
    seed: int | None = 0,
    unlabelled: Literal["skip", "empty"] | None = 'skip',
    point_size: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> Written:
    """Splits labelled images by site, balanced by labels and strata, and writes them as YOLO or COCO with a manifest.

    dataset: Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.
    validation: Whole sites are held out, to about this share of the labels.
    test: Whole sites are held out, to about this share of the labels.
    folds: Write this many datasets, each with another part to test on.
    format: How the labels are written.
    seed: The same seed gives the same draws.
    unlabelled: Leave them out with a warning, or take them as known to be empty.
    point_size: The side of a box around a point.
    output: The folder to write.
    overwrite: Replace the output if it exists.
    """

def synthesize(
    input: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    picture: str | PathLike[str] | Sequence[str | PathLike[str]],
    size: float | Sequence[float] | None = None,
    mask: str | PathLike[str] | None = None,
    count: int | None = 2000,
    type: Literal["mixed", "a", "b", "c"] | None = 'mixed',
    label: str | Sequence[str | int] | None = None,
    chip: int | None = 416,
    gsd: float | None = None,
    table_crs: str | None = None,
    format: Literal["yolo", "coco"] | None = 'yolo',
    seed: int | None = 0,
    crs: str | None = None,
    vertical: Literal["depth-m", "depth-cm", "depth-ft", "height-m", "height-cm", "height-ft"] | None = None,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> DatasetResult:
    """Pastes pictures of an object into your imagery, as they would look through water, and writes a dataset.

    input: Rasters or folders of images, to paste into.
    picture: A PNG with transparency, or a built-in one: disc or hull.
    size: Its longer side. Default: 1.1 for disc and 20 for hull.
    mask: Polygons in any CRS. Objects are pasted only inside them.
    count: How many to paste.
    type: A mix of opacity, blur, ripple and water colour; or 80% opaque (a), on a sandy patch (b), blurred (c).
    label: Default: the name of each picture.
    chip: The side of an image.
    gsd: Default: from the object's size.
    table_crs: The CRS of a layer that names none, such as a CSV of eastings and northings.
    format: How the labels are written.
    seed: The same seed gives the same draws.
    crs: Takes the place of the CRS in the file, as in EPSG:32633.
    vertical: Depths grow downward and heights upward. Default: what the file says or shows; if it leaves doubt, you are asked.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    output: The folder to write.
    overwrite: Replace the output if it exists.
    """

def simulate(
    *,
    sensor: Literal["sonar", "aerial", "terrain"] | None = 'sonar',
    target: Literal["wreck", "aircraft", "person"] | None = 'wreck',
    count: int | None = 200,
    view: Literal["waterfall", "line", "close-up", "mosaic"] | None = 'waterfall',
    background: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    bed: Literal["any", "sand", "ripples", "mud", "rock"] | None = 'any',
    length: float | None = None,
    gsd: float | None = None,
    size: int | None = 512,
    clipping: bool | None = False,
    origin: Sequence[float] | str | None = (19.5, 55.5),
    format: Literal["yolo", "coco"] | None = 'yolo',
    seed: int | None = 0,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> Written:
    """Renders wrecks, aircraft or people as a sensor shows them, among what is mistaken for them, and writes a dataset.

    sensor: Side-scan sonar, an aerial camera that looks through water, or depth grids.
    target: What is labelled.
    count: How many to render.
    view: Port and starboard with the water column, the same in ground range, contacts as clipped for a report, or one GeoTIFF with its truth.
    background: What to render into: waterfalls with the track down the middle, or aerial photos or depth grids with no wreck.
    bed: The kind of bottom.
    length: Default: 1.7 for a person and 12 for a wreck or an aircraft.
    gsd: Default: from the typical length.
    size: The side of a frame.
    clipping: Halve the brightness above 100, to soften echoes.
    origin: Longitude,latitude.
    format: How the labels are written.
    seed: The same seed gives the same draws.
    output: The folder to write.
    overwrite: Replace the output if it exists.
    """

def augment(
    dataset: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    augment: str | Sequence[str | int] | None = 'default',
    seed: int | None = 0,
    preprocess: Literal["none", "clahe", "otsu", "even", "learned"] | None = None,
    colour: Literal["auto", "grey", "colour"] | None = 'auto',
    gsd: float | None = None,
    scale: float | None = None,
    crop: int | None = None,
    visibility: float | None = 0.3,
    bands: str | Sequence[str | int] | None = None,
    image_gsd: float | None = None,
    unlabelled: Literal["skip", "empty"] | None = 'skip',
    point_size: float | None = None,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> Written:
    """Writes a contact sheet of the crops that training would show a network.

    dataset: Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.
    augment: One policy, or several joined with +: none, default, overhead, aerial, terrain, generic, water, both, sonar, sonar-long, benthic-spatial, benthic-pixel, benthic, partial, full, few-boxes.
    seed: The same seed gives the same draws.
    preprocess: It travels with the model. Default: none.
    colour: Choose grey for sonar in a false-colour palette.
    gsd: Default: from the size of the objects.
    scale: Images are resampled by this factor. Default: from the size of the objects.
    crop: Default: from the size of the objects.
    visibility: A label of which less is in view is ignored there.
    bands: The bands that the model gets, in its order, as in 3,2,1.
    image_gsd: The ground size of a pixel in images that have no scale of their own.
    unlabelled: Leave them out with a warning, or take them as known to be empty.
    point_size: The side of a box around a point.
    output: The picture to write.
    overwrite: Replace the output if it exists.
    """

def demo(
    *,
    output: str | PathLike[str],
    overwrite: bool | None = False,
    progress: Progress = ...,
) -> DemoResult:
    """Generates an orthophoto with wrecks, searches it, and plans lines for the boat past those that are not charted. Also searches a side-scan survey and a lake bed with discs. Leaves a QGIS project and a preview.

    output: Where the demo's files go.
    overwrite: Replace the output if it exists.
    """

def doctor(
    *,
    progress: Progress = ...,
) -> DoctorResult:
    """Prints what a bug report needs, and runs a shipped model on a generated scene as a self-test.
    """
