"""The one job that the plugin runs by itself, since it is what makes the engine."""

from dataclasses import dataclass
from typing import Annotated

from bathyscope.jobs.spec import Advanced, Job, Option, Result


@dataclass(frozen=True, kw_only=True)
class SetupSettings:
    wheels: Annotated[str | None, Option("Folder of wheels", "Install from here, with no network.", "folder")] = None
    train: Annotated[bool, Option("Training too", "Otherwise it is installed when it is first used.")] = False
    gpu: Annotated[bool, Option("GPU support too", "CUDA on Linux, and DirectML on Windows.")] = False
    index: Annotated[str | None, Advanced("Package index", "Its address. Default: the one in pip's own settings.")] = (
        None
    )
    afresh: Annotated[bool, Advanced("Start afresh", "Remove the environment first, to mend a broken one.")] = False


SETUP = Job(
    "setup",
    "Set up the engine",
    "Installs the engine's libraries in an environment of their own (about 150 MB to download), and tests them on a "
    "real inference. QGIS's own libraries are not touched. It is safe to run again.",
    SetupSettings,
    Result,
)
