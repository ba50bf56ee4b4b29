"""The plugin on the real Qt 6. QGIS 4 cannot be installed for the tests, so its own classes are stand-ins."""

import importlib
import sys
from types import ModuleType
from unittest.mock import MagicMock

import package
import pytest

QT_MODULES = ("QtCore", "QtGui", "QtNetwork", "QtWidgets", "sip")
MOVED_TO_QTGUI = ("QAction", "QActionGroup", "QShortcut")  # QGIS 4 still offers them in QtWidgets


def _mock_missing(owner, name):
    if name.startswith("_"):
        raise AttributeError(name)
    setattr(owner, name, MagicMock(name=name))
    return getattr(owner, name)


def _stand_in(name, widgets):
    """A class that takes any arguments and has any method. If it is a widget in QGIS, it is a real one here."""
    bases = {"DockWidget": widgets.QDockWidget, "ComboBox": widgets.QComboBox, "Widget": widgets.QWidget}
    bases["Provider"] = sys.modules["PyQt6.QtCore"].QObject
    base = next((base for ending, base in bases.items() if name.endswith(ending)), object)
    metaclass = type("StandIn", (type(base),), {"__getattr__": _mock_missing})
    members = {"__getattr__": _mock_missing, "__init__": lambda self, *_, **__: base.__init__(self)}
    return metaclass(name, (base,), members)


def _module_of_stand_ins(name, widgets):
    module = ModuleType(name)

    def make(member):
        if member.startswith("_"):
            raise AttributeError(member)
        setattr(module, member, _stand_in(member, widgets))
        return getattr(module, member)

    module.__getattr__ = make
    return module


@pytest.fixture(scope="module")
def plugin_folder(tmp_path_factory):
    """The packaged plugin, which can be imported as bathyscope_qgis until the test module ends."""
    widgets = pytest.importorskip("PyQt6.QtWidgets", reason="Qt 6 needs libEGL", exc_type=ImportError)
    folder = tmp_path_factory.mktemp("plugins")
    package.build(folder, folder)
    modules = {f"qgis.PyQt.{name}": importlib.import_module(f"PyQt6.{name}") for name in QT_MODULES}
    modules |= {name: _module_of_stand_ins(name, widgets) for name in ("qgis.core", "qgis.gui")}
    modules |= {name: MagicMock() for name in ("qgis", "qgis.PyQt", "qgis.utils")}
    modules["qgis"].core, modules["qgis.PyQt"].sip = modules["qgis.core"], modules["qgis.PyQt.sip"]
    modules["qgis.core"].QgsProcessingException = RuntimeError
    qgis_application = modules["qgis.core"].QgsApplication
    qgis_application.instance().translation.return_value = "en"
    qgis_application.qgisSettingsDirPath.return_value = str(folder / "profile")
    qgis_application.prefixPath.return_value = str(folder / "qgis")
    application = widgets.QApplication.instance() or widgets.QApplication(["test", "-platform", "offscreen"])
    with pytest.MonkeyPatch.context() as patch:
        for name, module in modules.items():
            patch.setitem(sys.modules, name, module)
        for name in MOVED_TO_QTGUI:
            patch.setattr(widgets, name, getattr(modules["qgis.PyQt.QtGui"], name), raising=False)
        patch.syspath_prepend(folder)
        yield folder / package.NAME
    application.closeAllWindows()
