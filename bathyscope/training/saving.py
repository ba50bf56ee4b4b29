"""Where a new model goes: to a file, into the library under a name, or both."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bathyscope.core.files import staged_together
from bathyscope.errors import SettingsError
from bathyscope.inference.library import library_path

CURVES, CROPS, MANIFEST, REJECTED = ".curves.html", ".crops.jpg", ".manifest.csv", ".rejected.onnx"


@contextmanager
def staged_model(output: str | None, name: str | None, overwrite: bool) -> Iterator[tuple[Path, str]]:
    """The draft to write, and the file that it becomes. Side files go with that one."""
    targets = [str(path) for path in (output, name and library_path(name)) if path]
    if not targets:
        raise SettingsError(t"Say where the model goes: to a file with --output, or into the library with --name.")
    side_files = [Path(targets[0]).with_suffix(ending) for ending in (CURVES, CROPS, MANIFEST, REJECTED)]
    with staged_together(targets, overwrite, side_files=side_files) as drafts:
        first, *others = drafts.values()
        yield first, targets[0]
        for other in others:
            shutil.copyfile(first, other)
