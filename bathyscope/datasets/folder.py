"""The files of a dataset, and the way from a label to the image that it means."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

from bathyscope.core.text import match_key
from bathyscope.datasets.frames import Frame, frame_of
from bathyscope.errors import DatasetError
from bathyscope.sources.inputs import files_in
from bathyscope.sources.raster import IMAGE_ENDINGS

MASK_FOLDERS = {"masks", "mask", "segmentationobject", "segmentationclass"}
NOT_IMAGES = {"preview"}
MIRRORED = {"labels", "images", "annotations", "jpegimages", "ignore", "label", "image", *MASK_FOLDERS}


class Folder:
    def __init__(self, root: Path) -> None:
        self.root, self.files = root, files_in(root)
        pictures = [f for f in self.files if f.suffix.lower() in IMAGE_ENDINGS and f.stem not in NOT_IMAGES]
        self.masks = [
            file for file in pictures if MASK_FOLDERS & set(self.folders(file)) or file.stem.endswith("_mask")
        ]
        self.images = sorted(set(pictures) - set(self.masks))
        self._frames: dict[Path, Frame] = {}
        self._by_stem: dict[str, list[Path]] = defaultdict(list)
        for image in self.images:
            self._by_stem[match_key(image.stem)].append(image)

    def frame(self, image: Path) -> Frame:
        if image not in self._frames:
            self._frames[image] = frame_of(image)
        return self._frames[image]

    def folders(self, file: Path) -> list[str]:
        return [match_key(part) for part in file.relative_to(self.root).parts[:-1]]

    def ending_in(self, *endings: str) -> list[Path]:
        return [file for file in self.files if file.suffix.lower() in endings]

    def image_for(self, file: Path, named: str | None = None) -> Path | None:
        """The image that a label file names, or else the one that it is named after."""
        name = PurePosixPath(named.replace("\\", "/")) if named else PurePosixPath(file.name)
        stem = name.stem if not named or name.suffix.lower() in IMAGE_ENDINGS else name.name
        found = self._by_stem.get(match_key(stem)) or self._by_stem.get(match_key(stem).removesuffix("_mask"), [])
        if len(found) < 2:
            return found[0] if found else None
        hints = {*self.folders(file), *(match_key(part) for part in name.parts[:-1])} - MIRRORED

        def misfit(image: Path) -> tuple[int, bool]:
            return len((set(self.folders(image)) - MIRRORED) ^ hints), image.name != name.name

        best, second = sorted(found, key=misfit)[:2]
        if misfit(best) == misfit(second):
            raise DatasetError(t"{file} could mean {best} or {second}. Give the images different names.")
        return best
