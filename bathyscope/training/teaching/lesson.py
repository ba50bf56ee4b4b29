"""From a few examples and imagery with no labels to an ordinary model."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import batched, zip_longest
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger, message, plural
from bathyscope.core.progress import Progress, part_of
from bathyscope.datasets import splits
from bathyscope.datasets.oriented import quadrilaterals
from bathyscope.datasets.sample import Dataset, Sample, label
from bathyscope.errors import DatasetError, ImageryError
from bathyscope.inference.model import Model
from bathyscope.sources.bands import channels_of
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.kinds import usual_kind
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.training import export
from bathyscope.training.augment import POLICIES
from bathyscope.training.crops import Crops, Framing, whole_image
from bathyscope.training.measuring import count_objects
from bathyscope.training.networks.weights import MOBILENET, in_own_folder
from bathyscope.training.outcome import Trained
from bathyscope.training.pipeline import prepare_device, train
from bathyscope.training.recipe import Recipe
from bathyscope.training.teaching import material, teacher
from bathyscope.training.teaching.backbone import CREDIT, PATCH_PX, Backbone, pretrained
from bathyscope.training.teaching.scenes import Picture

log = get_logger(__name__)

FEW_BOXES = 30  # of a class, on average
FEWEST_OF_A_CLASS = 3
# The backbone describes a thing a little differently in a close and in a wide view, so the teacher is shown both.
VIEWS_BY_WIDTH = {1: 180, 1.75: 64}
SMALLEST_CROP_PX = 160
STUDENT_POLICY = "few-boxes"
VIEW_POLICY = replace(POLICIES["default"], rotate_deg=30, zoom=(0.55, 1.8), stretch=1.6)
PATCHES_AT_FULL_EFFORT = 450_000  # 375 photos of 400 x 300 px with objects of 40 px
FULL_EFFORT_MINUTES, FULL_EFFORT_STEPS = 10, 2000
READING_SHARE = 0.4  # of the time: the most that describing the survey may take
# The cosine between the mean features of two pictures was 0.79 or more within a survey, and at most 0.73 between kinds.
SAME_KIND = 0.76


def has_few_boxes(dataset: Dataset) -> bool:
    names = [name for sample in dataset.samples for name in sample.names]
    return len(names) <= FEW_BOXES * len(set(names))


def _scarce_classes(examples: Dataset) -> list[str]:
    counts = Counter(name for sample in examples.samples for name in sample.names)
    return [
        plural(
            count,
            t"{name} has only {count} box, so the model will find few of its kind. Draw about ten.",
            t"{name} has only {count} boxes, so the model will find few of its kind. Draw about ten.",
        )
        for name, count in counts.items()
        if count < FEWEST_OF_A_CLASS
    ]


@dataclass
class _Lesson:
    examples: Dataset  # in pieces
    framing: Framing
    backbone: Backbone
    effort: float  # 1 for a run of the usual length
    seed: int

    def views(self, progress: Progress) -> list[Picture]:
        """Crops around the examples, each turned, scaled and recoloured in another way."""
        views = []
        for width, usual_count in VIEWS_BY_WIDTH.items():
            framing = replace(self.framing, crop_px=round(width * self.framing.crop_px / PATCH_PX) * PATCH_PX)
            count = round(usual_count * self.teacher_effort)
            for crops in batched(
                Crops(self.examples, framing, VIEW_POLICY, 1).batch(count, (self.seed, count)), 4, strict=False
            ):
                features = self.backbone.describe([crop.image for crop in crops])
                views += [Picture(one, crop.objects, crop.unchecked) for one, crop in zip(features, crops, strict=True)]
                progress(min(1.0, len(views) / (sum(VIEWS_BY_WIDTH.values()) * self.teacher_effort)))
        return views

    @property
    def teacher_effort(self) -> float:
        """A short run saves on the student first."""
        return float(np.clip(2 * self.effort, 0.1, 1))

    def described(self, pieces: Iterable[Sample], deadline: float, progress: Progress) -> list[tuple[Sample, Picture]]:
        """As many as the effort and the time allow, and at least one."""
        pictures, patches = [], 0
        for piece in pieces:
            try:
                whole = whole_image(piece, self.examples.class_ids(piece), self.framing)
            except ImageryError as error:
                log.warning(t"{error} It is not learnt from.")
                continue
            pictures.append((piece, Picture(self.backbone.remembered(whole.image), whole.objects, piece.unchecked)))
            patches += whole.image[..., 0].size // PATCH_PX**2
            progress(min(1.0, patches / self.patches))
            if patches > self.patches or time.monotonic() > deadline:
                break
        return pictures

    @property
    def patches(self) -> float:
        return min(self.effort, 3) * PATCHES_AT_FULL_EFFORT

    def with_labels(self, piece: Sample, found: teacher.Finds) -> Sample:
        boxes = found.boxes.moved((1 / self.framing.scale_of(piece),) * 2)
        corners = [None] * len(boxes) if boxes.shape is None else quadrilaterals(boxes.shape)
        names = [self.examples.classes[k] if sure else None for k, sure in zip(boxes.label, found.sure, strict=True)]
        return replace(
            piece, labels=(*piece.labels, *map(label, names, boxes.xyxy, corners, strict=True)), unchecked=False
        )


def _gist(picture: Picture) -> Array:
    mean = picture.features[..., -384:].mean(axis=(0, 1))
    return np.asarray(mean / max(np.linalg.norm(mean), 1e-6))


def _is_another_kind(views: list[Picture], survey: list[Picture]) -> bool:
    """Whether hardly any of the survey looks like the surroundings of the examples."""
    cosines = np.array(list(map(_gist, survey))) @ np.array(list(map(_gist, views))).T
    return bool(np.percentile(cosines.max(axis=1), 90) < SAME_KIND)


def _opener(recipe: Recipe, channels: int, bands: str | None) -> material.Opener:
    return lambda path: open_source(path, Reading(channels, bands, image_gsd_m=recipe.image_gsd))


def _labelled_by_teacher(
    examples: Dataset, survey: Sequence[Path], recipe: Recipe, open_image: material.Opener | None, progress: Progress
) -> tuple[Dataset, Framing, list[str]]:
    """The examples and some of the survey, in pieces; how the teacher saw them; and warnings for the user."""
    deadline = np.inf if recipe.steps else time.monotonic() + READING_SHARE * 60 * recipe.minutes
    start = Model(recipe.start) if recipe.start else None
    bands = recipe.bands or (start.card.bands if start else None)
    channels = start.channels if start else channels_of(bands)
    open_image = open_image or _opener(recipe, channels, bands)
    examples = material.with_own_pixel_sizes(examples, open_image)
    framing = material.teacher_framing(examples, channels, bands)
    pieces = material.example_pieces(examples, framing, open_image)
    effort = recipe.steps / FULL_EFFORT_STEPS if recipe.steps else recipe.minutes / FULL_EFFORT_MINUTES
    lesson = _Lesson(pieces, framing, Backbone(recipe.teacher, prepare_device(recipe.device)), effort, recipe.seed)

    views = lesson.views(part_of(progress, 0, 3))
    own = {piece.path.resolve(): piece for piece in pieces.samples}
    wanted = round(lesson.patches / (material.PIECE_PX / PATCH_PX) ** 2)
    drawn = material.survey_pieces(survey, framing, open_image, max(1, wanted), recipe.seed)
    others = (piece for piece in drawn if piece.path.resolve() not in own)
    # The examples take turns with the survey, so that neither crowds the other out.
    pictures = lesson.described(_in_turns(pieces.samples, others), deadline, part_of(progress, 1, 3))
    warnings = _scarce_classes(examples)
    unlabelled = [picture for piece, picture in pictures if piece.path.resolve() not in own]
    if unlabelled and _is_another_kind(views, unlabelled):
        pictures, unlabelled = [pair for pair in pictures if pair[0].path.resolve() in own], []
        warnings.append(
            message(
                t"The survey looks nothing like the imagery of the examples, so it was not learnt from. Give imagery "
                t"from the same kind of camera or sonar, or draw some examples in this survey."
            )
        )
    finds = teacher.label_pictures(
        views,
        [picture for _, picture in pictures],
        examples,
        lesson.teacher_effort,
        recipe.seed,
        part_of(progress, 2, 3),
    )

    taught = [lesson.with_labels(piece, found) for (piece, _), found in zip(pictures, finds, strict=True)]
    count, images = sum(int(found.sure.sum()) for found in finds), len(pictures)
    objects = plural(count, t"{count:,} more object", t"{count:,} more objects")
    log.info(
        plural(
            images,
            t"The teacher found {objects} in {images:,} image.",
            t"The teacher found {objects} in {images:,} images.",
        )
    )
    if unlabelled and not count:
        warnings.append(message(t"Nothing in the survey looks like the examples, so it was learnt only as background."))
    return Dataset.joined([pieces, pieces.only(taught)]), framing, warnings


def _in_turns(first: Iterable[Sample], second: Iterable[Sample]) -> Iterable[Sample]:
    return (sample for pair in zip_longest(first, second) for sample in pair if sample)


def _for_student(recipe: Recipe, teachers: Framing) -> Recipe:
    """What the user has left open. The student is shown objects at two thirds of the teacher's size."""
    if recipe.augment == "default":
        recipe = replace(recipe, augment=STUDENT_POLICY)
    if recipe.start:
        return replace(recipe, crop=recipe.crop or Model(recipe.start).card.training.get("crop_px"))
    if recipe.scale or recipe.gsd:
        return recipe
    scale = 2 / 3 * teachers.scale
    scale = round(min(scale, max(1.0, scale / 2)), 3)  # enlarging adds no detail, and slows every search
    gsd_m = teachers.gsd_m and teachers.gsd_m * teachers.scale / scale
    crop_px = max(SMALLEST_CROP_PX, 32 * round(teachers.crop_px * scale / teachers.scale / 32))
    return replace(recipe, scale=scale, gsd=gsd_m, crop=recipe.crop or crop_px)


