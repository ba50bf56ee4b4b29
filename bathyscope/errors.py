"""Faults that a user can mend. A message names the file, the cause and the way out."""

from collections.abc import Mapping
from string.templatelib import Template
from typing import Any

from bathyscope.core.messages import as_text


class BathyscopeError(Exception):
    """Base of every error that an interface shows as a message, without a traceback."""

    def __init__(self, text: Template | str) -> None:
        self.message = as_text(text)
        super().__init__(self.message)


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

    def __init__(self, text: Template | str, result: Mapping[str, Any]) -> None:
        super().__init__(text)
        self.result = result
