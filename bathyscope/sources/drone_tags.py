"""What a drone wrote into a photo, by each maker's conventions."""

import re
from dataclasses import dataclass

NUMBER = r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"


@dataclass(frozen=True)
class DroneTags:
    """Angles are in degrees: yaw from north, pitch -90 for straight down, and roll about the line of sight."""

    lon: float
    lat: float
    height_m: float | None
    focal_35mm: float | None
    zoom: float
    focal_holds_zoom: bool  # by the maker's habit; the tags do not say
    yaw: float | None
    pitch: float | None
    roll: float
    body_yaw: float | None  # of the aircraft
    edited: bool


def _xmp(text: str, *names: str) -> float | None:
    """The first of these that is there, as an attribute or an element. Parrot writes some as fractions."""
    for name in names:
        if found := re.search(rf"{name}\s*(?:=\s*[\"']|>)\s*({NUMBER})(?:/(\d+))?", text):
            return float(found[1]) / (float(found[2] or 1) or 1)
    return None


def _skydio(text: str, structure: str, member: str) -> float | None:
    """Skydio's structures share their members' names, so the search starts at the structure's own."""
    return _xmp(text.partition(f"drone-skydio:{structure}")[2], f":{member}")


def _exif(tags: dict[str, str], name: str) -> float | None:
    """A number, or degrees, minutes and seconds as one."""
    parts = re.findall(r"\d+(?:\.\d*)?", tags.get(f"EXIF_{name}", ""))
    if not parts:
        return None
    value = sum(float(part) / 60**place for place, part in enumerate(parts))
    return -value if tags.get(f"EXIF_{name}Ref") in ("S", "W") else value


def _camera_angles(xmp: str) -> tuple[float | None, float | None, float | None]:
    """Yaw, pitch and roll."""
    axes = ("Yaw", "Pitch", "Roll")
    yaw, pitch, roll = (_xmp(xmp, f":Gimbal{axis}Degree", f"drone-parrot:Camera{axis}Degree") for axis in axes)
    if yaw == pitch == roll == 0:  # the DJI Minis write zeros, wherever the camera looks
        return None, None, None
    if yaw is None and pitch is None:
        yaw, pitch, roll = (_skydio(xmp, "CameraOrientationNED", axis) for axis in axes)
    if yaw is None and pitch is None:  # Pix4D's tags, which many makers write, have pitch 0 for straight down
        yaw, pitch, roll = (_xmp(xmp, f"Camera:{axis}") for axis in axes)
        return yaw, None if pitch is None else pitch - 90, None
    return yaw, pitch, roll


def _height_m(xmp: str) -> float | None:
    below_launch_m = _skydio(xmp, "CameraPositionNED", "Z")
    recorded = _xmp(xmp, ":RelativeAltitude", ":AboveGroundAltitude")
    return -below_launch_m if recorded is None and below_launch_m is not None else recorded


def read_tags(exif: dict[str, str], xmp: str) -> DroneTags | None:
    """None for a photo with no GPS position."""
    lon, lat = _exif(exif, "GPSLongitude"), _exif(exif, "GPSLatitude")
    if lon is None or lat is None or lon == lat == 0:
        return None
    yaw, pitch, roll = _camera_angles(xmp)
    body_yaw = _xmp(xmp, ":FlightYawDegree", "drone-parrot:DroneYawDegree")
    saved, taken = (exif.get(f"EXIF_{name}", "")[:16] for name in ("DateTime", "DateTimeOriginal"))
    return DroneTags(
        lon=lon,
        lat=lat,
        height_m=_height_m(xmp),
        focal_35mm=_exif(exif, "FocalLengthIn35mmFilm"),
        zoom=max(1.0, _exif(exif, "DigitalZoomRatio") or 1.0),
        focal_holds_zoom="drone-dji" not in xmp,
        yaw=yaw,
        pitch=pitch,
        roll=roll or 0.0,
        body_yaw=_exif(exif, "GPSImgDirection") if body_yaw is None else body_yaw,
        edited=bool(saved and taken and saved != taken),
    )
