"""Faults that a user can mend. A message names the file, the cause and the way out."""

from __future__ import annotations

from typing import Any


class BathyscopeError(Exception):
    """Base of every error that an interface shows as a message, without a traceback."""


class SettingsError(BathyscopeError):
    """A setting is missing, impossible, or at odds with another."""


class ImageryError(BathyscopeError):
    """An image cannot be read or placed."""


class ModelError(BathyscopeError):
    """A model cannot be loaded, understood or run."""


class TableError(BathyscopeError):
    """A vector layer or table cannot be read or placed."""


class DatasetError(BathyscopeError):
    """A set of labelled images cannot be used."""


class OutputError(BathyscopeError):
    """A result cannot be written."""


class LimitError(BathyscopeError):
    """The job is past a stated limit of size."""


class IncompleteError(BathyscopeError):
    """The result was written, but some inputs are missing from it."""

    def __init__(self, message: str, result: dict[str, Any]) -> None:
        super().__init__(message)
        self.result = result
