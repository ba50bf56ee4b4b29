"""`demo`: a generated lake bed and a simulated sonar survey beside it, each searched with a shipped model."""

from pathlib import Path

import cv2
import numpy as np
import rasterio
import rasterio.features
import shapely
from affine import Affine

from bathyscope.core.boxes import Array
from bathyscope.core.conventions import LAYER_MARK
from bathyscope.core.files import staged, write_errors
from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.core.messages import message
from bathyscope.core.pictures import save, with_boxes
from bathyscope.core.progress import Progress, part_of
from bathyscope.evaluation.imagesets import without_search_log
from bathyscope.generate.synthesis.lake import GSD_M, lake_with_discs
from bathyscope.jobs import JOBS
from bathyscope.jobs.selfcheck import DemoResult, DemoSettings
from bathyscope.reports.project import Shown, write_project
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.store import GRADE_COLOURS, read_result
from bathyscope.results.style import candidate_style, coloured_by
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

CRS, WEST, NORTH = parse_crs("EPSG:32634"), 545_000.0, 5_958_000.0
SIZE, DISCS = (2048, 2048), 24
PREVIEW_PX = 1024


def _lake(folder: Path) -> None:
    image, water, discs = lake_with_discs(SIZE, DISCS, seed=3)
    transform = Affine(GSD_M, 0, WEST, 0, -GSD_M, NORTH)
    with rasterio.open(
        folder / "lake.tif", "w", "GTiff", *SIZE, 3, CRS.to_wkt(), transform, "uint8", tiled=True, compress="deflate"
    ) as file:
        file.write(image.transpose(2, 0, 1))
    outlines = [
        shapely.geometry.shape(s)
        for s, _ in rasterio.features.shapes(water.astype(np.uint8), water, transform=transform)
    ]
    write_layer(
        folder / "water.gpkg", Layer(np.array([max(outlines, key=shapely.area).simplify(0.1)]), {}, CRS), "water"
    )
    names = np.array([f"P{number}" for number in range(1, len(discs) + 1)], object)
    write_layer(
        folder / "surveyed.gpkg",
        Layer(shapely.points(discs * (GSD_M, -GSD_M) + (WEST, NORTH)), {"name": names}, CRS),
        "surveyed",
    )


def _preview(raster: Path, result: Path) -> Array:
    with rasterio.open(raster) as file:
        image = cv2.resize(file.read().transpose(1, 2, 0), (PREVIEW_PX,) * 2, interpolation=cv2.INTER_AREA)
        return with_boxes(image, pixel_boxes(read_result(result).candidates) * PREVIEW_PX / file.width + (-3, -3, 3, 3))


def run(settings: DemoSettings, progress: Progress) -> DemoResult:
    folder = Path(settings.output)
    with staged(folder, settings.overwrite) as draft, write_errors(folder):
        draft.mkdir()
        _lake(draft)
        origin = project(np.array([[WEST + SIZE[0] * GSD_M + 5, NORTH]]), CRS, WGS84)[0].tolist()
        JOBS["simulate"](
            {"view": "mosaic", "count": 4, "bed": "sand", "origin": origin, "seed": 1, "output": draft / "sonar"}
        )
    sonar = "sonar/images/mosaic.tif"
    searches = {
        "discs.gpkg": {"input": "lake.tif", "mask": "water.gpkg", "reference": "surveyed.gpkg"},
        "wrecks.gpkg": {"input": sonar, "reference": "sonar/truth.gpkg"},
    }
    results = []
    for index, ((output, files), model) in enumerate(
        zip(searches.items(), ("bottom-disc", "sonar-wreck"), strict=True)
    ):
        given = {name: folder / file for name, file in (files | {"output": output}).items()}
        with without_search_log():
            results.append(JOBS["detect"](given | {"model": model, "overwrite": True}, part_of(progress, index, 2)))
    coverage = read_result(folder / "discs.gpkg").coverage
    layers = [
        Shown("Discs", f"discs.gpkg{LAYER_MARK}candidates", candidate_style(["disc"], False)),
        Shown("Wrecks", f"wrecks.gpkg{LAYER_MARK}candidates", candidate_style(["wreck"], False)),
        Shown(
            "Area searched",
            f"discs.gpkg{LAYER_MARK}coverage",
            coloured_by("quality", GRADE_COLOURS, 12, coverage or Layer(np.empty(0), {})),
        ),
        Shown("Lake bed (generated)", "lake.tif"),
        Shown("Side-scan (simulated)", sonar),
    ]
    with write_errors(folder):
        write_project(folder / "demo.qgs", layers, CRS, (WEST - 5, NORTH - 108, WEST + 215, NORTH + 5))
        save(
            folder / "preview.png",
            np.hstack([_preview(folder / files["input"], folder / output) for output, files in searches.items()]),
        )
    return {
        "message": message(
            t"Lake bed with {DISCS} discs: {results[0]['message']}\nSide-scan: {results[1]['message']}\n"
            t"Open {folder / 'demo.qgs'} in QGIS, or look at {folder / 'preview.png'}"
        ),
        "output": settings.output,
        "project": str(folder / "demo.qgs"),
        "dev_mean_m": results[0]["dev_mean_m"],
    }
