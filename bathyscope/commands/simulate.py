"""`simulate`: a dataset of frames as a sensor shows them, or one georeferenced mosaic with its truth."""

import math
from collections.abc import Iterator

from bathyscope.core.progress import Progress
from bathyscope.datasets.making import making
from bathyscope.errors import SettingsError
from bathyscope.generate.simulation import terrain
from bathyscope.generate.simulation.aerial import scenes as aerial
from bathyscope.generate.simulation.frames import Frame
from bathyscope.generate.simulation.rendering import render, write_mosaic
from bathyscope.generate.simulation.scenes import Subject
from bathyscope.jobs.simulation import SimulateSettings
from bathyscope.jobs.spec import Written
from bathyscope.sources.inputs import list_images

TYPICAL_LENGTH_M = {"person": 1.7, "wreck": 12.0, "aircraft": 12.0}
TYPICAL_LENGTH_PX = {"person": 1.7 / 0.03, "wreck": 120.0, "aircraft": 120.0}
SHORTEST_PX, FARTHEST_LATITUDE = 12, 84


def _check(settings: SimulateSettings, length_m: float, length_px: float) -> None:
    if not SHORTEST_PX <= length_px <= settings.size / 3:
        raise SettingsError(
            t"A target of {length_m:g} m is {length_px:.0f} px long. It must be between {SHORTEST_PX} px and a third "
            t"of --size. Change --gsd, --length or --size."
        )
    sonar_only = settings.target != "wreck" or settings.clipping or settings.view in ("line", "close-up")
    if sonar_only and settings.sensor != "sonar":
        raise SettingsError(t"Only --sensor sonar has people, aircraft, --clipping, and the views line and close-up.")
    if settings.sensor == "terrain" and (settings.view == "mosaic" or settings.bed != "any"):
        raise SettingsError(t"--sensor terrain takes neither --view nor --bed.")
    if settings.background and settings.view not in ("waterfall", "close-up"):
        raise SettingsError(t"--background gives waterfalls and close-ups only. Leave out --view.")
    if abs(settings.origin[1]) > FARTHEST_LATITUDE:
        raise SettingsError(t"--origin is a longitude and a latitude, no nearer to a pole than 84 degrees.")


def _scale(settings: SimulateSettings) -> tuple[float, float]:
    """The typical length and the pixel size, in metres."""
    length_m, length_px = TYPICAL_LENGTH_M[settings.target], TYPICAL_LENGTH_PX[settings.target]
    if settings.sensor == "aerial":
        length_m, length_px = aerial.TYPICAL_LENGTH_M, aerial.TYPICAL_LENGTH_PX
    if settings.sensor == "terrain":
        length_m, length_px = terrain.TYPICAL_LENGTH_M, terrain.TYPICAL_LENGTH_PX
    length_m = settings.length or length_m
    return length_m, settings.gsd or length_m / min(length_px, settings.size // 4)


def _frames(
    settings: SimulateSettings, subject: Subject, gsd_m: float, count: int, progress: Progress
) -> Iterator[tuple[Frame, str]]:
    seabeds = list_images(settings.background)
    if settings.sensor == "aerial":
        return aerial.render(subject, gsd_m, settings.size, count, settings.seed, seabeds, progress)
    return render(subject, settings.view, settings.size, count, settings.seed, seabeds, settings.clipping, progress)


def run(settings: SimulateSettings, progress: Progress) -> Written:
    length_m, gsd_m = _scale(settings)
    subject = Subject(settings.target, length_m / gsd_m, settings.bed)
    _check(settings, length_m, subject.length_px)
    lines = math.isqrt(settings.count)
    count = settings.count // lines * lines if settings.view == "mosaic" else settings.count
    with making(
        settings.output, (settings.target,), gsd_m, overwrite=settings.overwrite, style=settings.format, generated=True
    ) as maker:
        if settings.sensor == "terrain":
            beds = list_images(settings.background)
            terrain.add_grids(
                maker, count, settings.size, gsd_m, length_m, beds, settings.origin, settings.seed, progress
            )
        elif settings.view == "mosaic":
            tiles = (frame for frame, _ in _frames(settings, subject, gsd_m, count, progress))
            write_mosaic(maker, tiles, (lines, count // lines), settings.size, settings.origin, gsd_m)
        else:
            for frame, site in _frames(settings, subject, gsd_m, count, progress):
                maker.add(frame.image, frame.labels(), site, "simulated")
    return maker.result()
