"""The engine's environment in a QGIS profile: what is installed in it, and how it is brought up to date."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .host import PINS, PYTHON_VERSION, REQUIREMENTS, ROOT, Host, SetupError, Venv, python_of_venv, tr
from .python import can_run_engine, find_or_fetch

# The parts, in the order of their installation. Each has a list in requirements/.
SIZES_MB = {"engine": 230, "train": 300, "gpu": 1500, "ultralytics": 80, "transformers": 60, "sahi": 80, "cluster": 10}
CUDA_TORCH_MB = 3000
# These parts bring a library that shares its files with another. The one that is wanted must be written last.
WRITTEN_LAST = {"gpu": ["--requirement", str(REQUIREMENTS / "gpu.txt")], "sahi": ["opencv-python-headless"]}
CUT_OFF, OUTDATED = "", "outdated"


def _digest(part: str) -> str:
    """It changes with the pins, and when the plugin moves."""
    return hashlib.sha256(PINS.read_bytes() + (REQUIREMENTS / f"{part}.txt").read_bytes() + bytes(ROOT)).hexdigest()


class Engine:
    """`parts` has each part whose installation was begun: its digest if that ended well, or CUT_OFF, or OUTDATED."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._folder = home / "engine"
        self._record = self._folder / "bathyscope.json"
        self.python = python_of_venv(self._folder)
        self.parts: dict[str, str] = {}
        self.wheels = ""  # the folder of the last set-up, from which later parts come too
        with suppress(FileNotFoundError, ValueError):  # a power cut can leave the record empty
            record = json.loads(self._record.read_bytes())
            self.parts = record["parts"]
            self.wheels = record["wheels"]

    def was_set_up(self) -> bool:
        return bool(self.parts.get("engine"))

    def is_current(self, part: str) -> bool:
        return self.parts.get(part) == _digest(part) and self.python.exists()

    def install(self, wanted: Sequence[str], host: Host, afresh: bool = False) -> None:
        """The engine and the wanted parts. Other parts that were there before are updated too, if they can be."""
        if afresh or not self.was_set_up() or not can_run_engine(self.python, host):
            self._start_afresh(host)
        self.wheels = "" if host.downloads.channel else host.downloads.wheels  # a bundle is not kept unpacked
        if not self.is_current("engine") and self.parts.get("gpu"):
            self.parts["gpu"] = OUTDATED  # the engine's own ONNX Runtime is about to be written over it
        for part in SIZES_MB:
            if self.is_current(part):
                continue
            if part == "engine" or part in wanted:
                self._install_part(part, host)
            elif self.parts.get(part):
                try:
                    self._install_part(part, host)
                except SetupError as error:
                    host.say(
                        tr("{part} could not be updated, and is left out: {cause}"), part=part, cause=error.details
                    )
        self._save()

    def _save(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._record.with_suffix(".part")
        draft.write_text(json.dumps({"parts": self.parts, "wheels": self.wheels}), encoding="ascii")
        draft.replace(self._record)

    def _start_afresh(self, host: Host) -> None:
        python = find_or_fetch(self._home / "python", host)  # first, so that a failure here leaves the old engine
        self.parts = {part: OUTDATED for part, state in self.parts.items() if state and part != "engine"}
        self._save()
        try:
            shutil.rmtree(self._folder)
        except OSError as error:
            raise SetupError(
                tr("The old engine in {folder} cannot be removed. Wait for its jobs to end, and try again."),
                str(error),
                folder=self._folder,
            ) from error
        self._save()
        Venv(self._folder, host).create(python)

    def _install_part(self, part: str, host: Host) -> None:
        if host.downloads.wheels:
            host.say(tr("Installing {part}."), part=part)
        else:
            host.say(tr("Installing {part}: about {size} MB to download."), part=part, size=SIZES_MB[part])
        # pip cannot remove a library that was half written, but it can write over it.
        mending = ["--ignore-installed"] if self.parts.get(part) == CUT_OFF else []
        self.parts[part] = CUT_OFF
        self._save()
        venv = Venv(self._folder, host)
        if part == "train" and not mending:
            _try_torch_without_cuda(venv)
        venv.pip("install", *mending, "--requirement", REQUIREMENTS / f"{part}.txt")
        if part in WRITTEN_LAST:
            venv.pip("install", "--force-reinstall", "--no-deps", "--constraint", PINS, *WRITTEN_LAST[part])
        self._link_code()
        self.parts[part] = _digest(part)
        self._save()

    def _link_code(self) -> None:
        """The engine's code stays in the plugin's folder, so that the two are always of one version."""
        libraries = "Lib" if os.name == "nt" else f"lib/python{PYTHON_VERSION}"
        link = self._folder / libraries / "site-packages" / "bathyscope.pth"
        link.write_text(f"import sys; sys.path.append({str(ROOT)!a})", encoding="ascii")


def _try_torch_without_cuda(venv: Venv) -> None:
    """On Linux the usual build of PyTorch brings CUDA with it, which is of no use without a card."""
    downloads = venv.host.downloads
    if sys.platform != "linux" or downloads.wheels:
        return
    if not downloads.index and not shutil.which("nvidia-smi"):
        with suppress(SetupError):
            venv.uv_pip("install", "--torch-backend=cpu", "torch", "torchvision")
            return
    venv.host.say(tr("PyTorch comes with CUDA here: about {size} MB more to download."), size=CUDA_TORCH_MB)
