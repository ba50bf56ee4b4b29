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
    "Generates an orthophoto with wrecks, searches it, and plans lines for the boat past those that are not charted. "
    "Also searches a side-scan survey and a lake bed with discs. Leaves a QGIS project and a preview.",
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
