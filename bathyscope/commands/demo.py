"""`demo`: the whole job on generated imagery, from an orthophoto to lines for the boat."""

from pathlib import Path

import cv2
import numpy as np
import rasterio

from bathyscope.core.boxes import Array
from bathyscope.core.conventions import LAYER_MARK
from bathyscope.core.files import staged, write_errors
from bathyscope.core.geodesy import WGS84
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
from bathyscope.results.style import candidate_style, chart_style, coverage_style, line_style
from bathyscope.search.survey import without_search_log

ORTHO, CHART, CANDIDATES = "ortho.tif", "chart.gpkg", "candidates.gpkg"
SONAR, SONAR_TRUTH, WRECKS = "sonar/images/mosaic.tif", "sonar/truth.gpkg", "wrecks.gpkg"
LAKE, WATER, SURVEYED, DISCS = "lake.tif", "water.gpkg", "surveyed.gpkg", "discs.gpkg"
PLAN, PROJECT, PREVIEW = "plan.gpkg", "demo.qgs", "preview.png"
SONAR_RANGE_M = 35  # short lines, so that the scene can be seen under them
ACCURACY_M = 1.0  # generated scenes lie exactly where they say
PREVIEW_PX = 640
BOX_MARGIN_PX = (-3, -3, 3, 3)


def _search(folder: Path, model: str, progress: Progress, **files: str) -> DetectResult:
    paths = {setting: folder / name for setting, name in files.items()}
    with without_search_log():
        return DETECT({**paths, "model": model, "accuracy": ACCURACY_M, "overwrite": True}, progress)


def _layers() -> list[ProjectLayer]:
    wreck_style = candidate_style(["wreck"], False)
    return [
        ProjectLayer(message(t"Wrecks"), f"{CANDIDATES}{LAYER_MARK}candidates", wreck_style),
        ProjectLayer(message(t"Charted wrecks"), CHART, chart_style()),
        ProjectLayer(message(t"Wrecks in side-scan"), f"{WRECKS}{LAYER_MARK}candidates", wreck_style),
        ProjectLayer(message(t"Discs"), f"{DISCS}{LAYER_MARK}candidates", candidate_style(["disc"], False)),
        ProjectLayer(message(t"Survey lines"), f"{PLAN}{LAYER_MARK}lines", line_style(), WGS84),
        ProjectLayer(message(t"Area searched"), f"{DISCS}{LAYER_MARK}coverage", coverage_style(GRADE_COLOURS, True)),
        ProjectLayer(message(t"Orthophoto (simulated)"), ORTHO),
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
        scenes.write_bay(draft / ORTHO, draft / CHART)
        scenes.write_survey(draft / "sonar")
        scenes.write_lake(draft / LAKE, draft / WATER, draft / SURVEYED)

    aerial = _search(folder, "aerial-wreck", part_of(progress, 0, 3), input=ORTHO, reference=CHART, output=CANDIDATES)
    visits = {"candidates": folder / CANDIDATES, "uncharted": True, "range": SONAR_RANGE_M, "passes": "2"}
    plan = FOLLOWUP({**visits, "output": folder / PLAN, "overwrite": True})
    wrecks = _search(folder, "sonar-wreck", part_of(progress, 1, 3), input=SONAR, reference=SONAR_TRUTH, output=WRECKS)
    discs = _search(
        folder, "bottom-disc", part_of(progress, 2, 3), input=LAKE, mask=WATER, reference=SURVEYED, output=DISCS
    )

    searched = ((ORTHO, CANDIDATES), (SONAR, WRECKS), (LAKE, DISCS))
    pictures = [_with_candidates(folder / imagery, folder / result) for imagery, result in searched]
    with write_errors(folder):
        write_project(folder / PROJECT, _layers(), scenes.CRS, scenes.BOUNDS)
        save(folder / PREVIEW, np.hstack(pictures))
    lines = [
        t"Simulated orthophoto: {aerial['message']}",
        t"For the boat: {plan['message']}",
        t"Simulated side-scan: {wrecks['message']}",
        t"Lake bed with {scenes.DISCS} discs: {discs['message']}",
        t"Open {folder / PROJECT} in QGIS, or look at {folder / PREVIEW}",
    ]
    return {
        "message": joined(lines, "\n"),
        "output": settings.output,
        "project": str(folder / PROJECT),
        "dev_mean_m": discs["dev_mean_m"],
    }
