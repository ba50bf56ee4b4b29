"""Real set-ups, with a real Python and the real libraries. They download about 290 MB."""

import json
import os
import socket
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from in_wine import IS_UNDER_WINE, ROOT

from plugin.child import Cancelled
from plugin.installer.bundle import MANIFEST, install_from_bundle, write_bundle
from plugin.installer.engine import SIZES_MB, Engine
from plugin.installer.host import REQUIREMENTS, SetupError
from plugin.installer.systems import LINUX_ARM, OLDEST_MACOS, SYSTEMS, this_system


@pytest.fixture
def offline_host(host):
    """All its requests go to a proxy of ours that never answers."""
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        setting = dict.fromkeys(["HTTPS_PROXY", "https_proxy"], f"http://127.0.0.1:{proxy.getsockname()[1]}")
        yield replace(host, variables=host.variables | setting, own_variables=host.own_variables | setting)


@pytest.fixture
def bundle(host):
    if IS_UNDER_WINE:  # Linux made it, because Wine 8 cannot check the certificates of every server
        return ROOT / "dist" / "bathyscope-engine-windows.zip"
    path = Path("for the boat ż.zip").absolute()
    write_bundle(path, this_system(), [], host.python, host)
    return path


def test_a_bundle_replaces_an_old_engine_with_no_network_though_the_first_try_is_cut_off(bundle, offline_host, told):
    home = Path("profile of Zoë Żak").absolute()
    left_by_the_old_engine = home / "engine" / "old library"
    left_by_the_old_engine.mkdir(parents=True)
    (home / "engine" / "bathyscope.json").write_text('{"parts": {"engine": "0123abcd"}, "wheels": ""}')
    assert Engine(home).was_set_up() and not Engine(home).is_current("engine")

    def numpy_is_half_written():
        return any(home.glob("engine/[Ll]ib/site-packages/numpy")) or any(home.glob("engine/lib/*/site-packages/numpy"))

    with pytest.raises(Cancelled):
        install_from_bundle(bundle, home, [], replace(offline_host, cancelled=numpy_is_half_written))
    assert not Engine(home).was_set_up()

    install_from_bundle(bundle, home, [], offline_host)
    engine = Engine(home)
    assert engine.is_current("engine") and not left_by_the_old_engine.exists()
    assert sorted(path.name for path in home.iterdir()) == ["engine", "python"]
    assert sum(line.startswith("Fetching Python") for line in told) == 1
    assert "self_test: passed" in offline_host.run([engine.python, "-I", "-m", "bathyscope", "doctor"])[-1]


@pytest.mark.skipif(IS_UNDER_WINE, reason="the answer is the same on every system")
@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_every_pinned_library_has_a_wheel(system):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary=:all:", f"--python-platform={system.uv}"]
    variables = {"UV_SYSTEM_CERTS": "1", **os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    parts = [part for part in SIZES_MB if (part, system) != ("gpu", LINUX_ARM)]  # that one needs a newer glibc
    lists = [REQUIREMENTS / f"{part}.txt" for part in parts]
    done = subprocess.run([*command, *lists], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "manifest, cause",
    [
        ({"system": "macos-1984"}, "was made for macos-1984"),
        ({"system": this_system().name, "pins": "other"}, "another version"),
        (None, "not copied whole"),
    ],
)
def test_a_wrong_bundle_is_refused_before_anything_changes(manifest, cause, host):
    bundle, home = Path("bundle.zip"), Path("home")
    with zipfile.ZipFile(bundle, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
    if manifest is None:
        bundle.write_bytes(bundle.read_bytes()[:60])
    with pytest.raises(SetupError, match=cause):
        install_from_bundle(bundle, home, [], host)
    assert not home.exists()
