"""The systems for which every library of the engine has a build."""

from __future__ import annotations

import platform
import sys
from dataclasses import dataclass

from .host import SetupError, tr


@dataclass(frozen=True)
class System:
    """One system, by the name that each tool has for it."""

    name: str
    machine: str  # as its own Python reports it
    conda: str
    uv: str
    wheel_tags: tuple[str, ...]


def _linux(name: str, machine: str, conda: str) -> System:
    tags = (f"manylinux2014_{machine}", *(f"manylinux_2_{minor}_{machine}" for minor in range(17, 29)))
    return System(name, machine, conda, f"{machine}-manylinux_2_28", tags)


OLDEST_MACOS = "15.0"  # that of OpenCV's wheel
MACOS_TAG = "macosx_" + OLDEST_MACOS.replace(".", "_")

WINDOWS = System("windows", "amd64", "win-64", "x86_64-pc-windows-msvc", ("win_amd64",))
MACOS = System("macos", "arm64", "osx-arm64", "aarch64-apple-darwin", (f"{MACOS_TAG}_arm64",))
LINUX = _linux("linux", "x86_64", "linux-64")
LINUX_ARM = _linux("linux-arm", "aarch64", "linux-aarch64")
SYSTEMS = {system.name: system for system in (WINDOWS, MACOS, LINUX, LINUX_ARM)}


def this_system() -> System:
    if sys.platform == "win32":
        return WINDOWS  # on Arm too, where Windows emulates it
    # An Intel build of QGIS on Apple silicon is told that the machine is x86_64. The kernel's name is not disguised.
    if sys.platform == "darwin" and "ARM64" in platform.version():
        return MACOS
    for system in (LINUX, LINUX_ARM):
        if sys.platform == "linux" and platform.machine() == system.machine:
            return system
    raise SetupError(
        tr("The engine's libraries have no build for {system}. It needs Windows, Linux, or macOS on Apple silicon."),
        system=f"{platform.system()} {platform.machine()}",
    )
