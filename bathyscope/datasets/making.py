"""A new dataset on disk, which appears whole or not at all, with a preview."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.files import staged, write_errors
from bathyscope.core.messages import message, plural
from bathyscope.core.pictures import MAGENTA, contact_sheet, lossless_path, save, with_boxes
from bathyscope.datasets.exact import EXACT_FILE
from bathyscope.datasets.reading import FACTS_FILE, MANIFEST_FILE
from bathyscope.datasets.sample import Dataset, Label, Sample
from bathyscope.datasets.splits import split
from bathyscope.datasets.writing import write_dataset
from bathyscope.errors import DatasetError
from bathyscope.inference import runtimes
from bathyscope.jobs.datasets import DatasetResult
from bathyscope.vector.delimited import read_table

PREVIEW_FILE, PREVIEWED = "preview.png", 24


@dataclass
class Maker:
    """Collects the images and labels of a new dataset. `making` gives one."""

    root: Path
    output: Path
    gsd_m: float | None
    generated: bool
    unchecked: bool
    encoders: ThreadPoolExecutor
    saving: deque[Future[Path]] = field(default_factory=deque)
    samples: list[Sample] = field(default_factory=list)
    previews: list[Array] = field(default_factory=list)

    def show(self, image: Array, boxes: Array, corners: Array | None = None) -> None:
        """Add the image to the preview, while there is room. An oriented box is drawn in place of its bounds."""
        if len(self.previews) < PREVIEWED and (len(boxes) or len(self.previews) < PREVIEWED // 6):
            corners = np.full((len(boxes), 4, 2), np.nan) if corners is None else corners
            upright = np.isnan(corners).any(axis=(1, 2))
            drawn = with_boxes(image, boxes[upright])
            cv2.polylines(drawn, list(np.rint(corners[~upright]).astype(np.int32)), True, MAGENTA)
            self.previews.append(drawn)

    def register(self, path: Path, labels: Sequence[Label], site: str, source: str, stratum: str = "") -> None:
        sample = Sample(path, tuple(labels), site, "", stratum, source, self.gsd_m)
        self.samples.append(replace(sample, generated=self.generated, unchecked=self.unchecked))

    def add(self, image: Array, labels: Sequence[Label], site: str, source: str, stratum: str = "") -> None:
        """The image is saved in the background, so it must not change afterwards."""
        path = lossless_path(self.root / "images" / f"{len(self.samples):06d}", image)
        self.saving.append(self.encoders.submit(save, path, image))
        self.wait(2 * runtimes.cores())
        self.register(path, labels, site, source, stratum)
        self.show(image, self.samples[-1].boxes, self.samples[-1].corners)

    def wait(self, unsaved: int = 0) -> None:
        while len(self.saving) > unsaved:
            self.saving.popleft().result()

    def result(self) -> DatasetResult:
        images, labels = len(self.samples), sum(len(sample.names) for sample in self.samples)
        pictures = plural(images, t"{images:,} image", t"{images:,} images")
        objects = plural(labels, t"{labels:,} label", t"{labels:,} labels")
        return {
            "message": message(t"{pictures} with {objects}. Written to {self.output}; look at {PREVIEW_FILE} there."),
            "output": str(self.output),
            "report": str(self.output / PREVIEW_FILE),
            "images": images,
            "labels": labels,
        }


def _files_of_dataset(root: Path) -> set[Path]:
    """The images and labels that Bathyscope wrote there, by its manifest."""
    if not (root / FACTS_FILE).is_file() or not (root / MANIFEST_FILE).is_file():
        return set()
    table = read_table(root / MANIFEST_FILE, lambda header: [0] if header[:1] == ["image"] else [])
    images = [Path(name) for name in table.cells(0)] if table else []
    images = [image for image in images if image.parts[:1] == ("images",) and ".." not in image.parts]
    labels = [Path(kind, *image.parts[1:]).with_suffix(".txt") for image in images for kind in ("labels", "ignore")]
    lists = [
        Path(name) for name in ("data.yaml", "annotations.json", "train.json", "val.json", "test.json", EXACT_FILE)
    ]
    return {file for file in (*images, *labels, *lists) if (root / file).is_file()}


@contextmanager
def replacing_dataset(output: Path, overwrite: bool) -> Iterator[Path]:
    """A folder of drafts. What is left of an earlier dataset would mix with the new one, so it goes."""
    with staged(output, overwrite) as draft, write_errors(output):
        draft.mkdir()
        yield draft
        stale = _files_of_dataset(output) - _files_of_dataset(draft)
    for file in stale:
        (output / file).unlink()


@contextmanager
def making(
    output: str,
    classes: tuple[str, ...],
    gsd_m: float | None,
    *,
    overwrite: bool,
    style: str,
    generated: bool = False,
    unchecked: bool = False,
    validation: float = 0,
    test: float = 0,
    seed: int = 0,
) -> Iterator[Maker]:
    """The dataset is written when the block ends. Real labels are split by site, and generated ones are not."""
    with replacing_dataset(Path(output), overwrite) as draft:
        with ThreadPoolExecutor(runtimes.cores()) as encoders:
            maker = Maker(draft, Path(output), gsd_m, generated, unchecked, encoders)
            yield maker
            maker.wait()
        if not maker.samples:
            raise DatasetError(
                t"No image could be made: the imagery holds no data where it is wanted. Check the CRS of each input."
            )
        dataset = Dataset(maker.samples, classes)
        write_dataset(dataset if generated else split(dataset, validation, test, seed), draft, style)
        save(draft / PREVIEW_FILE, contact_sheet(maker.previews or [np.zeros((8, 8, 3), np.uint8)]))
