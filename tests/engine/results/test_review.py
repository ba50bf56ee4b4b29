"""A row that the analyst touched is the analyst's."""

import csv
import json
import random
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import shapely
from analyst import draw, edit, rows, sql
from kit import command, detect, faultless, on_map, painted, write_raster, write_vector
from shapely.affinity import rotate, scale, translate

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.errors import OutputError
from bathyscope.results import saving
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.store import read_result
from bathyscope.vector.files import read_layer, write_layer
from bathyscope.vector.geopackage import wkb_of

OUT = Path("out.gpkg")
BOXES = [(10 + 30 * (n % 4), 10 + 40 * (n // 4), 26 + 30 * (n % 4), 20 + 40 * (n // 4)) for n in range(12)]
OWN_FIELDS = {"dives": ("INTEGER", 2**60 + 1), "safe": ("BOOLEAN", 0), "photo": ("BLOB", b"\0\xff")}
OWN_FIELDS |= {"dived": ("DATETIME", "2026-05-04T10:11:12.000Z")}
KILLED_BEFORE = """
import os, sys
from bathyscope import api
from bathyscope.vector import geopackage

write_metadata = geopackage.write_metadata
def die(database, *values):
    database.execute("PRAGMA cache_spill = 1")  # as if in the middle of the commit, with half of the file written
    database.execute("PRAGMA cache_size = 1")
    database.execute("CREATE TABLE ballast AS SELECT randomblob(500000)")
    os._exit(9)
geopackage.write_metadata = die
api.detect("scene.tif", model="bounds.onnx", output="out.gpkg", precision="fp32", overwrite=True)
"""


def search(boxes, output=OUT, **options):
    return detect(
        write_raster("scene.tif", painted((128, 128), boxes)), output=str(output), precision="fp32", **options
    ).candidates


def shape_of(row):
    return shapely.from_wkb(wkb_of(row["geom"]))


def random_edit(rng, row):
    shape = shape_of(row)
    return rng.choice(
        [
            {"status": rng.choice(["confirmed", "rejected", "unsure"])},
            {"label": "anchor"},
            {"name": f"Mine {row['fid']}"},
            {"note": "dive here"},
            {"length_m": 1.7},
            {"geom": translate(shape, 0, 200)},
            {"geom": translate(shape, 0.01, 0)},
            {"geom": scale(shape, 1.02, 1.02)},
            {"geom": rotate(shape, 20)},
            *({name: value} for name, (_, value) in OWN_FIELDS.items()),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_edits_runs_and_kills_harms_a_review(seed):
    rng = random.Random(seed)
    search(BOXES[:6])
    for name, (kind, _) in OWN_FIELDS.items():
        sql(OUT, f"ALTER TABLE candidates ADD COLUMN {name} {kind}")
    types = sql(OUT, "SELECT name, type FROM pragma_table_info('candidates')")
    mine, object_of = set(), dict(zip(range(1, 7), BOXES, strict=False))  # of every feature id that was ever used
    for step in range(10):
        for fid in rng.sample(sorted(rows(OUT)), 1 + step % 2):
            if rng.random() < 0.25:
                sql(OUT, "DELETE FROM candidates WHERE fid = ?", fid)
                mine.discard(fid)
            else:
                edit(OUT, fid, **random_edit(rng, rows(OUT)[fid]))
                mine.add(fid)
        if rng.random() < 0.3:
            fid = draw(OUT, translate(on_map(BOXES[step])[0], 50, 0), name=f"A{step}")
            mine.add(fid)
            object_of[fid] = None
        before, present = rows(OUT), rng.sample(BOXES, rng.randint(3, 9))
        if step == 4 + seed:
            write_raster("scene.tif", painted((128, 128), present))
            assert subprocess.run([sys.executable, "-c", KILLED_BEFORE]).returncode == 9
            assert Path("out.gpkg-journal").exists()
            assert len(read_result(OUT).candidates) == len(before)
            assert rows(OUT) == before
        search(present)
        after = rows(OUT)
        assert {fid: after.get(fid) for fid in mine} == {fid: before[fid] for fid in mine}
        others = {fid: row for fid, row in after.items() if fid not in mine}
        for fid, row in others.items():
            box = tuple(row[f"px_{side}"] for side in ("xmin", "ymin", "xmax", "ymax"))
            assert fid in before or fid not in object_of
            assert object_of.setdefault(fid, box) == box
            assert (row["status"], row["label"], row.keys() & {"note", *OWN_FIELDS}) == ("new", "shape", set())
        assert sorted(map(object_of.get, others)) == sorted(set(present) - set(map(object_of.get, mine)))
        assert {fid for fid in before if object_of[fid] in present} <= after.keys()
        assert len({row["name"] for row in after.values()}) == len(after)
    assert sql(OUT, "SELECT name, type FROM pragma_table_info('candidates')") == types
    assert sql(OUT, "PRAGMA integrity_check") == [("ok",)]
    assert sql(OUT, "SELECT id FROM rtree_candidates_geom ORDER BY 1") == [(fid,) for fid in sorted(after)]
    assert pyogrio.read_info(OUT, "candidates")["features"] == len(after)


@pytest.mark.parametrize(
    "other", [(20, 40, 110, 80), (60, 30, 70, 90), (58, 66, 72, 72)], ids=["far larger", "far longer", "alongside"]
)
def test_another_object_at_the_same_place_inherits_nothing(other):
    search([(58, 57, 72, 63)])
    edit(OUT, 1, status="rejected", label="person")
    found = search([other])
    assert list(zip(found["label"], found["status"], strict=True)) == [("person", "rejected"), ("shape", "new")]


def test_a_box_drawn_by_hand_is_not_found_twice():
    search([])
    draw(OUT, on_map((11, 10, 27, 21))[0], name="A0001", status="confirmed")
    assert search(BOXES[:2])["name"].tolist() == ["A0001", "C0001"]


def test_photos_with_one_file_name_keep_their_own_decisions():
    save(Path("monday/IMG.png"), painted((100, 100), BOXES[:1]))
    save(Path("tuesday/IMG.png"), painted((100, 101), BOXES[:1]))
    detect("monday")
    edit(OUT, 1, status="rejected")
    for inputs in ("tuesday", ["monday", "tuesday"]):
        found = detect(inputs, counts="counts.csv").candidates
        assert (found["source"].tolist(), found["status"].tolist()) == (
            ["IMG.png", "tuesday/IMG.png"],
            ["rejected", "new"],
        )
    assert Path("counts.csv").read_text().split() == ["source,total,shape", "IMG.png,0,0", "tuesday/IMG.png,1,1"]
    Path("tuesday/IMG.png").replace("monday/IMG.png")  # the camera has counted round
    assert detect("monday").candidates["status"].tolist() == ["rejected", "new"]


def test_a_decision_on_one_pass_holds_when_another_pass_speaks_for_the_object():
    write_raster("a.tif", painted((128, 128), [BOXES[11], BOXES[0]]))
    write_raster("b.tif", painted((128, 127), [(30, 10, 46, 20)]))
    detect("a.tif")
    edit(OUT, 2, status="rejected")
    assert detect(["a.tif", "b.tif"]).candidates["status"].tolist() == ["new", "rejected"]


def test_a_decision_made_during_the_write_waits_and_is_kept(monkeypatch):
    search(BOXES[:2])
    analyst, plan_update = threading.Thread(target=edit, args=(OUT, 2), kwargs={"note": "late"}), saving.plan_update

    def meanwhile(*values):
        analyst.start()
        analyst.join(0.3)
        return plan_update(*values)

    monkeypatch.setattr(saving, "plan_update", meanwhile)
    file = OUT.stat().st_ino
    search(BOXES[1:3])
    analyst.join()
    assert (rows(OUT)[2]["note"], rows(OUT)[2]["px_xmin"], OUT.stat().st_ino) == ("late", BOXES[1][0], file)


def test_counts_and_the_summary_follow_the_review():
    search(BOXES[:4])
    edit(OUT, 1, status="rejected")
    edit(OUT, 2, status="confirmed", label="anchor")
    result = api.detect("scene.tif", model=faultless(), output=OUT, counts="counts.csv", overwrite=True)
    assert (result["count"], result["rejected"]) == (3, 1)
    assert result["message"].startswith("3 candidates in 164 m² searched. 1 is confirmed. 1 rejected candidate is not")
    assert Path("counts.csv").read_text().split() == ["source,total,shape,anchor", "scene.tif,3,2,1"]


def test_reviewed_rows_keep_their_crs_and_their_form():
    before = search(BOXES[:2])
    assert shapely.get_type_id(search(BOXES[:2], geometry="point", crs="EPSG:25833").geometry).tolist() == [0, 0]
    assert pyogrio.read_info(OUT, "candidates")["crs"] == "EPSG:25833"
    edit(OUT, 1, status="confirmed")
    found = search(BOXES[:2])
    assert (found.crs.to_epsg(), shapely.get_type_id(found.geometry).tolist()) == (25833, [0, 0])
    assert found.centres() == pytest.approx(before.centres(), abs=0.01)
    save(Path("plain.png"), painted((50, 50), []))
    with pytest.raises(OutputError, match="on the map"):
        detect("plain.png")


def test_other_layers_and_tables_stay():
    write_vector(OUT, on_map(BOXES[:3]), mine=["a", "b", "c"])
    search(BOXES[:1])
    sql(OUT, "CREATE TABLE checked AS SELECT 'scene.tif' AS source")
    search(BOXES[:2])
    assert (pyogrio.read_info(OUT, "layer")["features"], len(sql(OUT, "SELECT * FROM checked"))) == (3, 1)


@pytest.mark.parametrize("ending", [".geojson", ".shp", ".fgb", ".csv"])
@pytest.mark.parametrize("geometry", ["box", "point"])
def test_every_format_keeps_a_review_and_nothing_else(ending, geometry):
    path = Path(f"out{ending}")
    search(BOXES[:4], path, geometry=geometry)
    layer = read_layer(path)
    layer["label"][0] = "anchor"
    layer.geometry[1] = translate(layer.geometry[1], 0, 1e-4 if ending in (".csv", ".geojson") else 11.1)
    path.unlink()
    write_layer(path, layer.with_columns(dives=np.ma.array([0, 0, 3, 0], mask=[1, 1, 0, 1])), "candidates")
    for _ in range(2):
        found = search([BOXES[1], BOXES[5]], path, geometry=geometry)
        assert found["name"].tolist() == ["C0001", "C0002", "C0003", "C0005"]
        assert (found["label"][0], float(found["dives"][2])) == ("anchor", 3)
        assert (found["lat"][1] - found["lat"][0]) == pytest.approx(1e-4, rel=0.01)
        assert pixel_boxes(found)[3].tolist() == list(BOXES[5])
    if ending != ".csv":
        assert pyogrio.read_info(path)["dtypes"][-1].startswith("int")


def test_geojson_keeps_its_feature_ids():
    for boxes in (BOXES[:3], BOXES[1:2], BOXES[1:4]):
        search(boxes, "out.geojson")
    assert [one["id"] for one in json.loads(Path("out.geojson").read_text())["features"]] == [1, 4, 5]


def bad_cell(path):
    table = list(csv.reader(path.open()))
    table[1][table[0].index("length_m")] = "about two"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(table)


def newer_format(path):
    record = Path(f"{path}.run.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 99}))


def cut_off(path):
    path.write_bytes(path.read_bytes()[:700])


@pytest.mark.parametrize(
    ("name", "harm"),
    [("out.csv", bad_cell), ("out.geojson", newer_format), ("out.geojson", cut_off), ("out.gpkg", cut_off)],
)
def test_what_cannot_be_read_is_never_overwritten(name, harm):
    search(BOXES[:2], name)
    harm(Path(name))
    before = {file: file.read_bytes() for file in Path().glob("out*")}
    with pytest.raises(OutputError, match="left as it is"):
        search(BOXES[:3], name)
    assert {file: file.read_bytes() for file in Path().glob("out*")} == before


def test_the_command_tells_what_it_kept():
    search(BOXES[:2])
    edit(OUT, 1, status="confirmed")
    done = command("detect", "scene.tif", "--model", faultless(), "--output", OUT, "--overwrite")
    assert "Kept 1 reviewed candidate" in done.stderr
    assert "did not find" not in done.stderr


def test_a_decision_saved_in_a_geojson_during_the_write_is_kept(monkeypatch):
    output, plan_update = Path("out.geojson"), saving.plan_update
    search(BOXES[:2], output)

    def meanwhile(*values):
        monkeypatch.setattr(saving, "plan_update", plan_update)
        collection = json.loads(output.read_bytes())
        collection["features"][0]["properties"]["note"] = "late"
        output.write_text(json.dumps(collection))
        return plan_update(*values)

    monkeypatch.setattr(saving, "plan_update", meanwhile)
    assert search(BOXES[1:3], output)["note"].tolist() == ["late", None, None]
