"""Packages of conda-forge, through py-rattler. This is a script: only the Python that runs it has that library.

conda.py install FOLDER CHANNEL PLATFORM PACKAGE...    make FOLDER an environment with the packages
conda.py mirror FOLDER CHANNEL PLATFORM PACKAGE...     make FOLDER a channel from which they can be installed
"""

from __future__ import annotations

import asyncio
import hashlib
import sys
from pathlib import Path
from typing import Any

import rattler
from rattler.package_streaming import download_bytes

# The oldest system for which the engine's wheels are built, as conda describes one.
OLDEST = {
    "win": {"__win": "10"},
    "osx": {"__unix": "0", "__osx": "15"},
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"},
}
# Version 0.25, which Python 3.9 gets, has neither name.
BuildString: Any = getattr(rattler, "BuildString", str)
Subdir: Any = getattr(rattler, "Subdir", None) or rattler.Platform


async def _solve(channel: str, platform: str, packages: list[str]) -> Any:
    system = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), BuildString("0"))
        for name, version in OLDEST[platform.partition("-")[0]].items()
    ]
    platforms = [Subdir(platform), Subdir("noarch")]
    return await rattler.solve([channel], packages, platforms=platforms, virtual_packages=system)


async def install(folder: Path, channel: str, platform: str, packages: list[str]) -> None:
    records = await _solve(channel, platform, packages)
    await rattler.install(records, folder, platform=Subdir(platform), show_progress=False)


async def mirror(folder: Path, channel: str, platform: str, packages: list[str]) -> None:
    for subfolder in (platform, "noarch"):
        (folder / subfolder).mkdir(parents=True)
    for record in await _solve(channel, platform, packages):
        content = await download_bytes(rattler.Client(), record.url)
        if hashlib.sha256(content).digest() != record.sha256:
            sys.exit(f"{record.file_name} was damaged on its way here.")
        (folder / record.subdir / record.file_name).write_bytes(content)
    await rattler.index.index_fs(folder, write_zst=False, write_shards=False)


if __name__ == "__main__":
    action, folder, channel, platform, *packages = sys.argv[1:]
    asyncio.run({"install": install, "mirror": mirror}[action](Path(folder), channel, platform, packages))
