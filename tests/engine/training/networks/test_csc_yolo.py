import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from bathyscope.training import networks
from bathyscope.training.networks.base import Blueprint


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
