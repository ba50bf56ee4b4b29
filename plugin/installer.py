"""Set up the engine's environment. venv and pip do the work, and uv fetches a Python where none will do."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from qgis.core import QgsProcessingException, QgsProcessingFeedback
from qgis.PyQt.QtCore import QLockFile

from . import environment
from .child import Child
from .resources import ROOT, tr

VERSIONS = ("3.12", "3.13", "3.11")  # for which every pinned library has wheels
PROBE = f"import ctypes, ensurepip, sqlite3, ssl, sys; sys.exit('%d.%d' % sys.version_info[:2] not in {VERSIONS})"
SIZES_MB = {"engine": 150, "train": 300, "gpu": 1500, "ultralytics": 80, "transformers": 60, "sahi": 20, "cluster": 10}
CUDA_TORCH_MB = 3000
UV = "uv>=0.8,<1"


def qgis_pythons(prefix: Path, executable: Path, platform: str) -> list[Path]:
    """Where QGIS keeps its interpreter. `sys.executable` is QGIS itself on Windows and macOS."""
    if platform == "win32":
        return [prefix / "python.exe"]
    name = "python{}.{}".format(*sys.version_info)
    bundled = [executable.parent / "bin" / "python3", executable.with_name("python"), executable.with_name(name)]
    return [prefix / "bin" / name, prefix / "bin" / "python3", *(bundled if platform == "darwin" else [])]


class Installer:
    def __init__(self, feedback: QgsProcessingFeedback, wheels: str = "", index: str = "") -> None:
        self._feedback, self._wheels = feedback, wheels
        self._folder, self._python = environment.home() / "engine", environment.own_python()
        # In the environment and not on the command line, because an address may hold a password.
        self._settings = {"PIP_INDEX_URL": index, "UV_DEFAULT_INDEX": index} if index else {}
        self._source = ["--no-index", "--find-links", wheels] if wheels else []
        self._why = ""

    def _ran(self, *command: str | Path) -> bool:
        try:
            child = Child(command, self._feedback, more=self._settings)
        except OSError as error:
            self._why = str(error)
            return False
        for line in child:
            if line.startswith(("Collecting", "Processing", "Installing", "Successfully")):
                self._feedback.pushConsoleInfo(line[:300])
                self._feedback.setProgress(self._feedback.progress() + (90 - self._feedback.progress()) / 25)
        self._why = child.tail
        return child.code == 0

    def _pip(self, *arguments: str | Path, python: Path | None = None) -> bool:
        options = ("--only-binary=:all:", "--disable-pip-version-check", "--no-input", "--progress-bar=off")
        return self._ran(
            python or self._python, "-I", "-X", "utf8", "-m", "pip", "install", *options, *self._source, *arguments
        )

    def _create(self) -> bool:
        own = [
            path for path in qgis_pythons(Path(sys.base_prefix), Path(sys.executable), sys.platform) if path.is_file()
        ]
        others = [Path(found) for version in VERSIONS if (found := shutil.which(f"python{version}"))]
        for python in (*own, *others):
            if self._ran(python, "-I", "-c", PROBE) and self._ran(python, "-I", "-m", "venv", "--clear", self._folder):
                return True
        self._feedback.pushInfo(tr("QGIS's Python cannot run the engine, so another is fetched."))
        tools = environment.home() / "tools"
        self._settings["UV_PYTHON_INSTALL_DIR"] = str(environment.home() / "python")
        uv = tools / "bin" / ("uv.exe" if os.name == "nt" else "uv")
        return any(self._pip("--upgrade", "--target", tools, UV, python=python) for python in own) and self._ran(
            uv, "venv", "--clear", "--seed", *self._source, "--python", VERSIONS[0], self._folder
        )

    def _link_engine(self) -> bool:
        """The engine's code stays in the plugin's folder, so that the two are always of one version."""
        line = f"import sys; sys.path.append({str(ROOT)!a})"
        write = (
            "import pathlib, sys, sysconfig; pathlib.Path(sysconfig.get_path('purelib'), "
            "'bathyscope.pth').write_text(sys.argv[1])"
        )
        return self._ran(self._python, "-I", "-c", write, line)

    def _take_cpu_torch(self) -> None:
        """On Linux the usual build of PyTorch brings CUDA with it, which is of no use without a card."""
        if sys.platform != "linux" or self._wheels:
            return
        wanted = [line for line in environment.pins("train").read_text().splitlines() if line.startswith("torch")]
        uv = (self._python, "-I", "-m", "uv", "pip", "install", "--python", self._python, "--torch-backend=cpu")
        if (
            shutil.which("nvidia-smi")
            or self._settings
            or not (self._pip(UV) and self._ran(*uv, "-c", environment.pins("engine"), *wanted))
        ):
            self._feedback.pushInfo(
                tr("PyTorch comes with CUDA here: about {size} MB more to download.").format(size=CUDA_TORCH_MB)
            )

    def _install(self, part: str) -> bool:
        self._feedback.pushInfo(
            tr("Installing {part}: about {size} MB to download.").format(part=part, size=SIZES_MB[part])
        )
        if part == "train":
            self._take_cpu_torch()
        if not self._pip("-c", environment.pins("engine"), "-r", environment.pins(part)):
            return False
        # Its files take the place of the plain onnxruntime's, so they must be written last.
        return part != "gpu" or self._pip("--force-reinstall", "--no-deps", "-r", environment.pins(part))

    def install(self, wanted: Sequence[str], afresh: bool = False) -> None:
        """Also brings up to date whatever was installed before."""
        environment.home().mkdir(parents=True, exist_ok=True)
        lock = QLockFile(str(environment.home() / "setup.lock"))
        lock.setStaleLockTime(0)
        if not lock.tryLock(0):
            raise QgsProcessingException(tr("The engine is being set up already. Wait for that to end."))
        try:
            before = environment.stamp()["parts"]
            # An install that was cut off may have left any library half written.
            afresh = afresh or not before or not all(before.values()) or not self._ran(self._python, "-I", "-c", PROBE)
            parts = {
                p: not afresh and environment.is_current(p)
                for p in SIZES_MB
                if p in (*wanted, "engine") or before.get(p)
            }
            if not parts["engine"] and "gpu" in parts:
                parts["gpu"] = False
            complete = not afresh or self._create()
            for part in [part for part, done in parts.items() if not done]:
                complete = complete and self._step(part, parts)
            if not complete:
                raise QgsProcessingException(
                    tr(
                        "The engine could not be set up. Check the network, the proxy or the folder of wheels, and "
                        "try again."
                    )
                    + f"\n{self._why}"
                )
        finally:
            lock.unlock()

    def _step(self, part: str, parts: dict[str, bool]) -> bool:
        # While pip works the part is marked as cut off. If pip gives up by itself, it leaves the rest sound.
        earlier = environment.stamp()["parts"]
        environment.write_stamp({name: done for name, done in parts.items() if done or name == part}, self._wheels)
        parts[part] = self._install(part) and self._link_engine()
        environment.write_stamp({name: done for name, done in parts.items() if done or name in earlier}, self._wheels)
        return parts[part]
