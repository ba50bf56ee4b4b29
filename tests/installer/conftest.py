import os
from pathlib import Path

import in_wine
import pytest

from plugin.installer import python
from plugin.installer.host import Host
from plugin.installer.python import this_python


@pytest.fixture(autouse=True)
def fetched_python_that_runs_under_wine(monkeypatch):
    def fetch_and_adapt(folder, host, fetch=python._fetch):
        fetch(folder, host)
        in_wine.avoid_copyfile2(folder)

    if in_wine.IS_UNDER_WINE:
        monkeypatch.setattr(python, "_fetch", fetch_and_adapt)


@pytest.fixture
def told():
    """What the installer told the user."""
    return []


@pytest.fixture
def host(told):
    """This Python in the role of QGIS's, on a computer that has no other on PATH."""
    Path("empty").mkdir()
    variables = {**os.environ, "PATH": str(Path("empty").absolute())}
    return Host(*this_python(os.environ), variables, lambda text, **values: told.append(text.format(**values)))
