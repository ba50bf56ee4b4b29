import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from kit import ROOT

PROGRAM = """from bathyscope import api

result = api.detect("a.tif", model="sonar-wreck", output="out.gpkg", confidence=0.5)
count: int = result["count"]
api.detect("a.tif", model="sonar-wreck", output="out.gpkg", confidence="high")
api.detect("a.tif", model="sonar-wreck", output="out.gpkg", confidense=0.5)
result["cuont"]
"""


def test_mypy_finds_a_users_mistakes():
    pytest.importorskip("mypy")
    Path("program.py").write_text(PROGRAM)
    words = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages", "program.py"]
    said = subprocess.run(words, env=os.environ | {"MYPYPATH": str(ROOT)}, capture_output=True, text=True).stdout
    assert re.findall(r"program.py:(\d+): error", said) == ["5", "6", "7"], said
