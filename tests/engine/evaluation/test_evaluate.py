from pathlib import Path

import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from kit import NORTH, WEST, command, detect, faultless, on_map, painted, read_json, write_raster, write_vector
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from bathyscope import api
from bathyscope.core.boxes import Boxes
from bathyscope.core.geodesy import lengths
from bathyscope.core.pictures import save
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import TableError
from bathyscope.evaluation import bootstrap, calibration, metrics
from bathyscope.evaluation.degradation import LEVELS
from bathyscope.evaluation.imagesets import compare_in_images
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.sources import visibility
from bathyscope.vector.files import read_layer

FINE = Affine(0.05, 0, WEST, 0, -0.05, NORTH)


def noisy_results(seed, images=30, most=150):
    rng, samples, found = np.random.default_rng(seed), [], []
    for index in range(images):
        count = rng.integers(most)
        corner, label = rng.uniform(0, 900, (count, 2)), rng.integers(0, 3, count)
        truth = np.c_[corner, corner + np.exp(rng.uniform(2, 5, (count, 1))) * rng.uniform(0.8, 1.2, (count, 2))]
        samples.append(
            Sample(Path(str(index)), tuple(("abc"[k], *box) for k, box in zip(label, truth, strict=True)), str(index))
        )
        rows = rng.integers(0, max(count, 1), int(1.3 * count))
        boxes = truth[rows] + rng.normal(0, 0.08, (len(rows), 4)) * (truth[rows, 2:3] - truth[rows, :1])
        found.append(Boxes(boxes, rng.random(len(rows)), np.where(rng.random(len(rows)) < 0.1, 0, label[rows])))
    return Dataset(samples, tuple("abc")), found


@pytest.mark.parametrize("seed", range(2))
def test_average_precision_equals_pycocotools(seed):
    dataset, found = noisy_results(seed)

    def entry(image, label, box):
        width, height = box[2] - box[0], box[3] - box[1]
        return {
            "image_id": image,
            "category_id": int(label),
            "bbox": [*box[:2], width, height],
            "area": width * height,
            "iscrowd": 0,
        }

    coco = COCO()
    listed = [
        entry(i, *pair)
        for i, s in enumerate(dataset.samples)
        for pair in zip(dataset.class_ids(s), s.boxes, strict=True)
    ]
    coco.dataset = {
        "info": {},
        "images": [{"id": i} for i in range(len(found))],
        "categories": [{"id": k} for k in range(3)],
    }
    coco.dataset["annotations"] = [item | {"id": number} for number, item in enumerate(listed, 1)]
    coco.createIndex()
    results = [
        entry(i, k, box) | {"score": s}
        for i, b in enumerate(found)
        for k, box, s in zip(b.label, b.xyxy, b.score, strict=True)
    ]
    theirs = COCOeval(coco, coco.loadRes(results), "bbox")
    theirs.params.maxDets = [10**6]
    theirs.evaluate()
    theirs.accumulate()
    comparison = compare_in_images(dataset, found, list("abc"))
    for area, size in enumerate([None, *metrics.SIZES_PX2.values()]):
        assert metrics.precision_table(comparison, size) == pytest.approx(
            theirs.eval["precision"][:, :, :, area, 0].mean(axis=1).T, abs=1e-6
        )


def test_the_bootstrap_agrees_with_drawing_sites_one_by_one():
    (dataset, found), rng, slow = noisy_results(3, 15, 40), np.random.default_rng(1), []
    for rows in rng.integers(0, 15, (300, 15)):
        drawn = compare_in_images(
            dataset.only([dataset.samples[i] for i in rows]), [found[i] for i in rows], list("abc")
        )
        slow.append(
            (metrics.at_confidence(drawn, 0.3)["f1"], metrics.mean(metrics.precision_table(drawn, at=np.array([0.5]))))
        )
    fast = bootstrap.draws(compare_in_images(dataset, found, list("abc")), 0.3, 0)
    for name, values in zip(("f1", "map50"), np.array(slow).T, strict=True):
        assert bootstrap.interval(fast[name]) == pytest.approx(bootstrap.interval(values), abs=0.02)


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


def test_the_fitted_error_covers_95_in_100_new_centres():
    def errors(seed):
        dataset, found = noisy_results(seed)
        return compare_in_images(dataset, found, list("abc"))

    error_px, share = calibration.fit_error(errors(0), 0, np.ones(30))
    new = errors(1)
    found, truth = new.found.xyxy[new.matched >= 0], new.truth.xyxy[new.matched[new.matched >= 0]]
    apart = lengths((found[:, :2] + found[:, 2:] - truth[:, :2] - truth[:, 2:]) / 2)
    assert 0.92 < (apart <= np.hypot(error_px, share * (found[:, 2:] - found[:, :2]).max(axis=1))).mean() < 0.98