def _with_students_weights(recipe: Recipe) -> Recipe:
    """They may lie in the teacher's folder. If they cannot be had, that is said before the teacher sets to work."""
    if recipe.start or recipe.network not in (None, "compact") or recipe.pretrained != "hub":
        return recipe
    if in_own_folder(MOBILENET, recipe.teacher):
        recipe = replace(recipe, pretrained=recipe.teacher)
    pretrained(MOBILENET, recipe.pretrained)
    return recipe


def teach(
    dataset: Dataset,
    survey: Sequence[Path],
    recipe: Recipe,
    path: Path,
    progress: Progress,
    open_image: material.Opener | None = None,
) -> Trained:
    """Like `pipeline.train`, after a teacher has labelled the survey and the rest of the unchecked images.

    `open_image` is for imagery that needs more settings to be read than the recipe has.
    """
    began, examples = time.monotonic(), splits.part(dataset, "train")
    if not count_objects(examples):
        raise DatasetError(t"There are no boxes to learn from. Draw about ten of each class.")
    recipe = _with_students_weights(recipe)
    held_out = [sample for sample in dataset.samples if sample.split != "train"]
    unseen = {sample.path.resolve() for sample in held_out}
    survey = [image for image in survey if image.resolve() not in unseen]
    with gdal_settings():
        taught, framing, warnings = _labelled_by_teacher(
            examples, survey, recipe, open_image, lambda done: progress(0.3 * done)
        )

    samples = [replace(sample, split="train") for sample in taught.samples]
    dataset = Dataset([*samples, *held_out], dataset.classes, (*dataset.credits, CREDIT))
    trained = train(dataset, _for_student(recipe, framing), path, lambda done: progress(0.3 + 0.7 * done), began)
    if not trained.kept_start:
        card = replace(trained.card, training=trained.card.training | {"taught": True})
        # Pieces of a map or a recording pass for photos. Those of terrain are not drawn as relief.
        if (kind := usual_kind([sample.path for sample in examples.samples])) != "terrain" and not recipe.start:
            card = replace(card, imagery=kind)
        trained = replace(trained, card=card)
        export.write_card(path, trained.card)
    return replace(trained, remarks=tuple(warnings))
