import csv
from pathlib import Path

import pytest
from analyst import draw, mark_done, sql
from kit import detect, on_map, painted, write_raster

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.errors import TableError


@pytest.fixture
def photos():
    """Of 200 x 100 px: one with a confirmed, a rejected and an undecided object, and one with none."""
    save(Path("dive/a.png"), painted((200, 100), [(10, 10, 30, 30), (60, 10, 80, 30), (120, 50, 150, 70)]))
    save(Path("dive/b.png"), painted((200, 100), []))
    detect("dive")
    sql("out.gpkg", "UPDATE candidates SET status = CASE fid WHEN 1 THEN 'confirmed' WHEN 2 THEN 'rejected' END")


def counted(**settings):
    result = api.counts("out.gpkg", output="counts.csv", overwrite=True, **settings)
    with Path("counts.csv").open(encoding="utf-8-sig") as file:
        return result, list(csv.DictReader(file))


def test_counts_follow_the_review_and_keep_the_zeros(photos):
    mark_done("out.gpkg", "b.png")
    result, (a, b) = counted(image_gsd=0.01)
    assert [a[name] for name in ("count", "confirmed", "undecided", "rejected", "done")] == ["2", "1", "1", "1", "0"]
    assert (float(a["area_m2"]), float(a["per_m2"]), float(b["per_m2"]), b["done"]) == (2, 1, 0, "1")
    assert result["message"].startswith("2 objects in 2 images. 1 of them is not reviewed")
    result, (a, _) = counted(only_confirmed=True)
    assert (a["count"], a["per_m2"], result["count"]) == ("1", "", 1) and "have no scale" in result["message"]


@pytest.mark.parametrize(
    "text, fov",
    [
        ("image,station,pixel_size_mm\na.png,=S1,10\nb.png,S2,\n", None),
        ("Photo;station;Width (cm)\r\nA;=S1;200\r\n", None),
        ("file,area,station,Area (m²)\nC:\\cruise\\dive\\a.png,north,=S1,2\n", None),
        ("filename;station;Altitude [m]\na.PNG;=S1;1,0\n", 90),
        ("image,station,mm per px\na.png,=S1,10\n", None),
    ],
)
def test_a_table_gives_each_photo_its_scale_and_its_other_columns(photos, text, fov):
    Path("photos.csv").write_text(text, encoding="utf-8-sig")
    _, (a, b) = counted(scales="photos.csv", fov=fov)
    assert (float(a["area_m2"]), a["station"], b["area_m2"]) == (pytest.approx(2), "'=S1", "")


@pytest.mark.parametrize(
    "text, words",
    [("image,altitude\na.png,2\n", "--fov"), ("image,gsd_m\na.png,1\na,2\n", "has a row already"),
     ("image,gsd_m\nc.png,1\n", "names none"), ("image,gsd_m\na.png,-1\n", "line 2"), ("x,y\n1,2\n", "no column")],
)  # fmt: skip
def test_a_table_that_cannot_be_used_is_refused(photos, text, words):
    Path("photos.csv").write_text(text)
    with pytest.raises(TableError, match=words):
        counted(scales="photos.csv")


def test_on_a_map_the_area_is_that_searched_and_a_drawn_object_counts():
    detect(write_raster("a.tif", painted((200, 100), [(10, 10, 30, 30)])))
    draw("out.gpkg", on_map((100, 40, 120, 60))[0], label="crab", status="confirmed", source="a.tif")
    _, rows = counted()
    assert [(row["label"], row["count"]) for row in rows] == [("shape", "1"), ("crab", "1")]
    assert float(rows[1]["area_m2"]) == pytest.approx(200, rel=0.01)
