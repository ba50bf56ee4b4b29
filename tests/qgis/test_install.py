"""The zip in an empty profile of real QGIS, on a computer with no Python 3.14."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCOTSMAN = (-68.8281, 48.4457)


def path_without_python_3_14(links):
    """The folders of PATH that hold none, and links to the other programs of those that do."""
    folders = []
    for number, folder in enumerate(map(Path, os.get_exec_path())):
        if (folder / "python3.14").exists():
            copy = links / str(number)
            copy.mkdir(parents=True)
            for program in folder.iterdir():
                if not program.name.startswith("python"):
                    (copy / program.name).symlink_to(program)
            folder = copy
        folders.append(str(folder))
    return os.pathsep.join(folders)


@pytest.fixture(scope="module")
def qgis_process(packaged, tmp_path_factory):
    """Runs it in a profile where the plugin is installed and set up."""
    home = tmp_path_factory.mktemp("profiles") / "empty profile ż"
    profile = home / "profiles" / "default"
    shutil.unpack_archive(packaged, profile / "python" / "plugins")
    environment = {name: value for name, value in os.environ.items() if name != "BATHYSCOPE_PYTHON"}
    environment.update(QGIS_CUSTOM_CONFIG_PATH=str(home), PATH=path_without_python_3_14(home.parent / "links"))
    program = shutil.which("qgis_process")

    def run(*words):
        return subprocess.run([program, *map(str, words)], env=environment, capture_output=True, text=True)

    run.profile = profile
    assert run("plugins", "enable", "bathyscope_qgis").returncode == 0
    failed = run("run", "bathyscope:setup", f"--WHEELS={home.parent}")
    assert failed.returncode and "could not be set up" in failed.stderr
    done = run("run", "bathyscope:setup")
    assert "Fetching Python 3.14" in done.stdout and "self_test: passed" in done.stdout, done.stderr
    return run


def test_the_new_engine_finds_the_scotsman(qgis_process, data):
    from qgis.core import QgsDistanceArea, QgsPointXY, QgsVectorLayer

    recording = data / "sonar-xtf-scotsman" / "scotsman-iver2.xtf"
    output = Path("found.gpkg").absolute()
    done = qgis_process("run", "bathyscope:detect", f"--INPUT={recording}", "--MODEL=sonar-wreck", f"--OUTPUT={output}")
    assert done.returncode == 0, done.stderr
    best = max(QgsVectorLayer(f"{output}|layername=candidates").getFeatures(), key=lambda row: row["confidence"])
    earth = QgsDistanceArea()
    earth.setEllipsoid("WGS84")
    assert earth.measureLine(QgsPointXY(best["lon"], best["lat"]), QgsPointXY(*SCOTSMAN)) < 25


def test_the_shipped_chain(qgis_process, demo):
    Path("chart.csv").write_text("id,lat,lon\nW1,53 46.0 N,21 41.0 E\n")
    given = (f"--imagery={demo / 'lake.tif'}", "--model=bottom-disc", f"--water={demo / 'water.gpkg'}")
    done = qgis_process(
        "run", "bathyscope:Search and plan", *given, "--charted=chart.csv", "--candidates=found.gpkg", "--plan=plan.gpx"
    )
    assert done.returncode == 0, done.stderr
    assert Path("plan.gpx").read_text().count("<wpt") == 24


def test_the_first_run_after_an_update_of_the_plugin_updates_the_engine(qgis_process):
    wanted = qgis_process.profile / "python" / "plugins" / "bathyscope_qgis" / "requirements" / "engine.txt"
    wanted.write_text(wanted.read_text() + "six\n")
    updated, again = (qgis_process("run", "bathyscope:doctor") for _ in range(2))
    assert updated.returncode == again.returncode == 0
    assert "is being updated" in updated.stdout and "is being updated" not in again.stdout
    assert any(qgis_process.profile.glob("bathyscope/engine/lib/*/site-packages/six.py"))


def test_the_first_run_replaces_an_engine_on_an_older_python(qgis_process):
    if sys.version_info >= (3, 14):
        pytest.skip("QGIS's own Python is not an older one")
    engine = qgis_process.profile / "bathyscope" / "engine"
    subprocess.run([os.environ["QGIS_PYTHON"], "-m", "venv", "--clear", "--without-pip", engine], check=True)
    (engine / "bathyscope.json").write_text(json.dumps({"parts": {"engine": "0123abcd"}, "wheels": ""}))  # as in 0.2.0
    done = qgis_process("run", "bathyscope:doctor")
    assert "python: 3.14" in done.stdout and "self_test: passed" in done.stdout, done.stderr


def test_the_proxy_of_qgis_reaches_the_engine():
    from bathyscope_qgis.plugin import environment
    from qgis.core import QgsNetworkAccessManager
    from qgis.PyQt.QtNetwork import QNetworkProxy

    manager = QgsNetworkAccessManager.instance()
    proxy = QNetworkProxy(QNetworkProxy.ProxyType.HttpProxy, "proxy.invalid", 3128, "me", "a@b")
    manager.setFallbackProxyAndExcludes(proxy, [], [])
    try:
        assert environment.variables()["https_proxy"] == "http://me:a%40b@proxy.invalid:3128"
    finally:
        manager.setFallbackProxyAndExcludes(QNetworkProxy(), [], [])


@pytest.fixture
def polish():
    from bathyscope_qgis.plugin import resources

    language = resources.QgsApplication.instance().translation()
    resources.QgsApplication.setTranslation("pl_PL")
    resources._catalogue.cache_clear()
    yield
    resources.QgsApplication.setTranslation(language)
    resources._catalogue.cache_clear()


@pytest.mark.parametrize(
    "name, parameter, title",
    [("detect", "MASK", "Wykryj obiekty"), ("Search and plan", "water", "Przeszukaj i zaplanuj")],
)
def test_the_dialogs_in_polish(polish, name, parameter, title):
    from qgis.core import QgsApplication

    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"bathyscope:{name}")
    assert (algorithm.displayName(), algorithm.parameterDefinition(parameter).description()) == (title, "Obszar wody")


def test_the_engine_in_polish(demo, polish, data):
    from qgis import processing
    from qgis.core import QgsProcessingException, QgsProcessingFeedback

    given, feedback = {"INPUT": str(demo / "lake.tif"), "OUTPUT": "a {0} b.gpkg"}, QgsProcessingFeedback()
    processing.run("bathyscope:detect", {**given, "MODEL": "bottom-disc"}, feedback=feedback)
    log = feedback.textLog()
    assert "24 kandydatów na przeszukanych" in log
    assert f"Zapisano w {Path('a {0} b.gpkg').absolute()}" in log
    with pytest.raises(QgsProcessingException, match=r"Nie ma modelu my images\. Podaj plik ONNX"):
        processing.run("bathyscope:detect", {**given, "MODEL": "my images"})
    recording = data / "sonar-recordings" / "plain-seabed.xtf"
    with pytest.raises(QgsProcessingException, match="“Układ współrzędnych zobrazowania”"):
        processing.run("bathyscope:detect", {**given, "INPUT": str(recording), "MODEL": "sonar-wreck"})
