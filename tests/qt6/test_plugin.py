import ast
import importlib
import re
import sys
from functools import reduce
from unittest.mock import MagicMock

import pytest


def modules_of(plugin_folder):
    """Each module that QGIS can load, imported, with its syntax tree."""
    for file in [*plugin_folder.glob("plugin/**/*.py"), *plugin_folder.glob("processing_provider/**/*.py")]:
        if file.name != "conda.py":  # a script
            name = ".".join(file.relative_to(plugin_folder.parent).with_suffix("").parts).removesuffix(".__init__")
            yield importlib.import_module(name), ast.parse(file.read_bytes())


def test_every_module_imports_and_every_name_of_qt_that_it_uses_exists(plugin_folder):
    checked, missing = set(), set()
    for module, tree in modules_of(plugin_folder):
        for name in (ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Attribute)):
            first, *rest = name.split(".")
            from_qt = getattr(vars(module).get(first), "__module__", "").startswith("PyQt6")
            if from_qt and re.fullmatch(r"[\w.]+", name):
                checked.add(name)
                try:
                    reduce(getattr, rest, vars(module)[first])
                except AttributeError:
                    missing.add(f"{module.__name__}: {name}")
    assert len(checked) > 20 and not missing


def test_nothing_uses_what_qgis_4_removed(plugin_folder):
    names = {
        getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "module", None)
        for _, tree in modules_of(plugin_folder)
        for node in ast.walk(tree)
    }
    assert "QgsProject" in names and not names & {"WidgetWrapper", "processing.gui.wrappers", "exec_"}


@pytest.fixture
def iface(plugin_folder):
    from qgis.PyQt.QtWidgets import QMainWindow

    iface, window = MagicMock(), QMainWindow()
    iface.mainWindow.return_value, iface.addTabifiedDockWidget.side_effect = window, window.addDockWidget
    iface.addDockWidget.side_effect, iface.activeLayer.return_value = window.addDockWidget, None
    return iface


def test_the_menu_and_the_docks_are_built_and_drawn(iface, monkeypatch):
    import bathyscope_qgis
    from bathyscope_qgis.plugin import tasks
    from qgis.PyQt.QtCore import QObject
    from qgis.PyQt.QtGui import QIcon

    manager = QObject()
    manager.taskAdded = MagicMock()
    monkeypatch.setattr(tasks.QgsApplication, "taskManager", lambda: manager)
    monkeypatch.setattr(sys.modules["qgis.core"].QgsSettings, "value", lambda self, key, default, *_: default)
    monkeypatch.setattr(tasks.QgsApplication, "getThemeIcon", lambda name: QIcon())
    plugin = bathyscope_qgis.classFactory(iface)
    plugin.initGui()
    assert "Search imagery" in [call.args[1].text() for call in iface.addPluginToMenu.call_args_list]
    plugin.open_waterfall()
    iface.mainWindow().show()
    for widget in (plugin.waterfall, *map(plugin.dock.open_page, plugin.dock.pages)):
        picture = widget.grab().toImage()
        assert len({picture.pixel(x, y) for x in range(picture.width()) for y in range(0, picture.height(), 3)}) > 10
    plugin.unload()


def test_a_socks_proxy_reaches_the_installer_and_only_one_set_up_runs(plugin_folder):
    from bathyscope_qgis.plugin import environment
    from bathyscope_qgis.plugin.installer.host import Downloads
    from qgis.PyQt.QtNetwork import QNetworkProxy

    manager = environment.QgsNetworkAccessManager.instance()
    manager.useSystemProxy.return_value = False
    manager.fallbackProxy.return_value = QNetworkProxy(QNetworkProxy.ProxyType.Socks5Proxy, "proxy.invalid", 1080)
    with environment.installing(MagicMock(), Downloads()) as host:
        assert host.variables["HTTPS_PROXY"] == "socks5h://proxy.invalid:1080"
        with (
            pytest.raises(RuntimeError, match="being set up already"),
            environment.installing(MagicMock(), Downloads()),
        ):
            pass
