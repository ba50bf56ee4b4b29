import json
import logging

import numpy as np
import pytest
import shapely
from kit import Shifting, detect, painted, save_model, write_raster

from bathyscope import api
from bathyscope.errors import ModelError
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.inference import checks, predictor, runners
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.results.fields import pixel_boxes

NAMES = {"names": "{0: 'a', 1: 'b'}", "task": "detect"}
CORNERS, CENTRE = [16, 8, 48, 24], [32, 16, 32, 16]
SHARES = [0.5, 0.25, 0.5, 0.25]


def constant(outputs, metadata, kind="float", shape="1, 3, 64, 64", more=""):
    declared = ", ".join(f"float{list(np.shape(value))} {name}" for name, value in outputs.items())
    body = "\n".join(f"{name} = Identity(c_{name})" for name in outputs)
    text = f'<ir_version: 8, opset_import: ["" : 13]> m ({kind}[{shape}] images{more}) => ({declared}) {{ {body} }}'
    return save_model(text, {f"c_{k}": np.float32(v) for k, v in outputs.items()}, "m.onnx", metadata)


def found_by(model, **options):
    return detect(
        write_raster("a.tif", np.full((64, 64, 5), 90, np.uint8), photometric="minisblack"), model, **options
    ).candidates


def padded(row, count=9):
    return np.r_[[row], np.zeros((count, len(row)))][None]


@pytest.mark.parametrize(
    "outputs, metadata, inputs, options",
    [
        ({"o": padded([*CENTRE, 0, 0.9]).mT}, NAMES, {}, {}),
        ({"o": padded([*CENTRE, 0, 0.9]).mT}, NAMES, {"kind": "float16", "shape": "N, 5, H, W"}, {}),
        ({"o": padded([*CENTRE, 0, 0.9]).mT}, NAMES, {"kind": "uint8", "shape": "1, 64, 64, 1"}, {}),
        ({"o": padded([*CORNERS, 0.9, 1])}, NAMES | {"end2end": "True"}, {}, {}),
        ({"o": padded([*CORNERS, 0.9, 1])}, NAMES | {"args": "{'nms': True}"}, {}, {}),
        ({"o": padded([*SHARES, 0.9, 1])}, NAMES | {"head": "RTDETRDecoder"}, {}, {}),
        ({"o": padded([*CENTRE, 1, 0, 0.9])}, {"names": NAMES["names"]}, {}, {}),
        ({"o": padded([*CENTRE, 1, 0, 0.9])},
        {"class_names": '{"0": "a", "1": "b"}', "det_type": '"YOLO_v5_or_v7_default"', "resolution": "10"}, {}, {}),
        ({"labels": [[1]], "boxes": [[CORNERS]], "scores": [[0.9]]}, {}, {"more": ", int64[1, 2] orig_target_sizes"},
        {"classes": "a,b"}),
        ({"dets": [[SHARES]], "labels": [[[-9, 2.1972]]]},
        {"rfdetr_inference": json.dumps({"class_names": ["a", "b"]})}, {}, {}),
        ({"logits": [[[-9, 2.1972, 0]]], "pred_boxes": [[SHARES]]}, {}, {}, {"layout": "detr", "classes": "a,b"}),
        ({"logits": [[[-9, 2.1972]]], "pred_boxes": [[SHARES]]}, {}, {},
        {"layout": "detr-sigmoid", "normalize": "unit", "classes": "a,b"}),
    ],
)  # fmt: skip
def test_every_layout_gives_the_same_box(outputs, metadata, inputs, options):
    found = found_by(constant(outputs, metadata, **inputs), **options)
    assert (pixel_boxes(found).tolist(), found["label"].tolist()) == ([CORNERS], ["b"])
    assert found["confidence"] == pytest.approx([0.9], abs=1e-3)


@pytest.mark.parametrize(
    "outputs", [{"o": padded([*CORNERS, 0.9, 1])}, {"logits": [[[1, 2]]], "pred_boxes": [[SHARES]]}]
)
def test_an_ambiguous_model_is_never_guessed(outputs):
    with pytest.raises(ModelError, match="--layout"):
        Model(constant(outputs, {}))


def test_an_oriented_box_keeps_its_shape_and_size():
    found = found_by(constant({"o": padded([32, 32, 40, 10, 0, 0.9, np.pi / 6]).mT}, NAMES | {"task": "obb"}))
    assert (found["length_m"][0], found["width_m"][0], shapely.area(found.geometry[0])) == pytest.approx(
        (4, 1, 4), rel=0.002
    )


