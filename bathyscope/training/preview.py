"""`augment`: a contact sheet of what a network will be shown."""

from pathlib import Path

from bathyscope.core.files import staged, write_errors
from bathyscope.core.messages import message
from bathyscope.core.pictures import contact_sheet, save, with_boxes
from bathyscope.core.progress import Progress
from bathyscope.datasets.reading import read_datasets, with_pixel_sizes
from bathyscope.errors import DatasetError
from bathyscope.jobs.spec import Written
from bathyscope.jobs.training import AugmentSettings
from bathyscope.training.augment import policy_named
from bathyscope.training.crops import Crops
from bathyscope.training.framing import choose_framing
from bathyscope.training.recipe import FramingChoices


def write_sheet(path: Path, crops: Crops, seed: int) -> None:
    with write_errors(path):
        save(
            path,
            contact_sheet([with_boxes(crop.image, crop.objects.wanted.boxes) for crop in crops.batch(24, (seed,))]),
        )


def run(settings: AugmentSettings, progress: Progress) -> Written:
    policy = policy_named(settings.augment)
    with staged(settings.output, settings.overwrite) as draft:
        dataset = with_pixel_sizes(
            read_datasets(settings.dataset, settings.unlabelled, settings.point_size), settings.image_gsd
        )
        if not any(sample.names for sample in dataset.samples):
            raise DatasetError(t"The images hold no labelled objects.")
        write_sheet(
            draft, Crops(dataset, choose_framing(dataset, FramingChoices.taken_from(settings)), policy), settings.seed
        )
    return {"message": message(t"Written to {settings.output}"), "output": settings.output}
