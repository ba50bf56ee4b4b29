from pathlib import Path

import pytest
from kit import ROOT

from bathyscope.errors import SettingsError
from bathyscope.training import networks
from bathyscope.training.study.design import read_study

VARIANTS = {
    "benthic-networks": 32,
    "benthic": 5,
    "csc-yolo": 6,
    "ship-aid-networks": 6,
    "ship-aid": 5,
    "simwave": 5,
    "synthetic-objects": 18,
}


def test_the_shipped_studies_are_sound():
    studies = {path.stem: read_study(path) for path in (ROOT / "studies").glob("*.toml")}
    assert {name: len(study.variants) for name, study in studies.items()} == VARIANTS
    for study in studies.values():
        for variant in study.variants.values():
            assert variant["train"].get("network", "compact").startswith(tuple(networks.FAMILIES))


def test_lists_are_crossed_within_each_variant():
    Path("s.toml").write_text(
        '[data]\nreal = "x"\n[train]\nsteps = [1, 2]\n[[variant]]\nname = "a"\n'
        '[[variant]]\nname = "b"\ntrain = {steps = 3}\ndetect = {tile = [64]}\n'
    )
    variants = read_study(Path("s.toml")).variants
    assert list(variants) == ["a, steps 1", "a, steps 2", "b, tile 64"]
    assert variants["b, tile 64"] == {"use": {}, "chips": {}, "train": {"steps": 3}, "detect": {"tile": 64}}


@pytest.mark.parametrize(
    "text, said",
    [("[train]\nsteps = 0", "at least 1"), ("[train]\nsteps = [1, 1]", "comes twice"), ("[train", "Cannot use"),
     ('[use]\ndatasets = "real + other"', "called other"), ('[train]\naugment = "wet"', "no augmentation")],
)  # fmt: skip
def test_a_faulty_study_is_refused_before_any_training(text, said):
    Path("s.toml").write_text(f'[data]\nreal = "x"\n{text}')
    with pytest.raises(SettingsError, match=said):
        read_study(Path("s.toml"))
