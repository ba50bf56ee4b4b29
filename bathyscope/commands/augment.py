"""`augment`: a contact sheet of what a network will be shown."""

from bathyscope.core.files import staged
from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.datasets.reading import read_datasets, with_pixel_sizes
from bathyscope.errors import DatasetError
from bathyscope.jobs.spec import Written
from bathyscope.jobs.training import AugmentSettings
from bathyscope.training.augment import policy_named
from bathyscope.training.crops import Crops
from bathyscope.training.framing import choose_framing
from bathyscope.training.preview import write_sheet
from bathyscope.training.recipe import FramingChoices


def run(settings: AugmentSettings, progress: Progress) -> Written:
    policy = policy_named(settings.augment)
    with staged(settings.output, settings.overwrite) as draft:
        dataset = read_datasets(settings.dataset, settings.unlabelled, settings.point_size)
        dataset = with_pixel_sizes(dataset, settings.image_gsd)
        if not any(sample.names for sample in dataset.samples):
            raise DatasetError(t"The images hold no labelled objects.")
        framing = choose_framing(dataset, FramingChoices.taken_from(settings))
        write_sheet(draft, Crops(dataset, framing, policy), settings.seed)
    return {"message": message(t"Written to {settings.output}"), "output": settings.output}
