"""Find things under water. The Python interface is `bathyscope.api`.

QGIS imports this file, `errors` and `jobs`: they keep to Python 3.9 and the standard library.
"""

__version__ = "0.2.0"
