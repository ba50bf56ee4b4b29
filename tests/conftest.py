import logging
import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Each test works in an empty folder, and none touches the user's cache or library."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BATHYSCOPE_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("BATHYSCOPE_MODELS", str(tmp_path / "library"))
    monkeypatch.delenv("BATHYSCOPE_DEBUG", raising=False)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("BATHYSCOPE_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the public datasets are not here: set BATHYSCOPE_DATA")
    return folder.resolve()  # each test works in another folder


@pytest.fixture
def said(caplog, monkeypatch):
    """What the engine logs, as `said.text`."""
    caplog.set_level(logging.INFO, "bathyscope")
    monkeypatch.setattr(logging.getLogger("bathyscope"), "propagate", True)
    return caplog


@pytest.fixture
def one_thread(monkeypatch):
    monkeypatch.setenv("BATHYSCOPE_THREADS", "1")
