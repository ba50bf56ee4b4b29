"""Run a command with real QGIS: the machine's, or else conda-forge's, which is installed on first use.

The word `python` as the command means QGIS's Python. QGIS_VERSION asks for that version from conda-forge.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[1]
DEFAULT_VERSION = "3.44"
PROBE = "import sys; from qgis.core import Qgis; sys.exit(Qgis.QGIS_VERSION_INT < 33400)"


def _the_machines() -> dict[str, str] | None:
    if os.environ.get("QGIS_VERSION") or not (program := shutil.which("qgis_process")):
        return None
    python, pytest = Path(program).with_name("python3"), ROOT / "build" / "pytest"
    if not python.exists() or subprocess.run([python, "-c", PROBE], capture_output=True).returncode:
        return None
    if not pytest.exists():
        subprocess.run(
            [
                sys.executable,
                "-m",
                "pip",
                "install",
                "--quiet",
                "--target",
                pytest,
                "pytest<9",
                "exceptiongroup",
                "tomli",
            ],
            check=True,
        )
    plugins = Path(program).resolve().parents[1] / "share" / "qgis" / "python" / "plugins"
    return {
        "QGIS_PYTHON": str(python),
        "PYTHONPATH": os.pathsep.join(filter(None, (str(pytest), str(plugins), os.environ.get("PYTHONPATH")))),
    }


async def _install(prefix: Path, packages: list[str]) -> None:
    from rattler import VirtualPackage, install, solve

    await install(
        await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect()), prefix, show_progress=False
    )


def _conda_forges() -> dict[str, str]:
    version = os.environ.get("QGIS_VERSION", DEFAULT_VERSION)
    prefix, packages = (
        platformdirs.user_cache_path("bathyscope-tests") / f"qgis-{version}",
        [f"qgis={version}", "pytest"],
    )
    if not (prefix / "complete").exists():
        print(f"Installing QGIS {version} from conda-forge into {prefix}", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        asyncio.run(_install(prefix, packages))
        (prefix / "complete").touch()
    python = prefix / "share" / "qgis" / "python"
    return {
        "QGIS_PYTHON": str(prefix / "bin" / "python"),
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": f"{python}{os.pathsep}{python / 'plugins'}",
        "QGIS_PREFIX_PATH": str(prefix),
        "QT_PLUGIN_PATH": str(prefix / "plugins"),
        "PROJ_DATA": str(prefix / "share" / "proj"),
        "GDAL_DATA": str(prefix / "share" / "gdal"),
        "GDAL_DRIVER_PATH": str(prefix / "lib" / "gdalplugins"),
    }


if __name__ == "__main__":
    environment = {
        "QT_QPA_PLATFORM": "offscreen",
        "BATHYSCOPE_PYTHON": sys.executable,
        **os.environ,
        **(_the_machines() or _conda_forges()),
    }
    program = environment["QGIS_PYTHON"] if sys.argv[1] == "python" else sys.argv[1]
    os.execvpe(program, [program, *sys.argv[2:]], environment)