def test_inspect_shows_how_both_are_read():
    result = api.inspect(write_raster("a.tif", painted((300, 200), []).astype(np.uint16)), model="bottom-disc")
    assert result["model"]["gsd_m"] == 0.05 and result["raster"]["pixel_m"] == pytest.approx([0.1, 0.1], rel=0.001)
    assert "resampled to 0.05 m" in result["message"] and "stretch" in result["message"]


def test_a_card_from_a_newer_release_is_refused():
    with pytest.raises(ModelError, match="newer"):
        Card.from_json(json.dumps({"format": 99}))


@pytest.fixture
def any_job_is_large(monkeypatch, caplog):
    monkeypatch.setattr(predictor, "SMALL_JOB", 0)
    monkeypatch.setattr(checks, "is_faster", lambda *_: True)
    caplog.set_level(logging.INFO, "bathyscope")
    monkeypatch.setattr(logging.getLogger("bathyscope"), "propagate", True)


def test_the_fast_path_gives_the_same_rows_every_time(any_job_is_large, monkeypatch):
    raster = write_raster("lake.tif", lake_with_discs((1500, 1100), 20, seed=2)[0], transform=None, crs=None)
    fast, again = (detect(raster, "bottom-disc") for _ in range(2))
    monkeypatch.setattr(predictor, "SMALL_JOB", np.inf)
    plain = detect(raster, "bottom-disc")
    assert ("OpenVINO" in fast.record["device"], plain.record["device"]) == (True, runners.PLAIN)
    assert pixel_boxes(fast.candidates).tolist() == pixel_boxes(again.candidates).tolist()
    a, b = (
        stored.candidates.rows(np.argsort(stored.candidates["px_xmin"].round(-1) + stored.candidates["px_ymin"] / 1e3))
        for stored in (fast, plain)
    )
    assert a.centres() == pytest.approx(b.centres(), abs=0.25)
    assert a["confidence"] == pytest.approx(b["confidence"], abs=0.02)


def test_a_fast_path_that_goes_wrong_on_real_objects_is_given_up(any_job_is_large, monkeypatch, caplog):
    monkeypatch.setattr(predictor, "faster_ways", lambda model, *_: {"shifting": lambda: Shifting(model)})
    stored = detect(write_raster("a.tif", painted((500, 500), [(400, 400, 420, 420)])))
    assert "Running on shifting" in caplog.text and "Giving up shifting" in caplog.text
    assert pixel_boxes(stored.candidates).tolist() == [[400, 400, 420, 420]]


def test_a_gpu_that_runs_out_of_memory_goes_on_with_half(monkeypatch):
    """There is no GPU in the tests: the CPU's provider stands in for one, with an allocator that fails."""
    model, images = Model("bottom-disc"), np.stack([lake_with_discs((96, 96), 1, seed)[0] for seed in range(8)])
    runner, run, sizes = runners.GpuRunner(model, "CPUExecutionProvider", reduced=False), model.run, []

    def limited(session, feed):
        sizes.append(len(feed["images"]))
        if sizes[-1] > 2:
            raise ModelError("Failed to allocate memory")
        return run(session, feed)

    expected = runners.Runner(model)(images)[0]
    monkeypatch.setattr(model, "run", limited)
    assert runner(images)[0] == pytest.approx(expected, abs=1e-5)
    assert sizes[:3] == [8, 4, 2]


@pytest.mark.parametrize("kind", ["float", "float16", "uint8"])
@pytest.mark.parametrize(
    "shape, normalize", [("N, 3, H, W", "imagenet"), ("1, H, W, 3", "unit"), ("1, 3, H, W", "raw")]
)
def test_openvino_feeds_a_model_what_onnx_runtime_does(kind, shape, normalize):
    text = f"""<ir_version: 8, opset_import: ["" : 13]>
    m (int64[1, 2] orig_target_sizes, {kind}[{shape}] images) => (float[{shape}] fed, float[1, 2] size) {{
        fed = Cast<to = 1>(images)
        size = Cast<to = 1>(orig_target_sizes)
    }}"""
    model = Model(save_model(text, {}, "m.onnx", {}), "yolo", "a", normalize)
    fast, rng = runners.OpenVinoRunner(model, "f32"), np.random.default_rng(0)
    for width in range(8, 13):  # the later ones share a graph of free size
        images = rng.integers(0, 256, (1, 7, width, 3), np.uint8)
        for ours, plain in zip(fast(images), runners.Runner(model)(images), strict=True):
            assert ours == pytest.approx(plain, abs=3e-3)
