"""A recording of any format as one table of pings, each with what port and starboard heard."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger, message
from bathyscope.errors import ImageryError, LimitError, SettingsError
from bathyscope.sources.sonar.echoes import Echoes, reach_m, read_echoes
from bathyscope.sources.sonar.readers import humminbird, jsf, lowrance, xtf
from bathyscope.sources.sonar.readers.records import ECHO, PORT, STARBOARD, YEAR_1990, YEAR_2100
from bathyscope.sources.source import SonarReading

log = get_logger(__name__)

FORMATS: dict[str, tuple[str, Callable[[Path], Iterator[Array]]]] = {
    ".dat": ("Humminbird", humminbird.read),
    ".sl2": ("SL2", lowrance.read),
    ".sl3": ("SL3", lowrance.read),
    ".jsf": ("JSF", jsf.read),
    ".xtf": ("XTF", xtf.read),
}
UNREAD_FORMATS = {
    ".sdf": message(t"It is a Klein SDF recording. Export it as XTF with SonarPro."),
    ".rsd": message(t"It is a Garmin RSD recording. Convert it to XTF with a program that reads RSD."),
    ".slg": message(t"It is a Lowrance SLG log, which holds no side-scan. Record as SL2 or SL3."),
    ".son": message(t"It is one beam of a Humminbird recording. Give the DAT file beside its folder."),
}
MAX_ECHOES, MAX_SAMPLES, MAX_RANGE_M = 2_000_000, 65_536, 2000.0
HIGH_KHZ = 600
FEWEST_PINGS, FEWEST_SAMPLES = 10, 16
MEASUREMENTS = ("khz", "sensor_xy", "ship_xy", "heading_deg", "layback_m", "altitude_m", "sensor_depth_m")


@dataclass(frozen=True)
class Recording:
    path: Path
    files: list[Path]  # that hold the samples
    sides: Array  # ECHO, of shape (side, ping); the count is 0 where a side missed a ping

    def __len__(self) -> int:
        return int(self.sides.shape[1])

    @property
    def format(self) -> str:
        return FORMATS[self.path.suffix.lower()][0]

    @cached_property
    def pings(self) -> Array:
        """One row of ECHO for each ping, for what the sides have in common."""
        return np.asarray(np.where(self.sides[PORT]["count"] > 0, self.sides[PORT], self.sides[STARBOARD]))

    @cached_property
    def numbers(self) -> Array:
        """The sonar's own count of its pings if that rises throughout, or else 0, 1, 2 and so on."""
        counted = self.pings["number"]
        return counted.copy() if (np.diff(counted) > 0).all() else np.arange(len(self))

    @property
    def unix_s(self) -> Array:
        """NaN where the file holds no date."""
        time_s = self.pings["time_s"]
        return np.where((time_s > YEAR_1990) & (time_s < YEAR_2100), time_s, np.nan)

    @cached_property
    def reach_m(self) -> float:
        """The longest range, leaving aside a few stray pings."""
        return float(np.percentile(reach_m(self.sides).max(axis=0), 99.8, method="lower"))

    @property
    def sample_m(self) -> float:
        return float(np.median(self.pings["sample_m"]))

    def echoes(self, side: int, pings: Array | slice, detail_m: float) -> Echoes:
        return read_echoes(self.files, self.sides[side][pings], detail_m)


def is_recording(path: Path) -> bool:
    """Whether a file in a folder is a recording, in a format that is read or not. A Humminbird's beams are parts."""
    ending = path.suffix.lower()
    if ending == ".son":
        return path.name.upper() == "B002.SON" and not humminbird.has_dat(path.parent)
    return humminbird.is_humminbird(path) if ending == ".dat" else ending in FORMATS | UNREAD_FORMATS


def as_time(unix_s: Array) -> Array:
    """As datetime64, with NaT for NaN."""
    return np.asarray(np.rint(unix_s * 1000).astype("timedelta64[ms]") + np.datetime64(0, "ms"))


def sample_files(path: Path) -> list[Path]:
    """Checks that `path` is a recording, and gives the files that hold its samples."""
    ending = path.suffix.lower()
    if not path.is_file():
        raise ImageryError(t"{path} does not exist.")
    if ending not in FORMATS:
        advice = UNREAD_FORMATS.get(ending) or t"Give a Humminbird DAT, SL2, SL3, JSF or XTF file."
        raise ImageryError(t"{path} is in a format that is not read. {advice}")
    return humminbird.files(path) if ending == ".dat" else [path]


def read_recording(path: Path, sonar: SonarReading) -> Recording:
    """The samples stay on disk until they are asked for."""
    files = sample_files(path)
    try:
        echoes = _usable_echoes(path)
    except OSError as error:
        raise ImageryError(t"Cannot read {path}: {error.strerror}. Check the file's rights and its disk.") from error
    if not len(echoes):
        raise ImageryError(t"{path} holds no side-scan pings. Check that side-scan was on, and copy the file again.")
    recording = Recording(path, files, _paired(echoes[echoes["band"] == _band(echoes, sonar, path.name)]))
    if len(recording) < FEWEST_PINGS:
        raise ImageryError(t"{path} holds fewer than {FEWEST_PINGS} side-scan pings, too few to draw. Leave it out.")
    if recording.format == "XTF" and _port_is_stored_nearest_first(recording):
        recording.sides["far_first"] = False
    if recording.format == "Humminbird" and sonar.humminbird_sample_m:
        recording.sides["sample_m"] = sonar.humminbird_sample_m
    if not recording.sides["count"].any(axis=1).all():
        log.info(t"{path.name} holds one side only, and is drawn as a half swath.")
    return replace(recording, sides=recording.sides[::-1] if sonar.swap_sides else recording.sides)


