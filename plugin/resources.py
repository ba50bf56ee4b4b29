"""The plugin's own files and its translations."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QCoreApplication, QTranslator
from qgis.PyQt.QtGui import QIcon

ROOT = Path(__file__).resolve().parents[1]


def icon(name: str = "icon") -> QIcon:
    return QIcon(str(ROOT / "resources" / f"{name}.svg"))


def tr(text: str) -> str:
    return QCoreApplication.translate("Bathyscope", text)


def install_translation() -> QTranslator:
    translator = QTranslator()
    language = QgsApplication.instance().translation() or QgsApplication.locale()  # the first follows --lang
    if translator.load(f"bathyscope_{language}", str(ROOT / "i18n")):
        QCoreApplication.installTranslator(translator)
    return translator
