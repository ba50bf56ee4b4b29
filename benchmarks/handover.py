"""Planning and the contact report, on a usual input and on one ten times as large."""

import inputs
import numpy as np
import shapely
from measure import WORK, Run, bathyscope, heading, show

from bathyscope.core.geodesy import parse_crs
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

COUNTS = (1_000, 10_000)
SIDE_PX = 4_000


def _contacts(count: int, span_m: float) -> str:
    """Boxes of 1.2 m, scattered over a square that begins where the benchmarks' rasters do."""
    corners = np.random.default_rng(0).uniform(2, span_m - 2, (count, 2)) * (1, -1) + inputs.TRANSFORM @ (0, 0)
    boxes = np.asarray(shapely.box(*corners.T, *(corners + 1.2).T))
    errors_m = {"pos_err_m": np.full(count, 3.0), "fit_err_m": np.full(count, 0.5)}
    path = WORK / f"contacts-{count}-{span_m:.0f}.gpkg"
    write_layer(path, Layer(boxes, errors_m, parse_crs(inputs.CRS)), "candidates")
    return path.name


def _show_growth(name: str, runs: list[Run]) -> None:
    usual, large = runs
    show(name, usual.seconds, large.seconds, large.seconds / usual.seconds, large.megabytes)


def handover() -> None:
    heading("1,000 and 10,000 candidates", ("seconds", "ten times", "ratio", "peak MB"))
    spreads_m = {
        "followup, 100 candidates in each km2": [100 * count**0.5 for count in COUNTS],
        "followup, all in 1 km2": [1000.0 for _ in COUNTS],
    }
    for name, spans_m in spreads_m.items():
        layers = (_contacts(count, span_m) for count, span_m in zip(COUNTS, spans_m, strict=True))
        _show_growth(name, [bathyscope("followup", layer, "--output", "plan.gpx") for layer in layers])
    raster = inputs.geotiff(SIDE_PX, SIDE_PX)
    layers = (_contacts(count, SIDE_PX * inputs.TRANSFORM.a) for count in COUNTS)
    runs = [bathyscope("report", layer, "--imagery", raster, "--output", "report.html") for layer in layers]
    _show_growth("report", runs)
