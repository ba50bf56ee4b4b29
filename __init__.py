"""What QGIS loads. This side imports only the standard library, qgis and qgis.PyQt, and keeps to Python 3.9."""

from typing import Any


def classFactory(iface: Any) -> Any:
    from .plugin.main import Plugin

    return Plugin(iface)
