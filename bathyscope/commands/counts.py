"""`counts`: a table of what is left after review, by image and class."""

from pathlib import Path

from bathyscope.core.files import staged, write_errors
from bathyscope.core.messages import joined, plural
from bathyscope.core.progress import Progress
from bathyscope.errors import TableError
from bathyscope.jobs.teaching import CountsResult, CountsSettings
from bathyscope.results.checked import done_sources
from bathyscope.results.counts import areas_m2, count_rows
from bathyscope.results.fields import statuses
from bathyscope.results.photo_table import PhotoTable, read_photo_table
from bathyscope.results.record import all_inputs
from bathyscope.results.store import read_result
from bathyscope.vector.tables import write_csv


def _write(path: Path, rows: list[dict[str, object]], photos: PhotoTable) -> None:
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    for name, cells in photos.columns.items():
        heading = f"table_{name}" if name.casefold() in columns else name
        columns[heading] = [cells.get(str(row["source"])) for row in rows]
    with write_errors(path):
        write_csv(path, columns)


def run(settings: CountsSettings, progress: Progress) -> CountsResult:
    with staged(settings.output, settings.overwrite, inputs=(settings.candidates, settings.scales)) as draft:
        result = read_result(settings.candidates)
        sizes_px = {name: facts["size_px"] for name, facts in all_inputs(result.record).items()}
        if not sizes_px:
            raise TableError(t"{settings.candidates} does not say which images were searched. Give a result of detect.")
        photos = (
            read_photo_table(Path(settings.scales), sizes_px, settings.fov) if settings.scales else PhotoTable({}, {})
        )
        unscaled = [name for name, facts in all_inputs(result.record).items() if not facts["pixel_m"]]
        pixel_m = dict.fromkeys(unscaled, settings.image_gsd) if settings.image_gsd else {}
        areas = areas_m2(result, pixel_m | photos.pixel_m)
        rows = count_rows(result, areas, done_sources(settings.candidates), settings.only_confirmed)
        if not rows:
            raise TableError(t"{settings.candidates} holds nothing to count. Draw examples in it, or run detect.")
        _write(draft, rows, photos)

    status = statuses(result.candidates).tolist()
    undecided = 0 if settings.only_confirmed else len(status) - status.count("confirmed") - status.count("rejected")
    count, images, no_area = status.count("confirmed") + undecided, len(sizes_px), len(sizes_px) - len(areas)
    objects = plural(count, t"{count:,} object", t"{count:,} objects")
    sentences = [plural(images, t"{objects} in {images:,} image.", t"{objects} in {images:,} images.")]
    if undecided:
        sentences.append(
            plural(
                undecided,
                t"{undecided:,} of them is not reviewed; --only-confirmed leaves it out.",
                t"{undecided:,} of them are not reviewed; --only-confirmed leaves them out.",
            )
        )
    if no_area:
        sentences.append(
            plural(
                no_area,
                t"{no_area:,} image has no scale, and so no density. Pass --image-gsd or --scales.",
                t"{no_area:,} images have no scale, and so no density. Pass --image-gsd or --scales.",
            )
        )
    return {"message": joined([*sentences, t"Written to {settings.output}"]), "output": settings.output, "count": count}
