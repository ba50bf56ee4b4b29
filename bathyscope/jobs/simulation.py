"""The job that simulates a sensor."""

from dataclasses import dataclass
from typing import Annotated, Literal

from bathyscope.jobs.common import DatasetWriting
from bathyscope.jobs.spec import Advanced, Job, Option, Written


@dataclass(frozen=True, kw_only=True)
class SimulateSettings(DatasetWriting):
    sensor: Annotated[
        Literal["sonar", "aerial", "terrain"],
        Option("Sensor", "Side-scan sonar, an aerial camera that looks through water, or depth grids."),
    ] = "sonar"
    target: Annotated[Literal["wreck", "aircraft", "person"], Option("Target", "What is labelled.")] = "wreck"
    count: Annotated[int, Option("Frames", "How many to render.", minimum=1, maximum=1000000)] = 200
    view: Annotated[
        Literal["waterfall", "line", "close-up", "mosaic"],
        Option(
            "View",
            "Port and starboard with the water column, the same in ground range, contacts as clipped for a report, "
            "or one GeoTIFF with its truth.",
        ),
    ] = "waterfall"
    background: Annotated[
        tuple[str, ...],
        Option(
            "Real seabed",
            "What to render into: waterfalls with the track down the middle, or aerial photos or depth grids with "
            "no wreck.",
            "dataset",
        ),
    ] = ()
    bed: Annotated[Literal["any", "sand", "ripples", "mud", "rock"], Advanced("Bed", "The kind of bottom.")] = "any"
    length: Annotated[
        float | None,
        Advanced("Typical length (m)", "Default: 1.7 for a person and 12 for a wreck or an aircraft.", minimum=0.1),
    ] = None
    gsd: Annotated[float | None, Advanced("Pixel size (m)", "Default: from the typical length.", minimum=0.0001)] = None
    size: Annotated[int, Advanced("Frame size (px)", "The side of a frame.", minimum=128, maximum=4096)] = 512
    clipping: Annotated[bool, Advanced("Dynamic clipping", "Halve the brightness above 100, to soften echoes.")] = False
    origin: Annotated[tuple[float, float], Advanced("Corner of the mosaic", "Longitude,latitude.", "point")] = (
        19.5,
        55.5,
    )


SIMULATE = Job(
    "simulate",
    "Simulate a survey",
    "Renders wrecks, aircraft or people as a sensor shows them, among what is mistaken for them, and writes a dataset.",
    SimulateSettings,
    Written,
)
