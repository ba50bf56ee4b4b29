"""`xtf`: one side-scan line as a slant-corrected, gain-levelled GeoTIFF."""

from pathlib import Path

import cv2
import numpy as np
import rasterio
import shapely
from affine import Affine
from rasterio.errors import RasterioError

from bathyscope.core.boxes import Array, touching
from bathyscope.core.files import staged, write_errors
from bathyscope.core.geodesy import lengths
from bathyscope.core.messages import get_logger, message
from bathyscope.core.progress import Progress, quiet
from bathyscope.errors import LimitError
from bathyscope.jobs.sonar import XtfSettings
from bathyscope.jobs.spec import Written
from bathyscope.sources.sonar.towfish import Track, follow, running_median, smoothed
from bathyscope.sources.sonar.xtf import Recording, read_recording

log = get_logger(__name__)

FINEST_M = 0.03
MAX_PIXELS, MAX_SAMPLES = 2e11, 1e9
BED_GREY, GAMMA = 95, 0.7
PROFILE_BINS, CLEAR_RISE = 512, 0.7
STRIP_PINGS, BLOCK_PX = 16, 512
LONGEST_STEP_M = 5.0  # between pings; a longer one is a gap in the recording, and nothing was seen there


def _profiles(pings: list[Array]) -> Array:
    """Each ping as the logarithm of PROFILE_BINS means."""
    size = (PROFILE_BINS, 1)
    level = np.abs([cv2.resize(ping[None].astype(np.float32), size, interpolation=cv2.INTER_AREA)[0] for ping in pings])
    return np.asarray(np.log(level + 0.02 * np.median(level) + 1e-9))


