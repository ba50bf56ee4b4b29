"""How much each part of a lesson may do, so that the whole ends on time on a slow machine too."""

import math
import time
from dataclasses import dataclass

import numpy as np

from bathyscope.training.recipe import Recipe

FULL_EFFORT_MINUTES, FULL_EFFORT_STEPS = 10, 2000
PATCHES_AT_FULL_EFFORT = 450_000  # 375 photos of 400 x 300 px with objects of 40 px


@dataclass(frozen=True)
class Allowance:
    began: float  # in monotonic time
    seconds: float  # infinite for a run of so many steps, which is repeatable
    effort: float  # 1 for a run of the usual length

    @staticmethod
    def of(recipe: Recipe) -> Allowance:
        if recipe.steps:
            return Allowance(time.monotonic(), math.inf, recipe.steps / FULL_EFFORT_STEPS)
        return Allowance(time.monotonic(), 60 * recipe.minutes, recipe.minutes / FULL_EFFORT_MINUTES)

    @property
    def teacher_effort(self) -> float:
        """A short run saves on the student first."""
        return float(np.clip(2 * self.effort, 0.1, 1))

    @property
    def patches(self) -> float:
        """Of the survey, to be described."""
        return max(self.teacher_effort, min(self.effort, 3)) * PATCHES_AT_FULL_EFFORT

    def deadline(self, share: float) -> float:
        """The monotonic time at which that share of the run is over."""
        return self.began + share * self.seconds
