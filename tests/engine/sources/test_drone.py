from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from bathyscope.core.geodesy import lengths, offsets_m
from bathyscope.sources.drone import place_photo
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading


def test_two_real_drone_photos_agree_within_their_stated_error(data):
    views = []
    for path in sorted((data / "drone-lakeshore").glob("*.JPG")):
        with gdal_settings(), Raster(path, Reading(1)) as raster:
            grid = Grid(raster, (0.25, 0.25))
            image = grid.whole().values
        # The first was turned upside down in a viewer, and says that it may have been.
        image = np.ascontiguousarray(image[::-1, ::-1]) if raster.georef.alternatives else image
        views.append((raster.georef, *cv2.ORB_create(3000).detectAndCompute(image, None)))
    assert [bool(view[0].alternatives) for view in views] == [True, False]
    matches = sorted(
        cv2.BFMatcher(cv2.NORM_HAMMING, True).match(views[0][2], views[1][2]), key=lambda match: match.distance
    )[:60]
    places = [
        georef.to_lonlat(4 * np.array([points[getattr(match, side)].pt for match in matches]))
        for (georef, points, _), side in zip(views, ("queryIdx", "trainIdx"), strict=True)
    ]
    assert np.median(lengths(offsets_m(*places))) < 4 < views[1][0].accuracy_m


EXIF = {
    "EXIF_GPSLongitude": "(18) (0) (0)",
    "EXIF_GPSLatitude": "(54) (0) (0)",
    "EXIF_FocalLengthIn35mmFilm": "24",
}
DJI = 'drone-dji:RelativeAltitude="+50" drone-dji:GimbalPitchDegree="-90" drone-dji:GimbalRollDegree="0" '
EAST = DJI + 'drone-dji:GimbalYawDegree="90" drone-dji:FlightYawDegree="90"'
AHEAD = np.array([[200.0, 0]])  # the middle of the top edge
AHEAD_M = 50 * 150 / (24 / np.hypot(36, 24) * 500)


def placed(xmp, **exif):
    """Where the top edge is said to be, in metres east and north of the drone, and the radius of its error."""
    tags = EXIF | {f"EXIF_{name}": value for name, value in exif.items()}
    photo = SimpleNamespace(width=400, height=300, tags=lambda ns=None: {"": xmp} if ns else tags)
    georef, _ = place_photo(photo)
    return offsets_m(np.array([[18.0, 54]]), georef.to_lonlat(AHEAD))[0], georef.accuracy_m + georef.extra_error_m(
        AHEAD
    )[0]


@pytest.mark.parametrize(
    "xmp",
    [
        EAST,
        "<drone-parrot:CameraYawDegree>90.0</drone-parrot:CameraYawDegree><drone-parrot:CameraPitchDegree>-90.0"
        "</drone-parrot:CameraPitchDegree><Camera:AboveGroundAltitude>5000/100</Camera:AboveGroundAltitude>",
        '<drone-skydio:CameraOrientationNED drone-skydio:Roll="0" drone-skydio:Pitch="-90" drone-skydio:Yaw="90"/>'
        '<drone-skydio:CameraPositionNED drone-skydio:X="3" drone-skydio:Y="4" drone-skydio:Z="-50"/>',
    ],
    ids=["dji", "parrot", "skydio"],
)
def test_each_makers_tags_give_the_same_place(xmp):
    offset, error_m = placed(xmp)
    assert offset == pytest.approx((AHEAD_M, 0), abs=0.05) and error_m < 15


@pytest.mark.parametrize(
    "xmp, exif, possible",
    [
        (DJI + 'drone-dji:GimbalYawDegree="0" drone-dji:FlightYawDegree="180"', {}, [(0, 1), (0, -1)]),
        (DJI, {}, [(1, 0), (-1, 0), (0, 1), (0, -1)]),
        (EAST, {"DigitalZoomRatio": "(4)"}, [(1, 0), (0.25, 0)]),
        (EAST.replace("-90", "0").replace('GimbalYawDegree="90', 'GimbalYawDegree="0'), {}, [(1, 0), (3, 0)]),
    ],
    ids=["headings disagree", "no heading", "digital zoom", "a Mini's zeros"],
)
def test_every_place_that_the_tags_allow_is_inside_the_error(xmp, exif, possible):
    offset, error_m = placed(xmp, **exif)
    assert lengths(np.multiply(possible, AHEAD_M) - offset).max() < error_m