def _usable_echoes(path: Path) -> Array:
    batches = [np.zeros(0, ECHO)]
    count = 0
    with np.errstate(all="ignore"):  # a damaged header may hold any number
        for batch in FORMATS[path.suffix.lower()][1](path):
            for name in MEASUREMENTS:
                batch[name] = np.where(np.abs(batch[name]) < 1e8, batch[name], 0)
            usable = (batch["count"] >= FEWEST_SAMPLES) & (batch["count"] <= MAX_SAMPLES) & (batch["first_m"] >= 0)
            usable &= (batch["sample_m"] > 1e-4) & (reach_m(batch) <= MAX_RANGE_M)
            batches.append(batch[usable])
            count += len(batch)
            if count > MAX_ECHOES:
                raise LimitError(t"{path} is over the limit of {MAX_ECHOES // 2:,} pings for one file. Split it.")
    return np.concatenate(batches)


def _band(echoes: Array, sonar: SonarReading, name: str) -> int:
    bands, counts = np.unique(echoes["band"], return_counts=True)
    bands = bands[counts >= counts.max() / 20]  # a stray header is no frequency
    khz = np.array([np.median(echoes["khz"][echoes["band"] == band]) for band in bands])
    rising = np.argsort(khz, kind="stable")
    frequency = (sonar.frequency or "").lower().removesuffix("khz").strip()
    if not frequency and sonar.suited_khz and (khz > 0).all():
        chosen = np.abs(np.log(khz / sonar.suited_khz)).argmin()
    elif not frequency:
        chosen = rising[-1 if (sonar.suited_khz or 0) >= HIGH_KHZ else 0]
    elif frequency in ("low", "high"):
        chosen = rising[0 if frequency == "low" else -1]
    elif not frequency.replace(".", "", 1).isdecimal():
        raise SettingsError(t"--frequency is low, high or a number of kHz, not {frequency!r}.")
    elif len(bands) > 1 and not khz.all():
        raise ImageryError(t"{name} does not say what its frequencies are. Give --frequency as low or high.")
    else:
        chosen = np.abs(khz - float(frequency)).argmin()
        if khz[chosen] and abs(khz[chosen] / max(float(frequency), 1) - 1) > 0.25:
            log.warning(t"{name} holds nothing near {frequency} kHz, so {khz[chosen]:g} kHz is used.")
    if len(bands) > 1 and khz[chosen]:
        log.info(t"{name} holds several frequencies, of which {khz[chosen]:g} kHz is used. --frequency picks another.")
    return int(bands[chosen])


def _paired(echoes: Array) -> Array:
    """Two echoes are one ping if they follow one another, on opposite sides, and agree in number or in time."""
    if echoes["file"].any():
        echoes = echoes[np.argsort(echoes["time_s"], kind="stable")]
    else:
        echoes = echoes[np.argsort(echoes["offset"], kind="stable")]
    side = echoes["side"]
    pause_s = np.abs(np.diff(echoes["time_s"]))
    busier = echoes["time_s"][side == np.bincount(side).argmax()]
    interval_s = np.median(np.abs(np.diff(busier))) if len(busier) > 1 else 0
    same_number = np.diff(echoes["number"]) == 0
    numbered = 0.25 < same_number.mean() < 0.6 if len(same_number) else False
    joins = (side[1:] != side[:-1]) & (same_number if numbered else pause_s <= 0.45 * interval_s)
    # Where three or more in a row would join, they are taken two by two.
    index = np.arange(len(echoes))
    run_start = np.maximum.accumulate(np.where(np.r_[False, joins], 0, index))
    ping = np.cumsum((index - run_start) % 2 == 0) - 1
    sides = np.zeros((2, ping[-1] + 1), ECHO)
    sides[side, ping] = echoes
    return sides


def _port_is_stored_nearest_first(recording: Recording) -> bool:
    """Most programs store an XTF's port side from far to near, but not all. The right way it resembles starboard."""
    pings = np.flatnonzero(recording.sides["count"].all(axis=0))
    if not len(pings):
        return False
    profiles = []
    for side in (PORT, STARBOARD):
        echoes = recording.echoes(side, pings[:: len(pings) // 200 + 1], recording.reach_m / 256)
        shares = (np.arange(128) + 0.5) / 128
        values = echoes.at(echoes.first_m[:, None] + shares * (echoes.reach_m - echoes.first_m)[:, None])
        level = np.log(values + 0.02 * np.median(values) + 1e-20)
        level -= level.mean(axis=1, keepdims=True)
        profiles.append(level / (level.std() + 1e-6))
    port, starboard = profiles
    return bool(np.mean(port[:, ::-1] * starboard) > np.mean(port * starboard) + 0.1)