def _outward(samples: list[list[Array]]) -> list[list[Array]]:
    """Port is stored far to near by most programs, but not by all. It is turned so that it agrees with starboard."""
    port, starboard = (_profiles(side[:: len(side) // 200 + 1]) for side in samples)
    forward, backward = (np.sum((way - way.mean()) * (starboard - starboard.mean())) for way in (port, port[:, ::-1]))
    return samples if forward > backward else [[ping[::-1] for ping in samples[0]], samples[1]]


def _altitude_m(recording: Recording, samples: list[list[Array]]) -> Array:
    """Where the echo of the bed begins. The altimeter sits elsewhere on the fish, so it only says where to look."""
    level = cv2.blur(_profiles(samples[0]) + _profiles(samples[1]), (3, 9))
    rise, range_m = level[:, 4:] - level[:, :-4], recording.range_m.min(axis=1, keepdims=True)
    at_m, recorded = (np.arange(rise.shape[1]) + 3.5) / PROFILE_BINS * range_m, recording.facts["SensorPrimaryAltitude"]
    sound = (recorded > 0) & (recorded < range_m[:, 0])
    if sound.mean() > 0.5:
        recorded = running_median(np.interp(np.arange(len(sound)), np.flatnonzero(sound), recorded[sound]), 7)
        likely = (at_m > 0.9 * recorded[:, None]) & (at_m < 1.3 * recorded[:, None] + 0.5)
    else:
        log.info(t"{recording.path.name} holds no altitude, so it is taken from the first echo of the bed.")
        recorded, likely = np.zeros(len(sound)), (at_m > 0.02 * range_m) & (at_m < 0.7 * range_m)
    rows, sharpest = np.arange(len(rise)), np.where(likely, rise, -np.inf).argmax(axis=1)
    clear = (rise[rows, sharpest] > CLEAR_RISE) | (recorded == 0)
    return smoothed(running_median(np.where(clear, at_m[rows, sharpest], recorded), 7), 3)


def _on_the_ground(pings: list[Array], range_m: Array, altitude_m: Array, gsd_m: float, columns: int) -> Array:
    """One side by ground range, as grey from 1 to 255 with the gain levelled; 0 beyond the range."""
    values, ground_m = np.full((len(pings), columns), np.nan, np.float32), (np.arange(columns) + 0.5) * gsd_m
    for row, ping in enumerate(pings):
        count = min(len(ping), int(range_m[row] / gsd_m) + 1)
        echoes = cv2.resize(np.abs(ping[None].astype(np.float32)), (count, 1), interpolation=cv2.INTER_AREA)[0]
        at = np.hypot(ground_m, altitude_m[row]) / range_m[row] * count - 0.5
        values[row] = np.interp(at, np.arange(count), echoes, right=np.nan)
    # The gain follows the angle of the beam and the range. Medians over the whole line leave a wreck its contrast.
    sampled = slice(None, None, len(pings) // 500 + 1)
    steepness = (np.arctan2(ground_m, altitude_m[:, None], dtype=np.float32) * (120 / np.pi)).astype(np.uint8)
    for bins in (steepness, np.broadcast_to(np.arange(columns) * 40 // columns, values.shape)):
        known = np.isfinite(values[sampled])
        used, heard = bins[sampled][known], values[sampled][known]
        present: Array = np.unique(used)
        gain = np.interp(np.arange(bins.max() + 1), present, [np.median(heard[used == one]) for one in present])
        values /= cv2.GaussianBlur(
            np.maximum(gain, 0.05 * np.median(gain) + 1e-12)[bins].astype(np.float32), (0, 0), columns / 120, sigmaY=0.1
        )
    grey = BED_GREY * np.nan_to_num(values) ** GAMMA
    grey = np.where(grey > 160, 255 - 95**2 / np.maximum(grey - 65, 1), grey)
    return np.where(np.isnan(values), 0, grey.clip(1, 255)).astype(np.uint8)


def _strips(track: Track, reach_m: float) -> tuple[list[slice], Array]:
    """Runs of pings, and the outline of the ground that each one sees."""
    starboard = track.ahead[:, ::-1] * (reach_m, -reach_m)
    gaps = np.flatnonzero(lengths(np.diff(track.position, axis=0)) > LONGEST_STEP_M) + 1
    runs = [
        slice(first, min(first + STRIP_PINGS + 1, end))
        for start, end in zip((0, *gaps), (*gaps, len(starboard)), strict=True)
        for first in range(start, end - 1, STRIP_PINGS)
    ]
    ends = [np.r_[track.position[run] - starboard[run], track.position[run] + starboard[run]] for run in runs]
    return runs, np.array([shapely.MultiPoint(points).convex_hull for points in ends])


def _paint(block: Array, xy: Array, swath: Array, position: Array, ahead: Array, gsd_m: float) -> None:
    """Fill the pixels that lie between the first and the last ping of a strip. `xy` is each pixel's place."""
    before, after = ((xy - position[end]) @ ahead[end] for end in (0, -1))
    between = (before * after <= 0) & (before != after)
    if not between.any():
        return
    share = (before[between] / (before[between] - after[between]))[:, None]
    right = (ahead[0] + share * (ahead[-1] - ahead[0]))[:, ::-1] * (1, -1)
    across = ((xy[between] - position[0] - share * (position[-1] - position[0])) * right).sum(axis=1)
    at = np.zeros((*between.shape, 2), np.float32) - 9
    at[between] = np.c_[across / gsd_m + swath.shape[1] / 2 - 0.5, share * (len(swath) - 1)]
    seen = cv2.remap(swath, at, None, cv2.INTER_NEAREST) > 0
    np.copyto(block, cv2.remap(swath, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).clip(1), where=seen)


def convert(
    path: Path,
    image: Path,
    crs: str | None = None,
    gsd_m: float | None = None,
    layback_m: float | None = None,
    progress: Progress = quiet,
) -> float:
    """Returns the pixel size."""
    recording = read_recording(path)
    track, samples = follow(recording, crs, layback_m), _outward(recording.samples)
    reach_m = float(np.percentile(recording.range_m.max(axis=1), 99.5, method="higher"))
    gsd_m = gsd_m or max(FINEST_M, round(float(np.median(recording.range_m)) / len(samples[1][0]), 3))
    runs, outlines = _strips(track, reach_m)
    west, south, east, north = shapely.total_bounds(outlines) if runs else (0, 0, np.inf, np.inf)
    columns = int(reach_m / gsd_m)
    if (
        (east - west) * (north - south) / gsd_m**2 > MAX_PIXELS
        or len(samples[0]) * columns > MAX_SAMPLES
        or not 8 < columns < 16_000
    ):
        raise LimitError(t"{path} cannot be drawn at {gsd_m:g} m a pixel: check its positions, or pass another --gsd.")
    altitude_m = _altitude_m(recording, samples)
    port, starboard = (_on_the_ground(samples[s], recording.range_m[:, s], altitude_m, gsd_m, columns) for s in (0, 1))
    swath = np.hstack([port[:, ::-1], starboard])
    size = {"width": int((east - west) / gsd_m) + 1, "height": int((north - south) / gsd_m) + 1}
    layout = {"count": 1, "dtype": "uint8", "nodata": 0, "tiled": True, "blockxsize": BLOCK_PX, "blockysize": BLOCK_PX}
    packing = {"compress": "deflate", "zlevel": 1, "sparse_ok": True, "bigtiff": "if_safer"}
    transform = Affine(gsd_m, 0, west, 0, -gsd_m, north)
    offsets = (np.dstack(np.meshgrid(np.arange(BLOCK_PX), np.arange(BLOCK_PX))) + 0.5) * (gsd_m, -gsd_m)
    with (
        write_errors(image, RasterioError),
        rasterio.open(
            image, "w", "GTiff", crs=track.crs.to_wkt(), transform=transform, **size, **layout, **packing
        ) as file,
    ):
        windows = [window for _, window in file.block_windows()]
        bounds = np.array([file.window_bounds(window) for window in windows])
        blocks, strips = touching(bounds, shapely.bounds(outlines))
        crossed = shapely.intersects(outlines[strips], shapely.box(*bounds[blocks].T))
        blocks, strips = blocks[crossed], strips[crossed]
        for group in np.split(np.arange(len(blocks)), np.flatnonzero(np.diff(blocks)) + 1):
            window, corner = windows[blocks[group[0]]], bounds[blocks[group[0]], [0, 3]]
            block = np.zeros((window.height, window.width), np.uint8)
            for run in (runs[strip] for strip in np.sort(strips[group])):
                _paint(
                    block,
                    offsets[: window.height, : window.width],
                    swath[run],
                    track.position[run] - corner,
                    track.ahead[run],
                    gsd_m,
                )
            file.write(block, 1, window=window)
            progress(group[-1] / len(blocks))
    return gsd_m


def run(settings: XtfSettings, progress: Progress) -> Written:
    with staged(settings.output, settings.overwrite) as draft:
        gsd_m = convert(Path(settings.input), draft, settings.crs, settings.gsd, settings.layback, progress)
    return {
        "message": message(t"The line is drawn at {gsd_m:g} m a pixel. Written to {settings.output}"),
        "output": settings.output,
    }
