from pathlib import Path

import numpy as np
import pytest
from kit import easy_set

from bathyscope import api
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample

BOX = (20, 10, 60, 40)


def test_splits_keep_sites_whole_and_balance_labels():
    rng = np.random.default_rng(0)
    samples = [
        Sample(Path(str(i)), (("a", *BOX),) * int(rng.pareto(1.5) * 10), f"site {i // 4}", stratum="xy"[i < 60])
        for i in range(240)
    ]
    parted = splits.split(Dataset(samples, ("a",)), 0.2, 0.2)
    assert len({(s.site, s.split) for s in parted.samples}) == 60
    for name in ("val", "test"):
        part = splits.part(parted, name).samples
        assert sum(len(s.labels) for s in part) / sum(len(s.labels) for s in samples) == pytest.approx(0.2, abs=0.04)
        assert np.mean([s.stratum == "y" for s in part]) == pytest.approx(0.25, abs=0.1)
    tested = [s.path for index in range(5) for s in splits.part(splits.fold(parted, 5, index, 0.1), "test").samples]
    assert sorted(tested) == sorted(s.path for s in samples)


@pytest.mark.parametrize("style", ["yolo", "coco"])
def test_a_written_dataset_reads_back(style):
    before = read_datasets([easy_set(count=12)])
    api.split("easy", test=0.2, format=style, output="parted")
    api.split("easy", test=0.3, seed=4, format=style, output="parted", overwrite=True)
    after = {sample.path.name: sample for sample in read_datasets(["parted"], unlabelled="empty").samples}
    assert len(list(Path("parted").rglob("*.png"))) == 12 and {s.split for s in after.values()} == {
        "train",
        "val",
        "test",
    }
    for sample in before.samples:
        assert after[sample.path.name].names == sample.names and after[sample.path.name].boxes == pytest.approx(
            sample.boxes, abs=1e-3
        )
