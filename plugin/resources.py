"""The plugin's own files and its translations. The engine reads the same gettext catalogue."""

from __future__ import annotations

import gettext
from functools import cache
from pathlib import Path

from qgis.core import QgsApplication
from qgis.PyQt.QtGui import QIcon

ROOT = Path(__file__).resolve().parents[1]
TRANSLATIONS = ROOT / "i18n"


def icon(name: str = "icon") -> QIcon:
    return QIcon(str(ROOT / "resources" / f"{name}.svg"))


def languages() -> list[str]:
    return [QgsApplication.instance().translation() or QgsApplication.locale()]  # the first follows --lang


@cache
def _catalogue() -> gettext.NullTranslations:
    return gettext.translation("bathyscope", TRANSLATIONS, languages(), fallback=True)


def tr(text: str) -> str:
    return _catalogue().gettext(text) if text else text  # gettext keeps its own header under the empty text


def tr_plural(one: str, several: str, count: int) -> str:
    return _catalogue().ngettext(one, several, count)
