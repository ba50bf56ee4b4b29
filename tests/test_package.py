"""What a stranger gets: the zip, the wheel, and the translations."""

import ast
import configparser
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import package
import pytest
from kit import ROOT

import bathyscope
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
    for file in [*files, ROOT / "__init__.py"]:
        for node in ast.walk(ast.parse(file.read_bytes(), feature_version=(3, 9))):
            if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
                module = getattr(node, "module", None) or node.names[0].name
                assert module.split(".")[0] in {*sys.stdlib_module_names, "qgis", "processing"}, file


def test_the_wheel_runs_outside_the_checkout():
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "site", ROOT],
        check=True,
        capture_output=True,
    )
    code = (
        "import sys; sys.path.insert(0, 'site'); from bathyscope import api; "
        "print(api.inspect('sonar-wreck')['model']['path'], api.doctor()['self_test'])"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.startswith(str(Path("site").resolve())) and "passed" in printed


def test_each_shipped_model_has_its_card_and_recipe():
    assert list(shipped_models()) == ["bottom-disc", "sonar-person", "sonar-wreck"]
    for name, path in shipped_models().items():
        card = Model(name).card
        assert path.stat().st_size < 6e6 and card.notes and card.licence and len(card.credits) > 1 and card.accuracy
        assert (ROOT / "models" / "recipes" / f"{name.replace('-', '_')}.py").is_file()
