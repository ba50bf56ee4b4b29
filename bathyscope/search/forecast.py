"""What a search would cover and roughly how long it would take, from a few of its inputs."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.messages import Message, area_text, joined, message, plural
from bathyscope.inference.predictor import Predictor
from bathyscope.search.survey import Survey
from bathyscope.sources.sensors import needs_preparing
from bathyscope.vector.layer import Layer

SAMPLED_INPUTS = 3
TIMED_PX = 256
READ_PIXELS_A_SECOND = 6e7
FAST_RUNNER_GAIN = 2.0  # over the plain runner, which is the one that starts at once


@dataclass(frozen=True)
class Forecast:
    inputs: int
    area_m2: float | None  # of the whole frames, with any nodata
    gsd_m: float | None
    tiles: int
    seconds: float


def _pixels_a_second(predictor: Predictor) -> float:
    width, height = predictor.model.size or (TIMED_PX, TIMED_PX)
    blank, seconds = np.full((height, width, predictor.model.channels), 100, np.uint8), []
    for _ in range(2):  # the first call also allocates
        start = time.thread_time()
        predictor([blank])
        seconds.append(time.thread_time() - start)
    return FAST_RUNNER_GAIN * predictor.runner.streams * width * height / max(min(seconds), 1e-3)


def forecast(survey: Survey, images: list[Path], mask: Layer | None) -> Forecast:
    """With a mask, inputs differ too much for a few to stand for all."""
    sample = images if mask is not None else images[:: -(-len(images) // SAMPLED_INPUTS)]
    survey.plan(sample, mask)
    factor, plans = len(images) / len(sample), [plan for plan in survey.plans if plan.tile_sets]
    frames = [shapely.box(0, 0, *plan.georef.size) for plan in plans]
    searched = [
        frame if plan.region is None else frame & plan.region for plan, frame in zip(plans, frames, strict=True)
    ]
    areas = [plan.georef.area_m2(area) for plan, area in zip(plans, searched, strict=True)]
    tile_sets = [tile_set for plan in plans for tile_set in plan.tile_sets]
    seconds = sum(tile_set.pixels for tile_set in tile_sets) / _pixels_a_second(survey.predictor)
    seconds += sum(area.area for area in searched) / READ_PIXELS_A_SECOND
    pixel_m = plans[0].georef.pixel_m
    return Forecast(
        inputs=len(images),
        area_m2=None if None in areas else factor * sum(filter(None, areas)),
        gsd_m=pixel_m and pixel_m[0] * tile_sets[0].step[0],
        tiles=round(factor * sum(len(tile_set.tiles) for tile_set in tile_sets)),
        seconds=factor * seconds,
    )


def _duration(seconds: float) -> Message:
    if seconds < 10:
        return message(t"It takes a few seconds.")
    if seconds < 60:
        return message(t"It takes less than a minute.")
    if (minutes := round(seconds / 60)) < 90:
        return plural(minutes, t"It takes about {minutes} minute.", t"It takes about {minutes} minutes.")
    hours = round(seconds / 3600)
    return plural(hours, t"It takes about {hours} hour.", t"It takes about {hours} hours.")


def forecast_in_words(survey: Survey, images: list[Path], mask: Layer | None) -> Message:
    if count := sum(map(needs_preparing, images)):  # their size is known only once they are drawn
        what = plural(count, t"Draws and searches {count:,} recording.", t"Draws and searches {count:,} recordings.")
        return joined([what, t"It takes a few minutes for each hour recorded."])
    expected = forecast(survey, images, mask)
    count = expected.inputs
    if expected.area_m2 is None or expected.gsd_m is None:
        what = plural(
            count, t"Searches {count:,} image of unknown scale.", t"Searches {count:,} images of unknown scale."
        )
    else:
        what = message(t"Searches up to {area_text(expected.area_m2)} at {expected.gsd_m:.2g} m a pixel.")
    return joined([what, _duration(expected.seconds)])
