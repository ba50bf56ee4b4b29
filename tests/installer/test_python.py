import os
import shutil
import socket
import sys
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest
from kit import ROOT

from plugin.installer import systems
from plugin.installer.host import PYTHON_VERSION, Downloads, SetupError
from plugin.installer.python import embedded_python, find_or_fetch, this_python


def test_the_installer_fetches_the_version_that_the_project_uses():
    assert (ROOT / ".python-version").read_text().strip() == PYTHON_VERSION


def test_the_interpreter_of_qgis_on_windows_and_macos():
    prefix = PureWindowsPath("C:/OSGeo4W/apps/Python312")
    assert embedded_python(prefix, PureWindowsPath("C:/OSGeo4W/bin/qgis-bin.exe"), "win32") == [prefix / "python.exe"]
    bundle = Path("/Applications/QGIS.app/Contents/MacOS")
    places = embedded_python(bundle.parent / "Frameworks", bundle / "QGIS", "darwin")
    assert {bundle / "bin/python3", bundle / "python"} < set(places) and bundle / "QGIS" not in places


def test_the_interpreter_of_qgis_keeps_its_path_and_its_home():
    _, variables = this_python({"PATH": r"C:\OSGeo4W\bin", "PYTHONHOME": "/QGIS.app/Contents/Frameworks"})
    assert (variables["PATH"], variables["PYTHONHOME"]) == (r"C:\OSGeo4W\bin", "/QGIS.app/Contents/Frameworks")
    assert this_python({})[1]["PYTHONHOME"] == sys.base_prefix


def test_a_python_on_path_is_used_and_one_that_does_not_work_is_passed_over(host):
    broken = Path("broken", "python.exe" if os.name == "nt" else f"python{PYTHON_VERSION}").absolute()
    broken.parent.mkdir()
    broken.write_text("not a program")
    shutil.copymode(host.python, broken)
    variables = {**host.variables, "PATH": os.pathsep.join([str(broken.parent), str(host.python.parent)])}
    assert find_or_fetch(Path("python"), replace(host, variables=variables)).parent == host.python.parent
    assert not Path("python").exists()


def test_a_folder_of_wheels_without_a_python_points_to_the_bundle(host):
    with pytest.raises(SetupError, match="offline bundle"):
        find_or_fetch(Path("python"), replace(host, downloads=Downloads(wheels="empty")))


def test_a_socks_proxy_is_named_as_the_cause(host):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        setting = dict.fromkeys(["HTTPS_PROXY", "HTTP_PROXY"], f"socks5h://127.0.0.1:{proxy.getsockname()[1]}")
        own = {name: value for name, value in host.own_variables.items() if not name.lower().endswith("_proxy")}
        own |= {**setting, "PIP_RETRIES": "0", "PIP_CONFIG_FILE": os.devnull}
        with pytest.raises(SetupError, match="SOCKS proxy"):
            find_or_fetch(Path("python"), replace(host, own_variables=own, variables=host.variables | setting))
    assert not list(Path().glob("python*"))


@pytest.mark.parametrize("kernel, system", [("RELEASE_ARM64_T8103", systems.MACOS), ("RELEASE_X86_64", None)])
def test_an_intel_build_of_qgis_gets_an_engine_only_on_apple_silicon(kernel, system, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(systems.platform, "version", lambda: f"Darwin Kernel Version 23.6.0: root:xnu-10063/{kernel}")
        patch.setattr(systems.platform, "machine", lambda: "x86_64")
        patch.setattr(systems.sys, "platform", "darwin")
        if system:
            assert systems.this_system() == system
        else:
            with pytest.raises(SetupError, match="Apple silicon"):
                systems.this_system()
