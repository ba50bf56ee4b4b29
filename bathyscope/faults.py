"""Any exception as the message that a user sees."""

import os
import traceback
from pathlib import Path

from bathyscope.core.messages import message
from bathyscope.errors import BathyscopeError

EXTRA_OF_MODULE = {
    **dict.fromkeys(("torch", "torchvision", "timm"), "train"),
    "distributed": "cluster",
    **{name: name for name in ("ultralytics", "transformers", "sahi")},
}


def describe(error: BaseException) -> str:
    if os.environ.get("BATHYSCOPE_DEBUG"):
        return "".join(traceback.format_exception(error))
    if isinstance(error, BathyscopeError):
        return error.message
    if isinstance(error, OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return message(t"The computer ran out of memory. Close other programs, or use a smaller --tile.")
    if isinstance(error, ModuleNotFoundError) and error.name in EXTRA_OF_MODULE:
        extra = EXTRA_OF_MODULE[error.name]
        return message(t"This needs {error.name}. In Bathyscope's folder, run: pip install '.[{extra}]'")
    place = traceback.extract_tb(error.__traceback__)[-1]
    return message(
        t"Bathyscope failed unexpectedly in {Path(place.filename).name}, line {place.lineno}: "
        t"{type(error).__name__}: {error}. Please report this with the output of `bathyscope doctor`."
    )
