import sqlite3
from pathlib import Path

import pytest
import torch
from affine import Affine
from kit import NORTH, ROOT, WEST, detect, easy_set, write_raster
from torch.utils.flop_counter import FlopCounterMode

from bathyscope import api
from bathyscope.errors import ModelError, SettingsError
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.inference.model import Model
from bathyscope.training import loop, networks
from bathyscope.training.networks.base import Blueprint
from bathyscope.training.study.design import read_study

BRIEF = {"crop": 128, "scale": 1, "augment": "none", "patience": 0, "pretrained": "none", "output": "m.onnx"}


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("BATHYSCOPE_THREADS", "1")


def test_a_killed_training_resumes_and_its_model_runs_with_no_settings(monkeypatch, caplog):
    def killed_midway(fraction):
        shares.append(fraction)
        if len(shares) == 60:
            raise KeyboardInterrupt

    shares = []
    monkeypatch.setattr(loop, "SAVE_EVERY_S", 0.5)
    with pytest.raises(KeyboardInterrupt):
        api.train(easy_set(), steps=120, batch=8, progress=killed_midway, **BRIEF)
    result = api.train("easy", steps=120, batch=8, progress=killed_midway, **BRIEF)
    assert shares[60] > 0.25 and result["map50"] > 0.9
    assert Model("m.onnx").card.classes == ("red", "cyan") and Path("m.curves.html").is_file()
    assert api.evaluate(model="m.onnx", truth="easy")["f1"] > 0.9
    further = api.train("easy", steps=2, start="m.onnx", learning_rate=1e-6, **BRIEF | {"output": "again.onnx"})
    assert further["map50"] > 0.85


@pytest.mark.parametrize(
    "network, options",
    [("compact", {"preprocess": "clahe"}), ("compact", {"preprocess": "learned", "colour": "grey"}), ("yolo11n", {}),
     ("csc-yolo", {}), ("faster-rcnn-small", {}), ("deformable-detr-small", {})],
)  # fmt: skip
def test_each_network_trains_and_its_export_agrees_with_it(network, options):
    """The export is checked against torch inside the job, which fails if they differ."""
    api.train(easy_set(count=6), network=network, steps=3, batch=2, **BRIEF, **options)
    model = Model("m.onnx")
    assert (model.card.training["network"], model.card.preprocess) == (network, options.get("preprocess", "none"))
    assert ("det_type" in model.session.get_modelmeta().custom_metadata_map) == ("yolo" in network)


@pytest.mark.parametrize(
    "name, parameters, flops",
    [
        ("csc-yolo", 2.4, 6.3),
        ("csc-yolo-no-cgb-no-scgd-no-c2pc", 3.0, 8.2),
        ("csc-yolo-no-scgd-no-c2pc", 3.2, 8.6),
        ("csc-yolo-no-cgb-no-c2pc", 2.4, 6.6),
    ],
)
def test_csc_yolo_has_the_size_in_the_paper(name, parameters, flops):
    network = networks.build(Blueprint(name, ("wreck",), 3, 640, "none")).eval()
    with FlopCounterMode(display=False) as counter, torch.no_grad():
        network(torch.zeros(1, 3, 640, 640))
    assert (sum(p.numel() for p in network.parameters()) / 1e6, counter.get_total_flops() / 1e9) == pytest.approx(
        (parameters, flops), rel=0.05
    )


def test_pretrained_weights_come_from_a_folder():
    def build(name, source):
        return networks.build(Blueprint(name, ("a", "b"), 3, 128, source))

    yolo = build("yolo11n", "none")
    torch.save({"model": yolo.detector}, "yolo11n.pt")
    detr = build("deformable-detr-small", "none")
    detr.detector.save_pretrained("detr")
    for before, after in ((yolo, build("yolo11n", ".")), (detr, build("deformable-detr", "detr"))):
        assert all(torch.equal(a, b) for a, b in zip(before.parameters(), after.parameters(), strict=True))
    with pytest.raises(ModelError, match="--pretrained none"):
        build("yolov8n", ".")
    with pytest.raises(SettingsError, match="no network"):
        build("resnet", "none")


def test_rejected_candidates_lose_their_score_and_confirmed_ones_keep_it():
    image = lake_with_discs((900, 700), 12, seed=6)[0]
    image[350:] = image[350:, :, ::-1] // 3 + image[350:] // 3 * 2  # paler discs, which the analyst does not want
    found = detect(
        write_raster("lake.tif", image, transform=Affine(0.05, 0, WEST, 0, -0.05, NORTH)), "bottom-disc"
    ).candidates
    with sqlite3.connect("out.gpkg") as file:
        for name in ("ST_IsEmpty", "ST_MinX", "ST_MaxX", "ST_MinY", "ST_MaxY"):
            file.create_function(name, 1, lambda _: 0)
        file.execute(
            "UPDATE candidates SET status = CASE WHEN px_ymin > 350 THEN 'rejected' WHEN px_ymax < 350 THEN "
            "'confirmed' END"
        )
    api.retrain("out.gpkg", steps=80, output="m.onnx")
    again = detect("lake.tif", "m.onnx", output="again.gpkg").candidates
    assert (again["px_ymax"] < 350).sum() == (found["px_ymax"] < 350).sum() > 0
    assert (again["px_ymin"] > 350).sum() < (found["px_ymin"] > 350).sum()


def test_a_study_runs_its_grid_once():
    easy_set(count=20)
    Path("s.toml").write_text(
        'seeds = [0]\n[data]\nreal = "easy"\n[chips]\nsize = 96\n[train]\nsteps = [1, 60]\npretrained = '
        '"none"\ncrop = 96\nbatch = 8\n'
        '[detect]\ntile = 64\nmerge = ["nmm", "none"]\n'
    )
    results = api.study("s.toml", output="runs")["results"]
    made = {path: path.stat().st_mtime_ns for path in Path("runs/models").glob("*.onnx")}
    assert len(results) == 4 and len(made) == 2
    assert results["steps 60, merge nmm"]["difference_interval"][0] > 0
    assert api.study("s.toml", output="runs")["results"] == results
    assert made == {path: path.stat().st_mtime_ns for path in made}
    Path("s.toml").write_text('[data]\nreal = "easy"\n[train]\nstep = 1')
    with pytest.raises(SettingsError, match="no setting called step"):
        api.study("s.toml", output="runs")


def test_the_shipped_studies_are_sound():
    assert all(len(read_study(path).variants) > 1 for path in (ROOT / "studies").glob("*.toml"))


@pytest.mark.parametrize("name, network", [("sonar-person", "compact"), ("bottom-disc", "compact-light")])
def test_stored_weights_still_fit_their_network(name, network):
    from bathyscope.training import export, networks
    from bathyscope.training.networks.base import Blueprint

    model = Model(name)
    assert model.card.training["network"] == network
    assert export.load_weights(networks.build(Blueprint(network, ("a",), model.channels, 128, "none")), model) == 1
