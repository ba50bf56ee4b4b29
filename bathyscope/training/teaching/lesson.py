"""From a few examples and imagery with no labels to an ordinary model."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger, message, plural
from bathyscope.core.progress import Progress, between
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
from bathyscope.training.pasting import PastedCrops
from bathyscope.training.pipeline import prepare_device, train
from bathyscope.training.recipe import Recipe
from bathyscope.training.teaching import material, teacher
from bathyscope.training.teaching.allowance import Allowance
from bathyscope.training.teaching.backbone import CREDIT, PATCH_PX, Backbone, pretrained
from bathyscope.training.teaching.scenes import Picture

log = get_logger(__name__)

FEW_BOXES = 30  # of a class, on average
FEWEST_OF_A_CLASS = 3
# The backbone describes a thing a little differently in a close and in a wide view, so the teacher is shown both.
CLOSE_VIEWS, WIDE_VIEWS, WIDE = 192, 48, 1.75
PASTED_VIEWS, PASTES_A_VIEW = 120, 3
VIEW_TURNS = 24
SMALLEST_CROP_PX = 160
STUDENT_POLICY = "few-boxes"
VIEW_POLICY = replace(POLICIES["default"], rotate_deg=30, zoom=(0.55, 1.8), stretch=1.6)
# The shares of the run by which each of these must be described.
PLAIN_VIEWS_BY, SURVEY_BY, PASTED_VIEWS_BY = 0.13, 0.36, 0.4
# The cosine between the mean features of two pictures was 0.79 or more within a survey, and at most 0.73 between kinds.
SAME_KIND = 0.76


def has_few_boxes(dataset: Dataset) -> bool:
    names = [name for sample in dataset.samples for name in sample.names]
    return len(names) <= FEW_BOXES * len(set(names))


def as_partly_boxed(dataset: Dataset) -> Dataset:
    """An image that is known to be empty stays so, and so does one that is held out."""
    samples = dataset.samples
    return dataset.only(
        [replace(one, unchecked=True) if one.names and one.split == "train" else one for one in samples]
    )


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
    allowance: Allowance
    seed: int

    def _views(self, kinds: Sequence[tuple[Crops, int]], deadline: float, progress: Progress) -> list[Picture]:
        """So many crops of each kind at full effort. The kinds take turns, so that a deadline cuts them all alike."""
        turns = max(1, round(VIEW_TURNS * self.allowance.teacher_effort))
        views: list[Picture] = []
        for turn in range(turns):
            for crops, count in kinds:
                drawn = crops.batch(count // VIEW_TURNS, (self.seed, count, turn))
                features = self.backbone.describe([crop.image for crop in drawn])
                views += [Picture(one, crop.objects, crop.unchecked) for one, crop in zip(features, drawn, strict=True)]
            progress((turn + 1) / turns)
            if time.monotonic() > deadline:
                break
        return views

    def plain_views(self, progress: Progress) -> list[Picture]:
        """Crops around the examples, each turned, scaled and recoloured in another way."""
        wide = replace(self.framing, crop_px=round(WIDE * self.framing.crop_px / PATCH_PX) * PATCH_PX)
        kinds = [
            (Crops(self.examples, framing, VIEW_POLICY, on_objects=1), count)
            for framing, count in ((self.framing, CLOSE_VIEWS), (wide, WIDE_VIEWS))
        ]
        return self._views(kinds, self.allowance.deadline(PLAIN_VIEWS_BY), progress)

    def pasted_views(self, survey: Sequence[Sample], progress: Progress) -> list[Picture]:
        """Crops of the survey, with examples set into them."""
        grounds = self.examples.only(survey)
        crops = PastedCrops(grounds, self.framing, VIEW_POLICY, self.examples, PASTES_A_VIEW, on_objects=0)
        return self._views([(crops, PASTED_VIEWS)], self.allowance.deadline(PASTED_VIEWS_BY), progress)

    def described(self, pieces: Iterable[Sample], progress: Progress) -> list[tuple[Sample, Picture]]:
        """As many as the effort and the time allow, and at least one."""
        pictures, patches, most = [], 0, self.allowance.patches
        for piece in pieces:
            try:
                whole = whole_image(piece, self.examples.class_ids(piece), self.framing)
            except ImageryError as error:
                log.warning(t"{error} It is not learnt from.")
                continue
            pictures.append((piece, Picture(self.backbone.remembered(whole.image), whole.objects, piece.unchecked)))
            patches += whole.image[..., 0].size // PATCH_PX**2
            progress(min(1.0, patches / most))
            if patches > most or time.monotonic() > self.allowance.deadline(SURVEY_BY):
                break
        return pictures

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


@dataclass(frozen=True)
class _Taught:
    labelled: Dataset  # the examples and some of the survey, in pieces, with what the teacher found in them
    examples: Dataset  # in pieces, with only the analyst's labels
    framing: Framing  # how the teacher saw them
    warnings: list[str]


def _labelled_by_teacher(
    examples: Dataset,
    survey: Sequence[Path],
    recipe: Recipe,
    allowance: Allowance,
    open_image: material.Opener | None,
    progress: Progress,
) -> _Taught:
    start = Model(recipe.start) if recipe.start else None
    bands = recipe.bands or (start.card.bands if start else None)
    channels = start.channels if start else channels_of(bands)
    open_image = open_image or _opener(recipe, channels, bands)
    examples = material.with_own_pixel_sizes(examples, open_image)
    framing = material.teacher_framing(examples, channels, bands)
    pieces = material.example_pieces(examples, framing, open_image)
    backbone = Backbone(recipe.teacher, prepare_device(recipe.device))
    lesson = _Lesson(pieces, framing, backbone, allowance, recipe.seed)

    views = lesson.plain_views(between(progress, 0, 0.2))
    own = {piece.path.resolve(): piece for piece in pieces.samples}
    wanted = round(allowance.patches / (material.PIECE_PX / PATCH_PX) ** 2)
    drawn = material.survey_pieces(survey, framing, open_image, max(1, wanted), recipe.seed)
    others = (piece for piece in drawn if piece.path.resolve() not in own)
    # The examples take turns with the survey, so that neither crowds the other out.
    pictures = lesson.described(_in_turns(pieces.samples, others), between(progress, 0.2, 0.7))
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
    view_sets = [views]
    if has_few_boxes(examples) and time.monotonic() < allowance.deadline(PASTED_VIEWS_BY):
        grounds = [*pieces.samples, *(piece for piece, _ in pictures if piece.path.resolve() not in own)]
        view_sets.append(views[: len(views) // 2 + 1] + lesson.pasted_views(grounds, between(progress, 0.7, 0.8)))
    described = [picture for _, picture in pictures]
    finds = teacher.label_pictures(view_sets, described, examples, allowance, recipe.seed, between(progress, 0.8, 1))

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
    return _Taught(Dataset.joined([pieces, pieces.only(taught)]), pieces, framing, warnings)


def _in_turns(first: Iterable[Sample], second: Iterable[Sample]) -> Iterable[Sample]:
    return (sample for pair in zip_longest(first, second) for sample in pair if sample)


def _for_student(recipe: Recipe, teachers: Framing) -> Recipe:
    """What the user has left open. The student is shown objects at three quarters of the teacher's size."""
    if recipe.augment == "default":
        recipe = replace(recipe, augment=STUDENT_POLICY)
    if recipe.start:
        return replace(recipe, crop=recipe.crop or Model(recipe.start).card.training.get("crop_px"))
    if recipe.scale or recipe.gsd:
        return recipe
    scale = 0.75 * teachers.scale
    scale = round(min(scale, max(1.0, scale / 2)), 3)  # enlarging adds no detail, and slows every search
    gsd_m = teachers.gsd_m and teachers.gsd_m * teachers.scale / scale
    crop_px = max(SMALLEST_CROP_PX, 32 * round(0.8 * teachers.crop_px * scale / teachers.scale / 32))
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
    allowance, examples = Allowance.of(recipe), splits.part(dataset, "train")
    if not count_objects(examples):
        raise DatasetError(t"There are no boxes to learn from. Draw about ten of each class.")
    recipe = _with_students_weights(recipe)
    held_out = [sample for sample in dataset.samples if sample.split != "train"]
    unseen = {sample.path.resolve() for sample in held_out}
    survey = [image for image in survey if image.resolve() not in unseen]
    with gdal_settings():
        taught = _labelled_by_teacher(examples, survey, recipe, allowance, open_image, between(progress, 0, 0.4))

    samples = [replace(sample, split="train") for sample in taught.labelled.samples]
    dataset = Dataset([*samples, *held_out], dataset.classes, (*dataset.credits, CREDIT))
    to_paste = taught.examples if has_few_boxes(examples) else None
    recipe = replace(_for_student(recipe, taught.framing), second_look=to_paste is not None)
    trained = train(dataset, recipe, path, between(progress, 0.4, 1), allowance.began, to_paste)
    if not trained.kept_start:
        facts = {"taught": True, "lesson_effort": round(allowance.effort, 3)}
        card = replace(trained.card, training=trained.card.training | facts)
        # Pieces of a map or a recording pass for photos. Those of terrain are not drawn as relief.
        if (kind := usual_kind([sample.path for sample in examples.samples])) != "terrain" and not recipe.start:
            card = replace(card, imagery=kind)
        trained = replace(trained, card=card)
        export.write_card(path, trained.card)
    return replace(trained, remarks=tuple(taught.warnings))
