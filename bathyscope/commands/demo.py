"""`demo`: the whole job on generated imagery, from a side-scan survey to lines for the boat, and a lake bed too."""

from pathlib import Path

import cv2
import numpy as np
import rasterio

from bathyscope.core.boxes import Array
from bathyscope.core.conventions import LAYER_MARK
from bathyscope.core.files import staged, write_errors
from bathyscope.core.messages import joined, message
from bathyscope.core.pictures import save, with_boxes
from bathyscope.core.progress import Progress, part_of
from bathyscope.generate import demo as scenes
from bathyscope.jobs.followup import FOLLOWUP
from bathyscope.jobs.search import DETECT, DetectResult
from bathyscope.jobs.selfcheck import DemoResult, DemoSettings
from bathyscope.reports.project import ProjectLayer, write_project
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.store import GRADE_COLOURS, read_result
from bathyscope.results.style import candidate_style, coverage_style, line_style
from bathyscope.search.survey import without_search_log

SONAR, CHART, WRECKS = "sonar/images/mosaic.tif", "sonar/truth.gpkg", "wrecks.gpkg"
LAKE, WATER, SURVEYED, DISCS = "lake.tif", "water.gpkg", "surveyed.gpkg", "discs.gpkg"
PLAN, PROJECT, PREVIEW = "plan.gpkg", "demo.qgs", "preview.png"
VISITS, SONAR_RANGE_M = 2, 15  # few and short lines, so that the scene can be seen under them
PREVIEW_PX = 1024
BOX_MARGIN_PX = (-3, -3, 3, 3)


def _search(folder: Path, model: str, progress: Progress, **files: str) -> DetectResult:
    paths = {setting: folder / name for setting, name in files.items()}
    with without_search_log():
        return DETECT({**paths, "model": model, "overwrite": True}, progress)


def _layers() -> list[ProjectLayer]:
    return [
        ProjectLayer(message(t"Wrecks"), f"{WRECKS}{LAYER_MARK}candidates", candidate_style(["wreck"], False)),
        ProjectLayer(message(t"Discs"), f"{DISCS}{LAYER_MARK}candidates", candidate_style(["disc"], False)),
        ProjectLayer(message(t"Survey lines"), f"{PLAN}{LAYER_MARK}lines", line_style()),
        ProjectLayer(message(t"Area searched"), f"{DISCS}{LAYER_MARK}coverage", coverage_style(GRADE_COLOURS, True)),
        ProjectLayer(message(t"Side-scan (simulated)"), SONAR),
        ProjectLayer(message(t"Lake bed (generated)"), LAKE),
    ]


def _with_candidates(raster: Path, result: Path) -> Array:
    with rasterio.open(raster) as file:
        image = cv2.resize(file.read().transpose(1, 2, 0), (PREVIEW_PX, PREVIEW_PX), interpolation=cv2.INTER_AREA)
        boxes = pixel_boxes(read_result(result).candidates) * PREVIEW_PX / file.width
    return with_boxes(image, boxes + BOX_MARGIN_PX)


def run(settings: DemoSettings, progress: Progress) -> DemoResult:
    folder = Path(settings.output)
    with staged(folder, settings.overwrite) as draft, write_errors(folder):
        draft.mkdir()
        scenes.write_survey(draft / "sonar")
        scenes.write_lake(draft / LAKE, draft / WATER, draft / SURVEYED)

    wrecks = _search(folder, "sonar-wreck", part_of(progress, 0, 2), input=SONAR, reference=CHART, output=WRECKS)
    visits = {"candidates": folder / WRECKS, "count": VISITS, "range": SONAR_RANGE_M, "passes": "2"}
    plan = FOLLOWUP({**visits, "output": folder / PLAN, "overwrite": True})
    discs = _search(
        folder, "bottom-disc", part_of(progress, 1, 2), input=LAKE, mask=WATER, reference=SURVEYED, output=DISCS
    )

    pictures = [_with_candidates(folder / LAKE, folder / DISCS), _with_candidates(folder / SONAR, folder / WRECKS)]
    with write_errors(folder):
        write_project(folder / PROJECT, _layers(), scenes.CRS, scenes.BOUNDS)
        save(folder / PREVIEW, np.hstack(pictures))
    lines = [
        t"Simulated side-scan: {wrecks['message']}",
        t"For the boat: {plan['message']}",
        t"Lake bed with {scenes.DISCS} discs: {discs['message']}",
        t"Open {folder / PROJECT} in QGIS, or look at {folder / PREVIEW}",
    ]
    return {
        "message": joined(lines, "\n"),
        "output": settings.output,
        "project": str(folder / PROJECT),
        "dev_mean_m": discs["dev_mean_m"],
    }
