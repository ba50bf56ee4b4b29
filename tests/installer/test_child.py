import os
import sys

import psutil
import pytest

from plugin.child import Cancelled, Child, without_qgis


def python(code, cancelled=lambda: False, request=""):
    return Child([sys.executable, "-X", "utf8", "-u", "-c", code], os.environ, cancelled, request)


def test_the_lines_the_exit_code_and_the_last_errors():
    child = python("import sys; print('żółć 水'); print('noise\\n' * 50000, file=sys.stderr); sys.exit('last words')")
    assert list(child) == ["żółć 水"]
    assert child.code == 1 and child.tail.endswith("last words") and len(child.tail) < 200


@pytest.mark.parametrize("request_line", ["", "a request"])
def test_cancel_kills_a_program_that_does_not_stop(request_line):
    pids = []
    with pytest.raises(Cancelled):
        for line in python("import os, time; print(os.getpid()); time.sleep(600)", lambda: bool(pids), request_line):
            pids.append(psutil.Process(int(line)))
    assert psutil.wait_procs(pids, 10)[1] == []


def test_on_windows_the_engine_gets_none_of_the_folders_of_qgis():
    variables = {
        "PATH": r"C:\OSGeo4W\bin;c:\osgeo4w\apps\qgis\bin;C:\OSGeo4W-tools;C:\Windows;C:\CUDA\bin",
        "PYTHONHOME": "x",
        "PROJ_DATA": "x",
        "PIP_INDEX_URL": "mine",
    }
    expected = {"PATH": r"C:\OSGeo4W-tools;C:\Windows;C:\CUDA\bin", "PIP_INDEX_URL": "mine"}
    assert without_qgis(variables, ["C:/OSGeo4W"], windows=True) == expected


def test_on_linux_only_the_libraries_of_qgis_are_hidden():
    variables = {"LD_LIBRARY_PATH": "/opt/qgis/lib:/usr/local/cuda/lib", "PATH": "/opt/qgis/bin"}
    expected = {"LD_LIBRARY_PATH": "/usr/local/cuda/lib", "PATH": "/opt/qgis/bin"}
    assert without_qgis(variables, ["/usr", "/opt/qgis"], windows=False) == expected
