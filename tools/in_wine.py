"""Run Windows' CPython under Wine, with the engine and its tests' libraries. The arguments are Python's own.

Python is conda-forge's, and the wheels are the pinned ones. All is installed in the user's cache on first use.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from plugin.installer.python import CONDA_PYTHON, CONDA_SCRIPT  # noqa: E402
from plugin.installer.systems import WINDOWS  # noqa: E402

HOME = platformdirs.user_cache_path("bathyscope-tests") / "windows"
WINE_PREFIX, PYTHON, LIBRARIES = HOME / "wine", HOME / "python", HOME / "python" / "Lib" / "site-packages"
IS_UNDER_WINE = os.name == "nt" and "WINEPREFIX" in os.environ  # for the tests
EXTRAS = ("train", "ultralytics", "transformers", "sahi", "cluster", "test")
# Off: what would open a window or hang. Native first: Microsoft's C runtime, which conda-forge's Python brings.
DLL_OVERRIDES = (
    "mscoree=d;mshtml=d;wbemprox=d;winedbg.exe=d;winemenubuilder.exe=d;"
    "ucrtbase,msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1,concrt140,vcomp140=n,b"
)
# Every library written in Rust takes its random bytes from this function, which Wine 8 has only under an older name.
RANDOM_BYTES_DLL = "bcryptprimitives.dll"
RANDOM_BYTES_EXPORTS = "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def _find_wine() -> str:
    wine = shutil.which("wine64", path=f"/usr/lib/wine{os.pathsep}{os.environ['PATH']}") or shutil.which("wine")
    return wine or sys.exit("Wine is not installed. On Debian and Ubuntu: apt-get install wine wine64 binutils")


def _environment() -> dict[str, str]:
    # pip's settings may name this machine's folders and indexes, in a form that Windows cannot read.
    kept = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "PIP_FIND_LINKS", "TMPDIR")}
    wine = {"WINEPREFIX": str(WINE_PREFIX), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": DLL_OVERRIDES}
    wine["LC_ALL"] = "C.UTF-8"  # Wine stores file names in the encoding of the locale
    wine["KMP_AFFINITY"] = "disabled"  # or PyTorch asks for the layout of the processors, which Wine cannot tell
    wine["HF_HUB_DISABLE_SYMLINKS"] = "1"  # Wine only pretends to make links, so downloaded weights would be lost
    return {**kept, **wine}


def _run_in_wine(*command: str | Path) -> int:
    """Python for Windows cannot start on a Unix terminal or file, so it gets pipes."""
    with subprocess.Popen(
        [_find_wine(), *command],
        env=_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        while output := os.read(process.stdout.fileno(), 4096):
            os.write(sys.stdout.fileno(), output)
    return process.returncode


def avoid_copyfile2(python_folder: Path) -> None:
    """Wine 8 ends a program that calls CopyFile2, so this Python is made to copy files as it does on other systems."""
    for module in (python_folder / "Lib" / "shutil.py", python_folder / "Lib" / "pathlib" / "_os.py"):
        source = module.read_bytes()
        module.unlink()  # it is a hard link into the cache of packages
        module.write_bytes(re.sub(rb"hasattr\(_winapi, .CopyFile2.\)", b"False", source))


def _install_windows_and_python() -> None:
    print(f"Installing Windows' Python into {HOME}", flush=True)
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir(parents=True)
    if _run_in_wine("winecfg", "-v", "win10"):
        sys.exit("Wine could not make its Windows folder. Is its 64-bit part installed?")
    dll = WINE_PREFIX / "drive_c" / "windows" / "system32" / RANDOM_BYTES_DLL
    if not dll.exists():
        exports = HOME / "exports.def"
        exports.write_text(RANDOM_BYTES_EXPORTS, encoding="ascii")
        subprocess.run(["ld", "-m", "i386pep", "--shared", "--entry=0", "-o", dll, exports], check=True)
    fetch = [sys.executable, CONDA_SCRIPT, "install", PYTHON, "conda-forge", WINDOWS.conda, CONDA_PYTHON]
    subprocess.run(list(map(str, fetch)), check=True)
    avoid_copyfile2(PYTHON)


def _update_libraries() -> None:
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--only-binary=:all:", f"--target={LIBRARIES}"]
    command += [f"--python-platform={WINDOWS.uv}", "--constraint=requirements/pins.txt", "--requirement=pyproject.toml"]
    command += [f"--extra={extra}" for extra in EXTRAS]
    subprocess.run(command, cwd=ROOT, env={"UV_SYSTEM_CERTS": "1", **os.environ}, check=True)
    (LIBRARIES / "bathyscope.pth").write_text(f"Z:{ROOT}", encoding="utf-8")  # Wine's drive Z is the whole disk


if __name__ == "__main__":
    _find_wine()
    if not (HOME / "complete").exists():
        _install_windows_and_python()
        (HOME / "complete").touch()
    _update_libraries()
    sys.exit(_run_in_wine(PYTHON / "python.exe", *sys.argv[1:]))
