"""`split`: labelled images, split by site and written in one format."""

from collections import Counter
from pathlib import Path

from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.making import replacing_dataset
from bathyscope.datasets.reading import read_datasets, with_pixel_sizes
from bathyscope.datasets.writing import write_dataset
from bathyscope.errors import SettingsError
from bathyscope.jobs.datasets import SplitSettings
from bathyscope.jobs.spec import Written
from bathyscope.reports.tables import text_table


def run(settings: SplitSettings, progress: Progress) -> Written:
    output, rows = Path(settings.output), []
    if any(output.resolve().is_relative_to(Path(path).resolve()) for path in settings.dataset):
        raise SettingsError(t"{output} lies inside a dataset that is read. Choose another folder.")
    dataset = with_pixel_sizes(read_datasets(settings.dataset, settings.unlabelled, settings.point_size), None)
    for index in range(settings.folds or 1):
        if settings.folds:
            folder = output / f"fold_{index + 1}"
            parted = splits.fold(dataset, settings.folds, index, settings.validation, settings.seed)
        else:
            folder = output
            parted = splits.split(dataset, settings.validation, settings.test, settings.seed)
        with replacing_dataset(folder, settings.overwrite) as draft:
            write_dataset(parted, draft, settings.format)
        for name, images in sorted(Counter(sample.split for sample in parted.samples).items()):
            samples = splits.part(parted, name).samples
            rows.append((folder.name, name, images, sum(len(s.names) for s in samples), len({s.site for s in samples})))
        progress((index + 1) / (settings.folds or 1))
    table = text_table(("dataset", "split", "images", "labels", "sites"), rows)
    return {"message": message(t"{table}\nWritten to {output}"), "output": settings.output}
