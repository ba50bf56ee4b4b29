"""The jobs that show that the engine works."""

from dataclasses import dataclass
from typing import Annotated

from bathyscope.jobs.common import Overwriting
from bathyscope.jobs.spec import Job, Option, Result, Written


@dataclass(frozen=True, kw_only=True)
class DemoSettings(Overwriting):
    output: Annotated[str, Option("Folder", "Where the demo's files go.", "output_folder")]


class DemoResult(Written):
    project: str
    dev_mean_m: float | None


DEMO = Job(
    "demo",
    "Make the demo",
    "Generates a side-scan survey with wrecks and a lake bed with discs, searches both, and plans lines for the boat. "
    "Leaves a QGIS project and a preview.",
    DemoSettings,
    DemoResult,
)


@dataclass(frozen=True, kw_only=True)
class DoctorSettings:
    pass


class DoctorResult(Result):
    bathyscope: str
    python: str
    system: str
    libraries: str
    gdal: str
    proj: str
    providers: str
    fast_paths: str
    models: str
    cache: str
    self_test: str


DOCTOR = Job(
    "doctor",
    "Check the engine",
    "Prints what a bug report needs, and runs a shipped model on a generated scene as a self-test.",
    DoctorSettings,
    DoctorResult,
)
