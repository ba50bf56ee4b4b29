import json
import math
import random
from pathlib import Path
from statistics import correlation

import pytest
from qgis import processing
from qgis.PyQt.QtCore import QPoint, QPointF, Qt
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtTest import QTest


def straight_line(heading_deg, ground_range=False):
    """200 pings, 0.2 m apart and 5 m above the bed. The first has no position."""
    from bathyscope_qgis.plugin.waterfall.line import Line

    heading = math.radians(heading_deg)
    index = {
        "sample_m": 0.1,
        "nadir_px": 300,
        "ground_range": ground_range,
        "crs": "EPSG:32634",
        "ping": list(range(1000, 1200)),
        "x": [None, *(0.2 * row * math.sin(heading) for row in range(1, 200))],
        "y": [None, *(0.2 * row * math.cos(heading) for row in range(1, 200))],
        "heading_deg": [None, *[heading_deg] * 199],
        **dict.fromkeys(("altitude_port_m", "altitude_starboard_m", "depth_m"), [5] * 200),
        "time": [None] * 200,
    }
    Path("line.json").write_text(json.dumps(index))
    return Line(Path("line.json"))


def test_places_lengths_and_heights():
    from bathyscope_qgis.plugin.waterfall.line import Pixel

    line = straight_line(90)
    assert line.place(Pixel(430, 50)) == pytest.approx((10, -12))  # going east, starboard is south
    assert line.length_m(Pixel(170, 50), Pixel(430, 85)) == pytest.approx(25)
    assert line.height_m(Pixel(100, 50), Pixel(140, 50)) == pytest.approx(1)
    assert line.height_m(Pixel(100, 50), Pixel(500, 50)) is line.place(Pixel(430, 0)) is line.pixel((10, 40)) is None


@pytest.mark.parametrize("ground_range", [False, True])
def test_from_a_pixel_to_the_map_and_back(ground_range):
    from bathyscope_qgis.plugin.waterfall.line import Pixel

    draws = random.Random(0)
    for _ in range(20):
        line = straight_line(draws.uniform(0, 360), ground_range)
        pixel = Pixel(300 + draws.choice((-1, 1)) * draws.uniform(51, 299), draws.randrange(2, 198) + 0.5)
        assert line.pixel(line.place(pixel)) == pytest.approx(pixel)


def test_a_contact_that_is_marked_by_hand_lies_where_the_search_put_it(data, tab, plugin, project, wait_for):
    given = {"INPUT": str(data / "sonar-xtf-scotsman"), "MODEL": "sonar-wreck", "OUTPUT": "TEMPORARY_OUTPUT"}
    processing.runAndLoadResults("bathyscope:detect", given)
    Path("saved").mkdir()
    assert project.write(str(Path("saved/project.qgz").absolute()))  # which moves the temporary result there
    assert project.read(str(Path("saved/project.qgz").absolute()))
    layers = project.layerTreeRoot().layerOrder()
    assert len(layers) == 4 and all(one.isValid() and str(Path("saved").absolute()) in one.source() for one in layers)
    page = tab("Review")
    assert page.preview.view.raster is not None
    found = page.decisions.layer.getFeature(page.grid.current.id)
    page.commands["W"].trigger()
    waterfall = plugin.waterfall
    strip = waterfall.strip
    pixel = wait_for(lambda: strip.marks)[found.id()].pixel
    assert strip.viewport().rect().contains(strip.on_screen(pixel).toPoint())
    assert waterfall.swath.numberOfVertices() == 2

    shown, picture = strip.viewport().grab().toImage(), QImage(strip.raster.source())
    points = [QPoint(x, y) for x in range(5, shown.width(), 9) for y in range(25, shown.height(), 9)]
    stored = [picture.pixelColor(*map(int, strip.pixel_at(point))).green() for point in points]
    assert correlation(stored, [shown.pixelColor(point).green() for point in points]) > 0.7

    def drag(tool):
        waterfall.tools[tool].click()
        centre = strip.on_screen(pixel)
        QTest.mousePress(strip.viewport(), Qt.MouseButton.LeftButton, pos=(centre - QPointF(9, 9)).toPoint())
        QTest.mouseRelease(strip.viewport(), Qt.MouseButton.LeftButton, pos=(centre + QPointF(9, 9)).toPoint())

    count = len(page.decisions.candidates)
    drag("height")
    height_m = strip.line.height_m(*strip.drag)
    waterfall.store_button.click()
    assert page.decisions.layer.getFeature(found.id())["height_m"] == pytest.approx(height_m)
    drag("mark")
    assert len(page.decisions.candidates) == count + 1, waterfall.readout.text()
    marked = page.decisions.layer.getFeature(page.grid.current.id)
    assert [marked[name] for name in ("name", "side", "source")] == ["A0001", found["side"], found["source"]]
    assert marked["ping"] == pytest.approx(found["ping"], abs=10) and marked["pos_err_m"] >= 1
    assert marked["range_m"] == pytest.approx(found["range_m"], abs=1)
    assert marked.geometry().centroid().distance(found.geometry().centroid()) < 1
