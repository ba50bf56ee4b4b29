import pytest

from bathyscope.sources.inputs import list_images
from bathyscope.sources.kinds import usual_kind


@pytest.mark.parametrize(
    "folder, kind",
    [
        ("sonar-mosaic-river", "sonar"),
        ("sonar-seabed-santos", "sonar"),
        ("sonar-person-aaltonen", "sonar"),
        ("sonar-wreck-klsg", "sonar"),
        ("bathymetry", "terrain"),
        ("aerial-reef", "aerial"),
        ("ortho-beach", "aerial"),
        ("drone-lakeshore", "aerial"),
        ("seabed-uodd", "photo"),
        ("seabed-burrows", "photo"),
    ],
)
def test_real_imagery_is_told_apart(data, folder, kind):
    assert usual_kind(list_images([data / folder])) == kind
