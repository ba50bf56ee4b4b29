"""Set up the engine: py-rattler fetches a Python, and venv and pip do the rest.

Nothing here imports qgis, so the Makefile uses the same code, and the tests run it on Windows' Python.
"""
