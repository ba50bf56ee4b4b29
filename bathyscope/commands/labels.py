"""`labels`: the reviewed part of a result, as a dataset that other tools can train on."""

from dataclasses import replace
from pathlib import Path

from bathyscope.core.messages import joined, plural
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import replacing_dataset
from bathyscope.datasets.sample import Sample
from bathyscope.datasets.writing import write_dataset
from bathyscope.errors import DatasetError
from bathyscope.generate.pieces import PHOTO_ENDINGS, labelled_pieces
from bathyscope.generate.review import read_review
from bathyscope.jobs.teaching import LabelsResult, LabelsSettings
from bathyscope.results.checked import done_sources
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import read_result

RASTER_PIECE_PX, WHOLE_PHOTO_PX = 1280, 12_000


def run(settings: LabelsSettings, progress: Progress) -> LabelsResult:
    result = read_result(settings.candidates)
    paths = source_paths(result.record, settings.candidates, settings.imagery)
    with (
        replacing_dataset(Path(settings.output), settings.overwrite) as draft,
        Sources(paths, result.record) as sources,
    ):
        review = read_review(result.candidates, sources, done_sources(settings.candidates))
        reviewed = review.as_dataset(tuple(filter(None, result.record.get("model", {}).get("classes", ()))))
        if not reviewed.samples:
            raise DatasetError(t"Nothing in {settings.candidates} is reviewed. Confirm or reject candidates first.")
        pieces: list[Sample] = []
        for index, sample in enumerate(reviewed.samples):
            side_px = WHOLE_PHOTO_PX if sample.path.suffix.lower() in PHOTO_ENDINGS else RASTER_PIECE_PX
            pieces += labelled_pieces(sources.raster(sample.source), sample, side_px, draft)
            progress((index + 1) / len(reviewed.samples))
        write_dataset(reviewed.only([replace(piece, split="train") for piece in pieces]), draft, settings.format)

    images, labels = len(pieces), sum(len(piece.names) for piece in pieces)
    boxes = plural(labels, t"{labels:,} label", t"{labels:,} labels")
    sentences = [plural(images, t"{boxes} in {images:,} image.", t"{boxes} in {images:,} images.")]
    if unchecked := sum(piece.unchecked for piece in pieces):
        sentences.append(
            plural(
                unchecked,
                t"{unchecked:,} image is not marked as done, so it may hold objects that have no label.",
                t"{unchecked:,} images are not marked as done, so they may hold objects that have no label.",
            )
        )
    message = joined([*sentences, t"Written to {settings.output}"])
    return {"message": message, "output": settings.output, "images": images, "labels": labels}
