import os
from pathlib import Path

import pytest

from plugin.installer.host import Host
from plugin.installer.python import this_python


@pytest.fixture
def said():
    """What the installer told the user."""
    return []


@pytest.fixture
def host(said):
    """This Python in the role of QGIS's, on a computer that has no other on PATH."""
    Path("empty").mkdir()
    variables = {**os.environ, "PATH": str(Path("empty").absolute())}
    return Host(*this_python(os.environ), variables, lambda text, **values: said.append(text.format(**values)))
