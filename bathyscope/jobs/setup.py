"""The one job that the plugin runs by itself, since it is what makes the engine."""

from .detection import Advanced
from .spec import Job, Parameter

SETUP = Job(
    "setup",
    "Set up the engine",
    "Installs the engine's libraries in an environment of their own (about 150 MB to download), and tests them on a "
    "real inference. QGIS's own libraries are not touched. It is safe to run again.",
    "",
    (
        Parameter("wheels", "folder", "Folder of wheels", "Install from here, with no network."),
        Parameter("train", "bool", "Training too", "Otherwise it is installed when it is first used.", default=False),
        Parameter("gpu", "bool", "GPU support too", "CUDA on Linux, and DirectML on Windows.", default=False),
        Advanced("index", "text", "Package index", "Its address. Default: the one in pip's own settings."),
        Advanced(
            "afresh", "bool", "Start afresh", "Remove the environment first, to mend a broken one.", default=False
        ),
    ),
)
