import pytest

from bathyscope import api
from bathyscope.commands import doctor
from bathyscope.errors import ModelError


def test_the_report_has_the_versions_and_a_self_test():
    result = api.doctor()
    assert result["self_test"] == "passed (bottom-disc found 4 of 4 discs)"
    assert "onnxruntime" in result["libraries"] and f"gdal: {result['gdal']}" in result["message"]


def test_boxes_in_the_wrong_place_fail_the_self_test(monkeypatch):
    centres = doctor.centres
    monkeypatch.setattr(doctor, "centres", lambda boxes: centres(boxes) + 3)
    with pytest.raises(ModelError, match="self-test failed"):
        api.doctor()
