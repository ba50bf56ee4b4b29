from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import save_file

from bathyscope.training.networks.weights import FILE, MOBILENET, NoWeightsError, from_timm


def test_weights_are_fetched_once_with_their_size_said_even_if_the_hub_may_take_for_ever(monkeypatch, said):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(Path("hub").resolve()))
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    from_timm(MOBILENET, "hub")
    from_timm(MOBILENET, "hub")
    assert said.text.count("Downloading MobileNetV4 (15 MB") == 1


def test_with_no_connection_the_way_out_is_named_and_works(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(Path("hub").resolve()))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(NoWeightsError, match=f"MobileNetV4 cannot be had from hub.*FOLDER/{MOBILENET}/{FILE}"):
        from_timm(MOBILENET, "hub")
    saved = from_timm(MOBILENET, "none")
    Path("mine", MOBILENET).mkdir(parents=True)
    save_file(saved.state_dict(), Path("mine", MOBILENET, FILE))
    assert torch.equal(from_timm(MOBILENET, "mine").conv_stem.weight, saved.conv_stem.weight)
