"""The files that name the class numbers of YOLO labels and of masks."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from bathyscope.core.text import normalised, read_text
from bathyscope.datasets.folder import Folder
from bathyscope.errors import DatasetError


@dataclass(frozen=True)
class ClassList:
    path: Path
    names: tuple[str, ...]
    has_keypoints: bool = False  # Ultralytics' pose labels, in which points follow each box


def _from_yaml(file: Path) -> ClassList | None:
    try:
        # This loader builds nothing but text, so it is safe, and a class may be called "no" or "007".
        stored = yaml.load(read_text(file), yaml.BaseLoader)  # nosec B506
    except yaml.YAMLError as error:
        raise DatasetError(t"Cannot read {file}: it is not valid YAML ({error}).") from error
    if not isinstance(stored, dict) or not (names := stored.get("names")):
        return None
    if isinstance(names, str):
        listed = file.parent / names
        names = read_text(listed).strip().splitlines() if listed.suffix and listed.is_file() else names.split(",")
    elif isinstance(names, dict):
        if not all(key.isdecimal() and len(key) < 6 for key in names):
            raise DatasetError(t"{file}: names must go from class numbers to names, as in 0: crab.")
        by_number = {int(key): name for key, name in names.items()}
        names = [by_number.get(number, "") for number in range(max(by_number) + 1)]
    return ClassList(file, _cleaned(names), "kpt_shape" in stored)


def _cleaned(names: list[str]) -> tuple[str, ...]:
    return tuple(normalised(str(name)) or f"class_{number}" for number, name in enumerate(names))


def _is_plain_list(file: Path) -> bool:
    return file.name.lower() in ("classes.txt", "labels.txt") or file.suffix.lower() in (".names", ".labels")


def class_lists(folder: Folder) -> list[ClassList]:
    """Those in YAML come first."""
    lists = [found for file in folder.ending_in(".yaml", ".yml") if (found := _from_yaml(file))]
    for file in filter(_is_plain_list, folder.files):
        if names := [line for line in read_text(file).splitlines() if line.strip()]:
            lists.append(ClassList(file, _cleaned(names)))
    return lists


def list_for(file: Path, lists: list[ClassList]) -> ClassList:
    """The list that lies nearest to a label file, since each export in a folder may number its classes anew."""

    def shared_folders(candidate: ClassList) -> int:
        folder = candidate.path.parent
        if folder.name.lower() in ("labels", "images"):
            folder = folder.parent
        return len(folder.parts) if file.is_relative_to(folder) else 0

    return max(lists, key=shared_folders, default=ClassList(file, ()))
