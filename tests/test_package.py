"""What a stranger gets: the zip, the wheel, and the translations."""

import ast
import configparser
import gettext
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import package
import pins
import pytest
import translations
from affine import Affine
from kit import ROOT, TRANSFORM, write_raster

import bathyscope
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.inference.library import shipped_models
from bathyscope.inference.model import Model


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return package.build(*[tmp_path_factory.mktemp("zip")] * 2)


def test_the_zip_meets_the_rules_of_the_plugin_site(archive):
    with zipfile.ZipFile(archive) as file:
        names, metadata = file.namelist(), configparser.ConfigParser()
        metadata.read_string(file.read("bathyscope_qgis/metadata.txt").decode())
    facts = dict(metadata["general"])  # fails on a bare %
    assert archive.stat().st_size < 25e6 and "bathyscope_qgis/LICENSE" in names
    assert all(name.startswith("bathyscope_qgis/") and "__pycache__" not in name for name in names)
    assert [facts[key] for key in ("version", "hasprocessingprovider", "qgismaximumversion")] == [
        bathyscope.__version__,
        "yes",
        "4.99",
    ]


def test_the_zip_is_clean_under_the_scanners(archive):
    def scan(*words):
        return json.loads(
            subprocess.run([sys.executable, "-m", *words], cwd=archive.with_suffix(""), capture_output=True).stdout
        )["results"]

    assert scan("bandit", "-q", "-r", ".", "-f", "json") == []
    assert scan("detect_secrets", "scan", "--all-files") == {}


def test_what_qgis_imports_needs_nothing_else():
    files = [*ROOT.glob("plugin/**/*.py"), *ROOT.glob("processing_provider/*.py")]
    files.remove(ROOT / "plugin" / "installer" / "conda.py")  # a script, which runs once py-rattler is fetched
    for file in [*files, ROOT / "__init__.py"]:
        for node in ast.walk(ast.parse(file.read_bytes(), feature_version=(3, 9))):
            if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
                module = getattr(node, "module", None) or node.names[0].name
                assert module.split(".")[0] in {*sys.stdlib_module_names, "qgis", "processing"}, file


def test_the_lists_of_libraries_are_current_and_all_pinned():
    pinned = (ROOT / "requirements" / "pins.txt").read_text()
    assert "://" not in pinned
    for path, text in pins.parts().items():
        assert path.read_text() == text, "run: make pins"
        for name in re.findall(r"^\w[\w-]*", text, re.MULTILINE):
            assert f"\n{name.lower()}==" in pinned, "run: make pins"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_outside_the_checkout_with_only_the_libraries_that_it_names(source):
    def run(*words):
        done = subprocess.run(words, capture_output=True, text=True, env={"UV_SYSTEM_CERTS": "1", **os.environ})
        assert done.returncode == 0, done.stderr
        return done.stdout

    uv = (sys.executable, "-m", "uv")
    if source == "wheel":
        run(*uv, "build", "--out-dir", "dist", ROOT)  # by way of the source archive, which is tested with it
        (wanted,) = Path("dist").glob("*.whl")
    elif (ROOT / ".git").exists():
        wanted = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a clone")
    run(*uv, "venv", "--python", sys.executable, "outside")
    run(*uv, "pip", "install", "--python", "outside", "--constraint", ROOT / "requirements" / "pins.txt", wanted)
    write_raster("lake.tif", lake_with_discs((512, 512), 4, seed=0)[0], transform=TRANSFORM @ Affine.scale(0.5))
    printed = run("outside/bin/bathyscope", "detect", "lake.tif", "--model", "bottom-disc", "--output", "found.gpkg")
    assert printed.startswith("4 candidates")


def test_each_shipped_model_has_its_card_and_recipe():
    assert list(shipped_models()) == ["aerial-wreck", "bathy-wreck", "bottom-disc", "sonar-person", "sonar-wreck"]
    for name, path in shipped_models().items():
        card = Model(name).card
        assert path.stat().st_size < 6e6 and card.notes and card.licence and card.credits and card.accuracy["map50"]
        assert card.title and card.imagery
        assert (ROOT / "models" / "recipes" / f"{name.replace('-', '_')}.py").is_file()


@pytest.mark.parametrize("path", translations.CATALOGUES, ids=lambda path: path.parents[1].name)
def test_every_text_is_translated_with_the_same_values(path):
    def values(text):
        return set(re.findall(r"\{\w+\}", text))

    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    catalogue = translations.read(path)
    for text in translations.source_texts():
        entry = catalogue.get(text)
        assert entry and entry.string and all(entry.string), f"{text}: run make translations, and translate it"
        if isinstance(text, str):
            assert compiled.gettext(text) == entry.string and values(entry.string) == values(text)
        else:
            assert values(compiled.ngettext(*text, 5)) == values(text[1])
            assert values(compiled.ngettext(*text, 1)) <= values(text[0]) | values(text[1])
