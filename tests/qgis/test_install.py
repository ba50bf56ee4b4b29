"""The zip in an empty profile of real QGIS, and the branches for other systems as far as Linux can show them."""

import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

import pytest


@pytest.fixture(scope="module")
def qgis_process(packaged, tmp_path_factory):
    home = tmp_path_factory.mktemp("empty profile ż")
    shutil.unpack_archive(packaged, home / "profiles" / "default" / "python" / "plugins")
    environment = {
        **{k: v for k, v in os.environ.items() if k != "BATHYSCOPE_PYTHON"},
        "QGIS_CUSTOM_CONFIG_PATH": str(home),
    }

    def run(*words):
        return subprocess.run(["qgis_process", *map(str, words)], env=environment, capture_output=True, text=True)

    run.profile = home / "profiles" / "default"
    assert run("plugins", "enable", "bathyscope_qgis").returncode == 0
    return run


def test_set_up_then_the_shipped_chain_then_an_update(qgis_process, demo):
    Path("none").mkdir()
    failed = qgis_process("run", "bathyscope:setup", f"--WHEELS={Path('none').absolute()}")
    assert failed.returncode and "could not be set up" in failed.stderr
    assert "self_test: passed" in qgis_process("run", "bathyscope:setup").stdout
    chain = (
        "run",
        "bathyscope:Search and plan",
        f"--imagery={demo / 'lake.tif'}",
        "--model=bottom-disc",
        f"--water={demo / 'water.gpkg'}",
    )
    Path("chart.csv").write_text("id,lat,lon\nW1,53 46.0 N,21 41.0 E\n")
    done = qgis_process(*chain, "--charted=chart.csv", "--candidates=found.gpkg", "--plan=plan.gpx")
    assert Path("plan.gpx").read_text().count("<wpt") == 24, done.stderr
    with (qgis_process.profile / "python" / "plugins" / "bathyscope_qgis" / "requirements" / "engine.txt").open(
        "a"
    ) as pins:
        pins.write("six\n")
    words = (f"--INPUT={demo / 'sonar' / 'images' / 'mosaic.tif'}", "--MODEL=sonar-wreck", "--OUTPUT=wrecks.gpkg")
    updated, again = (qgis_process("run", "bathyscope:detect", *words) for _ in range(2))
    assert "is being updated" in updated.stdout and "is being updated" not in again.stdout
    assert updated.returncode == again.returncode == 0


def test_the_interpreter_on_windows_and_macos():
    from bathyscope_qgis.plugin import environment, installer

    osgeo4w = PureWindowsPath("C:/OSGeo4W")
    assert installer.qgis_pythons(osgeo4w / "apps/Python312", osgeo4w / "bin/qgis-bin.exe", "win32") == [
        osgeo4w / "apps/Python312/python.exe"
    ]
    bundle = Path("/Applications/QGIS.app/Contents/MacOS")
    found = installer.qgis_pythons(bundle.parent / "Resources/python", bundle / "QGIS", "darwin")
    assert bundle / "bin/python3" in found and bundle / "QGIS" not in found
    assert environment.python_in(osgeo4w, windows=True) == osgeo4w / "Scripts/python.exe"


def test_the_environment_on_windows_and_linux():
    from bathyscope_qgis.plugin.child import cleaned

    windows = {
        "PATH": r"C:\OSGeo4W\bin;c:\osgeo4w\apps\qgis\bin;C:\Windows;C:\CUDA\bin",
        "PYTHONHOME": "x",
        "PROJ_DATA": "x",
        "PIP_INDEX_URL": "mine",
    }
    assert cleaned(windows, ["C:/OSGeo4W"], True) == {"PATH": r"C:\Windows;C:\CUDA\bin", "PIP_INDEX_URL": "mine"}
    linux = {"LD_LIBRARY_PATH": "/opt/qgis/lib:/usr/local/cuda/lib", "PATH": "/opt/qgis/bin"}
    assert cleaned(linux, ["/usr", "/opt/qgis"], False) == {
        "LD_LIBRARY_PATH": "/usr/local/cuda/lib",
        "PATH": "/opt/qgis/bin",
    }


def test_the_proxy_of_qgis_reaches_the_child():
    from bathyscope_qgis.plugin.child import Child
    from qgis.core import QgsFeedback, QgsNetworkAccessManager
    from qgis.PyQt.QtNetwork import QNetworkProxy

    manager = QgsNetworkAccessManager.instance()
    manager.setFallbackProxyAndExcludes(
        QNetworkProxy(QNetworkProxy.ProxyType.HttpProxy, "127.0.0.1", 3128, "me", "a@b"), [], []
    )
    try:
        lines = list(Child(["printenv", "https_proxy"], QgsFeedback()))
    finally:
        manager.setFallbackProxyAndExcludes(QNetworkProxy(), [], [])
    assert lines == ["http://me:a%40b@127.0.0.1:3128"]


@pytest.fixture
def polish(monkeypatch):
    from bathyscope_qgis.plugin import resources
    from qgis.PyQt.QtCore import QCoreApplication

    monkeypatch.setattr(resources.QgsApplication, "locale", lambda: "pl_PL")
    translator = resources.install_translation()
    yield
    QCoreApplication.removeTranslator(translator)


@pytest.mark.parametrize(
    "name, parameter, title",
    [("detect", "MASK", "Wykryj obiekty"), ("Search and plan", "water", "Przeszukaj i zaplanuj")],
)
def test_the_dialogs_in_polish(polish, name, parameter, title):
    from qgis.core import QgsApplication

    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"bathyscope:{name}")
    assert (algorithm.displayName(), algorithm.parameterDefinition(parameter).description()) == (title, "Obszar wody")


def test_the_engine_in_polish(demo, polish):
    from bathyscope_qgis.bathyscope.jobs import JOBS
    from bathyscope_qgis.plugin.messages import shown
    from qgis import processing
    from qgis.core import QgsProcessingException, QgsProcessingFeedback

    given, feedback = {"INPUT": str(demo / "lake.tif"), "OUTPUT": "a {0} b.gpkg"}, QgsProcessingFeedback()
    processing.run("bathyscope:detect", {**given, "MODEL": "bottom-disc"}, feedback=feedback)
    log = feedback.textLog()
    assert "Kandydaci: 24 na przeszukanych" in log and "(nie znaleziono GPU; zadanie jest za małe" in log
    assert f"Zapisano w {Path('a {0} b.gpkg').absolute()}" in log
    with pytest.raises(QgsProcessingException, match=r"Nie ma modelu my images\. Podaj plik ONNX"):
        processing.run("bathyscope:detect", {**given, "MODEL": "my images"})
    said = "a.tif and 2 more inputs: It lies outside the area to search. Pass --crs.\nOf GDAL: a; /--crs."
    assert shown(said, JOBS["detect"]) == (
        "a.tif i inne pliki (2): Leży poza obszarem poszukiwań. Podaj “Układ współrzędnych zobrazowania”.\n"
        "Of GDAL: a; /--crs."
    )
