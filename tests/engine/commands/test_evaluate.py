from pathlib import Path

import numpy as np
import pytest
import shapely
from kit import command, detect, faultless, on_map, painted, read_json, write_raster, write_vector

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.errors import TableError
from bathyscope.vector.files import read_layer


@pytest.fixture
def survey():
    boxes = [(20 + 60 * i, 30 + 40 * i, 40 + 60 * i, 50 + 40 * i) for i in range(6)]
    detect(write_raster("scene.tif", painted((400, 300), boxes)))
    return np.r_[np.array(boxes[:5]) + (-2, 1, -2, 1), [(300, 20, 320, 40), (900, 20, 920, 40)]]


def test_a_layer_against_a_layer_in_another_crs(survey):
    truth = write_vector("truth.geojson", on_map(survey), label=["<b>Shape"] * 7)
    done = command(
        "evaluate", "out.gpkg", "--truth", truth, "--json", "e.json", "--report", "e.html", "--output", "e.gpkg"
    )
    figures = read_json("e.json")
    assert [figures[name] for name in ("tp", "fp", "fn")] == [5, 1, 1]
    assert (figures["deviation"]["shift_east"], figures["deviation"]["shift_north"]) == pytest.approx(
        (0.2, 0.1), abs=0.001
    )
    assert figures["dev_mean_m"] == pytest.approx(np.hypot(0.2, 0.1), abs=0.001)
    assert figures["best_f1"]["fp"] == 0 and figures["confusion"]["matrix"] == [[5, 1], [1, 0]]
    assert "lower bound" in done.stdout
    assert read_layer("e.gpkg")["outcome"].tolist() == ["hit"] * 5 + ["false alarm", "miss"]
    page = Path("e.html").read_text()
    assert page.count("data:image") == 2 and "<b>" not in page and "http" not in page
    stricter = api.evaluate("out.gpkg", truth=truth, confidence=0.93)
    assert (stricter["tp"], stricter["map50"]) == (3, figures["map50"])


def test_points_as_truth_and_a_paired_baseline(survey):
    truth = write_vector("truth.csv", shapely.centroid(on_map(survey)), site=list("aabbccc"))
    detect("scene.tif", output="few.gpkg", confidence=0.94)
    figures = api.evaluate("scene.tif", model=faultless(), truth=truth, baseline="few.gpkg")
    assert (figures["tp"], figures["fn"], figures["sites"], figures["map_is_lower_bound"]) == (5, 1, 3, False)
    assert figures["baseline"]["recall"]["difference"] == pytest.approx(0.5)
    assert api.evaluate("out.gpkg", truth=truth, distance=0.2)["tp"] == 0


def test_nothing_found_and_truth_elsewhere(survey):
    detect("scene.tif", confidence=1)
    figures = api.evaluate("out.gpkg", truth=write_vector("t.gpkg", on_map(survey)), report="r.html", output="o.gpkg")
    assert (figures["tp"], figures["fn"], figures["precision"], figures["map50"]) == (0, 6, None, 0)
    with pytest.raises(TableError, match="outside the area"):
        api.evaluate("out.gpkg", truth=write_vector("far.gpkg", on_map(survey[-1])))


def test_labelled_images_against_a_layer_or_a_model():
    save(Path("set/a.png"), painted((200, 100), [(10, 10, 40, 40), (100, 10, 130, 40)]))
    save(Path("set/b.png"), painted((100, 100), []))
    Path("set/boxes.csv").write_text(
        "image,xmin,ymin,xmax,ymax,label\na.png,11,10,41,40,shape\nb.png,5,5,20,20,shape\n"
    )
    detect("set", image_gsd=0.5)
    by_layer, by_model = (
        api.evaluate("out.gpkg", truth="set/boxes.csv", report="r.html"),
        api.evaluate(model=faultless(), truth="set"),
    )
    assert [[figures[name] for name in ("tp", "fp", "fn")] for figures in (by_layer, by_model)] == [[1, 1, 1]] * 2
    assert (by_layer["dev_mean_m"], by_model["dev_mean_m"], by_model["deviation"]["mean"]) == (0.5, None, 1)
