"""An old model against a new one, on decisions of the analyst that neither was trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from bathyscope.core.boxes import Array, iou
from bathyscope.core.messages import plural
from bathyscope.evaluation.matching import Comparison, Rule, in_images
from bathyscope.evaluation.views import best_view
from bathyscope.generate.review import Mark, Review
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.results.imagery import Sources
from bathyscope.sources.stamps import stamp
from bathyscope.training.measuring import FEWEST_TO_SCORE, Score
from bathyscope.training.places import place_of, places_known_to

USUAL_SHARE, LARGEST_SHARE = 0.2, 0.4  # of the confirmed objects, to hold out
ORDERS_TRIED = 20
MOST_DECISIONS = 400  # to compare on
SAME_OBJECT_IOU = 0.3
LOWEST_SCORE = 0.01
LEAST_RECALL_KEPT = 0.75
CONTEXT_PX = 224


def hold_out(review: Review, old: Model, seed: int) -> list[Mark]:
    """The decisions at some places that are new to the old model. Empty where too few can be spared for a score."""
    stamp_of, known = cache(stamp), places_known_to(old)
    by_place = defaultdict[str, list[Mark]](list)
    for mark in review.decisions:
        by_place[place_of(stamp_of(review.paths[mark.source]), mark.box)].append(mark)
    total, rng = sum(mark.confirmed for mark in review.decisions), np.random.default_rng(seed)
    for _ in range(ORDERS_TRIED):  # with a few large places, the first one drawn may leave room for no other
        held: list[Mark] = []
        confirmed = 0
        for place in rng.permutation(sorted(by_place.keys() - known)).tolist():
            more = sum(mark.confirmed for mark in by_place[place])
            if confirmed + more <= LARGEST_SHARE * total:
                held, confirmed = held + by_place[place], confirmed + more
            if confirmed >= np.clip(USUAL_SHARE * total, FEWEST_TO_SCORE, MOST_DECISIONS / 2):
                break
        if confirmed >= FEWEST_TO_SCORE:
            return held
    return []


@dataclass(frozen=True)
class Showing:
    """How a model does on some decisions."""

    score: Score
    margin: float  # its mean confidence in what was confirmed, less that in what was rejected

    def beats(self, other: Showing) -> bool:
        """It ranks the decisions better, or as well and more clearly, and gives up few of the confirmed objects."""
        ours, theirs = (round(self.score.map50, 3), self.margin), (round(other.score.map50, 3), other.margin)
        return ours > theirs and self.score.recall >= LEAST_RECALL_KEPT * other.score.recall


def _confidence(mark: Mark, sources: Sources, predictor: Predictor, gsd_m: float | None) -> float:
    """That of the model's best box at the mark. A confirmed object must be given its own class too."""
    view = best_view(sources.raster(mark.source), mark.box, mark.label.name, predictor, gsd_m, CONTEXT_PX)
    (found,) = predictor([view.image])
    there = iou(found.xyxy, view.box) >= SAME_OBJECT_IOU
    if mark.confirmed:
        there &= found.label == view.label
    return float(found.score[there].max(initial=0))


def _comparison(marks: Sequence[Mark], confidences: Array) -> Comparison:
    """Each decision as an image of its own, with one find unless the model gave none."""
    box, label, sites = np.array([[0.0, 0, 1, 1]]), np.zeros(1, int), np.zeros(len(marks), int)
    finds, truths = (confidences > 0).astype(int), [int(mark.confirmed) for mark in marks]
    scores = [confidences[row : row + count] for row, count in enumerate(finds)]
    found = in_images([box[:count] for count in finds], [label[:count] for count in finds], sites, scores)
    truth = in_images([box[:count] for count in truths], [label[:count] for count in truths], sites)
    return Comparison(found, truth, ("",), ("",), Rule("inside"))


def showing_of(model: Model, decisions: Sequence[Mark], sources: Sources, gsd_m: float | None) -> Showing:
    """Only the decided boxes count: what else a model finds, nobody has judged."""
    marks = sorted(decisions, key=lambda mark: mark.source)[:: -(-len(decisions) // MOST_DECISIONS)]
    predictor = Predictor(model, LOWEST_SCORE)
    confidences = np.array([_confidence(mark, sources, predictor, gsd_m) for mark in marks])
    confirmed, count = np.array([mark.confirmed for mark in marks]), len(marks)
    margin = confidences[confirmed].sum() / max(1, confirmed.sum()) - confidences[~confirmed].sum() / max(
        1, (~confirmed).sum()
    )
    score = replace(
        Score.of(_comparison(marks, confidences), model.card.threshold, count),
        hit=str(Rule("iou", SAME_OBJECT_IOU)),
        measured_on=plural(
            count, t"{count:,} decision that was not trained on", t"{count:,} decisions that were not trained on"
        ),
    )
    return Showing(score, float(margin))
