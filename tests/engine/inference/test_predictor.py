import shutil

import numpy as np
import pytest
from kit import Shifting, detect, painted, save_model, write_raster
from lake import FINE, LAKE, finds_the_discs

from bathyscope.errors import ModelError
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.inference import checks, predictor
from bathyscope.inference.library import find_model
from bathyscope.inference.model import Model
from bathyscope.inference.quantising import calibrate, store_ranges
from bathyscope.inference.runners.base import PLAIN, Runner
from bathyscope.inference.runners.gpu import GpuRunner
from bathyscope.inference.runners.openvino_cpu import OpenVinoRunner
from bathyscope.results.fields import pixel_boxes


@pytest.fixture
def any_job_is_large(monkeypatch, said):
    monkeypatch.setattr(predictor, "SMALL_JOB", 0)
    monkeypatch.setattr(checks, "is_faster", lambda *_: True)


def test_the_fast_path_gives_the_same_rows_every_time(any_job_is_large, monkeypatch):
    raster = write_raster("lake.tif", lake_with_discs((1500, 1100), 20, seed=2)[0], transform=None, crs=None)
    fast, again = (detect(raster, "bottom-disc") for _ in range(2))
    monkeypatch.setattr(predictor, "SMALL_JOB", np.inf)
    plain = detect(raster, "bottom-disc")
    assert ("OpenVINO" in fast.record["device"], plain.record["device"]) == (True, PLAIN)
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
    runner, run, sizes = GpuRunner(model, "CPUExecutionProvider", reduced=False), model.run, []

    def limited(session, feed):
        sizes.append(len(feed["images"]))
        if sizes[-1] > 2:
            raise ModelError("Failed to allocate memory")
        return run(session, feed)

    expected = Runner(model)(images)[0]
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
    fast, rng = OpenVinoRunner(model, "f32"), np.random.default_rng(0)
    for width in range(8, 13):  # the later ones share a graph of free size
        images = rng.integers(0, 256, (1, 7, width, 3), np.uint8)
        for ours, plain in zip(fast(images), Runner(model)(images), strict=True):
            assert ours == pytest.approx(plain, abs=3e-3)


class AnswersOnlyForTheFirst(Runner):
    def __init__(self, model):
        super().__init__(model)
        self.batch, model.batch = 4, None

    def __call__(self, images, floor=0):
        (first,) = super().__call__(images[:1])
        return [np.concatenate([first, *[np.zeros_like(first)] * (len(images) - 1)])]


def test_a_runner_that_loses_all_but_the_first_tile_of_a_batch_is_not_used(any_job_is_large, monkeypatch):
    monkeypatch.setattr(predictor, "faster_ways", lambda model, *_: {"batched": lambda: AnswersOnlyForTheFirst(model)})
    boxes = [(x, y, x + 20, y + 20) for x in (40, 240, 440) for y in (40, 340)]
    stored = detect(write_raster("a.tif", painted((500, 500), boxes)))
    assert (len(stored.candidates), stored.record["device"]) == (6, PLAIN)


def test_int8_is_calibrated_on_the_imagery_and_its_agreement_is_said(said):
    pytest.importorskip("openvino")
    shutil.copy(find_model("bottom-disc"), "disc.onnx")
    store_ranges("disc.onnx", {})
    finds_the_discs(write_raster("lake.tif", LAKE, transform=FINE), model="disc.onnx", precision="int8")
    assert "int8. In 2 sampled tiles, its agreement with float32 is 12 of 12 boxes, and it adds 0." in said.text


@pytest.mark.parametrize("spoilt", [False, True])
def test_stored_ranges_are_used_by_default_unless_they_break_the_model(any_job_is_large, spoilt):
    pytest.importorskip("openvino")
    shutil.copy(find_model("bottom-disc"), "disc.onnx")
    ranges = calibrate(Model("disc.onnx"), [lake_with_discs((256, 256), 3, seed=9)[0]])
    store_ranges("disc.onnx", {name: (low, high / 50 if spoilt else high) for name, (low, high) in ranges.items()})
    stored = finds_the_discs(write_raster("lake.tif", LAKE, transform=FINE), model="disc.onnx")
    assert ("int8" in stored.record["device"]) != spoilt