def test_stress_and_the_grade_follow_the_degradation():
    write_raster("lake.tif", lake_with_discs((900, 600), 0 + 1, seed=9)[0][:, 200:], transform=FINE)
    write_raster("bare.tif", np.full((200, 200, 3), 90, np.uint8), transform=FINE)
    api.synthesize("lake.tif", picture="disc", count=24, chip=256, output="set")
    figures = api.stress("set", model="bottom-disc", empty="bare.tif", report="s.html")
    recall = [level["recall"] for level in figures["levels"].values()]
    assert recall[0] > 0.85 and recall[-1] < recall[0] - 0.3
    assert figures["levels"]["severe"]["visibility"]["clear"] == 0 < figures["levels"]["native"]["visibility"]["clear"]
    assert (figures["false_alarms"]["total"], figures["false_alarms"]["per_km2"]) == (0, 0)


@pytest.mark.parametrize(
    "pattern",
    ["seabed-burrows/images/*", "aerial-river/St*", "sonar-seabed-santos/*", "sonar-person-aaltonen/person/*"],
)
def test_real_imagery_is_graded_worse_at_each_level(data, pattern):
    import cv2

    images, rng = (
        [cv2.imread(str(path))[:700, :1000] for path in sorted(data.glob(pattern))[::7][:8]],
        np.random.default_rng(0),
    )
    grades = [
        np.concatenate([visibility.grade(level.apply(image, rng), None).ravel() for image in images])
        for level in LEVELS.values()
    ]
    means = [known[known != visibility.UNKNOWN].mean() for known in grades]
    assert not (grades[0] == visibility.SEVERE).any()
    assert means[0] < 0.7 and means[2] < means[3] < means[4] and means[4] > 1.9


@pytest.mark.parametrize("noise", [0, 2, 20])
def test_a_featureless_bottom_is_unknown_and_not_severe(noise):
    bed = np.linspace(100, 130, 600) + np.random.default_rng(0).normal(0, noise, (600, 600))
    assert api.quality(write_raster("mud.tif", bed.astype(np.uint8)), output="q.gpkg")["unknown"] == 1


def test_each_part_of_the_coverage_has_its_own_grade():
    image = np.ascontiguousarray(lake_with_discs((1400, 512), 6, seed=4)[0][:, 376:])
    image = (image + np.random.default_rng(0).normal(0, 9, (128, 256, 1)).repeat(4, 0).repeat(4, 1)).astype(np.uint8)
    image[:, 512:] = LEVELS["severe"].apply(image, np.random.default_rng(0))[:, 512:]
    stored = detect(write_raster("half.tif", image, transform=FINE), "bottom-disc")
    grade_at = {
        x: stored.coverage["quality"][shapely.contains_xy(stored.coverage.geometry, WEST + x, NORTH - 5)].tolist()
        for x in (5, 45)
    }
    assert grade_at[5] == ["clear"] and grade_at[45] in (["poor"], ["severe"])
    assert stored.coverage["area_m2"].sum() == pytest.approx(1024 * 512 / 400, rel=0.002)
    assert set(stored.candidates["quality"][stored.candidates["px_xmax"] < 500]) == {"clear"}


@pytest.mark.parametrize("job, options", [("explain", {"masks": 500}), ("gradcam", {})])
def test_an_explanation_lies_on_the_object(job, options):
    raster = write_raster("lake.tif", lake_with_discs((600, 500), 3, seed=1)[0], transform=FINE @ Affine.rotation(20))
    found = detect(raster, "bottom-disc").candidates
    result = getattr(api, job)("out.gpkg", names="c0002", output="heat.tif", **options)
    with rasterio.open("heat.tif") as file:
        hottest = file.xy(*np.unravel_index(np.nanargmax(file.read(1)), file.shape))
    assert found.geometry[1].buffer(0.2).contains(shapely.Point(hottest))
    assert result["deletion"][0]["salient_hidden"] < 0.5 * result["deletion"][0]["random_hidden"]


def test_drise_finds_the_only_pixels_that_a_model_looks_at():
    from kit import save_model

    text = """<ir_version: 8, opset_import: ["" : 13]> m (float[1, 1, 96, 96] images) => (float[1, 1, 6] found) {
        seen = Mul(images, patch)
        score = ReduceSum<keepdims = 0>(seen)
        column = Mul(score, fifth)
        found = Add(column, box) }"""
    patch = np.zeros((96, 96), np.float32)
    patch[60:70, 20:30] = 0.01
    constants = {"patch": patch, "fifth": np.eye(6, dtype=np.float32)[4], "box": np.float32([[[38, 38, 58, 58, 0, 0]]])}
    model = save_model(text, constants, "patch.onnx", {"names": "{0: 'a'}", "task": "detect", "end2end": "True"})
    detect(write_raster("a.tif", np.where(patch > 0, 240, 30).astype(np.uint8)), model)
    api.explain("out.gpkg", masks=2000, output="heat.tif")
    with rasterio.open("heat.tif") as file:
        rows, columns = np.nonzero(file.read(1) > 0.7)
        assert file.xy(rows.mean(), columns.mean()) == pytest.approx((WEST + 2.5, NORTH - 6.5), abs=0.2)
