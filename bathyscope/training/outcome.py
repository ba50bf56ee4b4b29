"""What came of a training run, in figures and in plain words."""

from dataclasses import dataclass
from pathlib import Path

from bathyscope.core.messages import joined, message
from bathyscope.inference.card import Card
from bathyscope.jobs.training import TrainResult
from bathyscope.training.measuring import FEWEST_FOR_A_FIRM_SCORE, FEWEST_TO_SCORE, Score
from bathyscope.training.saving import CROPS, CURVES, REJECTED

POOR_F1 = 0.2


@dataclass(frozen=True)
class Trained:
    card: Card  # of the model that was written
    score: Score | None  # of the new weights, on images that they were not trained on; None if there were too few
    start_score: Score | None = None  # of the model that training started from, on the same images
    kept_start: bool = False  # the model that was written is that one
    finds_nothing: bool = False
    remarks: tuple[str, ...] = ()  # warnings about what it was trained on

    @property
    def warnings(self) -> list[str]:
        return [*self._verdict(), *self.remarks]

    def _verdict(self) -> list[str]:
        if self.kept_start:
            return [
                message(
                    t"Training did not improve the model that it started from, so that one was kept, unchanged. The "
                    t"new weights lie beside it, with the ending {REJECTED}. Check the labels, add more of them, or "
                    t"train for longer."
                )
            ]
        if self.finds_nothing:
            return [
                message(
                    t"This model finds none of the labelled objects (F1 0). Do not search with it. Check that the "
                    t"boxes sit on their objects in the picture that ends in {CROPS}, then train for more --minutes "
                    t"or on more labels."
                )
            ]
        if self.score and self.score.f1 < POOR_F1:
            return [
                message(
                    t"This model is poor: it misses most objects, or most of what it finds is wrong. Train for more "
                    t"--minutes or on more labels. If not every object is boxed, pass --partial."
                )
            ]
        return []

    def _figures(self) -> str:
        new, old, threshold = self.score, self.start_score, self.card.threshold
        if new is None:
            return message(
                t"The score is unknown: it takes {FEWEST_TO_SCORE} objects in fully labelled places that were not "
                t"trained on. Review what the model finds, or label other images in full and run evaluate."
            )
        if old is None:
            figures = t"AP50 {new.map50:.3f} and F1 {new.f1:.3f} at confidence {threshold:g}, on {new.measured_on}."
        else:
            figures = (
                t"Old model: AP50 {old.map50:.3f}, F1 {old.f1:.3f}. New model: AP50 {new.map50:.3f}, F1 "
                t"{new.f1:.3f}. Both on {new.measured_on}."
            )
        rough = t"So few objects give only a rough score." if new.objects < FEWEST_FOR_A_FIRM_SCORE else None
        return joined([figures, rough])

    def as_result(self, output: str) -> TrainResult:
        """The figures are those of the model that was written."""
        score = self.start_score if self.kept_start else self.score
        return {
            "message": joined([*self.warnings, self._figures(), t"Written to {output}"]),
            "output": output,
            "report": str(Path(output).with_suffix(CURVES)),
            "threshold": self.card.threshold,
            "measured_on": score.measured_on if score else "",
            "hit": score.hit if score else "",
            "map50": score.map50 if score else None,
            "map50_95": score.map50_95 if score else None,
            "precision": score.precision if score else None,
            "recall": score.recall if score else None,
            "f1": score.f1 if score else None,
            "start_map50": self.start_score.map50 if self.start_score else None,
            "start_f1": self.start_score.f1 if self.start_score else None,
            "kept_start": self.kept_start,
            "warnings": self.warnings,
        }
